//! The `loop` construct (2.9).

use oxfort_source::{Diagnostic, Span};
use oxfort_syntax::ast::{self, AccClause, ClauseKind};

use super::clauses::{Clauses, Selection};
use super::{operands, sharing, tolerate};
use crate::tree::acc::{AccStmt, Level, LevelClause, Loop, LoopMode, Schedule, tight_nest};
use crate::tree::{Arg, Do, DoControl, EachStmt, Stmt, StmtKind, Visitor};
use crate::{Cx, Error, Result, expr, stmt};

/// The clause that asks for several loops to be scheduled as one.
#[derive(Clone, Copy)]
struct Association {
    name: &'static str,
    span: Span,
    is_forced: bool,
}

pub fn construct(cx: &mut Cx, selection: &Selection, body: &[ast::Stmt]) -> Result<Loop> {
    let clauses = &selection.active;
    let (schedule, association) = selection.translate(cx, schedule);
    if let Some(clause) = clauses.find(ClauseKind::Shortloop) {
        cx.warn(clause.span, "`shortloop` is not part of OpenACC, and has no effect");
    }
    let sharing = sharing::of_clauses(cx, clauses, &[ClauseKind::Private, ClauseKind::Reduction]);
    let [given] = body else { unreachable!("the parser gives one DO construct") };
    let body = Box::new(Stmt { kind: stmt::statement(cx, given)?, span: given.span });
    if tight_nest(&body).next().is_none() {
        return Err(Error::Reported);
    }
    let mut construct = Loop { schedule, sharing, body };
    if let Some(association) = association {
        construct.schedule.depth = associated_depth(cx, &construct, given, association);
        if construct.schedule.tile.len() != construct.schedule.depth {
            construct.schedule.tile.clear();
        }
    }
    check_indices(cx, &construct);
    if let Some(error) = obstacle(cx, &construct) {
        let directive = clauses.directive;
        let error = error.with_label(directive.span, "this directive needs to know the number of iterations");
        if construct.schedule.mode != Some(LoopMode::Seq) {
            tolerate(cx, error.with_help("`loop seq` runs any loop, in order"));
        }
        construct.schedule = Schedule { mode: Some(LoopMode::Seq), depth: 1, ..Schedule::default() };
    }
    Ok(construct)
}

fn schedule(cx: &mut Cx, clauses: &Clauses) -> (Schedule, Option<Association>) {
    let (mut schedule, mut association) = (Schedule { depth: 1, ..Schedule::default() }, None);
    for clause in clauses.iter() {
        let depth = match clause.kind {
            ClauseKind::Collapse => cx.attempt(|cx| collapse(cx, clause)),
            ClauseKind::Tile => {
                schedule.tile = operands::sizes(clause).iter().map(|size| tile_size(cx, size)).collect();
                Some((schedule.tile.len(), false))
            }
            _ => {
                other_clause(cx, clause, &mut schedule);
                None
            }
        };
        if let Some((depth, is_forced)) = depth.filter(|(depth, _)| *depth >= schedule.depth) {
            schedule.depth = depth;
            association = Some(Association { name: clause.kind.name(), span: clause.span, is_forced });
        }
    }
    schedule.levels.sort_by_key(|clause| std::cmp::Reverse(clause.level));
    (schedule, association)
}

fn other_clause(cx: &mut Cx, clause: &AccClause, schedule: &mut Schedule) {
    match clause.kind {
        ClauseKind::Seq => schedule.mode = Some(LoopMode::Seq),
        ClauseKind::Independent => schedule.mode = Some(LoopMode::Independent),
        ClauseKind::Auto => schedule.mode = Some(LoopMode::Auto),
        ClauseKind::Gang | ClauseKind::Worker | ClauseKind::Vector => {
            if let Some((level, chunk)) = cx.attempt(|cx| level(cx, clause)) {
                schedule.levels.push(level);
                schedule.chunk = schedule.chunk.take().or(chunk);
            }
        }
        _ => {}
    }
}

