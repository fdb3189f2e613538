//! Executable statements.

mod allocate;
mod associate;
mod branch;
mod concurrent;
mod forall;
mod interleaving;
mod loops;
mod masked;
mod pointer;

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::tree::{self, Stmt, StmtKind};
use oxfort_source::Span;

pub use self::concurrent::concurrent_nest;
pub use self::interleaving::is_interleavable;
pub use self::loops::{bounds, counted, iteration, loop_header};
pub use self::pointer::point;
use crate::context::{Cx, Target};
use crate::{acc, assign, call, designator, expr, intrinsics, io, procedure};

pub fn list(cx: &mut Cx, stmts: &[Stmt]) {
    for stmt in stmts {
        let outer = cx.span;
        cx.span = stmt.span.or(outer);
        oxfort_source::activity::at(cx.span);
        mark_position(cx, stmt.span);
        procedure::in_order(cx, stmt, |cx| {
            cx.nested(|cx| call::keeping_inner_results(cx, stmt, |cx| statement(cx, stmt)))
        });
        cx.span = outer;
    }
}

/// Tells debuggers where the following code comes from.
pub fn mark_position(cx: &mut Cx, span: Span) {
    if (cx.options.positions || cx.options.separate_memory) && !span.is_none() {
        cx.ir.emit(ir::Stmt::At(cx.location(span)));
    }
}

fn statement(cx: &mut Cx, stmt: &Stmt) {
    match &stmt.kind {
        StmtKind::Assign { target, value } => assign::statement(cx, target, value),
        StmtKind::PointerAssign(assignment) => pointer::assignment(cx, assignment),
        StmtKind::Call(reference) => call::subroutine(cx, reference, None),
        StmtKind::Intrinsic(reference) => intrinsics::subroutine(cx, reference),
        StmtKind::Allocate(allocation) => allocate::allocate(cx, allocation),
        StmtKind::Deallocate { objects, status } => allocate::deallocate(cx, objects, status),
        StmtKind::Nullify(pointers) => pointers.iter().for_each(|pointer| designator::holder(cx, pointer).nullify(cx)),
        StmtKind::If { arms, otherwise } => branch::if_construct(cx, arms, otherwise),
        StmtKind::Do(construct) => loops::construct(cx, construct),
        StmtKind::SelectCase { selector, cases, default } => branch::select_case(cx, selector, cases, default),
        StmtKind::SelectType { selector, guards } => associate::select_type(cx, selector, guards),
        StmtKind::SelectRank { selector, cases } => associate::select_rank(cx, selector, cases),
        StmtKind::Associate { names, body } => associate::construct(cx, names, body),
        StmtKind::Block { scope, body, end } => {
            let fill = |cx: &mut Cx| {
                procedure::declare_scope(cx, *scope);
                acc::with_declared(cx, *scope, |cx| list(cx, body));
                mark_position(cx, *end);
            };
            if cx.options.watched {
                let body = cx.block(fill);
                cx.ir.emit(ir::Stmt::Scope { body, cleanup: Vec::new() });
            } else {
                fill(cx);
            }
        }
        StmtKind::Named { id, body } => {
            list(cx, body);
            cx.land(Target::Exit(*id));
        }
        StmtKind::Where(construct) => masked::construct(cx, construct, None),
        StmtKind::Forall { header, body } => forall::construct(cx, header, body),
        StmtKind::Exit(id) => cx.jump(Target::Exit(*id)),
        StmtKind::Cycle(id) => cx.jump(Target::Cycle(*id)),
        StmtKind::Label(label) => {
            let label = cx.label(Target::Label(*label));
            cx.ir.emit(ir::Stmt::Label(label));
        }
        StmtKind::Goto(label) => cx.goto(*label),
        StmtKind::ComputedGoto { selector, labels } => branch::computed_goto(cx, selector, labels),
        StmtKind::Return(position) => {
            if let (Some(position), Some(result)) = (position, cx.frame.alternate_return) {
                let position = expr::number(cx, position).convert(ir::Type::I32);
                cx.ir.store(result, position);
            }
            cx.jump(Target::Return);
        }
        StmtKind::Entry(entry) => cx.land(Target::Entry(*entry)),
        StmtKind::Stop { is_error, code, quiet } => {
            let quiet = quiet.as_ref().map_or(Expr::bool(false), |quiet| expr::condition(cx, quiet));
            call_with_code(
                cx,
                "oxf_stop",
                code.as_ref(),
                &[Expr::i32((*is_error).into()), quiet.convert(ir::Type::I32)],
            );
            cx.ir.emit(ir::Stmt::Unreachable);
        }
        StmtKind::Pause(code) => call_with_code(cx, "oxf_pause", code.as_ref(), &[]),
        StmtKind::Io(statement) => io::statement(cx, statement),
        StmtKind::Acc(directive) => acc::statement(cx, directive),
    }
}

/// Calls the run-time's routine for an integer code, or that for a text or no code.
fn call_with_code(cx: &mut Cx, stem: &str, code: Option<&tree::Expr>, flags: &[Expr]) {
    let (form, mut args) = match code {
        Some(code) if code.ty.is_character() => {
            let text = expr::string(cx, code);
            ("text", vec![text.address(), text.element.size])
        }
        Some(code) => ("code", vec![expr::number(cx, code).convert(ir::Type::I32)]),
        None => ("text", vec![Expr::null(), Expr::i64(0)]),
    };
    args.extend_from_slice(flags);
    cx.ir.call(&format!("{stem}_{form}"), args);
}
