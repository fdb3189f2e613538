//! How many threads a block has, how many blocks there are, and the device memory that their private arrays take.

use oxfort_io_common::gpu::{MOST_BLOCKS, MOST_THREADS};
use oxfort_ir::acc::{Compute, Level};
use oxfort_ir::{Block, Expr, Loop, Module, Place, Stmt, VarId};
use oxfort_passes::analysis::scalars::VarSet;
use oxfort_passes::fix;

use super::WARP;
use super::levels::{self, Routines};
use super::team::{Ids, MOST_WARPS, Team};
use crate::launch::trips_before;
use crate::nest;

const USUAL_THREADS: u32 = 128;
/// Gangs stride through their loops, so any number is right. This many fill a large GPU.
const ENOUGH_GANGS: i64 = 2048;
const MOST_GANGS: i64 = 1 << 24;
/// Each gang's copy of a reduced array is set up and combined, so more gangs would cost more than they give.
const GANGS_WITH_ARRAYS: i64 = 512;
/// What a launch may take for private arrays, if the number of gangs is ours to choose.
const SCRATCH_BYTES: i64 = 1 << 30;
/// Up to this size, a private array is in a thread's local memory or a block's shared memory.
const SMALL_COPY: i128 = 8 << 10;

/// Only constant `vector_length` and `num_workers` are followed, since a kernel is compiled for its size.
pub fn threads(region: &Compute, routines: &Routines) -> u32 {
    let given = |count: &Option<Expr>| count.as_ref()?.as_int().map(|count| count.clamp(1, MOST_THREADS.into()) as u32);
    let called = levels::called(routines, &region.body);
    if called > Level::Vector || nest::any_directive(&region.body, |it| it.worker) {
        WARP * given(&region.num_workers).unwrap_or(USUAL_THREADS / WARP).min(MOST_WARPS)
    } else if called == Level::Vector {
        WARP
    } else if nest::any_directive(&region.body, |it| it.vector) {
        given(&region.vector_length).map_or(USUAL_THREADS, |length| length.next_multiple_of(WARP))
    } else {
        1
    }
}

/// The number of gangs that gives each thread one iteration of the largest gang loop, as far as the host can tell.
pub fn gangs_wanted(region: &Compute, threads: u32, varying: &VarSet) -> Expr {
    let is_at_top =
        |counted: &Loop| region.body.iter().any(|it| matches!(it, Stmt::Loop(top) if std::ptr::eq(&**top, counted)));
    let wanted = |counted: &Loop| {
        let directive = counted.directive.as_ref()?;
        let chain = nest::rectangle(counted).take(directive.depth as usize);
        let trips = chain.map(|it| trips_before(it, varying, !is_at_top(counted)));
        let total = trips.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| a * b)?;
        let in_a_gang = match (directive.vector, directive.worker) {
            (true, _) => threads,
            (false, true) => threads / WARP,
            (false, false) => 1,
        };
        let each = Expr::size(in_a_gang.into());
        Some((total + each.clone() - Expr::i64(1)) / each)
    };
    let each = nest::outermost_gang_loops(&region.body).into_iter().map(wanted);
    each.map(|count| count.unwrap_or(Expr::i64(ENOUGH_GANGS))).reduce(Expr::max).unwrap_or(Expr::i64(ENOUGH_GANGS))
}

/// What each gang leaves for a second launch to combine.
#[derive(Clone, Copy)]
pub enum Results {
    None,
    Scalars,
    Arrays,
}

/// The most gangs that are worth having in dimension `dim`, where each takes its bytes of each of the `pools`.
pub fn gangs_affordable(dim: usize, results: Results, pools: &[(VarId, Expr)]) -> Expr {
    let most = match results {
        Results::None => MOST_GANGS.min(MOST_BLOCKS[dim]),
        Results::Scalars => ENOUGH_GANGS,
        Results::Arrays => GANGS_WITH_ARRAYS,
    };
    let bytes = pools.iter().fold(Expr::i64(1), |sum, (_, bytes)| sum + bytes.clone());
    (Expr::i64(SCRATCH_BYTES) / bytes).min(Expr::i64(most))
}

/// Gives large private arrays slices of memory that the host allocates, where it knows their sizes.
pub struct Scratch<'a> {
    pub module: &'a mut Module,
    pub ids: &'a Ids,
    pub threads: u32,
    pub is_known: &'a dyn Fn(&Expr) -> bool,
    pub before_launch: &'a mut Block,
    /// Each variable that is to be allocated, with its bytes for each gang.
    pub pools: Vec<(VarId, Expr)>,
}

impl Scratch<'_> {
    pub fn block(&mut self, block: &mut Block, team: Team) {
        for stmt in block {
            match stmt {
                Stmt::Temporary(var, bytes)
                    if bytes.as_int().is_none_or(|it| it > SMALL_COPY) && (self.is_known)(bytes) =>
                {
                    let rounded = (bytes.clone().max(Expr::i64(0)) + Expr::i64(15)) & Expr::i64(-16);
                    let (stride, pool) = (fix(self.module, rounded, self.before_launch), self.module.reference());
                    let (copies, own) = match team {
                        Team::Block => (1, Expr::i64(0)),
                        Team::Warp => (self.threads / WARP, self.ids.warp()),
                        Team::Thread => (self.threads, self.ids.rank(Team::Block)),
                    };
                    let copies = Expr::size(copies.into());
                    self.pools.push((pool, stride.clone() * copies.clone()));
                    *stmt =
                        Stmt::Bind(*var, Place::Var(pool).nth(self.ids.gang_number() * copies + own, stride).address());
                }
                Stmt::Loop(counted) => {
                    let team = counted.directive.as_ref().map_or(team, |directive| team.within(directive));
                    self.block(&mut counted.body, team);
                }
                _ => stmt.blocks_mut().for_each(|inner| self.block(inner, team)),
            }
        }
    }
}
