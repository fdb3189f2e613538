//! Analyses and transformations of the IR. None of them knows what OpenACC's directives mean.

pub mod analysis;
mod arrays;
mod cleanup;
mod closures;
mod duplicate;
pub mod frame;
mod library;
mod loops;
mod naming;
mod stretches;
mod temporaries;

use oxfort_ir::{Module, Stage};

pub use cleanup::divert_exits;
pub use duplicate::duplicate;
pub use loops::{JAMMED, UNROLLED, fuse, interchange, nest};
pub use naming::{fix, mutable};

/// Expands array assignments to loops.
pub fn to_scalar(module: &mut Module, level: u8) {
    if module.stage < Stage::Scalar {
        arrays::expand(module, level >= 2);
        module.stage = Stage::Scalar;
    }
}

/// Takes a module of the scalar stage that has no OpenACC nodes left to the outlined stage.
pub fn to_outlined(module: &mut Module, level: u8) {
    closures::convert(module);
    if level > 0 {
        loops::optimise(module, level);
    }
    temporaries::place(module);
    cleanup::run_on_exits(module);
    if level >= 2 {
        library::choose(module);
    }
    if level > 0 {
        stretches::outline(module);
    }
    module.stage = Stage::Outlined;
}
