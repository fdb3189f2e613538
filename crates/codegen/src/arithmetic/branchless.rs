//! Double-precision `exp`, `log` and powers with no branch or table, which LLVM vectorises along with their loop.
//!
//! The vector library's are off by several units in the last place, which physics codes' own checks notice.
//! These are within one, and give the same value in a vector and in the scalar iterations that are left over.

use std::ops::{Add, Div, Mul, Neg, Sub};

use inkwell::FloatPredicate::{self, OEQ, OGT, OLT, ONE, UEQ, UGE};
use inkwell::IntPredicate::SLT;
use inkwell::values::InstructionOpcode as Opcode;
use oxfort_ir::Op;
use oxfort_ir::Type::{F64, I64};

use crate::llvm::{Emitter, Scalar, constant_lane};

/// Adding it rounds to a whole number, which then stands in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
/// The high part has 32 bits, so its multiples are exact.
const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
/// Beyond this, `exp` is zero or infinite.
const LIMIT: f64 = 746.0;

/// `None` leaves the operation to the library. Powers need exact products, and so a fused multiply-add.
pub fn apply<'c>(e: &Emitter<'_, 'c>, op: Op, operands: &[Scalar<'c>], has_fma: bool) -> Option<Scalar<'c>> {
    let x = Real { e, value: operands[0] };
    // LLVM turns such powers into products, quotients and roots.
    let constant = |y: &Scalar| constant_lane(*y)?.into_float_value().get_constant();
    let is_simple = |y| constant(y).is_some_and(|(y, _)| [0.5, 1.0, 2.0].contains(&y.abs()));
    match (op, operands) {
        (Op::Exp, _) => Some(exp(x, None).value),
        (Op::Log, _) => Some(log(x).value),
        (Op::Pow, [_, y]) if has_fma && !is_simple(y) => Some(pow(x, x.with(*y)).value),
        _ => None,
    }
}

/// Its operations are rounded one by one, whatever the flags.
#[derive(Clone, Copy)]
struct Real<'a, 'e, 'c> {
    e: &'a Emitter<'e, 'c>,
    value: Scalar<'c>,
}

macro_rules! operators {
    ($($name:ident $method:ident $opcode:ident)*) => {$(
        impl $name for Real<'_, '_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with(self.e.binary(Opcode::$opcode, self.value, other.value))
            }
        }
    )*};
}
operators! { Add add FAdd Sub sub FSub Mul mul FMul Div div FDiv }

impl Neg for Real<'_, '_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.number(-0.0) - self
    }
}

impl<'c> Real<'_, '_, 'c> {
    fn with(self, value: Scalar<'c>) -> Self {
        Real { value, ..self }
    }

    fn number(self, value: f64) -> Self {
        self.with(self.e.real(F64, value))
    }

    fn call(self, intrinsic: &str) -> Self {
        self.with(self.e.intrinsic(intrinsic, &[self.value]))
    }

    /// Fused where the processor can do that.
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self.with(self.e.intrinsic("llvm.fmuladd", &[self.value, factor.value, term.value]))
    }

    /// The product, and what rounding it loses.
    fn exact_product(self, factor: Self) -> (Self, Self) {
        let product = self * factor;
        (product, self.with(self.e.intrinsic("llvm.fma", &[self.value, factor.value, (-product).value])))
    }

    /// The sum with a term that is no larger, and what rounding it loses.
    fn exact_sum(self, term: Self) -> (Self, Self) {
        let sum = self + term;
        (sum, (self - sum) + term)
    }

    /// The coefficients start with the constant term, which is added last. The rest go by Estrin's scheme, since a
    /// loop is held up by its longest chain of operations.
    fn polynomial(self, coefficients: impl Iterator<Item = f64>) -> Self {
        let mut terms: Vec<_> = coefficients.map(|coefficient| self.number(coefficient)).collect();
        let (constant, mut power) = (terms.remove(0), self);
        while terms.len() > 1 {
            terms =
                terms.chunks(2).map(|pair| pair.get(1).map_or(pair[0], |it| it.times_plus(power, pair[0]))).collect();
            power = power * power;
        }
        terms[0].times_plus(self, constant)
    }

    fn is(self, relation: FloatPredicate, other: f64) -> Scalar<'c> {
        self.e.compare_reals(relation, self.value, self.e.real(F64, other))
    }

    fn unless(self, condition: Scalar<'c>, other: Self) -> Self {
        self.with(self.e.select(condition, other.value, self.value))
    }

    fn bits(self) -> Scalar<'c> {
        self.e.cast(Opcode::BitCast, self.value, self.e.ty(I64))
    }

    fn with_bits(self, bits: Scalar<'c>) -> Self {
        self.with(self.e.cast(Opcode::BitCast, bits, self.e.ty(F64)))
    }
}

