//! Which occurrences write their entity, or pass it to a procedure that may.

use oxfort_sema::tree::{Access, Action, Attrs, Intent, Named, Object, ProcedureKind, Program, Storage, SymbolId};
use oxfort_source::Span;
use rustc_hash::FxHashMap;

use super::names::Entities;
use super::{Analysis, View};
use crate::digest;
use crate::effects::{Dummy, Effect, Summary};
use crate::facts::{Facts, Occurrence};

/// What an access comes to, as far as one file shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Has(Effect),
    PassedTo(Dummy),
}

/// How many occurrences are tried in turn before all are searched.
const NEAR: usize = 16;
const WRITTEN: Outcome = Outcome::Has(Effect::Written);

/// The occurrences must already say whether they are on the device.
pub fn mark(Analysis { view, program, .. }: &Analysis, entities: &Entities, facts: &mut Facts) -> Summary {
    facts.passed.reserve(program.accesses.len());
    let mut writes =
        Writes { view, program, entities, facts, outcomes: vec![Vec::new(); program.symbols.len()], latest: 0 };
    writes.accesses();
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
    outcomes: Vec<Vec<Outcome>>,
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

    fn outcomes_on(&self, symbol: SymbolId) -> Vec<Outcome> {
        let mut outcomes = self.outcomes[symbol.as_u32() as usize].clone();
        outcomes.sort_unstable();
        outcomes.dedup();
        outcomes
    }

    fn summarize(&self, procedure: SymbolId, summary: &mut Summary) {
        let Some((digest, interface)) = self.digest(procedure).zip(self.program[procedure].interface()) else { return };
        for (position, &symbol) in self.program[interface].dummies.iter().enumerate() {
            let Some(symbol) = symbol else { continue };
            let (dummy, declared) =
                (Dummy::new(digest, position), self.program[symbol].object().and_then(declared_effect));
            let mut effect = declared.unwrap_or(Effect::Read);
            for outcome in if declared == Some(Effect::Read) { Vec::new() } else { self.outcomes_on(symbol) } {
                match outcome {
                    Outcome::Has(other) => effect = effect.max(other),
                    Outcome::PassedTo(other) => summary.forwarded.push((other, dummy)),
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
    fn named(&mut self, named: &Named, span: Span, outcome: Outcome) -> Option<&Occurrence> {
        let (entity, range) = self.entities.get(named).zip(self.view.place(span))?;
        let first = self.first_from(range.start);
        let mut within = self.facts.occurrences[first..].iter().take_while(|it| it.range().start < range.end);
        let at = first + within.position(|it| it.entity() == entity)?;
        let occurrence = &mut self.facts.occurrences[at];
        match outcome {
            Outcome::Has(effect) => {
                occurrence.role = occurrence.role.max(effect.role());
                occurrence.on_device |= effect == Effect::WrittenOnDevice;
            }
            Outcome::PassedTo(dummy) => self.facts.passed.push((at, dummy)),
        }
        Some(occurrence)
    }

    fn apply(&mut self, access: &Access, outcome: Outcome) {
        let on_device = self.named(&access.named, access.span, outcome).is_some_and(|it| it.on_device);
        // Only what is done to these reaches another variable.
        if let Named::Symbol(symbol) = access.named
            && self.program[symbol]
                .variable()
                .is_some_and(|it| matches!(it.storage, Storage::Dummy | Storage::Associate))
        {
            let outcome = if on_device && outcome == WRITTEN { Outcome::Has(Effect::WrittenOnDevice) } else { outcome };
            self.outcomes[symbol.as_u32() as usize].push(outcome);
        }
    }

    fn accesses(&mut self) {
        let (accesses, mut callees) = (&self.program.accesses, FxHashMap::default());
        for access in accesses {
            let outcome = match access.action {
                Action::Defined => WRITTEN,
                Action::Passed { callee, position } => {
                    let digest = callee.and_then(|it| *callees.entry(it).or_insert_with(|| self.digest(it)));
                    digest.map_or(Outcome::Has(Effect::Unknown), |it| {
                        Outcome::PassedTo(Dummy::new(it, position as usize))
                    })
                }
                Action::Selected(_) => continue,
            };
            self.apply(access, outcome);
        }
        // What was done to an associate name was done to its selector, which may be another such name further out.
        for access in accesses.iter().rev() {
            if let Action::Selected(name) = access.action {
                self.outcomes_on(name).into_iter().for_each(|outcome| self.apply(access, outcome));
            }
        }
    }
}
