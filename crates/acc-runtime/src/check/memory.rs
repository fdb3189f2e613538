//! The blocks, by their addresses on either side.

use std::collections::BTreeMap;
use std::ops::Range;

use super::shadow::{Block, Kind, poison, state};
use super::windows::Windows;
use crate::device::Address;

/// The addresses that lead to one block, or that lie between two.
#[derive(Clone, Default)]
pub struct Stretch {
    pub range: Range<Address>,
    pub block: Option<usize>,
}

#[derive(Default)]
pub struct Memory {
    blocks: Vec<Option<Block>>,
    vacant: Vec<usize>,
    /// The end and the block of each range, by its start. The two sides' addresses never overlap.
    ranges: BTreeMap<Address, (Address, usize)>,
    /// For each site, what it found last, whether that outlasts the private blocks, and at which of the `versions`.
    recent: Vec<(bool, u64, Stretch)>,
    /// The number of changes to `ranges`, and of those that concerned no private block.
    versions: [u64; 2],
    /// The windows on memory that no block holds.
    pub gaps: Windows,
    /// Those on blocks that the running region only reads.
    pub views: Windows,
    /// The compiler's temporaries, which any code may use.
    pub scratch: Vec<Range<Address>>,
    pub allocated: usize,
}

impl Memory {
    pub fn block(&mut self, number: usize) -> &mut Block {
        self.blocks[number].as_mut().expect("only live blocks have ranges")
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut Block> {
        self.blocks.iter_mut().flatten()
    }

    pub fn search(&self, address: Address) -> Stretch {
        let start = match self.ranges.range(..=address).next_back() {
            Some((&start, &(end, block))) if address < end => return Stretch { range: start..end, block: Some(block) },
            before => before.map_or(0, |(_, &(end, _))| end),
        };
        Stretch {
            range: start..self.ranges.range(address..).next().map_or(Address::MAX, |(&next, _)| next),
            block: None,
        }
    }

    /// A site mostly goes where it went before.
    #[inline]
    pub fn search_for(&mut self, site: usize, address: Address) -> Stretch {
        match self.recent.get(site) {
            Some((lasts, version, found))
                if *version == self.versions[usize::from(*lasts)] && found.range.contains(&address) =>
            {
                found.clone()
            }
            _ => self.search_anew(site, address),
        }
    }

    #[inline(never)]
    fn search_anew(&mut self, site: usize, address: Address) -> Stretch {
        self.recent.resize(self.recent.len().max(site + 1), Default::default());
        let found = self.search(address);
        let lasts = found.block.is_some_and(|block| !self.block(block).kind.is_private());
        self.recent[site] = (lasts, self.versions[usize::from(lasts)], found.clone());
        found
    }

    pub fn find(&mut self, address: Address) -> Option<&mut Block> {
        self.search(address).block.map(|number| self.block(number))
    }

    /// The start and the block of each range that overlaps `range`.
    pub fn overlapping(&self, range: Range<Address>) -> Vec<(Address, usize)> {
        let before_end = self.ranges.range(..range.end).rev();
        before_end.take_while(|(_, (end, _))| range.start < *end).map(|(&start, &(_, block))| (start, block)).collect()
    }

    pub fn link(&mut self, start: Address, block: usize) {
        let end = start + self.block(block).bytes;
        self.ranges.insert(start, (end, block));
        self.gaps.close();
        self.note_change(block);
    }

    pub fn unlink(&mut self, start: Address) {
        if let Some((_, block)) = self.ranges.remove(&start) {
            self.note_change(block);
        }
    }

    fn note_change(&mut self, block: usize) {
        self.versions[0] += 1;
        self.versions[1] += u64::from(!self.block(block).kind.is_private());
    }

    pub fn insert(&mut self, start: Address, block: Block) -> usize {
        let number = self.vacant.pop().unwrap_or(self.blocks.len());
        self.blocks.resize_with(self.blocks.len().max(number + 1), || None);
        self.blocks[number] = Some(block);
        self.link(start, number);
        number
    }

    /// Takes out a block that only `start` leads to.
    pub fn remove(&mut self, start: Address, number: usize) -> Block {
        self.unlink(start);
        self.vacant.push(number);
        self.blocks[number].take().expect("only live blocks have ranges")
    }

    pub fn allocate(&mut self, bytes: usize) -> Option<Address> {
        // The spare bytes keep an address just past the end from being another block's.
        let address = crate::device::allocate_on_host(bytes.checked_add(16)?)?;
        // SAFETY: it has just been allocated.
        unsafe { poison(address, bytes) };
        self.forget_remains(address..address + bytes);
        self.insert(address, Block::new(Kind::Device, address, bytes, state::DEVICE_UNSET));
        self.allocated += bytes;
        Some(address)
    }

    /// Host memory has found a new use, so what was known of it is void. Gives that.
    pub fn forget_remains(&mut self, range: Range<Address>) -> Vec<Block> {
        let mut found = self.overlapping(range);
        found.retain(|&(_, number)| self.block(number).kind != Kind::Device);
        found.into_iter().map(|(start, number)| self.remove(start, number)).collect()
    }
}
