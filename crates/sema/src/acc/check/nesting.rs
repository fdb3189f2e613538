//! What may stand inside what: directives in compute constructs, and levels of parallelism in loops and routines.

use oxfort_source::{Diagnostic, Diagnostics, Span};

use crate::Options;
use crate::acc::report_unless_lenient;
use crate::acc::sharing::overlaps;
use crate::tree::acc::{
    AccStmt, Compute, ComputeKind, ControlKind, DataKind, Level, LevelClause, Loop, LoopMode, Routine, Sharing,
};
use crate::tree::{Body, Call, Callee, EachStmt, Expr, ExprKind, Program, Stmt, StmtKind, Visitor};

const ORDER: &str = "the order from outside in is gang, worker, vector";

/// What is needed of the enclosing compute construct.
#[derive(Clone, Copy)]
struct Region {
    kind: ComputeKind,
    span: Span,
    /// Where `vector_length`, `num_workers` and `num_gangs` are given.
    sizes: [Option<Span>; 3],
}

struct Nesting<'a> {
    program: &'a Program,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    is_main_program: bool,
    routine: Option<&'a Routine>,
    region: Option<Region>,
    /// The innermost level of the enclosing loops.
    level: Option<(Level, Span)>,
    /// How many of the enclosing loop constructs are not `seq`.
    loops: usize,
    /// The reductions of the enclosing constructs, unless a `private` clause hides them.
    reductions: Sharing,
    statement: Span,
}

pub fn check(program: &Program, options: &Options, body: &Body, diagnostics: &mut Diagnostics) {
    let mut nesting = Nesting {
        program,
        options,
        diagnostics,
        is_main_program: body.procedure.is_none(),
        routine: body.procedure.and_then(|procedure| program.routine(procedure)),
        region: None,
        level: None,
        loops: 0,
        reductions: Sharing::default(),
        statement: body.span,
    };
    nesting.stmts(&body.stmts);
}

/// The name of a directive that only the host can execute.
fn host_directive(statement: &AccStmt) -> Option<&'static str> {
    Some(match statement {
        AccStmt::Compute(_) => "a compute construct",
        AccStmt::Data(data) => match data.kind {
            DataKind::Structured => "`data`",
            DataKind::HostData => "`host_data`",
            DataKind::Enter => "`enter data`",
            DataKind::Exit => "`exit data`",
            DataKind::Update => "`update`",
            DataKind::Wait => "`wait`",
        },
        AccStmt::Control(control) => match control.kind {
            ControlKind::Init => "`init`",
            ControlKind::Shutdown => "`shutdown`",
            ControlKind::Set => "`set`",
        },
        AccStmt::Loop(_) | AccStmt::Atomic(_) | AccStmt::Cache(_) => return None,
    })
}

/// Whether a loop with no level would have an implicit `gang`, if it is the outermost (2.9.2).
fn takes_gangs(construct: &Loop) -> bool {
    let mut has_inner = false;
    EachStmt(|stmt: &Stmt| {
        if let StmtKind::Acc(inner) = &stmt.kind
            && let AccStmt::Loop(inner) = &**inner
        {
            has_inner |= inner.schedule.levels.iter().any(|clause| matches!(clause.level, Level::Gang(_)));
        }
    })
    .stmt(&construct.body);
    !has_inner && matches!(construct.schedule.mode, None | Some(LoopMode::Independent))
}

