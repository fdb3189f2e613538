//! Which occurrences write their entity, and which are on the device.

use std::ops::Range;

use oxfort_sema::tree::io::{IoItem, Operand, Statement};
use oxfort_sema::tree::{
    Call, DoControl, Expr, ExprKind, Intent, IntrinsicCall, Named, Part, Program, Stmt, StmtKind, Visitor,
};
use oxfort_source::Span;
use oxfort_syntax::ast;
use rustc_hash::FxHashMap;

use super::Parsed;
use crate::facts::{Facts, Role};

pub fn mark(parsed: &Parsed, program: &Program, known: &FxHashMap<Named, usize>, facts: &mut Facts) {
    let mut writes = Writes { parsed, program, known, facts };
    program.bodies.iter().for_each(|body| writes.stmts(&body.stmts));
    let mut spans = Vec::new();
    for body in &program.bodies {
        let interface = body.procedure.and_then(|procedure| program[procedure].interface());
        let first = body.stmts.first().filter(|_| interface.is_some_and(|it| program[it].routine.is_some()));
        spans.extend(first.map(|first| first.span.to(body.end_span)));
    }
    for unit in &parsed.tree.units {
        match unit {
            ast::Unit::Subprogram(subprogram) => compute_regions(&subprogram.body, &mut spans),
            ast::Unit::Program { body, .. } | ast::Unit::Module { body, .. } | ast::Unit::Submodule { body, .. } => {
                compute_regions(body, &mut spans);
            }
            ast::Unit::BlockData { .. } => {}
        }
    }
    for range in spans.into_iter().filter_map(|span| parsed.place(span)) {
        let used = within(facts, range).iter_mut().filter(|it| !matches!(it.role, Role::Defined | Role::Named));
        used.for_each(|occurrence| occurrence.on_device = true);
    }
}

fn within(facts: &mut Facts, range: Range<usize>) -> &mut [crate::facts::Occurrence] {
    let [first, end] = [range.start, range.end].map(|at| facts.occurrences.partition_point(|it| it.range.start < at));
    &mut facts.occurrences[first..end.max(first)]
}

/// The syntax tree is used, since it keeps the statements that have errors.
fn compute_regions(body: &ast::Body, spans: &mut Vec<Span>) {
    fn search(stmts: &[ast::Stmt], spans: &mut Vec<Span>) {
        for stmt in stmts {
            match &stmt.kind {
                ast::StmtKind::AccConstruct(construct) if construct.directive.kind.compute().is_some() => {
                    spans.extend(construct.body.first().map(|first| first.span.to(last_span(stmt))));
                }
                kind => kind.blocks().into_iter().for_each(|block| search(block, spans)),
            }
        }
    }
    search(&body.stmts, spans);
    body.contains.iter().for_each(|subprogram| compute_regions(&subprogram.body, spans));
}

fn last_span(stmt: &ast::Stmt) -> Span {
    stmt.kind.blocks().into_iter().rev().find_map(|block| block.last()).map_or(stmt.span, last_span)
}

struct Writes<'a> {
    parsed: &'a Parsed,
    program: &'a Program,
    known: &'a FxHashMap<Named, usize>,
    facts: &'a mut Facts,
}

impl Writes<'_> {
    /// The first occurrence within `span`.
    fn named(&mut self, named: Named, span: Span) {
        let Some((&entity, range)) = self.known.get(&named).zip(self.parsed.place(span)) else { return };
        let first = within(self.facts, range).iter_mut().find(|it| it.entity == entity);
        first.filter(|it| it.role != Role::Defined).into_iter().for_each(|it| it.role = Role::Written);
    }

    fn variable(&mut self, variable: &Expr) {
        let Some((designator, symbol)) = variable.as_designator().zip(variable.base_symbol()) else { return };
        self.named(Named::Symbol(symbol), variable.span);
        let mut holder = self.program[symbol].object().and_then(|object| object.ty.derived());
        for part in &designator.parts {
            let &Part::Component(reference) = part else { continue };
            let component = &self.program[reference];
            holder.into_iter().for_each(|id| self.named(Named::Member(id, component.name.clone()), variable.span));
            // A parent component is a step that the source need not name.
            if reference.index > 0 || self.program[reference.owner].parent.is_none() {
                holder = component.object.ty.derived();
            }
        }
    }

    fn call(&mut self, call: &Call) {
        for (arg, dummy) in call.args.iter().zip(&self.program[call.interface].dummies) {
            let intent = dummy.and_then(|dummy| self.program[dummy].object()?.intent);
            arg.expr().filter(|_| matches!(intent, Some(Intent::Out | Intent::InOut))).inspect(|it| self.variable(it));
        }
    }

    fn intrinsic(&mut self, call: &IntrinsicCall) {
        let defined = call.args.iter().enumerate().filter(|(position, _)| call.intrinsic.defines(*position));
        defined.filter_map(|(_, arg)| arg.as_ref()).for_each(|arg| self.variable(arg));
    }

    fn inputs(&mut self, items: &[IoItem]) {
        items.iter().for_each(|item| match item {
            IoItem::Value(variable, _) => self.variable(variable),
            IoItem::ImpliedDo { items, .. } => self.inputs(items),
        });
    }
}

impl Visitor for Writes<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign { target, .. } => self.variable(target),
            StmtKind::PointerAssign(assignment) => self.variable(&assignment.pointer),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Intrinsic(call) => self.intrinsic(call),
            StmtKind::Allocate(allocate) => {
                allocate
                    .items
                    .iter()
                    .map(|it| &it.object)
                    .chain(&allocate.status.stat)
                    .for_each(|it| self.variable(it));
            }
            StmtKind::Deallocate { objects, status } => {
                objects.iter().chain(&status.stat).for_each(|it| self.variable(it))
            }
            StmtKind::Nullify(pointers) => pointers.iter().for_each(|it| self.variable(it)),
            StmtKind::Do(construct) => {
                if let DoControl::Counted(control) = &construct.control {
                    self.named(Named::Symbol(control.variable), stmt.span);
                }
            }
            StmtKind::Io(io) => {
                for (specifier, value) in &io.specifiers {
                    if let Some(Operand::IntegerVariable | Operand::LogicalVariable | Operand::TextVariable) =
                        specifier.operand(io.statement)
                    {
                        self.variable(value);
                    }
                }
                match io.statement {
                    Statement::Read => self.inputs(&io.items),
                    _ => io.internal_file.iter().for_each(|file| self.variable(file)),
                }
            }
            _ => {}
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind {
            self.call(call);
        }
        expr.walk(self);
    }
}
