//! The conversions of intrinsic assignment.

use super::{Arith, ArithError, Class, Complex, Constant, Real, Round, Text, wrap_integer};

impl Constant {
    /// Converts each element as assignment does. BOZ bits are truncated and reinterpreted; integers and logicals
    /// convert to each other, as a GNU extension.
    pub fn convert(&self, class: Class, kind: u8) -> Arith {
        self.try_map(|scalar| convert_scalar(scalar, class, kind))
    }

    /// Truncates or pads each string. Other values stay as they are.
    pub fn with_length(&self, length: usize) -> Constant {
        let Ok(resized) = self.try_map::<std::convert::Infallible>(|scalar| {
            Ok(scalar.as_text().map_or_else(|| scalar.clone(), |text| Constant::Character(text.with_length(length))))
        });
        resized
    }
}

fn convert_scalar(value: &Constant, class: Class, kind: u8) -> Arith {
    use Constant as C;
    match (value, class) {
        (C::Integer { value, .. }, Class::Integer) => C::checked_integer(*value, kind),
        (C::Real(x) | C::Complex(x, _), Class::Integer) => C::checked_integer(x.to_integer(Round::TowardZero), kind),
        (C::Logical { value, .. }, Class::Integer) => Ok(C::integer(*value, kind)),
        (C::Boz(bits), Class::Integer) => Ok(C::integer(wrap_integer(*bits, kind), kind)),
        (C::Complex(re, im), Class::Complex) => Complex(*re, *im).convert(kind).check(&[*re, *im]),
        (_, Class::Complex) => Ok(C::Complex(to_real(value, kind)?, Real::zero(kind))),
        (_, Class::Real) => to_real(value, kind).map(C::Real),
        (C::Logical { value, .. }, Class::Logical) => Ok(C::logical(*value, kind)),
        (C::Integer { value, .. }, Class::Logical) => Ok(C::logical(*value != 0, kind)),
        (C::Character(text), Class::Character) => Ok(C::Character(Text::new(kind, text.codes()))),
        _ => Err(ArithError::TypeMismatch),
    }
}

fn to_real(value: &Constant, kind: u8) -> Arith<Real> {
    match value {
        Constant::Integer { value, .. } => Real::from_integer(*value, kind).check(&[]),
        Constant::Real(x) | Constant::Complex(x, _) => x.convert(kind).check(&[*x]),
        Constant::Boz(bits) => Ok(Real::from_bits(*bits, kind)),
        _ => Err(ArithError::TypeMismatch),
    }
}
