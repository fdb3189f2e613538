//! Assignment, pointer assignment and WHERE (10.2).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ArgValue};

use super::all;
use crate::intrinsics::Intrinsic;
use crate::tree::{Expr, ExprKind, PointerAssign, PointerBounds, Shape, Stmt, StmtKind, Type, Where};
use crate::{Cx, Error, Result, access, call, check, expr, lint, names, salvage};

pub fn statement(cx: &mut Cx, target: &ast::Expr, value: &ast::Expr, span: Span) -> Result<StmtKind> {
    if cx.is_pure() {
        check::local(target, "a variable that a pure procedure defines")?;
    }
    let (mut target, mut value) = (expr::reference(cx, target)?, expr::analyze(cx, value)?);
    check::variable(cx, &target)?;
    // A defined assignment cannot take what an intrinsic one between intrinsic types does (15.4.3.4.3).
    let is_intrinsic = target.ty.is_intrinsic()
        && expr::is_assignable(&cx.program, target.ty, value.ty)
        && (value.is_scalar() || value.rank() == target.rank());
    if !is_intrinsic {
        match call::assignment(cx, target, value, span)? {
            Ok(call) => return Ok(StmtKind::Call(call)),
            Err(mut operands) => (value, target) = (operands.remove(1), operands.remove(0)),
        }
    }
    access::defined(cx, &target);
    check::definable(cx, &target)?;
    expr::check_value(cx, &target)?;
    lint::assignment(cx, &value, target.ty, target.len);
    let value = expr::assigned(cx, value, target.ty)?;
    expr::check_lengths(cx, expr::known_lengths(cx, &target), &value)?;
    let is_transfer = matches!(&value.kind, ExprKind::Intrinsic(call) if call.intrinsic == Intrinsic::Transfer);
    match check::conforms(&target.shape, &value, "the value") {
        // Code that is written once for several kinds has such a statement for each, and executes the one that fits.
        Err(Error::New(error)) if is_transfer && value.rank() == target.rank() => cx.warn(error.span, error.message),
        checked => checked?,
    }
    if target.ty.is_polymorphic() {
        let is_allocatable = cx.program.is_allocatable(&target);
        ensure!(is_allocatable, target.span, "a polymorphic variable must be allocatable to be assigned to");
        ensure!(cx.program.corank(&target) == 0, target.span, "a polymorphic coarray cannot be assigned to");
    }
    if !target.ty.is_intrinsic() {
        let is_shared = ["event_type", "lock_type"].iter().any(|name| cx.program.is_intrinsic_derived(target.ty, name));
        ensure!(!is_shared, target.span, "an event or a lock cannot be assigned to");
        let is_abstract = matches!(target.ty, Type::Derived(id) if cx.program[id].is_abstract);
        ensure!(!is_abstract, target.span, "a parent component of abstract type cannot be assigned to");
        check::pure_copy(cx, &value)?;
        check::pure_deallocation(cx, &target)?;
    }
    Ok(StmtKind::Assign { target, value })
}

pub fn pointer(cx: &mut Cx, source: &ast::Expr, target: &ast::Expr) -> Result<StmtKind> {
    let (name, ranges) = match &source.kind {
        ast::ExprKind::Apply { base, args } if !args.is_empty() => (&**base, &args[..]),
        _ => (source, &[][..]),
    };
    check::local(source, "a pointer that is assigned to")?;
    check::local(target, "the target of a pointer")?;
    let pointer = expr::reference(cx, name)?;
    let object = cx.program.declaration(&pointer).filter(|object| object.is_pointer()).cloned();
    let Some(object) = object else { fail!(name.span, "{} is not a pointer", check::name_of(&cx.program, &pointer)) };
    access::defined(cx, &pointer);
    check::associable(cx, &pointer)?;
    ensure!(pointer.shape != Shape::AssumedRank, name.span, "a pointer of assumed rank cannot be assigned to");
    let bounds = pointer_bounds(cx, ranges, pointer.rank(), source.span)?;
    let target = match target.as_ident().filter(|_| object.ty.is_procedure()) {
        // As in gfortran, the name of an intrinsic needs no INTRINSIC statement here.
        Some(name) if Intrinsic::lookup(&name.name).is_some() && names::lookup(cx, &name)?.is_none() => {
            let intrinsic = names::applied(cx, &name, false)?;
            expr::named(cx, intrinsic, name.span)?
        }
        _ => expr::analyze(cx, target)?,
    };
    let target = match &bounds {
        PointerBounds::Remap(bounds) => {
            let extent = |(lower, upper): &(Expr, Expr)| expr::trip_count(lower.as_i64(), upper.as_i64(), Some(1));
            let size = Shape::Ranked(bounds.iter().map(extent).collect()).size();
            if let Some((needed, available)) = size.zip(target.shape.size()).filter(|_| !target.is_scalar()) {
                ensure!(
                    needed <= available,
                    target.span,
                    "the target has {available} elements, but {needed} are needed"
                );
            }
            check::remapped_target(cx, &object, target)?
        }
        _ => check::pointer_target(cx, &object, target)?,
    };
    Ok(StmtKind::PointerAssign(Box::new(PointerAssign { pointer, bounds, target })))
}

