//! Sequences of executable statements.

use oxfort_source::Diagnostic;

use super::classify::{Classified, Construct, Kind, Specification};
use super::stream::{Open, Stream};
use super::{action, construct, declaration, directive, region, specification, subprogram, unit};
use crate::ast::{Block, Decl, Label, Stmt, StmtKind};

/// Parses statements up to one that ends or divides an open construct or the scope.
pub(super) fn block(s: &mut Stream) -> Block {
    let mut stmts = s.spare_blocks.pop().unwrap_or_default();
    while let Some(next) = s.peek().filter(|next| !ends_block(s, next)) {
        statement(s, &next, &mut stmts);
        if let Some(label) = s.last_label
            && s.open_constructs().any(|open| open == Open::LabelledDo(label.value))
        {
            if s.open.last() != Some(&Open::LabelledDo(label.value)) {
                s.error(label.span, "the last statement of a DO loop cannot be inside another construct");
                let ended = s.open.iter_mut().filter(|open| **open == Open::LabelledDo(label.value));
                ended.for_each(|open| *open = Open::EndedDo);
                continue;
            }
            break;
        }
        if s.open.last() == Some(&Open::EndedDo) {
            break;
        }
    }
    let exact = stmts.split_off(0);
    s.spare_blocks.push(stmts);
    exact
}

fn ends_block(s: &Stream, next: &Classified) -> bool {
    let is_open = |construct| {
        s.open_constructs().any(|open| {
            open == Open::Construct(construct)
                || (construct == Construct::Do && matches!(open, Open::LabelledDo(_) | Open::EndedDo))
        })
    };
    match next.kind {
        Kind::Ends(Construct::Interface) => s.open.contains(&Open::Construct(Construct::Interface)),
        Kind::Ends(construct) | Kind::Divides(construct) => is_open(construct),
        Kind::Acc => {
            directive::end_of(next.start).is_some_and(|kind| s.open_constructs().any(|open| open == Open::Acc(kind)))
        }
        kind => unit::ends_body(kind),
    }
}

/// A CONTINUE that carries the label of an END statement.
pub(super) fn landing(label: Option<Label>) -> Option<Stmt> {
    label.map(|label| Stmt { label: Some(label), name: None, kind: StmtKind::Continue, span: label.span })
}

/// Parses the statement or construct that begins with `next`, and adds it to `stmts` unless it has an error.
pub(super) fn statement(s: &mut Stream, next: &Classified, stmts: &mut Block) {
    let span = next.start.statement_span();
    match next.kind {
        Kind::Opens(kind) => construct::construct(s, kind, next, stmts),
        Kind::Acc => region::executable(s, next, stmts),
        Kind::Format => s.format(next),
        Kind::Gcc => drop(s.bump()),
        Kind::Entry => {
            if s.open_constructs().next().is_some() {
                s.error(span, "an ENTRY statement cannot be inside a construct");
            }
            stmts.extend(subprogram::entry(s, next));
        }
        Kind::Specification(Specification::Data) => {
            s.bump();
            let kind = s.check(declaration::statement(Specification::Data, next));
            s.gathered.late_data.extend(kind.map(|kind| Decl { kind, span }));
        }
        Kind::Specification(kind) => {
            let error = Diagnostic::error(span, "a declaration cannot follow an executable statement");
            let first = stmts.first().map(|stmt| stmt.span).unwrap_or_default();
            s.report(error.with_label(first, "this is an executable statement"));
            specification::declaration(s, kind, next);
        }
        Kind::Ends(construct) | Kind::Divides(construct) => {
            s.reject(next, &format!("no {} construct is open here", construct.word().to_uppercase()));
        }
        _ => {
            let label = s.bump();
            let kind = s.check(action::statement(next));
            stmts.extend(kind.map(|kind| Stmt { label, name: None, kind, span }));
        }
    }
}
