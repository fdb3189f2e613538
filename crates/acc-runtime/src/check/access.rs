//! One access, by the host or by the device.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Checker;
use super::order::Time;
use super::report::{Access, Conflict, Hazard, Party, Staleness};
use super::shadow::{Block, Kind, is_poison, state};
use super::site::{Site, Subscripts, flag};
use crate::device::Address;

/// A write that meets an unordered access. Many programs have all iterations store one value, which is harmless.
pub struct Suspect {
    address: Address,
    before: Vec<u8>,
    access: Access,
    conflict: Conflict,
}

impl Checker {
    #[inline]
    pub fn number(&mut self, site: &'static Site) -> usize {
        match site.number.load(Relaxed) {
            0 => self.reports.enrol(site),
            number => number,
        }
    }

    pub fn judge_suspect(&mut self) {
        // SAFETY: this runs before anything else that the program asks of the checker, and so before the memory can go.
        let has_changed = |it: &Suspect| unsafe { super::bytes_at(it.address, it.before.len()) } != it.before;
        if let Some(it) = self.suspect.take().filter(has_changed) {
            self.reports.race(&it.access, &it.conflict);
        }
    }

    /// Gives the address that the access is to use.
    #[inline(always)]
    pub fn access(&mut self, site: &'static Site, address: Address, bytes: usize, subscripts: Subscripts) -> Address {
        let number = self.number(site);
        let stretch = self.memory.search_for(number, address);
        let fits = address + bytes <= stretch.range.end;
        let (Some(block), true) = (stretch.block, fits) else {
            if self.region.is_some() || !fits {
                return self.stray(site, address, bytes, subscripts);
            }
            return self.on_plain_host(site, address, bytes);
        };
        let offset = address - stretch.range.start;
        if self.region.is_none() {
            let found = self.memory.block(block);
            if found.kind == Kind::Device && found.host != stretch.range.start {
                self.reports.device_address(&Access { site, subscripts, block: String::new() });
            }
            self.on_host(site, block, address, offset..offset + bytes, subscripts);
            return address;
        }
        if matches!(self.memory.block(block).kind, Kind::Remains | Kind::Bypassed) {
            return self.stray(site, address, bytes, subscripts);
        }
        self.on_device(site, block, offset..offset + bytes, subscripts)
    }

    #[inline]
    fn on_plain_host(&mut self, site: &'static Site, address: Address, bytes: usize) -> Address {
        if self.transfers.is_under_way() {
            self.meet_transfers(site, address..address + bytes, String::new());
        }
        address
    }

    /// An access that no one block holds.
    #[inline(never)]
    fn stray(&mut self, site: &'static Site, address: Address, bytes: usize, subscripts: Subscripts) -> Address {
        let blocks = self.memory.overlapping(address..address + bytes);
        let here = (&raw const bytes).addr();
        let is_own = self.region.is_some_and(|stack| (here..stack).contains(&address))
            || self.memory.scratch.iter().any(|range| range.contains(&address));
        if self.region.is_some() && !is_own && !site.has(flag::BY_VALUE) && !self.constants.contains(address) {
            let name = site.name();
            let kin = self
                .memory
                .all()
                .find(|block| block.kind == Kind::Device && block.host != 0 && block.variable() == name);
            let mapped = kin.map(|block| (block.name.clone(), block.origin));
            self.reports.unmapped(&Access { site, subscripts, block: String::new() }, mapped);
            return address;
        }
        let region = self.region.take();
        for (start, block) in blocks {
            let range = address.max(start) - start..(address + bytes - start).min(self.memory.block(block).bytes);
            self.on_host(site, block, start + range.start, range, subscripts);
        }
        self.region = region;
        address
    }

