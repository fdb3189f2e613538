//! Contiguity, where the rank shows only at run time.

use oxfort_ir::{Block, Expr, Order};
use oxfort_sema::tree::{Layout, MAX_RANK, Type};

use crate::context::Cx;
use crate::descriptor::Descriptor;
use crate::holder::Holder;
use crate::memory::{self, Access};

/// Whether the array is contiguous, and the bytes of its elements.
pub fn density(cx: &mut Cx, descriptor: &Descriptor) -> (Expr, Expr) {
    let (bytes, is_dense) = (cx.ir.mutable(descriptor.element_size()), cx.ir.mutable(Expr::bool(true)));
    cx.count(descriptor.rank(), Order::Sequential, |cx, dim| {
        let (extent, stride) = (descriptor.signed_extent(dim.clone()), descriptor.stride(dim) * descriptor.span());
        let follows = stride.equals(cx.ir.get(bytes)) | extent.clone().equals(Expr::i64(1));
        cx.ir.store(is_dense, cx.ir.get(is_dense) & follows);
        cx.ir.store(bytes, cx.ir.get(bytes) * extent.max(Expr::i64(0)));
    });
    (cx.ir.get(is_dense) | cx.ir.get(bytes).equals(Expr::i64(0)), cx.ir.get(bytes))
}

/// Makes a holder of the compiler's own describe a shallow copy of its data, if that exists and is not contiguous.
/// Gives the statements that copy it back.
pub fn pack(cx: &mut Cx, holder: &Holder, exists: &Expr, access: Access) -> Block {
    let descriptor = holder.descriptor();
    let needed = cx.choose(
        exists.clone(),
        |cx| {
            if let Type::Derived(_) = holder.ty {
                // The actual argument may have an extended type.
                let size = holder.element(cx).size;
                descriptor.set_type(&mut cx.ir, size, descriptor.rank(), descriptor.type_code());
            }
            let (is_dense, bytes) = density(cx, &descriptor);
            is_dense.select(Expr::i64(0), bytes)
        },
        |_| Expr::i64(0),
    );
    let needed = cx.ir.fix(needed);
    let (copy, is_copied) = (memory::buffer(cx, needed.clone()), needed.clone().gt(Expr::i64(0)));
    let original = Descriptor(cx.ir.bytes(Layout::descriptor(MAX_RANK).size, 8).into());
    let transfer = |cx: &mut Cx, is_back: bool| {
        let size = original.element_size();
        cx.count(needed.clone() / size.clone(), Order::Sequential, |cx, position| {
            let scattered = original.address().offset(distance(cx, &original, position.clone())).deref();
            let dense = copy.clone().address().offset(position * size.clone()).deref();
            let (to, from) = if is_back { (scattered, dense) } else { (dense, scattered) };
            cx.ir.copy(to, from, size.clone());
        });
    };
    cx.when(is_copied.clone(), |cx| {
        cx.ir.copy(original.0.clone(), descriptor.0.clone(), descriptor.size());
        transfer(cx, false);
        let (stride, offset) = (cx.ir.mutable(Expr::i64(1)), cx.ir.mutable(Expr::i64(0)));
        cx.count(original.rank(), Order::Sequential, |cx, number| {
            let (dim, step) = (original.dim(number.clone()), cx.ir.get(stride));
            descriptor.set_dimension(&mut cx.ir, number, &dim, step.clone());
            cx.ir.store(offset, cx.ir.get(offset) - dim.lower * step.clone());
            cx.ir.store(stride, step * dim.extent);
        });
        let offset = cx.ir.get(offset);
        descriptor.set_spacing(&mut cx.ir, offset, original.element_size());
        descriptor.set_address(&mut cx.ir, copy.clone().address());
    });
    cx.block(|cx| cx.when(is_copied & Expr::bool(access == Access::Update), |cx| transfer(cx, true)))
}

/// The bytes from the first element to the one at `position` in array element order.
fn distance(cx: &mut Cx, descriptor: &Descriptor, position: Expr) -> Expr {
    let (rest, spans) = (cx.ir.mutable(position), cx.ir.mutable(Expr::i64(0)));
    cx.count(descriptor.rank(), Order::Sequential, |cx, dim| {
        let extent = descriptor.signed_extent(dim.clone());
        cx.ir.store(spans, cx.ir.get(spans) + cx.ir.get(rest) % extent.clone() * descriptor.stride(dim));
        cx.ir.store(rest, cx.ir.get(rest) / extent);
    });
    cx.ir.fix(cx.ir.get(spans) * descriptor.span())
}
