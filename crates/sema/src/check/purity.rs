//! The constraints on pure procedures (15.7), and on what must be pure inside other ones.

use oxfort_source::Span;

use super::name_of;
use crate::tree::{BlockKind, Expr, Intent, Storage, Traits, Type};
use crate::{Cx, Result};

/// In a pure procedure, why a variable is one that it must leave alone (C1594).
pub(super) fn is_foreign(cx: &Cx, expr: &Expr) -> Option<&'static str> {
    let program = &cx.program;
    let symbol = &program[expr.base_symbol().filter(|_| cx.is_pure())?];
    let variable = symbol.variable().filter(|variable| !variable.object.ty.is_procedure() || !symbol.is_dummy())?;
    let is_function =
        || cx.procedure().and_then(|it| program[it].interface()).is_some_and(|it| !program[it].is_subroutine);
    match variable.storage {
        _ if program.unit_of(symbol.scope) != cx.unit() => Some("declared outside it"),
        Storage::Block { block, .. } if matches!(program[block].kind, BlockKind::Common { .. }) => Some("in COMMON"),
        Storage::Dummy if variable.object.intent == Some(Intent::In) => Some("INTENT(IN)"),
        Storage::Dummy if variable.object.is_pointer() && is_function() => Some("a pointer argument of a function"),
        _ => None,
    }
}

/// A reference to the procedure `name`.
pub fn pure_call(cx: &Cx, is_pure: bool, name: &str, span: Span) -> Result {
    match pure_place(cx) {
        Some(place) if !is_pure => fail!(span, "`{name}` is not pure, so it cannot be referenced in {place}"),
        _ => Ok(()),
    }
}

/// The target of a pointer assignment.
pub fn pure_target(cx: &Cx, target: &Expr) -> Result {
    match is_foreign(cx, target).filter(|_| !target.ty.is_procedure()) {
        Some(why) => {
            fail!(target.span, "a pure procedure cannot point to {}, which is {why}", name_of(&cx.program, target))
        }
        None => Ok(()),
    }
}

/// A value that is copied, along with any pointers in it.
pub fn pure_copy(cx: &Cx, value: &Expr) -> Result {
    match is_foreign(cx, value).filter(|_| cx.program.traits(value.ty).contains(Traits::POINTER)) {
        Some(why) => {
            let name = name_of(&cx.program, value);
            fail!(value.span, "a pure procedure cannot copy the pointer components of {name}, which is {why}")
        }
        None => Ok(()),
    }
}

/// An object that is deallocated, whose final procedures run.
pub fn pure_deallocation(cx: &Cx, object: &Expr) -> Result {
    let Some(place) = pure_place(cx) else { return Ok(()) };
    let (program, span) = (&cx.program, object.span);
    ensure!(
        !cx.is_pure() || !object.ty.is_polymorphic(),
        span,
        "a pure procedure cannot deallocate a polymorphic object"
    );
    let Type::Derived(id) = object.ty else { return Ok(()) };
    let mut finals = program.lineage(id).flat_map(|id| &program[id].finals).filter_map(|&it| program[it].interface());
    ensure!(finals.all(|it| program[it].is_pure), span, "this needs a final procedure that is not pure, in {place}");
    Ok(())
}

/// The construct or procedure around this point in which all procedures must be pure.
fn pure_place(cx: &Cx) -> Option<&'static str> {
    cx.flow.pure_construct().or(cx.is_pure().then_some("a pure procedure"))
}
