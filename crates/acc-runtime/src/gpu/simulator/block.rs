//! Runs a kernel's blocks, and gives device code its indices, barriers and shuffles.
//!
//! A block stays on one thread of the host, whose thread-local data is the block's shared memory. Each of its threads
//! is a fiber that runs until it must wait for others. Odd blocks run their threads in falling order, so that a missing
//! barrier shows whichever way the data flows.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{Ordering::SeqCst, fence};

use corosensei::stack::{DefaultStack, Stack, StackPointer};
use corosensei::{Coroutine, Yielder};

use super::fault;
use crate::gpu::image::Kernel;
use crate::gpu::{Launch, WARP, lock};
use crate::launch::{Gang, Job};
use crate::pool;

/// A GPU gives a thread at most 512 KiB. The rest is for the run time, when the thread ends the program.
const STACK_BYTES: usize = 768 << 10;
/// How many shares of a grid there are for each thread of the host.
const SHARES: u64 = 8;

/// A copy of a kernel's parameter, aligned for any type.
pub struct Frame(Box<[u128]>);

impl Frame {
    pub fn new(bytes: &[u8]) -> Frame {
        let mut words: Box<[u128]> = vec![0; bytes.len().div_ceil(size_of::<u128>())].into();
        // SAFETY: the words have room for the bytes.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), words.as_mut_ptr().cast(), bytes.len()) };
        Frame(words)
    }
}

/// What a thread waits at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Point {
    BlockBarrier(i32),
    WarpBarrier(i32),
    Shuffle,
    End,
}

type Fiber = Coroutine<(), (), (), Staggered>;

/// The simulated thread that a thread of the host is running.
struct Running {
    launch: Cell<Option<Launch>>,
    block: Cell<[u32; 3]>,
    thread: Cell<u32>,
    /// By lane: what each thread of the running warp has come to.
    points: [Cell<Point>; WARP],
    /// By lane: what each offers in the shuffle that it waits at, and what each offered in the last one.
    offers: [Cell<i64>; WARP],
    offered: [Cell<i64>; WARP],
    /// Null unless it is a fiber.
    yielder: Cell<*const Yielder<(), ()>>,
}

thread_local! {
    static RUNNING: Running = const {
        Running {
            launch: Cell::new(None),
            block: Cell::new([0; 3]),
            thread: Cell::new(0),
            points: [const { Cell::new(Point::End) }; WARP],
            offers: [const { Cell::new(0) }; WARP],
            offered: [const { Cell::new(0) }; WARP],
            yielder: Cell::new(ptr::null()),
        }
    };
}

/// The kernel that the calling thread is in.
pub fn running() -> Option<&'static Kernel> {
    RUNNING.with(|running| Some(running.launch.get()?.kernel))
}

/// A stack whose top is some way into a page. If all tops were alike, they would compete for a few sets of the cache.
struct Staggered(DefaultStack, usize);

// SAFETY: it is the inner stack without its first bytes, of which there are a multiple of 64.
unsafe impl Stack for Staggered {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.0.base().get() - self.1).unwrap_or(self.0.base())
    }

    fn limit(&self) -> StackPointer {
        self.0.limit()
    }
}

/// Sets of stacks that no thread of the host is using.
static SPARE_STACKS: Mutex<Vec<Vec<Staggered>>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
struct Grid {
    launch: Launch,
    code: unsafe extern "C" fn(*const c_void),
    frame: *const c_void,
    blocks: u64,
}

impl Grid {
    fn run_thread(&self) {
        // SAFETY: the caller of the launch vouched for the frame.
        unsafe { (self.code)(self.frame) }
    }
}

pub fn run_grid(launch: Launch, frame: &Frame) {
    let code = launch.kernel.simulated.expect("every image is a simulated one");
    let blocks = launch.blocks.iter().map(|&count| u64::from(count)).product();
    let grid = Grid { launch, code, frame: frame.0.as_ptr().cast(), blocks };
    let shares = blocks.min(SHARES * *pool::THREADS as u64) as u32;
    pool::run(Job { kernel: run_share, frame: (&raw const grid).cast(), count: [shares, 1, 1] });
}

unsafe extern "C" fn run_share(grid: *const c_void, share: *const Gang) {
    // SAFETY: `run_grid` passes a grid, and the pool a gang.
    let (grid, share) = unsafe { (&*grid.cast::<Grid>(), &*share) };
    let edge = |number: i64| (u128::from(grid.blocks) * number as u128 / share.count[0] as u128) as u64;
    let [across, down, _] = grid.launch.blocks.map(u64::from);
    fault::prepare_thread();
    let mut team = (grid.launch.kernel.synchronises != 0).then(Team::new);
    RUNNING.with(|running| {
        running.launch.set(Some(grid.launch));
        for number in edge(share.number)..edge(share.number + 1) {
            running.block.set([number % across, number / across % down, number / across / down].map(|it| it as u32));
            let is_falling = number % 2 == 1;
            match &mut team {
                Some(team) => team.run_block(grid, running, is_falling),
                None => {
                    for thread in ordered(grid.launch.threads as usize, is_falling) {
                        running.thread.set(thread as u32);
                        grid.run_thread();
                    }
                }
            }
        }
        running.launch.set(None);
        running.yielder.set(ptr::null());
    });
    lock(&SPARE_STACKS).extend(team.map(|team| team.stacks));
}