    #[inline(never)]
    fn on_host(
        &mut self,
        site: &'static Site,
        block: usize,
        address: Address,
        range: Range<usize>,
        subscripts: Subscripts,
    ) {
        if self.transfers.is_under_way() {
            let name = self.memory.block(block).name.clone();
            self.meet_transfers(site, address..address + range.len(), name);
        }
        let block = self.memory.block(block);
        if block.host + range.start != address || block.kind == Kind::Private {
            return;
        }
        let cells = block.cells(range.start, range.len());
        if site.has(flag::WRITES) {
            block.states[cells.clone()].fill(state::HOST_NEWER);
            return block.writers[cells].fill(site.number.load(Relaxed) as u16);
        }
        for cell in cells {
            let (flags, bytes) = (block.states[cell] & state::BAD_ON_HOST, block.bytes_of(cell));
            if flags == 0 {
                continue;
            }
            let staleness = match flags {
                _ if !block.is_as_seen(bytes.clone()) => continue,
                state::HOST_UNSET if site.has(flag::OPAQUE) => continue,
                state::HOST_UNSET => Staleness::CopiedUnset,
                state::DEVICE_NEWER if !block.sides_differ(bytes) => continue,
                state::DEVICE_NEWER => Staleness::NewerOnDevice,
                _ if block.kind == Kind::Bypassed => Staleness::Firstprivate,
                _ => Staleness::Lost { on_device: false },
            };
            self.reports.stale(
                &Access { site, subscripts, block: block.name.clone() },
                staleness,
                block.writers[cell],
                block.origin,
            );
            block.states[cell] &= !state::BAD_ON_HOST;
        }
    }

    #[inline(always)]
    fn on_device(
        &mut self,
        site: &'static Site,
        number: usize,
        range: Range<usize>,
        subscripts: Subscripts,
    ) -> Address {
        let block = self.memory.block(number);
        let (address, writes) = (block.device + range.start, site.has(flag::WRITES));
        for cell in block.cells(range.start, range.len()) {
            let block = self.memory.block(number);
            let (written, read, doubtful) = (block.written[cell], block.read[cell], &self.order.doubtful);
            let is_read = !writes || (site.has(flag::ATOMIC) && site.has(flag::UPDATES));
            if doubtful.contains(&written) || (writes && doubtful.contains(&read)) {
                self.check_order(site, number, cell, range.clone(), subscripts);
            }
            let block = self.memory.block(number);
            if is_read && (block.states[cell] & state::BAD_ON_DEVICE != 0 || !block.is_as_seen(block.bytes_of(cell))) {
                self.check_value(site, number, cell, subscripts);
            }
            let block = self.memory.block(number);
            if writes {
                block.states[cell] = state::DEVICE_NEWER | if site.has(flag::ATOMIC) { state::ATOMIC } else { 0 };
                (block.written[cell], block.writers[cell]) = (self.order.now, site.number.load(Relaxed) as u16);
                block.see(block.bytes_of(cell));
            } else if !self.order.is_unordered(read) && !site.has(flag::ATOMIC) {
                block.read[cell] = self.order.now;
            }
        }
        address
    }

    #[inline(never)]
    fn check_value(&mut self, site: &'static Site, block: usize, cell: usize, subscripts: Subscripts) {
        let block = self.memory.block(block);
        let (flags, bytes) = (block.states[cell], block.bytes_of(cell));
        let is_unset = flags & state::DEVICE_UNSET != 0;
        let may_be_unset = !site.has(flag::OPAQUE);
        let staleness = match () {
            () if is_unset && block.kind == Kind::Private => {
                let is_untouched = site.has(flag::SCALAR) || is_poison(block.on_device(bytes.clone()));
                (may_be_unset && is_untouched).then_some(Staleness::UnsetPrivate)
            }
            () if is_unset && is_poison(block.on_device(bytes.clone())) => may_be_unset.then_some(Staleness::Unset),
            () if flags & state::DEVICE_LOST != 0 => Some(Staleness::Lost { on_device: true }),
            () if !is_unset && block.sides_differ(bytes.clone()) => Some(Staleness::NewerOnHost),
            () => None,
        };
        let Some(staleness) = staleness else { return };
        let writer = if flags & (state::HOST_NEWER | state::DEVICE_LOST) != 0 { block.writers[cell] } else { 0 };
        self.reports.stale(&Access { site, subscripts, block: block.name.clone() }, staleness, writer, block.origin);
        block.states[cell] &= !state::BAD_ON_DEVICE;
        block.see(bytes);
    }

