//! Type-bound procedures (7.5.5) and final subroutines. What needs their dummies is checked later, in `constraints`.

use oxfort_syntax::ast::{self, Access, AttrKind, Ident};

use super::procedure;
use crate::tree::{Binding, DerivedId, GenericBinding, InterfaceId, Mention, Named, Program, ScopeKind, Type};
use crate::{Cx, Result, names};

/// Gives a type its bindings. It reports their errors, and tells whether there were none.
pub(super) fn resolve(cx: &mut Cx, id: DerivedId, source: &ast::DerivedType) -> bool {
    if let Some(parent) = cx.program[id].parent {
        let inherited = (cx.program[parent].bindings.clone(), cx.program[parent].generics.clone());
        let derived = &mut cx.program[id];
        (derived.bindings, derived.generics) = inherited;
    }
    let mut is_whole = true;
    for (index, binding) in source.bindings.iter().enumerate() {
        is_whole &= cx
            .attempt(|cx| {
                let ident = &binding.name;
                let is_new = source.bindings[..index].iter().all(|earlier| earlier.name.name != ident.name);
                ensure!(is_new, ident.span, "type `{}` already has a binding `{}`", source.name.name, ident.name);
                specific(cx, id, binding, source.private_bindings.is_some())
            })
            .is_some();
    }
    if is_whole {
        is_whole = cx.attempt(|cx| generics(cx, id, source)).is_some();
    }
    for ident in &source.finals {
        cx.attempt(|cx| {
            let (symbol, _) = procedure::bindable(cx, ident)?;
            let finals = &mut cx.program[id].finals;
            ensure!(
                !finals.contains(&symbol),
                ident.span,
                "`{}` is already a final subroutine of the type",
                ident.name
            );
            finals.push(symbol);
            Ok(())
        });
    }
    is_whole
}

/// The slot of the binding with this name that the current scope can see.
pub fn slot(cx: &Cx, id: DerivedId, name: &str) -> Option<usize> {
    let is_visible = |binding: &Binding| cx.may_see(binding.private_to);
    cx.program[id].bindings.iter().rposition(|binding| binding.name == name && is_visible(binding))
}

fn specific(cx: &mut Cx, id: DerivedId, source: &ast::Binding, is_private_by_default: bool) -> Result {
    let ident = &source.name;
    let (name, span) = (&ident.name, ident.span);
    cx.mention(Named::Member(id, *name), Mention::Declared, span);
    let (mut is_deferred, mut non_overridable) = (false, false);
    for attr in &source.attrs {
        match attr.kind {
            AttrKind::Deferred => is_deferred = true,
            AttrKind::NonOverridable => non_overridable = true,
            AttrKind::Access(_) | AttrKind::Pass(_) | AttrKind::NoPass => {}
            _ => fail!(attr.span, "a binding cannot have this attribute"),
        }
    }
    ensure!(!(is_deferred && non_overridable), span, "a DEFERRED binding cannot be NON_OVERRIDABLE");
    let (procedure, interface) = match (&source.interface, &source.procedure) {
        (Some(interface), None) if is_deferred => (None, procedure::named_interface(cx, interface)?),
        (Some(_), _) => fail!(span, "a binding with an interface must be DEFERRED, and cannot have `=>`"),
        (None, _) if is_deferred => fail!(span, "a DEFERRED binding needs an interface"),
        (None, target) => {
            let (symbol, interface) = procedure::bindable(cx, target.as_ref().unwrap_or(ident))?;
            (Some(symbol), interface)
        }
    };
    let pass = passed_object(cx, interface, &source.attrs, ident)?;
    let private_to = is_private(cx, &source.attrs, is_private_by_default)?.then_some(cx.program[id].scope);
    let binding = Binding { name: *name, procedure, interface, pass, non_overridable, private_to };
    match slot(cx, id, name) {
        Some(slot) => cx.program[id].bindings[slot] = binding,
        None => cx.program[id].bindings.push(binding),
    }
    Ok(())
}

