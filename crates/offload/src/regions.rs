//! Decides which scalars each compute region shares, and has its loops scheduled.
//!
//! Afterwards a scalar that no data clause of the region itself names is firstprivate, and each loop nest of `kernels`
//! that gangs share is a `parallel` region within it.

use oxfort_ir::acc::{Compute, ComputeKind, DataClause, DataItem, Level, LoopDirective, LoopMode};
use oxfort_ir::visit::{Vars, Visit, each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Alias, Block, Expr, Function, Location, Module, Place, Stmt, Storage, VarId, Variables, declared_in};
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::analysis::{Context, Facts, Nest};
use oxfort_passes::frame::Ties;
use oxfort_source::Diagnostic;

use crate::schedule::{Scheduler, Setting};
use crate::{Options, nest};

pub fn resolve(module: &mut Module, options: &Options, diagnostics: &mut Vec<Diagnostic>) {
    let facts = Facts::of(module);
    let reachable = reachable_elsewhere(module);
    let cx = facts.with(&module.vars);
    for function in &mut module.functions {
        let scratch = scratch_scalars(cx, function, &reachable);
        Resolver { cx, options, diagnostics, scratch }.block(&mut function.body, &VarSet::new());
        if let Some(level) = function.routine {
            let setting = if level == Level::Gang { Setting::GangRoutine } else { Setting::OneGang };
            let (own, at, shared) = (owned(&function.body), &Location::default(), &VarSet::new());
            Scheduler { cx, options, diagnostics, setting, at, own, shared, repeats_work: false }
                .run(&mut function.body, &[]);
        }
    }
}

/// The variables that `block` gives storage to.
fn owned(block: &Block) -> VarSet {
    let mut own = VarSet::new();
    each_stmt(block, &mut |stmt| match stmt {
        Stmt::Bind(var, Expr::Address(place)) if place.root().is_some_and(|root| own.contains(&root)) => {
            own.extend([*var])
        }
        Stmt::Bind(..) => {}
        _ => own.extend(stmt.declared()),
    });
    own
}

/// The variables that have a second name, or that internal procedures take from their hosts.
fn reachable_elsewhere(module: &Module) -> VarSet {
    let mut vars: VarSet = Ties::of(module.functions.iter().map(|function| &function.body)).all().collect();
    for internal in module.functions.iter().filter(|function| function.host.is_some()) {
        let own = VarSet::from_iter(internal.declared());
        Vars(|var| vars.extend(Some(var).filter(|var| !own.contains(var)))).function(internal);
    }
    vars
}

/// Gives each loop in `kernels` a directive, and finds the scalars whose values no such loop leaves to other code.
fn scratch_scalars(cx: Context, function: &mut Function, reachable: &VarSet) -> VarSet {
    let mut changed = VarSet::new();
    each_stmt_mut(&mut function.body, &mut |stmt| match stmt {
        Stmt::Compute(region) if region.kind == ComputeKind::Kernels => {
            each_stmt_mut(&mut region.body, &mut |stmt| {
                if let Stmt::Loop(counted) = stmt {
                    counted.directive.get_or_insert(Box::new(LoopDirective::new(Location::default(), LoopMode::Auto)));
                }
            });
            let usage = scalars::usage(cx, &region.body);
            changed.extend(usage.into_iter().filter(|(_, usage)| usage.may_change()).map(|(var, _)| var));
            changed.extend(declared_in(&region.body).into_iter().filter(|&var| !cx.facts.is_fixed(var)));
        }
        _ => {}
    });
    let is_local = |var: &oxfort_ir::Var| var.storage == Storage::Automatic && var.alias == Alias::Distinct;
    changed.retain(|var| is_local(&cx.vars[*var]) && !reachable.contains(var));
    if changed.is_empty() {
        return changed;
    }
    let outliving =
        |function: &Function| scalars::outliving(function, &changed, &|counted| counted.directive.is_some());
    // A call that may set a scalar may read it first, or not; the value is needed if it is in either case.
    let mut setting = function.clone();
    rewrite(&mut setting.body, &mut |stmt, out| {
        let set = cx.facts.outputs(&stmt).into_iter().filter(|(_, var)| changed.contains(var));
        let stores = set.filter_map(|(_, var)| Some(Stmt::Store(var.into(), Expr::zero(cx.vars[var].scalar()?))));
        out.extend(stores.chain([stmt]));
    });
    &changed - &(&outliving(function) | &outliving(&setting))
}

