//! Choosing devices and asking about them.

use std::ffi::{CStr, c_char, c_int};

use crate::device::{self, kind};

const PROPERTY_MEMORY: c_int = 1;
const PROPERTY_FREE_MEMORY: c_int = 2;
const PROPERTY_SHARED_MEMORY_SUPPORT: c_int = 3;
const PROPERTY_NAME: c_int = 0x10001;
const PROPERTY_VENDOR: c_int = 0x10002;
const PROPERTY_DRIVER: c_int = 0x10003;

#[unsafe(no_mangle)]
pub extern "C" fn acc_get_num_devices(kind: c_int) -> c_int {
    device::of_kind(kind).len() as c_int
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_set_device_type(kind: c_int) {
    device::make_current("acc_set_device_type", kind, -1);
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_get_device_type() -> c_int {
    device::current().device.kind()
}

/// `acc_device_none` sets the number for every type.
#[unsafe(no_mangle)]
pub extern "C" fn acc_set_device_num(number: c_int, kind: c_int) {
    device::make_current("acc_set_device_num", if kind == kind::NONE { kind::CURRENT } else { kind }, number);
}

/// Gives -1 for a type that has no device.
#[unsafe(no_mangle)]
pub extern "C" fn acc_get_device_num(kind: c_int) -> c_int {
    let is_current = |context: &device::Context| std::ptr::eq(context, device::current());
    device::of_kind(kind).iter().position(is_current).map_or(-1, |number| number as c_int)
}

fn numbered(number: c_int, kind: c_int) -> Option<&'static dyn device::Device> {
    let number = if kind == kind::CURRENT { acc_get_device_num(kind) } else { number };
    Some(device::of_kind(kind).get(usize::try_from(number).ok()?)?.device)
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_get_property(number: c_int, kind: c_int, property: c_int) -> usize {
    numbered(number, kind).map_or(0, |device| match property {
        PROPERTY_MEMORY => device.properties().memory,
        PROPERTY_FREE_MEMORY => device.properties().free_memory,
        PROPERTY_SHARED_MEMORY_SUPPORT => device.shares_memory().into(),
        _ => 0,
    })
}

pub fn property_string(number: c_int, kind: c_int, property: c_int) -> Option<&'static CStr> {
    let properties = numbered(number, kind)?.properties();
    match property {
        PROPERTY_NAME => Some(properties.name),
        PROPERTY_VENDOR => Some(properties.vendor),
        PROPERTY_DRIVER => Some(properties.driver),
        _ => None,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_get_property_string(number: c_int, kind: c_int, property: c_int) -> *const c_char {
    property_string(number, kind, property).map_or(std::ptr::null(), CStr::as_ptr)
}

/// A GPU compiles the program's kernels now, which is why programs do this before they start a clock.
fn initialize(routine: &str, kind: c_int, number: c_int) {
    device::make_current(routine, kind, number);
    drop(device::current().table());
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_init(kind: c_int) {
    initialize("acc_init", kind, -1);
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_init_device(number: c_int, kind: c_int) {
    initialize("acc_init_device", kind, number);
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_shutdown(kind: c_int) {
    device::select("acc_shutdown", kind, -1);
    device::of_kind(kind).iter().for_each(device::Context::shut_down);
}

#[unsafe(no_mangle)]
pub extern "C" fn acc_shutdown_device(number: c_int, kind: c_int) {
    device::select("acc_shutdown_device", kind, number).shut_down();
}

/// Code that calls this copy of the routine runs on the host. As in gfortran, that is also `acc_device_none`.
#[unsafe(no_mangle)]
pub extern "C" fn acc_on_device(kind: c_int) -> c_int {
    matches!(kind, kind::HOST | kind::MULTICORE | kind::NONE).into()
}
