//! Whole folders of sources, with no build system: `oxfort check DIR` and `oxfort run DIR`.
//!
//! Each file's products go to a folder of their own, outside the tree.

mod cache;
mod schedule;
mod survey;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use indicatif::{ProgressBar, ProgressStyle};

use self::cache::Stamp;
use self::schedule::Status;
use self::survey::Source;
use crate::input::{Input, Language};
use crate::leftovers::Scratch;
use crate::report::{self, Failure, Outcome, say};
use crate::settings::{Goal, Operand, Settings};
use crate::{compile, flags, installation, jobs, output};

const OBJECT: &str = "object.o";

struct Tree {
    settings: Settings,
    sources: Vec<Source>,
    work: PathBuf,
}

impl Tree {
    fn new(settings: &Settings, work: PathBuf) -> Outcome<Tree> {
        let (mut settings, (sources, include_dirs)) = (settings.clone(), survey::find(settings)?);
        settings.syntax.include_dirs.extend(include_dirs);
        let sources = survey::read(&settings, sources);
        if sources.is_empty() {
            return Err("there is no Fortran source file here".into());
        }
        Ok(Tree { settings, sources, work })
    }

    fn folder(&self, position: usize) -> PathBuf {
        self.work.join(cache::digest(&self.sources[position].input.path))
    }

    fn compile(&self, position: usize) -> Outcome {
        let (source, folder) = (&self.sources[position], self.folder(position));
        std::fs::create_dir_all(&folder).map_err(|error| format!("cannot make `{}`: {error}", folder.display()))?;
        let module_path: Vec<_> = source.needs.iter().map(|&needed| self.folder(needed)).collect();
        let stamp = Stamp::new(&folder, (&module_path, &self.settings.syntax.include_dirs));
        if source.input.language == Language::Foreign || stamp.holds() {
            return Ok(());
        }
        let settings = Settings { module_dir: Some(folder.clone()), module_path, ..self.settings.clone() };
        let start = SystemTime::now();
        let (product, mut files) = compile::compile(&settings, &source.input, || {})?;
        let Some(object) = product else { return Ok(()) };
        output::write(files.modules.push_mut(folder.join(OBJECT)), &object)?;
        stamp.save(&files.read, &files.modules, start)
    }

    /// Compiles the files that are `wanted`, which include all that they need.
    fn compile_all(&self, wanted: &[bool]) -> Outcome {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is valid");
        let progress = ProgressBar::new(wanted.iter().filter(|&&is_wanted| is_wanted).count() as u64).with_style(style);
        report::share_terminal(&progress);
        let needs: Vec<&[usize]> = self
            .sources
            .iter()
            .zip(wanted)
            .map(|(source, &is_wanted)| if is_wanted { &source.needs[..] } else { &[] })
            .collect();
        let status = schedule::run(&needs, |position| {
            !wanted[position] || {
                progress.set_message(self.sources[position].input.path.display().to_string());
                let outcome = self.compile(position).inspect_err(Failure::print);
                progress.inc(1);
                outcome.is_ok()
            }
        });
        progress.finish_and_clear();
        let count = |wanted: Status| status.iter().filter(|&&status| status == wanted).count();
        if let Some(stuck) = status.iter().position(|&status| status == Status::Waiting) {
            return Err(format!("these files use each other's modules: {}", self.cycle(stuck, &status)).into());
        }
        match (count(Status::Failed), count(Status::Skipped)) {
            (0, _) => Ok(()),
            (_, 0) => Err(Failure::Reported),
            _ if self.settings.reporting.format.is_some() => Err(Failure::Reported),
            (_, skipped) => {
                Err(format!("{skipped} more file(s) use the modules that failed, and were left out").into())
            }
        }
    }

    /// A circle among the files that the one at `position` waits for.
    fn cycle(&self, mut position: usize, status: &[Status]) -> String {
        let mut path = Vec::new();
        while !path.contains(&position) {
            path.push(position);
            let mut needs = self.sources[position].needs.iter().copied();
            position = needs.find(|&needed| status[needed] == Status::Waiting).unwrap_or(position);
        }
        let circle = path.iter().skip_while(|&&other| other != position);
        circle.map(|&other| format!("`{}`", self.sources[other].input.path.display())).collect::<Vec<_>>().join(", ")
    }