/// A `gang`, `worker` or `vector` clause, with the size of `gang(static:)`.
pub fn level(cx: &mut Cx, clause: &AccClause) -> Result<(LevelClause, Option<crate::tree::Expr>)> {
    let mut level = match clause.kind {
        ClauseKind::Gang => Level::Gang(1),
        ClauseKind::Worker => Level::Worker,
        _ => Level::Vector,
    };
    let (mut count, mut chunk, mut seen) = (None, None, Vec::new());
    for size in operands::sizes(clause) {
        let keyword =
            size.keyword.as_ref().map(|word| word.name.as_str()).filter(|&word| word != "length").unwrap_or("num");
        ensure!(!seen.contains(&keyword), size.span, "`{}` has this argument already", clause.kind.name());
        seen.push(keyword);
        ensure!(
            !(seen.contains(&"num") && seen.contains(&"dim")),
            size.span,
            "`gang` cannot have both `dim` and `num`"
        );
        match keyword {
            "static" => chunk = size.value.as_ref().and_then(|value| operands::count(cx, value)),
            "dim" => match expr::constant_integer(cx, operands::size_value(size)?)? {
                dim @ 1..=3 => level = Level::Gang(dim as u8),
                _ => fail!(size.span, "the dimension of `gang` must be 1, 2 or 3"),
            },
            _ => count = operands::count(cx, operands::size_value(size)?),
        }
    }
    Ok((LevelClause { level, count, span: clause.span }, chunk))
}

fn collapse(cx: &mut Cx, clause: &AccClause) -> Result<(usize, bool)> {
    let [size] = operands::sizes(clause) else { fail!(clause.span, "`collapse` takes one value") };
    let depth = expr::constant_integer(cx, operands::size_value(size)?)?;
    ensure!(depth > 0, size.span, "the value of `collapse` must be positive");
    Ok((depth as usize, size.keyword.is_some()))
}

fn tile_size(cx: &mut Cx, size: &ast::AccSize) -> u32 {
    let Some(value) = size.value.as_ref().and_then(|value| operands::count(cx, value)) else { return 0 };
    if value.as_i64().is_none() {
        tolerate(cx, error!(size.span, "the size of a tile must be a constant, or `*`"));
    }
    value.as_i64().and_then(|value| value.try_into().ok()).unwrap_or(0)
}

/// How many loops can be scheduled as one. With `force`, code between two loops keeps the inner one as it is, so
/// that the code runs once for each outer iteration.
fn associated_depth(cx: &mut Cx, construct: &Loop, source: &ast::Stmt, association: Association) -> usize {
    let Association { name, span, is_forced } = association;
    let wanted = construct.schedule.depth;
    let nest: Vec<_> = construct.nest().collect();
    if matches!(nest[0].control, DoControl::Concurrent { .. }) {
        let error = error!(span, "`{name}` cannot apply to DO CONCURRENT");
        tolerate(cx, error.with_note("the directive applies to all of its indices"));
        return 1;
    }
    let (mut found, mut innermost) = (nest.len(), nest[nest.len() - 1]);
    while is_forced && found < wanted {
        let mut loops = innermost.body.iter().filter_map(|stmt| tight_nest(stmt).next());
        let (Some(only), None) = (loops.next(), loops.next()) else { break };
        (found, innermost) = (found + 1, only);
    }
    // A loop whose DO statement has an error is missing from the typed tree.
    if found < wanted && source_depth(source) <= nest.len() {
        let how = if is_forced { "nested counted loops" } else { "tightly nested counted loops" };
        let error = error!(construct.body.span, "`{name}` needs {wanted} {how}, and there are only {found}");
        let mut error = error.with_label(span, "the clause");
        if let Some(other) = innermost.body.iter().find(|stmt| !matches!(stmt.kind, StmtKind::Do(_))) {
            error = error.with_label(other.span, "this is not a plain DO loop");
        }
        let has_more = innermost.body.iter().any(|stmt| match &stmt.kind {
            StmtKind::Acc(inner) => matches!(**inner, AccStmt::Loop(_)),
            kind => matches!(kind, StmtKind::Do(_)),
        });
        match has_more && !is_forced && name == "collapse" {
            true => tolerate(cx, error.with_help(format!("`collapse(force:{wanted})` allows code between the loops"))),
            false => cx.diagnostics.push(error),
        }
    }
    let mut outer = Vec::new();
    for control in nest.iter().map_while(|inner| counted(inner)) {
        let mut bounds = [&control.start, &control.end].into_iter().chain(&control.step);
        if let Some(bound) = bounds.find(|bound| bound.any(|it| it.base_symbol().is_some_and(|it| outer.contains(&it))))
        {
            let error = error!(bound.span, "this bound depends on the index of a loop that `{name}` joins it with");
            tolerate(cx, error.with_label(span, "the loops must have invariant trip counts"));
            break;
        }
        outer.push(control.variable);
    }
    outer.len().max(1)
}

