//! READ and WRITE (F2023 12.6.4).

mod start;

use std::cell::RefCell;
use std::ops::Deref;

use oxfort_io_common::format::Data;
use oxfort_io_common::{IOSTAT_END, IOSTAT_EOR, Specifier};

use super::defined::{self, Procedure};
use super::edit::{self, Control, FormatCache};
use super::error::Result;
use super::item::{Category, Type};
use super::list::input::Scanner;
use super::list::output::Writer;
use super::modes::Modes;
use super::namelist::{self, Group};
use super::specifiers::Specifiers;
use super::table::{self, Locked};
use super::unformatted;
use super::unit::{Current, Device, Unit};

/// What editing needs to know of its statement.
pub struct State {
    pub reading: bool,
    pub advancing: bool,
    pub modes: Modes,
    /// The number of the current list item, from 1.
    pub item: u64,
    /// How many characters the unit had read before this statement.
    counted: usize,
}

/// What one statement leaves for the next, to save allocating and parsing again.
pub struct Resources {
    formats: FormatCache,
    scanner: Scanner,
    internal: Option<Box<RefCell<Unit>>>,
}

impl Resources {
    pub fn new() -> Self {
        Self { formats: FormatCache::new(), scanner: Scanner::default(), internal: None }
    }
}

enum Handle {
    External(Locked),
    Internal(Box<RefCell<Unit>>),
    /// The unit of the parent statement, which outlasts this one.
    Child(&'static RefCell<Unit>),
}

impl Deref for Handle {
    type Target = RefCell<Unit>;

    #[inline]
    fn deref(&self) -> &RefCell<Unit> {
        match self {
            Self::External(unit) => unit,
            Self::Internal(unit) => unit,
            Self::Child(unit) => unit,
        }
    }
}

enum Style {
    Explicit(Control),
    ListDirected(Writer),
    Namelist,
    Unformatted,
}

/// A statement whose file has been positioned.
pub struct Transfer {
    unit: Handle,
    state: State,
    style: Style,
}

/// The type, size and number of the pieces of an element that each take an edit descriptor.
fn edited_pieces(ty: Type, bytes: usize) -> (Type, usize, usize) {
    if ty.category == Category::Complex { (ty.part(), bytes / 2, 2) } else { (ty, bytes, 1) }
}

impl Transfer {
    pub fn is_reading(&self) -> bool {
        self.state.reading
    }

    /// Reads `count` elements of `size` bytes each.
    pub fn read(&mut self, resources: &mut Resources, data: &mut [u8], ty: Type, size: usize, count: usize) -> Result {
        let (unit, state) = (&mut *self.unit.borrow_mut(), &mut self.state);
        if let Style::Unformatted = self.style {
            return unformatted::read(unit, data, ty);
        }
        for index in 0..count {
            let element = &mut data[index * size..][..size];
            state.item += 1;
            if let Style::Explicit(control) = &mut self.style {
                let (ty, size, pieces) = edited_pieces(ty, size);
                for piece in 0..pieces {
                    edit::read(control, unit, state, &mut element[piece * size..][..size], ty)?;
                }
            } else {
                resources.scanner.read(unit, &state.modes, element, ty, state.item)?;
            }
        }
        Ok(())
    }

    /// Writes `count` elements of `size` bytes each.
    pub fn write(&mut self, data: &[u8], ty: Type, size: usize, count: usize) -> Result {
        let (unit, state) = (&mut *self.unit.borrow_mut(), &mut self.state);
        if let Style::Unformatted = self.style {
            return unformatted::write(unit, data, ty);
        }
        // A statement in a function of the list may have ended the record.
        unit.enter_output()?;
        for element in (0..count).map(|index| &data[index * size..][..size]) {
            state.item += 1;
            match &mut self.style {
                Style::Explicit(control) => {
                    let (ty, size, pieces) = edited_pieces(ty, size);
                    for piece in 0..pieces {
                        edit::write(control, unit, state, &element[piece * size..][..size], ty)?;
                    }
                }
                Style::ListDirected(writer) => writer.write(unit, &state.modes, element, ty)?,
                Style::Namelist | Style::Unformatted => {}
            }
        }
        Ok(())
    }

