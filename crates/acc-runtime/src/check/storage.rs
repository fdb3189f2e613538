//! The program's own storage as it begins and ends, and the private copies that regions make of it.

use std::ops::Range;

use oxfort_io_common::check::Watch;

use super::Checker;
use super::finding::Access;
use super::shadow::{Block, Kind, poison, state};
use super::site::Site;
use crate::device::Address;

impl Checker {
    /// # Safety
    /// The storage is live, and holds nothing yet unless `watch` says so.
    pub unsafe fn begin_storage(&mut self, range: Range<Address>, watch: Watch) {
        let (start, bytes) = (range.start, range.len());
        if self.region.is_none() || bytes == 0 || (watch == Watch::Saved && self.memory.find(start).is_some()) {
            return;
        }
        self.memory.forget_remains(range.clone());
        let (kind, flags) = match watch {
            Watch::Not => return self.memory.scratch.push(range),
            Watch::Set => (Kind::Private, 0),
            Watch::SetScalar => (Kind::PrivateScalar, 0),
            Watch::Unset => {
                // SAFETY: the caller's promise.
                unsafe { poison(start, bytes) };
                (Kind::Private, state::DEVICE_UNSET)
            }
            Watch::UnsetScalar => (Kind::PrivateScalar, state::DEVICE_UNSET),
            Watch::Implied => (Kind::Implied, 0),
            Watch::Saved => (Kind::Saved, 0),
        };
        self.memory.insert(start, Block::new(kind, start, bytes, flags));
    }

    /// Reports what still uses the storage of `site`'s variable. Gives the start of each part that is still mapped.
    pub fn end_storage(&mut self, site: &'static Site, range: Range<Address>) -> Vec<Address> {
        self.memory.scratch.retain(|scratch| scratch.start != range.start);
        self.memory.forget_remains(range.clone());
        let mapped = self.memory.overlapping(range.clone());
        if mapped.is_empty() && !self.transfers.is_under_way() {
            return Vec::new();
        }
        // The report stands at the RETURN, if one led to this END.
        let known = Some(site).filter(|site| site.line != 0).or(self.at).unwrap_or(site);
        let at = self.returning.filter(|[_, end]| end.place() == known.place()).map_or(known, |[it, _]| it);
        self.end_transfers(site, at, range);
        for &(_, number) in &mapped {
            let block = self.memory.block(number);
            self.reports.released(Access::to_all(site, block.name.clone()), at, block.origin);
        }
        mapped.into_iter().map(|(start, _)| start).collect()
    }

    /// A `firstprivate` copy has no newer values than the host.
    pub fn inherit(&mut self, copy: Address, original: Range<Address>) {
        let Some(from) = self.memory.find(original.start).filter(|it| original.start.wrapping_sub(it.host) < it.bytes)
        else {
            return;
        };
        let offset = original.start - from.host;
        let old = from.cells(offset, original.len().min(from.bytes - offset)).filter(|&cell| from.is_old_on_host(cell));
        let old: Vec<_> = old.map(|cell| (from.bytes_of(cell), from.writers[cell])).collect();
        let Some(to) = self.memory.find(copy).filter(|it| it.kind.is_private()) else { return };
        for (bytes, writer) in old {
            let cells = to.cells(copy - to.device + bytes.start - offset, bytes.len());
            to.states[cells.clone()].fill(state::HOST_NEWER);
            to.writers[cells].fill(writer);
        }
    }

    /// A region has set only its own copy of the scalar at `original`, last at `site`.
    pub fn bypass(&mut self, site: &'static Site, original: Address, [old, new]: [&[u8]; 2], is_temporary: bool) {
        let range = original..original + site.bytes;
        self.memory.forget_remains(range.clone());
        let writer = self.number(site) as u16;
        if old == new {
            return;
        }
        if let Some(mapped) = self.memory.find(original) {
            let offset = original.wrapping_sub(mapped.host);
            if !is_temporary && mapped.host != 0 && offset + site.bytes <= mapped.bytes {
                let cells = mapped.cells(offset, site.bytes);
                mapped.states[cells.clone()].fill(state::HOST_LOST | state::DEVICE_LOST);
                mapped.writers[cells].fill(writer);
                mapped.see(offset..offset + site.bytes);
            }
        } else if self.memory.overlapping(range).is_empty() {
            let kind = if is_temporary { Kind::Outlived } else { Kind::Bypassed };
            let mut block =
                Block { host: original, seen: old.to_vec(), ..Block::new(kind, 0, site.bytes, state::HOST_LOST) };
            block.writers.fill(writer);
            self.memory.insert(original, block);
        }
    }
}
