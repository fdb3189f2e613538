//! Whether a loop can run as lanes, and as how many.

use oxfort_ir::visit::{Exprs, Visit, any_stmt};
use oxfort_ir::{
    Accumulator, Alias, Block, Expr, Label, Loop, Op, Order, Place, ReduceOp, Stmt, Storage, Type, VarId, declared_in,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cost;
use super::shape::{Role, Shape, Shapes, UNIFORM, holder};
use super::strips::Output;
use crate::function::Body;
use crate::target::Simd;

/// A bigger body would take too long to compile.
const MOST_OPERATIONS: usize = 20_000;
/// The stack space for all the lanes' arrays.
const MOST_BYTES: u64 = 2 << 20;
/// A body with fewer operations than these gets two registers' worth of lanes, or four, so that the processor has
/// other work while each waits for the last.
const FOR_TWO_REGISTERS: usize = 400;
const FOR_FOUR_REGISTERS: usize = 60;

/// In operations of other kinds, loads included.
const DIVISION: usize = 18;

pub struct Plan<'a> {
    pub shapes: Shapes<'a>,
    /// The lanes of a register.
    pub narrow: u32,
    /// The lanes of a strip that runs with no mask. `None` if all strips are narrow, to save code.
    pub wide: Option<u32>,
    /// What the wide strips of a short body store on cache lines.
    pub output: Option<Output>,
    /// The divider has more to do than the other units.
    pub multiplies_roots: bool,
    /// The time of an iteration, in the units of [`cost`].
    pub cost: f64,
}

impl<'a> Plan<'a> {
    /// `None` leaves the loop to LLVM.
    pub fn of(b: &Body<'a, '_>, counted: &Loop) -> Option<Plan<'a>> {
        let simd = b.simd.filter(|&simd| simd >= Simd::Avx2 && counted.order == Order::Vector)?;
        let step = counted.step.as_int()?.try_into().ok().filter(|step: &i64| (1..1 << 20).contains(&step.abs()))?;
        let vars = &b.unit.module.vars;
        let mut shapes = Shapes::new(vars, counted.index, step);
        shapes.roles.extend(counted.accumulators.iter().map(|it| (it.var, Role::Mutable)));
        let mut survey = Survey {
            shapes,
            own: declared_in(&counted.body).into_iter().collect(),
            mentioned: FxHashSet::default(),
            counted: FxHashSet::default(),
            ahead: Vec::new(),
            units: FxHashMap::default(),
            depth: 0,
            carried: FxHashSet::default(),
            has_function: false,
            dividing: 0,
            widest: 4,
            operations: 0,
            is_possible: vars[counted.index].storage == Storage::Automatic
                && matches!(counted.first.ty(), Type::I32 | Type::I64),
        };
        counted.accumulators.iter().for_each(|it| survey.see(vars[it.var].scalar().unwrap_or(Type::I128)));
        survey.block(&counted.body);
        let Survey { dividing, has_function, shapes, units, carried, widest, operations, is_possible, .. } = survey;
        let narrow = (simd.bytes() / widest) as u32;
        let registers = match if has_function { operations / 3 } else { operations } {
            0..FOR_FOUR_REGISTERS => 4,
            FOR_FOUR_REGISTERS..FOR_TWO_REGISTERS => 2,
            _ => 1,
        };
        // What inner loops carry should stay in registers.
        let room = if simd == Simd::Avx512 { 24 } else { 12 } / carried.len().max(1);
        let registers = registers.min(1 << room.max(1).ilog2());
        let bytes: u64 = units.keys().filter_map(|&var| Some(vars[var].layout()?.0)).sum();
        if !is_possible || operations > MOST_OPERATIONS || bytes > MOST_BYTES / u64::from(narrow * registers) {
            return None;
        }
        let cost = cost::if_less(b, &shapes, counted, narrow)?;
        // Only AVX-512 masks an access at no cost.
        let wide = (registers > 1 || simd < Simd::Avx512).then_some(narrow * registers);
        let output = (registers == 4 && operations < FOR_FOUR_REGISTERS && !has_function)
            .then(|| output(&shapes, counted, widest))
            .flatten();
        // Serial code may have changed the rounding mode.
        let multiplies_roots = simd == Simd::Avx512 && b.is_routine && dividing > operations && !has_function;
        Some(Plan { multiplies_roots, shapes, narrow, wide, output, cost })
    }
}

/// The first array of elements of `size` that a body with no loops or jumps stores to in order.
fn output(shapes: &Shapes, counted: &Loop, size: u64) -> Option<Output> {
    // Where strips start would decide how a sum is rounded, and addresses change from run to run.
    let is_rounded = |it: &Accumulator| {
        matches!(it.op, ReduceOp::Add | ReduceOp::Mul) && shapes.vars[it.var].scalar().is_some_and(Type::is_floating)
    };
    let mut is_loop = |stmt: &Stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Repeat(_) | Stmt::Goto(_) | Stmt::Bind(..));
    if counted.accumulators.iter().any(is_rounded) || any_stmt(&counted.body, &mut is_loop) {
        return None;
    }
    let is_next = |place: &Place, ty: Type| {
        let is_own = |var| var != counted.index && shapes.roles.contains_key(&var);
        ty.size() == size
            && shapes.of_address(place) == Shape::Linear(size as i64)
            && !place.clone().address().mentions(is_own)
    };
    let place = counted.body.iter().find_map(|stmt| match stmt {
        Stmt::Store(place, value) if is_next(place, value.ty()) => Some(place.clone()),
        _ => None,
    })?;
    let mut is_only_written = true;
    Exprs(|expr: &Expr| is_only_written &= !matches!(expr, Expr::Load(_, read) if read.parent() == place.parent()))
        .block(&counted.body);
    Some(Output { place, size, is_only_written })
}

