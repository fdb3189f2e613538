//! Intrinsic assignment (10.2.1.3).

use oxfort_ir::{self as ir, Dimension, Expr, Order, Source, Stmt};
use oxfort_sema::tree::{self, ExprKind, Type};

use crate::context::Cx;
use crate::derived::{self, Finalize, table};
use crate::designator::{self, Entity};
use crate::element::{Element, number_type};
use crate::holder::{Holder, Length};
use crate::value::{Array, Scalar, Value, common_extents};
use crate::view::{Dim, View};
use crate::{checks, expr, memory, overlap, string};

/// An assignment statement.
pub fn statement(cx: &mut Cx, target: &tree::Expr, source: &tree::Expr) {
    if string::assign_joined(cx, target, source) || crate::call::assign_result(cx, target, source) {
        return;
    }
    let program = cx.program;
    let is_result = matches!(&source.kind, ExprKind::Call(call) if !program[call.interface].is_elemental);
    let is_own = (is_result && !program.is_pointer(source) && !derived::may_finalize(program, source.ty))
        || matches!(source.kind, ExprKind::Structure(_));
    let can_move = is_own && source.ty == target.ty && !derived::has_defined_assignment(program, target.ty);
    if !program.is_allocatable(target) || conforms_by_form(program, target, source) {
        let value = expr::value(cx, source);
        let target = designator::view(cx, target);
        return match value.view() {
            Some(own) if can_move && own.rank() == target.rank() && derived::needs_destruction(program, own.ty()) => {
                take_over(cx, &target, own)
            }
            _ => to_view(cx, &target, &value),
        };
    }
    if can_move && program.declaration(source).is_some_and(tree::Object::is_allocatable) {
        let (result, holder) = (designator::holder(cx, source), designator::holder(cx, target).pinned(cx));
        return from_allocatable_result(cx, &holder, &result);
    }
    if is_result && source.ty.is_polymorphic() && target.ty.is_polymorphic() && !program.is_pointer(source) {
        // A result that was never allocated has no dynamic type. As in gfortran, the variable is left with none either.
        let (result, holder) = (designator::holder(cx, source), designator::holder(cx, target).pinned(cx));
        let value = Value::load(result.view(cx).rebased());
        let assign = |cx: &mut Cx| reallocating(cx, holder.clone(), value.clone(), dims_of(&value), false);
        return cx.if_else(result.exists(), assign, |cx| holder.deallocate(cx));
    }
    let value = expr::value(cx, expr::unconverted(source));
    let dims = dims_of(&value);
    let value = expr::reconverted(cx, source, value);
    let holder = designator::holder(cx, target);
    reallocating(cx, holder, value, dims, overlap::may_read(program, source, target));
}

/// Assigns to a variable, which is reallocated as needed if it is allocatable.
pub fn variable(cx: &mut Cx, target: &tree::Expr, value: Value) {
    match designator::entity(cx, target) {
        Entity::Holder(holder) if holder.is_allocatable => {
            reallocating(cx, holder, value.clone(), dims_of(&value), true)
        }
        entity => {
            let target = entity.view(cx);
            to_view(cx, &target, &value);
        }
    }
}

/// Stores a number or a `Bool` in a numeric or logical scalar variable, converted to its type.
pub fn number(cx: &mut Cx, target: &tree::Expr, value: Expr) {
    let place = designator::view(cx, target).place();
    cx.ir.store(place, Scalar::number(target.ty, value).expr());
}

/// Assigns to an object that has a value already. The two may overlap.
pub fn to_view(cx: &mut Cx, target: &View, value: &Value) {
    masked(cx, target, value, None);
}

