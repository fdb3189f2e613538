//! Executable statements and constructs.
//!
//! A label on an END DO, END BLOCK, END ASSOCIATE, END CRITICAL or END TEAM becomes a CONTINUE at the end of the
//! construct's body; one on an END IF or END SELECT becomes a CONTINUE after the construct. The terminal statement
//! of a labelled DO is the last of its body, or of the innermost body when loops share it.

use oxfort_source::Span;
use smallvec::SmallVec;

use super::{AccConstruct, AccDirective, Arg, BinaryOp, Decl, Expr, Header, Ident, Label, LoopRange, TypeSpec};

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub struct Stmt {
    pub label: Option<Label>,
    /// The construct's name.
    pub name: Option<Ident>,
    pub kind: StmtKind,
    /// The statement; for a construct, its first statement.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind {
    Assignment {
        target: Expr,
        value: Expr,
    },
    /// Lower bounds or a remapping are the triplets of the pointer's last `Apply`.
    PointerAssignment {
        pointer: Expr,
        target: Expr,
    },
    /// `procedure` is a name or ends in a component.
    Call {
        procedure: Expr,
        args: Vec<Arg>,
    },
    /// An object's bounds are the arguments of its last `Apply`. Options are `stat`, `errmsg`, `source`, `mold`.
    Allocate {
        ty: Option<Box<TypeSpec>>,
        objects: Vec<Expr>,
        options: Vec<(Ident, Expr)>,
    },
    /// Options are `stat` and `errmsg`. Here and in ALLOCATE the parser reports unknown and repeated ones.
    Deallocate {
        objects: Vec<Expr>,
        options: Vec<(Ident, Expr)>,
    },
    Nullify(Vec<Expr>),
    Io(Io),

    /// An IF construct, or an IF statement as one arm of one statement.
    If {
        arms: Vec<IfArm>,
        otherwise: Option<Block>,
    },
    Do(Box<Do>),
    SelectCase {
        selector: Expr,
        cases: Vec<Case>,
    },
    SelectType {
        selector: Selector,
        guards: Vec<TypeGuard>,
    },
    SelectRank {
        selector: Selector,
        cases: Vec<RankCase>,
    },
    Associate {
        associations: Vec<(Ident, Expr)>,
        body: Block,
    },
    Block {
        decls: Vec<Decl>,
        body: Block,
        /// The END BLOCK statement.
        end: Span,
    },
    /// A WHERE construct or statement. Only the last arm can lack a mask. The parser lets only assignments and
    /// WHERE into the bodies.
    Where(Vec<WhereArm>),
    /// A FORALL construct or statement. The parser lets only assignments, WHERE and FORALL into the body.
    Forall {
        header: Box<ConcurrentHeader>,
        body: Block,
    },

    Continue,
    Cycle(Option<Ident>),
    Exit(Option<Ident>),
    Goto(Label),
    ComputedGoto {
        labels: Vec<Label>,
        index: Expr,
    },
    /// `assign label to variable`.
    Assign {
        label: Label,
        variable: Ident,
    },
    AssignedGoto {
        variable: Ident,
        labels: Vec<Label>,
    },
    ArithmeticIf {
        value: Expr,
        negative: Label,
        zero: Label,
        positive: Label,
    },
    /// With the number of an alternate return.
    Return(Option<Expr>),
    Stop {
        error: bool,
        code: Option<Expr>,
        quiet: Option<Expr>,
    },
    Pause(Option<Expr>),
    /// Only directly in a subprogram's body.
    Entry(Box<Header>),

    /// An image control statement or FAIL IMAGE. `body` is for CRITICAL and CHANGE TEAM, whose END statement's
    /// arguments are in `end_args`.
    Image {
        kind: ImageKind,
        args: Vec<Arg>,
        body: Block,
        end_args: Vec<Arg>,
    },

    /// An executable OpenACC directive that stands alone.
    AccDirective(Box<AccDirective>),
    AccConstruct(Box<AccConstruct>),
}

