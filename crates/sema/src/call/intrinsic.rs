//! References to intrinsic procedures, and the procedures that stand for them as arguments.

use oxfort_source::{Name, Span};

use super::{Actual, conditional};
use crate::intrinsics::{self, Intrinsic};
use crate::tree::{
    Arg, Body, CharLen, Expr, Intent, Interface, IntrinsicCall, Object, Procedure, ProcedureKind, ScopeKind, Stmt,
    StmtKind, Storage, SymbolId, SymbolKind, Type, Variable,
};
use crate::{Cx, Result, access, check, expr};

fn plain(Actual { keyword, value, span }: Actual) -> Result<intrinsics::Actual> {
    let Arg::Expr(value) = value else { fail!(span, "this cannot be an argument of an intrinsic procedure") };
    Ok(intrinsics::Actual { keyword: keyword.map(|keyword| keyword.name), value: expr::without_hollerith(value) })
}

/// Whether the arguments are valid for an intrinsic that a generic name may also stand for.
pub fn takes(cx: &Cx, intrinsic: Intrinsic, actuals: &[Actual], is_call: bool) -> bool {
    actuals.iter().cloned().map(plain).collect::<Result<_>>().is_ok_and(|actuals| match is_call {
        true => intrinsics::subroutine(cx.intrinsics(), intrinsic, actuals, Span::NONE).is_ok(),
        false => intrinsics::function(cx.intrinsics(), intrinsic, actuals, Span::NONE).is_ok(),
    })
}

pub fn function(cx: &mut Cx, intrinsic: Intrinsic, actuals: Vec<Actual>, span: Span) -> Result<Expr> {
    if let Some((condition, [then, otherwise])) = conditional::split(&actuals, conditional::may_be_nil) {
        conditional::check_count(actuals.iter().map(|actual| &actual.value), span)?;
        let (then, otherwise) = (function(cx, intrinsic, then, span)?, function(cx, intrinsic, otherwise, span)?);
        return expr::choice(cx, condition, then, otherwise, span);
    }
    let actuals: Vec<_> = actuals.into_iter().map(plain).collect::<Result<_>>()?;
    let intrinsic = crate::acc::intended_inquiry(cx, intrinsic, &actuals);
    load_result_type(cx, intrinsic);
    let value = intrinsics::function(cx.intrinsics(), intrinsic, actuals, span)?;
    if let Some(len) = own_length(cx, &value) {
        return expr::convert(len, value.ty);
    }
    if let crate::tree::ExprKind::Intrinsic(call) = &value.kind {
        check_effects(cx, call, span)?;
    }
    Ok(value)
}

pub fn subroutine(cx: &mut Cx, intrinsic: Intrinsic, actuals: Vec<Actual>, span: Span) -> Result<StmtKind> {
    if let Some((condition, [then, otherwise])) = conditional::split(&actuals, |_| true) {
        conditional::check_count(actuals.iter().map(|actual| &actual.value), span)?;
        let (then, otherwise) = (subroutine(cx, intrinsic, then, span)?, subroutine(cx, intrinsic, otherwise, span)?);
        return Ok(conditional::either(condition, then, otherwise, span));
    }
    let actuals = actuals.into_iter().map(plain).collect::<Result<_>>()?;
    let call = intrinsics::subroutine(cx.intrinsics(), intrinsic, actuals, span)?;
    check_effects(cx, &call, span)?;
    Ok(StmtKind::Intrinsic(call))
}

/// A function such as C_LOC may be at hand though no USE statement has brought the type of its result.
fn load_result_type(cx: &mut Cx, intrinsic: Intrinsic) {
    let module = match intrinsic {
        Intrinsic::CLoc | Intrinsic::CFunloc => "iso_c_binding",
        Intrinsic::IeeeClass => "ieee_arithmetic",
        Intrinsic::GetTeam => "iso_fortran_env",
        _ => return,
    };
    crate::modules::load_intrinsic(cx, &module.into());
}

/// The declared length, if this is `len(x)` in the bounds of `x` itself.
fn own_length(cx: &Cx, inquiry: &Expr) -> Option<Expr> {
    let crate::tree::ExprKind::Intrinsic(IntrinsicCall { intrinsic: Intrinsic::Len, args }) = &inquiry.kind else {
        return None;
    };
    let symbol = args[0].as_ref()?.as_symbol().filter(|&it| cx.drafts.facts[it].state == crate::decl::State::Staged)?;
    let Some(CharLen::Expr(len)) = &cx.program.object(symbol).len else { return None };
    let operands = [(**len).clone(), Expr::index(0, len.span)].map(intrinsics::Actual::from);
    intrinsics::function(cx.intrinsics(), Intrinsic::Max, operands.into(), len.span).ok()
}

