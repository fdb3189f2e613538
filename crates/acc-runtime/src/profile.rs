//! `OXFORT_ACC_TIME`, a table of the time in each compute region, and `OXFORT_ACC_TRACE`, a timeline of their runs.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use oxfort_runtime::{error, program};

/// A region's file and line.
type Site = &'static CStr;

/// The runs of a directive, their time, and the bytes that they copied between the host and a device.
type Total = (u64, Duration, usize);

struct Profile {
    start: Instant,
    totals: Option<HashMap<Site, Total>>,
    /// In Chrome's trace event format, which Perfetto reads.
    trace: Option<BufWriter<File>>,
}

/// Once it is set, compiled code may run a region of one gang without a launch.
#[unsafe(export_name = "oxf_acc_unwatched")]
static UNWATCHED: AtomicBool = AtomicBool::new(false);

static PROFILE: LazyLock<Option<Mutex<Profile>>> = LazyLock::new(|| {
    // The first region is also when a wrong `ACC_*` variable must be noticed.
    crate::device::current();
    let setting = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let totals = setting("OXFORT_ACC_TIME").filter(|value| value != "0").map(|_| HashMap::new());
    let trace = setting("OXFORT_ACC_TRACE").map(|path| {
        let opened = File::create(&path).map(BufWriter::new).and_then(|mut file| write!(file, "[").map(|()| file));
        opened.unwrap_or_else(|why| error::fail(format_args!("OXFORT_ACC_TRACE: cannot write {path:?}: {why}")))
    });
    UNWATCHED.store(totals.is_none() && trace.is_none(), Ordering::Relaxed);
    (totals.is_some() || trace.is_some()).then(|| {
        // SAFETY: `report` takes no arguments and does not unwind.
        unsafe { libc::atexit(report) };
        Mutex::new(Profile { start: Instant::now(), totals, trace })
    })
});

thread_local! {
    /// The regions that this thread is in. Only the outermost counts: the others are the launches of `kernels`.
    static OPEN: RefCell<Vec<(Site, Instant)>> = const { RefCell::new(Vec::new()) };
    /// The bytes that the outermost of them has moved.
    static MOVED: Cell<usize> = const { Cell::new(0) };
    /// How many directives this thread is in, and the one that it began last.
    static SITE: Cell<(u32, *const c_char)> = const { Cell::new((0, std::ptr::null())) };
}

/// Runs directives that are not those of the current place, without losing that.
pub fn aside(action: impl FnOnce()) {
    let outer = SITE.get();
    action();
    SITE.set(outer);
}

/// Reports a run-time error at `site`, and ends the program.
pub fn fail_at(site: &CStr, message: impl Display) -> ! {
    program::terminate(format!("{}: run-time error: {message}\n", site.to_string_lossy()).as_bytes(), error::STATUS)
}

/// Reports a run-time error, at the directive that this thread is in if there is one, and ends the program.
pub fn fail(message: impl Display) -> ! {
    match SITE.get() {
        (0, _) => error::fail(message),
        // SAFETY: the promise of the caller of `oxf_acc_begin`.
        (_, site) => fail_at(unsafe { CStr::from_ptr(site) }, message),
    }
}

/// Counts a transfer towards the directive that this thread is in, if any.
pub fn count_transfer(bytes: usize) {
    if OPEN.with_borrow(|open| !open.is_empty()) {
        MOVED.set(MOVED.get() + bytes);
    }
}

/// Marks the start of a compute region.
///
/// # Safety
/// `site` is a C string that lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_acc_begin(site: *const c_char) {
    let is_profiled = PROFILE.is_some();
    SITE.set((SITE.get().0 + 1, site));
    if is_profiled {
        // SAFETY: the caller's promise.
        OPEN.with_borrow_mut(|open| open.push((unsafe { CStr::from_ptr(site) }, Instant::now())));
    }
}

/// Marks the end of the compute region that began last.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_acc_end() {
    SITE.with(|open| open.update(|(depth, site)| (depth - 1, site)));
    if let Some(profile) = &*PROFILE
        && let Some((site, start)) = OPEN.with_borrow_mut(|open| open.pop().filter(|_| open.is_empty()))
    {
        let elapsed = start.elapsed();
        let written = profile.lock().unwrap_or_else(PoisonError::into_inner).record(site, start, elapsed);
        written.unwrap_or_else(|why| error::fail(format_args!("OXFORT_ACC_TRACE: {why}")));
    }
}

impl Profile {
    fn record(&mut self, site: Site, start: Instant, elapsed: Duration) -> io::Result<()> {
        if let Some(totals) = &mut self.totals {
            let (launches, time, bytes) = totals.entry(site).or_default();
            (*launches, *time, *bytes) = (*launches + 1, *time + elapsed, *bytes + MOVED.take());
        }
        let Some(trace) = &mut self.trace else { return Ok(()) };
        let [ts, dur] = [start - self.start, elapsed].map(|time| time.as_secs_f64() * 1e6);
        // SAFETY: `gettid` has no precondition.
        let (pid, tid) = (std::process::id(), unsafe { libc::gettid() });
        write!(trace, r#"{{"ph":"X","pid":{pid},"tid":{tid},"ts":{ts:.3},"dur":{dur:.3},"name":"#)?;
        serde_json::to_writer(&mut *trace, &site.to_string_lossy())?;
        writeln!(trace, "}},")
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(totals) = self.totals.take() {
            io::stderr().write_all(table(totals, self.start.elapsed()).as_bytes())?;
        }
        let Some(mut trace) = self.trace.take() else { return Ok(()) };
        let pid = std::process::id();
        writeln!(trace, r#"{{"ph":"M","pid":{pid},"name":"process_name","args":{{"name":"compute regions"}}}}]"#)?;
        trace.flush()
    }
}

fn table(totals: HashMap<Site, Total>, whole: Duration) -> String {
    let mut rows: Vec<_> = totals
        .iter()
        .map(|(site, (launches, time, bytes))| (site.to_string_lossy(), *launches, *time, *bytes))
        .collect();
    rows.sort_by(|a, b| b.2.cmp(&a.2).then_with(|| a.0.cmp(&b.0)));
    let (launches, time) = (rows.iter().map(|row| row.1).sum(), rows.iter().map(|row| row.2).sum());
    rows.push(("all regions".into(), launches, time, rows.iter().map(|row| row.3).sum()));
    let mut text = format!("{:>12} {:>7} {:>10} {:>12}  region\n", "seconds", "share", "launches", "bytes moved");
    for (site, launches, time, bytes) in rows {
        let (seconds, share) = (time.as_secs_f64(), 100.0 * time.div_duration_f64(whole));
        text += &format!("{seconds:12.6} {share:6.1}% {launches:10} {bytes:12}  {site}\n");
    }
    text + &format!("{:12.6} {:32}  from the first region to the end\n", whole.as_secs_f64(), "")
}

extern "C" fn report() {
    if let Some(profile) = &*PROFILE
        && let Err(why) = profile.lock().unwrap_or_else(PoisonError::into_inner).finish()
    {
        eprintln!("the profile of compute regions is incomplete: {why}");
    }
}
