//! Powers with an integer exponent, by repeated squaring.

use inkwell::IntPredicate::{EQ, NE, SLT};
use inkwell::values::InstructionOpcode::{And, LShr, Sub};
use oxfort_ir::{Op, Type};

use super::{Arithmetic, convert};
use crate::llvm::{Scalar, Value};

struct Powers<'a, 'c> {
    arithmetic: Arithmetic<'a, 'c>,
    ty: Type,
}

pub fn power<'c>(arithmetic: Arithmetic<'_, 'c>, ty: Type, base: Value<'c>, exponent: Scalar<'c>) -> Value<'c> {
    let (e, powers) = (arithmetic.e, Powers { arithmetic, ty });
    if let Some(exponent) =
        exponent.into_int_value().get_sign_extended_constant().filter(|&n| n >= 0 || ty.is_floating())
    {
        let result = powers.by_constant(base, exponent.unsigned_abs());
        return if exponent < 0 { powers.inverse(result) } else { result };
    }
    let zero = exponent.get_type().const_zero();
    let is_negative = e.compare(SLT, exponent, zero);
    let size = e.select(is_negative, e.binary(Sub, zero, exponent), exponent);
    let invert = |value: Value<'c>| {
        // Dividing one by itself in the other case raises no floating-point exception.
        let divisor = value.zip(powers.one(), |value, one| e.select(is_negative, value, one));
        powers.inverse(divisor).zip(value, |inverse, value| e.select(is_negative, inverse, value))
    };
    // gfortran inverts a real power, but a complex base.
    if ty.is_real() { invert(powers.by_variable(base, size)) } else { powers.by_variable(invert(base), size) }
}

impl<'c> Powers<'_, 'c> {
    fn one(&self) -> Value<'c> {
        let e = self.arithmetic.e;
        convert::convert(e, e.int(Type::I8, 1).into(), Type::I8, self.ty)
    }

    fn product(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.arithmetic.apply(if self.ty.is_integer() { Op::WrappingMul } else { Op::Mul }, self.ty, self.ty, &[a, b])
    }

    fn inverse(&self, value: Value<'c>) -> Value<'c> {
        let (e, ty) = (self.arithmetic.e, self.ty);
        if ty.is_floating() {
            return self.arithmetic.apply(Op::Div, ty, ty, &[self.one(), value]);
        }
        let size = self.arithmetic.apply(Op::Abs, ty, ty, &[value]).scalar();
        e.select(e.compare(EQ, size, e.int(ty, 1)), value.scalar(), e.int(ty, 0)).into()
    }

    fn by_constant(&self, base: Value<'c>, exponent: u64) -> Value<'c> {
        match exponent {
            0 => self.one(),
            1 => base,
            _ if exponent % 2 == 1 => self.product(self.by_constant(base, exponent - 1), base),
            _ => {
                let root = self.by_constant(base, exponent / 2);
                self.product(root, root)
            }
        }
    }

    /// `exponent` has no sign.
    fn by_variable(&self, base: Value<'c>, exponent: Scalar<'c>) -> Value<'c> {
        let (e, ty) = (self.arithmetic.e, self.ty);
        let counter = exponent.get_type().into_int_type();
        let [zero, one] = [0, 1].map(|value| counter.const_int(value, false).into());
        let [result, square] = [self.one(), base].map(|start| {
            let slot = e.slot_for(ty);
            e.store(ty, slot, start, drop);
            slot
        });
        let multiply = |slot| e.store(ty, slot, self.product(e.load(ty, slot, drop), e.load(ty, square, drop)), drop);
        let before = e.current_block();
        let [test, odd, shift, again, done] = [(); 5].map(|()| e.new_block());
        e.enter(test);
        let bits = e.phi(exponent, before);
        e.branch(e.compare(NE, e.binary(And, bits.as_basic_value(), one), zero), odd, shift);
        e.enter(odd);
        multiply(result);
        e.enter(shift);
        let rest = e.binary(LShr, bits.as_basic_value(), one);
        e.branch(e.compare(NE, rest, zero), again, done);
        e.enter(again);
        multiply(square);
        bits.add_incoming(&[(&rest, again)]);
        e.jump(test);
        e.enter(done);
        e.load(ty, result, drop)
    }
}
