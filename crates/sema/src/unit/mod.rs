//! Program units and subprograms (clauses 14 and 15.6).

mod globals;

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, Ident, SubprogramKind};

pub use self::globals::{Global, Globals, claim_global};
use crate::decl::{self, Given, statement_function};
use crate::tree::{Body, ProcedureKind, ScopeId, ScopeKind, Stmt, StmtKind, SymbolId, SymbolKind};
use crate::{Cx, constraints, modules, names, stmt};

pub fn analyze<'a>(cx: &mut Cx<'a>, unit: &'a ast::Unit) {
    match unit {
        ast::Unit::Program { name, body, span } => {
            let main = Ident { name: "main program".into(), span: *span };
            if claim_global(cx, "MAIN__", &main, Global::Unit).is_err() {
                cx.diagnostics.error(*span, "a file can have only one main program");
            }
            in_unit(cx, ScopeKind::Program, name.as_ref(), |cx| {
                decl::collect_body(cx, body);
                executable_unit(cx, body, *span);
            });
        }
        ast::Unit::Module { name, body, .. } => in_unit(cx, ScopeKind::Module, Some(name), |cx| module(cx, body)),
        ast::Unit::Submodule { ancestor, parent, name, body, .. } => {
            let qualified =
                |own: &Ident| Ident { name: format!("{}@{}", ancestor.name, own.name).into(), span: own.span };
            in_unit(cx, ScopeKind::Submodule, Some(&qualified(name)), |cx| {
                let parent = parent.as_ref().map_or_else(|| *ancestor, qualified);
                cx.attempt(|cx| modules::attach_to_parent(cx, &parent));
                module(cx, body);
            });
        }
        ast::Unit::BlockData { name, body, .. } => in_unit(cx, ScopeKind::BlockData, name.as_ref(), |cx| {
            decl::collect_body(cx, body);
            decl::specify(cx, &body.decls);
            decl::finish(cx);
        }),
        ast::Unit::Subprogram(source) => {
            let scope = decl::collect_subprogram(cx, source);
            subprogram(cx, scope, source);
        }
    }
}

fn in_unit<'a>(cx: &mut Cx<'a>, kind: ScopeKind, name: Option<&Ident>, work: impl FnOnce(&mut Cx<'a>)) {
    let scope = cx.add_scope(kind, name.map_or(Name::default(), |ident| ident.name), Some(cx.scope));
    if let Some(ident) = name {
        let symbol = cx.add_symbol(ident.name, ident.span, cx.scope, SymbolKind::Other);
        cx.tables[scope].own.push(symbol);
        cx.attempt(|cx| claim_global(cx, &cx.options.external_name(&ident.name), ident, Global::Unit));
    }
    cx.in_scope(scope, work);
}

fn module<'a>(cx: &mut Cx<'a>, body: &'a ast::Body) {
    decl::collect_body(cx, body);
    decl::specify(cx, &body.decls);
    subprograms(cx);
    decl::finish(cx);
    let is_separate = |symbol: &SymbolId| cx.drafts.facts[*symbol].given.contains(Given::SEPARATE);
    let can_be_parent = cx.scope_kind() == ScopeKind::Submodule || cx.tables[cx.scope].names.values().any(is_separate);
    modules::export(cx, can_be_parent);
}

fn subprograms(cx: &mut Cx) {
    for (scope, source) in std::mem::take(&mut cx.table().subprograms) {
        subprogram(cx, scope, source);
    }
}

fn subprogram<'a>(cx: &mut Cx<'a>, scope: ScopeId, source: &'a ast::Subprogram) {
    cx.in_scope(scope, |cx| {
        if source.kind == SubprogramKind::ModuleProcedure
            && cx.attempt(|cx| decl::collect_separate_body(cx, source)).is_none()
        {
            return;
        }
        executable_unit(cx, &source.body, source.span);
        constraints::procedure(cx, source);
        for symbol in cx.procedure().into_iter().chain(cx.entries().to_vec()) {
            define(cx, symbol);
        }
    });
}

/// Claims the linker's name of a procedure that has a body here.
fn define(cx: &mut Cx, symbol: SymbolId) {
    let Some(procedure) = cx.program[symbol].procedure().filter(|_| !cx.drafts.has_failed(symbol)).cloned() else {
        return;
    };
    cx.attempt(|cx| claim_global(cx, &procedure.link_name, &decl::ident(cx, symbol), Global::Procedure));
    if procedure.kind == ProcedureKind::External {
        cx.externals.entry(procedure.link_name).or_insert(symbol);
    }
}

/// The main program or a subprogram, whose declarations are collected.
fn executable_unit(cx: &mut Cx, source: &ast::Body, span: Span) {
    decl::specify(cx, &source.decls);
    let (first, rest) = preamble(cx, &source.stmts);
    names::await_entries(
        cx,
        first.iter().filter_map(|it| if let StmtKind::Entry(entry) = it.kind { Some(entry) } else { None }),
    );
    let mut stmts = stmt::execution_part(cx, source, rest);
    stmts.splice(..0, first);
    cx.table().awaited.clear();
    if cx.is_simple() {
        constraints::simple_body(cx, &stmts);
    }
    let (procedure, entries) = (cx.procedure(), cx.entries().to_vec());
    let position = cx.program.bodies.len();
    cx.program.bodies.push(Body { procedure, entries, scope: cx.scope, stmts, span, end_span: source.end });
    subprograms(cx);
    constraints::counters(cx, position);
    decl::finish(cx);
}

/// Takes the statement functions, and any ENTRY statements among them, from the start of an execution part.
fn preamble<'s>(cx: &mut Cx, mut stmts: &'s [ast::Stmt]) -> (Vec<Stmt>, &'s [ast::Stmt]) {
    let mut entries = Vec::new();
    while let Some((first, rest)) = stmts.split_first() {
        if let ast::StmtKind::Entry(header) = &first.kind {
            let entry = cx.attempt(|cx| names::entry(cx, header));
            entries.extend(entry.map(|entry| Stmt { kind: StmtKind::Entry(entry), span: first.span }));
        } else if let Some(function) = statement_function::recognize(cx, first) {
            cx.attempt(|cx| statement_function::define(cx, &function));
        } else {
            break;
        }
        stmts = rest;
    }
    (entries, stmts)
}
