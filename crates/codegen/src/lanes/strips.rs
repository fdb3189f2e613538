//! Cuts a loop's iterations into strips: wide ones with no mask, and narrow, masked ones for what is left at the ends.

use inkwell::IntPredicate::{EQ, NE, SGE, SLT};
use inkwell::values::InstructionOpcode::{Add, And, Mul, PtrToInt, Sub, UDiv};
use oxfort_ir::visit::{Exprs, Visit, any_stmt};
use oxfort_ir::{Accumulator, Expr, Loop, Op, Place, ReduceOp, Stmt, Type};
use rustc_hash::FxHashMap;

use super::shape::{Shape, Shapes};
use super::{Plan, Strip, control, values};
use crate::arithmetic::Arithmetic;
use crate::function::Body;
use crate::llvm::Scalar;
use crate::{expr, loops, place};

/// A loop of fewer registers' worth than this would lose more by one more strip than it gains by aligned stores.
const ALIGNED_FROM: u32 = 8;
/// A loop that writes less does not ask whether all the gangs' output would overflow the caches.
const STREAMED_FROM: u64 = 64 << 10;

/// The index, and the number of iterations that are left.
type Position<'c> = [Scalar<'c>; 2];

#[derive(Clone, Copy)]
struct Strips<'s, 'a> {
    counted: &'s Loop,
    plan: &'s Plan<'a>,
    step: i128,
}

/// `trips` is not zero.
pub fn run<'a, 'c>(b: &mut Body<'a, 'c>, statement: &Stmt, counted: &Loop, plan: &Plan<'a>, trips: Scalar<'c>) {
    let (e, first) = (b.e, expr::scalar(b, &counted.first));
    let strips = Strips { counted, plan, step: counted.step.as_int().expect("the plan saw the step") };
    let nest = b.aliasing.enter(e, statement);
    let mut position = [first, trips];
    if let Some(wide) = plan.wide {
        if let Some(output) = &plan.output {
            position = strips.until_aligned(b, output, wide, position);
        }
        position = strips.emit(b, wide, position, true, None);
    }
    strips.emit(b, plan.narrow, position, false, None);
    b.aliasing.leave(nest);
    place::store(b, counted.first.ty(), &Place::Var(counted.index), strips.after(b, first, trips).into());
}

/// An array that each iteration stores the next element of.
pub struct Output {
    place: Place,
    size: u64,
    /// The loop does not read the array.
    is_only_written: bool,
}

impl Output {
    /// The first array of elements of `size` that a body with no jumps stores to in order.
    pub fn of(shapes: &Shapes, counted: &Loop, size: u64) -> Option<Output> {
        // Where strips start would decide how a sum is rounded, and addresses change from run to run.
        let is_rounded = |it: &Accumulator| {
            matches!(it.op, ReduceOp::Add | ReduceOp::Mul)
                && shapes.vars[it.var].scalar().is_some_and(Type::is_floating)
        };
        let mut is_in_the_way = |stmt: &Stmt| matches!(stmt, Stmt::Goto(_) | Stmt::Bind(..));
        if counted.accumulators.iter().any(is_rounded) || any_stmt(&counted.body, &mut is_in_the_way) {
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
}

impl Strips<'_, '_> {
    /// The index some iterations on.
    fn after<'c>(&self, b: &Body<'_, 'c>, index: Scalar<'c>, count: Scalar<'c>) -> Scalar<'c> {
        let (e, ty) = (b.e, self.counted.first.ty());
        e.binary(Add, index, e.binary(Mul, e.resize(count, e.ty(ty), true), e.int(ty, self.step)))
    }

    /// Runs the iterations before the one whose store starts a cache line. If the output is larger than the caches, also
    /// runs the wide strips, with stores that do not first read the lines that they fill.
    fn until_aligned<'c>(
        &self,
        b: &mut Body<'_, 'c>,
        output: &Output,
        wide: u32,
        [index, left]: Position<'c>,
    ) -> Position<'c> {
        let (e, narrow, mark) = (b.e, self.plan.narrow, b.variables.enter_block());
        let number = |value: u64| e.int(Type::I64, value.into());
        b.variables.assume(self.counted.index, index.into());
        let address = e.cast(PtrToInt, place::address(b, &output.place), e.ty(Type::I64));
        b.variables.leave(mark);
        let gap = e.binary(And, e.binary(Sub, number(0), address), number(u64::from(narrow) * output.size - 1));
        let is_long = e.compare(SGE, left, number((ALIGNED_FROM * narrow).into()));
        let head = e.select(is_long, e.binary(UDiv, gap, number(output.size)), number(0));
        self.emit(b, narrow, [index, head], false, None);
        let position = [self.after(b, index, head), e.binary(Sub, left, head)];
        if !output.is_only_written || !b.is_routine {
            return position;
        }

        let (before, [ask, stream, join]) = (e.current_block(), [(); 3].map(|()| e.new_block()));
        let (bytes, is_whole) = (
            e.binary(Mul, left, number(output.size)),
            e.compare(EQ, e.binary(And, gap, number(output.size - 1)), number(0)),
        );
        e.branch(e.binary(And, is_whole, e.compare(SGE, bytes, number(STREAMED_FROM))), ask, join);
        e.enter(ask);
        e.branch(e.compare(NE, e.call_library("oxf_acc_overflows", &[bytes]), e.int(Type::I32, 0)), stream, join);
        e.enter(stream);
        let streamed = self.emit(b, wide, position, true, Some(&output.place));
        e.call_function(e.declare_intrinsic("llvm.x86.sse.sfence", &[]), &[]);
        let after = e.current_block();
        e.enter(join);
        [0, 1].map(|part| {
            let value = e.phi(streamed[part], after);
            value.add_incoming(&[(&position[part], before), (&position[part], ask)]);
            value.as_basic_value()
        })
    }

