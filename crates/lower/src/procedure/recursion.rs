//! Whether a procedure may be active more than once. Since Fortran 2018 it need not say RECURSIVE.

use oxfort_sema::tree::{Body, Callee, Expr, ExprKind, Program, Stmt, StmtKind, SymbolId, Visitor};
use rustc_hash::FxHashMap;

/// The procedures that some statements call, or pass on to be called.
#[derive(Default)]
struct Callees(Vec<SymbolId>);

impl Callees {
    fn add(&mut self, callee: &Callee) {
        if let Callee::Direct(procedure) = callee {
            self.0.push(*procedure);
        }
    }
}

impl Visitor for Callees {
    fn stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Call(call) = &stmt.kind {
            self.add(&call.callee);
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Call(call) => self.add(&call.callee),
            ExprKind::Procedure(procedure) => self.0.push(*procedure),
            _ => {}
        }
        expr.walk(self);
    }
}

/// Whether the calls that this file shows lead from `body` back to it.
pub fn reaches_itself(program: &Program, body: &Body) -> bool {
    let link_name = |symbol: SymbolId| program[symbol].procedure().map(|procedure| procedure.link_name.as_str());
    let entries =
        program.bodies.iter().flat_map(|body| body.procedure.iter().chain(&body.entries).map(move |it| (it, body)));
    let mut unvisited: FxHashMap<_, _> = entries.map(|(&entry, body)| (link_name(entry), body)).collect();
    let mut callees = Callees::default();
    callees.stmts(&body.stmts);
    while let Some(callee) = callees.0.pop() {
        match unvisited.remove(&link_name(callee)) {
            Some(next) if next.scope == body.scope => return true,
            Some(next) => callees.stmts(&next.stmts),
            None => {}
        }
    }
    false
}
