//! Removes the variables that a block declares and never reads.

use oxfort_ir::visit::{Visit, rewrite};
use oxfort_ir::{Block, Place, Stmt, VarId};
use rustc_hash::FxHashSet;

/// Removing a variable may leave others unread. Longer chains are left to LLVM.
const ROUNDS: usize = 3;

pub fn unread(block: &mut Block) {
    for _ in 0..ROUNDS {
        let mut reads = Reads::default();
        reads.block(block);
        let dead = &reads.declared - &reads.read;
        if dead.is_empty() {
            return;
        }
        rewrite(block, &mut |stmt, out| {
            let var = if let Stmt::Store(place, _) = &stmt { whole_or_field(place) } else { stmt.declared() };
            out.extend(var.is_none_or(|var| !dead.contains(&var)).then_some(stmt));
        });
    }
}

fn whole_or_field(place: &Place) -> Option<VarId> {
    match place {
        Place::Var(var) => Some(*var),
        Place::Field(whole, _) => whole_or_field(whole),
        _ => None,
    }
}

#[derive(Default)]
struct Reads {
    declared: FxHashSet<VarId>,
    read: FxHashSet<VarId>,
}

impl Visit for Reads {
    fn var(&mut self, var: &VarId) {
        self.read.insert(*var);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Declare(var) => drop(self.declared.insert(*var)),
            Stmt::Let(var, value) => {
                self.declared.insert(*var);
                self.expr(value);
            }
            Stmt::Store(place, value) if whole_or_field(place).is_some() => self.expr(value),
            _ => self.walk_stmt(stmt),
        }
    }
}
