//! What each object tells the run time about its device code. The compiler knows these layouts.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use oxfort_io_common::gpu::IMAGE_VERSION;
pub use oxfort_io_common::gpu::image_flag as flag;
use oxfort_runtime::{error, foreign};

use super::{lock, managed};
use crate::device::Address;

/// A C string that lasts as long as the program.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

// SAFETY: the bytes never change.
unsafe impl Sync for Text {}

impl Text {
    pub fn get(self) -> &'static CStr {
        // SAFETY: only the compiler makes a `Text`, from a constant.
        unsafe { CStr::from_ptr(self.0) }
    }
}

#[repr(C)]
pub struct Image {
    version: i64,
    pub flags: i64,
    /// A text for each kind of GPU, from the oldest, and then an empty one. Null in a simulated image.
    ptx: *const c_char,
    variables: *const Variable,
    count: usize,
    /// Performs the `declare` directives of the object's modules.
    pub module_data: Option<extern "C" fn()>,
}

// SAFETY: an image and its variables never change.
unsafe impl Sync for Image {}

/// Static data on the device.
#[repr(C)]
pub struct Variable {
    /// Null if the host has no copy.
    pub host: Address,
    pub bytes: usize,
    pub symbol: Text,
    /// Where the simulator's copy really is.
    pub simulated: Address,
}

impl Variable {
    /// Whether it is the pointer to the [`super::log`], which many images define.
    pub fn is_log(&self) -> bool {
        self.symbol.get().to_bytes() == oxfort_io_common::device_log::SYMBOL.as_bytes()
    }
}

#[repr(C)]
pub struct Kernel {
    pub symbol: Text,
    /// The file and line of its region.
    pub site: Text,
    pub simulated: Option<unsafe extern "C" fn(frame: *const c_void)>,
    /// Zero if it has no barrier and no shuffle.
    pub synchronises: i64,
    /// Starts as zero, and is the back end's to use.
    pub cache: AtomicUsize,
}

impl Image {
    pub fn ptx(&self) -> impl Iterator<Item = &'static CStr> {
        let next =
            |text: &&CStr| (!text.is_empty()).then(|| Text(text.as_ptr().wrapping_add(text.count_bytes() + 1)).get());
        std::iter::successors((!self.ptx.is_null()).then(|| Text(self.ptx).get()), next).filter(|text| !text.is_empty())
    }

    pub fn variables(&self) -> &'static [Variable] {
        // SAFETY: the promise of the caller of `register`.
        unsafe { foreign::slice(self.variables, self.count) }
    }
}

static IMAGES: Mutex<Vec<&'static Image>> = Mutex::new(Vec::new());
static COUNT: AtomicUsize = AtomicUsize::new(0);

pub fn register(image: &'static Image) {
    if image.version != IMAGE_VERSION {
        error::fail("an object holds device code from another release of Oxfort; rebuild it");
    }
    if image.flags & flag::MANAGED != 0 && !managed::is_linked() {
        error::fail("a program that is compiled with -gpu=managed must be linked with -gpu=managed too");
    }
    let mut images = lock(&IMAGES);
    if images.first().is_some_and(|first| (first.flags ^ image.flags) & flag::SIMULATED != 0) {
        error::fail("the program mixes objects compiled with -acc=gpu and with -acc=gpu-sim");
    }
    images.push(image);
    COUNT.store(images.len(), Relaxed);
}

/// How many images there are. It grows when a shared library is opened.
pub fn count() -> usize {
    COUNT.load(Relaxed)
}

pub fn all() -> Vec<&'static Image> {
    lock(&IMAGES).clone()
}
