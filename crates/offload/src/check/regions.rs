//! Marks a region's extent, its gangs and its parallel loops.

use oxfort_ir::acc::{Compute, ComputeKind, DataClause, DataItem, Level, Reduction};
use oxfort_ir::visit::{each_stmt_mut, rewrite};
use oxfort_ir::{Block, Expr, Location, Loop, Module, Place, Stmt, Storage, Type, VarType, declared_in};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{self, VarSet};

use super::scalars::{first_mention, indices};
use super::{Checks, call};
use crate::device::data;
use crate::privatise::{redirect, shifted, stand_in};
use crate::{launch, nest, partials, regions};

/// Two gangs show whether gangs can get in each other's way.
const GANGS: i64 = 2;

pub struct Regions<'a> {
    pub facts: &'a Facts,
    pub checks: &'a mut Checks,
}

/// Starts each of the launches in `kernels` with its place in the source, as it will be a function of its own.
fn locate_launches(block: &mut Block, start: &Location) {
    let mut at = start.clone();
    for stmt in block {
        match stmt {
            Stmt::At(here) => at = here.clone(),
            Stmt::Compute(launch) => launch.body.insert(0, Stmt::At(at.clone())),
            _ => stmt.blocks_mut().for_each(|inner| locate_launches(inner, &at)),
        }
    }
}

/// What `kernels` declares between its launches lies in the host's frame. As a temporary, it is known to be the device's.
fn announce_storage(module: &mut Module, block: &mut Block) {
    for stmt in block {
        match *stmt {
            Stmt::Declare(var) if let VarType::Bytes { size, .. } = module.vars[var].ty => {
                module.vars[var].storage = Storage::Reference;
                *stmt = Stmt::Temporary(var, Expr::size(size));
            }
            Stmt::Compute(_) => {}
            _ => stmt.blocks_mut().for_each(|inner| announce_storage(module, inner)),
        }
    }
}

/// The gangs' results meet a reduction's variable after the launch, which the source shows as the update itself.
fn locate_reductions(module: &mut Module, launch: &Compute) -> Block {
    if launch.kind == ComputeKind::Kernels {
        return Block::new();
    }
    let of_loops = nest::outermost_gang_loops(&launch.body).into_iter().filter_map(|it| it.directive.as_ref());
    let reductions = launch.reductions.iter().chain(of_loops.flat_map(|directive| &directive.reductions));
    let reduced: VarSet = reductions.filter_map(|it| it.storage.place.root()).collect();
    let reduced = &reduced - &VarSet::from_iter(declared_in(&launch.body));
    let (read, mut out) = (scalars::exposed(&launch.body, &reduced), Block::new());
    for var in reduced {
        out.extend(first_mention(&launch.body, var).map(Stmt::At));
        if read.contains(&var) && module.vars[var].scalar().is_some() {
            oxfort_passes::fix(module, module.get(var), &mut out);
        }
    }
    out
}

