//! Which occurrences are on the device: in a compute region, or in an OpenACC routine.

use oxfort_source::Span;
use oxfort_syntax::ast::{Body, Stmt, StmtKind, Unit};

use super::Analysis;
use crate::facts::{Facts, Role};

pub fn mark(Analysis { view, program, tree, .. }: &Analysis, facts: &mut Facts) {
    let mut spans = Vec::new();
    for body in &program.bodies {
        let interface = body.procedure.and_then(|procedure| program[procedure].interface());
        spans.extend(interface.is_some_and(|it| program[it].routine.is_some()).then_some((body.span, body.end_span)));
    }
    for unit in &tree.units {
        match unit {
            Unit::Subprogram(subprogram) => compute_regions(&subprogram.body, &mut spans),
            Unit::Program { body, .. } | Unit::Module { body, .. } | Unit::Submodule { body, .. } => {
                compute_regions(body, &mut spans);
            }
            Unit::BlockData { .. } => {}
        }
    }
    let place = |(first, last)| Some(view.nearest_place(first)?.start..view.nearest_place(last)?.end);
    for range in spans.into_iter().filter_map(place) {
        let within = facts.within(range);
        let used = facts.occurrences[within].iter_mut().filter(|it| !matches!(it.role, Role::Defined | Role::Named));
        used.for_each(|occurrence| occurrence.on_device = true);
    }
}

/// The first and the last statement of each. The syntax tree is used, since it keeps the statements that have errors.
fn compute_regions(body: &Body, spans: &mut Vec<(Span, Span)>) {
    fn search(stmts: &[Stmt], spans: &mut Vec<(Span, Span)>) {
        for stmt in stmts {
            match &stmt.kind {
                StmtKind::AccConstruct(construct) if construct.directive.kind.compute().is_some() => {
                    spans.extend(construct.body.first().map(|first| (first.span, last_span(stmt))));
                }
                kind => kind.blocks().into_iter().for_each(|block| search(block, spans)),
            }
        }
    }
    search(&body.stmts, spans);
    body.contains.iter().for_each(|subprogram| compute_regions(&subprogram.body, spans));
}

fn last_span(stmt: &Stmt) -> Span {
    stmt.kind.blocks().into_iter().rev().find_map(|block| block.last()).map_or(stmt.span, last_span)
}
