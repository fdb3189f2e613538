//! The `declare` directive (2.13).

use oxfort_source::Diagnostic;
use oxfort_syntax::acc::Clauses as Set;
use oxfort_syntax::ast::{AccClause, AccKind, ClauseKind};

use super::clauses::Clauses;
use super::{alternatives, data, tolerate};
use crate::tree::acc::{DataClause, DataItem};
use crate::tree::{Attrs, ScopeKind, Storage};
use crate::{Cx, Result};

/// A module's data lasts as long as the program, so nothing is ever copied back.
const IN_MODULES: Set =
    Set::of(&[ClauseKind::Create, ClauseKind::Copyin, ClauseKind::DeviceResident, ClauseKind::Link]);

fn is_in_module(cx: &Cx) -> bool {
    matches!(cx.scope_kind(), ScopeKind::Module | ScopeKind::Submodule)
}

pub fn directive(cx: &mut Cx, clauses: &Clauses) -> Result {
    for clause in clauses.iter() {
        if is_in_module(cx) && !IN_MODULES.contains(clause.kind) {
            let error = error!(clause.span, "`declare` cannot have `{}` in a module", clause.kind.name());
            cx.diagnostics
                .push(error.with_help(format!("use {}", alternatives(IN_MODULES.iter().map(ClauseKind::name)))));
            continue;
        }
        for item in data::of_clause(cx, AccKind::Declare, clause) {
            cx.attempt(|cx| add(cx, clause, item));
        }
    }
    Ok(())
}

fn add(cx: &mut Cx, clause: &AccClause, data: DataItem) -> Result {
    let (name, span) = (&data.item.name, data.item.variable.span);
    let symbol = data.item.variable.base_symbol().expect("it is a variable");
    let earlier = cx
        .program
        .declares
        .get(&cx.scope)
        .into_iter()
        .flatten()
        .find(|other| other.item.variable == data.item.variable);
    if let Some(earlier) = earlier {
        let report = if earlier.clause == data.clause { Diagnostic::warning } else { Diagnostic::error };
        let repeated = report(span, format!("`{name}` is already in a `declare` directive"));
        cx.diagnostics.push(repeated.with_label(earlier.item.variable.span, "it is listed here"));
        return Ok(());
    }
    if *name != cx.program[symbol].name {
        tolerate(
            cx,
            error!(span, "a component cannot be in `declare`").with_help("use `enter data`, or list its parent"),
        );
    }
    let is_own = cx.program[symbol].scope == cx.scope;
    if !is_own {
        let error = error!(span, "`{name}` is not declared in the scope of this `declare` directive");
        tolerate(cx, error.with_label(cx.program[symbol].span, "it is declared here"));
    }
    let is_global = is_in_module(cx) || !is_own;
    let variable = cx.program[symbol].variable_mut().expect("it is a variable");
    let is_linkable = is_global || matches!(variable.storage, Storage::Block { .. });
    ensure!(
        clause.kind != ClauseKind::Link || is_linkable,
        span,
        "`{name}` must be in a module or in COMMON to be in `link`"
    );
    if is_own {
        let follows_allocation = matches!(data.clause, DataClause::Create | DataClause::DeviceResident)
            && variable.object.is_allocatable()
            && !matches!(variable.storage, Storage::Dummy | Storage::Result)
            && data.item.variable.as_symbol().is_some();
        variable.object.attrs |= if follows_allocation { Attrs::DECLARED | Attrs::MIRRORED } else { Attrs::DECLARED };
    }
    cx.program.declares.entry(cx.scope).or_default().push(data);
    Ok(())
}
