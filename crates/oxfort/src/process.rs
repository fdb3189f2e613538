//! The start and the end of the process, which for most files take longer than the work between them.

use std::ffi::{c_int, c_void};
use std::io::Write;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// It stands in for `malloc` as well, and so serves LLVM.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Makes a failed allocation, ours or LLVM's, end the process with a message instead of a signal.
pub fn report_exhausted_memory() {
    extern "C" fn report(error: c_int, _: *mut c_void) {
        if error == libc::ENOMEM {
            drop(std::io::stderr().write_all(b"oxfort: error: out of memory\n"));
            exit(1);
        }
    }
    // SAFETY: the handler takes no data, and allocates nothing.
    unsafe { mimalloc::sys::mi_register_error(Some(report), std::ptr::null_mut()) }
}

type Constructor = unsafe extern "C" fn();

// `llvm.ld` defines them.
unsafe extern "C" {
    static oxfort_llvm_constructors: [Constructor; 0];
    static oxfort_llvm_constructors_end: [Constructor; 0];
}

/// Must come before any use of LLVM. It registers thousands of options, which a run that makes no code is spared.
pub fn start_llvm() {
    static STARTED: Once = Once::new();
    let [first, end] = [&raw const oxfort_llvm_constructors, &raw const oxfort_llvm_constructors_end];
    let count = (end.addr() - first.addr()) / size_of::<Constructor>();
    // SAFETY: the linker put that many constructors there, and each runs once, in the loader's order.
    STARTED.call_once(|| unsafe {
        std::slice::from_raw_parts(first.cast::<Constructor>(), count).iter().for_each(|run| run())
    });
}

static ENDS_AFTER_FILE: AtomicBool = AtomicBool::new(false);

pub fn end_after_one_file() {
    ENDS_AFTER_FILE.store(true, Ordering::Relaxed);
}

/// Frees a file's big tree, unless the end of the process will do that much sooner.
pub fn discard<T>(tree: T) {
    if ENDS_AFTER_FILE.load(Ordering::Relaxed) {
        std::mem::forget(tree);
    }
}

/// Ends the process without running LLVM's destructors.
pub fn exit(status: u8) -> ! {
    // SAFETY: it takes no memory. All output has been flushed by whoever wrote it.
    unsafe { libc::_exit(status.into()) }
}
