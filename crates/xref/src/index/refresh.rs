//! Brings the index up to date with the tree, on all cores.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, PoisonError};

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::{IndexWriter, Term};

use super::schema::{self, Field};
use super::{Index, Record, Stamp, State, digest, lock};
use crate::facts::{Builder, Facts, read_text};
use crate::lex::Language;
use crate::project::Flags;
use crate::{Result, c, fortran};

/// Of a bigger file, only the path is indexed.
const LARGEST_TEXT: u64 = 16 << 20;
const WRITER_BYTES: usize = 256 << 20;

impl Index {
    /// Reads again the files that have changed, and those that use modules that have.
    pub fn refresh(&self) -> Result {
        let _lock = lock(&self.folder)?;
        let manifest = self.folder.join("manifest");
        let stored = std::fs::read(&manifest).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let old: BTreeMap<String, Record> = stored.unwrap_or_default();
        let found = walk(&self.project.root);
        let flags = Flags::read(&self.project.root, found.keys().map(String::as_str));
        let is_current = |path: &String, stamp: &Stamp| {
            old.get(path).is_some_and(|it| it.stamp == *stamp && it.context == self.context(&flags, path, it))
        };
        let stale: Vec<_> = found.iter().filter(|(path, stamp)| !is_current(path, stamp)).collect();
        let state = if stale.is_empty() && old.len() == found.len() {
            State::new(old, flags)
        } else {
            let mut writer = self.search.writer(WRITER_BYTES)?;
            let progress = ProgressBar::new(stale.len() as u64);
            let update = Update { index: self, writer: &writer, progress: &progress };
            let pool = rayon::ThreadPoolBuilder::new().stack_size(self.project.compiler.stack_bytes()).build()?;
            let state = pool.install(|| update.run(old, &found, &stale, flags))?;
            writer.commit()?;
            writer.wait_merging_threads()?;
            progress.finish_and_clear();
            std::fs::write(manifest, postcard::to_stdvec(&state.files)?)?;
            state
        };
        self.reader.reload()?;
        *self.state.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(state);
        Ok(())
    }

    fn context(&self, flags: &Flags, path: &str, record: &Record) -> u64 {
        let is_fortran = matches!(Language::of(Path::new(path)), Language::Fortran(_));
        let included: Vec<_> = record.included.iter().map(|file| Stamp::of(file)).collect();
        digest(is_fortran.then(|| (flags.of(&self.project.root.join(path)), included)))
    }
}

/// The files that are neither hidden, ignored by git, nor links.
fn walk(root: &Path) -> BTreeMap<String, Stamp> {
    let entries = ignore::WalkBuilder::new(root).require_git(false).build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|it| Some((it.path().strip_prefix(root).ok()?.to_str()?.into(), Stamp::of(it.path())))).collect()
}

struct Update<'a> {
    index: &'a Index,
    writer: &'a IndexWriter,
    progress: &'a ProgressBar,
}

impl Update<'_> {
    fn run(
        &self,
        mut files: BTreeMap<String, Record>,
        found: &BTreeMap<String, Stamp>,
        stale: &[(&String, &Stamp)],
        flags: Flags,
    ) -> Result<State> {
        // The modules whose users must be read again.
        let mut changed = FxHashSet::<String>::default();
        for (path, record) in files.extract_if(.., |path, _| !found.contains_key(path)) {
            self.writer.delete_term(Term::from_field_text(Field::Id.handle(), &path));
            changed.extend(record.provides);
        }
        let early = State { flags, ..State::default() };
        let read = stale.par_iter().map(|&(path, &stamp)| Ok((path, self.file(&early, path, stamp, false)?)));
        let mut waiting = FxHashSet::default();
        for (path, (record, has_changed)) in read.collect::<Result<Vec<_>>>()? {
            waiting.extend((!record.uses.is_empty()).then_some(path.as_str()));
            changed.extend(record.provides.iter().filter(|_| has_changed).cloned());
            let former = files.insert(path.clone(), record).into_iter().flat_map(|former| former.provides);
            changed.extend(former.filter(|name| !files[path].provides.contains(name)));
        }
        let state = State::new(files, early.flags);
        for wave in waves(&state) {
            let is_due =
                |path: &&str| waiting.contains(path) || state.files[*path].uses.iter().any(|it| changed.contains(it));
            let due: Vec<_> = wave.into_iter().filter(is_due).collect();
            let read = due.par_iter().map(|&path| self.file(&state, path, state.files[path].stamp, true));
            let read = read.collect::<Result<Vec<_>>>()?;
            changed.extend(read.into_iter().filter(|(_, has_changed)| *has_changed).flat_map(|(it, _)| it.provides));
        }
        Ok(state)
    }

    /// Indexes a file, and tells whether its module files changed. One that uses modules waits until they `are_ready`.
    fn file(&self, state: &State, path: &str, stamp: Stamp, are_ready: bool) -> Result<(Record, bool)> {
        let (index, mut record) = (self.index, Record { stamp, ..Record::default() });
        let (file, language) = (index.project.root.join(path), Language::of(Path::new(path)));
        let text = (stamp.size <= LARGEST_TEXT).then(|| read_text(&file)).flatten().unwrap_or_default();
        let folder = index.module_folder(path);
        let before = module_stamps(&folder);
        let analyze = || {
            let parsed = fortran::parse(&*index.project.compiler, &file, state.flags.of(&file), &text)?;
            (record.provides, record.uses) = parsed.modules();
            record.included = parsed.included().map(Path::to_owned).collect();
            let module_path =
                (are_ready || record.uses.is_empty()).then(|| index.module_path(state, path, &record.uses))?;
            let analysis = parsed.analyze(&text, module_path, false);
            (!record.provides.is_empty()).then(|| analysis.write_modules(&folder));
            Some(analysis.facts)
        };
        let facts = match language {
            Language::Plain => Some(Facts::default()),
            // A fault of the compiler's on one file must not cost the index of the others.
            Language::Fortran(_) => catch_unwind(AssertUnwindSafe(analyze)).ok().flatten(),
            _ => Some(c::facts(&file, &text, language)),
        };
        record.context = index.context(&state.flags, path, &record);
        if are_ready || record.uses.is_empty() {
            let facts = facts.unwrap_or_else(|| Builder::default().finish(&text, language, |_, _, _| None));
            self.writer.delete_term(Term::from_field_text(Field::Id.handle(), path));
            self.writer.add_document(schema::document(path, &text, &facts)?)?;
            self.progress.inc(1);
        }
        Ok((record, module_stamps(&folder) != before))
    }
}

/// A module file that would not change is left as it is.
fn module_stamps(folder: &Path) -> Vec<Stamp> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| Stamp::of(&entry.path())).collect()
}

/// The files that use modules, in groups that need only earlier groups. A circle is broken where it is met.
fn waves(state: &State) -> Vec<Vec<&str>> {
    fn level<'a>(state: &'a State, path: &'a str, levels: &mut FxHashMap<&'a str, usize>) -> usize {
        if let Some(&level) = levels.get(path) {
            return level;
        }
        levels.insert(path, 0);
        let needed = state.providers(path, &state.files[path].uses).map(|other| level(state, other, levels) + 1);
        let level = needed.max().unwrap_or(0);
        levels.insert(path, level);
        level
    }
    let (mut levels, mut waves) = (FxHashMap::default(), Vec::new());
    for (path, _) in state.files.iter().filter(|(_, record)| !record.uses.is_empty()) {
        let level = level(state, path, &mut levels);
        waves.resize(waves.len().max(level + 1), Vec::new());
        waves[level].push(path.as_str());
    }
    waves
}
