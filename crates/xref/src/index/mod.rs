//! The index of a tree, which lives in the user's cache.

mod reading;
mod refresh;
pub(crate) mod schema;
mod search;
mod state;
mod store;
mod tokenizer;
mod trial;
mod update;
mod wording;
mod writer;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use tantivy::{IndexReader, ReloadPolicy};

use self::reading::Reader;
use self::schema::Field;
use self::state::{Stamp, State, nearest};
pub use self::trial::Texts;
use crate::document::{Document, read_text};
use crate::facts::{Entity, Facts};
use crate::fortran::{Analysis, Findings, Purpose};
use crate::project::{Project, include};
use crate::{Result, digest};

pub struct Index {
    pub project: Project,
    folder: PathBuf,
    search: tantivy::Index,
    reader: IndexReader,
    state: RwLock<Arc<State>>,
}

impl Index {
    /// Opens the tree's index within `cache`, and brings it up to date.
    pub fn open(project: Project, cache: &Path) -> Result<Index> {
        let tree = cache.join("xref").join(format!("{:016x}", digest(&project.root)));
        // Another build of Oxfort may analyse or store things differently.
        let folder = tree.join(format!("{:016x}", digest(Stamp::of(&std::env::current_exe()?))));
        if !folder.exists() && tree.exists() {
            std::fs::remove_dir_all(&tree)?;
        }
        std::fs::create_dir_all(folder.join("search"))?;
        let search = {
            let _lock = lock(&folder)?;
            schema::open(&folder.join("search"))?
        };
        let reader = search.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        let index = Index { project, folder, search, reader, state: RwLock::default() };
        index.refresh()?;
        Ok(index)
    }

    pub(crate) fn state(&self) -> Arc<State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Analyses an editor's text of a Fortran file. The path of one outside the tree is absolute.
    pub fn analyze(&self, path: &str, text: &str) -> Option<Analysis> {
        let state = self.state();
        let host = state.files.get(path).and_then(|record| record.host.as_ref());
        let reader = Reader { index: self, state: &state };
        let parsed = reader.parse(path, text, host)?;
        Some(reader.analyze(host.map_or(path, |host| &host.path), parsed, Purpose::Editor))
    }

    /// What such an analysis shows of its text.
    pub fn findings(&self, analysis: &Analysis, text: &str) -> Findings {
        let mut findings = analysis.findings(text);
        self.state().effects.apply(&mut findings.facts);
        findings
    }

    /// How each OpenACC construct of a file runs, by line.
    pub(crate) fn remarks(&self, path: &str) -> Vec<(usize, String)> {
        let (state, viewed) = (self.state(), self.project.root.join(path));
        let host = state.files.get(path).and_then(|record| record.host.as_ref());
        let (main, viewed) = host.map_or((path, &viewed), |host| (&host.path, &host.includes_as));
        let (file, uses) = (self.project.root.join(main), state.files.get(main).map_or(&[][..], |record| &record.uses));
        let folders = Reader { index: self, state: &state }.module_path(main, uses);
        let flags = folders.iter().map(|folder| include(folder)).chain(state.flags.of(&file).iter().cloned());
        self.project.compiler.remarks(&file, &flags.collect::<Vec<_>>(), viewed)
    }

    /// A file of the tree that is text. Its facts are left out if it has changed since they were found.
    pub fn document(&self, path: &str) -> Option<Document> {
        let (state, file) = (self.state(), self.file(path)?);
        let (text, is_current) = (read_text(&file)?, state.files.get(path)?.stamp == Stamp::of(&file));
        let fits = |facts: &Facts| facts.occurrences.iter().all(|it| text.get(it.range()).is_some());
        let mut facts = state.facts(path).filter(|facts| is_current && fits(facts)).unwrap_or_default();
        state.effects.apply(&mut facts);
        Some(Document::new(path.into(), text, facts))
    }

    /// Where a file of the tree is, unless it has since become a link, which could lead outside.
    pub(crate) fn file(&self, path: &str) -> Option<PathBuf> {
        let file = self.project.root.join(path);
        (self.state().files.contains_key(path) && file.canonicalize().ok()? == file).then_some(file)
    }

    /// The files that name the entity with this key, in order.
    pub fn users(&self, key: &str) -> Result<Vec<String>> {
        let mut paths = self.ranked(&Field::Key.exactly(key))?;
        paths.sort();
        Ok(paths)
    }

    /// The file that defines it. Of several, the one nearest to `from`.
    pub fn definer(&self, key: &str, from: &str) -> Option<Document> {
        self.document(nearest(&self.ranked(&Field::DefinedKey.exactly(key)).ok()?, from)?)
    }

    /// The other file of its compilation that defines an entity, and the place in it.
    pub fn included_definition(&self, entity: &Entity) -> Option<(Document, Range<usize>)> {
        let (file, range) = entity.included.as_deref()?;
        let document = self.document(&self.project.path_of(file)?)?;
        document.text.get(range.clone())?;
        Some((document, range.clone()))
    }
}

/// Keeps other processes from changing the index, until it is dropped.
fn lock(folder: &Path) -> std::io::Result<std::fs::File> {
    let file = std::fs::File::create(folder.join("lock"))?;
    file.lock().map(|()| file)
}
