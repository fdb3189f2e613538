//! Finds the entity that a name stands for, through USE and host association (19.5.1). Nothing is resolved here but
//! the generics that must be merged.

use oxfort_source::Name;
use oxfort_syntax::ast::Ident;

use crate::tree::{Generic, Program, ScopeId, SymbolId, SymbolKind};
use crate::{Cx, Result, constraints, decl};

pub fn find(cx: &mut Cx, ident: &Ident) -> Result<Option<SymbolId>> {
    find_from(cx, Some(cx.scope), ident)
}

pub fn find_from(cx: &mut Cx, mut next: Option<ScopeId>, ident: &Ident) -> Result<Option<SymbolId>> {
    while let Some(scope) = next {
        if let Some(symbol) = find_in(cx, scope, ident)? {
            return Ok(Some(symbol));
        }
        next = host(cx, scope, &ident.name);
    }
    Ok(None)
}

#[inline]
fn check_usable(program: &Program, ident: &Ident, candidates: &[SymbolId]) -> Result {
    candidates.iter().try_for_each(|&symbol| match &program[symbol].kind {
        SymbolKind::Unusable(reason) => fail!(ident.span, "`{}` {reason}", ident.name),
        _ => Ok(()),
    })
}

/// Looks in one scope, and not in its host.
#[inline]
pub fn find_in(cx: &mut Cx, scope: ScopeId, ident: &Ident) -> Result<Option<SymbolId>> {
    let (table, name) = (&cx.tables[scope], &ident.name);
    if let Some(&symbol) = table.generics.get(name).or_else(|| table.names.get(name)).or_else(|| table.used.get(name)) {
        // The table of a submodule's parent is read from a file.
        return check_usable(&cx.program, ident, &[symbol]).map(|()| Some(symbol));
    }
    find_used(cx, scope, ident)
}

#[inline(never)]
fn find_used(cx: &mut Cx, scope: ScopeId, ident: &Ident) -> Result<Option<SymbolId>> {
    let (table, name) = (&cx.tables[scope], &ident.name);
    let mut candidates = table.uses.candidates(name);
    if candidates.iter().any(|&symbol| !is_recent(&cx.program, symbol)) {
        candidates.retain(|&symbol| !is_recent(&cx.program, symbol));
    }
    if candidates.is_empty() {
        return Ok(table.own.iter().copied().find(|&symbol| cx.program[symbol].name == *name));
    }
    let symbol = choose(cx, scope, ident, &candidates)?;
    cx.tables[scope].used.insert(*name, symbol);
    Ok(Some(symbol))
}

/// Whether Fortran 2023 added the entity to an intrinsic module. It gives way to an older program's own of that name.
pub fn is_recent(program: &Program, symbol: SymbolId) -> bool {
    let name = program[symbol].name.as_str();
    match program[program[symbol].scope].name.as_str() {
        "iso_c_binding" => matches!(name, "c_f_strpointer" | "f_c_string"),
        "iso_fortran_env" => {
            matches!(name, "notify_type" | "real16") || name.strip_prefix("logical").is_some_and(|it| it != "_kinds")
        }
        "ieee_arithmetic" => matches!(name, "ieee_max" | "ieee_min" | "ieee_max_mag" | "ieee_min_mag"),
        _ => false,
    }
}

/// Where the search for `name` goes on after `scope`.
pub fn host(cx: &Cx, scope: ScopeId, name: &Name) -> Option<ScopeId> {
    cx.program[scope].parent.filter(|_| cx.tables[scope].imports.admits(name))
}

/// The one entity that the modules of a scope give a name.
fn choose(cx: &mut Cx, scope: ScopeId, ident: &Ident, candidates: &[SymbolId]) -> Result<SymbolId> {
    let program = &cx.program;
    let first = candidates[0];
    check_usable(program, ident, candidates)?;
    if !candidates.iter().any(|&symbol| matches!(program[symbol].kind, SymbolKind::Generic(_))) {
        return match candidates.iter().find(|&&other| !is_same_entity(program, first, other)) {
            Some(&other) => Err(ambiguity(program, ident, first, other)),
            None => Ok(first),
        };
    }
    let mut merged = Generic::default();
    merge_used(program, ident, candidates, &mut merged)?;
    constraints::merged_generics(cx, ident, candidates)?;
    if !merge_host(cx, scope, ident, &mut merged)? && candidates.len() == 1 {
        return Ok(first);
    }
    // The place that first needs it does not declare it.
    Ok(cx.add_symbol(ident.name, cx.program[first].span, scope, SymbolKind::Generic(merged)))
}

