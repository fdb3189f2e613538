//! List-directed input.

use crate::io::error::{Code, Result};
use crate::io::item::{self, Category, Type};
use crate::io::modes::Modes;
use crate::io::number::integer::{self, Fault};
use crate::io::number::{self, real_input};
use crate::io::record::Text;
use crate::io::unit::{Current, Unit};

const LARGEST_REPEAT: u64 = 200_000_000;

/// Splits the input into values, and keeps one that is repeated.
#[derive(Default)]
pub struct Scanner {
    /// There `!` starts a comment.
    pub in_namelist: bool,
    /// Whether the next separator only ends the last value. Otherwise it stands for a null value.
    pub after_value: bool,
    /// How many more times `token` is to be used.
    pub repeats: u64,
    token: Token,
    text: Text,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Token {
    #[default]
    Null,
    Bare,
    Quoted,
    /// The text holds both parts, and the second starts here.
    Complex(usize),
}

pub fn is_blank(character: u8) -> bool {
    matches!(character, b' ' | b'\t' | b'\r' | b'\n')
}

impl Scanner {
    /// Gives the next character of the current record that is not blank, without passing it.
    #[inline]
    pub fn peek_in_record(&self, unit: &mut Unit) -> Option<u8> {
        let record = &mut unit.record;
        record.position += record.rest().iter().position(|&c| !is_blank(c)).unwrap_or(record.rest().len());
        record.rest().first().copied().filter(|&c| !(self.in_namelist && c == b'!'))
    }

    /// Gives the next character that is not blank, in whichever record, without passing it.
    #[inline]
    pub fn peek(&self, unit: &mut Unit) -> Result<u8> {
        loop {
            unit.enter_input()?;
            unit.drop_byte_order_mark();
            if let Some(character) = self.peek_in_record(unit) {
                return Ok(character);
            }
            unit.skip_record()?;
        }
    }

    /// Passes the separator after the last value, if the current record has it.
    pub fn close_value(&mut self, unit: &mut Unit, modes: &Modes) {
        if unit.current != Current::None && self.peek_in_record(unit) == Some(modes.separator()) && self.after_value {
            unit.record.position += 1;
            self.after_value = false;
        }
    }

    /// Gives the first character of the next value, after passing the separator of the last.
    #[inline]
    pub fn peek_value(&mut self, unit: &mut Unit, modes: &Modes) -> Result<u8> {
        let character = self.peek(unit)?;
        if std::mem::take(&mut self.after_value)
            && (character == modes.separator() || self.in_namelist && character == b';')
        {
            unit.record.position += 1;
            return self.peek(unit);
        }
        Ok(character)
    }

    /// Takes the value at the position, for a variable of this category. Says whether it has the form of one.
    #[inline]
    pub fn scan(&mut self, unit: &mut Unit, modes: &Modes, category: Category) -> Result<bool> {
        let record = &mut unit.record;
        (self.token, self.repeats) = (Token::Null, 1);
        if record.rest().first() == Some(&modes.separator()) {
            record.position += 1;
            return Ok(true);
        }
        self.after_value = true;
        let digits = record.rest().iter().take_while(|c| c.is_ascii_digit()).count();
        if digits > 0 && record.rest().get(digits) == Some(&b'*') {
            match integer::read(&record.rest()[..digits], 10, false, 8).map(|count| count as u64) {
                Ok(0) => return Code::BadValue.fail("Zero repeat count in list input"),
                Ok(count @ ..=LARGEST_REPEAT) => self.repeats = count,
                _ => return Code::BadValue.fail("Repeat count overflow in list input"),
            }
            record.position += digits + 1;
        }
        self.text.clear();
        match record.rest().first().copied() {
            Some(quote @ (b'\'' | b'"')) => self.quoted(unit, quote)?,
            Some(b'(') if category != Category::Character => {
                if !self.complex(unit, modes)? {
                    return Ok(false);
                }
            }
            _ => {
                self.bare(unit, self.value_end(modes));
                self.token = if self.text.len() == 0 { Token::Null } else { Token::Bare };
                return Ok(true);
            }
        }
        Ok(unit.record.rest().first().copied().is_none_or(self.value_end(modes)))
    }

    /// Which characters end a value. As in gfortran, a semicolon in a namelist does so in either decimal mode.
    #[inline]
    fn value_end(&self, modes: &Modes) -> impl Fn(u8) -> bool + use<> {
        let (separator, in_namelist) = (modes.separator(), self.in_namelist);
        move |c| is_blank(c) || c == separator || c == b'/' || (in_namelist && matches!(c, b';' | b'!' | b'&' | b'$'))
    }

