//! How code uses scalar variables: which it writes, which it reads first, and which it only accumulates into.

use std::collections::{BTreeMap, BTreeSet};

use oxfort_ir::visit::{Visit, each_stmt};
use oxfort_ir::{Arg, Block, Expr, Function, Label, Loop, Op, Place, ReduceOp, Stmt, Type, VarId, declared_in};
use rustc_hash::FxHashMap;

use super::Context;

pub type VarSet = BTreeSet<VarId>;

/// The use of one scalar by some code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// A statement names it as its target.
    pub assigned: bool,
    /// Its address is taken.
    pub addressed: bool,
    /// It may be written through that address.
    pub lent: bool,
    pub atomic: bool,
    /// Every mention is in an update by this operator.
    pub accumulation: Option<ReduceOp>,
}

impl Usage {
    pub fn may_change(&self) -> bool {
        self.assigned || self.lent || self.atomic
    }
}

/// The scalars that `block` mentions and does not declare.
pub fn usage(cx: Context, block: &Block) -> BTreeMap<VarId, Usage> {
    let mut survey = Survey { cx, found: BTreeMap::new() };
    survey.block(block);
    for var in declared_in(block) {
        survey.found.remove(&var);
    }
    survey.found
}

struct Survey<'a> {
    cx: Context<'a>,
    found: BTreeMap<VarId, Usage>,
}

impl Survey<'_> {
    fn note(&mut self, var: VarId, accumulation: Option<ReduceOp>, change: impl FnOnce(&mut Usage)) {
        if self.cx.vars[var].scalar().is_some() {
            let usage = self.found.entry(var).or_insert(Usage { accumulation, ..Usage::default() });
            usage.accumulation = usage.accumulation.filter(|&op| Some(op) == accumulation);
            change(usage);
        }
    }

    fn lend(&mut self, place: &Place, writes: bool) {
        if let Some(var) = place.root() {
            self.note(var, None, |usage| (usage.addressed, usage.lent) = (true, usage.lent || writes));
        }
        self.place(place);
    }
}

impl Visit for Survey<'_> {
    fn var(&mut self, var: &VarId) {
        self.note(*var, None, |_| {});
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Address(place) => self.lend(place, true),
            _ => self.walk_expr(expr),
        }
    }

    fn target(&mut self, place: &Place) {
        match place {
            Place::Var(var) => self.note(*var, None, |usage| usage.assigned = true),
            _ => self.lend(place, true),
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            _ if let Some(Update { var, op, terms }) = Update::of(stmt) => {
                self.note(var, Some(op), |usage| usage.assigned = true);
                self.walk_exprs(terms);
            }
            Stmt::Loop(counted) => {
                self.walk_exprs([&counted.first, &counted.last, &counted.step]);
                self.target(&counted.index.into());
                self.block(&counted.body);
            }
            Stmt::Atomic(atomic) => {
                self.target(&atomic.old.into());
                self.walk_exprs(&atomic.update);
                self.place(&atomic.target);
                atomic.target.root().into_iter().for_each(|var| self.note(var, None, |usage| usage.atomic = true));
            }
            Stmt::Call(call) => {
                self.expr(&call.callee);
                for (position, arg) in call.args.iter().enumerate() {
                    match arg {
                        Arg::Value(Expr::Address(place)) => {
                            self.lend(place, self.cx.facts.may_write(&call.callee, position));
                        }
                        Arg::Value(value) | Arg::Chain(value) => self.expr(value),
                        Arg::Record(_, place) => self.place(place),
                    }
                }
                call.result.place().into_iter().for_each(|place| self.target(place));
            }
            _ => self.walk_stmt(stmt),
        }
    }
}

/// A statement that combines a variable with other terms.
pub struct Update<'a> {
    pub var: VarId,
    pub op: ReduceOp,
    pub terms: Vec<&'a Expr>,
}

