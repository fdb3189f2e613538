//! Queues as streams, and what is known of their progress.

use std::collections::BTreeMap;

use super::driver::{self, Driver, Handle, Result, Status, answer, unless};
use crate::device::Queue;

/// Counts the operations of one stream.
pub type Ticket = u64;

struct Stream {
    handle: Handle,
    issued: Ticket,
    completed: Ticket,
    /// The program has the handle, and may have added work of its own.
    is_shared: bool,
}

/// Every call of the driver here is safe, as it takes only handles that the driver or the program gave, and those last.
pub struct Streams {
    driver: &'static Driver,
    streams: BTreeMap<Queue, Stream>,
    /// A wait takes the event's state at the time of the call, so one event serves all.
    marker: Handle,
}

pub fn new_event(driver: &'static Driver) -> Result<Handle> {
    // SAFETY: the address is a local's.
    answer(|event| unsafe { driver.create_event(event, driver::EVENT_DISABLE_TIMING) })
}

impl Streams {
    pub fn new(driver: &'static Driver) -> Result<Streams> {
        Ok(Streams { driver, streams: BTreeMap::new(), marker: new_event(driver)? })
    }

    fn get(&mut self, queue: Queue) -> Result<&mut Stream> {
        use std::collections::btree_map::Entry;
        Ok(match self.streams.entry(queue) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                // Without flags, it keeps in step with the default stream, where CUDA's libraries work unless they are
                // told otherwise. The synchronous queue is not that stream, or it would wait for all the others.
                // SAFETY: see the type.
                let handle = answer(|stream| unsafe { self.driver.create_stream(stream, 0) })?;
                entry.insert(Stream { handle, issued: 0, completed: 0, is_shared: false })
            }
        })
    }

    /// The stream for one more operation of `queue`.
    pub fn issue(&mut self, queue: Queue) -> Result<Handle> {
        let stream = self.get(queue)?;
        stream.issued += 1;
        Ok(stream.handle)
    }

    /// Lets the program use the stream of `queue`, or makes one of the program's the stream from now on.
    pub fn share(&mut self, queue: Queue, replacement: Option<Handle>) -> Result<Handle> {
        if let Some(handle) = replacement {
            if let Some((old, _)) = self.unfinished(queue) {
                self.order(old, handle)?;
            }
            let fresh = Stream { handle, issued: 0, completed: 0, is_shared: true };
            self.streams.entry(queue).or_insert(fresh).handle = handle;
        }
        let stream = self.get(queue)?;
        stream.is_shared = true;
        Ok(stream.handle)
    }

    pub fn is_shared(&self, queue: Queue) -> bool {
        self.streams.get(&queue).is_some_and(|stream| stream.is_shared)
    }

    pub fn last_ticket(&self, queue: Queue) -> Ticket {
        self.streams.get(&queue).map_or(0, |stream| stream.issued)
    }

    pub fn has_passed(&self, queue: Queue, ticket: Ticket) -> bool {
        self.streams.get(&queue).is_none_or(|stream| stream.completed >= ticket)
    }

    /// The stream and its last ticket, unless it is known to be idle.
    pub fn unfinished(&self, queue: Queue) -> Option<(Handle, Ticket)> {
        let stream = self.streams.get(&queue).filter(|stream| stream.is_shared || stream.completed < stream.issued)?;
        Some((stream.handle, stream.issued))
    }

    /// `queue` alone, or with none every queue.
    pub fn select(&self, queue: Option<Queue>) -> impl Iterator<Item = Queue> + use<> {
        queue.into_iter().chain(Vec::from_iter(self.streams.keys().copied().filter(|_| queue.is_none())))
    }

    pub fn note_passed(&mut self, queue: Queue, ticket: Ticket) {
        self.streams.entry(queue).and_modify(|stream| stream.completed = stream.completed.max(ticket));
    }

    /// Whether `queue`, or with none every queue, is idle now.
    pub fn poll(&mut self, queue: Option<Queue>) -> Result<bool> {
        for queue in self.select(queue) {
            if let Some((stream, ticket)) = self.unfinished(queue) {
                // SAFETY: see the type.
                let Some(()) = unless(Status::NOT_READY, unsafe { self.driver.query_stream(stream) })? else {
                    return Ok(false);
                };
                self.note_passed(queue, ticket);
            }
        }
        Ok(true)
    }

    /// Makes the later work of `waiter` wait for the earlier work of `queue`.
    pub fn chain(&mut self, queue: Queue, waiter: Queue) -> Result {
        let Some((first, _)) = self.unfinished(queue).filter(|_| queue != waiter) else { return Ok(()) };
        let second = self.issue(waiter)?;
        self.order(first, second)
    }

    fn order(&self, first: Handle, second: Handle) -> Result {
        // SAFETY: see the type.
        unsafe {
            self.driver.record_event(self.marker, first)?;
            self.driver.await_event(second, self.marker, 0)
        }
    }
}
