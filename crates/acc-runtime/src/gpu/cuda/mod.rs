//! NVIDIA's GPUs, through the CUDA driver.

mod code;
mod driver;
mod pool;
mod session;
mod staging;
mod streams;

use std::ffi::{CStr, CString, c_int};
use std::ptr;
use std::sync::Mutex;

use driver::{Driver, Result, Status, answer, unless};
use session::Session;

use super::image::{Image, Variable};
use super::{Backend, CudaHandles, Launch, lock};
use crate::device::{ASYNC_SYNC, Address, Device, Direction, Properties, Queue, kind};
use crate::profile::{fail, fail_at};

/// CUDA 11.8, the first whose driver takes our PTX.
const OLDEST_DRIVER: c_int = 11080;

struct Cuda {
    driver: &'static Driver,
    device: c_int,
    name: &'static CStr,
    version: &'static CStr,
    /// Made at the first use, as it costs time and the device's memory.
    session: Mutex<Option<Session>>,
}

/// At least one GPU, or why there is none.
pub(super) fn start() -> std::result::Result<Vec<&'static dyn Backend>, String> {
    let driver = Driver::open()?;
    let refused = |error| format!("the driver offers none ({error})");
    // SAFETY: the addresses are those of locals.
    let (version, count) = unsafe {
        driver.init(0).map_err(refused)?;
        (answer(|it| driver.version(it)).map_err(refused)?, answer(|it| driver.device_count(it)).map_err(refused)?)
    };
    let text = format!("CUDA {}.{}", version / 1000, version % 1000 / 10);
    if version < OLDEST_DRIVER {
        return Err(format!("the driver is for {text}, and 11.8 or later is needed"));
    }
    if count == 0 {
        return Err("the driver offers none".to_owned());
    }
    let version = Box::leak(CString::new(text).unwrap_or_default().into_boxed_c_str());
    (0..count).map(|ordinal| Cuda::describe(driver, ordinal, version).map_err(refused)).collect()
}

impl Cuda {
    fn describe(driver: &'static Driver, ordinal: c_int, version: &'static CStr) -> Result<&'static dyn Backend> {
        let name = Box::leak(Box::new([0_u8; 256]));
        // SAFETY: the address is a local's, and the driver is told the room for the name.
        let device = unsafe {
            let device = answer(|device| driver.device(device, ordinal))?;
            driver.device_name(name.as_mut_ptr().cast(), name.len() as c_int - 1, device).map(|()| device)?
        };
        let name = CStr::from_bytes_until_nul(name).unwrap_or_default();
        Ok(Box::leak(Box::new(Cuda { driver, device, name, version, session: Mutex::new(None) })))
    }

    /// Runs `action` with the device's context current. An error ends the program, at `site` if there is one.
    fn at<T>(&self, site: Option<&CStr>, action: impl FnOnce(&mut Session) -> Result<T>) -> T {
        let mut guard = lock(&self.session);
        let result = match &mut *guard {
            // A library may have made another context current since the last call.
            Some(session) => session.activate().and_then(|()| action(session)),
            none => Session::open(self.driver, self.device).and_then(|session| action(none.insert(session))),
        };
        result.unwrap_or_else(|error| {
            let mut message = error.to_string();
            if let Some(session) = guard.take().filter(|_| error.status.is_from_kernel()) {
                session.replay_log();
                let last = session.last_site.map(CStr::to_string_lossy);
                message.extend(last.map(|site| format!("; the last kernel to be launched is at {site}")));
            }
            match site {
                Some(site) => fail_at(site, message),
                None => fail(message),
            }
        })
    }

    fn with<T>(&self, action: impl FnOnce(&mut Session) -> Result<T>) -> T {
        self.at(None, action)
    }

    fn is_open(&self) -> bool {
        lock(&self.session).is_some()
    }

    /// When the device is full, the queues may yet give back enough.
    fn allocate_in(&self, bytes: usize, queue: Option<Queue>) -> Option<Address> {
        self.with(|session| session.pool.allocate(&session.streams, bytes, queue)).or_else(|| {
            self.wait(None, ASYNC_SYNC);
            self.with(|session| {
                session.pool.trim(&session.streams)?;
                session.pool.allocate(&session.streams, bytes, queue)
            })
        })
    }
}

impl Device for Cuda {
    fn kind(&self) -> i32 {
        kind::NVIDIA
    }

    fn shares_memory(&self) -> bool {
        false
    }

    fn properties(&self) -> Properties {
        let (free_memory, memory) = self.with(|session| {
            session::free_and_total(self.driver).map(|(free, total)| (free + session.pool.spare_bytes, total))
        });
        Properties { memory, free_memory, name: self.name, vendor: c"NVIDIA", driver: self.version }
    }

