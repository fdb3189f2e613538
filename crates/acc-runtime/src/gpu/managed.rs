//! `-gpu=managed`: the program's heap is in memory that the host and the GPU share.
//!
//! The linker's `--wrap` sends the program's allocations here, and every `free` and `realloc` of the executable.

use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use dlmalloc::{Allocator, Dlmalloc};
use oxfort_runtime::memory;

use super::lock;
use crate::device::{self, ASYNC_SYNC, Address};
use crate::profile::fail;

const SMALLEST_CHUNK: usize = 64 << 20;
const PAGE: usize = 4096;
/// From this size on, a block starts where a warp's accesses need the fewest transactions.
const ALIGNED_FROM: usize = 4096;
const ALIGNMENT: usize = 256;

/// The memory that has come from a device, and never goes back. Any `free` may look, so there is no lock.
static CHUNKS: [OnceLock<Range<Address>>; 64] = [const { OnceLock::new() }; 64];
static COUNT: AtomicUsize = AtomicUsize::new(0);
static HEAP: Mutex<Dlmalloc<Chunks>> = Mutex::new(Dlmalloc::new_with_allocator(Chunks));

pub fn count() -> usize {
    COUNT.load(Acquire)
}

pub fn chunks() -> impl Iterator<Item = Range<Address>> {
    CHUNKS.iter().map_while(|chunk| chunk.get().cloned())
}

pub fn holds(address: Address) -> bool {
    chunks().any(|chunk| chunk.contains(&address))
}

/// Whether the linker was told to wrap, for then it has also wrapped our own reference to `free`.
pub fn is_linked() -> bool {
    std::hint::black_box(libc::free as *const ()) == __wrap_free as *const ()
}

struct Chunks;

// SAFETY: `alloc` gives new memory of the size that it says, and the other methods refuse.
unsafe impl Allocator for Chunks {
    /// Each chunk is half as large as all the earlier ones, so they stay few. Pages that are not touched cost nothing.
    fn alloc(&self, bytes: usize) -> (*mut u8, usize, u32) {
        let generous =
            bytes.max(SMALLEST_CHUNK).max(chunks().map(|chunk| chunk.len() / 2).sum()).next_multiple_of(PAGE);
        // The page that is left over keeps any block from spanning two chunks that happen to touch.
        let ask = |size: usize| Some((super::current().allocate_managed(size.checked_add(PAGE)?)?, size));
        let Some((slot, (start, size))) =
            CHUNKS.get(count()).and_then(|slot| Some((slot, ask(generous).or_else(|| ask(bytes))?)))
        else {
            return (ptr::null_mut(), 0, 0);
        };
        slot.get_or_init(|| start..start + size);
        COUNT.fetch_add(1, Release);
        (ptr::with_exposed_provenance_mut(start), size, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        ptr::null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        PAGE
    }
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_oxf_allocate(bytes: usize) -> *mut c_void {
    let context = device::current();
    let Some(gpu) = &context.gpu else { return memory::oxf_allocate(bytes) };
    // Loading may allocate, so it must not start while the heap is locked.
    gpu.prepare(context);
    let alignment = if bytes < ALIGNED_FROM { align_of::<u128>() } else { ALIGNMENT };
    // SAFETY: the alignment is a power of two.
    unsafe { lock(&HEAP).c_memalign(alignment, bytes.max(1)).cast() }
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_oxf_allocate_or_stop(bytes: usize) -> *mut c_void {
    let block = __wrap_oxf_allocate(bytes);
    if block.is_null() { fail(format_args!("cannot allocate {bytes} bytes")) } else { block }
}

/// The C library's own function. Naming it would lead back here, and `__real_free` exists only in a link that wraps.
fn original(cache: &AtomicUsize, name: &CStr) -> usize {
    if cache.load(Relaxed) == 0 {
        // SAFETY: the name is a C string.
        cache.store(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }.expose_provenance(), Relaxed);
    }
    cache.load(Relaxed)
}

/// With separate memory a kernel would have its own copy, so one that is still queued may use the block.
fn wait_for_device() {
    device::current().device.wait(None, ASYNC_SYNC);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_free(block: *mut c_void) {
    static FREE: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: the caller's promise that the block is live, and each heap gets its own.
    unsafe {
        if !holds(block.addr()) {
            return std::mem::transmute::<usize, unsafe extern "C" fn(*mut c_void)>(original(&FREE, c"free"))(block);
        }
        wait_for_device();
        lock(&HEAP).c_free(block.cast());
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_oxf_free(block: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe { __wrap_free(block) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_realloc(block: *mut c_void, bytes: usize) -> *mut c_void {
    type Realloc = unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void;
    static REALLOC: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: the caller's promise that the block is live, and each heap gets its own.
    unsafe {
        if !holds(block.addr()) {
            return std::mem::transmute::<usize, Realloc>(original(&REALLOC, c"realloc"))(block, bytes);
        }
        wait_for_device();
        lock(&HEAP).c_realloc(block.cast(), bytes).cast()
    }
}
