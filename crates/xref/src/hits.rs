//! The lines of a file that a query picks.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::facts::{Occurrence, Role};
use crate::index::Document;
use crate::lex;
use crate::query::{Field, Pattern, Query};

pub struct Hit<'a> {
    /// Counted from 1.
    pub line: usize,
    /// The line's place in the text, and the places of what matched in it.
    pub range: Range<usize>,
    pub marks: Vec<Range<usize>>,
    /// The procedure, module or program around it, as in `step()`.
    pub within: Option<String>,
    /// The name among the marks that says the most.
    pub occurrence: Option<&'a Occurrence>,
}

pub fn of_query<'a>(document: &'a Document, query: &Query) -> Vec<Hit<'a>> {
    let (text, facts) = (&document.text, &document.facts);
    let mut marks = Vec::new();
    for (field, pattern) in &query.terms {
        if *field == Field::Full {
            let words = matching_words(text, pattern).into_iter();
            marks.extend(words.map(|range| (facts.at(range.start).last().filter(|it| it.range == range), range)));
            continue;
        }
        // As in OpenGrok, `defs` picks the files, and then shows every use.
        let field = if *field == Field::Defs { Field::Refs } else { *field };
        let is_named: Vec<_> = facts.entities.iter().map(|entity| pattern.matches(&entity.name)).collect();
        let is_hit = |it: &&Occurrence| {
            field.takes(it)
                && (is_named[it.entity] || pattern.matches(&text[it.range.clone()]))
                && is_kept(document, query, it)
        };
        marks.extend(facts.occurrences.iter().filter(is_hit).map(|it| (Some(it), it.range.clone())));
    }
    lines(document, marks)
}

/// `device` narrows `writes` and `calls` of the same name: `writes:u device:u` means where `u` is written on the device.
fn is_kept(document: &Document, query: &Query, occurrence: &Occurrence) -> bool {
    let name = &document.facts.entities[occurrence.entity].name;
    let asks = |wanted: Field| query.terms.iter().any(|(field, pattern)| *field == wanted && pattern.matches(name));
    let uses: Vec<_> = [Field::Writes, Field::Calls].into_iter().filter(|&field| asks(field)).collect();
    uses.is_empty()
        || !asks(Field::Device)
        || (occurrence.on_device && uses.iter().any(|field| field.takes(occurrence)))
}

pub fn of_occurrences<'a>(document: &'a Document, occurrences: impl Iterator<Item = &'a Occurrence>) -> Vec<Hit<'a>> {
    lines(document, occurrences.map(|it| (Some(it), it.range.clone())).collect())
}

fn matching_words(text: &str, pattern: &Pattern) -> Vec<Range<usize>> {
    let Pattern::Phrase(wanted, 0) = pattern else {
        return lex::words(text).filter(|range| pattern.matches(&text[range.clone()])).collect();
    };
    let words: Vec<_> = lex::words(text).collect();
    let is_phrase =
        |row: &&[Range<usize>]| row.iter().zip(wanted).all(|(range, word)| text[range.clone()].to_lowercase() == *word);
    words.windows(wanted.len()).filter(is_phrase).flatten().cloned().collect()
}

fn lines<'a>(document: &'a Document, mut marks: Vec<(Option<&'a Occurrence>, Range<usize>)>) -> Vec<Hit<'a>> {
    marks.sort_by_key(|(_, range)| range.start);
    let weight = |occurrence: Option<&Occurrence>| {
        occurrence.map(|it| {
            [Role::Named, Role::Read, Role::Called, Role::Written, Role::Defined]
                .iter()
                .position(|role| *role == it.role)
        })
    };
    let mut hits = BTreeMap::new();
    for (occurrence, mark) in marks {
        let index = document.lines.index(mark.start);
        let hit = hits.entry(index).or_insert_with(|| {
            let entity = document.facts.region_at(mark.start).map(|region| &document.facts.entities[region.entity]);
            let within = entity.map(|it| format!("{}{}", it.name, if it.kind.is_procedure() { "()" } else { "" }));
            Hit {
                line: index + 1,
                range: document.lines.range(&document.text, index),
                marks: Vec::new(),
                within,
                occurrence,
            }
        });
        if weight(occurrence) > weight(hit.occurrence) {
            hit.occurrence = occurrence;
        }
        if hit.marks.last().is_none_or(|last| last.end <= mark.start) && mark.end <= hit.range.end {
            hit.marks.push(mark);
        }
    }
    hits.into_values().collect()
}