/// How many counted loops are tightly nested, as written.
fn source_depth(stmt: &ast::Stmt) -> usize {
    match &stmt.kind {
        ast::StmtKind::Do(construct) if matches!(construct.control, ast::DoControl::Counted(..)) => {
            1 + if let [only] = &construct.body[..] { source_depth(only) } else { 0 }
        }
        _ => 0,
    }
}

fn counted(construct: &Do) -> Option<&crate::tree::LoopControl> {
    if let DoControl::Counted(control) = &construct.control { Some(control) } else { None }
}

fn check_indices(cx: &mut Cx, construct: &Loop) {
    for (_, item) in &construct.sharing.reductions {
        if construct.nest().filter_map(counted).any(|control| item.variable.as_symbol() == Some(control.variable)) {
            cx.diagnostics
                .push(error!(item.variable.span, "`{}` is the loop's index, so it cannot be reduced", item.name));
        }
    }
}

/// What keeps the iterations from being counted before the loop starts.
fn obstacle(cx: &Cx, construct: &Loop) -> Option<Diagnostic> {
    let nest: Vec<_> = construct.nest().collect();
    for inner in &nest {
        match &inner.control {
            DoControl::Counted(control) if !cx.program.object(control.variable).ty.is_integer() => {
                return Some(error!(construct.body.span, "the index of this loop must be an integer"));
            }
            DoControl::Forever | DoControl::While(_) => {
                return Some(error!(construct.body.span, "this loop is not a counted one"));
            }
            _ => {}
        }
    }
    let innermost = nest[nest.len() - 1];
    let (mut labels, mut constructs, mut found) = (Vec::new(), Vec::new(), None);
    EachStmt(|stmt: &Stmt| match &stmt.kind {
        StmtKind::Label(label) => labels.push(*label),
        StmtKind::Do(inner) => constructs.push(inner.id),
        StmtKind::Named { id, .. } => constructs.push(*id),
        _ => {}
    })
    .stmts(&innermost.body);
    EachStmt(|stmt: &Stmt| {
        let leaves = match &stmt.kind {
            StmtKind::Return(_) => true,
            StmtKind::Exit(id) => !constructs.contains(id),
            StmtKind::Cycle(id) => !constructs.contains(id) && *id != innermost.id,
            StmtKind::Goto(label) => !labels.contains(label),
            StmtKind::ComputedGoto { labels: targets, .. } => !targets.iter().all(|label| labels.contains(label)),
            StmtKind::Io(io) => !io.branches.iter().all(|(_, label)| labels.contains(label)),
            StmtKind::Call(call) => call.args.iter().any(|arg| matches!(arg, Arg::Label(it) if !labels.contains(it))),
            _ => false,
        };
        found = found.or(leaves.then_some(stmt.span));
    })
    .stmts(&innermost.body);
    found.map(|span| error!(span, "this statement jumps out of a loop construct"))
}
