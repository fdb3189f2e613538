//! DO constructs.

use oxfort_ir::{self as ir, Expr, Loop, Order, Place, VarId};
use oxfort_sema::tree::{self, DoControl, LoopControl, SymbolId};

use super::list;
use crate::context::{Cx, Target};
use crate::designator::{self};
use crate::element::ir_type;
use crate::{acc, checks, expr};

pub fn construct(cx: &mut Cx, construct: &tree::Do) {
    match &construct.control {
        DoControl::Counted(control) => counted(cx, control, |cx| iteration(cx, construct)),
        DoControl::Concurrent { .. } => acc::concurrent(cx, construct),
        DoControl::Forever | DoControl::While(_) => {
            let body = cx.block(|cx| {
                if let DoControl::While(condition) = &construct.control {
                    let condition = expr::condition(cx, condition);
                    cx.when(!condition, |cx| cx.jump(Target::Exit(construct.id)));
                }
                iteration(cx, construct);
            });
            cx.ir.emit(ir::Stmt::Repeat(body));
        }
    }
    cx.land(Target::Exit(construct.id));
}

/// The body of a DO construct, once.
pub fn iteration(cx: &mut Cx, construct: &tree::Do) {
    list(cx, &construct.body);
    cx.land(Target::Cycle(construct.id));
}

/// The start, the end and the step, in the variable's type. They read variables where they are used.
pub(super) fn parameters(cx: &mut Cx, control: &LoopControl) -> [Expr; 3] {
    let ty = ir_type(cx.program.object(control.variable).ty);
    let one = if ty.is_integer() { Expr::int(ty, 1) } else { Expr::number(ty, 1.0) };
    let (first, last) = (expr::number(cx, &control.start), expr::number(cx, &control.end));
    [first, last, control.step.as_ref().map_or(one, |step| expr::number(cx, step))].map(|value| value.convert(ty))
}

/// The start, the end and the step of an integer loop, evaluated now, as `I64`.
pub fn bounds(cx: &mut Cx, control: &LoopControl) -> [Expr; 3] {
    parameters(cx, control).map(|value| cx.ir.fix(value.convert(ir::Type::I64)))
}

/// A variable of the IR for a DO variable, which may be a pointer's target or an associate name.
pub(super) fn index_variable(cx: &mut Cx, symbol: SymbolId) -> VarId {
    let view = designator::binding(cx, symbol).entity.view(cx);
    let ty = ir_type(view.ty());
    match view.place() {
        Place::Var(var) if cx.ir.module.vars[var].scalar() == Some(ty) => var,
        place => {
            let var = ir::Var::new(&cx.program[symbol].name, ir::VarType::Scalar(ty), ir::Storage::Reference);
            let var = cx.ir.module.vars.push(ir::Var { alias: ir::Alias::Shared, ..var });
            cx.ir.emit(ir::Stmt::Bind(var, place.address()));
            var
        }
    }
}

/// A counted loop with no body yet.
pub fn loop_header(cx: &mut Cx, control: &LoopControl) -> Loop {
    let [first, last, step] = parameters(cx, control);
    Loop::new(index_variable(cx, control.variable), first, last, step, Order::Sequential, Vec::new())
}

/// A counted loop around what `body` emits.
pub fn counted(cx: &mut Cx, control: &LoopControl, body: impl FnOnce(&mut Cx)) {
    let header = loop_header(cx, control);
    if header.first.ty().is_integer() {
        let body = checks::loop_body(cx, &header, body);
        return cx.ir.emit(Loop { body, directive: acc::implied_directive(cx), ..header });
    }
    let Loop { index, first, last, step, .. } = header;
    let step = cx.ir.fix(step);
    let trips = cx.ir.fix(((last - first.clone() + step.clone()) / step.clone()).convert(ir::Type::I64));
    cx.ir.store(index, first);
    cx.count(trips, Order::Sequential, |cx, _| {
        cx.nested(body);
        cx.ir.store(index, cx.ir.get(index) + step);
    });
}
