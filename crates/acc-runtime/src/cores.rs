//! How many cores a process should use, when MPI may have started others on the same node.

use std::thread;

/// Where Open MPI, MPICH and Intel MPI, MVAPICH, Cray's PALS and Slurm say how many ranks the node has.
const LOCAL_RANKS: [&str; 5] = [
    "OMPI_COMM_WORLD_LOCAL_SIZE",
    "MPI_LOCALNRANKS",
    "MV2_COMM_WORLD_LOCAL_SIZE",
    "PALS_LOCAL_SIZE",
    "SLURM_STEP_TASKS_PER_NODE",
];

pub fn own_share() -> usize {
    let usable = thread::available_parallelism().map_or(1, usize::from);
    // Slurm's form is `4(x2),3`.
    let number = |text: String| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    match LOCAL_RANKS.iter().find_map(|name| number(std::env::var(name).ok()?)) {
        Some(ranks @ 2..) => usable.min(cores_of_job().unwrap_or(usable) / ranks).max(1),
        _ => usable,
    }
}

/// The cores that the job has on this node, however its ranks are bound. A thread that asks for all gets these.
fn cores_of_job() -> Option<usize> {
    let ask = || {
        // SAFETY: any bytes are a valid set, and its size is passed with it.
        unsafe {
            let mut all: libc::cpu_set_t = std::mem::transmute([u8::MAX; size_of::<libc::cpu_set_t>()]);
            libc::sched_setaffinity(0, size_of_val(&all), &raw mut all);
        }
        thread::available_parallelism().ok().map(usize::from)
    };
    thread::Builder::new().spawn(ask).ok()?.join().ok()?
}
