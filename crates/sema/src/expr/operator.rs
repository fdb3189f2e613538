//! Intrinsic operations, defined operations and conditional expressions (10.1).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, GenericKind};

use super::{analyze, check_value, convert, evaluated, parenthesized, value, without_hollerith};
use crate::constant::MAX_JOINED;
use crate::intrinsics::common_type;
use crate::tree::{BinaryOp, Expr, ExprKind, Shape, Type, UnaryOp};
use crate::{Cx, Error, Result, call, check, lint};

fn operand(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    analyze(cx, source).map(without_hollerith)
}

pub fn unary(cx: &mut Cx, op: ast::UnaryOp, source: &ast::Expr, span: Span) -> Result<Expr> {
    let operand = operand(cx, source)?;
    let (is_intrinsic, generic, operation) = match op {
        ast::UnaryOp::Plus => (operand.ty.is_numeric(), GenericKind::Operator(BinaryOp::Add), None),
        ast::UnaryOp::Minus => (operand.ty.is_numeric(), GenericKind::Operator(BinaryOp::Sub), Some(UnaryOp::Negate)),
        ast::UnaryOp::Not => (operand.ty.is_logical(), GenericKind::Not, Some(UnaryOp::Not)),
    };
    if !is_intrinsic {
        let outcome = call::operation(cx, &generic, vec![operand], span)?;
        return outcome.map_err(|operands| undefined(cx, op.spelling(), &operands, span));
    }
    check_value(cx, &operand)?;
    let Some(operation) = operation else { return Ok(parenthesized(operand, span)) };
    let (ty, shape) = (operand.ty, operand.shape.clone());
    let kind = match operand.as_constant() {
        Some(constant) => ExprKind::Constant(evaluated(constant.unary(operation), span)?),
        None => ExprKind::Unary(operation, Box::new(operand)),
    };
    Ok(Expr { kind, ty, shape, len: None, span })
}

pub fn binary(cx: &mut Cx, op: BinaryOp, left: &ast::Expr, right: &ast::Expr, span: Span) -> Result<Expr> {
    let (left, right) = (operand(cx, left)?, operand(cx, right)?);
    if is_intrinsic(op, &left, &right) {
        lint::operation(cx, op, &left, &right, span);
        return intrinsic_binary(cx, op, left, right, span);
    }
    if op.is_comparison() && super::are_comparable(&cx.program, left.ty, right.ty) {
        return intrinsic_binary(cx, op, super::ordinal(left), super::ordinal(right), span);
    }
    let outcome = call::operation(cx, &GenericKind::Operator(op), vec![left, right], span)?;
    let equivalence = match op {
        BinaryOp::Eq => Some(BinaryOp::Eqv),
        BinaryOp::Ne => Some(BinaryOp::Neqv),
        _ => None,
    };
    outcome.or_else(|mut operands| match equivalence.filter(|&it| is_intrinsic(it, &operands[0], &operands[1])) {
        // nvfortran compares logical values so.
        Some(equivalence) if cx.options.acc_lenient => {
            let (right, left) = (operands.remove(1), operands.remove(0));
            intrinsic_binary(cx, equivalence, left, right, span)
        }
        _ => Err(undefined(cx, op.spelling(), &operands, span)),
    })
}

pub fn defined(cx: &mut Cx, op: &ast::Ident, sources: &[&ast::Expr], span: Span) -> Result<Expr> {
    let operands = sources.iter().map(|source| operand(cx, source)).collect::<Result<_>>()?;
    let mut operands = match call::operation(cx, &GenericKind::DefinedOperator(op.name), operands, span)? {
        Ok(value) => return Ok(value),
        Err(operands) => operands,
    };
    // GNU's spelling of .NEQV.
    if op.name == "xor" && matches!(&operands[..], [left, right] if is_intrinsic(BinaryOp::Neqv, left, right)) {
        let (right, left) = (operands.remove(1), operands.remove(0));
        return intrinsic_binary(cx, BinaryOp::Neqv, left, right, span);
    }
    Err(undefined(cx, &format!(".{}.", op.name), &operands, op.span))
}

fn undefined(cx: &Cx, spelling: &str, operands: &[Expr], span: Span) -> Error {
    if let Some(error) = operands.iter().find_map(|operand| check_value(cx, operand).err()) {
        return error;
    }
    let described: Vec<_> = operands.iter().map(|operand| check::describe(&cx.program, operand)).collect();
    let error = error!(span, "the operator `{spelling}` is not defined for {}", described.join(" and "));
    match spelling {
        "==" | "/=" if operands.iter().all(|operand| operand.ty.is_logical()) => {
            let error = error.with_help("compare logical values with `.eqv.` or `.neqv.`");
            if cx.options.openacc { error.with_help(crate::acc::LENIENT_HELP) } else { error }.into()
        }
        _ => error.into(),
    }
}

