//! Statements.

use crate::{Expr, Location, Place, Record, ReduceOp, Type, VarId, acc};

pub type Block = Vec<Stmt>;

/// A position that [`Stmt::Goto`] can jump to. Unique in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub u32);

/// Every variable that is neither static nor a parameter is declared by one `Declare`, `Let`, `Bind` or
/// `Temporary`. Where that stands decides who owns it: one declared in a parallel loop is private to the iteration.
#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    /// Declares an automatic variable, with an undefined value.
    Declare(VarId),
    /// Declares an automatic scalar whose value never changes and whose address is never taken.
    Let(VarId, Expr),
    /// Declares a reference variable as a name for the storage at an address. Bound to the address of a place,
    /// it aliases as that place does; otherwise as its [`crate::Alias`] says.
    Bind(VarId, Expr),
    /// Declares a reference variable with this many (`I64`, not negative) bytes of its own, aligned for any type,
    /// until control leaves the block that holds this statement. No jump may pass over it into the rest of that
    /// block. A pass chooses stack or heap. Not in the outlined stage.
    Temporary(VarId, Expr),
    Store(Place, Expr),
    /// Copies `bytes` (`I64`) bytes; the two sides may overlap.
    Copy {
        to: Place,
        from: Place,
        bytes: Expr,
    },
    /// Sets `bytes` (`I64`) bytes to `byte` (`I8`).
    Fill {
        to: Place,
        byte: Expr,
        bytes: Expr,
    },
    Call(Box<Call>),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    /// Runs the case that holds the integer `value`. Cases do not overlap.
    Switch {
        value: Expr,
        cases: Vec<Case>,
        default: Block,
    },
    Loop(Box<Loop>),
    /// Runs its body again and again, until a jump leaves it.
    Repeat(Block),
    Label(Label),
    /// Jumps to any label of the function that is not inside a `Scope` or a counted loop that the jump is outside.
    /// RETURN, EXIT and CYCLE are jumps too.
    Goto(Label),
    /// Control never comes here, as after a call that does not return.
    Unreachable,
    /// The source position of the statements that follow, for debuggers.
    At(Location),
    Atomic(Box<Atomic>),
    /// Runs `cleanup` whenever control leaves `body`, at its end or by a jump. Not in the outlined stage.
    Scope {
        body: Block,
        cleanup: Block,
    },
    /// Only in the high stage.
    Forall(Box<Forall>),
    /// Not in the outlined stage.
    Compute(Box<acc::Compute>),
    /// Not in the outlined stage.
    Data(Box<acc::Data>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Inclusive ranges.
    pub ranges: Vec<(i128, i128)>,
    pub body: Block,
}

/// A call by the C convention. The signature is that of the arguments, so callees need no declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Expr,
    pub args: Vec<Arg>,
    pub result: Returned,
    /// The callee writes nothing but its result and what its arguments point to.
    pub pure: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Value(Expr),
    /// A structure, by value.
    Record(Record, Place),
    /// The frame of an internal procedure's host. Only the passes make these.
    Chain(Expr),
}

/// What a function gives back, and where: in a [`Call`] the place that receives it, and in a
/// [`crate::Function`] the place that is read after the body has run.
#[derive(Clone, Debug, PartialEq)]
pub enum Returned {
    Nothing,
    Value(Type, Place),
    Record(Record, Place),
}

/// Fortran's counted DO. The bounds have the index's type and are evaluated once. If no jump leaves the loop,
/// the index ends one step past its last value.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// An integer scalar, declared outside the loop, with any storage.
    pub index: VarId,
    pub first: Expr,
    pub last: Expr,
    pub step: Expr,
    pub order: Order,
    /// Scalars whose updates may be reassociated, such as the accumulator of SUM.
    pub accumulators: Vec<Accumulator>,
    /// Not in the outlined stage.
    pub directive: Option<Box<acc::LoopDirective>>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Sequential,
    /// No iteration touches memory that another writes, apart from scalar variables and variables declared in the body.
    Independent,
    /// Independent, and to be run as SIMD lanes. Only the passes make these.
    Vector,
    /// Sequential, and too seldom run or too short to be worth vectorising or unrolling. Only the passes make these.
    Cold,
}

