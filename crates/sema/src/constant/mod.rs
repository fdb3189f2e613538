//! Values known at compile time, and the target's arithmetic on them.
//!
//! A constant names no symbol and no derived type: the expression that holds it carries the type. Conversions and
//! operators apply to each element of an array.

mod array;
mod bytes;
mod complex;
mod convert;
pub mod elementary;
mod operators;
mod range;
mod real;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::array::Array;
pub use self::complex::Complex;
pub use self::operators::{BinaryOp, UnaryOp};
pub use self::range::with_range_check;
pub use self::real::{Model, Real, Round};
pub use self::text::Text;

/// The most elements that are computed one by one for a constant. A bigger result is left to run time.
pub const MAX_ELEMENTS: i64 = 1 << 22;
/// The most characters that `//` or REPEAT makes for a constant.
pub const MAX_JOINED: i64 = 1 << 26;
/// The most products that MATMUL takes for a constant.
pub const MAX_PRODUCTS: usize = 1 << 24;
/// The most characters that a constant is padded to.
pub const MAX_LENGTH: i64 = 1 << 28;

/// The value of a constant expression. Cloning is cheap, and equality compares representations, not numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    Integer {
        value: i128,
        kind: u8,
    },
    Real(Real),
    /// The real and imaginary parts, of one kind.
    Complex(Real, Real),
    Logical {
        value: bool,
        kind: u8,
    },
    Character(Text),
    /// Bits that have no type yet.
    Boz(u128),
    /// One value for each component.
    Derived(Arc<[Constant]>),
    /// A disassociated pointer or an unallocated allocatable.
    Null,
    Array(Arc<Array>),
}

/// An intrinsic type without its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Class {
    Integer,
    Real,
    Complex,
    Logical,
    Character,
}

impl Class {
    /// The kinds that the target has, in ascending order.
    pub fn kinds(self) -> &'static [u8] {
        match self {
            Class::Integer | Class::Logical => &[1, 2, 4, 8, 16],
            Class::Real | Class::Complex => &[4, 8, 10, 16],
            Class::Character => &[1, 4],
        }
    }

    pub fn is_valid_kind(self, kind: impl Into<i128>) -> bool {
        u8::try_from(kind.into()).is_ok_and(|kind| self.kinds().contains(&kind))
    }

    /// The bytes that one value (or one character) of this kind takes in storage.
    pub fn size(self, kind: u8) -> usize {
        let part = usize::from(kind).next_power_of_two();
        if self == Class::Complex { 2 * part } else { part }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Class::Integer => "integer",
            Class::Real => "real",
            Class::Complex => "complex",
            Class::Logical => "logical",
            Class::Character => "character",
        })
    }
}

/// Why an operation on constants has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithError {
    /// The result does not fit this type and kind.
    Overflow(Class, u8),
    DivisionByZero,
    /// Finite operands gave a NaN.
    NotANumber,
    NegativeBase,
    ShapeMismatch,
    /// The operation is not defined for the operands' types.
    TypeMismatch,
    BadLiteral,
}

impl fmt::Display for ArithError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ArithError::Overflow(class, kind) => {
                write!(f, "arithmetic overflow: the value does not fit {class}({kind})")
            }
            ArithError::DivisionByZero => f.write_str("division by zero"),
            ArithError::NotANumber => f.write_str("the result is not a number"),
            ArithError::NegativeBase => f.write_str("a negative real cannot be raised to a real power"),
            ArithError::ShapeMismatch => f.write_str("the operands have different shapes"),
            ArithError::TypeMismatch => f.write_str("the operation is not defined for values of these types"),
            ArithError::BadLiteral => f.write_str("malformed literal constant"),
        }
    }
}

impl std::error::Error for ArithError {}

pub type Arith<T = Constant> = Result<T, ArithError>;

/// `huge` of an integer kind.
pub fn huge_integer(kind: u8) -> i128 {
    i128::MAX >> (128 - 8 * u32::from(kind))
}

/// The two's complement value of the low bits of `bits` that an integer of this kind holds.
pub fn wrap_integer(bits: u128, kind: u8) -> i128 {
    let unused = 128 - 8 * u32::from(kind);
    ((bits << unused) as i128) >> unused
}

impl Constant {
    /// An integer that is known to fit its kind.
    pub fn integer(value: impl Into<i128>, kind: u8) -> Constant {
        Constant::Integer { value: value.into(), kind }
    }

    /// An integer, or an overflow if the value is missing or does not fit.
    pub fn checked_integer(value: impl Into<Option<i128>>, kind: u8) -> Arith {
        let overflow = ArithError::Overflow(Class::Integer, kind);
        let exact = value.into().ok_or(overflow)?;
        let value = wrap_integer(exact as u128, kind);
        if value != exact {
            range::exceeded(overflow)?;
        }
        Ok(Constant::Integer { value, kind })
    }

