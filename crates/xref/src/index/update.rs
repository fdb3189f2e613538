//! Reads the stale files of the tree, and those that depend on them, on all cores.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rustix::fs::{Advice, fadvise};
use tantivy::indexer::UserOperation;

use super::Index;
use super::reading::{Reader, Reading, Stage};
use super::schema::{self, Field};
use super::state::{Files, Host, Record, Stamps, State};
use super::store::{Appender, Places, Store};
use super::wording::Wording;
use super::writer::Writer;
use crate::effects::{Effects, Summary};
use crate::language::Language;
use crate::project::Flags;
use crate::{Result, c};

/// Files go to the library in batches, so that it and the analysis do not keep taking each other's caches. Yet there
/// are enough batches for all cores.
const BATCH_BYTES: u64 = 1 << 20;
const BATCHES: u64 = 128;
/// A file in the index's folder, which only an update needs.
const SUMMARIES: &str = "summaries";

impl Index {
    pub(super) fn update(
        &self,
        old: Files,
        found: &Stamps,
        stale: Vec<&str>,
        flags: Flags,
        store: &Store,
    ) -> Result<State> {
        let summaries = self.load(SUMMARIES);
        let stale = if summaries.is_some() { stale } else { found.keys().map(String::as_str).collect() };
        let pool = rayon::ThreadPoolBuilder::new().stack_size(self.project.compiler.stack_bytes()).build()?;
        let bytes = stale.iter().map(|&path| found[path].size).sum();
        let mut update = Update {
            index: self,
            found,
            writer: Writer::new(&self.search, pool.current_num_threads(), bytes)?,
            appender: store.appender()?,
            was_empty: self.search.searchable_segment_ids()?.is_empty(),
            progress: ProgressBar::new(stale.len() as u64),
            summaries: summaries.unwrap_or_default(),
            analysed: FxHashMap::default(),
            changed_modules: FxHashSet::default(),
        };
        pool.install(|| {
            let state = update.steps(old, &stale, flags);
            let Update { writer, appender, summaries, progress, .. } = update;
            let (committed, state) = rayon::join(|| writer.finish(), || self.follow_calls(state?, &summaries));
            progress.finish_and_clear();
            appender.finish()?;
            committed.and(state)
        })
    }

    fn follow_calls(&self, mut state: State, summaries: &BTreeMap<String, Summary>) -> Result<State> {
        state.effects = Effects::of_tree(summaries.values());
        for (path, record) in &mut state.files {
            record.written = summaries.get(path).map_or(Vec::new(), |summary| state.effects.written(summary));
        }
        std::fs::write(self.folder.join(SUMMARIES), postcard::to_vec(summaries)?)?;
        Ok(state)
    }
}

/// Has the system fetch a file from the disk, while others are analysed.
fn read_ahead(file: &Path) -> std::io::Result<()> {
    Ok(fadvise(File::open(file)?, 0, None, Advice::WillNeed)?)
}

struct Update<'a> {
    index: &'a Index,
    found: &'a Stamps,
    writer: Writer,
    appender: Appender<'a>,
    /// The library had no documents, so none needs replacing.
    was_empty: bool,
    progress: ProgressBar,
    summaries: BTreeMap<String, Summary>,
    /// The files that have been analysed so far, and the modules whose users must be.
    analysed: FxHashMap<String, Places>,
    changed_modules: FxHashSet<String>,
}

