//! Program units and subprograms.

use oxfort_source::Span;

use super::{Bind, Block, Decl, Ident, Label, TypeSpec};

/// The program units of one source file, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub units: Vec<Unit>,
    /// How many it has, so that tables can be made big enough at once.
    pub statements: usize,
    /// Where the parser has taken a name, in the order of its work. A place comes twice where it went back.
    pub names: Vec<Span>,
    /// The statements as the parser saw them: in lower case, and without comments, margins or spare blanks.
    pub code: Vec<u8>,
    /// The place of each name that an END or a like statement repeats, and the place that it repeats.
    pub repeated_names: Vec<(Span, Span)>,
}

/// Each `span` is that of the unit's first statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Unit {
    Program { name: Option<Ident>, body: Body, span: Span },
    Module { name: Ident, body: Body, span: Span },
    Submodule { ancestor: Ident, parent: Option<Ident>, name: Ident, body: Body, span: Span },
    BlockData { name: Option<Ident>, body: Body, span: Span },
    Subprogram(Box<Subprogram>),
}

impl Unit {
    pub fn body(&self) -> &Body {
        match self {
            Unit::Program { body, .. }
            | Unit::Module { body, .. }
            | Unit::Submodule { body, .. }
            | Unit::BlockData { body, .. } => body,
            Unit::Subprogram(subprogram) => &subprogram.body,
        }
    }
}

/// What lies between a unit's first statement and its END.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// The specification part in order, then the DATA statements that stood among the executable ones.
    pub decls: Vec<Decl>,
    /// The execution part; empty in a module, block data unit or interface body.
    ///
    /// Assignments of the form `f(x, y) = ...` at its start (ENTRY statements aside) are statement functions
    /// unless `f` is an array; see [`StatementFunction::from_assignment`](super::StatementFunction). ENTRY statements
    /// from the specification part come first. A label on END becomes a last CONTINUE.
    pub stmts: Block,
    /// The unit's FORMAT statements, wherever they stood.
    pub formats: Vec<Format>,
    pub contains: Vec<Subprogram>,
    /// The END statement.
    pub end: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    pub label: Label,
    /// From the opening parenthesis on, unchecked. Strings and Hollerith descriptors are as they were written; the
    /// rest is in lower case.
    pub text: Vec<u8>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subprogram {
    pub kind: SubprogramKind,
    pub prefix: Prefix,
    pub header: Header,
    pub body: Body,
    /// The first statement.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubprogramKind {
    Function,
    Subroutine,
    /// `module procedure name`, whose header has only the name.
    ModuleProcedure,
}

/// The words before FUNCTION or SUBROUTINE.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prefix {
    pub ty: Option<TypeSpec>,
    pub elemental: bool,
    pub impure: bool,
    pub module: bool,
    pub non_recursive: bool,
    pub pure: bool,
    pub recursive: bool,
    pub simple: bool,
}

/// `name(dummies) result(r) bind(c)`, in a FUNCTION, SUBROUTINE or ENTRY statement.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub name: Ident,
    pub dummies: Vec<Dummy>,
    pub result: Option<Ident>,
    pub bind: Option<Bind>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dummy {
    Name(Ident),
    /// `*`.
    AlternateReturn(Span),
}

/// A `!GCC$` directive that changes meaning. Those that only advise (`ivdep`, `unroll`, `!DIR$`) are comments.
#[derive(Clone, Debug, PartialEq)]
pub enum CompilerDirective {
    /// `!GCC$ attributes no_arg_check :: names`.
    Attributes { attributes: Vec<Ident>, names: Vec<Ident> },
}
