//! The first step over a specification part: it declares every name and gathers what is said of it.

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, AttrKind, DeclKind, Ident};

use super::attributes::any;
use super::draft::{Draft, Entity, Initial};
use super::{Given, derived, generic, placement, subprogram};
use crate::names::{self, Imports, search};
use crate::storage;
use crate::tree::{Mention, Named, ScopeKind, SymbolId, SymbolKind};
use crate::{Cx, Result, modules};

pub fn declarations<'a>(cx: &mut Cx<'a>, decls: &'a [ast::Decl]) {
    modules::find_superfluous(cx, decls);
    for decl in decls {
        cx.attempt(|cx| placement::check(cx, decl).and_then(|()| declaration(cx, decl)));
    }
    // These declare a name only if nothing else gives it a meaning.
    for decl in decls {
        match &decl.kind {
            DeclKind::Attribute { attr: Some(attr), entities, .. } if reaches_outward(attr) => {
                for source in entities {
                    let is_local = cx.table().names.contains_key(&source.name.name);
                    if is_local || matches!(search::find(cx, &source.name), Ok(None)) {
                        describe(cx, &source.name, |entity| entity.add_attr(attr, &source.name));
                    }
                }
            }
            DeclKind::Attribute { commons, attr: Some(attr), .. } => {
                for name in commons {
                    cx.attempt(|cx| storage::add_common_attribute(cx, name, attr));
                }
            }
            _ => {}
        }
    }
}

/// Whether a statement can give this attribute to a variable of a host or a module (8.5.4, 8.5.20).
pub fn reaches_outward(attr: &ast::Attr) -> bool {
    matches!(attr.kind, AttrKind::Volatile | AttrKind::Asynchronous)
}

fn declaration<'a>(cx: &mut Cx<'a>, decl: &'a ast::Decl) -> Result {
    match &decl.kind {
        DeclKind::Use(source) => modules::use_statement(cx, source)?,
        DeclKind::Import(import) => add_import(cx, import, decl.span)?,
        DeclKind::Implicit(rules) => rules.iter().try_for_each(|rule| cx.table().implicit.add_rule(rule))?,
        DeclKind::ImplicitNone { types, external } => cx.table().implicit.add_none(*types, *external, decl.span)?,
        DeclKind::Type(ast::TypeDecl { ty, attrs, entities }) => {
            entity_list(cx, attrs, entities, |entity, ident| entity.add_type(ty, ident))?;
        }
        DeclKind::Procedure(ast::ProcedureDecl { interface, attrs, entities }) => {
            entity_list(cx, attrs, entities, |entity, ident| entity.add_interface(interface, ident))?;
        }
        DeclKind::Attribute { attr: Some(attr), .. } if reaches_outward(attr) => {}
        DeclKind::Attribute { attr, entities, commons } => {
            let is_bare = entities.is_empty() && commons.is_empty();
            cx.table().saves_all |= is_bare;
            entity_list(cx, attr.as_slice(), entities, |_, _| Ok(()))?;
        }
        DeclKind::Access { access, names } if names.is_empty() => {
            let earlier = cx.table().default_access.replace(*access);
            ensure!(earlier.is_none(), decl.span, "the module's default accessibility is already given");
        }
        DeclKind::Access { access, names } => {
            names.iter().try_for_each(|spec| set_access(cx, &names::generic_ident(spec), *access))?;
        }
        DeclKind::Parameter(definitions) => {
            for (ident, value) in definitions {
                describe(cx, ident, |entity| {
                    entity.given.add(Given::PARAMETER, ident)?;
                    entity.add_init(Initial::Value(value), ident)
                });
            }
        }
        DeclKind::Common(groups) => groups.iter().for_each(|group| common_group(cx, group, decl.span)),
        DeclKind::Equivalence(sets) => mark_objects(cx, sets.iter().flatten(), Given::EQUIVALENCE),
        DeclKind::Data(sets) => mark_objects(cx, sets.iter().flat_map(|set| &set.objects), Given::DATA),
        DeclKind::Namelist(groups) => groups.iter().try_for_each(|group| namelist_group(cx, group))?,
        DeclKind::CrayPointer(pairs) => {
            ensure!(cx.options.cray_pointers, decl.span, "a Cray pointer needs the flag -fcray-pointer");
            for (pointer, pointee) in pairs {
                let pointer = describe(cx, pointer, |entity| entity.given.add(Given::CRAY_POINTER, pointer));
                describe(cx, &pointee.name, |entity| {
                    entity.cray_pointer = pointer;
                    entity.given.add(Given::POINTEE, &pointee.name)?;
                    entity.add_declaration(&[], |_| true, pointee)
                });
            }
        }
        DeclKind::Interface(block) => {
            if let Some(spec) = &block.generic {
                let bodies = block.bodies.iter().map(|body| (&body.header.name, false));
                generic::collect(cx, spec, bodies.chain(block.procedures.iter().map(|(name, module)| (name, *module))));
            }
            block.bodies.iter().for_each(|body| subprogram::collect_interface_body(cx, body, block.is_abstract));
            if let (None, Some((name, _))) = (&block.generic, block.procedures.first()) {
                fail!(name.span, "only a generic interface block can list procedures");
            }
        }
        DeclKind::Generic(ast::GenericDecl { access, spec, specifics }) => {
            generic::collect(cx, spec, specifics.iter().map(|name| (name, false)));
            access.iter().try_for_each(|access| set_access(cx, &names::generic_ident(spec), *access))?;
        }
        DeclKind::DerivedType(source) => derived::collect(cx, source)?,
        DeclKind::Enum(source) => super::enumeration::collect(cx, source)?,
        DeclKind::Directive(ast::CompilerDirective::Attributes { attributes, names }) => {
            if attributes.iter().any(|attribute| attribute.name == "no_arg_check") {
                for ident in names {
                    describe(cx, ident, |entity| entity.given.add(Given::NO_ARG_CHECK, ident));
                }
            }
        }
        DeclKind::StatementFunction(_) | DeclKind::Acc(_) => {}
    }
    Ok(())
}

