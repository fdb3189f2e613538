//! Copies code.

use oxfort_ir::visit::{Rename, VisitMut, each_stmt, each_stmt_mut};
use oxfort_ir::{Block, Module, Stmt, declared_in};
use rustc_hash::FxHashMap;

/// A copy with variables and labels of its own.
pub fn duplicate(module: &mut Module, block: &Block) -> Block {
    let mut copy = block.clone();
    let twin = |var| (var, module.vars.push(module.vars[var].clone()));
    let vars: FxHashMap<_, _> = declared_in(block).into_iter().map(twin).collect();
    Rename(|var| vars.get(&var).copied().unwrap_or(var)).block(&mut copy);
    let mut labels = FxHashMap::default();
    each_stmt(block, &mut |stmt| {
        if let Stmt::Label(label) = stmt {
            labels.insert(*label, module.label());
        }
    });
    each_stmt_mut(&mut copy, &mut |stmt| {
        if let Stmt::Label(label) | Stmt::Goto(label) = stmt {
            *label = labels.get(label).copied().unwrap_or(*label);
        }
    });
    copy
}
