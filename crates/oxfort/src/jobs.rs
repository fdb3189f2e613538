//! Decides what is done with each file.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use crate::input::{Input, Language};
use crate::installation::Installation;
use crate::leftovers::Scratch;
use crate::predefined::GNU_VERSION;
use crate::report::{self, Failure, Outcome, say};
use crate::settings::{Goal, Operand, Query, Settings};
use crate::{compile, flags, link, output, process, workers};

pub fn execute(settings: &Settings) -> Outcome {
    if let Some(query) = &settings.query {
        return answer(settings, query);
    }
    if settings.verbose {
        say(&version());
    }
    if settings.operands.is_empty() {
        return if settings.verbose { Ok(()) } else { Err("no input files; try `oxfort --help`".into()) };
    }
    for input in settings.inputs().filter(|input| !input.is_standard_input()) {
        input.path.metadata().map_err(|error| format!("cannot read `{}`: {error}", input.path.display()))?;
    }
    let outcome = if settings.goal == Goal::Program { build_program(settings) } else { compile_each(settings) };
    report::finish(&settings.reporting);
    outcome
}

fn version() -> String {
    format!("Oxfort {}, compatible with GNU Fortran {GNU_VERSION}\n", env!("CARGO_PKG_VERSION"))
}

fn answer(settings: &Settings, query: &Query) -> Outcome {
    match query {
        Query::Help(form) => output::print(flags::manual::help(*form).as_bytes()),
        Query::Version => output::print(version().as_bytes()),
        Query::DumpVersion => output::print(format!("{GNU_VERSION}\n").as_bytes()),
        Query::RuntimeLibrary => {
            output::print(&[Installation::unpack(None)?.runtime().as_os_str().as_bytes(), b"\n"].concat())
        }
        Query::Toolchain(flag) => link::execute(link::cc().arg(flag), settings, &format!("`{flag}`")),
    }
}

/// Does `job` for every item, so that one run shows the errors of all files. The next job starts, on another core,
/// as soon as one ends or gives up its turn.
fn for_all<I: ExactSizeIterator + Send>(items: I, job: impl Fn(I::Item, MutexGuard<I>) -> Outcome + Sync) -> Outcome {
    let (count, items, failed) = (items.len(), Mutex::new(items), AtomicBool::new(false));
    workers::together(count, || {
        while let Ok(mut turn) = items.lock()
            && let Some(item) = turn.next()
        {
            failed.fetch_or(job(item, turn).inspect_err(Failure::print).is_err(), Ordering::Relaxed);
        }
    });
    if failed.into_inner() { Err(Failure::Reported) } else { Ok(()) }
}

/// Compiles a file that is not foreign, and writes its rule for `make`.
fn translate(settings: &Settings, input: &Input, analyzed: impl FnOnce()) -> Outcome<Option<Vec<u8>>> {
    let (product, files) = compile::compile(settings, input, analyzed)?;
    settings.dependencies.write(&files, &input.product("o"), settings.output.as_deref())?;
    Ok(product)
}

fn protect_inputs(settings: &Settings, output: &Path) -> Outcome {
    let identity = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
    if identity(output).is_some_and(|output| settings.inputs().any(|input| identity(&input.path) == Some(output))) {
        return Err(format!("the output `{}` would overwrite an input", output.display()).into());
    }
    Ok(())
}

fn compile_each(settings: &Settings) -> Outcome {
    let (sources, others): (Vec<&Input>, _) = settings.inputs().partition(|input| input.language != Language::Linkable);
    if sources.is_empty() {
        return Err("no source files; `-x f95` says that a file with another name is Fortran".into());
    }
    if sources.len() > 1 && settings.output.is_some() && settings.goal != Goal::Check {
        return Err("`-o` names one output, but there are several source files and no link".into());
    }
    for input in others.iter().filter(|_| !settings.reporting.no_warnings) {
        say(&format!("oxfort: warning: `{}` is not used, for nothing is linked\n", input.path.display()));
    }
    if sources.len() == 1 {
        process::end_after_one_file();
    }
    for_all(sources.into_iter(), |input, turn| {
        let path = settings.output.clone().unwrap_or_else(|| match settings.goal {
            Goal::Object => input.product("o"),
            Goal::Assembly => input.product("s"),
            _ => PathBuf::from("-"),
        });
        protect_inputs(settings, &path)?;
        if input.language != Language::Foreign {
            // What goes to standard output must come in the files' order.
            let mut turn = Some(turn);
            let product = translate(settings, input, || drop(turn.take_if(|_| settings.goal == Goal::Object)))?;
            return product.map_or(Ok(()), |bytes| output::write(&path, &bytes));
        }
        let scratch = Scratch::new()?;
        let installed = Installation::unpack(Some(scratch.path()))?;
        // `cc` names the rule of `-MD` after its output, and removes an output that is not whole.
        link::compile_foreign(settings, &installed, &input.path, settings.goal, &path)
    })
}

fn build_program(settings: &Settings) -> Outcome {
    let program = settings.output.as_deref().unwrap_or(Path::new("a.out"));
    protect_inputs(settings, program)?;
    let scratch = Scratch::new()?;
    let installed = Installation::unpack(Some(scratch.path()))?;
    let (mut operands, mut sources) = (Vec::<OsString>::new(), Vec::new());
    for operand in &settings.operands {
        operands.push(match operand {
            Operand::LinkerFlag(flag) => flag.clone(),
            Operand::File(Input { path, language: Language::Linkable }) => path.into(),
            Operand::File(input) => {
                let object = scratch.path().join(format!("{}-{}", sources.len(), input.product("o").display()));
                sources.push((input, object.clone()));
                object.into()
            }
        });
    }
    for_all(sources.into_iter(), |(input, object), turn| {
        if input.language == Language::Foreign {
            drop(turn);
            return link::compile_foreign(settings, &installed, &input.path, Goal::Object, &object);
        }
        output::write(&object, &translate(settings, input, || drop(turn))?.unwrap_or_default())
    })?;
    if settings.inputs().next().is_none() && operands.iter().any(|flag| flag == "-Wl,--version") {
        return link::execute(link::cc().args(&operands), settings, "linking");
    }
    // A linker that is killed, or that outlives the compiler, then leaves nothing in the user's folder.
    let linked = scratch.path().join("linked");
    link::link(settings, &installed, &operands, &linked)?;
    output::copy(&linked, program)
}
