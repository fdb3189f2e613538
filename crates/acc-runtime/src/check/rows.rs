//! All the accesses of a loop at once, where their addresses advance evenly and its iterations do not meet.
//!
//! This only ever finds that all is well. At the first doubt the loop runs access by access, which says what is wrong.

use std::ops::Range;

use super::Checker;
use super::order::Order;
use super::shadow::{Block, Kind, state};
use super::site::{Site, flag};
use crate::device::{ASYNC_SYNC, Address};

/// The compiler knows this layout.
#[repr(C)]
pub struct Row {
    site: &'static Site,
    /// Of the first iteration. It is replaced by the one to use.
    address: Address,
    stride: isize,
    /// For the checker's own use.
    block: Option<std::num::NonZeroUsize>,
    offset: usize,
}

impl Row {
    /// From the lowest address to the highest, counted from the first.
    fn reach(&self, count: usize) -> (isize, usize) {
        let travel = self.stride * (count as isize - 1);
        (travel.min(0), travel.unsigned_abs() + self.site.bytes)
    }

    /// Calls `test` with each unbroken range of bytes, until it fails.
    #[inline]
    fn all_pieces(&self, count: usize, mut test: impl FnMut(Range<usize>) -> bool) -> bool {
        let (stride, bytes) = (self.stride.unsigned_abs(), self.site.bytes);
        if stride <= bytes {
            return test(self.offset..self.offset + self.reach(count).1);
        }
        (0..count).map(|number| self.offset + number * stride).all(|start| test(start..start + bytes))
    }
}

/// The folds here have no early exit, so that they are vectorised.
fn is_good(block: &Block, range: Range<usize>, bad: u8) -> bool {
    block.states[block.covering(&range)].iter().fold(0, |all, state| all | state) & bad == 0
}

fn is_ordered(times: &[u32], order: &Order) -> bool {
    let (start, length) = (order.doubtful.start, order.doubtful.len() as u32);
    !times.iter().fold(false, |any, time| any | (time.wrapping_sub(start) < length))
        || !times.iter().any(|&time| order.is_unordered(time))
}

fn is_readable(block: &Block, range: Range<usize>, order: &Order) -> bool {
    is_good(block, range.clone(), state::BAD_ON_DEVICE)
        && is_ordered(&block.written[block.covering(&range)], order)
        && block.is_as_seen(range)
}

/// Whether two names lead to the same bytes, and one writes them. The compiler has only compared the rows of one name.
fn collide(a: &Row, b: &Row, count: usize) -> bool {
    let end = |row: &Row| row.offset + row.reach(count).1;
    a.block.is_some()
        && a.block == b.block
        && a.site.has(flag::WRITES)
        && (a.offset, a.stride) != (b.offset, b.stride)
        && a.offset < end(b)
        && b.offset < end(a)
        && !a.site.is_namesake(b.site)
}

impl Checker {
    /// A site is about to read some bytes of a block that the region seems not to write. Once as much has been checked
    /// as the block holds, checking all of it for the whole region costs no more. Tells whether all is good.
    #[inline]
    pub fn consider_window(
        &mut self,
        site: &'static Site,
        block: usize,
        addresses: Range<Address>,
        bytes: usize,
    ) -> bool {
        let (block, order) = (self.memory.block(block), &self.order);
        if block.kind != Kind::Device || block.is_aliased {
            return false;
        }
        let checked = if block.reading.0 == order.began { block.reading.1 } else { 0 };
        let more = checked.saturating_add(bytes);
        let is_due = (checked..more).contains(&(block.bytes / 8));
        let is_good = checked == usize::MAX || (is_due && is_readable(block, 0..block.bytes, order));
        block.reading = (order.began, if is_good { usize::MAX } else { more });
        // No later write can be unordered with a synchronous read, so that need not be recorded.
        if is_good && order.queue == ASYNC_SYNC {
            let target = block.device;
            self.memory.views.open(site, addresses, target);
        }
        is_good
    }

    /// The region is about to write a block, which it may also read under another name.
    #[inline]
    pub fn before_write(&mut self, block: usize) {
        let block = self.memory.block(block);
        if block.reading.0 == self.order.began && !block.is_aliased {
            block.is_aliased = true;
            self.memory.views.close();
        }
    }

    /// Whether the loop may run without further checks of these accesses.
    pub fn rows(&mut self, rows: &mut [Row], count: usize) -> bool {
        if (self.region.is_none() && self.transfers.is_under_way())
            || !rows.iter_mut().all(|row| self.admit(row, count))
            || (self.region.is_some() && rows.iter().any(|a| rows.iter().any(|b| collide(a, b, count))))
        {
            return false;
        }
        rows.iter_mut().for_each(|row| self.record(row, count));
        true
    }

    fn admit(&mut self, row: &mut Row, count: usize) -> bool {
        let (before, bytes) = row.reach(count);
        let (number, lowest) = (self.number(row.site), row.address.wrapping_add_signed(before));
        let stretch = self.memory.search_for(number, lowest);
        let fits = lowest + bytes <= stretch.range.end;
        row.block = None;
        let (Some(number), true) = (stretch.block, fits) else {
            let is_own = |stack| {
                let own = (&raw const bytes).addr()..stack;
                std::iter::once(&own)
                    .chain(&self.memory.scratch)
                    .any(|it| it.contains(&lowest) && lowest + bytes <= it.end)
            };
            return fits && (self.region.is_none_or(is_own) || row.site.has(flag::BY_VALUE));
        };
        let (block, writes) = (self.memory.block(number), row.site.has(flag::WRITES));
        (row.block, row.offset) = (std::num::NonZeroUsize::new(number + 1), lowest - stretch.range.start);
        block.refine(row.offset | row.stride.unsigned_abs() | row.site.bytes);
        if self.region.is_none() {
            let is_host = block.host == stretch.range.start;
            return is_host && (writes || row.all_pieces(count, |range| is_good(block, range, state::BAD_ON_HOST)));
        }
        if !block.kind.is_on_device() {
            return false;
        }
        if writes {
            self.before_write(number);
        } else if row.site.has(flag::READ_ONLY)
            && self.consider_window(row.site, number, stretch.range, count * row.site.bytes)
        {
            return true;
        }
        let (block, order) = (self.memory.block(number), &self.order);
        row.all_pieces(count, |range| match writes {
            true => {
                block.reads().chain([&block.written]).all(|times| is_ordered(&times[block.covering(&range)], order))
            }
            false => is_readable(block, range, order),
        })
    }

    fn record(&mut self, row: &mut Row, count: usize) {
        let Some(number) = row.block else { return };
        let (site, writes) = (self.number(row.site) as u16, row.site.has(flag::WRITES));
        let (block, order, on_device) = (self.memory.block(number.get() - 1), &self.order, self.region.is_some());
        if on_device {
            row.address = (block.device + row.offset).wrapping_add_signed(-row.reach(count).0);
        }
        let is_final = row.site.has(flag::READ_ONLY) && !block.is_aliased && order.queue == ASYNC_SYNC;
        if !writes && (!on_device || is_final) {
            return;
        }
        row.all_pieces(count, |range| {
            let cells = block.covering(&range);
            if !writes {
                block.note_reads(cells, order);
                return true;
            }
            block.states[cells.clone()].fill(if on_device { state::DEVICE_NEWER } else { state::HOST_NEWER });
            block.writers[cells.clone()].fill(site);
            if on_device {
                block.written[cells].fill(order.now);
                block.see(range);
            }
            true
        });
    }
}
