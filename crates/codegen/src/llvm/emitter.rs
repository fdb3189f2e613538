//! Appends instructions to one function.

use std::ffi::c_char;
use std::num::NonZeroU32;
use std::rc::Rc;

use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use inkwell::llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};
use inkwell::llvm_sys::{LLVMGEPFlagNUSW, core as c};
use inkwell::module::Module;
use inkwell::types::{AsTypeRef, BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{
    AsValueRef, BasicValue, CallSiteValue, FastMathFlags, FunctionValue, InstructionOpcode, InstructionValue, PhiValue,
};
use inkwell::{AddressSpace, AtomicOrdering, AtomicRMWBinOp, FloatPredicate, IntPredicate};
use oxfort_ir::Type;

use super::Scalar;

/// The parts of a complex value are kept apart, which both the optimiser and the fast instruction selector prefer.
#[derive(Clone, Copy, Debug)]
pub enum Value<'c> {
    Scalar(Scalar<'c>),
    Complex(Scalar<'c>, Scalar<'c>),
}

impl<'c> Value<'c> {
    pub fn scalar(self) -> Scalar<'c> {
        match self {
            Value::Scalar(value) => value,
            Value::Complex(..) => unreachable!("the verifier checked that the value is not complex"),
        }
    }

    pub fn parts(self) -> (Scalar<'c>, Scalar<'c>) {
        match self {
            Value::Complex(re, im) => (re, im),
            Value::Scalar(_) => unreachable!("the verifier checked that the value is complex"),
        }
    }

    /// Combines the matching parts of two values of one type.
    pub fn zip(self, other: Value<'c>, mut combine: impl FnMut(Scalar<'c>, Scalar<'c>) -> Scalar<'c>) -> Value<'c> {
        match self {
            Value::Scalar(value) => Value::Scalar(combine(value, other.scalar())),
            Value::Complex(re, im) => Value::Complex(combine(re, other.parts().0), combine(im, other.parts().1)),
        }
    }
}

impl<'c> From<Scalar<'c>> for Value<'c> {
    fn from(value: Scalar<'c>) -> Value<'c> {
        Value::Scalar(value)
    }
}

#[derive(Clone)]
pub struct Emitter<'a, 'c> {
    pub context: &'c Context,
    pub module: &'a Module<'c>,
    pub builder: Rc<Builder<'c>>,
    /// If this is above 1, types and constants are vectors of so many.
    pub lanes: u32,
    function: FunctionValue<'c>,
    /// Stands before the entry block's jump, where stack slots go.
    slots: Rc<Builder<'c>>,
}

impl<'a, 'c> Emitter<'a, 'c> {
    pub fn new(context: &'c Context, module: &'a Module<'c>, function: FunctionValue<'c>) -> Emitter<'a, 'c> {
        let [builder, slots] = [(); 2].map(|()| Rc::new(context.create_builder()));
        let [entry, start] = [(); 2].map(|()| context.append_basic_block(function, ""));
        let e = Emitter { context, module, builder, lanes: 1, function, slots };
        e.builder.position_at_end(entry);
        e.slots.position_before(&e.jump(start));
        e.builder.position_at_end(start);
        e
    }

    /// One that appends at the same position, with another number of lanes.
    pub fn with_lanes(&self, lanes: u32) -> Emitter<'a, 'c> {
        Emitter { lanes, ..self.clone() }
    }

