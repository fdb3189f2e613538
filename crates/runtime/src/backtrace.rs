//! Says where a program was when it crashed or met an error.

use std::backtrace::Backtrace;
use std::ffi::c_int;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr};

use crate::io;

const SIGNALS: [(c_int, &str); 4] = [
    (libc::SIGSEGV, "SIGSEGV: an invalid memory reference, or a stack overflow"),
    (libc::SIGBUS, "SIGBUS: an invalid memory reference"),
    (libc::SIGFPE, "SIGFPE: an erroneous arithmetic operation"),
    (libc::SIGILL, "SIGILL: an illegal instruction"),
];
const STACK_BYTES: usize = 1 << 20;
/// A handler that waits for a lock that the crashed code held is ended after this long.
const PATIENCE_SECONDS: u32 = 10;

const SHOWN_FRAMES: usize = 40;

static ENABLED: AtomicBool = AtomicBool::new(false);

/// A call that is under way.
struct Frame {
    name: String,
    /// The file and the line, in code that was compiled with `-g`.
    place: Option<String>,
}

/// The program's own frames, innermost first. Rust's library shows them only as text.
fn frames() -> Vec<Frame> {
    let mut frames: Vec<Frame> = Vec::new();
    for line in Backtrace::force_capture().to_string().lines().map(str::trim) {
        match (line.strip_prefix("at "), frames.last_mut()) {
            (Some(place), Some(frame)) => frame.place = Some(place.trim_start_matches("./").to_owned()),
            _ => frames.push(Frame { name: line.rsplit(": ").next().unwrap_or(line).to_owned(), place: None }),
        }
    }
    let is_foreign = |name: &str| name == "<unknown>" || name.starts_with("oxf_") || name.contains("::");
    frames.into_iter().take_while(|frame| frame.name != "main").filter(|frame| !is_foreign(&frame.name)).collect()
}

fn show(frames: &[Frame]) -> String {
    let line = |frame: &Frame| {
        let name = match frame.name.strip_prefix("__").and_then(|name| name.split_once("_MOD_")) {
            Some((module, procedure)) => format!("{procedure} of module {module}"),
            None if frame.name == "MAIN__" => "the main program".to_owned(),
            None => frame.name.clone(),
        };
        format!("  in {name}{}\n", frame.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default())
    };
    let rest = frames.len().checked_sub(SHOWN_FRAMES + 1).map(|more| format!("  and in {} more calls\n", more + 1));
    frames.iter().take(SHOWN_FRAMES).map(line).chain(rest).collect()
}

/// The calls that led to an error, if their lines are known.
pub fn of_error() -> String {
    let frames = if ENABLED.load(Ordering::Relaxed) { frames() } else { Vec::new() };
    if frames.iter().any(|frame| frame.place.is_some()) { show(&frames) } else { String::new() }
}

/// Nothing here is safe in a signal handler, but the process is lost already and its output may not be.
extern "C" fn crashed(signal: c_int) {
    // SAFETY: `alarm` has no precondition.
    unsafe { libc::alarm(PATIENCE_SECONDS) };
    io::flush_or_report();
    let cause = SIGNALS.iter().find(|(number, _)| *number == signal).map_or("", |(_, cause)| cause);
    // Where standard error cannot be written, the signal still tells.
    let _ = writeln!(std::io::stderr(), "run-time error: {cause}");
    let _ = std::io::stderr().write_all(show(&frames()).as_bytes());
    // SAFETY: the default action is back, and ends the process.
    unsafe { libc::raise(signal) };
}

/// Lets signal handlers run on this thread even after its stack has overflowed.
pub fn give_handlers_a_stack() {
    let (access, sharing) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, and is never removed.
    unsafe {
        let stack = libc::mmap(ptr::null_mut(), STACK_BYTES, access, sharing, -1, 0);
        if stack != libc::MAP_FAILED {
            libc::sigaltstack(&libc::stack_t { ss_sp: stack, ss_flags: 0, ss_size: STACK_BYTES }, ptr::null_mut());
        }
    }
}

/// Called by `main`, unless the program was compiled with `-fno-backtrace`.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_enable_backtraces() {
    ENABLED.store(true, Ordering::Relaxed);
    give_handlers_a_stack();
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that it states.
    unsafe {
        for (signal, _) in SIGNALS {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            // Whoever was there first, such as the simulated GPU or a sanitiser, knows more about the cause.
            if action.sa_sigaction == libc::SIG_DFL {
                action.sa_sigaction = crashed as *const () as usize;
                action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
}
