//! What the declarations along a designator say of the whole.

use crate::tree::{ArraySpec, Attrs, Expr, ExprKind, Object, Part, Program, Subscript};

/// Whether it names the whole of an assumed-size array.
pub fn is_assumed_size(program: &Program, expr: &Expr) -> bool {
    program.declaration(expr).is_some_and(|object| matches!(object.array, ArraySpec::AssumedSize { .. }))
}

/// Whether a designator, or an object that it is part of, has any of `attrs`.
pub fn has_attribute(program: &Program, expr: &Expr, attrs: Attrs) -> bool {
    expr.as_designator().is_some_and(|designator| program.objects_along(designator).any(|object| object.has(attrs)))
}

/// Whether `inner` is written as `outer`, perhaps followed by more parts.
pub fn is_part_of(inner: &Expr, outer: &Expr) -> bool {
    let both = inner.as_designator().zip(outer.as_designator());
    both.is_some_and(|(inner, outer)| inner.base == outer.base && inner.parts.starts_with(&outer.parts))
}

/// Whether a pointer can be associated with it.
pub fn is_target(program: &Program, expr: &Expr) -> bool {
    match expr.as_designator() {
        Some(it) => !it.has_vector_subscript() && has_attribute(program, expr, Attrs::POINTER | Attrs::TARGET),
        None => program.is_pointer(expr),
    }
}

/// Whether its form shows that it is contiguous (9.5.4). A scalar is.
pub fn is_simply_contiguous(program: &Program, expr: &Expr) -> bool {
    let is_contiguous = |object: &Object| {
        object.has(Attrs::CONTIGUOUS | Attrs::ALLOCATABLE)
            || matches!(object.array, ArraySpec::Explicit(_) | ArraySpec::AssumedSize { .. })
    };
    let designator = match &expr.kind {
        _ if expr.is_scalar() => return true,
        ExprKind::Designator(designator) => designator,
        _ => return !program.is_pointer(expr) || program.declaration(expr).is_some_and(is_contiguous),
    };
    let is_last_contiguous = program.objects_along(designator).next_back().is_some_and(is_contiguous);
    match designator.parts.last() {
        None | Some(Part::Component(_)) => is_last_contiguous,
        Some(Part::Subscripts(subscripts)) => {
            let is_whole = |it: &Subscript| matches!(it, Subscript::Triplet { lower: None, upper: None, stride: None });
            let rank = subscripts.iter().rposition(|it| !matches!(it, Subscript::Index(_)));
            let has_unit_stride = |it: &Subscript| matches!(it, Subscript::Triplet { stride, .. } if stride.as_ref().is_none_or(|it| it.as_i64() == Some(1)));
            is_last_contiguous
                && rank
                    .is_some_and(|last| subscripts[..last].iter().all(is_whole) && has_unit_stride(&subscripts[last]))
        }
        Some(_) => false,
    }
}
