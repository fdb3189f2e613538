//! The intrinsic operators (10.1.5).

use std::cmp::Ordering;
use std::ops::Mul;

pub use oxfort_syntax::ast::BinaryOp;
use serde::{Deserialize, Serialize};

use super::{Arith, ArithError, Array, Class, Complex, Constant, Real, Round, elementary, range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    Negate,
    Not,
}

/// Whether operands in this order, or in none, satisfy a comparison.
fn accepts(op: BinaryOp, order: Option<Ordering>) -> bool {
    match order {
        None => op == BinaryOp::Ne,
        Some(Ordering::Less) => matches!(op, BinaryOp::Lt | BinaryOp::Le | BinaryOp::Ne),
        Some(Ordering::Equal) => matches!(op, BinaryOp::Eq | BinaryOp::Le | BinaryOp::Ge),
        Some(Ordering::Greater) => matches!(op, BinaryOp::Gt | BinaryOp::Ge | BinaryOp::Ne),
    }
}

impl Constant {
    pub fn unary(&self, op: UnaryOp) -> Arith {
        self.try_map(|scalar| match (op, scalar) {
            (UnaryOp::Negate, Constant::Integer { value, kind }) => {
                Constant::checked_integer(value.checked_neg(), *kind)
            }
            (UnaryOp::Negate, Constant::Real(x)) => Ok(Constant::Real(-*x)),
            (UnaryOp::Negate, Constant::Complex(re, im)) => Ok(Constant::Complex(-*re, -*im)),
            (UnaryOp::Not, Constant::Logical { value, kind }) => Ok(Constant::logical(!value, *kind)),
            _ => Err(ArithError::TypeMismatch),
        })
    }

    /// Applies an operator to conformable operands, whose types and kinds may be mixed as the standard allows.
    /// A comparison gives `logical(4)`.
    pub fn binary(&self, op: BinaryOp, right: &Constant) -> Arith {
        match (self, right) {
            (Constant::Array(a), Constant::Array(b)) => {
                if a.shape() != b.shape() {
                    return Err(ArithError::ShapeMismatch);
                }
                let runs = a.paired_runs(b).map(|(a, b, count)| Ok((scalar(a, op, b)?, count)));
                Ok(Array::from_runs(a.shape().to_vec(), runs.collect::<Arith<Vec<_>>>()?).into())
            }
            (Constant::Array(_), _) => self.try_map(|left| scalar(left, op, right)),
            _ => right.try_map(|right| scalar(self, op, right)),
        }
    }
}

fn scalar(left: &Constant, op: BinaryOp, right: &Constant) -> Arith {
    use Constant as C;
    let compared = |order| Ok(C::logical(accepts(op, order), 4));
    match (left, right) {
        (C::Logical { value: a, kind }, C::Logical { value: b, kind: other }) => {
            let value = match op {
                BinaryOp::And => a & b,
                BinaryOp::Or => a | b,
                BinaryOp::Eqv => a == b,
                BinaryOp::Neqv => a != b,
                _ => return Err(ArithError::TypeMismatch),
            };
            Ok(C::logical(value, *kind.max(other)))
        }
        (C::Character(a), C::Character(b)) if op == BinaryOp::Concat => Ok(C::Character(a.concat(b))),
        (C::Character(a), C::Character(b)) if op.is_comparison() => compared(Some(a.compare(b))),
        (C::Integer { value: a, .. }, C::Integer { value: b, .. }) if op.is_comparison() => compared(Some(a.cmp(b))),
        (C::Integer { value: a, kind }, C::Integer { value: b, kind: other }) => integer(*a, op, *b, *kind.max(other)),
        (C::Real(x), C::Integer { value, .. }) if op == BinaryOp::Pow => real_power(*x, *value),
        (C::Complex(re, im), C::Integer { value, .. }) if op == BinaryOp::Pow => {
            let one = Complex::one(16);
            let power = power(Complex(*re, *im).convert(16), one, value.unsigned_abs());
            (if *value < 0 { one / power } else { power }).convert(re.kind()).check(&[*re, *im])
        }
        _ => {
            let (class, kind) = common_type(left, right).ok_or(ArithError::TypeMismatch)?;
            match (left.convert(class, kind)?, right.convert(class, kind)?) {
                (C::Real(a), C::Real(b)) if op.is_comparison() => compared(a.compare(b)),
                (C::Real(a), C::Real(b)) => real(a, op, b),
                (C::Complex(a, b), C::Complex(c, d)) if op.is_comparison() => {
                    compared(a.compare(c).filter(|order| order.is_eq() && b.compare(d) == Some(*order)))
                }
                (C::Complex(a, b), C::Complex(c, d)) => complex(Complex(a, b), op, Complex(c, d)),
                _ => Err(ArithError::TypeMismatch),
            }
        }
    }
}

