//! Expressions.

use inkwell::values::FastMathFlags;
use oxfort_ir::{Expr, Op, Place, ReduceOp, Storage, Type, VarId};

use crate::arithmetic::Arithmetic;
use crate::function::Body;
use crate::llvm::{Scalar, Value};
use crate::place;

const REGROUPED: FastMathFlags = FastMathFlags::AllowReassoc.union(FastMathFlags::NoSignedZeros);

pub fn scalar<'c>(b: &mut Body<'_, 'c>, expr: &Expr) -> Scalar<'c> {
    value(b, expr).scalar()
}

pub fn value<'c>(b: &mut Body<'_, 'c>, expr: &Expr) -> Value<'c> {
    match expr {
        Expr::Int(ty, value) => b.e.int(*ty, *value).into(),
        Expr::Real(ty, bits) => b.e.real_from_bits(*ty, *bits).into(),
        Expr::Load(ty, place) => place::load(b, *ty, place),
        Expr::Address(place) => place::address(b, place).into(),
        Expr::Symbol(name) => b.unit.symbol(name).into(),
        Expr::Op(Op::Select, _, operands) => select(b, &operands[0], &operands[1], &operands[2]),
        Expr::Op(Op::Paren, _, operands) => {
            parenthesized(b.arithmetic, &operands[0], |arithmetic, inner| match inner {
                Expr::Op(op @ (Op::Mul | Op::PowInt), ty, operands) => {
                    operation(b, arithmetic, *op, *ty, operands, value)
                }
                _ => value(b, inner),
            })
        }
        Expr::Op(op, ty, operands) => operation(b, b.arithmetic, *op, *ty, operands, value),
    }
}

fn operation<'c>(
    b: &mut Body<'_, 'c>,
    arithmetic: Arithmetic<'_, 'c>,
    op: Op,
    ty: Type,
    operands: &[Expr],
    mut evaluate: impl FnMut(&mut Body<'_, 'c>, &Expr) -> Value<'c>,
) -> Value<'c> {
    let values: Vec<_> = operands.iter().map(|operand| evaluate(b, operand)).collect();
    arithmetic.apply(op, ty, operands[0].ty(), &values)
}

/// A product in parentheses is rounded before it is added to anything.
pub fn parenthesized<'a, 'c>(
    arithmetic: Arithmetic<'a, 'c>,
    inner: &Expr,
    evaluate: impl FnOnce(Arithmetic<'a, 'c>, &Expr) -> Value<'c>,
) -> Value<'c> {
    let result = evaluate(Arithmetic { flags: arithmetic.flags - FastMathFlags::AllowContract, ..arithmetic }, inner);
    if inner.ty().is_floating() && arithmetic.flags.contains(FastMathFlags::AllowReassoc) {
        return result.zip(result, |part, _| arithmetic.e.intrinsic("llvm.arithmetic.fence", &[part]));
    }
    result
}

/// The new value of `var`. If that is an accumulator, the operations that lead from its old value may be regrouped;
/// for MIN and MAX, that never changes the result.
pub fn update<'c>(b: &mut Body<'_, 'c>, var: VarId, expr: &Expr) -> Value<'c> {
    let regroups = |op: &Op| match op {
        Op::Add | Op::Sub | Op::Mul => b.accumulators.contains(&var),
        _ => matches!(op, Op::Min | Op::Max),
    };
    match expr {
        // A NaN is dropped from the other operand, which leaves one instruction on the path from each iteration to the next.
        Expr::Op(op @ (Op::Min | Op::Max), ty @ (Type::F32 | Type::F64), operands)
            if b.accumulators.contains(&var) && operands.iter().any(|operand| operand.as_var() == Some(var)) =>
        {
            let identity = if *op == Op::Min { ReduceOp::Min } else { ReduceOp::Max }.identity(*ty);
            let flags = b.arithmetic.flags | REGROUPED | FastMathFlags::NoNaNs;
            operation(b, Arithmetic { flags, ..b.arithmetic }, *op, *ty, operands, |b, operand| {
                match operand.as_var() {
                    Some(own) if own == var => value(b, operand),
                    _ => value(b, &identity.clone().binary(*op, operand.clone())),
                }
            })
        }
        Expr::Op(op, ty, operands) if ty.is_floating() && regroups(op) && expr.mentions(|other| other == var) => {
            let flags = b.arithmetic.flags | REGROUPED;
            operation(b, Arithmetic { flags, ..b.arithmetic }, *op, *ty, operands, |b, operand| update(b, var, operand))
        }
        _ => value(b, expr),
    }
}

fn select<'c>(b: &mut Body<'_, 'c>, condition: &Expr, then: &Expr, otherwise: &Expr) -> Value<'c> {
    let (e, condition) = (b.e, scalar(b, condition));
    if is_harmless(b, then) && is_harmless(b, otherwise) {
        return value(b, then).zip(value(b, otherwise), |then, otherwise| e.select(condition, then, otherwise));
    }
    let [first, second, join] = [(); 3].map(|()| e.new_block());
    e.branch(condition, first, second);
    let [(then, first), (otherwise, second)] = [(then, first), (otherwise, second)].map(|(arm, start)| {
        e.enter(start);
        let result = (value(b, arm), e.current_block());
        e.jump(join);
        result
    });
    e.enter(join);
    then.zip(otherwise, |then, otherwise| {
        let phi = e.phi(then, first);
        phi.add_incoming(&[(&otherwise, second)]);
        phi.as_basic_value()
    })
}

/// Whether evaluating `expr` needlessly costs little and cannot trap.
pub fn is_harmless(b: &Body, expr: &Expr) -> bool {
    match expr {
        Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_) => true,
        Expr::Load(_, place) => {
            matches!(**place, Place::Var(var) if b.unit.module.vars[var].storage == Storage::Automatic)
        }
        Expr::Address(place) => matches!(**place, Place::Var(_)),
        Expr::Op(Op::Add | Op::Sub | Op::Mul | Op::Neg, ty, operands) => {
            ty.is_integer() && operands.iter().all(|operand| is_harmless(b, operand))
        }
        Expr::Op(..) => false,
    }
}
