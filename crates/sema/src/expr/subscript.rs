//! Array elements, array sections, substrings and image selectors (9.4.1, 9.5.3, 9.6).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ArgValue};

use super::designator::extended;
use super::{check_scalar, convert, elements, value};
use crate::tree::{ArraySpec, BinaryOp, Expr, ExprKind, Part, Shape, Subscript, Type};
use crate::{Cx, Result, check};

/// `whole(args)`, where `whole` is a name or ends in a component.
pub fn apply(cx: &mut Cx, whole: Expr, args: &[ast::Arg], span: Span) -> Result<Expr> {
    if whole.is_scalar() {
        ensure!(whole.ty.is_character(), span, "{} is not an array", check::name_of(&cx.program, &whole));
        return substring(cx, whole, args, span);
    }
    if whole.shape == Shape::AssumedRank || whole.ty == Type::Assumed {
        super::check_value(cx, &whole)?;
    }
    let mut subscripts = Vec::with_capacity(args.len());
    for arg in args {
        ensure!(arg.keyword.is_none(), arg.span, "a subscript cannot have a keyword");
        match &arg.value {
            ArgValue::Expr(source) => {
                let index = integers(cx, source)?;
                ensure!(index.rank() <= 1, source.span, "a vector subscript must have rank 1");
                subscripts.push(if index.is_scalar() { Subscript::Index(index) } else { Subscript::Vector(index) });
            }
            ArgValue::Triplet(triplet) => {
                let [lower, upper, stride] = [&triplet.lower, &triplet.upper, &triplet.stride];
                let (lower, upper, stride) = (bound(cx, lower)?, bound(cx, upper)?, bound(cx, stride)?);
                subscripts.push(Subscript::Triplet { lower, upper, stride });
            }
            ArgValue::Multiple(multiple) => subscripts.extend(multiple_subscript(cx, multiple, arg.span)?),
            _ => fail!(arg.span, "this is not a subscript"),
        }
    }
    let (rank, count) = (whole.rank(), subscripts.len());
    let name = check::name_of;
    ensure!(rank == count, span, "{} has rank {rank}, so it cannot have {count} subscripts", name(&cx.program, &whole));
    let mut extents = Vec::new();
    for (dim, subscript) in subscripts.iter().enumerate() {
        let (first, last) = cx.program.declaration(&whole).map_or((None, None), |it| declared_bounds(&it.array, dim));
        match subscript {
            Subscript::Index(index) => {
                if let (Some(at), Some(first), Some(last)) = (index.as_i64(), first, last)
                    && !(first..=last).contains(&at)
                    && (cx.program.is_variable(&whole) || !cx.exprs.needs_constant)
                {
                    cx.warn(index.span, format!("the subscript {at} is outside the bounds {first}:{last}"));
                }
            }
            Subscript::Vector(vector) => extents.push(vector.shape.size()),
            Subscript::Triplet { lower: None, upper: None, stride: None } => extents.push(whole.shape.extents()[dim]),
            Subscript::Triplet { lower, upper, stride } => {
                let or = |bound: &Option<Box<Expr>>, default| bound.as_ref().map_or(default, |bound| bound.as_i64());
                let step = or(stride, Some(1));
                ensure!(step != Some(0), span, "the stride of a section cannot be zero");
                let relative = lower.as_deref().zip(upper.as_deref()).and_then(|(lower, upper)| distance(lower, upper));
                extents.push(trip_count(or(lower, first), or(upper, last), step).or(trip_count(
                    Some(0),
                    relative,
                    step,
                )));
            }
        }
    }
    if matches!(subscripts.last(), Some(Subscript::Triplet { upper: None, .. })) {
        super::check_value(cx, &whole)?;
    }
    Ok(Expr { shape: Shape::Ranked(extents), span, ..extended(whole, Part::Subscripts(subscripts)) })
}

/// How many values `first, last, step` takes, if all are known and the step is not zero.
pub fn trip_count(first: Option<i64>, last: Option<i64>, step: Option<i64>) -> Option<i64> {
    let (first, last, step) = (i128::from(first?), i128::from(last?), i128::from(step?));
    (last - first + step).checked_div(step)?.max(0).try_into().ok()
}

