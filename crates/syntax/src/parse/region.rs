//! OpenACC directives among executable statements, with what they apply to.

use oxfort_source::{Diagnostic, Span};

use super::block::{self, block};
use super::classify::{Classified, Construct, Kind};
use super::directive::{directive, end_name, end_of, kind_of};
use super::stream::{Open, Stream};
use crate::acc::Association;
use crate::ast::{AccConstruct, AccKind, Block, ClauseKind, Stmt, StmtKind};

pub(super) fn executable(s: &mut Stream, first: &Classified, stmts: &mut Block) {
    let span = first.start.statement_span();
    s.bump();
    if let Some(kind) = end_of(first.start) {
        let message = format!("no `{}` construct ends here", kind.name());
        let harmless = kind == AccKind::Loop;
        return s.report(if harmless { Diagnostic::warning(span, message) } else { Diagnostic::error(span, message) });
    }
    let directive = s.check(directive(first.start));
    let Some(kind) = kind_of(first.start) else { return };
    let mut end = span;
    let body = match kind.info().association {
        Association::Declarative => {
            return s.error(span, format!("`{}` must come before the executable statements", kind.name()));
        }
        Association::Executable => {
            let kind = directive.map(|directive| StmtKind::AccDirective(Box::new(directive)));
            return stmts.extend(kind.map(|kind| Stmt { label: None, name: None, kind, span }));
        }
        Association::Block => {
            let body = s.within(Open::Acc(kind), span, block);
            end = s.peek().map_or(span, |next| next.start.statement_span());
            if !take_end(s, |ended| ended == kind) {
                s.missing_end(span, &format!("`!$acc end {}`", kind.name()));
            }
            Some(body)
        }
        Association::Loop => associated_loop(s, kind, span),
        Association::Atomic => {
            let captures = directive.iter().flat_map(|it| &it.clauses).any(|clause| clause.kind == ClauseKind::Capture);
            atomic_statements(s, captures, span)
        }
    };
    if let (Some(directive), Some(body)) = (directive, body) {
        let kind = StmtKind::AccConstruct(Box::new(AccConstruct { directive, body, end }));
        stmts.push(Stmt { label: None, name: None, kind, span });
    }
}

/// Takes an `end` directive that `accepts` its kind. It leaves the last label, which may end an outer DO too.
fn take_end(s: &mut Stream, accepts: impl Fn(AccKind) -> bool) -> bool {
    let Some(mut c) = s.peek().filter(|next| next.kind == Kind::Acc).map(|next| next.start) else { return false };
    if !end_name(&mut c).is_some_and(accepts) {
        return false;
    }
    let last_label = s.last_label;
    s.bump();
    s.last_label = last_label;
    s.check(c.expect_end());
    true
}

fn associated_loop(s: &mut Stream, kind: AccKind, span: Span) -> Option<Block> {
    while s.peek()?.kind == Kind::Gcc {
        s.bump();
    }
    let next = s.peek()?;
    if next.kind != Kind::Opens(Construct::Do) {
        let error =
            Diagnostic::error(next.start.statement_span(), format!("expected a DO loop after `{}`", kind.name()));
        s.report(error.with_label(span, "this directive applies to a loop"));
        return None;
    }
    let mut body = Block::new();
    block::statement(s, &next, &mut body);
    // The word `loop` may be left out of the end of a combined construct.
    let short = kind.compute().filter(|&compute| !s.open_constructs().any(|open| open == Open::Acc(compute)));
    take_end(s, |ended| ended == kind || Some(ended) == short);
    (!body.is_empty()).then_some(body)
}

fn atomic_statements(s: &mut Stream, captures: bool, span: Span) -> Option<Block> {
    let (wanted, mut body) = (1 + usize::from(captures), Block::new());
    for _ in 0..wanted {
        let next = s.peek()?;
        if next.kind != Kind::Assignment {
            let what = if captures { "two assignments after `atomic capture`" } else { "an assignment after `atomic`" };
            let error = Diagnostic::error(next.start.statement_span(), format!("expected {what}"));
            s.report(error.with_label(span, "the directive"));
            take_end(s, |ended| ended == AccKind::Atomic);
            return None;
        }
        block::statement(s, &next, &mut body);
    }
    if !take_end(s, |ended| ended == AccKind::Atomic) && captures {
        s.missing_end(span, "`!$acc end atomic`");
    }
    (body.len() == wanted).then_some(body)
}
