//! What may be defined (19.6.7), and whose association or allocation may change (19.6.8).

use rustc_hash::FxHashSet;

use super::name_of;
use super::purity::is_foreign;
use crate::tree::{Attrs, Designator, Expr, Intent, Object, Part, Storage, Subscript, SymbolKind};
use crate::{Cx, Result};

pub fn variable(cx: &Cx, expr: &Expr) -> Result {
    let program = &cx.program;
    ensure!(!expr.ty.is_procedure(), expr.span, "{} is a procedure, not a variable", name_of(program, expr));
    if let Some(symbol) = expr.base_symbol().filter(|&it| matches!(program[it].kind, SymbolKind::Constant(_))) {
        fail!(expr.span, "`{}` is a named constant, not a variable", program[symbol].name);
    }
    ensure!(program.is_variable(expr), expr.span, "{} is not a variable", name_of(program, expr));
    Ok(())
}

/// Requires a variable that can be given a value here.
pub fn definable(cx: &Cx, expr: &Expr) -> Result {
    variable(cx, expr)?;
    let Some(designator) = expr.as_designator() else { return Ok(()) };
    ensure!(!repeats_an_element(designator), expr.span, "a variable that is defined cannot have a repeated subscript");
    changeable(cx, expr, cx.program.objects_along(designator).any(Object::is_pointer))
}

/// Requires that the association of a pointer, or the allocation of an allocatable, can change here.
pub fn associable(cx: &Cx, expr: &Expr) -> Result {
    let Some(designator) = expr.as_designator().filter(|_| cx.program.is_variable(expr)) else {
        fail!(expr.span, "{} is not a variable", name_of(&cx.program, expr))
    };
    changeable(cx, expr, cx.program.objects_along(designator).rev().skip(1).any(Object::is_pointer))
}

/// `is_pointed_to` says that what changes is a pointer's target, and so no part of the base object.
fn changeable(cx: &Cx, expr: &Expr, is_pointed_to: bool) -> Result {
    let Some(id) = expr.base_symbol() else { return Ok(()) };
    let (symbol, span) = (&cx.program[id], expr.span);
    let (Some(variable), name) = (symbol.variable(), &symbol.name) else { return Ok(()) };
    if let Some(place) = cx.flow.counts(id) {
        let error = error!(span, "`{name}` cannot be changed inside the loop that it counts");
        return Err(error.with_label(place, "the loop is here").into());
    }
    if !is_pointed_to {
        if variable.object.intent == Some(Intent::In) {
            let is_associate = matches!(variable.storage, Storage::Associate);
            ensure!(!is_associate, span, "`{name}` cannot be changed, since its selector cannot");
            return Err(error!(span, "`{name}` is INTENT(IN), so it cannot be changed")
                .with_label(symbol.span, "declared here")
                .into());
        }
        let is_protected = variable.object.has(Attrs::PROTECTED) && !cx.is_within(symbol.scope);
        ensure!(!is_protected, span, "`{name}` is PROTECTED, so only its module can change it");
    }
    if let Some(why) = is_foreign(cx, expr) {
        fail!(span, "a pure procedure cannot change `{name}`, which is {why}");
    }
    Ok(())
}

fn repeats_an_element(designator: &Designator) -> bool {
    let repeats = |subscript: &Subscript| {
        let Subscript::Vector(vector) = subscript else { return false };
        let mut seen = FxHashSet::default();
        vector.as_constant().is_some_and(|values| !values.elements().all(|value| seen.insert(value)))
    };
    designator.parts.iter().any(|part| matches!(part, Part::Subscripts(list) if list.iter().any(repeats)))
}
