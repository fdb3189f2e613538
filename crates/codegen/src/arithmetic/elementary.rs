//! The elementary functions of complex numbers, from real ones, for a device that has no library of them.
//!
//! The forms of the inverse functions and of `tanh` are Kahan's, which neither cancel nor cross a branch cut.

use oxfort_ir::{Op, Type};

use super::{Arithmetic, real};
use crate::llvm::{Scalar, Value};

type Pair<'c> = (Scalar<'c>, Scalar<'c>);

/// Beyond this, `tanh` is 1 in both kinds.
const SATURATED: f64 = 20.0;

#[derive(Clone, Copy)]
struct Reals<'a, 'c> {
    arithmetic: Arithmetic<'a, 'c>,
    ty: Type,
}

pub fn apply<'c>(arithmetic: Arithmetic<'_, 'c>, op: Op, ty: Type, operands: &[Value<'c>]) -> Value<'c> {
    let (r, z) = (Reals { arithmetic, ty: ty.part() }, operands[0].parts());
    let (re, im) = if op == Op::Pow { r.power(z, operands[1]) } else { r.function(op, z) };
    Value::Complex(re, im)
}

impl<'c> Reals<'_, 'c> {
    fn one(self, op: Op, x: Scalar<'c>) -> Scalar<'c> {
        real::apply(self.arithmetic, op, self.ty, &[x])
    }

    fn two(self, op: Op, x: Scalar<'c>, y: Scalar<'c>) -> Scalar<'c> {
        real::apply(self.arithmetic, op, self.ty, &[x, y])
    }

    fn number(self, value: f64) -> Scalar<'c> {
        self.arithmetic.e.real(self.ty, value)
    }

    fn times(self, factor: f64, x: Scalar<'c>) -> Scalar<'c> {
        self.two(Op::Mul, self.number(factor), x)
    }

    /// The sum or the difference of two products.
    fn products(self, op: Op, (a, b): Pair<'c>, (c, d): Pair<'c>) -> Scalar<'c> {
        self.two(op, self.two(Op::Mul, a, b), self.two(Op::Mul, c, d))
    }

    fn unless_zero(self, test: Scalar<'c>, value: Scalar<'c>) -> Scalar<'c> {
        self.arithmetic.e.select(self.two(Op::Eq, test, self.number(0.0)), self.number(0.0), value)
    }

    fn function(self, op: Op, (a, b): Pair<'c>) -> Pair<'c> {
        let turned = (self.one(Op::Neg, b), a);
        let rotated = |op| {
            let (re, im) = self.function(op, turned);
            (im, self.one(Op::Neg, re))
        };
        let polar = |cosine, sine| {
            (self.two(Op::Mul, cosine, self.one(Op::Cos, b)), self.two(Op::Mul, sine, self.one(Op::Sin, b)))
        };
        match op {
            Op::Sqrt => self.root((a, b)),
            Op::Exp => polar(self.one(Op::Exp, a), self.one(Op::Exp, a)),
            Op::Log => (self.log_of_modulus((a, b)), self.two(Op::Atan2, b, a)),
            Op::Sinh => polar(self.one(Op::Sinh, a), self.one(Op::Cosh, a)),
            Op::Cosh => polar(self.one(Op::Cosh, a), self.one(Op::Sinh, a)),
            Op::Tanh => self.tanh((a, b)),
            Op::Sin => rotated(Op::Sinh),
            Op::Cos => self.function(Op::Cosh, turned),
            Op::Tan => rotated(Op::Tanh),
            Op::Asin | Op::Acos | Op::Acosh => self.arc(op, (a, b)),
            Op::Asinh => rotated(Op::Asin),
            Op::Atan => rotated(Op::Atanh),
            Op::Atanh => self.atanh((a, b)),
            _ => unreachable!("the verifier checked that the operation takes a complex number"),
        }
    }

    fn root(self, (a, b): Pair<'c>) -> Pair<'c> {
        let halves = [self.one(Op::Abs, a), self.two(Op::Hypot, a, b)].map(|term| self.times(0.5, term));
        let large = self.one(Op::Sqrt, self.two(Op::Add, halves[0], halves[1]));
        let small = self.unless_zero(large, self.two(Op::Div, self.one(Op::Abs, b), self.times(2.0, large)));
        let (e, is_left) = (self.arithmetic.e, self.two(Op::Lt, a, self.number(0.0)));
        (e.select(is_left, small, large), self.two(Op::CopySign, e.select(is_left, large, small), b))
    }

    /// Near the unit circle, rounding the modulus would lose all that its logarithm tells.
    fn log_of_modulus(self, (a, b): Pair<'c>) -> Scalar<'c> {
        let [plus, minus] = [Op::Add, Op::Sub].map(|op| self.two(op, a, self.number(1.0)));
        let excess = self.products(Op::Add, (plus, minus), (b, b));
        let near = self.one(Op::Atanh, self.two(Op::Div, excess, self.two(Op::Add, excess, self.number(2.0))));
        let is_near = self.two(Op::Lt, self.one(Op::Abs, excess), self.number(0.5));
        self.arithmetic.e.select(is_near, near, self.one(Op::Log, self.two(Op::Hypot, a, b)))
    }

    fn tanh(self, (a, b): Pair<'c>) -> Pair<'c> {
        let plus_product = |x, y| self.two(Op::Add, self.number(1.0), self.two(Op::Mul, x, y));
        let a = self.two(Op::Max, self.two(Op::Min, a, self.number(SATURATED)), self.number(-SATURATED));
        let (tangent, sine) = (self.one(Op::Tan, b), self.one(Op::Sinh, a));
        let scaled = self.two(Op::Mul, plus_product(tangent, tangent), sine);
        let (re, divisor) = (self.two(Op::Mul, scaled, self.one(Op::Cosh, a)), plus_product(scaled, sine));
        (self.two(Op::Div, re, divisor), self.two(Op::Div, tangent, divisor))
    }

    fn arc(self, op: Op, (a, b): Pair<'c>) -> Pair<'c> {
        let one = self.number(1.0);
        let (p, q) = self.root((self.two(Op::Add, one, a), b));
        let (m, n) = match op {
            Op::Acosh => self.root((self.two(Op::Sub, a, one), b)),
            _ => self.root((self.two(Op::Sub, one, a), self.one(Op::Neg, b))),
        };
        let area = |op, first, second| self.one(Op::Asinh, self.products(op, first, second));
        match op {
            Op::Asin => (self.two(Op::Atan2, a, self.products(Op::Sub, (m, p), (n, q))), area(Op::Sub, (m, q), (n, p))),
            Op::Acos => (self.times(2.0, self.two(Op::Atan2, m, p)), area(Op::Sub, (p, n), (q, m))),
            _ => (area(Op::Add, (m, p), (n, q)), self.times(2.0, self.two(Op::Atan2, n, p))),
        }
    }

    fn atanh(self, (a, b): Pair<'c>) -> Pair<'c> {
        let [plus, minus] = [Op::Add, Op::Sub].map(|op| self.two(op, self.number(1.0), a));
        // The real part is half the logarithm of the ratio of two distances, and so half an `asinh`.
        let distances = self.two(Op::Mul, self.two(Op::Hypot, plus, b), self.two(Op::Hypot, minus, b));
        let re = self.one(Op::Asinh, self.two(Op::Div, self.times(2.0, a), distances));
        let im = self.two(Op::Atan2, self.times(2.0, b), self.products(Op::Sub, (plus, minus), (b, b)));
        (self.times(0.5, re), self.times(0.5, im))
    }

    fn power(self, base: Pair<'c>, exponent: Value<'c>) -> Pair<'c> {
        let ((a, b), (c, d)) = (self.function(Op::Log, base), exponent.parts());
        let product = (self.products(Op::Sub, (a, c), (b, d)), self.products(Op::Add, (a, d), (b, c)));
        let ((re, im), size) = (self.function(Op::Exp, product), self.two(Op::Hypot, base.0, base.1));
        (self.unless_zero(size, re), self.unless_zero(size, im))
    }
}
