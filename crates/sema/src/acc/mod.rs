//! OpenACC. Each directive is checked and typed where it stands; [`check`] then looks at how they nest and at what
//! their bodies do. Clause numbers are those of OpenACC 3.4.

mod atomic;
mod check;
mod clauses;
mod compute;
mod control;
mod crossing;
mod data;
mod declare;
mod items;
mod loops;
mod operands;
mod routine;
mod sharing;

use oxfort_source::{Diagnostic, Diagnostics, Span};
use oxfort_syntax::ast::{self, AccKind};

pub use self::check::check;
use self::clauses::Selection;
use crate::intrinsics::{Actual, Intrinsic};
use crate::tree::StmtKind;
use crate::tree::acc::AccStmt;
use crate::{Cx, Options, Result};

pub const LENIENT_HELP: &str = "`-facc-lenient` accepts this";

/// A directive that is a statement of its own.
pub fn directive(cx: &mut Cx, directive: &ast::AccDirective, span: Span) -> Result<StmtKind> {
    executable(cx, directive, &[], [span; 2])
}

pub fn construct(cx: &mut Cx, construct: &ast::AccConstruct, span: Span) -> Result<StmtKind> {
    executable(cx, &construct.directive, &construct.body, [span, construct.end])
}

fn executable(
    cx: &mut Cx,
    directive: &ast::AccDirective,
    body: &[ast::Stmt],
    [span, end]: [Span; 2],
) -> Result<StmtKind> {
    let kind = directive.kind;
    if cx.is_pure() && !matches!(kind, AccKind::Loop | AccKind::Atomic | AccKind::Cache) {
        tolerate(cx, error!(directive.span, "`{}` cannot be in a pure procedure", kind.name()));
    }
    let clauses = Selection::new(cx, directive);
    let statement = match kind {
        AccKind::Loop => AccStmt::Loop(loops::construct(cx, &clauses, body)?),
        AccKind::Atomic => AccStmt::Atomic(atomic::construct(cx, &clauses.active, body)?),
        AccKind::Cache => AccStmt::Cache(data::cache(cx, directive)),
        AccKind::Init | AccKind::Shutdown | AccKind::Set => AccStmt::Control(control::directive(cx, &clauses)),
        _ if kind.compute().is_some() => {
            let mut region = compute::construct(cx, &clauses, body, span)?;
            if cx.options.acc_lenient {
                crossing::confine_to_one_gang(cx, &mut region);
            }
            AccStmt::Compute(Box::new(region))
        }
        _ => AccStmt::Data(data::directive(cx, &clauses, body, end)),
    };
    Ok(StmtKind::Acc(Box::new(statement)))
}

/// `declare` or `routine`.
pub fn specification(cx: &mut Cx, directive: &ast::AccDirective) -> Result {
    let clauses = Selection::new(cx, directive);
    match directive.kind {
        AccKind::Routine => routine::directive(cx, &clauses),
        _ => declare::directive(cx, &clauses.active),
    }
}

/// nvfortran takes ALLOCATED of a pointer for ASSOCIATED, and programs lean on that in `if` clauses.
pub fn intended_inquiry(cx: &mut Cx, intrinsic: Intrinsic, actuals: &[Actual]) -> Intrinsic {
    match (intrinsic, actuals) {
        (Intrinsic::Allocated, [Actual { keyword: None, value }])
            if cx.options.openacc && cx.program.is_pointer(value) =>
        {
            let error = error!(value.span, "the argument of `allocated` must be allocatable, and this is a pointer");
            tolerate(cx, error.with_help("use `associated`"));
            Intrinsic::Associated
        }
        _ => intrinsic,
    }
}

/// Reports something that the specification forbids, but whose meaning is clear, unless the flag accepts it.
fn report_unless_lenient(options: &Options, diagnostics: &mut Diagnostics, error: Diagnostic) {
    if !options.acc_lenient {
        diagnostics.push(error.with_help(LENIENT_HELP));
    }
}

fn tolerate(cx: &mut Cx, error: Diagnostic) {
    report_unless_lenient(cx.options, &mut cx.diagnostics, error);
}

/// `a`, `b` or `c`.
fn alternatives<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
