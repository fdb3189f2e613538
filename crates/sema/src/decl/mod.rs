//! Specification parts: collected first, then specified, and finished when all that can use their names has been seen.

mod attributes;
mod binding;
mod collect;
mod derived;
mod draft;
mod enumeration;
mod generic;
mod object;
mod parameterized;
mod placement;
mod procedure;
mod resolve;
mod shape;
pub mod statement_function;
mod subprogram;
mod type_spec;

use oxfort_source::Name;
use oxfort_syntax::ast::{self, DeclKind, Ident};

pub use self::attributes::Given;
pub(crate) use self::attributes::any;
pub use self::binding::slot;
pub use self::collect::draft_variable;
pub use self::derived::is_intrinsic_type;
pub use self::draft::{Drafts, State};
pub use self::generic::draft_generic;
pub use self::object::{initial_target, initial_value};
pub use self::parameterized::{instance, lengths};
use self::procedure::binding_label;
pub use self::procedure::{add_result, label, module_name, separate_interface};
use self::resolve::give_up;
pub use self::resolve::{check_order, complete, complete_interface, resolve, unordered};
pub use self::subprogram::{collect_body, collect_separate_body, collect_subprogram};
pub use self::type_spec::{declared_type, spec_parameters, type_spec};
use crate::names::{self, implicit, search};
use crate::tree::{Mention, Named, ScopeId, ScopeKind, SymbolId, SymbolKind};
use crate::{Cx, Result, acc, constraints, storage};

/// The name of a symbol where it is declared.
pub fn ident(cx: &Cx, symbol: SymbolId) -> Ident {
    Ident { name: cx.program[symbol].name, span: cx.program[symbol].span }
}

/// Resolves all that the current scope has collected from `decls`, and the interfaces of its subprograms.
pub fn specify(cx: &mut Cx, decls: &[ast::Decl]) {
    declare_listed_names(cx);
    let table = cx.table();
    let own = table.procedure.iter().chain(&table.entries);
    let symbols: Vec<_> = table.names.values().chain(table.generics.values()).chain(own).copied().collect();
    for symbol in symbols {
        cx.attempt(|cx| complete(cx, symbol));
    }
    for (scope, source) in cx.table().subprograms.clone() {
        cx.in_scope(scope, |cx| names::foresee_procedures(cx, &source.body.stmts));
    }
    cx.table().is_specified = true;
    for (scope, source) in cx.table().interface_bodies.clone() {
        cx.in_scope(scope, |cx| {
            specify(cx, &source.body.decls);
            finish(cx);
            constraints::procedure(cx, source);
        });
    }
    for decl in decls {
        cx.attempt(|cx| revisit(cx, decl));
    }
    parameterized::settle_instances(cx);
    constraints::generics(cx);
    storage::associate(cx, decls);
    storage::data(cx, decls);
    for decl in decls {
        if let DeclKind::Acc(directive) = &decl.kind {
            cx.attempt(|cx| acc::specification(cx, directive));
        }
    }
}

/// A name that is only in a PUBLIC or PRIVATE statement is a variable.
fn declare_listed_names(cx: &mut Cx) {
    for (name, (_, span)) in cx.table().access.clone() {
        let ident = Ident { name, span };
        let table = cx.table();
        if ident.name.contains('(') {
            continue;
        }
        if table.uses.has_module(&ident.name) {
            cx.mention(Named::Module(ident.name), Mention::Declared, span);
            continue;
        }
        // A generic hides a type or a procedure of its name.
        let hidden = table.names.get(&ident.name).copied();
        match search::find(cx, &ident) {
            Ok(Some(symbol)) => {
                let both = [symbol].into_iter().chain(hidden);
                both.for_each(|symbol| cx.mention(Named::Symbol(symbol), Mention::Declared, span));
            }
            Ok(None) => drop(cx.attempt(|cx| names::object(cx, &ident))),
            Err(_) => {}
        }
    }
}

