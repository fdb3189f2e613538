//! Queries, in OpenGrok's syntax. The search library parses them and finds the files.

use std::ops::{Bound, RangeBounds};
use std::path::Path;

use regex::Regex;
use tantivy::Term;
use tantivy::query::{
    AllQuery, BooleanQuery, BoostQuery, FuzzyTermQuery, Occur, PhraseQuery, Query as Search, RangeQuery, RegexQuery,
    TermSetQuery,
};
use tantivy::query_grammar::{self, Delimiter, UserInputAst, UserInputBound, UserInputLeaf};

use crate::index::exactly;
pub use crate::index::schema::Field;
use crate::{git, lex};

pub const FIELDS: [&str; 9] = ["full", "defs", "refs", "writes", "calls", "device", "path", "hist", "type"];
const MOST_EDITS: u8 = 2;

#[derive(Debug)]
pub struct Mistake {
    /// The byte of the query where it is.
    pub offset: usize,
    pub message: String,
}

impl Mistake {
    /// The query, over a caret that points at the mistake.
    pub fn pointer(&self, query: &str) -> String {
        format!("{query}\n{}^", " ".repeat(query.get(..self.offset).unwrap_or(query).chars().count()))
    }
}

/// What a word must be like, in lower case.
pub enum Pattern {
    Exact(String),
    /// Words in a row, with up to this many others between them.
    Phrase(Vec<String>, u32),
    /// As it was written, and anchored at both ends.
    Regex(String, Regex),
    Near(String, u8),
    Between(Bound<String>, Bound<String>),
}

impl Pattern {
    /// For a phrase, whether it is one of the words.
    pub fn matches(&self, word: &str) -> bool {
        if let Pattern::Exact(wanted) = self {
            return if word.is_ascii() { word.eq_ignore_ascii_case(wanted) } else { word.to_lowercase() == *wanted };
        }
        let word = word.to_lowercase();
        match self {
            Pattern::Exact(wanted) => word == *wanted,
            Pattern::Phrase(words, _) => words.contains(&word),
            Pattern::Regex(_, regex) => regex.is_match(&word),
            Pattern::Near(wanted, edits) => strsim::osa_distance(wanted, &word) <= usize::from(*edits),
            Pattern::Between(lower, upper) => RangeBounds::<String>::contains(&(lower.as_ref(), upper.as_ref()), &word),
        }
    }
}

pub struct Query {
    pub search: Box<dyn Search>,
    /// The terms that are wanted, which pick the lines.
    pub terms: Vec<(Field, Pattern)>,
}

impl Query {
    /// Terms without a field are searched in the full text, and all must match unless OR joins them.
    pub fn parse(text: &str, root: &Path) -> Result<Query, Mistake> {
        let (tree, errors) = query_grammar::parse_query_lenient(text);
        if let Some(error) = errors.into_iter().next() {
            return Err(Mistake { offset: error.pos, message: error.message });
        }
        let mut builder = Builder { text, root, terms: Vec::new() };
        let search = builder.node(query_grammar::parse_query(text).unwrap_or(tree), true)?;
        Ok(Query { search, terms: builder.terms })
    }

    /// Keeps to the files below a folder.
    pub fn within(self, folder: &str) -> Query {
        let both: [Box<dyn Search>; 2] = [self.search, Box::new(exactly(Field::Folder, folder))];
        Query { search: Box::new(BooleanQuery::intersection(both.into())), ..self }
    }
}

struct Builder<'a> {
    text: &'a str,
    root: &'a Path,
    terms: Vec<(Field, Pattern)>,
}

