//! The state of each element of some memory.

use std::ops::Range;

use super::order::{Order, Time};
use crate::device::{ASYNC_SYNC, Address, Queue};

/// For how many further queues a block keeps the reads that overlap in time.
const OTHER_READERS: usize = 4;

/// What fills new device memory. An element that no longer holds it has been written, if only by code that is not checked.
const POISON: u8 = 0xf5;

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
    /// So was the read that is recorded.
    pub const READ_ATOMICALLY: u8 = 128;

    pub const BAD_ON_DEVICE: u8 = DEVICE_UNSET | HOST_NEWER | DEVICE_LOST;
    pub const BAD_ON_HOST: u8 = HOST_UNSET | DEVICE_NEWER | HOST_LOST;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Memory of the device's, which stands for the host's if that is not 0.
    Device,
    /// An array or a structure of one gang or iteration.
    Private,
    /// Such a scalar, which is private again to each iteration of an inner loop that sets it before it reads it.
    PrivateScalar,
    /// Such a scalar that no clause names. A program that runs a total through it has not said that each gang is to.
    Implied,
    /// A saved variable of a routine.
    Saved,
    /// Host memory whose copy is gone, and took newer values with it.
    Remains,
    /// A host scalar whose `firstprivate` copy was set.
    Bypassed,
    /// Such a scalar that was a temporary of a loop. Later regions are likely to use it as one too.
    Outlived,
}

impl Kind {
    pub fn is_private(self) -> bool {
        self == Kind::Private || self.is_private_scalar()
    }

    pub fn is_private_scalar(self) -> bool {
        matches!(self, Kind::PrivateScalar | Kind::Implied)
    }

    /// Whether a region may use it.
    pub fn is_on_device(self) -> bool {
        !matches!(self, Kind::Remains | Kind::Bypassed | Kind::Outlived)
    }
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
    /// The reads by queues that found another queue's read still under way.
    pub other_reads: Vec<(Queue, Vec<Time>)>,
    /// The number of the site that wrote each cell last.
    pub writers: Vec<u16>,
    /// The operation that is reading it, and how many bytes that has had checked; or all of them, if all are good.
    pub reading: (Time, usize),
    /// A region has written it although it seemed only to read it.
    pub is_aliased: bool,
}

impl Block {
    pub fn new(kind: Kind, device: Address, bytes: usize, state: u8) -> Block {
        let cells = bytes.div_ceil(8);
        let (states, written, read, writers) = (vec![state; cells], vec![0; cells], vec![0; cells], vec![0; cells]);
        let (name, seen, reading, other_reads, is_aliased) = Default::default();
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
            other_reads,
            is_aliased,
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
        self.other_reads.iter_mut().for_each(|(_, reads)| repeat(reads, times));
        self.shift = shift;
    }

    /// The cells of a range of bytes that is not empty.
    #[inline]
    pub fn cells(&mut self, offset: usize, bytes: usize) -> Range<usize> {
        self.refine(offset | 8 | if offset + bytes == self.bytes { 0 } else { bytes });
        self.covering(&(offset..offset + bytes))
    }

    /// The cells that a range of bytes touches, at their present size.
    #[inline]
    pub fn covering(&self, range: &Range<usize>) -> Range<usize> {
        range.start >> self.shift..range.end.div_ceil(1 << self.shift)
    }

    /// The running operation reads these cells. An earlier read that may still be going on stays known.
    #[inline]
    pub fn note_reads(&mut self, cells: Range<usize>, order: &Order) {
        if order.meets_other_queues() {
            return self.note_reads_among_queues(cells, order);
        }
        let (start, length) = (order.doubtful.start, order.doubtful.len() as u32);
        match &mut self.read[cells] {
            [time] => *time = if order.is_unordered(*time) { *time } else { order.now },
            times => {
                times.iter_mut().for_each(|it| *it = if it.wrapping_sub(start) < length { *it } else { order.now })
            }
        }
    }

    #[inline(never)]
    fn note_reads_among_queues(&mut self, cells: Range<usize>, order: &Order) {
        for cell in cells {
            if !order.is_unordered(self.read[cell]) {
                self.read[cell] = order.now;
            } else if self.read[cell] < order.began && order.queue != ASYNC_SYNC {
                if self.other_reads.len() < OTHER_READERS && self.other_reads.iter().all(|it| it.0 != order.queue) {
                    self.other_reads.push((order.queue, vec![0; self.read.len()]));
                }
                self.other_reads.iter_mut().filter(|it| it.0 == order.queue).for_each(|it| it.1[cell] = order.now);
            }
        }
    }

    /// The times of the reads that are known, for each cell.
    pub fn reads(&self) -> impl Iterator<Item = &Vec<Time>> {
        std::iter::once(&self.read).chain(self.other_reads.iter().map(|(_, reads)| reads))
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

    /// Whether the host's value of a cell is older than one that the device has or had.
    pub fn is_old_on_host(&self, cell: usize) -> bool {
        let (flags, bytes) = (self.states[cell], self.bytes_of(cell));
        (flags & state::HOST_LOST != 0 || (flags & state::DEVICE_NEWER != 0 && self.sides_differ(bytes.clone())))
            && self.is_as_seen(bytes)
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

/// # Safety
/// The bytes are live, and hold nothing yet.
pub unsafe fn poison(start: Address, bytes: usize) {
    // SAFETY: the caller's promise.
    unsafe { std::ptr::with_exposed_provenance_mut::<u8>(start).write_bytes(POISON, bytes) }
}

pub fn is_poison(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == POISON)
}