fn pointer_bounds(cx: &mut Cx, ranges: &[ast::Arg], rank: usize, span: Span) -> Result<PointerBounds> {
    if ranges.is_empty() {
        return Ok(PointerBounds::OfTarget);
    }
    let (mut lowers, mut uppers) = (Vec::new(), Vec::new());
    for range in ranges {
        let ArgValue::Triplet(ast::Triplet { lower: Some(lower), upper, stride: None }) = &range.value else {
            fail!(range.span, "the bounds of a pointer have the form `lower:` or `lower:upper`")
        };
        let count = (ranges.len() == 1).then_some(rank);
        lowers.extend(bounds(cx, lower, count)?);
        uppers.extend(upper.as_ref().map(|upper| bounds(cx, upper, count)).transpose()?.into_iter().flatten());
    }
    ensure!(lowers.len() == rank, span, "the pointer has rank {rank}, but there are bounds for rank {}", lowers.len());
    ensure!(uppers.is_empty() || uppers.len() == rank, span, "either all upper bounds must be given, or none");
    Ok(if uppers.is_empty() {
        PointerBounds::Lower(lowers)
    } else {
        PointerBounds::Remap(lowers.into_iter().zip(uppers).collect())
    })
}

/// One bound or, where one range may stand for all `rank` dimensions, the elements of an array of bounds.
pub fn bounds(cx: &mut Cx, source: &ast::Expr, rank: Option<usize>) -> Result<Vec<Expr>> {
    let value = expr::integers(cx, source)?;
    if value.is_scalar() || rank.is_none() {
        expr::check_scalar(cx, &value, true, "an integer")?;
        return Ok(vec![value]);
    }
    expr::elements(cx, &value, None)
}

/// A WHERE statement or construct. `outer` is the shape of an enclosing one's mask.
pub fn masked(cx: &mut Cx, sources: &[ast::WhereArm], outer: Option<&Shape>) -> Result<StmtKind> {
    let (mut arms, mut otherwise, mut shape) = (Vec::new(), Vec::new(), outer.cloned());
    for arm in sources {
        let mask = arm.mask.as_ref().map(|source| cx.attempt(|cx| mask(cx, source, shape.as_ref())));
        if let (Some(Some(mask)), None) = (&mask, &shape) {
            shape = Some(mask.shape.clone());
        }
        let mut statement = |source: &ast::Stmt| {
            let references = cx.program.references.len();
            let kind = cx.attempt(|cx| masked_statement(cx, source, shape.as_ref()));
            if kind.is_none() {
                salvage::statement(cx, source, references);
            }
            Some(Stmt { kind: kind?, span: source.span })
        };
        let body = arm.body.iter().filter_map(&mut statement).collect();
        match mask {
            Some(mask) => arms.push(mask.map(|mask| (mask, body))),
            None => otherwise = body,
        }
    }
    Ok(StmtKind::Where(Where { arms: all(arms)?, otherwise }))
}

fn mask(cx: &mut Cx, source: &ast::Expr, shape: Option<&Shape>) -> Result<Expr> {
    let mask = expr::value(cx, source)?;
    ensure!(mask.ty.is_logical() && !mask.is_scalar(), source.span, "the mask of WHERE must be a logical array");
    shape.map_or(Ok(()), |shape| check::conforms(shape, &mask, "this mask"))?;
    Ok(mask)
}

fn masked_statement(cx: &mut Cx, source: &ast::Stmt, shape: Option<&Shape>) -> Result<StmtKind> {
    let kind = match &source.kind {
        ast::StmtKind::Where(arms) => return masked(cx, arms, shape),
        ast::StmtKind::Assignment { target, value } => statement(cx, target, value, source.span)?,
        _ => fail!(source.span, "this statement cannot be inside WHERE"),
    };
    let target = match &kind {
        StmtKind::Assign { target, .. } => Some(target),
        StmtKind::Call(call) if cx.program[call.interface].is_elemental => call.args[0].expr(),
        _ => fail!(source.span, "a defined assignment inside WHERE must be elemental"),
    };
    let (target, shape) = target.zip(shape).ok_or(Error::Reported)?;
    ensure!(!target.is_scalar(), target.span, "a variable that is assigned to inside WHERE must be an array");
    check::conforms(shape, target, "to go with the mask, this variable")?;
    Ok(kind)
}
