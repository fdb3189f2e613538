//! A position in one statement, with the means to match what stands there.
//!
//! There are no tokens: Fortran reserves no words, and in fixed form only the grammar says where a word ends.

use oxfort_source::{Diagnostic, Name, Span};

use crate::ast::{Ident, Label};
use crate::prescan::HOLLERITH;
use crate::text::{count_while, is_name_byte};
use crate::{Options, SourceForm};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

const NAME_LENGTH_LIMIT: usize = 63;
/// How deep parentheses and prefix operators may nest.
const NESTING_LIMIT: usize = 256;
/// A chain such as `a + b + c` makes a tree as deep as it is long. Links past this number count as long.
const SHORT_CHAIN: usize = 32;
/// How many long links one statement may have.
const LONG_LINK_LIMIT: usize = 20_000;

pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(span, message)))
}

/// It never rests on a blank. To try something and go back, work on a copy.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    offsets: &'a [u32],
    position: usize,
    pub options: &'a Options,
    depth: usize,
    long_links: usize,
    /// The one position at which a parenthesis may begin an implied DO.
    pub implied_do_at: Option<usize>,
}

impl<'a> Cursor<'a> {
    /// `bytes` is not empty.
    pub fn new(bytes: &'a [u8], offsets: &'a [u32], options: &'a Options) -> Cursor<'a> {
        Cursor { bytes, offsets, position: 0, options, depth: 0, long_links: 0, implied_do_at: None }
    }

    pub fn is_fixed_form(&self) -> bool {
        self.options.form == SourceForm::Fixed
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    pub fn at_end(&self) -> bool {
        self.position == self.bytes.len()
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.bytes.get(self.position).copied().unwrap_or(0)
    }

    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.position += usize::from(self.peek() == b' ');
    }

    /// From `start` to the last byte that was taken.
    pub fn span_from(&self, start: usize) -> Span {
        let taken = self.bytes[..self.position].trim_ascii_end().len();
        let start = start.min(self.bytes.len() - 1);
        Span::new(self.offsets[start], self.offsets[taken.max(start + 1) - 1] + 1)
    }

    /// The whole statement.
    pub fn statement_span(&self) -> Span {
        Cursor { position: self.bytes.len(), ..*self }.span_from(0)
    }

    /// The word or the byte that comes next.
    pub fn next_span(&self) -> Span {
        Cursor { position: self.position + count_while(self.rest(), is_name_byte), ..*self }.span_from(self.position)
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        if self.at_end() {
            return fail(self.next_span(), format!("expected {what}, but the statement ends"));
        }
        let length = count_while(self.rest(), is_name_byte).clamp(1, NAME_LENGTH_LIMIT);
        fail(
            self.next_span(),
            format!("expected {what}, but found `{}`", String::from_utf8_lossy(&self.rest()[..length])),
        )
    }

    pub fn at(&self, symbol: &str) -> bool {
        self.rest().starts_with(symbol.as_bytes())
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    /// Takes an `=` that does not begin `==` or `=>`.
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
        let byte_at = |position: usize| self.bytes.get(position).copied().unwrap_or(0);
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
        if self.keyword(pattern) {
            Ok(())
        } else {
            self.expected(&format!("`{}`", pattern.trim_end_matches(['(', '#'])))
        }
    }

    /// Takes the first pattern of `table` that matches, and gives its value.
    pub fn one_of<T: Clone>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(pattern, _)| self.keyword(pattern)).map(|(_, value)| value.clone())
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
            self.advance(count_while(self.rest(), is_name_byte));
        }
        found
    }

    /// Takes `length` bytes, which are ASCII.
    pub fn take(&mut self, length: usize) -> Name {
        let word = Name::new(std::str::from_utf8(&self.rest()[..length]).unwrap_or_default());
        self.advance(length);
        word
    }

    pub fn name(&mut self) -> Parsed<Ident> {
        if !self.at_name() {
            return self.expected("a name");
        }
        let start = self.position;
        let name = self.take(count_while(self.rest(), is_name_byte));
        let span = self.span_from(start);
        if name.len() > NAME_LENGTH_LIMIT {
            return fail(span, format!("a name has at most {NAME_LENGTH_LIMIT} characters"));
        }
        Ok(Ident { name, span })
    }

    pub fn optional_name(&mut self) -> Parsed<Option<Ident>> {
        self.parse_if(self.at_name(), Cursor::name)
    }

    /// Takes a name and the separator after it, if both are there: `kind =`, `static :`, `local =>`.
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
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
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
        self.long_links += usize::from(*links > SHORT_CHAIN);
        if self.long_links > LONG_LINK_LIMIT {
            return fail(self.next_span(), format!("the statement chains more than {LONG_LINK_LIMIT} operations"));
        }
        Ok(())
    }

    /// Moves past one byte, one literal, or one group in parentheses or brackets. False if that does not end.
    pub fn skip_item(&mut self) -> bool {
        let (mut depth, mut quote, mut escaped) = (0_usize, None, false);
        for (index, &byte) in self.rest().iter().enumerate() {
            match (quote, byte) {
                _ if std::mem::take(&mut escaped) => {}
                (Some(open), b'\\') => escaped = self.options.backslash && open != HOLLERITH,
                (Some(open), _) => quote = quote.filter(|_| byte != open),
                (None, b'\'' | b'"' | HOLLERITH) => quote = Some(byte),
                (None, b'(' | b'[') => depth += 1,
                (None, b')' | b']') => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 && quote.is_none() {
                self.advance(index + 1);
                return true;
            }
        }
        false
    }

    /// Moves past a group in parentheses, if one comes next and is closed.
    pub fn skip_parentheses(&mut self) -> bool {
        self.at("(") && self.skip_item()
    }
}
