//! The addresses that a site may use without asking, for as long as nothing happens that could change the answer.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::site::Site;
use crate::device::Address;

/// The compiler knows this layout.
#[repr(C)]
pub struct Window {
    start: AtomicUsize,
    /// The number of addresses at which an access may start.
    length: AtomicUsize,
    /// How far such an access moves.
    distance: AtomicUsize,
}

impl Window {
    /// Where an access at `address` goes, if that is in the window.
    #[inline(always)]
    pub fn translate(&self, address: Address) -> Option<Address> {
        let offset = address.wrapping_sub(self.start.load(Relaxed));
        (offset < self.length.load(Relaxed)).then(|| address.wrapping_add(self.distance.load(Relaxed)))
    }
}

/// Sites whose windows close together.
#[derive(Default)]
pub struct Windows(Vec<&'static Site>);

impl Windows {
    /// Lets a site use `range` as the memory at `target`.
    pub fn open(&mut self, site: &'static Site, range: Range<Address>, target: Address) {
        let (window, length) = (&site.window, range.len().saturating_sub(site.bytes.wrapping_sub(1)));
        if length == 0 {
            return;
        }
        // A window that moves between memory of two kinds must close with either.
        if window.length.load(Relaxed) == 0 || (window.distance.load(Relaxed) == 0) != (target == range.start) {
            self.0.push(site);
        }
        window.start.store(range.start, Relaxed);
        window.length.store(length.min(isize::MAX as usize), Relaxed);
        window.distance.store(target.wrapping_sub(range.start), Relaxed);
    }

    #[inline]
    pub fn close(&mut self) {
        self.0.drain(..).for_each(|site| site.window.length.store(0, Relaxed));
    }
}
