//! Testing and waiting for asynchronous work.

use std::cell::Cell;
use std::ffi::c_int;

use oxfort_runtime::{error, foreign};

use crate::device::{self, ASYNC_DEFAULT, ASYNC_NOVAL, ASYNC_SYNC, Device, Queue, kind};

const FIRST_DEFAULT: Queue = 0;
/// The device number that the routines without one use.
const CURRENT: c_int = -1;

thread_local! {
    static DEFAULT: Cell<Queue> = const { Cell::new(FIRST_DEFAULT) };
}

/// The queue that an `async` argument stands for, or [`ASYNC_SYNC`].
pub fn resolve(argument: Queue) -> Queue {
    match argument {
        ASYNC_NOVAL => DEFAULT.get(),
        ASYNC_DEFAULT => FIRST_DEFAULT,
        ASYNC_SYNC | 0.. => argument,
        _ => error::fail(format_args!("{argument} is not a valid async argument")),
    }
}

fn device(number: c_int) -> &'static dyn Device {
    device::select("waiting for a queue", kind::CURRENT, number).device
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_get_default_async() -> Queue {
    DEFAULT.get()
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_set_default_async(queue: Queue) {
    DEFAULT.set(resolve(queue));
}

/// Defines each routine both for a numbered device and for the current one.
macro_rules! routines {
    ($($($names:ident)+ / $numbered:ident($($argument:ident),*) $(-> $result:ty)? = |$device:ident| $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $numbered($($argument: Queue,)* number: c_int) $(-> $result)? {
            let $device = device(number);
            $body
        }

        routines!(@current $($names)+ / $numbered($($argument),*) $(-> $result)?);
    )*};
    (@current $name:ident $($alias:ident)* / $numbered:ident($($argument:ident),*) $(-> $result:ty)?) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($($argument: Queue),*) $(-> $result)? {
            $numbered($($argument,)* CURRENT)
        }

        routines!(@current $($alias)* / $numbered($($argument),*) $(-> $result)?);
    };
    (@current / $($rest:tt)*) => {};
}

routines! {
    acc_async_test / acc_async_test_device(queue) -> c_int = |device| device.is_idle(Some(resolve(queue))).into();
    acc_async_test_all / acc_async_test_all_device() -> c_int = |device| device.is_idle(None).into();
    acc_wait acc_async_wait / acc_wait_device(queue) = |device| device.wait(Some(resolve(queue)), ASYNC_SYNC);
    acc_wait_all acc_async_wait_all / acc_wait_all_device() = |device| device.wait(None, ASYNC_SYNC);
    acc_wait_async / acc_wait_device_async(queue, waiter) = |device| device.wait(Some(resolve(queue)), resolve(waiter));
    acc_wait_all_async / acc_wait_all_device_async(waiter) = |device| device.wait(None, resolve(waiter));
}

/// The index of a queue that has no work left, or -1 if all the arguments are `acc_async_sync`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_wait_any_device(count: c_int, queues: *const Queue, number: c_int) -> c_int {
    // SAFETY: the caller's promise.
    let queues = unsafe { foreign::slice(queues, count.max(0) as usize) };
    let device = device(number);
    let mut candidates = (0..).zip(queues).filter(|&(_, &queue)| queue != ASYNC_SYNC).cycle();
    let is_done = |&(_, &queue): &(c_int, &Queue)| device.is_idle(Some(resolve(queue)));
    candidates.find(is_done).map_or(-1, |(index, _)| index)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_wait_any(count: c_int, queues: *const Queue) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { acc_wait_any_device(count, queues, CURRENT) }
}
