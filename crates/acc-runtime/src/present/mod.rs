//! The present table: which host data has a copy on a device with a memory of its own (OpenACC 3.4, 2.6.7 and 2.6.8).

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use oxfort_runtime::foreign;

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

    /// Whether it is managed memory, where the two sides are one.
    fn is_shared(&self) -> bool {
        self.device == self.host.start
    }

    /// Copies `range`, except for attached pointers, which have different values on the two sides.
    unsafe fn copy(&self, device: &dyn Device, range: Range<Address>, direction: Direction, queue: Queue) {
        let pointers = self.attachments.range(range.clone()).map(|(&pointer, _)| pointer);
        let mut start = range.start;
        for end in pointers.chain([range.end]) {
            if start < end && !self.is_shared() {
                let there = self.translate(start);
                let (to, from) = if let Direction::ToHost = direction { (start, there) } else { (there, start) };
                // SAFETY: the caller's promise, and the mapping covers the range.
                unsafe { device.copy(to, from, end - start, direction, queue) };
                crate::profile::count_transfer(end - start);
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
    /// Static data whose copy has a fixed address, but is present only while it has references.
    linked: Vec<(Range<Address>, Address)>,
}

impl PresentTable {
    pub fn new(device: &'static dyn Device) -> Self {
        Self { device, mappings: BTreeMap::new(), linked: Vec::new() }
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
        self.device.watcher().into_iter().for_each(|watcher| watcher.mapped(host.clone(), device));
        let mapping = Mapping { host, device, counts: [0; 2], is_borrowed, attachments: BTreeMap::new() };
        self.mappings.entry(mapping.host.start).or_insert(mapping)
    }

    /// The part of `range` that is present, if it is in one piece. An empty range stands for the byte at its start.
    pub fn present_part(&self, range: Range<Address>) -> Result<Range<Address>> {
        let before_end = self.mappings.range(..range.end.max(range.start + 1)).rev().map(|(_, mapping)| &mapping.host);
        let mut overlapping = before_end.take_while(|host| range.start < host.end);
        match (overlapping.next(), overlapping.next()) {
            (Some(host), None) => Ok(range.start.max(host.start)..range.end.min(host.end)),
            (Some(_), Some(_)) => Err(Fault::PartlyPresent),
            (None, _) => Err(Fault::NotPresent),
        }
    }

    /// Makes the static data that holds `range` absent, until a data clause lists it (2.13.3).
    pub fn link(&mut self, range: Range<Address>) {
        if let Ok(&mut Mapping { ref host, device, is_borrowed: true, .. }) = self.find(&range) {
            let host = host.clone();
            self.mappings.remove(&host.start);
            self.linked.push((host, device));
        }
    }

    fn linked_address(&self, range: &Range<Address>) -> Option<Address> {
        let (host, device) = self.linked.iter().find(|(host, _)| host.start <= range.start && range.end <= host.end)?;
        Some(device.wrapping_add(range.start - host.start))
    }

    fn free(&self, mapping: &Mapping, queue: Queue) {
        if !mapping.is_borrowed && self.linked_address(&mapping.host).is_none() {
            // SAFETY: the memory is the table's own, and the mapping has left it.
            unsafe { self.device.free(mapping.device, queue) };
        }
    }

    /// Gives `range`, of which no part is present, a copy with no value and no references.
    pub fn create(&mut self, range: Range<Address>, queue: Queue) -> Result {
        let allocate = || self.device.allocate_for(range.len(), queue);
        let copy = self.linked_address(&range).or_else(allocate).ok_or(Fault::OutOfMemory)?;
        self.insert(range, copy, false);
        Ok(())
    }

    /// Counts a reference to data that is present. An empty range has none.
    pub fn retain(&mut self, range: Range<Address>, counter: Counter) {
        if let Ok(mapping) = self.find(&range) {
            mapping.counts[counter as usize] += usize::from(!range.is_empty());
        }
    }

    /// Ends one reference, or all of this kind. The copy stays until [`Self::sweep`].
    pub fn release(&mut self, range: Range<Address>, counter: Counter, finalize: bool) -> Result {
        if !range.is_empty() {
            let count = &mut self.find(&range)?.counts[counter as usize];
            *count = if finalize { 0 } else { count.saturating_sub(1) };
        }
        Ok(())
    }

    /// Whether `range` has a copy whose last reference has ended.
    pub fn is_unused(&mut self, range: Range<Address>) -> bool {
        self.find(&range).is_ok_and(|mapping| mapping.counts == [0, 0] && !mapping.is_borrowed)
    }

    /// Frees the copy of `range` if it is unused.
    pub fn sweep(&mut self, range: Range<Address>, queue: Queue) {
        if self.is_unused(range.clone())
            && let Ok(start) = self.find(&range).map(|mapping| mapping.host.start)
            && let Some(mapping) = self.mappings.remove(&start)
        {
            self.free(&mapping, queue);
        }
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
        if self.find(&range).err() == Some(Fault::NotPresent) {
            if range.is_empty() {
                return Ok(0);
            }
            self.create(range.clone(), queue)?;
            if copy_in {
                // SAFETY: the caller's promise.
                unsafe { self.update(range.clone(), Direction::ToDevice, queue)? };
            }
        }
        self.retain(range.clone(), counter);
        self.device_address(range)
    }

    /// The `copyout` and `delete` actions, which leave absent data alone.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn exit(&mut self, range: Range<Address>, exit: Exit, queue: Queue) -> Result {
        match self.release(range.clone(), exit.counter, exit.finalize) {
            Err(Fault::NotPresent) => return Ok(()),
            released => released?,
        }
        if exit.copy_out && self.is_unused(range.clone()) {
            // SAFETY: the caller's promise.
            unsafe { self.update(range.clone(), Direction::ToHost, queue)? };
        }
        self.sweep(range, queue);
        Ok(())
    }

    /// # Safety
    /// See the type.
    pub unsafe fn update(&mut self, range: Range<Address>, direction: Direction, queue: Queue) -> Result {
        if !range.is_empty() {
            let (device, mapping) = (self.device, self.find(&range)?);
            // Other implementations overwrite attached pointers here, so a portable program cannot rely on them.
            if device.watcher().is_some() && matches!(direction, Direction::ToDevice) {
                mapping.attachments.retain(|pointer, _| !range.contains(pointer));
            }
            // SAFETY: the caller's promise.
            unsafe { mapping.copy(device, range, direction, queue) };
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
        self.discard(host);
        Ok(())
    }

    /// Ends the mapping that starts at `host`, whatever refers to it.
    pub fn discard(&mut self, host: Address) {
        match self.mappings.remove(&host) {
            // SAFETY: the memory is the table's own, and no mapping is left to reach it.
            Some(mapping) if !mapping.is_borrowed => unsafe { self.device.free(mapping.device, ASYNC_SYNC) },
            _ => self.device.watcher().into_iter().for_each(|watcher| watcher.unmapped(host)),
        }
    }

    /// Points the device's copy of a pointer or a descriptor, if it has one, at a target that lies `delta` bytes from
    /// the host's. The bounds go with it (2.7.2). Tells whether it has a copy.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn attach(&mut self, pointer: Range<Address>, delta: isize, queue: Queue) -> bool {
        let device = self.device;
        let Some(holder) = self.find(&pointer).ok().filter(|holder| !holder.is_shared()) else { return false };
        // SAFETY: the caller's promise.
        let bytes = unsafe { foreign::slice(std::ptr::with_exposed_provenance::<u8>(pointer.start), pointer.len()) };
        let Some((address, bounds)) = bytes.split_first_chunk() else { return false };
        let (target, there) =
            (Address::from_ne_bytes(*address).wrapping_add_signed(delta), holder.translate(pointer.start));
        match holder.attachments.get_mut(&pointer.start) {
            Some((count, attached)) if *attached == target => *count += 1,
            _ => {
                holder.attachments.insert(pointer.start, (1, target));
                // SAFETY: the pointer's copy is present.
                unsafe { device.write(there, &[&target.to_ne_bytes(), bounds].concat(), queue) };
            }
        }
        true
    }

    /// Attaches the pointer at `pointer`, if the start of its target is present.
    ///
    /// # Safety
    /// See the type.
    pub unsafe fn attach_address(&mut self, pointer: Address, queue: Queue) {
        // SAFETY: the caller's promise.
        let target = unsafe { std::ptr::with_exposed_provenance::<Address>(pointer).read_unaligned() };
        if let Ok(copy) = self.device_address(target..target) {
            // SAFETY: the caller's promise.
            unsafe { self.attach(pointer..pointer + size_of::<Address>(), copy.wrapping_sub(target) as isize, queue) };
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
            unsafe {
                device.write(
                    holder.translate(pointer),
                    foreign::slice(std::ptr::with_exposed_provenance(pointer), range.len()),
                    queue,
                )
            };
        }
    }

    /// Ends the lifetime of all data, as `shutdown` does.
    pub fn clear(&mut self) {
        std::mem::take(&mut self.mappings).values().for_each(|mapping| self.free(mapping, ASYNC_SYNC));
        self.linked.clear();
    }
}

#[cfg(test)]
mod tests;
