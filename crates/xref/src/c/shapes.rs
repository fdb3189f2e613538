//! Parses the same condensed code only once. A numerical library has each routine in several precisions, which condense
//! alike, and most simple statements of any program have one of a few shapes.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::grammar::{self, Finding};
use crate::language::Language;

const MOST_REMEMBERED: usize = 1 << 14;
/// A longer code seldom has the shape of another.
const LONGEST_REMEMBERED: usize = 32 << 10;
/// A statement that starts so may go on after its semicolon.
const CONTROLS: [&str; 8] = ["if", "else", "do", "while", "for", "switch", "case", "default"];
/// After one of these, braces hold no statements.
const DEFINITIONS: [&str; 5] = ["struct", "union", "class", "enum", "namespace"];

type Code = (Language, Vec<u8>);
type Findings = Arc<[Finding]>;

/// What stands at a place in the code.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Statements,
    /// Outside all braces.
    Declarations,
    Other,
}

impl Content {
    /// The code before and after one that is parsed alone.
    fn setting(self) -> [&'static [u8]; 2] {
        if self == Content::Statements { [b"int x(){", b"}"] } else { [b"", b""] }
    }
}

#[derive(Default)]
pub struct Parser(Mutex<FxHashMap<Code, Findings>>);

impl Parser {
    pub fn findings(&self, code: Code) -> Findings {
        self.once(code, |(language, code)| self.by_statements(*language, code))
    }

    fn once(&self, code: Code, find: impl FnOnce(&Code) -> Findings) -> Findings {
        let remembered = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = remembered().get(&code) {
            return known.clone();
        }
        let (found, mut remembered) = (find(&code), remembered());
        if remembered.len() < MOST_REMEMBERED && code.1.len() <= LONGEST_REMEMBERED {
            remembered.insert(code, found.clone());
        }
        found
    }

    /// Parses each simple statement alone, and the rest without them. So an error in one does not reach the others.
    fn by_statements(&self, language: Language, code: &[u8]) -> Findings {
        let parse = |code| self.once((language, code), |(language, code)| grammar::findings(*language, code));
        // For each statement: where it is missing from the rest, and how much is missing up to its end.
        let (statements, mut rest, mut gaps, mut done) = (simple_statements(code), Vec::new(), Vec::new(), 0);
        for (statement, _) in &statements {
            rest.extend_from_slice(&code[done..statement.start]);
            gaps.push((rest.len(), statement.end - rest.len()));
            done = statement.end;
        }
        rest.extend_from_slice(&code[done..]);
        let restored = |at: usize| at + gaps[..gaps.partition_point(|gap| gap.0 <= at)].last().map_or(0, |gap| gap.1);
        let outer = parse(rest);
        let (mut outer, mut all) = (outer.iter().map(|finding| finding.moved(restored)).peekable(), Vec::new());
        for (statement, content) in statements {
            all.extend(std::iter::from_fn(|| outer.next_if(|finding| finding.start() < statement.start)));
            let ([head, tail], start) = (content.setting(), statement.start);
            let inner = parse([head, &code[statement], tail].concat());
            let own = inner.iter().filter(|finding| finding.start() >= head.len());
            all.extend(own.map(|finding| finding.moved(|at| at - head.len() + start)));
        }
        all.into_iter().chain(outer).collect()
    }
}

/// The statements of functions, and the prototypes and typedefs outside them, that hold no braces, directives or labels.
/// Also all directives, since the grammar knows them only in some places.
fn simple_statements(code: &[u8]) -> Vec<(Range<usize>, Content)> {
    let (mut found, mut contents) = (Vec::new(), Vec::new());
    // Where the present statement starts, whether it may still be simple, and how many parentheses are open.
    let (mut start, mut is_simple, mut depth, mut at) = (0, true, 0_usize, 0);
    while let Some(&byte) = code.get(at) {
        let (content, next) = (contents.last().copied().unwrap_or(Content::Declarations), at + 1);
        let so_far = || code[start..at].trim_ascii();
        let words = || so_far().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let is_among = |word: &[u8], list: &[&str]| list.iter().any(|known| known.as_bytes() == word);
        at = match byte {
            b'#' => {
                let is_between = so_far().is_empty();
                let ends_line = |&at: &usize| code[at] == b'\n' && !code[..at].trim_ascii_end().ends_with(b"\\");
                let end = (next..code.len()).find(ends_line).map_or(code.len(), |newline| newline + 1);
                found.push((at..end, Content::Declarations));
                (start, is_simple) = if is_between { (end, is_simple) } else { (start, false) };
                end
            }
            b'{' => {
                let is_block = match so_far() {
                    b"else" | b"do" => true,
                    b"" => content == Content::Statements,
                    head => head.ends_with(b")") && !words().any(|word| is_among(word, &DEFINITIONS)),
                };
                contents.push(if is_block && depth == 0 { Content::Statements } else { Content::Other });
                (start, is_simple) = (next, true);
                next
            }
            b'}' => {
                (start, is_simple) = (next, contents.pop() == Some(Content::Statements));
                next
            }
            b';' if depth == 0 => {
                let is_whole = match content {
                    Content::Statements => words().next().is_none_or(|word| !is_among(word, &CONTROLS)),
                    // An old-style definition has declarations between its parameters and its body.
                    Content::Declarations => {
                        words().next() == Some(b"typedef")
                            || memchr::memchr(b')', so_far()).is_some_and(|at| at + 1 == so_far().len())
                    }
                    Content::Other => false,
                };
                found.extend((is_simple && is_whole).then_some((start..next, content)));
                (start, is_simple) = (next, true);
                next
            }
            _ => {
                depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
                is_simple &= !matches!(byte, b':' | b'\\');
                next
            }
        };
    }
    found
}
