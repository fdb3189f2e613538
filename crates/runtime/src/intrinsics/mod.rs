//! The intrinsic procedures that are too big to inline or that touch the system.
//!
//! A system procedure is `oxf_` and its Fortran name. It takes each argument by an address, which is null for an
//! absent one: a string as a [`Text`], an integer or a logical as an `i64`, a real as an `f64`, and an array as
//! several of those. Its result is an `i64` or an `f64`. The compiled code converts from and to the kinds in use.

mod clock;
mod command;
mod files;
pub(crate) mod ieee;
mod matmul;
mod openmp;
mod process;
mod random;
mod scan;
mod teams;

use std::ffi::OsStr;

use crate::{foreign, strings, system};

/// A character argument. Only compiled code makes these.
#[repr(C)]
pub struct Text {
    data: *mut u8,
    length: usize,
}

impl Text {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: compiled code gives the address and length of a string that outlives the call.
        unsafe { foreign::slice(self.data, self.length) }
    }

    fn name(&self) -> &OsStr {
        system::name(self.bytes())
    }

    pub fn assign(&mut self, value: &[u8]) {
        // SAFETY: as above, and the string is a variable that the procedure may define.
        strings::assign(unsafe { foreign::slice_mut(self.data, self.length) }, value);
    }
}

/// Defines an optional argument.
fn put<T>(argument: Option<&mut T>, value: T) {
    if let Some(argument) = argument {
        *argument = value;
    }
}

fn put_text(argument: Option<&mut Text>, value: impl AsRef<[u8]>) {
    if let Some(argument) = argument {
        argument.assign(value.as_ref());
    }
}

/// Zero, or the system's error number.
fn status<T>(result: std::io::Result<T>) -> i64 {
    result.map_or_else(|error| error.raw_os_error().unwrap_or(libc::EINVAL).into(), |_| 0)
}
