//! The data that a kernel only reads, which a GPU may fetch through a cache that does not see writes.

use oxfort_ir::visit::Visit;
use oxfort_ir::{Alias, Expr, Function, Place, Side, Stmt, Storage, Type, VarId};
use rustc_hash::FxHashSet;

use super::origin::{Origin, Origins};

#[derive(Default)]
pub struct ReadOnly {
    /// The frame, and the variables that are bound to addresses in it.
    incoming: FxHashSet<VarId>,
    /// What the kernel may write, with all that it owns.
    changed: FxHashSet<Origin>,
}

struct Survey<'a> {
    origins: &'a Origins<'a>,
    changed: FxHashSet<Origin>,
    /// A routine may write a module's variable, which the kernel knows by another name.
    calls_routine: bool,
}

impl ReadOnly {
    pub fn new(origins: &Origins, kernel: &Function) -> ReadOnly {
        let (Side::Kernel(_), [frame]) = (kernel.side, &kernel.params[..]) else { return ReadOnly::default() };
        let mut survey = Survey { origins, changed: FxHashSet::default(), calls_routine: false };
        let mut incoming = FxHashSet::from_iter([frame.var()]);
        for stmt in &kernel.body {
            survey.stmt(stmt);
            if let Stmt::Bind(var, Expr::Load(_, from)) = stmt
                && from.root() == Some(frame.var())
            {
                incoming.insert(*var);
            }
        }
        incoming.retain(|var| origins.module.vars[*var].alias == Alias::Distinct && !survey.calls_routine);
        ReadOnly { incoming, changed: survey.changed }
    }

    /// Whether the place lies in the device's memory, and is the same from the kernel's start to its end.
    pub fn holds(&self, origins: &Origins, place: &Place) -> bool {
        if self.incoming.is_empty() {
            return false;
        }
        let Origin::Variable(var, path) = origins.of(place) else { return false };
        self.incoming.contains(&var)
            && (origins.module.vars[var].storage == Storage::Reference || !path.is_empty())
            && (0..=path.len()).all(|depth| !self.changed.contains(&Origin::Variable(var, path[..depth].to_vec())))
    }
}

impl Survey<'_> {
    fn lose(&mut self, place: &Place) {
        self.changed.insert(self.origins.of(place));
    }
}

impl Visit for Survey<'_> {
    fn target(&mut self, place: &Place) {
        self.lose(place);
        self.place(place);
    }

    /// Data may be written through any copy of its address.
    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Address(place) => self.lose(place),
            Expr::Load(Type::Ptr, holder) => self.lose(&Place::Owned(holder.clone())),
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Bind(_, Expr::Address(renamed)) => return self.place(renamed),
            Stmt::Copy { from, .. } => self.lose(from),
            Stmt::Atomic(atomic) => self.lose(&atomic.target),
            Stmt::Call(call) => {
                let is_primitive = matches!(&call.callee, Expr::Symbol(name) if name.starts_with("oxf_gpu_"));
                self.calls_routine |= !call.pure && !is_primitive;
            }
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}
