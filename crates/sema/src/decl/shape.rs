//! Array specifications (8.5.8).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Dimension, UpperBound};

use super::attributes::any;
use super::draft::Entity;
use crate::tree::{ArraySpec, Bounds, Expr, MAX_RANK, Type};
use crate::{Cx, Result, check, expr};

/// As much of the shape as can be told without looking at an expression.
pub(super) fn outline(entity: &Entity) -> ArraySpec {
    match entity.shape {
        None => ArraySpec::Scalar,
        Some(shape) if shape.dims.is_empty() => ArraySpec::AssumedRank,
        Some(shape) => ArraySpec::Deferred(shape.dims.len()),
    }
}

pub(super) fn declared(cx: &mut Cx, entity: &Entity, name: &str) -> Result<ArraySpec> {
    let is_indirect = entity.has(any!(POINTER | ALLOCATABLE));
    if let Some(rank) = entity.rank {
        return of_rank(cx, rank, is_indirect);
    }
    let Some(ast::ArraySpec { dims, span }) = entity.shape else { return Ok(ArraySpec::Scalar) };
    let Some((last, leading)) = dims.split_last() else { return Ok(ArraySpec::AssumedRank) };
    ensure!(dims.len() <= MAX_RANK, *span, "an array can have at most {MAX_RANK} dimensions");
    if is_indirect {
        let is_deferred = dims.iter().all(|dim| dim.lower.is_none() && dim.upper == UpperBound::Open);
        ensure!(is_deferred, *span, "`{name}` is a pointer or allocatable, so each of its dimensions must be `:`");
        return Ok(ArraySpec::Deferred(dims.len()));
    }
    if leading.is_empty() && last.upper != UpperBound::Star {
        return single(cx, last, *span);
    }
    if dims.iter().all(|dim| dim.upper == UpperBound::Open) {
        return dims.iter().map(|dim| lower(cx, dim, *span)).collect::<Result<_>>().map(ArraySpec::AssumedShape);
    }
    if last.upper != UpperBound::Star {
        return explicit(cx, dims, *span).map(ArraySpec::Explicit);
    }
    Ok(ArraySpec::AssumedSize { leading: explicit(cx, leading, *span)?, last_lower: Box::new(lower(cx, last, *span)?) })
}

/// A coarray specification (8.5.6).
pub(super) fn cobounds(cx: &mut Cx, entity: &Entity, name: &str) -> Result<ArraySpec> {
    let Some(ast::ArraySpec { dims, span }) = entity.coshape else { return Ok(ArraySpec::Scalar) };
    let Some((last, leading)) = dims.split_last() else { fail!(*span, "a coarray cannot have an assumed corank") };
    let rank = entity.shape.map_or(0, |shape| shape.dims.len());
    ensure!(rank + dims.len() <= MAX_RANK, *span, "rank and corank together can be at most {MAX_RANK}");
    ensure!(outline(entity) != ArraySpec::AssumedRank, *span, "a coarray cannot have an assumed rank");
    if entity.has(any!(ALLOCATABLE)) {
        let is_deferred = dims.iter().all(|dim| dim.lower.is_none() && dim.upper == UpperBound::Open);
        ensure!(is_deferred, *span, "`{name}` is allocatable, so each of its codimensions must be `:`");
        return Ok(ArraySpec::Deferred(dims.len()));
    }
    ensure!(
        last.upper == UpperBound::Star,
        *span,
        "`{name}` is not allocatable, so its last upper cobound must be `*`"
    );
    let leading = explicit(cx, leading, *span)?;
    ensure!(leading.iter().all(|it| it.extent() != Some(0)), *span, "an upper cobound cannot be below the lower one");
    Ok(ArraySpec::AssumedSize { leading, last_lower: Box::new(lower(cx, last, *span)?) })
}