fn ordered(count: usize, is_falling: bool) -> impl Iterator<Item = usize> {
    (0..count).map(move |number| if is_falling { count - 1 - number } else { number })
}

/// The fibers of one block at a time.
struct Team {
    stacks: Vec<Staggered>,
    fibers: Vec<Fiber>,
}

impl Team {
    fn new() -> Team {
        Team { stacks: lock(&SPARE_STACKS).pop().unwrap_or_default(), fibers: Vec::new() }
    }

    fn run_block(&mut self, grid: &Grid, running: &Running, is_falling: bool) {
        let threads = grid.launch.threads as usize;
        for thread in 0..threads {
            let stack = self.stacks.pop().unwrap_or_else(|| match DefaultStack::new(STACK_BYTES) {
                Ok(stack) => Staggered(stack, thread * 5 % 64 * 64),
                Err(why) => fault::stop(format_args!("the simulator cannot make a stack: {why}")),
            });
            let grid: *const Grid = grid;
            self.fibers.push(Fiber::with_stack(stack, move |yielder, _| {
                RUNNING.with(|running| running.yielder.set(yielder));
                // SAFETY: the fiber ends before this function does.
                unsafe { &*grid }.run_thread();
            }));
        }
        loop {
            let mut points = ordered(threads / WARP, is_falling).map(|warp| self.run_warp(warp, running, is_falling));
            let first = points.next();
            if points.any(|point| Some(point) != first) {
                fault::stop("a divergent barrier: the warps of a block do not all come to the same one");
            }
            if first == Some(Point::End) {
                return self.stacks.extend(self.fibers.drain(..).rev().map(Fiber::into_stack));
            }
        }
    }

    /// Runs a warp until it needs the rest of its block.
    fn run_warp(&mut self, warp: usize, running: &Running, is_falling: bool) -> Point {
        let fibers = &mut self.fibers[warp * WARP..][..WARP];
        loop {
            for lane in ordered(WARP, is_falling) {
                running.thread.set((warp * WARP + lane) as u32);
                running.points[lane].set(Point::End);
                fibers[lane].resume(());
            }
            let point = running.points[0].get();
            if running.points.iter().any(|other| other.get() != point) {
                fault::stop("a divergent barrier: the threads of a warp do not all come to the same one");
            }
            match point {
                Point::BlockBarrier(_) | Point::End => return point,
                Point::WarpBarrier(_) => {}
                Point::Shuffle => running.offered.iter().zip(&running.offers).for_each(|(old, new)| old.set(new.get())),
            }
        }
    }
}

impl Running {
    fn lane(&self) -> usize {
        self.thread.get() as usize % WARP
    }

    #[inline]
    fn wait_at(&self, point: Point) {
        // SAFETY: a fiber's yielder lasts as long as the fiber, and this is that of the running one.
        let Some(yielder) = (unsafe { self.yielder.get().as_ref() }) else {
            fault::stop("a kernel that is marked as having no barrier has come to one")
        };
        self.points[self.lane()].set(point);
        yielder.suspend(());
        self.yielder.set(yielder);
    }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_thread() -> u32 {
    RUNNING.with(|running| running.thread.get())
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_threads() -> u32 {
    RUNNING.with(|running| running.launch.get().map_or(1, |launch| launch.threads))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_block(dimension: u32) -> u32 {
    RUNNING.with(|running| running.block.get()[dimension as usize])
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_blocks(dimension: u32) -> u32 {
    RUNNING.with(|running| running.launch.get().map_or(1, |launch| launch.blocks[dimension as usize]))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_sync_block(id: i32) {
    RUNNING.with(|running| running.wait_at(Point::BlockBarrier(id)));
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_sync_warp(id: i32) {
    RUNNING.with(|running| running.wait_at(Point::WarpBarrier(id)));
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_shuffle(value: i32, lane: i32) -> i32 {
    oxf_gpu_shuffle_wide(value.into(), lane) as i32
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_shuffle_wide(value: i64, lane: i32) -> i64 {
    RUNNING.with(|running| {
        running.offers[running.lane()].set(value);
        running.wait_at(Point::Shuffle);
        // The hardware too reads only the low bits of the lane.
        running.offered[lane as usize % WARP].get()
    })
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_fence() {
    fence(SeqCst);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gpu_trap() -> ! {
    fault::stop("the kernel stopped with an error")
}
