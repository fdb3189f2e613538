//! Whether a loop's body can run as lanes, and how much work it is.

use oxfort_ir::visit::Visit;
use oxfort_ir::{Alias, Block, Expr, Label, Loop, Op, Place, Stmt, Storage, Type, VarId, Variables, declared_in};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Role, Shape, Shapes, UNIFORM, holder};

/// How many other operations take as long as a division or a root.
const DIVISION: usize = 18;

#[derive(Default)]
pub struct Work {
    /// Those that differ between lanes, and the accesses to memory.
    pub operations: usize,
    /// The time of the divisions and roots among them, in other operations.
    pub dividing: usize,
    /// An elementary function is a long chain of operations that wait for each other.
    pub has_function: bool,
    pub has_loop: bool,
    /// The loop's accumulators, and the reals that inner loops update.
    pub carried: FxHashSet<VarId>,
    /// The size of the widest real, and at least 4.
    pub widest: u64,
    /// The size of one lane's arrays.
    pub bytes: u64,
}

/// `None` if it cannot.
pub fn of<'a>(vars: &'a Variables, counted: &Loop) -> Option<(Shapes<'a>, Work)> {
    let step = counted.step.as_int()?.try_into().ok().filter(|step: &i64| (1..1 << 20).contains(&step.abs()))?;
    let mut shapes = Shapes::new(vars, counted.index, step);
    shapes.roles.extend(counted.accumulators.iter().map(|it| (it.var, Role::Mutable)));
    let (mentioned, ended, ahead, units, depth) = Default::default();
    let (own, work) = (declared_in(&counted.body).into_iter().collect(), Work { widest: 4, ..Work::default() });
    let is_possible =
        vars[counted.index].storage == Storage::Automatic && matches!(counted.first.ty(), Type::I32 | Type::I64);
    let mut survey = Survey { shapes, work, own, mentioned, ended, ahead, units, depth, is_possible };
    counted.accumulators.iter().filter_map(|it| vars[it.var].scalar()).for_each(|ty| survey.see(ty));
    survey.work.carried.extend(counted.accumulators.iter().map(|it| it.var));
    survey.block(&counted.body);
    survey.work.bytes = survey.units.keys().filter_map(|&var| Some(vars[var].layout()?.0)).sum();
    survey.is_possible.then_some((survey.shapes, survey.work))
}

struct Survey<'a> {
    shapes: Shapes<'a>,
    work: Work,
    own: FxHashSet<VarId>,
    /// The variables that have been used, and the indices of the loops that have ended. An index has a value only in its
    /// loop.
    mentioned: FxHashSet<VarId>,
    ended: FxHashSet<VarId>,
    /// The labels further on in the enclosing blocks.
    ahead: Vec<Label>,
    /// The size of every access to each array of the loop's own.
    units: FxHashMap<VarId, u64>,
    /// How many inner loops enclose this point.
    depth: usize,
    is_possible: bool,
}

impl Survey<'_> {
    fn see(&mut self, ty: Type) {
        self.is_possible &= !matches!(ty.part(), Type::I128 | Type::F80 | Type::F128);
        if ty.is_floating() {
            self.work.widest = self.work.widest.max(ty.part().size());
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
                self.is_possible &= !self.ended.contains(&var);
            }
            _ => self.is_possible &= ty != Type::Bool || self.shapes.is_register(place),
        }
        self.work.operations += usize::from(!self.shapes.is_register(place));
        self.place(place);
    }

    fn repeat(&mut self, body: &Block) {
        self.work.has_loop = true;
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
        self.ended.insert(inner.index);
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
                self.work.operations += 1;
                self.work.dividing += if matches!(op, Op::Div | Op::Sqrt) { DIVISION } else { 0 };
                self.work.has_function |= op.is_elementary();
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
                    self.work.carried.insert(var);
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
