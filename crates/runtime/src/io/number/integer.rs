//! Integer editing (F2023 13.7.2.2 and 13.7.2.4).

use super::{Digits, append_decimal, pad, take_sign};
use crate::io::modes::{Modes, Sign};

/// Appends `value` in decimal with at least `minimum` digits. If that is 0, zero has no digits and no sign.
#[inline]
pub fn write_signed(text: &mut Digits, value: i128, minimum: u32, modes: &Modes) {
    if value < 0 {
        text.push(b'-');
    } else if modes.sign == Sign::Plus && (value > 0 || minimum > 0) {
        text.push(b'+');
    }
    write(text, value.unsigned_abs(), 10, minimum);
}

/// Appends `magnitude` with at least `minimum` digits.
#[inline]
pub fn write(text: &mut Digits, magnitude: u128, radix: u32, minimum: u32) {
    if magnitude == 0 && minimum == 0 {
        return;
    }
    let highest = if magnitude == 0 || (radix == 10 && minimum <= 1) { 0 } else { magnitude.ilog(radix.into()) };
    pad(text, b'0', minimum.saturating_sub(highest + 1) as usize);
    if radix == 10 {
        return append_decimal(text, magnitude);
    }
    let digit = |place| b"0123456789ABCDEF"[(magnitude >> (place * radix.ilog2())) as usize % radix as usize];
    text.extend((0..=highest).rev().map(digit));
}

pub enum Fault {
    Syntax,
    Overflow,
}

/// The value of a field, for a variable of `size` bytes. Only a decimal one must leave the sign bit free.
#[inline]
pub fn read(field: &[u8], radix: u32, blank_zero: bool, size: usize) -> Result<i128, Fault> {
    let signed = field.trim_ascii_start();
    let mut digits = signed;
    let negative = take_sign(&mut digits);
    if digits.is_empty() && !signed.is_empty() {
        return Err(Fault::Syntax);
    }
    let mut magnitude = 0_u128;
    for &character in digits {
        let digit = match character {
            b' ' if blank_zero => 0,
            b' ' => continue,
            _ => char::from(character).to_digit(radix).ok_or(Fault::Syntax)?,
        };
        let shifted = magnitude.checked_mul(radix.into());
        magnitude = shifted.and_then(|shifted| shifted.checked_add(digit.into())).ok_or(Fault::Overflow)?;
    }
    let all_bits = u128::MAX >> (128 - 8 * size.clamp(1, 16));
    let largest = if radix == 10 { all_bits / 2 + u128::from(negative) } else { all_bits };
    if magnitude > largest {
        return Err(Fault::Overflow);
    }
    Ok(if negative { magnitude.wrapping_neg() } else { magnitude }.cast_signed())
}
