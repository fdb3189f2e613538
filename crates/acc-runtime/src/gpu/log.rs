//! Replays the log through which device code prints and stops; `oxfort_io_common::device_log` has its layout.

use std::collections::BTreeMap;
use std::ptr;

pub use oxfort_io_common::device_log::BYTES;
use oxfort_io_common::device_log::{HEADER_WORDS, Request};
use oxfort_io_common::{Category, Specifier, Statement};
use oxfort_runtime::io::api;
use oxfort_runtime::{error, program};

struct Record {
    request: Request,
    numbers: [u64; 4],
    /// In a buffer that is aligned for any item.
    data: Vec<u128>,
    bytes: usize,
}

impl Record {
    fn address<T>(&self) -> *mut T {
        self.data.as_ptr().cast_mut().cast()
    }
}

/// The records that are complete, each with its thread. A trap may have cut others short.
fn records(mut words: &[u64]) -> Vec<(u64, Record)> {
    let mut records = Vec::new();
    while let Some((&[bytes, thread, request, a, b, c, d], rest)) = words.split_first_chunk::<HEADER_WORDS>()
        && let Some((data, rest)) = rest.split_at_checked((bytes as usize).div_ceil(8))
    {
        let data =
            data.chunks(2).map(|pair| pair.iter().rev().fold(0, |both, &word| both << 64 | u128::from(word))).collect();
        let record = |request| (thread, Record { request, numbers: [a, b, c, d], data, bytes: bytes as usize });
        records.extend(Request::from_code(request).map(record));
        words = rest;
    }
    records
}

/// Does what the log asks, and empties it. The statements of one thread keep their order.
///
/// # Safety
/// `log` addresses [`BYTES`] bytes, aligned for words, that only device code has written and that it is done with.
pub unsafe fn replay(log: *mut u8) {
    // SAFETY: the caller's promise.
    let words = unsafe { std::slice::from_raw_parts_mut(log.cast::<u64>(), BYTES / 8) };
    let claimed = words[0] as usize / 8;
    if claimed == 0 {
        return;
    }
    let used = (1 + claimed).min(words.len());
    let records = records(&words[1..used]);
    words[..used].fill(0);

    let mut open = BTreeMap::<u64, Vec<Record>>::new();
    for (thread, record) in records {
        let is_last =
            matches!(record.request, Request::EndWrite | Request::StopText | Request::StopCode | Request::Error);
        open.entry(thread).or_default().push(record);
        if is_last {
            // SAFETY: the compiler passed each request what its function needs.
            unsafe { perform(&open.remove(&thread).unwrap_or_default()) };
        }
    }
    if claimed >= used {
        error::fail(format_args!(
            "device code wrote more than {} MiB of output before the host waited for it",
            BYTES >> 20
        ));
    }
}

/// # Safety
/// Each record has the numbers and the bytes that its request stands for.
unsafe fn perform(statement: &[Record]) {
    const CATEGORIES: [Category; 5] =
        [Category::Integer, Category::Real, Category::Complex, Category::Logical, Category::Character];
    let (mut io, mut place) = (None, (c"device code".as_ptr(), 0));
    for record in statement {
        let [a, b, c, d] = record.numbers;
        // SAFETY: the caller's promise. The records outlive the statement.
        unsafe {
            match (record.request, io.as_deref_mut()) {
                (Request::BeginWrite, _) => {
                    io = Some(api::oxf_io_begin(Statement::Write, a as u32, record.address(), b as u32))
                }
                (Request::Unit, Some(io)) => api::oxf_io_integer(io, Specifier::Unit, a as i64),
                (Request::Format, Some(io)) => api::oxf_io_address(io, Specifier::Fmt, record.address(), record.bytes),
                (Request::Advance, Some(io)) => {
                    api::oxf_io_address(io, Specifier::Advance, record.address(), record.bytes)
                }
                (Request::Items, Some(io)) => {
                    api::oxf_io_items(io, record.address(), CATEGORIES[a as usize], b as u32, c as usize, d as usize);
                }
                (Request::EndWrite, _) => drop(io.take().map(|io| api::oxf_io_end(io))),
                (Request::StopText, _) => {
                    let text = if c == 0 { ptr::null_mut() } else { record.address() };
                    program::oxf_stop_text(text, record.bytes, a as i32, b as i32)
                }
                (Request::StopCode, _) => program::oxf_stop_code(c as i32, a as i32, b as i32),
                (Request::Place, _) => place = (record.address::<std::ffi::c_char>().cast_const(), a as u32),
                (Request::Error, _) => {
                    error::oxf_runtime_error_values(place.0, place.1, record.address(), a as i64, b as i64, c as i64)
                }
                (_, None) => {}
            }
        }
    }
}
