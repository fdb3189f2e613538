//! Whether a loop can run as lanes, and as how many.

use oxfort_ir::visit::Visit;
use oxfort_ir::{Alias, Block, Expr, Label, Loop, Op, Order, Place, Stmt, Storage, Type, VarId, declared_in};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cost;
use super::shape::{Role, Shape, Shapes, UNIFORM, holder};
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

pub struct Plan<'a> {
    pub shapes: Shapes<'a>,
    /// The lanes of a register.
    pub narrow: u32,
    /// The lanes of a strip that runs with no mask. `None` if all strips are narrow, to save code.
    pub wide: Option<u32>,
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
            widest: 4,
            operations: 0,
            is_possible: vars[counted.index].storage == Storage::Automatic
                && matches!(counted.first.ty(), Type::I32 | Type::I64),
        };
        counted.accumulators.iter().for_each(|it| survey.see(vars[it.var].scalar().unwrap_or(Type::I128)));
        survey.block(&counted.body);
        let Survey { shapes, units, widest, operations, is_possible, .. } = survey;
        let narrow = (simd.bytes() / widest) as u32;
        let registers = match operations {
            0..FOR_FOUR_REGISTERS => 4,
            FOR_FOUR_REGISTERS..FOR_TWO_REGISTERS => 2,
            _ => 1,
        };
        let bytes: u64 = units.keys().filter_map(|&var| Some(vars[var].layout()?.0)).sum();
        if !is_possible || operations > MOST_OPERATIONS || bytes > MOST_BYTES / u64::from(narrow * registers) {
            return None;
        }
        let cost = cost::if_less(b, &shapes, counted, narrow)?;
        // Only AVX-512 masks an access at no cost.
        let wide = (registers > 1 || simd < Simd::Avx512).then_some(narrow * registers);
        Some(Plan { shapes, narrow, wide, cost })
    }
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

    fn inner(&mut self, inner: &Loop) {
        self.walk_exprs([&inner.first, &inner.last, &inner.step]);
        self.is_possible &= self.own.contains(&inner.index) && self.shapes.of(&inner.step) == UNIFORM;
        self.is_possible &= self.mentioned.insert(inner.index);
        self.shapes.define(inner.index, &inner.first);
        self.block(&inner.body);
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
                self.operations += if op.is_elementary() { FOR_FOUR_REGISTERS } else { 1 };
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
                // Iterations that take turns with one place cannot run together.
                self.is_possible &= match self.shapes.role(place) {
                    Some(role) => !matches!(role, Role::Fixed(_)),
                    None => self.shapes.of_address(place) != UNIFORM,
                };
            }
            Stmt::If { .. } | Stmt::Repeat(_) => self.walk_stmt(stmt),
            Stmt::Loop(inner) => self.inner(inner),
            Stmt::Label(_) => drop(self.ahead.pop()),
            Stmt::Goto(label) => self.is_possible &= self.ahead.contains(label),
            _ => self.is_possible = false,
        }
    }
}
