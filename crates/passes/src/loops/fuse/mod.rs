//! Fuses neighbouring loop nests that go through the same arrays, so that each element is fetched once.
//!
//! Array assignments may differ in shape, or reallocate their variables, which shows only at run time. The fused nest
//! then stands under a test, and the statements stay as they were for when that fails.

mod contract;
mod pair;

use std::cell::OnceCell;

use oxfort_ir::visit::{any_stmt, mentions};
use oxfort_ir::{Alias, Block, Expr, Loop, Module, Order, Place, Side, Stmt, Type, VarId};
use rustc_hash::FxHashMap;

use super::Changes;
use crate::analysis::{Context, Facts, Nest};
use crate::duplicate;

/// Longer runs are cut, since each step analyses all that is fused so far.
const MOST_NESTS: usize = 8;
/// The statements that may stand between two nests, or before the first.
const MOST_BETWEEN: usize = 32;

/// A kind of statement that is in essence one loop nest.
pub trait Kind {
    fn nest<'a>(&self, stmt: &'a Stmt) -> Option<&'a Loop>;

    /// The statement that does the work of both, given their nests' fusion.
    fn join(&self, cx: Context, first: &Stmt, second: &Stmt, fused: Loop) -> Option<Stmt>;
}

struct Plain;

impl Kind for Plain {
    fn nest<'a>(&self, stmt: &'a Stmt) -> Option<&'a Loop> {
        if let Stmt::Loop(counted) = stmt { Some(counted) } else { None }
    }

    fn join(&self, _: Context, _: &Stmt, _: &Stmt, fused: Loop) -> Option<Stmt> {
        Some(fused.into())
    }
}

pub(super) fn loops(module: &mut Module, facts: &Facts) {
    neighbours(module, facts, &Plain);
}

pub fn neighbours(module: &mut Module, facts: &Facts, kind: &impl Kind) {
    module.change_bodies(|module, position, mut body| {
        let mut nests = 0;
        let has_two = any_stmt(&body, &mut |stmt| {
            nests += usize::from(kind.nest(stmt).is_some());
            nests > 1
        });
        if has_two && module.functions[position].side == Side::Host {
            Fuser { facts, kind, mentions: mentions(&body) }.block(module, &mut body);
        }
        body
    });
}

/// What stands between the nests, moved before them all.
#[derive(Clone)]
enum Step {
    Run(Stmt),
    /// The fused nest will do only if this holds.
    Test(Expr),
}

/// The fusion of the statements up to `end`.
#[derive(Clone)]
struct Run {
    steps: Vec<Step>,
    fused: Stmt,
    end: usize,
}

impl Run {
    fn has_tests(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Test(_)))
    }
}

struct Fuser<'a, K> {
    facts: &'a Facts,
    kind: &'a K,
    /// In the whole function, as it was.
    mentions: FxHashMap<VarId, usize>,
}

