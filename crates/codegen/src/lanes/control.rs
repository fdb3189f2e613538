//! Statements, under masks. A lane that jumps leaves the mask, and joins it again at the label.

use std::borrow::Cow;

use inkwell::IntPredicate::{SLT, ULT};
use inkwell::values::InstructionOpcode::{Add, Mul, Or, Xor};
use oxfort_ir::visit::each_stmt;
use oxfort_ir::{Block, Expr, Label, Loop, Op, Place, Stmt, Type, VarId};

use super::shape::{Role, Shape, Shapes, UNIFORM};
use super::values::{is_masked, needs_no_lane, vector};
use super::{Mask, Strip, cost, memory};
use crate::function::Body;
use crate::llvm::Scalar;
use crate::{expr, loops, stmt};

/// A branch of no more statements than this is cheaper to run than to skip.
const SHORT_BRANCH: usize = 4;

pub fn block<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, block: &[Stmt], mask: Mask<'c>) {
    let mark = b.variables.enter_block();
    for statement in block {
        if let Stmt::Label(label) = statement {
            let slot = *s.waiting.entry(*label).or_insert_with(|| s.e.slot_for(Type::Bool));
            s.e.store(Type::Bool, slot, s.e.int(Type::Bool, 0).into(), drop);
        }
    }
    // The labels at which lanes of `mask` may be waiting.
    let mut pending = Vec::new();
    let is_break = |statement: &Stmt| matches!(statement, Stmt::Label(_)) || !exits(statement).is_empty();
    for run in block.split_inclusive(is_break) {
        let sequence =
            |s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, mask| run.iter().for_each(|it| emit(s, b, it, mask));
        match remaining(s, mask, &pending) {
            _ if pending.is_empty() => sequence(s, b, mask),
            left => branch(s, b, run, left.expect("some lanes may be missing"), sequence),
        }
        match run.last() {
            Some(Stmt::Label(label)) => pending.retain(|other| other != label),
            last => pending.extend(last.into_iter().flat_map(exits)),
        }
        pending.sort();
        pending.dedup();
    }
    b.variables.leave(mark);
}

fn exits(statement: &Stmt) -> Vec<Label> {
    oxfort_ir::exits(std::slice::from_ref(statement))
}

/// The lanes of `mask` that have not jumped to any of `labels`.
fn remaining<'c>(s: &Strip<'_, '_, 'c>, mask: Mask<'c>, labels: &[Label]) -> Mask<'c> {
    let waiting = |label| s.e.load(Type::Bool, s.waiting[label], drop).scalar();
    labels.iter().fold(mask, |mask, label| Some(s.within(mask, s.not(waiting(label)))))
}

/// Has `emit` append `statements`, for a mask that may be empty.
fn branch<'s, 'a, 'c>(
    s: &mut Strip<'s, 'a, 'c>,
    b: &mut Body<'_, 'c>,
    statements: &[Stmt],
    mask: Scalar<'c>,
    emit: impl FnOnce(&mut Strip<'s, 'a, 'c>, &mut Body<'_, 'c>, Mask<'c>),
) {
    if is_light(s.shapes, statements) {
        emit(s, b, Some(mask));
    } else {
        s.only_if(b, s.e.any(mask), |s, b| emit(s, b, Some(mask)));
    }
}

/// Whether statements are quick, and cannot fail even if the mask is empty.
fn is_light(shapes: &Shapes, statements: &[Stmt]) -> bool {
    let is_work = |statement: &&Stmt| matches!(statement, Stmt::Store(..) | Stmt::If { .. });
    let is_safe = |statement: &Stmt| match statement {
        Stmt::At(_) | Stmt::Declare(_) | Stmt::Goto(_) | Stmt::Label(_) => true,
        Stmt::Let(_, value) => needs_no_lane(shapes, value),
        Stmt::Store(place, value) if shapes.is_register(place) => needs_no_lane(shapes, value),
        Stmt::Store(place, value) => {
            is_masked(shapes, place) && [value, &place.clone().address()].iter().all(|it| needs_no_lane(shapes, it))
        }
        Stmt::If { condition, then, otherwise } => {
            shapes.of(condition) != UNIFORM
                && needs_no_lane(shapes, condition)
                && is_light(shapes, then)
                && is_light(shapes, otherwise)
        }
        _ => false,
    };
    statements.iter().filter(is_work).count() <= SHORT_BRANCH && statements.iter().all(is_safe)
}

