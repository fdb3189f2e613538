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
    /// Nothing in the region writes the variable.
    is_read_only: usize,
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

fn cells(block: &Block, range: &Range<usize>) -> Range<usize> {
    range.start >> block.shift..range.end.div_ceil(1 << block.shift)
}

/// The folds here have no early exit, so that they are vectorised.
fn is_good(block: &Block, range: Range<usize>, bad: u8) -> bool {
    block.states[cells(block, &range)].iter().fold(0, |all, state| all | state) & bad == 0
}

fn is_ordered(times: &[u32], order: &Order) -> bool {
    let (start, length) = (order.doubtful.start, order.doubtful.len() as u32);
    !times.iter().fold(false, |any, time| any | (time.wrapping_sub(start) < length))
        || !times.iter().any(|&time| order.is_unordered(time))
}

impl Checker {
    /// Whether the loop may run without further checks of these accesses.
    pub fn rows(&mut self, rows: &mut [Row], count: usize) -> bool {
        if (self.region.is_none() && self.transfers.is_under_way())
            || !rows.iter_mut().all(|row| self.admit(row, count))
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
            let is_own = |stack| ((&raw const bytes).addr()..stack).contains(&lowest) || row.site.has(flag::BY_VALUE);
            return fits && self.region.is_none_or(is_own);
        };
        let (block, order, writes) = (self.memory.block(number), &self.order, row.site.has(flag::WRITES));
        (row.block, row.offset) = (std::num::NonZeroUsize::new(number + 1), lowest - stretch.range.start);
        block.refine(row.offset | row.stride.unsigned_abs() | row.site.bytes);
        if self.region.is_none() {
            let is_host = block.host == stretch.range.start && block.kind != Kind::Private;
            return is_host && (writes || row.all_pieces(count, |range| is_good(block, range, state::BAD_ON_HOST)));
        }
        let is_readable = |block: &Block, range: Range<usize>| {
            is_good(block, range.clone(), state::BAD_ON_DEVICE)
                && is_ordered(&block.written[cells(block, &range)], order)
                && block.is_as_seen(range)
        };
        if !matches!(block.kind, Kind::Device | Kind::Private) {
            return false;
        }
        if row.is_read_only != 0 {
            // Once as much has been checked as the block holds, checking all of it for the whole region costs no more.
            let checked = if block.reading.0 == order.began { block.reading.1 } else { 0 };
            let more = checked.saturating_add(count * row.site.bytes);
            let is_due = (checked..more).contains(&(block.bytes / 8));
            block.reading = (order.began, if is_due && is_readable(block, 0..block.bytes) { usize::MAX } else { more });
            if block.reading.1 == usize::MAX {
                return true;
            }
        }
        row.all_pieces(count, |range| match writes {
            true => [&block.written, &block.read].iter().all(|times| is_ordered(&times[cells(block, &range)], order)),
            false => is_readable(block, range),
        })
    }

    fn record(&mut self, row: &mut Row, count: usize) {
        let Some(number) = row.block else { return };
        let (site, writes) = (self.number(row.site) as u16, row.site.has(flag::WRITES));
        let (block, order, on_device) = (self.memory.block(number.get() - 1), &self.order, self.region.is_some());
        if on_device {
            row.address = (block.device + row.offset).wrapping_add_signed(-row.reach(count).0);
        }
        // No later write can be unordered with such a read.
        if !writes && (!on_device || (row.is_read_only != 0 && order.queue == ASYNC_SYNC)) {
            return;
        }
        row.all_pieces(count, |range| {
            let cells = cells(block, &range);
            if !writes {
                let (start, length) = (order.doubtful.start, order.doubtful.len() as u32);
                let times = block.read[cells].iter_mut();
                times.for_each(|time| *time = if time.wrapping_sub(start) < length { *time } else { order.now });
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
