//! Input and output lists.

use oxfort_ir::{Expr, Label, Order, Stmt};
use oxfort_sema::tree::io::{IoItem, IoStmt, Method, Specifier, Statement};
use oxfort_sema::tree::{self, Designator, EachExpr, ExprKind, LoopControl, Part, Program, Subscript, Visitor};

use super::{Handle, contiguous, defined_procedure, type_codes};
use crate::context::Cx;
use crate::value::Value;
use crate::view::View;
use crate::{designator, expr, memory, overlap, stmt};

pub fn transfer(cx: &mut Cx, handle: &Handle, io: &IoStmt) {
    let is_input = io.statement == Statement::Read && !io.items.is_empty();
    let survives =
        !io.branches.is_empty() || io.specifiers.iter().any(|(specifier, _)| *specifier == Specifier::Iostat);
    let end_of_input = is_input.then(|| cx.ir.module.label());
    let list = List { handle, end_of_input, may_stop_midway: is_input && survives };
    list.items(cx, &io.items);
    if let Some(label) = list.end_of_input {
        cx.ir.emit(Stmt::Label(label));
    }
}

struct List<'a> {
    handle: &'a Handle,
    /// Where input goes after a condition, since later items may depend on what has not been read.
    end_of_input: Option<Label>,
    /// Programs count the values that were read before the end of a file by the variable of an implied DO.
    may_stop_midway: bool,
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
                IoItem::ImpliedDo { control, items }
                    if let Some(section) = as_section(cx.program, control, items).filter(|_| !self.may_stop_midway) =>
                {
                    self.section(cx, control, &section);
                }
                IoItem::ImpliedDo { control, items } => stmt::counted(cx, control, |cx| self.items(cx, items)),
            });
        }
    }

    /// Transfers the section that an implied DO stands for, and gives its variable the value that the loop would.
    fn section(&self, cx: &mut Cx, control: &LoopControl, section: &Designator) {
        let header = stmt::loop_header(cx, control);
        let after = header.first.clone() + header.trips().convert(header.first.ty()) * header.step.clone();
        let after = cx.ir.fix(after);
        let view = designator::walk(cx, section).view(cx);
        let view = match self.end_of_input {
            Some(_) => memory::contiguous_variable(cx, &view),
            None => memory::contiguous(cx, &Value::load(view)),
        };
        self.object(cx, &view, &Method::Intrinsic);
        cx.ir.store(header.index, after);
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

/// The section that has the elements of an implied DO such as `(a(i, j), i = 1, n)`.
fn as_section(program: &Program, control: &LoopControl, items: &[IoItem]) -> Option<Designator> {
    let [IoItem::Value(item, Method::Intrinsic)] = items else { return None };
    let mut section = item.as_designator().filter(|_| item.is_scalar() && program.is_variable(item))?.clone();
    let Some(Part::Subscripts(subscripts)) = section.parts.last_mut() else { return None };
    let is_variable = |subscript: &&mut Subscript| matches!(subscript, Subscript::Index(index) if expr::unconverted(index).as_symbol() == Some(control.variable));
    let (mut uses, mut is_steady) = (0, program.object(control.variable).ty.is_integer());
    let mut see = EachExpr(|part: &tree::Expr| {
        uses += usize::from(part.base_symbol() == Some(control.variable));
        is_steady &=
            part == item || !(matches!(part.kind, ExprKind::Call(_)) || overlap::may_share(program, part, item));
    });
    see.exprs([item, &control.start, &control.end].into_iter().chain(&control.step));
    let [lower, upper] = [&control.start, &control.end].map(|bound| Some(bound.clone().into()));
    *subscripts.iter_mut().find(is_variable)? =
        Subscript::Triplet { lower, upper, stride: control.step.clone().map(Box::new) };
    (uses == 1 && is_steady).then_some(section)
}
