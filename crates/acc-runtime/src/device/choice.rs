//! Which devices there are, and which is the current one.

use std::cell::Cell;
use std::sync::{LazyLock, OnceLock};

use super::host::{Host, set_kind};
use super::{Context, kind};
use crate::profile::fail;

/// The GPUs that can run the program's device code.
pub struct Accelerators {
    /// At least one, or why there is none.
    pub found: Result<Vec<Context>, String>,
    /// Whether the program runs on the host if there is none.
    pub is_optional: bool,
}

/// Set once an object with device code is loaded.
pub static FIND_ACCELERATORS: OnceLock<fn() -> Accelerators> = OnceLock::new();

thread_local! {
    /// Each thread has its own (2.3).
    static CURRENT: Cell<Option<&'static Context>> = const { Cell::new(None) };
}

fn accelerators() -> Option<&'static Accelerators> {
    static FOUND: OnceLock<Accelerators> = OnceLock::new();
    FIND_ACCELERATORS.get().map(|find| FOUND.get_or_init(find))
}

/// What the `ACC_*` variables ask for.
struct Environment {
    kind: i32,
    number: usize,
}

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let setting = |name| std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned();
    let [kind, number, library] = ["ACC_DEVICE_TYPE", "ACC_DEVICE_NUM", "ACC_PROFLIB"].map(setting);
    if !library.is_empty() {
        fail(format_args!("ACC_PROFLIB is '{library}', but the profiling interface is not supported"));
    }
    let has_device_code = FIND_ACCELERATORS.get().is_some();
    let kind = match kind.to_ascii_lowercase().as_str() {
        "" | "default" => kind::DEFAULT,
        "host" => kind::HOST,
        "multicore" => kind::MULTICORE,
        "nvidia" | "not_host" if has_device_code => kind::NVIDIA,
        _ if has_device_code => {
            fail(format_args!("ACC_DEVICE_TYPE is '{kind}', but the device types are 'nvidia', 'host' and 'multicore'"))
        }
        _ => fail(format_args!("ACC_DEVICE_TYPE is '{kind}', but the only device type is 'host', or 'multicore'")),
    };
    set_kind(kind);
    let parsed = if number.is_empty() { Ok(0) } else { number.parse() };
    let number = parsed.unwrap_or_else(|_| fail(format_args!("ACC_DEVICE_NUM is '{number}', but must be a number")));
    Environment { kind, number }
});

pub fn host() -> &'static Context {
    static HOST: LazyLock<Context> = LazyLock::new(|| Context::new(&Host, None));
    &HOST
}

/// The devices of the type that the program starts with.
fn default_devices() -> &'static [Context] {
    let wanted = ENVIRONMENT.kind;
    match matches!(wanted, kind::DEFAULT | kind::NVIDIA).then(accelerators).flatten() {
        Some(Accelerators { found: Ok(gpus), .. }) => gpus,
        Some(Accelerators { found: Err(why), .. }) if wanted == kind::NVIDIA => {
            fail(format_args!("ACC_DEVICE_TYPE asks for an NVIDIA GPU, but {why}"))
        }
        Some(Accelerators { found: Err(why), is_optional: false }) => fail(format_args!(
            "this program was compiled for an NVIDIA GPU, but {why}; to run without one, set ACC_DEVICE_TYPE=host, or \
             compile with -acc=gpu,multicore"
        )),
        _ => std::slice::from_ref(host()),
    }
}

#[cold]
fn default_device() -> &'static Context {
    let (devices, number) = (default_devices(), ENVIRONMENT.number);
    let context = devices.get(number).unwrap_or_else(|| match devices.len() {
        1 => fail(format_args!("ACC_DEVICE_NUM is '{number}', but the only device is number 0")),
        count => fail(format_args!("ACC_DEVICE_NUM is '{number}', but the last device is number {}", count - 1)),
    });
    CURRENT.set(Some(context));
    context
}

/// The current device. The first call checks the `ACC_*` variables that choose it.
pub fn current() -> &'static Context {
    CURRENT.get().unwrap_or_else(default_device)
}

/// Makes `context` the current device while `action` runs.
pub fn with_current(context: &'static Context, action: impl FnOnce()) {
    let outer = CURRENT.replace(Some(context));
    action();
    CURRENT.set(outer);
}

/// The devices of an `acc_device_t`, by number.
pub fn of_kind(kind: i32) -> &'static [Context] {
    LazyLock::force(&ENVIRONMENT);
    match kind {
        kind::CURRENT => of_kind(current().device.kind()),
        kind::DEFAULT => default_devices(),
        kind::HOST | kind::MULTICORE => std::slice::from_ref(host()),
        kind::NOT_HOST | kind::NVIDIA => accelerators().and_then(|it| it.found.as_deref().ok()).unwrap_or_default(),
        _ => &[],
    }
}

/// Ends the program unless there is such a device. A negative number means the current one if it is of that type, and
/// else the default one.
pub fn select(routine: &str, kind: i32, number: i32) -> &'static Context {
    let devices = of_kind(kind);
    let Some(first) = devices.first() else {
        let why = match accelerators().map(|it| &it.found) {
            Some(Ok(_)) => "this program runs on an NVIDIA GPU or on the host",
            Some(Err(why)) => why,
            None => "this program runs on the host",
        };
        fail(format_args!("{routine}: no device of type {kind} is available; {why}"))
    };
    let Ok(number) = usize::try_from(number) else {
        let current = CURRENT.get().filter(|&context| devices.element_offset(context).is_some());
        return current.or(devices.get(ENVIRONMENT.number)).unwrap_or(first);
    };
    devices.get(number).unwrap_or_else(|| {
        fail(format_args!("{routine}: there is no device number {number}; the last is {}", devices.len() - 1))
    })
}

/// Like [`select`], and makes it the current device. As in nvfortran the number wraps around, for MPI programs pass
/// their rank and expect to share the devices.
pub fn make_current(routine: &str, kind: i32, number: i32) {
    let number = if number > 0 { number % of_kind(kind).len().max(1) as i32 } else { number };
    let context = select(routine, kind, number);
    if number >= 0 {
        context.device.activate();
    }
    CURRENT.set(Some(context));
    set_kind(kind);
}