/// Assigns to the elements for which `mask` is true.
pub fn masked(cx: &mut Cx, target: &View, value: &Value, mask: Option<&Array>) {
    checks::conformance(cx, &target.extents(), value.extents());
    if !is_plain(cx, target.ty()) {
        return by_way_of_copy(cx, target, value, mask);
    }
    let value = match value {
        Value::Scalar(scalar) if target.rank() == 0 => return store(cx, target, scalar),
        Value::Scalar(Scalar::Stored(_)) => {
            let copy = memory::temporary(cx, &target.element, &[]);
            construct(cx, &copy, value);
            Value::load(copy)
        }
        // An operation must not be performed if no element is selected (10.2.3.2).
        _ if mask.is_some() => value.clone(),
        _ => value.clone().fixed(cx),
    };
    let extents = common_extents([&target.extents()[..], value.extents()]);
    let (dimensions, indices) = iteration_space(cx, &extents);
    let mask = mask.map(|mask| match cx.capture(|cx| mask.at(cx, &indices).condition()) {
        (statements, condition) if statements.is_empty() => condition,
        _ => Scalar::load(memory::copy(cx, &mask.clone().into()).at(&indices)).condition(),
    });
    forall(cx, dimensions, mask, &target.element, |cx| (target.at(&indices), value.at(cx, &indices)));
}

/// Whether assigning a value of this type only copies its bytes.
pub fn is_plain(cx: &Cx, ty: Type) -> bool {
    !derived::needs_destruction(cx.program, ty) && !derived::has_defined_assignment(cx.program, ty)
}

/// The dimensions of an [`ir::Forall`], and its indices.
pub fn iteration_space(cx: &mut Cx, extents: &[Expr]) -> (Vec<Dimension>, Vec<Expr>) {
    let dimension = |extent: &Expr| {
        let index = cx.ir.module.scalar(ir::Type::I64);
        (Dimension { index, extent: extent.clone() }, cx.ir.get(index))
    };
    extents.iter().map(dimension).unzip()
}

/// Emits an [`ir::Forall`] for a plain type. `each` gives an element of the target, and its new value.
pub fn forall(
    cx: &mut Cx,
    dimensions: Vec<Dimension>,
    mask: Option<Expr>,
    element: &Element,
    each: impl FnOnce(&mut Cx) -> (View, Scalar),
) {
    let mut target = None;
    let each = |cx: &mut Cx| {
        let (view, scalar) = each(cx);
        target = Some(view.place());
        scalar
    };
    let (compute, source) = match number_type(element.ty) {
        Some(ty) => cx.capture(|cx| Source::Value(cx.scoped(|cx| each(cx).expr().convert(ty)))),
        None => stored_source(cx, element, each),
    };
    let target = target.expect("the element was lowered");
    cx.ir.emit(Stmt::Forall(Box::new(ir::Forall { dimensions, mask, compute, target, source })));
}

/// A value that needs statements or padding goes through a buffer, which outlives its temporaries.
fn stored_source(cx: &mut Cx, element: &Element, each: impl FnOnce(&mut Cx) -> Scalar) -> (ir::Block, Source) {
    let size = element.size.clone();
    let buffer = cx.ir.module.reference();
    let (fill, direct) = cx.capture(|cx| {
        let scalar = each(cx);
        store(cx, &View::scalar(element.clone(), buffer.into()), &scalar);
        (scalar.element().size == size).then(|| scalar.view().place())
    });
    match direct {
        Some(place) if matches!(fill[..], [Stmt::Copy { .. } | Stmt::Store(..)]) => {
            (Vec::new(), Source::Bytes(place, size))
        }
        _ => {
            let compute = cx.block(|cx| {
                cx.ir.emit(Stmt::Temporary(buffer, size.clone()));
                cx.ir.nest(fill);
            });
            (compute, Source::Bytes(buffer.into(), size))
        }
    }
}

/// Copies a scalar's own bytes, cutting or padding a string.
fn store(cx: &mut Cx, target: &View, value: &Scalar) {
    match value {
        Scalar::Number(_, value) => {
            cx.ir.store(target.place(), value.clone().convert(number_type(target.ty()).unwrap_or(value.ty())));
        }
        Scalar::Stored(text) if target.ty().is_character() => string::assign(cx, target, text),
        Scalar::Stored(source) => cx.ir.copy(target.place(), source.place(), target.element.size.clone()),
    }
}

