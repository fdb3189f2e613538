//! Brings the index up to date with the tree.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, PoisonError};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::reading::context;
use super::state::{Files, Stamp, Stamps, State};
use super::store::Store;
use super::{Index, lock};
use crate::Result;
use crate::effects::Effects;
use crate::project::Flags;

/// Files in the index's folder.
const MANIFEST: &str = "manifest";
const STORE: &str = "store";

impl Index {
    /// Reads again the files that have changed, and those that depend on them.
    pub fn refresh(&self) -> Result {
        let (_lock, root) = (lock(&self.folder)?, &self.project.root);
        let store = Store::open(&self.folder.join(STORE))?;
        // A loss of power may have cut the store short.
        let size = store.size()?;
        let manifest = self.load(MANIFEST).filter(|&(.., needed): &(Files, Effects, u64)| needed <= size);
        let (old, effects, _) = manifest.unwrap_or_default();
        let found = walk(root);
        let flags = Flags::read(root, found.keys().map(String::as_str));
        let is_current = |path: &String, stamp: &Stamp| {
            old.get(path).is_some_and(|it| it.stamp == *stamp && it.context == context(&flags, &root.join(path), it))
        };
        let stale = found.iter().filter(|(path, stamp)| !is_current(path, stamp));
        let stale = Vec::from_iter(stale.map(|(path, _)| path.as_str()));
        let (mut state, store) = if stale.is_empty() && old.len() == found.len() {
            (State::new(old, flags, effects), store)
        } else {
            let mut state = self.update(old, &found, stale, flags, &store)?;
            let store = self.save(&mut state, store)?;
            (state, store)
        };
        state.store = Some(store);
        self.reader.reload()?;
        *self.state.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(state);
        Ok(())
    }

    pub(super) fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        postcard::from_bytes(&std::fs::read(self.folder.join(name)).ok()?).ok()
    }

    /// Writes the manifest, and gives the store that it refers to.
    fn save(&self, state: &mut State, mut store: Store) -> Result<Store> {
        let manifest = self.folder.join(MANIFEST);
        if store.is_wasteful(state.files.values().map(|it| &it.stored))? {
            // Its places would be wrong if the process ended before the new one is written.
            File::create(&manifest)?;
            store = store.compacted(state.files.values_mut().map(|it| &mut it.stored))?;
        }
        std::fs::write(manifest, postcard::to_vec(&(&state.files, &state.effects, store.size()?))?)?;
        Ok(store)
    }
}

/// The files that are neither hidden, ignored by git, nor links.
fn walk(root: &Path) -> Stamps {
    let entries = ignore::WalkBuilder::new(root).require_git(false).build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let stamped =
        |it: ignore::DirEntry| Some((it.path().strip_prefix(root).ok()?.to_str()?.into(), Stamp::of(it.path())));
    files.par_bridge().filter_map(stamped).collect()
}
