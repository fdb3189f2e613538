//! Devices, and the choice of the current one.

mod choice;
mod host;
mod separate;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use choice::{Accelerators, FIND_ACCELERATORS, current, host, make_current, of_kind, select, with_current};
pub use oxfort_io_common::directive::ASYNC_SYNC;

use crate::gpu::Gpu;
use crate::present::{Fault, PresentTable};

/// An address in the host's memory or in a device's.
pub type Address = usize;

/// An `async` argument.
pub type Queue = i32;
pub const ASYNC_NOVAL: Queue = -1;
pub const ASYNC_DEFAULT: Queue = -3;

/// The values of `acc_device_t`, which are gfortran's.
pub mod kind {
    pub const CURRENT: i32 = -1;
    pub const NONE: i32 = 0;
    pub const DEFAULT: i32 = 1;
    pub const HOST: i32 = 2;
    pub const NOT_HOST: i32 = 4;
    pub const NVIDIA: i32 = 5;
    /// Ours. A program takes [`HOST`] to mean that a region runs as one gang, as it does under gfortran.
    pub const MULTICORE: i32 = 16;
}

/// Memory from `malloc`, for the devices that have theirs in the host's.
pub fn allocate_on_host(bytes: usize) -> Option<Address> {
    Some(oxfort_runtime::memory::oxf_allocate(bytes).expose_provenance()).filter(|&address| address != 0)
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

/// Something that runs compute regions. The operations of one queue take effect in the order of their calls. Even
/// those of [`ASYNC_SYNC`] may outlast their calls, so that a directive waits just once, with [`Device::conclude`].
pub trait Device: Sync {
    /// Its `acc_device_t`.
    fn kind(&self) -> i32;

    /// Whether it works on the host's own data, so that data clauses have nothing to do.
    fn shares_memory(&self) -> bool;

    fn properties(&self) -> Properties;

    /// The program has chosen it by number, and may now expect the vendor's libraries to use it.
    fn activate(&self) {}

    fn allocate(&self, bytes: usize) -> Option<Address>;

    /// Memory that only `queue`, and what waits for it, is to use. The queue's earlier work may still need it.
    fn allocate_for(&self, bytes: usize, _queue: Queue) -> Option<Address> {
        self.allocate(bytes)
    }

    /// # Safety
    /// `address` came from [`Device::allocate`], and nothing that is queued later uses it.
    unsafe fn free(&self, address: Address, queue: Queue);

    /// # Safety
    /// Both addresses have `bytes` bytes in the memories that `direction` says, until the copy is done.
    unsafe fn copy(&self, to: Address, from: Address, bytes: usize, direction: Direction, queue: Queue);

    /// Copies to the device the values that `bytes` has now, whereas [`Device::copy`] may read them later.
    ///
    /// # Safety
    /// `to` has room for them, until the copy is done.
    unsafe fn write(&self, to: Address, bytes: &[u8], queue: Queue) {
        self.wait(Some(queue), ASYNC_SYNC);
        // SAFETY: the caller's promise, and the copy is over before `bytes` is gone.
        unsafe { self.copy(to, bytes.as_ptr().expose_provenance(), bytes.len(), Direction::ToDevice, ASYNC_SYNC) };
        self.conclude(ASYNC_SYNC);
    }

    /// Ends a directive or a routine of the API that worked on `queue`.
    fn conclude(&self, queue: Queue) {
        if queue == ASYNC_SYNC {
            self.wait(Some(queue), ASYNC_SYNC);
        }
    }

    /// Whether `queue`, or with none every queue, has no work left.
    fn is_idle(&self, queue: Option<Queue>) -> bool;

    /// Makes `waiter` wait for `queue`, or with none for every queue. [`ASYNC_SYNC`] stands for the calling thread.
    fn wait(&self, queue: Option<Queue>, waiter: Queue);

    fn watcher(&self) -> Option<&dyn Watcher> {
        None
    }
}

/// A device that holds programs to the specification, and so must know what the present table does.
pub trait Watcher {
    /// A directive with these variables is about to act.
    fn directive(&self, items: &mut dyn Iterator<Item = (Range<Address>, &'static std::ffi::CStr)>);

    fn mapped(&self, host: Range<Address>, device: Address);

    /// A mapping ends although its device memory stays.
    fn unmapped(&self, host: Address);

    /// Whether the last directive made the mapping that holds this address.
    fn is_new(&self, host: Address) -> bool;

    /// `name` is empty for the argument of a routine.
    fn fault(&self, name: &std::ffi::CStr, fault: &Fault) -> !;
}

/// A device, with the data that is present on it.
pub struct Context {
    pub device: &'static dyn Device,
    pub gpu: Option<Gpu>,
    table: Mutex<PresentTable>,
}

impl Context {
    pub fn new(device: &'static dyn Device, gpu: Option<Gpu>) -> Context {
        Context { device, gpu, table: Mutex::new(PresentTable::new(device)) }
    }

    /// The present table, unless the device shares the host's memory and needs none.
    pub fn table(&'static self) -> Option<MutexGuard<'static, PresentTable>> {
        self.gpu.iter().for_each(|gpu| gpu.prepare(self));
        (!self.device.shares_memory()).then(|| self.table_even_if_shared())
    }

    fn table_even_if_shared(&self) -> MutexGuard<'_, PresentTable> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for all work, and ends the lifetime of a GPU's data.
    pub fn shut_down(&self) {
        self.device.wait(None, ASYNC_SYNC);
        // Only a GPU can enter its `declare` variables again.
        if let Some(gpu) = &self.gpu {
            self.table_even_if_shared().clear();
            gpu.shut_down();
        }
    }
}