/// One pair of bounds, each of which may be a vector with an element for every dimension (8.5.8.2, 8.5.8.3).
fn single(cx: &mut Cx, dim: &Dimension, span: Span) -> Result<ArraySpec> {
    let mut bound = |source: Option<&ast::Expr>| -> Result<Expr> {
        let Some(source) = source else { return Ok(Expr::index(1, span)) };
        let value = expr::value(cx, source)?;
        ensure!(value.ty.is_integer(), value.span, "expected an integer value, not {}", cx.program.type_name(value.ty));
        check::specification(cx, &value)?;
        expr::convert(value, Type::INDEX)
    };
    let lower = bound(dim.lower.as_ref())?;
    let UpperBound::Expr(upper) = &dim.upper else {
        let lower = expr::elements(cx, &lower, Some(1))?;
        return Ok(if lower.is_empty() { ArraySpec::Scalar } else { ArraySpec::AssumedShape(lower) });
    };
    let upper = bound(Some(upper))?;
    let rank = if upper.is_scalar() { lower.shape.size() } else { upper.shape.size() };
    let rank = rank.filter(|&rank| rank <= MAX_RANK as i64);
    let (lower, upper) = (expr::elements(cx, &lower, rank)?, expr::elements(cx, &upper, rank)?);
    ensure!(lower.len() == upper.len(), span, "there must be as many lower bounds as upper bounds");
    let bounds: Vec<_> = lower.into_iter().zip(upper).map(|(lower, upper)| Bounds { lower, upper }).collect();
    Ok(if bounds.is_empty() { ArraySpec::Scalar } else { ArraySpec::Explicit(bounds) })
}

fn of_rank(cx: &mut Cx, source: &ast::Expr, is_indirect: bool) -> Result<ArraySpec> {
    let rank = usize::try_from(expr::constant_integer(cx, source)?).ok().filter(|rank| *rank <= MAX_RANK);
    Ok(match rank {
        None => fail!(source.span, "a rank must be between 0 and {MAX_RANK}"),
        Some(0) => ArraySpec::Scalar,
        Some(rank) if is_indirect => ArraySpec::Deferred(rank),
        Some(rank) => ArraySpec::AssumedShape(vec![Expr::index(1, source.span); rank]),
    })
}

fn lower(cx: &mut Cx, dim: &Dimension, span: Span) -> Result<Expr> {
    dim.lower.as_ref().map_or(Ok(Expr::index(1, span)), |lower| expr::specification(cx, lower))
}

fn explicit(cx: &mut Cx, dims: &[Dimension], span: Span) -> Result<Vec<Bounds>> {
    let bounds = |dim: &Dimension| match &dim.upper {
        UpperBound::Expr(upper) => Ok(Bounds { lower: lower(cx, dim, span)?, upper: expr::specification(cx, upper)? }),
        UpperBound::Star => fail!(span, "only the last upper bound can be `*`"),
        UpperBound::Open => fail!(span, "either every dimension has an upper bound, or none has"),
    };
    dims.iter().map(bounds).collect()
}

/// Whether a named constant takes its shape from its value (8.5.8.6).
pub(super) fn is_implied(shape: &ast::ArraySpec) -> bool {
    !shape.dims.is_empty() && shape.dims.iter().all(|dim| dim.upper == UpperBound::Star)
}

pub(super) fn implied(cx: &mut Cx, shape: &ast::ArraySpec, value: &Expr) -> Result<ArraySpec> {
    let (span, rank) = (shape.span, shape.dims.len());
    let extents = value.shape.constant().filter(|extents| extents.len() == rank);
    let Some(extents) = extents else { fail!(value.span, "the value must have rank {rank}, not {}", value.rank()) };
    let bounds = shape.dims.iter().zip(extents).map(|(dim, extent)| {
        let lower = dim.lower.as_ref().map_or(Ok(1), |lower| expr::constant_integer(cx, lower))?;
        Ok(Bounds { lower: Expr::index(lower, span), upper: Expr::index(lower.saturating_add(extent - 1), span) })
    });
    bounds.collect::<Result<_>>().map(ArraySpec::Explicit)
}
