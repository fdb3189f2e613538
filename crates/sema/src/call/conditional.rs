//! Conditional arguments (15.5.2.3). A call that has one becomes a choice between calls that have none.

use oxfort_source::Span;
use oxfort_syntax::ast;

use crate::tree::{Arg, Call, Expr, ExprKind, Shape, Stmt, StmtKind, Type};
use crate::{Cx, Result, expr};

/// The calls multiply with each conditional argument.
const MOST_CALLS: usize = 1024;

/// An actual argument, which keeps the variables among its consequents. `.nil.` is a `Null` with no place.
pub fn argument(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let ast::ExprKind::Conditional { condition, then, otherwise } = &source.kind else {
        return expr::analyze(cx, source);
    };
    let mut consequent = |source: &ast::Expr| match source.kind {
        ast::ExprKind::Nil => Ok(expr::null(Type::Null, Shape::SCALAR, Span::NONE)),
        _ => argument(cx, source),
    };
    let (mut then, mut otherwise) = (consequent(then)?, consequent(otherwise)?);
    let model = if is_nil(&then) { &otherwise } else { &then };
    let (ty, shape) = (model.ty, model.shape.clone());
    for nil in [&mut then, &mut otherwise].into_iter().filter(|consequent| is_nil(consequent)) {
        (nil.ty, nil.shape) = (ty, shape.clone());
    }
    let condition = expr::condition(cx, condition)?;
    expr::choice(cx, condition, then, otherwise, source.span)
}

pub fn is_nil(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Null) && value.span.is_none()
}

/// What an argument may turn out to be.
pub fn consequents(value: &Expr) -> Vec<&Expr> {
    match &value.kind {
        ExprKind::Conditional { then, otherwise, .. } => [consequents(then), consequents(otherwise)].concat(),
        _ => vec![value],
    }
}

pub fn check_count(call: &Call, span: Span) -> Result {
    let count = call.args.iter().filter_map(Arg::expr).filter(|value| is_conditional(value));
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
            Arg::Expr(value) if is_nil(value) => call.args[position] = Arg::Absent,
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
    let block = |kind| vec![Stmt { kind, span }];
    let choose =
        |condition, then, otherwise| StmtKind::If { arms: vec![(condition, block(then))], otherwise: block(otherwise) };
    distribute(call, &StmtKind::Call, &choose)
}