/// Gives new storage its first value, with its own copies of allocatable components. The two do not overlap.
pub fn construct(cx: &mut Cx, target: &View, value: &Value) {
    let element = value.element();
    let target = &if target.ty().is_polymorphic() { target.clone().narrowed(element.clone()) } else { target.clone() };
    match value.view() {
        Some(source) if source.rank() > 0 && element.size == target.element.size && element.ty == target.ty() => {
            memory::move_bits(cx, target, source);
            derived::duplicate(cx, target);
        }
        _ => {
            let value = if target.rank() > 0 { value.clone().fixed(cx) } else { value.clone() };
            cx.for_each(&target.extents(), Order::Independent, |cx, indices| {
                let (target, value) = (target.at(indices), value.at(cx, indices));
                store(cx, &target, &value);
                derived::duplicate(cx, &target);
            });
        }
    }
}

/// The value is copied whole before the variable is finalised, since the variable may own it.
fn by_way_of_copy(cx: &mut Cx, target: &View, value: &Value, mask: Option<&Array>) {
    let target = target.pinned(&mut cx.ir);
    let extents = target.extents();
    let copy = memory::temporary(cx, &target.element, &extents);
    let is_defined = derived::has_defined_assignment(cx.program, target.ty()) && !target.ty().is_polymorphic();
    let replace = |cx: &mut Cx, target: &View, copy: &View| {
        if is_defined {
            derived::assign_components(cx, target, copy);
            derived::destroy(cx, copy, &Finalize::NO);
        } else {
            derived::destroy(cx, target, &Finalize::YES);
            memory::move_bits(cx, target, copy);
        }
    };
    let Some(mask) = mask else {
        construct(cx, &copy, value);
        return replace(cx, &target, &copy);
    };
    let mask = memory::copy(cx, &mask.clone().into());
    cx.for_each(&extents, Order::Sequential, |cx, at| {
        cx.when(Scalar::load(mask.at(at)).condition(), |cx| {
            let element = value.at(cx, at);
            construct(cx, &copy.at(at), &element.into());
        });
    });
    cx.for_each(&extents, Order::Sequential, |cx, at| {
        cx.when(Scalar::load(mask.at(at)).condition(), |cx| replace(cx, &target.at(at), &copy.at(at)));
    });
}

/// Moves a contiguous temporary into `target`, leaving it nothing to release.
fn take_over(cx: &mut Cx, target: &View, temporary: &View) {
    let target = target.pinned(&mut cx.ir);
    derived::destroy(cx, &target, &Finalize::YES);
    memory::move_bits(cx, &target, temporary);
    memory::fill(cx, temporary.place(), 0, temporary.bytes());
}

/// Whether the form of an assignment to an allocatable shows that it never reallocates.
fn conforms_by_form(program: &tree::Program, target: &tree::Expr, source: &tree::Expr) -> bool {
    fn has_operand(expr: &tree::Expr, operand: &tree::Expr) -> bool {
        match &expr.kind {
            ExprKind::Paren(inner) | ExprKind::Unary(_, inner) | ExprKind::Convert(inner) => {
                has_operand(inner, operand)
            }
            ExprKind::Binary(_, left, right) => has_operand(left, operand) || has_operand(right, operand),
            _ => expr == operand,
        }
    }
    let is_deferred = program.declaration(target).is_some_and(|object| object.has_deferred_len());
    let is_rigid = !is_deferred && !target.ty.is_polymorphic();
    is_rigid && ((source.is_scalar() && !target.is_scalar()) || has_operand(source, target))
}

/// The bounds that an allocatable takes from a value.
pub fn dims_of(value: &Value) -> Vec<Dim> {
    match value.view() {
        Some(view) => view.dims.clone(),
        None => value.extents().iter().cloned().map(Dim::of_extent).collect(),
    }
}

