//! What names stand for. Every symbol that is handed out here is resolved.

mod foresight;
pub mod implicit;
mod procedure;
pub mod search;
mod table;

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, Ident};

pub use self::foresight::foresee_procedures;
pub use self::procedure::{applied, classify, subroutine};
pub use self::table::{Imports, Ordered, Table};
use crate::decl::{self, State};
use crate::tree::{
    CharLen, DerivedId, EachExpr, Mention, Named, Object, ScopeId, ScopeKind, Storage, SymbolId, SymbolKind,
};
use crate::tree::{Type, Variable, Visitor};
use crate::{Cx, Result};

/// The entity that is visible under a name or a generic specification. Nothing is declared.
pub fn lookup(cx: &mut Cx, ident: &Ident) -> Result<Option<SymbolId>> {
    search::find(cx, ident)?.map(|symbol| visit(cx, symbol, ident)).transpose()
}

/// The generic that an operation or a statement implies. Its specification is not written there, so that is no mention.
pub fn implied_generic(cx: &mut Cx, specification: &Ident) -> Result<Option<SymbolId>> {
    let Some(symbol) = search::find(cx, specification)? else { return Ok(None) };
    decl::complete(cx, symbol)?;
    cx.drafts.facts[symbol].is_used = true;
    Ok(Some(symbol))
}

/// The entity of a name that has no arguments after it. A name that is not declared becomes a variable.
pub fn object(cx: &mut Cx, ident: &Ident) -> Result<SymbolId> {
    let symbol = match search::find(cx, ident)? {
        Some(symbol) => symbol,
        None if search::is_incomplete(cx) => return Err(crate::Error::Reported),
        None => {
            let symbol = declare_implicitly(cx, ident, SymbolKind::Unresolved);
            decl::draft_variable(cx, symbol);
            symbol
        }
    };
    visit(cx, symbol, ident)?;
    cx.drafts.facts[symbol].is_undecided = false;
    Ok(symbol)
}

/// Resolves a symbol that has been referred to.
fn visit(cx: &mut Cx, symbol: SymbolId, ident: &Ident) -> Result<SymbolId> {
    decl::complete(cx, symbol)?;
    if cx.drafts.facts[symbol].state == State::Untyped {
        cx.drafts.facts[symbol].state = State::Failed;
        return Err(implicit::untyped(cx, ident));
    }
    let is_early = cx.tables[cx.program[symbol].scope].awaited.contains(&symbol);
    ensure!(!is_early, ident.span, "`{}` is used before the ENTRY statement that has it as an argument", ident.name);
    match cx.program[symbol].kind {
        SymbolKind::Constant(_) => decl::check_order(cx, symbol, ident)?,
        _ => capture(cx, symbol),
    }
    record(cx, symbol, ident);
    Ok(symbol)
}

/// Notes a reference, for the cross-referencer and the warnings about unused entities.
pub fn record(cx: &mut Cx, symbol: SymbolId, ident: &Ident) {
    cx.drafts.facts[symbol].is_used = true;
    cx.mention(Named::Symbol(symbol), Mention::Used, ident.span);
}

/// Notes the names of the current scope, if that was asked for.
pub fn list_visible(cx: &mut Cx) {
    if cx.options.visible {
        let (scope, table) = (cx.scope, &cx.tables[cx.scope]);
        let own = table.generics.iter().chain(&table.names).map(|(name, &symbol)| (scope, *name, symbol));
        let used = table.uses.names().filter_map(|name| Some((scope, *name, *table.uses.candidates(name).first()?)));
        cx.program.visible.extend(own.chain(used));
    }
}

fn declare_implicitly(cx: &mut Cx, ident: &Ident, kind: SymbolKind) -> SymbolId {
    let mut scope = cx.unit();
    // An internal procedure's interface is resolved before the execution part in which its host may use the name.
    if let Some(host) = cx.program[scope].parent
        && cx.program[scope].kind == ScopeKind::Subprogram
        && matches!(cx.program[host].kind, ScopeKind::Program | ScopeKind::Subprogram)
        && !cx.tables[host].is_specified
    {
        scope = host;
    }
    bind_new(cx, scope, ident, kind)
}

fn bind_new(cx: &mut Cx, scope: ScopeId, ident: &Ident, kind: SymbolKind) -> SymbolId {
    let symbol = cx.add_symbol(ident.name, ident.span, scope, kind);
    cx.tables[scope].names.insert(ident.name, symbol);
    cx.mention(Named::Symbol(symbol), Mention::Declared, ident.span);
    symbol
}

