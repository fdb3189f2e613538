//! Parses the same condensed code only once. A numerical library has each routine in several precisions, which condense
//! alike, and most simple statements of any program have one of a few shapes.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::grammar::{self, Finding};
use crate::language::Language;

const MOST_REMEMBERED: usize = 1 << 14;
/// What a statement is parsed in.
const FUNCTION: [&[u8]; 2] = [b"int x(){", b"}"];
/// A statement that starts so may go on after its semicolon.
const CONTROLS: [&str; 8] = ["if", "else", "do", "while", "for", "switch", "case", "default"];
/// After one of these, braces hold no statements.
const DEFINITIONS: [&str; 5] = ["struct", "union", "class", "enum", "namespace"];

type Code = (Language, Vec<u8>);
/// There are none for code with errors.
type Findings = Option<Arc<[Finding]>>;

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
        if remembered.len() < MOST_REMEMBERED {
            remembered.insert(code, found.clone());
        }
        found
    }

    /// Parses each simple statement alone, and the rest without them.
    fn by_statements(&self, language: Language, code: &[u8]) -> Findings {
        let parse = |code| self.once((language, code), |(language, code)| grammar::faultless(*language, code));
        // For each statement: where it is missing from the rest, and how much is missing up to its end.
        let (statements, mut rest, mut gaps, mut done) = (simple_statements(code), Vec::new(), Vec::new(), 0);
        for statement in &statements {
            rest.extend_from_slice(&code[done..statement.start]);
            gaps.push((rest.len(), statement.end - rest.len()));
            done = statement.end;
        }
        rest.extend_from_slice(&code[done..]);
        let restored = |at: usize| at + gaps[..gaps.partition_point(|gap| gap.0 <= at)].last().map_or(0, |gap| gap.1);
        let outer = parse(rest)?;
        let (mut outer, mut all) = (outer.iter().map(|finding| finding.moved(restored)).peekable(), Vec::new());
        for statement in statements {
            all.extend(std::iter::from_fn(|| outer.next_if(|finding| finding.start() < statement.start)));
            let ([head, tail], start) = (FUNCTION, statement.start);
            let inner = parse([head, &code[statement], tail].concat())?;
            let own = inner.iter().filter(|finding| finding.start() >= head.len());
            all.extend(own.map(|finding| finding.moved(|at| at - head.len() + start)));
        }
        Some(all.into_iter().chain(outer).collect())
    }
}

/// Those that stand directly in the braces of a function or a block, and that hold no braces, directives or labels.
fn simple_statements(code: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut hold_statements) = (Vec::new(), Vec::new());
    // Where the present statement starts, whether it may still be simple, and how many parentheses are open.
    let (mut start, mut is_simple, mut depth, mut at) = (0, true, 0_usize, 0);
    while let Some(&byte) = code.get(at) {
        let (is_in_block, next) = (hold_statements.last() == Some(&true), at + 1);
        let so_far = || code[start..at].trim_ascii();
        let words = || so_far().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let is_among = |word: &[u8], list: &[&str]| list.iter().any(|known| known.as_bytes() == word);
        at = match byte {
            b'#' => {
                let is_between = so_far().is_empty();
                let ends_line = |&at: &usize| code[at] == b'\n' && !code[..at].trim_ascii_end().ends_with(b"\\");
                let end = (next..code.len()).find(ends_line).unwrap_or(code.len());
                (start, is_simple) = if is_between { (end, is_simple) } else { (start, false) };
                end
            }
            b'\'' if let [_, b'\'', ..] = code[next..] => next + 2,
            b'{' => {
                let is_block = match so_far() {
                    b"else" | b"do" => true,
                    b"" => is_in_block,
                    head => head.ends_with(b")") && !words().any(|word| is_among(word, &DEFINITIONS)),
                };
                hold_statements.push(is_block && depth == 0);
                (start, is_simple) = (next, true);
                next
            }
            b'}' => {
                (start, is_simple) = (next, hold_statements.pop() == Some(true));
                next
            }
            b';' if depth == 0 => {
                let is_control = words().next().is_some_and(|word| is_among(word, &CONTROLS));
                found.extend((is_simple && is_in_block && !is_control).then_some(start..next));
                (start, is_simple) = (next, true);
                next
            }
            _ => {
                depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
                is_simple &= !matches!(byte, b':' | b'\'' | b'\\');
                next
            }
        };
    }
    found
}
