//! Makes code right for a team of threads: a block, or within a worker loop a warp.
//!
//! Outside the loops that they share, all of a team's threads run the code, each with its own copy of the scalars, so
//! nothing needs to be handed to them when such a loop starts. Only statements with effects are left to the leading
//! thread, between barriers, and the scalars that those set are then broadcast.

mod collective;
mod effects;
mod ids;
mod loops;
mod storage;

use oxfort_ir::acc::{Level, LoopDirective};
use oxfort_ir::visit::{self, Vars, Visit, any_stmt};
use oxfort_ir::{Alias, Block, Expr, Function, Module, Side, Stmt, Storage, VarId};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::divert_exits;
use rustc_hash::FxHashMap;

use self::collective::Collective;
use self::effects::Effects;
pub use self::ids::Ids;
use self::storage::Pool;
use super::WARP;
use super::levels::{self, Routines};

/// The most workers in a gang. A routine keeps shared memory for each.
pub const MOST_WARPS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    Block,
    Warp,
    Thread,
}

impl Team {
    /// For a whole block of this size.
    pub fn of(threads: u32) -> Team {
        match threads {
            1 => Team::Thread,
            WARP => Team::Warp,
            _ => Team::Block,
        }
    }

    /// The threads that run one iteration of a loop.
    pub fn within(self, directive: &LoopDirective) -> Team {
        match self {
            _ if directive.vector => Team::Thread,
            Team::Block if directive.worker => Team::Warp,
            _ => self,
        }
    }
}

/// Rewrites a function whose loops have their levels. With `in_order`, later gangs get later iterations. Tells whether
/// its threads ever wait for each other.
pub fn run_as(
    module: &mut Module,
    facts: &Facts,
    function: &mut Function,
    ids: Ids,
    team: Team,
    in_order: bool,
) -> bool {
    if team != Team::Thread {
        // Other threads write through the same arguments, which `noalias` would deny.
        for var in function.params.iter().map(|param| param.var()).filter(|_| function.side == Side::Device) {
            module.vars[var].alias = module.vars[var].alias.max(Alias::Target);
        }
    }
    let mut mentions = FxHashMap::<VarId, usize>::default();
    Vars(|var| *mentions.entry(var).or_default() += 1).function(function);
    let local = mentions.keys().copied().filter(|&var| module.vars[var].storage == Storage::Automatic).collect();
    let is_shared = |counted: &oxfort_ir::Loop| counted.directive.is_some();
    let outliving = scalars::outliving(function, &local, &is_shared);
    let routines = module.routines.clone();
    let pool = Pool::new(facts.with(&module.vars), function, &routines);
    let collective = Collective { ids: &ids, name: function.symbol.clone() };
    let mut teams = Teams { module, facts, routines, collective, pool, mentions, outliving, in_order, has_read: false };
    let mut body = teams.block(std::mem::take(&mut function.body), team);

    if function.side != Side::Device {
        drop_last_barrier(&mut body);
    }
    let mut waits = |stmt: &Stmt| collective::waits(stmt) || levels::level_of_call(&teams.routines, stmt) > Level::Seq;
    let synchronises = any_stmt(&body, &mut waits);
    ids.declare_in(&mut body);
    function.body = body;
    synchronises
}

/// The end of a kernel is a barrier already.
fn drop_last_barrier(block: &mut Block) {
    match block.last_mut() {
        Some(Stmt::Scope { body, cleanup }) if cleanup.is_empty() => drop_last_barrier(body),
        Some(last) if collective::is_barrier(last) => drop(block.pop()),
        _ => {}
    }
}

struct Teams<'a> {
    module: &'a mut Module,
    facts: &'a Facts,
    routines: Routines,
    collective: Collective<'a>,
    pool: Pool,
    /// How often the function mentions each variable.
    mentions: FxHashMap<VarId, usize>,
    /// The local scalars whose values from a shared loop may be read after it.
    outliving: VarSet,
    in_order: bool,
    /// Since the last barrier, threads may have read memory that the next writer would change under them.
    has_read: bool,
}

