//! Conditional arguments (15.5.2.3). A call that has one becomes a choice between calls that have none.

use oxfort_source::Span;
use oxfort_syntax::ast;
use smallvec::SmallVec;

use super::Actual;
use crate::tree::{Arg, Call, Expr, ExprKind, Shape, Stmt, StmtKind, Type};
use crate::{Cx, Result, expr};

/// The calls multiply with each conditional argument.
const MOST_CALLS: usize = 1024;

/// An actual argument, which keeps the variables among its consequents.
pub fn argument(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let ast::ExprKind::Conditional { condition, then, otherwise } = &source.kind else {
        return expr::analyze(cx, source);
    };
    let mut consequent = |source: &ast::Expr| match source.kind {
        ast::ExprKind::Nil => Ok(expr::null(Type::Null, Shape::SCALAR, Span::NONE)),
        _ => argument(cx, source),
    };
    let (mut then, mut otherwise) = (consequent(then)?, consequent(otherwise)?);
    let model = if then.is_nil() { &otherwise } else { &then };
    let (ty, shape) = (model.ty, model.shape.clone());
    for nil in [&mut then, &mut otherwise].into_iter().filter(|consequent| consequent.is_nil()) {
        (nil.ty, nil.shape) = (ty, shape.clone());
    }
    let condition = expr::condition(cx, condition)?;
    expr::choice(cx, condition, then, otherwise, source.span)
}

/// What an argument may turn out to be.
pub fn consequents(value: &Expr) -> SmallVec<&Expr, 1> {
    match &value.kind {
        ExprKind::Conditional { then, otherwise, .. } => {
            consequents(then).into_iter().chain(consequents(otherwise)).collect()
        }
        _ => [value].into(),
    }
}

pub fn may_be_nil(value: &Expr) -> bool {
    value.is_nil() || (is_conditional(value) && consequents(value).into_iter().any(Expr::is_nil))
}

pub fn check_count<'a>(args: impl IntoIterator<Item = &'a Arg>, span: Span) -> Result {
    let count = args.into_iter().filter_map(Arg::expr).filter(|value| is_conditional(value));
    let count = count.fold(1, |count: usize, value| count.saturating_mul(consequents(value).len()));
    ensure!(
        count <= MOST_CALLS,
        span,
        "the conditional arguments of a call can make at most {MOST_CALLS} combinations"
    );
    Ok(())
}

fn is_conditional(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Conditional { .. })
}

fn distribute<T>(mut call: Call, single: &impl Fn(Call) -> T, choose: &impl Fn(Expr, T, T) -> T) -> T {
    for position in 0..call.args.len() {
        match &call.args[position] {
            Arg::Expr(value) if value.is_nil() => call.args[position] = Arg::Absent,
            Arg::Expr(Expr { kind: ExprKind::Conditional { condition, then, otherwise }, .. }) => {
                let [then, otherwise] = [then, otherwise].map(|consequent| {
                    let mut call = call.clone();
                    call.args[position] = Arg::Expr((**consequent).clone());
                    distribute(call, single, choose)
                });
                return choose((**condition).clone(), then, otherwise);
            }
            _ => {}
        }
    }
    single(call)
}

/// A function reference, whose characteristics are those of `result`.
pub fn function(call: Call, result: &Expr) -> Expr {
    let with = |kind| Expr { kind, shape: result.shape.clone(), ..*result };
    let choose = |condition: Expr, then: Expr, otherwise: Expr| {
        with(ExprKind::Conditional { condition: condition.into(), then: then.into(), otherwise: otherwise.into() })
    };
    distribute(call, &|call| with(ExprKind::Call(Box::new(call))), &choose)
}

pub fn subroutine(call: Call, span: Span) -> StmtKind {
    distribute(call, &StmtKind::Call, &|condition, then, otherwise| either(condition, then, otherwise, span))
}

pub fn either(condition: Expr, then: StmtKind, otherwise: StmtKind, span: Span) -> StmtKind {
    let block = |kind| vec![Stmt { kind, span }];
    StmtKind::If { arms: vec![(condition, block(then))], otherwise: block(otherwise) }
}

/// The condition of the first conditional argument that `must_split`, and the argument lists that it chooses between.
pub fn split(actuals: &[Actual], must_split: impl Fn(&Expr) -> bool) -> Option<(Expr, [Vec<Actual>; 2])> {
    actuals.iter().enumerate().find_map(|(position, actual)| {
        let ExprKind::Conditional { condition, then, otherwise } =
            &actual.value.expr().filter(|it| must_split(it))?.kind
        else {
            return None;
        };
        let with = |consequent: &Expr| {
            let mut actuals = actuals.to_vec();
            actuals[position].value = Arg::Expr(consequent.clone());
            actuals
        };
        Some(((**condition).clone(), [with(then), with(otherwise)]))
    })
}
