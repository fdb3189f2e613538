//! Puts values into memory. Temporaries last to the end of the current block, which is usually the statement.

use oxfort_ir::{self as ir, Block, Expr, Order, Place, VarId};

use crate::context::Cx;
use crate::derived::{self, Finalize, lengths};
use crate::element::{Element, number_type};
use crate::value::{Scalar, Value};
use crate::view::{Dim, View, product};
use crate::{assign, descriptor};

/// Up to this many bytes, a temporary of constant size is a plain variable.
const SMALL: i128 = 512;

/// `bytes` bytes with no value yet.
pub fn buffer(cx: &mut Cx, bytes: Expr) -> Place {
    match bytes.as_int() {
        Some(size @ 0..=SMALL) => cx.ir.bytes(size.max(1) as u64, 16).into(),
        _ => cx.ir.temporary(bytes).into(),
    }
}

/// A contiguous array, or with no extents a scalar, with no value yet.
pub fn temporary(cx: &mut Cx, element: &Element, extents: &[Expr]) -> View {
    let element = element.fixed(&mut cx.ir);
    let extents: Vec<_> = extents.iter().map(|extent| cx.ir.fix(extent.clone())).collect();
    let place = match number_type(element.ty) {
        Some(ty) if extents.is_empty() => cx.ir.scalar(ty).into(),
        _ => buffer(cx, lengths::stored_count(cx, element.ty, extents.iter().cloned()) * element.size.clone()),
    };
    lengths::own_model(cx, View::of_extents(element, place, &extents))
}

/// The size of an object whose bounds the program gives, or more than can be allocated where that would overflow.
pub fn requested_bytes(cx: &Cx, element: &Element, dims: &[Dim]) -> Expr {
    let factors = || dims.iter().map(|dim| dim.extent.clone()).chain([element.size.clone()]);
    let known = factors().filter_map(|factor| factor.as_int()).fold(1_i64, |all, it| all.saturating_mul(it as i64));
    let bytes = match &Vec::from_iter(factors().filter(|factor| factor.as_int().is_none()))[..] {
        [] => Expr::i64(known),
        [_] if known <= 1 => product(factors()),
        [unknown] => unknown.clone().min(Expr::i64(i64::MAX / known)) * Expr::i64(known),
        _ => {
            let real = |value: f64| Expr::number(ir::Type::F64, value);
            let estimate = factors().fold(real(1.0), |bytes, factor| bytes * factor.convert(ir::Type::F64));
            estimate.lt(real(2_f64.powi(62))).select(product(factors()), Expr::i64(i64::MAX))
        }
    };
    if cx.program.has_lengths(element.ty) { bytes.max(element.size.clone()) } else { bytes }
}

/// A contiguous copy of `value`, allocatable components included, that nothing else refers to.
pub fn copy(cx: &mut Cx, value: &Value) -> View {
    let view = temporary(cx, &value.element(), value.extents());
    assign::construct(cx, &view, value);
    cx.defer(|cx| derived::destroy(cx, &view, &Finalize::NO));
    view
}

/// `value` in memory, with strides: where it is already, or else in a temporary.
pub fn materialize(cx: &mut Cx, value: &Value) -> View {
    value.view().cloned().unwrap_or_else(|| copy(cx, value))
}

/// `scalar` in memory.
pub fn spill(cx: &mut Cx, scalar: Scalar) -> View {
    materialize(cx, &scalar.into())
}

/// `value` in contiguous memory, to be read. It is copied only if it turns out not to be contiguous.
pub fn contiguous(cx: &mut Cx, value: &Value) -> View {
    let view = materialize(cx, value);
    pack(cx, &view, Need::Contiguous, Access::Read).0
}

/// The variable `view` in contiguous memory. If that takes a copy, it is copied back at the end of the block.
pub fn contiguous_variable(cx: &mut Cx, view: &View) -> View {
    let (packed, copy_back) = pack(cx, view, Need::Contiguous, Access::Unknown);
    cx.ir.defer(copy_back);
    packed
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Contiguous,
    /// Strides that are whole numbers of elements.
    ElementStrides,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Update,
    /// Perhaps the values are only replaced.
    Unknown,
}

