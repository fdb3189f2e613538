//! Operations on integers, conditions and addresses.

use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode as Opcode;
use oxfort_ir::{Op, Type};

use crate::llvm::{Emitter, Scalar, constant_lane};

/// Whether a factor is a constant as big as hash functions and random number generators use. They count on the product
/// wrapping, as it does with gfortran, and LLVM would drop one that it can see to overflow.
fn is_scrambler(ty: Type, factor: Scalar) -> bool {
    let least: u64 = if ty == Type::I64 { 1 << 31 } else { 1 << 14 };
    let value = constant_lane(factor).and_then(|factor| factor.into_int_value().get_sign_extended_constant());
    value.is_some_and(|value| value.unsigned_abs() >= least)
}

pub fn apply<'c>(e: &Emitter<'_, 'c>, op: Op, ty: Type, operands: &[Scalar<'c>]) -> Scalar<'c> {
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let compare = |signed, unsigned| e.compare(if ty.is_integer() { signed } else { unsigned }, a, b);
    // The last argument says that no operand gives poison.
    let total = |name| e.intrinsic(name, &[a, e.with_lanes(1).int(Type::Bool, 0)]);
    let width = 8 * i128::from(ty.size());
    let shift =
        |opcode| e.select(e.compare(IntPredicate::ULT, b, e.int(ty, width)), e.binary(opcode, a, b), e.int(ty, 0));
    match op {
        Op::Add => e.exact(Opcode::Add, a, b),
        Op::Sub => e.exact(Opcode::Sub, a, b),
        Op::Mul if is_scrambler(ty, a) || is_scrambler(ty, b) => e.binary(Opcode::Mul, a, b),
        Op::Mul => e.exact(Opcode::Mul, a, b),
        Op::Neg => e.exact(Opcode::Sub, e.int(ty, 0), a),
        Op::Div => e.binary(Opcode::SDiv, a, b),
        Op::Rem => e.binary(Opcode::SRem, a, b),
        Op::WrappingAdd => e.binary(Opcode::Add, a, b),
        Op::WrappingSub => e.binary(Opcode::Sub, a, b),
        Op::WrappingMul => e.binary(Opcode::Mul, a, b),
        Op::Min => e.select(e.compare(IntPredicate::SLT, a, b), a, b),
        Op::Max => e.select(e.compare(IntPredicate::SGT, a, b), a, b),
        Op::Abs => total("llvm.abs"),
        // The second condition may be poison where the first decides, as in `n > 0 .and. int(x/n) > 1`.
        Op::And if ty == Type::Bool => e.select(a, b, e.int(ty, 0)),
        Op::Or if ty == Type::Bool => e.select(a, e.int(ty, 1), b),
        Op::And => e.binary(Opcode::And, a, b),
        Op::Or => e.binary(Opcode::Or, a, b),
        Op::Xor => e.binary(Opcode::Xor, a, b),
        Op::Not => e.binary(Opcode::Xor, a, e.int(ty, -1)),
        Op::ShiftLeft => shift(Opcode::Shl),
        Op::ShiftRight => shift(Opcode::LShr),
        Op::ShiftRightSigned => e.binary(Opcode::AShr, a, e.intrinsic("llvm.umin", &[b, e.int(ty, width - 1)])),
        Op::PopCount => e.intrinsic("llvm.ctpop", &[a]),
        Op::LeadingZeros => total("llvm.ctlz"),
        Op::TrailingZeros => total("llvm.cttz"),
        Op::Eq => e.compare(IntPredicate::EQ, a, b),
        Op::Ne => e.compare(IntPredicate::NE, a, b),
        Op::Lt => compare(IntPredicate::SLT, IntPredicate::ULT),
        Op::Le => compare(IntPredicate::SLE, IntPredicate::ULE),
        Op::Gt => compare(IntPredicate::SGT, IntPredicate::UGT),
        Op::Ge => compare(IntPredicate::SGE, IntPredicate::UGE),
        Op::UnsignedLt => e.compare(IntPredicate::ULT, a, b),
        Op::Offset => e.advance(a, b, 1),
        _ => unreachable!("the verifier checked that `{}` takes integers", op.name()),
    }
}
