//! Reports faults in the compiler itself.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::c_int;
use std::io::Write;
use std::panic::PanicHookInfo;

use oxfort_source::activity;

use crate::{leftovers, process};

/// The exit status, as GCC has it.
pub const INTERNAL_ERROR: u8 = 4;

/// LLVM reports its own faults by these.
const SIGNALS: [(c_int, &str); 5] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGABRT, "SIGABRT"),
];

pub fn install_handlers() {
    // Other threads may be waiting for the one that panics.
    std::panic::set_hook(Box::new(|panic| {
        report_panic(panic);
        give_up()
    }));
    SIGNALS.iter().for_each(|&(signal, _)| handle(signal, crashed));
    // A write past `ulimit -f` then fails like one to a full disk. Unlike SIG_IGN, a handler is not inherited.
    handle(libc::SIGXFSZ, pass_over);
}

pub fn report_panic(panic: &PanicHookInfo) {
    let origin = panic.location().map(|at| format!(" (panicked at {}:{})", at.file(), at.line()));
    report(&format!("{}{}", panic.payload_as_str().unwrap_or("unknown fault"), origin.unwrap_or_default()));
    let calls = Backtrace::capture();
    if calls.status() == BacktraceStatus::Captured {
        crate::report::say(&calls.to_string());
    }
}

fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that it states.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        // Rust gives each thread a second stack, for when the first has overflowed.
        (action.sa_sigaction, action.sa_flags) = (handler as usize, libc::SA_ONSTACK);
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

extern "C" fn pass_over(_: c_int) {}

/// This is not safe in a signal handler, but the process is lost already. The alarm ends it if it waits for a lock.
extern "C" fn crashed(signal: c_int) {
    // SAFETY: `alarm` has no precondition.
    unsafe { libc::alarm(5) };
    report(SIGNALS.iter().find(|(number, _)| *number == signal).map_or("a signal", |(_, name)| name));
    give_up()
}

fn give_up() -> ! {
    leftovers::remove_after_crash();
    process::exit(INTERNAL_ERROR)
}

fn report(cause: &str) {
    let place = activity::place().map(|place| format!("It happened at {place}.\n")).unwrap_or_default();
    // Where standard error cannot be written, the status still tells.
    let _ = write!(
        std::io::stderr(),
        "oxfort: internal error: {cause}\n{place}\
         This is a bug in Oxfort {}. Please report it to those who gave you Oxfort, with this message, the command \
         line, the source file, and the files that it includes or uses.\n",
        env!("CARGO_PKG_VERSION"),
    );
}
