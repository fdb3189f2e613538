//! The process's external units.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};

use super::error::{Condition, Result};
use super::file::channel::Channel;
use super::unit::{Connection, Device, Unit};

pub const ERROR_UNIT: i32 = 0;
pub const INPUT_UNIT: i32 = 5;
pub const OUTPUT_UNIT: i32 = 6;
/// The number that a defined I/O procedure gets for an internal unit.
pub const INTERNAL_UNIT: i32 = -1;
const FIRST_NEW_UNIT: i32 = -10;

type Shared = &'static ReentrantMutex<RefCell<Unit>>;
/// A unit that no other thread can use.
pub type Locked = ReentrantMutexGuard<'static, RefCell<Unit>>;

/// What tells one file from another, whatever their names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity(u64, u64);

impl From<Metadata> for Identity {
    fn from(metadata: Metadata) -> Self {
        Self(metadata.dev(), metadata.ino())
    }
}

/// An entry outlives its connection, since another thread may be waiting for its lock.
struct Entry {
    unit: Shared,
    file: Option<Identity>,
    /// Whether NEWUNIT= has given out the number.
    reserved: bool,
}

impl Entry {
    fn new(unit: Unit) -> Self {
        Self { unit: Box::leak(Box::new(ReentrantMutex::new(RefCell::new(unit)))), file: None, reserved: false }
    }

    fn standard(number: i32, descriptor: i32, name: &str) -> (i32, Self) {
        let readable = number == INPUT_UNIT;
        let connection = Connection { name: Some(name.into()), readable, writable: !readable, ..Default::default() };
        let device = Device::File(Channel::standard(descriptor));
        (number, Self::new(Unit { number, device, connection, ..Unit::default() }))
    }
}

/// Nobody waits for a unit while holding this lock.
static TABLE: LazyLock<Mutex<BTreeMap<i32, Entry>>> = LazyLock::new(|| {
    // SAFETY: the handler is a plain function.
    unsafe { libc::atexit(at_exit) };
    Mutex::new(BTreeMap::from([
        Entry::standard(INPUT_UNIT, libc::STDIN_FILENO, "stdin"),
        Entry::standard(OUTPUT_UNIT, libc::STDOUT_FILENO, "stdout"),
        Entry::standard(ERROR_UNIT, libc::STDERR_FILENO, "stderr"),
    ]))
});

static EXITING: AtomicBool = AtomicBool::new(false);

/// Whether the last flush is over, so that a later exit handler's output must not wait for one.
pub fn is_exiting() -> bool {
    EXITING.load(Ordering::Relaxed)
}

fn entry(table: &mut BTreeMap<i32, Entry>, number: i32) -> &mut Entry {
    table.entry(number).or_insert_with(|| Entry::new(Unit { number, ..Unit::default() }))
}

/// The unit with this number, connected or not.
pub fn claim(number: i32) -> Locked {
    thread_local! {
        /// The units that this thread has used lately, by the low bits of their numbers.
        static RECENT: [Cell<Option<(i32, Shared)>>; 8] = const { [const { Cell::new(None) }; 8] };
    }
    RECENT.with(|recent| {
        let slot = &recent[number as usize % recent.len()];
        let known = slot.get().filter(|known| known.0 == number);
        let known = known.unwrap_or_else(|| (number, entry(&mut TABLE.lock(), number).unit));
        slot.set(Some(known));
        known.1.lock()
    })
}

pub fn connected(number: i32) -> Option<Locked> {
    let unit = TABLE.lock().get(&number)?.unit;
    Some(unit.lock()).filter(|unit| unit.borrow().is_connected())
}

/// The number of a unit that is connected to `file`.
pub fn number_of(file: Identity) -> Option<i32> {
    TABLE.lock().iter().find(|(_, entry)| entry.file == Some(file)).map(|(&number, _)| number)
}

pub fn reserve_number() -> i32 {
    let mut table = TABLE.lock();
    let taken = table.range(..=FIRST_NEW_UNIT).rev().zip(0..);
    let count =
        taken.take_while(|((number, entry), index)| entry.reserved && **number == FIRST_NEW_UNIT - index).count();
    let number = FIRST_NEW_UNIT - count as i32;
    entry(&mut table, number).reserved = true;
    number
}

/// Notes the file that a unit is now connected to. With none, its number is free again.
pub fn register(number: i32, file: Option<Identity>) {
    let mut table = TABLE.lock();
    let entry = entry(&mut table, number);
    (entry.file, entry.reserved) = (file, file.is_some());
}

/// Applies `action` to each connected unit that is free soon enough, and gives the failures.
fn for_each_unit(action: impl Fn(&mut Unit) -> Result) -> Vec<(i32, Box<Condition>)> {
    let units: Vec<_> = TABLE.lock().values().map(|entry| entry.unit).collect();
    let visit = |unit: &Shared| {
        // Another thread may be waiting for input that never comes.
        let locked = unit.try_lock_for(Duration::from_secs(1))?;
        let mut unit = locked.try_borrow_mut().ok().filter(|unit| unit.is_connected())?;
        Some((unit.number, action(&mut unit).err()?))
    };
    units.iter().filter_map(visit).collect()
}

/// Hands all buffered output to the system, and says whether it took it. Failures go to standard error.
pub fn flush_or_report() -> bool {
    report(for_each_unit(|unit| Ok(unit.device.channel()?.flush()?)))
}

/// Hands all buffered output to the system, as before running a command. A failure ends the program.
pub fn flush_all() {
    if !flush_or_report() {
        crate::error::fail("output was lost");
    }
}

fn report(failures: Vec<(i32, Box<Condition>)>) -> bool {
    for (number, condition) in &failures {
        // Where standard error cannot be written, the exit status still tells.
        let _ = writeln!(std::io::stderr(), "run-time error: cannot write unit {number}: {}", condition.message);
    }
    failures.is_empty()
}

extern "C" fn at_exit() {
    EXITING.store(true, Ordering::Relaxed);
    let finish = |unit: &mut Unit| {
        unit.complete_output()?;
        Ok(unit.device.channel()?.flush()?)
    };
    if !report(for_each_unit(finish)) {
        // SAFETY: neither has a precondition. Only `_exit` can change the status from within an exit handler.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::_exit(crate::error::STATUS)
        }
    }
}

/// The unit and its file, as a remark to add to a message.
pub fn describe(number: i32) -> String {
    match connected(number).and_then(|unit| unit.borrow().connection.name.clone()) {
        Some(name) => format!(" (unit {number}, file '{}')", name.display()),
        None => format!(" (unit {number})"),
    }
}
