//! Heap storage. Every block comes from the C allocator, so `free` releases it, whichever compiler's code calls that.

mod origin;
mod spare;

use std::ffi::c_void;
use std::ptr;

pub use spare::enable as keep_spare_blocks;

use crate::error;

/// From this size on, a block starts on a cache line, so that vector loads do not straddle two.
const ALIGNED_FROM: usize = 1 << 10;
const CACHE_LINE: usize = 64;
/// From this size on, a block is sure to cover a whole huge page.
const HUGE_FROM: usize = 4 << 20;
const PAGE: usize = 4096;

/// A block of `bytes`, which may be 0; null if there is no room.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_allocate(bytes: usize) -> *mut c_void {
    spare::take(bytes).unwrap_or_else(new_block)
}

#[inline(never)]
fn new_block(bytes: usize) -> *mut c_void {
    if bytes < ALIGNED_FROM {
        // SAFETY: `malloc` has no precondition.
        return unsafe { libc::malloc(bytes) };
    }
    let mut block = ptr::null_mut();
    // SAFETY: the alignment is a power of two and a multiple of a pointer's size.
    if unsafe { libc::posix_memalign(&mut block, CACHE_LINE, bytes) } != 0 {
        return ptr::null_mut();
    }
    if bytes >= HUGE_FROM {
        let lead = block.addr() % PAGE;
        // SAFETY: the pages are mapped, and this advice changes no content. A kernel may decline it.
        unsafe { libc::madvise(block.wrapping_byte_sub(lead), bytes + lead, libc::MADV_HUGEPAGE) };
    }
    block
}

/// A block of `bytes`, which may be 0. Ends the program if there is no room.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_allocate_or_stop(bytes: usize) -> *mut c_void {
    let block = oxf_allocate(bytes);
    if block.is_null() {
        error::fail(format_args!("cannot allocate {bytes} bytes"))
    }
    block
}

/// A faster `free`, which optimised code calls.
///
/// # Safety
/// As for `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_free(block: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe {
        if !spare::keep(block) {
            libc::free(block);
        }
    }
}
