//! The back end for the host's own cores.
//!
//! A region becomes a kernel that one call runs one gang of; the run-time library's threads make those calls. Memory is
//! shared, so data directives do nothing, and a region is complete when its launch returns, so queues do nothing either.

mod atomics;
mod fuse;
mod gang;
mod kernel;
mod order;
mod share;
mod work;

use oxfort_ir::acc::{Compute, ComputeKind, Level, LoopMode};
use oxfort_ir::visit::{any_stmt, rewrite};
use oxfort_ir::{Accumulator, Block, Expr, Loop, Module, Order, Place, Returned, Stmt, Type, Variables};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::Update;
use oxfort_passes::fix;
use oxfort_passes::frame::Ties;

use self::gang::Gang;
use self::work::Costs;
use crate::launch::{self, site};
use crate::partials::{self, Partials};
use crate::{Target, nest, regions, tile};

/// Gangs for each thread, so that one that is slowed down or has the heavy iterations does not hold up the others.
const SHARES: i32 = 16;
/// A tile's edge should span a few cache lines, whatever suits a GPU.
const SMALLEST_TILE: u32 = 32;

/// From `level` 2 on, changes may hide the program's own accesses.
pub fn outline(module: &mut Module, target: Target, level: u8) {
    if level >= 3 {
        oxfort_passes::fuse::neighbours(module, &Facts::of(module), &fuse::Regions);
    }
    let optimise = level >= 2;
    let ties = Ties::of(module.functions.iter().map(|function| &function.body));
    let backend = Backend { target, optimise, facts: Facts::of(module), ties, costs: Costs::of(module) };
    module.change_bodies(|module, position, mut body| {
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Data(data) => out.push(Stmt::Scope { body: data.body, cleanup: Block::new() }),
            Stmt::Compute(region) if region.kind == ComputeKind::Kernels => kernels(module, *region, out),
            Stmt::Compute(region) => backend.launch(module, position, *region, out),
            other => out.push(other),
        });
        let routine = module.functions[position].routine;
        let is_on_host = module.functions[position].side == oxfort_ir::Side::Host;
        if is_on_host && routine == Some(Level::Gang) && target == Target::Multicore {
            let gang = Gang::current(module, &mut body);
            share::gang_loops(module, &mut body, gang, false);
        }
        // Outside regions and routines, no one has decided which loops are independent.
        drop_directives(&module.vars, &mut body, routine.is_some(), &[]);
        body
    });
}

/// What `kernels` holds beside its launches runs on the calling thread.
fn kernels(module: &mut Module, mut region: Compute, out: &mut Block) {
    drop_directives(&module.vars, &mut region.body, true, &[]);
    out.extend(launch::profiled(module, &region.at, region.body));
}

struct Backend {
    target: Target,
    optimise: bool,
    facts: Facts,
    ties: Ties,
    costs: Costs,
}

impl Backend {
    fn launch(&self, module: &mut Module, host: usize, mut region: Compute, out: &mut Block) {
        if self.optimise {
            order::follow_memory(self.facts.with(&module.vars), &mut region);
        }
        let mut before = launch::hoist_definitions(&mut region, |_| true);
        let is_alone =
            self.target == Target::Host || regions::is_one_gang(&region) || partials::needs_one_gang(&region);
        let work = self.costs.of_region(self.facts.with(&module.vars), &region);
        let deferred = if self.optimise { atomics::deferrable(module, &self.facts, &region.body) } else { Vec::new() };
        let shares = if partials::has_arrays(&region) || !deferred.is_empty() { 1 } else { SHARES };
        let counts = if is_alone {
            [1; 3].map(Expr::i64)
        } else {
            count_gangs(module, &region, work.clone(), shares, &mut before)
        };
        let accumulators = atomics::defer(module, &deferred, &mut region.body, work, &mut before);
        let total = counts.iter().cloned().fold(Expr::i64(1), |total, count| total * count);

        let gang = Gang::parameter(module);
        let sharing = kernel::Sharing::of(self.facts.with(&module.vars), &region, is_alone);
        let mut partials = Partials::new(module, gang.number(), total.clone());
        if !is_alone {
            partials.loop_reductions(module, &mut region);
        }
        partials.region_reductions(module, &mut region);
        schedule_loops(module, &mut region, (!is_alone).then_some(gang), &accumulators);
        partials.last_values(module, &self.facts, &mut region.body, &sharing.handed_back);
        let after = partials.finish(module, &mut region.body, &mut before, false);

        let outlined =
            kernel::Outliner { facts: &self.facts, ties: &self.ties, host, by_reference: &sharing.by_reference };
        let [kernel, arguments] = outlined.run(module, region.body, gang, region.at.line, &mut before);
        let direct = self.optimise.then(|| gang::run_alone(module, kernel.clone(), arguments.clone()));
        let args = [kernel, arguments].into_iter().chain(counts).chain([site(module, &region.at)]).collect();
        let launch = Stmt::call("oxf_acc_launch", args, Returned::Nothing);
        before.push(match direct.filter(|_| !region.calls_gang_routine) {
            Some(call) => {
                let is_unwatched = Expr::symbol("oxf_acc_unwatched").deref().load(Type::I8).convert(Type::Bool);
                Stmt::If {
                    condition: total.equals(Expr::i64(1)) & is_unwatched,
                    then: vec![call],
                    otherwise: vec![launch],
                }
            }
            None => launch,
        });
        before.extend(after);
        out.push(Stmt::Scope { body: before, cleanup: Block::new() });
    }
}

