//! Statements.

use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::Sub;
use oxfort_ir::{Arg, Block, Call, Case, Expr, Place, Returned, Stmt, Type, visit};

use crate::abi::{self, Signature};
use crate::choice::Choice;
use crate::function::Body;
use crate::{atomic, expr, loops, place};

/// A range of more values than this is tested by comparison.
const LISTED_RANGE: u128 = 64;
/// At `-O0`, register allocation takes time in proportion to the square of a basic block's length.
const LONG_BLOCK: usize = 200;

/// Statements whose definitions stay at hand after them.
pub fn sequence(b: &mut Body, statements: &[Stmt]) {
    let mut labels_stay_scalar = None;
    for (count, statement) in (1_usize..).zip(statements) {
        if let Stmt::Label(label) = statement
            && *labels_stay_scalar.get_or_insert_with(|| loops::is_misjudged(b, &statements[count..], None))
        {
            b.scalar_loops.insert(*label);
        }
        if count.is_multiple_of(LONG_BLOCK) && b.e.is_open() {
            b.e.enter(b.e.new_block());
        }
        if !b.e.is_open() && !matches!(statement, Stmt::Label(_) | Stmt::At(_)) {
            if !holds_label(std::slice::from_ref(statement)) {
                continue;
            }
            b.e.enter(b.e.new_block());
        }
        emit(b, statement);
    }
}

pub fn block(b: &mut Body, statements: &[Stmt]) {
    let mark = b.variables.enter_block();
    sequence(b, statements);
    b.variables.leave(mark);
}

pub fn holds_label(statements: &[Stmt]) -> bool {
    visit::any_stmt(statements, &mut |statement| matches!(statement, Stmt::Label(_)))
}

fn emit(b: &mut Body, statement: &Stmt) {
    match statement {
        Stmt::Declare(_) => {}
        Stmt::Let(var, value) | Stmt::Bind(var, value) => {
            let value = expr::value(b, value);
            b.variables.define(*var, value);
        }
        Stmt::Store(target, value) => {
            let result = match target {
                Place::Var(var) => expr::update(b, *var, value),
                _ => expr::value(b, value),
            };
            place::store(b, value.ty(), target, result);
        }
        Stmt::Copy { to, from, bytes } => place::copy(b, to, from, bytes),
        Stmt::Fill { to, byte, bytes } => place::fill(b, to, byte, bytes),
        Stmt::Call(reference) => call(b, reference),
        Stmt::If { condition, then, otherwise } if let Some(choice) = Choice::of(b, then, otherwise) => {
            choice.make(b, condition)
        }
        Stmt::If { condition, then, otherwise } => conditional(b, condition, then, otherwise),
        Stmt::Switch { value, cases, default } => switch(b, value, cases, default),
        Stmt::Loop(counted) => loops::counted(b, statement, counted),
        Stmt::Repeat(body) => loops::repeat(b, statement, body),
        Stmt::Label(label) => {
            b.variables.allow_jumps();
            b.e.enter(b.label(*label));
        }
        Stmt::Goto(label) => {
            let start = b.label(*label);
            loops::go_back(b, start, b.scalar_loops.contains(label));
        }
        Stmt::Unreachable => {
            b.e.build(|builder| builder.build_unreachable());
        }
        Stmt::At(location) => b.locate(location),
        Stmt::Atomic(access) => atomic::access(b, access),
        Stmt::Temporary(..) | Stmt::Scope { .. } | Stmt::Forall(_) | Stmt::Compute(_) | Stmt::Data(_) => {
            unreachable!("the outlined stage forbids the statement")
        }
    }
}

fn call(b: &mut Body, call: &Call) {
    let e = b.e;
    let callee = expr::scalar(b, &call.callee);
    let operand = |arg: &Arg| match arg {
        Arg::Value(value) | Arg::Chain(value) => abi::operand(e, value.ty(), expr::value(b, value)),
        Arg::Record(_, place) => place::address(b, place),
    };
    let args: Vec<_> = call.args.iter().map(operand).collect();
    let result = Signature::of_call(e.context, call).call(e, callee, &args);
    match (&call.result, result) {
        (Returned::Value(ty, place), Some(result)) => place::store(b, *ty, place, abi::value(e, *ty, result)),
        (Returned::Record(record, place), Some(result)) => {
            e.copy(place::address(b, place), result, e.int(Type::I64, record.size.into()), false);
        }
        _ => {}
    }
}

fn conditional(b: &mut Body, condition: &Expr, then: &Block, otherwise: &Block) {
    let (e, condition) = (b.e, expr::scalar(b, condition));
    let join = e.new_block();
    let arms = [then, otherwise].map(|arm| match arm[..] {
        [] => (join, None),
        [Stmt::Goto(label)] if !b.scalar_loops.contains(&label) => (b.label(label), None),
        _ => (e.new_block(), Some(arm)),
    });
    e.branch(condition, arms[0].0, arms[1].0);
    for (start, arm) in arms.into_iter().filter_map(|(start, arm)| Some((start, arm?))) {
        e.enter(start);
        block(b, arm);
        e.leave_for(join);
    }
    e.enter(join);
}

fn switch(b: &mut Body, value: &Expr, cases: &[Case], default: &Block) {
    let (e, ty, value) = (b.e, value.ty(), expr::scalar(b, value));
    let largest = ty.largest();
    let (least, largest) = if ty == Type::Bool { (0, 1) } else { (-largest - 1, largest) };
    let starts: Vec<_> = cases.iter().map(|_| e.new_block()).collect();
    let mut listed = Vec::new();
    for (case, &start) in cases.iter().zip(&starts) {
        for (low, high) in case.ranges.iter().map(|&(low, high)| (low.max(least), high.min(largest))) {
            if low > high || high.abs_diff(low) < LISTED_RANGE {
                listed.extend((low..=high).map(|value| (e.int(ty, value).into_int_value(), start)));
                continue;
            }
            let (distance, next) = (e.binary(Sub, value, e.int(ty, low)), e.new_block());
            e.branch(e.compare(IntPredicate::ULE, distance, e.int(ty, high.wrapping_sub(low))), start, next);
            e.enter(next);
        }
    }
    let (otherwise, join) = (e.new_block(), e.new_block());
    e.build(|builder| builder.build_switch(value.into_int_value(), otherwise, &listed));
    for (arm, start) in cases.iter().map(|case| &case.body).zip(starts).chain([(default, otherwise)]) {
        e.enter(start);
        block(b, arm);
        e.leave_for(join);
    }
    e.enter(join);
}
