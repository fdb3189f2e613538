//! What instrumented code calls. Every site is a constant of the program's, and every address is one that it is about to
//! use, or that holds the bytes it says.

use std::ffi::c_int;
use std::sync::Once;

use oxfort_io_common::check::Watch;
use oxfort_runtime::foreign;

use super::rows::Row;
use super::shadow::{Block, Kind};
use super::site::{Site, Subscripts};
use super::{Checking, report, with};
use crate::device::{self, Accelerators, Address, Context, Queue, kind};

/// Each instrumented object calls this when it is loaded, with its public procedures.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_start(procedures: *const Address, count: usize) {
    // SAFETY: the compiler passes a table of that length.
    with(|checker| checker.procedures.extend(unsafe { foreign::slice(procedures, count) }));
    static START: Once = Once::new();
    START.call_once(|| {
        let find = || Accelerators { found: Ok(vec![Context::new(&Checking, None)]), is_optional: false };
        if device::FIND_ACCELERATORS.set(find).is_err() {
            oxfort_runtime::error::fail("the program mixes objects compiled with -acc=check and for a GPU");
        }
        crate::pool::withhold();
        // SAFETY: `conclude` takes no arguments and does not unwind.
        unsafe { libc::atexit(conclude) };
    });
}

extern "C" fn conclude() {
    with(|checker| checker.advice.print());
    if with(|checker| checker.reports.output.conclude()) {
        // SAFETY: neither has a precondition. Fortran's units have been flushed already.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::_exit(report::STATUS);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_access(site: &'static Site, address: Address, i: i64, j: i64, k: i64, l: i64) -> Address {
    #[inline(never)]
    extern "C" fn ask(site: &'static Site, address: Address, i: i64, j: i64, k: i64, l: i64) -> Address {
        with(|checker| checker.access(site, address, site.bytes, [i, j, k, l]))
    }
    site.window.translate(address).unwrap_or_else(|| ask(site, address, i, j, k, l))
}

/// A procedure of another object is about to get an address.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_lend(callee: Address, address: Address) {
    with(|checker| {
        if !checker.procedures.contains(&callee) {
            checker.excuse(address, usize::MAX);
        }
    });
}

/// The host's bytes may be about to be replaced, though no access will say so.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_excuse(address: Address, bytes: usize) {
    with(|checker| checker.excuse(address, bytes));
}

/// MPI is about to send at least one element from an address.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_send(site: &'static Site, address: Address) {
    with(|checker| checker.send(site, address));
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_mute(is_on: c_int) {
    with(|checker| checker.is_muted = is_on != 0);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_return(statement: &'static Site, end: &'static Site) {
    with(|checker| checker.returning = Some([statement, end]));
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_bytes(site: &'static Site, address: Address, bytes: isize) -> Address {
    if bytes <= 0 {
        address
    } else {
        with(|checker| checker.access(site, address, bytes as usize, Subscripts::default()))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_follow(site: &'static Site, holder: Address) -> Address {
    // SAFETY: the compiler passes a pointer's address.
    with(|checker| unsafe { checker.follow(site, holder) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_rows(rows: *mut Row, length: usize, iterations: usize) -> c_int {
    // SAFETY: the compiler passes a table of that length.
    with(|checker| checker.rows(unsafe { foreign::slice_mut(rows, length) }, iterations)).into()
}

/// A directive comes next, or its construct's end, or a call of the OpenACC API or of generated code.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_at(site: &'static Site) {
    with(|checker| {
        checker.at = Some(site);
        checker.reports.caller = Some(site);
        checker.transfers.items.clear();
    });
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_begin(queue: Queue, is_kernels: c_int) {
    /// The frames of this call are gone by the time that the kernel's take their place.
    const OWN_FRAMES: usize = 256;
    let stack = (&raw const queue).addr() + OWN_FRAMES;
    if let Some(reason) = with(|checker| checker.patience.verdict()) {
        oxfort_runtime::program::terminate(reason.as_bytes(), report::STATUS);
    }
    with(|checker| {
        if checker.order.rewinds() {
            for block in checker.memory.all() {
                block.written.iter_mut().chain(&mut block.read).for_each(|time| *time = 0);
                (block.born, block.reading, block.other_reads) = Default::default();
            }
        }
        checker.order.begin(queue);
        checker.memory.gaps.close();
        (checker.region, checker.is_kernels) = (Some(stack), is_kernels != 0);
    });
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_end() {
    with(|checker| {
        checker.order.end();
        checker.memory.gaps.close();
        checker.memory.views.close();
        checker.region = None;
    });
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_on_device(kind: c_int) -> c_int {
    match with(|checker| checker.region) {
        Some(_) => matches!(kind, kind::NOT_HOST | kind::NVIDIA).into(),
        None => crate::api::devices::acc_on_device(kind),
    }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_device_pointer(site: &'static Site, address: Address) {
    with(|checker| {
        let is_host = |block: &&mut Block| block.kind == Kind::Device && address.wrapping_sub(block.host) < block.bytes;
        if checker.memory.find(address).filter(is_host).is_some() {
            checker.reports.host_address(site);
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_gangs(site: &'static Site) {
    with(|checker| {
        let number = checker.number(site) as u16;
        checker.order.enter_gangs(number);
    });
}

/// A parallel loop starts. On the host that means nothing.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_enter(site: &'static Site, has_lanes: c_int) {
    with(|checker| {
        let number = checker.number(site) as u16;
        checker.order.enter(has_lanes != 0, number);
    });
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_reduce(address: Address, bytes: usize, across_gangs: c_int) {
    with(|checker| {
        let levels = checker.order.levels.iter_mut().rev().take(if across_gangs == 0 { 1 } else { usize::MAX });
        levels.for_each(|level| level.reduced.push(address..address + bytes));
    });
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_next() {
    with(|checker| checker.order.next_iteration());
}

#[unsafe(no_mangle)]
extern "C" fn oxf_check_leave() {
    with(|checker| checker.order.leave());
}

/// Storage begins that is the device's own if a region is running.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_own(address: Address, bytes: usize, watch: Watch) {
    // SAFETY: the compiler passes storage that has just begun.
    with(|checker| unsafe { checker.begin_storage(address..address + bytes, watch) });
}

/// Storage ends, by going out of scope or by being freed.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_release(site: &'static Site, address: Address, bytes: usize) {
    let mapped = with(|checker| checker.end_storage(site, address..address + bytes));
    // The present table tells the checker of each change, so the checker must not be borrowed meanwhile.
    if !mapped.is_empty() {
        let mut table = device::of_kind(kind::NVIDIA)[0].table().expect("the device has a memory of its own");
        mapped.into_iter().for_each(|host| table.discard(host));
        with(|checker| checker.memory.forget_remains(address..address + bytes));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_free(site: &'static Site, address: Address) {
    // SAFETY: the compiler passes what it is about to free.
    let bytes = unsafe { libc::malloc_usable_size(std::ptr::with_exposed_provenance_mut(address)) };
    oxf_check_release(site, address, bytes);
}

/// The private copy at `copy` starts with the bytes at `original`.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_inherit(copy: Address, original: Address, bytes: usize) {
    with(|checker| checker.inherit(copy, original..original + bytes));
}

/// A region has set its `copy` of the scalar at `original`, last at `site`.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_bypassed(site: &'static Site, original: Address, copy: Address, is_temporary: c_int) {
    // SAFETY: the compiler passes two scalars of the site's size.
    let [old, new] = [original, copy].map(|address| unsafe { super::bytes_at(address, site.bytes) });
    with(|checker| checker.bypass(site, original, [old, new], is_temporary != 0));
}
