//! Exact conversion of binary reals of every kind to a chosen number of decimal digits.

use smallvec::SmallVec;

use super::{Digits, append_decimal, pad};
use crate::io::item;
use crate::io::modes::Round;

pub enum Real {
    Finite(Binary),
    Infinite { negative: bool },
    Nan,
}

/// The value `mantissa * 2^exponent`.
#[derive(Clone, Copy)]
pub struct Binary {
    pub negative: bool,
    pub mantissa: u128,
    pub exponent: i32,
}

impl Real {
    #[inline]
    pub fn load(bytes: &[u8], kind: u8) -> Self {
        // Kind 10 alone stores the leading bit of its mantissa.
        let (fraction_bits, stored_bits, exponent_bits) = match kind {
            4 => (23, 23, 8),
            8 => (52, 52, 11),
            10 => (63, 64, 15),
            _ => (112, 112, 15),
        };
        let bits = item::load_bits(bytes);
        let negative = bits >> (stored_bits + exponent_bits) & 1 == 1;
        let highest = (1 << exponent_bits) - 1;
        let biased = (bits >> stored_bits) as i32 & highest;
        let fraction = bits & ((1 << fraction_bits) - 1);
        if biased == highest {
            return if fraction == 0 { Self::Infinite { negative } } else { Self::Nan };
        }
        let mantissa = fraction | u128::from(biased != 0) << fraction_bits;
        Self::Finite(Binary { negative, mantissa, exponent: biased.max(1) - highest / 2 - fraction_bits })
    }
}

/// The value `0.digits * 10^point`. The first digit is not 0, so zero has none.
#[derive(Default)]
pub struct Decimal {
    digits: Digits,
    pub point: i32,
}

impl Decimal {
    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// Appends `count` digits from index `from` on. Those before the first and after the last are zeros.
    #[inline]
    pub fn append_to(&self, text: &mut Digits, from: i32, count: usize) {
        let leading = count.min(from.min(0).unsigned_abs() as usize);
        let own = self.digits.get(from.max(0) as usize..).unwrap_or_default();
        let own = &own[..own.len().min(count - leading)];
        pad(text, b'0', leading);
        text.extend(own);
        pad(text, b'0', count - leading - own.len());
    }

    fn increment(&mut self) {
        while self.digits.last() == Some(&b'9') {
            self.digits.pop();
        }
        match self.digits.last_mut() {
            Some(last) => *last += 1,
            None => {
                self.digits.push(b'1');
                self.point += 1;
            }
        }
    }
}

/// What truncation has dropped, in units of the last place kept.
#[derive(Clone, Copy)]
pub struct Rest {
    /// At least one half.
    pub half: bool,
    /// Neither zero nor exactly one half.
    pub sticky: bool,
}

impl Rest {
    pub fn rounds_up(self, mode: Round, negative: bool, odd: bool) -> bool {
        match mode {
            Round::Zero => false,
            Round::Up => !negative && (self.half || self.sticky),
            Round::Down => negative && (self.half || self.sticky),
            Round::Compatible => self.half,
            Round::Nearest | Round::ProcessorDefined => self.half && (self.sticky || odd),
        }
    }
}

/// The powers of five that fit 128 bits.
const FIVES: [u128; 56] = {
    let mut powers = [1; 56];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 5;
        index += 1;
    }
    powers
};

/// No value of any kind has a digit further right than this.
const MOST_PLACES: i64 = 16_500;

impl Binary {
    /// Rounded to `places` digits after the decimal point.
    pub fn fixed(self, places: i64, mode: Round) -> Decimal {
        let mut decimal = Decimal::default();
        if self.mantissa != 0 {
            let rest = self.truncate(places, &mut decimal);
            self.round(&mut decimal, rest, mode);
        }
        decimal
    }

    /// Rounded to `count` significant digits, which is at least 1.
    pub fn significant(self, count: u32, mode: Round) -> Decimal {
        let mut decimal = Decimal::default();
        if self.mantissa != 0 {
            // The factor is log10(2) * 2^32. The estimate is the place of the point, or one less.
            let top_bit = i64::from(self.exponent) + i64::from(self.mantissa.ilog2());
            let estimate = ((top_bit * 1_292_913_986) >> 32) + 1;
            let mut rest = self.truncate(i64::from(count) - estimate, &mut decimal);
            if decimal.digits.len() > count as usize
                && let Some(extra) = decimal.digits.pop()
            {
                rest = Rest { half: extra >= b'5', sticky: rest.half || rest.sticky || !matches!(extra, b'0' | b'5') };
            }
            self.round(&mut decimal, rest, mode);
        }
        decimal
    }

    fn round(self, decimal: &mut Decimal, rest: Rest, mode: Round) {
        if rest.rounds_up(mode, self.negative, decimal.digits.last().is_some_and(|digit| digit % 2 == 1)) {
            decimal.increment();
        }
    }