fn named(items: &[DataItem]) -> impl Iterator<Item = VarId> {
    items.iter().filter_map(|item| item.place.root())
}

struct Resolver<'a> {
    cx: Context<'a>,
    options: &'a Options,
    diagnostics: &'a mut Vec<Diagnostic>,
    scratch: VarSet,
}

impl Resolver<'_> {
    /// `visible` holds the variables in the clauses of the enclosing data constructs.
    fn block(&mut self, block: &mut Block, visible: &VarSet) {
        for stmt in block {
            match stmt {
                Stmt::Compute(region) => self.region(region, visible),
                Stmt::Data(data) if !data.body.is_empty() => {
                    self.block(&mut data.body, &visible.iter().copied().chain(named(&data.items)).collect());
                }
                _ => stmt.blocks_mut().for_each(|inner| self.block(inner, visible)),
            }
        }
    }

    fn region(&mut self, region: &mut Compute, visible: &VarSet) {
        let cx = self.cx;
        let listed: VarSet = visible.iter().copied().chain(named(&region.data)).collect();
        let usage = scalars::usage(cx, &region.body);
        let mut shared: VarSet =
            usage.iter().filter(|(var, usage)| listed.contains(var) || usage.atomic).map(|it| *it.0).collect();
        let setting = match region.kind {
            ComputeKind::Parallel if region.vector_length.as_ref().is_some_and(is_one) && is_one_gang(region) => {
                Setting::Serial
            }
            ComputeKind::Parallel => Setting::Gangs,
            ComputeKind::Serial => Setting::Serial,
            ComputeKind::Kernels => Setting::Kernels,
        };
        if setting == Setting::Kernels {
            let inside = declared_in(&region.body).into_iter().filter(|&var| cx.vars[var].scalar().is_some());
            shared.extend(usage.keys().copied().chain(inside).filter(|var| !self.scratch.contains(var)));
        }
        let own = if setting == Setting::Kernels { VarSet::new() } else { owned(&region.body) };
        let (options, diagnostics) = (self.options, &mut *self.diagnostics);
        let mut scheduler =
            Scheduler { cx, options, diagnostics, setting, at: &region.at, own, shared: &shared, repeats_work: false };
        scheduler.run(&mut region.body, &region.reductions);
        if scheduler.repeats_work && setting == Setting::Gangs && region.num_gangs.is_empty() {
            region.num_gangs.push(Expr::i64(1));
        }
        // A loop's reduction comes back from the region, as it does from a combined construct.
        each_stmt(&region.body, &mut |stmt| {
            if let Stmt::Loop(counted) = stmt
                && let Some(directive) = &counted.directive
            {
                let outermost = directive.gang.is_some() || setting == Setting::Serial || is_one_gang(region);
                shared
                    .extend(directive.reductions.iter().filter(|_| outermost).filter_map(|it| it.storage.place.root()));
            }
        });
        shared.extend(region.reductions.iter().filter_map(|it| it.storage.place.root()));
        if options.info {
            self.describe(region, &listed, &shared);
        }
        if setting == Setting::Kernels {
            split(cx, region, &shared, &listed);
        }
        share(cx, region, &shared, &listed);
    }

    fn describe(&mut self, region: &Compute, listed: &VarSet, shared: &VarSet) {
        let (vars, own) = (self.cx.vars, VarSet::from_iter(declared_in(&region.body)));
        let mut implied = VarSet::new();
        Vars(|var| implied.extend([var])).block(&region.body);
        implied.retain(|var| !own.contains(var) && !listed.contains(var) && !vars[*var].name.is_empty());
        let scalars: VarSet = implied.iter().copied().filter(|&var| vars[var].scalar().is_some()).collect();
        let read = scalars::exposed(&region.body, &scalars);
        let clause_of = |var: &VarId| match scalars.contains(var) {
            false if region.default_present => "present",
            true if !shared.contains(var) && read.contains(var) => "firstprivate",
            true if !shared.contains(var) => "private",
            _ => "copy",
        };
        let list = |clause: &str| {
            let names = implied.iter().filter(|var| clause_of(var) == clause).map(|&var| vars[var].name.as_str());
            let names = Vec::from_iter(std::collections::BTreeSet::from_iter(names));
            (!names.is_empty()).then(|| format!("{clause}({})", names.join(", ")))
        };
        let clauses: Vec<_> = ["copy", "present", "firstprivate", "private"].into_iter().filter_map(list).collect();
        if !clauses.is_empty() {
            self.diagnostics.push(Diagnostic::remark(region.at.span, format!("implied: {}", clauses.join(" "))));
        }
    }
}

