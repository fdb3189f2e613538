//! The back end for the host's own cores.
//!
//! A region becomes a kernel that one call runs one gang of; the run-time library's threads make those calls. Memory is
//! shared, so data directives do nothing, and a region is complete when its launch returns, so queues do nothing either.

mod gang;
mod kernel;
mod partials;
mod share;
mod tile;
mod work;

use oxfort_ir::acc::{Compute, ComputeKind, Level, LoopMode};
use oxfort_ir::visit::rewrite;
use oxfort_ir::{Accumulator, Block, Expr, Location, Module, Order, Place, Returned, Stmt, Type, Variables};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{Update, VarSet};
use oxfort_passes::frame::Ties;

use self::gang::Gang;
use self::partials::Partials;
use self::work::Costs;
use crate::{Target, nest, regions};

/// Gangs for each thread, so that one that is slowed down or has the heavy iterations does not hold up the others.
const SHARES: i32 = 8;

pub fn outline(module: &mut Module, target: Target) {
    let ties = Ties::of(module.functions.iter().map(|function| &function.body));
    let backend = Backend { target, facts: Facts::of(module), ties, costs: Costs::of(module) };
    module.change_bodies(|module, position, mut body| {
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Data(data) => out.push(Stmt::Scope { body: data.body, cleanup: Block::new() }),
            Stmt::Compute(region) if region.kind == ComputeKind::Kernels => kernels(module, *region, out),
            Stmt::Compute(region) => backend.launch(module, position, *region, out),
            other => out.push(other),
        });
        let routine = module.functions[position].routine;
        if routine == Some(Level::Gang) && target == Target::Multicore {
            let gang = Gang::current(module, &mut body);
            share::gang_loops(module, &mut body, gang);
        }
        // Outside regions and routines, no one has decided which loops are independent.
        drop_directives(&module.vars, &mut body, routine.is_some(), &[]);
        body
    });
}

/// The name of a region in profiles.
fn site(module: &mut Module, at: &Location) -> Expr {
    module.constant(format!("{}:{}\0", at.file, at.line).as_bytes(), 1)
}

/// What `kernels` holds beside its launches runs on the calling thread.
fn kernels(module: &mut Module, mut region: Compute, out: &mut Block) {
    drop_directives(&module.vars, &mut region.body, true, &[]);
    out.push(Stmt::call("oxf_acc_begin", vec![site(module, &region.at)], Returned::Nothing));
    out.push(Stmt::Scope {
        body: region.body,
        cleanup: vec![Stmt::call("oxf_acc_end", Vec::new(), Returned::Nothing)],
    });
}

struct Backend {
    target: Target,
    facts: Facts,
    ties: Ties,
    costs: Costs,
}

impl Backend {
    fn launch(&self, module: &mut Module, host: usize, mut region: Compute, out: &mut Block) {
        let mut before = hoist_definitions(&mut region);
        let is_alone =
            self.target == Target::Host || regions::is_one_gang(&region) || partials::needs_one_gang(&region);
        let counts = if is_alone { [1; 3].map(Expr::i64) } else { self.count_gangs(module, &region, &mut before) };
        let total = counts.iter().cloned().fold(Expr::i64(1), |total, count| total * count);

        let gang = Gang::parameter(module);
        let sharing = kernel::Sharing::of(self.facts.with(&module.vars), &region, is_alone);
        let mut partials = Partials::new(module, gang, total);
        if !is_alone {
            partials.loop_reductions(module, &mut region);
        }
        partials.region_reductions(module, &mut region);
        schedule_loops(module, &mut region.body, (!is_alone).then_some(gang));
        partials.last_values(module, &self.facts, &mut region.body, &sharing.handed_back);
        let after = partials.finish(module, &mut region.body, &mut before);

        let outlined =
            kernel::Outliner { facts: &self.facts, ties: &self.ties, host, by_reference: &sharing.by_reference };
        let [kernel, arguments] = outlined.run(module, region.body, gang, region.at.line, &mut before);
        let args = [kernel, arguments].into_iter().chain(counts).chain([site(module, &region.at)]).collect();
        before.push(Stmt::call("oxf_acc_launch", args, Returned::Nothing));
        before.extend(after);
        out.push(Stmt::Scope { body: before, cleanup: Block::new() });
    }

