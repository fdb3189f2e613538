//! The specification part.

use oxfort_source::{Name, Span};
use serde::{Deserialize, Serialize};

use super::{AccDirective, Arg, BinaryOp, CompilerDirective, Expr, Ident, Subprogram};

#[derive(Clone, Debug, PartialEq)]
pub struct Decl {
    pub kind: DeclKind,
    /// The statement; for a type, interface block or enum, its first statement.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclKind {
    Use(Use),
    Import(Import),
    Implicit(Vec<ImplicitRule>),
    /// Plain IMPLICIT NONE has `types` alone.
    ImplicitNone {
        types: bool,
        external: bool,
    },
    /// A type declaration statement.
    Type(TypeDecl),
    /// An attribute statement: ALLOCATABLE, ASYNCHRONOUS, BIND, CODIMENSION, CONTIGUOUS, DIMENSION, EXTERNAL,
    /// INTENT, INTRINSIC, OPTIONAL, POINTER, PROTECTED, SAVE, TARGET, VALUE or VOLATILE.
    ///
    /// For DIMENSION and CODIMENSION `attr` is `None`, and the entities have the shapes. `commons` holds the
    /// `/names/` of SAVE and BIND. A bare SAVE has neither entities nor commons.
    Attribute {
        attr: Option<Attr>,
        entities: Vec<Entity>,
        commons: Vec<Ident>,
    },
    /// PUBLIC or PRIVATE. With no names it sets the module's default.
    Access {
        access: Access,
        names: Vec<GenericSpec>,
    },
    Parameter(Vec<(Ident, Expr)>),
    Common(Vec<CommonGroup>),
    /// Each set has at least two designators.
    Equivalence(Vec<Vec<Expr>>),
    Data(Vec<DataSet>),
    Namelist(Vec<NamelistGroup>),
    /// `pointer (address, pointee(shape))`.
    CrayPointer(Vec<(Ident, Entity)>),
    Procedure(ProcedureDecl),
    Interface(Interface),
    /// `generic, access :: spec => specifics`.
    Generic(GenericDecl),
    DerivedType(Box<DerivedType>),
    Enum(Enum),
    /// What must be a statement function, because a declaration follows it.
    StatementFunction(StatementFunction),
    /// `!$acc declare` or `!$acc routine`.
    Acc(AccDirective),
    Directive(CompilerDirective),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub nature: Option<ModuleNature>,
    pub module: Ident,
    pub only: bool,
    /// The ONLY list or the renames.
    pub items: Vec<UseItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleNature {
    Intrinsic,
    NonIntrinsic,
}

/// `local => name`, or just `name`.
#[derive(Clone, Debug, PartialEq)]
pub struct UseItem {
    pub local: Option<GenericSpec>,
    pub name: GenericSpec,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Import {
    /// `import :: names`. With no names, everything.
    Names(Vec<Ident>),
    Only(Vec<Ident>),
    None,
    All,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImplicitRule {
    pub ty: TypeSpec,
    pub letters: Vec<LetterRange>,
}

/// Lower-case ASCII letters, with `first <= last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LetterRange {
    pub first: u8,
    pub last: u8,
    pub span: Span,
}

/// A name, or an operator or the like that a generic interface can have in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenericSpec {
    pub kind: GenericKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GenericKind {
    Name(Name),
    /// `.eq.` and `==` are the same. `Add` and `Sub` stand for the unary operators too.
    Operator(BinaryOp),
    Not,
    /// The name has no dots.
    DefinedOperator(Name),
    Assignment,
    ReadFormatted,
    ReadUnformatted,
    WriteFormatted,
    WriteUnformatted,
}

/// The standard's spelling, in lower case and without blanks: `operator(==)`, `assignment(=)`.
impl std::fmt::Display for GenericKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            GenericKind::Name(name) => f.write_str(name),
            GenericKind::Operator(op) => write!(f, "operator({})", op.spelling()),
            GenericKind::Not => f.write_str("operator(.not.)"),
            GenericKind::DefinedOperator(name) => write!(f, "operator(.{name}.)"),
            GenericKind::Assignment => f.write_str("assignment(=)"),
            GenericKind::ReadFormatted => f.write_str("read(formatted)"),
            GenericKind::ReadUnformatted => f.write_str("read(unformatted)"),
            GenericKind::WriteFormatted => f.write_str("write(formatted)"),
            GenericKind::WriteUnformatted => f.write_str("write(unformatted)"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeSpec {
    pub kind: TypeSpecKind,
    pub span: Span,
}

/// `type(integer)` arrives as plain `Integer`, and `byte` as `integer*1`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TypeSpecKind {
    Integer(KindSelector),
    Real(KindSelector),
    Complex(KindSelector),
    Logical(KindSelector),
    DoublePrecision,
    DoubleComplex,
    Character {
        length: Option<ParamValue>,
        kind: Option<Box<Expr>>,
    },
    /// `type(name(params))`, or the bare name in ALLOCATE, an array constructor or a type guard.
    Derived {
        name: Ident,
        params: Vec<TypeParam>,
    },
    Class {
        name: Ident,
        params: Vec<TypeParam>,
    },
    /// `type(*)`.
    Assumed,
    /// `class(*)`.
    Unlimited,
    TypeOf(Box<Expr>),
    ClassOf(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum KindSelector {
    Default,
    /// `(8)` or `(kind=8)`.
    Kind(Box<Expr>),
    /// `*8`: the size in bytes, which for COMPLEX is twice the kind.
    Bytes(u32),
}

/// The value of a length or other type parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParamValue {
    Expr(Box<Expr>),
    /// `*`.
    Assumed,
    /// `:`.
    Deferred,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeParam {
    pub keyword: Option<Ident>,
    pub value: ParamValue,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeDecl {
    pub ty: TypeSpec,
    pub attrs: Vec<Attr>,
    pub entities: Vec<Entity>,
}

/// `name(shape)[coshape]*length = init`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    pub name: Ident,
    pub shape: Option<ArraySpec>,
    pub coshape: Option<Box<ArraySpec>>,
    pub length: Option<Box<ParamValue>>,
    pub init: Option<Box<Init>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Init {
    /// `= value`.
    Value(Expr),
    /// `=> target` or `=> null()`.
    Target(Expr),
    /// `/1, 2*3/`, the old style, which means a DATA statement.
    Data(Vec<DataValue>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArraySpec {
    /// Empty for assumed rank, `(..)`.
    pub dims: Vec<Dimension>,
    pub span: Span,
}

/// `lower:upper`. A bare `:` has no lower bound and an `Open` upper one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub lower: Option<Expr>,
    pub upper: UpperBound,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum UpperBound {
    Expr(Expr),
    /// `*`: assumed size or implied shape.
    Star,
    /// Nothing after the colon: assumed or deferred shape.
    Open,
}

/// An attribute. The parser takes any attribute in any list, and reports one that is repeated in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attr {
    pub kind: AttrKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AttrKind {
    Access(Access),
    Allocatable,
    Asynchronous,
    Bind(Bind),
    Codimension(ArraySpec),
    Contiguous,
    Dimension(ArraySpec),
    External,
    Intent(Intent),
    Intrinsic,
    Optional,
    Parameter,
    Pointer,
    Protected,
    Rank(Expr),
    Save,
    Target,
    Value,
    Volatile,
    // Of a derived type.
    Abstract,
    Extends(Ident),
    // Of a type parameter.
    Kind,
    Len,
    // Of a binding or a procedure component.
    Deferred,
    NonOverridable,
    NoPass,
    Pass(Option<Ident>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Access {
    Public,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Intent {
    In,
    Out,
    InOut,
}

/// `bind(c, name=...)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bind {
    pub name: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CommonGroup {
    /// `None` for blank COMMON.
    pub name: Option<Ident>,
    pub members: Vec<Entity>,
}

/// `objects / values /`. An object is a designator or an implied DO.
#[derive(Clone, Debug, PartialEq)]
pub struct DataSet {
    pub objects: Vec<Expr>,
    pub values: Vec<DataValue>,
    pub span: Span,
}

/// `repeat * value`. The value is a primary, perhaps signed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataValue {
    pub repeat: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamelistGroup {
    pub name: Ident,
    pub members: Vec<Ident>,
}

/// `procedure(interface), attrs :: entities`. An entity has only a name and perhaps an [`Init::Target`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProcedureDecl {
    pub interface: ProcedureInterface,
    pub attrs: Vec<Attr>,
    pub entities: Vec<Entity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ProcedureInterface {
    None,
    Name(Ident),
    Type(TypeSpec),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    pub is_abstract: bool,
    pub generic: Option<GenericSpec>,
    /// The interface bodies. They have no statements and contain nothing.
    pub bodies: Vec<Subprogram>,
    /// The names in PROCEDURE statements, each with whether it said MODULE PROCEDURE.
    pub procedures: Vec<(Ident, bool)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenericDecl {
    pub access: Option<Access>,
    pub spec: GenericSpec,
    pub specifics: Vec<Ident>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DerivedType {
    pub name: Ident,
    pub attrs: Vec<Attr>,
    pub params: Vec<Ident>,
    /// The SEQUENCE statement.
    pub sequence: Option<Span>,
    /// The PRIVATE statement before the components.
    pub private_components: Option<Span>,
    /// Type parameter definitions are here too, as declarations with the attribute `Kind` or `Len`.
    pub components: Vec<ComponentDecl>,
    /// The CONTAINS statement.
    pub contains: Option<Span>,
    /// The PRIVATE statement after CONTAINS.
    pub private_bindings: Option<Span>,
    pub bindings: Vec<Binding>,
    pub generics: Vec<GenericDecl>,
    pub finals: Vec<Ident>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ComponentDecl {
    Data(TypeDecl),
    Procedure(ProcedureDecl),
}

/// One name of `procedure(interface), attrs :: name => procedure`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub interface: Option<Ident>,
    pub attrs: Vec<Attr>,
    pub name: Ident,
    pub procedure: Option<Ident>,
}

/// `enum, bind(c) :: name`, or `enumeration type :: name`, which is not interoperable.
#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    pub interoperable: bool,
    pub access: Option<Access>,
    pub name: Option<Ident>,
    pub enumerators: Vec<(Ident, Option<Expr>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StatementFunction {
    pub name: Ident,
    pub dummies: Vec<Ident>,
    pub value: Expr,
}

impl Entity {
    /// An entity that is only a name.
    pub fn named(name: Ident) -> Entity {
        Entity { name, shape: None, coshape: None, length: None, init: None }
    }
}

impl StatementFunction {
    /// Reads the assignment `target = value` as a statement function, if it has the form of one.
    pub fn from_assignment(target: &Expr, value: &Expr) -> Option<StatementFunction> {
        let super::ExprKind::Apply { base, args } = &target.kind else { return None };
        let dummy = |arg: &Arg| arg.as_expr().filter(|_| arg.keyword.is_none())?.as_ident();
        let (name, dummies) = (base.as_ident()?, args.iter().map(dummy).collect::<Option<_>>()?);
        Some(StatementFunction { name, dummies, value: value.clone() })
    }
}
