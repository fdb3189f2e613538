//! Turns drafts into symbols, each as soon as something needs it.

use oxfort_syntax::ast::{self, Ident};

use super::attributes::{DECLARED_PROCEDURE, any};
use super::draft::Draft;
use super::{Given, State, derived, generic, object, procedure};
use crate::constant::Constant;
use crate::tree::{
    ArraySpec, Attrs, InterfaceId, NamedConstant, NamelistItem, Object, ScopeId, SymbolId, SymbolKind, Type,
};
use crate::{Cx, Error, Result, expr, names};

/// Gives a symbol its kind. The dummies of a procedure are left for [`complete`].
#[inline]
pub fn resolve(cx: &mut Cx, symbol: SymbolId) -> Result {
    if cx.drafts.facts[symbol].state == State::Complete { Ok(()) } else { resolve_draft(cx, symbol) }
}

#[inline(never)]
fn resolve_draft(cx: &mut Cx, symbol: SymbolId) -> Result {
    let facts = cx.drafts.facts[symbol];
    match facts.state {
        State::Pending => {}
        State::Failed => return Err(Error::Reported),
        State::Resolving => {
            let declared = &cx.program[symbol];
            fail!(declared.span, "the declaration of `{}` depends on itself", declared.name)
        }
        _ => return Ok(()),
    }
    let Some(draft) = cx.drafts.pending.remove(&symbol) else { return Err(Error::Reported) };
    cx.drafts.facts[symbol].state = State::Resolving;
    let scope = cx.program[symbol].scope;
    oxfort_source::activity::at(cx.program[symbol].span);
    let resolved = at_position(cx, scope, facts.position, |cx| match draft {
        Draft::Entity(entity) => {
            cx.drafts.facts[symbol].given = entity.given;
            if entity.has(DECLARED_PROCEDURE | any!(INTRINSIC | SUBPROGRAM | ABSTRACT | SEPARATE)) {
                procedure::resolve(cx, symbol, &entity)
            } else {
                object::resolve(cx, symbol, &entity)
            }
        }
        Draft::Type(source) => derived::resolve(cx, symbol, source),
        Draft::Generic(specifics) => generic::resolve(cx, symbol, &specifics),
        Draft::Namelist(members) => namelist(cx, symbol, &members),
        Draft::Enumerator { previous, value } => enumerator(cx, symbol, previous, value),
    });
    if cx.report(resolved).is_none() {
        give_up(cx, symbol);
        return Err(Error::Reported);
    }
    let state = &mut cx.drafts.facts[symbol].state;
    if matches!(state, State::Resolving | State::Staged) {
        *state = State::Resolved;
    }
    Ok(())
}

/// Resolves a symbol, and all that a reference to it needs.
#[inline]
pub fn complete(cx: &mut Cx, symbol: SymbolId) -> Result {
    if cx.drafts.facts[symbol].state == State::Complete { Ok(()) } else { complete_draft(cx, symbol) }
}

#[inline(never)]
fn complete_draft(cx: &mut Cx, symbol: SymbolId) -> Result {
    resolve(cx, symbol)?;
    if cx.drafts.facts[symbol].state != State::Resolved {
        return Ok(());
    }
    cx.drafts.facts[symbol].state = State::Complete;
    if let SymbolKind::Generic(generic) = &cx.program[symbol].kind {
        let derived = generic.derived.and_then(|id| cx.drafts.type_symbols.get(&id).copied());
        for part in generic.specifics.clone().into_iter().chain(derived) {
            cx.attempt(|cx| complete(cx, part));
        }
    }
    if let Some(interface) = cx.program[symbol].interface() {
        complete_interface(cx, interface);
    }
    Ok(())
}

/// Resolves the dummies and the result of an interface. A specification expression that calls a binding needs this.
pub fn complete_interface(cx: &mut Cx, id: InterfaceId) {
    if cx.drafts.incomplete.remove(&id) {
        let interface = &cx.program[id];
        for argument in interface.dummies.iter().flatten().chain(&interface.result).copied().collect::<Vec<_>>() {
            // One that is under way has led here, through a generic that the procedure is a specific of.
            if cx.drafts.facts[argument].state != State::Resolving {
                cx.attempt(|cx| complete(cx, argument));
            }
        }
    }
}

