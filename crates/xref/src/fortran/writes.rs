//! Which occurrences write their entity, or pass it to a procedure that may.

use oxfort_sema::tree::io::{IoItem, IoStmt, Operand, Statement};
use oxfort_sema::tree::{
    Attrs, Call, Callee, DoControl, Expr, ExprKind, Intent, IntrinsicCall, Named, Object, Part, ProcedureKind, Program,
    Status, Stmt, StmtKind, Storage, SymbolId, Visitor,
};
use oxfort_source::Span;

use super::names::Entities;
use super::{Analysis, View};
use crate::digest;
use crate::effects::{Dummy, Effect, Summary};
use crate::facts::{Facts, Occurrence};

/// What a statement does to a variable, beyond reading it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Has(Effect),
    PassedTo(Dummy),
}

/// How many occurrences are tried in turn before all are searched.
const NEAR: usize = 16;
const WRITTEN: Action = Action::Has(Effect::Written);

/// The occurrences must already say whether they are on the device.
pub fn mark(Analysis { view, program, .. }: &Analysis, entities: &Entities, facts: &mut Facts) -> Summary {
    facts.passed.reserve(facts.occurrences.len());
    let mut writes =
        Writes { view, program, entities, facts, actions: vec![Vec::new(); program.symbols.len()], latest: 0 };
    program.bodies.iter().for_each(|body| writes.stmts(&body.stmts));
    let mut summary = Summary::default();
    for &procedure in program.bodies.iter().flat_map(|body| body.procedure.iter().chain(&body.entries)) {
        writes.summarize(procedure, &mut summary);
    }
    let mut passed = Vec::from_iter(facts.passed.iter().map(|&(at, dummy)| (facts.occurrences[at].entity(), dummy)));
    passed.sort_unstable();
    passed.dedup();
    let argument = |all: &[(usize, Dummy)]| (facts.entities[all[0].0].name.clone(), all.len());
    summary.receivers = passed.iter().map(|&(_, dummy)| dummy).collect();
    summary.arguments = passed.chunk_by(|a, b| a.0 == b.0).map(argument).collect();
    summary
}

/// What a dummy's declaration says that a call does with its argument.
fn declared_effect(dummy: &Object) -> Option<Effect> {
    match dummy.intent {
        Some(Intent::Out | Intent::InOut) => Some(Effect::Written),
        Some(Intent::In) => Some(Effect::Read),
        None => (dummy.has(Attrs::VALUE) || dummy.ty.is_procedure()).then_some(Effect::Read),
    }
}

struct Writes<'a> {
    view: &'a View,
    program: &'a Program,
    entities: &'a Entities,
    facts: &'a mut Facts,
    /// Of each symbol, in all files of the compilation.
    actions: Vec<Vec<Action>>,
    /// The position of the occurrence that was last looked for.
    latest: usize,
}

