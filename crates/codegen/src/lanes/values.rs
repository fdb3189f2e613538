//! Expressions, as vectors.

use inkwell::IntPredicate::{SGE, SLE, ULT};
use inkwell::values::InstructionOpcode::{Or, SRem, Sub};
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Expr, Op, Place, Type};

use super::shape::{Role, Shapes, UNIFORM};
use super::{Mask, Strip, memory, roots};
use crate::arithmetic::Arithmetic;
use crate::expr;
use crate::function::Body;
use crate::llvm::{Scalar, Value};

/// Lanes outside `mask` may be poison.
pub fn vector<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, expr: &Expr, mask: Mask<'c>) -> Value<'c> {
    let arithmetic = Arithmetic { e: s.e, ..b.arithmetic };
    match expr {
        _ if s.shapes.of(expr) == UNIFORM => {
            let value = expr::value(b, expr);
            value.zip(value, |part, _| s.e.splat(part))
        }
        Expr::Load(ty, place) => match (&**place, s.shapes.role(place)) {
            (Place::Var(var), Some(Role::Fixed(_) | Role::Mutable)) => s.get(*var, *ty),
            _ => memory::load(s, b, *ty, place, mask),
        },
        Expr::Address(place) => memory::addresses(s, b, place, mask).into(),
        Expr::Op(Op::Select, _, operands) => select(s, b, operands, mask),
        Expr::Op(Op::Paren, _, operands) => {
            expr::parenthesized(arithmetic, &operands[0], |arithmetic, inner| match inner {
                Expr::Op(op @ (Op::Mul | Op::PowInt), ty, operands) if s.shapes.of(inner) != UNIFORM => {
                    operation(s, b, arithmetic, *op, *ty, operands, mask)
                }
                _ => vector(s, b, inner, mask),
            })
        }
        Expr::Op(op, ty, operands) => operation(s, b, arithmetic, *op, *ty, operands, mask),
        Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_) => unreachable!("a constant is uniform"),
    }
}

fn operation<'c>(
    s: &mut Strip<'_, '_, 'c>,
    b: &mut Body<'_, 'c>,
    arithmetic: Arithmetic<'_, 'c>,
    op: Op,
    ty: Type,
    operands: &[Expr],
    mask: Mask<'c>,
) -> Value<'c> {
    let mut values = vec![vector(s, b, &operands[0], mask)];
    for operand in &operands[1..] {
        values.push(if op == Op::PowInt { expr::value(b, operand) } else { vector(s, b, operand, mask) });
    }
    if matches!(op, Op::Div | Op::Rem) && ty.is_integer() && operands[1].as_int().is_none_or(|divisor| divisor <= 0) {
        let (dividend, divisor) = (s.e.freeze(values[0].scalar()), values[1].scalar());
        let divisor = mask.map_or(divisor, |mask| s.e.select(mask, divisor, s.e.int(ty, 1)));
        if op == Op::Rem {
            return remainder(s, b, ty, dividend, divisor, mask).into();
        }
        values = vec![dividend.into(), divisor.into()];
    }
    if (op, ty) == (Op::Sqrt, Type::F64) && s.multiplies_roots && mask.is_none() {
        return roots::of_doubles(s.e, values[0].scalar()).into();
    }
    arithmetic.apply(op, ty, operands[0].ty(), &values)
}

/// No vector instruction divides integers. But MOD mostly wraps a subscript round, which takes one subtraction at most.
fn remainder<'c>(
    s: &mut Strip<'_, '_, 'c>,
    b: &mut Body<'_, 'c>,
    ty: Type,
    dividend: Scalar<'c>,
    divisor: Scalar<'c>,
    mask: Mask<'c>,
) -> Scalar<'c> {
    let (e, slot) = (s.e, s.e.slot_for(ty));
    let wrapped = e.select(e.compare(SGE, dividend, divisor), e.binary(Sub, dividend, divisor), dividend);
    e.store(ty, slot, wrapped.into(), drop);
    let size = e.intrinsic("llvm.abs", &[wrapped, b.e.int(Type::Bool, 0)]);
    let is_wrong = e.binary(Or, s.not(e.compare(ULT, size, divisor)), e.compare(SLE, divisor, e.int(ty, 0)));
    s.only_if(b, e.any(s.within(mask, is_wrong)), |_, _| {
        e.store(ty, slot, e.binary(SRem, dividend, divisor).into(), drop)
    });
    e.load(ty, slot, drop).scalar()
}

fn select<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, operands: &[Expr], mask: Mask<'c>) -> Value<'c> {
    let (e, condition) = (s.e, vector(s, b, &operands[0], mask).scalar());
    let masks = [s.within(mask, condition), s.within(mask, s.not(condition))];
    let [then, otherwise] = [0, 1].map(|side| {
        let (arm, mask) = (&operands[1 + side], masks[side]);
        if needs_no_lane(s.shapes, arm) {
            return vector(s, b, arm, Some(mask));
        }
        let slot = e.slot_for(arm.ty());
        s.only_if(b, e.any(mask), |s, b| e.store(arm.ty(), slot, vector(s, b, arm, Some(mask)), drop));
        e.load(arm.ty(), slot, drop)
    });
    then.zip(otherwise, |then, otherwise| e.select(condition, then, otherwise))
}

/// Whether `expr` is quick, and cannot fail even if the mask is empty.
pub fn needs_no_lane(shapes: &Shapes, expr: &Expr) -> bool {
    let mut is_safe = true;
    let mut check = Exprs(|part: &Expr| {
        is_safe &= match part {
            Expr::Load(_, place) | Expr::Address(place) => shapes.is_register(place) || is_masked(shapes, place),
            Expr::Op(Op::Div | Op::Rem, _, operands) => operands[1].as_int().is_some_and(|divisor| divisor > 0),
            Expr::Op(op, ..) => !op.is_elementary() && *op != Op::Sqrt,
            _ => true,
        };
    });
    check.expr(expr);
    is_safe
}

/// Whether an access to `place` touches memory only in the lanes of the mask.
pub fn is_masked(shapes: &Shapes, place: &Place) -> bool {
    super::shape::holder(place).is_some() && shapes.of_address(place) != UNIFORM
}