    #[inline]
    fn bare(&mut self, unit: &mut Unit, ends: impl Fn(u8) -> bool) {
        let record = &mut unit.record;
        let start = record.position;
        record.position += record.rest().iter().position(|&c| ends(c)).unwrap_or(record.rest().len());
        self.text.extend(&record.text, start..record.position);
    }

    fn quoted(&mut self, unit: &mut Unit, quote: u8) -> Result {
        self.token = Token::Quoted;
        unit.record.position += 1;
        loop {
            self.bare(unit, |c| c == quote);
            match unit.record.rest() {
                [] => {
                    unit.skip_record()?;
                    unit.enter_input()?;
                }
                [_, next, ..] if *next == quote => {
                    self.text.push(quote.into());
                    unit.record.position += 2;
                }
                _ => {
                    unit.record.position += 1;
                    return Ok(());
                }
            }
        }
    }

    fn complex(&mut self, unit: &mut Unit, modes: &Modes) -> Result<bool> {
        unit.record.position += 1;
        for closer in [modes.separator(), b')'] {
            self.token = Token::Complex(self.text.len());
            self.peek(unit)?;
            self.bare(unit, |c| is_blank(c) || c == closer || c == b'(');
            if unit.record.rest().starts_with(b"(") {
                // The parentheses of NaN(...).
                self.bare(unit, |c| c == b')');
                self.text.push(b')'.into());
                unit.record.position += 1;
            }
            if self.peek(unit)? != closer {
                return Ok(false);
            }
            unit.record.position += 1;
        }
        Ok(true)
    }

    pub fn is_null(&self) -> bool {
        self.token == Token::Null
    }

    /// Uses the value once. A null value leaves the variable as it is.
    #[inline]
    pub fn assign(&mut self, variable: &mut [u8], ty: Type, modes: &Modes) -> std::result::Result<(), Fault> {
        self.repeats -= 1;
        let text = &self.text.bytes[..];
        let modes = &Modes { scale: 0, blank_zero: false, ..*modes };
        let real = |text, variable| real_input::read(text, None, modes, ty.kind, variable).then_some(());
        match (self.token, ty.category) {
            (Token::Null, _) => {}
            (Token::Bare, Category::Real) => real(text, variable).ok_or(Fault::Syntax)?,
            (Token::Bare, Category::Integer) => {
                item::store_integer(variable, integer::read(text, 10, false, variable.len())?);
            }
            (Token::Bare, Category::Logical) => {
                item::store_integer(variable, number::logical(text).ok_or(Fault::Syntax)?.into());
            }
            (Token::Bare | Token::Quoted, Category::Character) => self.text.assign_to(0..text.len(), variable, ty.kind),
            (Token::Complex(middle), Category::Complex) => {
                let (first, second) = variable.split_at_mut(variable.len() / 2);
                real(&text[..middle], first).and_then(|()| real(&text[middle..], second)).ok_or(Fault::Syntax)?;
            }
            _ => return Err(Fault::Syntax),
        }
        Ok(())
    }

    /// Reads item number `item` of a list-directed statement. After a slash, every item stays as it is.
    #[inline]
    pub fn read(&mut self, unit: &mut Unit, modes: &Modes, variable: &mut [u8], ty: Type, item: u64) -> Result {
        if self.repeats == 0 {
            if self.peek_value(unit, modes)? == b'/' {
                return Ok(());
            }
            if !self.scan(unit, modes, ty.category)? {
                return complain(Fault::Syntax, ty, item);
            }
        }
        self.assign(variable, ty, modes).or_else(|fault| complain(fault, ty, item))
    }

    /// Readies the scanner for another statement.
    pub fn reset(&mut self) {
        (self.in_namelist, self.after_value, self.repeats) = (false, false, 0);
    }
}

fn complain(fault: Fault, ty: Type, item: u64) -> Result {
    Code::BadValue.fail(match (fault, ty.category) {
        (Fault::Overflow, _) => format!("Integer overflow while reading item {item}"),
        (_, Category::Integer) => format!("Bad integer for item {item} in list input"),
        (_, Category::Real) => format!("Bad real number in item {item} of list input"),
        (_, Category::Complex) => format!("Bad complex value in item {item} of list input"),
        (_, Category::Logical) => format!("Bad logical value while reading item {item}"),
        _ => format!("Invalid string input in item {item}"),
    })
}
