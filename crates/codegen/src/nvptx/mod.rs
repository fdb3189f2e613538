//! The device's side of a module to PTX, which the host's side then carries as data.
//!
//! The PTX is relocatable: the CUDA driver joins that of all objects when the program starts.

mod adapt;
mod libdevice;
mod sides;

use std::path::PathBuf;
use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple};
use oxfort_ir::{Module, Param, Side};

use crate::target::Processor;
use crate::{Options, Part, llvm};

/// The compute capabilities that PTX can be made for. Barriers within a warp need the first.
pub const CAPABILITIES: [u32; 9] = [70, 75, 80, 86, 87, 89, 90, 100, 120];
/// What a kernel's parameters may take before PTX 8.1.
const SMALL_FRAME: u64 = 4096;

/// The GPUs that code is made for.
#[derive(Clone, Debug, Default)]
pub struct Gpu {
    /// Some of [`CAPABILITIES`]. None stands for the first, whose PTX every later GPU also takes.
    pub capabilities: Vec<u32>,
    /// NVIDIA's mathematical functions, as LLVM bitcode.
    pub libdevice: Option<PathBuf>,
}

impl Gpu {
    /// In rising order.
    fn targets(&self) -> Vec<u32> {
        let is_wanted = |capability: &u32| self.capabilities.contains(capability);
        let wanted: Vec<_> = CAPABILITIES.into_iter().filter(is_wanted).collect();
        if wanted.is_empty() { vec![CAPABILITIES[0]] } else { wanted }
    }
}

struct Ptx {
    text: Vec<u8>,
    /// The symbols that other objects must define.
    imports: Vec<String>,
}

/// The PTX for the oldest of the GPUs.
pub fn text(module: &Module, options: &Options, gpu: &Gpu) -> Result<Vec<u8>, String> {
    Ok(compile(&sides::device(module), options, gpu, gpu.targets()[0])?.text)
}

/// The host's side, with the device's compiled into its data.
pub fn embed(module: &Module, options: &Options, gpu: &Gpu) -> Result<Module, String> {
    let device = sides::device(module);
    let targets = if device.functions.is_empty() && device.globals.is_empty() { Vec::new() } else { gpu.targets() };
    let all = targets.into_iter().map(|capability| compile(&device, options, gpu, capability));
    Ok(sides::host(module, &all.collect::<Result<Vec<_>, _>>()?))
}

fn compile(module: &Module, options: &Options, gpu: &Gpu, capability: u32) -> Result<Ptx, String> {
    // Without optimisation every variable would be in local memory, and no debugger could use that.
    let options = &Options { level: 3, debug: false, ..options.clone() };
    let processor = Processor::gpu(capability, ptx_version(module, capability));
    let machine = machine(&processor)?;
    let context = Context::create();
    llvm::configure(&context, false);
    let code = crate::generate(&context, module, &Part::whole(module), options, &processor, &machine);
    adapt::definitions(&context, &code, module);
    let run = |passes: &str| {
        let choices = PassBuilderOptions::create();
        choices.set_loop_vectorization(false);
        choices.set_loop_interleaving(false);
        choices.set_loop_slp_vectorization(false);
        code.run_passes(passes, &machine, choices).map_err(|error| error.to_string())
    };
    llvm::link_needed(&code, llvm::parse(&context, include_str!("primitives.ll")))?;
    // LLVM simplifies calls such as `x**2.0` only while they are its own intrinsics.
    run("always-inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>),globaldce")?;
    libdevice::link(&context, &code, gpu.libdevice.as_deref())?;
    run("default<O3>")?;
    adapt::wide_conversions(&context, &code);
    let imports = adapt::imports(&code)?;
    adapt::names(&code);
    let buffer = machine.write_to_memory_buffer(&code, FileType::Assembly).map_err(|error| error.to_string())?;
    Ok(Ptx { text: llvm::contents(&buffer).to_vec(), imports })
}

/// The oldest that will do, as a driver refuses any that is newer than itself.
fn ptx_version(module: &Module, capability: u32) -> u32 {
    let kernels = module.functions.iter().filter(|function| matches!(function.side, Side::Kernel(_)));
    let mut params = kernels.flat_map(|kernel| &kernel.params);
    match capability {
        120.. => 87,
        100.. => 86,
        _ if params.any(|param| matches!(param, Param::Record(frame, _) if frame.size > SMALL_FRAME)) => 81,
        _ => 78,
    }
}

fn machine(processor: &Processor) -> Result<TargetMachine, String> {
    static INITIALIZE: Once = Once::new();
    INITIALIZE.call_once(|| {
        Target::initialize_nvptx(&InitializationConfig::default());
        // For `adapt::wide_conversions`. It is what x86 has anyway.
        llvm::set_option(c"-expand-fp-convert-bits=128");
    });
    let triple = TargetTriple::create("nvptx64-nvidia-cuda");
    let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
    let (level, name, features) = (OptimizationLevel::Aggressive, &processor.name, &processor.features);
    let machine = target.create_target_machine(&triple, name, features, level, RelocMode::Default, CodeModel::Default);
    machine.ok_or_else(|| format!("LLVM cannot make code for `{name}`"))
}
