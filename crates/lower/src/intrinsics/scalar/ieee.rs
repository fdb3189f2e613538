//! The elemental functions of IEEE_ARITHMETIC. The codes of classes and rounding modes are those in its source.

use oxfort_ir::{Builder, Expr, Op, Place, Type};
use oxfort_sema::constant::Real;
use oxfort_sema::intrinsics::Intrinsic as I;

use super::real::{is_finite, is_nan};
use super::{call_libm, constant, kind};
use crate::call::direct;

pub fn evaluate(b: &mut Builder, intrinsic: I, args: &[Expr], ty: Type) -> Expr {
    let (x, y, real) = (|| args[0].clone(), || args[1].clone(), args[0].ty());
    let infinity = || constant(Real::infinity(kind(real)));
    let is_ordered = || !(is_nan(x()) | is_nan(y()));
    let quietly = |op| is_ordered().select(x().binary(op, y()), Expr::bool(false));
    let is_any = |class: Expr, codes: [i32; 4]| {
        codes.into_iter().fold(Expr::bool(false), |found, code| found | class.clone().equals(Expr::i32(code)))
    };
    match intrinsic {
        I::IeeeClass => class(b, x()),
        I::IeeeValue => value(y(), kind(real)),
        I::IeeeIsFinite => is_nan(x()).select(Expr::bool(false), is_finite(x())),
        I::IeeeIsNegative => is_any(class(b, x()), [3, 4, 5, 6]),
        I::IeeeIsNormal => is_any(class(b, x()), [4, 6, 7, 9]),
        I::IeeeSignbit => sign_bit(x()),
        I::IeeeUnordered => !is_ordered(),
        I::IeeeCopySign => x().binary(Op::CopySign, sign_of(y()).convert(ty)),
        I::IeeeLogb => call_libm(b, "logb", vec![x()], ty),
        I::IeeeRem => call_libm(b, "remainder", vec![x(), y()], ty),
        I::IeeeNextUp => call_libm(b, "nextup", vec![x()], ty),
        I::IeeeNextDown => call_libm(b, "nextdown", vec![x()], ty),
        I::IeeeNextAfter => {
            let wide = real.max(y().ty());
            let (from, to) = (|| x().convert(wide), || y().convert(wide));
            let direction = from().lt(to()).select(infinity(), from().gt(to()).select(-infinity(), y().convert(ty)));
            from().equals(to()).select(x(), x().binary(Op::NextAfter, direction))
        }
        I::IeeeRint => rounded(b, x(), y()),
        I::IeeeInt => rounded(b, x(), y()).convert(ty),
        I::IeeeQuietGe => quietly(Op::Ge),
        I::IeeeQuietGt => quietly(Op::Gt),
        I::IeeeQuietLe => quietly(Op::Le),
        I::IeeeQuietLt => quietly(Op::Lt),
        I::IeeeSignalingEq => signaling(b, Op::Eq, x(), y()),
        I::IeeeSignalingNe => signaling(b, Op::Ne, x(), y()),
        I::IeeeSignalingGe => signaling(b, Op::Ge, x(), y()),
        I::IeeeSignalingGt => signaling(b, Op::Gt, x(), y()),
        I::IeeeSignalingLe => signaling(b, Op::Le, x(), y()),
        I::IeeeSignalingLt => signaling(b, Op::Lt, x(), y()),
        _ => extreme(intrinsic.name(), x(), y()),
    }
}

/// The processor's own comparisons are quiet.
fn signaling(b: &mut Builder, op: Op, x: Expr, y: Expr) -> Expr {
    const FE_INVALID: i32 = 1;
    b.when(is_nan(x.clone()) | is_nan(y.clone()), |b| b.call("feraiseexcept", vec![Expr::i32(FE_INVALID)]));
    x.binary(op, y)
}

fn sign_of(x: Expr) -> Expr {
    Expr::number(x.ty(), 1.0).binary(Op::CopySign, x)
}

fn sign_bit(x: Expr) -> Expr {
    super::is_negative(sign_of(x))
}

fn class(b: &mut Builder, x: Expr) -> Expr {
    let (kind, storage) = (Expr::i32(kind(x.ty()).into()), Place::Var(b.bytes(16, 16)));
    b.store(storage.clone(), Expr::zero(Type::I128));
    b.store(storage.clone(), x);
    direct::pure_value(b, "oxf_ieee_class", vec![storage.address(), kind], Type::I32)
}

fn value(class: Expr, kind: u8) -> Expr {
    let positive = [Real::zero(kind), Real::tiny(kind).scale(-1), Real::from_integer(42, kind), Real::infinity(kind)];
    let negative = positive.into_iter().rev().map(|x| -x);
    let values = [Real::signaling_nan(kind), Real::nan(kind)].into_iter().chain(negative).chain(positive);
    values.zip(1..).fold(constant(Real::zero(kind)), |otherwise, (value, code)| {
        class.clone().equals(Expr::i32(code)).select(constant(value), otherwise)
    })
}

/// Rounds to a whole number in a mode. The code of IEEE_OTHER stands for the current mode.
fn rounded(b: &mut Builder, x: Expr, mode: Expr) -> Expr {
    let (ty, result) = (x.ty(), b.scalar(x.ty()));
    for code in 0..=5 {
        b.when(mode.clone().equals(Expr::int(mode.ty(), code)), |b| {
            let value = match code {
                0 => call_libm(b, "rint", vec![x.clone()], ty),
                1 => x.clone().unary(Op::Floor),
                2 => call_libm(b, "roundeven", vec![x.clone()], ty),
                3 => x.clone().unary(Op::Trunc),
                4 => x.clone().unary(Op::Ceil),
                _ => x.clone().unary(Op::Round),
            };
            b.store(result, value);
        });
    }
    b.get(result)
}

/// The eight forms of IEEE_MAX and IEEE_MIN, which the parts of the name tell apart.
fn extreme(name: &str, x: Expr, y: Expr) -> Expr {
    let is_max = name.contains("_max");
    let wins = |a: Expr, b: Expr| if is_max { a.gt(b) } else { a.lt(b) };
    let tie = wins(sign_of(x.clone()), sign_of(y.clone()));
    let mut prefers_x = x.clone().equals(y.clone()).select(tie, wins(x.clone(), y.clone()));
    if name.ends_with("_mag") {
        let (a, b) = (x.clone().unary(Op::Abs), y.clone().unary(Op::Abs));
        prefers_x = a.clone().equals(b.clone()).select(prefers_x, wins(a, b));
    }
    let (if_x_is_nan, if_y_is_nan) = if name.contains("_num") { (&y, &x) } else { (&x, &y) };
    let ordered = prefers_x.select(x.clone(), y.clone());
    is_nan(x.clone()).select(if_x_is_nan.clone(), is_nan(y.clone()).select(if_y_is_nan.clone(), ordered))
}
