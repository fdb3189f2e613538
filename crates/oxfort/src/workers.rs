//! Work on all cores, or on as many as `make -j` has to spare.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Builder, Scope};

use jobserver::{Client, FromEnvErrorKind};

/// The stages recurse over the program's trees, whose depth the parser limits. Untouched pages cost nothing.
const STACK_BYTES: usize = 1 << 30;

/// It is set under a parallel `make`, which before version 4.4 lets only some recipes reach its jobserver.
static JOBSERVER: OnceLock<Option<Client>> = OnceLock::new();

/// # Safety
///
/// No file may have been opened yet, since it could have the number of a pipe that `make` names but has closed.
pub unsafe fn find_jobserver() {
    // SAFETY: the caller's promise.
    match unsafe { Client::from_env_ext(true) }.client {
        Err(error) if matches!(error.kind(), FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver) => {}
        client => drop(JOBSERVER.set(client.ok())),
    }
}

/// Under `ulimit -v`, untouched pages count too.
pub fn stack_bytes() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: it only writes `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    STACK_BYTES.min(limit.rlim_cur as usize / 8)
}

pub fn builder() -> Builder {
    Builder::new().stack_size(stack_bytes())
}

/// How many threads besides this one are worth starting for `jobs`.
fn helpers_for(jobs: usize) -> usize {
    if jobs > 1 { thread::available_parallelism().map_or(1, |cores| jobs.min(cores.get())) - 1 } else { 0 }
}

/// Starts `work` on another thread, if `make` and the system allow that now.
fn recruit<'scope>(scope: &'scope Scope<'scope, '_>, work: &'scope (impl Fn() + Sync)) -> Option<()> {
    let token = match JOBSERVER.get() {
        Some(client) => Some(client.as_ref()?.try_acquire().ok()??),
        None => None,
    };
    let activity = oxfort_source::activity::current();
    let helper = move || {
        activity.resume();
        work();
        drop(token);
    };
    builder().spawn_scoped(scope, helper).ok().map(drop)
}

/// Runs `work` on this thread and on others, up to one for each core and for each of the `jobs` that they share.
pub fn together(jobs: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        (0..helpers_for(jobs)).try_for_each(|_| recruit(scope, &work));
        work();
    });
}

/// The result of `job` for each item. Threads join in as `make` runs out of other work.
pub fn map<T: Sync, R: Send + Sync>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (results, next) = (Vec::from_iter(items.iter().map(|_| OnceLock::new())), AtomicUsize::new(0));
    let step = || {
        let position = next.fetch_add(1, Ordering::Relaxed);
        items.get(position).map(|item| results[position].get_or_init(|| job(item))).is_some()
    };
    let help = || while step() {};
    thread::scope(|scope| {
        let mut wanted = helpers_for(items.len());
        loop {
            wanted -= (0..wanted).map_while(|_| recruit(scope, &help)).count();
            if !step() {
                break;
            }
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