fn emit<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, statement: &Stmt, mask: Mask<'c>) {
    let e = s.e;
    match statement {
        Stmt::Declare(_) | Stmt::Label(_) => {}
        Stmt::At(_) | Stmt::Bind(..) => stmt::sequence(b, std::slice::from_ref(statement)),
        Stmt::Let(var, value) => {
            let shape = s.shapes.of(value);
            if shape != Shape::Varying {
                stmt::sequence(b, std::slice::from_ref(statement));
            }
            if shape != UNIFORM {
                let values = vector(s, b, value, mask);
                s.set(*var, value.ty(), values, None);
            }
        }
        Stmt::Store(place, value) => {
            let values = vector(s, b, &keeping_extremum(place, value), mask);
            match (place, s.shapes.role(place)) {
                (Place::Var(var), Some(Role::Mutable)) => s.set(*var, value.ty(), values, mask),
                _ => memory::store(s, b, value.ty(), place, values, mask),
            }
        }
        Stmt::If { condition, then, otherwise } if s.shapes.of(condition) == UNIFORM => {
            let holds = expr::scalar(b, condition);
            let fails = b.e.binary(Xor, holds, b.e.int(Type::Bool, 1));
            for (condition, arm) in [(holds, then), (fails, otherwise)].into_iter().filter(|it| !it.1.is_empty()) {
                s.only_if(b, condition, |s, b| block(s, b, arm, mask));
            }
        }
        Stmt::If { condition, then, otherwise } => {
            let holds = vector(s, b, condition, mask).scalar();
            for (condition, arm) in [(holds, then), (s.not(holds), otherwise)].into_iter().filter(|it| !it.1.is_empty())
            {
                branch(s, b, arm, s.within(mask, condition), |s, b, mask| block(s, b, arm, mask));
            }
        }
        Stmt::Goto(label) => {
            let (slot, lanes) = (s.waiting[label], mask.unwrap_or_else(|| e.int(Type::Bool, 1)));
            e.store(Type::Bool, slot, e.binary(Or, e.load(Type::Bool, slot, drop).scalar(), lanes).into(), drop);
        }
        Stmt::Repeat(body) => repeat(s, b, statement, body, None, mask),
        Stmt::Loop(inner) => {
            let counter = Counter::new(s, b, inner, mask);
            repeat(s, b, statement, &inner.body, Some(counter), mask);
        }
        _ => unreachable!("the plan allows no other statement"),
    }
}

/// MIN and MAX give their first operand if the second is a NaN, so a running extremum goes first.
fn keeping_extremum<'e>(target: &Place, value: &'e Expr) -> Cow<'e, Expr> {
    match value {
        Expr::Op(op @ (Op::Min | Op::Max), _, operands) if matches!(&operands[1], Expr::Load(_, it) if **it == *target) => {
            Cow::Owned(operands[1].clone().binary(*op, operands[0].clone()))
        }
        _ => Cow::Borrowed(value),
    }
}

/// The evaluated bounds of an inner loop.
struct Counter<'c> {
    index: VarId,
    ty: Type,
    step: Scalar<'c>,
    /// The first lane's, unless the lanes' are unrelated.
    first: Option<Scalar<'c>>,
    firsts: Scalar<'c>,
    /// A vector if the lanes' differ.
    trips: Scalar<'c>,
}