/// Whether the types and ranks are those of an intrinsic operation (table 10.2).
fn is_intrinsic(op: BinaryOp, left: &Expr, right: &Expr) -> bool {
    use BinaryOp::*;
    let (a, b) = (left.ty, right.ty);
    let (numbers, strings) = (a.is_numeric() && b.is_numeric(), a.is_character() && a == b);
    let types_fit = match op {
        Add | Sub | Mul | Div | Pow => numbers,
        Concat => strings,
        Eq | Ne => numbers || strings,
        Lt | Le | Gt | Ge => strings || (numbers && !a.is_complex() && !b.is_complex()),
        And | Or | Eqv | Neqv => a.is_logical() && b.is_logical(),
    };
    types_fit && (left.is_scalar() || right.is_scalar() || left.rank() == right.rank())
}

/// An intrinsic operation on operands whose types and ranks it takes.
pub fn intrinsic_binary(cx: &Cx, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Result<Expr> {
    check_value(cx, &left)?;
    check_value(cx, &right)?;
    let shape = common_shape([&left, &right], "this operand")?;
    let common = common_type(left.ty, right.ty);
    let keeps_exponent = op == BinaryOp::Pow && right.ty.is_integer() && !common.is_integer();
    let (left, right) = (convert(left, common)?, if keeps_exponent { right } else { convert(right, common)? });
    let len = left.len.zip(right.len).filter(|_| op == BinaryOp::Concat).and_then(|(a, b)| a.checked_add(b));
    let ty = if op.is_comparison() { cx.default_logical() } else { common };
    let Some((a, b)) = left.as_constant().zip(right.as_constant()).filter(|_| len <= Some(MAX_JOINED)) else {
        return Ok(Expr { kind: ExprKind::Binary(op, Box::new(left), Box::new(right)), ty, shape, len, span });
    };
    let kind = ExprKind::Constant(evaluated(a.binary(op, b), span)?);
    convert(Expr { kind, ty: if op.is_comparison() { Type::Logical(4) } else { ty }, shape, len, span }, ty)
}

/// The shape of an elemental operation. Each extent comes from any operand that has it constant.
pub fn common_shape<'a>(operands: impl IntoIterator<Item = &'a Expr>, what: &str) -> Result<Shape> {
    let mut common = Shape::SCALAR;
    for operand in operands.into_iter().filter(|operand| !operand.is_scalar()) {
        if common.is_scalar() {
            common = operand.shape.clone();
            continue;
        }
        check::conforms(&common, operand, what)?;
        common = Shape::Ranked(common.extents().iter().zip(operand.shape.extents()).map(|(a, b)| a.or(*b)).collect());
    }
    Ok(common)
}

pub fn conditional(cx: &mut Cx, test: &ast::Expr, then: &ast::Expr, otherwise: &ast::Expr, span: Span) -> Result<Expr> {
    let (test, then, otherwise) = (super::condition(cx, test)?, value(cx, then)?, value(cx, otherwise)?);
    let chosen = choice(cx, test, then, otherwise, span)?;
    Ok(if chosen.as_designator().is_some() || chosen.as_constant().is_some() {
        parenthesized(chosen, span)
    } else {
        chosen
    })
}

/// `(test ? then : otherwise)`, which is just one of the two if the test is constant.
pub fn choice(cx: &Cx, test: Expr, then: Expr, otherwise: Expr, span: Span) -> Result<Expr> {
    ensure!(
        cx.program.same_type(then.ty.declared(), otherwise.ty.declared()) && then.rank() == otherwise.rank(),
        otherwise.span,
        "the operands of a conditional expression must agree, but are {} and {}",
        check::describe(&cx.program, &then),
        check::describe(&cx.program, &otherwise)
    );
    if let Some(holds) = test.as_constant().and_then(|test| test.as_logical()) {
        return Ok(if holds { then } else { otherwise });
    }
    let agreed = |a: Option<i64>, b| a.filter(|_| a == b);
    let extents = then.shape.extents().iter().zip(otherwise.shape.extents()).map(|(&a, &b)| agreed(a, b));
    let (shape, len) = (Shape::Ranked(extents.collect()), agreed(then.len, otherwise.len));
    let ty = if otherwise.ty.is_polymorphic() { otherwise.ty } else { then.ty };
    let kind = ExprKind::Conditional { condition: test.into(), then: then.into(), otherwise: otherwise.into() };
    Ok(Expr { kind, ty, shape, len, span })
}
