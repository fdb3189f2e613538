//! Expressions and designators.

use super::{Call, Component, DerivedId, IntrinsicCall, Object, Program, Shape, SymbolId, Type};
use crate::constant::Constant;
pub use crate::constant::{BinaryOp, UnaryOp};
use oxfort_source::Span;
use serde::{Deserialize, Serialize};

/// An expression. One that is constant is always an [`ExprKind::Constant`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub shape: Shape,
    /// The length of a character value, where it is constant.
    pub len: Option<i64>,
    #[serde(skip)]
    pub span: Span,
}

/// Two expressions are equal if they mean the same, wherever they were written.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.ty == other.ty && self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExprKind {
    Constant(Constant),
    Designator(Designator),
    /// A [`Procedure`](super::Procedure), as an argument or a pointer's target.
    Procedure(SymbolId),
    /// A disassociated pointer or an unallocated allocatable, with the type and rank of its mold or context.
    Null,
    /// Makes a value of a variable, and forbids reassociation.
    Paren(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// The operands have one type and kind, except that the exponent of a power may be an integer of any kind. Either
    /// may be a scalar where the other is an array.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// To this expression's type: between numeric types, between kinds, or between integer and logical.
    Convert(Box<Expr>),
    /// A character value, cut or padded with blanks to the scalar length `len`.
    Resize {
        value: Box<Expr>,
        len: Box<Expr>,
    },
    /// A function reference or a defined operation.
    Call(Box<Call>),
    Intrinsic(IntrinsicCall),
    Array(Box<ArrayConstructor>),
    /// A structure constructor, with a value for each of the type's own components, defaults filled in. Each is
    /// assigned to its component, or pointer-assigned to a pointer. An allocatable without a value has a `Null`.
    Structure(Vec<Expr>),
    /// A statement function: each scalar local variable is given its value, all values being evaluated first.
    Let {
        bindings: Vec<(SymbolId, Expr)>,
        value: Box<Expr>,
    },
    /// `(condition ? then : otherwise)`: only the chosen operand is evaluated.
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
}

/// A variable or a named constant, or a part of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Designator {
    pub base: Base,
    /// At most one part, or the base, has a rank. An array that no subscripts follow stands for all of it.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Base {
    /// A variable, or a named constant whose subscripts are not constant.
    Symbol(SymbolId),
    /// A character literal, of which a substring is taken.
    Value(Box<Expr>),
}

/// One step from an object to a subobject. All subscripts and positions are of type [`Type::INDEX`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Component(ComponentRef),
    Subscripts(Vec<Subscript>),
    Substring { start: Option<Box<Expr>>, end: Option<Box<Expr>> },
    Real,
    Imaginary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ComponentRef {
    pub owner: DerivedId,
    pub index: usize,
}

impl std::ops::Index<ComponentRef> for Program {
    type Output = Component;

