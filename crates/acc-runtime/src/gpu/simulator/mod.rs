//! The simulated GPU, which runs a real one's kernels on the host's cores.

mod block;
mod fault;
mod memory;
mod queues;

use std::sync::{Mutex, OnceLock};

use queues::{Operation, Queues};

use super::image::{Image, Variable};
use super::{Backend, Launch, lock, log, managed};
use crate::device::{ASYNC_SYNC, Address, Device, Direction, Properties, Queue, kind};
use crate::profile::fail;

/// The real address of the log, if an image has one.
static LOG: OnceLock<Address> = OnceLock::new();

struct Simulator {
    queues: Mutex<Queues>,
}

pub(super) fn start() -> &'static dyn Backend {
    static SIMULATOR: Simulator = Simulator { queues: Mutex::new(Queues::new()) };
    fault::install();
    &SIMULATOR
}

fn replay_log() {
    if let Some(&address) = LOG.get() {
        // SAFETY: the log has this many bytes, and lasts.
        unsafe { log::replay(std::ptr::with_exposed_provenance_mut(address)) }
    }
}

/// The real address of one end of a copy.
fn locate(address: Address, bytes: usize, is_on_device: bool) -> Address {
    match (is_on_device, memory::is_device_address(address)) {
        (true, true) if memory::holds(address, bytes) => memory::real(address),
        (true, true) => fail(format_args!("a copy of {bytes} bytes reaches outside what is allocated on the device")),
        (true, false) if managed::holds(address) => address,
        (true, false) => fail("a host address was given where a device address is needed"),
        (false, true) => fail("a device address was given where a host address is needed"),
        (false, false) => address,
    }
}

impl Device for Simulator {
    fn kind(&self) -> i32 {
        kind::NVIDIA
    }

    fn shares_memory(&self) -> bool {
        false
    }

    fn properties(&self) -> Properties {
        let (memory, free_memory) = memory::total_and_free();
        Properties { memory, free_memory, name: c"simulated GPU", vendor: c"Oxfort", driver: c"simulator" }
    }

    fn allocate(&self, bytes: usize) -> Option<Address> {
        memory::allocate(bytes).or_else(|| {
            self.wait(None, ASYNC_SYNC);
            memory::allocate(bytes)
        })
    }

    unsafe fn free(&self, address: Address, queue: Queue) {
        let Some(allocation) = memory::take(address) else {
            fail("the address to free is not that of memory which is allocated on the device")
        };
        lock(&self.queues).submit(Operation::Free(allocation), queue);
    }

    unsafe fn copy(&self, to: Address, from: Address, bytes: usize, direction: Direction, queue: Queue) {
        if bytes > 0 {
            let to = locate(to, bytes, !matches!(direction, Direction::ToHost));
            let from = locate(from, bytes, !matches!(direction, Direction::ToDevice));
            lock(&self.queues).submit(Operation::Copy { to, from, bytes }, queue);
        }
    }

    unsafe fn write(&self, to: Address, bytes: &[u8], queue: Queue) {
        if !bytes.is_empty() {
            lock(&self.queues).submit(Operation::Write(locate(to, bytes.len(), true), bytes.into()), queue);
        }
    }

    /// Nothing runs until it is asked for, so a program that polls would poll for ever unless this did the work.
    fn is_idle(&self, queue: Option<Queue>) -> bool {
        self.wait(queue, ASYNC_SYNC);
        true
    }

    fn wait(&self, queue: Option<Queue>, waiter: Queue) {
        lock(&self.queues).wait(queue, waiter);
    }
}

impl Backend for Simulator {
    fn load(&self, images: &[&'static Image]) {
        for variable in images.iter().flat_map(|image| image.variables()) {
            memory::add_static(variable.simulated, variable.bytes);
        }
    }

    fn address_of(&self, variable: &Variable) -> Address {
        memory::device_view(variable.simulated)
    }

    fn open_log(&self) -> Address {
        let zeros = || vec![0_u64; log::BYTES.div_ceil(8)].leak().as_mut_ptr().expose_provenance();
        memory::device_view(*LOG.get_or_init(zeros))
    }

    unsafe fn launch(&self, launch: Launch, frame: &[u8], queue: Queue) {
        lock(&self.queues).submit(Operation::Launch(launch, block::Frame::new(frame)), queue);
    }

    /// Device code that is compiled for managed memory can reach any of the host's.
    fn allocate_managed(&self, bytes: usize) -> Option<Address> {
        crate::device::allocate_on_host(bytes)
    }
}
