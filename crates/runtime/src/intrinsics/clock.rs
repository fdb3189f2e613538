//! Clocks and the calendar.

use parking_lot::Mutex;

use super::{Text, put, put_text};

pub(super) fn seconds(clock: libc::clockid_t) -> f64 {
    let time = read(clock);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

fn read(clock: libc::clockid_t) -> libc::timespec {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is writable.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time
}

fn calendar(seconds: i64, is_local: bool) -> libc::tm {
    // SAFETY: zeros are a valid `tm`, and both addresses are valid for the call.
    unsafe {
        let mut fields = std::mem::zeroed();
        (if is_local { libc::localtime_r } else { libc::gmtime_r })(&seconds, &mut fields);
        fields
    }
}

/// The processor seconds of the user's code and of the system.
fn usage() -> [f64; 2] {
    // SAFETY: zeros are a valid `rusage`, and it is writable.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6)
}

/// `kind` is the least among the arguments. As in gfortran, it chooses milliseconds, nanoseconds or no clock.
#[unsafe(no_mangle)]
extern "C" fn oxf_system_clock(count: Option<&mut i64>, rate: Option<&mut i64>, max: Option<&mut i64>, kind: i64) {
    let time = read(libc::CLOCK_MONOTONIC);
    let nanoseconds = time.tv_sec * 1_000_000_000 + time.tv_nsec;
    let (now, per_second, limit) = match kind {
        ..4 => (1 - (1 << (8 * kind - 1)), 0, 0),
        4 => ((nanoseconds / 1_000_000) & i64::from(i32::MAX), 1000, i32::MAX.into()),
        _ => (nanoseconds, 1_000_000_000, i64::MAX),
    };
    put(count, now);
    put(rate, per_second);
    put(max, limit);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_cpu_time(time: &mut f64) {
    *time = oxf_second();
}

#[unsafe(no_mangle)]
extern "C" fn oxf_date_and_time(
    date: Option<&mut Text>,
    time: Option<&mut Text>,
    zone: Option<&mut Text>,
    values: Option<&mut [i64; 8]>,
) {
    let now = read(libc::CLOCK_REALTIME);
    let fields = calendar(now.tv_sec, true);
    let [year, month, day, hour, minute, second] =
        [fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday, fields.tm_hour, fields.tm_min, fields.tm_sec]
            .map(i64::from);
    let (offset, millisecond) = (fields.tm_gmtoff / 60, now.tv_nsec / 1_000_000);
    put_text(date, format!("{year:04}{month:02}{day:02}"));
    put_text(time, format!("{hour:02}{minute:02}{second:02}.{millisecond:03}"));
    put_text(zone, format!("{:+05}", offset / 60 * 100 + offset % 60));
    put(values, [year, month, day, offset, hour, minute, second, millisecond]);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_second() -> f64 {
    seconds(libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// The seconds since midnight, less `start`, around the clock.
#[unsafe(no_mangle)]
extern "C" fn oxf_secnds(start: &f64) -> f64 {
    const DAY: f64 = 86_400.0;
    let now = read(libc::CLOCK_REALTIME);
    let fields = calendar(now.tv_sec, true);
    let seconds = f64::from(3600 * fields.tm_hour + 60 * fields.tm_min + fields.tm_sec) + now.tv_nsec as f64 * 1e-9;
    (f64::from(seconds as f32) - start).rem_euclid(DAY)
}

#[unsafe(no_mangle)]
extern "C" fn oxf_etime(values: &mut [f64; 2]) -> f64 {
    *values = usage();
    values.iter().sum()
}

/// The time since the last call.
#[unsafe(no_mangle)]
extern "C" fn oxf_dtime(values: &mut [f64; 2]) -> f64 {
    static LAST: Mutex<[f64; 2]> = Mutex::new([0.0; 2]);
    let now = usage();
    let last = std::mem::replace(&mut *LAST.lock(), now);
    *values = [now[0] - last[0], now[1] - last[1]];
    values.iter().sum()
}

#[unsafe(no_mangle)]
extern "C" fn oxf_time() -> i64 {
    read(libc::CLOCK_REALTIME).tv_sec
}

/// Processor microseconds.
#[unsafe(no_mangle)]
extern "C" fn oxf_mclock() -> i64 {
    (oxf_second() * 1e6) as i64
}

#[unsafe(no_mangle)]
extern "C" fn oxf_idate(values: &mut [i64; 3]) {
    let fields = calendar(oxf_time(), true);
    *values = [fields.tm_mday, fields.tm_mon + 1, fields.tm_year + 1900].map(i64::from);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_itime(values: &mut [i64; 3]) {
    let fields = calendar(oxf_time(), true);
    *values = [fields.tm_hour, fields.tm_min, fields.tm_sec].map(i64::from);
}

fn in_order(t: libc::tm) -> [i64; 9] {
    [t.tm_sec, t.tm_min, t.tm_hour, t.tm_mday, t.tm_mon, t.tm_year, t.tm_wday, t.tm_yday, t.tm_isdst].map(i64::from)
}

#[unsafe(no_mangle)]
extern "C" fn oxf_gmtime(time: &i64, values: &mut [i64; 9]) {
    *values = in_order(calendar(*time, false));
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ltime(time: &i64, values: &mut [i64; 9]) {
    *values = in_order(calendar(*time, true));
}

/// A string that is a function's result is its last argument.
#[unsafe(no_mangle)]
extern "C" fn oxf_ctime(time: &i64, result: &mut Text) {
    let (fields, mut text) = (calendar(*time, true), [0; 64]);
    // SAFETY: the buffer has the size that is given, and a NUL ends the format.
    let length = unsafe { libc::strftime(text.as_mut_ptr().cast(), text.len(), c"%a %b %e %T %Y".as_ptr(), &fields) };
    result.assign(&text[..length]);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_fdate(date: &mut Text) {
    oxf_ctime(&oxf_time(), date);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_sleep(seconds: &i64) {
    std::thread::sleep(std::time::Duration::from_secs((*seconds).try_into().unwrap_or(0)));
}
