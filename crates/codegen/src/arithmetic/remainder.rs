//! MOD of reals. The C library divides a bit at a time, but a fused multiply-add gives the same, exact result unless the
//! quotient is huge.

use inkwell::FloatPredicate::{OLT, UGE, UNO};
use inkwell::values::InstructionOpcode::{FAdd, FDiv, FMul, Or};
use oxfort_ir::Type;

use crate::llvm::{Emitter, Scalar};

/// `slowly` appends the library's way, for the other cases.
pub fn quickly<'c>(
    e: &Emitter<'_, 'c>,
    ty: Type,
    a: Scalar<'c>,
    p: Scalar<'c>,
    slowly: impl FnOnce() -> Scalar<'c>,
) -> Scalar<'c> {
    let signed = |value| e.intrinsic("llvm.copysign", &[value, a]);
    let quotient = e.intrinsic("llvm.trunc", &[e.binary(FDiv, a, p)]);
    let rest = e.intrinsic("llvm.fma", &[e.negate_real(quotient), p, a]);
    // The quotient may have been rounded up to a whole number.
    let is_over = e.compare_reals(OLT, e.binary(FMul, rest, signed(e.real(ty, 1.0))), e.real(ty, 0.0));
    let quick = signed(e.select(is_over, e.binary(FAdd, rest, signed(p)), rest));

    let digits = if ty == Type::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    let is_huge =
        e.compare_reals(UGE, e.intrinsic("llvm.fabs", &[quotient]), e.real(ty, (1_u64 << (digits - 1)) as f64));
    let fails = e.freeze(e.binary(Or, is_huge, e.compare_reals(UNO, rest, rest)));
    let (before, [slow, join]) = (e.current_block(), [(); 2].map(|()| e.new_block()));
    e.branch(if e.lanes > 1 { e.any(fails) } else { fails }, slow, join);
    e.enter(slow);
    let exact = slowly();
    e.enter(join);
    let result = e.phi(quick, before);
    result.add_incoming(&[(&exact, slow)]);
    result.as_basic_value()
}
