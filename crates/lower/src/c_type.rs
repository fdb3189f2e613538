//! The codes that `ISO_Fortran_binding.h` gives to types. A `type(*)` dummy keeps that of its actual argument.

use oxfort_ir::{Builder, Expr};
use oxfort_sema::tree::{Program, Type};

use crate::derived::table::Table;
use crate::descriptor::{Descriptor, type_code};
use crate::element::Element;

/// The classes before this one have the numbers that [`type_code`] gives them.
const CHARACTER: i64 = 5;
const STRUCT: i64 = 6;
const C_PTR: i64 = 7;
const C_FUNPTR: i64 = 8;
/// The kind stands in the byte above the class.
const KIND_FACTOR: i64 = 256;

pub fn of_type(program: &Program, ty: Type) -> i64 {
    match (ty, ty.kind()) {
        (Type::Character(kind), _) => CHARACTER + KIND_FACTOR * i64::from(kind),
        (_, Some(kind)) => type_code(ty) + KIND_FACTOR * i64::from(kind),
        _ if program.is_intrinsic_derived(ty, "c_ptr") => C_PTR,
        _ if program.is_intrinsic_derived(ty, "c_funptr") => C_FUNPTR,
        _ => STRUCT,
    }
}

/// The code of the dynamic type, as an `I64`.
pub fn of_element(program: &Program, element: &Element) -> Expr {
    match (&element.c_type, &element.table) {
        (Some(code), _) => (**code).clone(),
        (_, Some(table)) if element.ty == Type::Unlimited => Table(table.clone()).c_type(),
        _ => Expr::i64(of_type(program, element.ty)),
    }
}

/// Makes the descriptor for a `type(*)` dummy tell this type.
pub fn describe(ir: &mut Builder, descriptor: &Descriptor, code: Expr) {
    let code = ir.fix(code);
    let class = code.clone() & Expr::i64(KIND_FACTOR - 1);
    let [string, structure] = [type_code(Type::Character(1)), Descriptor::DERIVED].map(Expr::i64);
    let other = class.clone().equals(Expr::i64(CHARACTER)).select(string, structure);
    descriptor.set_assumed_type(ir, class.clone().lt(Expr::i64(CHARACTER)).select(class, other), code);
}

/// The type that such a descriptor tells. One that gfortran made has only the class and the size to go by.
pub fn described(descriptor: &Descriptor) -> Expr {
    let (class, size, exact) = (descriptor.type_code(), descriptor.element_size(), descriptor.attribute());
    let is = |ty: Type| class.clone().equals(Expr::i64(type_code(ty)));
    let kind = is(Type::Complex(0)).select(size.clone() / Expr::i64(2), size);
    let other = is(Type::Character(0)).select(Expr::i64(CHARACTER + KIND_FACTOR), Expr::i64(STRUCT));
    let derived = class.clone().lt(Expr::i64(CHARACTER)).select(class.clone() + kind * Expr::i64(KIND_FACTOR), other);
    (exact.clone().lt(Expr::i64(0)) | exact.clone().ge(Expr::i64(STRUCT))).select(exact, derived)
}
