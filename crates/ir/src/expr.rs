//! Pure scalar expressions, and the places that they read.

use crate::{Op, Symbol, Type, VarId};

/// A scalar value. It has no effect, and reads memory when the statement that holds it runs.
///
/// The constructors fold integer constants, and `+`, `-`, `*`, `/`, `&`, `|` and `!` are overloaded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// An integer, a `Bool` or an absolute address.
    Int(Type, i128),
    /// A real, by its bits.
    Real(Type, u128),
    Load(Type, Box<Place>),
    Address(Box<Place>),
    /// The address of a function or a global. One that the module does not define is external.
    Symbol(Symbol),
    /// An operation, its result type and its operands.
    Op(Op, Type, Vec<Expr>),
}

/// A location in memory. Analyses trust what it says of aliasing, so use the most precise form that is true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The start of a variable's storage.
    Var(VarId),
    /// A constant number of bytes further on: a component, or a field of a descriptor.
    Field(Box<Place>, u64),
    /// An element of the array, or a character of the string, that starts at the place.
    /// Different subscripts with the same bounds and strides name different elements.
    Element(Box<Place>, Vec<Subscript>),
    /// The storage of the allocatable whose address is stored at the place.
    Owned(Box<Place>),
    /// The target of a Fortran pointer: overlaps other pointees and whatever is not [`crate::Alias::Distinct`].
    Pointee(Box<Expr>),
    /// Any address: may overlap everything.
    Deref(Box<Expr>),
}

/// Moves `(index - lower) * stride` bytes. All three are `I64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subscript {
    pub index: Expr,
    pub lower: Expr,
    pub stride: Expr,
}

impl Place {
    pub fn field(self, offset: u64) -> Place {
        match self {
            Place::Field(base, first) => Place::Field(base, first + offset),
            base => Place::Field(Box::new(base), offset),
        }
    }

    pub fn element(self, subscripts: Vec<Subscript>) -> Place {
        Place::Element(Box::new(self), subscripts)
    }

    /// Element `index`, counted from zero, of a sequence with `stride` bytes between elements.
    pub fn nth(self, index: Expr, stride: Expr) -> Place {
        self.element(vec![Subscript { index, lower: Expr::i64(0), stride }])
    }

    pub fn owned(self) -> Place {
        Place::Owned(Box::new(self))
    }

    pub fn load(self, ty: Type) -> Expr {
        Expr::Load(ty, Box::new(self))
    }

    pub fn address(self) -> Expr {
        match self {
            Place::Deref(address) => *address,
            place => Expr::Address(Box::new(place)),
        }
    }

    /// The place that this one is reached from, if any.
    pub fn parent(&self) -> Option<&Place> {
        match self {
            Place::Field(base, _) | Place::Element(base, _) | Place::Owned(base) => Some(base),
            Place::Var(_) | Place::Pointee(_) | Place::Deref(_) => None,
        }
    }

    /// The variable that this place is part of, or is owned by.
    pub fn root(&self) -> Option<VarId> {
        match self {
            Place::Var(var) => Some(*var),
            _ => self.parent()?.root(),
        }
    }
}

impl From<VarId> for Place {
    fn from(var: VarId) -> Place {
        Place::Var(var)
    }
}

impl Expr {
    pub fn int(ty: Type, value: i128) -> Expr {
        Expr::Int(ty, ty.wrap(value))
    }

    pub fn i32(value: i32) -> Expr {
        Expr::Int(Type::I32, value.into())
    }

    pub fn i64(value: i64) -> Expr {
        Expr::Int(Type::I64, value.into())
    }

    /// A size in bytes, as an `I64`.
    pub fn size(bytes: u64) -> Expr {
        Expr::int(Type::I64, bytes.into())
    }

    pub fn bool(value: bool) -> Expr {
        Expr::Int(Type::Bool, value.into())
    }

    pub fn null() -> Expr {
        Expr::Int(Type::Ptr, 0)
    }

