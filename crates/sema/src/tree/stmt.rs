//! Executable statements and constructs.

use super::acc::AccStmt;
use super::io::IoStmt;
use super::{BinaryOp, Call, ConstructId, Expr, IntrinsicCall, Label, LoopControl, ScopeId, SymbolId, Type};
use crate::intrinsics::Intrinsic;
use oxfort_source::Span;
use oxfort_syntax::ast;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// For a construct, its first statement.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Intrinsic assignment. The value has the target's type and kind, or a compatible derived type; its length may
    /// differ, and it may be a scalar. An allocatable target is reallocated as needed. Defined assignment is a `Call`.
    Assign {
        target: Expr,
        value: Expr,
    },
    PointerAssign(Box<PointerAssign>),
    Call(Call),
    Intrinsic(IntrinsicCall),
    Allocate(Box<Allocate>),
    Deallocate {
        objects: Vec<Expr>,
        status: Box<Status>,
    },
    Nullify(Vec<Expr>),
    /// The first arm whose condition holds is run.
    If {
        arms: Vec<(Expr, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    Do(Box<Do>),
    SelectCase {
        selector: Expr,
        cases: Vec<Case>,
        default: Vec<Stmt>,
    },
    SelectType {
        selector: Expr,
        guards: Vec<TypeGuard>,
    },
    SelectRank {
        selector: Expr,
        cases: Vec<RankCase>,
    },
    /// Each name is bound to its selector if that is a variable with no vector subscript, else to its value.
    Associate {
        names: Vec<(SymbolId, Expr)>,
        body: Vec<Stmt>,
    },
    Block {
        scope: ScopeId,
        body: Vec<Stmt>,
        /// The END BLOCK statement.
        end: Span,
    },
    /// A construct other than DO that an EXIT names.
    Named {
        id: ConstructId,
        body: Vec<Stmt>,
    },
    Where(Where),
    /// The body holds assignments, pointer assignments, calls of defined assignment, WHERE and FORALL.
    Forall {
        header: Box<ConcurrentHeader>,
        body: Vec<Stmt>,
    },
    Exit(ConstructId),
    Cycle(ConstructId),
    /// The place that a branch goes to. Only labels that are branched to appear. A branch stays within its own list of
    /// statements or goes to one that encloses it.
    Label(Label),
    Goto(Label),
    /// Falls through unless the selector is the position of a label, from 1. Arithmetic IF and assigned GOTO are
    /// turned into IF and SELECT CASE.
    ComputedGoto {
        selector: Expr,
        labels: Vec<Label>,
    },
    /// With the position of an alternate return, from 1, as a default integer.
    Return(Option<Expr>),
    /// Where the procedure of an ENTRY statement starts. It appears only in a body's outermost list.
    Entry(SymbolId),
    /// The code is a default integer or a default character.
    Stop {
        is_error: bool,
        code: Option<Expr>,
        quiet: Option<Expr>,
    },
    Pause(Option<Expr>),
    Io(Box<IoStmt>),
    Acc(Box<AccStmt>),
}

#[derive(Clone, Debug)]
pub struct PointerAssign {
    /// A data pointer or a procedure pointer.
    pub pointer: Expr,
    pub bounds: PointerBounds,
    /// A variable, a procedure, a reference to a pointer function, or `Null`.
    pub target: Expr,
}

/// All are of type [`Type::INDEX`].
#[derive(Clone, Debug)]
pub enum PointerBounds {
    OfTarget,
    Lower(Vec<Expr>),
    Remap(Vec<(Expr, Expr)>),
}

#[derive(Clone, Debug)]
pub struct Allocate {
    pub items: Vec<Allocation>,
    pub source: AllocateSource,
    pub status: Status,
}

#[derive(Clone, Debug)]
pub struct Allocation {
    pub object: Expr,
    /// Lower and upper bounds, of type [`Type::INDEX`]. Empty for a scalar, or where SOURCE= or MOLD= gives them.
    pub bounds: Vec<(Expr, Expr)>,
    /// The LEN parameters, of type [`Type::INDEX`]. Empty where SOURCE= or MOLD= gives them.
    pub lengths: Vec<Expr>,
    /// Those of a coarray. With one image, the last upper cobound is the lower one.
    pub cobounds: Vec<(Expr, Expr)>,
}

#[derive(Clone, Debug)]
pub enum AllocateSource {
    Declared,
    /// A type-spec. The length is absent for `character(*)`, and for other types.
    Type {
        ty: Type,
        len: Option<Expr>,
    },
    Source(Expr),
    Mold(Expr),
}

/// The variables of STAT= and ERRMSG=.
#[derive(Clone, Debug, Default)]
pub struct Status {
    pub stat: Option<Expr>,
    pub errmsg: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Do {
    pub id: ConstructId,
    pub control: DoControl,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub enum DoControl {
    Forever,
    While(Expr),
    Counted(Box<LoopControl>),
    Concurrent { header: Box<ConcurrentHeader>, locality: Vec<(SymbolId, Locality)> },
}

#[derive(Clone, Debug)]
pub struct ConcurrentHeader {
    /// Each variable is a scalar local of this construct alone.
    pub indices: Vec<LoopControl>,
    pub mask: Option<Expr>,
}

/// The body goes on using the outer symbol, which stands for each iteration's own copy where it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Locality {
    Local,
    LocalInit,
    Shared,
    Reduce(ReduceOp),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReduceOp {
    Operator(BinaryOp),
    /// MAX, MIN, IAND, IOR or IEOR.
    Intrinsic(Intrinsic),
}

impl From<ast::ReduceOp> for ReduceOp {
    fn from(op: ast::ReduceOp) -> ReduceOp {
        match op {
            ast::ReduceOp::Add => ReduceOp::Operator(BinaryOp::Add),
            ast::ReduceOp::Mul => ReduceOp::Operator(BinaryOp::Mul),
            ast::ReduceOp::And => ReduceOp::Operator(BinaryOp::And),
            ast::ReduceOp::Or => ReduceOp::Operator(BinaryOp::Or),
            ast::ReduceOp::Eqv => ReduceOp::Operator(BinaryOp::Eqv),
            ast::ReduceOp::Neqv => ReduceOp::Operator(BinaryOp::Neqv),
            ast::ReduceOp::Max => ReduceOp::Intrinsic(Intrinsic::Max),
            ast::ReduceOp::Min => ReduceOp::Intrinsic(Intrinsic::Min),
            ast::ReduceOp::Iand => ReduceOp::Intrinsic(Intrinsic::Iand),
            ast::ReduceOp::Ior => ReduceOp::Intrinsic(Intrinsic::Ior),
            ast::ReduceOp::Ieor => ReduceOp::Intrinsic(Intrinsic::Ieor),
        }
    }
}

impl ReduceOp {
    /// Whether it can reduce values of an intrinsic type.
    pub fn takes(self, ty: Type) -> bool {
        match self {
            ReduceOp::Operator(BinaryOp::Add | BinaryOp::Mul) => ty.is_numeric(),
            ReduceOp::Operator(_) => ty.is_logical(),
            ReduceOp::Intrinsic(Intrinsic::Max | Intrinsic::Min) => ty.is_integer() || ty.is_real(),
            ReduceOp::Intrinsic(_) => ty.is_integer(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub ranges: Vec<CaseRange>,
    pub body: Vec<Stmt>,
}

/// Inclusive bounds, constants of the selector's type and kind. A single value is both. No two ranges overlap.
#[derive(Clone, Debug)]
pub struct CaseRange {
    pub lower: Option<Expr>,
    pub upper: Option<Expr>,
}

/// The guards are sorted so that the first that matches is the one to run.
#[derive(Clone, Debug)]
pub struct TypeGuard {
    pub test: TypeTest,
    /// The associate name as this block sees it, to be bound to the selector.
    pub symbol: SymbolId,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeTest {
    /// TYPE IS, with an intrinsic type or `Type::Derived`.
    Is(Type),
    /// CLASS IS.
    Extends(super::DerivedId),
    Default,
}

/// The default case comes last.
#[derive(Clone, Debug)]
pub struct RankCase {
    pub test: RankTest,
    /// The associate name as this block sees it. It is a pointer or allocatable if the selector is.
    pub symbol: SymbolId,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RankTest {
    Rank(usize),
    AssumedSize,
    Default,
}

/// A WHERE statement or construct. Bodies hold assignments, calls of elemental defined assignment, and WHERE.
#[derive(Clone, Debug)]
pub struct Where {
    /// The WHERE and each masked ELSEWHERE.
    pub arms: Vec<(Expr, Vec<Stmt>)>,
    pub otherwise: Vec<Stmt>,
}
