//! The back end for the checking device.
//!
//! Regions are outlined as for the host's cores, and keep the host's addresses. Before that, they get calls that tell
//! the run-time library what may run at once. After it, every access to memory in the program asks the library first.

mod accesses;
mod lifetimes;
mod regions;
mod rows;
mod sites;

use oxfort_ir::acc::{DataClause, DataKind, MODULE_DATA};
use oxfort_ir::visit::{each_stmt_mut, rewrite};
use oxfort_ir::{Expr, Function, Linkage, Module, Returned, Stmt, Storage, VarId};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::VarSet;

use self::accesses::Role;
use self::regions::Regions;
use self::sites::Sites;
use crate::device;

fn call(name: &str, args: Vec<Expr>) -> Stmt {
    Stmt::call(&format!("oxf_check_{name}"), args, Returned::Nothing)
}

fn is_call(stmt: &Stmt, name: &str) -> bool {
    matches!(stmt, Stmt::Call(call) if matches!(&call.callee, Expr::Symbol(it) if it.strip_prefix("oxf_check_") == Some(name)))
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
    /// The functions from this position on are kernels.
    first_kernel: usize,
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
                    let cleanup = vec![checks.sites.announce(module, &data.at)];
                    data.body = vec![Stmt::Scope { body: std::mem::take(&mut data.body), cleanup }];
                }
            }
            out.push(stmt);
        });
        let mut regions = Regions { facts: &facts, checks: &mut checks };
        if module.functions[position].routine.is_some() {
            regions.routine(module, &mut body);
        } else {
            device::offload(module, &mut body, &mut |module, original, copy| regions.region(module, original, copy));
        }
        body
    });
    checks
}

/// On a GPU, a module's `declare create` variable starts with its initial value.
fn copy_initial_values(module: &Module, body: &mut oxfort_ir::Block) {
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
        module.change_bodies(|module, position, mut body| {
            let unchecked = lifetimes::mark(module, &mut self, position, &addressed, &mut body);
            let role = match module.functions[position].routine {
                _ if position >= self.first_kernel => Role::Kernel,
                Some(_) => Role::Routine,
                None => Role::Other,
            };
            accesses::instrument(module, &facts, &mut self.sites, role, &(&unchecked | &unseen), body)
        });
        let mut body = vec![call("start", Vec::new())];
        body.extend(
            module
                .functions
                .iter()
                .find(|it| it.symbol == MODULE_DATA)
                .map(|it| Stmt::call(&it.symbol, Vec::new(), Returned::Nothing)),
        );
        module.functions.push(Function::new(".start".into(), Linkage::Startup, Vec::new(), Returned::Nothing, body));
    }
}
