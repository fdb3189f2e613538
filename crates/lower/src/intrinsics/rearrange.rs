//! Functions that rearrange the elements of arrays, and TRANSFER.

use oxfort_ir::{Expr, Op, Order};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree;

use super::arguments::{Args, choose, conforming_or, lasting, maybe, operand, put, stored};
use super::{character, list};
use crate::context::Cx;
use crate::element::{Element, number_type};
use crate::value::{Array, Scalar, Value};
use crate::view::{View, product};
use crate::{checks, expr, memory};

pub fn transpose(cx: &mut Cx, args: Args) -> Value {
    let matrix = operand(cx, args.get(0)).into_array();
    let swapped = |pair: &[Expr]| vec![pair[1].clone(), pair[0].clone()];
    let (element, extents) = (matrix.element.clone(), swapped(&matrix.extents));
    Array::computed(cx, element, extents, move |cx, indices| matrix.at(cx, &swapped(indices))).into()
}

/// The source is computed once, not for each copy.
pub fn spread(cx: &mut Cx, args: Args) -> Value {
    let source = match operand(cx, args.get(0)) {
        array @ Value::Array(_) => stored(cx, &array),
        scalar => scalar,
    };
    let dim = args.dim_of(cx, Expr::size(source.extents().len() as u64 + 1)).expect("the argument is required");
    let extents = list::with(source.extents(), &dim, &expr::index(cx, args.get(2)).max(Expr::i64(0)));
    Array::computed(cx, source.element(), extents, move |cx, indices| source.at(cx, &list::without(indices, &dim)))
        .into()
}

/// CSHIFT or EOSHIFT.
pub fn shift(cx: &mut Cx, args: Args) -> Value {
    let array = operand(cx, args.get(0));
    let array = lasting(cx, array).into_array();
    let (element, extents) = (array.element.clone(), array.extents.clone());
    let dim = args.dim_of(cx, Expr::size(extents.len() as u64)).unwrap_or(Expr::i64(0));
    let lines = list::without(&extents, &dim);
    let extent = cx.ir.fix(list::get(&extents, &dim));
    let boundary = (args.intrinsic() == I::Eoshift).then(|| boundary(cx, args.optional(2), &element, &lines));

    // A circular shift is brought into the range of the indices; another, to where nothing overflows.
    let (is_circular, n) = (boundary.is_none(), extent.clone());
    let normalized = move |cx: &mut Cx, shift: Expr| {
        if !is_circular {
            return cx.ir.fix(shift.min(n.clone()).max(-n.clone()));
        }
        let rest = cx.ir.fix(shift % n.clone().max(Expr::i64(1)));
        cx.ir.fix(rest.clone().lt(Expr::i64(0)).select(rest.clone() + n.clone(), rest))
    };
    let shifts = operand(cx, args.get(1));
    checks::conformance(cx, &lines, shifts.extents());
    let uniform = shifts.extents().is_empty().then(|| normalized(cx, shifts.clone().into_scalar().index()));

    Value::Array(Array::computed(cx, element, extents, move |cx, indices| {
        let (line, index) = (list::without(indices, &dim), list::get(indices, &dim));
        // An index stands three times in the next, so it would grow with each shift of a shift.
        let index = if matches!(index, Expr::Op(Op::Select, ..)) { cx.ir.fix(index) } else { index };
        let shift = uniform.clone().unwrap_or_else(|| {
            let shift = shifts.at(cx, &line).index();
            normalized(cx, shift)
        });
        let (moved, is_before_end) = (index.clone() + shift.clone(), index.clone().lt(extent.clone() - shift.clone()));
        let source = |cx: &mut Cx, index: Expr| array.at(cx, &list::with(&line, &dim, &index));
        match &boundary {
            None => source(cx, is_before_end.select(moved.clone(), moved - extent.clone())),
            Some(boundary) => {
                let is_inside = is_before_end & index.ge(-shift);
                choose(cx, &array.element, is_inside, |cx| source(cx, moved), |cx| boundary.at(cx, &line))
            }
        }
    }))
}

