//! A DO variable must keep its value while its loop is active (11.1.7.4.3), in the internal procedures that the loop
//! calls too. Like gfortran, this looks one call deep.

use oxfort_source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::Cx;
use crate::tree::io::{IoItem, Statement};
use crate::tree::{
    Body, Call, Callee, DoControl, EachStmt, Expr, ExprKind, Intent, Program, Stmt, StmtKind, SymbolId, Visitor,
};

/// Where each internal procedure first defines each of its host's variables.
type Definitions = FxHashMap<(SymbolId, SymbolId), Span>;

/// Checks the bodies from this position on, which are those of a host and its internal procedures.
pub fn counters(cx: &mut Cx, host: usize) {
    let (program, bodies) = (&cx.program, &cx.program.bodies[host..]);
    let mut definitions = Definitions::default();
    bodies[1..].iter().for_each(|body| note_definitions(program, body, &mut definitions));
    if !definitions.is_empty() {
        let mut search = Search { program, definitions, active: Vec::new(), errors: Vec::new() };
        bodies.iter().for_each(|body| search.stmts(&body.stmts));
        search.errors.into_iter().for_each(|error| cx.diagnostics.push(error));
    }
}

fn note_definitions(program: &Program, body: &Body, definitions: &mut Definitions) {
    let Some(procedure) = body.procedure else { return };
    EachStmt(|stmt: &Stmt| {
        let mut defined = Vec::new();
        match &stmt.kind {
            StmtKind::Assign { target, .. } => defined.extend(target.as_symbol()),
            StmtKind::Do(construct) if let DoControl::Counted(control) = &construct.control => {
                defined.push(control.variable)
            }
            StmtKind::Io(io) => list_definitions(&io.items, io.statement == Statement::Read, &mut defined),
            StmtKind::Call(call) => {
                let is_out = |dummy: &Option<SymbolId>| {
                    dummy.and_then(|it| program[it].object()).is_some_and(|it| it.intent == Some(Intent::Out))
                };
                let pairs = call.args.iter().zip(&program[call.interface].dummies);
                defined.extend(pairs.filter(|(_, dummy)| is_out(dummy)).filter_map(|(arg, _)| arg.expr()?.as_symbol()));
            }
            _ => {}
        }
        for variable in defined.into_iter().filter(|&it| program.unit_of(program[it].scope) != body.scope) {
            definitions.entry((procedure, variable)).or_insert(stmt.span);
        }
    })
    .stmts(&body.stmts);
}

fn list_definitions(items: &[IoItem], is_input: bool, defined: &mut Vec<SymbolId>) {
    for item in items {
        match item {
            IoItem::Value(value, _) => defined.extend(value.as_symbol().filter(|_| is_input)),
            IoItem::ImpliedDo { control, items } => {
                defined.push(control.variable);
                list_definitions(items, is_input, defined);
            }
        }
    }
}

struct Search<'a> {
    program: &'a Program,
    definitions: Definitions,
    /// The variables of the enclosing loops.
    active: Vec<SymbolId>,
    errors: Vec<Diagnostic>,
}

impl Search<'_> {
    fn call(&mut self, call: &Call, span: Span) {
        let Callee::Direct(callee) = call.callee else { return };
        for &variable in &self.active {
            if let Some(place) = self.definitions.remove(&(callee, variable)) {
                let [variable, callee] = [variable, callee].map(|symbol| &self.program[symbol].name);
                let error =
                    error!(place, "`{variable}` cannot be changed here, since it counts a loop that calls `{callee}`");
                self.errors.push(error.with_label(span, "the call is here"));
            }
        }
    }
}

impl Visitor for Search<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Do(construct) if let DoControl::Counted(control) = &construct.control => {
                self.exprs([&control.start, &control.end].into_iter().chain(&control.step));
                self.active.push(control.variable);
                self.stmts(&construct.body);
                self.active.pop();
                return;
            }
            StmtKind::Call(call) => self.call(call, stmt.span),
            _ => {}
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind {
            self.call(call, expr.span);
        }
        expr.walk(self);
    }
}
