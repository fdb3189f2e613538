//! Runs the Fortran programs of the repository as tests.
//!
//! - `tests/run/**` and `cases/valid` must build and exit with 0, with and without optimisation, and if they are parallel
//!   with 1, 2 and 7 threads. Where `NAME.out` exists, the output must equal it. Where `NAME.c` exists, it is linked in.
//! - `tests/run/openacc` and `cases/valid` must do so on the simulated GPU, with separate memory and on the checking
//!   device too.
//! - `cases/buggy` must get the reports that its `! BUG:` comments mark from `-acc=check`, and the corrected twins none.
//! - `tests/errors/**` must give just the diagnostics that its `! error: text` and `! warning: text` comments mark.
//! - `bench/**` must survive the way through IR text.
//!
//! A comment `! flags: ...` on the first line adds flags. Files that end in `.inc` or `.h` are there to be included.
//! A program with a comment `! stops: text` must fail, and say that text.
//!
//! `OXFORT_TEST_RUNNER` names a command to run the programs under, and `OXFORT_TEST_COMPILER` another compiler. That one
//! does not get a line that ends in `! only Oxfort: reason`, nor a file that has this comment on a line of its own.

mod diagnostics;
mod planted;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};

type Outcome<T = ()> = Result<T, Failed>;

const ONLY_OURS: &str = "! only Oxfort: ";

fn other_compiler() -> Option<String> {
    std::env::var("OXFORT_TEST_COMPILER").ok()
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

fn sources(folder: &str) -> Vec<(String, PathBuf)> {
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|it| ["f", "f90", "oxir"].iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    let entries = walkdir::WalkDir::new(root().join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(is_source);
    paths.map(|path| (path.strip_prefix(root()).unwrap().display().to_string(), path)).collect()
}

fn main() {
    let mut trials = Vec::new();
    for (folder, flags, optimised) in [("tests/run", &[][..], "-O3"), ("cases/valid", &["-fopenacc"][..], "-O3")] {
        for ((name, path), level) in sources(folder).into_iter().flat_map(|it| [(it.clone(), "-O0"), (it, optimised)]) {
            let is_ignored =
                other_compiler().is_some() && read(&path).unwrap().lines().any(|it| it.starts_with(ONLY_OURS));
            let trial = Trial::test(format!("{name} {level}"), move || runs(&path, &[flags, &[level]].concat()));
            trials.push(trial.with_ignored_flag(is_ignored));
        }
    }
    for (name, path) in ["tests/run/openacc", "cases/valid"].into_iter().flat_map(sources) {
        trials.push(Trial::test(format!("{name} on gpu-sim"), move || runs(&path, &["-acc=gpu-sim", "-O1"])));
    }
    for (name, path) in ["tests/run/openacc", "cases/valid"].into_iter().flat_map(sources) {
        let flags = ["-acc=multicore,separate", "-O1"];
        trials.push(Trial::test(format!("{name} with separate memory"), move || runs(&path, &flags)));
    }
    // Two tests are of what a region does to copies that the checker takes for mistakes.
    let is_clean = |path: &Path| !path.ends_with("scalars.f90") && !path.ends_with("region_bodies.f90");
    for (name, path) in
        sources("tests/run/openacc").into_iter().filter(|it| is_clean(&it.1)).chain(sources("cases/valid"))
    {
        trials.push(Trial::test(format!("{name} on check"), move || runs(&path, &["-acc=check", "-O1"])));
    }
    for (name, path) in sources("cases/buggy") {
        trials.push(Trial::test(format!("{name} on check"), move || planted::check(&path)));
    }
    for (name, path) in sources("tests/errors") {
        trials.push(Trial::test(name, move || diagnostics::check(&path)));
    }
    for (name, path) in sources("bench") {
        trials.push(Trial::test(format!("{name} as IR text"), move || survives_ir_text(&path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn read(path: &Path) -> Outcome<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(path)?).into_owned())
}

/// The compiler's command for `source`, with the flags that the file asks for.
fn compiler(source: &Path, folder: &Path) -> Outcome<Command> {
    let text = read(source)?;
    let flags = text.lines().next().and_then(|line| line.split_once(" flags:")).map_or("", |(_, flags)| flags);
    let mut command = Command::new(other_compiler().unwrap_or(env!("CARGO_BIN_EXE_oxfort").into()));
    command.current_dir(folder).args(flags.split_whitespace());
    if other_compiler().is_some() && text.contains(ONLY_OURS) {
        let copy = folder.join(source.file_name().ok_or("a source has a name")?);
        let lines: Vec<_> = text.lines().map(|line| if line.contains(ONLY_OURS) { "" } else { line }).collect();
        std::fs::write(&copy, lines.join("\n") + "\n")?;
        command.arg(copy);
    } else {
        command.arg(source);
    }
    Ok(command)
}

/// Gives the standard output of a command that must succeed.
fn succeed(command: &mut Command) -> Outcome<String> {
    let Output { status, stdout, stderr } = command.stdin(Stdio::null()).output()?;
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if status.success() { Ok(stdout) } else { Err(format!("{command:?}: {status}\n{stdout}{stderr}").into()) }
}

fn runs(source: &Path, flags: &[&str]) -> Outcome {
    let folder = tempfile::tempdir()?;
    let companion = Some(source.with_extension("c")).filter(|path| path.exists());
    let mut build = compiler(source, folder.path())?;
    succeed(build.args(companion).args(flags).args(["-o", "program"]))?;
    let is_parallel = build.get_args().any(|flag| flag == "-fopenacc" || flag == "-stdpar");
    let is_parallel = is_parallel && !flags.iter().any(|flag| flag.starts_with("-acc="));
    let runner = std::env::var("OXFORT_TEST_RUNNER").unwrap_or_default();
    for threads in if is_parallel { &["1", "2", "7"][..] } else { &["1"] } {
        let mut program = Command::new("timeout");
        program.arg("60").args(runner.split_whitespace()).arg("./program");
        let outcome = succeed(program.env("ACC_NUM_CORES", threads).current_dir(&folder));
        if let Some(wanted) = read(source)?.lines().find_map(|line| Some(line.split_once("! stops: ")?.1)) {
            let failure = outcome.err().ok_or("the program did not fail")?;
            let is_said = other_compiler().is_some() || failure.message().is_some_and(|said| said.contains(wanted));
            return if is_said { Ok(()) } else { Err(failure) };
        }
        let printed = outcome?;
        let expected = source.with_extension("out");
        if expected.exists() && printed != read(&expected)? {
            return Err(format!("the output differs from {}:\n{printed}", expected.display()).into());
        }
    }
    Ok(())
}

/// Each stage's text must print again as it was read, and the high stage's must give the source's own code.
fn survives_ir_text(source: &Path) -> Outcome {
    let folder = tempfile::tempdir()?;
    let emit = |file: &Path, what: &str| succeed(compiler(file, folder.path())?.args(["-fopenacc", "-O2", what]));
    let file = folder.path().join("text.oxir");
    let outlined = emit(source, "--emit=ir=outlined")?;
    for stage in ["--emit=ir=high", "--emit=ir=scalar", "--emit=ir=outlined"] {
        let text = emit(source, stage)?;
        std::fs::write(&file, &text)?;
        if emit(&file, stage)? != text {
            return Err(format!("{stage} prints differently once it has been read").into());
        }
        if emit(&file, "--emit=ir=outlined")? != outlined {
            return Err(format!("the text of {stage} compiles differently from the source").into());
        }
    }
    succeed(compiler(&file, folder.path())?.args(["-o", "program"])).map(drop)
}
