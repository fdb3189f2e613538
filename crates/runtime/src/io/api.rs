//! The entry points for I/O statements.
//!
//! Every statement is [`oxf_io_begin`], one call for each specifier, one for each list item or namelist object, and
//! [`oxf_io_end`]. After a condition the remaining items are ignored. Whatever a specifier's address points at stays
//! there until the end.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};

use oxfort_io_common::{IOSTAT_END, IOSTAT_EOR, Specifier, Statement, flags};

use super::defined::Procedure;
use super::error::{Condition, Result};
use super::file::internal::{InternalFile, NewRecord};
use super::file::{inquire, open, position};
use super::item::{Category, Type};
use super::namelist::{Dimension, Group, Object};
use super::specifiers::Specifiers;
use super::transfer::{Resources, Transfer};
use crate::error::Place;
use crate::foreign;

/// A statement under way.
pub struct Io {
    file: *const c_char,
    line: u32,
    specifiers: Specifiers,
    internal: Option<InternalFile>,
    group: Group,
    transfer: Option<Transfer>,
    condition: Option<Box<Condition>>,
    /// The bytes of the items of an INQUIRE by output list.
    length: usize,
    resources: Resources,
}

thread_local! {
    /// Statements that have ended, ready to be used again. Compiled code holds them by address.
    #[expect(clippy::vec_box)]
    static SPARE: RefCell<Vec<Box<Io>>> = const { RefCell::new(Vec::new()) };
}

impl Io {
    fn new() -> Box<Self> {
        Box::new(Self {
            file: std::ptr::null(),
            line: 0,
            specifiers: Specifiers::new(),
            internal: None,
            group: Group::default(),
            transfer: None,
            condition: None,
            length: 0,
            resources: Resources::new(),
        })
    }

    /// Runs a step of the data transfer, which starts with the first. Gives the IOSTAT value so far.
    #[inline]
    fn step(&mut self, action: impl FnOnce(&mut Transfer, &mut Resources) -> Result) -> i32 {
        if self.condition.is_none() && self.transfer.is_none() {
            self.start();
        }
        if let (None, Some(transfer)) = (&self.condition, &mut self.transfer) {
            self.condition = action(transfer, &mut self.resources).err();
        }
        self.condition.as_ref().map_or(0, |condition| condition.iostat)
    }

    fn procedure(&self, address: *const c_void, vtable: *const c_void) -> Procedure {
        Procedure { address, vtable, message: self.specifiers.variable(Specifier::Iomsg) }
    }

    fn start(&mut self) {
        // SAFETY: compiled code ends each statement that it begins, in the same procedure.
        match unsafe { Transfer::start(&self.specifiers, self.internal, &mut self.resources) } {
            Ok(transfer) => self.transfer = Some(transfer),
            Err(condition) => self.condition = Some(condition),
        }
    }

    fn finish_transfer(&mut self) -> Result {
        if let Some(name) = self.specifiers.text(Specifier::Nml).map(<[u8]>::to_vec) {
            let group = std::mem::take(&mut self.group);
            self.step(|transfer, resources| transfer.namelist(resources, &name, &group));
        } else {
            self.step(|_, _| Ok(()));
        }
        let outcome = self.condition.take().map_or(Ok(()), Err);
        match self.transfer.take() {
            Some(transfer) => transfer.finish(&mut self.resources, &self.specifiers, outcome),
            None => {
                self.specifiers.set_integer(Specifier::Size, 0);
                outcome
            }
        }
    }

    fn execute(&mut self) -> Result {
        let specifiers = &self.specifiers;
        match specifiers.statement {
            Statement::Read | Statement::Write => self.finish_transfer(),
            Statement::Open => open::open(specifiers),
            Statement::Close => open::close(specifiers),
            Statement::Inquire => inquire::inquire(specifiers),
            Statement::Iolength => {
                specifiers.set_integer(Specifier::Iolength, self.length as i64);
                Ok(())
            }
            _ => position::execute(specifiers),
        }
    }

    /// Tells the program of a condition if it has asked to be told, and otherwise ends it.
    #[cold]
    fn report(&self, condition: &Condition) {
        let specifiers = &self.specifiers;
        let branch = match condition.iostat {
            IOSTAT_END => flags::END,
            IOSTAT_EOR => flags::EOR,
            _ => flags::ERR,
        };
        if specifiers.has(Specifier::Iostat) || specifiers.flag(branch) {
            return specifiers.set_text(Specifier::Iomsg, &condition.message);
        }
        let (first, rest) = condition.message.split_at(condition.message.find('\n').unwrap_or(condition.message.len()));
        let unit = specifiers.unit().ok().flatten().map(super::table::describe).unwrap_or_default();
        // SAFETY: the promise made to `oxf_io_begin`.
        unsafe { Place::new(self.file, self.line) }.fail(format_args!("{first}{unit}{rest}"))
    }
}

/// Begins a statement. See [`flags`].
///
/// # Safety
/// `file` is a constant that a NUL ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_begin(statement: Statement, flags: u32, file: *const c_char, line: u32) -> Box<Io> {
    let mut io = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_else(Io::new);
    (io.file, io.line, io.internal, io.length) = (file, line, None, 0);
    io.specifiers.reset(statement, flags);
    io
}

