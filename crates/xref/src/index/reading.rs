//! Finds the facts of one file of the tree.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use super::Index;
use super::state::{Host, Record, Stamp, State};
use crate::builder::Builder;
use crate::document::read_text;
use crate::effects::Summary;
use crate::facts::{Facts, Role};
use crate::fortran::{self, Analysis, Findings, Parsed, Purpose};
use crate::language::Language;
use crate::project::Flags;
use crate::{c, digest};

/// Of a bigger file, only the path is indexed.
const LARGEST_TEXT: u64 = 16 << 20;

pub struct Reader<'a> {
    pub index: &'a Index,
    pub(super) state: &'a State,
}

/// How much is known of the other files.
#[derive(Clone, Copy)]
pub enum Stage<'a> {
    /// Nothing. A file that uses modules is only parsed.
    Alone,
    WithModules,
    Within(&'a Host),
}

#[derive(Default)]
pub struct Reading {
    pub record: Record,
    pub text: String,
    /// They are missing if the file waits for its modules.
    pub facts: Option<Facts>,
    pub summary: Summary,
    pub changed_modules: bool,
}

/// A digest of all that a file's analysis depends on, but for its own text and its modules.
pub(super) fn context(flags: &Flags, file: &Path, record: &Record) -> u64 {
    let included: Vec<_> = record.included.iter().map(|file| Stamp::of(file)).collect();
    digest(Language::of(file).is_fortran().then(|| (flags.of(file), included)))
}

impl Reader<'_> {
    pub fn read(&self, path: &str, stamp: Stamp, stage: Stage, c_parser: &c::Parser) -> Reading {
        let file = self.index.project.root.join(path);
        let text = (stamp.size <= LARGEST_TEXT).then(|| read_text(&file)).flatten().unwrap_or_default();
        let mut reading = Reading { record: Record { stamp, ..Record::default() }, text, ..Reading::default() };
        let language = Language::of(&file);
        // A fault of the compiler's on one file must not cost the index of the others.
        let outcome = catch_unwind(AssertUnwindSafe(|| match stage {
            Stage::Within(host) if self.fragment(path, host, &mut reading).is_some() => Some(()),
            _ if language.is_fortran() => self.fortran(path, stage, &mut reading),
            _ if language == Language::Plain => None,
            _ => {
                reading.facts = Some(c::facts(c_parser, &reading.text, language, path.ends_with(['h', 'H'])));
                Some(())
            }
        }));
        if !matches!(outcome, Ok(Some(()))) {
            reading.facts = Some(Builder::unanalysed(&reading.text, language));
        }
        reading.record.context = context(&self.state.flags, &file, &reading.record);
        reading
    }

    fn fortran(&self, path: &str, stage: Stage, reading: &mut Reading) -> Option<()> {
        let (parsed, record) = (self.parse(path, &reading.text, None)?, &mut reading.record);
        (record.provides, record.uses) = (parsed.provides.clone(), parsed.uses.clone());
        record.included = parsed.view.included();
        if matches!(stage, Stage::Alone) && !record.uses.is_empty() {
            return Some(());
        }
        let analysis = self.analyze(path, parsed, Purpose::Index);
        if !record.provides.is_empty() {
            // A module file that would not change is left as it is.
            let folder = self.module_folder(path);
            let stamps =
                || Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|it| Stamp::of(&it.path())));
            let before = stamps();
            reading.changed_modules = analysis.write_modules(&folder).is_err() || stamps() != before;
        }
        let Findings { facts, summary, .. } = analysis.findings(&reading.text);
        (reading.facts, reading.summary) = (Some(facts), summary);
        Some(())
    }

    /// It fails for a header that gives its host only macros, and which C may include too.
    fn fragment(&self, path: &str, host: &Host, reading: &mut Reading) -> Option<()> {
        let analysis = self.analyze(&host.path, self.parse(path, &reading.text, Some(host))?, Purpose::Index);
        let Findings { facts, summary, meanings } = analysis.findings(&reading.text);
        let is_fortran = |entity: usize| meanings.get(entity).is_some_and(Option::is_some);
        facts.occurrences.iter().find(|it| it.role != Role::Named && is_fortran(it.entity()))?;
        (reading.facts, reading.summary) = (Some(facts), summary);
        Some(())
    }

    pub(super) fn parse(&self, path: &str, text: &str, host: Option<&Host>) -> Option<Parsed> {
        let project = &self.index.project;
        let main = project.root.join(host.map_or(path, |host| &host.path));
        let viewed = host.map_or(&main, |host| &host.includes_as);
        fortran::parse(&*project.compiler, &main, self.state.flags.of(&main), (viewed, text), &[])
    }

    /// `path` is that of the main file.
    pub(super) fn analyze(&self, path: &str, parsed: Parsed, purpose: Purpose) -> Analysis {
        let module_path = self.module_path(path, &parsed.uses);
        parsed.analyze(module_path, purpose)
    }

    fn module_folder(&self, path: &str) -> PathBuf {
        self.index.folder.join("modules").join(format!("{:016x}", digest(path)))
    }

    /// Where the file at `path` finds these modules: among the tree's, and then where its flags say.
    pub fn module_path(&self, path: &str, uses: &[String]) -> Vec<PathBuf> {
        self.module_path_with(path, uses, |_| None)
    }

    /// `elsewhere` may give another folder for the modules of a file.
    pub fn module_path_with(
        &self,
        path: &str,
        uses: &[String],
        elsewhere: impl Fn(&str) -> Option<PathBuf>,
    ) -> Vec<PathBuf> {
        let flags = self.state.flags.of(&self.index.project.root.join(path));
        let folder = |provider| elsewhere(provider).unwrap_or_else(|| self.module_folder(provider));
        let given = flags.iter().filter_map(|flag| flag.strip_prefix("-I")).map(PathBuf::from);
        self.state.providers(path, uses).map(folder).chain(given).collect()
    }
}