/// What a statement needs once every name is resolved.
fn revisit(cx: &mut Cx, decl: &ast::Decl) -> Result {
    match &decl.kind {
        DeclKind::Use(source) => crate::modules::check_own_name(cx, source),
        DeclKind::Implicit(rules) => rules.iter().try_for_each(|rule| declared_type(cx, &rule.ty).map(drop)),
        DeclKind::Import(ast::Import::Names(names) | ast::Import::Only(names)) => {
            names.iter().try_for_each(|ident| check_import(cx, ident))
        }
        DeclKind::Attribute { attr: Some(attr), entities, .. } if collect::reaches_outward(attr) => {
            for ast::Entity { name: ident, .. } in entities {
                let symbol = names::object(cx, ident)?;
                let Some(variable) = cx.program[symbol].variable_mut() else {
                    fail!(ident.span, "`{}` is not a variable", ident.name)
                };
                variable.object.attrs |= Given::of(&attr.kind).unwrap_or_default().object_attrs();
            }
            Ok(())
        }
        DeclKind::DerivedType(source) => {
            let Some(&symbol) = cx.table().names.get(&source.name.name) else { return Ok(()) };
            if let SymbolKind::Type(id) = cx.program[symbol].kind
                && !cx.drafts.has_failed(symbol)
                && cx.program[id].span == source.name.span
                && cx.program[id].template.is_none()
            {
                derived::settle(cx, id);
                constraints::derived(cx, id, source);
            }
            Ok(())
        }
        DeclKind::Namelist(groups) => groups.iter().try_for_each(|group| constraints::namelist(cx, group)),
        DeclKind::StatementFunction(function)
            if matches!(cx.scope_kind(), ScopeKind::Program | ScopeKind::Subprogram) =>
        {
            statement_function::define(cx, function)
        }
        _ => Ok(()),
    }
}

fn check_import(cx: &mut Cx, ident: &Ident) -> Result {
    let name = &ident.name;
    if let Some(&local) = cx.table().names.get(name) {
        fail!(cx.program[local].span, "`{name}` is imported, so it cannot be declared here");
    }
    match search::find_from(cx, cx.program[cx.scope].parent, ident)? {
        Some(symbol) => {
            cx.mention(Named::Symbol(symbol), Mention::Declared, ident.span);
            Ok(())
        }
        None => Err(search::undeclared(cx, ident, format!("the host has no entity `{name}` to import"))),
    }
}

/// Closes the current scope: each name that could still have become a procedure is now a variable.
pub fn finish(cx: &mut Cx) {
    for symbol in cx.table().names.values().copied().collect::<Vec<_>>() {
        cx.drafts.facts[symbol].is_undecided = false;
        match cx.drafts.facts[symbol].state {
            State::Failed => {}
            State::Untyped => {
                let error = implicit::untyped(cx, &ident(cx, symbol));
                cx.report::<()>(Err(error));
                give_up(cx, symbol);
            }
            _ if cx.options.names_only => {}
            _ => drop(cx.attempt(|cx| constraints::entity(cx, symbol))),
        }
    }
    parameterized::settle_instances(cx);
    storage::finish(cx);
    crate::lint::unused(cx);
    names::list_visible(cx);
}

/// Analyses the specification part of a BLOCK construct, and then `body` within it.
pub fn block<'a, T>(cx: &mut Cx<'a>, decls: &[ast::Decl], body: impl FnOnce(&mut Cx<'a>) -> T) -> (ScopeId, T) {
    let decls: &'a [ast::Decl] = cx.block_decls.alloc(decls.to_vec());
    let scope = cx.add_scope(ScopeKind::Block, Name::default(), Some(cx.scope));
    cx.in_scope(scope, |cx| {
        collect::declarations(cx, decls);
        specify(cx, decls);
        let result = body(cx);
        finish(cx);
        (scope, result)
    })
}
