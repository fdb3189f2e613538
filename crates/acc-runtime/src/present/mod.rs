//! The present table: which host data has a copy on a device with a memory of its own (OpenACC 3.4, 2.6.7 and 2.6.8).

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::device::{ASYNC_SYNC, Address, Device, Direction, Queue};

/// Which reference counter an action changes.
#[derive(Clone, Copy)]
pub enum Counter {
    /// Data and compute constructs, and `declare`.
    Structured,
    /// `enter data`, `exit data` and the API.
    Dynamic,
}

/// What to do when a reference ends.
#[derive(Clone, Copy)]
pub struct Exit {
    pub counter: Counter,
    pub copy_out: bool,
    /// Sets the counter to zero.
    pub finalize: bool,
}

/// The error conditions of the specification.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    NotPresent,
    PartlyPresent,
    AlreadyPresent,
    OutOfMemory,
    InvalidArgument,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotPresent => "the data is not present on the device",
            Self::PartlyPresent => "the data is only partly present on the device",
            Self::AlreadyPresent => "the data is already present on the device",
            Self::OutOfMemory => "the device is out of memory",
            Self::InvalidArgument => "the data was not mapped by acc_map_data, or a data region still uses it",
        })
    }
}

pub type Result<T = ()> = std::result::Result<T, Fault>;

struct Mapping {
    host: Range<Address>,
    device: Address,
    /// Indexed by [`Counter`].
    counts: [usize; 2],
    /// Whether the device's memory is the program's own, from `acc_map_data`.
    is_borrowed: bool,
    /// By the host address of each attached pointer within: its attachment counter and its target on the device.
    attachments: BTreeMap<Address, (usize, Address)>,
}

impl Mapping {
    fn translate(&self, host: Address) -> Address {
        self.device + (host - self.host.start)
    }

    /// Copies `range`, except for attached pointers, which have different values on the two sides.
    unsafe fn copy(&self, device: &dyn Device, range: Range<Address>, direction: Direction, queue: Queue) {
        let pointers = self.attachments.range(range.clone()).map(|(&pointer, _)| pointer);
        let mut start = range.start;
        for end in pointers.chain([range.end]) {
            if start < end {
                let there = self.translate(start);
                let (to, from) = if let Direction::ToHost = direction { (start, there) } else { (there, start) };
                // SAFETY: the caller's promise, and the mapping covers the range.
                unsafe { device.copy(to, from, end - start, direction, queue) };
            }
            start = end + size_of::<Address>();
        }
    }
}

/// The methods that are unsafe need each host address to be that of live data, as the program's own clauses do.
pub struct PresentTable {
    device: &'static dyn Device,
    /// By the start of their host ranges, which do not overlap.
    mappings: BTreeMap<Address, Mapping>,
}

impl PresentTable {
    pub fn new(device: &'static dyn Device) -> Self {
        Self { device, mappings: BTreeMap::new() }
    }

    /// The mapping that holds all of `range`. An empty range stands for the byte at its start.
    fn find(&mut self, range: &Range<Address>) -> Result<&mut Mapping> {
        let end = range.end.max(range.start + 1);
        match self.mappings.range_mut(..end).next_back() {
            Some((_, found)) if found.host.start <= range.start && end <= found.host.end => Ok(found),
            Some((_, found)) if range.start < found.host.end => Err(Fault::PartlyPresent),
            _ => Err(Fault::NotPresent),
        }
    }

    /// The device address of `range`, if all of it is present.
    pub fn device_address(&mut self, range: Range<Address>) -> Result<Address> {
        Ok(self.find(&range)?.translate(range.start))
    }

    pub fn host_address(&self, device: Address) -> Option<Address> {
        let within = |mapping: &Mapping| mapping.host.clone().nth(device.checked_sub(mapping.device)?);
        self.mappings.values().find_map(within)
    }

    fn insert(&mut self, host: Range<Address>, device: Address, is_borrowed: bool) -> &mut Mapping {
        let mapping = Mapping { host, device, counts: [0; 2], is_borrowed, attachments: BTreeMap::new() };
        self.mappings.entry(mapping.host.start).or_insert(mapping)
    }

