//! Parameterised derived types (7.5.3, 7.5.9): templates, and the instances that type specifiers make of them.

use std::sync::Arc;

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, AttrKind, ComponentDecl, Ident, ParamValue};

use super::type_spec::{self, Need};
use super::{derived, unordered};
use crate::tree::{CharLen, Component, ComponentRole, DerivedId, DerivedType, Expr, Instance, NamedConstant, Object};
use crate::tree::{Storage, SymbolKind, Template, Type, TypeParameter};
use crate::{Cx, Error, Result, constraints, expr, names};

/// How many instances may be under way, each for a component of the one before.
const MAX_DEPTH: usize = 50;

type Kinds = Vec<(Name, Expr)>;

/// Whether a declaration in a type's definition is of type parameters.
pub(super) fn declares_parameters(decl: &ComponentDecl) -> Option<&ast::TypeDecl> {
    let ComponentDecl::Data(data) = decl else { return None };
    data.attrs.iter().any(|attr| matches!(attr.kind, AttrKind::Kind | AttrKind::Len)).then_some(data)
}

/// Makes a template of a type that has or inherits parameters, and tells whether it does.
pub(super) fn define(cx: &mut Cx, id: DerivedId, source: &ast::DerivedType, parent: Option<DerivedId>) -> Result<bool> {
    let inherited = parent.and_then(|parent| cx.program[parent].template.as_ref());
    let mut parameters = inherited.map_or(Vec::new(), |template| template.parameters.clone());
    let mut declared = Vec::<(&Ident, TypeParameter)>::new();
    for decl in source.components.iter().filter_map(declares_parameters) {
        ensure!(
            matches!(decl.ty.kind, ast::TypeSpecKind::Integer(_)),
            decl.ty.span,
            "a type parameter must be an integer"
        );
        let [attr] = &decl.attrs[..] else {
            fail!(decl.ty.span, "a type parameter has KIND or LEN, and no other attribute")
        };
        for ast::Entity { name: ident, shape, coshape, length, init } in &decl.entities {
            let (name, span) = (ident.name, ident.span);
            ensure!(shape.is_none() && coshape.is_none() && length.is_none(), span, "a type parameter is a scalar");
            ensure!(
                source.params.iter().any(|it| it.name == name),
                span,
                "`{name}` is not in the type's list of parameters"
            );
            ensure!(declared.iter().all(|(_, it)| it.name != name), span, "the parameter `{name}` is already declared");
            let default = match init.as_deref() {
                None => None,
                Some(ast::Init::Value(value)) => Some(value.clone()),
                Some(_) => fail!(span, "the default of a type parameter follows `=`"),
            };
            declared.push((
                ident,
                TypeParameter { name, owner: id, ty: decl.ty.clone(), is_kind: attr.kind == AttrKind::Kind, default },
            ));
        }
    }
    for Ident { name, span } in &source.params {
        ensure!(parameters.iter().all(|it| it.name != *name), *span, "the type already has a parameter `{name}`");
        let Some((_, parameter)) = declared.iter().find(|(ident, _)| ident.name == *name) else {
            fail!(*span, "the parameter `{name}` needs a declaration with KIND or LEN")
        };
        parameters.push(parameter.clone());
    }
    if parameters.is_empty() {
        return Ok(false);
    }
    let derived = &mut cx.program[id];
    ensure!(derived.is_extensible(), source.name.span, "a type with parameters cannot have SEQUENCE or BIND(C)");
    derived.parent = parent;
    derived.template =
        Some(Box::new(Template { source: Arc::new(source.clone()), parameters, environment: Vec::new() }));
    Ok(true)
}

fn template<'c>(cx: &'c Cx, id: DerivedId) -> &'c Template {
    cx.program[id].template.as_deref().expect("the type has parameters")
}

/// Runs `work` where the template's own names are visible, and its KIND parameters have these values.
fn within<'a, T>(
    cx: &mut Cx<'a>,
    id: DerivedId,
    kinds: &Kinds,
    work: impl FnOnce(&mut Cx<'a>) -> Result<T>,
) -> Result<T> {
    let scope = cx.program[id].scope;
    if cx.program[scope].imported && cx.tables[scope].names.is_empty() {
        cx.tables[scope].names = template(cx, id).environment.iter().cloned().collect();
    }
    unordered(cx, scope, |cx| {
        names::in_construct(cx, |cx| {
            for (name, value) in kinds {
                let (object, value) = (Object::scalar(value.ty), value.as_constant().cloned().ok_or(Error::Reported)?);
                let ident = Ident { name: *name, span: Span::NONE };
                names::declare(cx, &ident, SymbolKind::Constant(NamedConstant { object, value }))?;
            }
            work(cx)
        })
    })
}

