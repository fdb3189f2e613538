//! Derived types: their components and layout (7.5).

use oxfort_syntax::ast::{self, AttrKind, ComponentDecl, Ident};
use rustc_hash::FxHashSet;

use super::attributes::any;
use super::draft::{Draft, Entity, Initial};
use super::type_spec::{self, Need};
use super::{Given, State, binding, collect, object, parameterized, procedure, shape};
use crate::tree::{
    ArraySpec, Attrs, CharLen, Component, ComponentRole, DerivedId, DerivedType, Expr, ExprKind, Object,
};
use crate::tree::{ScopeId, ScopeKind, SymbolId, SymbolKind, Type};
use crate::{Cx, Error, Result, constraints, names};

pub fn is_intrinsic_type(name: &str) -> bool {
    ["integer", "real", "complex", "logical", "character", "doubleprecision", "doublecomplex"].contains(&name)
}

pub(super) fn collect<'a>(cx: &mut Cx<'a>, source: &'a ast::DerivedType) -> Result {
    let ident = &source.name;
    let has = |wanted: fn(&AttrKind) -> bool| source.attrs.iter().any(|attr| wanted(&attr.kind));
    let id = cx.program.types.push(DerivedType {
        is_sequence: source.sequence.is_some(),
        is_bind_c: has(|kind| matches!(kind, AttrKind::Bind(_))),
        is_abstract: has(|kind| matches!(kind, AttrKind::Abstract)),
        ..empty(cx, ident)
    });
    let symbol = names::declare(cx, ident, SymbolKind::Type(id))?;
    cx.drafts.add(symbol, Draft::Type(source));
    cx.drafts.type_symbols.insert(id, symbol);
    ensure!(!is_intrinsic_type(&ident.name), ident.span, "`{}` is the name of an intrinsic type", ident.name);
    collect::access_attr(cx, &source.attrs, ident)
}

/// A type of the current scope that has nothing yet.
pub(super) fn empty(cx: &Cx, ident: &Ident) -> DerivedType {
    DerivedType::new(ident.name, ident.span, cx.scope, link_name(cx, &ident.name))
}

/// The names of the enclosing scopes, then the type's.
fn link_name(cx: &Cx, name: &str) -> String {
    let part = |scope: ScopeId| match cx.program[scope].kind {
        ScopeKind::Global | ScopeKind::Construct => None,
        ScopeKind::Block => Some(scope.as_u32().to_string()),
        _ => Some(cx.program[scope].name.replace('@', ".")),
    };
    let mut parts: Vec<_> = cx.program.enclosing(cx.scope).filter_map(part).collect();
    parts.reverse();
    format!("type.{}.{name}", parts.join("."))
}

pub(super) fn resolve(cx: &mut Cx, symbol: SymbolId, source: &ast::DerivedType) -> Result {
    let SymbolKind::Type(id) = cx.program[symbol].kind else { return Err(Error::Reported) };
    let parent = attributes(cx, source)?;
    if parameterized::define(cx, id, source, parent)? {
        return Ok(());
    }
    parent.into_iter().for_each(|parent| extend(cx, id, parent, source));
    contents(cx, id, source, |cx| cx.drafts.facts[symbol].state = State::Resolved)
}

/// Gives a type its parent component.
pub(super) fn extend(cx: &mut Cx, id: DerivedId, parent: DerivedId, source: &ast::DerivedType) {
    let written =
        source.attrs.iter().find_map(|attr| if let AttrKind::Extends(ident) = &attr.kind { Some(ident) } else { None });
    let Ident { name, span } = *written.unwrap_or(&source.name);
    cx.program[id].parent = Some(parent);
    cx.program[id].components.push(Component::new(name, span, Object::scalar(Type::Derived(parent))));
}

