//! The back end for the checking device.
//!
//! Regions are outlined as for the host's cores, and keep the host's addresses. Before that, they get calls that tell
//! the run-time library what may run at once. After it, every access to memory in the program asks the library first.

mod accesses;
mod calls;
mod lifetimes;
mod regions;
mod rows;
mod scalars;
mod sites;

use oxfort_ir::acc::{DataClause, DataKind, LoopDirective, LoopMode, MODULE_DATA};
use oxfort_ir::visit::{each_stmt_mut, rewrite};
use oxfort_ir::{Block, Expr, Function, Linkage, Module, Returned, Stmt, Storage, VarId};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::VarSet;
use rustc_hash::FxHashSet;

use self::accesses::{Role, Scope};
use self::regions::Regions;
use self::sites::Sites;
use crate::device::calls::{at_startup, callee};
use crate::{device, launch, nest};

fn call(name: &str, args: Vec<Expr>) -> Stmt {
    Stmt::call(&format!("oxf_check_{name}"), args, Returned::Nothing)
}

fn is_call(stmt: &Stmt, name: &str) -> bool {
    callee(stmt).and_then(|it| it.strip_prefix("oxf_check_")) == Some(name)
}

#[derive(Default)]
pub struct Checks {
    sites: Sites,
    /// The private copies that start with no value.
    unset: VarSet,
    /// The scalars of regions that iterations might pass values through.
    watched: VarSet,
    /// The copies of scalars that are `firstprivate` by default.
    implied: VarSet,
    /// The values that those copies start with.
    captures: VarSet,
    /// The functions from this position on are kernels.
    first_kernel: usize,
}

/// An implementation may give workers or lanes to an independent loop that names no level, unless the loops in it are
/// likely to take them. Saying so before the loops are scheduled keeps the verdict apart from Oxfort's own choice.
pub fn assume_workers(module: &mut Module) {
    fn visit(block: &mut Block, is_nested: bool) {
        for stmt in block {
            let mut is_nested = is_nested;
            if let Stmt::Loop(counted) = stmt
                && let Some(directive) = counted.directive.as_mut().filter(|it| it.mode == LoopMode::Independent)
            {
                let is_open = directive.gang.is_none() && !directive.vector;
                let is_rival = |inner: &LoopDirective| match is_nested {
                    true => inner.worker || inner.gang.is_some(),
                    false => inner.mode != LoopMode::Seq,
                };
                directive.worker |= is_open && !nest::any_directive(&counted.body, is_rival);
                is_nested = true;
            }
            stmt.blocks_mut().for_each(|inner| visit(inner, is_nested));
        }
    }
    module.functions.iter_mut().for_each(|function| visit(&mut function.body, false));
}

/// Marks the regions, and turns data directives into calls. The host's back end then outlines the regions.
pub fn prepare(module: &mut Module, unset: VarSet) -> Checks {
    let facts = Facts::of(module);
    let mut checks = Checks { unset, first_kernel: module.functions.len(), ..Checks::default() };
    module.change_bodies(|module, position, mut body| {
        if module.functions[position].symbol == MODULE_DATA {
            copy_initial_values(module, &mut body);
        }
        rewrite(&mut body, &mut |mut stmt, out| {
            if let Stmt::Data(data) = &mut stmt {
                out.push(checks.sites.announce(module, &data.at));
                if data.kind == DataKind::Structured {
                    let end = if let Some(Stmt::At(end)) = data.body.last() { end } else { &data.at };
                    let cleanup = vec![checks.sites.announce(module, end)];
                    data.body = vec![Stmt::Scope { body: std::mem::take(&mut data.body), cleanup }];
                }
            }
            out.push(stmt);
        });
        let mut regions = Regions { facts: &facts, checks: &mut checks };
        if let Some(level) = module.functions[position].routine {
            regions.routine(module, level, &mut body);
        } else {
            device::offload(module, &mut body, &mut |module, original, copy| regions.region(module, original, copy));
        }
        body
    });
    checks
}

/// On a GPU, a module's `declare create` variable starts with its initial value.
fn copy_initial_values(module: &Module, body: &mut Block) {
    let has_value = |var| match &module.vars[var].storage {
        Storage::Static(symbol, _) => module.globals.iter().any(|it| it.symbol == *symbol && !it.pieces.is_empty()),
        _ => false,
    };
    each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Data(data) = stmt {
            let created = data
                .items
                .iter_mut()
                .filter(|it| it.clause == DataClause::Create && it.place.root().is_some_and(has_value));
            created.for_each(|item| item.clause = DataClause::CopyIn);
        }
    });
}

impl Checks {
    /// Whether a variable of a region's own needs shadow state although it is a scalar.
    fn is_watched(&self, var: VarId) -> bool {
        self.watched.contains(&var) || self.unset.contains(&var)
    }

    /// Instruments a module whose regions have been outlined.
    pub fn instrument(mut self, module: &mut Module) {
        let facts = Facts::of(module);
        let addressed = lifetimes::addressed(module);
        let unseen = lifetimes::unmappable_statics(module, &addressed);
        let saved = lifetimes::saved_in_routines(module, self.first_kernel);
        let defined: FxHashSet<_> = module.functions.iter().map(|function| function.symbol.clone()).collect();
        module.change_bodies(|module, position, mut body| {
            // The caller's use of a function's result is a read of the variable.
            if let Returned::Value(ty, result) = module.functions[position].result.clone() {
                oxfort_passes::fix(module, result.load(ty), &mut body);
            }
            let unchecked = lifetimes::mark(module, &mut self, position, &addressed, &mut body);
            let role = match module.functions[position].routine {
                _ if position >= self.first_kernel => Role::Kernel,
                Some(_) => Role::Routine,
                None => Role::Other,
            };
            let saved = saved.get(&position).cloned().unwrap_or_default();
            body.splice(..0, saved.iter().map(|&var| lifetimes::keep(module, var)));
            let is_checked = |var: &VarId| saved.contains(var) || !(unchecked.contains(var) || unseen.contains(var));
            let scope = Scope {
                role,
                facts: &facts,
                defined: &defined,
                saved: &saved,
                captures: &self.captures,
                addressed: &addressed,
                is_checked: &is_checked,
            };
            accesses::instrument(module, &mut self.sites, scope, body)
        });
        let is_public = |it: &&Function| it.linkage == Linkage::Public;
        let public: Vec<_> = module.functions.iter().filter(is_public).map(|it| Expr::symbol(&it.symbol)).collect();
        let count = Expr::size(public.len() as u64);
        let mut body = vec![call("start", vec![launch::table(module, public), count])];
        if module.functions.iter().any(|it| it.symbol == MODULE_DATA) {
            body.push(Stmt::call(MODULE_DATA, Vec::new(), Returned::Nothing));
        }
        at_startup(module, ".start", body);
    }
}
