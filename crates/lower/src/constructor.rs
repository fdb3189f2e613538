//! Array constructors and structure constructors.

use oxfort_ir::{Expr, VarId};
use oxfort_sema::tree::{self, ArrayConstructor, ArrayItem, ExprKind, LoopControl, PointerBounds, Type};

use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::designator::{self, Entity, trips};
use crate::element::{Element, ir_type, number_type};
use crate::holder::Holder;
use crate::memory::{self, List};
use crate::value::{Array, Value};
use crate::view::{View, product};
use crate::{assign, checks, expr, procedure, stmt};

pub fn array(cx: &mut Cx, whole: &tree::Expr, constructor: &ArrayConstructor) -> Array {
    if let [ArrayItem::ImpliedDo { control, items }] = &constructor.items[..]
        && let [ArrayItem::Value(item)] = &items[..]
        && item.is_scalar()
        && number_type(item.ty).is_some()
        && !item.any(|part| matches!(part.kind, ExprKind::Call(_) | ExprKind::Intrinsic(_)))
    {
        return tabulated(cx, control, item);
    }
    let len = match &constructor.len {
        Some(len) => Some(expr::index(cx, len).max(Expr::i64(0))),
        None => whole.len.map(Expr::i64),
    };
    let element = (len.is_some() || !whole.ty.is_character()).then(|| Element::of(cx.program, whole.ty, len));
    let mut element = element.map(|element| element.fixed(&mut cx.ir));
    if !constructor.lengths.is_empty() {
        let lengths = constructor.lengths.iter().map(|length| expr::index(cx, length)).collect();
        element = element.map(|element| derived::lengths::modelled(cx, element, lengths));
    }
    let plain =
        constructor.items.iter().map(|item| if let ArrayItem::Value(value) = item { Some(value) } else { None });
    let is_typed = constructor.len.is_some();
    let view = match (plain.collect::<Option<Vec<_>>>(), whole.shape.size(), element) {
        (_, Some(count), Some(element)) if count > 0 || !cx.program.has_lengths(whole.ty) => {
            let view = memory::temporary(cx, &element, &[Expr::i64(count)]);
            let mut position = Position::Known(0);
            place_items(cx, &constructor.items, &view, &mut position, is_typed);
            view
        }
        (Some(items), _, element) if !items.is_empty() => joined(cx, &items, element, is_typed),
        (_, _, element) => grown(cx, whole.ty, &constructor.items, element, is_typed),
    };
    cx.defer(|cx| derived::destroy(cx, &view, &Finalize::NO));
    Array::stored(view)
}

/// `[(item, i = ...)]`, as a function of the position.
fn tabulated(cx: &mut Cx, control: &LoopControl, item: &tree::Expr) -> Array {
    let [first, last, step] = stmt::bounds(cx, control);
    let extent = trips(first.clone(), last, step.clone());
    let (variable, item) = (control.variable, item.clone());
    Array::computed(cx, Element::number(item.ty), vec![extent], move |cx, indices| {
        let ty = cx.program.object(variable).ty;
        let value = (first.clone() + indices[0].clone() * step.clone()).convert(ir_type(ty));
        cx.shadowing(&[variable], |cx| {
            cx.bind(variable, Entity::Number(ty, value));
            expr::scalar(cx, &item)
        })
    })
}

/// How many elements have been placed.
enum Position {
    Known(i64),
    Counted(VarId),
}

/// Fills an array whose size is known.
fn place_items(cx: &mut Cx, items: &[ArrayItem], view: &View, position: &mut Position, is_typed: bool) {
    for item in items {
        let size = if let ArrayItem::Value(value) = item { value.shape.size() } else { None };
        if let (Position::Known(known), None) = (&position, size) {
            *position = Position::Counted(cx.ir.mutable(Expr::i64(*known)));
        }
        cx.nested(|cx| match item {
            ArrayItem::ImpliedDo { control, items } => {
                implied_do(cx, control, |cx| place_items(cx, items, view, position, is_typed))
            }
            ArrayItem::Value(value) => {
                let value = expr::value(cx, value);
                check_length(cx, &view.element, &value, is_typed);
                match position {
                    Position::Known(known) => {
                        place(cx, view, Expr::i64(*known), &value);
                        *known += size.unwrap_or(0);
                    }
                    Position::Counted(counter) => {
                        let start = cx.ir.fix(cx.ir.get(*counter));
                        let end = place(cx, view, start, &value);
                        cx.ir.store(*counter, end);
                    }
                }
            }
        });
    }
}

/// Only a type-spec lets the items differ in length.
fn check_length(cx: &mut Cx, element: &Element, item: &Value, is_typed: bool) {
    if !is_typed {
        checks::lengths(cx, element, &item.element(), "the items of the array constructor");
    }
}

/// Puts `value` into `view` from position `start`, and gives the position after it.
fn place(cx: &mut Cx, view: &View, start: Expr, value: &Value) -> Expr {
    let first = view.at(std::slice::from_ref(&start)).place();
    let target = View::of_extents(view.element.clone(), first, value.extents());
    assign::construct(cx, &target, value);
    start + target.count()
}