    /// The number of gangs in each dimension.
    fn count_gangs(&self, module: &mut Module, region: &Compute, out: &mut Block) -> [Expr; 3] {
        let mut counts = [1; 3].map(Expr::i64);
        counts.iter_mut().zip(&region.num_gangs).for_each(|(count, given)| *count = given.clone().max(Expr::i64(1)));
        // With the number in another dimension than a loop's, each gang would run all of that loop.
        let suits = |dim| {
            !nest::any_directive(&region.body, |it| it.gang.is_some()) || outermost_dims(&region.body) == [dim].into()
        };
        if let Some(dim) = (1..=3).find(|&dim| suits(dim)).filter(|_| region.num_gangs.is_empty()) {
            let chosen = module.scalar(Type::I64);
            let shares = if partials::has_arrays(region) { 1 } else { SHARES };
            let args = vec![self.costs.of_region(self.facts.with(&module.vars), region), Expr::i32(shares)];
            out.extend([
                Stmt::Declare(chosen),
                Stmt::call("oxf_acc_gangs", args, Returned::Value(Type::I64, chosen.into())),
            ]);
            counts[dim as usize - 1] = module.get(chosen);
        }
        counts.map(|count| match &region.condition {
            _ if count.as_int() == Some(1) => count,
            Some(condition) => fix(module, condition.clone().select(count, Expr::i64(1)), out),
            None => fix(module, count, out),
        })
    }
}

/// The dimensions of the gang loops that no other encloses.
fn outermost_dims(block: &[Stmt]) -> std::collections::BTreeSet<u32> {
    let dims = |stmt: &Stmt| match stmt {
        Stmt::Loop(counted) if let Some(dim) = counted.directive.as_ref().and_then(|it| it.gang) => [dim].into(),
        _ => stmt.blocks().flat_map(|inner| outermost_dims(inner)).collect::<Vec<_>>(),
    };
    block.iter().flat_map(dims).collect()
}

/// Evaluates `value` now.
fn fix(module: &mut Module, value: Expr, out: &mut Block) -> Expr {
    if value.as_int().is_some() {
        return value;
    }
    let var = module.scalar(value.ty());
    out.push(Stmt::Let(var, value));
    module.get(var)
}

/// Takes out the numbers that a region starts by computing, which its launch may need: bounds, and the sizes of copies.
fn hoist_definitions(region: &mut Compute) -> Block {
    let mut inside: VarSet = region.reductions.iter().filter_map(|reduction| reduction.storage.place.root()).collect();
    let mut at_start = true;
    let hoisted = region.body.extract_if(.., |stmt| {
        let moves = at_start
            && matches!(stmt, Stmt::Let(_, value) if value.ty() != Type::Ptr && !value.mentions(|var| inside.contains(&var)));
        at_start &= match stmt {
            Stmt::Store(to, _) | Stmt::Copy { to, .. } => to.root().is_some_and(|var| inside.contains(&var)),
            _ => stmt.declared().is_some() || matches!(stmt, Stmt::At(_)),
        };
        inside.extend(stmt.declared().filter(|_| !moves));
        moves
    });
    hoisted.collect()
}

fn schedule_loops(module: &mut Module, body: &mut Block, gang: Option<Gang>) {
    tile::all(module, body);
    if let Some(gang) = gang {
        share::gang_loops(module, body, gang);
    }
    drop_directives(&module.vars, body, true, &[]);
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
            // All lanes would update the same array.
            let has_lanes = directive.vector && directive.reductions.iter().all(|it| scalar(it).is_some());
            if directive.mode == LoopMode::Independent {
                counted.order = if has_lanes { Order::Vector } else { Order::Sequential };
            }
        }
        let fresh: Vec<_> = accumulators.iter().filter(|it| !counted.accumulators.contains(it)).copied().collect();
        counted.accumulators.extend(fresh);
        drop_directives(vars, &mut counted.body, is_scheduled, &accumulators);
    }
}
