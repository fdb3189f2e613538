//! The simulated GPU's memory.
//!
//! A device address is the real one less 2^47. That lies in the system's half of the address space, so the host faults
//! on it. Device code adds 2^47 before each access, which makes a host address non-canonical, so it faults on that.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::device::{self, Address};
use crate::gpu::lock;

const OFFSET: usize = oxfort_io_common::gpu::SIMULATED_DISTANCE as usize;
/// What the CUDA driver promises.
const ALIGNMENT: usize = 256;
/// A NaN as a real of either kind, far out of bounds as a subscript, and invalid as an address.
const POISON: u32 = 0xFFF7_A5A5;

enum Block {
    Static(usize),
    Heap(Allocation),
}

/// By device address.
static BLOCKS: Mutex<BTreeMap<Address, Block>> = Mutex::new(BTreeMap::new());
static USED: AtomicUsize = AtomicUsize::new(0);

pub fn device_view(real: Address) -> Address {
    real.wrapping_sub(OFFSET)
}

pub fn real(device: Address) -> Address {
    device.wrapping_add(OFFSET)
}

pub fn is_device_address(address: Address) -> bool {
    real(address) < OFFSET
}

/// Owns memory, which is poisoned when it is new.
pub struct Allocation {
    real: Address,
    pub bytes: usize,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        USED.fetch_sub(self.bytes, Relaxed);
        // SAFETY: the memory came from `posix_memalign`.
        unsafe { libc::free(ptr::with_exposed_provenance_mut(self.real)) }
    }
}

/// The device has as much memory as the host.
pub fn total_and_free() -> (usize, usize) {
    let total = device::host().device.properties().memory;
    (total, total.saturating_sub(USED.load(Relaxed)))
}

pub fn allocate(bytes: usize) -> Option<Address> {
    // Asking the system for its size costs more than a small allocation does.
    if bytes > 1 << 20 && bytes > total_and_free().1 {
        return None;
    }
    let (mut start, words) = (ptr::null_mut(), bytes.div_ceil(4).max(1));
    // SAFETY: the alignment is a power of two, and the new memory has this many words.
    unsafe {
        if libc::posix_memalign(&mut start, ALIGNMENT, 4 * words) != 0 {
            return None;
        }
        std::slice::from_raw_parts_mut(start.cast(), words).fill(std::mem::MaybeUninit::new(POISON));
    }
    USED.fetch_add(bytes, Relaxed);
    let real = start.expose_provenance();
    lock(&BLOCKS).insert(device_view(real), Block::Heap(Allocation { real, bytes }));
    Some(device_view(real))
}

/// Ends the validity of what [`allocate`] gave. The memory lasts until the result is dropped.
pub fn take(address: Address) -> Option<Allocation> {
    match lock(&BLOCKS).remove(&address)? {
        Block::Heap(allocation) => Some(allocation),
        Block::Static(_) => None,
    }
}

pub fn add_static(real: Address, bytes: usize) {
    if !holds(device_view(real), bytes) {
        lock(&BLOCKS).insert(device_view(real), Block::Static(bytes));
    }
}

/// Whether one block has all these bytes.
pub fn holds(address: Address, bytes: usize) -> bool {
    lock(&BLOCKS).range(..=address).next_back().is_some_and(|(start, block)| {
        let (Block::Static(size) | Block::Heap(Allocation { bytes: size, .. })) = block;
        (address - start).saturating_add(bytes) <= *size
    })
}

/// Device code's `malloc`.
#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_allocate(bytes: usize) -> Address {
    allocate(bytes).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_free(address: Address) {
    if address != 0 && take(address).is_none() {
        super::fault::stop("device code frees memory that it did not allocate");
    }
}
