//! What directives and the API do to the shadow state: mappings, transfers and deletions.

use std::borrow::Cow;
use std::ffi::CStr;
use std::ops::Range;

use super::Checker;
use super::finding::{Access, Conflict, Hazard, Party};
use super::order::{Order, Time};
use super::shadow::{Block, Kind, is_poison, state};
use super::site::{Site, flag};
use crate::device::{ASYNC_SYNC, Address, Direction, Queue};

/// A queued transfer, which may use the host's memory until the host has waited for it.
struct Transfer {
    host: Range<Address>,
    writes: bool,
    queue: Queue,
    time: Time,
    site: u16,
    name: String,
}

impl Transfer {
    fn meets(&self, host: &Range<Address>, writes: bool) -> bool {
        overlap(&self.host, host) && (writes || self.writes)
    }

    fn conflict(&self, writes: bool, later: Party) -> Conflict {
        Conflict::Queues { hazard: Hazard::of(self.writes, writes), writer: self.site, queue: self.queue, later }
    }
}

#[derive(Default)]
pub struct Transfers {
    /// When the last directive began, and its variables.
    pub directive: Time,
    pub items: Vec<(Range<Address>, &'static CStr)>,
    under_way: Vec<Transfer>,
}

impl Transfers {
    #[inline]
    pub fn is_under_way(&self) -> bool {
        !self.under_way.is_empty()
    }