    pub fn logical(value: bool, kind: u8) -> Constant {
        Constant::Logical { value, kind }
    }

    /// A default character value.
    pub fn string(bytes: &[u8]) -> Constant {
        Constant::Character(Text::from_bytes(bytes))
    }

    /// Zero, false or the empty string.
    pub fn zero(class: Class, kind: u8) -> Constant {
        match class {
            Class::Integer => Constant::integer(0, kind),
            Class::Real => Constant::Real(Real::zero(kind)),
            Class::Complex => Constant::Complex(Real::zero(kind), Real::zero(kind)),
            Class::Logical => Constant::logical(false, kind),
            Class::Character => Constant::Character(Text::new(kind, [])),
        }
    }

    /// Decimal digits, with an optional sign and without a kind suffix.
    pub fn parse_integer(digits: &str, kind: u8) -> Arith {
        Constant::checked_integer(digits.parse::<i128>().ok(), kind)
    }

    /// A real literal without its kind suffix. The exponent letter may be E, D or Q, and does not choose the kind.
    pub fn parse_real(text: &str, kind: u8) -> Arith {
        Real::parse(text, kind).map(Constant::Real)
    }

    /// The digits between the quotes of a BOZ literal.
    pub fn parse_boz(digits: &str, radix: u32) -> Arith {
        u128::from_str_radix(digits, radix).map(Constant::Boz).map_err(|_| ArithError::BadLiteral)
    }

    /// The type and kind of a scalar of intrinsic type.
    pub fn class_and_kind(&self) -> Option<(Class, u8)> {
        match self {
            Constant::Integer { kind, .. } => Some((Class::Integer, *kind)),
            Constant::Real(x) => Some((Class::Real, x.kind())),
            Constant::Complex(re, _) => Some((Class::Complex, re.kind())),
            Constant::Logical { kind, .. } => Some((Class::Logical, *kind)),
            Constant::Character(text) => Some((Class::Character, text.kind())),
            Constant::Boz(_) | Constant::Derived(_) | Constant::Null | Constant::Array(_) => None,
        }
    }

    pub fn as_integer(&self) -> Option<i128> {
        if let Constant::Integer { value, .. } = self { Some(*value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_integer()?.try_into().ok()
    }

    pub fn as_real(&self) -> Option<Real> {
        if let Constant::Real(x) = self { Some(*x) } else { None }
    }

    pub fn as_logical(&self) -> Option<bool> {
        if let Constant::Logical { value, .. } = self { Some(*value) } else { None }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Constant::Character(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&Array> {
        if let Constant::Array(array) = self { Some(array) } else { None }
    }

    /// The extents; none for a scalar.
    pub fn shape(&self) -> &[usize] {
        self.as_array().map_or(&[], Array::shape)
    }

    /// The element at a position in array element order. A scalar stands for every element.
    pub fn element(&self, position: usize) -> &Constant {
        self.as_array().map_or(self, |array| array.get(position))
    }

    /// The elements in array element order; a scalar has itself.
    pub fn elements(&self) -> impl Iterator<Item = &Constant> {
        (0..self.as_array().map_or(1, Array::size)).map(|position| self.element(position))
    }

    /// Applies `f` to a scalar or to each element of an array.
    pub fn try_map<E>(&self, mut f: impl FnMut(&Constant) -> Result<Constant, E>) -> Result<Constant, E> {
        let Constant::Array(array) = self else { return f(self) };
        let runs = array.runs().map(|(value, count)| Ok((f(value)?, count))).collect::<Result<Vec<_>, E>>()?;
        Ok(Array::from_runs(array.shape().to_vec(), runs).into())
    }
}

impl From<Array> for Constant {
    fn from(array: Array) -> Constant {
        Constant::Array(Arc::new(array))
    }
}

/// Writes the value as Fortran source would, for messages and dumps.
impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |values: &mut dyn Iterator<Item = &Constant>| {
            values.map(Constant::to_string).collect::<Vec<_>>().join(", ")
        };
        match self {
            Constant::Integer { value, .. } => write!(f, "{value}"),
            Constant::Real(x) => write!(f, "{x}"),
            Constant::Complex(re, im) => write!(f, "({re}, {im})"),
            Constant::Logical { value, .. } => write!(f, ".{value}."),
            Constant::Character(text) => write!(f, "'{}'", text.to_string().replace('\'', "''")),
            Constant::Boz(bits) => write!(f, "z'{bits:x}'"),
            Constant::Derived(components) => write!(f, "({})", list(&mut components.iter())),
            Constant::Null => f.write_str("null()"),
            Constant::Array(array) => write!(f, "[{}]", list(&mut array.iter())),
        }
    }
}
