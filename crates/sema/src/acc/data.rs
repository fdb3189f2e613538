//! The data clauses (2.7), and the directives that are made of them.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, AccArgument, AccClause, AccKind, AccVariable, ClauseKind};

use super::clauses::{Clauses, Selection};
use super::{items, operands};
use crate::tree::acc::{Data, DataClause, DataItem, DataKind, Modifiers};
use crate::tree::{Expr, Part, Subscript};
use crate::{Cx, Result, stmt};

const MODIFIERS: [(&str, Modifiers); 6] = [
    ("always", Modifiers::ALWAYS_IN.union(Modifiers::ALWAYS_OUT)),
    ("alwaysin", Modifiers::ALWAYS_IN),
    ("alwaysout", Modifiers::ALWAYS_OUT),
    ("capture", Modifiers::CAPTURE),
    ("readonly", Modifiers::READONLY),
    ("zero", Modifiers::ZERO),
];

/// The modifiers that a clause has elsewhere, but not on this directive.
const FORBIDDEN: [(AccKind, Modifiers); 3] = [
    (AccKind::EnterData, Modifiers::CAPTURE.union(Modifiers::READONLY)),
    (AccKind::ExitData, Modifiers::CAPTURE.union(Modifiers::ZERO)),
    (AccKind::Declare, Modifiers::CAPTURE.union(Modifiers::ZERO)),
];

fn data_clause(directive: AccKind, kind: ClauseKind) -> Option<DataClause> {
    Some(match kind {
        ClauseKind::Copy => DataClause::Copy,
        ClauseKind::Copyin => DataClause::CopyIn,
        ClauseKind::Copyout => DataClause::CopyOut,
        ClauseKind::Create => DataClause::Create,
        ClauseKind::NoCreate => DataClause::NoCreate,
        ClauseKind::Present => DataClause::Present,
        ClauseKind::Deviceptr => DataClause::DevicePtr,
        ClauseKind::Attach => DataClause::Attach,
        ClauseKind::Detach => DataClause::Detach,
        ClauseKind::Delete => DataClause::Delete,
        ClauseKind::SelfClause | ClauseKind::Host if directive == AccKind::Update => DataClause::UpdateSelf,
        ClauseKind::Device => DataClause::UpdateDevice,
        ClauseKind::UseDevice => DataClause::UseDevice,
        ClauseKind::DeviceResident => DataClause::DeviceResident,
        ClauseKind::Link => DataClause::Link,
        _ => return None,
    })
}

fn modifiers(directive: AccKind, clause: &AccClause) -> Result<Modifiers> {
    let AccArgument::Variables { modifiers: words, .. } = &clause.argument else { return Ok(Modifiers::empty()) };
    let mut all = Modifiers::empty();
    for word in words {
        let (_, modifier) = MODIFIERS.into_iter().find(|(name, _)| *name == word.name).expect("the parser knows it");
        let is_forbidden = FORBIDDEN.iter().any(|(kind, set)| *kind == directive && set.contains(modifier));
        ensure!(!is_forbidden, word.span, "the `{}` modifier cannot be on `{}`", word.name, directive.name());
        ensure!(!all.intersects(modifier), word.span, "`{}` repeats an earlier modifier", word.name);
        ensure!(modifier != Modifiers::CAPTURE, word.span, "the `capture` modifier is not supported yet");
        all |= modifier;
    }
    // `always` asks only for the transfers that the clause has.
    Ok(match clause.kind {
        ClauseKind::Copyin => all - Modifiers::ALWAYS_OUT,
        ClauseKind::Copyout => all - Modifiers::ALWAYS_IN,
        _ => all,
    })
}

/// The variables of one clause; none unless it is a data clause.
pub fn of_clause(cx: &mut Cx, directive: AccKind, given: &AccClause) -> Vec<DataItem> {
    let Some(clause) = data_clause(directive, given.kind) else { return Vec::new() };
    let modifiers = cx.report(modifiers(directive, given)).unwrap_or_default();
    items::of_clause(cx, given).into_iter().map(|item| DataItem { clause, modifiers, item }).collect()
}

pub fn of_clauses(cx: &mut Cx, clauses: &Clauses) -> Vec<DataItem> {
    clauses.iter().flat_map(|clause| of_clause(cx, clauses.directive.kind, clause)).collect()
}

pub fn directive(cx: &mut Cx, selection: &Selection, body: &[ast::Stmt], end: Span) -> Data {
    let clauses = &selection.active;
    let (kind, construct) = match clauses.directive.kind {
        AccKind::Data => (DataKind::Structured, "a data construct"),
        AccKind::HostData => (DataKind::HostData, "a host_data construct"),
        AccKind::EnterData => (DataKind::Enter, ""),
        AccKind::ExitData => (DataKind::Exit, ""),
        AccKind::Update => (DataKind::Update, ""),
        _ => (DataKind::Wait, ""),
    };
    let mut queueing = selection.translate(cx, operands::queueing);
    if kind == DataKind::Wait {
        queueing.waits.push(operands::wait(cx, &clauses.directive.argument));
    }
    Data {
        kind,
        condition: operands::condition(cx, clauses, ClauseKind::If),
        queueing,
        lenient: clauses.has(ClauseKind::Finalize) || clauses.has(ClauseKind::IfPresent),
        default: operands::default(clauses),
        items: of_clauses(cx, clauses),
        body: stmt::sealed(cx, construct, |cx| stmt::block(cx, body)),
        end,
    }
}

pub fn cache(cx: &mut Cx, directive: &ast::AccDirective) -> Vec<Expr> {
    let item = |cx: &mut Cx, variable: &AccVariable| match variable {
        AccVariable::Common(block) => fail!(block.span, "a COMMON block cannot be in `cache`"),
        AccVariable::Designator(given) => {
            let variable = items::designator(cx, given)?;
            let is_plain = |part: &Part| match part {
                Part::Subscripts(subscripts) => !subscripts.iter().any(Subscript::has_stride),
                part => matches!(part, Part::Component(_)),
            };
            let is_plain = variable.as_designator().is_some_and(|designator| designator.parts.iter().all(is_plain));
            ensure!(is_plain, given.span, "`cache` takes array elements, and sections whose strides are 1");
            Ok(variable)
        }
    };
    items::variables(&directive.argument).iter().filter_map(|variable| cx.attempt(|cx| item(cx, variable))).collect()
}
