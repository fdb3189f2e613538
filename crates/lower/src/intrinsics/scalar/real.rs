//! Functions of reals that are more than one operation.

use oxfort_ir::{Builder, Expr, Op, Order, Place, Type};
use oxfort_sema::constant::{Model, Real, elementary};
use oxfort_sema::intrinsics::Intrinsic as I;

use super::{call_libm, constant, kind};

pub fn evaluate(b: &mut Builder, intrinsic: I, args: &[Expr], ty: Type) -> Expr {
    let arg = |position: usize| args[position].clone();
    match intrinsic {
        I::Isnan => is_nan(arg(0)),
        I::Cotan => Expr::number(ty, 1.0) / arg(0).unary(Op::Tan),
        I::BesselJn => call_libm(b, "jn", vec![arg(0).convert(Type::I32), arg(1)], ty),
        I::BesselYn => call_libm(b, "yn", vec![arg(0).convert(Type::I32), arg(1)], ty),
        I::ErfcScaled => erfc_scaled(b, widened(arg(0))).convert(ty),
        I::Scale => scale(arg(0), arg(1)),
        I::Nearest => {
            let direction = constant(Real::infinity(kind(ty))).binary(Op::CopySign, arg(1).convert(ty));
            arg(0).binary(Op::NextAfter, direction)
        }
        I::Exponent | I::Fraction | I::Rrspacing | I::SetExponent | I::Spacing => model(b, intrinsic, args, ty),
        _ => angles(b, intrinsic, args).convert(ty),
    }
}

fn huge(ty: Type) -> Expr {
    constant(Real::huge(kind(ty)))
}

pub fn is_nan(x: Expr) -> Expr {
    x.clone().differs(x)
}

pub fn is_finite(x: Expr) -> Expr {
    let limit = huge(x.ty());
    x.unary(Op::Abs).le(limit)
}

/// A number from 0 up to 1, with as many random bits as the type holds.
pub fn random(b: &mut Builder, ty: Type) -> Expr {
    let (digits, one) = (Model::of(kind(ty)).digits, Real::one(kind(ty)));
    let mut word = || b.call_value("oxf_random_bits", Vec::new(), Type::I64);
    let bits = match ty {
        Type::F32 | Type::F64 => word().binary(Op::ShiftRight, Expr::i64((64 - digits).into())),
        Type::F80 => word().cast(Op::ZeroExtend, Type::I128),
        _ => {
            let [high, low] = [word(), word()].map(|word| word.cast(Op::ZeroExtend, Type::I128));
            let count = |bits: i32| Expr::int(Type::I128, bits.into());
            high.binary(Op::ShiftLeft, count(digits - 64)) | low.binary(Op::ShiftRight, count(128 - digits))
        }
    };
    bits.convert(ty) * constant(one.scale(-digits))
}

/// A formula of several steps is worked out in double precision at least.
fn widened(x: Expr) -> Expr {
    let ty = x.ty().max(Type::F64);
    x.convert(ty)
}

fn pi(ty: Type) -> Real {
    elementary::acos(Real::from_integer(-1, kind(ty)))
}

fn scale(x: Expr, power: Expr) -> Expr {
    let ty = power.ty().max(Type::I32);
    let limit = |value: i32| Expr::int(ty, value.into());
    x.binary(Op::Scale, power.convert(ty).min(limit(i32::MAX)).max(limit(i32::MIN)).convert(Type::I32))
}

/// The functions of the numeric model (16.4).
fn model(b: &mut Builder, intrinsic: I, args: &[Expr], result: Type) -> Expr {
    let (x, ty) = (args[0].clone(), args[0].ty());
    let Model { digits, min_exponent, .. } = Model::of(kind(ty));
    let exponent = b.scalar(Type::I32);
    let fraction = call_libm(b, "frexp", vec![x.clone(), Place::Var(exponent).address()], ty);
    let value = match intrinsic {
        I::Exponent => return is_finite(x).select(b.get(exponent), Expr::i32(i32::MAX)).convert(result),
        I::Fraction => fraction,
        I::Rrspacing => scale(fraction.unary(Op::Abs), Expr::i32(digits)),
        I::SetExponent => scale(fraction, args[1].clone()),
        _ => {
            let least = Expr::i32(min_exponent - 1);
            let power = (b.get(exponent) - Expr::i32(digits)).max(least.clone());
            scale(Expr::number(ty, 1.0), x.clone().equals(Expr::zero(ty)).select(least, power))
        }
    };
    is_finite(x).select(value, constant(Real::nan(kind(ty))))
}