    /// Transfers one object through a defined I/O procedure.
    ///
    /// # Safety
    /// `procedure` suits the statement and takes `object`.
    pub unsafe fn defined(&mut self, resources: &mut Resources, procedure: Procedure, object: *mut u8) -> Result {
        let (mut unit, state) = (self.unit.borrow_mut(), &mut self.state);
        state.item += 1;
        let (iotype, values): (&[u8], &[i32]) = match &mut self.style {
            Style::Explicit(control) => {
                match control.descriptor_for(&mut unit, state, Type { category: Category::Derived, kind: 0 })? {
                    Data::Derived { iotype, values } => (iotype, values),
                    _ => unreachable!("format control pairs a derived type with DT"),
                }
            }
            Style::ListDirected(_) if state.reading => {
                let scanner = &mut resources.scanner;
                if scanner.peek_value(&mut unit, &state.modes)? == b'/' {
                    return Ok(());
                }
                scanner.after_value = true;
                (b"LISTDIRECTED", &[])
            }
            Style::ListDirected(writer) => {
                writer.separate(&mut unit)?;
                (b"LISTDIRECTED", &[])
            }
            Style::Namelist | Style::Unformatted => {
                drop(unit);
                // SAFETY: the caller's promise.
                return unsafe { defined::unformatted(&self.unit, procedure, object) };
            }
        };
        drop(unit);
        // SAFETY: the caller's promise.
        unsafe { defined::formatted(&self.unit, &state.modes, procedure, object, iotype, values) }
    }

    /// Transfers a namelist group.
    pub fn namelist(&mut self, resources: &mut Resources, name: &[u8], group: &Group) -> Result {
        if self.state.reading {
            namelist::input::read(&self.unit, &self.state.modes, &mut resources.scanner, name, group)
        } else {
            namelist::output::write(&self.unit, &self.state.modes, name, group)
        }
    }

    /// Positions the file after the transfer, which has had this `outcome` so far, and gives up the unit.
    pub fn finish(mut self, resources: &mut Resources, specifiers: &Specifiers, outcome: Result) -> Result {
        let is_child = matches!(self.unit, Handle::Child(_));
        let mut borrowed = self.unit.borrow_mut();
        let (unit, state) = (&mut *borrowed, &mut self.state);
        let mut outcome = outcome.and_then(|()| match &mut self.style {
            Style::Explicit(control) if state.reading => control.finish(unit, state),
            Style::Explicit(control) => unit.enter_output().and_then(|()| control.finish(unit, state)),
            _ => Ok(()),
        });
        let iostat = outcome.as_ref().map_or_else(|condition| condition.iostat, |()| 0);
        let positioned = match (&self.style, state.reading) {
            (Style::ListDirected(_), true) if is_child => {
                resources.scanner.close_value(unit, &state.modes);
                unit.record.is_spent = resources.scanner.after_value && unit.record.rest().is_empty();
                Ok(())
            }
            _ if is_child => Ok(()),
            (Style::Unformatted, true) if iostat == IOSTAT_END => Ok(()),
            (Style::Unformatted, true) => unformatted::end_input(unit),
            (Style::Unformatted, false) => unformatted::end_output(unit),
            (_, true) if iostat == 0 && state.advancing && !unit.is_internal() => unit.skip_record(),
            (_, true) => {
                if state.advancing || iostat == IOSTAT_EOR {
                    unit.current = Current::None;
                }
                Ok(())
            }
            _ if unit.current != Current::Writing => Ok(()),
            _ if state.advancing || unit.is_internal() => unit.end_output(),
            _ => unit.release_output(),
        };
        outcome = outcome.and(positioned);
        unit.transfers -= 1;
        if let Device::File(channel) = &mut unit.device
            && unit.transfers == 0
            && (!channel.regular || unit.number == table::ERROR_UNIT || table::is_exiting())
        {
            // Whoever is at the other end of a pipe or a terminal may be waiting for this.
            outcome = outcome.and(channel.flush().map_err(Into::into));
        }
        specifiers.set_integer(Specifier::Size, (unit.characters_read - state.counted) as i64);
        drop(borrowed);
        if let Handle::Internal(unit) = self.unit {
            resources.internal = Some(unit);
        }
        outcome
    }
}
