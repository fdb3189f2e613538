//! Constraints on variables (clause 8).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Access};

use super::{first_broken, interoperable_variable};
use crate::decl::{self, Given, any};
use crate::tree::{
    ArraySpec, Attrs, CharLen, Expr, ExprKind, Intent, Object, ProcedureKind, ScopeKind, Storage, SymbolId,
};
use crate::tree::{SymbolKind, Type, Variable};
use crate::{Cx, Result, check, modules, unit};

pub fn entity(cx: &mut Cx, symbol: SymbolId) -> Result {
    match &cx.program[symbol].kind {
        SymbolKind::Variable(variable) if !variable.object.ty.is_procedure() => {
            shape_and_type(cx, symbol, variable)?;
            attributes(cx, symbol, variable)?;
            super::coarray::coarray_variable(cx, symbol, variable)?;
            if variable.object.has(Attrs::BIND_C) {
                bound_variable(cx, symbol)?;
            }
        }
        SymbolKind::Procedure(procedure) if cx.program[procedure.interface].is_bind_c => {
            let (link_name, kind) = (procedure.link_name.clone(), procedure.kind);
            if kind == ProcedureKind::External {
                unit::claim_global(cx, &link_name, &decl::ident(cx, symbol), unit::Global::Reference)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn shape_and_type(cx: &Cx, symbol: SymbolId, Variable { object, storage }: &Variable) -> Result {
    let declared = &cx.program[symbol];
    let (is_dummy, is_pointee) = (declared.is_dummy(), matches!(storage, Storage::Pointee { .. }));
    let is_abstract = matches!(object.ty, Type::Derived(id) if cx.program[id].is_abstract);
    let is_assumed_size = matches!(object.array, ArraySpec::AssumedSize { .. });
    let is_assumed_shape = matches!(object.array, ArraySpec::AssumedShape(_));
    let is_assumed_rank = object.array == ArraySpec::AssumedRank;
    let is_static = !matches!(cx.scope_kind(), ScopeKind::Subprogram | ScopeKind::InterfaceBody | ScopeKind::Block);
    let is_result = matches!(storage, Storage::Result);
    let has_size = object.is_automatic() || object.len == Some(CharLen::Assumed) || is_assumed_size || is_assumed_shape;
    let size = cx.program.object_layout(object).map(|layout| layout.size);
    let is_too_big = size.map_or(!has_size && !is_assumed_rank, |size| i64::try_from(size).is_err());
    #[rustfmt::skip]
    let rules = [
        (is_assumed_shape && !is_dummy, "has a deferred shape, so it must be a pointer, allocatable or a dummy argument"),
        (is_assumed_size && !is_dummy && !is_pointee, "has an assumed size, so it must be a dummy argument"),
        (is_assumed_rank && !is_dummy, "has an assumed rank, so it must be a dummy argument"),
        (object.len == Some(CharLen::Assumed) && !is_dummy && !is_result && !is_pointee, "has an assumed length, so it must be a dummy argument or a named constant"),
        (object.has_deferred_len() && !object.is_indirect(), "has a deferred length, so it must be a pointer or allocatable"),
        (object.ty.is_polymorphic() && !is_dummy && !object.is_indirect(), "is polymorphic, so it must be a pointer, allocatable or a dummy argument"),
        (object.lengths.contains(&CharLen::Assumed) && !is_dummy, "has an assumed LEN parameter, so it must be a dummy argument"),
        (object.lengths.contains(&CharLen::Deferred) && !object.is_indirect(), "has a deferred LEN parameter, so it must be a pointer or allocatable"),
        (is_abstract, "cannot be of an abstract type, unless it is declared with CLASS"),
        (object.is_automatic() && is_static, "must have a constant shape and length, since it is not in a procedure"),
        (object.is_automatic() && object.has(Attrs::SAVE), "is an automatic object, so it cannot be saved"),
        (is_too_big && !is_dummy && object.len != Some(CharLen::Deferred), "is too big"),
        (cx.drafts.facts[symbol].given.contains(Given::CRAY_POINTER) && !object.ty.is_integer(), "is a Cray pointer, so it must be an integer"),
    ];
    first_broken(declared.span, &declared.name, &rules)
}

fn attributes(cx: &Cx, symbol: SymbolId, Variable { object, .. }: &Variable) -> Result {
    let declared = &cx.program[symbol];
    let is_assumed_size = matches!(object.array, ArraySpec::AssumedSize { .. });
    let is_assumed_rank = object.array == ArraySpec::AssumedRank;
    let is_out = object.intent == Some(Intent::Out);
    let may_have_gaps = match object.array {
        ArraySpec::Deferred(_) => object.is_pointer(),
        ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank => true,
        _ => false,
    };
    let takes_any = object.ty == Type::Assumed || object.has(Attrs::NO_ARG_CHECK);
    let needs_reset = cx.program.needs_reset(object.ty);
    #[rustfmt::skip]
    let rules = [
        (object.has(Attrs::CONTIGUOUS) && !may_have_gaps, "is CONTIGUOUS, so it must be an array pointer, or have an assumed shape or rank"),
        (object.has(Attrs::VALUE) && (is_out || object.intent == Some(Intent::InOut)), "has the VALUE attribute, so its intent can only be IN"),
        (object.has(Attrs::VALUE) && (is_assumed_size || is_assumed_rank), "has an assumed size or rank, so it cannot have the VALUE attribute"),
        (object.has(Attrs::VOLATILE) && object.intent == Some(Intent::In), "is INTENT(IN), so it cannot be VOLATILE"),
        (is_out && is_assumed_size && needs_reset, "has an assumed size, so its type does not allow INTENT(OUT)"),
        (object.ty == Type::Assumed && !declared.is_dummy(), "is type(*), so it must be a dummy argument"),
        (object.ty == Type::Assumed && matches!(object.array, ArraySpec::Explicit(_)), "is type(*), so it cannot have an explicit shape"),
        (takes_any && object.has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::VALUE), "takes any type, so it cannot be a pointer, allocatable or passed by value"),
        (object.ty == Type::Assumed && is_out, "is type(*), so it cannot be INTENT(OUT)"),
        (object.has(Attrs::NO_ARG_CHECK) && !object.array.is_scalar() && !is_assumed_size, "has NO_ARG_CHECK, so it must be a scalar or have an assumed size"),
        (object.has(Attrs::BIND_C) && cx.scope_kind() != ScopeKind::Module, "has BIND(C), so it must be declared in a module"),
    ];
    first_broken(declared.span, &declared.name, &rules)
}

fn bound_variable(cx: &mut Cx, symbol: SymbolId) -> Result {
    interoperable_variable(cx, symbol)?;
    let Some(Variable { storage: Storage::Static { link_name: Some(label), .. }, .. }) = cx.program[symbol].variable()
    else {
        return Ok(());
    };
    unit::claim_global(cx, &label.clone(), &decl::ident(cx, symbol), unit::Global::Variable)
}

/// Whether a variable can be given an initial value.
pub fn initializable(cx: &Cx, symbol: SymbolId, span: Span) -> Result {
    let (declared, object): (_, &Object) = (&cx.program[symbol], cx.program.object(symbol));
    let has_size = cx.program.object_layout(object).is_some_and(|layout| i64::try_from(layout.size).is_ok());
    let rules = [
        (
            cx.is_pure() && cx.program[cx.unit()].kind != ScopeKind::InterfaceBody,
            "is in a pure procedure, so it cannot have an initial value",
        ),
        (!has_size || object.is_automatic(), "cannot have an initial value, since its size is not constant"),
        (object.ty.is_polymorphic() && !object.is_pointer(), "is polymorphic, so it cannot have an initial value"),
        (!cx.drafts.facts[symbol].given.intersects(any!(INIT | DATA)), "is not a variable of this scope"),
    ];
    first_broken(span, &declared.name, &rules)
}

/// A pointer can start out associated only with what the linker can place (7.5.4.6, 15.4.3.6).
pub fn initial_target(cx: &Cx, target: &Expr) -> Result {
    let (program, span) = (&cx.program, target.span);
    let name = check::name_of(program, target);
    match &target.kind {
        ExprKind::Null => {}
        ExprKind::Procedure(symbol) => {
            let is_internal = program[*symbol].procedure().is_some_and(|it| it.kind == ProcedureKind::Internal);
            ensure!(!is_internal, span, "{name} is an internal procedure, so it cannot be an initial target");
        }
        ExprKind::Designator(designator) => {
            let is_direct =
                !target.ty.is_procedure() && program.objects_along(designator).all(|object| !object.is_indirect());
            ensure!(is_direct, span, "an initial target cannot be a pointer, allocatable or a dummy, or a part of one");
            let storage = designator.symbol().and_then(|symbol| program[symbol].variable()).map(|it| &it.storage);
            let is_saved = matches!(storage, Some(Storage::Static { .. } | Storage::Block { .. }));
            ensure!(is_saved, span, "{name} must be saved to be an initial target");
            let is_late = program.objects_along(designator).any(|object| program.holds_lengths(object));
            ensure!(!is_late, span, "an initial target with LEN parameters is not supported yet");
            crate::storage::locate(program, target)?;
        }
        _ => fail!(span, "an initial target must be `null()`, a variable or a procedure"),
    }
    Ok(())
}

/// A public group cannot lead to a private variable (8.9).
pub fn namelist(cx: &mut Cx, group: &ast::NamelistGroup) -> Result {
    if cx.scope_kind() != ScopeKind::Module || modules::access(cx, &group.name.name) == Access::Private {
        return Ok(());
    }
    for ident in &group.members {
        let is_private =
            cx.table().names.contains_key(&ident.name) && modules::access(cx, &ident.name) == Access::Private;
        ensure!(!is_private, ident.span, "`{}` is private, so it cannot be in a public namelist group", ident.name);
    }
    Ok(())
}