/// For a large argument the product would lose digits and then overflow, and a continued fraction converges quickly.
fn erfc_scaled(b: &mut Builder, x: Expr) -> Expr {
    const TERMS: i64 = 60;
    let ty = x.ty();
    let (x, result) = (b.fix(x), b.scalar(ty));
    let small = b.block(|b| {
        let square = b.fix(x.clone() * x.clone());
        let rounding = Expr::op(Op::Fma, vec![x.clone(), x.clone(), -square.clone()]);
        b.store(result, square.unary(Op::Exp) * (Expr::number(ty, 1.0) + rounding) * x.clone().unary(Op::Erfc));
    });
    let large = b.block(|b| {
        b.store(result, x.clone());
        b.count(Expr::i64(TERMS), Order::Sequential, |b, step| {
            let half = (Expr::i64(TERMS) - step).convert(ty) * Expr::number(ty, 0.5);
            b.store(result, x.clone() + half / b.get(result));
        });
        b.store(result, constant(Real::one(kind(ty)) / elementary::sqrt(pi(ty))) / b.get(result));
    });
    b.branch(x.lt(Expr::number(ty, 12.0)), small, large);
    b.get(result)
}

/// Trigonometry in degrees or in half turns.
fn angles(b: &mut Builder, intrinsic: I, args: &[Expr]) -> Expr {
    let x = b.fix(widened(args[0].clone()));
    let (ty, half_turn) = (x.ty(), if intrinsic.name().ends_with("pi") { 1.0 } else { 180.0 });
    let from_radians = |angle: Expr| angle / constant(pi(ty)) * Expr::number(ty, half_turn);
    let complement = Expr::number(ty, half_turn / 2.0) - x.clone().unary(Op::Abs) % Expr::number(ty, 2.0 * half_turn);
    match intrinsic {
        I::Sind | I::Sinpi => sine(b, x, half_turn),
        I::Cosd | I::Cospi => sine(b, complement, half_turn),
        I::Tand | I::Tanpi => sine(b, x, half_turn) / sine(b, complement, half_turn),
        I::Cotand => sine(b, complement, half_turn) / sine(b, x, half_turn),
        I::Asind | I::Asinpi => from_radians(x.unary(Op::Asin)),
        I::Acosd | I::Acospi => from_radians(x.unary(Op::Acos)),
        I::Atand | I::Atanpi => from_radians(x.unary(Op::Atan)),
        I::Atan2d | I::Atan2pi => from_radians(x.binary(Op::Atan2, args[1].clone().convert(ty))),
        _ => unreachable!("`{}` is not a function of reals", intrinsic.name()),
    }
}

/// Reduces the angle exactly before it becomes radians, so that a rational sine is exact.
fn sine(b: &mut Builder, angle: Expr, half_turn: f64) -> Expr {
    let ty = angle.ty();
    let number = |value| Expr::number(ty, value);
    let angle = b.fix(angle % number(2.0 * half_turn));
    let half_turns = b.fix((angle.clone() / number(half_turn)).unary(Op::Round));
    let whole = half_turns.clone() * number(half_turn);
    let rest =
        b.fix(half_turns.unary(Op::Abs).equals(number(1.0)).select(whole.clone() - angle.clone(), angle - whole));
    let is_sixth = (rest.clone().unary(Op::Abs) * number(6.0)).equals(number(half_turn));
    let sine = (rest.clone() / number(half_turn) * constant(pi(ty))).unary(Op::Sin);
    is_sixth.select(number(0.5).binary(Op::CopySign, rest), sine)
}