impl<'c> Counter<'c> {
    fn new(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, inner: &Loop, mask: Mask<'c>) -> Counter<'c> {
        let (ty, step) = (inner.first.ty(), expr::scalar(b, &inner.step));
        let trips = inner.trips();
        let trips = match s.shapes.of(&trips) {
            UNIFORM => expr::scalar(b, &trips),
            _ => vector(s, b, &trips.convert(ty.max(Type::I32)), mask).scalar(),
        };
        let first = (s.shapes.of(&inner.first) != Shape::Varying).then(|| expr::scalar(b, &inner.first));
        Counter { index: inner.index, ty, step, first, firsts: vector(s, b, &inner.first, mask).scalar(), trips }
    }

    /// Gives the index its value after `done` iterations.
    fn set(&self, s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, done: Scalar<'c>, first_lane: Option<Scalar<'c>>) {
        let (e, ty) = (b.e, self.ty);
        let moved = e.binary(Mul, e.resize(done, e.ty(ty), true), self.step);
        if let Some(index) = first_lane {
            b.variables.assume(self.index, index.into());
            if s.shapes.roles[&self.index] == Role::Fixed(UNIFORM) {
                return;
            }
        }
        s.set(self.index, ty, s.e.binary(Add, self.firsts, s.e.splat(moved)).into(), None);
    }
}

fn repeat<'c>(
    s: &mut Strip<'_, '_, 'c>,
    b: &mut Body<'_, 'c>,
    statement: &Stmt,
    body: &Block,
    counter: Option<Counter<'c>>,
    mask: Mask<'c>,
) {
    let (e, exits) = (b.e, exits(statement));
    let (before, [test, start, end]) = (e.current_block(), [(); 3].map(|()| e.new_block()));
    e.enter(test);
    let done = e.phi(e.int(Type::I64, 0), before);
    let index = counter.as_ref().and_then(|counter| Some((e.phi(counter.first?, before), counter.step)));
    let (count, mut mask, mut is_thinned) = (done.as_basic_value(), remaining(s, mask, &exits), !exits.is_empty());
    let mut goes_on = e.int(Type::Bool, 1);
    match &counter {
        Some(Counter { trips, ty, .. }) if trips.is_vector_value() => {
            let counts = s.e.splat(e.resize(count, e.ty((*ty).max(Type::I32)), false));
            (mask, is_thinned) = (Some(s.within(mask, s.e.compare(ULT, counts, *trips))), true);
        }
        Some(counter) => goes_on = e.compare(SLT, count, counter.trips),
        None => {}
    }
    if let Some(mask) = mask.filter(|_| is_thinned) {
        goes_on = e.select(goes_on, s.e.any(mask), e.int(Type::Bool, 0));
    }
    e.branch(goes_on, start, end);
    e.enter(start);
    let mark = b.variables.enter_block();
    counter.iter().for_each(|counter| counter.set(s, b, count, index.map(|it| it.0.as_basic_value())));
    block(s, b, body, mask);
    b.variables.leave(mark);
    for (phi, step) in index.into_iter().chain([(done, e.int(Type::I64, 1))]) {
        phi.add_incoming(&[(&e.exact(Add, phi.as_basic_value(), step), e.current_block())]);
    }
    let back_edge = e.jump(test);
    if matches!(statement, Stmt::Loop(inner) if is_few_steps(inner)) {
        loops::unroll(e, back_edge);
    }
    e.enter(end);
}

/// The cost model counts on such a loop's being unrolled. LLVM would not always do so, since lanes make it big.
fn is_few_steps(inner: &Loop) -> bool {
    let (mut statements, mut is_straight) = (0, true);
    each_stmt(&inner.body, &mut |statement| {
        statements += usize::from(matches!(statement, Stmt::Store(..)));
        is_straight &= !matches!(statement, Stmt::Loop(_) | Stmt::Repeat(_) | Stmt::Goto(_));
    });
    inner.has_at_most(cost::UNROLLED as i128) && is_straight && statements <= SHORT_BRANCH
}
