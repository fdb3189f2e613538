//! The state of each element of some memory.

use std::ops::Range;

use super::order::Time;
use crate::device::Address;

/// What fills new device memory. An element that no longer holds it has been written, if only by code that is not checked.
pub const POISON: u8 = 0xf5;

/// The bits of a cell's state. Each of the first six makes a read on one side suspect.
pub mod state {
    pub const DEVICE_UNSET: u8 = 1;
    pub const HOST_NEWER: u8 = 2;
    /// The newer value has been overwritten or deleted.
    pub const DEVICE_LOST: u8 = 4;
    pub const HOST_UNSET: u8 = 8;
    pub const DEVICE_NEWER: u8 = 16;
    pub const HOST_LOST: u8 = 32;
    /// The last write was atomic.
    pub const ATOMIC: u8 = 64;

    pub const BAD_ON_DEVICE: u8 = DEVICE_UNSET | HOST_NEWER | DEVICE_LOST;
    pub const BAD_ON_HOST: u8 = HOST_UNSET | DEVICE_NEWER | HOST_LOST;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Memory of the device's, which stands for the host's if that is not 0.
    Device,
    /// A variable of one gang or iteration. Both addresses are its own.
    Private,
    /// Host memory whose copy is gone, and took newer values with it.
    Remains,
    /// A host scalar whose `firstprivate` copy was set.
    Bypassed,
}

/// A range of memory, as cells of one size, which is that of the smallest access so far.
pub struct Block {
    pub kind: Kind,
    pub host: Address,
    pub device: Address,
    pub bytes: usize,
    pub name: String,
    /// When it was mapped or declared, and the number of the site.
    pub born: Time,
    pub origin: u16,
    /// The host's bytes as they were last known. Where they differ now, code that is not checked has written them.
    pub seen: Vec<u8>,
    pub shift: u32,
    pub states: Vec<u8>,
    pub written: Vec<Time>,
    pub read: Vec<Time>,
    /// The number of the site that wrote each cell last.
    pub writers: Vec<u16>,
    /// The operation that is reading it, and how many bytes that has had checked; or all of them, if all are good.
    pub reading: (Time, usize),
}

impl Block {
    pub fn new(kind: Kind, device: Address, bytes: usize, state: u8) -> Block {
        let cells = bytes.div_ceil(8);
        let (states, written, read, writers) = (vec![state; cells], vec![0; cells], vec![0; cells], vec![0; cells]);
        let (name, seen, reading) = Default::default();
        Block {
            kind,
            host: 0,
            device,
            bytes,
            name,
            born: 0,
            origin: 0,
            seen,
            shift: 3,
            states,
            written,
            read,
            writers,
            reading,
        }
    }

    /// Makes the cells small enough for all multiples of `grain`, which is not 0, to be their edges.
    #[inline]
    pub fn refine(&mut self, grain: usize) {
        if grain.trailing_zeros() < self.shift {
            self.split(grain.trailing_zeros());
        }
    }

    #[cold]
    fn split(&mut self, shift: u32) {
        fn repeat<T: Copy>(cells: &mut Vec<T>, times: usize) {
            *cells = cells.iter().flat_map(|&cell| std::iter::repeat_n(cell, times)).collect();
        }
        let times = 1 << (self.shift - shift);
        repeat(&mut self.states, times);
        repeat(&mut self.written, times);
        repeat(&mut self.read, times);
        repeat(&mut self.writers, times);
        self.shift = shift;
    }

    /// The cells of a range of bytes that is not empty.
    #[inline]
    pub fn cells(&mut self, offset: usize, bytes: usize) -> Range<usize> {
        self.refine(offset | 8 | if offset + bytes == self.bytes { 0 } else { bytes });
        offset >> self.shift..(offset + bytes).div_ceil(1 << self.shift)
    }

    pub fn bytes_of(&self, cell: usize) -> Range<usize> {
        cell << self.shift..((cell + 1) << self.shift).min(self.bytes)
    }

    #[inline]
    pub fn on_host(&self, range: Range<usize>) -> &'static [u8] {
        // SAFETY: a block is removed before its host memory goes.
        unsafe { super::bytes_at(self.host + range.start, range.len()) }
    }

    #[inline]
    pub fn on_device(&self, range: Range<usize>) -> &'static [u8] {
        // SAFETY: a block is removed, or becomes `Remains`, before its device memory goes.
        unsafe { super::bytes_at(self.device + range.start, range.len()) }
    }

    /// Whether the host's bytes are as they were last known.
    #[inline]
    pub fn is_as_seen(&self, range: Range<usize>) -> bool {
        self.seen.is_empty() || same(&self.seen[range.clone()], self.on_host(range))
    }

    #[inline]
    pub fn see(&mut self, range: Range<usize>) {
        if !self.is_as_seen(range.clone()) {
            let now = self.on_host(range.clone());
            self.seen[range].copy_from_slice(now);
        }
    }

    pub fn sides_differ(&self, range: Range<usize>) -> bool {
        self.host != 0 && self.on_host(range.clone()) != self.on_device(range)
    }
}

/// Spares the usual sizes a call of `memcmp`.
#[inline]
fn same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        8 => a.first_chunk::<8>() == b.first_chunk(),
        4 => a.first_chunk::<4>() == b.first_chunk(),
        _ => a == b,
    }
}

pub fn is_poison(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == POISON)
}