/// Of `x + tail`. `x = k ln 2 + r`, so it is `2**k exp(r)`.
fn exp<'a, 'e, 'c>(x: Real<'a, 'e, 'c>, tail: Option<Real<'a, 'e, 'c>>) -> Real<'a, 'e, 'c> {
    let (e, number) = (x.e, |value| x.number(value));
    let x = x.unless(x.is(OLT, -LIMIT), number(-LIMIT)).unless(x.is(OGT, LIMIT), number(LIMIT));
    let rounded = x.times_plus(number(std::f64::consts::LOG2_E), number(ROUNDER));
    let k = rounded - number(ROUNDER);
    let high = k.times_plus(number(-LN_2[0]), x);
    let low = k.times_plus(number(-LN_2[1]), tail.unwrap_or(number(-0.0)));
    let r = high + low;
    // For `|r| <= ln 2 / 2`, the rest of the Taylor series is below a twentieth of a unit.
    let series = r.polynomial((2..=13).map(|power| 1.0 / (1..=power).map(f64::from).product::<f64>()));
    let (head, lost) = number(1.0).exact_sum(high);
    let result = head + (r * r).times_plus(series, lost + low);

    // In two steps, since `2**k` itself may be out of range.
    let k = e.binary(Opcode::Sub, rounded.bits(), number(ROUNDER).bits());
    let half = e.binary(Opcode::AShr, k, e.int(I64, 1));
    let power = |k| x.with_bits(e.binary(Opcode::Shl, e.binary(Opcode::Add, k, e.int(I64, 1023)), e.int(I64, 52)));
    result * power(half) * power(e.binary(Opcode::Sub, k, half))
}

/// The `k` and `f` for which a positive `x` is `2**k (1 + f)`, with `1 + f` within a factor of `sqrt(2)` of 1.
fn split<'a, 'e, 'c>(x: Real<'a, 'e, 'c>) -> [Real<'a, 'e, 'c>; 2] {
    const SCALE: i32 = 54;
    let (e, number, is_subnormal) = (x.e, |value| x.number(value), x.is(OLT, f64::MIN_POSITIVE));
    let bits = (x * number(1.0).unless(is_subnormal, number(2_f64.powi(SCALE)))).bits();
    let above_least = e.binary(Opcode::Sub, bits, number(std::f64::consts::FRAC_1_SQRT_2).bits());
    let exponent = e.binary(Opcode::AShr, above_least, e.int(I64, 52));
    let fraction = x.with_bits(e.binary(Opcode::Sub, bits, e.binary(Opcode::Shl, exponent, e.int(I64, 52))));
    let k = x.with_bits(e.binary(Opcode::Add, exponent, number(ROUNDER).bits()));
    [k - number(ROUNDER).unless(is_subnormal, number(ROUNDER + f64::from(SCALE))), fraction - number(1.0)]
}

/// The coefficients of `2 atanh(s) = log((1 + s)/(1 - s))`, for these odd powers of `s`.
fn atanh_terms(first: u32, last: u32) -> impl Iterator<Item = f64> {
    (first / 2..=last / 2).map(|half| 2.0 / f64::from(2 * half + 1))
}

