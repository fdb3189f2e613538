//! Elemental functions of numbers.

use std::cmp::Ordering;

use super::{Folded, Scalars, Unfolded, bits, known};
use crate::constant::{BinaryOp, Class, Complex, Constant, Model, Real, Round, elementary as f};
use crate::intrinsics::Intrinsic as I;
use crate::tree::Type;

pub fn elemental(args: &Scalars) -> Folded {
    match (args.r.intrinsic, args.get(0)?) {
        (I::Max | I::Min, _) => extreme(args),
        (I::OutOfRange, x) => out_of_range(args, x),
        (I::BesselJn | I::BesselYn, _) => bessel(args.r.intrinsic == I::BesselJn, args.integer(0)?, args.real(1)?),
        (_, Constant::Integer { value, kind }) => integer(args, *value, *kind),
        (_, Constant::Real(x)) => real(args, *x),
        (_, Constant::Complex(re, im)) => complex(args, Complex(*re, *im)),
        _ => Err(Unfolded::Later),
    }
}

/// MAX or MIN of any type. A NaN loses to a number.
pub fn extreme(args: &Scalars) -> Folded {
    let op = if args.r.intrinsic == I::Max { BinaryOp::Gt } else { BinaryOp::Lt };
    let mut best = args.get(0)?;
    for value in (1..args.r.args.len()).filter_map(|arg| args.optional(arg)) {
        if holds(value, op, best)? || is_nan(best) {
            best = value;
        }
    }
    Ok(best.clone())
}

pub fn holds(a: &Constant, op: BinaryOp, b: &Constant) -> Folded<bool> {
    known(a.binary(op, b)?.as_logical())
}

pub fn is_nan(value: &Constant) -> bool {
    value.as_real().is_some_and(Real::is_nan)
}

pub fn bessel(is_first_kind: bool, order: i128, x: Real) -> Folded {
    let order = known(order.try_into().ok())?;
    Ok(Constant::Real((if is_first_kind { f::bessel_j(order, x) } else { f::bessel_y(order, x) }).check(&[x])?))
}

fn out_of_range(args: &Scalars, x: &Constant) -> Folded {
    let mold = args.r.arg(1).ty;
    let x = match (x, mold) {
        (Constant::Real(x), Type::Integer(_)) if args.flag(2) => Constant::Real(x.round(Round::NearestTiesToAway)),
        _ => x.clone(),
    };
    args.logical_result(x.convert(known(mold.class())?, known(mold.kind())?).is_err())
}

fn integer(args: &Scalars, a: i128, kind: u8) -> Folded {
    let value = match args.r.intrinsic {
        I::Abs => a.checked_abs(),
        I::Dim => a.checked_sub(args.integer(1)?).map(|difference| difference.max(0)),
        I::Mod => Some(a.wrapping_rem(args.integer(1)?)),
        I::Modulo => {
            let p = args.integer(1)?;
            let rest = a.wrapping_rem(p);
            Some(if rest != 0 && (rest < 0) != (p < 0) { rest + p } else { rest })
        }
        I::Sign if (a < 0) == (args.integer(1)? < 0) => Some(a),
        I::Sign => a.checked_neg(),
        I::IsIostatEnd => return args.logical_result(a == -1),
        I::IsIostatEor => return args.logical_result(a == -2),
        _ => return bits::elemental(args, kind),
    };
    Ok(Constant::checked_integer(value, args.kind())?)
}