impl Regions<'_> {
    pub fn routine(&mut self, module: &mut Module, level: Level, body: &mut Block) {
        if level > Level::Seq {
            self.watch_carried(module, body);
            self.loops(module, body, true);
        }
    }

    pub fn region(&mut self, module: &mut Module, original: &Compute, mut region: Compute) -> Block {
        let twins = declared_in(&original.body).into_iter().zip(declared_in(&region.body));
        let unset: Vec<_> = twins.filter(|(var, _)| self.checks.unset.contains(var)).map(|(_, twin)| twin).collect();
        self.checks.unset.extend(unset);
        let (mut out, at) = (Block::new(), region.at.clone());
        let is_alone = regions::is_one_gang(&region) || partials::needs_one_gang(&region);
        let indices = indices(&region.body);
        self.firstprivates(module, &mut region, &indices, &mut out);
        self.watch_carried(module, &region.body);

        // A private copy is taken from the host's original, and a DO variable is in a register.
        let is_mapped = |it: &&DataItem| !matches!(it.place, Place::Var(var) if indices.contains(&var));
        let mut items: Vec<_> =
            region.data.iter().filter(is_mapped).filter(|it| it.clause != DataClause::Snapshot).cloned().collect();
        // The parts of a complex scalar are read as storage, so its value must be there.
        let is_complex = |place: &Place| matches!(place, Place::Var(var) if module.vars[*var].scalar().is_some_and(Type::is_complex));
        for item in items.iter_mut().filter(|it| it.clause == DataClause::NoCreate && is_complex(&it.place)) {
            item.clause = DataClause::ImplicitIn;
        }
        out.extend([Stmt::At(at.clone()), self.checks.sites.announce(module, &at)]);
        let mapped = data::enter(module, &items, &region.queueing, &at, &mut out);
        self.device_pointers(module, &region, &mut out);
        out.push(call("begin", vec![mapped.queue, Expr::i32((region.kind == ComputeKind::Kernels).into())]));

        let scalar = |item: &DataItem| {
            if let Place::Var(var) = item.place { module.vars[var].scalar().map(|_| var) } else { None }
        };
        let shared: VarSet = items.iter().filter_map(scalar).collect();
        self.loops(module, &mut region.body, is_alone);
        out.extend(locate_reductions(module, &region));
        let mut is_shared = false;
        if is_alone && region.kind == ComputeKind::Parallel {
            region.num_gangs = vec![Expr::i64(1)];
        } else if !is_alone {
            if let Some(dim) = launch::free_dimension(&region) {
                region.num_gangs = (0..=dim).map(|it| Expr::i64(if it == dim { GANGS } else { 1 })).collect();
            }
            out.push(call("gangs", vec![self.checks.sites.named(module, &at, "")]));
            region.body.insert(0, call("next", Vec::new()));
            is_shared = true;
        }
        if region.kind == ComputeKind::Kernels {
            announce_storage(module, &mut region.body);
        }
        locate_launches(&mut region.body, &at);
        region.body.insert(0, Stmt::At(at.clone()));
        region.condition = None;
        let mut whole = vec![Stmt::Compute(Box::new(region))];
        each_stmt_mut(&mut whole, &mut |stmt| match stmt {
            Stmt::Compute(inner) if is_alone && inner.kind == ComputeKind::Parallel => {
                inner.num_gangs = vec![Expr::i64(1)]
            }
            Stmt::Loop(counted) => counted.accumulators.clear(),
            _ => {}
        });
        // As mere storage, shared scalars are not copied to registers, where their accesses would not be seen.
        for var in shared {
            let storage = stand_in(module, &var.into());
            out.push(Stmt::Bind(storage, Place::Var(var).address()));
            redirect(&mut whole, &var.into(), storage);
        }
        out.extend(whole.into_iter().chain(is_shared.then(|| call("leave", Vec::new()))));
        out.extend([call("end", Vec::new()), self.checks.sites.announce(module, &at)]);
        out.extend(mapped.exit);
        out
    }

    /// The library would translate a mapped host address, which a GPU does not do for `deviceptr`.
    fn device_pointers(&mut self, module: &mut Module, region: &Compute, out: &mut Block) {
        for item in region.data.iter().filter(|item| item.clause == DataClause::DevicePtr) {
            let Some(at) = item.place.root().and_then(|var| first_mention(&region.body, var)) else { continue };
            let args = vec![self.checks.sites.named(module, &at, &item.name), item.place.clone().address()];
            out.push(Stmt::when(item.exists.clone(), vec![call("device_pointer", args)]));
        }
    }

    fn loops(&mut self, module: &mut Module, body: &mut Block, is_alone: bool) {
        let own = VarSet::from_iter(declared_in(body));
        rewrite(body, &mut |stmt, out| match stmt {
            Stmt::Loop(mut counted) if nest::is_parallel(&counted) => {
                let start = self.enter(module, &mut counted, is_alone, &own);
                counted.body.insert(0, call("next", Vec::new()));
                out.extend(start);
                out.push(Stmt::Scope { body: vec![Stmt::Loop(counted)], cleanup: vec![call("leave", Vec::new())] });
            }
            other => out.push(other),
        });
    }

    fn enter(&mut self, module: &mut Module, counted: &mut Loop, is_alone: bool, own: &VarSet) -> Block {
        let directive = counted.directive.as_mut().expect("the loop is parallel");
        (directive.depth, directive.tile) = (1, Vec::new());
        let has_lanes = directive.vector || directive.worker;
        let mut out =
            vec![call("enter", vec![self.checks.sites.named(module, &directive.at, ""), Expr::i32(has_lanes.into())])];
        let across_gangs = Expr::i32(directive.gang.is_some().into());
        // Listed elements are reduced where they are, so that the rest of their array stays in sight.
        let is_in_part = |it: &mut Reduction| {
            let is_single = it.parts.iter().all(|part| part.dimensions.is_empty());
            it.storage.initialised && is_single && partials::scalar_type(it).is_none()
        };
        for part in directive.reductions.extract_if(.., is_in_part).flat_map(|reduction| reduction.parts) {
            out.push(call("reduce", vec![part.element.address(), Expr::size(part.ty.size()), across_gangs.clone()]));
        }
        for storage in directive.reductions.iter().map(|reduction| &reduction.storage) {
            let root = storage.place.root();
            let is_own = root.is_some_and(|var| own.contains(&var));
            let is_register =
                is_own && root.is_some_and(|var| module.vars[var].scalar().is_some() && !self.checks.is_watched(var));
            // Otherwise each gang gets a copy, which is not checked.
            if (directive.gang.is_none() || is_alone || is_own) && !is_register {
                let start = shifted(storage.place.clone(), storage.offset.clone()).address();
                out.push(call("reduce", vec![start, storage.bytes.clone().convert(Type::I64), Expr::i32(0)]));
            }
        }
        out
    }
}
