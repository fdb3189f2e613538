//! The `atomic` construct (2.12).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ClauseKind};

use super::clauses::Clauses;
use super::{operands, tolerate};
use crate::intrinsics::Intrinsic;
use crate::tree::acc::{Atomic, Capture, Change, UpdateStep};
use crate::tree::{BinaryOp, Expr, ExprKind, ReduceOp, StmtKind};
use crate::{Cx, Result, stmt};

const OPERATIONS: &str =
    "`+`, `-`, `*`, `/`, `.and.`, `.or.`, `.eqv.`, `.neqv.`, `max`, `min`, `iand`, `ior` and `ieor`";

struct Assignment {
    target: Expr,
    value: Expr,
    span: Span,
}

pub fn construct(cx: &mut Cx, clauses: &Clauses, body: &[ast::Stmt]) -> Result<Atomic> {
    let condition = operands::condition(cx, clauses, ClauseKind::If);
    let assignments = body.iter().map(|given| assignment(cx, given)).collect::<Result<Vec<_>>>()?;
    let (target, change, capture) = match &assignments[..] {
        [read] if clauses.has(ClauseKind::Read) => {
            let source = unconverted(&read.value);
            ensure!(cx.program.is_variable(source), source.span, "`atomic read` must read a variable");
            (source, Change::None, Some((read, false)))
        }
        [only] if clauses.has(ClauseKind::Write) => (&only.target, write(only)?, None),
        [only] => (&only.target, update(cx, only)?, None),
        [first, second] if *unconverted(&first.value) == second.target => {
            let change = if mentions(&second.value, &second.target) { update(cx, second)? } else { write(second)? };
            (&second.target, change, Some((first, false)))
        }
        [first, second] if *unconverted(&second.value) == first.target => {
            (&first.target, update(cx, first)?, Some((second, true)))
        }
        _ => {
            let error = error!(
                body[0].span,
                "neither statement of `atomic capture` copies the variable that the other changes"
            );
            return Err(error.with_help("write `v = x` before or after the statement that changes `x`").into());
        }
    };
    if let Some((copy, _)) = capture {
        let variable = &copy.target;
        ensure!(
            !mentions(variable, target),
            copy.span,
            "the variable that takes the value cannot be or use the atomic one"
        );
        let operands = match &change {
            Change::None => Vec::new(),
            Change::Write(value) => vec![value],
            Change::Update(steps) => steps.iter().map(|step| &step.operand).collect(),
        };
        if let Some(user) = operands.into_iter().chain([target]).find(|operand| mentions(operand, variable)) {
            fail!(user.span, "this cannot use the variable that takes the atomic one's value");
        }
    }
    let capture = capture.map(|(copy, is_after)| Capture { variable: copy.target.clone(), is_after });
    Ok(Atomic { condition, target: target.clone(), change, capture })
}

fn assignment(cx: &mut Cx, given: &ast::Stmt) -> Result<Assignment> {
    let StmtKind::Assign { target, value } = stmt::statement(cx, given)? else {
        fail!(given.span, "an atomic statement must be an intrinsic assignment")
    };
    for side in [&target, &value] {
        ensure!(side.is_scalar(), side.span, "both sides of an atomic statement must be scalar");
        let ty = cx.program.type_name(side.ty);
        ensure!(
            side.ty.is_numeric() || side.ty.is_logical(),
            side.span,
            "an atomic value must be numeric or logical, not {ty}"
        );
    }
    Ok(Assignment { target, value, span: given.span })
}

/// What is left without conversions and parentheses.
fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert(inner) | ExprKind::Paren(inner) => unconverted(inner),
        _ => expr,
    }
}

fn mentions(expr: &Expr, variable: &Expr) -> bool {
    expr.any(|part| part == variable)
}

fn write(assignment: &Assignment) -> Result<Change> {
    let Assignment { target, value, .. } = assignment;
    ensure!(
        !mentions(value, target),
        value.span,
        "the value of an atomic write cannot use the variable that is written"
    );
    Ok(Change::Write(value.clone()))
}

fn operation(expr: &Expr) -> Option<(ReduceOp, Vec<&Expr>)> {
    use BinaryOp::{Add, And, Div, Eqv, Mul, Neqv, Or, Sub};
    match &expr.kind {
        ExprKind::Binary(op @ (Add | Sub | Mul | Div | And | Or | Eqv | Neqv), left, right) => {
            Some((ReduceOp::Operator(*op), vec![left, right]))
        }
        ExprKind::Intrinsic(call) => {
            let intrinsic = match call.intrinsic {
                Intrinsic::And => Intrinsic::Iand,
                Intrinsic::Or => Intrinsic::Ior,
                Intrinsic::Xor => Intrinsic::Ieor,
                own @ (Intrinsic::Max | Intrinsic::Min | Intrinsic::Iand | Intrinsic::Ior | Intrinsic::Ieor) => own,
                _ => return None,
            };
            Some((ReduceOp::Intrinsic(intrinsic), call.args.iter().flatten().collect()))
        }
        _ => None,
    }
}

/// Follows the operations from the top of the value down to the target.
fn update(cx: &mut Cx, assignment: &Assignment) -> Result<Change> {
    let Assignment { target, value, span } = assignment;
    if !mentions(value, target) {
        let error = error!(*span, "an atomic update must use the variable that it assigns");
        return Err(error.with_help("`atomic write` stores a new value").into());
    }
    let (mut steps, mut current) = (Vec::new(), unconverted(value));
    while current != target || steps.is_empty() {
        let Some((op, operands)) = operation(current) else {
            let error = error!(current.span, "this operation cannot be an atomic update");
            return Err(error.with_note(format!("the atomic operations are {OPERATIONS}")).into());
        };
        let mut users = (0..operands.len()).filter(|&position| mentions(operands[position], target));
        let (Some(position), None) = (users.next(), users.next()) else {
            fail!(current.span, "only one operand of an atomic update can use the variable that it assigns")
        };
        let others = operands.iter().enumerate().filter(|(other, _)| *other != position);
        steps.extend(others.map(|(other, &operand)| UpdateStep {
            op,
            ty: current.ty,
            operand: operand.clone(),
            is_reversed: other < position,
        }));
        current = unconverted(operands[position]);
    }
    steps.reverse();
    if !steps.windows(2).all(|pair| regroups(pair[0].op, pair[1].op)) {
        let error = error!(value.span, "an atomic update must apply one operation to the variable that it assigns");
        tolerate(cx, error.with_help("write it as `x = x operator (expression)`"));
    }
    Ok(Change::Update(steps))
}

/// Whether `(x a y) b z` is mathematically one operation on `x`.
fn regroups(a: ReduceOp, b: ReduceOp) -> bool {
    let family = |op| match op {
        ReduceOp::Operator(BinaryOp::Sub) => ReduceOp::Operator(BinaryOp::Add),
        ReduceOp::Operator(BinaryOp::Div) => ReduceOp::Operator(BinaryOp::Mul),
        ReduceOp::Operator(BinaryOp::Neqv) => ReduceOp::Operator(BinaryOp::Eqv),
        op => op,
    };
    family(a) == family(b)
}