fn entity_list<'a>(
    cx: &mut Cx<'a>,
    attrs: &'a [ast::Attr],
    entities: &'a [ast::Entity],
    first: impl Fn(&mut Entity<'a>, &Ident) -> Result,
) -> Result {
    for source in entities {
        let ident = &source.name;
        describe(cx, ident, |entity| {
            first(entity, ident)?;
            entity.add_declaration(attrs, |kind| !matches!(kind, AttrKind::Access(_)), source)
        });
        cx.attempt(|cx| access_attr(cx, attrs, ident));
    }
    for attr in attrs {
        if let AttrKind::Bind(ast::Bind { name: Some(label), .. }) = &attr.kind {
            ensure!(entities.len() <= 1, label.span, "with NAME=, a statement can declare only one entity");
        }
    }
    Ok(())
}

/// Adds to what is known of an entity of the current scope, declaring it if need be. Errors are reported.
pub(super) fn describe<'a>(
    cx: &mut Cx<'a>,
    ident: &Ident,
    change: impl FnOnce(&mut Entity<'a>) -> Result,
) -> Option<SymbolId> {
    let known = cx.table().names.get(&ident.name).copied();
    if known.is_some_and(|symbol| cx.drafts.has_failed(symbol)) {
        return None;
    }
    let symbol = match known.filter(|&symbol| cx.drafts.entity(symbol).is_some()) {
        Some(symbol) => symbol,
        None => {
            let symbol = cx.attempt(|cx| names::declare(cx, ident, SymbolKind::Unresolved))?;
            draft_variable(cx, symbol);
            symbol
        }
    };
    cx.mention(Named::Symbol(symbol), Mention::Declared, ident.span);
    let entity = cx.drafts.entity(symbol)?;
    let before = entity.given;
    let changed = change(entity);
    let (all, added) = (entity.given, entity.given - before);
    if added.intersects(any!(TYPE | DIMENSION | INIT | PROCEDURE | INTERFACE)) {
        cx.drafts.place(symbol);
        cx.program[symbol].span = ident.span;
    }
    if cx.attempt(|cx| changed.and_then(|()| placement::check_attributes(cx, all, added, ident))).is_none() {
        super::give_up(cx, symbol);
    }
    Some(symbol)
}