impl StmtKind {
    /// The blocks of a construct, in order.
    pub fn blocks(&self) -> SmallVec<&Block, 2> {
        match self {
            StmtKind::If { arms, otherwise } => arms.iter().map(|arm| &arm.body).chain(otherwise).collect(),
            StmtKind::Do(construct) => [&construct.body].into(),
            StmtKind::SelectCase { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            StmtKind::SelectType { guards, .. } => guards.iter().map(|guard| &guard.body).collect(),
            StmtKind::SelectRank { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            StmtKind::Where(arms) => arms.iter().map(|arm| &arm.body).collect(),
            StmtKind::Associate { body, .. }
            | StmtKind::Block { body, .. }
            | StmtKind::Forall { body, .. }
            | StmtKind::Image { body, .. } => [body].into(),
            StmtKind::AccConstruct(construct) => [&construct.body].into(),
            _ => SmallVec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct IfArm {
    pub condition: Expr,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Do {
    pub control: DoControl,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DoControl {
    Endless,
    Counted(LoopRange),
    While(Expr),
    Concurrent { header: ConcurrentHeader, locality: Vec<Locality> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConcurrentHeader {
    pub ty: Option<TypeSpec>,
    pub ranges: Vec<LoopRange>,
    pub mask: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Locality {
    Local(Vec<Ident>),
    LocalInit(Vec<Ident>),
    Shared(Vec<Ident>),
    Reduce(ReduceOp, Vec<Ident>),
    DefaultNone(Span),
}

/// The operator of a REDUCE specifier or an OpenACC `reduction` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReduceOp {
    Add,
    Mul,
    Max,
    Min,
    Iand,
    Ior,
    Ieor,
    And,
    Or,
    Eqv,
    Neqv,
}

impl ReduceOp {
    pub fn spelling(self) -> &'static str {
        match self {
            ReduceOp::Add => BinaryOp::Add.spelling(),
            ReduceOp::Mul => BinaryOp::Mul.spelling(),
            ReduceOp::Max => "max",
            ReduceOp::Min => "min",
            ReduceOp::Iand => "iand",
            ReduceOp::Ior => "ior",
            ReduceOp::Ieor => "ieor",
            ReduceOp::And => BinaryOp::And.spelling(),
            ReduceOp::Or => BinaryOp::Or.spelling(),
            ReduceOp::Eqv => BinaryOp::Eqv.spelling(),
            ReduceOp::Neqv => BinaryOp::Neqv.spelling(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Empty for CASE DEFAULT.
    pub values: Vec<CaseValue>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CaseValue {
    Single(Expr),
    /// At least one bound is there.
    Range(Option<Expr>, Option<Expr>),
}

/// `name => value`, or just `value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    pub name: Option<Ident>,
    pub value: Box<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeGuard {
    pub kind: GuardKind,
    pub body: Block,
    pub span: Span,
}

/// A derived type is a `TypeSpecKind::Derived` in both guards.
#[derive(Clone, Debug, PartialEq)]
pub enum GuardKind {
    TypeIs(TypeSpec),
    ClassIs(TypeSpec),
    Default,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RankCase {
    pub rank: RankValue,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RankValue {
    Rank(Expr),
    /// `rank (*)`.
    AssumedSize,
    Default,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WhereArm {
    pub mask: Option<Expr>,
    pub body: Block,
}

/// Any input/output statement.
///
/// Specifiers without a keyword are given theirs: `unit` for the first and `fmt` for the second, though that may
/// turn out to name a namelist group. `print f, x` and `read f, x` get `unit=*` and `fmt=f`; `rewind 5` gets
/// `unit=5`. Keywords are not checked. A label is an integer literal; see [`Expr::as_label`].
#[derive(Clone, Debug, PartialEq)]
pub struct Io {
    pub kind: IoKind,
    pub specifiers: Vec<IoSpecifier>,
    /// The items of READ, WRITE, PRINT and INQUIRE by output list, with implied DOs.
    pub items: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IoKind {
    Read,
    Write,
    Print,
    Open,
    Close,
    Inquire,
    Backspace,
    Endfile,
    Rewind,
    Flush,
    Wait,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IoSpecifier {
    pub keyword: Ident,
    /// Whether the keyword was left out in the source.
    pub positional: bool,
    /// `None` for `*`.
    pub value: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    SyncAll,
    SyncImages,
    SyncMemory,
    SyncTeam,
    EventPost,
    EventWait,
    NotifyWait,
    FormTeam,
    Lock,
    Unlock,
    FailImage,
    Critical,
    ChangeTeam,
}
