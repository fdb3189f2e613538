//! Conversions between types.

use inkwell::values::InstructionOpcode as Opcode;
use inkwell::{FloatPredicate, IntPredicate};
use oxfort_ir::Type;

use crate::llvm::{Emitter, Scalar, Value};

pub fn convert<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, from: Type, to: Type) -> Value<'c> {
    let part = |value| scalar(e, value, from.part(), to.part());
    match (value, to.is_complex()) {
        (Value::Scalar(re) | Value::Complex(re, _), false) => part(re).into(),
        (Value::Scalar(re), true) => Value::Complex(part(re), e.real(to, 0.0)),
        (Value::Complex(re, im), true) => Value::Complex(part(re), part(im)),
    }
}

fn scalar<'c>(e: &Emitter<'_, 'c>, value: Scalar<'c>, from: Type, to: Type) -> Scalar<'c> {
    let cast = |opcode| e.cast(opcode, value, e.ty(to));
    match (from, to) {
        _ if from == to => value,
        (Type::Ptr, _) => cast(Opcode::PtrToInt),
        (_, Type::Ptr) => cast(Opcode::IntToPtr),
        (_, Type::Bool) if from.is_real() => e.compare_reals(FloatPredicate::UNE, value, e.real(from, 0.0)),
        (_, Type::Bool) => e.compare(IntPredicate::NE, value, e.int(from, 0)),
        _ if from.is_real() && to.is_real() => cast(if to > from { Opcode::FPExt } else { Opcode::FPTrunc }),
        _ if from.is_real() => cast(Opcode::FPToSI),
        _ if to.is_real() => cast(if from == Type::Bool { Opcode::UIToFP } else { Opcode::SIToFP }),
        _ => e.resize(value, e.ty(to), from != Type::Bool),
    }
}

/// The 80 bits of an extended real stand at the low end of its 16 bytes.
pub fn bitcast<'c>(e: &Emitter<'_, 'c>, value: Scalar<'c>, from: Type, to: Type) -> Scalar<'c> {
    let bits = e.resize(e.cast(Opcode::BitCast, value, e.bits_of(from)), e.bits_of(to), false);
    e.cast(Opcode::BitCast, bits, e.ty(to))
}
