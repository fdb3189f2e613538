//! Loops, and the hints that LLVM's vectoriser reads.

use inkwell::IntPredicate::{NE, SGE, SGT, SLE, SLT};
use inkwell::basic_block::BasicBlock;
use inkwell::values::InstructionOpcode::{Add, Sub, UDiv};
use inkwell::values::{InstructionValue, MetadataValue};
use oxfort_ir::visit::any_stmt;
use oxfort_ir::{Block, Loop, Order, Place, Stmt, Storage, Type, VarId};

use crate::function::Body;
use crate::lanes::Refusal;
use crate::llvm::{self, Emitter, Scalar};
use crate::{expr, lanes, place, stmt};

/// Below this many iterations, a short body is faster with no masks. Serial code also has loops over a few components,
/// which LLVM unrolls once inlining shows their bounds.
const FEWEST_LANES: i128 = 7;

pub fn repeat(b: &mut Body, statement: &Stmt, body: &Block) {
    if stmt::holds_label(body) {
        b.variables.allow_jumps();
    }
    let nest = b.aliasing.enter(b.e, statement);
    let start = b.e.new_block();
    b.e.enter(start);
    stmt::block(b, body);
    go_back(b, start, is_misjudged(b, body, None));
    b.aliasing.leave(nest);
}

/// Whether LLVM must not vectorise a loop with this body.
pub fn is_misjudged(b: &Body, body: &[Stmt], index: Option<VarId>) -> bool {
    b.unit.scatters.as_ref().is_some_and(|scatters| scatters.repeat_in(body, index))
}

/// Jumps to the start of a loop, if control comes here.
pub fn go_back<'c>(b: &Body<'_, 'c>, start: BasicBlock<'c>, stays_scalar: bool) {
    if b.e.is_open() {
        annotate(b.e, b.e.jump(start), if stays_scalar { Leave::Scalar } else { Leave::ToLlvm }, None);
    }
}

pub fn counted(b: &mut Body, statement: &Stmt, counted: &Loop) {
    let plan = match lanes::Plan::of(b, counted) {
        Ok(plan) => plan,
        Err(Refusal::GathersInVain) => return in_turn(b, statement, counted, Leave::Scalar),
        Err(Refusal::Unfit) => return in_turn(b, statement, counted, leave_for(b, counted)),
    };
    let least = if b.is_routine && !plan.is_short { 1 } else { FEWEST_LANES };
    let (e, trips) = (b.e, expr::scalar(b, &counted.trips()));
    let [long, short, join] = [(); 3].map(|()| e.new_block());
    e.branch(e.compare(SGE, trips, e.int(Type::I64, least)), long, short);
    e.enter(long);
    lanes::run(b, statement, counted, &plan, trips);
    e.jump(join);
    e.enter(short);
    match counted.trips().as_int() {
        None if least > 1 => in_turn(b, statement, counted, leave_for(b, counted)),
        Some(trips) if (1..least).contains(&trips) => in_turn(b, statement, counted, leave_for(b, counted)),
        _ => stmt::sequence(b, &[Stmt::Store(counted.index.into(), counted.first.clone())]),
    }
    e.enter(join);
}

fn leave_for(b: &Body, counted: &Loop) -> Leave {
    match counted.order {
        Order::Cold => Leave::Alone,
        _ if b.unit.options.level < 2 => Leave::ToLlvm,
        _ if repeats_long_loop(counted) => Leave::Rolled,
        _ if fills_short_columns(counted) => Leave::Scalar,
        order if !order.is_independent() && is_misjudged(b, &counted.body, Some(counted.index)) => Leave::Scalar,
        _ => Leave::ToLlvm,
    }
}

