//! The simulated GPU's queues. Work is put off for as long as the program's waits allow, so a missing wait shows.

use std::collections::{BTreeMap, VecDeque};
use std::ptr::{self, with_exposed_provenance, with_exposed_provenance_mut};

use super::block::{self, Frame};
use super::memory::Allocation;
use crate::device::{ASYNC_SYNC, Address, Queue};
use crate::gpu::Launch;

/// A real queue is finite too. The oldest operation runs when one more comes.
const DEPTH: usize = 1024;
/// So does all work once this much memory waits to be freed.
const MOST_RETIRED_BYTES: usize = 1 << 28;

/// Addresses are real ones, and whoever queued the operation vouches for them.
pub enum Operation {
    Copy {
        to: Address,
        from: Address,
        bytes: usize,
    },
    Write(Address, Box<[u8]>),
    Launch(Launch, Frame),
    Free(Allocation),
    /// Until another queue has done its operations that came before this one.
    Wait(Queue),
}

/// Counts the operations of all queues.
type Ticket = u64;

pub struct Queues {
    /// None is empty.
    pending: BTreeMap<Queue, VecDeque<(Ticket, Operation)>>,
    next: Ticket,
    /// Freed memory that a queue, if the program forgot to wait for it, may still use.
    retired: Vec<Allocation>,
    retired_bytes: usize,
}

impl Queues {
    pub const fn new() -> Queues {
        Queues { pending: BTreeMap::new(), next: 0, retired: Vec::new(), retired_bytes: 0 }
    }

    pub fn submit(&mut self, operation: Operation, queue: Queue) {
        let ticket = self.next;
        self.next += 1;
        if queue == ASYNC_SYNC {
            self.perform(operation, ticket);
        } else {
            let pending = self.pending.entry(queue).or_default();
            pending.push_back((ticket, operation));
            if let Some(&(second, _)) = pending.get(1).filter(|_| pending.len() > DEPTH) {
                self.run(queue, second);
            }
        }
        if self.retired_bytes > MOST_RETIRED_BYTES {
            while let Some(&busy) = self.pending.keys().next() {
                self.run(busy, self.next);
            }
        }
        if self.pending.is_empty() {
            self.retired.clear();
            self.retired_bytes = 0;
        }
    }

    pub fn wait(&mut self, queue: Option<Queue>, waiter: Queue) {
        let is_awaited = |&busy: &Queue| busy != waiter && queue.is_none_or(|queue| queue == busy);
        for awaited in self.pending.keys().copied().filter(is_awaited).collect::<Vec<_>>() {
            self.submit(Operation::Wait(awaited), waiter);
        }
    }

    /// Runs the operations of `queue` that came before `end`.
    fn run(&mut self, queue: Queue, end: Ticket) {
        while let Some(pending) = self.pending.get_mut(&queue)
            && let Some((ticket, operation)) = pending.pop_front_if(|(ticket, _)| *ticket < end)
        {
            if pending.is_empty() {
                self.pending.remove(&queue);
            }
            self.perform(operation, ticket);
        }
    }

    fn perform(&mut self, operation: Operation, ticket: Ticket) {
        // SAFETY: see `Operation`.
        let copy = |from, to, bytes| unsafe { ptr::copy::<u8>(from, with_exposed_provenance_mut(to), bytes) };
        match operation {
            Operation::Copy { to, from, bytes } => copy(with_exposed_provenance(from), to, bytes),
            Operation::Write(to, bytes) => copy(bytes.as_ptr(), to, bytes.len()),
            Operation::Launch(launch, frame) => {
                block::run_grid(launch, &frame);
                super::replay_log();
            }
            Operation::Free(allocation) => {
                self.retired_bytes += allocation.bytes;
                self.retired.push(allocation);
            }
            Operation::Wait(queue) => self.run(queue, ticket),
        }
    }
}