/// Starts the draft of a name about which nothing has been said.
pub fn draft_variable(cx: &mut Cx, symbol: SymbolId) {
    cx.drafts.add(symbol, Draft::Entity(Entity::default()));
}

pub(super) fn access_attr(cx: &mut Cx, attrs: &[ast::Attr], ident: &Ident) -> Result {
    attrs.iter().try_for_each(|attr| match attr.kind {
        AttrKind::Access(access) => set_access(cx, ident, access),
        _ => Ok(()),
    })
}

pub(super) fn set_access(cx: &mut Cx, ident: &Ident, access: ast::Access) -> Result {
    ensure!(cx.scope_kind() == ScopeKind::Module, ident.span, "PUBLIC and PRIVATE are allowed only in a module");
    let Some((earlier, span)) = cx.table().access.insert(ident.name, (access, ident.span)) else {
        return Ok(());
    };
    if earlier == access && cx.table().generics.contains_key(&ident.name) {
        return Ok(());
    }
    let error = error!(ident.span, "the accessibility of `{}` is already given", ident.name);
    Err(error.with_label(span, "it is given here").into())
}

fn add_import(cx: &mut Cx, import: &ast::Import, span: Span) -> Result {
    let is_interface_body = cx.scope_kind() == ScopeKind::InterfaceBody;
    let has_host = cx.program[cx.scope].parent != Some(cx.program.global_scope());
    ensure!(has_host, span, "IMPORT is allowed only in a scope that has a host");
    let imports = &mut cx.table().imports;
    match (import, &mut *imports) {
        (ast::Import::None, _) => *imports = Imports::Only(Vec::new()),
        (ast::Import::Names(names), _) if names.is_empty() => *imports = Imports::All,
        (ast::Import::All, _) => *imports = Imports::All,
        (ast::Import::Names(names), Imports::Only(known)) if is_interface_body => known.extend(spellings(names)),
        (ast::Import::Names(_), _) => {}
        (ast::Import::Only(names), Imports::Only(known)) => known.extend(spellings(names)),
        (ast::Import::Only(names), Imports::All) => *imports = Imports::Only(spellings(names).collect()),
    }
    Ok(())
}

fn spellings(idents: &[Ident]) -> impl Iterator<Item = Name> {
    idents.iter().map(|ident| ident.name)
}

fn common_group<'a>(cx: &mut Cx<'a>, group: &'a ast::CommonGroup, span: Span) {
    let block = storage::common_block(cx, group.name.as_ref(), span);
    for member in &group.members {
        let symbol = describe(cx, &member.name, |entity| {
            entity.common = Some(block);
            entity.given.add(Given::COMMON, &member.name)?;
            entity.add_declaration(&[], |_| true, member)
        });
        if let Some(symbol) = symbol {
            storage::add_common_member(cx, group.name.as_ref(), symbol, member.name.span);
        }
    }
}

/// The variables of DATA and EQUIVALENCE statements are local, whatever the host has (19.5.1.4).
fn mark_objects<'a>(cx: &mut Cx<'a>, objects: impl IntoIterator<Item = &'a ast::Expr>, flag: Given) {
    for object in objects {
        if let ast::ExprKind::ImpliedDo(implied) = &object.kind {
            mark_objects(cx, implied.items.as_slice(), flag);
        } else if let Some(ident) = object.base_ident() {
            describe(cx, &ident, |entity| entity.given.add(flag, &ident));
        }
    }
}

fn namelist_group<'a>(cx: &mut Cx<'a>, group: &'a ast::NamelistGroup) -> Result {
    let known = cx.table().names.get(&group.name.name).copied();
    if let Some(Draft::Namelist(members)) = known.and_then(|symbol| cx.drafts.pending.get_mut(&symbol)) {
        members.extend(&group.members);
        return Ok(());
    }
    let symbol = names::declare(cx, &group.name, SymbolKind::Unresolved)?;
    cx.drafts.add(symbol, Draft::Namelist(group.members.iter().collect()));
    cx.drafts.facts[symbol].position = u32::MAX;
    Ok(())
}