impl Update<'_> {
    /// Knows `s = s + x` in its many spellings, and `if (x > s) s = x`.
    pub fn of(stmt: &Stmt) -> Option<Update<'_>> {
        let mut terms = Vec::new();
        let (var, op) = match stmt {
            Stmt::Store(Place::Var(var), value) => (*var, chain(value, (*var, value.ty()), &mut terms)??),
            Stmt::If { condition, then, otherwise } if otherwise.is_empty() => {
                let mut effects = then.iter().filter(|stmt| !matches!(stmt, Stmt::At(_)));
                let (Some(Stmt::Store(Place::Var(var), value)), None) = (effects.next(), effects.next()) else {
                    return None;
                };
                terms.push(value);
                (*var, extremum(condition, *var, value)?)
            }
            _ => return None,
        };
        terms.iter().all(|term| !term.mentions(|other| other == var)).then_some(Update { var, op, terms })
    }
}

fn extremum(condition: &Expr, var: VarId, value: &Expr) -> Option<ReduceOp> {
    let Expr::Op(relation @ (Op::Gt | Op::Ge | Op::Lt | Op::Le), _, operands) = condition else { return None };
    let side = (0..2).find(|&side| operands[side] == *value && operands[1 - side].as_var() == Some(var))?;
    Some(if matches!(relation, Op::Gt | Op::Ge) == (side == 0) { ReduceOp::Max } else { ReduceOp::Min })
}

/// Whether converting an accumulator to `ty` loses nothing of it. An integer that becomes a `Bool` is a logical.
fn holds_all_of(ty: Type, accumulator: Type) -> bool {
    let is_as_wide = ty.part() >= accumulator.part() && (ty.is_complex() || !accumulator.is_complex());
    ty.is_floating() == accumulator.is_floating() && (is_as_wide || ty == Type::Bool)
}

/// Follows `expr` down to `var`, and gives the one operator on the way, if there is any.
fn chain<'a>(
    expr: &'a Expr,
    variable @ (var, declared): (VarId, Type),
    terms: &mut Vec<&'a Expr>,
) -> Option<Option<ReduceOp>> {
    let Expr::Op(op, ty, operands) = expr else { return (expr.as_var() == Some(var)).then_some(None) };
    let is_logical = operands[0].ty() == Type::Bool;
    let own = match op {
        Op::Paren => return chain(&operands[0], variable, terms),
        Op::Convert if holds_all_of(*ty, declared) => return chain(&operands[0], variable, terms),
        Op::Add | Op::Sub => ReduceOp::Add,
        Op::Mul => ReduceOp::Mul,
        Op::Max => ReduceOp::Max,
        Op::Min => ReduceOp::Min,
        Op::And if is_logical => ReduceOp::And,
        Op::Or if is_logical => ReduceOp::Or,
        Op::Eq if is_logical => ReduceOp::Eqv,
        Op::Ne if is_logical => ReduceOp::BitXor,
        Op::And => ReduceOp::BitAnd,
        Op::Or => ReduceOp::BitOr,
        Op::Xor => ReduceOp::BitXor,
        _ => return None,
    };
    let side = usize::from(*op != Op::Sub && operands[1].mentions(|other| other == var));
    terms.push(&operands[1 - side]);
    chain(&operands[side], variable, terms)?.is_none_or(|inner| inner == own).then_some(Some(own))
}

/// Those of `vars` whose values at the start of `block` it may read.
pub fn exposed(block: &Block, vars: &VarSet) -> VarSet {
    let mut flow = Flow::new(vars, &|_| false);
    flow.block(block);
    flow.exposed
}

/// The same, if each loop makes a trip. A program that sets a scratch scalar in an inner loop counts on that.
pub fn exposed_despite_loops(block: &Block, vars: &VarSet) -> VarSet {
    let mut flow = Flow { loops_run: true, ..Flow::new(vars, &|_| false) };
    flow.block(block);
    flow.exposed
}

/// Those of `vars` that `function` may read when nothing has set them since a loop that `spoils` accepts did.
pub fn outliving(function: &Function, vars: &VarSet, spoils: &dyn Fn(&Loop) -> bool) -> VarSet {
    let mut flow = Flow::new(vars, spoils);
    flow.function(function);
    flow.exposed
}

/// Follows which variables are sure to be set.
struct Flow<'a> {
    vars: &'a VarSet,
    spoils: &'a dyn Fn(&Loop) -> bool,
    loops_run: bool,
    /// `None` where control cannot come.
    set: Option<VarSet>,
    /// What is set at each label: by the jumps so far, or for good once the label is passed.
    labels: FxHashMap<Label, (bool, Option<VarSet>)>,
    /// Each assignment so far.
    assigned: Vec<VarId>,
    exposed: VarSet,
}

