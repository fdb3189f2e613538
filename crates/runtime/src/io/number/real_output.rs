//! Output editing of reals (F2023 13.7.2.3 and 13.7.5.2).

use oxfort_io_common::format::{RealEdit, RealForm};

use super::decimal::{Binary, Decimal, Real, Rest};
use super::{Digits, integer, pad};
use crate::io::error::{Code, Result};
use crate::io::modes::{LeadingZero, Modes, Round, Sign};

/// Writes numbers into `text`, which starts empty, without their leading blanks. The caller puts that at the right of
/// the field, or asterisks if it is too long.
pub struct Editor<'a> {
    pub text: &'a mut Digits,
    pub modes: &'a Modes,
}

/// The width, digits and exponent digits that list-directed output and G0 use.
pub fn defaults(kind: u8) -> (u32, u32, u32) {
    match kind {
        4 => (16, 9, 2),
        8 => (25, 17, 3),
        10 => (30, 21, 4),
        _ => (45, 36, 4),
    }
}

impl Editor<'_> {
    /// F, E, D, EN, ES and EX.
    pub fn edit(&mut self, bytes: &[u8], kind: u8, edit: RealEdit) -> Result {
        let Some(value) = self.finite(bytes, kind, edit.width) else { return Ok(()) };
        let (digits, round) = (edit.digits, self.modes.round);
        match edit.form {
            RealForm::F => {
                let mut decimal = value.fixed(i64::from(digits) + i64::from(self.modes.scale), round);
                decimal.point = decimal.point.saturating_add(self.modes.scale);
                self.fixed(&decimal, digits, edit.width, edit.width != 0);
            }
            RealForm::E | RealForm::D => self.scaled(value, edit)?,
            RealForm::Es => self.exponential(&value.significant(digits + 1, round), 1, digits, edit),
            RealForm::En => {
                let whole =
                    |decimal: &Decimal| if decimal.is_zero() { 1 } else { (decimal.point - 1).rem_euclid(3) + 1 };
                let count = whole(&value.significant(1, Round::Zero)).unsigned_abs() + digits;
                let decimal = value.significant(count, round);
                self.exponential(&decimal, whole(&decimal), digits, edit);
            }
            RealForm::Ex => self.hexadecimal(value, edit),
        }
        Ok(())
    }

    /// G, given as the E that it falls back on.
    pub fn general(&mut self, bytes: &[u8], kind: u8, edit: RealEdit) -> Result {
        let Some(value) = self.finite(bytes, kind, edit.width) else { return Ok(()) };
        if edit.digits == 0 {
            return self.scaled(value, edit);
        }
        let decimal = value.significant(edit.digits, self.modes.round);
        if self.fixed_if_in_range(&decimal, edit) {
            Ok(())
        } else if self.modes.scale == 0 {
            self.exponential(&decimal, 0, edit.digits, edit);
            Ok(())
        } else {
            self.scaled(value, edit)
        }
    }

    /// List-directed output. A part of a complex value has no blanks, and one more digit before an exponent.
    pub fn list_directed(&mut self, bytes: &[u8], kind: u8, is_part: bool) {
        let (width, digits, exponent) = defaults(kind);
        let edit =
            RealEdit { form: RealForm::E, width: if is_part { 0 } else { width }, digits, exponent: Some(exponent) };
        let Some(value) = self.finite(bytes, kind, edit.width) else { return };
        let decimal = value.significant(digits, self.modes.round);
        if self.fixed_if_in_range(&decimal, edit) {
        } else if is_part {
            self.exponential(&value.significant(digits + 1, self.modes.round), 1, digits, edit);
        } else {
            self.exponential(&decimal, 1, digits - 1, edit);
        }
    }

    /// Writes the sign of a finite value and gives it, or writes all of any other.
    #[inline]
    fn finite(&mut self, bytes: &[u8], kind: u8, width: u32) -> Option<Binary> {
        let plus = self.modes.sign == Sign::Plus;
        match Real::load(bytes, kind) {
            Real::Finite(value) => {
                if value.negative || plus {
                    self.text.push(if value.negative { b'-' } else { b'+' });
                }
                return Some(value);
            }
            Real::Nan => self.text.extend(b"NaN"),
            Real::Infinite { negative } => {
                if negative || (plus && width != 3) {
                    self.text.push(if negative { b'-' } else { b'+' });
                }
                let long = width as usize >= self.text.len() + 8;
                self.text.extend(if long { &b"Infinity"[..] } else { b"Inf" });
            }
        }
        None
    }

    /// Writes the optional zero before the decimal symbol, if it is wanted and fits along with `rest` characters.
    fn leading_zero(&mut self, rest: usize, width: u32, by_default: bool) {
        let wanted = match self.modes.leading_zero {
            LeadingZero::Print => true,
            LeadingZero::Suppress => false,
            LeadingZero::ProcessorDefined => by_default && (width == 0 || self.text.len() + rest < width as usize),
        };
        if wanted {
            self.text.push(b'0');
        }
    }

    #[inline]
    fn fixed(&mut self, decimal: &Decimal, places: u32, width: u32, leading_zero: bool) {
        let point = if decimal.is_zero() { 0 } else { decimal.point };
        if width != 0 && point > width as i32 {
            return pad(self.text, b'*', width as usize);
        }
        if point > 0 {
            decimal.append_to(self.text, 0, point as usize);
        } else if places == 0 {
            self.text.push(b'0');
        } else {
            self.leading_zero(places as usize + 1, width, leading_zero);
        }
        self.text.push(self.modes.decimal_symbol());
        decimal.append_to(self.text, point, places as usize);
    }

    /// The F form of G editing, with blanks in place of the exponent. Says whether the value is one that has it.
    fn fixed_if_in_range(&mut self, decimal: &Decimal, edit: RealEdit) -> bool {
        let whole = if decimal.is_zero() { Ok(1) } else { u32::try_from(decimal.point) };
        let Some(places) = whole.ok().and_then(|whole| edit.digits.checked_sub(whole)) else { return false };
        let blanks = match edit.exponent {
            _ if edit.width == 0 => 0,
            None | Some(0) => 4,
            Some(digits) => digits + 2,
        };
        self.fixed(decimal, places, edit.width.saturating_sub(blanks), true);
        // What does not fit fills the whole field with asterisks (13.7.2.1).
        pad(self.text, if self.text.ends_with(b"*") { b'*' } else { b' ' }, blanks as usize);
        true
    }

    /// E and D, whose digits the scale factor moves about the decimal symbol.
    fn scaled(&mut self, value: Binary, edit: RealEdit) -> Result {
        let (scale, digits) = (self.modes.scale, i64::from(edit.digits));
        if digits == 0 && scale == 0 {
            return Code::Format.fail("Precision not greater than zero in format specifier 'E' or 'D'");
        }
        if !(1 - digits..digits + 2).contains(&scale.into()) {
            return Code::Format.fail("Scale factor out of range in format specifier 'E' or 'D'");
        }
        let count = digits + i64::from(scale.min(1));
        let decimal = value.significant(count as u32, self.modes.round);
        self.exponential(&decimal, scale, (count - i64::from(scale)) as u32, edit);
        Ok(())
    }

    /// Writes `whole` digits, the decimal symbol, `places` digits and the exponent.
    #[inline]
    fn exponential(&mut self, decimal: &Decimal, whole: i32, places: u32, edit: RealEdit) {
        let exponent = if decimal.is_zero() { 0 } else { decimal.point - whole };
        if whole > 0 {
            decimal.append_to(self.text, 0, whole as usize);
        } else {
            let exponent_digits = match edit.exponent {
                Some(0) => exponent.unsigned_abs().checked_ilog10().unwrap_or(0) + 1,
                digits => digits.unwrap_or(2),
            };
            self.leading_zero(places as usize + exponent_digits as usize + 3, edit.width, true);
        }
        self.text.push(self.modes.decimal_symbol());
        decimal.append_to(self.text, whole, places as usize);
        let letter = if edit.form == RealForm::D { b'D' } else { b'E' };
        self.exponent(letter, exponent, edit.exponent.or((edit.width == 0).then_some(0)), edit.width);
    }

    fn exponent(&mut self, letter: u8, exponent: i32, digits: Option<u32>, width: u32) {
        let magnitude = exponent.unsigned_abs();
        let needed = magnitude.checked_ilog10().unwrap_or(0) + 1;
        if digits != Some(0) && needed > digits.unwrap_or(3) {
            self.text.clear();
            return pad(self.text, b'*', width.max(1) as usize);
        }
        if digits.is_some() || needed < 3 {
            self.text.push(letter);
        }
        self.text.push(if exponent < 0 { b'-' } else { b'+' });
        pad(self.text, b'0', digits.unwrap_or(2).saturating_sub(needed) as usize);
        super::append_decimal(self.text, magnitude.into());
    }

    /// EX, with 1 as the first digit of every value but zero.
    fn hexadecimal(&mut self, value: Binary, edit: RealEdit) {
        const PLACES: u32 = 28;
        let top_bit = value.mantissa.checked_ilog2();
        let mut exponent = top_bit.map_or(0, |top_bit| value.exponent + top_bit as i32);
        let mut mantissa = value.mantissa << (4 * PLACES - top_bit.unwrap_or(0));
        let places = if edit.digits > 0 { edit.digits } else { PLACES.saturating_sub(mantissa.trailing_zeros() / 4) };
        let kept = places.min(PLACES);
        let dropped = 4 * (PLACES - kept);
        if dropped > 0 {
            let rest =
                Rest { half: mantissa >> (dropped - 1) & 1 == 1, sticky: mantissa.trailing_zeros() < dropped - 1 };
            mantissa >>= dropped;
            mantissa += u128::from(rest.rounds_up(self.modes.round, value.negative, mantissa & 1 == 1));
        }
        if mantissa >> (4 * kept) > 1 {
            (mantissa, exponent) = (mantissa >> 1, exponent + 1);
        }
        self.text.extend(b"0X");
        integer::write(self.text, mantissa, 16, kept + 1);
        self.text.insert(self.text.len() - kept as usize, self.modes.decimal_symbol());
        pad(self.text, b'0', (places - kept) as usize);
        self.exponent(b'P', exponent, edit.exponent.or(Some(0)), edit.width);
    }
}
