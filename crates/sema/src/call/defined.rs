//! Defined operations, defined assignment and defined input/output, by interface block or by binding.

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{GenericKind, Ident};

use super::{Actual, Specific, bound, generic};
use crate::tree::{
    Arg, Attrs, Call, Callee, DerivedId, Dispatch, Expr, InterfaceId, Storage, SymbolId, SymbolKind, Type,
};
use crate::{Cx, Result, check, expr, names};

/// The result of a defined operation. If none fits, the operands come back.
pub fn operation(
    cx: &mut Cx,
    operator: &GenericKind,
    operands: Vec<Expr>,
    span: Span,
) -> Result<std::result::Result<Expr, Vec<Expr>>> {
    let actuals: Vec<_> = operands.into_iter().map(Actual::from).collect();
    match find(cx, operator, &actuals, span)? {
        Some(specific) => specific.function(cx, actuals, span).map(Ok),
        None => Ok(Err(values(actuals).collect())),
    }
}

/// The call that a defined assignment makes. If none fits, the variable and the value come back.
pub fn assignment(cx: &mut Cx, target: Expr, value: Expr, span: Span) -> Result<std::result::Result<Call, Vec<Expr>>> {
    let is_aliased = |expr: &Expr| {
        let storage = expr.base_symbol().and_then(|symbol| cx.program[symbol].variable()).map(|it| &it.storage);
        check::is_target(&cx.program, expr) || matches!(storage, Some(Storage::Associate))
    };
    let is_alike = cx.program.accepts(target.ty, value.ty) && cx.program.is_variable(&value);
    let may_overlap = (target.base_symbol().is_some() && target.base_symbol() == value.base_symbol())
        || (is_alike && is_aliased(&target) && is_aliased(&value));
    let mut actuals = vec![Actual::from(target), Actual::from(value)];
    let Some(specific) = find(cx, &GenericKind::Assignment, &actuals, span)? else {
        return Ok(Err(values(actuals).collect()));
    };
    // The value counts as being in parentheses (15.4.3.4.3), which costs a copy and shows only if the two overlap.
    let dummy = cx.program[specific.interface].dummies.get(1).and_then(|&dummy| cx.program[dummy?].object());
    if may_overlap && dummy.is_some_and(|dummy| !dummy.has(Attrs::POINTER | Attrs::ALLOCATABLE)) {
        let value = values(actuals.split_off(1)).map(|value| Actual::from(expr::parenthesized(value, span)));
        actuals.extend(value);
    }
    specific.subroutine(cx, actuals, span).map(Ok)
}

fn values(actuals: Vec<Actual>) -> impl Iterator<Item = Expr> {
    actuals.into_iter().filter_map(|actual| if let Arg::Expr(value) = actual.value { Some(value) } else { None })
}

fn specifics(cx: &mut Cx, name: &Name, span: Span) -> Result<Vec<SymbolId>> {
    let generic = names::implied_generic(cx, &Ident { name: *name, span })?;
    Ok(match generic.map(|symbol| &cx.program[symbol].kind) {
        Some(SymbolKind::Generic(generic)) => generic.specifics.clone(),
        _ => Vec::new(),
    })
}

/// The slots of a type's generic binding, as far as it is accessible.
fn slots<'a>(cx: &'a Cx, id: DerivedId, name: &'a str) -> impl Iterator<Item = usize> {
    let generics = cx.program[id].generics.iter().filter(move |generic| generic.name == name);
    let visible = generics.filter(|generic| cx.may_see(generic.private_to));
    visible.flat_map(|generic| generic.slots.iter().copied())
}

fn find(cx: &mut Cx, operator: &GenericKind, actuals: &[Actual], span: Span) -> Result<Option<Specific>> {
    let (name, is_call) = (Name::from(operator.to_string()), *operator == GenericKind::Assignment);
    let specifics = specifics(cx, &name, span)?;
    for operand in actuals.iter().filter_map(|actual| actual.value.expr()) {
        bound::complete_interfaces(cx, operand.ty);
    }
    let program = &cx.program;
    let fit = |interface| generic::fit(program, interface, actuals, None, is_call);
    let mut bindings = Vec::new();
    for (position, ty) in actuals.iter().filter_map(|actual| Some(actual.value.expr()?.ty)).enumerate() {
        let Some(id) = ty.derived() else { continue };
        let passed_here = slots(cx, id, &name).filter(|&slot| program[id].bindings[slot].pass == Some(position));
        bindings.extend(passed_here.map(|slot| (position, ty, id, slot)));
    }
    let binding = generic::best(bindings, |&(_, _, id, slot)| fit(program[id].bindings[slot].interface));
    let symbol = generic::choose(program, &specifics, actuals, is_call);
    let symbol_fit = symbol.and_then(|symbol| fit(program[symbol].interface()?));
    if let Some((position, ty, id, slot)) = binding {
        let binding = &program[id].bindings[slot];
        if symbol_fit.is_none() || fit(binding.interface) <= symbol_fit {
            let callee = bound::callee(program, ty, id, slot, Dispatch::Passed(position), span)?;
            return Ok(Some(Specific { name: binding.name, callee, interface: binding.interface, passed: None }));
        }
    }
    symbol.map(|symbol| Specific::of(cx, symbol, span)).transpose()
}

/// The procedure that transfers items of type `ty` (12.6.4.8.4). `name` is a form such as `write(formatted)`.
pub fn defined_io(cx: &mut Cx, name: &str, ty: Type, span: Span) -> Result<Option<(Callee, InterfaceId)>> {
    let Some(id) = ty.derived() else { return Ok(None) };
    if let Some(slot) = slots(cx, id, name).next() {
        let callee = bound::callee(&cx.program, ty, id, slot, Dispatch::Passed(0), span)?;
        return Ok(Some((callee, cx.program[id].bindings[slot].interface)));
    }
    let specifics = specifics(cx, &name.into(), span)?;
    let program = &cx.program;
    let item_type =
        |symbol: SymbolId| Some(program[(*program[program[symbol].interface()?].dummies.first()?)?].object()?.ty);
    let fitting =
        specifics.into_iter().filter(|&symbol| item_type(symbol).is_some_and(|dummy| program.accepts(dummy, ty)));
    let depth = |&symbol: &SymbolId| item_type(symbol).and_then(Type::derived).map(|id| program.lineage(id).count());
    let nearest = fitting.max_by_key(depth).map(|symbol| Specific::of(cx, symbol, span)).transpose()?;
    Ok(nearest.map(|specific| (specific.callee, specific.interface)))
}