    pub fn forget_finished(&mut self, order: &Order) {
        self.under_way.retain(|transfer| order.is_pending(transfer.queue, transfer.time));
    }
}

fn overlap(a: &Range<Address>, b: &Range<Address>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Checker {
    fn here(&mut self) -> u16 {
        self.at.map_or(0, |site| self.number(site) as u16)
    }

    /// The host touches `range` while transfers may be running.
    #[inline(never)]
    pub fn meet_transfers(&mut self, site: &'static Site, range: Range<Address>) {
        let writes = site.has(flag::WRITES);
        if let Some(it) = self.transfers.under_way.iter().find(|it| it.meets(&range, writes)) {
            self.reports.race(&Access::to_all(site, it.name.clone()), &it.conflict(writes, Party::Host));
        }
    }

    /// The host's memory of `site`'s variable goes away at `at`.
    pub fn end_transfers(&mut self, site: &'static Site, at: &'static Site, range: Range<Address>) {
        for it in self.transfers.under_way.extract_if(.., |it| it.meets(&range, true)) {
            let name = Access::to_all(site, it.name.clone()).variable();
            self.reports.race(&Access::to_all(at, name), &it.conflict(true, Party::Release));
        }
    }

    /// The name of the variable that the running directive or routine has at `host`.
    fn name_of(&self, host: &Range<Address>) -> Option<Cow<'static, str>> {
        let listed = self.transfers.items.iter().filter(|(range, _)| overlap(range, host));
        let name = listed.min_by_key(|(range, _)| range.len().abs_diff(host.len())).map(|it| it.1.to_string_lossy());
        name.or_else(|| self.at.map(|site| site.name().into())).filter(|name| !name.is_empty())
    }

    pub fn map(&mut self, host: Range<Address>, device: Address) {
        let (remains, origin) = (self.memory.forget_remains(host.clone()), self.here());
        let number = match self.memory.search(device).block.filter(|&it| self.memory.block(it).host == 0) {
            Some(whole)
                if self.memory.block(whole).device == device && self.memory.block(whole).bytes == host.len() =>
            {
                whole
            }
            // `acc_map_data` takes any part of the program's own device memory, which it has had no need to name.
            _ => self.memory.insert(host.start, Block::new(Kind::Device, device, host.len(), 0)),
        };
        self.memory.link(host.start, number);
        let name = self.name_of(&host).unwrap_or_default().into_owned();
        let block = self.memory.block(number);
        (block.host, block.born, block.origin, block.name) = (host.start, self.order.now, origin, name);
        self.advice.count_mapping(block);
        block.seen = block.on_host(0..block.bytes).to_vec();
        for old in remains.iter().filter(|old| !old.kind.is_on_device()) {
            for cell in (0..old.states.len()).filter(|&cell| old.states[cell] & state::BAD_ON_HOST != 0) {
                let (bytes, start) = (old.bytes_of(cell), old.host + old.bytes_of(cell).start);
                if host.start <= start && start + bytes.len() <= host.end && old.is_as_seen(bytes.clone()) {
                    let cells = block.cells(start - host.start, bytes.len());
                    block.states[cells.clone()]
                        .iter_mut()
                        .for_each(|flags| *flags |= old.states[cell] & state::BAD_ON_HOST);
                    block.writers[cells].fill(old.writers[cell]);
                }
            }
        }
    }

    /// The host's side of a mapping ends. What only the device had is lost to it.
    pub fn unmap(&mut self, host: Address) {
        let origin = self.here();
        let Some(number) = self.memory.search(host).block else { return };
        let block = self.memory.block(number);
        let states: Vec<u8> = (0..block.states.len())
            .map(|cell| match block.states[cell] & state::BAD_ON_HOST {
                state::DEVICE_NEWER if block.sides_differ(block.bytes_of(cell)) => state::HOST_LOST,
                state::DEVICE_NEWER => 0,
                flags => flags,
            })
            .collect();
        let remains = states.iter().any(|&flags| flags != 0).then(|| Block {
            host,
            origin,
            states,
            shift: block.shift,
            bytes: block.bytes,
            name: block.name.clone(),
            seen: std::mem::take(&mut block.seen),
            writers: block.writers.clone(),
            ..Block::new(Kind::Remains, 0, 0, 0)
        });
        (block.host, block.seen) = (0, Vec::new());
        let device = block.device;
        if self.memory.search(device).block == Some(number) {
            self.memory.unlink(host);
        } else {
            self.memory.remove(host, number);
        }
        if let Some(remains) = remains {
            self.memory.insert(host, remains);
        }
    }

    pub fn free(&mut self, device: Address, queue: Queue) {
        let Some(number) = self.memory.search(device).block else { return };
        self.order.begin(queue);
        let bytes = self.memory.block(number).bytes;
        self.meet_queues(number, 0..bytes, true, Party::Deletion);
        self.order.end();
        let host = self.memory.block(number).host;
        if host != 0 {
            self.unmap(host);
        }
        self.memory.remove(device, number);
        self.memory.allocated -= bytes;
        // SAFETY: it came from `malloc`, and no block leads to it any more.
        unsafe { libc::free(std::ptr::with_exposed_provenance_mut(device)) };
    }

    /// A transfer or a deletion touches a block's device memory.
    fn meet_queues(&mut self, block: usize, range: Range<usize>, writes: bool, later: Party) {
        let (block, order) = (self.memory.block(block), &self.order);
        let cells = block.cells(range.start, range.len());
        let meets = |cell: usize| {
            let with_write = order.unordered_queue(block.written[cell]).map(|queue| (queue, true));
            let with_read = || block.reads().filter(|_| writes).find_map(|times| order.unordered_queue(times[cell]));
            let (queue, was_write) = with_write.or_else(|| with_read().map(|queue| (queue, false)))?;
            let writer = if was_write { block.writers[cell] } else { 0 };
            Some(Conflict::Queues { hazard: Hazard::of(was_write, writes), writer, queue, later })
        };
        if let Some(site) = self.at.filter(|_| !order.doubtful.is_empty())
            && let Some(conflict) = cells.clone().find_map(meets)
        {
            let (host, mapped) = (block.host + range.start..block.host + range.end, block.name.clone());
            let name = self.name_of(&host).map_or(mapped, Cow::into_owned);
            self.reports.race(&Access::to_all(site, name), &conflict);
        }
    }

    fn note_transfer(&mut self, block: usize, range: Range<usize>, writes: bool) {
        let (here, block, order) = (self.here(), self.memory.block(block), &self.order);
        let cells = block.cells(range.start, range.len());
        if writes {
            block.written[cells.clone()].fill(order.now);
            for cell in cells.filter(|&cell| block.states[cell] & (state::DEVICE_LOST | state::HOST_LOST) == 0) {
                block.writers[cell] = here;
            }
        } else {
            block.note_reads(cells, order);
        }
    }

    /// The block that holds a device address and the range in it. A mapped one goes before the allocation that it is in.
    fn locate(&mut self, device: Address, host: Option<Address>, bytes: usize) -> Option<(usize, Range<usize>)> {
        let candidates = [host, Some(device)]
            .into_iter()
            .flatten()
            .filter_map(|it| self.memory.search(it).block)
            .collect::<Vec<_>>();
        candidates.into_iter().find_map(|number| {
            let block = self.memory.block(number);
            let offset = device.checked_sub(block.device).filter(|offset| offset + bytes <= block.bytes)?;
            (block.kind == Kind::Device && bytes > 0).then_some((number, offset..offset + bytes))
        })
    }

    /// # Safety
    /// As for `Device::copy`.
    pub unsafe fn copy(&mut self, to: Address, from: Address, bytes: usize, direction: Direction, queue: Queue) {
        self.order.begin(queue);
        let (device, host) = match direction {
            Direction::ToHost => (from, Some(to)),
            Direction::ToDevice => (to, Some(from)),
            Direction::WithinDevice => (to, None),
        };
        let (to_host, site) = (matches!(direction, Direction::ToHost), self.here());
        let name = host.and_then(|host| self.name_of(&(host..host + bytes))).unwrap_or_default();
        let found = self.locate(device, host, bytes);
        // SAFETY: the caller's promise.
        let is_idle = || unsafe { super::bytes_at(to, bytes) == super::bytes_at(from, bytes) };
        if let Some((at, (block, _))) = self.at.zip(found.clone()) {
            self.advice.count_transfer(at, &name, self.memory.block(block), bytes, is_idle);
        }
        // Two queues can meet in the host's memory although each has a copy of its own.
        if let Some((at, host)) = self.at.zip(host) {
            let mut others = self.transfers.under_way.iter().filter(|it| self.order.unordered_queue(it.time).is_some());
            if let Some(other) = others.find(|it| it.meets(&(host..host + bytes), to_host)) {
                self.reports.race(&Access::to_all(at, name.to_string()), &other.conflict(to_host, Party::Queue(queue)));
            }
        }
        let mut is_between_twins = false;
        if let Some((number, range)) = found.clone() {
            let block = self.memory.block(number);
            is_between_twins = block.host != 0 && host == Some(block.host + range.start);
            for cell in block.cells(range.start, range.len()) {
                block.states[cell] = match (is_between_twins, to_host) {
                    (true, _) => after_update(block, cell, to_host),
                    (false, true) => block.states[cell],
                    (false, false) => state::DEVICE_NEWER,
                };
            }
            self.meet_queues(number, range.clone(), !to_host, Party::Queue(queue));
            self.note_transfer(number, range, !to_host);
        }
        // SAFETY: the caller's promise.
        unsafe {
            std::ptr::copy(
                std::ptr::with_exposed_provenance::<u8>(from),
                std::ptr::with_exposed_provenance_mut(to),
                bytes,
            )
        };
        if let Some((number, range)) = found.filter(|_| is_between_twins || !to_host) {
            self.memory.block(number).see(range);
        }
        if let Some(host) = host.filter(|_| queue != ASYNC_SYNC) {
            let (time, name) = (self.order.now, name.into_owned());
            let transfer = Transfer { host: host..host + bytes, writes: to_host, queue, time, site, name };
            self.memory.gaps.close();
            self.transfers.under_way.retain(|it| (&it.host, it.writes, it.queue) != (&transfer.host, to_host, queue));
            self.transfers.under_way.push(transfer);
        }
        self.order.end();
    }

    /// Gives device memory values that the host does not have: an attached pointer, or zeros.
    ///
    /// # Safety
    /// As for `Device::write`.
    pub unsafe fn set(&mut self, to: Address, bytes: &[u8]) {
        // SAFETY: the caller's promise.
        unsafe { std::ptr::copy(bytes.as_ptr(), std::ptr::with_exposed_provenance_mut(to), bytes.len()) };
        if let Some((number, range)) = self.locate(to, None, bytes.len()) {
            let block = self.memory.block(number);
            let cells = block.cells(range.start, range.len());
            block.states[cells].fill(0);
            block.see(range);
        }
    }
}

/// The state of a cell once one side's value has replaced the other's.
fn after_update(block: &Block, cell: usize, to_host: bool) -> u8 {
    const LOST: u8 = state::DEVICE_LOST | state::HOST_LOST;
    const UNSET: u8 = state::DEVICE_UNSET | state::HOST_UNSET;
    let (flags, bytes) = (block.states[cell], block.bytes_of(cell));
    if flags == 0 && (!to_host || block.is_as_seen(bytes.clone())) {
        return 0;
    }
    let host_changed = flags & state::HOST_NEWER != 0 || !block.is_as_seen(bytes.clone());
    match to_host {
        true if flags & state::DEVICE_UNSET != 0 && is_poison(block.on_device(bytes.clone())) => UNSET,
        true if flags & state::DEVICE_LOST != 0 => LOST,
        true if host_changed && flags & state::DEVICE_UNSET == 0 && block.sides_differ(bytes.clone()) => LOST,
        false if host_changed => 0,
        false if flags & state::HOST_UNSET != 0 => UNSET,
        false if flags & state::HOST_LOST != 0 => LOST,
        false if flags & state::DEVICE_NEWER != 0 && block.sides_differ(bytes) => LOST,
        _ => 0,
    }
}
