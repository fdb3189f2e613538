//! Generic interfaces (15.4.3.4).

use oxfort_syntax::ast::{self, Ident};

use super::draft::Draft;
use crate::names::{self, search};
use crate::tree::{Generic, ProcedureKind, SymbolId, SymbolKind};
use crate::{Cx, Result};

/// The current scope's generic of this name, which is declared if need be.
pub fn draft_generic(cx: &mut Cx, ident: &Ident) -> SymbolId {
    if let Some(&symbol) = cx.table().generics.get(&ident.name) {
        return symbol;
    }
    let symbol = cx.add_symbol(ident.name, ident.span, cx.scope, SymbolKind::Generic(Generic::default()));
    cx.table().generics.insert(ident.name, symbol);
    cx.drafts.add(symbol, Draft::Generic(Vec::new()));
    symbol
}

pub(super) fn collect<'a>(
    cx: &mut Cx<'a>,
    spec: &ast::GenericSpec,
    specifics: impl Iterator<Item = (&'a Ident, bool)>,
) {
    let symbol = draft_generic(cx, &names::generic_ident(spec));
    if let Some(Draft::Generic(all)) = cx.drafts.pending.get_mut(&symbol) {
        all.extend(specifics);
    }
}

pub(super) fn resolve(cx: &mut Cx, symbol: SymbolId, specifics: &[(&Ident, bool)]) -> Result {
    let ident = super::ident(cx, symbol);
    let mut generic = Generic::default();
    let (mut is_whole, mut spans) = (true, Vec::new());
    for &(name, is_module_procedure) in specifics {
        match cx.attempt(|cx| specific(cx, name, is_module_procedure)) {
            Some(found) if generic.specifics.contains(&found) => {
                cx.diagnostics.push(error!(name.span, "`{}` is already a specific of `{}`", name.name, ident.name));
            }
            Some(found) => {
                generic.specifics.push(found);
                spans.push(name.span);
            }
            None => is_whole = false,
        }
    }
    if let Some(&namesake) = cx.table().names.get(&ident.name) {
        if !matches!(cx.program[namesake].kind, SymbolKind::Type(_)) {
            super::resolve(cx, namesake)?;
        }
        match cx.program[namesake].kind {
            SymbolKind::Type(id) => generic.derived = Some(id),
            SymbolKind::Intrinsic(intrinsic) => generic.intrinsic = Some(intrinsic),
            _ => ensure!(
                generic.specifics.contains(&namesake) || !is_whole || specifics.is_empty(),
                ident.span,
                "`{}` is already declared, so it cannot be generic",
                ident.name
            ),
        }
    }
    let used = cx.table().uses.candidates(&ident.name);
    search::merge_used(&cx.program, &ident, &used, &mut generic)?;
    let listed = generic.specifics.iter().enumerate().map(|(index, &specific)| (specific, spans.get(index).copied()));
    cx.table().specifics.push((symbol, listed.collect()));
    search::merge_host(cx, cx.scope, &ident, &mut generic)?;
    cx.program[symbol].kind = SymbolKind::Generic(generic);
    if is_whole { Ok(()) } else { Err(crate::Error::Reported) }
}

fn specific(cx: &mut Cx, ident: &Ident, is_module_procedure: bool) -> Result<SymbolId> {
    let (name, span) = (&ident.name, ident.span);
    let Some(symbol) = search::find_specific(cx, ident)? else {
        return Err(search::undeclared(cx, ident, format!("the procedure `{name}` is not declared")));
    };
    ensure!(!matches!(cx.program[symbol].kind, SymbolKind::Generic(_)), span, "`{name}` is not a specific procedure");
    super::resolve(cx, symbol)?;
    names::record(cx, symbol, ident);
    if let (SymbolKind::Intrinsic(intrinsic), false) = (&cx.program[symbol].kind, is_module_procedure) {
        return crate::call::stand_in(cx, *intrinsic, span);
    }
    let declared = &cx.program[symbol];
    let is_callable = declared.interface().is_some_and(|interface| cx.program[interface].is_explicit)
        && !matches!(declared.kind, SymbolKind::Interface(_));
    ensure!(is_callable, span, "`{name}` is not a procedure with an explicit interface");
    let is_of_module = declared.procedure().is_some_and(|procedure| procedure.kind == ProcedureKind::Module);
    ensure!(is_of_module || !is_module_procedure, span, "`{name}` is not a module procedure");
    Ok(symbol)
}
