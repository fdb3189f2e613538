//! Operations on reals.

use inkwell::FloatPredicate;
use inkwell::values::{FastMathFlags, InstructionOpcode as Opcode};
use oxfort_ir::{Op, Type};

use super::{Arithmetic, library};
use crate::llvm::Scalar;

pub fn apply<'c>(arithmetic: Arithmetic<'_, 'c>, op: Op, ty: Type, operands: &[Scalar<'c>]) -> Scalar<'c> {
    let Arithmetic { e, flags, .. } = arithmetic;
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let compare = |predicate| e.compare_reals(predicate, a, b);
    // Choosing by a comparison takes one instruction, but only the intrinsic can be a vectorised reduction.
    let extreme = |intrinsic, predicate| match ty {
        Type::F32 | Type::F64 if flags.contains(FastMathFlags::AllowReassoc) => e.intrinsic(intrinsic, operands),
        _ => e.select(compare(predicate), b, a),
    };
    let result = match op {
        Op::Add => e.binary(Opcode::FAdd, a, b),
        Op::Sub => e.binary(Opcode::FSub, a, b),
        Op::Mul => e.binary(Opcode::FMul, a, b),
        Op::Div => e.binary(Opcode::FDiv, a, b),
        Op::Neg => e.negate_real(a),
        Op::Abs => e.intrinsic("llvm.fabs", operands),
        Op::CopySign => e.intrinsic("llvm.copysign", operands),
        Op::Min => extreme("llvm.minimumnum", FloatPredicate::OGT),
        Op::Max => extreme("llvm.maximumnum", FloatPredicate::OLT),
        Op::Eq => return compare(FloatPredicate::OEQ),
        Op::Ne => return compare(FloatPredicate::UNE),
        Op::Lt => return compare(FloatPredicate::OLT),
        Op::Le => return compare(FloatPredicate::OLE),
        Op::Gt => return compare(FloatPredicate::OGT),
        Op::Ge => return compare(FloatPredicate::OGE),
        _ => library::real(arithmetic, op, ty, operands),
    };
    e.relaxed(result, flags)
}
