//! The choice of a specific procedure (15.5.5.2).

use oxfort_source::Diagnostic;
use oxfort_syntax::ast::Ident;

use super::{Actual, Resolved, Specific, actual};
use crate::intrinsics::Intrinsic;
use crate::tree::{
    Arg, ArraySpec, Attrs, Expr, ExprKind, Intent, InterfaceId, Object, Program, Shape, SymbolId, SymbolKind, Type,
};
use crate::{Cx, Error, Result, check};

/// How well a specific procedure takes the arguments. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    Elemental,
}

pub(super) fn resolve(
    cx: &mut Cx,
    symbol: SymbolId,
    name: &Ident,
    actuals: &[Actual],
    is_call: bool,
) -> Result<Resolved> {
    let SymbolKind::Generic(generic) = &cx.program[symbol].kind else { return Err(Error::Reported) };
    if let Some(specific) = choose(&cx.program, &generic.specifics, actuals, is_call) {
        return Specific::of(cx, specific, name.span).map(Resolved::Specific);
    }
    if let Some(id) = generic.derived.filter(|_| !is_call) {
        return Ok(Resolved::Constructor(id));
    }
    let takes = |intrinsic: &Intrinsic| super::intrinsic::takes(cx, *intrinsic, actuals, is_call);
    match generic.intrinsic.or_else(|| Intrinsic::lookup(&name.name)).filter(takes) {
        Some(intrinsic) => Ok(Resolved::Intrinsic(intrinsic)),
        None => Err(no_specific(&cx.program, name, actuals, is_call).into()),
    }
}

pub fn choose(program: &Program, specifics: &[SymbolId], actuals: &[Actual], is_call: bool) -> Option<SymbolId> {
    best(specifics.iter().copied(), |&specific| fit(program, program[specific].interface()?, actuals, None, is_call))
}

/// The first candidate that fits exactly, or else the first that fits.
pub fn best<T>(candidates: impl IntoIterator<Item = T>, mut fit: impl FnMut(&T) -> Option<Fit>) -> Option<T> {
    let mut elemental = None;
    for candidate in candidates {
        match fit(&candidate) {
            Some(Fit::Exact) => return Some(candidate),
            Some(Fit::Elemental) if elemental.is_none() => elemental = Some(candidate),
            _ => {}
        }
    }
    elemental
}

pub fn no_specific(program: &Program, name: &Ident, actuals: &[Actual], is_call: bool) -> Diagnostic {
    let describe = |actual: &Actual| {
        let keyword = actual.keyword.as_ref().map_or(String::new(), |keyword| format!("{} = ", keyword.name));
        keyword + &actual.value.expr().map_or("a label".into(), |value| check::describe(program, value))
    };
    let list: Vec<_> = actuals.iter().map(describe).collect();
    let kind = if is_call { "subroutine" } else { "function" };
    error!(name.span, "the generic `{}` has no specific {kind} for these arguments", name.name)
        .with_note(format!("the arguments are ({})", list.join(", ")))
}

pub fn fit(
    program: &Program,
    id: InterfaceId,
    actuals: &[Actual],
    passed: Option<(usize, &Expr)>,
    is_call: bool,
) -> Option<Fit> {
    let interface = Some(&program[id]).filter(|interface| interface.result.is_none() == is_call)?;
    let positions = actual::positions(program, interface, actuals, passed.map(|(position, _)| position)).ok()?;
    let mut rank = 0;
    let mut takes = |position: usize, value: Option<&Expr>| {
        let dummy = interface.dummies[position].map(|dummy| program[dummy].object());
        let (Some(Some(dummy)), Some(value)) = (dummy, value) else { return dummy.is_none() && value.is_none() };
        let is_mapped = interface.is_elemental && value.rank() > 0;
        if is_mapped && rank == 0 {
            rank = value.rank();
        }
        has_type_for(program, dummy, value) && if is_mapped { value.rank() == rank } else { has_rank_for(dummy, value) }
    };
    let values = actuals.iter().map(|actual| Arg::expr(&actual.value));
    let mut pairs = positions.into_iter().zip(values).chain(passed.map(|(position, object)| (position, Some(object))));
    let fit = if interface.is_elemental { Fit::Elemental } else { Fit::Exact };
    pairs.all(|(position, value)| takes(position, value)).then_some(fit)
}

fn has_type_for(program: &Program, dummy: &Object, value: &Expr) -> bool {
    let is_null = matches!(value.kind, ExprKind::Null);
    match (dummy.ty, value.ty) {
        _ if dummy.has(Attrs::NO_ARG_CHECK) => true,
        (_, Type::Null) => dummy.has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::OPTIONAL),
        (Type::Procedure(wanted), Type::Procedure(found)) => match (program.result(wanted), program.result(found)) {
            (Some(a), Some(b)) => program.same_type(a.ty, b.ty) && a.rank() == b.rank(),
            (Some(_), None) => !program[found].is_subroutine,
            (None, Some(_)) => !program[wanted].is_subroutine,
            (None, None) => true,
        },
        (_, Type::Hollerith) => dummy.ty == Type::Character(1),
        _ if dummy.is_allocatable() && !is_null && !program.is_allocatable(value) => false,
        _ if dummy.is_pointer() && dummy.intent != Some(Intent::In) && program.is_allocatable(value) => false,
        (wanted, found) => program.accepts(wanted, found),
    }
}

fn has_rank_for(dummy: &Object, value: &Expr) -> bool {
    dummy.array == ArraySpec::AssumedRank
        || dummy.has(Attrs::NO_ARG_CHECK)
        || value.ty == Type::Null
        || (dummy.ty == Type::Assumed && matches!(dummy.array, ArraySpec::AssumedSize { .. }) && !value.is_scalar())
        || (dummy.rank() == value.rank() && value.shape != Shape::AssumedRank)
}
