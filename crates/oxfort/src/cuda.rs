//! Finds the one file of NVIDIA's toolkit that compiling may need.

use std::env;
use std::path::PathBuf;

const LIBDEVICE: &str = "libdevice/libdevice.10.bc";
const USUAL_FOLDERS: [&str; 3] = ["/usr/local/cuda/nvvm", "/opt/cuda/nvvm", "/usr/lib/nvidia-cuda-toolkit"];

/// `CUDA_HOME`, if it is set, is the only place to look: another toolkit's file would be a surprise.
pub fn libdevice() -> Option<PathBuf> {
    let setting = |name| env::var_os(name).filter(|value| !value.is_empty());
    let toolkit = |name| Some(PathBuf::from(setting(name)?).join("nvvm"));
    let folders: Vec<PathBuf> = match toolkit("CUDA_HOME") {
        Some(home) => vec![home],
        None => {
            let path = setting("PATH").unwrap_or_default();
            let on_path =
                env::split_paths(&path).filter(|bin| bin.join("ptxas").exists()).map(|bin| bin.join("../nvvm"));
            let named = ["CUDA_PATH", "CONDA_PREFIX"].into_iter().filter_map(toolkit);
            named.chain(on_path).chain(USUAL_FOLDERS.map(PathBuf::from)).collect()
        }
    };
    folders.into_iter().map(|folder| folder.join(LIBDEVICE)).find(|file| file.exists())
}
