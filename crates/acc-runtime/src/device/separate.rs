//! The host's cores with a memory of their own, for programs that count on a device's data being a copy.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use oxfort_runtime::foreign;

use super::Address;
use crate::launch::oxf_acc_gang;

static IS_WANTED: AtomicBool = AtomicBool::new(false);
/// The regions that are running on the device's data, in all threads.
static REGIONS: AtomicI32 = AtomicI32::new(0);

thread_local! {
    static HAS_LAUNCHED: Cell<bool> = const { Cell::new(false) };
}

pub fn is_wanted() -> bool {
    IS_WANTED.load(Relaxed)
}

/// Each object that was compiled for this calls it when it is loaded, with the address, the size and the copy of each of
/// its `declare` variables.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_acc_separate(variables: *const [Address; 3], count: usize) {
    IS_WANTED.store(true, Relaxed);
    let Some(mut table) = super::current().table() else { return };
    // SAFETY: the compiler passes a table of that length.
    for &[host, bytes, copy] in unsafe { foreign::slice(variables, count) } {
        if bytes > 0 {
            table.keep(host..host + bytes, copy);
        }
    }
}

/// 1 before a region, and -1 after it.
#[unsafe(no_mangle)]
extern "C" fn oxf_acc_count_region(step: c_int) {
    HAS_LAUNCHED.set(step > 0);
    REGIONS.fetch_add(step, Relaxed);
}

/// Whether the calling thread works on the device's data. A region that stays on the host has only one gang.
#[unsafe(no_mangle)]
extern "C" fn oxf_acc_is_in_region() -> c_int {
    // SAFETY: the current gang lasts as long as its kernel runs.
    let has_peers = || unsafe { (*oxf_acc_gang()).count } != [1; 3];
    (REGIONS.load(Relaxed) > 0 && (HAS_LAUNCHED.get() || has_peers())).into()
}
