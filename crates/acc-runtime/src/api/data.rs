//! Data on the device. Data in memory that the device shares is always present, at its own address.

use std::ffi::c_int;
use std::ops::Range;

use oxfort_runtime::error;

use super::queues::resolve;
use crate::device::{self, ASYNC_SYNC, Address, Direction, Queue, kind};
use crate::present::{self, Counter, Exit, PresentTable};

/// What a data routine does to a range of the host's memory.
#[derive(Clone, Copy)]
pub enum Action {
    Enter { copy_in: bool },
    Exit { copy_out: bool, finalize: bool },
    Update(Direction),
}

/// Runs `action` on the present table, if the current device has one. A fault ends the program.
fn with_table<T>(routine: &str, action: impl FnOnce(&mut PresentTable) -> present::Result<T>) -> Option<T> {
    let context = device::current();
    let result = action(&mut *context.table()?);
    Some(result.unwrap_or_else(|fault| match context.device.watcher() {
        Some(watcher) => watcher.fault(c"", &fault),
        None => error::fail(format_args!("{routine}: {fault}")),
    }))
}

/// Gives the device address of data that enters.
pub unsafe fn perform(routine: &str, action: Action, range: Range<Address>, queue: Queue) -> Address {
    let (start, queue, counter) = (range.start, resolve(queue), Counter::Dynamic);
    // SAFETY: the caller's promise.
    let entered = with_table(routine, |table| unsafe {
        match action {
            Action::Enter { copy_in } => table.enter(range, counter, copy_in, queue),
            Action::Exit { copy_out, finalize } => {
                table.exit(range, Exit { counter, copy_out, finalize }, queue).map(|()| 0)
            }
            Action::Update(direction) => table.update(range, direction, queue).map(|()| 0),
        }
    });
    device::current().device.conclude(queue);
    entered.unwrap_or(start)
}

/// Calls `$define!` with each data routine's two names and its action.
macro_rules! data_routines {
    ($define:ident) => {
        $define!(acc_copyin, acc_copyin_async, Action::Enter { copy_in: true });
        $define!(acc_create, acc_create_async, Action::Enter { copy_in: false });
        $define!(acc_copyout, acc_copyout_async, Action::Exit { copy_out: true, finalize: false });
        $define!(acc_copyout_finalize, acc_copyout_finalize_async, Action::Exit { copy_out: true, finalize: true });
        $define!(acc_delete, acc_delete_async, Action::Exit { copy_out: false, finalize: false });
        $define!(acc_delete_finalize, acc_delete_finalize_async, Action::Exit { copy_out: false, finalize: true });
        $define!(acc_update_device, acc_update_device_async, Action::Update(Direction::ToDevice));
        $define!(acc_update_self, acc_update_self_async, Action::Update(Direction::ToHost));
    };
}
pub(super) use data_routines;

/// The header declares a result only where the specification has one.
macro_rules! c_routine {
    ($name:ident, $queued:ident, $action:expr) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(data: Address, bytes: usize) -> Address {
            // SAFETY: the caller's promise.
            unsafe { perform(stringify!($name), $action, data..data + bytes, ASYNC_SYNC) }
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $queued(data: Address, bytes: usize, queue: Queue) {
            // SAFETY: the caller's promise.
            unsafe { perform(stringify!($queued), $action, data..data + bytes, queue) };
        }
    };
}
data_routines!(c_routine);

#[unsafe(no_mangle)]
pub extern "C" fn acc_is_present(data: Address, bytes: usize) -> c_int {
    device::current().table().is_none_or(|mut table| table.device_address(data..data + bytes).is_ok()).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_deviceptr(data: Address) -> Address {
    device::current().table().map_or(data, |mut table| table.device_address(data..data).unwrap_or(0))
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_hostptr(data: Address) -> Address {
    device::current().table().map_or(data, |table| table.host_address(data).unwrap_or(0))
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_malloc(bytes: usize) -> Address {
    if bytes == 0 { 0 } else { device::current().device.allocate(bytes).unwrap_or(0) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_free(data: Address) {
    if data != 0 {
        // SAFETY: the caller's promise.
        unsafe { device::current().device.free(data, ASYNC_SYNC) }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_map_data(data: Address, device: Address, bytes: usize) {
    if with_table("acc_map_data", |table| table.map(data..data + bytes, device)).is_none() && data != device {
        error::fail("acc_map_data: the device shares the host's memory, so the data cannot have another address on it");
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_unmap_data(data: Address) {
    with_table("acc_unmap_data", |table| table.unmap(data));
}

macro_rules! copy_routines {
    ($($name:ident $queued:ident $direction:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(to: Address, from: Address, bytes: usize) {
            // SAFETY: the caller's promise.
            unsafe { $queued(to, from, bytes, ASYNC_SYNC) }
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $queued(to: Address, from: Address, bytes: usize, queue: Queue) {
            if bytes > 0 && (to == 0 || from == 0) {
                error::fail(concat!(stringify!($name), ": an address is null"));
            }
            let (device, queue) = (device::current().device, resolve(queue));
            // SAFETY: the caller's promise.
            unsafe { device.copy(to, from, bytes, Direction::$direction, queue) };
            device.conclude(queue);
        }
    )*};
}

copy_routines! {
    acc_memcpy_to_device acc_memcpy_to_device_async ToDevice
    acc_memcpy_from_device acc_memcpy_from_device_async ToHost
    acc_memcpy_device acc_memcpy_device_async WithinDevice
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_memcpy_d2d(
    to: Address,
    from: Address,
    bytes: usize,
    to_number: c_int,
    from_number: c_int,
) {
    // SAFETY: the caller's promise.
    unsafe { acc_memcpy_d2d_async(to, from, bytes, to_number, from_number, ASYNC_SYNC) }
}

/// The queue is the source's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn acc_memcpy_d2d_async(
    to: Address,
    from: Address,
    bytes: usize,
    to_number: c_int,
    from_number: c_int,
    queue: Queue,
) {
    let [(_, to), (source, from)] = [(to, to_number), (from, from_number)].map(|(data, number)| {
        let context = device::select("acc_memcpy_d2d", kind::CURRENT, number);
        let there = context.table().map_or(Ok(data), |mut table| table.device_address(data..data + bytes));
        (context, there.unwrap_or_else(|fault| error::fail(format_args!("acc_memcpy_d2d: {fault}"))))
    });
    // SAFETY: the caller's promise. All GPUs have one address space.
    unsafe { source.device.copy(to, from, bytes, Direction::WithinDevice, resolve(queue)) };
    source.device.conclude(resolve(queue));
}

macro_rules! pointer_routines {
    ($($name:ident $queued:ident |$table:ident, $pointer:ident, $queue:pat_param| $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(pointer: Address) {
            // SAFETY: the caller's promise.
            unsafe { $queued(pointer, ASYNC_SYNC) }
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $queued($pointer: Address, queue: Queue) {
            let $queue = resolve(queue);
            if let Some(mut $table) = device::current().table() {
                // SAFETY: the caller's promise.
                unsafe { $body }
            }
            device::current().device.conclude(resolve(queue));
        }
    )*};
}

pointer_routines! {
    acc_attach acc_attach_async |table, pointer, queue| table.attach_address(pointer, queue);
    acc_detach acc_detach_async |table, pointer, queue| table.detach(pointer, false, queue);
    acc_detach_finalize acc_detach_finalize_async |table, pointer, queue| table.detach(pointer, true, queue);
}
