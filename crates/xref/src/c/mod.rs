//! The facts of C, C++ and CUDA, from tree-sitter. Names are resolved by their spelling alone.

mod condense;
mod grammar;
mod shapes;

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::condense::{Condensed, Fate, Placed, condense};
use self::grammar::Finding;
pub use self::shapes::Parser;
use crate::builder::{Builder, global_key};
use crate::facts::{Facts, Kind, Region, Role};
use crate::language::Language;

/// What shows that a `.h` file is C++.
const SIGNS_OF_CXX: [&str; 4] = ["::", "class ", "namespace ", "template"];

pub fn facts(parser: &Parser, text: &str, language: Language, is_header: bool) -> Facts {
    let Condensed { code, names } = condense(text, language);
    let has = |sign: &&str| memchr::memmem::find(&code, sign.as_bytes()).is_some();
    let is_cxx = language == Language::C && is_header && SIGNS_OF_CXX.iter().any(has);
    let language = if is_cxx { Language::Cxx } else { language };
    let findings = parser.findings((language, code));
    let (locals, globals) = Default::default();
    let mut reader =
        Reader { text, builder: Builder::new(language), locals, globals, function: 0..0, parameters_end: 0 };
    reader.builder.facts.occurrences.reserve(names.len());
    let (mut rest, mut last_entity) = (names.iter().peekable(), None);
    for finding in findings.iter() {
        let start = finding.start();
        while let Some(name) = rest.next_if(|name| name.start < start) {
            reader.unparsed(name);
        }
        match *finding {
            Finding::Name { declared_as, role, is_member, .. } => {
                let name = rest.next_if(|name| name.start == start && name.fate == Fate::Kept);
                last_entity = name.map(|name| reader.parsed(name, declared_as, role, is_member));
            }
            Finding::Function(ref range) => last_entity.into_iter().for_each(|it| reader.enter(it, range.clone())),
            Finding::Parameters(ref range) => reader.parameters_end = range.end.max(reader.parameters_end),
        }
    }
    rest.for_each(|name| reader.unparsed(name));
    let mut facts = reader.builder.facts;
    // The regions were found in the code.
    let in_text = |at: usize| names.partition_point(|name| name.start < at);
    for Region { range, .. } in &mut facts.regions {
        *range = names[in_text(range.start)].range.start..names[in_text(range.end) - 1].range.end;
    }
    facts.regions.sort_by_key(|region| region.range.start);
    facts
}

struct Reader<'a> {
    text: &'a str,
    builder: Builder,
    /// Those of the function that was last entered, and its extent in the code.
    locals: FxHashMap<&'a str, usize>,
    function: Range<usize>,
    globals: FxHashMap<&'a str, usize>,
    /// Where the last list of parameters ends in the code.
    parameters_end: usize,
}

impl<'a> Reader<'a> {
    fn global(&mut self, name: &'a str, kind: Kind) -> usize {
        let entity = *self.globals.entry(name).or_insert_with(|| self.builder.entity(name, global_key(name), kind));
        self.builder.refine(entity, kind);
        entity
    }

    /// The entity of a name that is used at a place in the code.
    fn used(&mut self, name: &'a str, start: usize) -> usize {
        let local = self.locals.get(name).filter(|_| self.function.contains(&start));
        local.copied().unwrap_or_else(|| self.global(name, Kind::Unknown))
    }

    fn local(&mut self, name: &'a str, start: usize, kind: Kind) -> usize {
        let local = self.builder.local(name, kind);
        self.locals.extend(self.function.contains(&start).then_some((name, local)));
        local
    }

    /// A word that is no name in the tree: a keyword, one that was left out, or part of a macro's text.
    fn unparsed(&mut self, placed: &Placed) {
        let (name, is_parameter) = (&self.text[placed.range.clone()], placed.start < self.parameters_end);
        let (entity, role) = match placed.fate {
            _ if self.builder.facts.language.is_keyword(self.text, placed.range.clone()) => return,
            Fate::LeftOutAfterType if is_parameter => (self.local(name, placed.start, Kind::Argument), Role::Defined),
            Fate::LeftOut | Fate::LeftOutAfterType if !is_parameter => (self.used(name, placed.start), Role::Read),
            _ => (self.used(name, placed.start), Role::Named),
        };
        self.builder.add(placed.range.clone(), entity, role);
    }

    /// Gives its entity.
    fn parsed(&mut self, placed: &Placed, kind: Kind, role: Role, is_member: bool) -> usize {
        let (name, is_inside) = (&self.text[placed.range.clone()], self.function.contains(&placed.start));
        let entity = match if kind == Kind::Variable && is_inside { Kind::Local } else { kind } {
            kind if is_member => self.builder.entity(name, SmolStr::from_iter(["member:", name]), kind),
            kind @ (Kind::Local | Kind::Argument) => self.local(name, placed.start, kind),
            Kind::Unknown => self.used(name, placed.start),
            kind => self.global(name, kind),
        };
        self.builder.add(placed.range.clone(), entity, role);
        entity
    }

    fn enter(&mut self, entity: usize, range: Range<usize>) {
        self.function = range.clone();
        self.locals.clear();
        self.builder.facts.regions.push(Region { range, entity });
    }
}