fn is_same_entity(program: &Program, a: SymbolId, b: SymbolId) -> bool {
    match (&program[a].kind, &program[b].kind) {
        (SymbolKind::Intrinsic(a), SymbolKind::Intrinsic(b)) => a == b,
        (SymbolKind::Type(a), SymbolKind::Type(b)) => program.same_derived(*a, *b),
        _ => a == b,
    }
}

pub(super) fn ambiguity(program: &Program, ident: &Ident, a: SymbolId, b: SymbolId) -> crate::Error {
    let [a, b] = [a, b].map(|symbol| &program[program[symbol].scope].name);
    error!(ident.span, "`{}` is ambiguous: it comes from both module `{a}` and module `{b}`", ident.name).into()
}

/// Adds what USE association gives a generic name.
pub fn merge_used(program: &Program, ident: &Ident, candidates: &[SymbolId], merged: &mut Generic) -> Result {
    check_usable(program, ident, candidates)?;
    let mut others = Vec::new();
    for &candidate in candidates {
        match &program[candidate].kind {
            SymbolKind::Generic(generic) => merged.extend(generic),
            SymbolKind::Intrinsic(intrinsic) => merged.intrinsic = Some(*intrinsic),
            SymbolKind::Type(id) if merged.derived.is_none_or(|other| other == *id) => merged.derived = Some(*id),
            _ => others.push(candidate),
        }
    }
    match others.into_iter().find(|other| !merged.specifics.contains(other)) {
        None => Ok(()),
        Some(other) => match candidates.iter().find(|&&candidate| candidate != other) {
            Some(&first) => Err(ambiguity(program, ident, first, other)),
            None => fail!(ident.span, "`{}` comes from a module, where it is not generic", ident.name),
        },
    }
}

/// Adds what the host has under a generic name (15.5.5.2), and tells whether it has anything.
pub fn merge_host(cx: &mut Cx, scope: ScopeId, ident: &Ident, merged: &mut Generic) -> Result<bool> {
    let Ok(Some(outer)) = find_from(cx, host(cx, scope, &ident.name), ident) else { return Ok(false) };
    if matches!(cx.program[outer].kind, SymbolKind::Generic(_)) {
        decl::resolve(cx, outer)?;
    }
    match &cx.program[outer].kind {
        SymbolKind::Generic(generic) => merged.extend(generic),
        SymbolKind::Type(id) if merged.derived.is_none() => merged.derived = Some(*id),
        SymbolKind::Intrinsic(intrinsic) if merged.intrinsic.is_none() => merged.intrinsic = Some(*intrinsic),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Finds a name where a generic of the same name is not what is meant.
pub fn find_specific(cx: &mut Cx, ident: &Ident) -> Result<Option<SymbolId>> {
    let mut next = Some(cx.scope);
    while let Some(scope) = next {
        let table = &cx.tables[scope];
        if !table.generics.contains_key(&ident.name) {
            if let Some(symbol) = find_in(cx, scope, ident)? {
                return super::specific(cx, symbol, ident.span).map(Some);
            }
        } else {
            let used =
                table.uses.candidates(&ident.name).into_iter().map(|symbol| super::specific(cx, symbol, ident.span));
            let used = used.collect::<Result<Vec<_>>>()?;
            let own = table.own.iter().copied().filter(|&symbol| cx.program[symbol].name == ident.name);
            let mut all = table.names.get(&ident.name).copied().into_iter().chain(used).chain(own);
            if let Some(symbol) = all.find(|&symbol| !matches!(cx.program[symbol].kind, SymbolKind::Generic(_))) {
                return Ok(Some(symbol));
            }
        }
        next = host(cx, scope, &ident.name);
    }
    find(cx, ident)
}

/// Whether a name that is not found may be one of a module that could not be read.
pub fn is_incomplete(cx: &Cx) -> bool {
    cx.program.enclosing(cx.scope).any(|scope| cx.tables[scope].is_incomplete)
}

/// Fails for a name that must be declared and is not, with the nearest name that is.
pub fn undeclared(cx: &Cx, ident: &Ident, message: String) -> crate::Error {
    if is_incomplete(cx) {
        return crate::Error::Reported;
    }
    // Each search takes time in proportion to all the names, and nobody reads so far.
    const SUGGESTIONS: usize = 100;
    if cx.diagnostics.error_count() > SUGGESTIONS {
        return error!(ident.span, "{message}").into();
    }
    let tables = cx.program.enclosing(cx.scope).map(|scope| &cx.tables[scope]);
    let visible = tables.flat_map(|table| table.names.keys().chain(table.generics.keys()).chain(table.uses.names()));
    error!(ident.span, "{message}").with_nearest(&ident.name, visible.map(Name::as_str)).into()
}