    /// The `copyin` and `create` actions. Gives the device address, which is null for no bytes that are not present.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn enter(
        &mut self,
        range: Range<Address>,
        counter: Counter,
        copy_in: bool,
        queue: Queue,
    ) -> Result<Address> {
        let device = self.device;
        let mapping = match self.find(&range) {
            Ok(mapping) => mapping,
            Err(Fault::NotPresent) if range.is_empty() => return Ok(0),
            Err(Fault::NotPresent) => {
                let mapping =
                    self.insert(range.clone(), device.allocate(range.len()).ok_or(Fault::OutOfMemory)?, false);
                if copy_in {
                    // SAFETY: the caller's promise.
                    unsafe { mapping.copy(device, range.clone(), Direction::ToDevice, queue) };
                }
                mapping
            }
            Err(fault) => return Err(fault),
        };
        mapping.counts[counter as usize] += usize::from(!range.is_empty());
        Ok(mapping.translate(range.start))
    }

    /// The `copyout` and `delete` actions, which leave absent data alone.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn exit(&mut self, range: Range<Address>, exit: Exit, queue: Queue) -> Result {
        let device = self.device;
        let mapping = match self.find(&range) {
            Ok(mapping) if !range.is_empty() => mapping,
            Ok(_) | Err(Fault::NotPresent) => return Ok(()),
            Err(fault) => return Err(fault),
        };
        let count = &mut mapping.counts[exit.counter as usize];
        *count = if exit.finalize { 0 } else { count.saturating_sub(1) };
        if mapping.counts == [0, 0] && !mapping.is_borrowed {
            // SAFETY: the caller's promise, and nothing refers to the device's copy any more.
            unsafe {
                if exit.copy_out {
                    mapping.copy(device, range, Direction::ToHost, queue);
                }
                device.free(mapping.device, queue);
            }
            let start = mapping.host.start;
            self.mappings.remove(&start);
        }
        Ok(())
    }

    /// # Safety
    /// See the type.
    pub unsafe fn update(&mut self, range: Range<Address>, direction: Direction, queue: Queue) -> Result {
        if !range.is_empty() {
            let device = self.device;
            // SAFETY: the caller's promise.
            unsafe { self.find(&range)?.copy(device, range, direction, queue) };
        }
        Ok(())
    }

    /// Makes the program's own device memory the copy of `range`, until [`Self::unmap`].
    pub fn map(&mut self, range: Range<Address>, device: Address) -> Result {
        if self.find(&range).err() != Some(Fault::NotPresent) {
            return Err(Fault::AlreadyPresent);
        }
        self.insert(range, device, true).counts[Counter::Dynamic as usize] = 1;
        Ok(())
    }

    /// Makes the device's static data the copy of `range` for good, unless that has one.
    pub fn keep(&mut self, range: Range<Address>, device: Address) {
        if self.find(&range).err() == Some(Fault::NotPresent) {
            self.insert(range, device, true).counts[Counter::Structured as usize] = 1;
        }
    }

    pub fn unmap(&mut self, host: Address) -> Result {
        let is_free = |mapping: &Mapping| mapping.is_borrowed && mapping.counts[Counter::Structured as usize] == 0;
        if !self.mappings.get(&host).is_some_and(is_free) {
            return Err(Fault::InvalidArgument);
        }
        self.mappings.remove(&host);
        Ok(())
    }

    /// Points the device's copy of the pointer at `pointer` to the copy of its target, if both are present.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn attach(&mut self, pointer: Address) {
        // SAFETY: the caller's promise.
        let target = unsafe { std::ptr::with_exposed_provenance::<Address>(pointer).read_unaligned() };
        let device = self.device;
        let Ok(target) = self.device_address(target..target) else { return };
        let Ok(holder) = self.find(&(pointer..pointer + size_of::<Address>())) else { return };
        let there = holder.translate(pointer);
        match holder.attachments.get_mut(&pointer) {
            Some((count, attached)) if *attached == target => *count += 1,
            _ => {
                holder.attachments.insert(pointer, (1, target));
                let value = (&raw const target).expose_provenance();
                // SAFETY: the pointer's copy is present, and the copy is over before `target` is gone.
                unsafe { device.copy(there, value, size_of::<Address>(), Direction::ToDevice, ASYNC_SYNC) };
            }
        }
    }

    /// Undoes one attachment, or all. After the last, the device's copy of the pointer has the host's value again.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn detach(&mut self, pointer: Address, finalize: bool, queue: Queue) {
        let (device, range) = (self.device, pointer..pointer + size_of::<Address>());
        let Ok(holder) = self.find(&range) else { return };
        let Some((count, _)) = holder.attachments.get_mut(&pointer) else { return };
        *count -= 1;
        if *count == 0 || finalize {
            holder.attachments.remove(&pointer);
            // SAFETY: the caller's promise.
            unsafe { holder.copy(device, range, Direction::ToDevice, queue) };
        }
    }

    /// Ends the lifetime of all data, as `shutdown` does.
    pub fn clear(&mut self) {
        for mapping in std::mem::take(&mut self.mappings).into_values().filter(|mapping| !mapping.is_borrowed) {
            // SAFETY: the memory is the table's own, and no mapping is left to reach it.
            unsafe { self.device.free(mapping.device, ASYNC_SYNC) };
        }
    }
}

#[cfg(test)]
mod tests;