fn implied_do(cx: &mut Cx, control: &LoopControl, body: impl FnOnce(&mut Cx)) {
    cx.shadowing(&[control.variable], |cx| {
        procedure::declare_local(cx, control.variable);
        stmt::counted(cx, control, body);
    });
}

/// Items with no implied DO among them tell their sizes before they are placed.
fn joined(cx: &mut Cx, items: &[&tree::Expr], element: Option<Element>, is_typed: bool) -> View {
    let values: Vec<_> = items.iter().map(|item| expr::value(cx, item).fixed(cx)).collect();
    let mut element = element.unwrap_or_else(|| values[0].element());
    element.model = element.model.or(values[0].element().model);
    values.iter().for_each(|value| check_length(cx, &element, value, is_typed));
    let count = values.iter().fold(Expr::i64(0), |count, value| cx.ir.fix(count + product(value.extents().to_vec())));
    let view = memory::temporary(cx, &element, &[count]);
    values.iter().fold(Expr::i64(0), |start, value| {
        let end = place(cx, &view, start, value);
        cx.ir.fix(end)
    });
    view
}

/// The general case: the size, and perhaps the length, show only as the items are evaluated.
fn grown(cx: &mut Cx, ty: Type, items: &[ArrayItem], element: Option<Element>, is_typed: bool) -> View {
    struct Growing {
        list: List,
        count: VarId,
        element: Element,
        /// Where the first item's length goes, if no length is known.
        len: Option<VarId>,
        is_typed: bool,
    }

    fn append(cx: &mut Cx, growing: &Growing, items: &[ArrayItem]) {
        for item in items {
            cx.nested(|cx| match item {
                ArrayItem::ImpliedDo { control, items } => implied_do(cx, control, |cx| append(cx, growing, items)),
                ArrayItem::Value(value) => {
                    let value = expr::value(cx, value);
                    let before = cx.ir.get(growing.count);
                    if let Some(len) = growing.len {
                        cx.when(before.clone().equals(Expr::i64(0)), |cx| cx.ir.store(len, value.element().length()));
                    }
                    check_length(cx, &growing.element, &value, growing.is_typed);
                    let count = product(value.extents().to_vec());
                    let place = growing.list.append(cx, count.clone() * growing.element.size.clone());
                    assign::construct(cx, &View::of_extents(growing.element.clone(), place, value.extents()), &value);
                    cx.ir.store(growing.count, before + count);
                }
            });
        }
    }

    let len = element.is_none().then(|| cx.ir.mutable(Expr::i64(0)));
    let element = element.unwrap_or_else(|| Element::of(cx.program, ty, len.map(|len| cx.ir.get(len))));
    let growing = Growing { count: cx.ir.mutable(Expr::i64(0)), list: List::new(cx), element, len, is_typed };
    append(cx, &growing, items);
    if cx.program.has_lengths(ty) {
        growing.list.append(cx, growing.element.size.clone());
    }
    let data = memory::fresh(cx, growing.list.start(cx));
    let view = View::of_extents(growing.element, data, &[cx.ir.get(growing.count)]).pinned(&mut cx.ir);
    derived::lengths::own_model(cx, view)
}

/// A new structure, which owns copies of the values of its allocatable components.
pub fn structure(cx: &mut Cx, ty: Type, values: &[tree::Expr]) -> View {
    let program = cx.program;
    let view = memory::temporary(cx, &Element::of(program, ty, None), &[]);
    let components = &program[ty.derived().expect("the type is derived")].components;
    for (component, value) in components.iter().zip(values) {
        match derived::new_component(cx, &view, component) {
            Entity::Holder(holder) => set_holder(cx, &holder, value),
            _ if value.kind == ExprKind::Null => {}
            entity => {
                let (target, value) = (entity.view(cx), expr::value(cx, value));
                assign::construct(cx, &target, &value);
            }
        }
    }
    cx.defer(|cx| derived::destroy(cx, &view, &Finalize::NO));
    view
}

/// Gives a new pointer or allocatable component its first value.
pub fn set_holder(cx: &mut Cx, holder: &Holder, value: &tree::Expr) {
    holder.clear(cx);
    if value.kind == ExprKind::Null || value.as_constant() == Some(&oxfort_sema::constant::Constant::Null) {
        return;
    }
    if !holder.is_allocatable {
        return stmt::point(cx, holder, value, &PointerBounds::OfTarget);
    }
    let operand = expr::unconverted(value);
    let (exists, operand) = if cx.program.is_allocatable(operand) {
        let source = designator::holder(cx, operand);
        let view = source.view(cx);
        (source.exists(), Value::load(if operand.as_designator().is_some() { view } else { view.rebased() }))
    } else {
        (Expr::bool(true), expr::value(cx, operand))
    };
    cx.when(exists, |cx| {
        let dims = assign::dims_of(&operand);
        let value = expr::reconverted(cx, value, operand);
        let copy = assign::allocate_copy(cx, holder, &value, dims);
        holder.associate(cx, &copy);
    });
}