fn boundary(cx: &mut Cx, given: Option<&tree::Expr>, element: &Element, lines: &[Expr]) -> Value {
    let default = match number_type(element.ty) {
        Some(ty) => Scalar::Number(element.ty, Expr::zero(ty)).into(),
        None if element.ty.is_character() => Value::load(character::blanks(cx, element)),
        None => {
            let given = operand(cx, given.expect("an array of derived type has a boundary"));
            checks::conformance(cx, lines, given.extents());
            return lasting(cx, given);
        }
    };
    match given.map(|given| maybe(cx, given)) {
        Some((value, present)) if present.as_int() == Some(1) => {
            checks::conformance(cx, lines, value.extents());
            lasting(cx, value)
        }
        _ => conforming_or(cx, given, lines, default),
    }
}

/// The elements of an array in array element order, as an array of rank 1.
fn flattened(cx: &mut Cx, array: Value) -> Value {
    if array.extents().len() == 1 {
        return lasting(cx, array);
    }
    let view = memory::contiguous(cx, &array);
    Value::load(View::of_extents(view.element.clone(), view.place(), &[view.count()]))
}

pub fn reshape(cx: &mut Cx, args: Args, result: &tree::Expr) -> Value {
    let source = operand(cx, args.get(0));
    let source = flattened(cx, source).into_array();
    let numbers = || (0..result.rank() as i64).map(Expr::i64);
    let item = |cx: &mut Cx, vector: &Value, number: Expr| {
        let value = vector.at(cx, &[number]).index();
        cx.ir.fix(value)
    };
    let extents: Vec<_> = match result.shape.constant() {
        Some(extents) => extents.into_iter().map(Expr::i64).collect(),
        None => {
            let shape = operand(cx, args.get(1));
            numbers().map(|number| item(cx, &shape, number).max(Expr::i64(0))).collect()
        }
    };
    let pad = args.optional(2).map(|pad| maybe(cx, pad).0).map(|pad| flattened(cx, pad).into_array());
    let order: Vec<_> = match args.optional(3) {
        None => numbers().collect(),
        Some(order) if let Some(order) = order.as_constant() => {
            order.elements().map(|dim| Expr::i64(dim.as_i64().unwrap_or(1) - 1)).collect()
        }
        Some(order) => {
            let (order, is_present) = maybe(cx, order);
            let dim = |number: Expr| {
                let dim = cx.choose(
                    is_present.clone(),
                    |cx| item(cx, &order, number.clone()) - Expr::i64(1),
                    |_| number.clone(),
                );
                cx.ir.fix(dim)
            };
            numbers().map(dim).collect()
        }
    };
    let is_listed =
        |number: Expr| order.iter().fold(Expr::bool(false), |is, dim| is | dim.clone().equals(number.clone()));
    let is_permutation = numbers().fold(Expr::bool(true), |all, number| all & is_listed(number));
    checks::forbid(cx, !is_permutation, "ORDER is not a permutation of the dimensions", &[]);
    let (size, padding) = (product(extents.iter().cloned()), pad.as_ref().map_or(Expr::i64(0), Array::count));
    let is_short = source.count().lt(size.clone()) & padding.equals(Expr::i64(0));
    checks::forbid(cx, is_short, "RESHAPE needs {} elements, but SOURCE has {}", &[size, source.count()]);
    let factors: Vec<_> = order.iter().map(|dim| cx.ir.fix(list::get(&extents, dim))).collect();
    Value::Array(Array::computed(cx, source.element.clone(), extents, move |cx, indices| {
        let digits = order.iter().zip(&factors);
        let position =
            digits.rfold(Expr::i64(0), |rest, (dim, extent)| rest * extent.clone() + list::get(indices, dim));
        let Some(pad) = &pad else { return source.at(cx, &[position]) };
        let position = cx.ir.fix(position);
        let padding = |cx: &mut Cx| pad.at(cx, &[(position.clone() - source.count()) % pad.count()]);
        let inside = |cx: &mut Cx| source.at(cx, std::slice::from_ref(&position));
        choose(cx, &source.element, position.clone().lt(source.count()), inside, padding)
    }))
}