    /// Runs strips of `lanes`: while they are full, or else until no iteration is left.
    fn emit<'c>(
        &self,
        b: &mut Body<'_, 'c>,
        lanes: u32,
        start: Position<'c>,
        is_full: bool,
        streamed: Option<&Place>,
    ) -> Position<'c> {
        let (e, Strips { counted, plan, step }) = (b.e, *self);
        let (wide, ty) = (&e.with_lanes(lanes), counted.first.ty());
        let mut s = Strip {
            e: wide,
            shapes: &plan.shapes,
            slots: FxHashMap::default(),
            waiting: FxHashMap::default(),
            streamed,
            multiplies_roots: plan.multiplies_roots,
            has_fast_gathers: b.has_fast_gathers,
        };
        for &Accumulator { op, var } in &counted.accumulators {
            let ty = b.unit.module.get(var).ty();
            let identity = values::vector(&mut s, b, &op.identity(ty), None);
            s.set(var, ty, identity, None);
        }

        let (before, [test, body, end]) = (e.current_block(), [(); 3].map(|()| e.new_block()));
        e.enter(test);
        let counters = start.map(|start| e.phi(start, before));
        let [index, left] = counters.map(|counter| counter.as_basic_value());
        e.branch(e.compare(SGE, left, e.int(Type::I64, if is_full { lanes.into() } else { 1 })), body, end);
        e.enter(body);
        let mask = (!is_full).then(|| {
            let left = e.intrinsic("llvm.smin", &[left, e.int(Type::I64, lanes.into())]);
            wide.compare(SLT, wide.lane_numbers(Type::I32), wide.splat(e.resize(left, e.ty(Type::I32), true)))
        });
        let mark = b.variables.enter_block();
        b.variables.assume(counted.index, index.into());
        let indices = wide.binary(Add, wide.splat(index), wide.binary(Mul, wide.lane_numbers(ty), wide.int(ty, step)));
        s.set(counted.index, ty, indices.into(), None);
        control::block(&mut s, b, &counted.body, mask);
        b.variables.leave(mark);
        let moves = [e.int(ty, step * i128::from(lanes)), e.int(Type::I64, -i128::from(lanes))];
        for (counter, by) in counters.into_iter().zip(moves) {
            counter.add_incoming(&[(&e.exact(Add, counter.as_basic_value(), by), e.current_block())]);
        }
        loops::keep_rolled(e, e.jump(test));

        e.enter(end);
        counted.accumulators.iter().for_each(|&accumulator| hand_back(&mut s, b, accumulator));
        [index, left]
    }
}

/// Combines the lanes' parts of a reduction with the variable, in pairs.
fn hand_back<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, Accumulator { op, var }: Accumulator) {
    let (e, rules, total) = (b.e, b.arithmetic, b.unit.module.get(var));
    let (ty, old) = (total.ty(), expr::value(b, &total));
    let combine = |lanes, x, y| {
        let arithmetic = Arithmetic { e: &e.with_lanes(lanes), ..rules };
        match op.combine(total.clone(), total.clone()) {
            _ if op == ReduceOp::Eqv => {
                let is_equal = arithmetic.apply(Op::Eq, Type::Bool, ty, &[x, y]);
                arithmetic.apply(Op::Convert, ty, Type::Bool, &[is_equal])
            }
            Expr::Op(op, ..) => arithmetic.apply(op, ty, ty, &[x, y]),
            _ => unreachable!("nothing folds an operation on a variable"),
        }
    };
    let (mut parts, mut lanes) = (s.get(var, ty), s.e.lanes);
    while lanes > 2 {
        lanes /= 2;
        let [low, high] = [0, lanes].map(|start| parts.zip(parts, |it, _| e.shuffle([it; 2], start..start + lanes)));
        parts = combine(lanes, low, high);
    }
    let [low, high] = [0, 1].map(|number| parts.zip(parts, |it, _| e.lane(it, number)));
    place::store(b, ty, &Place::Var(var), combine(1, old, combine(1, low, high)));
}