fn real(args: &Scalars, x: Real) -> Folded {
    let whole = |round| Ok(Constant::checked_integer(x.to_integer(round), args.kind())?);
    let value = match args.r.intrinsic {
        I::Ceiling => return whole(Round::TowardPositive),
        I::Floor => return whole(Round::TowardNegative),
        I::Nint => return whole(Round::NearestTiesToAway),
        I::Cmplx | I::Dcmplx | I::Complex => return Ok(Constant::Complex(x, args.real(1)?)),
        I::Exponent if x.is_finite() => return args.integer_result(x.split().1),
        I::Exponent => return args.integer_result(i32::MAX),
        I::Isnan => return args.logical_result(x.is_nan()),
        I::IeeeIsFinite => return args.logical_result(x.is_finite()),
        I::Abs => x.abs(),
        I::Aint => x.round(Round::TowardZero),
        I::Anint => x.round(Round::NearestTiesToAway),
        I::Sign => x.copy_sign(args.real(1)?),
        I::Dim => {
            Some(x - args.real(1)?).filter(|difference| !difference.is_negative()).unwrap_or(Real::zero(x.kind()))
        }
        I::Mod => x.remainder(args.real(1)?),
        I::Modulo => {
            let p = args.real(1)?;
            let rest = x.remainder(p);
            if !rest.is_zero() && rest.is_negative() != p.is_negative() { rest + p } else { rest.copy_sign(p) }
        }
        I::Nearest if args.real(1)?.is_negative() => return Ok(Constant::Real(-(-x).next_up())),
        I::Nearest => return Ok(Constant::Real(x.next_up())),
        I::Fraction | I::Rrspacing | I::Scale | I::SetExponent | I::Spacing => model(args, x)?,
        _ => mathematical(args, x.convert(16))?,
    };
    let operands = [x, args.real(1).unwrap_or(x)];
    Ok(Constant::Real(value.convert(args.kind()).check(&operands)?))
}

/// The functions of the numeric model (16.4).
fn model(args: &Scalars, x: Real) -> Folded<Real> {
    let (kind, intrinsic) = (x.kind(), args.r.intrinsic);
    let power = || Ok::<_, Unfolded>(args.integer(1)?.clamp(-100_000, 100_000) as i32);
    if !x.is_finite() {
        return Ok(if intrinsic == I::Scale { x } else { Real::nan(kind) });
    }
    let (Model { digits, min_exponent, .. }, (fraction, exponent)) = (Model::of(kind), x.split());
    Ok(match intrinsic {
        I::Fraction => fraction,
        I::Rrspacing => fraction.abs().scale(digits),
        I::Scale => x.scale(power()?),
        I::SetExponent => fraction.scale(power()?),
        _ if x.is_zero() => Real::tiny(kind),
        _ => Real::one(kind).scale((exponent - digits).max(min_exponent - 1)),
    })
}

/// Works in the widest kind.
fn mathematical(args: &Scalars, x: Real) -> Folded<Real> {
    let number = |value| Real::from_integer(value, 16);
    let (one, pi) = (number(1), f::acos(number(-1)));
    let second = || Ok::<_, Unfolded>(args.real(1)?.convert(16));
    let domain =
        |holds: bool, complaint| if holds || x.is_nan() { Ok(()) } else { Err(Unfolded::Argument(0, complaint)) };
    let intrinsic = args.r.intrinsic;
    match intrinsic {
        I::Sqrt => domain(!x.is_negative() || x.is_zero(), "cannot be negative")?,
        I::Log | I::Log10 => domain(!x.is_negative() && !x.is_zero(), "must be positive")?,
        I::Asin | I::Acos | I::Asind | I::Acosd | I::Asinpi | I::Acospi => {
            domain(x.abs().compare(one) != Some(Ordering::Greater), "must be between -1 and 1")?;
        }
        I::Atan2 | I::Atan2d | I::Atan2pi => {
            domain(!(x.is_zero() && second()?.is_zero()), "cannot be zero when `x` is")?
        }
        _ => {}
    }
    let half_turn = if intrinsic.name().ends_with("pi") { one } else { number(180) };
    let from_radians = |angle: Real| angle / pi * half_turn;
    let sine = |angle| sine_of_turns(angle, half_turn, pi);
    let cosine = |angle: Real| sine(half_turn.scale(-1) - angle.abs().remainder(half_turn.scale(1)));
    Ok(match intrinsic {
        I::Sqrt => f::sqrt(x),
        I::Exp => f::exp(x),
        I::Log => f::log(x),
        I::Log10 => f::log10(x),
        I::Sin => f::sin(x),
        I::Cos => f::cos(x),
        I::Tan => f::tan(x),
        I::Cotan => one / f::tan(x),
        I::Asin => f::asin(x),
        I::Acos => f::acos(x),
        I::Atan => f::atan(x),
        I::Atan2 => f::atan2(x, second()?),
        I::Sinh => f::sinh(x),
        I::Cosh => f::cosh(x),
        I::Tanh => f::tanh(x),
        I::Asinh => f::asinh(x),
        I::Acosh => f::acosh(x),
        I::Atanh => f::atanh(x),
        I::Hypot => f::hypot(x, second()?),
        I::Erf => f::erf(x),
        I::Erfc => f::erfc(x),
        I::ErfcScaled => erfc_scaled(x, pi),
        I::Gamma => f::gamma(x),
        I::LogGamma => f::log_gamma(x),
        I::BesselJ0 => f::bessel_j(0, x),
        I::BesselJ1 => f::bessel_j(1, x),
        I::BesselY0 => f::bessel_y(0, x),
        I::BesselY1 => f::bessel_y(1, x),
        I::Sind | I::Sinpi => sine(x),
        I::Cosd | I::Cospi => cosine(x),
        I::Tand | I::Tanpi => sine(x) / cosine(x),
        I::Cotand => cosine(x) / sine(x),
        I::Asind | I::Asinpi => from_radians(f::asin(x)),
        I::Acosd | I::Acospi => from_radians(f::acos(x)),
        I::Atand | I::Atanpi => from_radians(f::atan(x)),
        I::Atan2d | I::Atan2pi => from_radians(f::atan2(x, second()?)),
        _ => return Err(Unfolded::Later),
    })
}

