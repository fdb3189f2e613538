//! Decides what is done with each file.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::input::{Input, Language};
use crate::installation::Installation;
use crate::predefined::GNU_VERSION;
use crate::report::{self, Failure, Outcome, say};
use crate::settings::{Goal, Operand, Query, Settings};
use crate::{compile, flags, link, output};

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
        Query::Help => output::print(flags::help().as_bytes()),
        Query::Version => output::print(version().as_bytes()),
        Query::DumpVersion => output::print(format!("{GNU_VERSION}\n").as_bytes()),
        Query::RuntimeLibrary => {
            output::print(&[Installation::unpack(None)?.runtime().as_os_str().as_bytes(), b"\n"].concat())
        }
        Query::Toolchain(flag) => link::execute(link::cc().arg(flag), settings, &format!("`{flag}`")),
    }
}

/// Does `job` for every item, so that one run shows the errors of all files.
fn for_all<T>(items: impl Iterator<Item = T>, mut job: impl FnMut(T) -> Outcome) -> Outcome {
    let failures = items.filter_map(|item| job(item).err()).inspect(Failure::print).count();
    if failures == 0 { Ok(()) } else { Err(Failure::Reported) }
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
    for_all(sources.into_iter(), |input| {
        let path = settings.output.clone().unwrap_or_else(|| match settings.goal {
            Goal::Object => input.product("o"),
            Goal::Assembly => input.product("s"),
            _ => PathBuf::from("-"),
        });
        protect_inputs(settings, &path)?;
        if input.language != Language::Foreign {
            let (product, files) = compile::compile(settings, input)?;
            settings.dependencies.write(&files, &input.product("o"), settings.output.as_deref())?;
            return product.map_or(Ok(()), |bytes| output::write(&path, &bytes));
        }
        let scratch = output::scratch_folder()?;
        let installed = Installation::unpack(Some(scratch.path()))?;
        let make = |to: &Path| link::compile_foreign(settings, &installed, &input.path, settings.goal, to);
        if path == Path::new("-") || settings.goal == Goal::Check { make(&path) } else { output::replace(&path, make) }
    })
}

fn build_program(settings: &Settings) -> Outcome {
    let program = settings.output.as_deref().unwrap_or(Path::new("a.out"));
    protect_inputs(settings, program)?;
    let scratch = output::scratch_folder()?;
    let installed = Installation::unpack(Some(scratch.path()))?;
    let mut operands: Vec<OsString> = Vec::new();
    for_all(settings.operands.iter().enumerate(), |(index, operand)| {
        operands.push(match operand {
            Operand::LinkerFlag(flag) => flag.clone(),
            Operand::File(Input { path, language: Language::Linkable }) => path.into(),
            Operand::File(input) => {
                let object = scratch.path().join(format!("{index}-{}", input.product("o").display()));
                if input.language == Language::Foreign {
                    link::compile_foreign(settings, &installed, &input.path, Goal::Object, &object)?;
                } else {
                    let (product, files) = compile::compile(settings, input)?;
                    settings.dependencies.write(&files, &input.product("o"), settings.output.as_deref())?;
                    output::write(&object, &product.unwrap_or_default())?;
                }
                object.into()
            }
        });
        Ok(())
    })?;
    if settings.inputs().next().is_none() && operands.iter().any(|flag| flag == "-Wl,--version") {
        return link::execute(link::cc().args(&operands), settings, "linking");
    }
    output::replace(program, |to| link::link(settings, &installed, &operands, to))
}