    fn index(&self, component: ComponentRef) -> &Component {
        &self[component.owner].components[component.index]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subscript {
    Index(Expr),
    /// An absent bound is the array's own; an absent stride is 1.
    Triplet {
        lower: Option<Box<Expr>>,
        upper: Option<Box<Expr>>,
        stride: Option<Box<Expr>>,
    },
    Vector(Expr),
}

impl Subscript {
    /// Whether it is a triplet with a constant stride other than 1.
    pub fn has_stride(&self) -> bool {
        matches!(self, Subscript::Triplet { stride: Some(stride), .. } if stride.as_i64().is_some_and(|step| step != 1))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArrayConstructor {
    /// The length that a type-spec gives. Without one, all character items have the same length.
    pub len: Option<Expr>,
    /// The LEN parameters that a type-spec gives.
    pub lengths: Vec<Expr>,
    pub items: Vec<ArrayItem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArrayItem {
    /// A scalar or an array, of the constructor's type and kind.
    Value(Expr),
    /// The variable is a scalar local of this implied DO alone.
    ImpliedDo { control: Box<LoopControl>, items: Vec<ArrayItem> },
}

/// `variable = start, end, step`, where the expressions have the variable's type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoopControl {
    /// An integer; in a DO statement of legacy code, possibly a real.
    pub variable: SymbolId,
    pub start: Expr,
    pub end: Expr,
    pub step: Option<Expr>,
}

impl Expr {
    /// A scalar of a type other than character.
    pub fn scalar(kind: ExprKind, ty: Type, span: Span) -> Expr {
        Expr { kind, ty, shape: Shape::SCALAR, len: None, span }
    }

    /// A constant of type `ty`, which gives its own shape and length. An empty array has no length to give.
    pub fn constant(value: Constant, ty: Type, span: Span) -> Expr {
        let shape = Shape::Ranked(value.shape().iter().map(|&extent| Some(extent as i64)).collect());
        let len = value.elements().next().and_then(Constant::as_text).map(|text| text.len() as i64);
        Expr { kind: ExprKind::Constant(value), ty, shape, len, span }
    }

    pub fn integer(value: i64, kind: u8, span: Span) -> Expr {
        Expr::scalar(ExprKind::Constant(Constant::integer(value, kind)), Type::Integer(kind), span)
    }

    /// A constant of type [`Type::INDEX`].
    pub fn index(value: i64, span: Span) -> Expr {
        Expr::integer(value, 8, span)
    }

    /// The whole of a variable or a named constant.
    #[inline]
    pub fn whole(program: &Program, symbol: SymbolId, span: Span) -> Expr {
        let object = program.object(symbol);
        let kind = ExprKind::Designator(Designator { base: Base::Symbol(symbol), parts: Vec::new() });
        Expr { kind, ty: object.ty, shape: object.array.shape(), len: object.constant_len(), span }
    }

    pub fn rank(&self) -> usize {
        self.shape.rank()
    }

    pub fn is_scalar(&self) -> bool {
        self.shape.is_scalar()
    }

    /// Whether it is the `.nil.` of a conditional argument, which is a `Null` with no place.
    pub(crate) fn is_nil(&self) -> bool {
        matches!(self.kind, ExprKind::Null) && self.span.is_none()
    }

    pub fn as_constant(&self) -> Option<&Constant> {
        match &self.kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The value of a scalar integer constant.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_constant()?.as_i64()
    }

    pub fn as_designator(&self) -> Option<&Designator> {
        match &self.kind {
            ExprKind::Designator(designator) => Some(designator),
            _ => None,
        }
    }

    /// The symbol, if this is a name and nothing more.
    pub fn as_symbol(&self) -> Option<SymbolId> {
        self.as_designator().filter(|designator| designator.parts.is_empty())?.symbol()
    }

    /// The symbol that a designator starts from.
    pub fn base_symbol(&self) -> Option<SymbolId> {
        self.as_designator()?.symbol()
    }
}

impl Designator {
    pub fn symbol(&self) -> Option<SymbolId> {
        match self.base {
            Base::Symbol(symbol) => Some(symbol),
            Base::Value(_) => None,
        }
    }

    pub fn has_vector_subscript(&self) -> bool {
        self.parts.iter().any(
            |part| matches!(part, Part::Subscripts(list) if list.iter().any(|s| matches!(s, Subscript::Vector(_)))),
        )
    }
}

impl Program {
    /// The declarations along a designator: its base's, then each component's.
    pub fn objects_along<'a>(&'a self, designator: &'a Designator) -> impl DoubleEndedIterator<Item = &'a Object> {
        let components = designator.parts.iter().filter_map(|part| match part {
            Part::Component(component) => Some(&self[*component].object),
            _ => None,
        });
        designator.symbol().and_then(|symbol| self[symbol].object()).into_iter().chain(components)
    }

    /// The declaration of what an expression names as a whole: a variable, a component or a function's result. This is
    /// what tells whether the expression is a pointer or allocatable.
    pub fn declaration<'a>(&'a self, expr: &'a Expr) -> Option<&'a Object> {
        match &expr.kind {
            ExprKind::Designator(designator) => match designator.parts.last() {
                None => self.objects_along(designator).next_back(),
                Some(Part::Component(component)) => Some(self[*component].declared()),
                _ => None,
            },
            ExprKind::Call(call) => self.result(call.interface),
            _ => None,
        }
    }

    /// The coarray that a designator is a coarray subobject of (5.4.7): its declaration, and how many parts lead to it.
    pub fn coarray<'a>(&'a self, expr: &'a Expr) -> Option<(&'a Object, usize)> {
        let designator = expr.as_designator().filter(|designator| !designator.has_vector_subscript())?;
        let components = (1..).zip(&designator.parts).filter_map(|(count, part)| match part {
            Part::Component(component) => Some((&self[*component].object, count)),
            _ => None,
        });
        let base = designator.symbol().and_then(|symbol| Some((self[symbol].object()?, 0)));
        let last = base.into_iter().chain(components).filter(|(it, _)| it.corank() > 0 || it.is_indirect()).last();
        last.filter(|(object, _)| object.corank() > 0)
    }

    pub fn corank(&self, expr: &Expr) -> usize {
        self.coarray(expr).map_or(0, |(object, _)| object.corank())
    }

    pub fn is_pointer(&self, expr: &Expr) -> bool {
        self.declaration(expr).is_some_and(Object::is_pointer)
    }

    /// Whether it is an allocatable variable. A function's result is not.
    pub fn is_allocatable(&self, expr: &Expr) -> bool {
        expr.as_designator().is_some() && self.declaration(expr).is_some_and(Object::is_allocatable)
    }

    /// Whether it is a variable: a designator of one, or a reference to a function that returns a data pointer.
    pub fn is_variable(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Designator(designator) => designator.symbol().is_some_and(|id| self[id].variable().is_some()),
            ExprKind::Call(_) => self.is_pointer(expr) && !expr.ty.is_procedure(),
            _ => false,
        }
    }
}
