//! The table of OpenACC 3.4's directives and clauses. The parser reads the spellings and shapes, and the checker
//! the rest.

use crate::ast::AccKind;
use crate::ast::ClauseKind::{self, *};

/// A set of clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clauses(u64);

impl Clauses {
    pub const NONE: Clauses = Clauses(0);

    pub const fn of(kinds: &[ClauseKind]) -> Clauses {
        Clauses::NONE.and(kinds)
    }

    const fn and(self, kinds: &[ClauseKind]) -> Clauses {
        match kinds {
            [] => self,
            [first, rest @ ..] => Clauses(self.0 | 1 << *first as u32).and(rest),
        }
    }

    const fn union(self, other: Clauses) -> Clauses {
        Clauses(self.0 | other.0)
    }

    pub const fn contains(self, kind: ClauseKind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = ClauseKind> {
        CLAUSES.iter().map(|clause| clause.kind).filter(move |&kind| self.contains(kind))
    }
}

/// What a directive applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Association {
    /// The statements up to its `end` directive.
    Block,
    /// The DO loop that follows.
    Loop,
    /// The one or two assignments that follow.
    Atomic,
    /// Nothing: it is a statement of its own.
    Executable,
    /// Nothing: it stands in a specification part.
    Declarative,
}

pub struct Directive {
    pub kind: AccKind,
    pub name: &'static str,
    pub association: Association,
    /// What may follow the name.
    pub argument: Shape,
    pub allowed: Clauses,
    /// At least one of these must appear, unless the set is empty.
    pub required: Clauses,
    /// What may follow `device_type`. The set is empty where that clause begins no group.
    pub device_specific: Clauses,
}

/// What stands in the parentheses after a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    None,
    Expr,
    OptionalExpr,
    OptionalName,
    /// One of these words.
    Word(&'static [&'static str]),
    /// Variables, after any of these modifiers.
    Variables(&'static [&'static str]),
    Reduction,
    /// Values that may have one of these keywords.
    Sizes {
        keywords: &'static [&'static str],
        optional: bool,
    },
    Wait,
    DeviceTypes,
}

pub struct Clause {
    pub kind: ClauseKind,
    /// The spelling, then older ones.
    pub names: &'static [&'static str],
    pub argument: Shape,
    /// Whether it may appear more than once on a directive, or in one `device_type` group.
    pub repeatable: bool,
}

const DATA: Clauses = Clauses::of(&[Copy, Copyin, Copyout, Create, NoCreate, Present, Deviceptr, Attach]);
const QUEUES: Clauses = Clauses::of(&[Async, Wait]);
const SIZES: Clauses = Clauses::of(&[NumGangs, NumWorkers, VectorLength]);
const COMPUTE: Clauses = DATA.union(QUEUES).and(&[DeviceType, If, SelfClause, Default]);
const SERIAL: Clauses = COMPUTE.and(&[Private, Firstprivate, Reduction]);
const SCHEDULE: Clauses = Clauses::of(&[Collapse, Gang, Worker, Vector, Seq, Independent, Auto, Tile]);
const LOOP: Clauses = SCHEDULE.and(&[DeviceType, Private, Reduction, Shortloop]);
const LEVELS: Clauses = Clauses::of(&[Gang, Worker, Vector, Seq, Bind]);
const DECLARE: Clauses = Clauses::of(&[Copy, Copyin, Copyout, Create, Present, Deviceptr, DeviceResident, Link]);
const DEVICE: Clauses = Clauses::of(&[DeviceType, DeviceNum]);

const fn directive(kind: AccKind, name: &'static str, association: Association, allowed: Clauses) -> Directive {
    let (required, device_specific) = (Clauses::NONE, Clauses::NONE);
    Directive { kind, name, association, argument: Shape::None, allowed, required, device_specific }
}

impl Directive {
    const fn requiring(self, required: Clauses) -> Directive {
        Directive { required, allowed: self.allowed.union(required), ..self }
    }

    const fn per_device(self, device_specific: Clauses) -> Directive {
        Directive { device_specific, allowed: self.allowed.union(device_specific).and(&[DeviceType]), ..self }
    }

