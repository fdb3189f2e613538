//! What compiled code calls to run a compute region on the host's cores.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ops::Range;

use oxfort_runtime::error;

use crate::{pool, profile};

/// The simple operations that pay for bringing in one more thread.
const WORK_FOR_A_THREAD: f64 = 12e3;
/// Those beside which the start of one more gang is small.
const WORK_FOR_A_SHARE: f64 = 3e4;

/// The compiler knows this layout.
#[repr(C)]
pub struct Gang {
    pub(crate) number: i64,
    index: [i64; 3],
    pub(crate) count: [i64; 3],
}

type Kernel = unsafe extern "C" fn(frame: *const c_void, gang: *const Gang);

#[derive(Clone, Copy)]
pub struct Job {
    pub(crate) kernel: Kernel,
    pub(crate) frame: *const c_void,
    pub(crate) count: [u32; 3],
}

static ALONE: Gang = Gang { number: 0, index: [0; 3], count: [1; 3] };

thread_local! {
    static CURRENT: Cell<*const Gang> = const { Cell::new(&raw const ALONE) };
}

impl Job {
    pub fn gangs(&self) -> u32 {
        self.count.iter().product()
    }

    pub fn run(&self, gangs: Range<u32>) {
        let [across, down, deep] = self.count;
        for number in gangs {
            let index = match down * deep {
                1 => [number, 0, 0],
                _ => [number % across, number / across % down, number / across / down],
            };
            let gang = Gang { number: number.into(), index: index.map(i64::from), count: self.count.map(i64::from) };
            let outer = CURRENT.replace(&raw const gang);
            // SAFETY: only `oxf_acc_launch` makes a job, and its caller vouches for the kernel and the frame.
            unsafe { (self.kernel)(self.frame, &raw const gang) };
            CURRENT.set(outer);
        }
    }
}

/// The number of gangs for a region of `work` simple operations: at most `shares` for each thread. It depends on nothing
/// but the number of threads, so that reductions repeat.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_acc_gangs(work: f64, shares: i32) -> i64 {
    if work < 2.0 * WORK_FOR_A_THREAD {
        return 1;
    }
    let threads = ((work / WORK_FOR_A_THREAD) as i64).clamp(1, *pool::THREADS as i64);
    let each = (work / (WORK_FOR_A_SHARE * threads as f64)) as i64;
    if threads == 1 { 1 } else { threads * each.clamp(1, shares.into()) }
}

/// Runs `kernel` once for each gang, and returns when all are done.
///
/// # Safety
/// `kernel` may be called with `frame` from several threads at once. `site` is a C string that lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_acc_launch(
    kernel: Kernel,
    frame: *const c_void,
    across: i64,
    down: i64,
    deep: i64,
    site: *const c_char,
) {
    let total = across.saturating_mul(down).saturating_mul(deep);
    if u32::try_from(total).is_err() {
        error::fail(format_args!("a compute region asks for {total} gangs, but the limit is {}", u32::MAX));
    }
    // SAFETY: the caller's promise.
    unsafe { profile::oxf_acc_begin(site) };
    pool::run(Job { kernel, frame, count: [across, down, deep].map(|count| count as u32) });
    profile::oxf_acc_end();
}

/// The gang that the calling thread runs as. Outside compute regions it is the only one.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_acc_gang() -> *const Gang {
    CURRENT.get()
}

/// Whether the caches are too small for an array of which each gang writes `bytes`.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_acc_overflows(bytes: i64) -> i32 {
    /// The last cache that so many threads commonly have. What a virtual machine reports is the whole processor's.
    const CACHE: (i64, usize) = (32 << 20, 8);
    // SAFETY: the gang outlives the kernel that asks.
    let gangs: i64 = unsafe { &*CURRENT.get() }.count.iter().product();
    (bytes.saturating_mul(gangs) > CACHE.0 * pool::THREADS.div_ceil(CACHE.1) as i64).into()
}