    /// Gives `decimal` the digits up to `places` after the point.
    #[inline]
    fn truncate(self, places: i64, decimal: &mut Decimal) -> Rest {
        let fives = places.clamp(-MOST_PLACES, MOST_PLACES) as i32;
        // One more factor of two keeps the half.
        let twos = self.exponent + fives + 1;
        let rest = match scale_small(self.mantissa, fives, twos) {
            Some((doubled, sticky)) => {
                if doubled > 1 {
                    append_decimal(&mut decimal.digits, doubled >> 1);
                }
                Rest { half: doubled & 1 == 1, sticky }
            }
            None => scale_large(self.mantissa, fives, twos, &mut decimal.digits),
        };
        decimal.point = decimal.digits.len() as i32 - fives;
        rest
    }
}

/// The whole part of `value * 5^fives * 2^twos` and whether there is more, if 128 bits are enough to find them.
#[inline]
fn scale_small(mut value: u128, fives: i32, twos: i32) -> Option<(u128, bool)> {
    let power = *FIVES.get(fives.unsigned_abs() as usize)?;
    let shift = twos.unsigned_abs();
    let mut sticky = false;
    if fives >= 0 {
        value = value.checked_mul(power)?;
    }
    if twos >= 0 {
        value = (shift <= value.leading_zeros()).then(|| value << shift)?;
    } else {
        sticky = value.trailing_zeros() < shift;
        value = value.unbounded_shr(shift);
    }
    if fives < 0 {
        sticky |= !value.is_multiple_of(power);
        value /= power;
    }
    Some((value, sticky))
}

/// Appends the digits of half of `value * 5^fives * 2^twos`.
fn scale_large(value: u128, fives: i32, twos: i32, digits: &mut Digits) -> Rest {
    const FIVES_IN_LIMB: u32 = 27;
    const TENS_IN_LIMB: usize = 19;
    // The factors that make up `base^count`, each of which fits a limb.
    let factors = |base: u64, most: u32, count: i32| {
        let count = count.max(0).unsigned_abs();
        (0..count).step_by(most as usize).map(move |done| base.pow(most.min(count - done)))
    };
    let mut number = Natural(SmallVec::inline([value as u64, (value >> 64) as u64]));
    factors(5, FIVES_IN_LIMB, fives).for_each(|factor| number.multiply(factor));
    number.shift_left(twos.max(0).unsigned_abs());
    let mut sticky = number.shift_right(twos.min(0).unsigned_abs());
    factors(5, FIVES_IN_LIMB, -fives).for_each(|factor| sticky |= number.divide(factor) != 0);
    let half = number.shift_right(1);

    let mut groups = SmallVec::<u64, 4>::new();
    while !number.0.is_empty() {
        groups.push(number.divide(10_u64.pow(TENS_IN_LIMB as u32)));
    }
    for (index, &group) in groups.iter().rev().enumerate() {
        if index > 0 {
            pad(digits, b'0', TENS_IN_LIMB - 1 - group.checked_ilog10().unwrap_or(0) as usize);
        }
        append_decimal(digits, group.into());
    }
    Rest { half, sticky }
}

/// A number in 64-bit limbs, lowest first. It stays on the stack for any value of kind 8.
struct Natural(SmallVec<u64, 20>);

impl Natural {
    fn trim(&mut self) {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    fn multiply(&mut self, factor: u64) {
        let mut carry = 0;
        for limb in &mut self.0 {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        self.0.push(carry);
        self.trim();
    }

    /// Gives the remainder.
    fn divide(&mut self, divisor: u64) -> u64 {
        let mut remainder = 0;
        for limb in self.0.iter_mut().rev() {
            let both = u128::from(remainder) << 64 | u128::from(*limb);
            (*limb, remainder) = ((both / u128::from(divisor)) as u64, (both % u128::from(divisor)) as u64);
        }
        self.trim();
        remainder
    }

    fn shift_left(&mut self, bits: u32) {
        self.multiply(1 << (bits % 64));
        self.0.splice(..0, std::iter::repeat_n(0, bits as usize / 64));
    }

    /// Says whether a set bit was lost.
    fn shift_right(&mut self, bits: u32) -> bool {
        let lost = self.0.drain(..self.0.len().min(bits as usize / 64)).any(|limb| limb != 0);
        let mut carry = 0;
        for limb in self.0.iter_mut().rev() {
            (*limb, carry) = (*limb >> (bits % 64) | carry, limb.unbounded_shl(64 - bits % 64));
        }
        self.trim();
        lost || carry != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_agree_with_the_standard_library() {
        let mut bits = 1_u64;
        for round in 0..20_000_u32 {
            bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let value = if round % 2 == 0 { f64::from_bits(bits >> 1) } else { (bits >> 40) as f64 / 64.0 };
            let Real::Finite(binary) = Real::load(&value.to_le_bytes(), 8) else { continue };
            let count = round as usize % 45 + 1;
            let (decimal, mut digits) = (binary.significant(count as u32, Round::Nearest), Digits::new());
            decimal.append_to(&mut digits, 0, count);
            let ours = format!("{}e{}", digits.escape_ascii(), decimal.point - 1);
            assert_eq!(ours, format!("{value:.*e}", count - 1).replace('.', ""));
        }
    }

    #[test]
    fn the_estimate_of_the_point_holds_for_every_exponent() {
        for exponent in (-16_494..16_384).step_by(7) {
            let decimal = Binary { negative: false, mantissa: 1, exponent }.significant(3, Round::Zero);
            assert_eq!(decimal.digits.len(), 3, "2^{exponent}");
        }
    }
}
