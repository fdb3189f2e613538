//! The start and the end of a program: its arguments, STOP, ERROR STOP and PAUSE.

use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::os::unix::ffi::OsStringExt;
use std::sync::OnceLock;

use crate::{backtrace, error, foreign, intrinsics, io};

static ARGUMENTS: OnceLock<Vec<Vec<u8>>> = OnceLock::new();

/// The command's name and then its arguments. They are also known where the main program is not Fortran's.
pub fn arguments() -> &'static [Vec<u8>] {
    ARGUMENTS.get_or_init(|| std::env::args_os().map(OsStringExt::into_vec).collect())
}

/// The first call of `main`.
///
/// # Safety
/// The arguments are those of `main`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_program_start(argc: c_int, argv: *const *const c_char) {
    // SAFETY: `argv` holds `argc` strings that a NUL ends.
    let read = || unsafe { foreign::slice(argv, argc as usize).iter().map(|&a| CStr::from_ptr(a).to_bytes().to_vec()) };
    ARGUMENTS.get_or_init(|| read().collect());
    widen_stack();
    crate::memory::keep_spare_blocks();
}

/// Small temporaries live in the frames, which are therefore several times the size of gfortran's. So that recursion
/// can go as deep, the usual limit is raised, within the 128 MiB that Linux keeps free. One that the user chose stays.
fn widen_stack() {
    const USUAL: libc::rlim_t = 8 << 20;
    const WIDE: libc::rlim_t = 96 << 20;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointers are to a live local.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0 && limit.rlim_cur == USUAL {
            libc::setrlimit(libc::RLIMIT_STACK, &libc::rlimit { rlim_cur: WIDE.min(limit.rlim_max), ..limit });
        }
    }
}

/// The END statement of the main program.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_program_end() -> ! {
    terminate(b"", 0)
}

/// Writes `message` to standard error, after all earlier output, and ends the process.
pub fn terminate(message: &[u8], status: i32) -> ! {
    let status = if io::flush_or_report() || status != 0 { status } else { error::STATUS };
    report(message);
    // SAFETY: `exit` has no precondition.
    unsafe { libc::exit(status) }
}

fn report(message: &[u8]) {
    // Where standard error cannot be written, nowhere is left to say so.
    let _ = std::io::stderr().write_all(message);
}

fn stop(is_error: c_int, quiet: c_int, code: Option<&[u8]>, status: i32) -> ! {
    let keyword: &[u8] = if is_error != 0 { b"ERROR STOP " } else { b"STOP " };
    let summary = if quiet == 0 { intrinsics::ieee::summary() } else { String::new() };
    if quiet != 0 || (is_error == 0 && code.is_none()) {
        terminate(summary.as_bytes(), status)
    }
    let calls = if is_error != 0 { backtrace::of_error() } else { String::new() };
    terminate(&[summary.as_bytes(), keyword, code.unwrap_or_default(), b"\n", calls.as_bytes()].concat(), status)
}

/// STOP or ERROR STOP with a character stop code, or with none if `text` is null.
///
/// # Safety
/// `text` is null or addresses `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_stop_text(text: *const u8, length: usize, is_error: c_int, quiet: c_int) -> ! {
    // SAFETY: the caller's promise.
    let code = (!text.is_null()).then(|| unsafe { foreign::slice(text, length) });
    stop(is_error, quiet, code, i32::from(is_error != 0))
}

/// STOP or ERROR STOP with an integer stop code.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_stop_code(code: c_int, is_error: c_int, quiet: c_int) -> ! {
    stop(is_error, quiet, Some(code.to_string().as_bytes()), code)
}

fn pause(code: &[u8]) {
    io::flush_all();
    let advice = b"\nTo resume execution, type go.  Other input will terminate the job.\n";
    report(&[b"PAUSE ", code, advice].concat());
    if io::extensions::read_input_line().is_none_or(|answer| answer.trim_ascii() != b"go") {
        terminate(b"", 0)
    }
    report(b"RESUMED\n");
}

/// PAUSE with a character code, which is empty if the statement has none.
///
/// # Safety
/// `text` addresses `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_pause_text(text: *const u8, length: usize) {
    // SAFETY: the caller's promise.
    pause(unsafe { foreign::slice(text, length) });
}

/// PAUSE with an integer code.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_pause_code(code: c_int) {
    pause(code.to_string().as_bytes());
}
