//! Elemental functions of numbers and logicals, as IR on one element.

mod bits;
mod ieee;
mod real;

use oxfort_ir::{Builder, Expr, Op, Type};
use oxfort_sema::constant::Real;
use oxfort_sema::intrinsics::Intrinsic as I;

use crate::call::direct;

pub use self::real::{is_nan, random};

/// The value of an elemental function whose result has type `ty`; a logical one gives a `Bool`.
///
/// `args` lacks KIND, and an absent argument has been given its default. A value of an IEEE type is its code.
pub fn evaluate(b: &mut Builder, intrinsic: I, args: Vec<Expr>, ty: Type) -> Expr {
    if let Some(op) = operation(intrinsic, args[0].ty()) {
        return match op {
            Op::Min | Op::Max => args.into_iter().map(|arg| arg.convert(ty)).reduce(|a, b| a.binary(op, b)),
            Op::Complex => Some(Expr::op(op, args.into_iter().map(|arg| arg.convert(ty.part())).collect())),
            _ => Some(Expr::op(op, args).convert(ty)),
        }
        .expect("there are arguments");
    }
    let args: Vec<_> = args.into_iter().map(|arg| b.fix(arg)).collect();
    let x = || args[0].clone();
    match intrinsic {
        I::Conjg => x().unary(Op::RealPart).binary(Op::Complex, -x().unary(Op::ImaginaryPart)),
        I::Dim => (x() - args[1].clone()).max(Expr::zero(ty)),
        I::Sign if ty.is_real() => x().binary(Op::CopySign, args[1].clone()),
        I::Sign => is_negative(x().binary(Op::Xor, args[1].clone())).select(-x(), x()),
        I::Modulo => modulo(b, x(), args[1].clone()),
        I::IsIostatEnd => x().equals(Expr::int(x().ty(), -1)),
        I::IsIostatEor => x().equals(Expr::int(x().ty(), -2)),
        I::OutOfRange => out_of_range(b, x(), args[1].ty(), args[2].clone().convert(Type::Bool)),
        I::ImageStatus => Expr::zero(ty),
        _ if intrinsic.name().starts_with("ieee_") => ieee::evaluate(b, intrinsic, &args, ty),
        _ if ty.is_floating() || x().ty().is_floating() => real::evaluate(b, intrinsic, &args, ty),
        _ => bits::evaluate(intrinsic, &args, ty),
    }
}

/// The one operation that a function is, but for the conversion of its result.
fn operation(intrinsic: I, operand: Type) -> Option<Op> {
    Some(match intrinsic {
        I::Abs if operand.is_complex() => Op::Modulus,
        I::Abs => Op::Abs,
        I::Aimag => Op::ImaginaryPart,
        I::Cmplx => Op::Complex,
        I::Aint => Op::Trunc,
        I::Anint | I::Nint => Op::Round,
        I::Ceiling => Op::Ceil,
        I::Floor => Op::Floor,
        I::Max => Op::Max,
        I::Min => Op::Min,
        I::Mod => Op::Rem,
        I::Sqrt => Op::Sqrt,
        I::Exp => Op::Exp,
        I::Log => Op::Log,
        I::Log10 => Op::Log10,
        I::Sin => Op::Sin,
        I::Cos => Op::Cos,
        I::Tan => Op::Tan,
        I::Asin => Op::Asin,
        I::Acos => Op::Acos,
        I::Atan => Op::Atan,
        I::Atan2 => Op::Atan2,
        I::Sinh => Op::Sinh,
        I::Cosh => Op::Cosh,
        I::Tanh => Op::Tanh,
        I::Asinh => Op::Asinh,
        I::Acosh => Op::Acosh,
        I::Atanh => Op::Atanh,
        I::Hypot => Op::Hypot,
        I::Erf => Op::Erf,
        I::Erfc => Op::Erfc,
        I::Gamma => Op::Gamma,
        I::LogGamma => Op::LogGamma,
        I::BesselJ0 => Op::BesselJ0,
        I::BesselJ1 => Op::BesselJ1,
        I::BesselY0 => Op::BesselY0,
        I::BesselY1 => Op::BesselY1,
        I::Iand => Op::And,
        I::Ior => Op::Or,
        I::Ieor => Op::Xor,
        I::Not => Op::Not,
        I::Leadz => Op::LeadingZeros,
        I::Trailz => Op::TrailingZeros,
        I::Popcnt => Op::PopCount,
        I::IeeeFma => Op::Fma,
        _ => return None,
    })
}

fn is_negative(x: Expr) -> Expr {
    let zero = Expr::zero(x.ty());
    x.lt(zero)
}

fn modulo(b: &mut Builder, a: Expr, p: Expr) -> Expr {
    let (ty, rest) = (a.ty(), b.fix(a % p.clone()));
    let signs_differ = is_negative(rest.clone()).binary(Op::Xor, is_negative(p.clone()));
    let wraps = rest.clone().differs(Expr::zero(ty)) & signs_differ;
    let unwrapped = if ty.is_real() { rest.clone().binary(Op::CopySign, p.clone()) } else { rest.clone() };
    wraps.select(rest + p, unwrapped)
}

fn out_of_range(b: &mut Builder, x: Expr, mold: Type, rounds: Expr) -> Expr {
    let ty = x.ty();
    match (ty.is_real(), mold.is_real()) {
        (false, false) => x.clone().convert(mold).convert(ty).differs(x),
        (false, true) => Expr::bool(false),
        (true, true) => real::is_finite(x.clone()) & !real::is_finite(x.convert(mold)),
        (true, false) => {
            let whole = b.fix(rounds.select(x.clone().unary(Op::Round), x.unary(Op::Trunc)));
            let limit = constant(Real::one(kind(ty)).scale(8 * mold.size() as i32 - 1));
            !(whole.clone().ge(-limit.clone()) & whole.lt(limit))
        }
    }
}

/// The Fortran kind of a real or complex type.
fn kind(ty: Type) -> u8 {
    if ty.part() == Type::F80 { 10 } else { ty.part().size() as u8 }
}

pub fn constant(value: Real) -> Expr {
    Expr::Real(Type::real(value.kind()), value.bits())
}

/// Calls the C library's function for the real type `ty`.
fn call_libm(b: &mut Builder, name: &str, args: Vec<Expr>, ty: Type) -> Expr {
    let suffix = match ty {
        Type::F32 => "f",
        Type::F64 => "",
        Type::F80 => "l",
        _ => "f128",
    };
    direct::pure_value(b, &format!("{name}{suffix}"), args, ty)
}
