//! Errors in simulated kernels, among them the faults that addresses from the wrong side cause.

use std::ffi::{c_int, c_void};
use std::fmt::Display;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{mem, ptr};

use super::{block, memory};
use crate::profile;

/// A non-canonical address gives the second if the instruction takes it for one on the stack.
const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];

static EARLIER: OnceLock<[libc::sigaction; 2]> = OnceLock::new();

/// Ends the program from within a kernel, after the kernel's own output.
pub fn stop(message: impl Display) -> ! {
    static IS_STOPPING: AtomicBool = AtomicBool::new(false);
    if IS_STOPPING.swap(true, SeqCst) {
        loop {
            std::thread::park();
        }
    }
    super::replay_log();
    match block::running() {
        Some(kernel) => profile::fail_at(kernel.site.get(), message),
        None => profile::fail(message),
    }
}

pub fn install() {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that `SA_SIGINFO` asks for.
    let replace = |signal| unsafe {
        let (mut ours, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        ours.sa_sigaction = handle as *const () as usize;
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(signal, &ours, &mut earlier);
        earlier
    };
    EARLIER.get_or_init(|| SIGNALS.map(replace));
}

/// Gives the calling thread a stack for the handler, which needs one when a simulated thread has overrun its own.
pub fn prepare_thread() {
    thread_local! {
        static IS_PREPARED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
    }
    if !IS_PREPARED.replace(true) {
        oxfort_runtime::backtrace::give_handlers_a_stack();
    }
}

extern "C" fn handle(signal: c_int, information: &libc::siginfo_t, _: *mut c_void) {
    if block::running().is_some() {
        stop("a host address or an invalid one was used on the device");
    }
    // SAFETY: both signals come with an address.
    if memory::holds(unsafe { information.si_addr() }.addr(), 1) {
        stop("a device address was used on the host");
    }
    // The instruction faults again, and then meets the handler that was there before.
    for (_, earlier) in SIGNALS.iter().zip(EARLIER.get().into_iter().flatten()).filter(|(it, _)| **it == signal) {
        // SAFETY: the system gave us this action.
        unsafe { libc::sigaction(signal, earlier, ptr::null_mut()) };
    }
}