impl Update<'_> {
    fn steps(&mut self, old: Files, stale: &[&str], flags: Flags) -> Result<State> {
        let mut state = self.changed_files(old, stale, flags)?;
        self.users_of_modules(&state, stale)?;
        self.fragments(&mut state)?;
        for (path, record) in &mut state.files {
            self.analysed.remove(path).into_iter().for_each(|places| record.stored = places);
        }
        Ok(state)
    }

    /// Forgets the files that are gone, and reads the stale ones as far as they need no others.
    fn changed_files(&mut self, mut files: Files, stale: &[&str], flags: Flags) -> Result<State> {
        for (path, record) in files.extract_if(.., |path, _| !self.found.contains_key(path)) {
            self.writer.send(vec![UserOperation::Delete(Field::Id.term(&path))], 0);
            self.summaries.remove(&path);
            self.changed_modules.extend(record.provides);
        }
        let early = State::new(Files::new(), flags, Effects::default());
        for (path, record) in self.read(&early, stale.iter().map(|&path| (path, Stage::Alone)).collect())? {
            let former = files.insert(path.clone(), record).into_iter().flat_map(|former| former.provides);
            self.changed_modules.extend(former.filter(|name| !files[&path].provides.contains(name)));
        }
        Ok(State::new(files, early.flags, early.effects))
    }

    fn users_of_modules(&mut self, state: &State, stale: &[&str]) -> Result {
        let stale = FxHashSet::from_iter(stale);
        for wave in state.waves() {
            let uses_changed = |path: &str| state.files[path].uses.iter().any(|it| self.changed_modules.contains(it));
            let due = wave.into_iter().filter(|path| stale.contains(path) || uses_changed(path));
            self.read(state, due.map(|path| (path, Stage::WithModules)).collect())?;
        }
        Ok(())
    }

    /// Reads each included file as part of the first file that includes it.
    fn fragments(&mut self, state: &mut State) -> Result {
        let mut by_spelling = BTreeMap::new();
        for (path, record) in &state.files {
            record.included.iter().for_each(|file| by_spelling.entry(file).or_insert_with(Vec::new).push(path));
        }
        let in_tree = by_spelling.iter().filter_map(|(file, it)| Some((self.index.project.path_of(file)?, *file, it)));
        let in_tree = Vec::from_iter(in_tree);
        let included = FxHashSet::from_iter(in_tree.iter().map(|(path, ..)| path));
        let mut hosts = BTreeMap::new();
        for (path, file, includers) in &in_tree {
            // What an included file includes, its own host does too.
            let host = includers.iter().find(|includer| !included.contains(*includer));
            hosts.extend(host.map(|host| (path.clone(), Host { path: host.to_string(), includes_as: file.into() })));
        }
        let due = state.files.iter().filter_map(|(path, record)| match hosts.get(path) {
            None => record.host.is_some().then_some((path.as_str(), Stage::WithModules)),
            Some(host) => {
                let is_touched = self.analysed.contains_key(path) || self.analysed.contains_key(&host.path);
                (is_touched || record.host.as_ref() != Some(host)).then_some((path.as_str(), Stage::Within(host)))
            }
        });
        self.read(state, due.collect())?;
        state.files.iter_mut().for_each(|(path, record)| record.host = hosts.remove(path));
        Ok(())
    }

    /// Reads files into the index, the biggest first so that all threads end together. Fortran comes apart from the
    /// rest, since either parser fills the processor's cache.
    fn read<'f>(&mut self, state: &State, mut files: Vec<(&'f str, Stage)>) -> Result<Vec<(String, Record)>> {
        let size = |(path, _): &(&str, Stage)| self.found[*path].size;
        files.sort_by_cached_key(|file| (Language::of(Path::new(file.0)).is_fortran(), Reverse(size(file))));
        let (reader, c_parser) = (Reader { index: self.index, state }, c::Parser::default());
        let read = |batch: &[(&'f str, Stage)]| {
            let (mut operations, mut outcomes, mut bytes) = (Vec::new(), Vec::new(), 0);
            batch.iter().skip(1).for_each(|(path, _)| drop(read_ahead(&self.index.project.root.join(path))));
            for &(path, stage) in batch {
                let Reading { record, text, facts, summary, changed_modules } =
                    reader.read(path, self.found[path], stage, &c_parser);
                let mut analysed = None;
                if let Some(facts) = &facts {
                    let wording = Wording::of(&text);
                    let places = Places {
                        wording: self.appender.append(&wording.parts())?,
                        facts: self
                            .appender
                            .append(&[&postcard::serialize_with_flavor(facts, Vec::with_capacity(text.len()))?])?,
                    };
                    analysed = Some((summary, places));
                    let may_be_there = !self.was_empty || self.analysed.contains_key(path);
                    operations.extend(may_be_there.then(|| UserOperation::Delete(Field::Id.term(path))));
                    operations.push(UserOperation::Add(schema::document(path, &text, &wording, facts)));
                    bytes += record.stamp.size;
                    self.progress.inc(1);
                }
                outcomes.push((path, record, analysed, changed_modules));
            }
            self.writer.send(operations, bytes);
            Ok(outcomes)
        };
        let (most_bytes, mut bytes) = ((files.iter().map(size).sum::<u64>() / BATCHES).min(BATCH_BYTES), 0);
        let batches = files.split_inclusive(move |file| {
            bytes = if bytes > most_bytes { 0 } else { bytes } + size(file);
            bytes > most_bytes
        });
        let (outcomes, mut records) = (batches.par_bridge().map(read).collect::<Result<Vec<_>>>()?, Vec::new());
        for (path, record, analysed, changed_modules) in outcomes.into_iter().flatten() {
            self.changed_modules.extend(record.provides.iter().filter(|_| changed_modules).cloned());
            if let Some((summary, places)) = analysed {
                self.summaries.insert(path.into(), summary);
                self.analysed.insert(path.into(), places);
            }
            records.push((path.into(), record));
        }
        Ok(records)
    }
}
