//! Defined input/output (F2023 12.6.4.8): calling the program's procedures, whose statements are children of ours.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr;

use super::error::{Condition, Result};
use super::modes::Modes;
use super::table::INTERNAL_UNIT;
use super::unit::Unit;
use crate::{foreign, strings};

/// A number that `iso_fortran_env` also reserves for internal units.
pub const WIDE_INTERNAL_UNIT: i32 = -2;
const MESSAGE_LENGTH: usize = 256;

#[derive(Clone, Copy)]
pub struct Procedure {
    pub address: *const c_void,
    /// The object's dynamic type if the procedure takes a polymorphic object, and otherwise null.
    pub vtable: *const c_void,
    /// The parent statement's IOMSG= variable.
    pub message: Option<*mut [u8]>,
}

/// A statement that is waiting for a defined I/O procedure.
pub struct Parent {
    number: i32,
    unit: *const RefCell<Unit>,
    modes: Modes,
    outer: *const Parent,
}

thread_local! {
    /// The innermost parent. Each lives in a frame of [`call`].
    static PARENT: Cell<*const Parent> = const { Cell::new(ptr::null()) };
}

/// The unit and modes of the parent of a statement on unit `number`, if it has one.
///
/// # Safety
/// The statement ends before the defined I/O procedure that holds it returns, and does not keep the unit longer.
#[inline]
pub unsafe fn parent<'a>(number: i32) -> Option<(&'a RefCell<Unit>, Modes)> {
    // SAFETY: each parent in the chain, and its unit, outlive the call of the procedure.
    unsafe {
        let mut parents = std::iter::successors(PARENT.get().as_ref(), |parent| parent.outer.as_ref());
        parents.find(|parent| parent.number == number).map(|parent| (&*parent.unit, parent.modes))
    }
}

/// The descriptor of an array of default integers of rank 1.
#[repr(C)]
struct ValueList {
    base: *const i32,
    offset: isize,
    element_length: usize,
    version: i32,
    rank: i8,
    type_code: i8,
    attribute: i16,
    span: usize,
    stride_and_bounds: [isize; 3],
}

/// Runs `invoke` with the object, the unit's number, IOSTAT and IOMSG.
fn call(
    unit: &RefCell<Unit>,
    modes: &Modes,
    procedure: Procedure,
    object: *mut u8,
    invoke: impl FnOnce(*const c_void, &i32, &mut i32, *mut u8),
) -> Result {
    let number = Some(unit.borrow()).filter(|unit| !unit.is_internal()).map_or(INTERNAL_UNIT, |unit| unit.number);
    let container = [object.cast_const().cast(), procedure.vtable];
    let argument = if procedure.vtable.is_null() { container[0] } else { container.as_ptr().cast() };
    let parent = Parent { number, unit, modes: *modes, outer: PARENT.get() };
    let (mut iostat, mut message) = (0, [b' '; MESSAGE_LENGTH]);
    let left_limit = unit.borrow().record.left_limit;
    PARENT.set(&parent);
    invoke(argument, &number, &mut iostat, message.as_mut_ptr());
    PARENT.set(parent.outer);
    let record = &mut unit.borrow_mut().record;
    record.left_limit = left_limit.min(record.position);
    if iostat == 0 {
        // As in gfortran, the parent sees a message that the procedure gives without a condition.
        if let Some(variable) = procedure.message
            && !strings::trim(&message).is_empty()
        {
            // SAFETY: the variable of a specifier can be written until its statement ends.
            strings::assign(unsafe { foreign::slice_mut(variable.cast(), variable.len()) }, &message);
        }
        return Ok(());
    }
    let message = match strings::trim(&message) {
        [] => format!("Defined I/O procedure gave IOSTAT {iostat}"),
        message => String::from_utf8_lossy(message).into_owned(),
    };
    Err(Box::new(Condition { iostat, message }))
}

/// # Safety
/// `procedure` is a formatted defined I/O procedure that takes `object`.
pub unsafe fn formatted(
    unit: &RefCell<Unit>,
    modes: &Modes,
    procedure: Procedure,
    object: *mut u8,
    iotype: &[u8],
    values: &[i32],
) -> Result {
    type Signature = extern "C" fn(*const c_void, &i32, *const u8, &ValueList, &mut i32, *mut u8, usize, usize);
    // SAFETY: the caller's promise.
    let function = unsafe { std::mem::transmute::<*const c_void, Signature>(procedure.address) };
    let list = ValueList {
        base: values.as_ptr(),
        offset: -1,
        element_length: size_of::<i32>(),
        version: 0,
        rank: 1,
        type_code: 1,
        attribute: 0,
        span: size_of::<i32>(),
        stride_and_bounds: [1, 1, values.len() as isize],
    };
    call(unit, modes, procedure, object, |object, number, iostat, message| {
        function(object, number, iotype.as_ptr(), &list, iostat, message, iotype.len(), MESSAGE_LENGTH);
    })
}

/// # Safety
/// `procedure` is an unformatted defined I/O procedure that takes `object`.
pub unsafe fn unformatted(unit: &RefCell<Unit>, procedure: Procedure, object: *mut u8) -> Result {
    type Signature = extern "C" fn(*const c_void, &i32, &mut i32, *mut u8, usize);
    // SAFETY: the caller's promise.
    let function = unsafe { std::mem::transmute::<*const c_void, Signature>(procedure.address) };
    call(unit, &Modes::default(), procedure, object, |object, number, iostat, message| {
        function(object, number, iostat, message, MESSAGE_LENGTH);
    })
}
