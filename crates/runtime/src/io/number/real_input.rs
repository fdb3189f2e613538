//! Input editing of reals (F2023 13.7.2.3.2).

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, Round as Direction};

use super::{Digits, take_sign};
use crate::io::item;
use crate::io::modes::{Modes, Round};

/// Beyond this, every kind has overflowed or underflowed, whatever the digits of a field.
const LARGEST_EXPONENT: i64 = 1 << 30;

/// Stores the value of `field` in `variable`, and says whether it has one.
///
/// `places` is the `d` of the edit descriptor. List-directed input has none, and there a value needs a digit.
pub fn read(field: &[u8], places: Option<u32>, modes: &Modes, kind: u8, variable: &mut [u8]) -> bool {
    let mut rest = field.trim_ascii_start();
    let mut text = Digits::new();
    if take_sign(&mut rest) {
        text.push(b'-');
    }
    let understood = match rest.trim_ascii() {
        word @ [b'i' | b'I' | b'n' | b'N', ..] => special(word, &mut text),
        word @ [b'0', b'x' | b'X', ..] => {
            text.extend(word.iter().map(|&c| if c == modes.decimal_symbol() { b'.' } else { c }));
            true
        }
        _ => decimal(rest, places, modes, &mut text).is_some(),
    };
    let Some(bits) =
        str::from_utf8(&text).ok().filter(|_| understood).and_then(|text| convert(text, kind, modes.round))
    else {
        return false;
    };
    item::store_integer(variable, bits.cast_signed());
    true
}

fn special(word: &[u8], text: &mut Digits) -> bool {
    let word = word.to_ascii_lowercase();
    let is_nan = match &word[..] {
        b"inf" | b"infinity" => false,
        b"nan" => true,
        [b'n', b'a', b'n', b'(', payload @ .., b')'] if !payload.contains(&b')') => true,
        _ => return false,
    };
    text.extend(if is_nan { b"NaN" } else { b"inf" });
    true
}

/// Appends the digits at the start of `rest` and takes them off it.
#[inline]
fn digits(rest: &mut &[u8], blank_zero: bool, text: &mut Digits) {
    loop {
        let (run, after) = rest.split_at(rest.iter().position(|c| !c.is_ascii_digit()).unwrap_or(rest.len()));
        text.extend(run);
        let [b' ', after @ ..] = after else { return *rest = after };
        if blank_zero {
            text.push(b'0');
        }
        *rest = after;
    }
}

/// Appends an unsigned number as whole digits and an exponent.
#[inline]
fn decimal(mut rest: &[u8], places: Option<u32>, modes: &Modes, text: &mut Digits) -> Option<()> {
    let start = text.len();
    digits(&mut rest, modes.blank_zero, text);
    let mut exponent = -i64::from(places.unwrap_or(0));
    if let Some(fraction) = rest.strip_prefix(&[modes.decimal_symbol()]) {
        let whole = text.len();
        rest = fraction;
        digits(&mut rest, modes.blank_zero, text);
        exponent = -((text.len() - whole) as i64);
    }
    if text.len() == start {
        places?;
        text.push(b'0');
    }
    exponent += match rest {
        [] => -i64::from(modes.scale),
        [b'e' | b'E' | b'd' | b'D' | b'q' | b'Q', signed @ ..] => written_exponent(signed, modes.blank_zero)?,
        [b'+' | b'-', ..] => written_exponent(rest, modes.blank_zero)?,
        _ => return None,
    };
    text.push(b'e');
    text.extend(itoa::Buffer::new().format(exponent.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT)).as_bytes());
    Some(())
}

fn written_exponent(signed: &[u8], blank_zero: bool) -> Option<i64> {
    let mut rest = signed.trim_ascii_start();
    let negative = take_sign(&mut rest);
    if rest.is_empty() && !signed.ends_with(b" ") {
        return None;
    }
    let mut magnitude = 0;
    for &character in rest.iter().filter(|&&character| character != b' ' || blank_zero) {
        let digit = if character == b' ' { 0 } else { char::from(character).to_digit(10)? };
        magnitude = (magnitude * 10 + i64::from(digit)).min(LARGEST_EXPONENT);
    }
    Some(if negative { -magnitude } else { magnitude })
}

/// The bits of the correctly rounded value.
#[inline]
fn convert(text: &str, kind: u8, round: Round) -> Option<u128> {
    fn in_software<F: Float>(text: &str, direction: Direction) -> Option<u128> {
        Some(F::from_str_r(text, direction).ok()?.value.to_bits())
    }
    let direction = match round {
        Round::Up => Direction::TowardPositive,
        Round::Down => Direction::TowardNegative,
        Round::Zero => Direction::TowardZero,
        Round::Compatible => Direction::NearestTiesToAway,
        Round::Nearest | Round::ProcessorDefined => Direction::NearestTiesToEven,
    };
    // The standard library is much the faster, but has one rounding mode and no hexadecimal form.
    match (kind, direction) {
        (4, Direction::NearestTiesToEven) if let Ok(value) = text.parse::<f32>() => Some(value.to_bits().into()),
        (8, Direction::NearestTiesToEven) if let Ok(value) = text.parse::<f64>() => Some(value.to_bits().into()),
        (4, _) => in_software::<Single>(text, direction),
        (8, _) => in_software::<Double>(text, direction),
        (10, _) => in_software::<X87DoubleExtended>(text, direction),
        _ => in_software::<Quad>(text, direction),
    }
}
