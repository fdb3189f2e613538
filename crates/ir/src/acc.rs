//! OpenACC constructs, with the clauses that the program gives. What is implicit is decided by `offload`.
//!
//! A combined construct is a [`Compute`] whose body holds the loop. Its `private` and `reduction` clauses go on the
//! loop. DO CONCURRENT under `-stdpar` is a `parallel` construct around a collapsed independent loop.

use smol_str::SmolStr;

use crate::{Block, Dimension, Expr, Location, Place, ReduceOp, Type};

/// The private function, called by nothing in the module, whose `enter data` puts the `declare` variables of the file's
/// modules on a device. A device with memory of its own runs it when it loads the object.
pub const MODULE_DATA: &str = ".acc.module_data";

/// Levels of parallelism, from the inside out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Seq,
    Vector,
    Worker,
    Gang,
}

/// A compute construct. No jump leaves its body.
#[derive(Clone, Debug, PartialEq)]
pub struct Compute {
    pub kind: ComputeKind,
    pub at: Location,
    /// `if`, and the negation of `self`: when false, the local thread runs the body.
    pub condition: Option<Expr>,
    pub queueing: Queueing,
    /// Up to three `I64` values.
    pub num_gangs: Vec<Expr>,
    pub num_workers: Option<Expr>,
    pub vector_length: Option<Expr>,
    pub default_present: bool,
    /// The body calls a procedure that may hold gang loops.
    pub calls_gang_routine: bool,
    pub data: Vec<DataItem>,
    pub privates: Vec<Private>,
    pub reductions: Vec<Reduction>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputeKind {
    Parallel,
    Serial,
    Kernels,
}

/// The `async` and `wait` clauses. Queues are `I64`, with the API's values for the special ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queueing {
    pub queue: Option<Expr>,
    /// An empty list waits for every queue.
    pub wait: Option<Vec<Expr>>,
}

/// A directive that moves data or waits. A procedure's `declare` is a structured one around its body.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub kind: DataKind,
    pub at: Location,
    pub condition: Option<Expr>,
    pub queueing: Queueing,
    /// `finalize` on `exit data`; `if_present` on `update` and `host_data`.
    pub lenient: bool,
    pub items: Vec<DataItem>,
    /// Empty unless the directive is a construct.
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    Structured,
    HostData,
    Enter,
    Exit,
    Update,
    Wait,
}

/// One variable in a data clause. Its expressions are evaluated only if `exists` holds.
#[derive(Clone, Debug, PartialEq)]
pub struct DataItem {
    pub clause: DataClause,
    /// As written, for messages.
    pub name: SmolStr,
    /// False for an absent optional argument.
    pub exists: Expr,
    /// The first byte. For a whole scalar variable, `Place::Var`.
    pub place: Place,
    pub bytes: Expr,
    /// The pointer or descriptor to attach or detach, if the data is reached through one.
    pub pointer: Option<Pointer>,
}

/// Storage that starts with an address.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    pub place: Place,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataClause {
    Copy,
    CopyIn,
    CopyOut,
    CopyOutZero,
    Create,
    CreateZero,
    NoCreate,
    Present,
    DevicePtr,
    Attach,
    Detach,
    Delete,
    /// Outside `update`, these two stand for the `always` modifiers: after the entry actions, or before the exit ones.
    UpdateSelf,
    UpdateDevice,
    UseDevice,
    /// No clause lists the data: any mapping of a part of it will do, and without one it is copied in and out.
    Implicit,
    /// Likewise, for data that the construct does not change.
    ImplicitIn,
    /// Likewise, but some part must be present.
    ImplicitPresent,
    /// A copy of the host's value for this construct alone, which private copies start from.
    Snapshot,
    /// A resident global is present only while a data clause holds it, though its place on the device is fixed.
    Link,
}