impl Nesting<'_> {
    fn tolerate(&mut self, error: Diagnostic) {
        report_unless_lenient(self.options, self.diagnostics, error);
    }

    /// Walks the body of a construct that has these clauses.
    fn within(&mut self, sharing: &Sharing, body: &[Stmt]) {
        for (op, item) in &sharing.reductions {
            let clashes = |(outer_op, outer): &&(_, _)| outer_op != op && overlaps(outer, item);
            if let Some((_, outer)) = self.reductions.reductions.iter().find(clashes) {
                let warning =
                    Diagnostic::warning(item.variable.span, format!("`{}` is reduced with two operators", item.name));
                self.diagnostics.push(warning.with_label(outer.variable.span, "the enclosing reduction has the other"));
            }
        }
        let outer = self.reductions.clone();
        self.reductions.reductions.retain(|(_, outer)| !sharing.items().any(|item| overlaps(outer, item)));
        self.reductions.reductions.extend_from_slice(&sharing.reductions);
        self.stmts(body);
        self.reductions = outer;
    }

    fn compute(&mut self, compute: &Compute) {
        let sizes = [compute.vector_length.as_ref(), compute.num_workers.as_ref(), compute.num_gangs.first()];
        let region = Region { kind: compute.kind, span: self.statement, sizes: sizes.map(|size| Some(size?.span)) };
        let outer = (self.region.replace(region), self.level.take());
        self.within(&compute.sharing, &compute.body);
        (self.region, self.level) = outer;
    }

    fn loop_construct(&mut self, construct: &Loop) {
        let levels = &construct.schedule.levels;
        if self.region.is_none() && self.is_main_program {
            self.tolerate(error!(self.statement, "`loop` must be in a compute construct, or in a routine"));
        }
        if let Some(outermost) = levels.first() {
            self.check_level(outermost);
        }
        self.check_orphaned_reduction(construct);
        levels.iter().for_each(|clause| self.check_count(clause));
        let outer = (self.level, self.loops);
        self.loops += usize::from(construct.schedule.mode != Some(LoopMode::Seq));
        self.level = levels.last().map(|clause| (clause.level, clause.span)).or(self.level);
        self.within(&construct.sharing, std::slice::from_ref(&construct.body));
        (self.level, self.loops) = outer;
    }

    /// The gangs do not meet before the compute construct ends, so a routine cannot reduce across them (2.9.11).
    fn check_orphaned_reduction(&mut self, construct: &Loop) {
        let (None, Some((_, item))) = (self.region, construct.sharing.reductions.first()) else { return };
        let span = item.variable.span;
        let error = error!(span, "a gang loop outside a compute construct cannot have a reduction");
        let gang_routine = self.routine.filter(|routine| matches!(routine.level, Level::Gang(_)));
        match (construct.schedule.levels.first(), gang_routine) {
            (Some(LevelClause { level: Level::Gang(_), span, .. }), _) => {
                self.diagnostics.push(error.with_label(*span, "the gangs share its iterations"))
            }
            (None, Some(routine)) if self.loops == 0 && takes_gangs(construct) => self.tolerate(
                error
                    .with_label(routine.span, "in a gang routine, the gangs share the outermost loop")
                    .with_help("add `worker` or `vector`, so that each gang runs all of it"),
            ),
            _ => {}
        }
    }

    fn check_level(&mut self, &LevelClause { level, span, .. }: &LevelClause) {
        let is_kernels = self.region.is_some_and(|region| region.kind == ComputeKind::Kernels);
        match (self.level, self.routine) {
            (Some((outer, at)), _) if level >= outer || (is_kernels && matches!(level, Level::Gang(_))) => {
                let error = error!(span, "a {level} loop cannot be inside a {outer} loop")
                    .with_label(at, format!("the enclosing loop is a {outer} loop"));
                self.diagnostics.push(match (level, outer) {
                    (Level::Gang(_), Level::Gang(_)) if is_kernels => {
                        error.with_note("a kernels construct has one level of gangs")
                    }
                    (Level::Gang(_), Level::Gang(_)) => error.with_help("the outer loop needs a greater `gang(dim:)`"),
                    _ => error.with_help(ORDER),
                });
            }
            (_, Some(routine)) if self.region.is_none() && level > routine.level => {
                let error = error!(span, "a {level} loop cannot be in a {} routine", routine.level);
                self.tolerate(error.with_label(routine.span, "the routine's level is given here"));
            }
            (_, None) if self.region.is_none() && !self.is_main_program => {
                let error = error!(span, "a {level} loop must be in a compute construct, or in a routine");
                self.tolerate(error.with_help(format!("add `!$acc routine {level}` to the procedure")));
            }
            _ => {}
        }
    }

    /// Only a kernels construct leaves the numbers of gangs, workers and lanes to its loops.
    fn check_count(&mut self, clause: &LevelClause) {
        let Some(count) = &clause.count else { return };
        let (position, name) = match clause.level {
            Level::Gang(_) => (2, "num_gangs"),
            Level::Worker => (1, "num_workers"),
            _ => (0, "vector_length"),
        };
        let level = clause.level;
        match self.region.filter(|region| region.kind == ComputeKind::Kernels).map(|region| region.sizes[position]) {
            Some(None) => {}
            Some(Some(size)) => self.tolerate(
                error!(count.span, "`{level}` cannot have a size when the construct has `{name}`")
                    .with_label(size, "the construct's size"),
            ),
            None => self.tolerate(
                error!(count.span, "`{level}` can have a size only in a kernels construct")
                    .with_help(format!("put `{name}` on the parallel construct")),
            ),
        }
    }

    fn call(&mut self, call: &Call, span: Span) {
        let Callee::Direct(callee) = call.callee else { return };
        let Some(routine) = self.program.routine(callee).filter(|routine| routine.level != Level::Seq) else { return };
        let (name, level) = (&self.program[callee].name, routine.level);
        let error = match (self.level, self.routine) {
            (Some((outer, at)), _) if level >= outer => {
                error!(span, "the {level} routine `{name}` cannot be called in a {outer} loop")
                    .with_label(at, format!("the enclosing loop is a {outer} loop"))
            }
            (_, Some(own)) if self.region.is_none() && level > own.level => {
                error!(span, "the {level} routine `{name}` cannot be called in a {} routine", own.level)
                    .with_label(own.span, "the caller's level is given here")
            }
            _ => return,
        };
        self.diagnostics.push(error.with_label(routine.span, "its level is given here").with_help(ORDER));
    }
}

impl Visitor for Nesting<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        self.statement = stmt.span;
        let statement = match &stmt.kind {
            StmtKind::Acc(statement) => &**statement,
            StmtKind::Call(call) => {
                self.call(call, stmt.span);
                return stmt.walk(self);
            }
            _ => return stmt.walk(self),
        };
        if let (Some(name), Some(region)) = (host_directive(statement), self.region) {
            let error = match statement {
                AccStmt::Compute(_) => error!(stmt.span, "{name} inside another is not supported yet"),
                _ => error!(stmt.span, "{name} cannot be inside a compute construct"),
            };
            self.diagnostics.push(error.with_label(region.span, "the enclosing construct"));
        }
        match statement {
            AccStmt::Compute(compute) => self.compute(compute),
            AccStmt::Loop(construct) => self.loop_construct(construct),
            _ => stmt.walk(self),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        // Only these give a call a level to keep to.
        if self.level.is_none() && self.routine.is_none() {
            return;
        }
        if let ExprKind::Call(call) = &expr.kind {
            self.call(call, expr.span.or(self.statement));
        }
        expr.walk(self);
    }
}