    #[inline(never)]
    fn check_order(
        &mut self,
        site: &'static Site,
        block: usize,
        cell: usize,
        range: Range<usize>,
        subscripts: Subscripts,
    ) {
        let (block, order) = (self.memory.block(block), &self.order);
        let writes = site.has(flag::WRITES);
        let conflict = |time: Time, was_write: bool| {
            let hazard = match (was_write, writes) {
                (true, true) if site.has(flag::ATOMIC) && site.has(flag::UPDATES) => Hazard::ReadAfterWrite,
                (true, true) => Hazard::WriteAfterWrite,
                (true, false) => Hazard::ReadAfterWrite,
                _ => Hazard::WriteAfterRead,
            };
            let writer = if was_write { block.writers[cell] } else { 0 };
            let Some(level) = order.level_of(time) else {
                return order.unordered_queue(time).map(|queue| Conflict::Queues {
                    hazard,
                    writer,
                    queue,
                    later: Party::Queue(order.queue),
                });
            };
            let is_exempt = (block.kind == Kind::Private && !level.has_lanes)
                || (site.has(flag::SCALAR) && hazard != Hazard::ReadAfterWrite)
                || level
                    .reduced
                    .iter()
                    .any(|reduced| [block.host, block.device].iter().any(|it| reduced.contains(&(it + range.start))));
            let (rivals, level) = order.rivals(level, time);
            (!is_exempt).then_some(Conflict::InRegion { hazard, writer, rivals, level })
        };
        let are_atomic = site.has(flag::ATOMIC) && block.states[cell] & state::ATOMIC != 0;
        let with_write = (!are_atomic).then(|| conflict(block.written[cell], true)).flatten();
        let Some(conflict) = with_write.or_else(|| writes.then(|| conflict(block.read[cell], false)).flatten()) else {
            return;
        };
        let access = Access { site, subscripts, block: block.name.clone() };
        if writes && !self.reports.knows(site) {
            let before = block.on_device(range.clone()).to_vec();
            self.suspect = Some(Suspect { address: block.device + range.start, before, access, conflict });
        } else if !writes {
            self.reports.race(&access, &conflict);
        }
    }

    /// The address in the pointer or allocatable at `holder`.
    ///
    /// # Safety
    /// `holder` is the address of one.
    pub unsafe fn follow(&mut self, site: &'static Site, holder: Address) -> Address {
        let copy = self.access(site, holder, size_of::<Address>(), Subscripts::default());
        // SAFETY: the caller's promise, and a copy is as large as its original.
        let load = |at: Address| unsafe { std::ptr::with_exposed_provenance::<Address>(at).read_unaligned() };
        let target = load(copy);
        let number = site.number.load(Relaxed);
        let parent = self.memory.search_for(number, holder).block.filter(|_| self.region.is_some() && target != 0);
        let Some(parent) = parent.map(|number| self.memory.block(number)).filter(|block| block.kind == Kind::Device)
        else {
            return target;
        };
        let offset = copy - parent.device;
        let cell = parent.cells(offset, size_of::<Address>()).start;
        if parent.host == 0 || parent.states[cell] & state::DEVICE_NEWER != 0 {
            return target;
        }
        // An attached pointer differs from the host's. One that was never copied holds poison.
        let original = load(parent.host + offset);
        if target != original && !is_poison(&target.to_ne_bytes()) {
            return target;
        }
        let block = parent.name.clone();
        let is_device_address = |data: &mut Block| (data.device..data.device + data.bytes).contains(&original);
        if !self.memory.find(original).is_some_and(is_device_address) {
            self.reports.detached(&Access { site, subscripts: Subscripts::default(), block });
        }
        original
    }
}

impl Block {
    /// Its name without subscripts.
    pub fn variable(&self) -> &str {
        self.name.split(['(', '%']).next().unwrap_or_default()
    }
}
