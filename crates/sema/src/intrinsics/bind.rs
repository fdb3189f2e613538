//! Matching actual arguments to dummies, by position and by keyword.

use std::borrow::Cow;

use oxfort_source::{Diagnostic, Span};

use super::arguments::needed_for;
use super::reference::Result;
use super::{Actual, Intrinsic, Rules};
use crate::tree::{Expr, Program};

/// Finds the form of a name that takes these arguments, and puts them in the order of its dummies.
pub fn choose_form(
    program: &Program,
    name: Intrinsic,
    actuals: Vec<Actual>,
    span: Span,
    is_call: bool,
) -> Result<(Intrinsic, Vec<Option<Expr>>)> {
    let forms = name.forms().filter(|form| form.is_subroutine() == is_call);
    let attempts = forms.map(|form| Ok((form, positions(form, &actuals, span)?)));
    let fits = |form: Intrinsic, positions: &[usize]| {
        actuals.iter().zip(positions).all(|(Actual { value, .. }, &position)| {
            let rules = form.dummy(position).rules;
            rules.contains(needed_for(value.ty)) && (!rules.contains(Rules::COARRAY) || program.corank(value) > 0)
        })
    };
    let best = attempts.min_by_key(|attempt: &Result<(_, Vec<_>)>| match attempt {
        Ok((form, positions)) => u8::from(!fits(*form, positions)),
        Err(_) => 2,
    });
    let (form, positions) = best.unwrap_or_else(|| {
        let (is, is_not) = if is_call { ("function", "subroutine") } else { ("subroutine", "function") };
        Err(Diagnostic::error(span, format!("`{}` is an intrinsic {is}, not a {is_not}", name.name())))
    })?;
    let count = positions.iter().map(|position| position + 1).fold(form.signature().dummies.len(), usize::max);
    let mut args = vec![None; count];
    for (position, actual) in positions.into_iter().zip(actuals) {
        if !actual.value.is_nil() {
            args[position] = Some(actual.value);
        } else if !form.dummy(position).rules.contains(Rules::OPTIONAL) {
            let message = format!("`{}` is not optional, so it cannot be `.nil.`", dummy_name(form, position));
            return Err(Diagnostic::error(span, message));
        }
    }
    Ok((form, args))
}

pub fn dummy_name(form: Intrinsic, position: usize) -> Cow<'static, str> {
    let dummy = form.dummy(position);
    if dummy.rules.contains(Rules::REPEATS) { format!("a{}", position + 1).into() } else { dummy.name.into() }
}

/// The position of each actual argument's dummy.
fn positions(form: Intrinsic, actuals: &[Actual], span: Span) -> Result<Vec<usize>> {
    let (name, dummies) = (form.name(), form.signature().dummies);
    let repeats = dummies.last().is_some_and(|dummy| dummy.rules.contains(Rules::REPEATS));
    let mut positions = Vec::with_capacity(actuals.len());
    let mut next = Some(0);
    for Actual { keyword, value } in actuals {
        let error = |message: String| Diagnostic::error(value.span, message);
        let position = match (keyword, next) {
            (Some(keyword), _) => {
                next = None;
                let numbered = || keyword.strip_prefix('a')?.parse::<u16>().ok()?.checked_sub(1).filter(|_| repeats);
                let named = dummies.iter().position(|dummy| *keyword == dummy.name);
                let position = named.or_else(|| numbered().map(usize::from)).ok_or_else(|| {
                    error(format!("`{name}` has no argument named `{keyword}`"))
                        .with_nearest(keyword, dummies.iter().map(|dummy| dummy.name))
                })?;
                if positions.contains(&position) {
                    return Err(error(format!("argument `{keyword}` of `{name}` is given twice")));
                }
                position
            }
            (None, None) => return Err(error("an argument without a keyword cannot follow one with a keyword".into())),
            (None, Some(position)) => {
                // These have a second form, in which MASK or TEAM takes the place of DIM.
                let skips_dim = match dummies.get(position..position + 2) {
                    Some([a, b]) if (a.name, b.name) == ("dim", "mask") => value.ty.is_logical(),
                    Some([a, b]) if (a.name, b.name) == ("dim", "team") => value.ty.derived().is_some(),
                    _ => false,
                };
                let position = position + usize::from(skips_dim);
                if position >= dummies.len() && !repeats {
                    return Err(error(format!("too many arguments for `{name}`")));
                }
                next = Some(position + 1);
                position
            }
        };
        positions.push(position);
    }
    match dummies.iter().enumerate().find(|(i, dummy)| !dummy.rules.contains(Rules::OPTIONAL) && !positions.contains(i))
    {
        Some((_, dummy)) => Err(Diagnostic::error(span, format!("argument `{}` of `{name}` is missing", dummy.name))),
        None => Ok(positions),
    }
}
