//! Procedures, procedure pointers and dummy procedures (15.4.3), and the linker's names.

use oxfort_syntax::ast::{self, Ident};

use super::attributes::any;
use super::draft::{Entity, InterfaceSource};
use super::type_spec::{self, Need};
use super::{Given, object};
use crate::intrinsics::Intrinsic;
use crate::names::{self, search};
use crate::tree::{Attrs, Interface, InterfaceId, Object, Procedure, ProcedureKind, ScopeId, ScopeKind, Storage};
use crate::tree::{SymbolId, SymbolKind, Type, Variable};
use crate::{Cx, Result, call, expr};

pub(super) fn resolve(cx: &mut Cx, symbol: SymbolId, entity: &Entity) -> Result {
    let ident = super::ident(cx, symbol);
    let (name, span) = (&ident.name, ident.span);
    if entity.has(Given::INTRINSIC) {
        let Some(intrinsic) = Intrinsic::lookup(name) else { fail!(span, "`{name}` is not an intrinsic procedure") };
        cx.diagnostics.extend(cx.options.refusal(intrinsic, span));
        let is_function = intrinsic.forms().any(|form| !form.is_subroutine());
        ensure!(is_function || entity.ty.is_none(), span, "`{name}` is a subroutine, so it cannot have a type");
        cx.program[symbol].kind = SymbolKind::Intrinsic(intrinsic);
        return Ok(());
    }
    let interface = interface(cx, entity, &ident, Need::Complete)?;
    if let (Some(bind), Some(InterfaceSource::Named(_)) | None) = (entity.bind, entity.interface) {
        ensure!(cx.program[interface].is_bind_c, bind.span, "`{name}` has BIND(C), so it needs an interface that has");
    }
    if let Some(label) = entity.bind.and_then(|bind| bind.name.as_ref()) {
        let is_internal = entity.has(Given::SUBPROGRAM) && procedure_kind(cx, entity) == ProcedureKind::Internal;
        let has_label = !is_internal && !entity.has(any!(DUMMY | POINTER | ABSTRACT));
        ensure!(has_label, label.span, "`{name}` has no binding label, so it cannot have NAME=");
    }
    if !entity.has(Given::POINTER)
        && let Some(flag) =
            (entity.given & any!(INTENT | SAVE | PROTECTED | INIT | DATA | COMMON | RESULT)).iter().next()
    {
        fail!(span, "`{name}` is a procedure but not a pointer, so it cannot {}", flag.infinitive());
    }
    if entity.has(any!(DUMMY | POINTER | POINTEE)) {
        ensure!(
            !cx.program[interface].is_elemental || is_intrinsic_interface(cx, entity),
            span,
            "a dummy procedure or a procedure pointer cannot be elemental"
        );
        let mut object = object::outline(entity, Type::Procedure(interface));
        object.attrs -= Attrs::BIND_C;
        object::set_variable(cx, symbol, &Entity { bind: None, ..entity.clone() }, object)?;
        return object::initialize(cx, symbol, entity, &ident);
    }
    cx.program[symbol].kind = if entity.has(Given::ABSTRACT) {
        SymbolKind::Interface(interface)
    } else {
        let kind = procedure_kind(cx, entity);
        SymbolKind::Procedure(Procedure { kind, interface, link_name: link_name(cx, symbol, entity, kind, interface)? })
    };
    Ok(())
}

fn is_intrinsic_interface(cx: &mut Cx, entity: &Entity) -> bool {
    let Some(InterfaceSource::Named(name)) = entity.interface else { return false };
    let found = search::find_specific(cx, name).ok().flatten();
    found.is_none_or(|symbol| matches!(cx.program[symbol].kind, SymbolKind::Intrinsic(_)))
}

fn procedure_kind(cx: &Cx, entity: &Entity) -> ProcedureKind {
    match cx.scope_kind() {
        _ if !entity.has(any!(SUBPROGRAM | SEPARATE)) => ProcedureKind::External,
        ScopeKind::Global => ProcedureKind::External,
        ScopeKind::Module | ScopeKind::Submodule => ProcedureKind::Module,
        _ => ProcedureKind::Internal,
    }
}

fn link_name(
    cx: &mut Cx,
    symbol: SymbolId,
    entity: &Entity,
    kind: ProcedureKind,
    interface: InterfaceId,
) -> Result<String> {
    let name = cx.program[symbol].name;
    if kind == ProcedureKind::Internal {
        return Ok(format!("{name}.{}", symbol.as_u32()));
    }
    let label = match (entity.bind, entity.interface) {
        (Some(bind), Some(InterfaceSource::Own(_, scope))) => {
            super::unordered(cx, scope, |cx| binding_label(cx, bind, symbol))?
        }
        (Some(bind), _) => binding_label(cx, bind, symbol)?,
        (None, _) => cx.program[interface].is_bind_c.then(|| name.to_string()),
    };
    Ok(label.unwrap_or_else(|| match cx.program.module_of(cx.scope) {
        Some(ancestor) if entity.has(Given::SEPARATE) => module_name(cx, ancestor, &name),
        _ if kind == ProcedureKind::Module => module_name(cx, cx.scope, &name),
        _ => cx.options.external_name(&name),
    }))
}

