//! Typed tree to high IR, with gfortran's ABI (see `docs/abi.md`).
//!
//! Lowering is local: it looks at one statement at a time, and leaves overlap, placement of temporaries and
//! parallelism to the passes. Its vocabulary, from the bottom up:
//!
//! - [`element::Element`]: a type with its run-time length or dynamic type;
//! - [`view::View`]: a scalar or an array in memory; [`holder::Holder`]: a pointer or an allocatable;
//! - [`value::Value`]: a scalar, or an array as a shape and an element function.
//!
//! Each statement is lowered in a block of its own, so its temporaries and deferred clean-ups end with it.

mod acc;
mod assign;
mod c_type;
mod call;
mod checks;
mod coarray;
mod constant;
mod constructor;
mod context;
mod debug;
mod derived;
mod descriptor;
mod designator;
mod element;
mod expr;
mod holder;
mod intrinsics;
mod io;
mod memory;
mod overlap;
mod procedure;
mod receiver;
mod statics;
mod stmt;
mod string;
mod value;
mod view;

pub use checks::Checks;
use oxfort_io_common::directive::Memory;
use oxfort_ir::Module;
use oxfort_sema::tree::Program;
use oxfort_source::{Diagnostic, SourceMap};
pub use procedure::{Presets, RealPreset};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Any procedure may be active more than once, so no local variable is made static for its size.
    pub recursive: bool,
    /// The integer operators wrap around on overflow.
    pub wraps: bool,
    /// IOMSG=, internal WRITE and their kin reallocate a string of deferred length even if it is allocated.
    pub resizes_receivers: bool,
    /// DO CONCURRENT runs in parallel.
    pub stdpar: bool,
    /// The program starts with OpenACC's host device selected.
    pub host_device: bool,
    /// Compute constructs may run on a device with memory of its own, so they list all the data that they use.
    pub separate_memory: bool,
    /// Accesses will be checked, so reports need the names of components, and the places where variables go out of scope.
    pub watched: bool,
    pub checks: Checks,
    pub presets: Presets,
    /// The floating-point exceptions that end the program, as C's `FE_` macros.
    pub traps: i32,
    /// Those that STOP reports, where they are not the usual ones.
    pub summary: Option<i32>,
    /// A crash or an error does not list the calls that led to it.
    pub no_backtrace: bool,
    /// Unformatted files are big-endian, unless their OPEN says otherwise.
    pub big_endian: bool,
    /// Statements are marked with their positions, and variables described, for debuggers.
    pub positions: bool,
}

/// Lowers a program that `sema` accepted. The errors name what is not supported.
pub fn lower(program: &Program, sources: &SourceMap, options: &Options) -> Result<Module, Vec<Diagnostic>> {
    let mut cx = context::Cx::new(program, sources, options);
    statics::define_all(&mut cx);
    acc::module_data(&mut cx);
    if program.counts_on_copies {
        cx.ir.module.functions.push(oxfort_ir::acc::memory_request(Memory::CountsOnCopies as i32));
    }
    procedure::define_all(&mut cx);
    cx.finish()
}