/// Replaces the logarithm of what is zero, infinite or not a number.
fn at_the_ends<'a, 'e, 'c>(log: Real<'a, 'e, 'c>, x: Real<'a, 'e, 'c>) -> Real<'a, 'e, 'c> {
    log.unless(x.is(UEQ, f64::INFINITY), x).unless(x.is(OEQ, 0.0), x.number(f64::NEG_INFINITY))
}

fn log<'a, 'e, 'c>(x: Real<'a, 'e, 'c>) -> Real<'a, 'e, 'c> {
    let (number, [k, f]) = (|value| x.number(value), split(x));
    let (s, half_square) = (f / (number(2.0) + f), number(0.5) * f * f);
    let rest = (s * s).times_plus((s * s).polynomial(atanh_terms(3, 21)), half_square);
    let log = k.times_plus(number(LN_2[0]), f - (half_square - s.times_plus(rest, k * number(LN_2[1]))));
    at_the_ends(log, x).unless(x.is(OLT, 0.0), number(f64::NAN))
}

/// The logarithm as a sum of two numbers, since `exp` multiplies its error by up to [`LIMIT`].
fn long_log<'a, 'e, 'c>(x: Real<'a, 'e, 'c>) -> [Real<'a, 'e, 'c>; 2] {
    const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, f64::EPSILON / 6.0];
    let (number, [k, f]) = (|value| x.number(value), split(x));
    let (divisor, divisor_low) = number(2.0).exact_sum(f);
    let inverse = number(1.0) / divisor;
    let s = f * inverse;
    let (back, back_low) = s.exact_product(divisor);
    let s_low = ((f - back) - s.times_plus(divisor_low, back_low)) * inverse;

    let (square, square_low) = s.exact_product(s);
    let (cube, cube_low) = square.exact_product(s);
    let cube_low = square_low.times_plus(s, (number(3.0) * square).times_plus(s_low, cube_low));
    let (factor, factor_low) = number(TWO_THIRDS[0]).exact_sum(square * square.polynomial(atanh_terms(5, 27)));
    let (rest, rest_low) = cube.exact_product(factor);
    let rest_low = cube.times_plus(factor_low + number(TWO_THIRDS[1]), cube_low.times_plus(factor, rest_low));

    let (head, head_low) = (k * number(LN_2[0])).exact_sum(s + s);
    let (sum, sum_low) = head.exact_sum(rest);
    [at_the_ends(sum, x), k.times_plus(number(LN_2[1]), s_low.times_plus(number(2.0), rest_low) + (head_low + sum_low))]
}

/// Its special cases are C's.
fn pow<'a, 'e, 'c>(x: Real<'a, 'e, 'c>, y: Real<'a, 'e, 'c>) -> Real<'a, 'e, 'c> {
    let (e, number, size) = (x.e, |value| x.number(value), x.call("llvm.fabs"));
    let [log, log_low] = long_log(size);
    let (product, product_low) = y.exact_product(log);
    let tail = y.times_plus(log_low, product_low).unless(product.call("llvm.fabs").is(UGE, LIMIT), number(0.0));
    let is_one = e.binary(Opcode::And, size.is(OEQ, 1.0), y.call("llvm.fabs").is(OEQ, f64::INFINITY));
    let result = exp(product, Some(tail)).unless(is_one, number(1.0));

    let fraction = |value: Real<'a, 'e, 'c>| (value - value.call("llvm.trunc")).call("llvm.fabs");
    let is_negated =
        e.binary(Opcode::And, e.compare(SLT, x.bits(), e.int(I64, 0)), fraction(y * number(0.5)).is(OEQ, 0.5));
    let is_negative = e.binary(Opcode::And, x.is(OLT, 0.0), x.is(OGT, f64::NEG_INFINITY));
    let has_no_value = e.binary(Opcode::And, is_negative, fraction(y).is(ONE, 0.0));
    let result = result.unless(is_negated, -result).unless(has_no_value, number(f64::NAN));
    result.unless(e.binary(Opcode::Or, x.is(OEQ, 1.0), y.is(OEQ, 0.0)), number(1.0))
}
