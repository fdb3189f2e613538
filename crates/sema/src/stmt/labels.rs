//! Statement labels, and the branches that may go to them (11.2).

use oxfort_source::{Diagnostic, Diagnostics, Span};
use oxfort_syntax::ast::{self, ArgValue, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::Label;
use crate::{Error, Result};

/// Above every label that a program can write.
const FIRST_UNWRITTEN: u32 = 100_000;

/// Where the branches of one unit go.
#[derive(Default)]
pub struct Labels {
    targets: FxHashSet<Label>,
    /// By the place where a branch names its label. `None` where that is an error.
    branches: FxHashMap<Span, Option<Label>>,
    /// The labels that each assigned GO TO can reach, by its place.
    reachable: FxHashMap<Span, Vec<u32>>,
    /// The labels that are added after the statement at a place.
    added: FxHashMap<Span, Label>,
    /// The labels in ASSIGN statements.
    pub assigned: Vec<u32>,
}

impl Labels {
    pub(super) fn is_target(&self, label: Label) -> bool {
        self.targets.contains(&label)
    }

    pub(super) fn target(&self, label: ast::Label) -> Result<Label> {
        match self.branches.get(&label.span) {
            Some(target) => target.ok_or(Error::Reported),
            None => fail!(label.span, "a label cannot stand here"),
        }
    }

    pub(super) fn after(&self, stmt: &ast::Stmt) -> Option<Label> {
        self.added.get(&stmt.span).copied().filter(|_| matches!(stmt.kind, StmtKind::Do(_)))
    }

    pub(super) fn reachable_from(&self, goto: Span) -> &[u32] {
        self.reachable.get(&goto).map_or(&[], Vec::as_slice)
    }
}

/// What a block belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// IF and SELECT CASE, which old programs jump into.
    Choice,
    Loop,
    /// A construct that must be entered at its start.
    Scope,
    /// A construct that must also be left at its end.
    Sealed(&'static str),
}

struct Block {
    parent: usize,
    depth: usize,
    owner: Owner,
    /// The construct's place.
    span: Span,
    /// The label of the CONTINUE that ends it, which the loops within it may share.
    last: Option<u32>,
}

/// What a pass over the statements has found. Each number is the position of a block.
#[derive(Default)]
struct Survey<'a> {
    blocks: Vec<Block>,
    defined: FxHashMap<u32, usize>,
    branches: Vec<(ast::Label, usize)>,
    assigned: Vec<ast::Label>,
    assigned_gotos: Vec<(Span, &'a [ast::Label], usize)>,
}

pub(super) fn resolve(stmts: &[ast::Stmt], formats: &[ast::Format], diagnostics: &mut Diagnostics) -> Labels {
    let mut survey = Survey::default();
    survey.block(stmts, 0, Owner::Scope, Span::NONE);
    let formats: FxHashSet<_> = formats.iter().map(|format| format.label.value).collect();
    let undefined = |label: ast::Label| match formats.contains(&label.value) {
        true => error!(label.span, "a branch cannot go to the FORMAT statement {}", label.value),
        false => error!(label.span, "no statement has the label {}", label.value),
    };
    let mut labels = Labels::default();
    for &(label, from) in &survey.branches {
        let route = survey.defined.get(&label.value).ok_or_else(|| undefined(label));
        let target = match route.and_then(|&to| survey.route(label, from, to)) {
            Ok(Route::Outward) => Some(Label(label.value)),
            Ok(Route::Inward) => {
                diagnostics.warning(label.span, "a branch into a construct is not standard");
                Some(Label(label.value))
            }
            Ok(Route::Past(inner)) => {
                let fresh = Label(FIRST_UNWRITTEN + labels.added.len() as u32);
                Some(*labels.added.entry(inner).or_insert(fresh))
            }
            Err(error) => {
                diagnostics.push(error);
                None
            }
        };
        labels.targets.extend(target);
        labels.branches.insert(label.span, target);
    }
    for &label in &survey.assigned {
        if !survey.defined.contains_key(&label.value) && !formats.contains(&label.value) {
            diagnostics.push(undefined(label));
        }
        labels.assigned.push(label.value);
    }
    labels.assigned.sort_unstable();
    labels.assigned.dedup();
    for &(span, listed, from) in &survey.assigned_gotos {
        let missing = listed.iter().filter(|label| !survey.defined.contains_key(&label.value));
        diagnostics.extend(missing.map(|&label| undefined(label)));
        let is_reachable = |&value: &u32| {
            let route = survey.defined.get(&value).map(|&to| survey.route(ast::Label { value, span }, from, to));
            matches!(route, Some(Ok(Route::Outward | Route::Inward)))
                && (listed.is_empty() || listed.iter().any(|label| label.value == value))
        };
        let reachable: Vec<_> = labels.assigned.iter().copied().filter(is_reachable).collect();
        labels.targets.extend(reachable.iter().copied().map(Label));
        labels.reachable.insert(span, reachable);
    }
    labels
}

enum Route {
    Outward,
    Inward,
    /// To the end of an outer loop that shares its last statement with the inner loop at this place.
    Past(Span),
}

impl<'a> Survey<'a> {
    fn route(&self, label: ast::Label, mut from: usize, mut to: usize) -> std::result::Result<Route, Diagnostic> {
        let mut entered = Vec::new();
        while from != to {
            let (left, next) = (&self.blocks[from], &self.blocks[to]);
            if left.depth < next.depth {
                entered.push(next);
                to = next.parent;
            } else if let Owner::Sealed(what) = left.owner {
                return Err(error!(label.span, "a branch cannot leave {what}").with_label(left.span, "it starts here"));
            } else {
                from = left.parent;
            }
        }
        let ends_there = |block: &Block| block.owner == Owner::Loop && block.last == Some(label.value);
        match (entered.last(), entered.iter().find(|block| block.owner != Owner::Choice)) {
            (None, _) => Ok(Route::Outward),
            (_, None) => Ok(Route::Inward),
            (Some(outermost), _) if entered.iter().all(|block| ends_there(block)) => Ok(Route::Past(outermost.span)),
            (_, Some(block)) => Err(error!(label.span, "a branch cannot go into a construct from outside it")
                .with_label(block.span, format!("the label {} is inside this", label.value))),
        }
    }

    fn block(&mut self, stmts: &'a [ast::Stmt], parent: usize, owner: Owner, span: Span) {
        let (here, depth) = (self.blocks.len(), self.blocks.get(parent).map_or(0, |parent| parent.depth + 1));
        self.blocks.push(Block { parent, depth, owner, span, last: last_label(stmts) });
        for stmt in stmts {
            self.defined.extend(stmt.label.map(|label| (label.value, here)));
            self.statement(stmt, here);
        }
    }

    fn statement(&mut self, stmt: &'a ast::Stmt, here: usize) {
        let mut nested = |body: &'a [ast::Stmt], owner| self.block(body, here, owner, stmt.span);
        let named: Vec<ast::Label> = match &stmt.kind {
            StmtKind::If { arms, otherwise } => {
                return arms.iter().map(|arm| &arm.body).chain(otherwise).for_each(|body| nested(body, Owner::Choice));
            }
            StmtKind::SelectCase { cases, .. } => return cases.iter().for_each(|it| nested(&it.body, Owner::Choice)),
            StmtKind::SelectType { guards, .. } => return guards.iter().for_each(|it| nested(&it.body, Owner::Scope)),
            StmtKind::SelectRank { cases, .. } => return cases.iter().for_each(|it| nested(&it.body, Owner::Scope)),
            StmtKind::Where(arms) => return arms.iter().for_each(|arm| nested(&arm.body, Owner::Scope)),
            StmtKind::Associate { body, .. } | StmtKind::Block { body, .. } | StmtKind::Forall { body, .. } => {
                return nested(body, Owner::Scope);
            }
            StmtKind::Do(construct) => {
                let is_concurrent = matches!(construct.control, ast::DoControl::Concurrent { .. });
                return nested(
                    &construct.body,
                    if is_concurrent { Owner::Sealed("DO CONCURRENT") } else { Owner::Loop },
                );
            }
            StmtKind::Image { body, .. } => return nested(body, Owner::Sealed("a CRITICAL or CHANGE TEAM construct")),
            StmtKind::AccConstruct(construct) => return nested(&construct.body, Owner::Sealed("an OpenACC construct")),
            StmtKind::Assign { label, .. } => return self.assigned.push(*label),
            StmtKind::AssignedGoto { labels, .. } => return self.assigned_gotos.push((stmt.span, labels, here)),
            StmtKind::Goto(label) => vec![*label],
            StmtKind::ComputedGoto { labels, .. } => labels.clone(),
            StmtKind::ArithmeticIf { negative, zero, positive, .. } => vec![*negative, *zero, *positive],
            StmtKind::Call { args, .. } => args
                .iter()
                .filter_map(|arg| if let ArgValue::Label(label) = arg.value { Some(label) } else { None })
                .collect(),
            StmtKind::Io(io) => {
                let branches =
                    io.specifiers.iter().filter(|it| matches!(it.keyword.name.as_str(), "err" | "end" | "eor"));
                branches.filter_map(|specifier| specifier.value.as_ref()?.as_label()).collect()
            }
            _ => return,
        };
        self.branches.extend(named.into_iter().map(|label| (label, here)));
    }
}

fn last_label(stmts: &[ast::Stmt]) -> Option<u32> {
    let last = stmts.last()?;
    match &last.kind {
        StmtKind::Continue => Some(last.label?.value),
        StmtKind::Do(inner) => last_label(&inner.body),
        _ => None,
    }
}
