//! Runs each scope's clean-up on every edge that leaves it. The clean-up stands once: a jump that leaves the scope
//! notes where it is bound, and goes on from there afterwards.

use oxfort_ir::visit::{each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Block, Case, Expr, Label, Module, Stmt, Type};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run_on_exits(module: &mut Module) {
    module.change_bodies(|module, _, mut body| {
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Scope { body, cleanup } if cleanup.is_empty() => out.extend(body),
            Stmt::Scope { body, cleanup } => dissolve(module, body, cleanup, out),
            other => out.push(other),
        });
        body
    });
}

/// The labels outside `block` that it jumps to, each once.
pub fn exits(block: &[Stmt]) -> Vec<Label> {
    let (mut targets, mut skipped) = (Vec::new(), FxHashSet::default());
    each_stmt(block, &mut |stmt| match stmt {
        Stmt::Label(label) => skipped.extend([*label]),
        Stmt::Goto(label) => targets.push(*label),
        _ => {}
    });
    targets.retain(|&label| skipped.insert(label));
    targets
}

fn dissolve(module: &mut Module, mut body: Block, cleanup: Block, out: &mut Block) {
    let exits = exits(&body);
    if exits.is_empty() {
        out.extend(body.into_iter().chain(cleanup));
        return;
    }
    let (bound_for, start) = (module.scalar(Type::I32), module.label());
    let numbers: FxHashMap<Label, i32> = exits.iter().copied().zip(1..).collect();
    each_stmt_mut(&mut body, &mut |stmt| {
        if let Stmt::Goto(label) = stmt
            && let Some(&number) = numbers.get(label)
        {
            *stmt =
                Stmt::when(Expr::bool(true), vec![Stmt::Store(bound_for.into(), Expr::i32(number)), Stmt::Goto(start)]);
        }
    });
    let case = |(label, number)| Case { ranges: vec![(number, number)], body: vec![Stmt::Goto(label)] };
    let cases = exits.into_iter().zip(1..).map(case).collect();
    out.push(Stmt::Declare(bound_for));
    out.extend(body);
    out.extend([Stmt::Store(bound_for.into(), Expr::i32(0)), Stmt::Label(start)]);
    out.extend(cleanup);
    out.push(Stmt::Switch { value: module.get(bound_for), cases, default: Block::new() });
}
