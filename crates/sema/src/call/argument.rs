//! Associates the actual arguments of a reference with its dummies (15.5.2).

use oxfort_source::Span;

use super::pair::Pair;
use super::{Actual, Specific, actual, conditional};
use crate::tree::{Arg, Call, Expr, ExprKind, Mention, Named, Shape, Type};
use crate::{Cx, Error, Result, access, check, expr, names};

pub(super) fn associate(cx: &mut Cx, specific: Specific, mut actuals: Vec<Actual>, span: Span) -> Result<Call> {
    let Specific { name, callee, interface: id, passed } = specific;
    let interface = &cx.program[id];
    check::pure_call(cx, interface.is_pure, &name, span)?;
    ensure!(
        interface.is_simple || !cx.is_simple(),
        span,
        "`{name}` is not simple, so a simple procedure cannot reference it"
    );
    if !interface.is_explicit {
        actuals.iter_mut().try_for_each(|actual| without_interface(cx, &name, actual))?;
        let call = Call { callee, interface: id, args: actuals.into_iter().map(|actual| actual.value).collect() };
        access::arguments(cx, &call);
        return conditional::check_count(&call.args, span).map(|()| call);
    }
    let positions = actual::positions(&cx.program, interface, &actuals, passed.as_ref().map(|(position, _)| *position))
        .map_err(|mismatch| mismatch.diagnostic(&cx.program, interface, &name, span))?;
    let mut args = vec![Arg::Absent; interface.dummies.len()];
    let passed = passed.map(|(position, object)| (position, Actual::from(*object)));
    for (position, Actual { keyword, value, span }) in positions.into_iter().zip(actuals).chain(passed) {
        if let Some((keyword, dummy)) = keyword.zip(cx.program[id].dummies[position]) {
            cx.mention(Named::Symbol(dummy), Mention::Used, keyword.span);
        }
        args[position] = match (cx.program[id].dummies[position], value) {
            (None, label @ Arg::Label(_)) => label,
            (None, _) => fail!(span, "`{name}` takes an alternate return here, such as `*10`"),
            (Some(_), Arg::Label(_)) => fail!(span, "`{name}` takes no alternate return here"),
            (Some(dummy), Arg::Expr(value)) => {
                let ty = cx.program[dummy].object().ok_or(Error::Reported)?.ty;
                let is_text = value.ty == Type::Hollerith && (ty.is_numeric() || ty.is_logical());
                let value = if is_text { hollerith(value, ty) } else { expr::without_hollerith(value) };
                if let (Type::Procedure(wanted), ExprKind::Procedure(symbol)) = (ty, &value.kind) {
                    names::classify(cx, *symbol, wanted, value.span)?;
                }
                for consequent in conditional::consequents(&value) {
                    let warning = Pair::new(cx, &name, &cx.program[dummy], consequent, cx.program[id].is_elemental)?
                        .check(span)?;
                    cx.diagnostics.extend(warning);
                }
                let rank = cx.program.object(dummy).rank();
                Arg::Expr(if value.ty == Type::Null { expr::null(ty, Shape::of_rank(rank), value.span) } else { value })
            }
            (Some(_), other) => other,
        };
    }
    let call = Call { callee, interface: id, args };
    access::arguments(cx, &call);
    conditional::check_count(&call.args, span)?;
    if cx.program[id].is_elemental && cx.program[id].is_subroutine {
        check_elemental(cx, &call)?;
    }
    Ok(call)
}

/// The text of a Hollerith constant, in as many values of type `ty` as it fills.
fn hollerith(text: Expr, ty: Type) -> Expr {
    use crate::constant::{Array, Constant};
    let (Some(bytes), Some((class, kind))) =
        (text.as_constant().and_then(Constant::as_text), ty.class().zip(ty.kind()))
    else {
        return text;
    };
    let size = class.size(kind);
    let padded = bytes.with_length(bytes.len().max(1).next_multiple_of(size));
    let mut values: Vec<_> =
        padded.bytes().chunks(size).map(|bytes| Constant::from_bytes(class, kind, bytes)).collect();
    Expr::constant(if values.len() == 1 { values.remove(0) } else { Array::vector(values).into() }, ty, text.span)
}

fn without_interface(cx: &Cx, name: &str, actual: &mut Actual) -> Result {
    let span = actual.span;
    let needs = |what: &str| error!(span, "{what} needs an explicit interface, which `{name}` does not have").into();
    let Arg::Expr(value) = &actual.value else { return Ok(()) };
    match value.ty {
        _ if actual.keyword.is_some() => Err(needs("an argument keyword")),
        _ if value.shape == Shape::AssumedRank => Err(needs("an argument of assumed rank")),
        _ if conditional::may_be_nil(value) => Err(needs("`.nil.`")),
        Type::Assumed => Err(needs("an argument of assumed type")),
        Type::Null => Err(needs("`null()` without a mold")),
        Type::Boz => fail!(span, "a BOZ literal cannot be an argument; give it a type with `int` or `real`"),
        // The callee reads whole words.
        Type::Hollerith => {
            actual.value = Arg::Reference(hollerith(value.clone(), Type::Integer(8)));
            Ok(())
        }
        Type::Procedure(id) => check::procedure_fits(&cx.program, id, value, id)
            .map_err(|why| error!(span, "{} cannot be an argument: {why}", check::name_of(&cx.program, value)).into()),
        _ => Ok(()),
    }
}

fn check_elemental(cx: &Cx, call: &Call) -> Result {
    if expr::common_shape(call.args.iter().filter_map(Arg::expr), "this argument")?.is_scalar() {
        return Ok(());
    }
    for (arg, dummy) in call.args.iter().zip(&cx.program[call.interface].dummies) {
        if let (Some(value), Some(dummy)) = (arg.expr(), dummy.and_then(|dummy| cx.program[dummy].object())) {
            let is_shared = value.is_scalar() && dummy.is_output();
            ensure!(!is_shared, value.span, "this argument is defined, so it must be an array as another one is");
        }
    }
    Ok(())
}
