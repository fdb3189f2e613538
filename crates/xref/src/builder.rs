//! Gathers the facts of one file.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::facts::{Entity, Facts, Kind, Occurrence, Role};
use crate::language::Language;
use crate::lex::{self, Class};
use crate::words::is_word;

pub struct Builder {
    pub facts: Facts,
    /// By their keys, or by their names if they have none. A key is never a plain name.
    entities: FxHashMap<SmolStr, usize>,
}

/// The key of what goes by a name in C: a macro, a type, or what the linker sees, from Fortran too.
pub fn global_key(name: &str) -> SmolStr {
    SmolStr::from_iter(["link:", name])
}

impl Builder {
    pub fn new(language: Language) -> Builder {
        Builder { facts: Facts { language, ..Facts::default() }, entities: FxHashMap::default() }
    }

    /// The facts of a text that is not analysed: its names, by their spelling.
    pub fn unanalysed(text: &str, language: Language) -> Facts {
        Builder::new(language).finish(text)
    }

    pub fn entity(&mut self, name: &str, key: SmolStr, kind: Kind) -> usize {
        let entities = &mut self.facts.entities;
        let identity = if key.is_empty() { name.into() } else { key.clone() };
        let position = *self.entities.entry(identity).or_insert_with(|| {
            entities.push(Entity { name: name.into(), key, kind, included: None });
            entities.len() - 1
        });
        self.refine(position, kind);
        position
    }

    /// A new entity, which only this file can name.
    pub fn local(&mut self, name: &str, kind: Kind) -> usize {
        let position = self.facts.entities.len();
        let key = SmolStr::from_iter(["#", itoa::Buffer::new().format(position)]);
        self.facts.entities.push(Entity { name: name.into(), key, kind, included: None });
        position
    }

    /// Takes the kind of an entity if that says more than was known.
    pub fn refine(&mut self, entity: usize, kind: Kind) {
        let known = &mut self.facts.entities[entity].kind;
        if matches!(known, Kind::Unknown | Kind::Procedure) && kind != Kind::Unknown {
            *known = kind;
        }
    }

    pub fn add(&mut self, range: Range<usize>, entity: usize, role: Role) {
        self.facts.occurrences.push(Occurrence::new(range, entity, role));
    }

    /// The text with blanks for the names that have been added.
    fn without_known(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for range in self.facts.occurrences.iter().map(Occurrence::range).filter(|it| text.get(it.clone()).is_some()) {
            bytes[range].fill(b' ');
        }
        String::from_utf8(bytes).unwrap_or_default()
    }

    /// Adds the names that analysis did not reach, such as those in macros and in the branches of `#if` not taken.
    pub fn finish(self, text: &str) -> Facts {
        let (language, mut missed) = (self.facts.language, Vec::new());
        let (unknown, mut follows_define) = (self.without_known(text), false);
        for token in lex::tokens(&unknown, language) {
            let is_directive = token.rough_class == Class::Directive && text[token.range.clone()].ends_with("define");
            let defines = std::mem::replace(&mut follows_define, is_directive);
            if token.rough_class == Class::Name && (defines || token.class(text, language) == Class::Name) {
                missed.push((token.range, defines));
            }
        }
        self.finish_with(text, missed)
    }

    /// The same without a search of the text, from the places of all its names. The occurrences must be in order.
    pub fn finish_among(self, text: &str, names: impl Iterator<Item = Range<usize>>) -> Facts {
        let mut known = self.facts.occurrences.iter().map(|it| it.range().start).peekable();
        let is_missed = |name: &Range<usize>| {
            while known.next_if(|&start| start < name.start).is_some() {}
            known.peek() != Some(&name.start)
                && self.facts.within(name.clone()).is_empty()
                && text.get(name.clone()).is_some_and(|spelling| spelling.chars().all(is_word))
                && !self.facts.language.is_keyword(text, name.clone())
        };
        let mut missed = Vec::from_iter(names.filter(is_missed).map(|name| (name, false)));
        missed.sort_by_key(|(name, _)| name.start);
        missed.dedup();
        self.finish_with(text, missed)
    }

    /// Each place says whether a macro is defined there.
    fn finish_with(mut self, text: &str, missed: Vec<(Range<usize>, bool)>) -> Facts {
        let mut macros = FxHashMap::default();
        for (range, defines) in missed {
            let name = &text[range.clone()];
            if defines {
                macros.insert(name, self.entity(name, global_key(name), Kind::Macro));
            }
            let entity = macros.get(name).copied();
            let entity = entity.unwrap_or_else(|| self.entity(name, SmolStr::default(), Kind::Unknown));
            self.add(range, entity, if defines { Role::Defined } else { Role::Named });
        }
        self.facts.regions.sort_by_key(|region| region.range.start);
        self.facts.occurrences.sort_by_key(|it| it.range().start);
        self.facts
    }
}
