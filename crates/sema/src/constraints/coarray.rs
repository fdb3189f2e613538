//! Constraints on coarrays, events and locks (8.5.6, 16.10.2).

use super::first_broken;
use crate::tree::{Attrs, DerivedId, Intent, Object, Program, ScopeKind, Storage, SymbolId, Traits, Type, Variable};
use crate::{Cx, Result};

pub const HIDES_COARRAY: &str =
    "has a coarray component, so it must be a scalar that is not a pointer, allocatable or a coarray";

pub fn hides_coarray(program: &Program, object: &Object) -> bool {
    program.traits(object.ty).contains(Traits::COARRAY)
        && (object.is_indirect() || !object.array.is_scalar() || object.corank() > 0)
}

fn is_one_of(program: &Program, ty: Type, names: &[&str]) -> bool {
    names.iter().any(|name| program.is_intrinsic_derived(ty, name))
}

/// Whether the type is that of an event, a lock or a notify variable, or holds one that is not a coarray itself.
pub fn holds_synchronizer(program: &Program, ty: Type) -> bool {
    finds_synchronizer(program, ty, &mut Vec::new())
}

fn finds_synchronizer(program: &Program, ty: Type, seen: &mut Vec<DerivedId>) -> bool {
    let Some(id) = ty.derived().filter(|id| !seen.contains(id)) else { return false };
    seen.push(id);
    let mut parts = program[id].components.iter().map(|component| &component.object);
    is_one_of(program, ty, &["event_type", "lock_type", "notify_type"])
        || parts.any(|part| !part.is_pointer() && part.corank() == 0 && finds_synchronizer(program, part.ty, seen))
}

pub(super) fn coarray_variable(cx: &Cx, symbol: SymbolId, Variable { object, storage }: &Variable) -> Result {
    let (program, declared) = (&cx.program, &cx.program[symbol]);
    let (is_coarray, has_coarray) = (object.corank() > 0, program.traits(object.ty).contains(Traits::COARRAY));
    let is_synchronizing = holds_synchronizer(program, object.ty);
    let is_transient = matches!(storage, Storage::Local) && cx.scope_kind() != ScopeKind::Program;
    let is_out = object.intent == Some(Intent::Out);
    let is_constant = object.coarray.exprs().all(|cobound| cobound.as_constant().is_some());
    #[rustfmt::skip]
    let rules = [
        (is_coarray && is_transient && !object.is_allocatable(), "is a coarray, so it must be saved, allocatable or a dummy argument"),
        (!is_constant && !declared.is_dummy(), "is saved, so its cobounds must be constant"),
        (is_coarray && program.is_image_local(object.ty), "cannot be a coarray of this type"),
        (hides_coarray(program, object), HIDES_COARRAY),
        (has_coarray && matches!(storage, Storage::Result), "is a function result, so it cannot have a coarray component"),
        (has_coarray && object.has(Attrs::VALUE), "has a coarray component, so it cannot have the VALUE attribute"),
        (is_out && (has_coarray || (is_coarray && object.is_allocatable())), "is or has an allocatable coarray, so it cannot be INTENT(OUT)"),
        (is_synchronizing && !is_coarray, "is or has an event or a lock, so it must be a coarray"),
        (is_synchronizing && is_out, "is or has an event or a lock, so it cannot be INTENT(OUT)"),
    ];
    first_broken(declared.span, &declared.name, &rules)
}
