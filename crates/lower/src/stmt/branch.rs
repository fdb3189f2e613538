//! IF, SELECT CASE and the computed GO TO.

use oxfort_ir::{self as ir, Expr, Op};
use oxfort_sema::tree::{self, CaseRange, Label, Stmt};

use super::{list, mark_position};
use crate::context::Cx;
use crate::{expr, string};

pub fn if_construct(cx: &mut Cx, arms: &[(tree::Expr, Vec<Stmt>)], otherwise: &[Stmt]) {
    // Programs call procedures that do not exist where a constant condition rules the call out.
    let mut is_decided = false;
    let block = |cx: &mut Cx, body, is_dead: bool| {
        cx.block(|cx| list(cx, if is_dead && !has_label(body) { &[] } else { body }))
    };
    let mut lowered = Vec::new();
    for (condition, body) in arms {
        let known = condition.as_constant().and_then(|it| it.as_logical());
        let test = cx.capture(|cx| {
            if !lowered.is_empty() {
                cx.span = condition.span.or(cx.span);
                mark_position(cx, cx.span);
            }
            expr::condition(cx, condition)
        });
        lowered.push((test, block(cx, body, is_decided || known == Some(false))));
        is_decided |= known == Some(true);
    }
    let otherwise = block(cx, otherwise, is_decided);
    first_of(cx, lowered, otherwise);
}

fn has_label(body: &[Stmt]) -> bool {
    let mut found = false;
    tree::Visitor::stmts(
        &mut tree::EachStmt(|stmt: &Stmt| found |= matches!(stmt.kind, tree::StmtKind::Label(_))),
        body,
    );
    found
}

/// Runs the first block whose condition holds. Each condition comes with the statements that compute it.
pub fn first_of(cx: &mut Cx, arms: Vec<((ir::Block, Expr), ir::Block)>, mut otherwise: ir::Block) {
    // Even under a constant condition an arm is kept, since old programs jump into it.
    for ((mut test, condition), then) in arms.into_iter().rev() {
        test.push(ir::Stmt::If { condition, then, otherwise });
        otherwise = test;
    }
    cx.ir.extend(otherwise);
}

pub fn select_case(cx: &mut Cx, selector: &tree::Expr, cases: &[tree::Case], default: &[Stmt]) {
    let is_text = selector.ty.is_character();
    let value = if is_text { cx.scoped(|cx| matching_case(cx, selector, cases)) } else { expr::number(cx, selector) };
    let largest = value.ty().largest();
    let bound = |bound: &Option<tree::Expr>| {
        let constant = bound.as_ref()?.as_constant()?;
        constant.as_integer().or(constant.as_logical().map(i128::from))
    };
    let range = |range: &CaseRange| {
        (
            bound(&range.lower).unwrap_or(i128::MIN).max(-largest - 1),
            bound(&range.upper).unwrap_or(largest).min(largest),
        )
    };
    let case = |(number, case): (i128, &tree::Case)| {
        let ranges = match is_text {
            true => vec![(number, number)],
            false => case.ranges.iter().map(range).filter(|(lower, upper)| lower <= upper).collect(),
        };
        ir::Case { ranges, body: cx.block(|cx| list(cx, &case.body)) }
    };
    let cases = (1..).zip(cases).map(case).collect();
    let default = cx.block(|cx| list(cx, default));
    cx.ir.emit(ir::Stmt::Switch { value, cases, default });
}

/// The position, from 1, of the case that holds a string; 0 if none does.
fn matching_case(cx: &mut Cx, selector: &tree::Expr, cases: &[tree::Case]) -> Expr {
    let text = expr::string(cx, selector).pinned(&mut cx.ir);
    let (position, done) = (cx.ir.mutable(Expr::i32(0)), cx.ir.module.label());
    for (number, case) in (1..).zip(cases) {
        for CaseRange { lower, upper } in &case.ranges {
            let mut test = |relation, bound: &Option<tree::Expr>| {
                bound.as_ref().map_or(Expr::bool(true), |bound| {
                    let bound = expr::string(cx, bound);
                    string::compare(cx, relation, &text, &bound)
                })
            };
            let holds = if lower == upper { test(Op::Eq, lower) } else { test(Op::Ge, lower) & test(Op::Le, upper) };
            cx.when(holds, |cx| {
                cx.ir.store(position, Expr::i32(number));
                cx.ir.emit(ir::Stmt::Goto(done));
            });
        }
    }
    cx.ir.emit(ir::Stmt::Label(done));
    cx.ir.get(position)
}

pub fn computed_goto(cx: &mut Cx, selector: &tree::Expr, labels: &[Label]) {
    let value = expr::index(cx, selector);
    cx.goto_nth(value, labels.iter().copied());
}
