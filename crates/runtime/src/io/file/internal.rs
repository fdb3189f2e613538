//! Internal files: character variables whose elements are records.

use crate::io::item;
use crate::io::record::Text;
use crate::{foreign, memory};

/// A record on the heap, which compiled code frees.
#[repr(C)]
pub struct NewRecord {
    address: *mut u8,
    length: usize,
}

#[derive(Clone, Copy)]
pub struct InternalFile {
    /// The next record.
    next: *mut u8,
    records_left: usize,
    /// The length of each record, in characters.
    pub length: usize,
    kind: u8,
    pub is_array: bool,
    /// Where the only record goes if it may have any length; else null.
    result: *mut NewRecord,
}

// SAFETY: only the thread that runs the statement can reach its internal unit.
unsafe impl Send for InternalFile {}

impl InternalFile {
    /// # Safety
    /// `address` has `records` strings of this `length` and `kind` for as long as the file is used, and they can be
    /// written if the file is.
    pub unsafe fn new(address: *mut u8, kind: u8, length: usize, records: usize) -> Self {
        Self {
            next: address,
            records_left: records,
            length,
            kind,
            is_array: records != 1,
            result: std::ptr::null_mut(),
        }
    }

    /// A file for output, whose one record is as long as what is written.
    ///
    /// # Safety
    /// `result` can be written for as long as the file is used.
    pub unsafe fn unsized_record(result: *mut NewRecord, kind: u8) -> Self {
        Self { next: std::ptr::null_mut(), records_left: 1, length: usize::MAX, kind, is_array: false, result }
    }

    pub fn is_exhausted(&self) -> bool {
        self.records_left == 0
    }

    pub fn is_last(&self) -> bool {
        self.records_left <= 1
    }

    fn advance(&mut self) -> Option<(*mut u8, usize)> {
        self.records_left = self.records_left.checked_sub(1)?;
        let (record, bytes) = (self.next, self.length * usize::from(self.kind));
        self.next = record.wrapping_add(bytes);
        Some((record, bytes))
    }

    /// Appends the next record to `text`, and says whether there was one.
    pub fn read(&mut self, text: &mut Text) -> bool {
        let Some((record, bytes)) = self.advance() else { return false };
        // SAFETY: the promise made to `new`.
        let record = unsafe { foreign::slice(record, bytes) };
        if self.kind == 4 {
            item::wide_characters(record).for_each(|code| text.push(code));
        } else {
            text.bytes.extend_from_slice(record);
        }
        true
    }

    /// Assigns `text` to the next record, if there is one.
    pub fn write(&mut self, text: &Text) {
        if !self.result.is_null() && !self.is_exhausted() {
            self.length = text.len();
            self.next = memory::oxf_allocate_or_stop(self.length * usize::from(self.kind)).cast();
            // SAFETY: the promise made to `unsized_record`.
            unsafe { self.result.write(NewRecord { address: self.next, length: self.length }) };
        }
        if let Some((record, bytes)) = self.advance() {
            // SAFETY: the promise made to `new`.
            text.assign_to(0..text.len(), unsafe { foreign::slice_mut(record, bytes) }, self.kind);
        }
    }
}
