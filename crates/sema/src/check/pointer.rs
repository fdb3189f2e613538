//! What a pointer can be associated with (10.2.2.2).

use super::{
    describe, has_attribute, is_simply_contiguous, is_target, name_of, needs_explicit_interface, procedure_fits,
    pure_target,
};
use crate::tree::{Attrs, CharLen, ComponentRole, Expr, ExprKind, Object, Part, Program, Subscript, Type};
use crate::{Cx, Result, expr};

/// Checks the target of a pointer that is declared as `pointer`. A `null()` is given its characteristics.
pub fn pointer_target(cx: &Cx, pointer: &Object, target: Expr) -> Result<Expr> {
    if target.ty != Type::Null && !pointer.ty.is_procedure() && !target.ty.is_procedure() {
        let (wanted, found) = (pointer.rank(), target.rank());
        ensure!(wanted == found, target.span, "the target has rank {found}, but the pointer has rank {wanted}");
    }
    any_rank(cx, pointer, target)
}

/// As [`pointer_target`], for a pointer that is given both its bounds.
pub fn remapped_target(cx: &Cx, pointer: &Object, target: Expr) -> Result<Expr> {
    ensure!(!matches!(target.kind, ExprKind::Null), target.span, "bounds cannot be remapped onto `null()`");
    ensure!(
        target.rank() == 1 || (target.rank() > 1 && is_simply_contiguous(&cx.program, &target)),
        target.span,
        "the target of a bounds remapping must have rank 1 or be simply contiguous"
    );
    any_rank(cx, pointer, target)
}

fn any_rank(cx: &Cx, pointer: &Object, target: Expr) -> Result<Expr> {
    let (program, span) = (&cx.program, target.span);
    if target.ty == Type::Null {
        return Ok(expr::null(pointer.ty, pointer.array.shape(), span));
    }
    let name = || name_of(program, &target);
    if let Type::Procedure(wanted) = pointer.ty {
        let Type::Procedure(found) = target.ty else {
            fail!(span, "the target of a procedure pointer must be a procedure")
        };
        if let Err(why) = procedure_fits(program, wanted, &target, found) {
            fail!(span, "{} does not fit the procedure pointer: {why}", name());
        }
        let (a, b) = (&program[wanted], &program[found]);
        let explicit =
            Some(if a.is_explicit { a } else { b }).filter(|it| a.is_explicit != b.is_explicit && !it.is_elemental);
        if let Some(why) = explicit.and_then(|explicit| needs_explicit_interface(program, explicit)) {
            fail!(span, "both the pointer and its target need an explicit interface, since {why}");
        }
        return Ok(target);
    }
    let takes_any = target.ty == Type::Unlimited && pointer.ty.derived().is_some_and(|id| !program[id].is_extensible());
    ensure!(
        takes_any || program.accepts(pointer.ty, target.ty),
        span,
        "the target is {}, but the pointer is {}",
        describe(program, &target),
        program.type_name(pointer.ty)
    );
    if let Some((wanted, found)) = pointer.constant_len().zip(target.len) {
        ensure!(wanted == found, span, "the target has length {found}, but the pointer has length {wanted}");
    }
    if matches!(target.kind, ExprKind::Null) {
        return Ok(target);
    }
    expr::check_value(cx, &target)?;
    let has_vector = target.as_designator().is_some_and(|designator| designator.has_vector_subscript());
    ensure!(!has_vector, span, "the target of a pointer cannot have a vector subscript");
    ensure!(
        !is_scattered(program, &target),
        span,
        "pointing to a component that a LEN parameter sizes, across an array, is not supported"
    );
    expr::check_lengths(cx, pointer.lengths.iter().map(CharLen::constant), &target)?;
    ensure!(is_target(program, &target), span, "{} is neither a TARGET nor a POINTER", name());
    let is_protected = target
        .base_symbol()
        .is_some_and(|symbol| program.object(symbol).has(Attrs::PROTECTED) && !cx.is_within(program[symbol].scope));
    let is_pointed_to = has_attribute(program, &target, Attrs::POINTER);
    ensure!(!is_protected || is_pointed_to, span, "{} is PROTECTED, so only its module can point to it", name());
    ensure!(!pointer.has(Attrs::CONTIGUOUS) || !has_gaps(&target), span, "the target of a CONTIGUOUS pointer has gaps");
    pure_target(cx, &target)?;
    Ok(target)
}

/// Whether its elements are in separate blocks on the heap, so that no stride leads from one to the next.
pub fn is_scattered(program: &Program, target: &Expr) -> bool {
    let Some(designator) = target.as_designator() else { return false };
    let mut is_array = designator.symbol().is_some_and(|symbol| program.object(symbol).rank() > 0);
    let mut was_array = false;
    designator.parts.iter().any(|part| match part {
        Part::Subscripts(list) => {
            is_array = list.iter().any(|it| !matches!(it, Subscript::Index(_)));
            false
        }
        Part::Component(component) => {
            was_array |= std::mem::replace(&mut is_array, program[*component].object.rank() > 0);
            was_array && matches!(program[*component].role, ComponentRole::Automatic(_))
        }
        _ => false,
    })
}

/// Whether a section is sure not to be contiguous.
fn has_gaps(target: &Expr) -> bool {
    let mut parts = target.as_designator().into_iter().flat_map(|designator| &designator.parts);
    target.shape.extents().iter().all(|extent| extent.is_none_or(|extent| extent > 1))
        && parts.any(|part| matches!(part, Part::Subscripts(list) if list.iter().any(Subscript::has_stride)))
}
