//! The index of a tree, which lives in the user's cache.

mod refresh;
pub(crate) mod schema;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tantivy::collector::TopDocs;
use tantivy::query::{Query, TermQuery};
use tantivy::schema::{IndexRecordOption, Value};
use tantivy::{IndexReader, ReloadPolicy, TantivyDocument, Term};

use self::schema::Field;
use crate::Result;
use crate::facts::{Entity, Facts, Lines, Occurrence, Role, read_text};
use crate::project::{Flags, Project};

pub struct Index {
    pub project: Project,
    folder: PathBuf,
    search: tantivy::Index,
    reader: IndexReader,
    state: RwLock<Arc<State>>,
}

/// The tree as it was when the index was last refreshed.
#[derive(Default)]
pub struct State {
    /// By their paths from the root.
    pub files: BTreeMap<String, Record>,
    pub flags: Flags,
    by_digest: FxHashMap<u64, String>,
    providers: FxHashMap<String, Vec<String>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub stamp: Stamp,
    /// A digest of its flags, and of the stamps of the files that it includes.
    context: u64,
    included: Vec<PathBuf>,
    provides: Vec<String>,
    uses: Vec<String>,
}

#[derive(Clone, Copy, Default, Hash, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Stamp {
        path.metadata().map(|it| Stamp { size: it.len(), modified: it.modified().ok() }).unwrap_or_default()
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A file with what is known of it.
pub struct Document {
    pub path: String,
    pub text: String,
    pub lines: Lines,
    pub facts: Facts,
}

impl Document {
    pub fn new(path: String, text: String, facts: Facts) -> Document {
        Document { path, lines: Lines::new(&text), text, facts }
    }

    /// The number of the line that an occurrence is on, from 1.
    pub fn line_of(&self, occurrence: &Occurrence) -> usize {
        self.lines.index(occurrence.range.start) + 1
    }

    pub fn definition(&self, key: &str) -> Option<&Occurrence> {
        self.facts.of(key).find(|occurrence| occurrence.role == Role::Defined)
    }
}

/// How many leading folders two paths share.
fn nearness(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

impl State {
    fn new(files: BTreeMap<String, Record>, flags: Flags) -> State {
        let mut providers = FxHashMap::<_, Vec<_>>::default();
        for (path, record) in &files {
            record.provides.iter().for_each(|name| providers.entry(name.clone()).or_default().push(path.clone()));
        }
        let by_digest = files.keys().map(|path| (digest(path), path.clone())).collect();
        State { files, flags, by_digest, providers }
    }

    /// The files that define these modules. Where several define one, a file means the one nearest to it.
    fn providers<'a>(&'a self, path: &'a str, uses: &'a [String]) -> impl Iterator<Item = &'a str> {
        let nearest = move |name| self.providers.get(name)?.iter().rev().max_by_key(|other| nearness(path, other));
        uses.iter().filter_map(nearest).map(String::as_str).filter(move |other| *other != path)
    }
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

    pub fn state(&self) -> Arc<State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn module_folder(&self, path: &str) -> PathBuf {
        self.folder.join("modules").join(format!("{:016x}", digest(path)))
    }

    /// Where the file at `path` finds these modules: among the tree's, and then where its flags say.
    pub fn module_path(&self, state: &State, path: &str, uses: &[String]) -> Vec<PathBuf> {
        let flags = state.flags.of(&self.project.root.join(path));
        let given = flags.iter().filter_map(|flag| flag.strip_prefix("-I")).map(PathBuf::from);
        state.providers(path, uses).map(|provider| self.module_folder(provider)).chain(given).collect()
    }

    /// How each OpenACC construct of a file runs, by line.
    pub fn remarks(&self, path: &str) -> Vec<(usize, String)> {
        let (state, file) = (self.state(), self.project.root.join(path));
        let uses = state.files.get(path).map_or(&[][..], |record| &record.uses);
        let folders = self.module_path(&state, path, uses).into_iter().map(|folder| crate::project::include(&folder));
        self.project.compiler.remarks(&file, &folders.chain(state.flags.of(&file).iter().cloned()).collect::<Vec<_>>())
    }

    /// The paths of the files that match, the best first.
    pub fn find(&self, query: &dyn Query) -> Result<Vec<String>> {
        let (searcher, state) = (self.reader.searcher(), self.state());
        let everything = TopDocs::with_limit(searcher.num_docs() as usize + 1).order_by_score();
        let columns = searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64(schema::DIGEST));
        let columns = columns.collect::<tantivy::Result<Vec<_>>>()?;
        let path = |address: tantivy::DocAddress| {
            state.by_digest.get(&columns[address.segment_ord as usize].first(address.doc_id)?)
        };
        let found = searcher.search(query, &everything)?;
        let mut found: Vec<_> =
            found.into_iter().filter_map(|(score, address)| Some((score, path(address)?))).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        Ok(found.into_iter().map(|(_, path)| path.clone()).collect())
    }

    /// A file of the tree that is text. Its facts are left out if it has changed since they were found.
    pub fn document(&self, path: &str) -> Option<Document> {
        let (stamp, file) = (self.state().files.get(path)?.stamp, self.file(path)?);
        let text = read_text(&file)?;
        let searcher = self.reader.searcher();
        let stored = || {
            let found = searcher.search(&exactly(Field::Id, path), &TopDocs::with_limit(1).order_by_score()).ok()?;
            let document: TantivyDocument = searcher.doc(found.first()?.1).ok()?;
            postcard::from_bytes(document.get_first(Field::Facts.handle())?.as_bytes()?).ok()
        };
        let fits = |facts: &Facts| facts.occurrences.iter().all(|it| text.get(it.range.clone()).is_some());
        let facts = stored().filter(|_| Stamp::of(&file) == stamp).filter(fits).unwrap_or_default();
        Some(Document::new(path.into(), text, facts))
    }

    /// Where a file of the tree is, unless it has since become a link, which could lead outside.
    pub fn file(&self, path: &str) -> Option<PathBuf> {
        let file = self.project.root.join(path);
        (self.state().files.contains_key(path) && file.canonicalize().ok()? == file).then_some(file)
    }

    /// The files that name the entity with this key.
    pub fn users(&self, key: &str) -> Result<Vec<String>> {
        let mut paths = self.find(&exactly(Field::Key, key))?;
        paths.sort();
        Ok(paths)
    }

    /// The included file of the tree that defines an entity, and the place in it.
    pub fn included_definition(&self, entity: &Entity) -> Option<(Document, Range<usize>)> {
        let (file, range) = entity.included.clone()?;
        let document = self.document(file.canonicalize().ok()?.strip_prefix(&self.project.root).ok()?.to_str()?)?;
        document.text.get(range.clone())?;
        Some((document, range))
    }

    /// The file that defines it. Of several, the one nearest to `from`.
    pub fn definer(&self, key: &str, from: &str) -> Option<Document> {
        let paths = self.find(&exactly(Field::DefinedKey, key)).ok()?;
        self.document(paths.iter().min_by_key(|path| (std::cmp::Reverse(nearness(path, from)), *path))?)
    }
}

pub(crate) fn exactly(field: Field, text: &str) -> TermQuery {
    TermQuery::new(Term::from_field_text(field.handle(), text), IndexRecordOption::WithFreqs)
}

/// Keeps other processes from changing the index, until it is dropped.
fn lock(folder: &Path) -> std::io::Result<std::fs::File> {
    let file = std::fs::File::create(folder.join("lock"))?;
    file.lock().map(|()| file)
}
