//! The C descriptor (18.5), as gfortran's `ISO_Fortran_binding.h` lays it out. It exists only across BIND(C) calls.

use oxfort_ir::{self as ir, Expr, Order, Place};
use oxfort_sema::tree::{ArraySpec, MAX_RANK, Object, Type};

use crate::c_type;
use crate::context::Cx;
use crate::descriptor::type_code;
use crate::holder::{Holder, Length};
use crate::view::{Dim, View};

const ELEMENT_SIZE: u64 = 8;
const VERSION: u64 = 16;
const RANK: u64 = 20;
const ATTRIBUTE: u64 = 21;
const TYPE: u64 = 22;
const DIMENSIONS: u64 = 24;
/// Each dimension is a lower bound, an extent, and a stride in bytes.
const DIMENSION_SIZE: u64 = 24;
const EXTENT: u64 = 8;
const STRIDE: u64 = 16;

const CURRENT_VERSION: i32 = 1;

fn dimension(descriptor: &Place, number: Expr) -> Place {
    descriptor.clone().field(DIMENSIONS).nth(number, Expr::size(DIMENSION_SIZE))
}

fn new(cx: &mut Cx, rank: usize) -> Place {
    cx.ir.bytes(DIMENSIONS + DIMENSION_SIZE * rank as u64, 8).into()
}

fn set_header(cx: &mut Cx, descriptor: &Place, dummy: &Object, rank: Expr, ty: Expr) {
    let attribute = if dummy.is_pointer() {
        0
    } else if dummy.is_allocatable() {
        1
    } else {
        2
    };
    cx.ir.store(descriptor.clone().field(VERSION), Expr::i32(CURRENT_VERSION));
    cx.ir.store(descriptor.clone().field(RANK), rank.convert(ir::Type::I8));
    cx.ir.store(descriptor.clone().field(ATTRIBUTE), Expr::int(ir::Type::I8, attribute));
    cx.ir.store(descriptor.clone().field(TYPE), ty.convert(ir::Type::I16));
}

fn set_dimension(cx: &mut Cx, descriptor: &Place, number: Expr, dim: Dim, stride: Expr) {
    let entry = dimension(descriptor, number);
    cx.ir.store(entry.clone(), dim.lower);
    cx.ir.store(entry.clone().field(EXTENT), dim.extent);
    cx.ir.store(entry.field(STRIDE), stride);
}

/// A descriptor of `view`, for a dummy that is neither a pointer nor allocatable.
pub fn of_view(cx: &mut Cx, dummy: &Object, view: &View) -> Place {
    let mut view = view.clone();
    if matches!(dummy.array, ArraySpec::Explicit(_) | ArraySpec::AssumedSize { .. }) && view.rank() != dummy.rank() {
        let mut extents = vec![Expr::i64(1); dummy.rank()];
        extents[dummy.rank() - 1] = view.count();
        view = View::of_extents(view.element.clone(), view.place(), &extents);
    }
    let descriptor = new(cx, view.rank());
    set_header(cx, &descriptor, dummy, Expr::size(view.rank() as u64), c_type::of_element(cx.program, &view.element));
    cx.ir.store(descriptor.clone().field(0), view.address());
    cx.ir.store(descriptor.clone().field(ELEMENT_SIZE), view.element.size.clone());
    for (number, (extent, stride)) in (0..).zip(view.extents().into_iter().zip(view.strides())) {
        set_dimension(cx, &descriptor, Expr::i64(number), Dim { lower: Expr::i64(0), extent }, stride);
    }
    descriptor
}

fn rank_of(holder: &Holder) -> Expr {
    holder.rank.map_or_else(|| holder.descriptor().rank(), |rank| Expr::size(rank as u64))
}