fn is_one(count: &Expr) -> bool {
    count.as_int() == Some(1)
}

/// Whether the region runs on one gang, by its clauses or for want of a loop to share.
pub fn is_one_gang(region: &Compute) -> bool {
    match region.kind {
        ComputeKind::Parallel if region.num_gangs.is_empty() => {
            !region.calls_gang_routine && !nest::any_directive(&region.body, |directive| directive.gang.is_some())
        }
        ComputeKind::Parallel => region.num_gangs.iter().all(is_one),
        _ => true,
    }
}

/// If not, a later loop may count on each gang having had the same iterations of an earlier one.
pub fn has_one_gang_loop(region: &Compute) -> bool {
    !region.calls_gang_routine && nest::outermost_gang_loops(&region.body).len() == 1
}

/// Gives the region a data clause for each shared scalar that it mentions. One that it only reads, and that no clause
/// in sight names, need not be copied: it is used where it is.
fn share(cx: Context, region: &mut Compute, shared: &VarSet, listed: &VarSet) {
    let usage = scalars::usage(cx, &region.body);
    let mut reduced: VarSet = region.reductions.iter().filter_map(|it| it.storage.place.root()).collect();
    each_stmt(&region.body, &mut |stmt| {
        if let Stmt::Loop(counted) = stmt {
            reduced.extend(
                counted.directive.iter().flat_map(|it| &it.reductions).filter_map(|it| it.storage.place.root()),
            );
        }
    });
    let done: VarSet = named(&region.data).chain(declared_in(&region.body)).collect();
    for var in shared.difference(&done).filter(|var| cx.vars[**var].scalar().is_some()) {
        let is_written_otherwise = |ty| {
            let nest = || Nest::roughly(cx, &region.body);
            cx.vars[*var].alias > Alias::Distinct && nest().may_write(cx, &Place::Var(*var), ty)
        };
        let clause = match usage.get(var) {
            _ if reduced.contains(var) => DataClause::Copy,
            None => continue,
            Some(usage) if usage.may_change() || listed.contains(var) => DataClause::Copy,
            // The clause for its other name copies it back.
            Some(_) if cx.vars[*var].scalar().is_some_and(is_written_otherwise) => DataClause::ImplicitIn,
            Some(_) => DataClause::NoCreate,
        };
        region.data.push(scalar_clause(cx.vars, *var, clause));
    }
}

pub fn scalar_clause(vars: &Variables, var: VarId, clause: DataClause) -> DataItem {
    let (name, bytes) = (vars[var].name.clone(), Expr::size(vars[var].layout().map_or(0, |(size, _)| size)));
    DataItem { clause, name, exists: Expr::bool(true), place: Place::Var(var), bytes, pointer: None }
}

/// Makes a `parallel` region of each gang loop in `kernels`.
fn split(cx: Context, region: &mut Compute, shared: &VarSet, listed: &VarSet) {
    let Compute { condition, num_gangs, at, body, .. } = region;
    rewrite(body, &mut |stmt, out| match &stmt {
        Stmt::Loop(counted) if counted.directive.as_ref().is_some_and(|directive| directive.gang.is_some()) => {
            let inner = Compute::new(ComputeKind::Parallel, at.clone(), vec![stmt]);
            let mut inner = Compute { condition: condition.clone(), num_gangs: num_gangs.clone(), ..inner };
            share(cx, &mut inner, shared, listed);
            out.push(Stmt::Compute(Box::new(inner)));
        }
        _ => out.push(stmt),
    });
}
