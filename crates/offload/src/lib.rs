//! Gives OpenACC constructs their meaning on a target.
//!
//! The first steps serve every target, and make explicit in the IR what the program leaves implicit: private copies,
//! how each loop runs, its reductions, and which scalars a region shares. A back end then outlines the kernels.

mod device;
mod launch;
mod multicore;
mod nest;
mod partials;
mod privatise;
mod regions;
mod schedule;
mod tile;

use oxfort_ir::visit::any_stmt;
use oxfort_ir::{Module, Stage, Stmt};
use oxfort_source::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The calling thread alone.
    Host,
    Multicore,
}

/// An accelerator with memory of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Gpu,
    /// The GPU's kernels, run by the host.
    Simulated,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// How regions run where they are not on `device`.
    pub target: Target,
    pub device: Option<Device>,
    /// Allocatables are in memory that the host and the device share.
    pub managed: bool,
    pub optimise: bool,
    /// Say how each loop runs, and which clauses are implied.
    pub info: bool,
    /// An accumulator with no clause is a reduction in `parallel` too.
    pub infer_reductions: bool,
}

/// Takes a module from the scalar stage to the outlined one. After an error, the module is of no use.
pub fn outline(module: &mut Module, options: &Options) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if module.stage == Stage::Outlined {
        return diagnostics;
    }
    let mut is_openacc = |stmt: &Stmt| match stmt {
        Stmt::Loop(counted) => counted.directive.is_some(),
        _ => matches!(stmt, Stmt::Compute(_) | Stmt::Data(_)),
    };
    let has_openacc = module.functions.iter().any(|function| any_stmt(&function.body, &mut is_openacc));
    if has_openacc {
        privatise::all(module);
        regions::resolve(module, options, &mut diagnostics);
    }
    let image = options.device.map(|device| device::outline(module, device, options.target, &mut diagnostics));
    if has_openacc {
        multicore::outline(module, options.target);
    }
    oxfort_passes::to_outlined(module, options.optimise);
    image.into_iter().for_each(|image| image.finish(module, options.managed));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics
}
