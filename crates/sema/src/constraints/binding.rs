//! Constraints on type-bound procedures, overriding and final subroutines (7.5.5 to 7.5.7).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Ident};

use super::generic::{self, Member};
use super::{dummies, first_broken, is_sound};
use crate::tree::{ArraySpec, Attrs, Binding, CharLen, DerivedId, Intent, InterfaceId, ProcedureKind, SymbolId, Type};
use crate::{Cx, Result, check, decl, names};

pub(super) fn check(cx: &mut Cx, id: DerivedId, source: &ast::DerivedType) {
    for binding in &source.bindings {
        cx.report(specific(cx, id, &binding.name));
    }
    for generic in cx.program[id].generics.clone() {
        let statements = source.generics.iter().filter(|it| names::generic_ident(&it.spec).name == generic.name);
        let listed: Vec<_> = statements.flat_map(|statement| &statement.specifics).collect();
        let member = |&slot: &usize| {
            let Binding { name, interface, pass, .. } = cx.program[id].bindings[slot].clone();
            let span = listed.iter().find(|ident| ident.name == name).map(|ident| ident.span);
            Member { name, interface, pass, span }
        };
        let members: Vec<_> = generic.slots.iter().map(member).collect();
        let unpassed = members.iter().find(|member| member.pass.is_none() && generic.name.contains('('));
        if let Some(Member { name, span: Some(span), .. }) = unpassed {
            cx.diagnostics.push(error!(*span, "`{name}` defines `{}`, so it cannot have NOPASS", generic.name));
        } else if !listed.is_empty() {
            generic::check(cx, &generic.name, members);
        }
    }
    let finals = cx.program[id].finals.clone();
    for (index, (&symbol, ident)) in finals.iter().zip(&source.finals).enumerate() {
        cx.attempt(|cx| {
            decl::complete(cx, symbol).and_then(|()| final_subroutine(cx, id, symbol, &finals[..index], ident))
        });
    }
}

fn specific(cx: &Cx, id: DerivedId, ident: &Ident) -> Result {
    let (name, span) = (&ident.name, ident.span);
    let Some(slot) = decl::slot(cx, id, name) else { return Ok(()) };
    let (derived, binding) = (&cx.program[id], &cx.program[id].bindings[slot]);
    let is_component =
        cx.program.lineage(id).any(|owner| cx.program[owner].components.iter().any(|it| it.name == *name));
    let rules = [
        (is_component, "is already the name of a component"),
        (derived.generics.iter().any(|generic| generic.name == *name), "is already the name of a generic binding"),
        (binding.procedure.is_none() && !derived.is_abstract, "is DEFERRED, so its type must be ABSTRACT"),
    ];
    first_broken(span, name, &rules)?;
    if let Some(pass) = binding.pass {
        passed_object(cx, id, binding.interface, pass, name, span)?;
    }
    match derived.parent.and_then(|parent| cx.program[parent].bindings.get(slot)) {
        Some(overridden) => overriding(cx, binding, overridden, span),
        None => Ok(()),
    }
}

pub(super) fn passed_object(
    cx: &Cx,
    id: DerivedId,
    interface: InterfaceId,
    pass: usize,
    name: &str,
    span: Span,
) -> Result {
    let Some(dummy) = cx.program[interface].dummies[pass].filter(|_| is_sound(cx, interface)) else { return Ok(()) };
    let object = cx.program.object(dummy);
    // A binding of a parameterised type may serve only another of its instances.
    let template = |id: DerivedId| cx.program[id].instance.as_ref().map(|instance| instance.template);
    let id = object.ty.derived().filter(|&own| template(own).is_some() && template(own) == template(id)).unwrap_or(id);
    let wanted = if cx.program[id].is_extensible() { Type::Class(id) } else { Type::Derived(id) };
    let subject = || format!("the passed object `{}` of `{name}`", cx.program[dummy].name);
    ensure!(cx.program.same_type(object.ty, wanted), span, "{} must be {}", subject(), cx.program.type_name(wanted));
    ensure!(object.array.is_scalar(), span, "{} must be a scalar", subject());
    ensure!(
        object.lengths.iter().all(|it| *it == CharLen::Assumed),
        span,
        "the LEN parameters of {} must be `*`",
        subject()
    );
    ensure!(!object.is_indirect(), span, "{} cannot be a pointer or allocatable", subject());
    Ok(())
}

fn overriding(cx: &Cx, new: &Binding, old: &Binding, span: Span) -> Result {
    if !is_sound(cx, new.interface) || !is_sound(cx, old.interface) {
        return Ok(());
    }
    let (a, b) = (&cx.program[new.interface], &cx.program[old.interface]);
    let dummy_name = |dummy: &Option<SymbolId>| dummy.map(|dummy| &cx.program[dummy].name);
    let rules = [
        (old.non_overridable, "cannot override a binding that is NON_OVERRIDABLE"),
        (new.procedure.is_none() && old.procedure.is_some(), "is DEFERRED, but the binding that it overrides is not"),
        (new.private_to.is_some() && old.private_to.is_none(), "is private, but the binding that it overrides is not"),
        (new.pass != old.pass, "must pass the same dummy argument as the binding that it overrides"),
        (b.is_pure && !a.is_pure, "must be pure, like the binding that it overrides"),
        (b.is_elemental != a.is_elemental, "must be elemental exactly if the binding that it overrides is"),
        (
            !a.dummies.iter().map(dummy_name).eq(b.dummies.iter().map(dummy_name)),
            "must have dummy arguments of the same names as the binding that it overrides",
        ),
    ];
    first_broken(span, &new.name, &rules)?;
    match check::same_characteristics(&cx.program, old.interface, new.interface, new.pass) {
        Ok(()) => Ok(()),
        Err(why) => fail!(span, "`{}` does not agree with the binding that it overrides: {why}", new.name),
    }
}

fn final_subroutine(cx: &Cx, id: DerivedId, symbol: SymbolId, earlier: &[SymbolId], ident: &Ident) -> Result {
    let (name, span) = (&ident.name, ident.span);
    let Some(procedure) = cx.program[symbol].procedure().filter(|it| is_sound(cx, it.interface)) else { return Ok(()) };
    let is_subroutine = procedure.kind == ProcedureKind::Module && cx.program[procedure.interface].is_subroutine;
    ensure!(is_subroutine, span, "`{name}` must be a module subroutine to be final");
    let only_dummy = |symbol: SymbolId| match dummies(&cx.program, cx.program[symbol].interface()?)?[..] {
        [dummy] => Some(dummy),
        _ => None,
    };
    let Some(dummy) = only_dummy(symbol) else {
        fail!(span, "the final subroutine `{name}` must have exactly one argument")
    };
    let mut others = earlier.iter().filter_map(|&other| only_dummy(other));
    let any_rank = |object: &crate::tree::Object| object.array == ArraySpec::AssumedRank;
    #[rustfmt::skip]
    let rules = [
        (!cx.program.same_type(dummy.ty, Type::Derived(id)), "is final, so its argument must be of the type, and not polymorphic"),
        (dummy.has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::OPTIONAL | Attrs::VALUE), "is final, so its argument cannot be a pointer, allocatable, optional or passed by value"),
        (dummy.intent == Some(Intent::Out), "is final, so its argument cannot be INTENT(OUT)"),
        (others.any(|other| other.rank() == dummy.rank() || any_rank(other) || any_rank(dummy)), "takes the same rank as another final subroutine"),
    ];
    first_broken(span, name, &rules)
}
