//! List items: their types, and their values as bytes.

pub use oxfort_io_common::Category;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub category: Category,
    pub kind: u8,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self.category {
            Category::Integer => "INTEGER",
            Category::Real => "REAL",
            Category::Complex => "COMPLEX",
            Category::Logical => "LOGICAL",
            Category::Character => "CHARACTER",
            Category::Derived => "CLASS or DERIVED",
        }
    }

    /// The type of each half of a complex value.
    pub fn part(self) -> Self {
        Self { category: Category::Real, ..self }
    }
}

/// Up to 16 bytes as an unsigned number.
#[inline]
pub fn load_bits(bytes: &[u8]) -> u128 {
    if let Ok(bytes) = bytes.try_into() {
        return u32::from_le_bytes(bytes).into();
    }
    if let Ok(bytes) = bytes.try_into() {
        return u64::from_le_bytes(bytes).into();
    }
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

/// An integer of any kind.
#[inline]
pub fn load_integer(bytes: &[u8]) -> i128 {
    let unused = 128 - 8 * bytes.len().clamp(1, 16);
    (load_bits(bytes) << unused).cast_signed() >> unused
}

/// Sets an integer or logical of any kind to the low bytes of `value`.
#[inline]
pub fn store_integer(bytes: &mut [u8], value: i128) {
    bytes.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, value)| *byte = value);
}

/// The codes of a string of kind 4.
pub fn wide_characters(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&code| u32::from_le_bytes(code))
}
