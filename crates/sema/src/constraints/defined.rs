//! The forms of procedures that define operators, assignment and input/output (15.4.3.4, 12.6.4.8).

use oxfort_source::Span;

use super::{dummies, first_broken};
use crate::tree::{ArraySpec, Attrs, CharLen, Intent, InterfaceId, Object, Type};
use crate::{Cx, Result};

/// Checks a specific of a generic that is not a name.
pub(super) fn check(cx: &Cx, generic: &str, name: &str, interface: InterfaceId, span: Span) -> Result {
    let Some((class, rest)) = generic.split_once('(') else { return Ok(()) };
    let Some(dummies) = dummies(&cx.program, interface) else {
        fail!(span, "`{name}` cannot have an alternate return")
    };
    let is_subroutine = cx.program[interface].is_subroutine;
    let rules = [
        (class == "operator" && is_subroutine, "defines an operator, so it must be a function"),
        (class != "operator" && !is_subroutine, "must be a subroutine"),
        (dummies.iter().any(|dummy| dummy.has(Attrs::OPTIONAL)), "cannot have an optional argument here"),
        (dummies.iter().any(|dummy| dummy.ty.is_procedure()), "cannot have a procedure as an argument here"),
    ];
    first_broken(span, name, &rules)?;
    let inner = rest.trim_end_matches(')');
    match class {
        "operator" => {
            let is_assumed = cx.program.result(interface).is_some_and(|result| result.len == Some(CharLen::Assumed));
            ensure!(!is_assumed, span, "`{name}` defines an operator, so it cannot have an assumed length");
            operator(inner, name, &dummies, span)
        }
        "assignment" => assignment(name, &dummies, span),
        _ => transfer(cx, class == "read", inner == "formatted", name, &dummies, span),
    }
}

fn operator(symbol: &str, name: &str, dummies: &[&Object], span: Span) -> Result {
    let is_logical = [".and.", ".or.", ".eqv.", ".neqv."].contains(&symbol);
    let counts = match symbol {
        ".not." => 1..=1,
        "+" | "-" => 1..=2,
        _ if symbol.starts_with('.') && !is_logical => 1..=2,
        _ => 2..=2,
    };
    ensure!(
        counts.contains(&dummies.len()),
        span,
        "`{name}` has the wrong number of arguments for the operator `{symbol}`"
    );
    ensure!(
        dummies.iter().all(|dummy| dummy.is_input()),
        span,
        "`{name}` defines an operator, so its arguments must be INTENT(IN) or VALUE"
    );
    let all = |test: fn(Type) -> bool| dummies.iter().all(|dummy| test(dummy.ty));
    let are_strings = all(Type::is_character) && dummies.iter().all(|dummy| dummy.ty == dummies[0].ty);
    let is_intrinsic = match symbol {
        "+" | "-" | "*" | "/" | "**" => all(Type::is_numeric),
        "==" | "/=" => all(Type::is_numeric) || are_strings,
        "<" | "<=" | ">" | ">=" => all(|ty| ty.is_integer() || ty.is_real()) || are_strings,
        "//" => are_strings,
        _ => (is_logical || symbol == ".not.") && all(Type::is_logical),
    };
    let ranks: Vec<_> = dummies.iter().map(|dummy| dummy.rank()).filter(|&rank| rank > 0).collect();
    let conforms = ranks.iter().all(|&rank| rank == ranks[0]);
    ensure!(!(is_intrinsic && conforms), span, "`{name}` would redefine the intrinsic operator `{symbol}`");
    Ok(())
}

fn assignment(name: &str, dummies: &[&Object], span: Span) -> Result {
    let [target, value] = dummies else { fail!(span, "`{name}` defines assignment, so it must have two arguments") };
    let is_intrinsic =
        (target.ty.is_numeric() && value.ty.is_numeric()) || (target.ty.is_intrinsic() && target.ty == value.ty);
    let is_intrinsic = is_intrinsic || (target.ty.is_logical() && value.ty.is_logical());
    let is_defined = target.intent != Some(Intent::In) || target.is_pointer();
    let rules = [
        (!is_defined, "defines assignment, so its first argument must be INTENT(OUT) or INTENT(INOUT)"),
        (!value.is_input(), "defines assignment, so its second argument must be INTENT(IN) or VALUE"),
        (is_intrinsic && (value.rank() == 0 || value.rank() == target.rank()), "would redefine intrinsic assignment"),
    ];
    first_broken(span, name, &rules)
}

fn transfer(cx: &Cx, is_read: bool, is_formatted: bool, name: &str, dummies: &[&Object], span: Span) -> Result {
    let (integer, text) = (cx.default_integer(), Type::Character(1));
    let mut wanted = vec![("unit", integer, 0, Intent::In)];
    if is_formatted {
        wanted.extend([("iotype", text, 0, Intent::In), ("v_list", integer, 1, Intent::In)]);
    }
    wanted.extend([("iostat", integer, 0, Intent::Out), ("iomsg", text, 0, Intent::InOut)]);
    ensure!(dummies.len() == wanted.len() + 1, span, "`{name}` must have {} arguments", wanted.len() + 1);
    let object = dummies[0];
    let fits = object.ty.derived().is_some_and(|id| cx.program[id].is_extensible() == object.ty.is_polymorphic());
    let rules = [
        (!fits, "must first take a derived type, declared with CLASS exactly if it is extensible"),
        (
            !object.array.is_scalar() || object.is_indirect(),
            "must first take a scalar that is not a pointer or allocatable",
        ),
        (is_read && object.intent != Some(Intent::InOut), "reads its first argument, which must be INTENT(INOUT)"),
        (!is_read && object.intent != Some(Intent::In), "writes its first argument, which must be INTENT(IN)"),
    ];
    first_broken(span, name, &rules)?;
    for (dummy, (role, ty, rank, intent)) in dummies[1..].iter().zip(wanted) {
        let has_shape = dummy.rank() == rank && matches!(dummy.array, ArraySpec::Scalar | ArraySpec::AssumedShape(_));
        let has_length = dummy.len.as_ref().is_none_or(|len| *len == CharLen::Assumed);
        let is_plain = !dummy.has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::VALUE);
        let fits = dummy.ty == ty && dummy.intent == Some(intent) && has_shape && has_length && is_plain;
        ensure!(fits, span, "the `{role}` argument of `{name}` is not declared as defined input/output requires");
    }
    Ok(())
}