pub fn pack(cx: &mut Cx, args: Args) -> Value {
    let (array, mask) = (operand(cx, args.get(0)), operand(cx, args.get(1)));
    checks::conformance(cx, array.extents(), mask.extents());
    // Copying every element and then counting only the chosen ones takes no branch that could be mispredicted.
    let is_at_hand = array.view().is_some_and(|view| number_type(view.ty()).is_some());
    let array = lasting(cx, array).into_array();
    let vector = args.optional(2).map(|vector| {
        let (vector, is_given) = maybe(cx, vector);
        (lasting(cx, vector).into_array(), is_given)
    });
    let least = vector.as_ref().map_or(Expr::i64(0), |(vector, _)| vector.count());
    let room = memory::temporary(cx, &array.element, &[array.count().max(least.clone())]);
    let next = cx.ir.mutable(Expr::i64(0));
    let append = |cx: &mut Cx, from: &Array, indices: &[Expr]| {
        let value = from.at(cx, indices);
        put(cx, &room.at(&[cx.ir.get(next)]), &value);
        cx.ir.store(next, cx.ir.get(next) + Expr::i64(1));
    };
    cx.for_each(&array.extents, Order::Sequential, |cx, indices| {
        let is_selected = mask.at(cx, indices).condition();
        if !is_at_hand {
            return cx.when(is_selected, |cx| append(cx, &array, indices));
        }
        let (position, value) = (cx.ir.fix(cx.ir.get(next)), array.at(cx, indices));
        put(cx, &room.at(std::slice::from_ref(&position)), &value);
        cx.ir.store(next, position + is_selected.convert(oxfort_ir::Type::I64));
    });
    if let Some((vector, is_given)) = vector {
        let packed = cx.ir.fix(cx.ir.get(next));
        let is_short = is_given & least.clone().lt(packed.clone());
        checks::forbid(cx, is_short, "PACK chooses {} elements, but VECTOR has {}", &[packed.clone(), least.clone()]);
        cx.count(least - packed.clone(), Order::Sequential, |cx, index| append(cx, &vector, &[packed + index]));
    }
    let size = cx.ir.fix(cx.ir.get(next));
    let element = Element { model: array.element.model.clone(), ..room.element.clone() };
    Value::load(View::of_extents(element, room.place(), &[size]))
}

pub fn unpack(cx: &mut Cx, args: Args) -> Value {
    let [vector, mask, field] = [0, 1, 2].map(|position| {
        let value = operand(cx, args.get(position));
        lasting(cx, value)
    });
    checks::conformance(cx, mask.extents(), field.extents());
    let result = memory::temporary(cx, &vector.element(), mask.extents());
    let next = cx.ir.mutable(Expr::i64(0));
    cx.for_each(mask.extents(), Order::Sequential, |cx, indices| {
        let fill = |cx: &mut Cx, from: &Value, at: &[Expr]| {
            let value = from.at(cx, at);
            put(cx, &result.at(indices), &value);
        };
        let from_vector = |cx: &mut Cx| {
            let size = vector.extents()[0].clone();
            checks::forbid(
                cx,
                cx.ir.get(next).ge(size.clone()),
                "UNPACK needs more elements than the {} of VECTOR",
                &[size],
            );
            fill(cx, &vector, &[cx.ir.get(next)]);
            cx.ir.store(next, cx.ir.get(next) + Expr::i64(1));
        };
        let is_selected = mask.at(cx, indices).condition();
        cx.if_else(is_selected, from_vector, |cx| fill(cx, &field, indices));
    });
    Value::load(result)
}

pub fn transfer(cx: &mut Cx, args: Args, result: &tree::Expr) -> Value {
    let source = expr::value(cx, args.get(0));
    let is_word = |ty| number_type(ty).filter(|ty| (ty.is_integer() || ty.is_real()) && ty.size() <= 8);
    if let (Value::Scalar(Scalar::Number(from, value)), Some(to)) = (&source, is_word(result.ty))
        && result.is_scalar()
        && is_word(*from).is_some_and(|from| from.size() == to.size())
    {
        return Scalar::Number(result.ty, value.clone().cast(Op::Bitcast, to)).into();
    }
    let source = memory::contiguous(cx, &source);
    let is_static = !result.ty.is_polymorphic() && (result.len.is_some() || !result.ty.is_character());
    let element = if is_static {
        Element::of(cx.program, result.ty, result.len.map(Expr::i64))
    } else {
        expr::value(cx, args.get(1)).element().fixed(&mut cx.ir)
    };
    let each = element.size.clone().max(Expr::i64(1));
    let extents = match args.optional(2) {
        Some(size) => vec![expr::index(cx, size).max(Expr::i64(0))],
        None if result.is_scalar() => Vec::new(),
        None => vec![(source.bytes() + each.clone() - Expr::i64(1)) / each],
    };
    let copy = memory::temporary(cx, &element, &extents);
    cx.ir.copy(copy.place(), source.place(), copy.bytes().min(source.bytes()));
    Value::load(copy)
}
