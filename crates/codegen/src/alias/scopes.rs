//! The alias scopes of one loop nest: one for each class of accesses that writes.

use inkwell::context::Context;
use inkwell::values::MetadataValue;
use oxfort_ir::visit::Visit;
use oxfort_ir::{Arg, Call, Expr, Place, Returned, Stmt, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::origin::{Class, Origin, Origins};
use crate::llvm::{self, Emitter};

/// Each of LLVM's alias queries takes time in proportion to the number of scopes.
const MAX_SCOPES: usize = 64;

/// The scope that an access is in, and those that it is disjoint from.
type Lists<'c> = (Option<MetadataValue<'c>>, Option<MetadataValue<'c>>);

pub struct Scopes<'c> {
    written: Vec<(Class, MetadataValue<'c>)>,
    lists: FxHashMap<Class, Lists<'c>>,
}

impl<'c> Scopes<'c> {
    /// Starts the scopes of a loop, unless storage may change its name while the loop runs.
    pub fn declare(e: &Emitter<'_, 'c>, origins: &Origins, statement: &Stmt) -> Option<Scopes<'c>> {
        let is_independent = matches!(statement, Stmt::Loop(counted) if counted.order.is_independent());
        let (written, holders, rewritten) = Default::default();
        let mut survey = Survey { origins, is_independent, written, holders, rewritten, renames: false };
        survey.stmt(statement);
        let moves = |holder| survey.rewritten.iter().any(|origin| origins.overlap(origin, holder));
        if survey.renames || survey.holders.iter().any(moves) {
            return None;
        }
        let domain = llvm::self_referring(e.context, &[]);
        let scope = |class| {
            let scope = llvm::self_referring(e.context, &[domain]);
            let start = e.declare_intrinsic("llvm.experimental.noalias.scope.decl", &[]);
            e.build(|builder| builder.build_call(start, &[llvm::node(e.context, [scope]).into()], ""));
            (class, scope)
        };
        Some(Scopes { written: survey.written.into_iter().map(scope).collect(), lists: FxHashMap::default() })
    }

    pub fn lists(&mut self, context: &'c Context, origins: &Origins, class: Class) -> Lists<'c> {
        *self.lists.entry(class).or_insert_with_key(|class| {
            let list = |test: &dyn Fn(&Class) -> bool| {
                let scopes: Vec<_> =
                    self.written.iter().filter(|(other, _)| test(other)).map(|entry| entry.1).collect();
                (!scopes.is_empty()).then(|| llvm::node(context, scopes))
            };
            (list(&|other| other == class), list(&|other| !origins.classes_overlap(class, other)))
        })
    }
}

struct Survey<'a> {
    origins: &'a Origins<'a>,
    /// Independent iterations cannot move each other's storage, even by a call.
    is_independent: bool,
    written: Vec<Class>,
    /// What holds the addresses of the allocatables that the loop uses.
    holders: FxHashSet<Origin>,
    /// Where the loop may store an address.
    rewritten: FxHashSet<Origin>,
    /// The loop may give any storage a new name.
    renames: bool,
}

impl Survey<'_> {
    fn write(&mut self, place: &Place, ty: Option<Type>) {
        if ty.is_none_or(|ty| ty == Type::Ptr) {
            self.rewritten.insert(self.origins.of(place));
        }
        if !self.origins.is_register(place) && self.written.len() < MAX_SCOPES {
            let class = self.origins.class(place, ty);
            if class.origin != Origin::Unknown && !self.written.contains(&class) {
                self.written.push(class);
            }
        }
    }

    fn call(&mut self, call: &Call) {
        self.renames |= !call.pure && !self.is_independent;
        match &call.result {
            Returned::Value(ty, place) => self.write(place, Some(*ty)),
            Returned::Record(_, place) => self.write(place, None),
            Returned::Nothing => {}
        }
        if call.pure && call.result != Returned::Nothing {
            return;
        }
        for arg in &call.args {
            if let Arg::Value(Expr::Address(place)) = arg {
                self.rewritten.insert(self.origins.of(place));
            }
        }
    }
}

impl Visit for Survey<'_> {
    fn place(&mut self, place: &Place) {
        if let Place::Var(_) | Place::Owned(_) = place
            && let Origin::Variable(var, path) = self.origins.of(place)
        {
            self.holders.extend((0..path.len()).map(|depth| Origin::Variable(var, path[..depth].to_vec())));
        }
        self.walk_place(place);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            _ if self.renames => return,
            Stmt::Store(place, value) => self.write(place, Some(value.ty())),
            Stmt::Copy { to, .. } | Stmt::Fill { to, .. } => self.write(to, None),
            Stmt::Loop(counted) => self.write(&Place::Var(counted.index), Some(counted.first.ty())),
            Stmt::Call(call) => self.call(call),
            Stmt::Bind(_, address) => self.renames = !matches!(address, Expr::Address(_)),
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}
