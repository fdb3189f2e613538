//! Tries out a renaming: analyses the files that it reaches, before and after, and compares what they mean.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{Discriminant, discriminant};
use std::path::Path;

use oxfort_sema::tree::{SymbolKind, Type};
use oxfort_source::{Name, Severity};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Index;
use super::reading::Reader;
use crate::document::read_text;
use crate::fortran::{self, Purpose};
use crate::language::Language;
use crate::{Result, digest};

/// Of files, by their paths.
pub type Texts = BTreeMap<String, String>;

#[derive(Default)]
struct Meaning {
    code: Vec<u8>,
    errors: Vec<String>,
    /// How many variables and constants it has of each type and kind. Implicit typing goes by their names.
    types: FxHashMap<(Discriminant<Type>, Option<u8>), usize>,
    /// The names in NAMELIST statements, which the program's data files spell out.
    namelists: Vec<Name>,
    module_files: Vec<Vec<u8>>,
}

impl Meaning {
    fn objection(&self, after: &Meaning, path: &str, names: [&str; 2]) -> Option<String> {
        if !is_renaming([&self.code, &after.code], names.map(str::as_bytes)) {
            Some(format!("code in {path} would move across the last column of its line"))
        } else if after.errors.len() > self.errors.len() {
            let new = after.errors.iter().find(|error| !self.errors.contains(error)).or(after.errors.last())?;
            Some(format!("{path} would have an error: {new}"))
        } else if after.types != self.types {
            Some(format!("the types of the variables in {path} would change"))
        } else {
            (after.namelists != self.namelists).then(|| format!("a NAMELIST in {path} would need other data files"))
        }
    }
}

/// Whether the second text is the first, with the second name at some places of the first name.
fn is_renaming([before, after]: [&[u8]; 2], [old, new]: [&[u8]; 2]) -> bool {
    let (mut pending, mut tried) = (vec![(0, 0)], FxHashSet::default());
    while let Some((mut at, mut other)) = pending.pop() {
        loop {
            if before[at..].starts_with(old) && after[other..].starts_with(new) && tried.insert((at, other)) {
                pending.push((at + old.len(), other + new.len()));
            }
            match (before.get(at), after.get(other)) {
                (None, None) => return true,
                (byte, same) if byte == same => (at, other) = (at + 1, other + 1),
                _ => break,
            }
        }
    }
    false
}

impl Index {
    /// Why the tree would mean something else with the `renamed` texts. The `open` ones stand for what is on the disk.
    /// `names` are the old one and the new one, in lower case.
    pub fn objection(&self, open: &Texts, renamed: &Texts, names: [&str; 2]) -> Result<Option<String>> {
        let (state, scratch) = (self.state(), tempfile::tempdir()?);
        let reader = Reader { index: self, state: &state };
        let pool = rayon::ThreadPoolBuilder::new().stack_size(self.project.compiler.stack_bytes()).build()?;
        let host = |path: &String| Some(&state.files.get(path)?.host.as_ref()?.path);
        let edited = BTreeSet::from_iter(renamed.keys().map(|path| host(path).unwrap_or(path).as_str()));
        let uses = |path: &str| state.files.get(path).map_or(&[][..], |record| &record.uses);
        let first = edited.iter().copied().filter(|path| uses(path).is_empty()).collect();
        let sides = [("before", open.clone()), ("after", open.clone().into_iter().chain(renamed.clone()).collect())];
        // The files whose modules differ between the two.
        let mut changed = BTreeSet::new();
        for mut wave in [first].into_iter().chain(state.waves()) {
            wave.retain(|path| {
                edited.contains(path) || state.providers(path, uses(path)).any(|it| changed.contains(it))
            });
            let both = |&path: &&str| {
                let meaning =
                    |(side, texts): &(_, _)| reader.meaning(path, texts, &scratch.path().join(side), &changed);
                sides.each_ref().map(|side| meaning(side).unwrap_or_default())
            };
            let meanings: Vec<_> = pool.install(|| wave.par_iter().map(both).collect());
            for (path, [before, after]) in wave.into_iter().zip(meanings) {
                if let Some(objection) = before.objection(&after, path, names) {
                    return Ok(Some(objection));
                }
                changed.extend((before.module_files != after.module_files).then_some(path));
            }
        }
        Ok(None)
    }
}

impl Reader<'_> {
    /// Its modules go into `scratch`, where those of the `changed` files are.
    fn meaning(&self, path: &str, texts: &Texts, scratch: &Path, changed: &BTreeSet<&str>) -> Option<Meaning> {
        let (project, files) = (&self.index.project, &self.state.files);
        let file = Some(project.root.join(path)).filter(|file| Language::of(file).is_fortran())?;
        let text = texts.get(path).cloned().or_else(|| read_text(&file))?;
        let fragment = |path: &String| Some(files.get(path)?.host.as_ref()?.includes_as.as_path());
        let fragments = Vec::from_iter(texts.iter().filter_map(|(path, text)| Some((fragment(path)?, text.as_str()))));
        let parsed = fortran::parse(&*project.compiler, &file, self.state.flags.of(&file), (&file, &text), &fragments)?;
        let folder = |path: &str| scratch.join(digest(path).to_string());
        // A module that is renamed stays in its file.
        let uses = [&parsed.uses[..], files.get(path).map_or(&[], |record| &record.uses)].concat();
        let module_path = self.module_path_with(path, &uses, |it| changed.contains(it).then(|| folder(it)));
        let (analysis, mut meaning) = (parsed.analyze(module_path, Purpose::Editor), Meaning::default());
        let errors = analysis.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        meaning.errors = errors.map(|error| error.message.clone()).collect();
        for symbol in analysis.program.symbols.values().filter(|symbol| !analysis.program[symbol.scope].imported) {
            if let SymbolKind::Namelist(items) = &symbol.kind {
                meaning.namelists.extend(items.iter().map(|item| &item.name).chain([&symbol.name]).cloned());
            } else if let Some(object) = symbol.object() {
                *meaning.types.entry((discriminant(&object.ty), object.ty.kind())).or_default() += 1;
            }
        }
        let written = analysis.write_modules(&folder(path)).unwrap_or_default();
        meaning.module_files = written.iter().flat_map(std::fs::read).collect();
        Some(Meaning { code: analysis.into_code(), ..meaning })
    }
}
