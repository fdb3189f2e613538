//! Builds the run-time library that the compiler embeds, and says how the compiler itself is linked.
//!
//! A nested cargo makes a static library. That is then linked into one object that holds only what the C entry
//! points reach and exports nothing else: programs link several times faster, a shared library gets the whole
//! run-time state or none of it, and our copy of Rust's library cannot clash with a user's.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SOURCES: [&str; 6] =
    ["runtime.ld", "../linked-runtime", "../runtime", "../acc-runtime", "../io-common", "../../Cargo.lock"];

fn main() -> Result<()> {
    SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let out = PathBuf::from(env::var("OUT_DIR")?);
    link_for_quick_start(&out)?;
    let archive = build_archive(&out)?;
    let object = out.join("runtime.o");
    prelink(&archive, &object)?;
    // Build tools carry over a `-l` flag from our link command to those of other compilers, but no object.
    let library = out.join("liboxfort.a");
    run(Command::new("ar").arg("rcsD").args([&library, &object]))?;

    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(&library)?);
    hasher.write(&fs::read("../acc-runtime/include/openacc.h")?);
    hasher.write(&fs::read("../runtime/include/ISO_Fortran_binding.h")?);
    println!("cargo::rustc-env=OXFORT_RUNTIME_HASH={:016x}", hasher.finish());
    Ok(())
}

/// Loading libraries, relocating LLVM's tables and running its constructors take longer than compiling a small file.
fn link_for_quick_start(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed=llvm.ld");
    println!("cargo::rustc-link-arg-bins=-no-pie");
    println!("cargo::rustc-link-arg-bins=-Wl,-T,{}/llvm.ld", env::var("CARGO_MANIFEST_DIR")?);
    // `llvm-sys` asks for these by name. The linker takes an archive from a folder that comes before the system's.
    let folder = out.join("static");
    fs::create_dir_all(&folder)?;
    for name in ["libffi.a", "libstdc++.a", "libz.a", "libzstd.a"] {
        let found = run(Command::new("cc").arg(format!("-print-file-name={name}")))?;
        if Path::new(found.trim()).is_absolute() {
            fs::write(folder.join(name), fs::read(found.trim())?)?;
        }
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn build_archive(out: &Path) -> Result<PathBuf> {
    let profile = if env::var("PROFILE")? == "release" { "runtime-release" } else { "runtime-dev" };
    let target = env::var("TARGET")?;
    // One folder beside the outer build's profiles serves `check`, `build`, `test` and `clippy`.
    let folder = out.ancestors().nth(4).unwrap_or(out).join("runtime");
    run(Command::new(env::var("CARGO")?)
        .args(["rustc", "--quiet", "--package", "oxfort-linked-runtime", "--crate-type", "staticlib"])
        .args(["--profile", profile, "--target", &target, "--target-dir"])
        .arg(&folder)
        .env_remove("RUSTC_WORKSPACE_WRAPPER"))?;
    Ok(folder.join(target).join(profile).join("liboxfort_linked_runtime.a"))
}

fn prelink(archive: &Path, object: &Path) -> Result<()> {
    let symbols = run(Command::new("readelf").args(["--symbols", "--wide"]).arg(archive))?;
    let entry_points = entry_points(&symbols);
    let list = object.with_extension("symbols");
    fs::write(&list, entry_points.join("\n") + "\n")?;
    run(Command::new("ld")
        .args(["--relocatable", "--gc-sections", "--strip-debug", "--force-group-allocation", "--script=runtime.ld"])
        .args(entry_points.iter().map(|name| format!("--undefined={name}")))
        .arg(archive)
        .arg("-o")
        .arg(object))?;
    run(Command::new("objcopy")
        .args(["--remove-section=.llvmbc", "--remove-section=.llvmcmd", "--strip-unneeded", "--keep-global-symbols"])
        .args([&list, object]))?;
    Ok(())
}

/// The symbols with C names that our own crates define, from `readelf`'s listing.
fn entry_points(symbols: &str) -> Vec<&str> {
    let is_rust = |name: &str| ["_ZN", "_R", "rust_", "__rust"].iter().any(|prefix| name.starts_with(prefix));
    let ours =
        symbols.split("\nFile: ").filter(|member| member.lines().next().is_some_and(|it| it.contains("(oxfort_")));
    ours.flat_map(str::lines)
        .filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, _, _, _, "GLOBAL", "DEFAULT", section, name] if section != "UND" => Some(name),
            _ => None,
        })
        .filter(|name| !is_rust(name) && !name.contains('.'))
        .collect()
}
