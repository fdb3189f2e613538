//! The specific procedures of the Fortran interface that are not simply the C routines.

use std::ffi::c_int;
use std::ops::Range;

use oxfort_runtime::{error, foreign, strings};

use super::data::{self, Action, data_routines, perform};
use super::{devices, queues};
use crate::device::{self, ASYNC_SYNC, Address, Direction, Queue};

/// The start of gfortran's array descriptor. A stride and two bounds follow for each dimension.
#[repr(C)]
pub struct Descriptor {
    base: Address,
    offset: isize,
    element_length: usize,
    version: i32,
    rank: u8,
    type_code: u8,
    attribute: i16,
    span: usize,
}

/// The storage of an argument: `bytes` bytes from its start, or else all of it.
unsafe fn storage(routine: &str, data: *const Descriptor, bytes: Option<i64>) -> Range<Address> {
    // SAFETY: the caller passes a whole descriptor.
    let (data, dimensions) = unsafe { (&*data, foreign::slice(data.add(1).cast::<[isize; 3]>(), (*data).rank.into())) };
    if let Some(bytes) = bytes {
        return data.base..data.base + bytes.max(0) as usize;
    }
    let (mut count, mut is_contiguous) = (1, data.span == data.element_length);
    for &[stride, lower, upper] in dimensions {
        is_contiguous &= stride == count || upper == lower;
        count *= (upper - lower + 1).max(0);
    }
    if !is_contiguous && count > 1 && !device::current().device.shares_memory() {
        error::fail(format_args!("{routine}: the array is not contiguous"));
    }
    data.base..data.base + count as usize * data.element_length
}

macro_rules! fortran_routine {
    ($name:ident, $queued:ident, $action:expr) => {
        const _: () = {
            unsafe fn run(data: *const Descriptor, bytes: Option<i64>, queue: Queue) {
                // SAFETY: the caller's promise.
                unsafe { perform(stringify!($name), $action, storage(stringify!($name), data, bytes), queue) };
            }
            fortran_routine!(@ $name "_4_" four(bytes: Option<&i32>) = bytes.map(|&bytes| bytes.into()), ASYNC_SYNC);
            fortran_routine!(@ $name "_8_" eight(bytes: &i64) = Some(*bytes), ASYNC_SYNC);
            fortran_routine!(@ $name "_q_" queued(queue: &Queue) = None, *queue);
            fortran_routine!(@ $name "_q4_" queued_four(bytes: &i32, queue: &Queue) = Some((*bytes).into()), *queue);
            fortran_routine!(@ $name "_q8_" queued_eight(bytes: &i64, queue: &Queue) = Some(*bytes), *queue);
        };
    };
    (@ $name:ident $suffix:literal $local:ident($($parameter:ident: $ty:ty),*) = $bytes:expr, $queue:expr) => {
        #[unsafe(export_name = concat!(stringify!($name), $suffix))]
        unsafe extern "C" fn $local(data: *const Descriptor, $($parameter: $ty),*) {
            // SAFETY: the caller's promise.
            unsafe { run(data, $bytes, $queue) }
        }
    };
}
data_routines!(fortran_routine);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_is_present_4_(data: *const Descriptor, bytes: Option<&i32>) -> c_int {
    // SAFETY: the caller's promise.
    let range = unsafe { storage("acc_is_present", data, bytes.map(|&bytes| bytes.into())) };
    data::acc_is_present(range.start, range.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_is_present_8_(data: &Descriptor, bytes: &i64) -> c_int {
    data::acc_is_present(data.base, (*bytes).max(0) as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_memcpy_d2d_(
    to: &Descriptor,
    from: &Descriptor,
    bytes: &i32,
    to_number: &c_int,
    from_number: &c_int,
) {
    // SAFETY: the caller's promise.
    unsafe { acc_memcpy_d2d_async_(to, from, bytes, to_number, from_number, &ASYNC_SYNC) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_memcpy_d2d_async_(
    to: &Descriptor,
    from: &Descriptor,
    bytes: &i32,
    to_number: &c_int,
    from_number: &c_int,
    queue: &Queue,
) {
    // SAFETY: the caller's promise.
    unsafe {
        data::acc_memcpy_d2d_async(to.base, from.base, (*bytes).max(0) as usize, *to_number, *from_number, *queue)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_get_property_string_(
    number: c_int,
    kind: c_int,
    property: c_int,
    text: *mut u8,
    length: usize,
) {
    let value = devices::property_string(number, kind, property).unwrap_or_default();
    // SAFETY: the caller's promise.
    strings::assign(unsafe { foreign::slice_mut(text, length) }, value.to_bytes());
}

/// Fortran counts the queues from 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_wait_any_device_(count: c_int, queues: *const Queue, number: c_int) -> c_int {
    // SAFETY: the caller's promise.
    let index = unsafe { queues::acc_wait_any_device(count, queues, number) };
    if index < 0 { index } else { index + 1 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_wait_any_(count: c_int, queues: *const Queue) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { acc_wait_any_device_(count, queues, -1) }
}
