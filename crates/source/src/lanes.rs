//! Tests several bytes of a text at once. A loop over each byte of a word costs a mispredicted branch at its end.

use wide::u8x16;

/// A bit for each byte of [`Lanes`], the first byte's lowest.
pub type Mask = u32;

#[derive(Clone, Copy)]
pub struct Lanes(u8x16);

impl Lanes {
    pub const COUNT: usize = 16;

    /// The first bytes, with zeros for those that are lacking. That is the slow case.
    #[inline]
    pub fn of(bytes: &[u8]) -> Lanes {
        // An array would be returned through memory, and take the usual case there too.
        #[cold]
        fn padded(bytes: &[u8]) -> u128 {
            bytes.iter().rfold(0, |number, &byte| number << u8::BITS | u128::from(byte))
        }
        match bytes.first_chunk() {
            Some(&lanes) => Lanes(u8x16::from_array(lanes)),
            None => Lanes(u8x16::from_array(padded(bytes).to_le_bytes())),
        }
    }

    #[inline]
    pub fn bytes(self) -> [u8; Lanes::COUNT] {
        self.0.to_array()
    }

    #[inline]
    pub fn any_of<const N: usize>(self, bytes: &[u8; N]) -> Mask {
        bytes.iter().fold(u8x16::splat(0), |found, &byte| found | self.0.simd_eq(u8x16::splat(byte))).to_bitmask()
    }

    /// With both ends.
    #[inline]
    pub fn between(self, first: u8, last: u8) -> Mask {
        let distance = self.0 - u8x16::splat(first);
        distance.min(u8x16::splat(last - first)).simd_eq(distance).to_bitmask()
    }

    #[inline]
    pub fn digits(self) -> Mask {
        self.between(b'0', b'9')
    }

    /// Letters, digits and underscores.
    #[inline]
    pub fn word(self) -> Mask {
        Lanes(self.0 | u8x16::splat(0x20)).between(b'a', b'z') | self.digits() | self.any_of(b"_")
    }
}

/// How many bits are set at the start of a mask.
#[inline]
pub fn leading(mask: Mask) -> usize {
    (!mask | 1 << Lanes::COUNT).trailing_zeros() as usize
}

/// How many bytes at the start of `bytes` pass `test`.
#[inline]
pub fn run_length(bytes: &[u8], test: impl Fn(Lanes) -> Mask) -> usize {
    let mut length = 0;
    while length < bytes.len() {
        let passed = leading(test(Lanes::of(&bytes[length..])));
        length += passed;
        if passed < Lanes::COUNT {
            break;
        }
    }
    length.min(bytes.len())
}

/// The first `length` bytes as one number, if they are few.
#[inline]
pub fn packed(bytes: &[u8], length: usize) -> Option<u128> {
    Some(u128::from_le_bytes(Lanes::of(bytes).bytes()) & MASKS.get(length)?)
}

/// How many bytes come before the first line feed, or the end. Most lines take one step, whatever their length.
#[inline]
pub fn line_length(bytes: &[u8]) -> usize {
    const STEP: usize = 5 * Lanes::COUNT;
    let feeds = |step: &[u8; STEP]| {
        let parts = step.as_chunks::<{ Lanes::COUNT }>().0.iter();
        parts.rfold(0, |bits, part| bits << Lanes::COUNT | u128::from(Lanes::of(part).any_of(b"\n")))
    };
    match bytes.first_chunk().map(feeds) {
        Some(feeds @ 1..) => feeds.trailing_zeros() as usize,
        _ => memchr::memchr(b'\n', bytes).unwrap_or(bytes.len()),
    }
}

/// For each length, the bits of that many bytes.
const MASKS: [u128; Lanes::COUNT + 1] = {
    let (mut masks, mut length) = ([0; _], 1);
    while length < masks.len() {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_is_in_its_classes_in_each_lane() {
        for (byte, lane) in (0..=u8::MAX).flat_map(|byte| (0..Lanes::COUNT).map(move |lane| (byte, lane))) {
            let lanes = Lanes::of(&[&[b' '; Lanes::COUNT][..lane], &[byte]].concat());
            assert_eq!(lanes.word(), Mask::from(byte.is_ascii_alphanumeric() || byte == b'_') << lane);
            assert_eq!(lanes.between(0x80, 0xff), Mask::from(!byte.is_ascii()) << lane);
            assert_eq!(lanes.any_of(b"!&"), Mask::from(b"!&".contains(&byte)) << lane);
        }
    }

    #[test]
    fn a_run_ends_at_another_byte_or_with_the_text() {
        for length in 0..50 {
            let word = "x".repeat(length);
            assert_eq!(run_length(format!("{word}+y").as_bytes(), Lanes::word), length);
            assert_eq!(run_length(word.as_bytes(), |lanes| !lanes.digits()), length);
        }
    }

    #[test]
    fn a_line_ends_at_its_feed_or_with_the_text() {
        for (length, after) in (0..200).flat_map(|length| [0, 1, 100].map(|after| (length, after))) {
            assert_eq!(line_length(("x".repeat(length) + &"\n".repeat(after)).as_bytes()), length);
        }
    }
}
