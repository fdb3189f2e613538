//! Runs each scope's clean-up on every edge that leaves it. The clean-up stands once: a jump that leaves the scope
//! notes where it is bound, and goes on from there afterwards.

use oxfort_ir::visit::rewrite;
use oxfort_ir::{Block, Case, Expr, Label, Module, Stmt, Type, VarId, exits};
use rustc_hash::FxHashMap;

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

/// Sends each jump that leaves `body` to its end instead. If there is any, gives the variable that then tells which it
/// was, which is to be declared and to be 0 beforehand, and the statement that goes on from there.
pub fn divert_exits(module: &mut Module, body: &mut Block) -> Option<(VarId, Stmt)> {
    let exits = Some(exits(body)).filter(|exits| !exits.is_empty())?;
    let (bound_for, end) = (module.scalar(Type::I32), module.label());
    let numbers: FxHashMap<Label, i32> = exits.iter().copied().zip(1..).collect();
    rewrite(body, &mut |stmt, out| match stmt {
        Stmt::Goto(label) if let Some(&number) = numbers.get(&label) => {
            out.extend([Stmt::Store(bound_for.into(), Expr::i32(number)), Stmt::Goto(end)]);
        }
        other => out.push(other),
    });
    body.push(Stmt::Label(end));
    let case = |(label, number)| Case { ranges: vec![(number, number)], body: vec![Stmt::Goto(label)] };
    let cases = exits.into_iter().zip(1..).map(case).collect();
    Some((bound_for, Stmt::Switch { value: module.get(bound_for), cases, default: Block::new() }))
}

fn dissolve(module: &mut Module, mut body: Block, cleanup: Block, out: &mut Block) {
    let (bound_for, go_on) = divert_exits(module, &mut body).unzip();
    out.extend(bound_for.into_iter().flat_map(|var| [Stmt::Declare(var), Stmt::Store(var.into(), Expr::i32(0))]));
    out.extend(body.into_iter().chain(cleanup).chain(go_on));
}
