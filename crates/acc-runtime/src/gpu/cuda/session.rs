//! What we hold in one device's context.

use std::ffi::{CStr, c_int};
use std::ptr::with_exposed_provenance_mut;

use super::code::Code;
use super::driver::{self, Driver, Handle, Result, Status, answer, unless};
use super::pool::Pool;
use super::staging::{PIECE_BYTES, Staging};
use super::streams::Streams;
use crate::device::{ASYNC_SYNC, Address, Direction, Queue};
use crate::gpu::log;

pub struct Session {
    driver: &'static Driver,
    /// The device's primary context, which CUDA's libraries use too.
    pub context: Handle,
    pub memory: usize,
    pub code: Code,
    pub streams: Streams,
    pub pool: Pool,
    pub staging: Staging,
    /// Its address on the host.
    log: Option<Address>,
    pub last_site: Option<&'static CStr>,
}

pub fn attribute(driver: &'static Driver, device: c_int, attribute: c_int) -> Result<u32> {
    // SAFETY: the address is a local's.
    answer(|value| unsafe { driver.device_attribute(value, attribute, device) }).map(|value| value as u32)
}

/// Of the current context's device.
pub fn free_and_total(driver: &'static Driver) -> Result<(usize, usize)> {
    let mut total = 0;
    // SAFETY: the addresses are those of locals.
    answer(|free| unsafe { driver.memory(free, &mut total) }).map(|free| (free, total))
}

impl Session {
    pub fn open(driver: &'static Driver, device: c_int) -> Result<Session> {
        // SAFETY: the address is a local's, and the context is never released.
        let context = unsafe {
            let context = answer(|context| driver.retain_context(context, device))?;
            driver.set_context(context).map(|()| context)?
        };
        let major = attribute(driver, device, driver::COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(driver, device, driver::COMPUTE_CAPABILITY_MINOR)?;
        let (_, memory) = free_and_total(driver)?;
        Ok(Session {
            driver,
            context,
            memory,
            code: Code::new(driver, 10 * major + minor),
            streams: Streams::new(driver)?,
            pool: Pool::new(driver, memory),
            staging: Staging::new(driver)?,
            log: None,
            last_site: None,
        })
    }

    pub fn activate(&self) -> Result {
        // SAFETY: the context is never released.
        unsafe { self.driver.set_context(self.context) }
    }

    /// Whether the program got this memory from CUDA, so that the device can reach it as it is.
    fn is_reachable(&self, address: Address) -> Result<bool> {
        // SAFETY: this attribute is an unsigned integer. An address that CUDA does not know is an invalid value.
        let kind =
            answer(|it| unsafe { self.driver.pointer_attribute(it, driver::POINTER_ATTRIBUTE_MEMORY_TYPE, address) });
        Ok(unless(Status::INVALID_VALUE, kind)?.is_some())
    }

    /// # Safety
    /// As for `Device::copy`.
    pub unsafe fn copy(
        &mut self,
        to: Address,
        from: Address,
        bytes: usize,
        direction: Direction,
        queue: Queue,
    ) -> Result {
        let stream = self.streams.issue(queue)?;
        // SAFETY: the caller's promise.
        unsafe {
            match direction {
                Direction::ToDevice if !self.is_reachable(from)? => self.staging.upload(to, from, bytes, stream),
                Direction::ToHost if !self.is_reachable(to)? => {
                    self.staging.download(to, from, bytes, stream)?;
                    // The program may wait for a stream that it knows without telling us.
                    let is_known = self.streams.is_shared(queue);
                    // Emptying the pieces as they come is faster than waiting for all of them first.
                    let is_large = queue == ASYNC_SYNC && bytes > PIECE_BYTES;
                    if is_known || is_large { self.staging.settle(to, bytes) } else { Ok(()) }
                }
                _ => self.driver.copy_any(to, from, bytes, stream),
            }
        }
    }

    /// Hands the program what the device has finished for it.
    pub fn catch_up(&mut self) -> Result {
        let has_output = self.log.is_some() && self.streams.poll(None)?;
        // Only now, as nobody waits again for a queue that is known to be idle.
        self.staging.collect()?;
        if has_output {
            self.replay_log();
        }
        Ok(())
    }

    /// The log is in the host's memory, where it can still be read after a kernel has trapped.
    pub fn open_log(&mut self) -> Result<Address> {
        // SAFETY: the addresses are those of locals, and the new memory has this many bytes.
        unsafe {
            if self.log.is_none() {
                let log = answer(|it| self.driver.allocate_pinned(it, log::BYTES, driver::MEMHOSTALLOC_DEVICEMAP))?;
                with_exposed_provenance_mut::<u8>(log).write_bytes(0, log::BYTES);
                self.log = Some(log);
            }
            answer(|there| self.driver.pinned_on_device(there, self.log.unwrap_or_default(), 0))
        }
    }

    /// No kernel may be running.
    pub fn replay_log(&self) {
        // SAFETY: the log has this many bytes, and lasts.
        self.log.into_iter().for_each(|address| unsafe { log::replay(with_exposed_provenance_mut(address)) });
    }
}
