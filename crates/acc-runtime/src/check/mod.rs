//! The checking device, which finds the bugs that only show on a GPU.
//!
//! It has a memory of its own, but runs each region at once on the calling thread. Compiled code keeps using the host's
//! addresses, and asks before each access where that really goes. Shadow state says which copy of each element is the
//! newer one, and when it was last read and written.

mod access;
mod advice;
mod calls;
mod constants;
mod finding;
mod memory;
mod order;
mod output;
mod patience;
mod pointers;
mod report;
mod rows;
mod shadow;
mod site;
mod storage;
mod transfer;
mod windows;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::mem::ManuallyDrop;
use std::ops::Range;

use self::access::Suspect;
use self::advice::Advice;
use self::constants::Constants;
use self::memory::Memory;
use self::order::Order;
use self::patience::Patience;
use self::report::Reports;
use self::site::Site;
use self::transfer::Transfers;
use crate::device::{Address, Device, Direction, Properties, Queue, Watcher, kind};
use crate::present::Fault;

#[derive(Default)]
struct Checker {
    memory: Memory,
    constants: Constants,
    order: Order,
    reports: Reports,
    advice: Advice,
    patience: Patience,
    transfers: Transfers,
    /// The addresses of the public procedures that are checked.
    procedures: BTreeSet<Address>,
    /// The statement that last left a procedure, and that procedure's end.
    returning: Option<[&'static Site; 2]>,
    /// The directive or the call that the program has come to.
    at: Option<&'static Site>,
    /// While a region runs: the stack below this address is its own.
    region: Option<Address>,
    /// The region is `kernels`, where the compiler decides how scalars are shared.
    is_kernels: bool,
    /// What the device reads now is not for the program to use.
    is_muted: bool,
    /// A write that races unless it turns out to have changed nothing.
    suspect: Option<Suspect>,
}

thread_local! {
    /// It is never dropped, as the last reports come after the thread's other state has gone.
    static CHECKER: ManuallyDrop<RefCell<Checker>> = ManuallyDrop::default();
}

#[inline(always)]
fn with<T>(action: impl FnOnce(&mut Checker) -> T) -> T {
    CHECKER.with(|checker| {
        let mut checker = checker.borrow_mut();
        if checker.suspect.is_some() {
            checker.judge_suspect();
        }
        action(&mut checker)
    })
}

/// # Safety
/// The range is live memory that nothing writes while the slice is in use.
unsafe fn bytes_at<'a>(start: Address, length: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe { oxfort_runtime::foreign::slice(std::ptr::with_exposed_provenance(start), length) }
}

struct Checking;

impl Device for Checking {
    fn kind(&self) -> i32 {
        kind::NVIDIA
    }

    fn shares_memory(&self) -> bool {
        false
    }

    fn properties(&self) -> Properties {
        let host = crate::device::host().device.properties();
        let free_memory = host.memory.saturating_sub(with(|checker| checker.memory.allocated));
        Properties { name: c"checking device", free_memory, ..host }
    }

    fn allocate(&self, bytes: usize) -> Option<Address> {
        with(|checker| checker.memory.allocate(bytes))
    }

    unsafe fn free(&self, address: Address, queue: Queue) {
        with(|checker| checker.free(address, queue));
    }

    unsafe fn copy(&self, to: Address, from: Address, bytes: usize, direction: Direction, queue: Queue) {
        // SAFETY: the caller's promise.
        with(|checker| unsafe { checker.copy(to, from, bytes, direction, queue) });
    }

    unsafe fn write(&self, to: Address, bytes: &[u8], _: Queue) {
        // SAFETY: the caller's promise.
        with(|checker| unsafe { checker.set(to, bytes) });
    }

    /// All work is done at once, and to learn so is to have waited for it.
    fn is_idle(&self, queue: Option<Queue>) -> bool {
        self.wait(queue, crate::device::ASYNC_SYNC);
        true
    }

    fn wait(&self, queue: Option<Queue>, waiter: Queue) {
        with(|checker| {
            checker.order.wait(queue, waiter);
            checker.transfers.forget_finished(&checker.order);
        });
    }

    fn watcher(&self) -> Option<&dyn Watcher> {
        Some(self)
    }
}

impl Watcher for Checking {
    fn directive(&self, items: &mut dyn Iterator<Item = (Range<Address>, &'static std::ffi::CStr)>) {
        with(|checker| {
            checker.order.advance();
            checker.transfers.directive = checker.order.now;
            checker.transfers.items.clear();
            checker.transfers.items.extend(items);
        });
    }

    fn mapped(&self, host: Range<Address>, device: Address) {
        with(|checker| checker.map(host, device));
    }

    fn unmapped(&self, host: Address) {
        with(|checker| checker.unmap(host));
    }

    fn is_new(&self, host: Address) -> bool {
        with(|checker| checker.memory.find(host).is_some_and(|block| block.born >= checker.transfers.directive))
    }

    fn fault(&self, name: &std::ffi::CStr, fault: &Fault) -> ! {
        with(|checker| checker.reports.mapping_fault(checker.at, name, fault));
        oxfort_runtime::program::terminate(b"", report::STATUS)
    }
}
