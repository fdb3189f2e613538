//! The variables of which a team needs one copy, and not one for each thread. They go to shared memory while that
//! lasts, and then to the device's heap.

use oxfort_ir::acc::Level;
use oxfort_ir::visit::{Visit, each_stmt};
use oxfort_ir::{Alias, Arg, Block, Expr, Function, Module, Place, Returned, Side, Stmt, Storage, Type};
use oxfort_passes::analysis::Context;
use oxfort_passes::analysis::scalars::VarSet;

use super::super::levels::{Routines, level_of_call};
use super::Team;
use super::collective::Collective;

/// A block has 48 KiB. A kernel leaves room for its reductions and for the routines that it calls.
const KERNEL_BYTES: u64 = 24 << 10;
const ROUTINE_BYTES: u64 = 2 << 10;

pub struct Pool {
    /// The variables that may stay with each thread.
    copied: VarSet,
    bytes_left: u64,
}

/// Finds the structures that are read by name, and the scalars that threads reach through one address.
struct Uses<'a> {
    cx: Context<'a>,
    routines: &'a Routines,
    single: VarSet,
}

impl Visit for Uses<'_> {
    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Load(_, place) => self.source(place),
            Expr::Address(place) => {
                self.single.extend(place.root().filter(|&var| self.cx.vars[var].alias != Alias::Distinct));
                self.place(place);
            }
            _ => self.walk_expr(expr),
        }
    }

    fn source(&mut self, place: &Place) {
        self.single.extend(place.root().filter(|&var| self.cx.vars[var].scalar().is_none()));
        self.place(place);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Atomic(atomic) => self.single.extend(atomic.target.root()),
            Stmt::Bind(_, Expr::Address(place)) => self.single.extend(place.root()),
            Stmt::Call(call) if level_of_call(self.routines, stmt) > Level::Seq => {
                for (position, arg) in call.args.iter().enumerate() {
                    if let Arg::Value(Expr::Address(place)) = arg
                        && self.cx.facts.may_write(&call.callee, position)
                    {
                        self.single.extend(place.root().filter(|&var| !self.cx.vars[var].name.is_empty()));
                    }
                }
            }
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}

impl Pool {
    /// Scalars stay with each thread. So do the descriptors that are built for a call: each thread builds its own.
    pub fn new(cx: Context, function: &Function, routines: &Routines) -> Pool {
        let mut uses = Uses { cx, routines, single: VarSet::new() };
        uses.function(function);
        let mut copied = VarSet::new();
        let mut survey = |block: &Block| {
            let is_simple = |stmt: &&Stmt| matches!(stmt, Stmt::Store(..) | Stmt::Copy { .. } | Stmt::Fill { .. });
            let target = |stmt: &Stmt| match stmt {
                Stmt::Store(to, _) | Stmt::Copy { to, .. } | Stmt::Fill { to, .. } => to.root(),
                _ => None,
            };
            let built: VarSet = block.iter().filter(is_simple).filter_map(target).collect();
            let mut nested = VarSet::new();
            block.iter().flat_map(Stmt::blocks).for_each(|it| each_stmt(it, &mut |stmt| nested.extend(target(stmt))));
            let is_descriptor = |var| cx.vars[var].name.is_empty() && built.contains(&var) && !nested.contains(&var);
            let declared =
                block.iter().filter_map(|stmt| if let Stmt::Declare(var) = stmt { Some(*var) } else { None });
            copied.extend(declared.filter(|&var| cx.vars[var].scalar().is_some() || is_descriptor(var)));
        };
        survey(&function.body);
        each_stmt(&function.body, &mut |stmt| stmt.blocks().for_each(&mut survey));
        let bytes_left = if function.side == Side::Device { ROUTINE_BYTES } else { KERNEL_BYTES };
        Pool { copied: &copied - &uses.single, bytes_left }
    }

    /// Whether a statement declares storage of the team's.
    pub fn holds(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Declare(var) => !self.copied.contains(var),
            _ => matches!(stmt, Stmt::Temporary(..)),
        }
    }

    /// Replaces such a declaration. Gives the address if it is on the heap.
    pub fn place(
        &mut self,
        module: &mut Module,
        collective: &Collective,
        stmt: &Stmt,
        team: Team,
        out: &mut Block,
    ) -> Option<Expr> {
        let var = stmt.declared().expect("the statement is a declaration");
        let bytes = match stmt {
            Stmt::Temporary(_, bytes) => bytes.clone(),
            _ => Expr::size(module.vars[var].layout().expect("an automatic variable has a size").0),
        };
        module.vars[var].storage = Storage::Reference;
        let (copies, own) =
            if team == Team::Warp { (collective.ids.most_warps(), collective.ids.warp()) } else { (1, Expr::i64(0)) };
        let stride = bytes.as_int().map(|bytes| (bytes as u64).next_multiple_of(16));
        if let Some(stride) = stride.filter(|stride| stride * copies <= self.bytes_left) {
            self.bytes_left -= stride * copies;
            let start = collective.shared_memory(module, stride * copies).address();
            out.push(Stmt::Bind(var, start.offset(own * Expr::size(stride))));
            return None;
        }
        let address = module.scalar(Type::Ptr);
        let allocate = Stmt::call("oxf_allocate_or_stop", vec![bytes], Returned::Value(Type::Ptr, address.into()));
        out.extend([Stmt::Declare(address), Stmt::when(collective.ids.leads(team), vec![allocate])]);
        if collective.broadcast(module, &[address], team, out) {
            collective.barrier(module, team, out);
        }
        out.push(Stmt::Bind(var, module.get(address)));
        Some(module.get(address))
    }
}
