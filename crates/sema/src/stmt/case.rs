//! SELECT CASE (11.1.9).

use std::cmp::Ordering;

use oxfort_source::Span;
use oxfort_syntax::ast::{self, CaseValue};

use super::block;
use crate::constant::Constant;
use crate::tree::{Case, CaseRange, Expr, StmtKind, Type};
use crate::{Cx, Error, Result, expr};

pub fn construct(cx: &mut Cx, selector: &ast::Expr, sources: &[ast::Case]) -> Result<StmtKind> {
    let selector = cx.attempt(|cx| {
        let value = expr::value(cx, selector)?;
        let fits =
            value.ty.is_integer() || value.ty.is_logical() || matches!(value.ty, Type::Character(_) | Type::Enum(_));
        expr::check_scalar(cx, &value, fits, "an integer, logical or character")?;
        Ok(value)
    });
    let (mut cases, mut default) = (Vec::new(), None);
    for source in sources {
        let ty = selector.as_ref().map(|selector| selector.ty);
        let ranges =
            source.values.iter().filter_map(|value| cx.attempt(|cx| range(cx, value, ty.ok_or(Error::Reported)?))?);
        let (ranges, body) = (ranges.collect(), block(cx, &source.body));
        if !source.values.is_empty() {
            cases.push(Case { ranges, body });
        } else if default.replace(body).is_some() {
            cx.diagnostics.error(source.span, "there is already a CASE DEFAULT");
        }
    }
    check_disjoint(&cases)?;
    Ok(StmtKind::SelectCase {
        selector: expr::ordinal(selector.ok_or(Error::Reported)?),
        cases,
        default: default.unwrap_or_default(),
    })
}

/// The range, unless no value of the selector's kind is in it.
fn range(cx: &mut Cx, source: &CaseValue, ty: Type) -> Result<Option<CaseRange>> {
    let mut value = |source: &ast::Expr| {
        let value = expr::without_hollerith(expr::constant(cx, source)?);
        let is_alike = ty.is_intrinsic() && !ty.is_character() && value.ty.class() == ty.class();
        let fits = value.ty == ty || is_alike || expr::are_comparable(&cx.program, ty, value.ty);
        let (wanted, found) = (cx.program.type_name(ty), cx.program.type_name(value.ty));
        ensure!(fits, source.span, "this value is {found}, but the selector is {wanted}");
        ensure!(value.is_scalar(), source.span, "the value of a case must be a scalar");
        Result::Ok(expr::ordinal(value))
    };
    let (lower, upper) = match source {
        CaseValue::Single(single) => value(single).map(|value| (Some(value.clone()), Some(value)))?,
        CaseValue::Range(lower, upper) => {
            let span = lower.iter().chain(upper).next().map_or(Span::NONE, |bound| bound.span);
            ensure!(!ty.is_logical(), span, "a logical case cannot be a range");
            (lower.as_ref().map(&mut value).transpose()?, upper.as_ref().map(&mut value).transpose()?)
        }
    };
    if lower.as_ref().zip(upper.as_ref()).is_some_and(|(lower, upper)| compare(lower, upper).is_gt()) {
        return Ok(None);
    }
    // A bound beyond the selector's kind either bounds nothing or leaves nothing.
    let mut is_empty = false;
    let mut fitted = |bound: Option<Expr>, empties_if_negative: bool| {
        let bound = bound?;
        let is_negative = bound.as_constant().and_then(Constant::as_integer).is_some_and(|value| value < 0);
        let converted = expr::convert(bound, if ty.is_intrinsic() { ty } else { Type::ORDINAL }).ok();
        is_empty |= converted.is_none() && is_negative == empties_if_negative;
        converted
    };
    let range = CaseRange { lower: fitted(lower, false), upper: fitted(upper, true) };
    Ok((!is_empty).then_some(range))
}

fn compare(a: &Expr, b: &Expr) -> Ordering {
    match (a.as_constant(), b.as_constant()) {
        (Some(Constant::Character(a)), Some(Constant::Character(b))) => a.compare(b),
        (Some(a), Some(b)) => (a.as_integer(), a.as_logical()).cmp(&(b.as_integer(), b.as_logical())),
        _ => Ordering::Equal,
    }
}

fn check_disjoint(cases: &[Case]) -> Result {
    let mut ranges: Vec<_> = cases.iter().flat_map(|case| &case.ranges).collect();
    ranges.sort_by(|a, b| match (&a.lower, &b.lower) {
        (Some(a), Some(b)) => compare(a, b),
        (a, b) => a.is_some().cmp(&b.is_some()),
    });
    let place =
        |range: &CaseRange| range.lower.iter().chain(&range.upper).next().map_or(Span::NONE, |bound| bound.span);
    for pair in ranges.windows(2) {
        if pair[0].upper.as_ref().zip(pair[1].lower.as_ref()).is_none_or(|(end, start)| compare(end, start).is_ge()) {
            let (a, b) = (place(pair[0]), place(pair[1]));
            return Err(error!(a.max(b), "this case overlaps another")
                .with_label(a.min(b), "the other is here")
                .into());
        }
    }
    Ok(())
}