impl Order {
    pub fn is_independent(self) -> bool {
        matches!(self, Order::Independent | Order::Vector)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accumulator {
    pub op: ReduceOp,
    pub var: VarId,
}

/// One dimension of an iteration space: `index`, an `I64` scalar that the node declares, runs from 0 up to `extent`.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub index: VarId,
    pub extent: Expr,
}

/// An array assignment, WHERE assignment or FORALL assignment: a shape and an element function. It acts as if every
/// element were computed before any is stored; a pass proves that no temporary is needed, or makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Forall {
    /// The fastest-varying dimension comes first. Extents do not depend on the indices.
    pub dimensions: Vec<Dimension>,
    /// Elements for which this is false are skipped. It may use the indices, but nothing from `compute`.
    pub mask: Option<Expr>,
    /// Computes one element, for `source` and `target` to use. It writes only variables that it declares.
    pub compute: Block,
    pub target: Place,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Value(Expr),
    /// This many (`I64`) bytes of a place. The count is the same for all elements, and uses nothing from `compute`.
    Bytes(Place, Expr),
}

/// One indivisible access to a scalar, with no ordering of other accesses.
#[derive(Clone, Debug, PartialEq)]
pub struct Atomic {
    pub target: Place,
    /// An automatic scalar of the target's type, declared before. It holds the value that the target had, both in
    /// `update` and afterwards.
    pub old: VarId,
    /// The new value, which may be evaluated more than once. `None` only reads.
    pub update: Option<Expr>,
}

impl Stmt {
    /// A call of the function named `callee`.
    pub fn call(callee: &str, args: Vec<Expr>, result: Returned) -> Stmt {
        let args = args.into_iter().map(Arg::Value).collect();
        Stmt::Call(Box::new(Call { callee: Expr::symbol(callee), args, result, pure: false }))
    }

    /// A conditional with no other branch.
    pub fn when(condition: Expr, then: Block) -> Stmt {
        Stmt::If { condition, then, otherwise: Block::new() }
    }

    /// Whether it only declares a variable or marks a position, and so changes no value.
    pub fn is_quiet(&self) -> bool {
        self.declared().is_some() || matches!(self, Stmt::At(_))
    }

    /// The variable that this statement itself declares.
    pub fn declared(&self) -> Option<VarId> {
        match self {
            Stmt::Declare(var) | Stmt::Let(var, _) | Stmt::Bind(var, _) | Stmt::Temporary(var, _) => Some(*var),
            _ => None,
        }
    }
}

impl Returned {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Returned::Nothing => None,
            Returned::Value(_, place) | Returned::Record(_, place) => Some(place),
        }
    }
}

impl Loop {
    pub fn new(index: VarId, first: Expr, last: Expr, step: Expr, order: Order, body: Block) -> Loop {
        Loop { index, first, last, step, order, accumulators: Vec::new(), directive: None, body }
    }

    /// A loop whose `I64` index runs from 0 up to `count`.
    pub fn counting(index: VarId, count: Expr, order: Order, body: Block) -> Loop {
        Loop::new(index, Expr::i64(0), count - Expr::i64(1), Expr::i64(1), order, body)
    }

    /// The number of iterations, as an `I64` that is not negative.
    pub fn trips(&self) -> Expr {
        let [first, last, step] = [&self.first, &self.last, &self.step].map(|bound| bound.clone().convert(Type::I64));
        ((last - first + step.clone()) / step).max(Expr::i64(0))
    }

    /// Whether its bounds are constant, and give no more iterations than `count`.
    pub fn has_at_most(&self, count: i128) -> bool {
        self.trips().as_int().is_some_and(|trips| trips <= count)
    }
}

impl From<Loop> for Stmt {
    fn from(counted: Loop) -> Stmt {
        Stmt::Loop(Box::new(counted))
    }
}

/// The labels outside `block` that it jumps to, each once.
pub fn exits(block: &[Stmt]) -> Vec<Label> {
    let (mut targets, mut skipped) = (Vec::new(), rustc_hash::FxHashSet::default());
    crate::visit::each_stmt(block, &mut |stmt| match stmt {
        Stmt::Label(label) => skipped.extend([*label]),
        Stmt::Goto(label) => targets.push(*label),
        _ => {}
    });
    targets.retain(|&label| skipped.insert(label));
    targets
}

/// The variables that are declared in `block`, at any depth.
pub fn declared_in(block: &[Stmt]) -> Vec<VarId> {
    fn reduction_indices(reductions: &[acc::Reduction]) -> impl Iterator<Item = VarId> {
        let parts = reductions.iter().flat_map(|reduction| &reduction.parts);
        parts.flat_map(|part| &part.dimensions).map(|dimension| dimension.index)
    }
    let mut vars = Vec::new();
    crate::visit::each_stmt(block, &mut |stmt| match stmt {
        Stmt::Forall(forall) => vars.extend(forall.dimensions.iter().map(|dimension| dimension.index)),
        Stmt::Compute(region) => vars.extend(reduction_indices(&region.reductions)),
        Stmt::Loop(counted) => {
            vars.extend(counted.directive.iter().flat_map(|directive| reduction_indices(&directive.reductions)));
        }
        _ => vars.extend(stmt.declared()),
    });
    vars
}
