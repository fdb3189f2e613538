//! The types of values.

/// The type of a scalar value. Fortran's LOGICAL is an integer in memory and `Bool` in conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    F80,
    F128,
    /// Complex types are named after the type of their parts.
    C32,
    C64,
    C80,
    C128,
    Ptr,
}

impl Type {
    /// The integer type of `bytes` bytes, which is also its Fortran kind.
    pub fn integer(bytes: u8) -> Type {
        match bytes {
            1 => Type::I8,
            2 => Type::I16,
            4 => Type::I32,
            8 => Type::I64,
            _ => Type::I128,
        }
    }

    /// The real type of a Fortran kind.
    pub fn real(kind: u8) -> Type {
        match kind {
            4 => Type::F32,
            8 => Type::F64,
            10 => Type::F80,
            _ => Type::F128,
        }
    }

    /// The complex type of a Fortran kind.
    pub fn complex(kind: u8) -> Type {
        Type::real(kind).to_complex()
    }

    pub fn is_integer(self) -> bool {
        (Type::I8..=Type::I128).contains(&self)
    }

    pub fn is_real(self) -> bool {
        (Type::F32..=Type::F128).contains(&self)
    }

    pub fn is_complex(self) -> bool {
        (Type::C32..=Type::C128).contains(&self)
    }

    /// Real or complex.
    pub fn is_floating(self) -> bool {
        self.is_real() || self.is_complex()
    }

    /// The type of a complex type's parts; any other type is its own part.
    pub fn part(self) -> Type {
        match self {
            Type::C32 => Type::F32,
            Type::C64 => Type::F64,
            Type::C80 => Type::F80,
            Type::C128 => Type::F128,
            other => other,
        }
    }

    /// The complex type with parts of this real type.
    pub fn to_complex(self) -> Type {
        match self {
            Type::F32 => Type::C32,
            Type::F64 => Type::C64,
            Type::F80 => Type::C80,
            Type::F128 => Type::C128,
            other => other,
        }
    }

    /// Bytes in memory.
    pub fn size(self) -> u64 {
        match self {
            Type::Bool | Type::I8 => 1,
            Type::I16 => 2,
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::F64 | Type::Ptr | Type::C32 => 8,
            Type::I128 | Type::F80 | Type::F128 | Type::C64 => 16,
            Type::C80 | Type::C128 => 32,
        }
    }

    pub fn align(self) -> u64 {
        self.part().size()
    }

    /// The largest value of an integer type.
    pub fn largest(self) -> i128 {
        i128::MAX >> (128 - 8 * self.size())
    }

    /// `value` wrapped into this integer type's range.
    pub fn wrap(self, value: i128) -> i128 {
        if self == Type::Bool {
            return value & 1;
        }
        let unused = 128 - 8 * self.size();
        (value << unused) >> unused
    }
}

/// A structure that is passed or returned by value, as C does it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub size: u64,
    pub align: u64,
    /// Each scalar in it, with its offset. May be left empty above 16 bytes, where it decides nothing.
    pub fields: Vec<(u64, Type)>,
}