fn check_effects(cx: &mut Cx, call: &IntrinsicCall, span: Span) -> Result {
    use Intrinsic::{CFPointer, CFProcpointer, CFStrpointer, CFStrpointerAt};
    check::pure_call(cx, call.intrinsic.is_pure(), call.intrinsic.name(), span)?;
    let associates = matches!(call.intrinsic, CFPointer | CFProcpointer | CFStrpointer | CFStrpointerAt);
    let present = call.args.iter().enumerate().filter_map(|(position, arg)| Some((position, arg.as_ref()?)));
    for (position, arg) in present.clone().filter(|(_, arg)| cx.exprs.is_coindexed(arg)) {
        let name = call.intrinsic.dummy(position).name;
        let is_own = matches!(name, "stat" | "errmsg" | "a" | "from" | "to")
            && call.intrinsic.is_subroutine()
            && !call.intrinsic.is_elemental()
            || position == 0
                && matches!(call.intrinsic, Intrinsic::EventWait | Intrinsic::EventQuery | Intrinsic::NotifyWait);
        ensure!(!is_own, arg.span, "argument `{name}` of `{}` cannot be coindexed", call.intrinsic.name());
    }
    let mut defined = present.filter(|&(position, _)| call.intrinsic.defines(position));
    defined.clone().for_each(|(_, arg)| access::defined(cx, arg));
    defined.try_for_each(|(_, arg)| if associates { check::associable(cx, arg) } else { check::definable(cx, arg) })
}

/// A procedure of this file that does what a specific intrinsic does, and so has an address and an interface.
pub fn stand_in(cx: &mut Cx, intrinsic: Intrinsic, span: Span) -> Result<SymbolId> {
    if let Some(&symbol) = cx.exprs.stand_ins.get(&intrinsic) {
        return Ok(symbol);
    }
    let name = Name::from(intrinsic.name());
    let Some((dummy_types, result_type)) = intrinsic.specific(cx.options.kinds) else {
        fail!(span, "`{name}` is not the specific name of an intrinsic function, so it cannot stand for a procedure")
    };
    let global = cx.program.global_scope();
    let scope = cx.add_scope(ScopeKind::Subprogram, name, Some(global));
    let mut declare = |name: &str, ty: Type, storage, intent| {
        let object = Object { len: ty.is_character().then_some(CharLen::Assumed), intent, ..Object::scalar(ty) };
        let symbol = cx.add_symbol(name.into(), span, scope, SymbolKind::Variable(Variable::new(object, storage)));
        cx.program[scope].variables.push(symbol);
        symbol
    };
    let dummy = |(position, ty)| declare(intrinsic.dummy(position).name, ty, Storage::Dummy, Some(Intent::In));
    let dummies: Vec<_> = dummy_types.into_iter().enumerate().map(dummy).collect();
    let result = declare(&name, result_type, Storage::Result, None);
    let actual = |&dummy| intrinsics::Actual { keyword: None, value: Expr::whole(&cx.program, dummy, span) };
    let value = intrinsics::function(cx.intrinsics(), intrinsic, dummies.iter().map(actual).collect(), span)?;
    let kind =
        StmtKind::Assign { target: Expr::whole(&cx.program, result, span), value: expr::convert(value, result_type)? };
    let interface = cx.program.interfaces.push(Interface {
        is_explicit: true,
        dummies: dummies.into_iter().map(Some).collect(),
        result: Some(result),
        is_pure: true,
        is_elemental: intrinsic.is_elemental(),
        ..Interface::default()
    });
    let procedure = Procedure::new(ProcedureKind::Generated, interface, format!("{name}.intrinsic"));
    let symbol = cx.add_symbol(name, span, global, SymbolKind::Procedure(procedure));
    let stmts = vec![Stmt { kind, span }];
    cx.program.bodies.push(Body { procedure: Some(symbol), entries: Vec::new(), scope, stmts, span, end_span: span });
    cx.exprs.stand_ins.insert(intrinsic, symbol);
    Ok(symbol)
}
