//! OpenACC directives and constructs. Of the `device_type` groups, only the clauses for the target remain.

use super::{
    Designator, Do, DoControl, Expr, Part, ProcedureKind, Program, ReduceOp, Stmt, StmtKind, SymbolId, Type, Visitor,
};
use oxfort_source::{Name, Span};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub enum AccStmt {
    Compute(Box<Compute>),
    Loop(Loop),
    Data(Data),
    Atomic(Atomic),
    Control(Control),
    Cache(Vec<Expr>),
}

/// A variable in a clause. A COMMON block has become its members.
#[derive(Clone, Debug)]
pub struct Item {
    /// A designator, with no vector subscript and no substring.
    pub variable: Expr,
    /// For messages, such as `grid%cells`.
    pub name: Name,
}

impl Item {
    pub fn designator(&self) -> &super::Designator {
        self.variable.as_designator().expect("a clause lists designators")
    }
}

/// A combined construct is a compute construct whose body is a [`Loop`], which has its `private` and `reduction`.
#[derive(Clone, Debug)]
pub struct Compute {
    pub kind: ComputeKind,
    pub is_combined: bool,
    pub condition: Option<Expr>,
    /// The condition of `self`.
    pub locally: Option<Expr>,
    pub queueing: Queueing,
    pub num_gangs: Vec<Expr>,
    pub num_workers: Option<Expr>,
    pub vector_length: Option<Expr>,
    pub default: Option<DefaultClause>,
    pub data: Vec<DataItem>,
    pub sharing: Sharing,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputeKind {
    Parallel,
    Serial,
    Kernels,
}

#[derive(Clone, Copy, Debug)]
pub struct DefaultClause {
    /// `default(present)` rather than `default(none)`.
    pub present: bool,
    pub span: Span,
}

/// The `async` and `wait` clauses, or the argument of a `wait` directive.
#[derive(Clone, Debug, Default)]
pub struct Queueing {
    /// `async` with no argument has the value of `acc_async_noval`.
    pub queue: Option<Expr>,
    pub waits: Vec<Wait>,
}

#[derive(Clone, Debug)]
pub struct Wait {
    pub device: Option<Expr>,
    /// Empty for every queue.
    pub queues: Vec<Expr>,
}

/// The variables of which each gang, worker or lane has its own copy.
#[derive(Clone, Debug, Default)]
pub struct Sharing {
    pub privates: Vec<Item>,
    pub firstprivates: Vec<Item>,
    pub reductions: Vec<(ReduceOp, Item)>,
}

#[derive(Clone, Debug)]
pub struct Data {
    pub kind: DataKind,
    pub condition: Option<Expr>,
    pub queueing: Queueing,
    /// `finalize` on `exit data`; `if_present` on `update` and `host_data`.
    pub lenient: bool,
    pub default: Option<DefaultClause>,
    pub items: Vec<DataItem>,
    pub body: Vec<Stmt>,
    /// The `end` directive of a construct.
    pub end: Span,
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

#[derive(Clone, Debug)]
pub struct DataItem {
    pub clause: DataClause,
    pub modifiers: Modifiers,
    pub item: Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataClause {
    Copy,
    CopyIn,
    CopyOut,
    Create,
    NoCreate,
    Present,
    DevicePtr,
    Attach,
    Detach,
    Delete,
    UpdateSelf,
    UpdateDevice,
    UseDevice,
    DeviceResident,
    Link,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        const ALWAYS_IN = 1;
        const ALWAYS_OUT = 1 << 1;
        const CAPTURE = 1 << 2;
        const READONLY = 1 << 3;
        const ZERO = 1 << 4;
    }
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub schedule: Schedule,
    pub sharing: Sharing,
    /// One DO construct. Unless the mode is `seq`, it is counted or concurrent.
    pub body: Box<Stmt>,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// `None` where the directive leaves it to the default.
    pub mode: Option<LoopMode>,
    /// From the outside in.
    pub levels: Vec<LevelClause>,
    /// The size of `gang(static:)`, unless it is `*`.
    pub chunk: Option<Expr>,
    /// How many tightly nested counted loops are scheduled as one. It is 1 for DO CONCURRENT.
    pub depth: usize,
    /// The sizes of `tile`, innermost loop first, with 0 for `*` and for a size that is not constant.
    pub tile: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopMode {
    Seq,
    Independent,
    Auto,
}

/// A `gang`, `worker` or `vector` clause.
#[derive(Clone, Debug)]
pub struct LevelClause {
    pub level: Level,
    /// The number of gangs, workers or lanes that it asks for.
    pub count: Option<Expr>,
    pub span: Span,
}

/// Levels of parallelism, from the inside out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Seq,
    Vector,
    Worker,
    /// With its dimension, from 1 to 3.
    Gang(u8),
}

/// What a `routine` directive says of a procedure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Routine {
    pub level: Level,
    /// The linker's name for it on a device other than the host.
    pub bind: Option<String>,

