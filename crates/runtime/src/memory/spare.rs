//! Blocks that a thread has freed, kept for its next allocations. They are still the C allocator's blocks.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use crate::error;

/// The C allocator's sizes are this far apart, starting from `SMALLEST`.
const STEP: usize = 16;
const SMALLEST: usize = 24;
const CLASSES: usize = 1024;
const MOST_BYTES: usize = 4 << 20;
/// Stands in each spare block, so that freeing it again is noticed.
const MARK: usize = 0x9e6b_51f3_c0d8_2a47;

struct Spare {
    next: *mut Spare,
    mark: usize,
}

struct Lists {
    first: [Cell<*mut Spare>; CLASSES],
    /// The last block that was too large for the lists, and its size.
    large: Cell<(*mut c_void, usize)>,
    /// The bytes that the lists may still take.
    room: Cell<usize>,
    /// Not for a thread that could end, since it would lose its blocks.
    is_enabled: Cell<bool>,
}

thread_local! {
    static LISTS: Lists = const { Lists { first: [const { Cell::new(ptr::null_mut()) }; CLASSES], large: Cell::new((ptr::null_mut(), 0)), room: Cell::new(0), is_enabled: Cell::new(false) } };
}

impl Lists {
    fn take_large(&self, bytes: usize) -> Result<*mut c_void, usize> {
        let (block, size) = self.large.get();
        let fits = size.checked_sub(bytes).is_some_and(|slack| slack <= bytes / 8);
        fits.then(|| self.large.set((ptr::null_mut(), 0))).map(|()| block).ok_or(bytes)
    }

    /// Safe as [`keep`] is.
    unsafe fn keep_large(&self, block: *mut c_void, size: usize) -> bool {
        if size > MOST_BYTES / 4 {
            return false;
        }
        let (last, _) = self.large.replace((block, size));
        if last == block {
            error::fail("storage is deallocated twice");
        }
        // SAFETY: it was kept, so nothing uses it.
        unsafe { libc::free(last) };
        true
    }

    /// Starts afresh, since the lists may be full of sizes that are no longer wanted.
    #[cold]
    fn release(&self) {
        for (class, first) in self.first.iter().enumerate() {
            // SAFETY: a list holds only blocks that `keep` has made spares of.
            while let Some(spare) = unsafe { first.get().as_mut() } {
                spare.mark = 0;
                // SAFETY: likewise.
                unsafe { libc::free(first.replace(spare.next).cast()) };
                self.room.set(self.room.get() + size(class));
            }
        }
    }
}

/// For a thread that lasts as long as the process.
pub fn enable() {
    LISTS.with(|lists| {
        if !lists.is_enabled.replace(true) {
            lists.room.set(MOST_BYTES)
        }
    });
}

fn size(class: usize) -> usize {
    SMALLEST + class * STEP
}

/// A spare block of at least `bytes`; or else how many to ask for, so that the new block can be used for as many later.
#[inline]
pub fn take(bytes: usize) -> Result<*mut c_void, usize> {
    let class = bytes.saturating_sub(SMALLEST).div_ceil(STEP);
    LISTS.with(|lists| {
        let Some(first) = lists.first.get(class) else { return lists.take_large(bytes) };
        // SAFETY: a list holds only blocks that `keep` has made spares of.
        let spare = unsafe { first.get().as_mut() }.ok_or(size(class))?;
        spare.mark = 0;
        lists.room.set(lists.room.get() + size(class));
        Ok(first.replace(spare.next).cast())
    })
}

/// Tells whether it has kept the block.
///
/// # Safety
/// The block is the C allocator's, and no longer in use.
#[inline]
pub unsafe fn keep(block: *mut c_void) -> bool {
    // What is no block at all goes to `free`, which says so.
    if !block.addr().is_multiple_of(STEP) {
        return false;
    }
    // SAFETY: the caller's promise. A null block has no bytes.
    let Some(above) = unsafe { libc::malloc_usable_size(block) }.checked_sub(SMALLEST) else { return false };
    let (class, spare) = (above / STEP, block.cast::<Spare>());
    LISTS.with(|lists| {
        if !lists.is_enabled.get() {
            return false;
        }
        // SAFETY: the caller's promise.
        let Some(first) = lists.first.get(class) else { return unsafe { lists.keep_large(block, SMALLEST + above) } };
        let Some(room) = lists.room.get().checked_sub(size(class)) else {
            lists.release();
            return false;
        };
        // SAFETY: the block is large enough, and aligned for any type. The mark may be any bytes.
        unsafe {
            if (&raw const (*spare).mark).read_volatile() == MARK {
                check_absent(first.get(), spare);
            }
            spare.write(Spare { next: first.replace(spare), mark: MARK });
        }
        lists.room.set(room);
        true
    })
}

#[cold]
fn check_absent(first: *mut Spare, block: *mut Spare) {
    // SAFETY: a list holds only blocks that `keep` has made spares of.
    let mut list = std::iter::successors(Some(first), |spare| unsafe { spare.as_ref() }.map(|spare| spare.next));
    if list.any(|spare| spare == block) {
        error::fail("storage is deallocated twice");
    }
}
