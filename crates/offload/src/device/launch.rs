//! Makes a kernel of a region, and the host code that launches it.

use oxfort_io_common::gpu::MOST_FRAME_BYTES;
use oxfort_ir::acc::{Compute, ComputeKind, Level};
use oxfort_ir::visit::each_stmt_mut;
use oxfort_ir::{
    Block, Expr, Function, Linkage, Module, Param, Place, Record, Returned, Side, Stmt, Storage, Type, VarId, VarType,
    declared_in,
};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::frame::Ties;
use oxfort_source::Diagnostic;

use super::capture::{Capture, Sharing};
use super::geometry::{self, Results, Scratch};
use super::image::Image;
use super::levels::Levels;
use super::mapping::Mapping;
use super::team::{self, Ids, Team};
use crate::launch::{self, call_value};
use crate::partials::{self, Partials};
use crate::{nest, regions, tile};

const TILES: tile::Policy = tile::Policy {
    pays: |innermost| innermost.directive.as_ref().is_some_and(|directive| directive.vector),
    edge: |position, size| if size > 0 { size } else { [32, 4].get(position).copied().unwrap_or(1) },
};

pub struct Launcher<'a> {
    pub facts: &'a Facts,
    pub ties: &'a Ties,
    /// The position of the function that holds the region.
    pub host: usize,
    pub image: &'a mut Image,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

/// Allocates `var` on the device, and gives what releases it. The host never looks into it.
fn reside(module: &mut Module, mapping: &mut Mapping, (var, bytes): (VarId, Expr), out: &mut Block) -> Stmt {
    let address = call_value(module, "oxf_gpu_scratch", vec![bytes, mapping.queue()], Type::Ptr, out);
    module.vars[var].storage = Storage::Reference;
    out.push(Stmt::Bind(var, address.clone()));
    mapping.storage.insert(var, Expr::i64(0));
    mapping.unknown.insert(var);
    Stmt::call("oxf_gpu_release", vec![address, mapping.queue()], Returned::Nothing)
}

/// Moves the storage that `block` itself declares, but for scalars, to the device. Gives what releases it.
fn move_to_device(module: &mut Module, mapping: &mut Mapping, block: &mut Block) -> Block {
    let mut release = Block::new();
    for stmt in std::mem::take(block) {
        match stmt {
            Stmt::Temporary(var, bytes) => release.push(reside(module, mapping, (var, bytes), block)),
            Stmt::Declare(var) if let VarType::Bytes { size, .. } = module.vars[var].ty => {
                release.push(reside(module, mapping, (var, Expr::size(size)), block));
            }
            other => block.push(other),
        }
    }
    release
}