/// `last - first`, where the two differ by a constant, as `i - 1` and `i + 1` do.
fn distance(first: &Expr, last: &Expr) -> Option<i64> {
    fn split(value: &Expr) -> (&Expr, i128) {
        let shifted = |rest, by: i128| {
            let (rest, offset) = split(rest);
            (rest, offset + by)
        };
        match &value.kind {
            ExprKind::Convert(operand) if operand.ty.is_integer() && operand.ty.kind() <= value.ty.kind() => {
                split(operand)
            }
            ExprKind::Binary(op, left, right) => match (op, left.as_i64(), right.as_i64()) {
                (BinaryOp::Add, _, Some(offset)) => shifted(left, offset.into()),
                (BinaryOp::Add, Some(offset), _) => shifted(right, offset.into()),
                (BinaryOp::Sub, _, Some(offset)) => shifted(left, -i128::from(offset)),
                _ => (value, 0),
            },
            _ => (value, 0),
        }
    }
    let may_vary = |part: &Expr| match &part.kind {
        ExprKind::Intrinsic(call) => !call.intrinsic.is_pure(),
        kind => matches!(kind, ExprKind::Call(_)),
    };
    let ((a, from), (b, to)) = (split(first), split(last));
    i64::try_from(to - from).ok().filter(|_| a == b && !a.any(may_vary))
}

fn declared_bounds(array: &ArraySpec, dim: usize) -> (Option<i64>, Option<i64>) {
    match array {
        ArraySpec::Explicit(bounds) | ArraySpec::AssumedSize { leading: bounds, .. } if dim < bounds.len() => {
            (bounds[dim].lower.as_i64(), bounds[dim].upper.as_i64())
        }
        ArraySpec::AssumedSize { last_lower, .. } => (last_lower.as_i64(), None),
        ArraySpec::AssumedShape(lower) => (lower[dim].as_i64(), None),
        _ => (None, None),
    }
}

/// A subscript or a bound of any rank. Old programs have real ones.
pub fn integers(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let index = value(cx, source)?;
    if index.ty.is_real() {
        cx.warn(source.span, "a subscript or a bound of type real is not standard");
    } else {
        let ty = index.ty;
        ensure!(
            ty.is_integer(),
            source.span,
            "a subscript or a bound must be an integer, not {}",
            cx.program.type_name(ty)
        );
    }
    convert(index, Type::INDEX)
}

fn bound(cx: &mut Cx, source: &Option<Box<ast::Expr>>) -> Result<Option<Box<Expr>>> {
    let Some(source) = source else { return Ok(None) };
    let bound = integers(cx, source)?;
    check_scalar(cx, &bound, true, "an integer")?;
    Ok(Some(Box::new(bound)))
}

/// `@vector` or `@lower:upper:stride`, which stand for as many subscripts as their arrays have elements.
fn multiple_subscript(cx: &mut Cx, source: &ArgValue, span: Span) -> Result<Vec<Subscript>> {
    let triplet = match source {
        ArgValue::Triplet(triplet) => triplet,
        ArgValue::Expr(vector) => {
            let vector = integers(cx, vector)?;
            return Ok(elements(cx, &vector, None)?.into_iter().map(Subscript::Index).collect());
        }
        _ => fail!(span, "this is not a subscript"),
    };
    let [lower, upper, stride] = [&triplet.lower, &triplet.upper, &triplet.stride]
        .map(|part| part.as_deref().map(|source| integers(cx, source)).transpose());
    let parts = [lower?, upper?, stride?];
    let count = super::common_shape(parts.iter().flatten(), "this bound")?;
    let Some(count) = count.size().filter(|_| count.rank() == 1) else {
        fail!(span, "a multiple subscript needs an array of rank 1 and constant size")
    };
    let [lower, upper, stride] = parts.map(|part| part.map(|part| elements(cx, &part, Some(count))).transpose());
    let mut parts = [lower?, upper?, stride?].map(|part| part.into_iter().flatten().map(Box::new));
    let mut triplet = || Subscript::Triplet { lower: parts[0].next(), upper: parts[1].next(), stride: parts[2].next() };
    Ok((0..count).map(|_| triplet()).collect())
}

pub fn substring(cx: &mut Cx, parent: Expr, args: &[ast::Arg], span: Span) -> Result<Expr> {
    let [ast::Arg { keyword: None, value: ArgValue::Triplet(ast::Triplet { lower, upper, stride: None }), .. }] = args
    else {
        fail!(span, "a substring has the form `(first:last)`")
    };
    let mut position = |source: &Option<Box<ast::Expr>>| {
        source.as_deref().map(|source| super::index(cx, source).map(Box::new)).transpose()
    };
    let (start, end) = (position(lower)?, position(upper)?);
    let first = start.as_ref().map_or(Some(1), |start| start.as_i64());
    let last = end.as_ref().map_or(parent.len, |end| end.as_i64());
    let len = trip_count(first, last, Some(1));
    if len.is_some_and(|len| len > 0) {
        ensure!(first >= Some(1), span, "a substring cannot start before the first character");
        if let Some(whole) = parent.len {
            ensure!(last <= Some(whole), span, "this substring goes past the end of a string of length {whole}");
        }
    }
    let relative = start.as_deref().zip(end.as_deref()).and_then(|(start, end)| distance(start, end));
    let len = len.or(trip_count(Some(0), relative, Some(1)));
    Ok(Expr { len, span, ..extended(parent, Part::Substring { start, end }) })
}
