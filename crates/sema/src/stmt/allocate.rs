//! ALLOCATE, DEALLOCATE and NULLIFY (9.7).

use oxfort_syntax::ast::{self, ArgValue, Ident};

use super::assignment::bounds;
use super::image;
use crate::tree::{Allocate, AllocateSource, Allocation, CharLen, Expr, Object, Shape, Status, StmtKind, Traits, Type};
use crate::{Cx, Result, access, check, constraints, decl, expr};

pub fn allocate(
    cx: &mut Cx,
    spec: Option<&ast::TypeSpec>,
    objects: &[ast::Expr],
    options: &[(Ident, ast::Expr)],
) -> Result<StmtKind> {
    let mut source = spec.map_or(Ok(AllocateSource::Declared), |spec| type_spec(cx, spec))?;
    let mut status = Status::default();
    for (keyword, value) in options {
        let make = match keyword.name.as_str() {
            "source" => AllocateSource::Source,
            "mold" => AllocateSource::Mold,
            _ => {
                status_option(cx, &mut status, keyword, value)?;
                continue;
            }
        };
        let is_first = matches!(source, AllocateSource::Declared);
        ensure!(is_first, keyword.span, "ALLOCATE can have only one of a type, SOURCE= and MOLD=");
        source = make(expr::value(cx, value)?);
    }
    let mut items = objects.iter().map(|object| allocation(cx, object, &source)).collect::<Result<Vec<_>>>()?;
    for item in &mut items {
        item.lengths = lengths(cx, &item.object, &source, spec)?;
    }
    check_independent(cx, &items.iter().map(|item| &item.object).collect::<Vec<_>>(), &status)?;
    for bound in items.iter().flat_map(|item| &item.bounds).flat_map(|(lower, upper)| [lower, upper]) {
        let is_allocated =
            |part: &Expr| part.as_designator().is_some() && items.iter().any(|item| item.object == *part);
        ensure!(!bound.any(is_allocated), bound.span, "a bound cannot depend on an object of the same ALLOCATE");
    }
    Ok(StmtKind::Allocate(Box::new(Allocate { items, source, status })))
}

fn type_spec(cx: &mut Cx, spec: &ast::TypeSpec) -> Result<AllocateSource> {
    let (ty, len) = decl::type_spec(cx, spec)?;
    let is_concrete = ty.is_intrinsic()
        || matches!(ty, Type::Enum(_))
        || matches!(ty, Type::Derived(id) if !cx.program[id].is_abstract);
    ensure!(is_concrete, spec.span, "the type in ALLOCATE cannot be abstract or polymorphic");
    let len = match len {
        Some(CharLen::Constant(len)) => Some(Expr::index(len, spec.span)),
        Some(CharLen::Expr(len)) => Some(*len),
        Some(CharLen::Deferred) => fail!(spec.span, "the length in ALLOCATE cannot be `:`"),
        Some(CharLen::Assumed) | None => None,
    };
    Ok(AllocateSource::Type { ty, len })
}

/// The LEN parameters of an object, unless SOURCE= or MOLD= gives them.
fn lengths(cx: &mut Cx, object: &Expr, source: &AllocateSource, spec: Option<&ast::TypeSpec>) -> Result<Vec<Expr>> {
    let (span, declared) = (object.span, cx.program.declaration(object).map_or(Vec::new(), |it| it.lengths.clone()));
    let given = match (source, spec) {
        (AllocateSource::Type { ty, .. }, Some(spec)) => {
            let given = decl::lengths(cx, *ty, decl::spec_parameters(spec), spec.span, expr::index)?;
            let is_assumed = |length: Option<&CharLen>| length == Some(&CharLen::Assumed);
            let agree = (0..given.len()).all(|at| is_assumed(given.get(at)) == is_assumed(declared.get(at)));
            ensure!(agree, span, "a LEN parameter in ALLOCATE must be `*` exactly if the object's is assumed");
            expr::check_lengths(cx, given.iter().map(CharLen::constant), object)?;
            given
        }
        (AllocateSource::Source(model) | AllocateSource::Mold(model), _) => {
            return expr::check_lengths(cx, expr::known_lengths(cx, object), model).map(|()| Vec::new());
        }
        _ => declared
            .iter()
            .map(|it| if *it == CharLen::Deferred { CharLen::Deferred } else { CharLen::Assumed })
            .collect(),
    };
    let own = |(position, length)| match length {
        CharLen::Assumed => expr::convert(expr::length_inquiry(cx, object, position, span)?, Type::INDEX)
            .map(|it| CharLen::Expr(it.into())),
        other => Ok(other),
    };
    expr::length_values(given.into_iter().enumerate().map(own).collect::<Result<_>>()?, span)
}

