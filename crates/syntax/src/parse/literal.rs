//! Literal constants.

use smol_str::SmolStr;

use super::cursor::{Cursor, Parsed, fail};
use crate::ast::{Expr, ExprKind, Quoted};
use crate::prescan::HOLLERITH;
use crate::text::count_while;

pub(super) fn is_quote(byte: u8) -> bool {
    byte == b'\'' || byte == b'"'
}

/// The length of `.word.`, if `bytes` begins with that.
pub(super) fn dotted_length(bytes: &[u8]) -> Option<usize> {
    let letters = count_while(bytes.strip_prefix(b".")?, |byte| byte.is_ascii_lowercase());
    (letters > 0 && bytes.get(letters + 1) == Some(&b'.')).then_some(letters + 2)
}

/// Parses a literal other than a complex one, if one comes next.
pub(super) fn literal(c: &mut Cursor) -> Parsed<Option<ExprKind>> {
    let rest = c.rest();
    let word = &rest[..c.word_length()];
    if rest.get(word.len()).copied().is_some_and(is_quote) {
        return quoted(c, word);
    }
    match rest {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(c).map(Some),
        [b'.', ..] => {
            let Some((word, value)) = [(".true.", true), (".false.", false)].into_iter().find(|(word, _)| c.at(word))
            else {
                return Ok(None);
            };
            c.advance(word.len());
            Ok(Some(ExprKind::Logical { value, kind: kind_suffix(c)? }))
        }
        _ => Ok(None),
    }
}

/// Digits alone, where a letter after them belongs to what follows, as in `real*8d1` or `character*4e`.
pub(super) fn digits(c: &mut Cursor) -> Parsed<Expr> {
    let (start, length) = (c.position(), c.digit_count());
    if length == 0 {
        return c.expected("a number");
    }
    Ok(Expr { kind: ExprKind::Integer { digits: c.take(length).into(), kind: None }, span: c.span_from(start) })
}

fn kind_suffix(c: &mut Cursor) -> Parsed<Option<Box<Expr>>> {
    c.after("_", |c| if c.at_name() { c.name().map(Expr::from) } else { digits(c) }.map(Box::new))
}

fn number(c: &mut Cursor) -> Parsed<ExprKind> {
    let rest = c.rest();
    let digits_from = |start: usize| start + count_while(&rest[start..], |byte| byte.is_ascii_digit());
    let whole = digits_from(0);
    if let [b'h', HOLLERITH, text @ ..] = &rest[whole..] {
        let length = c.take(whole).parse().unwrap_or(0).min(text.len());
        c.advance((length + 3).min(c.rest().len()));
        return Ok(ExprKind::Hollerith(text[..length].to_vec()));
    }
    let mut end = whole;
    // The dot of `1.eq.2` belongs to the operator.
    if rest.get(end) == Some(&b'.') && dotted_length(&rest[end..]).is_none() {
        end = digits_from(end + 1);
    }
    end = match rest[end..] {
        [b'e' | b'd' | b'q', b'0'..=b'9', ..] => digits_from(end + 1),
        [b'e' | b'd' | b'q', b'+' | b'-', b'0'..=b'9', ..] => digits_from(end + 2),
        _ => end,
    };
    let text = c.take(end).into();
    let kind = kind_suffix(c)?;
    Ok(if end == whole { ExprKind::Integer { digits: text, kind } } else { ExprKind::Real { text, kind } })
}

fn boz_radix(letter: &[u8]) -> Option<u32> {
    match letter {
        b"b" => Some(2),
        b"o" => Some(8),
        b"z" | b"x" => Some(16),
        _ => None,
    }
}

/// A literal in quotes, with the word before it.
fn quoted(c: &mut Cursor, prefix: &[u8]) -> Parsed<Option<ExprKind>> {
    let start = c.position();
    let kind = match prefix {
        [kind @ .., b'_'] if !kind.is_empty() => {
            let name = c.take(kind.len());
            let is_number = kind.iter().all(u8::is_ascii_digit);
            let kind = if is_number {
                ExprKind::Integer { digits: name.into(), kind: None }
            } else {
                ExprKind::Name(name.into())
            };
            let span = c.span_from(start);
            c.advance(1);
            Some(Box::new(Expr { kind, span }))
        }
        [] => None,
        _ if boz_radix(prefix).is_some() => {
            c.advance(1);
            None
        }
        _ => return Ok(None),
    };
    let mut escapes = Vec::new();
    let value = string(c, &mut escapes)?;
    let suffix = &c.rest()[..c.word_length()];
    let (radix, standard) = match (boz_radix(prefix), boz_radix(suffix)) {
        (Some(radix), _) => (radix, prefix != b"x"),
        (None, Some(radix)) if prefix.is_empty() => {
            c.advance(1);
            (radix, false)
        }
        _ => return Ok(Some(ExprKind::Character { value: Box::new(Quoted { bytes: value, escapes }), kind })),
    };
    let span = c.span_from(start);
    if !standard && !c.options().nonstandard_boz {
        let error = oxfort_source::Diagnostic::error(span, "a BOZ literal begins with `b`, `o` or `z`");
        return Err(error.with_help("`-fallow-invalid-boz` accepts this form").into());
    }
    if value.is_empty() || !value.iter().all(|&digit| char::from(digit).is_digit(radix)) {
        return fail(span, format!("this literal needs digits of base {radix}"));
    }
    Ok(Some(ExprKind::Boz { radix, digits: SmolStr::from(String::from_utf8_lossy(&value).to_ascii_lowercase()) }))
}

fn string(c: &mut Cursor, escapes: &mut Vec<(usize, u32)>) -> Parsed<Vec<u8>> {
    let (quote, all) = (c.peek(), c.rest());
    let (mut value, mut rest) = (Vec::new(), &all[1..]);
    loop {
        rest = match rest {
            [] => return fail(c.next_span(), "this character literal has no closing quote"),
            [first, second, rest @ ..] if *first == quote && *second == quote => {
                value.push(quote);
                rest
            }
            [first, rest @ ..] if *first == quote => {
                c.advance(all.len() - rest.len());
                return Ok(value);
            }
            [b'\\', letter, rest @ ..] if c.options().backslash => escape(*letter, rest, &mut value, escapes),
            [byte, rest @ ..] => {
                value.push(*byte);
                rest
            }
        };
    }
}

/// Adds what a backslash and `letter` stand for, and returns what is left of `rest`.
fn escape<'a>(letter: u8, rest: &'a [u8], value: &mut Vec<u8>, escapes: &mut Vec<(usize, u32)>) -> &'a [u8] {
    let width = match letter {
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        _ => 0,
    };
    if let Some(digits) = rest.get(..width).filter(|digits| width > 0 && digits.iter().all(u8::is_ascii_hexdigit)) {
        let code = digits.iter().filter_map(|&digit| char::from(digit).to_digit(16)).fold(0, |code, it| code << 4 | it);
        escapes.push((value.len(), code));
        value.push(code as u8);
        return &rest[width..];
    }
    match b"abfnrtv0\\'\"".iter().position(|&known| known == letter) {
        Some(index) => value.push(b"\x07\x08\x0c\n\r\t\x0b\0\\'\""[index]),
        None => value.extend([b'\\', letter]),
    }
    rest
}
