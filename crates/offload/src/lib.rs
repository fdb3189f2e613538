//! Gives OpenACC constructs their meaning on a target.
//!
//! The first steps serve every target, and make explicit in the IR what the program leaves implicit: private copies,
//! how each loop runs, its reductions, and which scalars a region shares. A back end then outlines the kernels.

mod check;
mod device;
mod launch;
mod multicore;
mod nest;
mod partials;
mod privatise;
mod regions;
mod schedule;
mod tile;

use oxfort_io_common::directive::Memory;
use oxfort_ir::acc::memory_request;
use oxfort_ir::visit::any_stmt;
use oxfort_ir::{Module, Stage, Stmt};
use oxfort_passes::analysis::scalars::VarSet;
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
    /// It finds the bugs that only show on a GPU.
    Checking,
    /// The host's cores, working on copies of the data.
    Separate,
    /// The host's cores, which work on copies only if some part of the program counts on that.
    Separable,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// How regions run where they are not on `device`.
    pub target: Target,
    pub device: Option<Device>,
    /// Allocatables are in memory that the host and the device share.
    pub managed: bool,
    /// From 0 to 3, as in `-O`.
    pub level: u8,
    /// Say how each loop runs, and which clauses are implied.
    pub info: bool,
    /// An accumulator with no clause is a reduction in `parallel` too.
    pub infer_reductions: bool,
}

impl Options {
    fn is_checked(&self) -> bool {
        self.device == Some(Device::Checking)
    }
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
    let mut unset = VarSet::new();
    if has_openacc {
        unset = privatise::all(module);
        if options.is_checked() {
            check::assume_workers(module);
        }
        regions::resolve(module, options, &mut diagnostics);
    }
    let checks = options.is_checked().then(|| check::prepare(module, unset));
    if matches!(options.device, Some(Device::Separate | Device::Separable)) {
        device::separate::outline(module);
    }
    match options.device {
        Some(Device::Separate) => module.functions.push(memory_request(Memory::Separate as i32)),
        None if has_openacc || !module.resident.is_empty() => {
            module.functions.push(memory_request(Memory::Shared as i32))
        }
        _ => {}
    }
    let gpu = options.device.filter(|device| matches!(device, Device::Gpu | Device::Simulated));
    let image = gpu.map(|device| device::outline(module, device, options.target, &mut diagnostics));
    if has_openacc {
        let target = if checks.is_some() { Target::Multicore } else { options.target };
        multicore::outline(module, target, if checks.is_some() { 0 } else { options.level });
    }
    checks.into_iter().for_each(|checks| checks.instrument(module));
    oxfort_passes::to_outlined(module, options.level);
    image.into_iter().for_each(|image| image.finish(module, options.managed));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics
}