/// Gives a specifier that takes an integer value. Without UNIT=, a data transfer uses the unit `*`.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_io_integer(io: &mut Io, specifier: Specifier, value: i64) {
    io.specifiers.give_integer(specifier, value);
}

/// Gives a specifier that takes a variable, a string, a format or the name of a namelist group.
///
/// # Safety
/// `address` has `bytes` bytes, which can be written if the specifier takes a variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_address(io: &mut Io, specifier: Specifier, address: *mut u8, bytes: usize) {
    // SAFETY: the caller's promise.
    unsafe { io.specifiers.give_address(specifier, address, bytes) }
}

/// Gives the internal file.
///
/// # Safety
/// `address` has `records` strings of this `length` and `kind`, which a WRITE can define.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_internal(io: &mut Io, address: *mut u8, kind: u32, length: usize, records: usize) {
    // SAFETY: the caller's promise.
    io.internal = Some(unsafe { InternalFile::new(address, kind as u8, length, records) });
}

/// Gives a WRITE an internal file that takes the length of its record.
///
/// # Safety
/// `result` can be written until the statement ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_new_record(io: &mut Io, result: *mut NewRecord, kind: u32) {
    // SAFETY: the caller's promise.
    io.internal = Some(unsafe { InternalFile::unsized_record(result, kind as u8) });
}

/// Transfers `count` adjacent elements of `size` bytes each, and gives the IOSTAT value so far.
///
/// # Safety
/// `address` has those elements, which a READ can define.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_items(
    io: &mut Io,
    address: *mut u8,
    category: Category,
    kind: u32,
    size: usize,
    count: usize,
) -> i32 {
    if io.specifiers.statement == Statement::Iolength {
        io.length += size * count;
        return 0;
    }
    let ty = Type { category, kind: kind as u8 };
    // SAFETY: the caller's promise.
    io.step(|transfer, resources| unsafe {
        if transfer.is_reading() {
            transfer.read(resources, foreign::slice_mut(address, size * count), ty, size, count)
        } else {
            transfer.write(foreign::slice(address, size * count), ty, size, count)
        }
    })
}

/// Transfers an object through a defined I/O procedure, and gives the IOSTAT value so far.
///
/// # Safety
/// `procedure` suits the statement and takes `object`: as it is if `vtable` is null, and otherwise paired with that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_defined(
    io: &mut Io,
    object: *mut u8,
    procedure: *const c_void,
    vtable: *const c_void,
) -> i32 {
    let procedure = io.procedure(procedure, vtable);
    // SAFETY: the caller's promise.
    io.step(|transfer, resources| unsafe { transfer.defined(resources, procedure, object) })
}

/// Adds a member to the namelist group at `depth` 0, or a component to the latest object one level up.
///
/// # Safety
/// `name` has `name_length` bytes. `offset` is the address of a member's first element, or a component's offset in
/// its parent, and with the dimensions that follow it describes storage that a READ can define.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_namelist_object(
    io: &mut Io,
    depth: u32,
    name: *const u8,
    name_length: usize,
    offset: usize,
    category: Category,
    kind: u32,
    bytes: usize,
) {
    // SAFETY: the caller's promise.
    let name = String::from_utf8_lossy(unsafe { foreign::slice(name, name_length) }).into_owned();
    let (ty, dimensions, components) = (Type { category, kind: kind as u8 }, Vec::new(), Vec::new());
    if let Some(list) = io.group.list_at(depth) {
        list.push(Object { name, offset, ty, bytes, dimensions, components, defined: None });
    }
}

/// Adds a dimension to the latest object at `depth`. The stride is in bytes.
///
/// # Safety
/// As for [`oxf_io_namelist_object`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_namelist_dimension(io: &mut Io, depth: u32, lower: i64, extent: i64, stride: isize) {
    if let Some(object) = io.group.list_at(depth).and_then(|list| list.last_mut()) {
        object.dimensions.push(Dimension { lower, extent, stride });
    }
}

/// Gives the defined I/O procedure of the latest object at `depth`.
///
/// # Safety
/// As for [`oxf_io_defined`], for each element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_io_namelist_defined(
    io: &mut Io,
    depth: u32,
    procedure: *const c_void,
    vtable: *const c_void,
) {
    let procedure = io.procedure(procedure, vtable);
    if let Some(object) = io.group.list_at(depth).and_then(|list| list.last_mut()) {
        object.defined = Some(procedure);
    }
}

/// Ends a statement, and gives its IOSTAT value. A condition that the statement does not handle ends the program.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_io_end(mut io: Box<Io>) -> i32 {
    let iostat = io.execute().map_or_else(
        |condition| {
            io.report(&condition);
            condition.iostat
        },
        |()| 0,
    );
    io.specifiers.set_integer(Specifier::Iostat, iostat.into());
    // A thread that is ending has no use for a spare.
    let _ = SPARE.try_with(|spare| spare.borrow_mut().push(io));
    iostat
}
