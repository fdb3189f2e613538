//! Just enough of each language's lexical rules to colour its text and to find its names.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use oxfort_syntax::SourceForm;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Fortran(SourceForm),
    C,
    Cxx,
    Cuda,
    Plain,
}

impl Language {
    pub fn of(path: &Path) -> Language {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match extension.as_str() {
            "c" | "h" => Language::C,
            "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => Language::Cxx,
            "cu" | "cuh" => Language::Cuda,
            other => SourceForm::of_extension(other).map_or(Language::Plain, Language::Fortran),
        }
    }

    /// What `type:` takes.
    pub fn name(self) -> &'static str {
        match self {
            Language::Fortran(_) => "fortran",
            Language::C => "c",
            Language::Cxx => "cxx",
            Language::Cuda => "cuda",
            Language::Plain => "plain",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Name,
    Keyword,
    Number,
    Text,
    Comment,
    /// The sentinel and the words of a directive.
    Directive,
}

pub const FORTRAN_KEYWORDS: &str = "abstract allocatable allocate associate asynchronous backspace bind block call case \
    character class close common complex concurrent contains contiguous continue critical cycle data deallocate default \
    deferred dimension do double elemental else elseif elsewhere end enddo endfile endif entry enum enumerator \
    equivalence error exit extends external final flush forall format function generic go goto if implicit import \
    impure in include inout inquire integer intent interface intrinsic is logical module namelist none nopass nullify \
    only open operator optional out parameter pass pointer precision print private procedure program protected public \
    pure read real recursive result return rewind save select sequence stop submodule subroutine target then to type \
    use value volatile where while write";
const C_KEYWORDS: &str = "auto bool break case catch char class const constexpr continue default delete do double else \
    enum extern false float for goto if inline int long namespace new nullptr operator private protected public \
    register return short signed sizeof static struct switch template this throw true try typedef typename union \
    unsigned using virtual void volatile while";

static KEYWORDS: LazyLock<[FxHashSet<&str>; 2]> =
    LazyLock::new(|| [FORTRAN_KEYWORDS, C_KEYWORDS].map(|list| list.split_whitespace().collect()));

#[inline]
pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[derive(Clone, Copy, PartialEq)]
enum Byte {
    Word,
    Other,
    NotAscii,
}

/// Most text is ASCII, which need not be decoded.
const BYTES: [Byte; 256] = {
    let (mut table, mut byte) = ([Byte::NotAscii; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = if byte.is_ascii_alphanumeric() || byte == b'_' { Byte::Word } else { Byte::Other };
        byte += 1;
    }
    table
};

/// The runs of letters, digits and underscores, which are what a full-text search finds.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        end += count_bytes(&text[end..], |byte| BYTES[usize::from(byte)] == Byte::Other);
        let start = end + text[end..].find(is_word)?;
        end = start + word_length(&text[start..]);
        Some(start..end)
    })
}

#[inline]
fn count_bytes(text: &str, test: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !test(byte)).unwrap_or(text.len())
}

#[inline]
fn word_length(text: &str) -> usize {
    let ascii = count_bytes(text, |byte| BYTES[usize::from(byte)] == Byte::Word);
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text[ascii..].find(|character| !is_word(character)).map_or(text.len(), |length| ascii + length)
}

fn line_length(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

fn has_prefix(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// A string ends with its line at the latest.
fn quoted_length(text: &str, has_escapes: bool) -> usize {
    let (quote, mut is_escaped) = (text.as_bytes()[0], false);
    let ends = |&byte: &u8| {
        let ends = byte == b'\n' || (byte == quote && !is_escaped);
        is_escaped = has_escapes && byte == b'\\' && !is_escaped;
        ends
    };
    text.as_bytes()[1..]
        .iter()
        .position(ends)
        .map_or(text.len(), |at| at + 1 + usize::from(text.as_bytes()[at + 1] == quote))
}

/// A token whose class is `Name` may yet be a keyword.
pub struct Token {
    pub range: Range<usize>,
    class: Class,
    in_directive: bool,
}

impl Token {
    pub fn class(&self, text: &str, language: Language) -> Class {
        match self.class {
            Class::Name => {
                classify(&text[self.range.clone()], matches!(language, Language::Fortran(_)), self.in_directive)
            }
            other => other,
        }
    }
}

/// The tokens that have a class, in order.
pub fn tokens(text: &str, language: Language) -> impl Iterator<Item = (Range<usize>, Class)> {
    scan(text, language).map(move |token| (token.range.clone(), token.class(text, language)))
}

/// The names and keywords.
pub fn code_words(text: &str, language: Language) -> impl Iterator<Item = Token> {
    scan(text, language).filter(|token| token.class == Class::Name)
}

fn scan(text: &str, language: Language) -> impl Iterator<Item = Token> {
    let (mut at, mut in_directive) = (if language == Language::Plain { text.len() } else { 0 }, false);
    let is_fortran = matches!(language, Language::Fortran(_));
    std::iter::from_fn(move || {
        while let Some(first) = text[at..].chars().next() {
            let (rest, start) = (&text[at..], at);
            let starts_line = at == 0 || text.as_bytes()[at - 1] == b'\n';
            in_directive &= !starts_line;
            let is_remark = is_fortran
                && (first == '!'
                    || (starts_line && language == Language::Fortran(SourceForm::Fixed) && "cC*".contains(first)));
            let (length, class) = match first {
                ' ' => (count_bytes(rest, |byte| byte == b' '), None),
                _ if is_remark && has_prefix(&rest[1..], "$acc") => {
                    in_directive = true;
                    ("!$acc".len(), Some(Class::Directive))
                }
                _ if is_remark => (line_length(rest), Some(Class::Comment)),
                '#' if starts_line => (1 + word_length(&rest[1..]), Some(Class::Directive)),
                '/' if !is_fortran && rest.starts_with("//") => (line_length(rest), Some(Class::Comment)),
                '/' if !is_fortran && rest.starts_with("/*") => {
                    (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), Some(Class::Comment))
                }
                '"' | '\'' => (quoted_length(rest, !is_fortran), Some(Class::Text)),
                '.' if is_fortran && is_dotted(rest) => (word_length(&rest[1..]) + 2, Some(Class::Keyword)),
                '0'..='9' => (word_length(rest), Some(Class::Number)),
                _ if is_word(first) => (word_length(rest), Some(Class::Name)),
                _ => (first.len_utf8(), None),
            };
            at += length;
            if let Some(class) = class {
                return Some(Token { range: start..at, class, in_directive });
            }
        }
        None
    })
}

/// Whether the text starts with an operator such as `.and.`.
fn is_dotted(text: &str) -> bool {
    let letters = text[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    letters > 0 && text[1 + letters..].starts_with('.')
}

fn classify(word: &str, is_fortran: bool, in_directive: bool) -> Class {
    use oxfort_syntax::acc::{CLAUSES, DIRECTIVES};
    let word = if is_fortran { word.to_ascii_lowercase() } else { word.into() };
    let clauses = CLAUSES.iter().flat_map(|clause| clause.names.iter().copied());
    let mut acc_words = DIRECTIVES.iter().flat_map(|directive| directive.name.split(' ')).chain(clauses).chain(["end"]);
    match word.as_str() {
        word if in_directive && acc_words.any(|known| known == word) => Class::Directive,
        word if KEYWORDS[usize::from(!is_fortran)].contains(word) => Class::Keyword,
        _ => Class::Name,
    }
}