/// Gives a type its components and bindings. `on_layout` is told when objects of the type can be declared.
pub(super) fn contents(
    cx: &mut Cx,
    id: DerivedId,
    source: &ast::DerivedType,
    on_layout: impl FnOnce(&mut Cx),
) -> Result {
    let visible = |owner: DerivedId| {
        let is_own = cx.is_within(cx.program[owner].scope);
        cx.program[owner].components.iter().filter(move |component| is_own || !component.is_private)
    };
    let mut taken: FxHashSet<_> = cx.program.lineage(id).flat_map(visible).map(|it| it.name).collect();
    taken.extend(cx.program[id].instance.iter().flat_map(|instance| &instance.kinds).map(|(name, _)| *name));
    let mut targets = Vec::new();
    let mut is_whole = true;
    for decl in source.components.iter().filter(|decl| parameterized::declares_parameters(decl).is_none()) {
        let (ComponentDecl::Data(ast::TypeDecl { entities, .. })
        | ComponentDecl::Procedure(ast::ProcedureDecl { entities, .. })) = decl;
        for declared in entities {
            let ident = &declared.name;
            let made = cx.attempt(|cx| {
                let is_new = taken.insert(ident.name);
                ensure!(is_new, ident.span, "type `{}` already has a component `{}`", source.name.name, ident.name);
                component(cx, decl, declared, source.private_components.is_some())
            });
            is_whole &= made.is_some();
            if let Some((component, target)) = made {
                targets.extend(target.map(|target| (cx.program[id].components.len(), target, ident)));
                cx.program[id].components.push(component);
            }
        }
    }
    is_whole &= binding::resolve(cx, id, source);
    cx.program.lay_out(id);
    ensure!(
        i64::try_from(cx.program[id].layout.size).is_ok(),
        source.name.span,
        "type `{}` is too big",
        source.name.name
    );

    // An initial target may be of this very type.
    on_layout(cx);
    for (index, target, ident) in targets {
        let pointer = cx.program[id].components[index].object.clone();
        if let Some(target) =
            cx.attempt(|cx| super::unordered(cx, cx.scope, |cx| object::initial(cx, target, &pointer, ident)))
        {
            cx.program[id].components[index].init = Some(target);
        }
    }
    if is_whole { Ok(()) } else { Err(Error::Reported) }
}

/// Does what needs the dummies of a type's bindings.
pub(super) fn settle(cx: &mut Cx, id: DerivedId) {
    let interfaces: Vec<_> = cx.program[id].bindings.iter().map(|binding| binding.interface).collect();
    interfaces.into_iter().for_each(|interface| super::complete_interface(cx, interface));
    cx.program[id].assignment = binding::component_assignment(&cx.program, id);
}

/// Checks the attributes, and gives the parent type.
fn attributes(cx: &mut Cx, source: &ast::DerivedType) -> Result<Option<DerivedId>> {
    let mut extended = None;
    for attr in &source.attrs {
        match &attr.kind {
            AttrKind::Access(_) | AttrKind::Abstract | AttrKind::Bind(ast::Bind { name: None, .. }) => {}
            AttrKind::Extends(ident) => {
                let parent = names::derived(cx, ident)?;
                let name = &ident.name;
                ensure!(
                    cx.program[parent].is_extensible(),
                    ident.span,
                    "type `{name}` has SEQUENCE or BIND(C), so it cannot be extended"
                );
                extended = Some(parent);
            }
            _ => fail!(attr.span, "a derived type cannot have this attribute"),
        }
    }
    for span in source.private_components.iter().chain(&source.private_bindings) {
        ensure!(cx.scope_kind() == ScopeKind::Module, *span, "PRIVATE is allowed only in the types of a module");
    }
    Ok(extended)
}

/// A component, with the initial target that is still to be analysed.
fn component<'a>(
    cx: &mut Cx,
    decl: &'a ComponentDecl,
    source: &'a ast::Entity,
    is_private_by_default: bool,
) -> Result<(Component, Option<Initial<'a>>)> {
    let ident = &source.name;
    let mut entity = Entity::default();
    let (attrs, allowed) = match decl {
        ComponentDecl::Data(data) => {
            entity.add_type(&data.ty, ident)?;
            (&data.attrs, any!(TYPE | INIT | ALLOCATABLE | POINTER | CONTIGUOUS | DIMENSION | CODIMENSION))
        }
        ComponentDecl::Procedure(procedure) => {
            entity.add_interface(&procedure.interface, ident)?;
            (&procedure.attrs, any!(PROCEDURE | INIT | POINTER))
        }
    };
    let is_procedure = entity.has(Given::PROCEDURE);
    let is_passing = |kind: &AttrKind| is_procedure && matches!(kind, AttrKind::Pass(_) | AttrKind::NoPass);
    entity.add_declaration(attrs, |kind| !matches!(kind, AttrKind::Access(_)) && !is_passing(kind), source)?;
    if let Some(flag) = (entity.given - allowed).iter().next() {
        fail!(ident.span, "a component cannot {}", flag.infinitive());
    }
    let (mut object, pass) = if is_procedure {
        ensure!(entity.has(Given::POINTER), ident.span, "a procedure component needs the POINTER attribute");
        let interface = procedure::interface(cx, &entity, ident, Need::Name)?;
        (object::outline(&entity, Type::Procedure(interface)), binding::passed_object(cx, interface, attrs, ident)?)
    } else {
        (data_component(cx, &entity, ident)?, None)
    };
    object.attrs -= Attrs::SAVE;
    let (init, target) = match entity.init {
        None => (None, None),
        Some(target @ Initial::Target(_)) => {
            let null =
                Expr { kind: ExprKind::Null, ty: object.ty, shape: object.array.shape(), len: None, span: ident.span };
            (Some(null), Some(target))
        }
        Some(value) => (cx.attempt(|cx| object::initial(cx, value, &object, ident)), None),
    };
    let is_private = binding::is_private(cx, attrs, is_private_by_default)?;
    let (object, role) = stored(object);
    Ok((Component { init, is_private, pass, role, ..Component::new(ident.name, ident.span, object) }, target))
}

