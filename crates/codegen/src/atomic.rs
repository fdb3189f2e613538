//! Indivisible accesses.

use inkwell::values::InstructionOpcode::BitCast;
use inkwell::{AtomicOrdering, AtomicRMWBinOp, IntPredicate};
use oxfort_ir::{Atomic, Expr, Linkage, Op, Place, Type, VarId};

use crate::function::Body;
use crate::llvm::{Emitter, Scalar};
use crate::parts::Share;
use crate::{expr, place};

/// Guards, in the whole process, every access that no single instruction can make.
const LOCK: &str = "oxf_atomic_lock";

pub fn access<'c>(b: &mut Body<'_, 'c>, atomic: &Atomic) {
    let (e, old) = (b.e, Place::Var(atomic.old));
    let ty = b.unit.module.vars[atomic.old].scalar().expect("the verifier checked the variable");
    let address = place::address(b, &atomic.target);
    if !matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64) {
        return locked(b, atomic, ty, address);
    }
    let to_bits = |value| e.cast(BitCast, value, e.bits_of(ty));
    let remember = |b: &mut Body<'_, 'c>, bits| place::store(b, ty, &old, e.cast(BitCast, bits, e.ty(ty)).into());
    let Some(update) = &atomic.update else { return remember(b, load(e, ty, address)) };
    if let Some((operation, operand)) = single_instruction(update, atomic.old) {
        let (operation, operand) = match (operation, expr::scalar(b, operand)) {
            // A GPU can only add.
            (AtomicRMWBinOp::FSub, real) => (AtomicRMWBinOp::FAdd, e.negate_real(real)),
            other => other,
        };
        return remember(b, e.modify(operation, address, operand, AtomicOrdering::Monotonic));
    }
    let (first, before) = (load(e, ty, address), e.current_block());
    let (retry, done) = (e.new_block(), e.new_block());
    e.enter(retry);
    let seen = e.phi(first, before);
    remember(b, seen.as_basic_value());
    let new = to_bits(expr::scalar(b, update));
    let (pointer, ordering) = (address.into_pointer_value(), AtomicOrdering::Monotonic);
    let outcome = e.build(|builder| builder.build_cmpxchg(pointer, seen.as_basic_value(), new, ordering, ordering));
    let [found, stored] = [0, 1].map(|index| e.build(|builder| builder.build_extract_value(outcome, index, "")));
    seen.add_incoming(&[(&found, e.current_block())]);
    e.branch(stored, done, retry);
    e.enter(done);
}

/// The operation and its other operand, if some processor can make the update at once.
fn single_instruction(update: &Expr, old: VarId) -> Option<(AtomicRMWBinOp, &Expr)> {
    let is_free = |expr: &Expr| !expr.mentions(|var| var == old);
    if is_free(update) {
        return Some((AtomicRMWBinOp::Xchg, update));
    }
    let Expr::Op(op, ty, operands) = update else { return None };
    let operation = match op {
        Op::Add if ty.is_real() => AtomicRMWBinOp::FAdd,
        Op::Sub if ty.is_real() => AtomicRMWBinOp::FSub,
        _ if !ty.is_integer() => return None,
        Op::Add => AtomicRMWBinOp::Add,
        Op::Sub => AtomicRMWBinOp::Sub,
        Op::Min => AtomicRMWBinOp::Min,
        Op::Max => AtomicRMWBinOp::Max,
        Op::And => AtomicRMWBinOp::And,
        Op::Or => AtomicRMWBinOp::Or,
        Op::Xor => AtomicRMWBinOp::Xor,
        _ => return None,
    };
    match &operands[..] {
        [first, other] if first.as_var() == Some(old) && is_free(other) => Some((operation, other)),
        [other, second] if second.as_var() == Some(old) && is_free(other) && *op != Op::Sub => Some((operation, other)),
        _ => None,
    }
}

fn load<'c>(e: &Emitter<'_, 'c>, ty: Type, address: Scalar<'c>) -> Scalar<'c> {
    let (bits, access) = e.load_as(e.bits_of(ty), address, ty.size());
    access.set_atomic_ordering(AtomicOrdering::Monotonic).expect("a load can be atomic");
    bits
}

fn locked<'c>(b: &mut Body<'_, 'c>, atomic: &Atomic, ty: Type, address: Scalar<'c>) {
    let (e, unit) = (b.e, b.unit);
    let [free, taken] = [0, 1].map(|value| e.int(Type::I32, value));
    if unit.code.get_global(LOCK).is_none() {
        let lock = unit.code.add_global(e.ty(Type::I32), None, LOCK);
        lock.set_initializer(&free);
        unit.set_linkage(lock, LOCK, Linkage::Merged, Share::Copy);
    }
    let (lock, wait, inside) = (unit.symbol(LOCK), e.new_block(), e.new_block());
    e.enter(wait);
    let state = e.modify(AtomicRMWBinOp::Xchg, lock, taken, AtomicOrdering::Acquire);
    e.branch(e.compare(IntPredicate::EQ, state, free), inside, wait);
    e.enter(inside);
    // NVPTX drops the ordering of an exchange.
    e.build(|builder| builder.build_fence(AtomicOrdering::Acquire, false, ""));
    place::store(b, ty, &Place::Var(atomic.old), e.load(ty, address, drop));
    if let Some(update) = &atomic.update {
        e.store(ty, address, expr::value(b, update), drop);
    }
    e.store_as(lock, free, 4).set_atomic_ordering(AtomicOrdering::Release).expect("a store can be atomic");
}
