//! The declared characteristics of objects: lengths, bounds and attributes.

use serde::{Deserialize, Serialize};

use super::{Expr, Shape, Type};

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

    /// Whether it is a dummy argument through which the callee cannot define the actual one.
    pub fn is_input(&self) -> bool {
        self.intent == Some(Intent::In) || self.has(Attrs::VALUE)
    }

    /// Whether it is a dummy argument whose actual one must be definable.
    pub fn is_output(&self) -> bool {
        matches!(self.intent, Some(Intent::Out | Intent::InOut))
    }

    pub fn has_deferred_len(&self) -> bool {
        self.len == Some(CharLen::Deferred)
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
