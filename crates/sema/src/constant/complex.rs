//! Complex arithmetic.

use std::ops::{Add, Div, Mul, Sub};

use super::{Arith, Constant, Real};

/// The real and imaginary parts of a complex number, of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Complex(pub Real, pub Real);

impl Complex {
    pub fn one(kind: u8) -> Complex {
        Complex(Real::one(kind), Real::zero(kind))
    }

    pub fn convert(self, kind: u8) -> Complex {
        Complex(self.0.convert(kind), self.1.convert(kind))
    }

    pub fn is_zero(self) -> bool {
        self.0.is_zero() && self.1.is_zero()
    }

    /// The constant, unless finite operands made an infinity or a NaN.
    pub fn check(self, operands: &[Real]) -> Arith {
        Ok(Constant::Complex(self.0.check(operands)?, self.1.check(operands)?))
    }
}

impl Add for Complex {
    type Output = Complex;

    fn add(self, other: Complex) -> Complex {
        Complex(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Complex {
    type Output = Complex;

    fn sub(self, other: Complex) -> Complex {
        Complex(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul for Complex {
    type Output = Complex;

    fn mul(self, Complex(c, d): Complex) -> Complex {
        let Complex(a, b) = self;
        Complex(a * c - b * d, a * d + b * c)
    }
}

impl Div for Complex {
    type Output = Complex;

    /// Smith's method, which avoids needless overflow.
    fn div(self, Complex(c, d): Complex) -> Complex {
        let Complex(a, b) = self;
        if c.abs().compare(d.abs()).is_some_and(|order| order.is_ge()) {
            let ratio = d / c;
            let scale = c + d * ratio;
            Complex((a + b * ratio) / scale, (b - a * ratio) / scale)
        } else {
            let ratio = c / d;
            let scale = c * ratio + d;
            Complex((a * ratio + b) / scale, (b * ratio - a) / scale)
        }
    }
}
