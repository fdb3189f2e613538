//! Marks a region's extent, its gangs and its parallel loops, and decides which copy of each scalar it uses.

use oxfort_ir::acc::{Compute, ComputeKind, DataClause, DataItem};
use oxfort_ir::visit::{Vars, Visit, each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Block, Expr, Location, Loop, Module, Place, Stmt, Type, VarId, declared_in};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{self, VarSet};

use super::sites::Description;
use super::{Checks, call};
use crate::device::data;
use crate::launch::{self, fix, mutable};
use crate::privatise::{redirect, scalar_copy, shifted, stand_in};
use crate::{nest, partials, regions};

/// Two gangs show whether gangs can get in each other's way.
const GANGS: i64 = 2;

pub struct Regions<'a> {
    pub facts: &'a Facts,
    pub checks: &'a mut Checks,
}

fn indices(block: &Block) -> VarSet {
    let mut indices = VarSet::new();
    each_stmt(block, &mut |stmt| {
        indices.extend(if let Stmt::Loop(counted) = stmt { Some(counted.index) } else { None })
    });
    indices
}

/// The position of the first statement that mentions `var`.
fn first_mention(block: &Block, var: VarId) -> Option<Location> {
    struct Search(VarId, Option<Location>, bool);

    impl Visit for Search {
        fn var(&mut self, var: &VarId) {
            self.2 |= *var == self.0;
        }

        fn stmt(&mut self, stmt: &Stmt) {
            match stmt {
                _ if self.2 => {}
                Stmt::At(at) => self.1 = Some(at.clone()),
                _ => self.walk_stmt(stmt),
            }
        }
    }
    let mut search = Search(var, None, false);
    search.block(block);
    search.1.filter(|_| search.2)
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

impl Regions<'_> {
    pub fn routine(&mut self, module: &mut Module, body: &mut Block) {
        self.watch_carried(module, body);
        self.loops(module, body, true);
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
        let items: Vec<_> =
            region.data.iter().filter(is_mapped).filter(|it| it.clause != DataClause::Snapshot).cloned().collect();
        out.extend([Stmt::At(at.clone()), self.checks.sites.announce(module, &at)]);
        let mapped = data::enter(module, &items, &region.queueing, &at, &mut out);
        self.device_pointers(module, &region, &mut out);
        out.push(call("begin", vec![mapped.queue]));

        let scalar = |item: &DataItem| {
            if let Place::Var(var) = item.place { module.vars[var].scalar().map(|_| var) } else { None }
        };
        let shared: VarSet = items.iter().filter_map(scalar).collect();
        self.loops(module, &mut region.body, is_alone);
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

    /// Reads the scalars that are `firstprivate` on the host, and notes where the region sets its copies of them.
    fn firstprivates(&mut self, module: &mut Module, region: &mut Compute, indices: &VarSet, out: &mut Block) {
        if region.kind == ComputeKind::Kernels {
            return;
        }
        let mut usage = scalars::usage(self.facts.with(&module.vars), &region.body);
        let is_named = |var: &VarId| !module.vars[*var].name.is_empty();
        usage.retain(|var, _| {
            is_named(var) && !indices.contains(var) && !region.data.iter().any(|it| it.place == Place::Var(*var))
        });
        // The value that a private copy falls back on is not one that the program asks for.
        let mut asked = region.body.clone();
        let is_fallback = |stmt: &Stmt| matches!(stmt, Stmt::Store(Place::Var(copy), from) if self.checks.unset.contains(copy) && from.as_var().is_some_and(|it| module.vars[it].name == module.vars[*copy].name));
        rewrite(&mut asked, &mut |stmt, out| out.extend(Some(stmt).filter(|it| !is_fallback(it))));
        let read = scalars::exposed(&asked, &usage.keys().copied().collect());
        let temporaries = self.temporaries(module, &region.body);
        let (mut start, mut end) = (Block::new(), Block::new());
        for (var, usage) in usage {
            if !read.contains(&var) && !usage.assigned {
                continue;
            }
            let copy = scalar_copy(module, var, usage.addressed);
            start.push(Stmt::Declare(copy));
            self.checks.implied.insert(copy);
            if read.contains(&var) {
                out.push(Stmt::At(first_mention(&region.body, var).unwrap_or(region.at.clone())));
                start.push(Stmt::Store(copy.into(), fix(module, module.get(var), out)));
            }
            redirect(&mut region.body, &var.into(), copy);
            if usage.assigned && (read.contains(&var) || !temporaries.contains(&var)) {
                let original = fix(module, Place::Var(var).address(), out);
                let last = mutable(module, Expr::null(), &mut start);
                self.note_writes(module, &mut region.body, copy, last, &region.at);
                let value = module.scalar(module.get(copy).ty());
                let report = call("bypassed", vec![module.get(last), original, Place::Var(value).address()]);
                end.push(Stmt::when(
                    !module.get(last).is_null(),
                    vec![Stmt::Declare(value), Stmt::Store(value.into(), module.get(copy)), report],
                ));
            }
        }
        region.body.splice(..0, start);
        region.body.extend(end);
    }

    /// The scalars that a parallel loop sets and then reads, which are private by the rules.
    fn temporaries(&self, module: &Module, body: &Block) -> VarSet {
        let mut found = VarSet::new();
        each_stmt(body, &mut |stmt| match stmt {
            Stmt::Loop(counted) if nest::is_parallel(counted) => {
                let mut reads = VarSet::new();
                oxfort_ir::visit::Exprs(|expr: &Expr| reads.extend(expr.as_var())).block(&counted.body);
                let usage = scalars::usage(self.facts.with(&module.vars), &counted.body);
                found.extend(
                    usage
                        .into_iter()
                        .filter(|(var, it)| it.assigned && (it.addressed || reads.contains(var)))
                        .map(|it| it.0),
                );
            }
            _ => {}
        });
        found
    }

    /// Keeps in `last` the site of the last assignment to `var`.
    fn note_writes(&mut self, module: &mut Module, block: &mut Block, var: VarId, last: VarId, start: &Location) {
        let mut at = start.clone();
        for mut stmt in std::mem::take(block) {
            if let Stmt::At(here) = &stmt {
                at = here.clone();
            }
            stmt.blocks_mut().for_each(|inner| self.note_writes(module, inner, var, last, &at));
            if partials::sets(&stmt, var) {
                let what = Description { bytes: module.get(var).ty().size(), ..Description::default() };
                block.push(Stmt::Store(last.into(), self.checks.sites.add(module, &at, what)));
            }
            block.push(stmt);
        }
    }

    /// Finds the scalars of a gang's own that iterations of a vector loop may read before they set them.
    fn watch_carried(&mut self, module: &Module, body: &Block) {
        let own = VarSet::from_iter(declared_in(body));
        each_stmt(body, &mut |stmt| match stmt {
            Stmt::Loop(counted) if nest::is_parallel(counted) => {
                let usage = scalars::usage(self.facts.with(&module.vars), &counted.body);
                let reductions = counted.directive.iter().flat_map(|directive| &directive.reductions);
                let reduced: VarSet = reductions.filter_map(|it| it.storage.place.root()).collect();
                let is_suspect =
                    |var: &VarId| own.contains(var) && !reduced.contains(var) && !module.vars[*var].name.is_empty();
                let set = usage.into_iter().filter(|(var, it)| it.assigned && is_suspect(var)).map(|it| it.0).collect();
                self.checks.watched.extend(&scalars::exposed(&counted.body, &set) - &indices(body));
            }
            _ => {}
        });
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
        // A `firstprivate` copy is a gang's own, but a program that runs a total through it has not said so.
        let mut carries = false;
        Vars(|var| carries |= self.checks.watched.contains(&var) && self.checks.implied.contains(&var))
            .block(&counted.body);
        let has_lanes = directive.vector || directive.worker || carries;
        let mut out =
            vec![call("enter", vec![self.checks.sites.named(module, &directive.at, ""), Expr::i32(has_lanes.into())])];
        for storage in directive.reductions.iter().map(|reduction| &reduction.storage) {
            let root = storage.place.root();
            let is_own = root.is_some_and(|var| own.contains(&var));
            let is_register =
                is_own && root.is_some_and(|var| module.vars[var].scalar().is_some() && !self.checks.is_watched(var));
            // Otherwise each gang gets a copy, which is not checked.
            if (directive.gang.is_none() || is_alone || is_own) && !is_register {
                let start = shifted(storage.place.clone(), storage.offset.clone()).address();
                out.push(call("reduce", vec![start, storage.bytes.clone().convert(Type::I64)]));
            }
        }
        out
    }
}
