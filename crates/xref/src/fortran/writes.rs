//! Which occurrences write their entity, or pass it to a procedure that may.

use oxfort_sema::tree::io::{IoItem, IoStmt, Operand, Statement};
use oxfort_sema::tree::{
    Attrs, Call, Callee, DoControl, Expr, ExprKind, Intent, IntrinsicCall, Named, Object, Part, ProcedureKind, Program,
    Status, Stmt, StmtKind, SymbolId, Visitor,
};
use oxfort_source::Span;

use super::names::Entities;
use super::{Analysis, View};
use crate::digest;
use crate::effects::{Dummy, Summary};
use crate::facts::{Facts, Role};

/// What a statement does to a variable, beyond reading it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Has(Role),
    PassedTo(Dummy),
}

const WRITTEN: Effect = Effect::Has(Role::Written);

pub fn mark(Analysis { view, program, .. }: &Analysis, entities: &Entities, facts: &mut Facts) -> Summary {
    let mut writes = Writes { view, program, entities, facts, effects: vec![Vec::new(); program.symbols.len()] };
    program.bodies.iter().for_each(|body| writes.stmts(&body.stmts));
    let mut summary = Summary::default();
    for &procedure in program.bodies.iter().flat_map(|body| body.procedure.iter().chain(&body.entries)) {
        writes.summarize(procedure, &mut summary);
    }
    let mut passed = Vec::from_iter(facts.passed.iter().map(|&(at, dummy)| (facts.occurrences[at].entity, dummy)));
    passed.sort_unstable();
    passed.dedup();
    let argument =
        |all: &[(usize, Dummy)]| (facts.entities[all[0].0].name.clone(), all.iter().map(|it| it.1).collect());
    summary.arguments = passed.chunk_by(|a, b| a.0 == b.0).map(argument).collect();
    summary
}

/// What a dummy's declaration says that a call does with its argument.
fn declared_role(dummy: &Object) -> Option<Role> {
    match dummy.intent {
        Some(Intent::Out | Intent::InOut) => Some(Role::Written),
        Some(Intent::In) => Some(Role::Read),
        None => (dummy.has(Attrs::VALUE) || dummy.ty.is_procedure()).then_some(Role::Read),
    }
}

struct Writes<'a> {
    view: &'a View,
    program: &'a Program,
    entities: &'a Entities,
    facts: &'a mut Facts,
    /// Of each symbol, in all files of the compilation.
    effects: Vec<Vec<Effect>>,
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

    fn effects_on(&self, symbol: SymbolId) -> Vec<Effect> {
        let mut effects = self.effects[symbol.as_u32() as usize].clone();
        effects.sort_unstable();
        effects.dedup();
        effects
    }

    fn summarize(&self, procedure: SymbolId, summary: &mut Summary) {
        let Some((digest, interface)) = self.digest(procedure).zip(self.program[procedure].interface()) else { return };
        for (position, &symbol) in self.program[interface].dummies.iter().enumerate() {
            let Some(symbol) = symbol else { continue };
            let (dummy, declared) =
                (Dummy::new(digest, position), self.program[symbol].object().and_then(declared_role));
            let mut role = declared.unwrap_or(Role::Read);
            for effect in if declared.is_none() { self.effects_on(symbol) } else { Vec::new() } {
                match effect {
                    Effect::Has(other) => role = role.max(other),
                    Effect::PassedTo(other) if role != Role::Written => summary.forwarded.push((other, dummy)),
                    Effect::PassedTo(_) => {}
                }
            }
            summary.dummies.push((dummy, role));
        }
    }

    /// Marks the first occurrence within `span`.
    fn named(&mut self, named: Named, span: Span, effect: Effect) {
        let Some((entity, range)) = self.entities.get(&named).zip(self.view.place(span)) else { return };
        let Some(at) = self.facts.within(range).find(|&at| self.facts.occurrences[at].entity == entity) else { return };
        match effect {
            Effect::Has(role) => self.facts.occurrences[at].role = self.facts.occurrences[at].role.max(role),
            Effect::PassedTo(dummy) => self.facts.passed.push((at, dummy)),
        }
    }

    fn symbol(&mut self, symbol: SymbolId, span: Span, effect: Effect) {
        let effects = &mut self.effects[symbol.as_u32() as usize];
        // Once a variable is written, nothing says more.
        if effects.last() != Some(&WRITTEN) {
            effects.push(effect);
        }
        self.named(Named::Symbol(symbol), span, effect);
    }

    /// Marks the base and the components of an expression, if it is a variable.
    fn variable(&mut self, variable: &Expr, effect: Effect) {
        let Some((designator, symbol)) = variable.as_designator().zip(variable.base_symbol()) else { return };
        let Some(base) = self.program[symbol].variable() else { return };
        self.symbol(symbol, variable.span, effect);
        let mut holder = base.object.ty.derived();
        for part in &designator.parts {
            let &Part::Component(reference) = part else { continue };
            let component = &self.program[reference];
            if let Some(id) = holder {
                self.named(Named::Member(id, component.name.clone()), variable.span, effect);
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
            let effect = match (dummy.and_then(declared_role), callee) {
                (Some(Role::Read), _) => continue,
                (None, Some(callee)) => Effect::PassedTo(Dummy::new(callee, position)),
                (role, _) => Effect::Has(role.unwrap_or(Role::Passed)),
            };
            arg.expr().inspect(|variable| self.variable(variable, effect));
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
        self.effects_on(name).into_iter().for_each(|effect| self.variable(selector, effect));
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
