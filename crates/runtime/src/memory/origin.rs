//! Tells storage that ALLOCATE cannot have made.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

thread_local! {
    static STACK: Range<usize> = stack();
}

/// The addresses that this thread's stack may grow over.
fn stack() -> Range<usize> {
    let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the pointers are to live locals, and the attributes are used only once they are filled in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    start.addr()..start.addr() + size
}

/// Whether `address` lies in a static variable, or in the frame of one of this thread's callers.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_is_declared_storage(address: *const c_void) -> i32 {
    let mut object = MaybeUninit::<libc::Dl_info>::uninit();
    let here = object.as_ptr().addr();
    let is_local = STACK.with(|stack| stack.contains(&here) && (here..stack.end).contains(&address.addr()));
    // SAFETY: `dladdr` only compares the address, and writes to a live local.
    (is_local || unsafe { libc::dladdr(address, object.as_mut_ptr()) } != 0).into()
}
