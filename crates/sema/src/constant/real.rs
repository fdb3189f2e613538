//! Real numbers of every kind, with the target's exact arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

pub use rustc_apfloat::Round;
use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Status};
use serde::{Deserialize, Serialize};

use super::{Arith, ArithError, Class};

/// The bits of a real of kind 4, 8, 10 or 16.
///
/// The operators are IEEE's, and need operands of one kind. They give infinities and NaNs; see [`Real::check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
// Padded, two of these would set the size of every expression, and make each move of one a call of `memcpy`.
#[repr(Rust, packed)]
pub struct Real {
    bits: u128,
    kind: u8,
}

/// Evaluates `$body` with `$F` naming the floating-point type of a kind.
macro_rules! with_format {
    ($kind:expr, $F:ident => $body:expr) => {
        match $kind {
            4 => {
                type $F = Single;
                $body
            }
            8 => {
                type $F = Double;
                $body
            }
            10 => {
                type $F = X87DoubleExtended;
                $body
            }
            _ => {
                type $F = Quad;
                $body
            }
        }
    };
}

/// Makes a real of a kind from an expression of the type that `$F` names.
macro_rules! real {
    ($kind:expr, $F:ident => $body:expr) => {
        Real { kind: $kind, bits: with_format!($kind, $F => $body.to_bits()) }
    };
}

/// The parameters of a real kind in the standard's numeric model (16.4).
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub digits: i32,
    pub min_exponent: i32,
    pub max_exponent: i32,
    pub precision: i32,
    pub range: i32,
}

impl Model {
    pub fn of(kind: u8) -> Model {
        let (digits, max_exponent, precision, range) = match kind {
            4 => (24, 128, 6, 37),
            8 => (53, 1024, 15, 307),
            10 => (64, 16384, 18, 4931),
            _ => (113, 16384, 33, 4931),
        };
        Model { digits, min_exponent: 3 - max_exponent, max_exponent, precision, range }
    }
}

impl Real {
    /// The real that the low bits of `bits` encode.
    pub fn from_bits(bits: u128, kind: u8) -> Real {
        Real { bits: bits & (u128::MAX >> (128 - 8 * u32::from(kind))), kind }
    }

    pub fn from_integer(value: i128, kind: u8) -> Real {
        real!(kind, F => F::from_i128(value).value)
    }

    pub fn parse(text: &str, kind: u8) -> Arith<Real> {
        let text = text.replace(['d', 'D', 'q', 'Q'], "e");
        let bits = match kind {
            4 => text.parse::<f32>().ok().map(|x| x.to_bits().into()),
            8 => text.parse::<f64>().ok().map(|x| x.to_bits().into()),
            _ => with_format!(kind, F => text.parse::<F>().ok().map(F::to_bits)),
        };
        Real { bits: bits.ok_or(ArithError::BadLiteral)?, kind }.check(&[])
    }

    pub fn zero(kind: u8) -> Real {
        Real { bits: 0, kind }
    }

    pub fn one(kind: u8) -> Real {
        Real::from_integer(1, kind)
    }

    pub fn huge(kind: u8) -> Real {
        real!(kind, F => F::largest())
    }

    pub fn tiny(kind: u8) -> Real {
        real!(kind, F => F::smallest_normalized())
    }

    pub fn epsilon(kind: u8) -> Real {
        Real::one(kind).scale(1 - Model::of(kind).digits)
    }

    pub fn infinity(kind: u8) -> Real {
        real!(kind, F => F::INFINITY)
    }

    pub fn nan(kind: u8) -> Real {
        real!(kind, F => F::NAN)
    }

    pub fn signaling_nan(kind: u8) -> Real {
        real!(kind, F => F::snan(None))
    }

    pub fn kind(self) -> u8 {
        self.kind
    }

    pub fn bits(self) -> u128 {
        self.bits
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(8).bits as u64)
    }

    /// Rounds to an integer, unless the value is too big for any kind or is a NaN.
    pub fn to_integer(self, round: Round) -> Option<i128> {
        let result = with_format!(self.kind, F => F::from_bits(self.bits).to_i128_r(128, round, &mut true));
        (!result.status.contains(Status::INVALID_OP)).then_some(result.value)
    }

    pub fn convert(self, kind: u8) -> Real {
        if kind == self.kind {
            return self;
        }
        with_format!(self.kind, S => real!(kind, T => FloatConvert::<T>::convert(S::from_bits(self.bits), &mut false).value))
    }

    /// Refuses an infinity or a NaN that an operation made out of finite operands.
    pub fn check(self, operands: &[Real]) -> Arith<Real> {
        if !self.is_finite() && operands.iter().all(|x| x.is_finite()) {
            let overflow = ArithError::Overflow(Class::Real, self.kind);
            super::range::exceeded(if self.is_nan() { ArithError::NotANumber } else { overflow })?;
        }
        Ok(self)
    }

    pub fn is_zero(self) -> bool {
        self.abs().bits == 0
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        self.bits & self.sign_bit() != 0
    }

    pub fn is_nan(self) -> bool {
        with_format!(self.kind, F => F::from_bits(self.bits).is_nan())
    }

    pub fn is_finite(self) -> bool {
        with_format!(self.kind, F => F::from_bits(self.bits).is_finite())
    }

    /// The numeric order, which a NaN has no place in.
    pub fn compare(self, other: Real) -> Option<Ordering> {
        with_format!(self.kind, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    pub fn abs(self) -> Real {
        Real { bits: self.bits & !self.sign_bit(), ..self }
    }

    pub fn copy_sign(self, sign: Real) -> Real {
        if sign.is_negative() { -self.abs() } else { self.abs() }
    }

    pub fn round(self, round: Round) -> Real {
        real!(self.kind, F => F::from_bits(self.bits).round_to_integral(round).value)
    }

    /// The remainder of truncated division.
    pub fn remainder(self, divisor: Real) -> Real {
        real!(self.kind, F => F::from_bits(self.bits).c_fmod(F::from_bits(divisor.bits)).value)
    }

    /// The next representable number towards positive infinity.
    pub fn next_up(self) -> Real {
        real!(self.kind, F => F::from_bits(self.bits).next_up().value)
    }

    /// Multiplies by a power of two.
    pub fn scale(self, exponent: i32) -> Real {
        real!(self.kind, F => F::from_bits(self.bits).scalbn(exponent))
    }

    /// The fraction, in [0.5, 1), and the exponent of a finite number.
    pub fn split(self) -> (Real, i32) {
        let mut exponent = 0;
        (real!(self.kind, F => F::from_bits(self.bits).frexp(&mut exponent)), exponent)
    }

    fn sign_bit(self) -> u128 {
        1 << (8 * self.kind - 1)
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident),*) => {$(
        impl $Trait for Real {
            type Output = Real;

            fn $method(self, other: Real) -> Real {
                debug_assert_eq!(self.kind, other.kind);
                real!(self.kind, F => F::from_bits(self.bits).$method(F::from_bits(other.bits)).value)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Real {
    type Output = Real;

    fn neg(self) -> Real {
        let sign = self.sign_bit();
        Real::from_bits(if self.is_negative() { self.bits & !sign } else { self.bits | sign }, self.kind)
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_format!(self.kind, F => write!(f, "{}", F::from_bits(self.bits)))
    }
}
