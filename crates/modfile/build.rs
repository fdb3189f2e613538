//! Takes a fingerprint of the sources that decide what a module file holds.

use std::path::{Path, PathBuf};

fn files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect()
}

fn main() -> std::io::Result<()> {
    let mut hasher = crc32fast::Hasher::new();
    for source in [
        "../syntax/src/ast",
        "../sema/src/tree",
        "../sema/src/constant",
        "../sema/src/intrinsics/table.rs",
        "src/format.rs",
        "src/digest.rs",
        "src/identity.rs",
    ] {
        println!("cargo::rerun-if-changed={source}");
        let mut files = files(Path::new(source))?;
        files.sort();
        for file in files {
            hasher.update(&std::fs::read(file)?);
        }
    }
    println!("cargo::rustc-env=OXFORT_TREE_FINGERPRINT={:08x}", hasher.finalize());
    Ok(())
}
