//! A position in one statement, with the means to match what stands there.
//!
//! There are no tokens: Fortran reserves no words, and in fixed form only the grammar says where a word ends.

use std::cell::RefCell;
use std::ops::Range;

use oxfort_source::lanes::run_length;
use oxfort_source::{Diagnostic, Name, Span};
use smallvec::SmallVec;

use crate::ast::{Ident, Label};
use crate::prescan::HOLLERITH;
use crate::text::{Text, count_while, is_name_byte};
use crate::{Options, SourceForm};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

const NAME_LENGTH_LIMIT: usize = 63;
/// How deep parentheses and prefix operators may nest.
const NESTING_LIMIT: u32 = 256;
/// A chain such as `a + b + c` makes a tree as deep as it is long. Links past this number count as long.
const SHORT_CHAIN: usize = 32;
/// How many long links one statement may have.
const LONG_LINK_LIMIT: u32 = 20_000;
/// A list of up to this many items is allocated once.
const SHORT_LIST: usize = 16;

#[cold]
pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(span, message)))
}

/// What all the statements of a file share.
pub(super) struct Code<'a> {
    pub text: &'a Text,
    pub options: &'a Options,
    /// Where names have been taken, some more than once.
    pub names: RefCell<Vec<Span>>,
}

/// It never rests on a blank. To try something and go back, work on a copy.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    code: &'a Code<'a>,
    /// Those of the code, at one remove less.
    bytes: &'a [u8],
    statement: &'a Range<usize>,
    position: usize,
    depth: u32,
    long_links: u32,
    /// The one position at which a parenthesis may begin an implied DO.
    pub implied_do_at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(code: &'a Code, statement: &'a Range<usize>) -> Cursor<'a> {
        let (bytes, position) = (&code.text.bytes[..], statement.start);
        Cursor { code, bytes, statement, position, depth: 0, long_links: 0, implied_do_at: statement.end }
    }

    pub fn options(&self) -> &'a Options {
        self.code.options
    }

    pub fn is_fixed_form(&self) -> bool {
        self.options().form == SourceForm::Fixed
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..self.statement.end]
    }

    /// The rest, with its zero and the statements after it.
    fn onward(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    pub fn at_end(&self) -> bool {
        self.position == self.statement.end
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.bytes[self.position]
    }

    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.position += usize::from(self.peek() == b' ');
    }

    /// How many bytes come next that can stand in a name.
    #[inline]
    pub fn word_length(&self) -> usize {
        run_length(self.onward(), |lanes| lanes.word() | lanes.any_of(b"$"))
    }

    /// From `start` to the last byte that was taken.
    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        let (text, start) = (self.code.text, start.min(self.statement.end - 1));
        let last = self.position.max(start + 1) - 1;
        let last = start.max(last - usize::from(text.bytes[last] == b' '));
        Span::new(text.offsets[start], text.offsets[last] + 1)
    }

    /// The statement, as far as it was taken.
    pub fn span_so_far(&self) -> Span {
        self.span_from(self.statement.start)
    }

    /// The whole statement.
    pub fn statement_span(&self) -> Span {
        self.code.text.span(self.statement.clone())
    }

    /// The word or the byte that comes next.
    pub fn next_span(&self) -> Span {
        Cursor { position: self.position + self.word_length(), ..*self }.span_from(self.position)
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        if self.at_end() {
            return fail(self.next_span(), format!("expected {what}, but the statement ends"));
        }
        let length = self.word_length().clamp(1, NAME_LENGTH_LIMIT);
        fail(
            self.next_span(),
            format!("expected {what}, but found `{}`", String::from_utf8_lossy(&self.rest()[..length])),
        )
    }

    #[inline]
    pub fn at(&self, symbol: &str) -> bool {
        self.onward().starts_with(symbol.as_bytes())
    }

    #[inline]
    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.expected_symbol(symbol) }
    }

    #[cold]
    fn expected_symbol(&self, symbol: &str) -> Parsed<()> {
        self.expected(&format!("`{symbol}`"))
    }

    /// Takes an `=` that does not begin `==` or `=>`.
    #[inline]
    pub fn eat_equals(&mut self) -> bool {
        !self.at("==") && !self.at("=>") && self.eat("=")
    }

    pub fn expect_end(&self) -> Parsed<()> {
        if self.at_end() { Ok(()) } else { self.expected("the end of the statement") }
    }

    /// Parses the rest of the statement.
    pub fn whole<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let value = parse(self)?;
        self.expect_end().map(|()| value)
    }

    /// Takes the words of `pattern`, between which blanks are optional. In free form they must end where a word
    /// ends, unless the pattern ends in `#`, which lets a number follow. A last `(` must follow, and is not taken.
    pub fn keyword(&mut self, pattern: &str) -> bool {
        let mut position = self.position;
        let byte_at = |position: usize| self.bytes[position];
        for letter in pattern.bytes() {
            match letter {
                b' ' => position += usize::from(byte_at(position) == b' '),
                b'#' if byte_at(position).is_ascii_digit() => {
                    self.position = position;
                    return true;
                }
                b'#' => {}
                b'(' if byte_at(position + usize::from(byte_at(position) == b' ')) == b'(' => {}
                b'(' => return false,
                _ if byte_at(position) == letter => position += 1,
                _ => return false,
            }
        }
        if !self.is_fixed_form() && is_name_byte(byte_at(position)) {
            return false;
        }
        self.advance(position - self.position);
        true
    }

    pub fn expect_keyword(&mut self, pattern: &str) -> Parsed<()> {
        if self.keyword(pattern) { Ok(()) } else { self.expected_symbol(pattern.trim_end_matches(['(', '#'])) }
    }

    /// Takes the first pattern of `table` that matches, and gives its value.
    pub fn one_of<T: Clone>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let second = self.onward().get(1).copied();
        let may_match = |pattern: &str| pattern.as_bytes().get(1).is_none_or(|&it| it < b'a' || Some(it) == second);
        table.iter().find(|(pattern, _)| may_match(pattern) && self.keyword(pattern)).map(|(_, value)| value.clone())
    }

    /// The same, where one must match.
    pub fn expect_one_of<T: Clone>(&mut self, table: &[(&str, T)], what: &str) -> Parsed<T> {
        self.one_of(table).map_or_else(|| self.expected(what), Ok)
    }

    /// Keeps what `parse` took only if it succeeds.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let value = parse(&mut copy)?;
        *self = copy;
        Some(value)
    }

    /// Keeps what `test` took only if it holds.
    pub fn take_if(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        self.attempt(|c| test(c).then_some(())).is_some()
    }

    /// Whether `test` holds here. Nothing is taken.
    pub fn ahead(&self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        test(&mut { *self })
    }

    pub fn at_name(&self) -> bool {
        self.peek().is_ascii_lowercase()
    }

    pub fn skip_name(&mut self) -> bool {
        let found = self.at_name();
        if found {
            self.advance(self.word_length());
        }
        found
    }

    /// Takes `length` bytes, which are ASCII.
    #[inline]
    pub fn take(&mut self, length: usize) -> &'a str {
        let word = str::from_utf8(&self.onward()[..length]).unwrap_or_default();
        self.advance(length);
        word
    }

    #[inline]
    pub fn name(&mut self) -> Parsed<Ident> {
        if !self.at_name() {
            return self.expected("a name");
        }
        self.name_of(self.word_length())
    }

    /// The length of the name that comes next, and the byte that follows it directly.
    #[inline]
    pub fn next_name(&self) -> Option<(usize, u8)> {
        let length = self.at_name().then(|| self.word_length())?;
        Some((length, self.onward()[length]))
    }

    /// Takes the name that comes next, whose length is known.
    #[inline]
    pub fn name_of(&mut self, length: usize) -> Parsed<Ident> {
        #[cold]
        fn too_long(span: Span) -> Parsed<Ident> {
            fail(span, format!("a name has at most {NAME_LENGTH_LIMIT} characters"))
        }
        let (text, span) = (self.onward(), self.code.text.span(self.position..self.position + length));
        self.code.names.borrow_mut().push(span);
        self.advance(length);
        if length > NAME_LENGTH_LIMIT { too_long(span) } else { Ok(Ident { name: Name::starting(text, length), span }) }
    }

    pub fn optional_name(&mut self) -> Parsed<Option<Ident>> {
        self.parse_if(self.at_name(), Cursor::name)
    }

    /// Takes a name and the separator after it, if both are there: `kind =`, `static :`, `local =>`.
    #[inline]
    pub fn name_before(&mut self, separator: &str) -> Option<Ident> {
        let separated = |c: &mut Self| match separator {
            "=" => c.eat_equals(),
            _ => !c.at("::") && c.eat(separator),
        };
        if !self.ahead(|c| c.skip_name() && separated(c)) {
            return None;
        }
        self.attempt(|c| c.name().ok().filter(|_| separated(c)))
    }

    pub fn digit_count(&self) -> usize {
        count_while(self.rest(), |byte| byte.is_ascii_digit())
    }

    pub fn label(&mut self) -> Parsed<Label> {
        let (start, length) = (self.position, self.digit_count());
        if length == 0 {
            return self.expected("a label");
        }
        let (digits, span) = (self.take(length), self.span_from(start));
        Label::from_digits(digits.as_bytes(), span).map_or_else(|| fail(span, Label::RULE), Ok)
    }

    pub fn parse_if<T>(&mut self, present: bool, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if present { parse(self).map(Some) } else { Ok(None) }
    }

    /// Parses what follows `symbol`, if that comes next.
    pub fn after<T>(&mut self, symbol: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        let present = self.eat(symbol);
        self.parse_if(present, parse)
    }

    /// One or more items with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = SmallVec::<T, SHORT_LIST>::new();
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items.into_vec());
            }
        }
    }

    pub fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let value = self.nested(parse)?;
        self.expect(")").map(|()| value)
    }

    /// `(item, item)`.
    pub fn tuple<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.parenthesized(|c| c.list(item))
    }

    /// `(item, item)` or `()`.
    pub fn tuple_or_empty<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.parenthesized(|c| if c.at(")") { Ok(Vec::new()) } else { c.list(item) })
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING_LIMIT {
            return fail(self.next_span(), format!("the expression nests more than {NESTING_LIMIT} deep"));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    /// Counts one more link of a chain that has `links` so far.
    pub fn link(&mut self, links: &mut usize) -> Parsed<()> {
        *links += 1;
        self.long_links += u32::from(*links > SHORT_CHAIN);
        if self.long_links > LONG_LINK_LIMIT {
            return fail(self.next_span(), format!("the statement chains more than {LONG_LINK_LIMIT} operations"));
        }
        Ok(())
    }

    /// Moves past one byte, one literal, or one group in parentheses or brackets. False if that does not end.
    pub fn skip_item(&mut self) -> bool {
        let (mut depth, mut c) = (0_usize, *self);
        while !c.at_end() {
            match c.peek() {
                b'\'' | b'"' | HOLLERITH => match c.literal_length() {
                    Some(length) => c.position += length - 1,
                    None => return false,
                },
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            c.position += 1;
            if depth == 0 {
                self.advance(c.position - self.position);
                return true;
            }
            c.position +=
                run_length(c.onward(), |lanes| !lanes.any_of(&[b'(', b')', b'[', b']', b'\'', b'"', HOLLERITH, 0]));
        }
        false
    }

    /// From the quote that comes next to the one that closes it.
    fn literal_length(&self) -> Option<usize> {
        let (quote, mut is_escaped) = (self.peek(), false);
        let has_escapes = self.options().backslash && quote != HOLLERITH;
        let closes = |&byte: &u8| {
            let closes = !is_escaped && byte == quote;
            is_escaped = has_escapes && !is_escaped && byte == b'\\';
            closes
        };
        self.rest()[1..].iter().position(closes).map(|length| length + 2)
    }

    /// Moves past a group in parentheses, if one comes next and is closed.
    pub fn skip_parentheses(&mut self) -> bool {
        self.at("(") && self.skip_item()
    }
}
