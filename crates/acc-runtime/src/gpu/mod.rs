//! GPUs, real and simulated: what compiled code calls, and what both kinds share.

mod cuda;
mod image;
mod interop;
pub mod log;
mod managed;
mod simulator;

use std::cell::Cell;
use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};

use image::{Image, Kernel, Variable, flag};
use oxfort_io_common::gpu::{MOST_BLOCKS, MOST_FRAME_BYTES, MOST_THREADS};
use oxfort_runtime::foreign;

use crate::api::queues::resolve;
use crate::device::{self, Accelerators, Address, Context, Device, Queue};
use crate::profile::{aside, fail, fail_at};

const WARP: usize = oxfort_io_common::gpu::WARP as usize;

/// Nothing that a panic could leave half done outlives it, for a panic ends the program.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A kernel with a geometry that is within the limits.
#[derive(Clone, Copy)]
struct Launch {
    kernel: &'static Kernel,
    blocks: [u32; 3],
    threads: u32,
}

/// A device that runs the kernels of images.
trait Backend: Device {
    /// Takes in the code and the static data of images that it has not seen.
    fn load(&self, images: &[&'static Image]);

    /// Where a variable of a loaded image is.
    fn address_of(&self, variable: &Variable) -> Address;

    /// Makes the zeroed memory of the [`log`], which it is to replay from now on, and gives its device address.
    fn open_log(&self) -> Address;

    /// # Safety
    /// `frame` is what the kernel expects.
    unsafe fn launch(&self, launch: Launch, frame: &[u8], queue: Queue);

    /// Memory that the host and every GPU reach at one address. It is never freed.
    fn allocate_managed(&self, bytes: usize) -> Option<Address>;

    fn cuda_handles(&self) -> Option<CudaHandles<'_>> {
        None
    }

    /// Gives the program the CUDA stream of a queue, which is first replaced if there is a replacement.
    fn share_stream(&self, _queue: Queue, _replacement: Option<usize>) -> Option<usize> {
        None
    }
}

struct CudaHandles<'a> {
    device: &'a std::ffi::c_int,
    context: usize,
}

/// A GPU, and how far it has come with the images.
pub struct Gpu {
    backend: &'static dyn Backend,
    /// How many images the back end has.
    loaded: Mutex<usize>,
    /// How many have their variables in the present table.
    entered: AtomicUsize,
    /// How many chunks of managed memory are in it.
    chunks: AtomicUsize,
}

impl Gpu {
    fn context(backend: &'static dyn Backend) -> Context {
        Context::new(
            backend,
            Some(Gpu { backend, loaded: Mutex::new(0), entered: AtomicUsize::new(0), chunks: AtomicUsize::new(0) }),
        )
    }

    /// Loads the images that are new. Until then a GPU is left alone, as the program may yet choose another.
    pub fn prepare(&self, context: &'static Context) {
        thread_local! {
            static IS_LOADING: Cell<bool> = const { Cell::new(false) };
        }
        let is_behind = self.entered.load(Acquire) != image::count() || self.chunks.load(Acquire) != managed::count();
        if is_behind && !IS_LOADING.replace(true) {
            aside(|| self.load(context));
            IS_LOADING.set(false);
        }
    }

    #[cold]
    fn load(&self, context: &'static Context) {
        let mut loaded = lock(&self.loaded);
        let images = image::all();
        let unseen = &images[std::mem::replace(&mut *loaded, images.len())..];
        if !unseen.is_empty() {
            self.backend.load(unseen);
        }
        let new = &images[self.entered.load(Acquire)..];
        let mut variables: Vec<_> = new.iter().flat_map(|image| image.variables()).collect();
        // Of the objects that name one COMMON block, the one with the most bytes counts.
        variables.sort_by_key(|variable| Reverse(variable.bytes));
        let mut table = context.table().expect("a GPU has a memory of its own");
        for variable in variables {
            if variable.is_log() {
                let (pointer, log) = (self.backend.address_of(variable), self.backend.open_log());
                // SAFETY: the variable is a pointer.
                unsafe { self.backend.write(pointer, &log.to_ne_bytes(), device::ASYNC_SYNC) };
            } else if variable.host != 0 && variable.bytes != 0 {
                table.keep(variable.host..variable.host + variable.bytes, self.backend.address_of(variable));
            }
        }
        let chunks = managed::chunks().map(|chunk| table.keep(chunk.clone(), chunk.start)).count();
        self.chunks.store(chunks, Release);
        drop(table);
        device::with_current(context, || new.iter().filter_map(|image| image.module_data).for_each(|run| run()));
        self.backend.conclude(device::ASYNC_SYNC);
        self.entered.store(images.len(), Release);
    }

    /// The present table has been emptied, so the next use must fill it again.
    pub fn shut_down(&self) {
        self.entered.store(0, Release);
    }
}

fn find() -> Accelerators {
    let images = image::all();
    let all_have = |flag| images.iter().all(|image| image.flags & flag != 0);
    let backends = if all_have(flag::CUDA) { cuda::start() } else { Ok(vec![simulator::start()]) };
    let found = backends.map(|backends| backends.into_iter().map(Gpu::context).collect());
    Accelerators { found, is_optional: all_have(flag::HOST_TOO) }
}

/// Each object with device code calls this when it is loaded.
#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_register(image: &'static Image) {
    image::register(image);
    device::FIND_ACCELERATORS.get_or_init(|| find);
}

fn current() -> &'static dyn Backend {
    let context = device::current();
    let gpu = context.gpu.as_ref().unwrap_or_else(|| fail("the current device is not a GPU"));
    gpu.prepare(context);
    gpu.backend
}

/// Queues a kernel. The frame is copied before the call returns.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_gpu_launch(
    kernel: &'static Kernel,
    frame: *const u8,
    frame_bytes: usize,
    across: i64,
    down: i64,
    deep: i64,
    threads: u32,
    queue: Queue,
) {
    let (site, blocks) = (kernel.site.get(), [across, down, deep]);
    for (dimension, (count, most)) in (1..).zip(blocks.into_iter().zip(MOST_BLOCKS)) {
        if !(1..=most).contains(&count) {
            fail_at(site, format_args!("a GPU has 1 to {most} gangs in dimension {dimension}, not {count}"));
        }
    }
    let is_whole_warps = (1..=MOST_THREADS).contains(&threads) && (threads as usize).is_multiple_of(WARP);
    if threads != 1 && !is_whole_warps {
        fail_at(
            site,
            format_args!("a gang has one thread, or a multiple of {WARP} up to {MOST_THREADS}, not {threads}"),
        );
    }
    if frame_bytes as u64 > MOST_FRAME_BYTES {
        fail_at(site, format_args!("a kernel takes up to {MOST_FRAME_BYTES} bytes of values, not {frame_bytes}"));
    }
    let launch = Launch { kernel, blocks: blocks.map(|count| count as u32), threads };
    // SAFETY: the compiler passes the frame that it made for the kernel.
    unsafe { current().launch(launch, foreign::slice(frame, frame_bytes), resolve(queue)) }
}

/// Device memory for the compiler's own use, until [`oxf_gpu_release`].
#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_scratch(bytes: usize, queue: Queue) -> Address {
    let address = current().allocate_for(bytes.max(1), resolve(queue));
    address.unwrap_or_else(|| fail(format_args!("the device has no room for {bytes} bytes of private data")))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_gpu_release(address: Address, queue: Queue) {
    // SAFETY: the compiler passes what `oxf_gpu_scratch` gave, after the last launch that uses it.
    unsafe { current().free(address, resolve(queue)) }
}