    /// `value` as any numeric type. Wider reals get no more than its 53 bits.
    pub fn number(ty: Type, value: f64) -> Expr {
        Expr::Real(Type::F64, value.to_bits().into()).convert(ty)
    }

    pub fn zero(ty: Type) -> Expr {
        if ty.is_floating() { Expr::number(ty, 0.0) } else { Expr::Int(ty, 0) }
    }

    pub fn symbol(name: &str) -> Expr {
        Expr::Symbol(name.into())
    }

    pub fn ty(&self) -> Type {
        match self {
            Expr::Int(ty, _) | Expr::Real(ty, _) | Expr::Load(ty, _) | Expr::Op(_, ty, _) => *ty,
            Expr::Address(_) | Expr::Symbol(_) => Type::Ptr,
        }
    }

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Expr::Int(_, value) => Some(*value),
            _ => None,
        }
    }

    /// The variable, if this reads the start of one.
    pub fn as_var(&self) -> Option<VarId> {
        match self {
            Expr::Load(_, place) if let Place::Var(var) = **place => Some(var),
            _ => None,
        }
    }

    /// The place at this address, which may overlap anything unless this is the address of a known place.
    pub fn deref(self) -> Place {
        match self {
            Expr::Address(place) => *place,
            address => Place::Deref(Box::new(address)),
        }
    }

    /// The target of the Fortran pointer whose value this is.
    pub fn pointee(self) -> Place {
        Place::Pointee(Box::new(self))
    }

    /// Applies any operation but a conversion; the result type follows from the operands.
    pub fn op(op: Op, operands: Vec<Expr>) -> Expr {
        let first = operands[0].ty();
        let ty = match op {
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::UnsignedLt => Type::Bool,
            Op::Select => operands[1].ty(),
            Op::Complex => first.to_complex(),
            Op::RealPart | Op::ImaginaryPart | Op::Modulus => first.part(),
            _ => first,
        };
        crate::fold::fold(op, ty, operands)
    }

    pub fn unary(self, op: Op) -> Expr {
        Expr::op(op, vec![self])
    }

    pub fn binary(self, op: Op, other: Expr) -> Expr {
        Expr::op(op, vec![self, other])
    }

    pub fn convert(self, ty: Type) -> Expr {
        self.cast(Op::Convert, ty)
    }

    /// Applies `Convert`, `ZeroExtend` or `Bitcast`.
    pub fn cast(self, op: Op, ty: Type) -> Expr {
        if self.ty() == ty { self } else { crate::fold::fold(op, ty, vec![self]) }
    }

    /// `then` if this condition holds, else `otherwise`; only that one is evaluated.
    pub fn select(self, then: Expr, otherwise: Expr) -> Expr {
        Expr::op(Op::Select, vec![self, then, otherwise])
    }

    pub fn is_null(self) -> Expr {
        self.equals(Expr::null())
    }
}

macro_rules! binary_methods {
    ($($method:ident $op:ident)*) => {
        impl Expr {
            $(pub fn $method(self, other: Expr) -> Expr { self.binary(Op::$op, other) })*
        }
    };
}
binary_methods! { equals Eq differs Ne lt Lt le Le gt Gt ge Ge min Min max Max offset Offset }

macro_rules! binary_operators {
    ($($operator:ident $method:ident $op:ident)*) => {
        $(impl std::ops::$operator for Expr {
            type Output = Expr;
            fn $method(self, other: Expr) -> Expr { self.binary(Op::$op, other) }
        })*
    };
}
binary_operators! { Add add Add Sub sub Sub Mul mul Mul Div div Div Rem rem Rem BitAnd bitand And BitOr bitor Or }

impl std::ops::Not for Expr {
    type Output = Expr;
    fn not(self) -> Expr {
        self.unary(Op::Not)
    }
}

impl std::ops::Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        self.unary(Op::Neg)
    }
}
