//! What BIND(C) demands of variables, types and procedures (18.3).

use oxfort_source::Span;

use super::first_broken;
use crate::tree::{ArraySpec, Attrs, CharLen, DerivedId, Object, Program, SymbolId, Traits, Type};
use crate::{Cx, Result};

fn has_foreign_type(program: &Program, object: &Object) -> bool {
    object.ty.is_polymorphic() || matches!(object.ty, Type::Derived(id) if !program[id].is_bind_c)
}

fn is_string(object: &Object) -> bool {
    object.len.as_ref().is_some_and(|len| *len != CharLen::Constant(1))
}

const FOREIGN_TYPE: &str = "must be interoperable, so its type must be intrinsic or have BIND(C)";
const STRING: &str = "must be interoperable, so its length must be 1";

fn data(program: &Program, object: &Object, name: &str, span: Span) -> Result {
    let rules = [
        (object.is_indirect(), "must be interoperable, so it cannot be a pointer or allocatable"),
        (has_foreign_type(program, object), FOREIGN_TYPE),
        (is_string(object), STRING),
    ];
    first_broken(span, name, &rules)
}

pub fn interoperable_variable(cx: &Cx, symbol: SymbolId) -> Result {
    data(&cx.program, cx.program.object(symbol), &cx.program[symbol].name, cx.program[symbol].span)
}

pub(super) fn derived(cx: &mut Cx, id: DerivedId) {
    for index in 0..cx.program[id].components.len() {
        let component = &cx.program[id].components[index];
        cx.report(data(&cx.program, &component.object, &component.name, component.span));
    }
}

pub(super) fn argument(program: &Program, symbol: SymbolId) -> Result {
    let (declared, object) = (&program[symbol], program.object(symbol));
    if let Type::Procedure(interface) = object.ty {
        let is_foreign = program[interface].is_explicit && !program[interface].is_bind_c;
        return first_broken(
            declared.span,
            &declared.name,
            &[(is_foreign, "must be interoperable, so it needs BIND(C)")],
        );
    }
    if !declared.is_dummy() {
        ensure!(object.array.is_scalar(), declared.span, "the result of a BIND(C) function must be a scalar");
        return data(program, object, &declared.name, declared.span);
    }
    let is_by_descriptor = matches!(object.len, Some(CharLen::Assumed | CharLen::Deferred));
    let is_described = matches!(object.array, ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank);
    let has_defaults = program.traits(object.ty).contains(Traits::INITIALIZED);
    #[rustfmt::skip]
    let rules = [
        (has_foreign_type(program, object), FOREIGN_TYPE),
        (object.corank() > 0, "must be interoperable, so it cannot be a coarray"),
        (is_string(object) && !(is_by_descriptor || is_described) || is_string(object) && object.has(Attrs::VALUE), STRING),
        (object.is_indirect() && object.len.as_ref().is_some_and(|len| *len != CharLen::Deferred), "must be interoperable, so its length must be deferred"),
        (object.attrs.contains(Attrs::VALUE | Attrs::OPTIONAL), "must be interoperable, so it cannot be both OPTIONAL and VALUE"),
        (object.has(Attrs::VALUE) && !object.array.is_scalar(), "must be interoperable, so it cannot be an array with VALUE"),
        (object.attrs.contains(Attrs::POINTER | Attrs::CONTIGUOUS), "must be interoperable, so it cannot be a CONTIGUOUS pointer"),
        (object.is_indirect() && has_defaults, "is a pointer or allocatable for C, so its type cannot have default initialisation"),
    ];
    first_broken(declared.span, &declared.name, &rules)
}
