//! Mathematical functions on the device, from NVIDIA's libdevice.

use std::path::Path;

use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::values::FunctionValue;

use crate::llvm;

/// The intrinsics of LLVM that are no instructions of a GPU.
const INTRINSICS: &str = "exp exp2 exp10 log log2 log10 pow powi ldexp sin cos tan asin acos atan atan2 sinh cosh tanh";

/// libdevice's name for a function that is still undefined, if it may have one.
fn counterpart(function: FunctionValue) -> Option<String> {
    let name = function.get_name().to_string_lossy();
    match name.split('.').collect::<Vec<_>>()[..] {
        ["malloc" | "free"] => None,
        // A GPU always rounds to nearest.
        [from_c] => Some(format!("__nv_{}", from_c.replace("roundeven", "rint"))),
        ["llvm", name, ty, ..] if INTRINSICS.split(' ').any(|listed| listed == name) => {
            Some(format!("__nv_{name}{}", if ty == "f32" { "f" } else { "" }))
        }
        _ => None,
    }
}

/// Defines the mathematical functions that `code` calls. Code that calls none needs no libdevice.
pub fn link<'c>(context: &'c Context, code: &Module<'c>, path: Option<&Path>) -> Result<(), String> {
    let undefined = code.get_functions().filter(|function| function.count_basic_blocks() == 0);
    let wanted: Vec<_> = undefined.filter_map(|function| Some((function, counterpart(function)?))).collect();
    let Some((_, first)) = wanted.first() else { return Ok(()) };
    let path = path.ok_or_else(|| {
        format!(
            "`{}` on a GPU needs NVIDIA's libdevice, which was not found; install the package `cuda-nvvm-impl` \
             (conda-forge), `nvidia-cuda-toolkit` (Debian, Ubuntu) or the CUDA toolkit, or set `CUDA_HOME` to the \
             folder that holds `nvvm/libdevice`",
            first.trim_start_matches("__nv_")
        )
    })?;
    let library = llvm::read_lazily(context, path).map_err(|why| format!("cannot read `{}`: {why}", path.display()))?;
    for (function, name) in wanted.into_iter().filter(|(_, name)| library.get_function(name).is_some()) {
        let declare = || code.add_function(&name, function.get_type(), None);
        function.replace_all_uses_with(code.get_function(&name).unwrap_or_else(declare));
    }
    llvm::link_needed(code, library)
}
