//! Collects subprograms, their entries and interface bodies.

use oxfort_syntax::ast::{self, Ident, SubprogramKind};

use super::collect::{self, describe};
use super::draft::{Draft, Entity, InterfaceSource};
use super::{Given, procedure};
use crate::names::{self, Imports};
use crate::tree::{Interface, InterfaceId, Object, Procedure, ProcedureKind, ScopeId, ScopeKind, Storage, SymbolId};
use crate::tree::{SymbolKind, Variable};
use crate::{Cx, Result};

/// Collects a specification part into the current scope, and then the subprograms that follow CONTAINS.
pub fn collect_body<'a>(cx: &mut Cx<'a>, body: &'a ast::Body) {
    collect::declarations(cx, &body.decls);
    for source in &body.contains {
        let scope = collect_subprogram(cx, source);
        cx.table().subprograms.push((scope, source));
    }
}

/// Declares a subprogram in the current scope, and gives its own scope.
pub fn collect_subprogram<'a>(cx: &mut Cx<'a>, source: &'a ast::Subprogram) -> ScopeId {
    let scope = cx.add_scope(ScopeKind::Subprogram, source.header.name.name, Some(cx.scope));
    // Its dummies are those of an interface body, which is not resolved yet.
    if source.kind != SubprogramKind::ModuleProcedure {
        let flag = if is_separate(cx, source) { Given::SEPARATE | Given::SUBPROGRAM } else { Given::SUBPROGRAM };
        collect_procedure(cx, source, scope, flag);
    }
    scope
}

/// Whether a subprogram defines a separate module procedure. gfortran lets the prefix stand with no interface body.
fn is_separate(cx: &mut Cx, source: &ast::Subprogram) -> bool {
    let ident = &source.header.name;
    if !source.prefix.module || !matches!(cx.scope_kind(), ScopeKind::Module | ScopeKind::Submodule) {
        return source.prefix.module;
    }
    let found = names::search::find_specific(cx, ident).ok().flatten();
    let is_declared = found.is_some_and(|symbol| {
        let is_generic = matches!(cx.program[symbol].kind, SymbolKind::Generic(_));
        !is_generic && cx.table().generics.get(&ident.name) != Some(&symbol)
    }) || names::search::is_incomplete(cx);
    if !is_declared {
        cx.warn(ident.span, format!("`{}` has no interface body, so the prefix MODULE has no effect", ident.name));
    }
    is_declared
}

pub fn collect_interface_body<'a>(cx: &mut Cx<'a>, source: &'a ast::Subprogram, is_abstract: bool) {
    let scope = cx.add_scope(ScopeKind::InterfaceBody, source.header.name.name, Some(cx.scope));
    let flag = match (is_abstract, source.prefix.module) {
        (true, _) => Given::ABSTRACT,
        (false, true) => Given::SEPARATE,
        (false, false) => Given::INTERFACE,
    };
    if flag != Given::SEPARATE {
        cx.tables[scope].imports = Imports::Only(Vec::new());
    }
    cx.table().interface_bodies.push((scope, source));
    collect_procedure(cx, source, scope, flag);
}

fn collect_procedure<'a>(cx: &mut Cx<'a>, source: &'a ast::Subprogram, scope: ScopeId, flag: Given) {
    let prefix = &source.prefix;
    let is_pure = prefix.pure || prefix.simple || (prefix.elemental && !prefix.impure);
    let entries = source.body.stmts.iter().filter_map(|stmt| match &stmt.kind {
        ast::StmtKind::Entry(header) => Some(&**header),
        _ => None,
    });
    let mut headers = Vec::new();
    for header in std::iter::once(&source.header).chain(entries) {
        let interface = cx.program.interfaces.push(Interface {
            is_explicit: true,
            is_subroutine: source.kind == SubprogramKind::Subroutine,
            is_pure,
            is_simple: prefix.simple,
            is_elemental: prefix.elemental,
            is_recursive: prefix.recursive,
            is_bind_c: header.bind.is_some(),
            ..Default::default()
        });
        cx.drafts.incomplete.insert(interface);
        let symbol = declare_procedure(cx, header, InterfaceSource::Own(interface, scope), flag);
        let is_external = cx.scope_kind() == ScopeKind::Global;
        let table = &mut cx.tables[scope];
        if headers.is_empty() {
            table.procedure = Some(symbol);
        } else {
            table.entries.push(symbol);
        }
        if is_external {
            table.own.push(symbol);
        }
        headers.push((header, interface));
    }
    cx.in_scope(scope, |cx| {
        cx.table().is_pure = is_pure;
        cx.table().is_non_recursive = prefix.non_recursive;
        for &(header, interface) in &headers {
            collect_arguments(cx, header, interface);
        }
        if let (Some(ty), Some(result)) = (&prefix.ty, cx.program[headers[0].1].result) {
            let ident = Ident { name: cx.program[result].name, span: source.header.name.span };
            describe(cx, &ident, |entity| entity.add_type(ty, &ident));
            // The type in a FUNCTION statement may use what the function declares.
            cx.drafts.facts[result].position = u32::MAX;
        }
        collect_body(cx, &source.body);
    });
}

