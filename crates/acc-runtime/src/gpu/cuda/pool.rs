//! Device memory. Freed blocks are kept for reuse, because the driver's own calls are slow and wait for every stream.

use std::collections::BTreeMap;

use super::driver::{Driver, Result, Status, answer, unless};
use super::streams::{Streams, Ticket};
use crate::device::{Address, Queue};

const SMALLEST: usize = 256;
/// The unit in which the driver maps large blocks.
const PAGE: usize = 2 << 20;

/// A block that `queue` is done with once it has passed `ticket`.
struct Spare {
    address: Address,
    queue: Queue,
    ticket: Ticket,
}

pub struct Pool {
    driver: &'static Driver,
    /// The size of each block in use.
    taken: BTreeMap<Address, usize>,
    /// By size.
    spare: BTreeMap<usize, Vec<Spare>>,
    pub spare_bytes: usize,
    /// More than this is given back before the pool grows, for the sake of the libraries that share the device.
    most_spare_bytes: usize,
}

/// Eight sizes for each power of two, but never more than a page is wasted.
fn rounded(bytes: usize) -> Option<usize> {
    bytes.max(1).checked_next_multiple_of((bytes.checked_next_power_of_two()? / 16).clamp(SMALLEST, PAGE))
}

impl Pool {
    pub fn new(driver: &'static Driver, memory: usize) -> Pool {
        Pool { driver, taken: BTreeMap::new(), spare: BTreeMap::new(), spare_bytes: 0, most_spare_bytes: memory / 8 }
    }

    /// A block that is free, or that will be when `queue` comes to use it. `None` if the device has no room.
    pub fn allocate(&mut self, streams: &Streams, bytes: usize, queue: Option<Queue>) -> Result<Option<Address>> {
        let Some(size) = rounded(bytes) else { return Ok(None) };
        let is_usable = |spare: &Spare| Some(spare.queue) == queue || streams.has_passed(spare.queue, spare.ticket);
        let address = if let Some(spares) = self.spare.get_mut(&size)
            && let Some(position) = spares.iter().rposition(is_usable)
        {
            self.spare_bytes -= size;
            Some(spares.swap_remove(position).address)
        } else {
            if self.spare_bytes > self.most_spare_bytes {
                self.trim(streams)?;
            }
            // SAFETY: the address is a local's.
            unless(Status::OUT_OF_MEMORY, answer(|address| unsafe { self.driver.allocate(address, size) }))?
        };
        self.taken.extend(address.map(|address| (address, size)));
        Ok(address)
    }

    /// Tells whether `address` was that of a block in use.
    pub fn release(&mut self, streams: &Streams, address: Address, queue: Queue) -> bool {
        let Some(size) = self.taken.remove(&address) else { return false };
        self.spare.entry(size).or_default().push(Spare { address, queue, ticket: streams.last_ticket(queue) });
        self.spare_bytes += size;
        true
    }

    /// Gives the driver the spare blocks that no queue still uses.
    pub fn trim(&mut self, streams: &Streams) -> Result {
        for (size, spares) in &mut self.spare {
            for spare in spares.extract_if(.., |spare| streams.has_passed(spare.queue, spare.ticket)) {
                self.spare_bytes -= size;
                // SAFETY: the driver gave this block, and nothing uses it.
                unsafe { self.driver.free(spare.address)? };
            }
        }
        Ok(())
    }
}
