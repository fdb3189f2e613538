//! Errors that end the program.

use std::ffi::{CStr, c_char};
use std::fmt::Display;

use crate::{backtrace, program};

/// The exit status after a run-time error, which is gfortran's.
pub const STATUS: i32 = 2;

/// The statement that called the library.
#[derive(Clone, Copy)]
pub struct Place {
    file: &'static CStr,
    line: u32,
}

impl Place {
    /// # Safety
    /// `file` is a constant that a NUL ends.
    pub unsafe fn new(file: *const c_char, line: u32) -> Self {
        // SAFETY: the caller's promise.
        Self { file: unsafe { CStr::from_ptr(file) }, line }
    }

    /// Reports a run-time error at this statement and ends the program.
    pub fn fail(self, message: impl Display) -> ! {
        end(format_args!("{}:{}: run-time error: {message}", self.file.to_string_lossy(), self.line))
    }
}

/// Reports a run-time error that has no known place and ends the program.
pub fn fail(message: impl Display) -> ! {
    end(format_args!("run-time error: {message}"))
}

fn end(report: impl Display) -> ! {
    program::terminate(format!("{report}\n{}", backtrace::of_error()).as_bytes(), STATUS)
}

/// Reports a run-time error and ends the program.
///
/// # Safety
/// `file` and `message` are constants that a NUL ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_runtime_error(file: *const c_char, line: u32, message: *const c_char) -> ! {
    // SAFETY: the caller's promise.
    unsafe { Place::new(file, line).fail(CStr::from_ptr(message).to_string_lossy()) }
}

/// Like [`oxf_runtime_error`], with each `{}` in the message replaced by the next of the three values.
///
/// # Safety
/// `file` and `message` are constants that a NUL ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_runtime_error_values(
    file: *const c_char,
    line: u32,
    message: *const c_char,
    first: i64,
    second: i64,
    third: i64,
) -> ! {
    // SAFETY: the caller's promise.
    let (place, message) = unsafe { (Place::new(file, line), CStr::from_ptr(message)) };
    let fill = |text: String, value: &i64| text.replacen("{}", &value.to_string(), 1);
    place.fail([first, second, third].iter().fold(message.to_string_lossy().into_owned(), fill))
}

/// Ends the program because an automatic or private variable cannot have its storage.
///
/// # Safety
/// `name` is a constant that a NUL ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_no_room(name: *const c_char, bytes: usize) -> ! {
    // SAFETY: the caller's promise.
    fail(format_args!("cannot allocate {bytes} bytes for '{}'", unsafe { CStr::from_ptr(name) }.to_string_lossy()))
}