/// Takes STAT= or ERRMSG=.
fn status_option(cx: &mut Cx, status: &mut Status, keyword: &Ident, source: &ast::Expr) -> Result {
    let variable = expr::variable(cx, source)?;
    let (slot, fits, wanted) = match keyword.name.as_str() {
        "stat" => (&mut status.stat, variable.ty.is_integer(), "an integer"),
        "errmsg" => (&mut status.errmsg, variable.ty == Type::Character(1), "a default character"),
        _ => fail!(keyword.span, "expected STAT= or ERRMSG="),
    };
    expr::check_scalar(cx, &variable, fits, wanted)?;
    ensure!(slot.replace(variable).is_none(), keyword.span, "`{}` is given twice", keyword.name);
    Ok(())
}

/// A pointer or an allocatable variable, with its declaration.
fn indirect(cx: &mut Cx, source: &ast::Expr) -> Result<(Expr, Object)> {
    check::local(source, "an object that is allocated or deallocated")?;
    let object = expr::reference(cx, source)?;
    let declared = cx.program.declaration(&object).filter(|it| it.is_indirect() && !it.ty.is_procedure()).cloned();
    let Some(declared) = declared else {
        fail!(source.span, "{} is neither allocatable nor a data pointer", check::name_of(&cx.program, &object))
    };
    access::defined(cx, &object);
    check::associable(cx, &object)?;
    if declared.corank() > 0 {
        image::check_allowed(cx, source.span)?;
    }
    Ok((object, declared))
}

fn allocation(cx: &mut Cx, source: &ast::Expr, model: &AllocateSource) -> Result<Allocation> {
    let (array, coranges) = match &source.kind {
        ast::ExprKind::Coindex { base, args } => (&**base, &args[..]),
        _ => (source, &[][..]),
    };
    let (name, ranges) = match &array.kind {
        ast::ExprKind::Apply { base, args } => (&**base, Some(args)),
        _ => (array, None),
    };
    let ((object, declared), span) = (indirect(cx, name)?, source.span);
    ensure!(object.shape != Shape::AssumedRank, span, "an object of assumed rank cannot be allocated");
    let (rank, name) = (object.rank(), check::name_of(&cx.program, &object));
    let bounds = ranges.map(|ranges| shape(cx, ranges, rank)).transpose()?;
    if let Some(bounds) = &bounds {
        let count = bounds.len();
        ensure!(count == rank && rank > 0, span, "{name} has rank {rank}, but there are bounds for rank {count}");
    }
    let (cobounds, corank) = (coshape(cx, coranges)?, declared.corank());
    ensure!(
        cobounds.len() == corank,
        span,
        "{name} has corank {corank}, but there are cobounds for {}",
        cobounds.len()
    );
    let program = &cx.program;
    let (ty, len, array) = match model {
        AllocateSource::Declared => {
            let is_open = object.ty == Type::Unlimited
                || object.ty.derived().is_some_and(|id| program[id].is_abstract)
                || declared.has_deferred_len();
            ensure!(
                !is_open,
                span,
                "{name} needs a type, SOURCE= or MOLD=, since its declaration leaves its type or length open"
            );
            (object.ty, None, None)
        }
        AllocateSource::Type { ty, len } => {
            let agrees = (ty.is_character() && len.is_none()) == (declared.len == Some(CharLen::Assumed));
            ensure!(agrees, span, "the length in ALLOCATE must be `*` exactly if {name} has assumed length");
            (*ty, len.as_ref().and_then(Expr::as_i64), None)
        }
        AllocateSource::Source(value) | AllocateSource::Mold(value) => {
            (value.ty, value.len, Some(value).filter(|value| !value.is_scalar()))
        }
    };
    let (wanted, found) = (program.type_name(object.ty), program.type_name(ty));
    ensure!(program.accepts(object.ty, ty), span, "{name} is {wanted}, so it cannot be allocated as {found}");
    if let (Some(wanted), Some(found), AllocateSource::Type { .. }) = (object.len, len, model) {
        ensure!(
            wanted == found.max(0),
            span,
            "{name} has length {wanted}, so it cannot be allocated with length {found}"
        );
    }
    ensure!(rank == 0 || bounds.is_some() || array.is_some(), span, "{name} is an array, so it needs bounds");
    // MOLD= gives a shape only to an array that has no bounds of its own.
    if let Some(array) = array.filter(|_| matches!(model, AllocateSource::Source(_)) || (rank > 0 && bounds.is_none()))
    {
        let extent = |(lower, upper): &(Expr, Expr)| expr::trip_count(lower.as_i64(), upper.as_i64(), Some(1));
        let shape =
            bounds.as_ref().map_or(Shape::of_rank(rank), |bounds| Shape::Ranked(bounds.iter().map(extent).collect()));
        check::conforms(&shape, array, "SOURCE= or MOLD=")?;
    }
    ensure!(corank == 0 || !program.is_image_local(ty), span, "a coarray cannot be allocated as {found}");
    let adds_coarray = program.traits(ty).contains(Traits::COARRAY) && !matches!(model, AllocateSource::Declared);
    ensure!(!adds_coarray, span, "the type in ALLOCATE cannot have a coarray component");
    if let AllocateSource::Source(value) = model {
        let is_copyable = !constraints::holds_synchronizer(program, ty);
        ensure!(is_copyable, value.span, "SOURCE= cannot be or have an event or a lock");
        check::pure_copy(cx, value)?;
    }
    Ok(Allocation { object, bounds: bounds.unwrap_or_default(), lengths: Vec::new(), cobounds })
}

