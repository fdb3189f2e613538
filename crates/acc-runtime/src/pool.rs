//! The threads that run gangs.
//!
//! A launch deals its gangs out to one slot for each thread. A thread takes gangs from its own slot first, so that the
//! same data meets the same cache in launch after launch, and then from the others. Nobody ever waits for a thread that
//! holds no gang, so a sleeping or preempted one delays nothing; one that holds a gang gets [`relief`].
//!
//! Launches go through the slots forwards and backwards by turns. Each then starts with the data that the last left in
//! the cache, where always going forwards would push all data out just before its next use.

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{LazyLock, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use oxfort_runtime::error;

use crate::launch::Job;
use crate::relief::{self, Post};

const MOST_THREADS: usize = 4096;
/// Private arrays and routines' local variables live on the stack. Pages that are not touched cost nothing.
const STACK_BYTES: usize = 128 << 20;
/// Polls of a slot before a thread starts to give way to others.
const SPINS: u32 = 2000;
/// How long a thread that is at work on its slot is left alone. A gang that another takes finds its data in the wrong
/// cache, in this launch and again in the next.
const GRACE: Duration = Duration::from_micros(40);
/// How often a waiting thread looks for a preempted one.
const ROUND: Duration = Duration::from_micros(200);
/// How long an idle thread stays awake.
const PATIENCE: Duration = Duration::from_millis(2);

/// The number of threads, the launching one among them.
pub static THREADS: LazyLock<usize> = LazyLock::new(|| {
    let given = std::env::var_os("ACC_NUM_CORES").unwrap_or_default();
    let given = given.to_string_lossy();
    match given.trim() {
        "" => crate::cores::own_share(),
        text => text.parse().ok().filter(|count| (1..=MOST_THREADS).contains(count)).unwrap_or_else(|| {
            error::fail(format_args!("ACC_NUM_CORES is '{given}', but must be a number from 1 to {MOST_THREADS}"))
        }),
    }
});

/// Two cache lines, as processors fetch them in pairs.
#[repr(align(128))]
#[derive(Default)]
struct Slot {
    /// The gangs that nobody has taken: the first in the low half, and the end in the high half.
    untaken: AtomicU64,
    unfinished: AtomicU32,
    is_asleep: AtomicBool,
    /// The slot's own thread takes the last gang first.
    is_backward: AtomicBool,
    /// Written only while `unfinished` is 0, and read only by a thread that holds one of the slot's gangs.
    job: UnsafeCell<Option<Job>>,
    thread: OnceLock<Thread>,
    post: Post,
}

// SAFETY: see `job`. A job's addresses are good until its launch returns, which is after all its gangs have run.
unsafe impl Sync for Slot {}
// SAFETY: likewise.
unsafe impl Send for Slot {}

static SLOTS: LazyLock<&[Slot]> = LazyLock::new(|| {
    let slots = &*Vec::leak((0..*THREADS).map(|_| Slot::default()).collect());
    for (number, slot) in slots.iter().enumerate().skip(1) {
        // If the system refuses a thread, the others take its gangs.
        let builder = thread::Builder::new().name(format!("acc-{number}")).stack_size(STACK_BYTES);
        if let Ok(handle) = builder.spawn(move || serve(slots, number)) {
            slot.thread.get_or_init(|| handle.thread().clone());
        }
    }
    slots
});

static IS_BUSY: AtomicBool = AtomicBool::new(false);

impl Slot {
    fn untaken(&self) -> Range<u32> {
        let both = self.untaken.load(SeqCst);
        both as u32..(both >> 32) as u32
    }

    fn pack(gangs: Range<u32>) -> u64 {
        u64::from(gangs.end) << 32 | u64::from(gangs.start)
    }

    /// Runs gangs until none is left to take. Tells whether the launch has more gangs than threads.
    fn drain(&self, is_own: bool) -> bool {
        let mut has_spare = false;
        let is_served = || (1..self.unfinished.load(Relaxed)).contains(&(self.untaken().len() as u32));
        if !is_own && is_served() {
            let start = Instant::now();
            while !self.untaken().is_empty() && start.elapsed() < GRACE {
                (0..8).for_each(|_| std::hint::spin_loop());
            }
        }
        loop {
            let gangs = self.untaken();
            if gangs.is_empty() {
                return has_spare;
            }
            let count = (gangs.len() as u32 / 32).max(1);
            let (taken, rest) = match self.is_backward.load(Relaxed) == is_own {
                true => (gangs.end - count..gangs.end, gangs.start..gangs.end - count),
                false => (gangs.start..gangs.start + count, gangs.start + count..gangs.end),
            };
            let (all, rest) = (Slot::pack(gangs), Slot::pack(rest));
            if self.untaken.compare_exchange_weak(all, rest, Acquire, Relaxed).is_ok() {
                // SAFETY: this thread holds gangs of the slot, so `unfinished` is not 0.
                let job = unsafe { *self.job.get() }.expect("a slot with gangs has a job");
                job.run(taken);
                has_spare = job.gangs() as usize > *THREADS;
                self.unfinished.fetch_sub(count, Release);
            }
        }
    }
}

/// Polls until `is_over`, or until `give_up` says so. Tells whether it is over.
fn poll(slots: &[Slot], is_over: impl Fn() -> bool, give_up: impl Fn(Instant) -> bool) -> bool {
    for _ in 0..SPINS {
        if is_over() {
            return true;
        }
        std::hint::spin_loop();
    }
    let (start, mut next_look) = (Instant::now(), ROUND);
    while !is_over() {
        if give_up(start) {
            return false;
        }
        if start.elapsed() >= next_look {
            relief::lend_core(slots.iter().map(|slot| &slot.post), &is_over);
            next_look = start.elapsed() + ROUND;
        }
        thread::yield_now();
    }
    true
}

fn serve(slots: &[Slot], number: usize) {
    oxfort_runtime::memory::keep_spare_blocks();
    let own = &slots[number];
    let has_gangs = || !own.untaken().is_empty();
    loop {
        if !poll(slots, has_gangs, |start| start.elapsed() > PATIENCE) {
            own.is_asleep.store(true, SeqCst);
            if !has_gangs() {
                thread::park();
            }
            own.is_asleep.store(false, Relaxed);
        }
        own.post.during(|| {
            if own.drain(true) {
                for other in slots[number + 1..].iter().chain(&slots[..number]) {
                    other.drain(false);
                }
            }
        });
    }
}

/// From now on each launch runs its gangs in turn, on the calling thread.
pub fn withhold() {
    IS_BUSY.store(true, Relaxed);
}

/// Runs all of a job's gangs. While another launch has the pool, the calling thread runs them alone.
pub fn run(job: Job) {
    let gangs = job.gangs();
    if gangs == 1 || *THREADS == 1 || IS_BUSY.swap(true, Acquire) {
        return job.run(0..gangs);
    }
    let slots = &SLOTS[..SLOTS.len().min(gangs as usize)];
    let edge = |number: usize| (u64::from(gangs) * number as u64 / slots.len() as u64) as u32;
    let is_backward = !slots[0].is_backward.load(Relaxed);
    for (number, slot) in slots.iter().enumerate().rev() {
        let share = edge(number)..edge(number + 1);
        // SAFETY: the last launch waited for `unfinished` to reach 0, and `IS_BUSY` keeps other launches out.
        unsafe { *slot.job.get() = Some(job) };
        slot.is_backward.store(is_backward, Relaxed);
        slot.unfinished.store(share.len() as u32, Relaxed);
        slot.untaken.store(Slot::pack(share), SeqCst);
        if slot.is_asleep.load(SeqCst) {
            slot.thread.get().into_iter().for_each(Thread::unpark);
        }
    }
    slots[0].post.during(|| {
        for (number, slot) in slots.iter().enumerate() {
            slot.drain(number == 0);
        }
    });
    for slot in slots {
        poll(slots, || slot.unfinished.load(Acquire) == 0, |_| false);
    }
    IS_BUSY.store(false, Release);
}
