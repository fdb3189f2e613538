//! Copies between the program's memory and the device, through a ring of pinned memory.
//!
//! The device can reach only pinned memory by itself. A large copy goes in pieces, so that the host fills or empties
//! one while the device moves another. A piece on its way to the host is delivered when the program waits for it.

use std::collections::VecDeque;
use std::ptr::{self, with_exposed_provenance, with_exposed_provenance_mut};

use super::driver::{Driver, Handle, Result, Status, answer, unless};
use super::streams::new_event;
use crate::device::Address;

const RING_BYTES: usize = 32 << 20;
pub const PIECE_BYTES: usize = 2 << 20;
/// Each copy looks at all the pieces that are under way.
const MOST_PIECES: usize = 512;
const CACHE_LINE: usize = 64;

/// A part of the ring that is in use until `event`.
struct Piece {
    start: Address,
    bytes: usize,
    event: Handle,
    /// Where it has still to be delivered.
    destination: Option<Address>,
}

pub struct Staging {
    driver: &'static Driver,
    ring: Address,
    /// Oldest first. No two destinations overlap.
    pieces: VecDeque<Piece>,
    events: Vec<Handle>,
}

/// # Safety
/// Both addresses have `bytes` bytes.
unsafe fn copy_on_host(to: Address, from: Address, bytes: usize) {
    // SAFETY: the caller's promise, and one of the two is in the ring.
    unsafe { ptr::copy_nonoverlapping::<u8>(with_exposed_provenance(from), with_exposed_provenance_mut(to), bytes) }
}

impl Piece {
    fn finish(&mut self, driver: &'static Driver) -> Result {
        // SAFETY: the event is ours, and the caller of `download` vouched for the destination.
        unsafe {
            driver.finish_event(self.event)?;
            self.destination.take().into_iter().for_each(|to| copy_on_host(to, self.start, self.bytes));
        }
        Ok(())
    }
}

fn pieces(bytes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..bytes).step_by(PIECE_BYTES).map(move |offset| (offset, PIECE_BYTES.min(bytes - offset)))
}

impl Staging {
    pub fn new(driver: &'static Driver) -> Result<Staging> {
        // SAFETY: the address is a local's.
        let ring = answer(|address| unsafe { driver.allocate_pinned(address, RING_BYTES, 0) })?;
        Ok(Staging { driver, ring, pieces: VecDeque::new(), events: Vec::new() })
    }

    /// Room for a piece, after waiting for the oldest ones if need be.
    fn reserve(&mut self, bytes: usize) -> Result<Address> {
        while let (Some(oldest), Some(newest)) = (self.pieces.front(), self.pieces.back()) {
            let next = (newest.start + newest.bytes).next_multiple_of(CACHE_LINE);
            let gaps = match newest.start < oldest.start {
                true => [next..oldest.start, 0..0],
                false => [next..self.ring + RING_BYTES, self.ring..oldest.start],
            };
            if let Some(gap) = gaps.into_iter().find(|gap| gap.len() >= bytes && self.pieces.len() < MOST_PIECES) {
                return Ok(gap.start);
            }
            self.retire_oldest()?;
        }
        Ok(self.ring)
    }

    fn retire_oldest(&mut self) -> Result {
        let Some(mut oldest) = self.pieces.pop_front() else { return Ok(()) };
        self.events.push(oldest.event);
        oldest.finish(self.driver)
    }

    fn record(&mut self, start: Address, bytes: usize, destination: Option<Address>, stream: Handle) -> Result {
        let event = self.events.pop().map_or_else(|| new_event(self.driver), Ok)?;
        self.pieces.push_back(Piece { start, bytes, event, destination });
        // SAFETY: both handles are live.
        unsafe { self.driver.record_event(event, stream) }
    }

    /// Waits for what is on its way to these bytes of the host's, and delivers it.
    pub fn settle(&mut self, host: Address, bytes: usize) -> Result {
        let overlaps =
            |piece: &&mut Piece| piece.destination.is_some_and(|to| to < host + bytes && host < to + piece.bytes);
        self.pieces.iter_mut().filter(overlaps).try_for_each(|piece| piece.finish(self.driver))
    }

    /// Delivers what has arrived, and frees the ring as far as it can.
    pub fn collect(&mut self) -> Result {
        let driver = self.driver;
        // SAFETY: the event is ours.
        let has_arrived =
            |piece: &Piece| Ok(unless(Status::NOT_READY, unsafe { driver.query_event(piece.event) })?.is_some());
        while self.pieces.front().map_or(Ok(false), has_arrived)? {
            self.retire_oldest()?;
        }
        for piece in self.pieces.iter_mut().filter(|piece| piece.destination.is_some()) {
            if has_arrived(piece)? {
                piece.finish(driver)?;
            }
        }
        Ok(())
    }

    /// Reads the host's bytes before it returns.
    ///
    /// # Safety
    /// Both addresses have `bytes` bytes.
    pub unsafe fn upload(&mut self, to: Address, from: Address, bytes: usize, stream: Handle) -> Result {
        self.settle(from, bytes)?;
        for (offset, length) in pieces(bytes) {
            let start = self.reserve(length)?;
            // SAFETY: the caller's promise, and that part of the ring is free.
            unsafe {
                copy_on_host(start, from + offset, length);
                self.driver.copy_to_device(to + offset, start, length, stream)?;
            }
            self.record(start, length, None, stream)?;
        }
        Ok(())
    }

    /// # Safety
    /// Both addresses have `bytes` bytes, until the program has waited for the stream.
    pub unsafe fn download(&mut self, to: Address, from: Address, bytes: usize, stream: Handle) -> Result {
        self.settle(to, bytes)?;
        for (offset, length) in pieces(bytes) {
            let start = self.reserve(length)?;
            // SAFETY: the caller's promise, and that part of the ring is free.
            unsafe { self.driver.copy_to_host(start, from + offset, length, stream)? };
            self.record(start, length, Some(to + offset), stream)?;
        }
        Ok(())
    }
}
