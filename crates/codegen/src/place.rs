//! The addresses of places, and accesses to them.

use inkwell::values::InstructionOpcode::{Mul, Sub};
use oxfort_ir::{Expr, Op, Place, Subscript, Type};

use crate::expr;
use crate::function::Body;
use crate::llvm::{Scalar, Value};

pub fn address<'c>(b: &mut Body<'_, 'c>, place: &Place) -> Scalar<'c> {
    match place {
        Place::Var(var) => b.variables.address(*var),
        Place::Field(base, offset) => b.e.field(address(b, base), *offset),
        // The last subscript usually changes least often, so loops can share the steps up to the first.
        Place::Element(base, subscripts) => {
            subscripts.iter().rev().fold(address(b, base), |start, subscript| step(b, start, subscript))
        }
        Place::Owned(holder) => load(b, Type::Ptr, holder).scalar(),
        Place::Pointee(address) | Place::Deref(address) => expr::scalar(b, address),
    }
}

fn step<'c>(b: &mut Body<'_, 'c>, start: Scalar<'c>, Subscript { index, lower, stride }: &Subscript) -> Scalar<'c> {
    if index == lower {
        return start;
    }
    let mut count = expr::scalar(b, index);
    if lower.as_int() != Some(0) {
        count = b.e.exact(Sub, count, expr::scalar(b, lower));
    }
    // With the element's size in sight, the vectoriser makes a version of a loop for a stride of one element.
    let unit = |bytes: &Expr| bytes.as_int().and_then(|bytes| u32::try_from(bytes).ok());
    let (factor, unit) = match stride {
        _ if let Some(unit) = unit(stride) => (None, unit),
        Expr::Op(Op::Mul, _, factors) if let Some(unit) = unit(&factors[1]) => (Some(&factors[0]), unit),
        _ => (Some(stride), 1),
    };
    if let Some(factor) = factor {
        count = b.e.exact(Mul, count, expr::scalar(b, factor));
    }
    b.e.advance(start, count, unit)
}

pub fn load<'c>(b: &mut Body<'_, 'c>, ty: Type, place: &Place) -> Value<'c> {
    if let Place::Var(var) = place
        && let Some(value) = b.variables.value(*var, ty)
    {
        return value;
    }
    let address = address(b, place);
    let marks = b.aliasing.marks(place, Some(ty));
    b.e.load(ty, address, |access| marks.apply(access))
}

pub fn store<'c>(b: &mut Body<'_, 'c>, ty: Type, place: &Place, value: Value<'c>) {
    let address = address(b, place);
    let marks = b.aliasing.marks(place, Some(ty));
    b.e.store(ty, address, value, |access| marks.apply(access));
}

pub fn copy(b: &mut Body, to: &Place, from: &Place, bytes: &Expr) {
    let (bytes, source, target) = (expr::scalar(b, bytes), address(b, from), address(b, to));
    let is_volatile = b.aliasing.is_volatile(to) || b.aliasing.is_volatile(from);
    b.e.copy(target, source, bytes, is_volatile);
}

pub fn fill(b: &mut Body, to: &Place, byte: &Expr, bytes: &Expr) {
    let (byte, bytes, target) = (expr::scalar(b, byte), expr::scalar(b, bytes), address(b, to));
    let marks = b.aliasing.marks(to, None);
    marks.describe(b.e.fill(target, byte, bytes, b.aliasing.is_volatile(to)));
}
