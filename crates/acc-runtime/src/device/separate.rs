//! The host's cores with a memory of their own, for programs that count on a device's data being a copy.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use oxfort_io_common::directive::Memory;
use oxfort_runtime::foreign;

use super::Address;
use crate::launch::oxf_acc_gang;

/// What the objects that were loaded have said.
struct Objects {
    /// The wish that overrules the others.
    memory: Memory,
    /// Those whose `declare` variables are not on the device yet.
    waiting: Vec<Object>,
}

struct Object {
    /// The address, the size and the copy of each `declare` variable.
    variables: &'static [[Address; 3]],
    enter_data: Option<extern "C" fn()>,
}

static OBJECTS: Mutex<Objects> = Mutex::new(Objects { memory: Memory::Either, waiting: Vec::new() });
static HAS_WAITING: AtomicBool = AtomicBool::new(false);
/// The regions that are running on the device's data, in all threads.
static REGIONS: AtomicI32 = AtomicI32::new(0);

thread_local! {
    static HAS_LAUNCHED: Cell<bool> = const { Cell::new(false) };
    static IS_ENTERING: Cell<bool> = const { Cell::new(false) };
}

fn objects() -> MutexGuard<'static, Objects> {
    OBJECTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first call decides, for all objects have spoken by then, apart from those that the program loads itself.
pub fn is_wanted() -> bool {
    static IS_WANTED: OnceLock<bool> = OnceLock::new();
    let is_wanted = *IS_WANTED.get_or_init(|| matches!(objects().memory, Memory::CountsOnCopies | Memory::Separate));
    if is_wanted && HAS_WAITING.load(Acquire) && !IS_ENTERING.replace(true) {
        enter_waiting();
        IS_ENTERING.set(false);
    }
    is_wanted
}

#[cold]
fn enter_waiting() {
    let mut objects = objects();
    for Object { variables, enter_data } in objects.waiting.drain(..) {
        let mut table = super::host().table_even_if_shared();
        for &[host, bytes, copy] in variables.iter().filter(|[_, bytes, _]| *bytes > 0) {
            table.keep(host..host + bytes, copy);
        }
        drop(table);
        enter_data.inspect(|enter| enter());
    }
    HAS_WAITING.store(false, Release);
}

/// An object calls it when it is loaded.
#[unsafe(no_mangle)]
extern "C" fn oxf_acc_ask_for_memory(memory: Memory) {
    let mut objects = objects();
    objects.memory = objects.memory.max(memory);
}

/// An object that can work on copies calls it when it is loaded.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_acc_offer_copies(
    rows: *const [Address; 3],
    count: usize,
    enter_data: Option<extern "C" fn()>,
) {
    // SAFETY: the compiler passes a static table of that length.
    objects().waiting.push(Object { variables: unsafe { foreign::slice(rows, count) }, enter_data });
    HAS_WAITING.store(true, Release);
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