fn declare_procedure<'a>(cx: &mut Cx<'a>, header: &'a ast::Header, own: InterfaceSource<'a>, flag: Given) -> SymbolId {
    let (ident, bind) = (&header.name, header.bind.as_ref());
    // An external subprogram is in no table, and a separate module procedure is known by its interface body.
    let is_named = cx.scope_kind() != ScopeKind::Global && flag != Given::SEPARATE | Given::SUBPROGRAM;
    let InterfaceSource::Own(interface, _) = own else { unreachable!("a procedure has an interface of its own") };
    let kind = SymbolKind::Procedure(Procedure { kind: ProcedureKind::External, interface, link_name: String::new() });
    if is_named {
        if !cx.table().names.contains_key(&ident.name)
            && let Some(symbol) = cx.attempt(|cx| names::declare(cx, ident, kind.clone()))
        {
            collect::draft_variable(cx, symbol);
        }
        if cx.table().names.contains_key(&ident.name) {
            let symbol = describe(cx, ident, |entity| {
                entity.given.add(flag, ident)?;
                (entity.interface, entity.bind) = (Some(own), bind);
                Ok(())
            });
            if let Some(symbol) = symbol.filter(|&symbol| !cx.drafts.has_failed(symbol)) {
                return symbol;
            }
        }
    }
    let symbol = cx.add_symbol(ident.name, ident.span, cx.scope, kind);
    cx.drafts.add(symbol, Draft::Entity(Entity { given: flag, interface: Some(own), bind, ..Default::default() }));
    symbol
}

fn collect_arguments(cx: &mut Cx, header: &ast::Header, interface: InterfaceId) {
    let is_function = !cx.program[interface].is_subroutine;
    let mut dummies = Vec::new();
    for dummy in &header.dummies {
        let ident = match dummy {
            ast::Dummy::Name(ident) => ident,
            ast::Dummy::AlternateReturn(span) => {
                if is_function {
                    cx.diagnostics.error(*span, "a function cannot have an alternate return");
                }
                dummies.push(None);
                continue;
            }
        };
        let symbol = argument(cx, ident, Given::DUMMY, Storage::Dummy);
        if dummies.contains(&Some(symbol)) {
            cx.diagnostics.push(error!(ident.span, "`{}` is in the list of dummy arguments twice", ident.name));
        }
        dummies.push(Some(symbol));
    }
    cx.program[interface].dummies = dummies;
    cx.report(check_result_clause(header, is_function));
    if is_function {
        let result = argument(cx, header.result.as_ref().unwrap_or(&header.name), Given::RESULT, Storage::Result);
        cx.program[interface].result = Some(result);
    }
}

fn check_result_clause(header: &ast::Header, is_function: bool) -> Result {
    let Some(result) = &header.result else { return Ok(()) };
    ensure!(is_function, result.span, "only a function can have a RESULT");
    ensure!(result.name != header.name.name, result.span, "the name in RESULT must differ from the function's");
    Ok(())
}

/// Declares a dummy or a result. It is a variable from the start, so that an interface never has anything else.
fn argument(cx: &mut Cx, ident: &Ident, flag: Given, storage: Storage) -> SymbolId {
    let object = Object::scalar(cx.default_real());
    let kind = SymbolKind::Variable(Variable { object, storage });
    let known = cx.table().names.get(&ident.name).copied();
    let Some(symbol) = known.or_else(|| cx.attempt(|cx| names::declare(cx, ident, kind.clone()))) else {
        return cx.add_symbol(ident.name, ident.span, cx.scope, kind);
    };
    if known.is_none() {
        collect::draft_variable(cx, symbol);
    }
    describe(cx, ident, |entity| if entity.has(flag) { Ok(()) } else { entity.given.add(flag, ident) });
    symbol
}

/// Collects the body of `module procedure name`, which is the current scope, and gives it the dummies and the result of
/// its interface body.
pub fn collect_separate_body<'a>(cx: &mut Cx<'a>, source: &'a ast::Subprogram) -> Result {
    let (ident, scope) = (&source.header.name, cx.scope);
    let host = cx.program[scope].parent.unwrap_or(scope);
    let declared = cx.in_scope(host, |cx| procedure::separate_interface(cx, ident))?;
    let interface = cx.program[declared.interface].clone();
    let symbol = cx.add_symbol(ident.name, ident.span, host, SymbolKind::Procedure(declared));
    for argument in interface.dummies.into_iter().flatten().chain(interface.result) {
        // Only one body can define the procedure, so it takes the variables over.
        let entity = &mut cx.program[argument];
        (entity.scope, entity.span) = (scope, entity.span.or(ident.span));
        cx.tables[scope].names.insert(entity.name, argument);
    }
    let table = cx.table();
    (table.procedure, table.is_pure) = (Some(symbol), interface.is_pure);
    collect_body(cx, &source.body);
    Ok(())
}