fn meet(a: Option<VarSet>, b: Option<VarSet>) -> Option<VarSet> {
    match (a, b) {
        (Some(a), Some(b)) => Some(&a & &b),
        (a, b) => a.or(b),
    }
}

impl<'a> Flow<'a> {
    fn new(vars: &'a VarSet, spoils: &'a dyn Fn(&Loop) -> bool) -> Flow<'a> {
        let (labels, assigned, exposed) = Default::default();
        Flow { vars, spoils, loops_run: false, set: Some(VarSet::new()), labels, assigned, exposed }
    }

    /// What is set at the start of each run of `body`: not what a loop in it has spoilt in the run before.
    fn start_repeating(&mut self, body: &Block) -> Option<VarSet> {
        let set = self.set.as_mut()?;
        each_stmt(body, &mut |stmt| {
            if matches!(stmt, Stmt::Loop(inner) if !set.is_empty() && (self.spoils)(inner)) {
                let mut inner = Flow::new(self.vars, &|_| false);
                inner.stmt(stmt);
                set.retain(|var| !inner.assigned.contains(var));
            }
        });
        self.set.clone()
    }

    /// Control goes back to where `assumed` was taken to be set.
    fn go_back(&mut self, assumed: &Option<VarSet>) {
        if let (Some(assumed), Some(set)) = (assumed, &self.set) {
            self.exposed.extend(assumed - set);
        }
    }

    fn either(&mut self, stmt: &Stmt) {
        let before = self.set.take();
        for block in stmt.blocks() {
            let others = std::mem::replace(&mut self.set, before.clone());
            self.block(block);
            self.set = meet(others, self.set.take());
        }
    }
}

impl Visit for Flow<'_> {
    fn var(&mut self, var: &VarId) {
        if self.vars.contains(var) && self.set.as_ref().is_some_and(|set| !set.contains(var)) {
            self.exposed.insert(*var);
        }
    }

    fn target(&mut self, place: &Place) {
        match place {
            Place::Var(var) if self.vars.contains(var) => {
                self.set.iter_mut().for_each(|set| set.extend([*var]));
                self.assigned.push(*var);
            }
            _ => self.place(place),
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Declare(_) => {}
            Stmt::If { condition: value, .. } | Stmt::Switch { value, .. } => {
                self.expr(value);
                self.either(stmt);
            }
            Stmt::Loop(counted) => {
                self.walk_exprs([&counted.first, &counted.last, &counted.step]);
                let earlier = self.assigned.len();
                self.target(&counted.index.into());
                let before = self.start_repeating(&counted.body);
                self.block(&counted.body);
                self.go_back(&before);
                if !self.loops_run || self.set.is_none() {
                    self.set = meet(before, self.set.take());
                }
                if let Some(set) = self.set.as_mut().filter(|_| (self.spoils)(counted)) {
                    for var in &self.assigned[earlier..] {
                        set.remove(var);
                    }
                }
            }
            Stmt::Repeat(body) => {
                let before = self.start_repeating(body);
                self.block(body);
                self.go_back(&before);
                self.set = None;
            }
            Stmt::Goto(label) => {
                let (passed, mut there) = self.labels.remove(label).unwrap_or_default();
                if passed {
                    self.go_back(&there);
                } else {
                    there = meet(there, self.set.clone());
                }
                self.labels.insert(*label, (passed, there));
                self.set = None;
            }
            Stmt::Label(label) => {
                let (_, jumps) = self.labels.remove(label).unwrap_or_default();
                self.set = meet(jumps, self.set.take()).or(Some(VarSet::new()));
                self.labels.insert(*label, (true, self.set.clone()));
            }
            Stmt::Unreachable => self.set = None,
            Stmt::Scope { body, cleanup } => {
                // The clean-up may run after any part of the body.
                let before = self.set.clone();
                self.block(body);
                let after = self.set.take();
                self.set = meet(before, after.clone());
                self.block(cleanup);
                self.set = after;
            }
            Stmt::Atomic(atomic) => {
                self.target(&atomic.old.into());
                self.place(&atomic.target);
                self.walk_exprs(&atomic.update);
            }
            Stmt::Data(data) => self.block(&data.body),
            _ => self.walk_stmt(stmt),
        }
    }
}