impl Teams<'_> {
    /// Whether a statement holds work for several threads or gangs.
    fn is_parallel(&self, stmt: &Stmt) -> bool {
        any_stmt(std::slice::from_ref(stmt), &mut |inner| match inner {
            Stmt::Loop(counted) => counted.directive.is_some(),
            _ => levels::level_of_call(&self.routines, inner) > Level::Seq,
        })
    }

    /// Waits until no thread is still reading.
    fn settle(&mut self, team: Team, out: &mut Block) {
        if std::mem::take(&mut self.has_read) {
            self.collective.barrier(self.module, team, out);
        }
    }

    fn block(&mut self, block: Block, team: Team) -> Block {
        let (mut out, mut section, mut quiet) = (Block::new(), Block::new(), Block::new());
        let mut rest = block.into_iter();
        while let Some(stmt) = rest.next() {
            let effects = Effects::of(&self.module.vars, &stmt);
            let is_parallel = self.is_parallel(&stmt);
            let stands_alone = matches!(stmt, Stmt::Label(_) | Stmt::Bind(..) | Stmt::Temporary(..))
                || (team != Team::Thread && self.pool.holds(&stmt))
                || (effects.sets_structure && !effects.is_visible);
            if team != Team::Thread && !is_parallel && !stands_alone {
                // What has no effect joins a section only to save it from being cut in two.
                if effects.is_visible {
                    section.extend(quiet.drain(..).chain([stmt]));
                    continue;
                } else if !section.is_empty() {
                    quiet.push(stmt);
                    continue;
                }
            }
            self.lead(std::mem::take(&mut section), team, &mut out);
            quiet.drain(..).for_each(|stmt| self.repeat(stmt, &mut out));
            if is_parallel {
                self.parallel(stmt, team, &mut out);
            } else if team != Team::Thread && self.pool.holds(&stmt) {
                let Some(address) = self.pool.place(self.module, &self.collective, &stmt, team, &mut out) else {
                    continue;
                };
                // It is on the heap, until the end of this block.
                let body = self.block(rest.collect(), team);
                let mut cleanup = Block::new();
                self.collective.barrier(self.module, team, &mut cleanup);
                let free = Stmt::call("free", vec![address], oxfort_ir::Returned::Nothing);
                cleanup.push(Stmt::when(self.collective.ids.leads(team), vec![free]));
                out.push(Stmt::Scope { body, cleanup });
                return out;
            } else {
                self.repeat(stmt, &mut out);
            }
        }
        self.lead(section, team, &mut out);
        quiet.into_iter().for_each(|stmt| self.repeat(stmt, &mut out));
        out
    }

    /// Every thread runs it.
    fn repeat(&mut self, stmt: Stmt, out: &mut Block) {
        self.has_read |= matches!(stmt, Stmt::Label(_)) || Effects::of(&self.module.vars, &stmt).reads;
        out.push(stmt);
    }

    /// The leading thread runs it.
    fn lead(&mut self, section: Block, team: Team, out: &mut Block) {
        if section.is_empty() {
            return;
        }
        let leads = self.collective.ids.leads(team);
        self.some_threads(section, leads, team, out);
    }

    /// The threads for which `runs` holds run `section`, the leading one among them, and the others learn the outcome.
    fn some_threads(&mut self, mut section: Block, runs: Expr, team: Team, out: &mut Block) {
        let inside = visit::mentions(&section);
        let is_needed = |var: &VarId| self.mentions.get(var).is_none_or(|&all| all > inside[var]);
        for stmt in std::mem::take(&mut section) {
            match stmt {
                Stmt::Declare(var) if is_needed(&var) => out.push(stmt),
                Stmt::Let(var, value) if is_needed(&var) => {
                    out.push(Stmt::Declare(var));
                    section.push(Stmt::Store(var.into(), value));
                }
                other => section.push(other),
            }
        }
        let usage = scalars::usage(self.facts.with(&self.module.vars), &section);
        let is_copied = |var: &VarId| self.module.vars[*var].storage == Storage::Automatic && is_needed(var);
        let mut changed: Vec<_> =
            usage.into_iter().filter(|(var, it)| it.may_change() && is_copied(var)).map(|it| it.0).collect();
        let (bound_for, go_on) = divert_exits(self.module, &mut section).unzip();
        if let Some(var) = bound_for {
            out.extend([Stmt::Declare(var), Stmt::Store(var.into(), Expr::i32(0))]);
            changed.push(var);
        }
        self.settle(team, out);
        out.push(Stmt::when(runs, section));
        self.has_read = self.collective.broadcast(self.module, &changed, team, out);
        out.extend(go_on);
    }

    fn parallel(&mut self, mut stmt: Stmt, team: Team, out: &mut Block) {
        let level = levels::level_of_call(&self.routines, &stmt);
        self.has_read |= Effects::of_header(&self.module.vars, &stmt).reads;
        match stmt {
            Stmt::Loop(counted) if counted.directive.is_some() => self.share(*counted, team, out),
            Stmt::Call(_) if level == Level::Vector && team == Team::Block => {
                let is_first_warp = self.collective.ids.warp().equals(Expr::i64(0));
                self.some_threads(vec![stmt], is_first_warp, team, out);
            }
            Stmt::Call(_) => {
                self.settle(team, out);
                out.push(stmt);
                self.collective.barrier(self.module, team, out);
            }
            _ => {
                let (mut after, repeats) = (self.has_read, matches!(stmt, Stmt::Loop(_) | Stmt::Repeat(_)));
                for block in stmt.blocks_mut() {
                    self.has_read = after;
                    *block = self.block(std::mem::take(block), team);
                    if repeats {
                        self.settle(team, block);
                    }
                    after |= self.has_read;
                }
                self.has_read = after;
                out.push(stmt);
            }
        }
    }
}