impl<K: Kind> Fuser<'_, K> {
    fn block(&self, module: &mut Module, block: &mut Block) {
        let (mut rest, mut start) = (std::mem::take(block), 0);
        while start < rest.len() {
            if let Some(run) = self.longest_run(self.facts.with(&module.vars), block, &rest[start..]) {
                let original = &rest[start..start + run.end];
                start += run.end;
                self.emit(module, run, original, block);
                continue;
            }
            let mut stmt = std::mem::replace(&mut rest[start], Stmt::Unreachable);
            // Lanes run a vector loop's inner loops in their own way.
            if !matches!(&stmt, Stmt::Loop(counted) if counted.order == Order::Vector) {
                stmt.blocks_mut().for_each(|inner| self.block(module, inner));
            }
            block.push(stmt);
            start += 1;
        }
    }

    fn longest_run(&self, cx: Context, before: &[Stmt], stmts: &[Stmt]) -> Option<Run> {
        self.kind.nest(&stmts[0]).filter(|nest| pair::suits(nest))?;
        let first = Run { steps: Vec::new(), fused: stmts[0].clone(), end: 1 };
        let runs = std::iter::successors(Some(first), |run| self.extend(cx, before, stmts, run));
        let runs = Vec::from_iter(runs.take(MOST_NESTS).skip(1));
        runs.into_iter().rfind(|run| !run.has_tests() || self.keeps_its_values(&stmts[..run.end]))
    }

    /// Whether nothing else uses the values that the statements define, so that they can move into a branch.
    fn keeps_its_values(&self, stmts: &[Stmt]) -> bool {
        let own = mentions(stmts);
        stmts.iter().all(|stmt| !matches!(stmt, Stmt::Let(var, _) if own.get(var) != self.mentions.get(var)))
    }

    /// Takes in the next nest.
    fn extend(&self, cx: Context, before: &[Stmt], stmts: &[Stmt], run: &Run) -> Option<Run> {
        let between = stmts[run.end..].iter().take(MOST_BETWEEN).position(|stmt| self.kind.nest(stmt).is_some())?;
        let next = run.end + between;
        let nests = [&run.fused, &stmts[next]].map(|stmt| self.kind.nest(stmt).expect("it is a nest"));
        let pair = pair::Pair::of(cx, nests)?;

        let (changes, mut steps) = (OnceCell::new(), run.steps.clone());
        let stays = |expr| changes.get_or_init(|| Changes::of(cx, nests[0])).spare_all(cx, expr, |_| false);
        for (position, stmt) in stmts.iter().enumerate().take(next).skip(run.end) {
            steps.push(match stmt {
                Stmt::Declare(_) | Stmt::At(_) => Step::Run(stmt.clone()),
                Stmt::Let(_, value) if stays(value) => Step::Run(stmt.clone()),
                Stmt::Store(..) if is_fresh_start(cx, stmt, &stmts[..position]) => Step::Run(stmt.clone()),
                Stmt::If { condition, then, otherwise } if otherwise.is_empty() && allocates(then) => {
                    stays(condition).then(|| Step::Test(!condition.clone()))?
                }
                _ => return None,
            });
        }
        let (fused, agree) = pair.fuse(cx, before)?;
        steps.extend((agree.as_int() != Some(1)).then_some(Step::Test(agree)));
        Some(Run { steps, fused: self.kind.join(cx, &run.fused, &stmts[next], fused)?, end: next + 1 })
    }

    fn emit(&self, module: &mut Module, run: Run, original: &[Stmt], out: &mut Block) {
        let (has_tests, Run { steps, mut fused, .. }) = (run.has_tests(), run);
        let own = mentions(original);
        let is_own = |var: VarId| own.get(&var).map(|count| count + 1) == self.mentions.get(&var).copied();
        let mut slow = Block::new();
        if let Stmt::Loop(nest) = &mut fused {
            slow = contract::temporaries(module, nest, out, is_own);
        }
        let is_declaration = |stmt: &Stmt| matches!(stmt, Stmt::Declare(_));
        out.extend(original.iter().filter(|stmt| is_declaration(stmt)).cloned());
        let done = has_tests.then(|| module.scalar(Type::Bool));
        let mark = |value| done.map(|done| Stmt::Store(done.into(), Expr::bool(value)));
        let mut fast = Block::from_iter([fused].into_iter().chain(mark(true)));
        for step in steps.into_iter().rev() {
            match step {
                Step::Run(stmt) if is_declaration(&stmt) => {}
                Step::Run(stmt) => fast.insert(0, stmt),
                Step::Test(condition) => fast = vec![Stmt::when(condition, fast)],
            }
        }
        let Some(done) = done else { return out.extend(fast) };
        slow.extend(original.iter().filter(|stmt| !is_declaration(stmt)).cloned());
        out.extend([Stmt::Declare(done)].into_iter().chain(mark(false)).chain(duplicate(module, &fast)));
        out.push(Stmt::when(!module.get(done), slow));
    }
}

fn allocates(block: &[Stmt]) -> bool {
    any_stmt(block, &mut |stmt| matches!(stmt, Stmt::Call(call) if call.callee == Expr::symbol("oxf_allocate_or_stop")))
}

/// Whether `stmt` gives a constant to a scalar that `earlier` has no use for, as the start of a reduction does.
fn is_fresh_start(cx: Context, stmt: &Stmt, earlier: &[Stmt]) -> bool {
    let Stmt::Store(place @ Place::Var(var), value @ (Expr::Int(..) | Expr::Real(..))) = stmt else { return false };
    let work = Block::from_iter(earlier.iter().filter(|stmt| !matches!(stmt, Stmt::Declare(_))).cloned());
    cx.vars[*var].alias == Alias::Distinct && !Nest::roughly(cx, &work).may_touch(cx, place, value.ty())
}
