//! OpenACC directives. Only what the program says is lowered; `offload` decides what is implicit.

mod atomic;
mod data;
mod declare;
mod implicit;
mod loops;
mod queues;
mod sharing;

use oxfort_ir::{self as ir, Block, Expr};
use oxfort_sema::tree::acc::{AccStmt, Compute, ComputeKind, Control, ControlKind, Level, device_type};
use oxfort_sema::tree::{self, Body, Callee, EachExpr, EachStmt, ExprKind, Program, Stmt, StmtKind, Visitor};

pub use self::declare::{mirror, module_data, with_declared};
pub use self::implicit::selectors;
pub use self::loops::{concurrent, implied_directive};
pub use self::sharing::{has_regions, stand_in_for_absent};
use crate::context::Cx;
use crate::{expr, stmt};

pub fn statement(cx: &mut Cx, statement: &AccStmt) {
    match statement {
        AccStmt::Compute(region) => sharing::with_parents(cx, region.copied_items(), |cx| compute(cx, region)),
        AccStmt::Loop(construct) => {
            sharing::with_parents(cx, construct.sharing.items(), |cx| loops::construct(cx, construct))
        }
        AccStmt::Data(directive) => data::directive(cx, directive),
        AccStmt::Atomic(access) => atomic::construct(cx, access),
        AccStmt::Control(directive) => control(cx, directive),
        // It is only a hint.
        AccStmt::Cache(_) => {}
    }
}

/// The level of parallelism of a procedure that compute regions may call.
pub fn routine_level(cx: &Cx, body: &Body) -> Option<ir::acc::Level> {
    level_of(cx.program, body.procedure?)
}

pub fn level_of(program: &Program, procedure: tree::SymbolId) -> Option<ir::acc::Level> {
    Some(match program.routine(procedure)?.level {
        Level::Seq => ir::acc::Level::Seq,
        Level::Vector => ir::acc::Level::Vector,
        Level::Worker => ir::acc::Level::Worker,
        Level::Gang(_) => ir::acc::Level::Gang,
    })
}

/// What the program does before it starts.
pub fn select_device(cx: &mut Cx) {
    if cx.options.host_device {
        cx.ir.call("acc_set_device_type", vec![Expr::i32(device_type::HOST)]);
    }
}

fn calls_gang_routine(program: &Program, body: &[Stmt]) -> bool {
    let is_gang = |call: &tree::Call| match call.callee {
        Callee::Direct(callee) => program.routine(callee).is_some_and(|it| matches!(it.level, Level::Gang(_))),
        _ => false,
    };
    let mut found = false;
    EachStmt(|stmt: &Stmt| found |= matches!(&stmt.kind, StmtKind::Call(call) if is_gang(call))).stmts(body);
    EachExpr(|expr: &tree::Expr| found |= matches!(&expr.kind, ExprKind::Call(call) if is_gang(call))).stmts(body);
    found
}

/// The value of an `if` or `self` clause, now.
fn condition(cx: &mut Cx, clause: Option<&tree::Expr>) -> Option<Expr> {
    let value = expr::condition(cx, clause?);
    Some(cx.ir.fix(value))
}

/// The statements that `fill` emits as the body of a compute construct.
fn region_body(cx: &mut Cx, kind: ir::acc::ComputeKind, fill: impl FnOnce(&mut Cx)) -> Block {
    let outer = cx.frame.region.replace(kind);
    let body = cx.block(fill);
    cx.frame.region = outer;
    body
}

fn compute(cx: &mut Cx, region: &Compute) {
    let kind = match region.kind {
        ComputeKind::Parallel => ir::acc::ComputeKind::Parallel,
        ComputeKind::Serial => ir::acc::ComputeKind::Serial,
        ComputeKind::Kernels => ir::acc::ComputeKind::Kernels,
    };
    let wanted = condition(cx, region.condition.as_ref());
    let remote = condition(cx, region.locally.as_ref()).map(|locally| !locally);
    let condition = wanted.into_iter().chain(remote).reduce(|a, b| a & b);
    let queueing = queues::clauses(cx, &region.queueing, condition.as_ref());
    let num_gangs = region.num_gangs.iter().map(|count| expr::index(cx, count)).collect();
    let [num_workers, vector_length] =
        [&region.num_workers, &region.vector_length].map(|count| count.as_ref().map(|count| expr::index(cx, count)));
    let mut data = data::items(cx, &region.data);
    data.extend(declare::visible_scalars(cx, &region.body));
    let default_present = region.default.map_or(cx.frame.default_present, |default| default.present);
    data.extend(implicit::items(cx, &region.data, default_present, |uses| uses.within(&region.sharing, &region.body)));
    let copies = sharing::copies(cx, &region.sharing, &region.body);
    let body =
        region_body(cx, kind, |cx| sharing::with_deep_copies(cx, &copies.deep, |cx| stmt::list(cx, &region.body)));
    let region = ir::acc::Compute {
        kind,
        at: cx.location(cx.span),
        condition,
        queueing,
        num_gangs,
        num_workers,
        vector_length,
        default_present,
        calls_gang_routine: calls_gang_routine(cx.program, &region.body),
        data,
        privates: copies.privates,
        reductions: copies.reductions,
        body,
    };
    cx.ir.emit(ir::Stmt::Compute(Box::new(region)));
}

/// `init`, `shutdown` and `set` mean the same as routines of the API (2.14).
fn control(cx: &mut Cx, directive: &Control) {
    let condition = condition(cx, directive.condition.as_ref()).unwrap_or(Expr::bool(true));
    cx.when(condition, |cx| {
        let [number, queue] = [&directive.device_num, &directive.default_async]
            .map(|value| value.as_ref().map(|value| expr::number(cx, value).convert(ir::Type::I32)));
        let (for_type, for_device) = match directive.kind {
            ControlKind::Init => ("acc_init", "acc_init_device"),
            ControlKind::Shutdown => ("acc_shutdown", "acc_shutdown_device"),
            ControlKind::Set => ("acc_set_device_type", "acc_set_device_num"),
        };
        for &device_type in &directive.device_types {
            match &number {
                Some(number) => cx.ir.call(for_device, vec![number.clone(), Expr::i32(device_type)]),
                None => cx.ir.call(for_type, vec![Expr::i32(device_type)]),
            }
        }
        if let Some(queue) = queue {
            cx.ir.call("acc_set_default_async", vec![queue]);
        }
    });
}
