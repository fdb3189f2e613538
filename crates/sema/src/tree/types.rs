//! Types and shapes of values.

use serde::{Deserialize, Serialize};

use super::{DerivedId, InterfaceId};
use crate::constant::Class;

/// A type with its kind. The length of a character type is kept beside it, in [`Expr::len`](super::Expr::len) or
/// [`Object::len`](super::Object::len).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Integer(u8),
    Real(u8),
    /// The kind is that of each part.
    Complex(u8),
    Logical(u8),
    Character(u8),
    Derived(DerivedId),
    /// An enum type or an enumeration type, whose values are held as `integer(4)`.
    Enum(DerivedId),
    /// `class(t)`.
    Class(DerivedId),
    /// `class(*)`.
    Unlimited,
    /// `type(*)`.
    Assumed,
    /// A procedure: a dummy procedure, a procedure pointer, or a procedure used as an argument or a target.
    Procedure(InterfaceId),
    /// A BOZ literal, before its context has converted it.
    Boz,
    /// A Hollerith constant, which holds text, before its context has converted it.
    Hollerith,
    /// `null()`, before its context has given it a type. It stays so only where there is no interface.
    Null,
}

impl Type {
    /// The type of every subscript, extent and length that the tree makes up itself.
    pub const INDEX: Type = Type::Integer(8);

    /// What holds a value of [`Type::Enum`].
    pub const ORDINAL: Type = Type::Integer(4);

    pub fn intrinsic(class: Class, kind: u8) -> Type {
        match class {
            Class::Integer => Type::Integer(kind),
            Class::Real => Type::Real(kind),
            Class::Complex => Type::Complex(kind),
            Class::Logical => Type::Logical(kind),
            Class::Character => Type::Character(kind),
        }
    }

    pub fn class(self) -> Option<Class> {
        match self {
            Type::Integer(_) => Some(Class::Integer),
            Type::Real(_) => Some(Class::Real),
            Type::Complex(_) => Some(Class::Complex),
            Type::Logical(_) => Some(Class::Logical),
            Type::Character(_) => Some(Class::Character),
            _ => None,
        }
    }

    /// The kind of an intrinsic type.
    pub fn kind(self) -> Option<u8> {
        match self {
            Type::Integer(k) | Type::Real(k) | Type::Complex(k) | Type::Logical(k) | Type::Character(k) => Some(k),
            _ => None,
        }
    }

    /// The same intrinsic type with another kind.
    pub fn with_kind(self, kind: u8) -> Type {
        self.class().map_or(self, |class| Type::intrinsic(class, kind))
    }

    /// The declared type of `type(t)` or `class(t)`.
    pub fn derived(self) -> Option<DerivedId> {
        match self {
            Type::Derived(id) | Type::Class(id) => Some(id),
            _ => None,
        }
    }

    /// The declared type, without polymorphism.
    pub fn declared(self) -> Type {
        self.derived().map_or(self, Type::Derived)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::Integer(_))
    }

    pub fn is_real(self) -> bool {
        matches!(self, Type::Real(_))
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Type::Complex(_))
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Type::Logical(_))
    }

    pub fn is_character(self) -> bool {
        matches!(self, Type::Character(_))
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Type::Integer(_) | Type::Real(_) | Type::Complex(_))
    }

    pub fn is_intrinsic(self) -> bool {
        self.kind().is_some()
    }

    pub fn is_polymorphic(self) -> bool {
        matches!(self, Type::Class(_) | Type::Unlimited)
    }

    pub fn is_procedure(self) -> bool {
        matches!(self, Type::Procedure(_))
    }
}

/// What is known of a value's shape when compiling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// Each dimension's extent, where it is constant. A scalar has no dimensions.
    Ranked(Vec<Option<i64>>),
    AssumedRank,
}

impl Shape {
    pub const SCALAR: Shape = Shape::Ranked(Vec::new());

    pub fn of_rank(rank: usize) -> Shape {
        Shape::Ranked(vec![None; rank])
    }

    pub fn of_extents(extents: &[i64]) -> Shape {
        Shape::Ranked(extents.iter().copied().map(Some).collect())
    }

    /// Empty for a scalar, and for assumed rank.
    pub fn extents(&self) -> &[Option<i64>] {
        match self {
            Shape::Ranked(extents) => extents,
            Shape::AssumedRank => &[],
        }
    }

    /// Zero for a scalar, and for assumed rank.
    pub fn rank(&self) -> usize {
        self.extents().len()
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Shape::Ranked(extents) if extents.is_empty())
    }

    /// The extents, if all are constant.
    pub fn constant(&self) -> Option<Vec<i64>> {
        match self {
            Shape::Ranked(extents) => extents.iter().copied().collect(),
            Shape::AssumedRank => None,
        }
    }

    /// The number of elements, if it is constant.
    pub fn size(&self) -> Option<i64> {
        let Shape::Ranked(extents) = self else { return None };
        extents.iter().try_fold(1, |size: i64, &extent| size.checked_mul(extent?))
    }
}
