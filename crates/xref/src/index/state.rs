//! What is remembered of the tree, apart from what the search library holds.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::store::{Places, Store};
use crate::digest;
use crate::effects::{Effect, Effects};
use crate::facts::Facts;
use crate::project::Flags;

/// By their paths from the root.
pub type Files = BTreeMap<String, Record>;
pub type Stamps = BTreeMap<String, Stamp>;

/// The tree as it was when the index was last refreshed.
#[derive(Default)]
pub(crate) struct State {
    pub files: Files,
    pub flags: Flags,
    pub effects: Effects,
    /// A refresh gives it one when all files are read.
    pub store: Option<Store>,
    by_digest: FxHashMap<u64, String>,
    providers: FxHashMap<String, Vec<String>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub stamp: Stamp,
    /// A digest of its flags, and of the stamps of the files that it includes.
    pub context: u64,
    /// By the paths under which the compiler found them.
    pub included: Vec<PathBuf>,
    pub host: Option<Host>,
    /// Modules.
    pub provides: Vec<String>,
    pub uses: Vec<String>,
    /// The names that it passes to procedures that write them.
    pub written: Vec<(SmolStr, Effect)>,
    pub stored: Places,
}

/// The Fortran file as part of which an included one is analysed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Host {
    pub path: String,
    pub includes_as: PathBuf,
}

#[derive(Clone, Copy, Default, Hash, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        path.metadata().map(|it| Stamp { size: it.len(), modified: it.modified().ok() }).unwrap_or_default()
    }
}

/// Of several files, the first of those that share the most leading folders with `from`.
pub fn nearest<'a>(paths: &'a [String], from: &str) -> Option<&'a str> {
    let shared = |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    paths.iter().map(String::as_str).min_by_key(|path| (std::cmp::Reverse(shared(path)), *path))
}

impl State {
    pub fn new(files: Files, flags: Flags, effects: Effects) -> State {
        let mut providers = FxHashMap::<_, Vec<_>>::default();
        for (path, record) in &files {
            record.provides.iter().for_each(|name| providers.entry(name.clone()).or_default().push(path.clone()));
        }
        let by_digest = files.keys().map(|path| (digest(path), path.clone())).collect();
        State { files, flags, effects, store: None, by_digest, providers }
    }

    /// One part of what is stored for a file.
    pub fn stored(&self, path: &str, part: impl FnOnce(&Places) -> &Range<u64>) -> Option<Vec<u8>> {
        self.store.as_ref()?.read(part(&self.files.get(path)?.stored)).ok()
    }

    pub fn facts(&self, path: &str) -> Option<Facts> {
        postcard::from_bytes(&self.stored(path, |it| &it.facts)?).ok()
    }

    pub fn path_with_digest(&self, digest: u64) -> Option<&str> {
        self.by_digest.get(&digest).map(String::as_str)
    }

    /// The files that define these modules. Where several define one, a file means the one nearest to it.
    pub fn providers<'a>(&'a self, path: &'a str, uses: &'a [String]) -> impl Iterator<Item = &'a str> {
        uses.iter().filter_map(move |name| nearest(self.providers.get(name)?, path)).filter(move |other| *other != path)
    }

    /// The files that use modules, in groups that need only earlier groups. A circle is broken where it is met.
    pub fn waves(&self) -> Vec<Vec<&str>> {
        let (mut levels, mut waves) = (FxHashMap::default(), Vec::new());
        for (path, _) in self.files.iter().filter(|(_, record)| !record.uses.is_empty()) {
            let level = self.level(path, &mut levels);
            waves.resize(waves.len().max(level + 1), Vec::new());
            waves[level].push(path.as_str());
        }
        waves
    }

    fn level<'a>(&'a self, path: &'a str, levels: &mut FxHashMap<&'a str, usize>) -> usize {
        if let Some(&level) = levels.get(path) {
            return level;
        }
        levels.insert(path, 0);
        let needed = self.providers(path, &self.files[path].uses).map(|other| self.level(other, levels) + 1);
        let level = needed.max().unwrap_or(0);
        levels.insert(path, level);
        level
    }
}
