//! Devices, and the choice of the current one.

mod host;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use oxfort_runtime::error;

use crate::present::PresentTable;

/// An address in the host's memory or in a device's.
pub type Address = usize;

/// An `async` argument.
pub type Queue = i32;
pub const ASYNC_NOVAL: Queue = -1;
pub const ASYNC_SYNC: Queue = -2;
pub const ASYNC_DEFAULT: Queue = -3;

/// The values of `acc_device_t`, which are gfortran's.
pub mod kind {
    pub const CURRENT: i32 = -1;
    pub const NONE: i32 = 0;
    pub const DEFAULT: i32 = 1;
    pub const HOST: i32 = 2;
    /// Ours. A program takes [`HOST`] to mean that a region runs as one gang, as it does under gfortran.
    pub const MULTICORE: i32 = 16;
}

/// What `acc_get_property` and `acc_get_property_string` tell.
pub struct Properties {
    pub memory: usize,
    pub free_memory: usize,
    pub name: &'static std::ffi::CStr,
    pub vendor: &'static std::ffi::CStr,
    pub driver: &'static std::ffi::CStr,
}

#[derive(Clone, Copy)]
pub enum Direction {
    ToDevice,
    ToHost,
    WithinDevice,
}

/// Something that runs compute regions. The operations of one queue take effect in the order of their calls, and those
/// of [`ASYNC_SYNC`] before the call returns.
pub trait Device: Sync {
    /// Its `acc_device_t`.
    fn kind(&self) -> i32;

    /// Whether it works on the host's own data, so that data clauses have nothing to do.
    fn shares_memory(&self) -> bool;

    fn properties(&self) -> Properties;

    fn allocate(&self, bytes: usize) -> Option<Address>;

    /// # Safety
    /// `address` came from [`Device::allocate`], and nothing that is queued later uses it.
    unsafe fn free(&self, address: Address, queue: Queue);

    /// # Safety
    /// Both addresses have `bytes` bytes in the memories that `direction` says, until the copy is done.
    unsafe fn copy(&self, to: Address, from: Address, bytes: usize, direction: Direction, queue: Queue);

    /// Whether `queue`, or with none every queue, has no work left.
    fn is_idle(&self, queue: Option<Queue>) -> bool;

    /// Makes `waiter` wait for `queue`, or with none for every queue. [`ASYNC_SYNC`] stands for the calling thread.
    fn wait(&self, queue: Option<Queue>, waiter: Queue);
}

/// A device, with the data that is present on it.
pub struct Context {
    pub device: &'static dyn Device,
    table: Mutex<PresentTable>,
}

impl Context {
    /// The present table, unless the device shares the host's memory and needs none.
    pub fn table(&self) -> Option<MutexGuard<'_, PresentTable>> {
        (!self.device.shares_memory()).then(|| self.table.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

static HOST: LazyLock<Context> = LazyLock::new(|| {
    check_environment();
    Context { device: &host::Host, table: Mutex::new(PresentTable::new(&host::Host)) }
});

/// The current device. The first call checks the `ACC_*` variables that choose it.
pub fn current() -> &'static Context {
    &HOST
}

/// The devices of an `acc_device_t`, by number.
pub fn of_kind(kind: i32) -> &'static [Context] {
    match kind {
        kind::CURRENT | kind::DEFAULT | kind::HOST | kind::MULTICORE => std::slice::from_ref(current()),
        _ => &[],
    }
}

/// Ends the program unless there is such a device. A negative number means the default one.
pub fn select(routine: &str, kind: i32, number: i32) -> &'static Context {
    let devices = of_kind(kind);
    if devices.is_empty() {
        error::fail(format_args!("{routine}: no device of type {kind} is available; this program runs on the host"));
    }
    devices.get(number.max(0) as usize).unwrap_or_else(|| {
        error::fail(format_args!("{routine}: there is no device number {number}; the last is {}", devices.len() - 1))
    })
}

/// Like [`select`], and makes it the current device.
pub fn make_current(routine: &str, kind: i32, number: i32) {
    select(routine, kind, number);
    host::set_kind(kind);
}

fn check_environment() {
    let check = |name: &str, allowed: &[&str], why: &str| {
        let value = std::env::var_os(name).unwrap_or_default();
        let text = value.to_string_lossy();
        if !text.trim().is_empty() && !allowed.iter().any(|word| text.trim().eq_ignore_ascii_case(word)) {
            error::fail(format_args!("{name} is '{text}', but {why}"));
        }
    };
    check("ACC_DEVICE_TYPE", &["host", "multicore", "default"], "the only device type is 'host', or 'multicore'");
    if std::env::var("ACC_DEVICE_TYPE").is_ok_and(|name| name.trim().eq_ignore_ascii_case("host")) {
        host::set_kind(kind::HOST);
    }
    check("ACC_DEVICE_NUM", &["0"], "the only device is number 0");
    check("ACC_PROFLIB", &[], "the profiling interface is not supported");
}
