//! Square roots by multiplication, for loops that would otherwise wait for the divider, as those over distances do.
//!
//! Goldschmidt's iteration refines AVX-512's estimate, and a last step with the exact residual rounds correctly. That
//! step errs by less than `2**-50` of a unit, so it could fail only for the few thousand roots that are as close to a
//! midpoint. A test tries all of those.

use std::cell::Cell;

use inkwell::FloatPredicate::{OGT, ULT};
use inkwell::values::InstructionOpcode::{FMul, Or};
use oxfort_ir::Type;

use crate::llvm::{Emitter, Scalar};

const REGISTER: u32 = 8;
/// Between this and its inverse, no step overflows or underflows.
const LARGEST: f64 = 1e250;

pub fn of_doubles<'c>(e: &Emitter<'_, 'c>, x: Scalar<'c>) -> Scalar<'c> {
    let [divided, multiplied, join] = [(); 3].map(|()| e.new_block());
    let is_small = e.compare_reals(ULT, x, e.real(Type::F64, LARGEST.recip()));
    let is_odd = e.binary(Or, is_small, e.compare_reals(OGT, x, e.real(Type::F64, LARGEST)));
    e.branch(e.any(is_odd), divided, multiplied);
    e.enter(multiplied);
    // The divider takes half of the registers meanwhile.
    let (one, count) = (e.with_lanes(REGISTER), Cell::new(0));
    let quick = e.in_pieces(REGISTER, &[x], |x| match count.replace(count.get() + 1) {
        number if number < e.lanes / REGISTER / 2 => one.intrinsic("llvm.sqrt", x),
        _ => iterate(&one, x[0]),
    });
    e.jump(join);
    e.enter(divided);
    let slow = e.intrinsic("llvm.sqrt", &[x]);
    e.enter(join);
    let root = e.phi(quick, multiplied);
    root.add_incoming(&[(&slow, divided)]);
    root.as_basic_value()
}

fn iterate<'c>(e: &Emitter<'_, 'c>, x: Scalar<'c>) -> Scalar<'c> {
    let fused = |a, b, c| e.intrinsic("llvm.fma", &[a, b, c]);
    let (half, all) = (e.real(Type::F64, 0.5), e.with_lanes(1).int(Type::I8, -1));
    let estimate = e.call_function(e.declare_intrinsic("llvm.x86.avx512.rsqrt14.pd.512", &[]), &[x, x, all]);
    let [mut root, mut half_inverse] =
        [x, half].map(|it| e.binary(FMul, it, estimate.try_as_basic_value().unwrap_basic()));
    for _ in 0..2 {
        let error = fused(e.negate_real(root), half_inverse, half);
        [root, half_inverse] = [root, half_inverse].map(|it| fused(it, error, it));
    }
    fused(fused(e.negate_real(root), root, x), half_inverse, root)
}
