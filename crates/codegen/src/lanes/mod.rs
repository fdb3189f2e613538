//! Runs the iterations of a vector loop in lockstep, as the lanes of vectors.
//!
//! GPU code puts the parallel loop outside and the sequential ones inside, and LLVM vectorises only innermost loops.
//! Here each value of the body becomes a vector, unless it is the same in all lanes. Where lanes part ways, all go
//! every way that any goes, and a mask tells which of them count. Whatever runs has at least one lane in its mask, so
//! code for what is the same in all lanes needs none.

mod control;
mod cost;
mod memory;
mod plan;
mod shape;
mod values;

use inkwell::IntPredicate::{SGE, SLT};
use inkwell::values::InstructionOpcode::{Add, Mul, Xor};
use oxfort_ir::{Accumulator, Expr, Label, Loop, Op, Place, ReduceOp, Stmt, Type, VarId};
pub use plan::Plan;
use rustc_hash::FxHashMap;

use self::shape::Shapes;
use crate::arithmetic::Arithmetic;
use crate::function::Body;
use crate::llvm::{Emitter, Scalar, Value};
use crate::{expr, place};

/// The lanes that count; `None` for all.
type Mask<'c> = Option<Scalar<'c>>;

/// The state of one copy of the loop's body.
struct Strip<'s, 'a, 'c> {
    e: &'s Emitter<'a, 'c>,
    shapes: &'s Shapes<'a>,
    /// Where the lanes' copies of each variable are.
    slots: FxHashMap<VarId, Scalar<'c>>,
    /// Where the mask of the lanes that have jumped to each label is.
    waiting: FxHashMap<Label, Scalar<'c>>,
}

impl<'c> Strip<'_, '_, 'c> {
    fn slot(&mut self, var: VarId) -> Scalar<'c> {
        let (e, declared) = (self.e, &self.shapes.vars[var]);
        *self.slots.entry(var).or_insert_with(|| match (declared.scalar(), declared.layout()) {
            (Some(ty), _) => e.slot_for(ty),
            (None, layout) => e.slot(layout.expect("the array is automatic").0 * u64::from(e.lanes), 64),
        })
    }

    fn get(&mut self, var: VarId, ty: Type) -> Value<'c> {
        self.e.load(ty, self.slot(var), drop)
    }

    fn set(&mut self, var: VarId, ty: Type, value: Value<'c>, mask: Mask<'c>) {
        let e = self.e;
        let value = mask.map_or(value, |mask| value.zip(self.get(var, ty), |new, old| e.select(mask, new, old)));
        e.store(ty, self.slot(var), value, drop);
    }

    /// The lanes of `mask` in which `condition` holds. In the others it may be poison.
    fn within(&self, mask: Mask<'c>, condition: Scalar<'c>) -> Scalar<'c> {
        mask.map_or(condition, |mask| self.e.select(mask, condition, self.e.int(Type::Bool, 0)))
    }

    fn not(&self, condition: Scalar<'c>) -> Scalar<'c> {
        self.e.binary(Xor, condition, self.e.int(Type::Bool, 1))
    }

    /// Runs what `emit` appends only if the scalar `condition` holds.
    fn only_if(
        &mut self,
        b: &mut Body<'_, 'c>,
        condition: Scalar<'c>,
        emit: impl FnOnce(&mut Self, &mut Body<'_, 'c>),
    ) {
        let (then, join) = (self.e.new_block(), self.e.new_block());
        self.e.branch(condition, then, join);
        self.e.enter(then);
        let mark = b.variables.enter_block();
        emit(self, b);
        b.variables.leave(mark);
        self.e.enter(join);
    }
}

/// `trips` is not zero.
pub fn run<'a, 'c>(b: &mut Body<'a, 'c>, statement: &Stmt, counted: &Loop, plan: &Plan<'a>, trips: Scalar<'c>) {
    let (e, ty, first) = (b.e, counted.first.ty(), expr::scalar(b, &counted.first));
    let step = counted.step.as_int().expect("the plan saw the step");
    let nest = b.aliasing.enter(e, statement);
    let (mut index, mut left) = (first, trips);
    for (lanes, is_full) in plan.wide.map(|wide| (wide, true)).into_iter().chain([(plan.narrow, false)]) {
        let wide = &e.with_lanes(lanes);
        let mut s = Strip { e: wide, shapes: &plan.shapes, slots: FxHashMap::default(), waiting: FxHashMap::default() };
        for &Accumulator { op, var } in &counted.accumulators {
            let ty = b.unit.module.get(var).ty();
            let identity = values::vector(&mut s, b, &op.identity(ty), None);
            s.set(var, ty, identity, None);
        }

        let (before, [test, body, end]) = (e.current_block(), [(); 3].map(|()| e.new_block()));
        e.enter(test);
        let counters = [index, left].map(|start| e.phi(start, before));
        [index, left] = counters.map(|counter| counter.as_basic_value());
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
        crate::loops::keep_rolled(e, e.jump(test));

        e.enter(end);
        counted.accumulators.iter().for_each(|&accumulator| hand_back(&mut s, b, accumulator));
    }
    b.aliasing.leave(nest);
    let moved = e.binary(Mul, e.resize(trips, e.ty(ty), true), e.int(ty, step));
    place::store(b, ty, &Place::Var(counted.index), e.binary(Add, first, moved).into());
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