    /// Builds one instruction by LLVM's C interface, which takes vectors wherever it takes scalars.
    pub(super) fn raw(&self, build: impl FnOnce(LLVMBuilderRef, *const c_char) -> LLVMValueRef) -> Scalar<'c> {
        // SAFETY: each caller builds an instruction that has a value.
        unsafe { Scalar::new(build(self.builder.as_mut_ptr(), c"".as_ptr())) }
    }

    /// Builds one instruction. That fails only for operands that the IR's verifier rules out.
    pub fn build<T>(&self, build: impl FnOnce(&Builder<'c>) -> Result<T, BuilderError>) -> T {
        build(&self.builder).expect("the instruction is well formed")
    }

    /// LLVM's form of a type; for a complex type, of its parts.
    pub fn type_in(context: &'c Context, ty: Type) -> BasicTypeEnum<'c> {
        match ty.part() {
            Type::Bool => context.bool_type().into(),
            Type::Ptr => context.ptr_type(AddressSpace::default()).into(),
            Type::F32 => context.f32_type().into(),
            Type::F64 => context.f64_type().into(),
            Type::F80 => context.x86_f80_type().into(),
            Type::F128 => context.f128_type().into(),
            integer => Self::bits_in(context, 8 * integer.size()),
        }
    }

    /// The integer type of a width that is not zero.
    pub fn bits_in(context: &'c Context, bits: u64) -> BasicTypeEnum<'c> {
        let ty = NonZeroU32::new(bits as u32).and_then(|bits| context.custom_width_int_type(bits).ok());
        ty.expect("the width is valid").into()
    }

    pub fn ty(&self, ty: Type) -> BasicTypeEnum<'c> {
        self.widen(Self::type_in(self.context, ty))
    }

    /// The integer type with as many bits as the values of `ty` use.
    pub fn bits_of(&self, ty: Type) -> BasicTypeEnum<'c> {
        self.widen(Self::bits_in(self.context, Self::width(ty)))
    }

    fn width(ty: Type) -> u64 {
        match ty {
            Type::Bool => 1,
            Type::F80 => 80,
            _ => 8 * ty.size(),
        }
    }

    fn bits(&self, ty: Type, bits: u128) -> Scalar<'c> {
        let (width, bits) = (Self::width(ty), bits & (u128::MAX >> (128 - Self::width(ty))));
        let ty = Self::bits_in(self.context, width).into_int_type();
        self.splat(ty.const_int_arbitrary_precision(&[bits as u64, (bits >> 64) as u64]).into())
    }

    /// A constant integer, `Bool` or address.
    pub fn int(&self, ty: Type, value: i128) -> Scalar<'c> {
        match ty {
            Type::Ptr => self.cast(InstructionOpcode::IntToPtr, self.int(Type::I64, value), self.ty(ty)),
            _ => self.bits(ty, value as u128),
        }
    }

    pub fn real_from_bits(&self, ty: Type, bits: u128) -> Scalar<'c> {
        self.cast(InstructionOpcode::BitCast, self.bits(ty, bits), self.ty(ty))
    }

    pub fn real(&self, ty: Type, value: f64) -> Scalar<'c> {
        self.splat(Self::type_in(self.context, ty).into_float_type().const_float(value).into())
    }

    pub fn binary(&self, opcode: InstructionOpcode, a: Scalar<'c>, b: Scalar<'c>) -> Scalar<'c> {
        self.build(|builder| builder.build_binop(opcode, a, b, ""))
    }

    /// A sum, difference or product whose signed overflow is undefined.
    pub fn exact(&self, opcode: InstructionOpcode, a: Scalar<'c>, b: Scalar<'c>) -> Scalar<'c> {
        let result = self.binary(opcode, a, b);
        if let Some(instruction) = result.as_instruction_value() {
            instruction.set_no_signed_wrap_flag(true).expect("the operation can wrap");
        }
        result
    }

    /// Sets the flags of the floating-point operation that just gave `result`.
    pub fn relaxed(&self, result: Scalar<'c>, flags: FastMathFlags) -> Scalar<'c> {
        if let Some(instruction) =
            result.as_instruction_value().filter(|it| !flags.is_empty() && it.can_use_fast_math_flags())
        {
            instruction.set_fast_math_flags(flags).expect("the operation is on reals");
        }
        result
    }

    pub fn cast(&self, opcode: InstructionOpcode, value: Scalar<'c>, to: BasicTypeEnum<'c>) -> Scalar<'c> {
        self.build(|builder| builder.build_cast(opcode, value, to, ""))
    }

    /// An integer, truncated or extended to another width.
    pub fn resize(&self, value: Scalar<'c>, to: BasicTypeEnum<'c>, signed: bool) -> Scalar<'c> {
        // SAFETY: the caller passes integers.
        self.raw(|b, name| unsafe {
            c::LLVMBuildIntCast2(b, value.as_value_ref(), to.as_type_ref(), signed.into(), name)
        })
    }

    /// Compares integers or addresses.
    pub fn compare(&self, predicate: IntPredicate, x: Scalar<'c>, y: Scalar<'c>) -> Scalar<'c> {
        // SAFETY: the caller passes two of one type.
        self.raw(|b, name| unsafe { c::LLVMBuildICmp(b, predicate.into(), x.as_value_ref(), y.as_value_ref(), name) })
    }

    pub fn compare_reals(&self, predicate: FloatPredicate, x: Scalar<'c>, y: Scalar<'c>) -> Scalar<'c> {
        // SAFETY: the caller passes two reals of one type.
        self.raw(|b, name| unsafe { c::LLVMBuildFCmp(b, predicate.into(), x.as_value_ref(), y.as_value_ref(), name) })
    }

    pub fn negate_real(&self, value: Scalar<'c>) -> Scalar<'c> {
        // SAFETY: the caller passes a real.
        self.raw(|b, name| unsafe { c::LLVMBuildFNeg(b, value.as_value_ref(), name) })
    }

    pub fn select(&self, condition: Scalar<'c>, then: Scalar<'c>, otherwise: Scalar<'c>) -> Scalar<'c> {
        let [condition, then, otherwise] = [condition, then, otherwise].map(|it| it.as_value_ref());
        // SAFETY: the caller passes a condition and two values of one type.
        self.raw(|b, name| unsafe { c::LLVMBuildSelect(b, condition, then, otherwise, name) })
    }

    pub fn call(&self, ty: FunctionType<'c>, callee: Scalar<'c>, args: &[Scalar<'c>]) -> CallSiteValue<'c> {
        let args: Vec<_> = args.iter().map(|&arg| arg.into()).collect();
        self.build(|builder| builder.build_indirect_call(ty, callee.into_pointer_value(), &args, ""))
    }

    /// `types` picks among the forms of an overloaded intrinsic.
    pub fn declare_intrinsic(&self, name: &str, types: &[BasicTypeEnum<'c>]) -> FunctionValue<'c> {
        let function = Intrinsic::find(name).and_then(|intrinsic| intrinsic.get_declaration(self.module, types));
        function.expect("LLVM has the intrinsic")
    }

    pub fn call_function(&self, function: FunctionValue<'c>, args: &[Scalar<'c>]) -> CallSiteValue<'c> {
        self.call(function.get_type(), function.as_global_value().as_pointer_value().into(), args)
    }

    /// Calls a function of the run-time library that gives an `I32`.
    pub fn call_library(&self, name: &str, args: &[Scalar<'c>]) -> Scalar<'c> {
        let ty = self.context.i32_type().fn_type(&Vec::from_iter(args.iter().map(|arg| arg.get_type().into())), false);
        let function = self.module.get_function(name).unwrap_or_else(|| self.module.add_function(name, ty, None));
        self.call_function(function, args).try_as_basic_value().unwrap_basic()
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument.
    pub fn intrinsic(&self, name: &str, args: &[Scalar<'c>]) -> Scalar<'c> {
        let function = self.declare_intrinsic(name, &[args[0].get_type()]);
        self.call_function(function, args).try_as_basic_value().unwrap_basic()
    }

    /// A slot in the frame for a value of type `ty`.
    pub fn slot_for(&self, ty: Type) -> Scalar<'c> {
        if ty.is_complex() {
            return self.slot(ty.size() * u64::from(self.lanes), ty.align());
        }
        self.slots.build_alloca(self.ty(ty), "").expect("the builder has a position").into()
    }

    /// A slot of `size` bytes in the frame.
    pub fn slot(&self, size: u64, align: u64) -> Scalar<'c> {
        let count = self.context.i64_type().const_int(size.max(1), false);
        let slot =
            self.slots.build_array_alloca(self.context.i8_type(), count, "").expect("the builder has a position");
        slot.as_instruction().and_then(|slot| slot.set_alignment(align as u32).ok()).expect("the alignment is valid");
        slot.into()
    }

    /// `address` plus `count` units of `unit` bytes, within one object.
    pub fn advance(&self, address: Scalar<'c>, count: Scalar<'c>, unit: u32) -> Scalar<'c> {
        let byte = self.context.i8_type();
        let unit = if unit == 1 { byte.as_basic_type_enum() } else { byte.array_type(unit).into() };
        let (unit, address, mut count) = (unit.as_type_ref(), address.as_value_ref(), count.as_value_ref());
        // `inbounds` would promise too much: the base of a private section lies outside its storage.
        // SAFETY: one index suits any type.
        self.raw(|b, name| unsafe {
            c::LLVMBuildGEPWithNoWrapFlags(b, unit, address, &raw mut count, 1, name, LLVMGEPFlagNUSW)
        })
    }

    /// `address` plus `bytes`, which may be anywhere.
    pub fn wander(&self, address: Scalar<'c>, bytes: Scalar<'c>) -> Scalar<'c> {
        let (byte, address, mut bytes) =
            (self.context.i8_type().as_type_ref(), address.as_value_ref(), bytes.as_value_ref());
        // SAFETY: one index suits any type.
        self.raw(|b, name| unsafe { c::LLVMBuildGEP2(b, byte, address, &raw mut bytes, 1, name) })
    }

    pub fn field(&self, address: Scalar<'c>, offset: u64) -> Scalar<'c> {
        if offset == 0 {
            address
        } else {
            self.advance(address, self.context.i64_type().const_int(offset, false).into(), 1)
        }
    }

    /// Storage association can misalign data, so no access claims more than instructions that tolerate it need.
    fn aligned(access: InstructionValue<'c>, align: u64) -> InstructionValue<'c> {
        access.set_alignment(align.min(8) as u32).expect("the alignment is valid");
        access
    }

    pub fn load_as(
        &self,
        ty: BasicTypeEnum<'c>,
        address: Scalar<'c>,
        align: u64,
    ) -> (Scalar<'c>, InstructionValue<'c>) {
        let value = self.build(|builder| builder.build_load(ty, address.into_pointer_value(), ""));
        (value, Self::aligned(value.as_instruction_value().expect("a load is never folded"), align))
    }

    pub fn store_as(&self, address: Scalar<'c>, value: Scalar<'c>, align: u64) -> InstructionValue<'c> {
        Self::aligned(self.build(|builder| builder.build_store(address.into_pointer_value(), value)), align)
    }

    /// Where the imaginary part is. With lanes, all the real parts come first.
    fn second_part(&self, ty: Type) -> u64 {
        ty.part().size() * u64::from(self.lanes)
    }

    /// Loads a value, and shows each instruction that does so to `mark`.
    pub fn load(&self, ty: Type, address: Scalar<'c>, mark: impl Fn(InstructionValue<'c>)) -> Value<'c> {
        let part = |offset| {
            let (value, access) = self.load_as(self.ty(ty), self.field(address, offset), ty.align());
            mark(access);
            value
        };
        if ty.is_complex() { Value::Complex(part(0), part(self.second_part(ty))) } else { Value::Scalar(part(0)) }
    }

    /// Stores a value, and shows each instruction that does so to `mark`.
    pub fn store(&self, ty: Type, address: Scalar<'c>, value: Value<'c>, mark: impl Fn(InstructionValue<'c>)) {
        let part = |offset, value| mark(self.store_as(self.field(address, offset), value, ty.align()));
        match value {
            Value::Scalar(value) => part(0, value),
            Value::Complex(re, im) => {
                part(0, re);
                part(self.second_part(ty), im);
            }
        }
    }

    /// Combines what is at `address` with `operand`, an integer or a real, in one step, and gives what was there.
    pub fn modify(
        &self,
        operation: AtomicRMWBinOp,
        address: Scalar<'c>,
        operand: Scalar<'c>,
        ordering: AtomicOrdering,
    ) -> Scalar<'c> {
        let (builder, [address, operand]) = (self.builder.as_mut_ptr(), [address, operand].map(|it| it.as_value_ref()));
        // SAFETY: the builder has a position, and the caller passes an operand that suits the operation.
        unsafe { Scalar::new(c::LLVMBuildAtomicRMW(builder, operation.into(), address, operand, ordering.into(), 0)) }
    }

    /// Copies bytes between places that may overlap.
    pub fn copy(&self, to: Scalar<'c>, from: Scalar<'c>, bytes: Scalar<'c>, volatile: bool) -> InstructionValue<'c> {
        let function = self.declare_intrinsic("llvm.memmove", &[to, from, bytes].map(|value| value.get_type()));
        let call = self.call_function(function, &[to, from, bytes, self.int(Type::Bool, volatile.into())]);
        call.try_as_basic_value().unwrap_instruction()
    }

    pub fn fill(&self, to: Scalar<'c>, byte: Scalar<'c>, bytes: Scalar<'c>, volatile: bool) -> InstructionValue<'c> {
        let function = self.declare_intrinsic("llvm.memset", &[to.get_type(), bytes.get_type()]);
        let call = self.call_function(function, &[to, byte, bytes, self.int(Type::Bool, volatile.into())]);
        call.try_as_basic_value().unwrap_instruction()
    }

    pub fn new_block(&self) -> BasicBlock<'c> {
        self.context.append_basic_block(self.function, "")
    }

    pub fn current_block(&self) -> BasicBlock<'c> {
        self.builder.get_insert_block().expect("the builder has a position")
    }

    /// Whether control can come to the current position from the one before.
    pub fn is_open(&self) -> bool {
        self.current_block().get_terminator().is_none()
    }

    /// Goes on in `block`, which is laid out next. Control that comes to this point falls into it.
    pub fn enter(&self, block: BasicBlock<'c>) {
        self.leave_for(block);
        block.move_after(self.current_block()).expect("both blocks are in the function");
        self.builder.position_at_end(block);
    }

    /// Jumps to `block`, if control comes to this point.
    pub fn leave_for(&self, block: BasicBlock<'c>) {
        if self.is_open() {
            self.jump(block);
        }
    }

    pub fn jump(&self, block: BasicBlock<'c>) -> InstructionValue<'c> {
        self.build(|builder| builder.build_unconditional_branch(block))
    }

    pub fn branch(
        &self,
        condition: Scalar<'c>,
        then: BasicBlock<'c>,
        otherwise: BasicBlock<'c>,
    ) -> InstructionValue<'c> {
        self.build(|builder| builder.build_conditional_branch(condition.into_int_value(), then, otherwise))
    }

    /// A phi node that is `value` when control comes from `block`.
    pub fn phi(&self, value: Scalar<'c>, block: BasicBlock<'c>) -> PhiValue<'c> {
        let phi = self.build(|builder| builder.build_phi(value.get_type(), ""));
        phi.add_incoming(&[(&value, block)]);
        phi
    }
}
