//! The instructions that only vectors have.

use inkwell::attributes::AttributeLoc;
use inkwell::llvm_sys::core as c;
use inkwell::types::{AsTypeRef, BasicTypeEnum, VectorType};
use inkwell::values::{AsValueRef, BasicValue, InstructionValue};
use oxfort_ir::Type;

use super::{Emitter, Scalar};

/// A constant scalar, or the one value in all the lanes of a constant vector.
pub fn constant_lane(value: Scalar) -> Option<Scalar> {
    let Scalar::VectorValue(vector) = value else { return value.is_const().then_some(value) };
    // SAFETY: it is a constant, and a lane that it lacks gives null.
    let lane = |number| unsafe { c::LLVMGetAggregateElement(vector.as_value_ref(), number) };
    let first = vector.is_const().then(|| lane(0)).filter(|first| !first.is_null())?;
    // SAFETY: `first` is a value.
    (1..vector.get_type().get_size()).all(|number| lane(number) == first).then(|| unsafe { Scalar::new(first) })
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn widen(&self, ty: BasicTypeEnum<'c>) -> BasicTypeEnum<'c> {
        // SAFETY: a vector can hold each of the IR's types.
        if self.lanes > 1 { unsafe { BasicTypeEnum::new(c::LLVMVectorType(ty.as_type_ref(), self.lanes)) } } else { ty }
    }

    fn lane_number(&self, number: u32) -> Scalar<'c> {
        self.context.i32_type().const_int(number.into(), false).into()
    }

    /// The vector whose lanes are those at `positions` in the two vectors, one after the other.
    pub fn shuffle(&self, [a, b]: [Scalar<'c>; 2], positions: impl IntoIterator<Item = u32>) -> Scalar<'c> {
        let positions: Vec<_> = positions.into_iter().map(|position| self.lane_number(position)).collect();
        let [a, b] = [a, b].map(Scalar::into_vector_value);
        self.build(|builder| builder.build_shuffle_vector(a, b, VectorType::const_vector(&positions), "")).into()
    }

    pub fn lane(&self, vector: Scalar<'c>, number: u32) -> Scalar<'c> {
        let number = self.lane_number(number).into_int_value();
        self.build(|builder| builder.build_extract_element(vector.into_vector_value(), number, ""))
    }

    /// The vector whose first lanes are `values`.
    pub fn collect(&self, values: &[Scalar<'c>]) -> Scalar<'c> {
        let empty = self.widen(values[0].get_type()).into_vector_type().get_poison();
        let insert = |vector, (&value, number): (&Scalar<'c>, u32)| {
            self.build(|b| b.build_insert_element(vector, value, self.lane_number(number).into_int_value(), ""))
        };
        values.iter().zip(0..).fold(empty, insert).into()
    }

    /// `value` in every lane.
    pub fn splat(&self, value: Scalar<'c>) -> Scalar<'c> {
        if self.lanes == 1 {
            return value;
        }
        self.shuffle([self.collect(&[value]); 2], (0..self.lanes).map(|_| 0))
    }

    /// Each lane's number, as an integer of type `ty`.
    pub fn lane_numbers(&self, ty: Type) -> Scalar<'c> {
        let one = self.with_lanes(1);
        VectorType::const_vector(&Vec::from_iter((0..self.lanes).map(|number| one.int(ty, number.into())))).into()
    }

    /// Gives each lane that is poison some value.
    pub fn freeze(&self, value: Scalar<'c>) -> Scalar<'c> {
        // SAFETY: any value can be frozen.
        self.raw(|builder, name| unsafe { c::LLVMBuildFreeze(builder, value.as_value_ref(), name) })
    }

    /// Whether a condition holds in any lane.
    pub fn any(&self, conditions: Scalar<'c>) -> Scalar<'c> {
        self.intrinsic("llvm.vector.reduce.or", &[conditions])
    }

    /// Applies `operation` to `size` lanes of the operands at a time; one lane is a scalar.
    pub fn in_pieces(
        &self,
        size: u32,
        operands: &[Scalar<'c>],
        operation: impl Fn(&[Scalar<'c>]) -> Scalar<'c>,
    ) -> Scalar<'c> {
        let piece =
            |it, start| if size == 1 { self.lane(it, start) } else { self.shuffle([it; 2], start..start + size) };
        let apply = |start| operation(&Vec::from_iter(operands.iter().map(|&operand| piece(operand, start))));
        let mut results: Vec<_> = (0..self.lanes).step_by(size as usize).map(apply).collect();
        if size == 1 {
            return self.collect(&results);
        }
        while results.len() > 1 {
            let joined = 2 * self.lanes / results.len() as u32;
            results = results.chunks(2).map(|pair| self.shuffle([pair[0], pair[1]], 0..joined)).collect();
        }
        results[0]
    }

    /// Loads the lanes of `mask`, from adjacent elements or from a vector of addresses. The others are zero.
    pub fn load_lanes(
        &self,
        ty: Type,
        from: Scalar<'c>,
        mask: Option<Scalar<'c>>,
    ) -> (Scalar<'c>, InstructionValue<'c>) {
        let name = match mask {
            _ if from.is_vector_value() => "llvm.masked.gather",
            Some(_) => "llvm.masked.load",
            None => return self.load_as(self.ty(ty), from, ty.align()),
        };
        let args = [from, mask.unwrap_or_else(|| self.int(Type::Bool, 1)), self.ty(ty).const_zero()];
        let call = self.call_function(self.declare_intrinsic(name, &[self.ty(ty), from.get_type()]), &args);
        call.set_alignment_attribute(AttributeLoc::Param(0), ty.align() as u32);
        let value = call.try_as_basic_value().unwrap_basic();
        (value, value.as_instruction_value().expect("a call is an instruction"))
    }

    /// Stores past the caches, to an address that is a multiple of `register`, a register's size.
    pub fn stream(&self, register: u32, to: Scalar<'c>, value: Scalar<'c>) -> InstructionValue<'c> {
        let store = self.store_as(to, value, 1);
        store.set_alignment(register).expect("the alignment is valid");
        super::attach(self.context, store, "nontemporal", self.context.metadata_node(&[self.lane_number(1).into()]));
        store
    }

    /// Stores the lanes of `mask`, to adjacent elements or to a vector of addresses.
    pub fn store_lanes(
        &self,
        ty: Type,
        to: Scalar<'c>,
        value: Scalar<'c>,
        mask: Option<Scalar<'c>>,
    ) -> InstructionValue<'c> {
        let name = match mask {
            _ if to.is_vector_value() => "llvm.masked.scatter",
            Some(_) => "llvm.masked.store",
            None => return self.store_as(to, value, ty.align()),
        };
        let args = [value, to, mask.unwrap_or_else(|| self.int(Type::Bool, 1))];
        let call = self.call_function(self.declare_intrinsic(name, &[self.ty(ty), to.get_type()]), &args);
        call.set_alignment_attribute(AttributeLoc::Param(1), ty.align() as u32);
        call.try_as_basic_value().unwrap_instruction()
    }
}
