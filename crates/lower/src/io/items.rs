//! Input and output lists.

use oxfort_ir::{Expr, Label, Order, Stmt};
use oxfort_sema::tree::io::{IoItem, IoStmt, Method, Statement};

use super::{Handle, contiguous, defined_procedure, type_codes};
use crate::context::Cx;
use crate::view::View;
use crate::{designator, stmt};

pub fn transfer(cx: &mut Cx, handle: &Handle, io: &IoStmt) {
    let is_input = io.statement == Statement::Read && !io.items.is_empty();
    let list = List { handle, end_of_input: is_input.then(|| cx.ir.module.label()) };
    list.items(cx, &io.items);
    if let Some(label) = list.end_of_input {
        cx.ir.emit(Stmt::Label(label));
    }
}

struct List<'a> {
    handle: &'a Handle,
    /// Where input goes after a condition, since later items may depend on what has not been read.
    end_of_input: Option<Label>,
}

impl List<'_> {
    fn items(&self, cx: &mut Cx, items: &[IoItem]) {
        for item in items {
            cx.nested(|cx| match item {
                IoItem::Value(value, method @ Method::Intrinsic) => {
                    let view = contiguous(cx, value, self.end_of_input.is_some());
                    self.object(cx, &view, method);
                }
                IoItem::Value(value, method) => {
                    let view = designator::view(cx, value).pinned(&mut cx.ir);
                    self.object(cx, &view, method);
                }
                IoItem::ImpliedDo { control, items } => stmt::counted(cx, control, |cx| self.items(cx, items)),
            });
        }
    }

    /// An array of intrinsic type is contiguous, and takes one call.
    fn object(&self, cx: &mut Cx, view: &View, method: &Method) {
        match method {
            Method::Intrinsic => {
                let [category, kind] = type_codes(view.ty());
                self.call(
                    cx,
                    "oxf_io_items",
                    [view.address(), category, kind, view.element.size.clone(), view.count()],
                );
            }
            Method::Components(components) => cx.for_each(&view.extents(), Order::Sequential, |cx, indices| {
                for (component, method) in components {
                    let part = designator::component(cx, &view.at(indices), &cx.program[*component]).view(cx);
                    self.object(cx, &part, method);
                }
            }),
            Method::Defined(callee, interface) => cx.for_each(&view.extents(), Order::Sequential, |cx, indices| {
                let [procedure, table] = defined_procedure(cx, callee, *interface, &view.element);
                self.call(cx, "oxf_io_defined", [view.at(indices).address(), procedure, table]);
            }),
        }
    }

    fn call(&self, cx: &mut Cx, function: &str, args: impl IntoIterator<Item = Expr>) {
        let status = self.handle.status(cx, function, args);
        if let Some(label) = self.end_of_input {
            cx.when(status.differs(Expr::i32(0)), |cx| cx.ir.emit(Stmt::Goto(label)));
        }
    }
}
