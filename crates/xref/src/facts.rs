//! What is known of one file. All places are byte offsets in the text that [`read_text`] gives.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::lex::{self, Class, Language};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub entities: Vec<Entity>,
    /// In the order of the text. Of several at one place, the last is the most specific.
    pub occurrences: Vec<Occurrence>,
    /// The procedures, modules and programs, each before those that it contains.
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity {
    pub name: String,
    /// The same wherever the entity is named. One that starts with `#` means something only within its file, and a
    /// name that was not resolved has none.
    pub key: String,
    pub kind: Kind,
    /// Where it is defined, if that is in a file that this one includes.
    pub included: Option<(PathBuf, Range<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Module,
    Program,
    Subroutine,
    Function,
    Procedure,
    Generic,
    Intrinsic,
    Type,
    Component,
    Binding,
    Argument,
    Local,
    Variable,
    Constant,
    Macro,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Defined,
    /// Named in a way that neither reads nor writes it, such as a further declaration.
    Named,
    Read,
    Written,
    Called,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Occurrence {
    pub range: Range<usize>,
    pub entity: usize,
    pub role: Role,
    pub on_device: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub range: Range<usize>,
    pub entity: usize,
}

impl Kind {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_procedure(self) -> bool {
        matches!(self, Kind::Subroutine | Kind::Function | Kind::Procedure)
    }

    pub fn is_data(self) -> bool {
        matches!(self, Kind::Component | Kind::Argument | Kind::Local | Kind::Variable | Kind::Constant)
    }
}

impl Role {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Entity {
    /// Whether other files can name it.
    pub fn is_shared(&self) -> bool {
        !self.key.is_empty() && !self.key.starts_with('#')
    }
}

impl Facts {
    /// The occurrences at a place, or just before it.
    pub fn at(&self, offset: usize) -> &[Occurrence] {
        let before = &self.occurrences[..self.occurrences.partition_point(|it| it.range.start <= offset)];
        let start = before.last().filter(|last| offset <= last.range.end).map_or(usize::MAX, |last| last.range.start);
        &before[before.partition_point(|it| it.range.start < start)..]
    }

    pub fn of(&self, key: &str) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.iter().filter(move |it| !key.is_empty() && self.entities[it.entity].key == key)
    }

    /// The innermost region around a place.
    pub fn region_at(&self, offset: usize) -> Option<&Region> {
        let before = &self.regions[..self.regions.partition_point(|region| region.range.start <= offset)];
        before.iter().rfind(|region| region.range.contains(&offset))
    }

    /// Such as `argument, written on the device`.
    pub fn describe(&self, occurrence: &Occurrence) -> String {
        let kind = Some(self.entities[occurrence.entity].kind).filter(|&kind| kind != Kind::Unknown).map(Kind::name);
        let role = (occurrence.role != Role::Named).then(|| occurrence.role.name());
        let words = kind.into_iter().chain(role).collect::<Vec<_>>().join(", ");
        if occurrence.on_device { format!("{words} on the device").trim_start().into() } else { words }
    }
}

/// Gathers the facts of one file.
#[derive(Default)]
pub(crate) struct Builder {
    pub facts: Facts,
    by_key: FxHashMap<String, usize>,
}

impl Builder {
    pub fn entity(&mut self, name: &str, key: String, kind: Kind) -> usize {
        let entities = &mut self.facts.entities;
        let identity = if key.is_empty() { format!("?{name}") } else { key.clone() };
        let position = *self.by_key.entry(identity).or_insert_with(|| {
            entities.push(Entity { name: name.into(), key, kind, included: None });
            entities.len() - 1
        });
        if matches!(entities[position].kind, Kind::Unknown | Kind::Procedure) && kind != Kind::Unknown {
            entities[position].kind = kind;
        }
        position
    }

    pub fn add(&mut self, range: Range<usize>, entity: usize, role: Role) {
        self.facts.occurrences.push(Occurrence { range, entity, role, on_device: false });
    }

    /// Adds the names that analysis did not reach, such as those in macros and in the branches of `#if` not taken.
    /// `guess` may know the entity of such a name, from the text of its line before it.
    pub fn finish(
        mut self,
        text: &str,
        language: Language,
        guess: impl Fn(&Facts, &str, Range<usize>) -> Option<usize>,
    ) -> Facts {
        self.facts.occurrences.sort_by_key(|it| it.range.start);
        self.facts.regions.sort_by_key(|region| region.range.start);
        let (mut missed, mut known, mut known_end) = (Vec::new(), self.facts.occurrences.iter().peekable(), 0);
        for word in lex::code_words(text, language) {
            while let Some(occurrence) = known.next_if(|it| it.range.start <= word.range.start) {
                known_end = known_end.max(occurrence.range.end);
            }
            if known_end <= word.range.start && word.class(text, language) == Class::Name {
                let before = &text[..word.range.start];
                let line = &before[memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |at| at + 1)..];
                missed.push((guess(&self.facts, line, word.range.clone()), word.range));
            }
        }
        for (entity, range) in missed {
            let entity = entity.unwrap_or_else(|| self.entity(&text[range.clone()], String::new(), Kind::Unknown));
            self.add(range, entity, Role::Named);
        }
        self.facts.occurrences.sort_by_key(|it| it.range.start);
        self.facts
    }
}

/// The text of a file, or none if it is not text.
pub fn read_text(path: &Path) -> Option<String> {
    decode(&std::fs::read(path).ok()?)
}

pub fn decode(bytes: &[u8]) -> Option<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // Only the strict check is quick.
    let text = || str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), String::from);
    memchr::memchr(0, bytes).is_none().then(text)
}

/// Where the lines of a text start.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Lines {
        Lines(std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect())
    }

    /// The line that holds a place, counted from 0.
    pub fn index(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) - 1
    }

    /// A line, without its ending. Past the last, it is empty.
    pub fn range(&self, text: &str, index: usize) -> Range<usize> {
        let [start, next] = [index, index + 1].map(|line| self.0.get(line).copied().unwrap_or(text.len()));
        start..start + text[start..next].trim_end_matches(['\r', '\n']).len()
    }
}