/// A descriptor of what `holder` holds, filled in only if `exists`.
pub fn of_holder(cx: &mut Cx, dummy: &Object, holder: &Holder, exists: &Expr) -> Place {
    let descriptor = new(cx, holder.rank.unwrap_or(MAX_RANK));
    cx.when(exists.clone(), |cx| {
        let ty = c_type::of_element(cx.program, &holder.element(cx));
        set_header(cx, &descriptor, dummy, rank_of(holder), ty);
        write(cx, &descriptor, holder, dummy.is_indirect());
    });
    descriptor
}

/// Updates the address, the length and the shape in a C descriptor.
pub fn write(cx: &mut Cx, descriptor: &Place, holder: &Holder, keeps_bounds: bool) {
    let own = holder.descriptor();
    cx.ir.store(descriptor.clone().field(0), holder.address());
    cx.ir.store(descriptor.clone().field(ELEMENT_SIZE), holder.element(cx).size);
    if holder.rank == Some(0) {
        return;
    }
    cx.when(holder.exists(), |cx| {
        cx.count(rank_of(holder), Order::Sequential, |cx, number| {
            let dim = match keeps_bounds {
                true => own.dim(number.clone()),
                false => Dim { lower: Expr::i64(0), extent: own.signed_extent(number.clone()) },
            };
            set_dimension(cx, descriptor, number.clone(), dim, own.stride(number) * own.span());
        });
    });
}

/// The length of a character type, from its C descriptor.
pub fn length(descriptor: &Place, kind: u8) -> Expr {
    descriptor.clone().field(ELEMENT_SIZE).load(ir::Type::I64) / Expr::size(kind.into())
}

pub fn address(descriptor: &Place) -> Expr {
    descriptor.clone().field(0).load(ir::Type::Ptr)
}

/// Makes `holder` hold what a C descriptor describes.
pub fn read(cx: &mut Cx, descriptor: &Place, holder: &Holder) {
    cx.ir.store(holder.address_place(), address(descriptor));
    if let (Length::Deferred(len), Some(kind)) = (&holder.len, holder.ty.kind()) {
        cx.ir.store(len.clone(), length(descriptor, kind));
    }
    if holder.rank == Some(0) {
        return;
    }
    let own = holder.descriptor();
    let word = |place: Place| place.load(ir::Type::I64);
    let size = cx.ir.fix(word(descriptor.clone().field(ELEMENT_SIZE)));
    let rank = cx.ir.fix(descriptor.clone().field(RANK).load(ir::Type::I8).convert(ir::Type::I64));
    own.set_type(&mut cx.ir, size.clone(), rank.clone(), Expr::i64(type_code(holder.ty)));
    if holder.ty == Type::Assumed {
        c_type::describe(&mut cx.ir, &own, descriptor.clone().field(TYPE).load(ir::Type::I16).convert(ir::Type::I64));
    }
    cx.when(holder.exists(), |cx| {
        let (span, offset) = (cx.ir.mutable(size.max(Expr::i64(1))), cx.ir.mutable(Expr::i64(0)));
        cx.count(rank.clone(), Order::Sequential, |cx, number| {
            let is_odd = (word(dimension(descriptor, number).field(STRIDE)) % cx.ir.get(span)).differs(Expr::i64(0));
            cx.when(is_odd, |cx| cx.ir.store(span, Expr::i64(1)));
        });
        cx.count(rank, Order::Sequential, |cx, number| {
            let entry = dimension(descriptor, number.clone());
            let is_other = descriptor.clone().field(ATTRIBUTE).load(ir::Type::I8).equals(Expr::int(ir::Type::I8, 2));
            let lower = is_other.select(Expr::i64(1), word(entry.clone()));
            let dim = Dim { lower, extent: word(entry.clone().field(EXTENT)) };
            let stride = cx.ir.fix(word(entry.field(STRIDE)) / cx.ir.get(span));
            own.set_dimension(&mut cx.ir, number, &dim, stride.clone());
            cx.ir.store(offset, cx.ir.get(offset) - dim.lower * stride);
        });
        let (offset, span) = (cx.ir.get(offset), cx.ir.get(span));
        own.set_spacing(&mut cx.ir, offset, span);
    });
}