/// The type of a numeric operation in which at least one operand is real or complex.
fn common_type(left: &Constant, right: &Constant) -> Option<(Class, u8)> {
    match (left.class_and_kind()?, right.class_and_kind()?) {
        ((Class::Logical | Class::Character, _), _) | (_, (Class::Logical | Class::Character, _)) => None,
        ((Class::Integer, _), other) | (other, (Class::Integer, _)) => Some(other),
        ((Class::Real, a), (Class::Real, b)) => Some((Class::Real, a.max(b))),
        ((_, a), (_, b)) => Some((Class::Complex, a.max(b))),
    }
}

fn integer(a: i128, op: BinaryOp, b: i128, kind: u8) -> Arith {
    let value = match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div if b == 0 => return Err(ArithError::DivisionByZero),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Pow => match a {
            0 if b < 0 => return Err(ArithError::DivisionByZero),
            0 => Some((b == 0).into()),
            1 | -1 => Some(if b % 2 == 0 { 1 } else { a }),
            _ if b < 0 => Some(0),
            _ => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
        },
        _ => return Err(ArithError::TypeMismatch),
    };
    Constant::checked_integer(value, kind)
}

fn real(a: Real, op: BinaryOp, b: Real) -> Arith {
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div if b.is_zero() => range::exceeded(ArithError::DivisionByZero).map(|()| a / b)?,
        BinaryOp::Div => a / b,
        BinaryOp::Pow => match b.to_integer(Round::TowardZero) {
            Some(whole) if b.round(Round::TowardZero) == b && whole.unsigned_abs() < 1024 => {
                return real_power(a, whole);
            }
            _ if a.is_negative() && !a.is_zero() && b.round(Round::TowardZero) != b => {
                return Err(ArithError::NegativeBase);
            }
            _ => elementary::pow(a, b),
        },
        _ => return Err(ArithError::TypeMismatch),
    };
    value.check(&[a, b]).map(Constant::Real)
}

/// Works in the widest kind and rounds once.
fn complex(a: Complex, op: BinaryOp, b: Complex) -> Arith {
    let (x, y) = (a.convert(16), b.convert(16));
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => x * y,
        BinaryOp::Div if b.is_zero() => range::exceeded(ArithError::DivisionByZero).map(|()| x / y)?,
        BinaryOp::Div => x / y,
        BinaryOp::Pow => elementary::complex_pow(x, y),
        _ => return Err(ArithError::TypeMismatch),
    };
    value.convert(a.0.kind()).check(&[a.0, a.1, b.0, b.1])
}

/// Works in the widest kind and rounds once.
fn real_power(base: Real, exponent: i128) -> Arith {
    if base.is_zero() && exponent < 0 {
        return Err(ArithError::DivisionByZero);
    }
    elementary::pow(base.convert(16), Real::from_integer(exponent, 16))
        .convert(base.kind())
        .check(&[base])
        .map(Constant::Real)
}

fn power<T: Copy + Mul<Output = T>>(mut base: T, one: T, mut exponent: u128) -> T {
    let mut result = one;
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = result * base;
        }
        exponent >>= 1;
        base = base * base;
    }
    result
}
