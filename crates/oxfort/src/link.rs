//! The jobs that the C compiler does: linking, and compiling C and assembly.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::Command;

use crate::input::{Input, Language};
use crate::installation::Installation;
use crate::leftovers::Scratch;
use crate::report::{Outcome, say};
use crate::settings::{Goal, Operand, Settings};
use crate::{output, predefined};

pub fn cc() -> Command {
    Command::new(env::var_os("OXFORT_CC").unwrap_or_else(|| "cc".into()))
}

pub fn execute(command: &mut Command, settings: &Settings, job: &str) -> Outcome {
    if settings.verbose {
        command.arg("-v");
        say(&format!("{command:?}\n"));
    }
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(format!("{job} failed").into()),
        Err(error) => Err(format!("cannot run `{}` for {job}: {error}", command.get_program().display()).into()),
    }
}

/// Compiles a C, C++ or assembly file as far as `goal`.
pub fn compile_foreign(settings: &Settings, installed: &Installation, source: &Path, goal: Goal, to: &Path) -> Outcome {
    let stop = match goal {
        Goal::Preprocessed => "-E",
        Goal::Check => "-fsyntax-only",
        Goal::Assembly => "-S",
        Goal::Object | Goal::Program => "-c",
        Goal::Ir(_) | Goal::Llvm | Goal::Ptx => {
            return Err(format!("`--emit` does not apply to `{}`", source.display()).into());
        }
    };
    let mut command = cc();
    command.args(&settings.c_flags).arg("-I").arg(installed.include_dir());
    command.args(settings.acc_target().map(|_| format!("-D{}", predefined::OPENACC)));
    command.arg(stop).arg(source).arg("-o").arg(to);
    execute(&mut command, settings, &format!("compiling `{}`", source.display()))
}

/// Makes one object of those of a file's parts.
pub fn join(settings: &Settings, objects: Vec<Vec<u8>>) -> Outcome<Vec<u8>> {
    let (scratch, mut command) = (Scratch::new()?, cc());
    let joined = scratch.path().join("joined.o");
    command.args(["-r", "-nostdlib", "-o"]).arg(&joined);
    for (number, object) in objects.iter().enumerate() {
        let path = scratch.path().join(format!("{number}.o"));
        output::write(&path, object)?;
        command.arg(path);
    }
    execute(&mut command, settings, "joining the parts of an object")?;
    Ok(std::fs::read(&joined).map_err(|error| format!("cannot read `{}`: {error}", joined.display()))?)
}

/// GNU gold takes half the time, but libraries and linker flags may count on the usual linker.
fn suits_gold(settings: &Settings) -> bool {
    let is_source =
        |operand: &Operand| matches!(operand, Operand::File(Input { language: Language::Fortran { .. }, .. }));
    let is_installed = |path: OsString| env::split_paths(&path).any(|folder| folder.join("ld.gold").exists());
    settings.operands.iter().all(is_source)
        && !settings.shared
        && env::var_os("OXFORT_CC").is_none()
        && env::var_os("PATH").is_some_and(is_installed)
}

/// `operands` are the objects, libraries and linker flags, in the user's order.
pub fn link(settings: &Settings, installed: &Installation, operands: &[OsString], to: &Path) -> Outcome {
    if suits_gold(settings) {
        link_by(Some("-fuse-ld=gold"), settings, installed, operands, to)?;
        // Gold shortens the way to an address without checking that it is near enough.
        if image_size(to).is_some_and(|bytes| bytes < 1 << 31) {
            return Ok(());
        }
    }
    link_by(None, settings, installed, operands, to)
}

/// The memory that the segments of a 64-bit ELF file span.
fn image_size(program: &Path) -> Option<u64> {
    const HEADER_BYTES: u64 = 56;
    let file = File::open(program).ok()?;
    let word = |offset: u64| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes, offset).ok().map(|()| u64::from_le_bytes(bytes))
    };
    let (headers, count) = (word(32)?, word(56)? & 0xffff);
    let end = |header: u64| Some(word(header + 16)? + word(header + 40)?);
    (0..count).filter_map(|number| end(headers + number * HEADER_BYTES)).max()
}

fn link_by(
    linker: Option<&str>,
    settings: &Settings,
    installed: &Installation,
    operands: &[OsString],
    to: &Path,
) -> Outcome {
    let mut command = cc();
    command.args(settings.shared.then_some("-shared")).arg("-Wl,--gc-sections").args(linker);
    if settings.managed {
        command.arg("-Wl,--wrap=oxf_allocate,--wrap=oxf_allocate_or_stop,--wrap=oxf_free,--wrap=free,--wrap=realloc");
    }
    command.args(operands).arg("-L").arg(installed.library_dir()).arg("-loxfort");
    // glibc's `libm` is a script that brings in its vector functions when they are needed.
    command.args(["-Wl,--as-needed", "-lm", "-o"]).arg(to);
    execute(&mut command, settings, "linking")
}
