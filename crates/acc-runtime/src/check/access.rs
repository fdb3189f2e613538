//! One access, by the host or by the device.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Checker;
use super::finding::{Access, Conflict, Hazard, Party, Staleness};
use super::order::Time;
use super::shadow::{Kind, is_poison, state};
use super::site::{Site, Subscripts, flag};
use crate::device::Address;

const LARGEST_SCALAR: usize = 16;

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
            if self.transfers.is_under_way() {
                self.meet_transfers(site, address..address + bytes);
            } else {
                self.memory.gaps.open(site, stretch.range.clone(), stretch.range.start);
            }
            return address;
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
        if !self.memory.block(block).kind.is_on_device() {
            return self.stray(site, address, bytes, subscripts);
        }
        /// Checking one access takes as long as checking this many in a row.
        const COST: usize = 16;
        if site.has(flag::READ_ONLY) && !site.has(flag::POINTER) {
            self.consider_window(site, block, stretch.range, COST * bytes);
        }
        if site.has(flag::WRITES) {
            self.before_write(block);
        }
        self.on_device(site, block, offset..offset + bytes, subscripts)
    }

    /// An access that no one block holds.
    #[inline(never)]
    fn stray(&mut self, site: &'static Site, address: Address, bytes: usize, subscripts: Subscripts) -> Address {
        let blocks = self.memory.overlapping(address..address + bytes);
        let stack = self.region.map(|stack| (&raw const bytes).addr()..stack);
        let own = stack.iter().chain(&self.memory.scratch).find(|range| range.contains(&address)).cloned();
        let is_argument = site.has(flag::BY_VALUE) || (site.has(flag::DUMMY) && self.is_kernels);
        if self.region.is_some() && own.is_none() && !is_argument && !self.constants.contains(address) {
            let access = Access { site, subscripts, block: String::new() };
            let name = access.variable();
            let kin = self.memory.all().find(|it| it.kind == Kind::Device && it.host != 0 && it.name == name);
            self.reports.unmapped(&access, kin.map(|block| block.origin));
            return address;
        }
        if blocks.is_empty() && self.region.is_some() {
            let (gap, own) = (self.memory.search(address).range, own.unwrap_or(address..address + bytes));
            let start = gap.start.max(own.start);
            self.memory.gaps.open(site, start..gap.end.min(own.end), start);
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
            self.meet_transfers(site, address..address + range.len());
        }
        let block = self.memory.block(block);
        if block.host + range.start != address || (block.kind == Kind::Outlived && site.has(flag::CAPTURE)) {
            return;
        }
        let cells = block.cells(range.start, range.len());
        if site.has(flag::WRITES) {
            block.states[cells.clone()].fill(state::HOST_NEWER);
            return block.writers[cells].fill(site.number.load(Relaxed) as u16);
        }
        let may_be_unset = site.has(flag::OPAQUE)
            || (site.has(flag::WHOLE) && block.states[cells.clone()].iter().any(|it| it & state::HOST_UNSET == 0));
        for cell in cells {
            let (flags, bytes) = (block.states[cell] & state::BAD_ON_HOST, block.bytes_of(cell));
            if flags == 0 {
                continue;
            }
            let staleness = match flags {
                _ if !block.is_as_seen(bytes.clone()) => continue,
                state::HOST_UNSET if may_be_unset => continue,
                state::HOST_UNSET => Staleness::CopiedUnset,
                state::DEVICE_NEWER if !block.sides_differ(bytes) => continue,
                state::DEVICE_NEWER => Staleness::NewerOnDevice,
                _ => Staleness::Lost { on_device: false },
            };
            self.patience.note(site, self.order.began);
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
        if self.is_muted && !writes {
            return address;
        }
        let cells = block.cells(range.start, range.len());
        let may_be_unset = site.has(flag::OPAQUE)
            || (site.has(flag::WHOLE) && block.states[cells.clone()].iter().any(|it| it & state::DEVICE_UNSET == 0));
        let is_read = (!writes || (site.has(flag::ATOMIC) && site.has(flag::UPDATES))) && !site.has(flag::POINTER);
        for cell in cells {
            let (block, doubtful) = (self.memory.block(number), &self.order.doubtful);
            let meets_read = || doubtful.contains(&block.read[cell]) || !block.other_reads.is_empty();
            if doubtful.contains(&block.written[cell]) || (writes && meets_read()) {
                self.check_order(site, number, cell, range.clone(), subscripts);
            }
            let block = self.memory.block(number);
            if is_read && (block.states[cell] & state::BAD_ON_DEVICE != 0 || !block.is_as_seen(block.bytes_of(cell))) {
                self.check_value(site, number, cell, subscripts, may_be_unset);
            }
            let block = self.memory.block(number);
            if writes {
                let atomic = if site.has(flag::ATOMIC) { state::ATOMIC } else { 0 };
                block.states[cell] = state::DEVICE_NEWER | atomic | (block.states[cell] & state::READ_ATOMICALLY);
                (block.written[cell], block.writers[cell]) = (self.order.now, site.number.load(Relaxed) as u16);
                block.see(block.bytes_of(cell));
            } else if site.has(flag::ATOMIC) {
                if !self.order.is_unordered(block.read[cell]) {
                    block.read[cell] = self.order.now;
                    block.states[cell] |= state::READ_ATOMICALLY;
                }
            } else {
                if block.states[cell] & state::READ_ATOMICALLY != 0 {
                    (block.read[cell], block.states[cell]) = (0, block.states[cell] & !state::READ_ATOMICALLY);
                }
                block.note_reads(cell..cell + 1, &self.order);
            }
        }
        address
    }

    #[inline(never)]
    fn check_value(
        &mut self,
        site: &'static Site,
        block: usize,
        cell: usize,
        subscripts: Subscripts,
        may_be_unset: bool,
    ) {
        let block = self.memory.block(block);
        let (flags, bytes) = (block.states[cell], block.bytes_of(cell));
        let is_unset = flags & state::DEVICE_UNSET != 0;
        let is_untouched = is_unset && (block.kind.is_private_scalar() || is_poison(block.on_device(bytes.clone())));
        let staleness = if is_unset && block.kind.is_private() {
            (is_untouched && !may_be_unset).then_some(Staleness::UnsetPrivate)
        } else if is_untouched {
            (!may_be_unset).then_some(Staleness::Unset)
        } else if block.kind.is_private() {
            Some(Staleness::OldOriginal)
        } else if flags & state::DEVICE_LOST != 0 {
            Some(Staleness::Lost { on_device: true })
        } else {
            (!is_unset && block.sides_differ(bytes.clone())).then_some(Staleness::NewerOnHost)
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
        let (block, order, is_kernels) = (self.memory.block(block), &self.order, self.is_kernels);
        let writes = site.has(flag::WRITES);
        let conflict = |time: Time, was_write: bool| {
            let reads_too = site.has(flag::ATOMIC) && site.has(flag::UPDATES);
            let hazard = Hazard::of(was_write, writes && !reads_too);
            let writer = if was_write { block.writers[cell] } else { 0 };
            let Some(level) = order.level_of(time) else {
                return order.unordered_queue(time).map(|queue| Conflict::Queues {
                    hazard,
                    writer,
                    queue,
                    later: Party::Queue(order.queue),
                });
            };
            // Once an iteration has set a scalar, its callees and the scalar's parts reach the iteration's own copy.
            let is_set = block.bytes <= LARGEST_SCALAR && block.written[cell] >= level.earlier.end;
            let is_variable = site.has(flag::SCALAR) && site.has(flag::BY_VALUE);
            let is_temporary = block.kind.is_private_scalar() || (is_kernels && (is_variable || is_set));
            let is_exempt = (matches!(block.kind, Kind::Private | Kind::PrivateScalar) && !level.has_lanes)
                || (is_temporary && hazard != Hazard::ReadAfterWrite)
                || level
                    .reduced
                    .iter()
                    .any(|reduced| [block.host, block.device].iter().any(|it| reduced.contains(&(it + range.start))));
            let (rivals, level) = order.rivals(level, time);
            (!is_exempt).then_some(Conflict::InRegion {
                hazard,
                writer,
                rivals,
                level,
                is_saved: block.kind == Kind::Saved,
            })
        };
        let are_atomic = site.has(flag::ATOMIC) && block.states[cell] & state::ATOMIC != 0;
        let with_write = (!are_atomic).then(|| conflict(block.written[cell], true)).flatten();
        let meets_reads = writes && !(site.has(flag::ATOMIC) && block.states[cell] & state::READ_ATOMICALLY != 0);
        let with_read = || block.reads().filter(|_| meets_reads).find_map(|times| conflict(times[cell], false));
        let Some(conflict) = with_write.or_else(with_read).filter(|_| !self.reports.knows(site)) else { return };
        let access = Access { site, subscripts, block: block.name.clone() };
        if writes {
            let before = block.on_device(range.clone()).to_vec();
            self.suspect = Some(Suspect { address: block.device + range.start, before, access, conflict });
        } else {
            self.reports.race(&access, &conflict);
        }
    }
}
