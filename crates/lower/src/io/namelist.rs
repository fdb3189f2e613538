//! The description of a namelist group that the library works from.

use oxfort_ir::Expr;
use oxfort_sema::tree::Traits;
use oxfort_sema::tree::io::{Member, Method, Specifier};

use super::{Handle, defined_procedure, type_codes};
use crate::context::Cx;
use crate::view::View;
use crate::{designator, string};

pub fn describe(cx: &mut Cx, handle: &Handle, group: &str, members: &[Member]) {
    let name = string::literal(cx, group.as_bytes());
    handle.give(cx, Specifier::Nml, &name);
    for Member { name, variable, method } in members {
        let view = designator::view(cx, variable);
        object(cx, handle, 0, name, view.address(), &view, method);
    }
}

/// `offset` is an address at depth 0, and otherwise counts from the start of the parent.
fn object(cx: &mut Cx, handle: &Handle, depth: i32, name: &str, offset: Expr, view: &View, method: &Method) {
    let name = string::literal(cx, name.as_bytes());
    let [category, kind] = type_codes(view.ty());
    let args = [Expr::i32(depth), name.address(), name.length(), offset, category, kind, view.element.size.clone()];
    handle.call(cx, "oxf_io_namelist_object", args);
    for (dim, stride) in view.dims.iter().zip(view.strides()) {
        handle.call(cx, "oxf_io_namelist_dimension", [Expr::i32(depth), dim.lower.clone(), dim.extent.clone(), stride]);
    }
    match method {
        Method::Intrinsic => {}
        Method::Components(components) => {
            if view.rank() > 0
                && cx.program.has_lengths(view.ty())
                && cx.program.traits(view.ty()).contains(Traits::ALLOCATABLE)
            {
                return cx.unsupported(cx.span, "a namelist with an array whose components LEN parameters size");
            }
            let first = View::scalar(view.element.clone(), view.place());
            for (component, method) in components {
                let component = &cx.program[*component];
                let part = designator::component(cx, &first, component).view(cx);
                let number = |view: &View| view.address().convert(oxfort_ir::Type::I64);
                let is_apart = component.object.is_indirect();
                let offset = if is_apart { number(&part) - number(&first) } else { Expr::size(component.offset) };
                object(cx, handle, depth + 1, &component.name, offset, &part, method);
            }
        }
        Method::Defined(callee, interface) => {
            let [procedure, table] = defined_procedure(cx, callee, *interface, &view.element);
            handle.call(cx, "oxf_io_namelist_defined", [Expr::i32(depth), procedure, table]);
        }
    }
}