/// The test comes after the body, and before the step that could overflow.
fn in_turn(b: &mut Body, statement: &Stmt, counted: &Loop, leave: Leave) {
    let (e, ty, variable) = (b.e, counted.first.ty(), Place::Var(counted.index));
    let [first, last, step] = [&counted.first, &counted.last, &counted.step].map(|bound| expr::scalar(b, bound));
    let rises = e.compare(SGT, step, e.int(ty, 0));
    let runs = match counted.step.as_int() {
        Some(step) => e.compare(if step > 0 { SLE } else { SGE }, first, last),
        None => e.select(rises, e.compare(SLE, first, last), e.compare(SGE, first, last)),
    };
    place::store(b, ty, &variable, first.into());
    let [before, start, exit] = [(); 3].map(|()| e.new_block());
    e.branch(runs, before, exit);

    e.enter(before);
    let is_unit = matches!(counted.step.as_int(), Some(1 | -1));
    let repeats = (!is_unit).then(|| repeats(e, ty, [first, last, step], rises));
    let nest = b.aliasing.enter(e, statement);
    e.enter(start);
    let index = e.phi(first, before);
    let remaining = repeats.map(|repeats| e.phi(repeats, before));
    let current = index.as_basic_value();

    let (mark, outer_accumulators) = (b.variables.enter_block(), b.accumulators.len());
    if b.unit.module.vars[counted.index].storage == Storage::Automatic && !b.aliasing.is_volatile(&variable) {
        b.variables.assume(counted.index, current.into());
    }
    let inner = b.variables.enter_loop();
    b.accumulators.extend(counted.accumulators.iter().map(|accumulator| accumulator.var));
    stmt::sequence(b, &counted.body);
    b.accumulators.truncate(outer_accumulators);
    b.variables.leave(inner);
    b.variables.leave(mark);

    if e.is_open() {
        let next = e.exact(Add, current, step);
        place::store(b, ty, &variable, next.into());
        index.add_incoming(&[(&next, e.current_block())]);
        let again = match remaining {
            Some(remaining) => {
                let count = remaining.as_basic_value();
                remaining.add_incoming(&[(&e.binary(Sub, count, e.int(ty, 1)), e.current_block())]);
                e.compare(NE, count, e.int(ty, 0))
            }
            None => e.compare(if counted.step.as_int() == Some(1) { SLT } else { SGT }, current, last),
        };
        annotate(e, e.branch(again, start, exit), leave, nest.access_group);
    }
    b.aliasing.leave(nest);
    e.enter(exit);
}

/// How many iterations follow the first, without a sign.
fn repeats<'c>(e: &Emitter<'_, 'c>, ty: Type, [first, last, step]: [Scalar<'c>; 3], rises: Scalar<'c>) -> Scalar<'c> {
    let distance = e.select(rises, e.binary(Sub, last, first), e.binary(Sub, first, last));
    e.binary(UDiv, distance, e.select(rises, step, e.binary(Sub, e.int(ty, 0), step)))
}

/// Asks LLVM not to make copies of the loop that `back_edge` closes.
pub fn keep_rolled<'c>(e: &Emitter<'_, 'c>, back_edge: InstructionValue<'c>) {
    annotate(e, back_edge, Leave::Alone, None);
}

/// Asks LLVM for a copy of the body for each iteration, however big that is.
pub fn unroll<'c>(e: &Emitter<'_, 'c>, back_edge: InstructionValue<'c>) {
    annotate(e, back_edge, Leave::Unrolled, None);
}

/// Whether each iteration stores a column that fills a vector by itself. LLVM would unroll the loop along that, and then
/// vectorise this one with gathers and scatters.
fn fills_short_columns(outer: &Loop) -> bool {
    let fills = |inner: &Loop| {
        let mut goes_along = |stmt: &Stmt| match stmt {
            Stmt::Store(Place::Element(_, subscripts), _) if let [first, others @ ..] = &subscripts[..] => {
                first.index.mentions(|var| var == inner.index)
                    && others.iter().any(|other| other.index.mentions(|var| var == outer.index))
            }
            _ => false,
        };
        inner.trips().as_int().is_some_and(|trips| trips >= 4) && any_stmt(&inner.body, &mut goes_along)
    };
    any_stmt(&outer.body, &mut |stmt| matches!(stmt, Stmt::Loop(inner) if fills(inner)))
}

/// Whether LLVM would unroll this loop while the one within is still small, and then vectorise and unroll each copy.
fn repeats_long_loop(outer: &Loop) -> bool {
    let exceeds = |counted: &Loop, count| counted.trips().as_int().is_some_and(|trips| trips > count);
    exceeds(outer, 4) && any_stmt(&outer.body, &mut |stmt| matches!(stmt, Stmt::Loop(inner) if exceeds(inner, 64)))
}

enum Leave {
    ToLlvm,
    /// It may be unrolled, but not vectorised.
    Scalar,
    Rolled,
    Unrolled,
    Alone,
}

fn annotate<'c>(e: &Emitter<'_, 'c>, back_edge: InstructionValue<'c>, leave: Leave, group: Option<MetadataValue<'c>>) {
    let context = e.context;
    let hint = |name, value: Scalar<'c>| context.metadata_node(&[context.metadata_string(name).into(), value.into()]);
    let parallel = |group| llvm::node(context, [context.metadata_string("llvm.loop.parallel_accesses"), group]);
    let mut hints = Vec::from_iter(group.map(parallel));
    if matches!(leave, Leave::Scalar | Leave::Alone) {
        hints.push(hint("llvm.loop.isvectorized", e.int(Type::I32, 1)));
    }
    if matches!(leave, Leave::Rolled | Leave::Alone) {
        hints.push(llvm::node(context, [context.metadata_string("llvm.loop.unroll.disable")]));
    }
    if matches!(leave, Leave::Unrolled) {
        hints.push(llvm::node(context, [context.metadata_string("llvm.loop.unroll.full")]));
    }
    if !hints.is_empty() {
        llvm::attach(context, back_edge, "llvm.loop", llvm::self_referring(context, &hints));
    }
}