impl Writes<'_> {
    /// What a procedure is known by in the whole tree.
    fn digest(&self, id: SymbolId) -> Option<u64> {
        let procedure = self.program[id].procedure()?;
        Some(match procedure.kind {
            ProcedureKind::Internal => digest((self.view.main(), id)),
            _ => digest(&procedure.link_name),
        })
    }

    fn actions_on(&self, symbol: SymbolId) -> Vec<Action> {
        let mut actions = self.actions[symbol.as_u32() as usize].clone();
        actions.sort_unstable();
        actions.dedup();
        actions
    }

    fn summarize(&self, procedure: SymbolId, summary: &mut Summary) {
        let Some((digest, interface)) = self.digest(procedure).zip(self.program[procedure].interface()) else { return };
        for (position, &symbol) in self.program[interface].dummies.iter().enumerate() {
            let Some(symbol) = symbol else { continue };
            let (dummy, declared) =
                (Dummy::new(digest, position), self.program[symbol].object().and_then(declared_effect));
            let mut effect = declared.unwrap_or(Effect::Read);
            for action in if declared == Some(Effect::Read) { Vec::new() } else { self.actions_on(symbol) } {
                match action {
                    Action::Has(other) => effect = effect.max(other),
                    Action::PassedTo(other) => summary.forwarded.push((other, dummy)),
                }
            }
            summary.dummies.push((dummy, effect));
        }
    }

    /// As [`Facts::first_from`]. The answer is mostly just after the last one.
    fn first_from(&mut self, offset: usize) -> usize {
        let (before, after) = self.facts.occurrences.split_at(self.latest);
        let is_ahead = before.last().is_none_or(|it| it.range().start < offset);
        let near = is_ahead.then(|| after.iter().take(NEAR).position(|it| it.range().start >= offset)).flatten();
        self.latest = near.map_or_else(|| self.facts.first_from(offset), |distance| self.latest + distance);
        self.latest
    }

    /// Marks the first occurrence within `span`, and gives it.
    fn named(&mut self, named: Named, span: Span, action: Action) -> Option<&Occurrence> {
        let (entity, range) = self.entities.get(&named).zip(self.view.place(span))?;
        let first = self.first_from(range.start);
        let mut within = self.facts.occurrences[first..].iter().take_while(|it| it.range().start < range.end);
        let at = first + within.position(|it| it.entity() == entity)?;
        let occurrence = &mut self.facts.occurrences[at];
        match action {
            Action::Has(effect) => {
                occurrence.role = occurrence.role.max(effect.role());
                occurrence.on_device |= effect == Effect::WrittenOnDevice;
            }
            Action::PassedTo(dummy) => self.facts.passed.push((at, dummy)),
        }
        Some(occurrence)
    }

    fn symbol(&mut self, symbol: SymbolId, span: Span, action: Action) {
        let on_device = self.named(Named::Symbol(symbol), span, action).is_some_and(|it| it.on_device);
        // Only what is done to these reaches another variable.
        if self.program[symbol].variable().is_some_and(|it| matches!(it.storage, Storage::Dummy | Storage::Associate)) {
            let action = if on_device && action == WRITTEN { Action::Has(Effect::WrittenOnDevice) } else { action };
            self.actions[symbol.as_u32() as usize].push(action);
        }
    }

    /// Marks the base and the components of an expression, if it is a variable.
    fn variable(&mut self, variable: &Expr, action: Action) {
        let Some((designator, symbol)) = variable.as_designator().zip(variable.base_symbol()) else { return };
        let Some(base) = self.program[symbol].variable() else { return };
        self.symbol(symbol, variable.span, action);
        let mut holder = base.object.ty.derived();
        for part in &designator.parts {
            let &Part::Component(reference) = part else { continue };
            let component = &self.program[reference];
            if let Some(id) = holder {
                self.named(Named::Member(id, component.name), variable.span, action);
            }
            // A parent component is a step that the source need not name.
            if reference.index > 0 || self.program[reference.owner].parent.is_none() {
                holder = component.object.ty.derived();
            }
        }
    }

    fn written<'e>(&mut self, variables: impl IntoIterator<Item = &'e Expr>) {
        variables.into_iter().for_each(|variable| self.variable(variable, WRITTEN));
    }

    fn call(&mut self, call: &Call) {
        let callee = if let Callee::Direct(symbol) = call.callee { self.digest(symbol) } else { None };
        let dummies = &self.program[call.interface].dummies;
        for (position, arg) in call.args.iter().enumerate() {
            let dummy = dummies.get(position).and_then(|&dummy| self.program[dummy?].object());
            let declared = dummy.and_then(declared_effect);
            let Some(variable) = arg.expr().filter(|_| declared != Some(Effect::Read)) else { continue };
            if let Some(effect) = declared.or(callee.is_none().then_some(Effect::Unknown)) {
                self.variable(variable, Action::Has(effect));
            }
            if let Some(callee) = callee {
                self.variable(variable, Action::PassedTo(Dummy::new(callee, position)));
            }
        }
    }

    fn intrinsic(&mut self, call: &IntrinsicCall) {
        let defined = call.args.iter().enumerate().filter(|(position, _)| call.intrinsic.defines(*position));
        self.written(defined.filter_map(|(_, arg)| arg.as_ref()));
    }

    fn status(&mut self, status: &Status) {
        self.written(status.stat.iter().chain(&status.errmsg));
    }

    fn io(&mut self, io: &IoStmt) {
        for (specifier, value) in &io.specifiers {
            if let Some(Operand::IntegerVariable | Operand::LogicalVariable | Operand::TextVariable) =
                specifier.operand(io.statement)
            {
                self.written([value]);
            }
        }
        match io.statement {
            Statement::Read => self.inputs(&io.items),
            _ => self.written(&io.internal_file),
        }
    }

    fn inputs(&mut self, items: &[IoItem]) {
        items.iter().for_each(|item| match item {
            IoItem::Value(variable, _) => self.written([variable]),
            IoItem::ImpliedDo { items, .. } => self.inputs(items),
        });
    }

    /// What was done to an associate name was done to its selector.
    fn associated(&mut self, name: SymbolId, selector: &Expr) {
        self.actions_on(name).into_iter().for_each(|action| self.variable(selector, action));
    }
}

impl Visitor for Writes<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        stmt.walk(self);
        match &stmt.kind {
            StmtKind::Assign { target, .. } => self.written([target]),
            StmtKind::PointerAssign(assignment) => self.written([&assignment.pointer]),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Intrinsic(call) => self.intrinsic(call),
            StmtKind::Allocate(allocate) => {
                self.written(allocate.items.iter().map(|item| &item.object));
                self.status(&allocate.status);
            }
            StmtKind::Deallocate { objects, status } => {
                self.written(objects);
                self.status(status);
            }
            StmtKind::Nullify(pointers) => self.written(pointers),
            StmtKind::Do(construct) => {
                if let DoControl::Counted(control) = &construct.control {
                    self.symbol(control.variable, stmt.span, WRITTEN);
                }
            }
            StmtKind::Io(io) => self.io(io),
            StmtKind::Associate { names, .. } => names.iter().for_each(|(name, it)| self.associated(*name, it)),
            StmtKind::SelectType { selector, guards } => {
                guards.iter().for_each(|it| self.associated(it.symbol, selector))
            }
            StmtKind::SelectRank { selector, cases } => {
                cases.iter().for_each(|it| self.associated(it.symbol, selector))
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind {
            self.call(call);
        }
        expr.walk(self);
    }
}
