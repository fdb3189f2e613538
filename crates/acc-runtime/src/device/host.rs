//! The host's cores as a device. It completes each operation as it is queued, and by default shares the program's
//! memory.

use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::{Address, Device, Direction, Properties, Queue, kind};

pub struct Host;

static KIND: AtomicI32 = AtomicI32::new(kind::MULTICORE);

/// It belongs to two device types, and goes by the one that it was last selected as.
pub fn set_kind(selected: i32) {
    if matches!(selected, kind::HOST | kind::MULTICORE) {
        KIND.store(selected, Relaxed);
    }
}

impl Device for Host {
    fn kind(&self) -> i32 {
        KIND.load(Relaxed)
    }

    fn shares_memory(&self) -> bool {
        !super::separate::is_wanted() || self.kind() == kind::HOST
    }

    fn properties(&self) -> Properties {
        // SAFETY: `sysconf` has no precondition.
        let value = |name| usize::try_from(unsafe { libc::sysconf(name) }).unwrap_or(0);
        Properties {
            memory: value(libc::_SC_PHYS_PAGES) * value(libc::_SC_PAGESIZE),
            free_memory: value(libc::_SC_AVPHYS_PAGES) * value(libc::_SC_PAGESIZE),
            name: c"host",
            vendor: c"Oxfort",
            driver: c"threads",
        }
    }

    fn allocate(&self, bytes: usize) -> Option<Address> {
        super::allocate_on_host(bytes)
    }

    unsafe fn free(&self, address: Address, _: Queue) {
        // SAFETY: the caller's promise.
        unsafe { libc::free(ptr::with_exposed_provenance_mut(address)) }
    }

    unsafe fn copy(&self, to: Address, from: Address, bytes: usize, _: Direction, _: Queue) {
        // SAFETY: the caller's promise.
        unsafe { ptr::copy(ptr::with_exposed_provenance::<u8>(from), ptr::with_exposed_provenance_mut(to), bytes) }
    }

    fn is_idle(&self, _: Option<Queue>) -> bool {
        true
    }

    fn wait(&self, _: Option<Queue>, _: Queue) {}
}
