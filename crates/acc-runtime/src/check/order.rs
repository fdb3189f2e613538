//! Which earlier accesses the directives leave unordered with the present one.
//!
//! Everything runs in sequence, so an iteration, a loop and a queued operation are each a span of one clock. An earlier
//! access may run at the same time as this one if it was in an earlier iteration of an enclosing parallel loop, or in an
//! operation of another queue that this one has not waited for.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::device::{ASYNC_SYNC, Address, Queue};

/// 0 is never.
pub type Time = u32;

/// Operations of one queue that are no further apart than this count as one.
const TICKS_BETWEEN: Time = 4;

/// A parallel loop that is running, or the gangs of a region.
pub struct Level {
    /// Its earlier iterations.
    pub earlier: Range<Time>,
    /// Threads of one gang share it, so they meet in the gang's private variables too.
    pub has_lanes: bool,
    pub site: u16,
    /// The host addresses of its reductions' variables.
    pub reduced: Vec<Range<Address>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rivals {
    Iterations,
    /// Both outside any loop.
    RedundantGangs,
    /// Gangs in different parts of a region.
    GangsApart,
}

#[derive(Clone)]
pub struct Operation {
    pub span: Range<Time>,
    pub queue: Queue,
}

#[derive(Default)]
pub struct Order {
    pub now: Time,
    pub levels: Vec<Level>,
    /// If the first level is a region's gangs: the outermost loops that they have finished, each with its site.
    gang_loops: Option<Vec<(Range<Time>, u16)>>,
    /// When the operation that is running began, and its queue.
    pub began: Time,
    pub queue: Queue,
    /// The operations that the host has not waited for. Those of one queue that follow each other are one.
    pending: Vec<Operation>,
    /// For a queue and another: the time before which it has waited for the other's operations.
    waited: BTreeMap<(Queue, Queue), Time>,
    /// Those of `pending` that the running operation is not ordered with.
    unordered: Vec<Operation>,
    /// Holds every time that may be unordered with the present.
    pub doubtful: Range<Time>,
}

impl Order {
    pub fn advance(&mut self) {
        self.now = self.now.saturating_add(1);
    }

    /// Whether the clock should start again, which it can if all times are forgotten.
    pub fn rewinds(&mut self) -> bool {
        let rewinds = self.now > Time::MAX / 2 && self.pending.is_empty();
        if rewinds {
            (self.now, self.waited) = Default::default();
        }
        rewinds
    }

    pub fn begin(&mut self, queue: Queue) {
        self.advance();
        (self.began, self.queue) = (self.now, queue);
        self.unordered.clear();
        for operation in self.pending.iter().filter(|operation| operation.queue != queue) {
            let start = operation.span.start.max(self.waited.get(&(queue, operation.queue)).copied().unwrap_or(0));
            let rest = Operation { span: start..operation.span.end, queue: operation.queue };
            self.unordered.extend((!rest.span.is_empty()).then_some(rest));
        }
        self.update();
    }

    pub fn end(&mut self) {
        self.advance();
        match self.pending.last_mut() {
            _ if self.queue == ASYNC_SYNC => {}
            Some(last) if last.queue == self.queue && last.span.end + TICKS_BETWEEN >= self.began => {
                last.span.end = self.now
            }
            _ => self.pending.push(Operation { span: self.began..self.now, queue: self.queue }),
        }
        self.unordered.clear();
        self.update();
    }

    pub fn wait(&mut self, queue: Option<Queue>, waiter: Queue) {
        let queues: Vec<Queue> =
            self.pending.iter().map(|it| it.queue).filter(|&it| queue.is_none_or(|one| one == it)).collect();
        let inherited = self.waited.iter().filter(|((own, _), _)| queue.is_none_or(|one| one == *own));
        let mut known: Vec<_> = inherited.map(|(&(_, other), &time)| (other, time)).collect();
        known.extend(queues.into_iter().map(|other| (other, self.now)));
        for (other, time) in known {
            if waiter == ASYNC_SYNC {
                self.pending
                    .iter_mut()
                    .filter(|it| it.queue == other)
                    .for_each(|it| it.span.start = it.span.start.max(time));
            } else {
                let known = self.waited.entry((waiter, other)).or_default();
                *known = time.max(*known);
            }
        }
        self.pending.retain(|operation| !operation.span.is_empty());
    }

    /// Whether other queues may be at work during the running operation.
    #[inline]
    pub fn meets_other_queues(&self) -> bool {
        !self.unordered.is_empty()
    }

    /// Whether the host has yet to wait for what `queue` did at `time`.
    pub fn is_pending(&self, queue: Queue, time: Time) -> bool {
        self.pending.iter().any(|operation| operation.queue == queue && operation.span.contains(&time))
    }

    /// Whether what `queue` did at `time` may run during the running operation.
    pub fn unordered_queue(&self, time: Time) -> Option<Queue> {
        let later = self.unordered.partition_point(|operation| operation.span.end <= time);
        self.unordered.get(later).filter(|operation| operation.span.contains(&time)).map(|operation| operation.queue)
    }

    pub fn enter(&mut self, has_lanes: bool, site: u16) {
        self.advance();
        self.levels.push(Level { earlier: self.now..self.now, has_lanes, site, reduced: Vec::new() });
        self.update();
    }

    pub fn enter_gangs(&mut self, site: u16) {
        self.enter(false, site);
        self.gang_loops = Some(Vec::new());
    }

    #[inline]
    pub fn next_iteration(&mut self) {
        self.advance();
        if let Some(level) = self.levels.last_mut() {
            level.earlier.end = self.now;
            self.doubtful.end = self.now;
        }
    }

    pub fn leave(&mut self) {
        let left = self.levels.pop();
        self.advance();
        match (&mut self.gang_loops, left, self.levels.len()) {
            (loops, _, 0) => *loops = None,
            (Some(loops), Some(left), 1) => loops.push((left.earlier.start..self.now, left.site)),
            _ => {}
        }
        self.update();
    }

    fn update(&mut self) {
        let mut spans = self.unordered.iter().map(|it| &it.span).chain(self.levels.iter().map(|it| &it.earlier));
        let first = spans.next().cloned().unwrap_or(0..0);
        self.doubtful = first.start..spans.next_back().map_or(first.end, |last| last.end);
    }

    /// The loop in an earlier iteration of which `time` lies.
    #[inline]
    pub fn level_of(&self, time: Time) -> Option<&Level> {
        self.levels.iter().find(|level| level.earlier.contains(&time))
    }

    /// Who made the present access and that at `time`, which `level` leaves unordered; and their construct's site.
    pub fn rivals(&self, level: &Level, time: Time) -> (Rivals, u16) {
        let Some(loops) = self.gang_loops.as_ref().filter(|_| self.levels[0].earlier.contains(&time)) else {
            return (Rivals::Iterations, level.site);
        };
        let then = loops.get(loops.partition_point(|(span, _)| span.end <= time)).filter(|it| it.0.contains(&time));
        match (then.map(|it| it.1), self.levels.get(1).map(|it| it.site)) {
            (None, None) => (Rivals::RedundantGangs, level.site),
            (Some(then), Some(now)) if then == now => (Rivals::Iterations, now),
            _ => (Rivals::GangsApart, level.site),
        }
    }

    #[inline]
    pub fn is_unordered(&self, time: Time) -> bool {
        self.doubtful.contains(&time) && (self.level_of(time).is_some() || self.unordered_queue(time).is_some())
    }
}
