//! Addresses that the program follows, or hands to code that is not checked.

use super::Checker;
use super::finding::{Access, Detachment};
use super::shadow::{Block, Kind, is_poison, state};
use super::site::{Site, Subscripts, flag};
use crate::device::Address;

impl Checker {
    /// The address in the pointer or allocatable at `holder`.
    ///
    /// # Safety
    /// `holder` is the address of one.
    pub unsafe fn follow(&mut self, site: &'static Site, holder: Address) -> Address {
        const BYTES: usize = size_of::<Address>();
        let copy = self.access(site, holder, BYTES, Subscripts::default());
        // SAFETY: the caller's promise, and a copy is as large as its original.
        let load = |at: Address| unsafe { std::ptr::with_exposed_provenance::<Address>(at).read_unaligned() };
        let (target, number) = (load(copy), self.number(site));
        let parent = self.memory.search_for(number, holder).block.filter(|_| self.region.is_some());
        let Some(parent) = parent.map(|number| self.memory.block(number)).filter(|block| block.kind == Kind::Device)
        else {
            return target;
        };
        let offset = copy - parent.device;
        let cell = parent.cells(offset, BYTES).start;
        if parent.host == 0 || parent.states[cell] & state::DEVICE_NEWER != 0 {
            return target;
        }
        let (block, on_host) = (parent.name.clone(), parent.host + offset);
        let original = load(on_host);
        let fault = match self.leads_to_copy(original, target) {
            true => None,
            false if original == 0 => return if is_poison(&target.to_ne_bytes()) { 0 } else { target },
            false if target == original || is_poison(&target.to_ne_bytes()) => Some(Detachment::Never),
            false => Some(Detachment::Outdated),
        };
        match fault {
            Some(_) if self.is_muted => {}
            Some(fault) => self.reports.detached(&Access::to_all(site, block), fault),
            None if site.has(flag::READ_ONLY) => self.memory.views.open(site, holder..holder + BYTES, on_host),
            None => {}
        }
        original
    }

    /// Whether `target` is on the device what `original` is on the host, which may hold a device address too.
    fn leads_to_copy(&mut self, original: Address, target: Address) -> bool {
        let fits = |block: &mut Block| match block.kind {
            Kind::Device if target == original => (block.device..block.device + block.bytes).contains(&target),
            Kind::Device => block.host != 0 && block.device.wrapping_sub(block.host) == target.wrapping_sub(original),
            _ => false,
        };
        // Only a later part of the target may be mapped.
        self.memory.find(original).is_some_and(fits) || self.memory.all().any(fits)
    }

    /// Code that is not checked may store the very bytes that are there, so the host's values no longer count as old.
    pub fn excuse(&mut self, address: Address, bytes: usize) {
        let Some(block) = self.memory.find(address).filter(|_| self.region.is_none()) else { return };
        let offset = address.wrapping_sub(block.host);
        if offset < block.bytes {
            let cells = block.covering(&(offset..offset + bytes.min(block.bytes - offset)));
            block.states[cells].iter_mut().for_each(|flags| *flags &= !state::BAD_ON_HOST);
        }
    }

    /// A message's layout is MPI's to know, but it starts with its buffer.
    pub fn send(&mut self, site: &'static Site, address: Address) {
        let Some(block) = self.memory.find(address).filter(|block| address.wrapping_sub(block.host) < block.bytes)
        else {
            return;
        };
        let first = block.bytes_of((address - block.host) >> block.shift);
        let bytes = block.host + first.end - address;
        self.access(site, address, bytes, Subscripts::default());
    }
}
