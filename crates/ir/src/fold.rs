//! Folds operations as they are built, so that constant shapes and strides stay visible to the passes.

use crate::{Expr, Op, Type};

pub(crate) fn fold(op: Op, ty: Type, mut operands: Vec<Expr>) -> Expr {
    // Ill-typed operations are kept whole, for the verifier to report.
    let mismatched = op != Op::Offset && operands.len() == 2 && operands[0].ty() != operands[1].ty();
    if !mismatched {
        if let Some(constant) = constant(op, ty, &operands) {
            return constant;
        }
        if let Some(kept) = surviving_operand(op, &operands) {
            return operands.swap_remove(kept);
        }
    }
    // A condition that was widened to a LOGICAL and is now tested again.
    if let (Op::Convert, Type::Bool, [Expr::Op(Op::Convert, _, inner)]) = (op, ty, &mut operands[..])
        && inner[0].ty() == Type::Bool
    {
        return inner.swap_remove(0);
    }
    Expr::Op(op, ty, operands)
}

fn constant(op: Op, ty: Type, operands: &[Expr]) -> Option<Expr> {
    let value = match (op, operands) {
        (Op::Convert, [Expr::Int(_, a)]) if ty == Type::Bool => (*a != 0).into(),
        (Op::Convert, [Expr::Int(_, a)]) if !ty.is_floating() => *a,
        (Op::Convert, [Expr::Real(Type::F64, bits)]) if ty == Type::F32 => {
            return Some(Expr::Real(ty, (f64::from_bits(*bits as u64) as f32).to_bits().into()));
        }
        (Op::Neg, [Expr::Int(_, a)]) => a.wrapping_neg(),
        (Op::Abs, [Expr::Int(_, a)]) => a.wrapping_abs(),
        (Op::Not, [Expr::Int(_, a)]) => !a,
        (_, [Expr::Int(_, a), Expr::Int(_, b)]) => match op {
            Op::Add => a.wrapping_add(*b),
            Op::Sub => a.wrapping_sub(*b),
            Op::Mul => a.wrapping_mul(*b),
            Op::Div => a.checked_div(*b)?,
            Op::Rem => a.checked_rem(*b)?,
            Op::Min => *a.min(b),
            Op::Max => *a.max(b),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Eq => (a == b).into(),
            Op::Ne => (a != b).into(),
            Op::Lt => (a < b).into(),
            Op::Le => (a <= b).into(),
            Op::Gt => (a > b).into(),
            Op::Ge => (a >= b).into(),
            _ => return None,
        },
        _ => return None,
    };
    Some(Expr::int(ty, value))
}

/// The operand that an operation gives back unchanged, as in `x + 0`.
fn surviving_operand(op: Op, operands: &[Expr]) -> Option<usize> {
    use Expr::Int;
    match (op, operands) {
        (Op::Select, [Int(_, condition), _, _]) => Some(if *condition != 0 { 1 } else { 2 }),
        (Op::Paren, [operand]) if operand.ty().is_integer() => Some(0),
        (Op::Add | Op::Sub | Op::Offset | Op::Or, [_, Int(_, 0)])
        | (Op::Mul | Op::Div, [_, Int(_, 1)])
        | (Op::Mul | Op::And, [Int(_, 0), _])
        | (Op::And, [_, Int(Type::Bool, 1)])
        | (Op::Or, [Int(Type::Bool, 1), _]) => Some(0),
        (Op::Add | Op::Or, [Int(_, 0), _])
        | (Op::Mul, [Int(_, 1), _])
        | (Op::Mul | Op::And, [_, Int(_, 0)])
        | (Op::And, [Int(Type::Bool, 1), _])
        | (Op::Or, [_, Int(Type::Bool, 1)]) => Some(1),
        _ => None,
    }
}