    const fn taking(self, argument: Shape) -> Directive {
        Directive { argument, ..self }
    }
}

/// In the order of [`AccKind`].
pub static DIRECTIVES: [Directive; 20] = {
    use AccKind as K;
    use Association::{Atomic, Block, Declarative, Executable, Loop};
    const LAUNCH: Clauses = QUEUES.union(SIZES);
    [
        directive(K::Parallel, "parallel", Block, SERIAL).per_device(LAUNCH),
        directive(K::Serial, "serial", Block, SERIAL).per_device(QUEUES),
        directive(K::Kernels, "kernels", Block, COMPUTE).per_device(LAUNCH),
        directive(K::ParallelLoop, "parallel loop", Loop, SERIAL.union(LOOP)).per_device(LAUNCH.union(SCHEDULE)),
        directive(K::SerialLoop, "serial loop", Loop, SERIAL.union(LOOP)).per_device(QUEUES.union(SCHEDULE)),
        directive(K::KernelsLoop, "kernels loop", Loop, COMPUTE.union(LOOP)).per_device(LAUNCH.union(SCHEDULE)),
        directive(K::Loop, "loop", Loop, LOOP).per_device(SCHEDULE),
        directive(K::Data, "data", Block, Clauses::of(&[If])).requiring(DATA.and(&[Default])).per_device(QUEUES),
        directive(K::EnterData, "enter data", Executable, QUEUES.and(&[If]))
            .requiring(Clauses::of(&[Copyin, Create, Attach])),
        directive(K::ExitData, "exit data", Executable, QUEUES.and(&[If, Finalize]))
            .requiring(Clauses::of(&[Copyout, Delete, Detach])),
        directive(K::HostData, "host_data", Block, Clauses::of(&[If, IfPresent])).requiring(Clauses::of(&[UseDevice])),
        directive(K::Update, "update", Executable, Clauses::of(&[If, IfPresent]))
            .requiring(Clauses::of(&[SelfClause, Host, Device]))
            .per_device(QUEUES),
        directive(K::Wait, "wait", Executable, Clauses::of(&[Async, If])).taking(Shape::Wait),
        directive(K::Cache, "cache", Executable, Clauses::NONE).taking(Shape::Variables(&["readonly"])),
        directive(K::Atomic, "atomic", Atomic, Clauses::of(&[Read, Write, Update, Capture, If])),
        directive(K::Declare, "declare", Declarative, Clauses::NONE).requiring(DECLARE),
        directive(K::Routine, "routine", Declarative, Clauses::of(&[Nohost]))
            .per_device(LEVELS)
            .taking(Shape::OptionalName),
        directive(K::Init, "init", Executable, DEVICE.and(&[If])),
        directive(K::Shutdown, "shutdown", Executable, DEVICE.and(&[If])),
        directive(K::Set, "set", Executable, Clauses::of(&[If])).requiring(DEVICE.and(&[DefaultAsync])),
    ]
};

const fn once(kind: ClauseKind, names: &'static [&'static str], argument: Shape) -> Clause {
    Clause { kind, names, argument, repeatable: false }
}

const fn many(kind: ClauseKind, names: &'static [&'static str], argument: Shape) -> Clause {
    Clause { kind, names, argument, repeatable: true }
}

const VARIABLES: Shape = Shape::Variables(&[]);

