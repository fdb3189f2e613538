//! GNU extensions that ask about the process or end it.

use std::ffi::CStr;
use std::io::{self, Write};

use super::{Text, status};
use crate::{program, system};

fn outcome(result: libc::c_int) -> i64 {
    status(system::outcome(result))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_getpid() -> i64 {
    std::process::id().into()
}

#[unsafe(no_mangle)]
extern "C" fn oxf_getuid() -> i64 {
    // SAFETY: `getuid` has no precondition.
    unsafe { libc::getuid() }.into()
}

#[unsafe(no_mangle)]
extern "C" fn oxf_getgid() -> i64 {
    // SAFETY: `getgid` has no precondition.
    unsafe { libc::getgid() }.into()
}

#[unsafe(no_mangle)]
extern "C" fn oxf_getlog(name: &mut Text) {
    // SAFETY: an entry that is not null has a name that a NUL ends, and it is copied at once.
    let user = unsafe { libc::getpwuid(libc::geteuid()).as_ref().map(|entry| CStr::from_ptr(entry.pw_name)) };
    name.assign(user.unwrap_or_default().to_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn oxf_hostnm(name: &mut Text) -> i64 {
    let mut buffer = [0; 256];
    // SAFETY: the buffer has the size that is given.
    let status = outcome(unsafe { libc::gethostname(buffer.as_mut_ptr().cast(), buffer.len()) });
    name.assign(CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_bytes());
    status
}

#[unsafe(no_mangle)]
extern "C" fn oxf_kill(process: &i64, signal: &i64) -> i64 {
    // SAFETY: `kill` has no precondition.
    outcome(unsafe { libc::kill(*process as libc::pid_t, *signal as libc::c_int) })
}

/// Gives the handler that the signal had.
#[unsafe(no_mangle)]
extern "C" fn oxf_signal(number: &i64, handler: &i64) -> i64 {
    // SAFETY: the program gives the address of a procedure, or the code of SIG_DFL or SIG_IGN.
    unsafe { libc::signal(*number as libc::c_int, *handler as libc::sighandler_t) as i64 }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_alarm(seconds: &i64, handler: &i64, left: Option<&mut i64>) {
    oxf_signal(&libc::SIGALRM.into(), handler);
    // SAFETY: `alarm` has no precondition.
    super::put(left, unsafe { libc::alarm(*seconds as libc::c_uint) }.into());
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ierrno() -> i64 {
    status::<()>(Err(io::Error::last_os_error()))
}

fn last_error() -> Vec<u8> {
    // SAFETY: `strerror` gives a string that a NUL ends, and it is copied at once.
    unsafe { CStr::from_ptr(libc::strerror(oxf_ierrno() as libc::c_int)) }.to_bytes().to_vec()
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gerror(message: &mut Text) {
    message.assign(&last_error());
}

#[unsafe(no_mangle)]
extern "C" fn oxf_perror(prefix: &Text) {
    // Where standard error cannot be written, nowhere is left to say so.
    let _ = io::stderr().write_all(&[prefix.name().as_encoded_bytes(), b": ", &last_error(), b"\n"].concat());
}

#[unsafe(no_mangle)]
extern "C" fn oxf_backtrace() {
    let _ = writeln!(io::stderr(), "{}", std::backtrace::Backtrace::force_capture());
}

#[unsafe(no_mangle)]
extern "C" fn oxf_exit(status: Option<&i64>) -> ! {
    program::terminate(b"", status.map_or(0, |&status| status as i32))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_abort() -> ! {
    crate::io::flush_all();
    std::process::abort()
}