/// Reduces the angle exactly before it becomes radians, so that whole half turns give zero.
fn sine_of_turns(angle: Real, half_turn: Real, pi: Real) -> Real {
    let angle = angle.remainder(half_turn.scale(1));
    let half_turns = (angle / half_turn).round(Round::NearestTiesToEven);
    let rest = angle - half_turns * half_turn;
    let is_odd = half_turns.abs() == Real::one(16);
    f::sin((if is_odd && !rest.is_zero() { -rest } else { rest }) / half_turn * pi)
}

/// For a large argument the product would overflow, and a continued fraction converges quickly.
fn erfc_scaled(x: Real, pi: Real) -> Real {
    if x.to_f64() < 12.0 {
        return f::exp(x * x) * f::erfc(x);
    }
    let fraction = (1..=60).rev().fold(x, |tail, n| x + Real::from_integer(n, 16).scale(-1) / tail);
    Real::one(16) / (f::sqrt(pi) * fraction)
}

fn complex(args: &Scalars, z: Complex) -> Folded {
    let Complex(re, im) = z;
    let function = match args.r.intrinsic {
        I::Abs => return Ok(Constant::Real(f::hypot(re, im).check(&[re, im])?)),
        I::Aimag => return Ok(Constant::Real(im)),
        I::Conjg => return Ok(Constant::Complex(re, -im)),
        I::Log if z.is_zero() => return Err(Unfolded::Argument(0, "cannot be zero")),
        I::Sqrt => f::complex_sqrt,
        I::Exp => f::complex_exp,
        I::Log => f::complex_log,
        I::Sin => f::complex_sin,
        I::Cos => f::complex_cos,
        I::Tan => f::complex_tan,
        I::Cotan => |z| Complex::one(16) / f::complex_tan(z),
        I::Asin => f::complex_asin,
        I::Acos => f::complex_acos,
        I::Atan => f::complex_atan,
        I::Sinh => f::complex_sinh,
        I::Cosh => f::complex_cosh,
        I::Tanh => f::complex_tanh,
        I::Asinh => f::complex_asinh,
        I::Acosh => f::complex_acosh,
        I::Atanh => f::complex_atanh,
        _ => return Err(Unfolded::Later),
    };
    Ok(function(z.convert(16)).check(&[re, im])?.convert(Class::Complex, re.kind())?)
}
