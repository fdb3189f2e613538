//! Puts a function reference into the form that leaves the least to later stages.

use super::Intrinsic as I;
use super::reference::{Reference, Result};
use super::result::common_type;
use crate::expr::converted;
use crate::tree::{Attrs, BinaryOp, Expr, ExprKind, Type};

/// Converts the operands that the result is computed from to one type. An optional dummy argument stays as it is,
/// since it may be absent.
pub fn unify_operands(r: &mut Reference, result: Type) -> Result {
    let (count, ty) = match r.intrinsic {
        I::Max | I::Min | I::Dim | I::Mod | I::Modulo | I::And | I::Or | I::Xor => (r.args.len(), result),
        I::DotProduct | I::Matmul | I::Dprod | I::IeeeRem => (2, result),
        I::Findloc | I::IeeeUnordered => (2, common_type(r.arg(0).ty, r.arg(1).ty)),
        I::Cmplx | I::Dcmplx | I::Complex if r.optional(1).is_some() => (2, Type::Real(result.kind().unwrap_or(4))),
        _ => return Ok(()),
    };
    for position in 0..count {
        let object = r.optional(position).and_then(|arg| r.cx.program.declaration(arg));
        let may_be_absent = r.intrinsic.dummy(position).rules.contains(super::Rules::OPTIONAL)
            && object.is_some_and(|object| object.has(Attrs::OPTIONAL));
        if !may_be_absent {
            convert_argument(r, position, ty)?;
        }
    }
    Ok(())
}

pub fn convert_argument(r: &mut Reference, position: usize, ty: Type) -> Result {
    r.args[position] = r.args[position].take().map(|arg| converted(arg, ty)).transpose()?;
    Ok(())
}

/// The operator that a function is, once its operands have one type.
pub fn operator(r: &Reference) -> Option<BinaryOp> {
    let is_logical = || r.arg(0).ty.is_logical();
    Some(match r.intrinsic {
        I::Dprod => BinaryOp::Mul,
        I::Lge => BinaryOp::Ge,
        I::Lgt => BinaryOp::Gt,
        I::Lle => BinaryOp::Le,
        I::Llt => BinaryOp::Lt,
        I::IeeeQuietEq => BinaryOp::Eq,
        I::IeeeQuietNe => BinaryOp::Ne,
        I::And if is_logical() => BinaryOp::And,
        I::Or if is_logical() => BinaryOp::Or,
        I::Xor if is_logical() => BinaryOp::Neqv,
        _ => return None,
    })
}

/// Whether a function only converts its first argument to the result's type.
pub fn is_conversion(r: &Reference) -> bool {
    match r.intrinsic {
        I::Int | I::Int2 | I::Int8 | I::Real | I::Dble | I::Logical => true,
        I::Cmplx | I::Dcmplx => r.optional(1).is_none(),
        _ => false,
    }
}

/// The node for a reference that is not constant. It takes the arguments.
pub fn simplest_form(r: &mut Reference, result: &Expr) -> ExprKind {
    let take = |r: &mut Reference, position: usize| Box::new(r.args[position].take().expect("it is required"));
    if let Some(op) = operator(r) {
        return ExprKind::Binary(op, take(r, 0), take(r, 1));
    }
    if is_conversion(r) {
        let value = take(r, 0);
        return match value.ty == result.ty {
            true => ExprKind::Paren(value),
            false if value.is_scalar() => ExprKind::Convert(value),
            // A bare conversion is the implied one of an assignment, which keeps the array's bounds.
            false => ExprKind::Paren(Box::new(Expr { kind: ExprKind::Convert(value), ..result.clone() })),
        };
    }
    r.intrinsic = match r.intrinsic {
        I::Null => return ExprKind::Null,
        I::Dcmplx | I::Complex => I::Cmplx,
        I::And => I::Iand,
        I::Or => I::Ior,
        I::Xor => I::Ieor,
        I::Achar => I::Char,
        I::Iachar => I::Ichar,
        I::CSizeof => I::Sizeof,
        other => other,
    };
    r.args.resize(r.args.len().max(r.intrinsic.signature().dummies.len()), None);
    r.take_call()
}

/// Four specific names of MAX and MIN convert their result.
pub fn specific_result(r: &Reference, result: Expr) -> Result<Expr> {
    match r.written {
        I::Amax0 | I::Amin0 => converted(result, Type::Real(r.cx.kinds.real)),
        I::Max1 | I::Min1 => converted(result, Type::Integer(r.cx.kinds.integer)),
        _ => Ok(result),
    }
}