    /// The file of the main program.
    fn program(&self) -> Outcome<usize> {
        let programs = || (0..self.sources.len()).filter(|&position| self.sources[position].contents.has_program);
        let is_any_named = programs().any(|position| self.sources[position].is_named);
        match &programs().filter(|&position| self.sources[position].is_named == is_any_named).collect::<Vec<_>>()[..] {
            [] => Err("there is no main program here".into()),
            [only] => Ok(*only),
            several => {
                let names: String =
                    several.iter().map(|&it| format!("\n  {}", self.sources[it].input.path.display())).collect();
                Err(format!("there are several main programs; name one beside the folder:{names}").into())
            }
        }
    }

    /// Which files a program needs: what it uses, the submodules of that, and whatever may be called without USE.
    fn parts_of(&self, program: usize) -> Vec<bool> {
        let is_root = |(position, source): (usize, &Source)| {
            position == program || (!source.contents.has_program && (source.is_named || source.contents.has_externals))
        };
        let mut wanted: Vec<bool> = self.sources.iter().enumerate().map(is_root).collect();
        loop {
            let before = wanted.clone();
            for (position, source) in self.sources.iter().enumerate() {
                wanted[position] |= source.contents.has_submodules && source.needs.iter().any(|&needed| wanted[needed]);
                if wanted[position] {
                    source.needs.iter().for_each(|&needed| wanted[needed] = true);
                }
            }
            if wanted == before {
                return wanted;
            }
        }
    }
}

/// `oxfort check`.
pub fn check(arguments: &[OsString]) -> Outcome {
    let mut settings = flags::parse(&[&[OsString::from("-fopenacc")], arguments].concat())?;
    if settings.query.is_some() {
        return jobs::execute(&settings);
    }
    if settings.goal < Goal::Check || settings.output.is_some() || settings.module_dir.is_some() {
        return Err("`oxfort check` writes nothing; to make an output, leave out `check`".into());
    }
    settings.goal = Goal::Check;
    if settings.inputs().next().is_none() {
        settings.operands.push(Operand::File(Input { path: ".".into(), language: Language::Linkable }));
    }
    let scratch = Scratch::new()?;
    let tree = Tree::new(&settings, scratch.path().to_owned())?;
    let outcome = tree.compile_all(&vec![true; tree.sources.len()]);
    report::finish(&settings.reporting);
    if outcome.is_ok() && settings.reporting.format.is_none() {
        say(&format!("oxfort: no errors in {} file(s)\n", tree.sources.len()));
    }
    outcome
}

/// Compiles what the program in a tree needs, and replaces the sources among the operands by their objects.
pub fn compile_program(settings: &mut Settings, arguments: &[OsString], scratch: &Path) -> Outcome {
    let name = cache::digest((std::env::current_dir().ok(), flags::expand(arguments)?, cache::compiler_identity()));
    let cached = installation::cache_folder().map(|cache| cache.join("builds").join(name));
    let work = cached.filter(|folder| std::fs::create_dir_all(folder).is_ok()).unwrap_or_else(|| scratch.to_owned());
    let tree = Tree::new(&Settings { goal: Goal::Object, ..settings.clone() }, work)?;
    let wanted = tree.parts_of(tree.program()?);
    tree.compile_all(&wanted)?;
    let is_compiled =
        |input: &Input| input.path.is_dir() || matches!(input.language, Language::Fortran { .. } | Language::Ir);
    settings.operands.retain(|operand| !matches!(operand, Operand::File(input) if is_compiled(input)));
    let parts = (0..wanted.len()).filter(|&position| wanted[position] && is_compiled(&tree.sources[position].input));
    let object =
        |position| Operand::File(Input { path: tree.folder(position).join(OBJECT), language: Language::Linkable });
    settings.operands.splice(..0, parts.map(object));
    Ok(())
}
