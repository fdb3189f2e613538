//! Association, allocation and C addresses.

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::tree::{self, ExprKind, Shape, Type};

use super::arguments::{Args, define, integer, maybe, operand, or_default};
use crate::call::direct;
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::Holder;
use crate::value::{Scalar, Value};
use crate::view::{Dim, View};
use crate::{coarray, expr, memory};

pub fn associated(cx: &mut Cx, args: Args) -> Expr {
    let (pointer, target) = (args.get(0), args.optional(1));
    if pointer.kind == ExprKind::Null || target.is_some_and(|target| target.kind == ExprKind::Null) {
        return Expr::bool(false);
    }
    if pointer.ty.is_procedure() {
        let address = expr::number(cx, pointer);
        let is_same = target.map_or(Expr::bool(true), |target| expr::number(cx, target).equals(address.clone()));
        return !address.is_null() & is_same;
    }
    let holder = designator::holder(cx, pointer);
    let Some(target) = target else { return holder.exists() };
    let is_present = target.as_symbol().and_then(|_| designator::presence(cx, target)).unwrap_or(Expr::bool(true));
    let compare = |cx: &mut Cx| match designator::entity(cx, target) {
        Entity::Holder(other) => {
            other.exists().select(is_same_storage(cx, &holder, &other.view(cx)), Expr::bool(false))
        }
        entity => {
            let view = entity.view(cx);
            is_same_storage(cx, &holder, &view)
        }
    };
    cx.choose(holder.exists() & is_present, compare, |_| holder.exists())
}

/// Whether an associated pointer has the same elements as `target`, in the same order, and they take up storage.
fn is_same_storage(cx: &Cx, pointer: &Holder, target: &View) -> Expr {
    let (view, same_rank) = match pointer.rank {
        Some(_) => (pointer.view(cx), Expr::bool(true)),
        None => {
            let (descriptor, data) = (pointer.descriptor(), pointer.address().pointee());
            let same_rank = descriptor.rank().equals(Expr::size(target.rank() as u64));
            (descriptor.view(pointer.element(cx), data, target.rank(), pointer.spacing), same_rank)
        }
    };
    let mut is_same = view.address().equals(target.address()) & view.count().gt(Expr::i64(0));
    if view.ty().is_character() {
        is_same = is_same & view.length().gt(Expr::i64(0));
    }
    let strides = view.strides().into_iter().zip(target.strides());
    for ((a, b), (stride, other)) in view.extents().into_iter().zip(target.extents()).zip(strides) {
        is_same = is_same & a.clone().equals(b) & (stride.equals(other) | a.equals(Expr::i64(1)));
    }
    same_rank.select(is_same, Expr::bool(false))
}

/// FROM is emptied first, since it may be a part of TO.
pub fn move_alloc(cx: &mut Cx, args: Args) {
    let [from, to] = [0, 1].map(|position| designator::holder(cx, args.get(position)).pinned(cx));
    let object = cx.program.declaration(args.get(0)).expect("the argument is allocatable");
    let moving = Holder::temporary(cx, object, object.rank(), None);
    moving.copy_from(cx, &from);
    let cobounds = coarray::load(cx, &from, object.corank());
    from.nullify(cx);
    to.deallocate(cx);
    to.copy_from(cx, &moving);
    coarray::store(cx, &to, cobounds);
    define(cx, args.named("stat"), Expr::i64(0));
}

/// The address of a procedure, or of a variable's first element.
pub fn address(cx: &mut Cx, arg: &tree::Expr) -> Expr {
    if arg.ty.is_procedure() {
        expr::number(cx, arg)
    } else if arg.shape == Shape::AssumedRank {
        designator::holder(cx, arg).address()
    } else {
        designator::view(cx, arg).address()
    }
}

/// C_LOC or C_FUNLOC.
pub fn c_address(cx: &mut Cx, arg: &tree::Expr, ty: Type) -> Value {
    let (address, result) = (address(cx, arg), memory::temporary(cx, &Element::of(cx.program, ty, None), &[]));
    cx.ir.store(result.place(), address);
    Value::load(result)
}

/// The address in a C_PTR or a C_FUNPTR.
fn held_address(pointer: Scalar) -> Expr {
    pointer.view().place().load(ir::Type::Ptr)
}

pub fn c_associated(cx: &mut Cx, args: Args) -> Expr {
    let first = held_address(expr::scalar(cx, args.get(0)));
    let is_same = args.optional(1).map_or(Expr::bool(true), |second| {
        let (second, is_present) = maybe(cx, second);
        is_present.select(held_address(second.into_scalar()).equals(first.clone()), Expr::bool(true))
    });
    !first.is_null() & is_same
}

/// C_F_POINTER or C_F_PROCPOINTER.
pub fn from_c(cx: &mut Cx, args: Args) {
    let address = held_address(expr::scalar(cx, args.get(0)));
    let (address, pointer) = (cx.ir.fix(address), designator::holder(cx, args.get(1)));
    let Some(shape) = args.optional(2) else { return cx.ir.store(pointer.address_place(), address) };
    let (shape, lower) = (operand(cx, shape), or_default(cx, args.optional(3), integer(1)));
    let dim = |number| {
        let [lower, extent] = [&lower, &shape].map(|values| values.at(cx, &[Expr::i64(number)]).index());
        Dim { lower, extent: extent.max(Expr::i64(0)) }.fixed(&mut cx.ir)
    };
    let dims = (0..args.get(1).rank() as i64).map(dim).collect();
    let element = pointer.element(cx).fixed(&mut cx.ir);
    pointer.associate(cx, &View::contiguous(element, address.pointee(), dims));
}

/// C_F_STRPOINTER. The string ends at a NUL, or with the characters that may be looked at.
pub fn string_from_c(cx: &mut Cx, args: Args) {
    let (address, size) = match expr::value(cx, args.get(0)) {
        Value::Scalar(pointer) => (held_address(pointer), Expr::i64(0)),
        array => {
            let view = memory::materialize(cx, &array);
            (view.address(), view.count())
        }
    };
    let limit = or_default(cx, args.optional(2), Scalar::Number(Type::INDEX, size).into()).into_scalar().index();
    let len = direct::pure_value(&mut cx.ir, "strnlen", vec![address.clone(), limit], ir::Type::I64);
    designator::holder(cx, args.get(1)).associate(cx, &View::string(1, address.pointee(), len));
}