    #[serde(skip)]
    pub span: Span,
}

/// One indivisible access to `target`, a numeric or logical scalar.
#[derive(Clone, Debug)]
pub struct Atomic {
    pub condition: Option<Expr>,
    pub target: Expr,
    pub change: Change,
    pub capture: Option<Capture>,
}

#[derive(Clone, Debug)]
pub enum Change {
    None,
    /// The value has the target's type.
    Write(Expr),
    /// Each step takes the result of the one before, and the first takes the target's value.
    Update(Vec<UpdateStep>),
}

#[derive(Clone, Debug)]
pub struct UpdateStep {
    /// Also subtraction or division.
    pub op: ReduceOp,
    /// The type that both operands are converted to.
    pub ty: Type,
    pub operand: Expr,
    /// Whether `operand` stands on the left.
    pub is_reversed: bool,
}

#[derive(Clone, Debug)]
pub struct Capture {
    pub variable: Expr,
    /// Whether it gets the value after the change.
    pub is_after: bool,
}

/// `init`, `shutdown` or `set`.
#[derive(Clone, Debug)]
pub struct Control {
    pub kind: ControlKind,
    pub condition: Option<Expr>,
    /// The values of `acc_device_t` that it applies to.
    pub device_types: Vec<i32>,
    pub device_num: Option<Expr>,
    pub default_async: Option<Expr>,
}

/// The values of `acc_device_t`.
pub mod device_type {
    pub const CURRENT: i32 = -1;
    pub const DEFAULT: i32 = 1;
    pub const HOST: i32 = 2;
    pub const NVIDIA: i32 = 5;
    pub const MULTICORE: i32 = 16;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlKind {
    Init,
    Shutdown,
    Set,
}

impl std::fmt::Display for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Level::Seq => write!(formatter, "seq"),
            Level::Vector => write!(formatter, "vector"),
            Level::Worker => write!(formatter, "worker"),
            Level::Gang(1) => write!(formatter, "gang"),
            Level::Gang(dim) => write!(formatter, "gang(dim:{dim})"),
        }
    }
}

impl Program {
    /// A designator without its subscripts, such as `grid%cells`.
    pub fn designator_name(&self, designator: &Designator) -> Name {
        let base = designator.symbol().map(|symbol| self[symbol].name.as_str());
        let components = designator.parts.iter().filter_map(|part| match part {
            Part::Component(component) => Some(self[*component].name.as_str()),
            _ => None,
        });
        base.into_iter().chain(components).collect::<Vec<_>>().join("%").into()
    }

    /// The `routine` directive that applies to a procedure.
    pub fn routine(&self, symbol: SymbolId) -> Option<&Routine> {
        let procedure = self[symbol].procedure()?;
        let by_name =
            || self.external_routines.get(&self[symbol].name).filter(|_| procedure.kind == ProcedureKind::External);
        self[procedure.interface].routine.as_ref().or_else(by_name)
    }
}

impl Sharing {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.privates.iter().chain(&self.firstprivates).chain(self.reductions.iter().map(|(_, item)| item))
    }
}

impl Compute {
    /// The variables of its `private`, `firstprivate` and `reduction` clauses, those that go to its loop included.
    pub fn copied_items(&self) -> impl Iterator<Item = &Item> {
        let inner = match &self.body[..] {
            [Stmt { kind: StmtKind::Acc(inner), .. }]
                if self.is_combined
                    && let AccStmt::Loop(inner) = &**inner =>
            {
                Some(inner)
            }
            _ => None,
        };
        self.sharing.items().chain(inner.into_iter().flat_map(|inner| inner.sharing.items()))
    }
}

impl Loop {
    /// The DO constructs that are scheduled as one, from the outside in.
    pub fn nest(&self) -> impl Iterator<Item = &Do> {
        tight_nest(&self.body).take(self.schedule.depth)
    }
}

/// The DO construct that `stmt` is, then each counted one that is all the body of the counted one before.
pub fn tight_nest(stmt: &Stmt) -> impl Iterator<Item = &Do> {
    fn as_do(stmt: &Stmt) -> Option<&Do> {
        if let StmtKind::Do(construct) = &stmt.kind { Some(construct) } else { None }
    }
    let is_counted = |construct: &Do| matches!(construct.control, DoControl::Counted(_));
    std::iter::successors(as_do(stmt), move |outer| match &outer.body[..] {
        [only] if is_counted(outer) => as_do(only).filter(|inner| is_counted(inner)),
        _ => None,
    })
}

impl Queueing {
    fn walk(&self, visitor: &mut impl Visitor) {
        visitor.exprs(&self.queue);
        visitor.exprs(self.waits.iter().flat_map(|wait| wait.device.iter().chain(&wait.queues)));
    }
}

impl AccStmt {
    /// Visits the expressions in the clauses, then the body.
    pub fn walk(&self, visitor: &mut impl Visitor) {
        match self {
            AccStmt::Compute(region) => {
                let sizes = [&region.condition, &region.locally, &region.num_workers, &region.vector_length];
                visitor.exprs(sizes.into_iter().flatten().chain(&region.num_gangs));
                region.queueing.walk(visitor);
                let data = region.data.iter().map(|data| &data.item);
                visitor.exprs(data.chain(region.sharing.items()).map(|item| &item.variable));
                visitor.stmts(&region.body);
            }
            AccStmt::Loop(Loop { schedule, sharing, body }) => {
                visitor.exprs(schedule.levels.iter().flat_map(|level| &level.count).chain(&schedule.chunk));
                visitor.exprs(sharing.items().map(|item| &item.variable));
                visitor.stmt(body);
            }
            AccStmt::Data(data) => {
                visitor.exprs(data.condition.iter().chain(data.items.iter().map(|data| &data.item.variable)));
                data.queueing.walk(visitor);
                visitor.stmts(&data.body);
            }
            AccStmt::Atomic(atomic) => {
                visitor.exprs(&atomic.condition);
                match &atomic.change {
                    Change::None => {}
                    Change::Write(value) => visitor.expr(value),
                    Change::Update(steps) => visitor.exprs(steps.iter().map(|step| &step.operand)),
                }
                visitor.expr(&atomic.target);
                visitor.exprs(atomic.capture.iter().map(|capture| &capture.variable));
            }
            AccStmt::Control(control) => {
                visitor.exprs([&control.condition, &control.device_num, &control.default_async].into_iter().flatten())
            }
            AccStmt::Cache(items) => visitor.exprs(items),
        }
    }
}
