//! The code and the constants of the program and its shared libraries, of which a device has its own copies.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use crate::device::Address;

#[derive(Default)]
pub struct Constants(Vec<Range<Address>>);

impl Constants {
    pub fn contains(&mut self, address: Address) -> bool {
        self.holds(address) || {
            // A library may have been loaded since the last look.
            self.0.clear();
            // SAFETY: `add_segments` gets the list that it expects.
            unsafe { libc::dl_iterate_phdr(Some(add_segments), (&raw mut self.0).cast()) };
            self.holds(address)
        }
    }

    fn holds(&self, address: Address) -> bool {
        self.0.iter().any(|range| range.contains(&address))
    }
}

unsafe extern "C" fn add_segments(object: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
    // SAFETY: the loader describes one object, and passes on the list of `Constants::contains`.
    let (object, list) = unsafe { (&*object, &mut *list.cast::<Vec<Range<Address>>>()) };
    // SAFETY: the loader gives the number of headers.
    let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    let is_constant = |it: &&libc::Elf64_Phdr| {
        it.p_type == libc::PT_GNU_RELRO || (it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_W == 0)
    };
    list.extend(headers.iter().filter(is_constant).map(|it| {
        let start = object.dlpi_addr.wrapping_add(it.p_vaddr) as Address;
        start..start + it.p_memsz as usize
    }));
    0
}