/// Storage of which each gang, worker or lane gets a copy. In the construct, every place that starts with `place`
/// then names the copy. The expressions are evaluated before the construct.
#[derive(Clone, Debug, PartialEq)]
pub struct Private {
    /// A whole variable, a component of one, or the `Owned` or `Pointee` data of either.
    pub place: Place,
    /// The bytes (`I64`) that the construct may touch start this far from `place`; usually 0.
    pub offset: Expr,
    pub bytes: Expr,
    /// If `place` is the descriptor or pointer of an allocatable: the bytes that it owns, if it is allocated.
    /// The copy then owns as many of its own.
    pub owns: Option<Expr>,
    /// The copy starts with the original's value: `firstprivate`, pointers, and types with default values.
    /// Scalar variables and descriptors always do.
    pub initialised: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reduction {
    pub storage: Private,
    /// The values in that storage: one part, or one for each member of a derived type or listed part of an array.
    pub parts: Vec<ReductionPart>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReductionPart {
    pub op: ReduceOp,
    pub ty: Type,
    /// Empty for a scalar.
    pub dimensions: Vec<Dimension>,
    /// One value, in terms of the indices. It starts with the storage's place.
    pub element: Place,
}

/// A `loop` directive. The loops that it collapses are nested as in the source; `Declare` and `Let` statements
/// may stand between them.
#[derive(Clone, Debug, PartialEq)]
pub struct LoopDirective {
    pub at: Location,
    pub mode: LoopMode,
    /// The `dim` of a `gang` clause, from 1 to 3.
    pub gang: Option<u32>,
    /// The `I64` chunk size of `gang(static:)`.
    pub chunk: Option<Expr>,
    pub worker: bool,
    pub vector: bool,
    /// The number of associated loops, by `collapse` or `tile`; at least 1.
    pub depth: u32,
    /// The sizes of `tile`, innermost loop first, with 0 for `*`.
    pub tile: Vec<u32>,
    pub privates: Vec<Private>,
    pub reductions: Vec<Reduction>,
}

/// After defaults: `Auto` in `kernels`, and `Independent` elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopMode {
    Seq,
    Independent,
    Auto,
}

impl Compute {
    /// A construct with no clauses.
    pub fn new(kind: ComputeKind, at: Location, body: Block) -> Compute {
        Compute {
            kind,
            at,
            condition: None,
            queueing: Queueing::default(),
            num_gangs: Vec::new(),
            num_workers: None,
            vector_length: None,
            default_present: false,
            calls_gang_routine: false,
            data: Vec::new(),
            privates: Vec::new(),
            reductions: Vec::new(),
            body,
        }
    }
}

impl LoopDirective {
    /// A directive with no other clause.
    pub fn new(at: Location, mode: LoopMode) -> LoopDirective {
        LoopDirective {
            at,
            mode,
            gang: None,
            chunk: None,
            worker: false,
            vector: false,
            depth: 1,
            tile: Vec::new(),
            privates: Vec::new(),
            reductions: Vec::new(),
        }
    }
}

impl Private {
    /// A whole scalar variable.
    pub fn scalar(place: Place, ty: Type) -> Private {
        Private { place, offset: Expr::i64(0), bytes: Expr::size(ty.size()), owns: None, initialised: true }
    }
}

impl Reduction {
    /// A reduction of one value.
    pub fn scalar(op: ReduceOp, place: Place, ty: Type) -> Reduction {
        let part = ReductionPart { op, ty, dimensions: Vec::new(), element: place.clone() };
        Reduction { storage: Private::scalar(place, ty), parts: vec![part] }
    }
}

/// Tells the run-time library, when the object is loaded, which memory it wants the cores to work on.
pub fn memory_request(code: i32) -> crate::Function {
    let body = vec![crate::Stmt::call("oxf_acc_ask_for_memory", vec![Expr::i32(code)], crate::Returned::Nothing)];
    let symbol = format!(".memory{code}").into();
    crate::Function::new(symbol, crate::Linkage::Startup, Vec::new(), crate::Returned::Nothing, body)
}
