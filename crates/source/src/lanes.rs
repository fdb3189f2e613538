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
        #[cold]
        fn padded(bytes: &[u8]) -> [u8; Lanes::COUNT] {
            std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
        }
        Lanes(u8x16::from_array(bytes.first_chunk().copied().unwrap_or_else(|| padded(bytes))))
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
}