/// Adds a name to the current scope, which must not have it yet.
pub fn declare(cx: &mut Cx, ident: &Ident, kind: SymbolKind) -> Result<SymbolId> {
    let (table, name) = (&cx.tables[cx.scope], &ident.name);
    let own = table.own.iter().chain(&table.procedure).chain(&table.entries);
    let is_result = matches!(kind, SymbolKind::Variable(Variable { storage: Storage::Result, .. }));
    let own = own.filter(|&&symbol| !is_result && cx.program[symbol].name == *name);
    if let Some(&earlier) = table.names.get(name).into_iter().chain(own).next() {
        let error = error!(ident.span, "`{name}` is already declared");
        return Err(error.with_label(cx.program[earlier].span, "it is declared here").into());
    }
    ensure!(!table.uses.has_module(name), ident.span, "`{name}` is the name of a module that is used here");
    let mut used = table.uses.candidates(name);
    used.retain(|&symbol| !search::is_recent(&cx.program, symbol));
    if let Some(&first) = used.first() {
        let may_share = matches!(kind, SymbolKind::Type(_) | SymbolKind::Procedure(_));
        let is_generic = |&symbol: &SymbolId| matches!(cx.program[symbol].kind, SymbolKind::Generic(_));
        let module = &cx.program[cx.program[first].scope].name;
        ensure!(may_share && used.iter().all(is_generic), ident.span, "`{name}` already comes from module `{module}`");
        decl::draft_generic(cx, ident);
    }
    Ok(bind_new(cx, cx.scope, ident, kind))
}

/// For a generic, its specific procedure of the same name if it has one.
pub fn specific(cx: &Cx, symbol: SymbolId, span: Span) -> Result<SymbolId> {
    let SymbolKind::Generic(generic) = &cx.program[symbol].kind else { return Ok(symbol) };
    let same_name = |&specific: &SymbolId| cx.program[specific].name == cx.program[symbol].name;
    let mut namesakes = generic.specifics.iter().copied().filter(same_name);
    let Some(first) = namesakes.next() else { return Ok(symbol) };
    // A scope's own procedure hides that of its host, and either comes before those of its modules.
    let is_used = |&specific: &SymbolId| !cx.is_within(cx.program[specific].scope);
    let link_name = |specific: SymbolId| cx.program[specific].procedure().map(|procedure| &procedure.link_name);
    match namesakes.find(|other| is_used(&first) && is_used(other) && link_name(*other) != link_name(first)) {
        Some(other) => {
            Err(search::ambiguity(&cx.program, &Ident { name: cx.program[symbol].name, span }, first, other))
        }
        None => Ok(first),
    }
}

/// The symbol and the definition of a derived type, whose components may be still to come.
pub fn find_derived(cx: &mut Cx, ident: &Ident) -> Result<(SymbolId, DerivedId)> {
    let Some(symbol) = search::find(cx, ident)? else {
        return Err(search::undeclared(cx, ident, format!("the derived type `{}` is not defined", ident.name)));
    };
    record(cx, symbol, ident);
    if matches!(cx.program[symbol].kind, SymbolKind::Generic(_)) {
        decl::resolve(cx, symbol)?;
    }
    match cx.program[symbol].kind {
        SymbolKind::Type(id) => Ok((symbol, id)),
        SymbolKind::Generic(crate::tree::Generic { derived: Some(id), .. }) => {
            let hidden = cx.drafts.type_symbols.get(&id).copied().unwrap_or(symbol);
            cx.mention(Named::Symbol(hidden), Mention::Used, ident.span);
            Ok((hidden, id))
        }
        _ if cx.drafts.facts[symbol].state == State::Failed => Err(crate::Error::Reported),
        _ => fail!(ident.span, "`{}` is not a derived type", ident.name),
    }
}

pub fn derived(cx: &mut Cx, ident: &Ident) -> Result<DerivedId> {
    let (symbol, id) = find_derived(cx, ident)?;
    decl::check_order(cx, symbol, ident)?;
    decl::resolve(cx, symbol)?;
    Ok(id)
}

/// Notes that the current scope refers to a symbol, which matters where that is a variable of its host.
#[inline]
pub fn capture(cx: &mut Cx, symbol: SymbolId) {
    let home = cx.program[symbol].scope;
    if home != cx.scope {
        capture_from(cx, symbol, home);
    }
}

#[inline(never)]
fn capture_from(cx: &mut Cx, symbol: SymbolId, home: ScopeId) {
    if cx.program.unit_of(home) == cx.unit() {
        return;
    }
    let is_active = matches!(cx.program[cx.program.unit_of(home)].kind, ScopeKind::Program | ScopeKind::Subprogram);
    match &cx.program[symbol].kind {
        SymbolKind::Variable(Variable { storage: Storage::Static { .. }, .. }) => {}
        SymbolKind::Variable(_) if is_active => _ = cx.program.captured.insert(symbol),
        SymbolKind::StatementFunction(function) => {
            let mut used = Vec::new();
            EachExpr(|expr: &crate::tree::Expr| used.extend(expr.base_symbol())).expr(&function.value);
            used.retain(|symbol| !function.dummies.contains(symbol));
            used.into_iter().for_each(|symbol| capture(cx, symbol));
        }
        _ => {}
    }
}

