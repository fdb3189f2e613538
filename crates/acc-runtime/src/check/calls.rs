//! What instrumented code calls. Every site is a constant of the program's, and every address is one that it is about to
//! use, or that holds the bytes it says.

use std::ffi::c_int;
use std::sync::Once;

use oxfort_runtime::foreign;

use super::report::Access;
use super::rows::Row;
use super::shadow::{Block, Kind, POISON, state};
use super::site::Site;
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
    site.window.translate(address, 0).unwrap_or_else(|| ask(site, address, i, j, k, l))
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
    if bytes <= 0 { address } else { with(|checker| checker.access(site, address, bytes as usize, [0; 4])) }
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

/// How new storage is checked. With 1, it is an array or a structure that has a value.
mod watch {
    pub const NOT: i32 = 0;
    /// It keeps the original's value, so that the program can go on after a report.
    pub const UNSET_SCALAR: i32 = 2;
    pub const UNSET: i32 = 3;
    pub const SET_SCALAR: i32 = 4;
    pub const IMPLIED: i32 = 5;
    /// It begins only once.
    pub const SAVED: i32 = 6;
}

/// Storage begins that is the device's own if a region is running.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_check_own(address: Address, bytes: usize, watch: c_int) {
    with(|checker| {
        if checker.region.is_none() || bytes == 0 || (watch == watch::SAVED && checker.memory.find(address).is_some()) {
            return;
        }
        checker.memory.forget_remains(address..address + bytes);
        if watch == watch::NOT {
            return checker.memory.scratch.push(address..address + bytes);
        }
        if watch == watch::UNSET {
            // SAFETY: the compiler passes storage that has just begun.
            unsafe { std::ptr::with_exposed_provenance_mut::<u8>(address).write_bytes(POISON, bytes) };
        }
        let flags = if matches!(watch, watch::UNSET_SCALAR | watch::UNSET) { state::DEVICE_UNSET } else { 0 };
        let kind = match watch {
            watch::UNSET_SCALAR | watch::SET_SCALAR => Kind::PrivateScalar,
            watch::IMPLIED => Kind::Implied,
            watch::SAVED => Kind::Saved,
            _ => Kind::Private,
        };
        let block = Block::new(kind, address, bytes, flags);
        checker.memory.insert(address, block);
    });
}

/// Storage ends, by going out of scope or by being freed.
#[unsafe(no_mangle)]
extern "C" fn oxf_check_release(site: &'static Site, address: Address, bytes: usize) {
    let mapped = with(|checker| {
        checker.memory.scratch.retain(|range| range.start != address);
        checker.memory.forget_remains(address..address + bytes);
        let mapped = checker.memory.overlapping(address..address + bytes);
        if mapped.is_empty() && !checker.transfers.is_under_way() {
            return mapped;
        }
        let known = Some(site).filter(|site| site.line != 0).or(checker.at).unwrap_or(site);
        let at = checker.returning.filter(|[_, end]| end.place() == known.place()).map_or(known, |[it, _]| it);
        checker.end_transfers(site, at, address..address + bytes);
        for &(_, number) in &mapped {
            let block = checker.memory.block(number);
            checker.reports.released(Access::to_all(site, block.name.clone()), at, block.origin);
        }
        mapped
    });
    if !mapped.is_empty() {
        let mut table = device::of_kind(kind::NVIDIA)[0].table().expect("the device has a memory of its own");
        mapped.into_iter().for_each(|(host, _)| table.discard(host));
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
    with(|checker| {
        checker.memory.forget_remains(original..original + site.bytes);
        let writer = checker.number(site) as u16;
        if let Some(mapped) = checker.memory.find(original) {
            let offset = original.wrapping_sub(mapped.host);
            if old != new && is_temporary == 0 && mapped.host != 0 && offset + site.bytes <= mapped.bytes {
                let cells = mapped.cells(offset, site.bytes);
                mapped.states[cells.clone()].fill(state::HOST_LOST | state::DEVICE_LOST);
                mapped.writers[cells].fill(writer);
                mapped.see(offset..offset + site.bytes);
            }
        } else if old != new && checker.memory.overlapping(original..original + site.bytes).is_empty() {
            let kind = if is_temporary == 0 { Kind::Bypassed } else { Kind::Outlived };
            let mut block =
                Block { host: original, seen: old.to_vec(), ..Block::new(kind, 0, site.bytes, state::HOST_LOST) };
            block.writers.fill(writer);
            checker.memory.insert(original, block);
        }
    });
}
