//! The specifiers that one statement was given.

use oxfort_io_common::{Specifier, Statement};

use super::error::{Code, Result};
use super::item;
use crate::{foreign, strings};

pub struct Specifiers {
    pub statement: Statement,
    /// See [`oxfort_io_common::flags`].
    pub flags: u32,
    /// A bit for each specifier whose entry in `values` belongs to this statement.
    present: u64,
    values: [Value; Specifier::ALL.len()],
}

/// An integer, or an address and the number of bytes there.
#[derive(Clone, Copy)]
struct Value {
    address: *mut u8,
    number: i64,
}

impl Specifiers {
    pub fn new() -> Self {
        let values = [Value { address: std::ptr::null_mut(), number: 0 }; Specifier::ALL.len()];
        Self { statement: Statement::Write, flags: 0, present: 0, values }
    }

    pub fn reset(&mut self, statement: Statement, flags: u32) {
        (self.statement, self.flags, self.present) = (statement, flags, 0);
    }

    pub fn give_integer(&mut self, specifier: Specifier, number: i64) {
        self.present |= 1 << specifier as u32;
        self.values[specifier as usize].number = number;
    }

    /// # Safety
    /// `address` has `bytes` bytes until the next reset, and they can be written if the specifier takes a variable.
    pub unsafe fn give_address(&mut self, specifier: Specifier, address: *mut u8, bytes: usize) {
        self.present |= 1 << specifier as u32;
        self.values[specifier as usize] = Value { address, number: bytes as i64 };
    }

    pub fn has(&self, specifier: Specifier) -> bool {
        self.has_any(&[specifier])
    }

    #[inline]
    pub fn has_any(&self, specifiers: &[Specifier]) -> bool {
        self.present & specifiers.iter().fold(0, |mask, &specifier| mask | 1 << specifier as u32) != 0
    }

    pub fn flag(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn value(&self, specifier: Specifier) -> Option<Value> {
        self.has(specifier).then(|| self.values[specifier as usize])
    }

    pub fn integer(&self, specifier: Specifier) -> Option<i64> {
        self.value(specifier).map(|value| value.number)
    }

    pub fn text(&self, specifier: Specifier) -> Option<&[u8]> {
        // SAFETY: the promise made to `give_address`.
        self.value(specifier).map(|value| unsafe { foreign::slice(value.address, value.number as usize) })
    }

    /// The value of a specifier that takes one of a few words.
    #[inline]
    pub fn word(&self, specifier: Specifier) -> Result<Option<&'static str>> {
        let Some(text) = self.text(specifier) else { return Ok(None) };
        match specifier.word(self.statement, text) {
            None => {
                Code::BadOption.fail(format!("Bad {} parameter in {} statement", specifier.name(), self.described()))
            }
            word => Ok(word),
        }
    }

    fn described(&self) -> &'static str {
        match self.statement {
            Statement::Read | Statement::Write => "data transfer",
            other => other.keyword(),
        }
    }

    /// The number after UNIT=.
    pub fn unit(&self) -> Result<Option<i32>> {
        match self.integer(Specifier::Unit).map(|number| (number, i32::try_from(number))) {
            None => Ok(None),
            Some((_, Ok(number))) => Ok(Some(number)),
            Some((0.., _)) => Code::BadUnit.fail("Unit number in I/O statement too large"),
            Some(_) => Code::BadUnit.fail("Unit number in I/O statement too small"),
        }
    }

    /// Where the specifier's variable is, if the statement has one.
    pub fn variable(&self, specifier: Specifier) -> Option<*mut [u8]> {
        self.value(specifier).map(|value| std::ptr::slice_from_raw_parts_mut(value.address, value.number as usize))
    }

    fn define(&self, specifier: Specifier, store: impl FnOnce(&mut [u8])) {
        if let Some(value) = self.value(specifier) {
            // SAFETY: the promise made to `give_address`.
            store(unsafe { foreign::slice_mut(value.address, value.number as usize) });
        }
    }

    /// Defines the specifier's variable, if the statement has one. A value too large for it becomes its largest.
    pub fn set_integer(&self, specifier: Specifier, value: i64) {
        self.define(specifier, |bytes| {
            let largest = i128::MAX >> (128 - 8 * bytes.len());
            item::store_integer(bytes, largest.min(value.into()));
        });
    }

    pub fn set_logical(&self, specifier: Specifier, value: bool) {
        self.set_integer(specifier, value.into());
    }

    pub fn set_text(&self, specifier: Specifier, value: impl AsRef<[u8]>) {
        self.define(specifier, |bytes| strings::assign(bytes, value.as_ref()));
    }
}
