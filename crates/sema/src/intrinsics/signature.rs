//! What a row of the table says about an intrinsic procedure.

use super::Intrinsic;

/// One form of an intrinsic procedure.
#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub category: Category,
    pub origin: Origin,
    pub dummies: &'static [Dummy],
    pub result: Yields,
}

/// The classes of 16.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Elemental,
    Inquiry,
    Transformational,
    /// A function with side effects.
    Impure,
    ElementalSubroutine,
    PureSubroutine,
    Subroutine,
}

/// Where a name comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Standard,
    Gnu,
    /// It is known only through this intrinsic module.
    Module(&'static str),
    /// It has no name that a program can use, but is what an image control statement does.
    Statement,
}

#[derive(Debug)]
pub struct Dummy {
    pub name: &'static str,
    pub rules: Rules,
}

bitflags::bitflags! {
    /// What an actual argument may or must be.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Rules: u32 {
        const INT = 1 << 0;
        const REAL = 1 << 1;
        const COMPLEX = 1 << 2;
        const LOGICAL = 1 << 3;
        const CHAR = 1 << 4;
        const DERIVED = 1 << 5;
        const BOZ = 1 << 6;
        const PROCEDURE = 1 << 7;

        const SCALAR = 1 << 8;
        const ARRAY = 1 << 9;
        const VECTOR = 1 << 10;
        /// Conformable with the first argument.
        const CONFORMS = 1 << 11;

        const OPTIONAL = 1 << 12;
        /// Of the same type and kind as the first argument.
        const SAME = 1 << 13;
        /// Of the default kind.
        const DEFAULT = 1 << 14;
        /// Of the kind of double precision.
        const DOUBLE = 1 << 15;
        /// The procedure defines it.
        const OUT = 1 << 16;
        /// The procedure asks about it without reading its value, so it may have assumed rank, size or type.
        const INQUIRED = 1 << 17;
        const CONSTANT = 1 << 18;
        /// It gives the kind of the result.
        const RESULT_KIND = 1 << 19;
        /// It chooses a dimension of the first argument.
        const DIMENSION = 1 << 20;
        /// Any number of further arguments like this one may follow.
        const REPEATS = 1 << 21;
        const NOT_NEGATIVE = 1 << 22;
        const COARRAY = 1 << 23;
        const ENUM = 1 << 24;

        const FLOAT = Self::REAL.bits() | Self::COMPLEX.bits();
        const NUMERIC = Self::INT.bits() | Self::FLOAT.bits();
        const ORDERED = Self::INT.bits() | Self::REAL.bits() | Self::CHAR.bits();
        const INTRINSIC = Self::NUMERIC.bits() | Self::LOGICAL.bits() | Self::CHAR.bits();
        const ANY = Self::INTRINSIC.bits() | Self::DERIVED.bits() | Self::ENUM.bits();
        const BITS = Self::INT.bits() | Self::BOZ.bits();
        const INDEX = Self::INT.bits() | Self::SCALAR.bits();
        const TEXT = Self::CHAR.bits() | Self::SCALAR.bits() | Self::DEFAULT.bits();
        const FLAG = Self::LOGICAL.bits() | Self::SCALAR.bits();
        const KIND = Self::INDEX.bits() | Self::OPTIONAL.bits() | Self::CONSTANT.bits() | Self::RESULT_KIND.bits();
        const DIM = Self::INDEX.bits() | Self::OPTIONAL.bits() | Self::DIMENSION.bits();
        const MASK = Self::LOGICAL.bits() | Self::OPTIONAL.bits() | Self::CONFORMS.bits();
        const STATUS = Self::INDEX.bits() | Self::OPTIONAL.bits() | Self::OUT.bits();
        const ATOM = Self::INDEX.bits() | Self::COARRAY.bits();
        const OBJECT = Self::DERIVED.bits() | Self::SCALAR.bits();
        const MESSAGE = Self::TEXT.bits() | Self::OPTIONAL.bits() | Self::OUT.bits();
    }
}

/// The type of a result. A KIND argument overrides its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yields {
    Nothing,
    /// The type of the first argument.
    Same,
    /// The type of the first argument, but real for complex.
    Part,
    Integer,
    IntegerOf(u8),
    Logical,
    Real,
    Double,
    Complex,
    DoubleComplex,
    Character,
    /// A derived type of the procedure's module.
    Named(&'static str),
    /// A rule of its own.
    Special,
    /// The name is a specific name or a synonym of that procedure.
    Like(Intrinsic),
}

/// Defines [`Intrinsic`] and its signatures from groups of rows.
macro_rules! intrinsics {
    ($($origin:expr, $category:ident {
        $($variant:ident $name:ident($($dummy:ident: $($rule:ident)|+),*) $(-> $result:expr)?;)*
    })*) => {
        /// An intrinsic function or subroutine. A name with several forms has one variant for each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Intrinsic {
            $($($variant,)*)*
        }

        pub(super) static TABLE: &[(Intrinsic, Signature)] = &[$($((
            Intrinsic::$variant,
            Signature {
                name: stringify!($name),
                category: Category::$category,
                origin: $origin,
                dummies: &[$(Dummy { name: stringify!($dummy), rules: Rules::empty()$(.union(Rules::$rule))+ }),*],
                result: [$($result,)? Yields::Nothing][0],
            },
        ),)*)*];
    };
}

pub(super) use intrinsics;