struct Survey<'a> {
    shapes: Shapes<'a>,
    own: FxHashSet<VarId>,
    /// The variables that have been used, and the indices of the loops that have ended. An index has a value only in its
    /// loop.
    mentioned: FxHashSet<VarId>,
    counted: FxHashSet<VarId>,
    /// The labels further on in the enclosing blocks.
    ahead: Vec<Label>,
    /// The size of every access to each array of the loop's own.
    units: FxHashMap<VarId, u64>,
    /// How many inner loops enclose this point, and the reals that they update.
    depth: usize,
    carried: FxHashSet<VarId>,
    /// An elementary function is a long chain of operations that wait for each other.
    has_function: bool,
    /// How many other operations take as long as the divisions and roots.
    dividing: usize,
    widest: u64,
    operations: usize,
    is_possible: bool,
}

impl Survey<'_> {
    fn see(&mut self, ty: Type) {
        self.is_possible &= !matches!(ty.part(), Type::I128 | Type::F80 | Type::F128);
        if ty.is_floating() {
            self.widest = self.widest.max(ty.part().size());
        }
    }

    fn access(&mut self, place: &Place, ty: Type) {
        self.see(ty);
        match (self.shapes.role(place), holder(place)) {
            (Some(Role::Array), Some(var)) => {
                self.is_possible &=
                    ty != Type::Bool && *self.units.entry(var).or_insert(ty.part().size()) == ty.part().size();
            }
            (Some(_), Some(var)) => {
                self.is_possible &= *place == Place::Var(var) && self.shapes.vars[var].scalar() == Some(ty);
                self.is_possible &= !self.counted.contains(&var);
            }
            _ => self.is_possible &= ty != Type::Bool || self.shapes.is_register(place),
        }
        self.operations += usize::from(!self.shapes.is_register(place));
        self.place(place);
    }

    fn repeat(&mut self, body: &Block) {
        self.depth += 1;
        self.block(body);
        self.depth -= 1;
    }

    fn inner(&mut self, inner: &Loop) {
        self.walk_exprs([&inner.first, &inner.last, &inner.step]);
        self.is_possible &= self.own.contains(&inner.index) && self.shapes.of(&inner.step) == UNIFORM;
        self.is_possible &= self.mentioned.insert(inner.index);
        self.shapes.define(inner.index, &inner.first);
        self.repeat(&inner.body);
        self.counted.insert(inner.index);
    }
}

impl Visit for Survey<'_> {
    fn var(&mut self, var: &VarId) {
        self.is_possible &= self.shapes.vars[*var].alias != Alias::Volatile;
        self.mentioned.insert(*var);
    }

    fn place(&mut self, place: &Place) {
        match place {
            Place::Owned(holder) => self.access(holder, Type::Ptr),
            _ => self.walk_place(place),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            _ if !self.is_possible => return,
            Expr::Load(ty, place) => return self.access(place, *ty),
            Expr::Address(place) => self.is_possible &= self.shapes.role(place).is_none(),
            Expr::Op(op, ty, operands) if self.shapes.of(expr) == Shape::Varying => {
                [*ty, operands[0].ty()].into_iter().for_each(|ty| self.see(ty));
                self.operations += 1;
                self.dividing += if matches!(op, Op::Div | Op::Sqrt) { DIVISION } else { 0 };
                self.has_function |= op.is_elementary();
                self.is_possible &= match op {
                    Op::PowInt if ty.is_real() => self.shapes.of(&operands[1]) == UNIFORM,
                    Op::PowInt => operands[1].as_int().is_some_and(|exponent| exponent >= 0),
                    _ => !(ty.is_complex() && (op.is_elementary() || *op == Op::Sqrt)),
                };
            }
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn block(&mut self, block: &Block) {
        let label = |stmt: &Stmt| if let Stmt::Label(label) = stmt { Some(*label) } else { None };
        self.ahead.extend(block.iter().rev().filter_map(label));
        self.walk_block(block);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::At(_) => {}
            Stmt::Declare(var) => {
                let role = if self.shapes.vars[*var].scalar().is_some() { Role::Mutable } else { Role::Array };
                self.shapes.roles.insert(*var, role);
            }
            Stmt::Let(var, value) => {
                self.expr(value);
                self.see(value.ty());
                self.shapes.define(*var, value);
            }
            Stmt::Bind(_, address) => {
                self.expr(address);
                self.is_possible &= self.shapes.of(address) == UNIFORM;
            }
            Stmt::Store(place, value) => {
                self.expr(value);
                self.access(place, value.ty());
                if let Place::Var(var) = *place
                    && self.depth > 0
                    && value.ty().is_floating()
                    && value.mentions(|other| other == var)
                {
                    self.carried.insert(var);
                }
                // Iterations that take turns with one place cannot run together.
                self.is_possible &= match self.shapes.role(place) {
                    Some(role) => !matches!(role, Role::Fixed(_)),
                    None => self.shapes.of_address(place) != UNIFORM,
                };
            }
            Stmt::If { .. } => self.walk_stmt(stmt),
            Stmt::Repeat(body) => self.repeat(body),
            Stmt::Loop(inner) => self.inner(inner),
            Stmt::Label(_) => drop(self.ahead.pop()),
            Stmt::Goto(label) => self.is_possible &= self.ahead.contains(label),
            _ => self.is_possible = false,
        }
    }
}
