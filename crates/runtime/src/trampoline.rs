//! Plain code addresses for internal procedures, which need their host's frame.
//!
//! Trampolines come in pairs of pages. The first holds identical stubs and is sealed before any is handed out; each
//! stub loads its target and its chain from the same offset of the second, which is never executable.

use std::ffi::c_void;
use std::{io, ptr};

use parking_lot::{Mutex, MutexGuard};

use crate::error;

const PAGE: usize = 4096;

/// `jmp` through the slot's first word, after loading r10 from its second.
const STUB: [u8; 16] = {
    let [c0, c1, c2, c3] = (PAGE as u32 + 8 - 7).to_le_bytes();
    let [f0, f1, f2, f3] = (PAGE as u32 - 13).to_le_bytes();
    [0x4c, 0x8b, 0x15, c0, c1, c2, c3, 0xff, 0x25, f0, f1, f2, f3, 0xcc, 0xcc, 0xcc]
};

/// The addresses of the stubs that are not in use.
fn unused() -> MutexGuard<'static, Vec<usize>> {
    static UNUSED: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    UNUSED.lock()
}

/// Maps a pair of pages and gives the address of the first.
fn map_stubs() -> io::Result<usize> {
    let (access, sharing) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, and only its first page is written and then protected.
    unsafe {
        let code = libc::mmap(ptr::null_mut(), 2 * PAGE, access, sharing, -1, 0);
        if code == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        std::slice::from_raw_parts_mut(code.cast(), PAGE / STUB.len()).fill(STUB);
        if libc::mprotect(code, PAGE, libc::PROT_READ | libc::PROT_EXEC) != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(code.expose_provenance())
    }
}

/// A code address that calls `function` with `chain` in the static chain register.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_trampoline_new(function: *mut c_void, chain: *mut c_void) -> *mut c_void {
    let mut unused = unused();
    let stub = unused.pop().unwrap_or_else(|| {
        let page = map_stubs().unwrap_or_else(|e| error::fail(format_args!("cannot pass an internal procedure: {e}")));
        unused.extend((page..page + PAGE).step_by(STUB.len()).skip(1));
        page
    });
    // SAFETY: the stub is ours alone, and its slot lies one page further, in writable memory.
    unsafe { ptr::with_exposed_provenance_mut::<[*mut c_void; 2]>(stub + PAGE).write([function, chain]) };
    ptr::with_exposed_provenance_mut(stub)
}

/// Releases a trampoline. Null is ignored.
///
/// # Safety
/// `trampoline` is null or came from [`oxf_trampoline_new`], and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_trampoline_free(trampoline: *mut c_void) {
    if !trampoline.is_null() {
        unused().push(trampoline.expose_provenance());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[unsafe(naked)]
    extern "C" fn chain_plus(_: usize) -> usize {
        std::arch::naked_asm!("lea rax, [r10 + rdi]", "ret")
    }

    #[test]
    fn each_trampoline_carries_its_own_chain() {
        let new = |chain| oxf_trampoline_new(chain_plus as *mut c_void, ptr::without_provenance_mut(chain));
        for (chain, trampoline) in (0..600).map(new).collect::<Vec<_>>().into_iter().enumerate() {
            // SAFETY: the trampoline has the signature of `chain_plus`.
            let call = unsafe { std::mem::transmute::<*mut c_void, extern "C" fn(usize) -> usize>(trampoline) };
            assert_eq!(call(1000), chain + 1000);
        }
    }
}
