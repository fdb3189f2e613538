//! Outlined IR to machine code. This is the only crate that links LLVM, and it knows no Fortran semantics.
//!
//! A [`unit::Unit`] holds what a module's functions share, and a [`function::Body`] the state of one function.
//! The operations in [`arithmetic`] and the calling convention in [`abi`] need only an [`llvm::Emitter`].

mod abi;
mod alias;
mod arithmetic;
mod atomic;
mod choice;
mod data;
mod debug;
mod expr;
mod function;
mod lanes;
mod llvm;
mod loops;
mod nvptx;
mod parts;
mod place;
mod scatter;
mod stmt;
mod target;
mod unit;
mod variables;
mod versions;

use inkwell::context::Context;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{FileType, TargetMachine};
pub use nvptx::{CAPABILITIES, Gpu};
use oxfort_ir::Module;
pub use parts::Part;

/// A procedure on arrays of unknown shape looks big, but shrinks to little once its caller's shapes are in sight.
/// LLVM's own threshold at `-O3` is 250.
const EAGER_INLINING: i32 = 700;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The source file's name.
    pub name: String,
    /// From 0 to 3, as in `-O`.
    pub level: u8,
    /// A name that `-march=` takes; `None` for any x86-64.
    pub cpu: Option<String>,
    /// Changes to the processor's features, such as `+avx2`.
    pub features: Vec<String>,
    pub fast_math: bool,
    /// The vector versions of the C library's functions, which are a little less accurate, are not used.
    pub scalar_math: bool,
    /// A product and a sum may become one fused operation.
    pub contract: bool,
    /// Floating-point exceptions may stop the program.
    pub traps: bool,
    /// The whole program's static data may exceed 2 GiB.
    pub large_data: bool,
    /// Write line tables, and the descriptions of variables.
    pub debug: bool,
    /// What the device's side of the module is for. Without one it becomes host code.
    pub gpu: Option<Gpu>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Object,
    Assembly,
    /// LLVM's text, after optimisation.
    Llvm,
    /// The device's side alone.
    Ptx,
}

/// The bytes of an output, or a message.
pub type Product = Result<Vec<u8>, String>;

/// Compiles a verified module of the outlined stage to position-independent code.
///
/// The object of a big module is made in parts. `build` is given those, and a function that any thread may call to
/// make the object of one. It joins the objects in the parts' order.
pub fn compile<E: From<String>>(
    module: &Module,
    options: &Options,
    output: Output,
    build: impl FnOnce(&[Part], &(dyn Fn(&Part) -> Product + Sync)) -> Result<Vec<u8>, E>,
) -> Result<Vec<u8>, E> {
    if output == Output::Ptx {
        let gpu = options.gpu.as_ref().ok_or_else(|| "PTX needs `-acc=gpu`".to_owned())?;
        return Ok(nvptx::text(module, options, gpu)?);
    }
    let host_side = options.gpu.as_ref().map(|gpu| nvptx::embed(module, options, gpu)).transpose()?;
    let module = host_side.as_ref().unwrap_or(module);
    let processor = target::Processor::new(options)?;
    let compile_part = |part: &Part| {
        let machine = processor.machine(module, options.level)?;
        let context = Context::create();
        llvm::configure(&context, output == Output::Llvm);
        let code = generate(&context, module, part, options, &processor, &machine);
        optimize(&code, &machine, options.level)?;
        let file_type = match output {
            Output::Llvm => return Ok(code.print_to_string().to_bytes().to_vec()),
            Output::Assembly => FileType::Assembly,
            _ => FileType::Object,
        };
        let buffer = machine.write_to_memory_buffer(&code, file_type).map_err(|error| error.to_string())?;
        Ok(llvm::contents(&buffer).to_vec())
    };
    let parts = if output == Output::Object { parts::split(module, options.level) } else { vec![Part::whole(module)] };
    match &parts[..] {
        [whole] => Ok(compile_part(whole)?),
        parts => build(parts, &compile_part),
    }
}

fn generate<'c>(
    context: &'c Context,
    module: &Module,
    part: &Part,
    options: &Options,
    processor: &target::Processor,
    machine: &TargetMachine,
) -> inkwell::module::Module<'c> {
    let code = context.create_module(&options.name);
    code.set_triple(&machine.get_triple());
    code.set_data_layout(&machine.get_target_data().get_data_layout());
    let unit = unit::Unit::new(context, &code, module, part, options, processor);
    part.bodies().for_each(|function| function::define(&unit, function));
    unit.finish();
    if cfg!(debug_assertions)
        && let Err(fault) = code.verify()
    {
        panic!("LLVM rejects the generated code: {}", fault.to_string_lossy());
    }
    code
}

fn optimize(code: &inkwell::module::Module, machine: &TargetMachine, level: u8) -> Result<(), String> {
    if level == 0 {
        return Ok(());
    }
    let passes = PassBuilderOptions::create();
    passes.set_loop_vectorization(level >= 2);
    passes.set_loop_slp_vectorization(level >= 2);
    passes.set_loop_interleaving(level >= 2);
    passes.set_loop_unrolling(level >= 2);
    if level >= 3 {
        llvm::set_inline_threshold(&passes, EAGER_INLINING);
    }
    code.run_passes(&format!("default<O{}>", level.min(3)), machine, passes).map_err(|error| error.to_string())
}