/// The type that `holder` takes on from a value of type `given`.
pub fn element_for(cx: &mut Cx, holder: &Holder, given: &Element) -> Element {
    let adapts = holder.ty.is_polymorphic() || matches!(holder.len, Length::Deferred(_));
    if adapts { given.clone() } else { Element { model: given.model.clone(), ..holder.element(cx) } }.fixed(&mut cx.ir)
}

/// A copy of `value` on the heap, fit for `holder` but not yet given to it.
pub fn allocate_copy(cx: &mut Cx, holder: &Holder, value: &Value, dims: Vec<Dim>) -> View {
    let element = element_for(cx, holder, &value.element());
    let dims = dims.iter().map(|dim| dim.fixed(&mut cx.ir)).collect();
    let copy = memory::allocate(cx, element, dims);
    construct(cx, &copy, value);
    copy
}

/// Whether an allocatable can take a value as it is.
fn fits(cx: &mut Cx, holder: &Holder, element: &Element, extents: &[Expr]) -> Expr {
    let current = holder.view(cx);
    let mut same = Expr::bool(true);
    for (own, wanted) in current.extents().into_iter().zip(extents) {
        same = same & own.equals(wanted.clone());
    }
    if cx.program.has_lengths(holder.ty) {
        // Assigning to no elements would leave the LEN parameters as they were.
        same = same & current.count().differs(Expr::i64(0));
    }
    if let Some(own) = current.element.table.clone() {
        same = same & own.equals(table::of_element(cx, element));
    }
    if holder.ty == Type::Unlimited || matches!(holder.len, Length::Deferred(_)) {
        same = same & current.length().equals(element.len.clone().unwrap_or(Expr::i64(1)));
    }
    holder.exists().select(same, Expr::bool(false))
}

/// Assigns to an allocatable, which takes the bounds `dims` if it is allocated anew.
fn reallocating(cx: &mut Cx, holder: Holder, value: Value, dims: Vec<Dim>, may_overlap: bool) {
    let holder = holder.pinned(cx);
    let value = value.fixed(cx);
    let current = holder.view(cx);
    let dims = if dims.is_empty() { current.dims.clone() } else { dims };
    let extents: Vec<_> = dims.iter().map(|dim| dim.extent.clone()).collect();
    let fits = fits(cx, &holder, &value.element(), &extents);
    let is_defined = derived::has_defined_assignment(cx.program, holder.ty) && !holder.ty.is_polymorphic();
    if !is_defined && (may_overlap || !is_plain(cx, holder.ty)) {
        let replace = |cx: &mut Cx| {
            let copy = allocate_copy(cx, &holder, &value, dims);
            holder.deallocate(cx);
            holder.associate(cx, &copy);
        };
        return cx.if_else(fits, |cx| to_view(cx, &current, &value), replace);
    }
    let value = if may_overlap { Value::load(memory::copy(cx, &value)) } else { value };
    cx.when(!fits, |cx| {
        let element = element_for(cx, &holder, &value.element());
        let dims = dims.iter().map(|dim| dim.fixed(&mut cx.ir)).collect();
        holder.deallocate(cx);
        let storage = memory::allocate(cx, element, dims);
        derived::initialize_like(cx, &storage, &value);
        holder.associate(cx, &storage);
    });
    to_view(cx, &current, &value);
}

/// An allocatable that does not fit a function's allocatable result takes its storage.
fn from_allocatable_result(cx: &mut Cx, holder: &Holder, result: &Holder) {
    let source = result.view(cx).rebased();
    if source.rank() != holder.rank.unwrap_or(0) || matches!(holder.len, Length::Fixed(_)) {
        return reallocating(cx, holder.clone(), Value::load(source.clone()), source.dims, false);
    }
    let fits = result.exists() & fits(cx, holder, &source.element, &source.extents());
    let take = |cx: &mut Cx| {
        holder.deallocate(cx);
        holder.associate(cx, &source);
        result.nullify(cx);
    };
    cx.if_else(fits, |cx| to_view(cx, &holder.view(cx), &Value::load(source.clone())), take);
}