/// What a type specifier gives for each parameter, in order.
fn matched<'s>(
    cx: &Cx,
    id: DerivedId,
    given: &'s [ast::TypeParam],
    span: Span,
) -> Result<Vec<(TypeParameter, Option<&'s ast::TypeParam>)>> {
    let type_name = &cx.program[id].name;
    let mut all: Vec<_> = template(cx, id).parameters.iter().map(|parameter| (parameter.clone(), None)).collect();
    for (position, param) in given.iter().enumerate() {
        let is_in_order = param.keyword.is_some() || given[..position].iter().all(|earlier| earlier.keyword.is_none());
        ensure!(is_in_order, param.span, "after a parameter with a keyword, each needs one");
        let slot = match &param.keyword {
            Some(keyword) => all.iter_mut().find(|(parameter, _)| parameter.name == keyword.name),
            None => all.get_mut(position),
        };
        let Some((parameter, slot)) = slot else { fail!(param.span, "type `{type_name}` has no such parameter") };
        ensure!(slot.replace(param).is_none(), param.span, "the parameter `{}` is given twice", parameter.name);
    }
    match all.iter().find(|(parameter, given)| given.is_none() && parameter.default.is_none()) {
        Some((parameter, _)) => fail!(span, "the parameter `{}` of type `{type_name}` needs a value", parameter.name),
        None => Ok(all),
    }
}

fn default(cx: &mut Cx, parameter: &TypeParameter, kinds: &Kinds) -> Result<i64> {
    let Some(value) = &parameter.default else { return Err(Error::Reported) };
    within(cx, parameter.owner, kinds, |cx| expr::constant_integer(cx, value))
}

/// The kind of a parameter may depend on the KIND parameters before it.
fn type_of(cx: &mut Cx, parameter: &TypeParameter, kinds: &Kinds) -> Result<Type> {
    within(cx, parameter.owner, kinds, |cx| type_spec::base_type(cx, &parameter.ty, Need::Complete))
}

/// The type that a template's name with these parameters stands for. Any other type stands for itself.
pub fn instance(cx: &mut Cx, id: DerivedId, given: &[ast::TypeParam], span: Span) -> Result<DerivedId> {
    if cx.program[id].template.is_none() {
        return match given.first() {
            Some(param) => fail!(param.span, "type `{}` has no parameters", cx.program[id].name),
            None => Ok(id),
        };
    }
    let mut kinds = Kinds::new();
    for (parameter, given) in matched(cx, id, given, span)?.into_iter().filter(|(parameter, _)| parameter.is_kind) {
        let value = match given.map(|given| (&given.value, given.span)) {
            None => default(cx, &parameter, &kinds)?,
            Some((ParamValue::Expr(value), _)) => expr::constant_integer(cx, value)?,
            Some((_, span)) => fail!(span, "`{}` is a KIND parameter, so it must be a constant", parameter.name),
        };
        let ty = type_of(cx, &parameter, &kinds)?;
        kinds.push((parameter.name, expr::convert(Expr::index(value, span), ty)?));
    }
    // A template from a module file has no places of its own for its errors.
    let before = cx.diagnostics.len();
    let made = instantiate(cx, id, kinds, span);
    let made = cx.report(made);
    let placed =
        cx.diagnostics.iter().skip(before).map(|it| oxfort_source::Diagnostic { span: it.span.or(span), ..it.clone() });
    let placed: Vec<_> = placed.collect();
    cx.diagnostics.truncate(before);
    cx.diagnostics.extend(placed);
    made.ok_or(Error::Reported)
}