fn shape(cx: &mut Cx, ranges: &[ast::Arg], rank: usize) -> Result<Vec<(Expr, Expr)>> {
    let (mut shape, count) = (Vec::new(), (ranges.len() == 1).then_some(rank));
    for range in ranges {
        let (lower, upper) = match (&range.keyword, &range.value) {
            (None, ArgValue::Expr(upper)) => (vec![Expr::index(1, range.span)], upper),
            (None, ArgValue::Triplet(ast::Triplet { lower: Some(lower), upper: Some(upper), stride: None })) => {
                (bounds(cx, lower, count)?, &**upper)
            }
            _ => fail!(range.span, "the bounds in ALLOCATE have the form `upper` or `lower:upper`"),
        };
        let upper = bounds(cx, upper, count)?;
        let dimensions = lower.len().max(upper.len());
        let agree = [&lower, &upper].iter().all(|bounds| bounds.len() == 1 || bounds.len() == dimensions);
        ensure!(agree, range.span, "there must be as many lower bounds as upper bounds");
        shape.extend(lower.into_iter().cycle().zip(upper.into_iter().cycle()).take(dimensions));
    }
    Ok(shape)
}

pub(super) fn coshape(cx: &mut Cx, ranges: &[ast::Arg]) -> Result<Vec<(Expr, Expr)>> {
    let Some((last, leading)) = ranges.split_last() else { return Ok(Vec::new()) };
    let ArgValue::Star { lower } = &last.value else { fail!(last.span, "the last upper cobound must be `*`") };
    let lower = lower.as_ref().map_or(Ok(Expr::index(1, last.span)), |lower| expr::index(cx, lower))?;
    Ok(shape(cx, leading, leading.len())?.into_iter().chain([(lower.clone(), lower)]).collect())
}

/// No object may be, or be part of, another one; nor may the variables of STAT= and ERRMSG=.
fn check_independent(cx: &Cx, objects: &[&Expr], status: &Status) -> Result {
    for (position, object) in objects.iter().copied().chain(&status.stat).chain(&status.errmsg).enumerate() {
        let mut others = objects.iter().enumerate().filter(|&(other, _)| other != position);
        if let Some((_, other)) = others.find(|(_, other)| check::is_part_of(object, other)) {
            let name = check::name_of(&cx.program, other);
            fail!(object.span, "this depends on {name}, which the same statement allocates or deallocates");
        }
    }
    Ok(())
}

pub fn deallocate(cx: &mut Cx, sources: &[ast::Expr], options: &[(Ident, ast::Expr)]) -> Result<StmtKind> {
    let mut status = Status::default();
    options.iter().try_for_each(|(keyword, value)| status_option(cx, &mut status, keyword, value))?;
    let objects = sources.iter().map(|source| Ok(indirect(cx, source)?.0)).collect::<Result<Vec<_>>>()?;
    objects.iter().try_for_each(|object| check::pure_deallocation(cx, object))?;
    check_independent(cx, &objects.iter().collect::<Vec<_>>(), &status)?;
    Ok(StmtKind::Deallocate { objects, status: Box::new(status) })
}

pub fn nullify(cx: &mut Cx, sources: &[ast::Expr]) -> Result<StmtKind> {
    let mut pointer = |source: &ast::Expr| {
        check::local(source, "a pointer that is nullified")?;
        let pointer = expr::reference(cx, source)?;
        let name = || check::name_of(&cx.program, &pointer);
        ensure!(cx.program.is_pointer(&pointer), source.span, "{} is not a pointer", name());
        access::defined(cx, &pointer);
        check::associable(cx, &pointer)?;
        Ok(pointer)
    };
    sources.iter().map(&mut pointer).collect::<Result<_>>().map(StmtKind::Nullify)
}
