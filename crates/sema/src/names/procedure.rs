//! Names that turn out to be procedures by the way in which they are used (15.5.5).

use oxfort_source::Span;
use oxfort_syntax::ast::Ident;

use super::{implicit, search, visit};
use crate::decl::{self, Given, State};
use crate::intrinsics::Intrinsic;
use crate::tree::{
    Attrs, Interface, InterfaceId, Object, Procedure, ProcedureKind, ScopeKind, Storage, SymbolId, SymbolKind,
};
use crate::tree::{Type, Variable};
use crate::{Cx, Error, Result};

/// The entity of `name(...)` in an expression. `is_substring` says that the parentheses hold one range.
pub fn applied(cx: &mut Cx, ident: &Ident, is_substring: bool) -> Result<SymbolId> {
    if is_substring {
        return super::object(cx, ident);
    }
    let symbol = procedure(cx, ident, false)?;
    if let Some(interface) = unclassified(cx, symbol) {
        // The name of a procedure from another scope has the type that it has there.
        let scope = cx.program[symbol].scope;
        let (ty, len) = cx.in_scope(scope, |cx| implicit::require(cx, ident))?;
        let result = decl::add_result(cx, ident, scope, Object { len, ..Object::scalar(ty) });
        cx.program[interface].result = Some(result);
    }
    Ok(symbol)
}

/// The entity that a CALL statement names.
pub fn subroutine(cx: &mut Cx, ident: &Ident) -> Result<SymbolId> {
    let symbol = procedure(cx, ident, true)?;
    if let Some(interface) = unclassified(cx, symbol) {
        cx.program[interface].is_subroutine = true;
    }
    Ok(symbol)
}

/// Takes note of what an external procedure is, from the dummy procedure that it is passed to.
pub fn classify(cx: &mut Cx, symbol: SymbolId, dummy: InterfaceId, span: Span) -> Result {
    let is_own = cx.program.unit_of(cx.program[symbol].scope) == cx.unit();
    let Some(interface) = unclassified(cx, symbol).filter(|_| is_own && cx.program[dummy].is_explicit) else {
        return Ok(());
    };
    if cx.program[dummy].is_subroutine {
        cx.program[interface].is_subroutine = true;
        return Ok(());
    }
    implicit::require(cx, &Ident { name: cx.program[symbol].name, span }).map(drop)
}

/// The interface of a procedure that is not yet known to be a function or a subroutine.
fn unclassified(cx: &Cx, symbol: SymbolId) -> Option<InterfaceId> {
    cx.program[symbol].interface().filter(|&id| cx.program[id].result.is_none() && !cx.program[id].is_subroutine)
}

fn procedure(cx: &mut Cx, ident: &Ident, is_call: bool) -> Result<SymbolId> {
    let Some(symbol) = search::find(cx, ident)? else {
        if let Some(intrinsic) = intrinsic_form(cx, ident, is_call) {
            let (symbol, unit) = (intrinsic_symbol(cx, intrinsic), cx.unit());
            if !matches!(cx.program[unit].kind, ScopeKind::Module | ScopeKind::Submodule) {
                cx.tables[unit].used.insert(ident.name, symbol);
            }
            return visit(cx, symbol, ident);
        }
        if search::is_incomplete(cx) {
            return Err(Error::Reported);
        }
        let symbol = super::declare_implicitly(cx, ident, SymbolKind::Unresolved);
        make_external(cx, symbol, ident, None)?;
        return visit(cx, symbol, ident);
    };
    decl::resolve(cx, symbol)?;
    note_recursion(cx, symbol);
    let facts = cx.drafts.facts[symbol];
    let is_typed = facts.given.contains(Given::TYPE);
    if facts.is_undecided && !(is_call && is_typed) {
        let facts = &mut cx.drafts.facts[symbol];
        (facts.is_undecided, facts.state) = (false, State::Complete);
        match intrinsic_form(cx, ident, is_call).filter(|_| !cx.program[symbol].is_dummy()) {
            Some(intrinsic) => cx.program[symbol].kind = SymbolKind::Intrinsic(intrinsic),
            None => {
                let declared = cx.program.object(symbol);
                let result = is_typed.then(|| Object { len: declared.len.clone(), ..Object::scalar(declared.ty) });
                make_external(cx, symbol, ident, result)?;
            }
        }
    }
    visit(cx, symbol, ident)
}

/// A procedure may call itself without the prefix RECURSIVE (15.6.2.1), and must then keep its locals on the stack.
fn note_recursion(cx: &mut Cx, callee: SymbolId) {
    let calls = |procedure: &SymbolId| match &cx.program[callee].kind {
        SymbolKind::Generic(generic) => generic.specifics.contains(procedure),
        _ => *procedure == callee,
    };
    let is_active = |&scope: &_| cx.tables[scope].procedure.iter().chain(&cx.tables[scope].entries).any(calls);
    let Some(scope) = cx.program.enclosing(cx.scope).find(is_active) else { return };
    let table = &cx.tables[scope];
    for &procedure in table.procedure.iter().chain(&table.entries) {
        if let Some(interface) = cx.program[procedure].interface() {
            cx.program.interfaces[interface].is_recursive = true;
        }
    }
}

fn intrinsic_form(cx: &Cx, ident: &Ident, is_call: bool) -> Option<Intrinsic> {
    // Older programs have external functions of these two names, and no enumeration type that the intrinsics need.
    let is_of_use = |intrinsic: &Intrinsic| {
        !matches!(intrinsic, Intrinsic::Next | Intrinsic::Previous)
            || cx.program.types.values().any(|definition| definition.enumeration.is_some())
    };
    let has_form = |intrinsic: &Intrinsic| intrinsic.forms().any(|form| form.is_subroutine() == is_call);
    Intrinsic::lookup(&ident.name)
        .filter(has_form)
        .filter(is_of_use)
        .filter(|&it| cx.options.refusal(it, ident.span).is_none())
}

fn intrinsic_symbol(cx: &mut Cx, intrinsic: Intrinsic) -> SymbolId {
    if let Some(&symbol) = cx.intrinsic_symbols.get(&intrinsic) {
        return symbol;
    }
    let global = cx.program.global_scope();
    let symbol = cx.add_symbol(intrinsic.name().into(), Default::default(), global, SymbolKind::Intrinsic(intrinsic));
    cx.intrinsic_symbols.insert(intrinsic, symbol);
    symbol
}

/// Makes a name an external or dummy procedure with an implicit interface.
fn make_external(cx: &mut Cx, symbol: SymbolId, ident: &Ident, result: Option<Object>) -> Result {
    let scope = cx.program[symbol].scope;
    let result = result.map(|object| decl::add_result(cx, ident, scope, object));
    let interface = cx.program.interfaces.push(Interface { result, ..Default::default() });
    let entity = &mut cx.program[symbol];
    entity.kind = match entity.variable().filter(|_| entity.is_dummy()) {
        Some(dummy) => {
            let attrs = dummy.object.attrs & Attrs::OPTIONAL;
            let object = Object { attrs, ..Object::scalar(Type::Procedure(interface)) };
            SymbolKind::Variable(Variable { object, storage: Storage::Dummy })
        }
        None => {
            let link_name = cx.options.external_name(&ident.name);
            SymbolKind::Procedure(Procedure { kind: ProcedureKind::External, interface, link_name })
        }
    };
    ensure!(
        !implicit::forbids_externals(cx),
        ident.span,
        "`{}` needs the EXTERNAL attribute or an interface, because of IMPLICIT NONE (EXTERNAL)",
        ident.name
    );
    Ok(())
}