/// The number of gangs in each dimension.
fn count_gangs(module: &mut Module, region: &Compute, work: Expr, shares: i32, out: &mut Block) -> [Expr; 3] {
    let mut counts = launch::given_gangs(region);
    if let Some(dim) = launch::free_dimension(region) {
        let args = vec![work, Expr::i32(shares)];
        counts[dim] = launch::call_value(module, "oxf_acc_gangs", args, Type::I64, out);
    }
    counts.map(|count| match &region.condition {
        _ if count.as_int() == Some(1) => count,
        Some(condition) => fix(module, condition.clone().select(count, Expr::i64(1)), out),
        None => fix(module, count, out),
    })
}

/// Tiles pay only where the innermost loop runs across an array, as in a transposition. Elsewhere they would cut the
/// lanes' rows short.
fn runs_across(innermost: &Loop) -> bool {
    nest::subscript_positions(&innermost.body, innermost.index).iter().any(|&position| position > 0)
}

fn schedule_loops(module: &mut Module, region: &mut Compute, gang: Option<Gang>, accumulators: &[Accumulator]) {
    let (is_free, body) = (regions::has_one_gang_loop(region) && region.num_gangs.is_empty(), &mut region.body);
    tile::all(module, body, &tile::Policy { pays: runs_across, edge: |_, size| size.max(SMALLEST_TILE) });
    if let Some(gang) = gang {
        share::gang_loops(module, body, gang, is_free);
    }
    drop_directives(&module.vars, body, true, accumulators);
}

/// Leaves what the code generator needs to know of each directive in the loop itself.
fn drop_directives(vars: &Variables, block: &mut Block, is_scheduled: bool, inherited: &[Accumulator]) {
    for stmt in block {
        if let Some(Update { var, op, terms }) = Update::of(stmt)
            && let (Stmt::If { .. }, [term]) = (&*stmt, &terms[..])
            && inherited.contains(&Accumulator { op, var })
        {
            *stmt = Stmt::Store(var.into(), op.combine(Place::Var(var).load(term.ty()), (*term).clone()));
        }
        let Stmt::Loop(counted) = stmt else {
            stmt.blocks_mut().for_each(|inner| drop_directives(vars, inner, is_scheduled, inherited));
            continue;
        };
        let mut accumulators = inherited.to_vec();
        if let Some(directive) = counted.directive.take().filter(|_| is_scheduled) {
            let scalar = |reduction: &oxfort_ir::acc::Reduction| match reduction.storage.place {
                Place::Var(var) if vars[var].scalar().is_some() => Some(Accumulator { op: reduction.parts[0].op, var }),
                _ => None,
            };
            accumulators.extend(directive.reductions.iter().filter_map(scalar).filter(|it| !inherited.contains(it)));
            // Lanes would update the same elements.
            let collides = directive.reductions.iter().any(|it| scalar(it).is_none())
                || any_stmt(&counted.body, &mut |stmt| matches!(stmt, Stmt::Atomic(_)));
            if collides || directive.mode == LoopMode::Independent {
                counted.order = if directive.vector && !collides { Order::Vector } else { Order::Sequential };
            }
        }
        let fresh: Vec<_> = accumulators.iter().filter(|it| !counted.accumulators.contains(it)).copied().collect();
        counted.accumulators.extend(fresh);
        drop_directives(vars, &mut counted.body, is_scheduled, &accumulators);
    }
}