fn generics(cx: &mut Cx, id: DerivedId, source: &ast::DerivedType) -> Result {
    let mut declared = Vec::new();
    for ast::GenericDecl { access, spec, specifics } in &source.generics {
        let Ident { name, span } = names::generic_ident(spec);
        cx.mention(Named::Member(id, name), Mention::Declared, span);
        let is_private = access.map_or(source.private_bindings.is_some(), |access| access == Access::Private);
        let disagrees = declared.contains(&(name, !is_private));
        ensure!(!disagrees, span, "the GENERIC statements for `{name}` must agree on its accessibility");
        declared.push((name, is_private));
        ensure!(slot(cx, id, &name).is_none(), span, "`{name}` is already a specific binding, so it cannot be generic");
        let private_to = is_private.then_some(cx.program[id].scope);
        let is_same = |generic: &GenericBinding| generic.name == name && cx.may_see(generic.private_to);
        let known = cx.program[id].generics.iter().position(is_same);
        let all = &mut cx.program[id].generics;
        let index = known.unwrap_or_else(|| {
            all.push(GenericBinding { name, slots: Vec::new(), private_to });
            all.len() - 1
        });
        all[index].private_to = all[index].private_to.and(private_to);
        for ident in specifics {
            cx.mention(Named::Member(id, ident.name), Mention::Used, ident.span);
            let Some(slot) = slot(cx, id, &ident.name) else {
                fail!(ident.span, "type `{}` has no specific binding `{}`", source.name.name, ident.name)
            };
            let slots = &mut cx.program[id].generics[index].slots;
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
    }
    Ok(())
}

pub(super) fn is_private(cx: &Cx, attrs: &[ast::Attr], by_default: bool) -> Result<bool> {
    let mut given = attrs.iter().filter_map(|attr| match attr.kind {
        AttrKind::Access(access) => Some((access, attr.span)),
        _ => None,
    });
    let Some((access, span)) = given.next() else { return Ok(by_default) };
    ensure!(cx.program[cx.unit()].kind == ScopeKind::Module, span, "PUBLIC and PRIVATE are allowed only in a module");
    ensure!(given.next().is_none(), span, "only one of PUBLIC and PRIVATE can be given");
    Ok(access == Access::Private)
}

/// The position of the passed-object dummy argument (7.5.4.5).
pub(super) fn passed_object(
    cx: &mut Cx,
    interface: InterfaceId,
    attrs: &[ast::Attr],
    ident: &Ident,
) -> Result<Option<usize>> {
    let (name, span) = (&ident.name, ident.span);
    let mut given = attrs.iter().filter(|attr| matches!(attr.kind, AttrKind::Pass(_) | AttrKind::NoPass));
    let kind = given.next().map(|attr| &attr.kind);
    ensure!(given.next().is_none(), span, "only one of PASS and NOPASS can be given");
    let interface = &cx.program[interface];
    match kind {
        Some(AttrKind::NoPass) => Ok(None),
        _ if !interface.is_explicit => fail!(span, "`{name}` needs NOPASS or an explicit interface"),
        Some(AttrKind::Pass(Some(wanted))) => {
            let is_wanted = |dummy: &Option<_>| {
                dummy.is_some_and(|dummy: crate::tree::SymbolId| cx.program[dummy].name == wanted.name)
            };
            let position = interface.dummies.iter().position(is_wanted);
            ensure!(position.is_some(), wanted.span, "`{name}` has no dummy argument `{}`", wanted.name);
            if let Some(dummy) = position.and_then(|position| interface.dummies[position]) {
                cx.mention(Named::Symbol(dummy), Mention::Declared, wanted.span);
            }
            Ok(position)
        }
        _ => {
            ensure!(
                matches!(interface.dummies.first(), Some(Some(_))),
                span,
                "`{name}` needs NOPASS or a dummy argument to pass"
            );
            Ok(Some(0))
        }
    }
}

/// The binding that intrinsic assignment calls for a scalar component of this type (10.2.1.3).
pub fn component_assignment(program: &Program, id: DerivedId) -> Option<usize> {
    let derived = &program[id];
    let generics = derived.generics.iter().filter(|generic| generic.name == "assignment(=)");
    let fits = |slot: &usize| {
        let dummies = &program[derived.bindings[*slot].interface].dummies;
        dummies.len() == 2
            && dummies.iter().flatten().map(|&dummy| program.object(dummy)).all(|object| {
                object.array.is_scalar() && !object.is_indirect() && program.accepts(object.ty, Type::Derived(id))
            })
    };
    let slots = generics.flat_map(|generic| &generic.slots).copied().filter(fits);
    slots.min_by_key(|&slot| program[derived.bindings[slot].interface].is_elemental)
}
