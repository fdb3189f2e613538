//! Lends a waiting thread's core to one that was preempted in the middle of a gang.
//!
//! Beside another busy process, the whole launch would else stand still for that process's time slice. The system does
//! not move the thread by itself, since the waiting one keeps its core busy.

use std::mem::{size_of, zeroed};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A thread that gets no processor time for this long has been preempted.
const STALL: Duration = Duration::from_micros(30);

/// The thread that is at work on gangs, if any: its number in the high half, and its clock in the low half.
#[derive(Default)]
pub struct Post(AtomicU64);

thread_local! {
    static IDENTITY: u64 = {
        let mut clock = 0;
        // SAFETY: the thread is alive, and the address is a local's.
        let number = unsafe {
            libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock);
            libc::gettid()
        };
        u64::from(number.cast_unsigned()) << 32 | u64::from(clock.cast_unsigned())
    };
}

impl Post {
    pub fn during(&self, work: impl FnOnce()) {
        self.0.store(IDENTITY.with(|identity| *identity), Relaxed);
        work();
        self.0.store(0, Relaxed);
    }
}

fn processor_time(identity: u64) -> (i64, i64) {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the address is a local's. The clock of a thread that has ended gives an error.
    unsafe { libc::clock_gettime(identity as libc::clockid_t, &mut time) };
    (time.tv_sec, time.tv_nsec)
}

/// Moves one stalled thread to the caller's core, which the caller must then yield. It stops looking once `is_over`.
pub fn lend_core<'a>(posts: impl Iterator<Item = &'a Post>, is_over: impl Fn() -> bool) {
    /// Two threads at once could mistake each other's choice for the mask that is to be restored.
    static TURN: Mutex<()> = Mutex::new(());
    let Ok(_turn) = TURN.try_lock() else { return };
    let at_work = posts.map(|post| post.0.load(Relaxed)).filter(|&identity| identity != 0);
    let times = Vec::from_iter(at_work.map(|identity| (identity, processor_time(identity))));
    let start = Instant::now();
    while start.elapsed() < STALL {
        if times.is_empty() || is_over() {
            return;
        }
    }
    if let Some((identity, _)) = times.into_iter().find(|&(identity, time)| processor_time(identity) == time) {
        move_here((identity >> 32) as libc::pid_t);
    }
}

/// The thread keeps its affinity mask, and is not moved outside it.
fn move_here(thread: libc::pid_t) {
    const BYTES: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: zeros are an empty set, the addresses are those of locals, and the core's number is checked.
    unsafe {
        let (mut allowed, mut here) = (zeroed(), zeroed());
        let Ok(core @ ..1024) = usize::try_from(libc::sched_getcpu()) else { return };
        if libc::sched_getaffinity(thread, BYTES, &mut allowed) == 0 && libc::CPU_ISSET(core, &allowed) {
            libc::CPU_SET(core, &mut here);
            libc::sched_setaffinity(thread, BYTES, &here);
            libc::sched_setaffinity(thread, BYTES, &allowed);
        }
    }
}
