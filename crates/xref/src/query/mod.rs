//! Queries, in OpenGrok's syntax, which the search library parses.

mod pattern;

use std::ops::Bound;

use regex::Regex;
use tantivy::query::{AllQuery, FuzzyTermQuery, Occur, PhraseQuery, Query as Search, RangeQuery, RegexQuery};
use tantivy::query_grammar::{self, Delimiter, UserInputAst, UserInputBound, UserInputLeaf};

pub use self::pattern::Pattern;
pub(crate) use self::pattern::{is_spelled, phrase_at};
use crate::effects::Effect;
pub use crate::index::schema::Field;
use crate::language::Language;
use crate::words::words;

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

/// What a file must be like.
pub(crate) enum Condition {
    /// One that the search library can judge alone.
    Indexed(Box<dyn Search>),
    Clauses(Vec<(Occur, Condition)>),
    Boost(Box<Condition>, f32),
    /// In the full text, with up to this many other words between them.
    Phrase(Vec<String>, u32),
    /// It passes such a name to a procedure that has at least this effect on it.
    WritesByCall(Pattern, Effect),
    /// A commit changed it whose message matches this extended regular expression.
    History(String),
}

impl Condition {
    fn indexed(search: impl Search) -> Condition {
        Condition::Indexed(Box::new(search))
    }

    fn any(conditions: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::Clauses(conditions.into_iter().map(|it| (Occur::Should, it)).collect())
    }
}

pub struct Query {
    pub(crate) condition: Condition,
    /// The terms that are wanted, which pick the lines.
    pub terms: Vec<(Field, Pattern)>,
}

impl Query {
    /// Terms without a field are searched in the full text, and all must match unless OR joins them.
    pub fn parse(text: &str) -> Result<Query, Mistake> {
        let (tree, errors) = query_grammar::parse_query_lenient(text);
        if let Some(error) = errors.into_iter().next() {
            return Err(Mistake { offset: error.pos, message: error.message });
        }
        let mut builder = Builder { text, terms: Vec::new() };
        let condition = builder.node(query_grammar::parse_query(text).unwrap_or(tree), true)?;
        Ok(Query { condition, terms: builder.terms })
    }

    /// Keeps to the files below a folder.
    pub fn within(self, folder: &str) -> Query {
        let both = [self.condition, Condition::indexed(Field::Folder.exactly(folder))];
        Query { condition: Condition::Clauses(both.map(|it| (Occur::Must, it)).into()), ..self }
    }
}

struct Builder<'a> {
    text: &'a str,
    terms: Vec<(Field, Pattern)>,
}

impl Builder<'_> {
    fn mistake(&self, part: &str, message: impl Into<String>) -> Mistake {
        Mistake { offset: self.text.find(part).unwrap_or(0), message: message.into() }
    }

    fn node(&mut self, node: UserInputAst, is_wanted: bool) -> Result<Condition, Mistake> {
        match node {
            UserInputAst::Boost(node, by) => Ok(Condition::Boost(self.node(*node, is_wanted)?.into(), by.0 as f32)),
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
                    parts.push((Occur::Must, Condition::indexed(AllQuery)));
                }
                Ok(Condition::Clauses(parts))
            }
            UserInputAst::Leaf(leaf) => self.leaf(*leaf, is_wanted),
        }
    }

    fn leaf(&mut self, leaf: UserInputLeaf, is_wanted: bool) -> Result<Condition, Mistake> {
        let bound = |bound| match bound {
            UserInputBound::Inclusive(word) => Bound::Included(word.to_lowercase()),
            UserInputBound::Exclusive(word) => Bound::Excluded(word.to_lowercase()),
            UserInputBound::Unbounded => Bound::Unbounded,
        };
        let (name, pattern) = match leaf {
            UserInputLeaf::All => return Ok(Condition::indexed(AllQuery)),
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
            "type" if !Language::NAMES.iter().any(|name| pattern.matches(name)) => {
                return Err(self.mistake("type:", format!("the types are {}", Language::NAMES.join(", "))));
            }
            "type" => Field::Type,
            "hist" => return self.history(&pattern),
            other => {
                let message = format!("there is no field `{other}`; the fields are {}", FIELDS.join(", "));
                return Err(self.mistake(&format!("{other}:"), message));
            }
        };
        let search = |field| self.search(field, &pattern);
        let or_by_call = |least| Ok(Condition::any([search(field)?, Condition::WritesByCall(pattern.clone(), least)]));
        let condition = match field {
            Field::Refs => Condition::any(Field::OF_NAMES.into_iter().map(search).collect::<Result<Vec<_>, _>>()?),
            Field::Writes => or_by_call(Effect::Written)?,
            Field::Device => or_by_call(Effect::WrittenOnDevice)?,
            _ => search(field)?,
        };
        self.terms.extend((is_wanted && (field == Field::Full || field.holds_names())).then_some((field, pattern)));
        Ok(condition)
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
        let mut words: Vec<_> = words(text).map(|range| text[range].to_lowercase()).collect();
        match words.len() {
            0 => Err(self.mistake(text, "only letters, digits and underscores are indexed")),
            1 => Ok(Pattern::Exact(words.remove(0))),
            _ => Ok(Pattern::Phrase(words, slop)),
        }
    }

    fn search(&self, field: Field, pattern: &Pattern) -> Result<Condition, Mistake> {
        let term = |word: &String| field.term(word);
        Ok(match pattern {
            Pattern::Exact(word) => Condition::indexed(field.exactly(word)),
            Pattern::Phrase(words, slop) if field == Field::Full => Condition::Phrase(words.clone(), *slop),
            Pattern::Phrase(words, slop) if field == Field::Path => Condition::indexed(
                PhraseQuery::new_with_offset_and_slop(words.iter().map(term).enumerate().collect(), *slop),
            ),
            Pattern::Phrase(words, _) => {
                return Err(self.mistake(&words[0], "this field holds single names, not phrases"));
            }
            Pattern::Regex(source, _) => {
                let search = RegexQuery::from_pattern(&format!("(?i){source}"), field.handle());
                Condition::indexed(
                    search.map_err(|_| self.mistake(source, "this pattern has anchors, or is too complex"))?,
                )
            }
            Pattern::Near(word, edits) => Condition::indexed(FuzzyTermQuery::new(term(word), *edits, true)),
            Pattern::Between(lower, upper) => {
                Condition::indexed(RangeQuery::new(lower.as_ref().map(term), upper.as_ref().map(term)))
            }
        })
    }

    /// Git has the commit messages already, so they are not indexed.
    fn history(&self, pattern: &Pattern) -> Result<Condition, Mistake> {
        let words = match pattern {
            Pattern::Exact(word) => word.clone(),
            Pattern::Phrase(words, _) => words.join("[^[:alnum:]_]+"),
            Pattern::Regex(source, _) => source.clone(),
            _ => return Err(self.mistake("hist:", "`hist` takes words, phrases, wildcards and regular expressions")),
        };
        Ok(Condition::History(format!("(^|[^[:alnum:]_])({words})($|[^[:alnum:]_])")))
    }
}