/// `view` itself if it meets `need` at run time, else a shallow copy; and the statements that copy it back.
pub fn pack(cx: &mut Cx, view: &View, need: Need, access: Access) -> (View, Block) {
    let suits = |view: &View| match need {
        Need::ElementStrides if !view.is_scattered() => descriptor::has_element_strides(view),
        _ => view.is_contiguous(),
    };
    if suits(view).as_int() == Some(1) {
        return (view.clone(), Block::new());
    }
    let view = view.pinned(&mut cx.ir);
    let suits = cx.ir.fix(suits(&view));
    let place = buffer(cx, suits.clone().select(Expr::i64(0), view.bytes()));
    let copy = View::contiguous(view.element.clone(), place, view.dims.clone());
    cx.when(!suits.clone(), |cx| {
        if access == Access::Unknown && cx.options.watched && cx.frame.region.is_none() {
            cx.for_each(&view.extents(), Order::Sequential, |cx, at| {
                cx.ir.call("oxf_check_excuse", vec![view.at(at).address(), view.element.size.clone()])
            });
        }
        move_bits(cx, &copy, &view)
    });
    let copy_back = match access {
        Access::Read => Block::new(),
        Access::Update | Access::Unknown => cx.block(|cx| cx.when(!suits.clone(), |cx| move_bits(cx, &view, &copy))),
    };
    let place = cx.ir.fix(suits.clone().select(view.address(), copy.address())).deref();
    let packed = match need {
        Need::Contiguous => View::contiguous(view.element.clone(), place, view.dims.clone()),
        Need::ElementStrides => {
            let size = &view.element.size;
            let stride = |(own, dense): (Expr, Expr)| {
                cx.ir.fix(suits.clone().select(own, dense) / size.clone().max(Expr::i64(1))) * size.clone()
            };
            let strides = view.strides().into_iter().zip(copy.strides()).map(stride).collect();
            View::strided(view.element.clone(), place, view.dims.clone(), strides, false)
        }
    };
    (packed, copy_back)
}

/// Copies the bytes of each element, between views of one shape that do not overlap.
pub fn move_bits(cx: &mut Cx, to: &View, from: &View) {
    let dense = |view: &View| view.is_contiguous().as_int() == Some(1);
    if to.rank() > 0 && dense(to) && dense(from) && to.element.size == from.element.size {
        return cx.ir.copy(to.place(), from.place(), to.bytes());
    }
    cx.for_each(&to.extents(), Order::Independent, |cx, indices| {
        let (to, from) = (to.at(indices), from.at(indices));
        match number_type(to.ty()) {
            Some(ty) => cx.ir.store(to.place(), from.place().load(ty)),
            None => cx.ir.copy(to.place(), from.place(), to.element.size),
        }
    });
}

/// New storage on the heap. The program stops if there is no room.
pub fn allocate(cx: &mut Cx, element: Element, dims: Vec<Dim>) -> View {
    let bytes = lengths::stored_count(cx, element.ty, dims.iter().map(|dim| dim.extent.clone())) * element.size.clone();
    let address = cx.ir.call_value("oxf_allocate_or_stop", vec![bytes], ir::Type::Ptr);
    let storage = View::contiguous(element, fresh(cx, address), dims);
    lengths::own_model(cx, storage)
}

/// The storage at `address`, to which nothing else refers yet.
pub fn fresh(cx: &mut Cx, address: Expr) -> Place {
    let var = cx.ir.module.reference();
    cx.ir.emit(ir::Stmt::Bind(var, address));
    var.into()
}

/// Bytes on the heap that grow as they are appended to, until the end of the current block.
#[derive(Clone, Copy)]
pub struct List {
    data: VarId,
    used: VarId,
    capacity: VarId,
}

impl List {
    pub fn new(cx: &mut Cx) -> List {
        let capacity = Expr::i64(256);
        let data = cx.ir.call_value("oxf_allocate_or_stop", vec![capacity.clone()], ir::Type::Ptr);
        let [data, used, capacity] = [data, Expr::i64(0), capacity].map(|value| cx.ir.mutable(value));
        cx.defer(|cx| cx.ir.call("free", vec![cx.ir.get(data)]));
        List { data, used, capacity }
    }

    /// The first byte. It moves when the list grows.
    pub fn start(self, cx: &Cx) -> Expr {
        cx.ir.get(self.data)
    }

    /// The number of bytes.
    pub fn used(self, cx: &Cx) -> Expr {
        cx.ir.get(self.used)
    }

    /// Appends `bytes` bytes with no value yet. The place is good until the next are appended.
    pub fn append(self, cx: &mut Cx, bytes: Expr) -> Place {
        let before = cx.ir.fix(self.used(cx));
        cx.ir.store(self.used, before.clone() + bytes);
        cx.when(self.used(cx).gt(cx.ir.get(self.capacity)), |cx| {
            cx.ir.store(self.capacity, self.used(cx) * Expr::i64(2));
            // A GPU has no `realloc`.
            let moved = cx.ir.call_value("oxf_allocate_or_stop", vec![cx.ir.get(self.capacity)], ir::Type::Ptr);
            cx.ir.copy(moved.clone().deref(), self.start(cx).deref(), before.clone());
            cx.ir.call("free", vec![self.start(cx)]);
            cx.ir.store(self.data, moved);
        });
        cx.ir.fix(self.start(cx).offset(before)).deref()
    }
}

/// Sets each of `bytes` bytes at `to` to `byte`.
pub fn fill(cx: &mut Cx, to: Place, byte: i128, bytes: Expr) {
    cx.ir.emit(ir::Stmt::Fill { to, byte: Expr::int(ir::Type::I8, byte), bytes });
}

/// Undefined storage with the type, shape and bounds of `model`.
pub fn temporary_like(cx: &mut Cx, model: &View) -> View {
    let place = temporary(cx, &model.element, &model.extents()).place();
    View::contiguous(model.element.clone(), place, model.dims.clone())
}