fn instantiate(cx: &mut Cx, template_id: DerivedId, kinds: Kinds, span: Span) -> Result<DerivedId> {
    let values: Vec<_> = kinds.iter().filter_map(|(_, value)| value.as_i64()).map(|value| value.to_string()).collect();
    let link_name = format!("{}${}", cx.program[template_id].link_name, values.join("$"));
    if let Some(known) = cx.drafts.instances.get(&link_name) {
        return known.ok_or(Error::Reported);
    }
    let general = &cx.program[template_id];
    ensure!(cx.drafts.open_instances.len() < MAX_DEPTH, span, "the instances of type `{}` have no end", general.name);
    let (parent, is_abstract) = (general.parent, general.is_abstract);
    let own = DerivedType::new(general.name, general.span, general.scope, link_name.clone());
    let id = cx.program.types.push(DerivedType { is_abstract, ..own });
    cx.drafts.instances.insert(link_name.clone(), Some(id));
    cx.drafts.open_instances.push(id);
    let Template { source, parameters, .. } = template(cx, template_id).clone();
    let built = within(cx, template_id, &kinds.clone(), |cx| {
        let mut inherited = 0;
        if let Some(mut parent) = parent {
            if let Some(general) = &cx.program[parent].template {
                inherited = general.parameters.len();
                let count = general.parameters.iter().filter(|parameter| parameter.is_kind).count();
                parent = instantiate(cx, parent, kinds[..count].to_vec(), span)?;
            }
            derived::extend(cx, id, parent, &source);
        }
        let mut lengths = Vec::new();
        for (position, parameter) in parameters.iter().enumerate().filter(|(_, parameter)| !parameter.is_kind) {
            let (ident, object) =
                (Ident { name: parameter.name, span }, Object::scalar(type_of(cx, parameter, &kinds)?));
            lengths.push(names::declare_local(cx, &ident, object.clone(), Storage::Dummy)?);
            if position >= inherited {
                let component =
                    Component { role: ComponentRole::Parameter, ..Component::new(ident.name, span, object) };
                cx.program[id].components.push(component);
            }
        }
        cx.program[id].instance = Some(Box::new(Instance { template: template_id, kinds, lengths }));
        derived::contents(cx, id, &source, |cx| cx.drafts.open_instances.retain(|&open| open != id))
    });
    cx.drafts.open_instances.retain(|&open| open != id);
    match built {
        Ok(()) => cx.drafts.unsettled_instances.push(id),
        Err(_) => _ = cx.drafts.instances.insert(link_name, None),
    }
    built.map(|()| id)
}

/// Does for new instances what needs the dummies of their procedures, which may be of those very types.
pub fn settle_instances(cx: &mut Cx) {
    while let Some(id) = cx.drafts.unsettled_instances.pop() {
        let mut finals = std::mem::take(&mut cx.program[id].finals);
        finals.retain(|&symbol| {
            let interface = cx.attempt(|cx| super::complete(cx, symbol)).and_then(|()| cx.program[symbol].interface());
            let dummy = interface.and_then(|interface| *cx.program[interface].dummies.first()?);
            dummy.is_some_and(|dummy| cx.program.same_type(cx.program.object(dummy).ty, Type::Derived(id)))
        });
        cx.program[id].finals = finals;
        derived::settle(cx, id);
        let general = cx.program[id].instance.as_ref().map_or(id, |instance| instance.template);
        let (scope, source) = (cx.program[general].scope, template(cx, general).source.clone());
        if !cx.program[scope].imported {
            cx.in_scope(scope, |cx| constraints::derived(cx, id, &source));
        }
    }
}

/// The values of an instance's LEN parameters in a type specifier.
pub fn lengths(
    cx: &mut Cx,
    ty: Type,
    given: &[ast::TypeParam],
    span: Span,
    analyze: fn(&mut Cx, &ast::Expr) -> Result<Expr>,
) -> Result<Vec<CharLen>> {
    let Some(instance) = ty.derived().and_then(|id| cx.program[id].instance.clone()) else { return Ok(Vec::new()) };
    let all = matched(cx, instance.template, given, span)?.into_iter().filter(|(parameter, _)| !parameter.is_kind);
    let length = |(parameter, given): (_, Option<&ast::TypeParam>)| {
        Ok(match given.map(|given| &given.value) {
            None => CharLen::Constant(default(cx, &parameter, &instance.kinds)?),
            Some(ParamValue::Assumed) => CharLen::Assumed,
            Some(ParamValue::Deferred) => CharLen::Deferred,
            Some(ParamValue::Expr(value)) => {
                let value = analyze(cx, value)?;
                value.as_i64().map_or_else(|| CharLen::Expr(Box::new(value)), CharLen::Constant)
            }
        })
    };
    all.map(length).collect()
}