/// Marks a symbol as being in error, so that its uses give no further errors.
pub fn give_up(cx: &mut Cx, symbol: SymbolId) {
    cx.drafts.facts[symbol].state = State::Failed;
    cx.drafts.pending.remove(&symbol);
    if cx.program[symbol].is_dummy()
        && let Some(dummy) = cx.program[symbol].variable_mut()
    {
        dummy.object.attrs |= Attrs::NO_ARG_CHECK;
    }
}

fn at_position<'a, T>(cx: &mut Cx<'a>, scope: ScopeId, position: u32, work: impl FnOnce(&mut Cx<'a>) -> T) -> T {
    let outer = cx.drafts.current.replace((scope, position));
    let result = cx.in_scope(scope, work);
    cx.drafts.current = outer;
    result
}

/// Runs `work` in `scope`, where it may use what is declared anywhere in it.
pub fn unordered<'a, T>(cx: &mut Cx<'a>, scope: ScopeId, work: impl FnOnce(&mut Cx<'a>) -> T) -> T {
    at_position(cx, scope, u32::MAX, work)
}

/// A named constant or a type must be defined before the declarations of its scope that use it.
pub fn check_order(cx: &Cx, symbol: SymbolId, ident: &Ident) -> Result {
    let declared = &cx.program[symbol];
    let is_early = |(scope, position)| scope == declared.scope && position < cx.drafts.facts[symbol].position;
    if cx.drafts.current.is_some_and(is_early) && !matches!(declared.kind, SymbolKind::Generic(_)) {
        let error = error!(ident.span, "`{}` is used before it is defined", ident.name);
        return Err(error.with_label(declared.span, "it is defined here").into());
    }
    Ok(())
}

fn namelist(cx: &mut Cx, symbol: SymbolId, members: &[&Ident]) -> Result {
    let mut items = Vec::new();
    for ident in members {
        let (variable, name) = (names::object(cx, ident)?, &ident.name);
        let object = cx.program[variable].variable().map(|variable| &variable.object);
        let Some(object) = object.filter(|object| !object.ty.is_procedure()) else {
            fail!(ident.span, "`{name}` is not a variable, so it cannot be in a namelist group")
        };
        ensure!(
            !matches!(object.array, ArraySpec::AssumedSize { .. } | ArraySpec::AssumedRank),
            ident.span,
            "`{name}` has an assumed size or rank, so it cannot be in a namelist group"
        );
        ensure!(
            !cx.drafts.facts[variable].given.contains(Given::POINTEE),
            ident.span,
            "`{name}` is a Cray pointee, so it cannot be in a namelist group"
        );
        items.push(NamelistItem { name: *name, variable });
    }
    cx.program[symbol].kind = SymbolKind::Namelist(items);
    Ok(())
}

/// An enumerator has the kind of C's `int` (7.6.1).
fn enumerator(cx: &mut Cx, symbol: SymbolId, previous: Option<SymbolId>, value: Option<&ast::Expr>) -> Result {
    let value = match (value, previous) {
        (Some(value), _) => i128::from(expr::constant_integer(cx, value)?),
        (None, None) => 0,
        (None, Some(previous)) => {
            resolve(cx, previous)?;
            let SymbolKind::Constant(previous) = &cx.program[previous].kind else { return Err(Error::Reported) };
            previous.value.as_integer().map_or(0, |value| value + 1)
        }
    };
    let declared = &mut cx.program[symbol];
    let Ok(value) = Constant::checked_integer(value, 4) else {
        fail!(declared.span, "the value of the enumerator `{}` does not fit integer(4)", declared.name)
    };
    declared.kind = SymbolKind::Constant(NamedConstant { object: Object::scalar(Type::Integer(4)), value });
    Ok(())
}
