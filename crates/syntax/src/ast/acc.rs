//! OpenACC directives. Which clause is allowed where is for the checker to say.

use oxfort_source::Span;

use super::{Block, Expr, Ident, ReduceOp};

/// A directive with what it applies to: one DO for a loop or combined construct, one or two assignments for
/// `atomic`, and any block for the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct AccConstruct {
    pub directive: AccDirective,
    pub body: Block,
    /// The `end` directive of a structured block.
    pub end: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AccDirective {
    pub kind: AccKind,
    /// The directive's name.
    pub span: Span,
    /// What follows the name in parentheses, for `routine`, `cache` and `wait`.
    pub argument: AccArgument,
    pub clauses: Vec<AccClause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccKind {
    Parallel,
    Serial,
    Kernels,
    ParallelLoop,
    SerialLoop,
    KernelsLoop,
    Loop,
    Data,
    EnterData,
    ExitData,
    HostData,
    Update,
    Wait,
    Cache,
    Atomic,
    Declare,
    Routine,
    Init,
    Shutdown,
    Set,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AccClause {
    pub kind: ClauseKind,
    /// The clause's name.
    pub span: Span,
    pub argument: AccArgument,
}

/// Old spellings, such as `pcopy` and `dtype`, arrive as the clause that they stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClauseKind {
    Async,
    Attach,
    Auto,
    Bind,
    Capture,
    Collapse,
    Copy,
    Copyin,
    Copyout,
    Create,
    Default,
    DefaultAsync,
    Delete,
    Detach,
    Device,
    DeviceNum,
    DeviceResident,
    DeviceType,
    Deviceptr,
    Finalize,
    Firstprivate,
    Gang,
    Host,
    If,
    IfPresent,
    Independent,
    Link,
    NoCreate,
    Nohost,
    NumGangs,
    NumWorkers,
    Present,
    Private,
    Read,
    Reduction,
    SelfClause,
    Seq,
    Shortloop,
    Tile,
    Update,
    UseDevice,
    Vector,
    VectorLength,
    Wait,
    Worker,
    Write,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AccArgument {
    None,
    Expr(Expr),
    /// A name: of a routine, a `default`, or the procedure in `bind`.
    Name(Ident),
    Variables {
        modifiers: Vec<Ident>,
        variables: Vec<AccVariable>,
    },
    /// `minus` says that the operator was OpenMP's `-`, which adds.
    Reduction {
        op: ReduceOp,
        minus: bool,
        variables: Vec<AccVariable>,
    },
    /// The arguments of `gang`, `worker`, `vector`, `tile`, `collapse` and `num_gangs`.
    Sizes(Vec<AccSize>),
    Wait {
        device: Option<Expr>,
        queues: Vec<Expr>,
    },
    /// Names, with `*` as a name.
    DeviceTypes(Vec<Ident>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum AccVariable {
    Designator(Expr),
    /// `/name/`.
    Common(Ident),
}

/// `keyword: value`, as in `gang(static: *)` and `collapse(force: 2)`.
#[derive(Clone, Debug, PartialEq)]
pub struct AccSize {
    pub keyword: Option<Ident>,
    /// `None` for `*`.
    pub value: Option<Expr>,
    pub span: Span,
}
