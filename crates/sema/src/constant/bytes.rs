//! Values as the target stores them, for initialisers, TRANSFER and Hollerith constants.

use super::{Class, Constant, Real, Text, wrap_integer};

impl Constant {
    /// The storage of a scalar or array of intrinsic type. Other values have none without their type's layout.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        for element in self.elements() {
            let mut put = |bits: u128, kind| bytes.extend(&bits.to_le_bytes()[..Class::Real.size(kind)]);
            match element {
                Constant::Integer { value, kind } => put(*value as u128, *kind),
                Constant::Logical { value, kind } => put((*value).into(), *kind),
                Constant::Real(x) => put(x.bits(), x.kind()),
                Constant::Complex(re, im) => {
                    put(re.bits(), re.kind());
                    put(im.bits(), im.kind());
                }
                Constant::Character(text) => bytes.extend(text.bytes()),
                Constant::Boz(_) | Constant::Derived(_) | Constant::Null | Constant::Array(_) => return None,
            }
        }
        Some(bytes)
    }

    /// The scalar that `bytes` holds. A string takes all of them; a number reads zeros past their end.
    pub fn from_bytes(class: Class, kind: u8, bytes: &[u8]) -> Constant {
        let size = Class::Real.size(kind);
        let part = |index: usize| {
            bytes.iter().skip(index * size).take(size).rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
        };
        match class {
            Class::Integer => Constant::integer(wrap_integer(part(0), kind), kind),
            Class::Logical => Constant::logical(part(0) != 0, kind),
            Class::Real => Constant::Real(Real::from_bits(part(0), kind)),
            Class::Complex => Constant::Complex(Real::from_bits(part(0), kind), Real::from_bits(part(1), kind)),
            Class::Character => Constant::Character(Text::from_storage(kind, bytes)),
        }
    }
}