    fn activate(&self) {
        self.with(|_| Ok(()));
    }

    fn allocate(&self, bytes: usize) -> Option<Address> {
        self.allocate_in(bytes, None)
    }

    fn allocate_for(&self, bytes: usize, queue: Queue) -> Option<Address> {
        self.allocate_in(bytes, Some(queue))
    }

    unsafe fn free(&self, address: Address, queue: Queue) {
        if !self.with(|session| Ok(session.pool.release(&session.streams, address, queue))) {
            fail("the address to free is not that of memory which is allocated on the device");
        }
    }

    unsafe fn copy(&self, to: Address, from: Address, bytes: usize, direction: Direction, queue: Queue) {
        if bytes > 0 {
            // SAFETY: the caller's promise.
            self.with(|session| unsafe { session.copy(to, from, bytes, direction, queue) });
        }
    }

    unsafe fn write(&self, to: Address, bytes: &[u8], queue: Queue) {
        self.with(|session| {
            let stream = session.streams.issue(queue)?;
            // SAFETY: the caller's promise.
            unsafe { session.staging.upload(to, bytes.as_ptr().expose_provenance(), bytes.len(), stream) }
        });
    }

    fn is_idle(&self, queue: Option<Queue>) -> bool {
        !self.is_open()
            || self.with(|session| {
                let is_idle = session.streams.poll(queue)?;
                session.catch_up().map(|()| is_idle)
            })
    }

    fn wait(&self, queue: Option<Queue>, waiter: Queue) {
        let Some(queues) = lock(&self.session).as_ref().map(|session| session.streams.select(queue)) else { return };
        for queue in queues {
            if waiter != ASYNC_SYNC {
                self.with(|session| session.streams.chain(queue, waiter));
            } else if let Some((stream, ticket)) = self.with(|session| Ok(session.streams.unfinished(queue))) {
                // Other threads may use the device meanwhile.
                // SAFETY: a stream lasts.
                let finished = unsafe { self.driver.finish_stream(stream) };
                self.with(|session| {
                    finished?;
                    session.streams.note_passed(queue, ticket);
                    session.catch_up()
                });
            }
        }
    }
}

impl Backend for Cuda {
    fn load(&self, images: &[&'static Image]) {
        self.with(|session| session.code.load(images, session.memory));
    }

    fn address_of(&self, variable: &Variable) -> Address {
        let symbol = variable.symbol.get();
        let found = self.with(|session| session.code.variable(symbol));
        found.unwrap_or_else(|| fail(format_args!("the device code lacks the variable {symbol:?}")))
    }

    fn open_log(&self) -> Address {
        self.with(Session::open_log)
    }

    unsafe fn launch(&self, launch: Launch, frame: &[u8], queue: Queue) {
        let (site, [across, down, deep]) = (launch.kernel.site.get(), launch.blocks);
        self.at(Some(site), |session| {
            let (function, stream) = (session.code.function(launch.kernel)?, session.streams.issue(queue)?);
            // The parameter of a kernel whose frame is empty has one byte.
            let mut parameters = [if frame.is_empty() { &[0] } else { frame }.as_ptr()];
            let (threads, parameters, extra) = (launch.threads, parameters.as_mut_ptr(), ptr::null_mut());
            // SAFETY: the caller's promise. The driver copies the parameter before it returns.
            unsafe { self.driver.launch(function, across, down, deep, threads, 1, 1, 0, stream, parameters, extra)? };
            session.last_site = Some(site);
            Ok(())
        });
    }

    fn allocate_managed(&self, bytes: usize) -> Option<Address> {
        self.with(|_| {
            if session::attribute(self.driver, self.device, driver::CONCURRENT_MANAGED_ACCESS)? == 0 {
                fail("-gpu=managed needs a GPU and a system that let the host use managed memory while kernels run");
            }
            // SAFETY: the address is a local's.
            let made = answer(|it| unsafe { self.driver.allocate_managed(it, bytes, driver::MEM_ATTACH_GLOBAL) });
            unless(Status::OUT_OF_MEMORY, made)
        })
    }

    fn cuda_handles(&self) -> Option<CudaHandles<'_>> {
        Some(CudaHandles { device: &self.device, context: self.with(|session| Ok(session.context)) })
    }

    fn share_stream(&self, queue: Queue, replacement: Option<usize>) -> Option<usize> {
        Some(self.with(|session| {
            // From now on the program may wait for the stream by itself, which would deliver nothing.
            session.staging.settle(0, usize::MAX)?;
            session.streams.share(queue, replacement)
        }))
    }
}