impl Builder<'_> {
    fn mistake(&self, part: &str, message: impl Into<String>) -> Mistake {
        Mistake { offset: self.text.find(part).unwrap_or(0), message: message.into() }
    }

    fn node(&mut self, node: UserInputAst, is_wanted: bool) -> Result<Box<dyn Search>, Mistake> {
        match node {
            UserInputAst::Boost(node, by) => Ok(Box::new(BoostQuery::new(self.node(*node, is_wanted)?, by.0 as f32))),
            UserInputAst::Clause(clauses) if clauses.is_empty() => {
                Err(self.mistake("", "there is nothing to search for"))
            }
            UserInputAst::Clause(clauses) => {
                let mut parts = Vec::new();
                for (occur, node) in clauses {
                    let occur = occur.unwrap_or(Occur::Must);
                    parts.push((occur, self.node(node, is_wanted != (occur == Occur::MustNot))?));
                }
                if parts.iter().all(|(occur, _)| *occur == Occur::MustNot) {
                    parts.push((Occur::Must, Box::new(AllQuery)));
                }
                Ok(Box::new(BooleanQuery::new(parts)))
            }
            UserInputAst::Leaf(leaf) => self.leaf(*leaf, is_wanted),
        }
    }

    fn leaf(&mut self, leaf: UserInputLeaf, is_wanted: bool) -> Result<Box<dyn Search>, Mistake> {
        let bound = |bound| match bound {
            UserInputBound::Inclusive(word) => Bound::Included(word.to_lowercase()),
            UserInputBound::Exclusive(word) => Bound::Excluded(word.to_lowercase()),
            UserInputBound::Unbounded => Bound::Unbounded,
        };
        let (name, pattern) = match leaf {
            UserInputLeaf::All => return Ok(Box::new(AllQuery)),
            UserInputLeaf::Exists { field } => (Some(field), self.regex(".*")?),
            UserInputLeaf::Regex { field, pattern } => (field, self.regex(&pattern)?),
            UserInputLeaf::Range { field, lower, upper } => (field, Pattern::Between(bound(lower), bound(upper))),
            UserInputLeaf::Set { .. } => return Err(self.mistake("IN", "join the words with OR instead")),
            UserInputLeaf::Literal(literal) => {
                let is_path = literal.field_name.as_deref() == Some("path");
                let pattern =
                    self.literal(&literal.phrase, literal.delimiter == Delimiter::None, literal.slop, is_path)?;
                (literal.field_name, pattern)
            }
        };
        let field = match name.as_deref().unwrap_or("full") {
            "full" => Field::Full,
            "defs" => Field::Defs,
            "refs" => Field::Refs,
            "writes" => Field::Writes,
            "calls" => Field::Calls,
            "device" => Field::Device,
            // A pattern may span the parts of a path, so it is tried on the whole.
            "path" if let Pattern::Regex(source, _) = &pattern => {
                return self.search(Field::Id, &self.regex(&format!("(?i:(.*/)?({source})([./].*)?)"))?);
            }
            "path" => Field::Path,
            "type" => Field::Type,
            "hist" => return self.history(&pattern),
            other => {
                let message = format!("there is no field `{other}`; the fields are {}", FIELDS.join(", "));
                return Err(self.mistake(&format!("{other}:"), message));
            }
        };
        let search = self.search(field, &pattern)?;
        self.terms.extend((is_wanted && (field == Field::Full || field.holds_names())).then_some((field, pattern)));
        Ok(search)
    }

    fn regex(&self, source: &str) -> Result<Pattern, Mistake> {
        let regex = Regex::new(&format!("(?i)^(?:{source})$"));
        Ok(Pattern::Regex(source.into(), regex.map_err(|_| self.mistake(source, "this is not a regular expression"))?))
    }

    fn literal(&self, text: &str, is_bare: bool, slop: u32, is_path: bool) -> Result<Pattern, Mistake> {
        let is_escaped = |mark: char| self.text.contains(&format!("\\{mark}"));
        let is_special = |mark: char| is_bare && text.contains(mark) && !is_escaped(mark);
        if let Some((word, edits)) = text.rsplit_once('~').filter(|_| is_special('~')) {
            let edits =
                if edits.is_empty() { Some(MOST_EDITS) } else { edits.parse().ok().filter(|&it| it <= MOST_EDITS) };
            let edits =
                edits.ok_or_else(|| self.mistake("~", format!("a word can differ by 0 to {MOST_EDITS} edits")))?;
            return Ok(Pattern::Near(word.to_lowercase(), edits));
        }
        if is_special('*') || is_special('?') {
            let text = if is_path { text.into() } else { text.to_lowercase() };
            return self.regex(&regex::escape(&text).replace("\\*", ".*").replace("\\?", "."));
        }
        let mut words: Vec<_> = lex::words(text).map(|range| text[range].to_lowercase()).collect();
        match words.len() {
            0 => Err(self.mistake(text, "only letters, digits and underscores are indexed")),
            1 => Ok(Pattern::Exact(words.remove(0))),
            _ => Ok(Pattern::Phrase(words, slop)),
        }
    }

    fn search(&self, field: Field, pattern: &Pattern) -> Result<Box<dyn Search>, Mistake> {
        let term = |word: &String| Term::from_field_text(field.handle(), word);
        Ok(match pattern {
            Pattern::Exact(word) => Box::new(exactly(field, word)),
            Pattern::Phrase(words, slop) if matches!(field, Field::Full | Field::Path) => {
                Box::new(PhraseQuery::new_with_offset_and_slop(words.iter().map(term).enumerate().collect(), *slop))
            }
            Pattern::Phrase(words, _) => {
                return Err(self.mistake(&words[0], "this field holds single names, not phrases"));
            }
            Pattern::Regex(source, _) => {
                let search = RegexQuery::from_pattern(&format!("(?i){source}"), field.handle());
                Box::new(search.map_err(|_| self.mistake(source, "this pattern has anchors, or is too complex"))?)
            }
            Pattern::Near(word, edits) => Box::new(FuzzyTermQuery::new(term(word), *edits, true)),
            Pattern::Between(lower, upper) => {
                Box::new(RangeQuery::new(lower.as_ref().map(term), upper.as_ref().map(term)))
            }
        })
    }

    /// Git has the commit messages already, so they are not indexed.
    fn history(&self, pattern: &Pattern) -> Result<Box<dyn Search>, Mistake> {
        let words = match pattern {
            Pattern::Exact(word) => word.clone(),
            Pattern::Phrase(words, _) => words.join("[^[:alnum:]_]+"),
            Pattern::Regex(source, _) => source.clone(),
            _ => return Err(self.mistake("hist:", "`hist` takes words, phrases, wildcards and regular expressions")),
        };
        let paths = git::files_with_message(self.root, &format!("(^|[^[:alnum:]_])({words})($|[^[:alnum:]_])"));
        Ok(Box::new(TermSetQuery::new(paths.iter().map(|path| Term::from_field_text(Field::Id.handle(), path)))))
    }
}