/// The variables of the COMMON block `/name/`.
pub fn common(cx: &mut Cx, ident: &Ident) -> Result<Vec<SymbolId>> {
    let mut scopes = cx.program.enclosing(cx.scope);
    match scopes.find_map(|scope| cx.tables[scope].commons.get(&ident.name)) {
        Some(common) => Ok(cx.program[common.block].members.clone()),
        None => fail!(ident.span, "there is no COMMON block `/{}/` here", ident.name),
    }
}

/// The type that a statement or construct entity takes from the variable of its name, or by implicit typing (19.4).
pub fn inherited_type(cx: &mut Cx, ident: &Ident) -> Result<(Type, Option<CharLen>)> {
    if let Some(symbol) = search::find(cx, ident)? {
        decl::resolve(cx, symbol)?;
        cx.drafts.facts[symbol].is_used = true;
        if let Some(object) = cx.program[symbol].object().filter(|_| cx.drafts.facts[symbol].state != State::Untyped) {
            let inherited = (object.ty, object.len.clone());
            cx.mention(Named::Symbol(symbol), Mention::Declared, ident.span);
            return Ok(inherited);
        }
    }
    implicit::require(cx, ident)
}

pub fn index_type(cx: &mut Cx, ident: &Ident) -> Result<Type> {
    let is_constant = cx.tables[cx.unit()]
        .names
        .get(&ident.name)
        .is_some_and(|&it| matches!(cx.program[it].kind, SymbolKind::Constant(_)));
    ensure!(!is_constant, ident.span, "`{}` is a named constant, so it cannot be the name of an index", ident.name);
    Ok(inherited_type(cx, ident)?.0)
}

/// Runs `work` in a new scope for associate names, index names or the dummies of a statement function.
pub fn in_construct<'a, T>(cx: &mut Cx<'a>, work: impl FnOnce(&mut Cx<'a>) -> T) -> T {
    let scope = cx.add_scope(ScopeKind::Construct, Name::default(), Some(cx.scope));
    cx.in_scope(scope, work)
}

/// Declares an entity of the current construct.
pub fn declare_local(cx: &mut Cx, ident: &Ident, object: Object, storage: Storage) -> Result<SymbolId> {
    declare(cx, ident, SymbolKind::Variable(Variable { object, storage }))
}

/// Declares an entity of the current construct that is in error, so that its uses give no further errors.
pub fn declare_failed(cx: &mut Cx, ident: &Ident) {
    let symbol = bind_new(cx, cx.scope, ident, SymbolKind::Unresolved);
    cx.drafts.facts[symbol].state = State::Failed;
}

pub fn declare_construct_name(cx: &mut Cx, ident: &Ident) -> Result {
    let scope = cx.program.enclosing(cx.scope).find(|&scope| cx.program[scope].kind != ScopeKind::Construct);
    cx.in_scope(scope.unwrap_or(cx.scope), |cx| declare(cx, ident, SymbolKind::Other)).map(drop)
}

/// The procedure that an ENTRY statement of the current subprogram defines.
pub fn entry(cx: &mut Cx, header: &ast::Header) -> Result<SymbolId> {
    let found = cx.entries().iter().copied().find(|&entry| cx.program[entry].name == header.name.name);
    let Some(entry) = found else {
        fail!(header.name.span, "ENTRY is allowed only in an external or module subprogram")
    };
    let (unit, own) = (cx.unit(), dummies(cx, entry));
    cx.tables[unit].awaited.retain(|dummy| !own.contains(dummy));
    Ok(entry)
}

fn dummies(cx: &Cx, procedure: SymbolId) -> Vec<SymbolId> {
    cx.program[procedure].interface().iter().flat_map(|&id| &cx.program[id].dummies).flatten().copied().collect()
}

/// Notes the dummies that no executable statement may use until their ENTRY statement has come (15.6.2.6).
pub fn await_entries(cx: &mut Cx, passed: impl Iterator<Item = SymbolId>) {
    let known: Vec<_> = cx.procedure().into_iter().chain(passed).flat_map(|it| dummies(cx, it)).collect();
    let all = cx.entries().iter().flat_map(|&entry| dummies(cx, entry));
    cx.table().awaited = all.filter(|dummy| !known.contains(dummy)).collect();
}

/// A generic specification under the name that the tables know it by.
pub fn generic_ident(spec: &ast::GenericSpec) -> Ident {
    let name = match &spec.kind {
        ast::GenericKind::Name(name) => *name,
        other => other.to_string().into(),
    };
    Ident { name, span: spec.span }
}
