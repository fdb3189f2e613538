//! Types and shapes of values, and the declared characteristics of objects.

use super::{DerivedId, Expr, InterfaceId};
use crate::constant::Class;
use serde::{Deserialize, Serialize};

/// A type with its kind. The length of a character type is kept beside it, in [`Expr::len`] or [`Object::len`].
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
        *self == Shape::SCALAR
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
        self.constant()?.into_iter().try_fold(1, i64::checked_mul)
    }
}

/// The declared length of a character object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CharLen {
    /// Never negative.
    Constant(i64),
    /// Of type [`Type::INDEX`], evaluated on entry to the scope. A negative value means zero.
    Expr(Box<Expr>),
    /// `len=*`, and the length of an associate name.
    Assumed,
    /// `len=:`.
    Deferred,
}

impl CharLen {
    pub fn constant(&self) -> Option<i64> {
        match self {
            CharLen::Constant(len) => Some(*len),
            _ => None,
        }
    }
}

/// The bounds of one dimension, each of type [`Type::INDEX`] and evaluated on entry to the scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub lower: Expr,
    pub upper: Expr,
}

impl Bounds {
    pub fn constant(&self) -> Option<(i64, i64)> {
        Some((self.lower.as_i64()?, self.upper.as_i64()?))
    }

    pub fn extent(&self) -> Option<i64> {
        self.constant().map(|(lower, upper)| upper.saturating_sub(lower).saturating_add(1).max(0))
    }
}

/// The declared shape of an object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArraySpec {
    Scalar,
    Explicit(Vec<Bounds>),
    AssumedSize {
        leading: Vec<Bounds>,
        last_lower: Box<Expr>,
    },
    /// Holds the lower bounds.
    AssumedShape(Vec<Expr>),
    /// Holds the rank of an allocatable, a pointer or an associate name.
    Deferred(usize),
    AssumedRank,
}

impl ArraySpec {
    pub fn shape(&self) -> Shape {
        match self {
            ArraySpec::Scalar => Shape::SCALAR,
            ArraySpec::Explicit(bounds) => Shape::Ranked(bounds.iter().map(Bounds::extent).collect()),
            ArraySpec::AssumedSize { leading, .. } => {
                Shape::Ranked(leading.iter().map(Bounds::extent).chain([None]).collect())
            }
            ArraySpec::AssumedShape(lower) => Shape::of_rank(lower.len()),
            ArraySpec::Deferred(rank) => Shape::of_rank(*rank),
            ArraySpec::AssumedRank => Shape::AssumedRank,
        }
    }

    /// Zero for a scalar, and for assumed rank.
    pub fn rank(&self) -> usize {
        match self {
            ArraySpec::Scalar | ArraySpec::AssumedRank => 0,
            ArraySpec::Explicit(bounds) => bounds.len(),
            ArraySpec::AssumedSize { leading, .. } => leading.len() + 1,
            ArraySpec::AssumedShape(lower) => lower.len(),
            ArraySpec::Deferred(rank) => *rank,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, ArraySpec::Scalar)
    }

    /// The bounds that are written.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (bounds, others): (&[Bounds], &[Expr]) = match self {
            ArraySpec::Explicit(bounds) => (bounds, &[]),
            ArraySpec::AssumedSize { leading, last_lower } => (leading, std::slice::from_ref(last_lower)),
            ArraySpec::AssumedShape(lower) => (&[], lower),
            _ => (&[], &[]),
        };
        bounds.iter().flat_map(|bounds| [&bounds.lower, &bounds.upper]).chain(others)
    }

    /// Each dimension's lower and upper bound, if all are constant. Empty for a scalar.
    pub fn constant_bounds(&self) -> Option<Vec<(i64, i64)>> {
        match self {
            ArraySpec::Scalar => Some(Vec::new()),
            ArraySpec::Explicit(bounds) => bounds.iter().map(Bounds::constant).collect(),
            _ => None,
        }
    }
}

bitflags::bitflags! {
    /// Attributes of an object.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Attrs: u32 {
        const ALLOCATABLE = 1;
        const POINTER = 1 << 1;
        const TARGET = 1 << 2;
        const OPTIONAL = 1 << 3;
        const VALUE = 1 << 4;
        const CONTIGUOUS = 1 << 5;
        const VOLATILE = 1 << 6;
        const ASYNCHRONOUS = 1 << 7;
        const PROTECTED = 1 << 8;
        /// Given, or implied by initialisation.
        const SAVE = 1 << 9;
        const BIND_C = 1 << 10;
        /// A dummy argument that accepts any type, kind and rank (`!GCC$ ATTRIBUTES NO_ARG_CHECK`). It is passed as
        /// a bare address, with no hidden length.
        const NO_ARG_CHECK = 1 << 12;
        /// It is in an OpenACC `declare` directive.
        const DECLARED = 1 << 13;
        /// An allocatable that `declare` gives a device copy for as long as it is allocated.
        const MIRRORED = 1 << 14;
    }
}

impl Attrs {
    /// Those that are no characteristics of a dummy argument or a result (15.3).
    pub const INCIDENTAL: Attrs = Attrs::SAVE.union(Attrs::BIND_C).union(Attrs::DECLARED).union(Attrs::MIRRORED);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intent {
    In,
    Out,
    InOut,
}

/// What the declarations say of a variable, a named constant or a component.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub ty: Type,
    /// Present exactly when the type is character.
    pub len: Option<CharLen>,
    /// The LEN parameters of a derived type, in order. Unlike a length, they may be negative.
    pub lengths: Vec<CharLen>,
    pub array: ArraySpec,
    /// The cobounds of a coarray, in the form of an assumed size or, if it is allocatable, of a deferred shape.
    pub coarray: ArraySpec,
    pub attrs: Attrs,
    pub intent: Option<Intent>,
}

impl Object {
    /// A scalar with no attributes, of a type other than character.
    pub fn scalar(ty: Type) -> Object {
        Object {
            ty,
            len: None,
            lengths: Vec::new(),
            array: ArraySpec::Scalar,
            coarray: ArraySpec::Scalar,
            attrs: Attrs::empty(),
            intent: None,
        }
    }

    /// Whether it has any of `attrs`.
    pub fn has(&self, attrs: Attrs) -> bool {
        self.attrs.intersects(attrs)
    }

    pub fn is_pointer(&self) -> bool {
        self.has(Attrs::POINTER)
    }

    pub fn is_allocatable(&self) -> bool {
        self.has(Attrs::ALLOCATABLE)
    }

    /// Whether it is a pointer or allocatable.
    pub fn is_indirect(&self) -> bool {
        self.has(Attrs::POINTER | Attrs::ALLOCATABLE)
    }

    pub fn rank(&self) -> usize {
        self.array.rank()
    }

    pub fn corank(&self) -> usize {
        self.coarray.rank()
    }

    pub fn constant_len(&self) -> Option<i64> {
        self.len.as_ref()?.constant()
    }

    /// The bounds, and the length where it is not constant.
    pub fn specification_exprs(&self) -> impl Iterator<Item = &Expr> {
        let len = self.len.iter().chain(&self.lengths).filter_map(|len| match len {
            CharLen::Expr(len) => Some(&**len),
            _ => None,
        });
        self.array.exprs().chain(self.coarray.exprs()).chain(len)
    }

    /// Whether a bound or the length is an expression that is not constant.
    pub fn is_automatic(&self) -> bool {
        self.len.iter().chain(&self.lengths).any(|len| matches!(len, CharLen::Expr(_)))
            || matches!(&self.array, ArraySpec::Explicit(bounds) if bounds.iter().any(|b| b.constant().is_none()))
    }
}
