//! The lines of a file that a query picks.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::document::Document;
use crate::facts::Occurrence;
use crate::query::{Field, Pattern, Query, is_spelled, phrase_at};
use crate::words::words;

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
            marks.extend(words.map(|range| (facts.at(range.start).last().filter(|it| it.range() == range), range)));
            continue;
        }
        // As in OpenGrok, `defs` picks the files, and then shows every use.
        let field = if *field == Field::Defs { Field::Refs } else { *field };
        let is_named: Vec<_> = facts.entities.iter().map(|entity| pattern.matches(&entity.name)).collect();
        let is_renamed = |it: &Occurrence| !document.spelling(it).eq_ignore_ascii_case(&facts.entity(it).name);
        let is_hit = |it: &&Occurrence| {
            field.takes(it)
                && (is_named[it.entity()] || (is_renamed(it) && pattern.matches(document.spelling(it))))
                && is_kept(document, query, it)
        };
        marks.extend(facts.occurrences.iter().filter(is_hit).map(|it| (Some(it), it.range())));
    }
    lines(document, marks)
}

/// `device` narrows `writes` and `calls` of the same name: `writes:u device:u` means where `u` is written on the device.
fn is_kept(document: &Document, query: &Query, occurrence: &Occurrence) -> bool {
    let name = &document.facts.entity(occurrence).name;
    let asks = |wanted: Field| query.terms.iter().any(|(field, pattern)| *field == wanted && pattern.matches(name));
    let uses: Vec<_> = [Field::Writes, Field::Calls].into_iter().filter(|&field| asks(field)).collect();
    uses.is_empty()
        || !asks(Field::Device)
        || (occurrence.on_device && uses.iter().any(|field| field.takes(occurrence)))
}

pub fn of_occurrences<'a>(document: &'a Document, occurrences: impl Iterator<Item = &'a Occurrence>) -> Vec<Hit<'a>> {
    lines(document, occurrences.map(|it| (Some(it), it.range())).collect())
}

fn matching_words(text: &str, pattern: &Pattern) -> Vec<Range<usize>> {
    let Pattern::Phrase(phrase, slop) = pattern else {
        return words(text).filter(|range| pattern.matches(&text[range.clone()])).collect();
    };
    let words: Vec<_> = words(text).collect();
    let is = |range: &&Range<usize>, wanted: &String| is_spelled(&text[(*range).clone()], wanted);
    let at = |start: usize| {
        phrase_at(words[start..].iter(), phrase, *slop, is).into_iter().flatten().map(move |at| start + at)
    };
    (0..words.len()).flat_map(at).map(|at| words[at].clone()).collect()
}

fn lines<'a>(document: &'a Document, mut marks: Vec<(Option<&'a Occurrence>, Range<usize>)>) -> Vec<Hit<'a>> {
    marks.sort_by_key(|(_, range)| range.start);
    let mut hits = BTreeMap::new();
    for (occurrence, mark) in marks {
        let line = document.line_at(mark.start);
        let hit = hits.entry(line).or_insert_with(|| {
            let entity = document.facts.around(mark.start);
            let within = entity.map(|it| format!("{}{}", it.name, if it.kind.is_procedure() { "()" } else { "" }));
            Hit { line, range: document.line(line), marks: Vec::new(), within, occurrence }
        });
        if occurrence.map(|it| it.role) > hit.occurrence.map(|it| it.role) {
            hit.occurrence = occurrence;
        }
        if hit.marks.last().is_none_or(|last| last.end <= mark.start) && mark.end <= hit.range.end {
            hit.marks.push(mark);
        }
    }
    hits.into_values().collect()
}
