//! Work on all cores.

use std::thread::{self, Builder};

/// The stages recurse over the program's trees, whose depth the parser limits. Untouched pages cost nothing.
const STACK_BYTES: usize = 1 << 30;

pub fn builder() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}

/// Runs `work` on this thread and on others, up to one for each core and for each of the `jobs` that they share.
pub fn together(jobs: usize, work: impl Fn() + Sync) {
    let wanted = if jobs > 1 { thread::available_parallelism().map_or(1, |cores| jobs.min(cores.get())) } else { 1 };
    thread::scope(|scope| {
        // Where the system refuses a thread, the others do its share.
        (1..wanted).for_each(|_| drop(builder().spawn_scoped(scope, &work)));
        work();
    });
}