/// Whether a component's bounds or length depend on LEN parameters.
fn has_variable_size(object: &Object) -> bool {
    matches!(object.len, Some(CharLen::Expr(_))) || object.array.exprs().any(|bound| bound.as_constant().is_none())
}

fn stored(declared: Object) -> (Object, ComponentRole) {
    if !has_variable_size(&declared) {
        return (declared, ComponentRole::Declared);
    }
    let len = declared.len.as_ref().map(|len| len.constant().map_or(CharLen::Deferred, CharLen::Constant));
    let array = if declared.array.is_scalar() { ArraySpec::Scalar } else { ArraySpec::Deferred(declared.rank()) };
    let attrs = if declared.is_indirect() { declared.attrs } else { Attrs::ALLOCATABLE };
    let object = Object { len, array, attrs, ..declared.clone() };
    (object, ComponentRole::Automatic(Box::new(declared)))
}

fn data_component(cx: &mut Cx, entity: &Entity, ident: &Ident) -> Result<Object> {
    let (name, span) = (&ident.name, ident.span);
    let is_indirect = entity.has(any!(POINTER | ALLOCATABLE));
    let Some(spec) = entity.ty else { return Err(Error::Reported) };
    let ty = type_spec::base_type(cx, spec, if is_indirect { Need::Name } else { Need::Complete })?;
    let mut object = object::outline(entity, ty);
    object.len = object::length(cx, entity, ty, ident)?;
    object.lengths = type_spec::declared_lengths(cx, spec, ty)?;
    object.array = shape::declared(cx, entity, name)?;
    let is_foreign = |part: &Expr| {
        part.base_symbol().is_some_and(|it| cx.program[it].variable().is_some() && cx.program[it].scope != cx.scope)
    };
    let is_parametric =
        cx.scope_kind() == ScopeKind::Construct && !object.specification_exprs().any(|it| it.any(is_foreign));
    ensure!(
        is_parametric || !object.is_automatic(),
        span,
        "the bounds and lengths of the component `{name}` must be constant"
    );
    let is_open = |length: &CharLen| *length == CharLen::Assumed || (*length == CharLen::Deferred && !is_indirect);
    ensure!(!object.lengths.iter().any(is_open), span, "each LEN parameter of the component `{name}` needs a value");
    object.coarray = shape::cobounds(cx, entity, name)?;
    ensure!(object.corank() == 0 || object.is_allocatable(), span, "a coarray component must be allocatable");
    ensure!(!constraints::hides_coarray(&cx.program, &object), span, "`{name}` {}", constraints::HIDES_COARRAY);
    ensure!(ty != Type::Assumed, span, "a component cannot be type(*)");
    ensure!(
        is_indirect || !ty.is_polymorphic(),
        span,
        "`{name}` is polymorphic, so it must be a pointer or allocatable"
    );
    match object.len {
        None | Some(CharLen::Constant(_) | CharLen::Expr(_)) => {}
        Some(CharLen::Deferred) => {
            ensure!(is_indirect, span, "`{name}` has a deferred length, so it must be a pointer or allocatable")
        }
        Some(CharLen::Assumed) => fail!(span, "the component `{name}` cannot have an assumed length"),
    }
    let has_shape = matches!(object.array, ArraySpec::Scalar | ArraySpec::Explicit(_) | ArraySpec::Deferred(_));
    ensure!(has_shape, span, "the component `{name}` must have constant bounds, or be a pointer or allocatable");
    Ok(object)
}