/// The linker's name for an entity of a module or a submodule.
pub fn module_name(cx: &Cx, module: ScopeId, name: &str) -> String {
    format!("__{}_MOD_{name}", cx.program[module].name.replace('@', "."))
}

pub(super) fn binding_label(cx: &mut Cx, bind: &ast::Bind, symbol: SymbolId) -> Result<Option<String>> {
    let name = cx.program[symbol].name;
    label(cx, bind, &name)
}

/// The binding label of an entity with BIND(C), unless NAME= says that it has none (18.9.2).
pub fn label(cx: &mut Cx, bind: &ast::Bind, name: &str) -> Result<Option<String>> {
    let Some(source) = &bind.name else { return Ok(Some(name.into())) };
    let value = expr::constant(cx, source)?;
    let text = value.as_constant().and_then(|value| value.as_text()).filter(|_| value.ty == Type::Character(1));
    let Some(text) = text else { fail!(source.span, "NAME= must be a scalar of type default character") };
    let text = text.to_string();
    let label = text.trim_matches(' ');
    let is_identifier = label.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$')
        && !label.starts_with(|c: char| c.is_ascii_digit());
    ensure!(is_identifier, source.span, "the binding label `{label}` is not an identifier of C");
    Ok((!label.is_empty()).then(|| label.into()))
}

/// The interface of a procedure or a procedure component.
pub(super) fn interface(cx: &mut Cx, entity: &Entity, ident: &Ident, need: Need) -> Result<InterfaceId> {
    match entity.interface {
        Some(InterfaceSource::Own(interface, _)) => return Ok(interface),
        Some(InterfaceSource::Named(name)) => return named_interface(cx, name),
        None => {}
    }
    let mut result = None;
    if let Some(spec) = entity.ty {
        let ty = type_spec::base_type(cx, spec, need)?;
        let is_plain = !ty.is_polymorphic() && ty != Type::Assumed;
        ensure!(is_plain, ident.span, "a function of {} needs an explicit interface", cx.program.type_name(ty));
        let len = object::length(cx, entity, ty, ident)?;
        result = Some(add_result(cx, ident, cx.scope, Object { len, ..Object::scalar(ty) }));
    }
    Ok(cx.program.interfaces.push(Interface { result, ..Default::default() }))
}

/// The result of a function that has an implicit interface.
pub fn add_result(cx: &mut Cx, function: &Ident, scope: ScopeId, object: Object) -> SymbolId {
    // A scope of its own keeps the variable apart from the function's name.
    let scope = cx.add_scope(ScopeKind::InterfaceBody, function.name, Some(scope));
    let kind = SymbolKind::Variable(Variable { object, storage: Storage::Result });
    cx.add_symbol(function.name, function.span, scope, kind)
}

/// The interface that `procedure(name)` stands for.
pub(super) fn named_interface(cx: &mut Cx, ident: &Ident) -> Result<InterfaceId> {
    let (name, span) = (&ident.name, ident.span);
    let symbol = match search::find_specific(cx, ident)? {
        Some(symbol) => {
            super::resolve(cx, symbol)?;
            names::record(cx, symbol, ident);
            match cx.program[symbol].kind {
                SymbolKind::Intrinsic(intrinsic) => call::stand_in(cx, intrinsic, span)?,
                SymbolKind::Generic(_) => fail!(span, "`{name}` is generic, so it cannot serve as an interface"),
                _ => symbol,
            }
        }
        None => match Intrinsic::lookup(name) {
            Some(intrinsic) => call::stand_in(cx, intrinsic, span)?,
            None => return Err(search::undeclared(cx, ident, format!("the interface `{name}` is not declared"))),
        },
    };
    let interface = cx.program[symbol].interface().filter(|&interface| cx.program[interface].is_explicit);
    interface.ok_or_else(|| error!(span, "`{name}` is not a procedure with an explicit interface").into())
}

/// A module procedure or an external procedure with an explicit interface, as a binding or a final subroutine is.
pub(super) fn bindable(cx: &mut Cx, ident: &Ident) -> Result<(SymbolId, InterfaceId)> {
    let name = &ident.name;
    let Some(symbol) = search::find_specific(cx, ident)? else {
        return Err(search::undeclared(cx, ident, format!("the procedure `{name}` is not declared")));
    };
    super::resolve(cx, symbol)?;
    names::record(cx, symbol, ident);
    match cx.program[symbol].procedure() {
        Some(Procedure { kind, interface, .. })
            if *kind != ProcedureKind::Internal && cx.program[*interface].is_explicit =>
        {
            Ok((symbol, *interface))
        }
        _ => fail!(ident.span, "`{name}` must be a module procedure, or an external one with an explicit interface"),
    }
}

/// What the interface body of a separate module procedure declares (15.6.2.5).
pub fn separate_interface(cx: &mut Cx, ident: &Ident) -> Result<Procedure> {
    let name = &ident.name;
    let found = search::find_specific(cx, ident)?;
    found.map(|symbol| super::complete(cx, symbol)).transpose()?;
    let own = found.filter(|&symbol| cx.is_within(cx.program[symbol].scope));
    match own.and_then(|symbol| cx.program[symbol].procedure()) {
        Some(procedure) if procedure.kind == ProcedureKind::Module => Ok(procedure.clone()),
        _ => Err(search::undeclared(cx, ident, format!("`{name}` has no interface body with the prefix MODULE"))),
    }
}
