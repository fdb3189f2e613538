//! Executable statements and constructs (F2023 clause 11).

mod allocate;
mod assignment;
mod associate;
mod branch;
mod case;
mod flow;
mod image;
mod labels;
mod locality;
mod loops;

use oxfort_syntax::ast;

pub use self::flow::{Flow, branch_target, sealed};
use self::flow::{Kind, within};
pub use self::loops::loop_control;
use crate::tree::{Action, Label, Stmt, StmtKind};
use crate::{Cx, Error, Result, acc, call, decl, expr, io, names, salvage};

/// The statements of `body` that follow its statement functions.
pub fn execution_part(cx: &mut Cx, body: &ast::Body, stmts: &[ast::Stmt]) -> Vec<Stmt> {
    if !cx.options.names_only {
        io::check_formats(cx, &body.formats);
    }
    let labels = labels::resolve(stmts, &body.formats, &mut cx.diagnostics);
    cx.flow.enter_unit(labels, &body.formats);
    block(cx, stmts)
}

/// A list of statements. Those that have an error are reported and left out.
pub fn block(cx: &mut Cx, sources: &[ast::Stmt]) -> Vec<Stmt> {
    let mut stmts = Vec::with_capacity(sources.len());
    for source in sources {
        let span = source.span;
        oxfort_source::activity::at(span);
        if let ast::StmtKind::Assignment { target, value } = &source.kind
            && cx.options.names_only
        {
            expr::outline(cx, target, Some(Action::Defined));
            expr::outline(cx, value, None);
            continue;
        }
        let label = source.label.map(|label| Label(label.value)).filter(|&label| cx.flow.labels.is_target(label));
        if let Some(label) = label {
            stmts.push(Stmt { kind: StmtKind::Label(label), span });
        }
        if !matches!(source.kind, ast::StmtKind::Continue) {
            let outer = std::mem::take(&mut cx.exprs.image_effects);
            cx.exprs.coindexed.clear();
            let (references, kind) = (cx.program.references.len(), statement(cx, source));
            for kind in std::mem::replace(&mut cx.exprs.image_effects, outer) {
                stmts.push(Stmt { kind, span });
            }
            match kind {
                Ok(kind) => stmts.push(Stmt { kind, span }),
                Err(error) => {
                    cx.report::<()>(Err(error));
                    salvage::statement(cx, source, references);
                }
            }
        }
        if let Some(label) = cx.flow.labels.after(source) {
            stmts.push(Stmt { kind: StmtKind::Label(label), span });
        }
    }
    stmts
}

/// One statement or construct, without its label.
pub fn statement(cx: &mut Cx, source: &ast::Stmt) -> Result<StmtKind> {
    if let Some(name) = &source.name {
        cx.attempt(|cx| names::declare_construct_name(cx, name));
    }
    let kind = match &source.kind {
        ast::StmtKind::Do(_) | ast::StmtKind::Image { .. } | ast::StmtKind::Forall { .. } => {
            return unnamed(cx, source);
        }
        _ if source.name.is_some() => Kind::Other,
        _ => return unnamed(cx, source),
    };
    let (outcome, id, is_exited) = within(cx, source.name.as_ref(), kind, |cx| unnamed(cx, source));
    let kind = outcome?;
    Ok(if is_exited { StmtKind::Named { id, body: vec![Stmt { kind, span: source.span }] } } else { kind })
}

fn unnamed(cx: &mut Cx, source: &ast::Stmt) -> Result<StmtKind> {
    use ast::StmtKind as S;
    let span = source.span;
    match &source.kind {
        S::Assignment { target, value } => assignment::statement(cx, target, value, span),
        S::PointerAssignment { pointer, target } => assignment::pointer(cx, pointer, target),
        S::Where(arms) => assignment::masked(cx, arms, None),
        S::Call { procedure, args } => call::subroutine(cx, procedure, args, span),
        S::Allocate { ty, objects, options } => allocate::allocate(cx, ty.as_deref(), objects, options),
        S::Deallocate { objects, options } => allocate::deallocate(cx, objects, options),
        S::Nullify(pointers) => allocate::nullify(cx, pointers),
        S::Io(statement) => Ok(StmtKind::Io(Box::new(io::statement(cx, statement, span)?))),
        S::If { arms, otherwise } => if_construct(cx, arms, otherwise.as_deref().unwrap_or_default()),
        S::Do(construct) => loops::construct(cx, construct, source),
        S::Forall { header, body } => loops::forall(cx, header, body, source),
        S::SelectCase { selector, cases } => case::construct(cx, selector, cases),
        S::SelectType { selector, guards } => associate::select_type(cx, selector, guards),
        S::SelectRank { selector, cases } => associate::select_rank(cx, selector, cases),
        S::Associate { associations, body } => associate::construct(cx, associations, body),
        S::Block { decls, body, end } => {
            let (scope, body) = decl::block(cx, decls, |cx| block(cx, body));
            Ok(StmtKind::Block { scope, body, end: *end })
        }
        S::Continue => Ok(sequence(cx, Vec::new())),
        S::Cycle(name) => cx.flow.cycle(name.as_ref(), span).map(StmtKind::Cycle),
        S::Exit(name) => cx.flow.exit(name.as_ref(), span).map(StmtKind::Exit),
        S::Goto(label) => branch_target(cx, *label).map(StmtKind::Goto),
        S::ComputedGoto { labels, index } => branch::computed_goto(cx, labels, index),
        S::Assign { label, variable } => branch::assign(cx, *label, variable),
        S::AssignedGoto { variable, .. } => branch::assigned_goto(cx, variable, span),
        S::ArithmeticIf { value, negative, zero, positive } => {
            branch::arithmetic_if(cx, value, [*negative, *zero, *positive], span)
        }
        S::Return(position) => branch::return_statement(cx, position.as_ref(), span),
        S::Stop { error, code, quiet } => branch::stop(cx, *error, code.as_ref(), quiet.as_ref(), span),
        S::Pause(code) => branch::pause(cx, code.as_ref(), span),
        S::Entry(header) => names::entry(cx, header).map(StmtKind::Entry),
        S::Image { .. } => image::statement(cx, source),
        S::AccDirective(directive) => acc::directive(cx, directive, span),
        S::AccConstruct(construct) => acc::construct(cx, construct, span),
    }
}

/// Any number of statements, as one.
fn sequence(cx: &mut Cx, body: Vec<Stmt>) -> StmtKind {
    StmtKind::Named { id: cx.flow.new_id(), body }
}

fn if_construct(cx: &mut Cx, arms: &[ast::IfArm], otherwise: &[ast::Stmt]) -> Result<StmtKind> {
    let mut arm = |arm: &ast::IfArm| {
        let analyze = if cx.options.names_only { expr::outlined } else { expr::condition };
        let condition = cx.attempt(|cx| analyze(cx, &arm.condition));
        let body = block(cx, &arm.body);
        Some((condition?, body))
    };
    let arms: Vec<_> = arms.iter().map(&mut arm).collect();
    let otherwise = block(cx, otherwise);
    Ok(StmtKind::If { arms: all(arms)?, otherwise })
}

/// The parts of a construct, unless one had an error. All are analysed first, so that each error is reported.
fn all<T>(parts: Vec<Option<T>>) -> Result<Vec<T>> {
    parts.into_iter().collect::<Option<_>>().ok_or(Error::Reported)
}