/// In the order of [`ClauseKind`].
pub static CLAUSES: [Clause; 46] = [
    once(Async, &["async"], Shape::OptionalExpr),
    many(Attach, &["attach"], VARIABLES),
    once(Auto, &["auto"], Shape::None),
    once(Bind, &["bind"], Shape::Expr),
    once(Capture, &["capture"], Shape::None),
    once(Collapse, &["collapse"], Shape::Sizes { keywords: &["force"], optional: false }),
    many(
        Copy,
        &["copy", "pcopy", "present_or_copy"],
        Shape::Variables(&["always", "alwaysin", "alwaysout", "capture"]),
    ),
    many(
        Copyin,
        &["copyin", "pcopyin", "present_or_copyin"],
        Shape::Variables(&["always", "alwaysin", "capture", "readonly"]),
    ),
    many(
        Copyout,
        &["copyout", "pcopyout", "present_or_copyout"],
        Shape::Variables(&["always", "alwaysout", "capture", "zero"]),
    ),
    many(Create, &["create", "pcreate", "present_or_create"], Shape::Variables(&["capture", "zero"])),
    once(Default, &["default"], Shape::Word(&["none", "present"])),
    once(DefaultAsync, &["default_async"], Shape::Expr),
    many(Delete, &["delete"], VARIABLES),
    many(Detach, &["detach"], VARIABLES),
    many(Device, &["device"], VARIABLES),
    once(DeviceNum, &["device_num"], Shape::Expr),
    many(DeviceResident, &["device_resident"], VARIABLES),
    many(DeviceType, &["device_type", "dtype"], Shape::DeviceTypes),
    many(Deviceptr, &["deviceptr"], VARIABLES),
    once(Finalize, &["finalize"], Shape::None),
    many(Firstprivate, &["firstprivate"], VARIABLES),
    once(Gang, &["gang"], Shape::Sizes { keywords: &["num", "dim", "static"], optional: true }),
    many(Host, &["host"], VARIABLES),
    once(If, &["if"], Shape::Expr),
    once(IfPresent, &["if_present"], Shape::None),
    once(Independent, &["independent"], Shape::None),
    many(Link, &["link"], VARIABLES),
    many(NoCreate, &["no_create"], VARIABLES),
    once(Nohost, &["nohost"], Shape::None),
    once(NumGangs, &["num_gangs"], Shape::Sizes { keywords: &[], optional: false }),
    once(NumWorkers, &["num_workers"], Shape::Expr),
    many(Present, &["present"], VARIABLES),
    many(Private, &["private"], VARIABLES),
    once(Read, &["read"], Shape::None),
    many(Reduction, &["reduction"], Shape::Reduction),
    once(SelfClause, &["self"], Shape::OptionalExpr),
    once(Seq, &["seq"], Shape::None),
    once(Shortloop, &["shortloop"], Shape::None),
    once(Tile, &["tile"], Shape::Sizes { keywords: &[], optional: false }),
    once(Update, &["update"], Shape::None),
    many(UseDevice, &["use_device"], VARIABLES),
    once(Vector, &["vector"], Shape::Sizes { keywords: &["length"], optional: true }),
    once(VectorLength, &["vector_length"], Shape::Expr),
    many(Wait, &["wait"], Shape::Wait),
    once(Worker, &["worker"], Shape::Sizes { keywords: &["num"], optional: true }),
    once(Write, &["write"], Shape::None),
];

impl AccKind {
    pub fn info(self) -> &'static Directive {
        &DIRECTIVES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// `Parallel`, `Serial` or `Kernels`, for a compute construct or a combined one.
    pub fn compute(self) -> Option<AccKind> {
        match self {
            AccKind::Parallel | AccKind::ParallelLoop => Some(AccKind::Parallel),
            AccKind::Serial | AccKind::SerialLoop => Some(AccKind::Serial),
            AccKind::Kernels | AccKind::KernelsLoop => Some(AccKind::Kernels),
            _ => None,
        }
    }
}

impl ClauseKind {
    /// The clause as it is on `directive`: on `update`, `self` is another name for `host`.
    pub fn info(self, directive: AccKind) -> &'static Clause {
        &CLAUSES[if self == SelfClause && directive == AccKind::Update { Host } else { self } as usize]
    }

    pub fn name(self) -> &'static str {
        CLAUSES[self as usize].names[0]
    }
}

#[cfg(test)]
mod tests {
    use super::{CLAUSES, DIRECTIVES};

    #[test]
    fn rows_are_in_the_order_of_their_kinds() {
        assert!(DIRECTIVES.iter().enumerate().all(|(index, row)| row.kind as usize == index));
        assert!(CLAUSES.iter().enumerate().all(|(index, row)| row.kind as usize == index));
    }
}