impl Launcher<'_> {
    /// Launches each region in what `kernels` has been split into.
    pub fn sequence(&mut self, module: &mut Module, mapping: &mut Mapping, block: &mut Block) {
        let release = move_to_device(module, mapping, block);
        for mut stmt in std::mem::take(block) {
            if let Stmt::Compute(region) = stmt {
                self.launch(module, mapping, *region, block);
            } else {
                stmt.blocks_mut().for_each(|inner| self.sequence(module, mapping, inner));
                block.push(stmt);
            }
        }
        block.extend(release);
    }

    pub fn launch(&mut self, module: &mut Module, mapping: &mut Mapping, mut region: Compute, out: &mut Block) {
        let is_alone = regions::is_one_gang(&region) || partials::needs_one_gang(&region);
        let mut before = launch::hoist_definitions(&mut region, |value| mapping.is_known_to_host(value));
        let sharing = Sharing::of(self.facts.with(&module.vars), mapping, &region.body, is_alone);
        if is_alone {
            each_stmt_mut(&mut region.body, &mut |stmt| {
                if let Stmt::Loop(counted) = stmt {
                    counted.directive.iter_mut().for_each(|directive| directive.gang = None);
                }
            });
        }

        let counts = [(); 3].map(|()| module.scalar(Type::I64));
        let free = launch::free_dimension(&region).filter(|_| !is_alone);
        let is_one = |dim: usize| is_alone || (free != Some(dim) && dim >= region.num_gangs.len());
        let grid = [0, 1, 2].map(|dim| if is_one(dim) { Expr::i64(1) } else { module.get(counts[dim]) });
        let total = grid.iter().cloned().fold(Expr::i64(1), |total, count| total * count);
        let mut ids = Ids::new(module, grid.clone().map(|count| count.as_int() == Some(1)));

        let has_arrays = partials::has_array_reductions(&region);
        let mut partials = Partials::new(module, ids.gang_number(), total.clone());
        partials.loop_reductions(module, &mut region);
        partials.region_reductions(module, &mut region);
        let in_order = partials.last_values(module, self.facts, &mut region.body, &sharing.handed_back);
        let mut allocations = Block::new();
        let mut after = partials.finish(module, &mut region.body, &mut allocations, true);
        if is_alone {
            region.body.append(&mut after);
        }

        let may_merge = !in_order && nest::outermost_gang_loops(&region.body).len() == 1;
        if !in_order {
            tile::all(module, &mut region.body, &TILES);
        }
        let cx = self.facts.with(&module.vars);
        Levels { cx, routines: &module.routines, may_merge, shares_arrays: !has_arrays }
            .assign(&mut region.body, Team::Block);
        let threads = geometry::threads(&region, &module.routines);
        ids.set_threads(threads);

        let changed = scalars::usage(cx, &region.body).into_iter().filter(|(_, usage)| usage.may_change());
        let varying: VarSet = changed.map(|(var, _)| var).chain(declared_in(&region.body)).collect();
        let is_known = |it: &Expr| mapping.is_known_to_host(it) && !it.mentions(|var| varying.contains(&var));
        let mut scratch =
            Scratch { module, ids: &ids, threads, is_known: &is_known, before_launch: &mut before, pools: Vec::new() };
        scratch.block(&mut region.body, Team::of(threads));
        let pools = scratch.pools;

        let mut given = launch::given_gangs(&region);
        if let Some(dim) = free {
            let results = match (has_arrays, after.is_empty()) {
                (true, _) => Results::Arrays,
                (false, false) => Results::Scalars,
                (false, true) => Results::None,
            };
            let affordable = geometry::gangs_affordable(dim, results, &pools);
            given[dim] = geometry::gangs_wanted(&region, threads, &(&varying | &mapping.unknown))
                .min(affordable)
                .max(Expr::i64(1));
        }
        before.extend(counts.into_iter().zip(given).map(|(count, value)| Stmt::Let(count, value)));
        allocations.extend(pools.into_iter().map(|(pool, bytes)| Stmt::Temporary(pool, bytes * total.clone())));
        let release = move_to_device(module, mapping, &mut allocations);
        before.extend(allocations);

        let at = region.at.clone();
        let [kernel, frame, bytes] =
            self.define(module, (mapping, &sharing), region, (ids, threads, in_order), &mut before);
        let args = [kernel, frame, bytes].into_iter().chain(grid).chain([Expr::i32(threads as i32), mapping.queue()]);
        before.push(Stmt::call("oxf_gpu_launch", args.collect(), Returned::Nothing));
        if !after.is_empty() {
            self.launch(module, mapping, Compute::new(ComputeKind::Parallel, at, after), &mut before);
        }
        before.extend(release);
        out.extend(before);
    }

    /// Gives the kernel's descriptor, and its frame's address and size.
    fn define(
        &mut self,
        module: &mut Module,
        (mapping, sharing): (&Mapping, &Sharing),
        region: Compute,
        (ids, threads, in_order): (Ids, u32, bool),
        out: &mut Block,
    ) -> [Expr; 3] {
        let Compute { mut body, at, .. } = region;
        let capture =
            Capture { facts: self.facts, ties: self.ties, mapping, ids: &ids, by_reference: &sharing.by_reference };
        let (frame, received) = capture.run(module, &mut body, &at, out, self.diagnostics);
        let size = module.vars[frame].layout().map_or(0, |(size, _)| size);
        if size > MOST_FRAME_BYTES {
            let message =
                format!("this region's variables take {size} bytes of arguments, and a GPU allows {MOST_FRAME_BYTES}");
            self.diagnostics.push(Diagnostic::error(at.span, message).with_help("split the region"));
        }
        let outer = &module.functions[self.host].symbol;
        let symbol = format!("{outer}.line{}.{}.device", at.line, module.functions.len());
        let params = vec![Param::Record(Record { size, align: 16, fields: Vec::new() }, received)];
        body.insert(0, Stmt::At(at.clone()));
        let kernel = Function::new(symbol.into(), Linkage::Public, params, Returned::Nothing, body);
        let mut kernel = Function { side: Side::Kernel(threads), routine: Some(Level::Gang), ..kernel };
        let synchronises = team::run_as(module, self.facts, &mut kernel, ids, Team::of(threads), in_order);
        let descriptor = self.image.describe(module, &mut kernel, &at, synchronises);
        module.functions.push(kernel);
        [descriptor, Place::Var(frame).address(), Expr::size(size)]
    }
}
