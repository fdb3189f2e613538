//! The start of a data transfer: finding the unit, checking the statement against it, and positioning the file.

use oxfort_io_common::{Specifier, Statement, flags};

use super::{Handle, Resources, State, Style, Transfer};
use crate::io::edit::Control;
use crate::io::error::{Code, Result};
use crate::io::file::internal::InternalFile;
use crate::io::file::{open, position};
use crate::io::list::output::Writer;
use crate::io::modes::Modes;
use crate::io::specifiers::Specifiers;
use crate::io::unit::{Access, Current, Device, Unit};
use crate::io::{defined, table, unformatted};

impl Transfer {
    /// # Safety
    /// The transfer is finished before the procedure that holds its statement returns.
    pub unsafe fn start(
        specifiers: &Specifiers,
        internal: Option<InternalFile>,
        resources: &mut Resources,
    ) -> Result<Self> {
        let reading = specifiers.statement == Statement::Read;
        let style = match specifiers.text(Specifier::Fmt) {
            Some(text) => Style::Explicit(Control::new(resources.formats.get(text)?)),
            None if specifiers.flag(flags::LIST_DIRECTED) => Style::ListDirected(Writer::default()),
            None if specifiers.has(Specifier::Nml) => Style::Namelist,
            None => Style::Unformatted,
        };
        let is_unformatted = matches!(style, Style::Unformatted);
        let number = specifiers.unit()?.unwrap_or(if reading { table::INPUT_UNIT } else { table::OUTPUT_UNIT });
        let (handle, mut modes) = if let Some(file) = internal {
            let mut cell = resources.internal.take().unwrap_or_default();
            let unit = cell.get_mut();
            (unit.device, unit.current) = (Device::Internal(file), Current::None);
            (unit.connection.readable, unit.connection.writable) = (true, true);
            (Handle::Internal(cell), Modes::default())
        } else {
            // SAFETY: the caller's promise.
            match unsafe { defined::parent(number) } {
                Some((unit, modes)) => (Handle::Child(unit), Modes { scale: 0, ..modes }),
                None => external(number, is_unformatted)?,
            }
        };
        modes.update(specifiers)?;
        // A child statement is nonadvancing, whatever it says (12.6.2.4).
        let advancing = specifiers.word(Specifier::Advance)? != Some("NO") && !matches!(handle, Handle::Child(_));
        let mut borrowed = handle.borrow_mut();
        let unit = &mut *borrowed;
        check_connection(unit, reading, is_unformatted)?;
        if !matches!(handle, Handle::Child(_)) {
            check_specifiers(unit, specifiers, &style, advancing)?;
            // Formatted output may nest, since a PRINT in a function is how programs are debugged.
            if reading || is_unformatted || unit.current != Current::Writing {
                position::check_idle(unit)?;
            }
            seek(unit, specifiers)?;
            enter_record(unit, &style, reading, advancing)?;
        } else if let Style::Explicit(control) = &style
            && std::mem::take(&mut unit.record.is_spent)
            && reading
            && !control.starts_with_slash()
        {
            // As in gfortran, a child goes on from the separator that an earlier child has passed.
            unit.skip_record()?;
            unit.enter_input()?;
        }
        unit.record.left_limit = unit.record.position;
        unit.transfers += 1;
        let counted = unit.characters_read;
        drop(borrowed);
        resources.scanner.reset();
        Ok(Self { unit: handle, state: State { reading, advancing, modes, item: 0, counted }, style })
    }
}

fn external(number: i32, is_unformatted: bool) -> Result<(Handle, Modes)> {
    let locked = table::claim(number);
    let mut unit = locked.borrow_mut();
    if !unit.is_connected() {
        open::open_implicitly(&mut unit, is_unformatted)?;
    }
    if std::mem::take(&mut unit.connection.is_form_open) {
        unit.connection.unformatted = is_unformatted;
    }
    let modes = unit.modes;
    drop(unit);
    Ok((Handle::External(locked), modes))
}

fn check_connection(unit: &Unit, reading: bool, is_unformatted: bool) -> Result {
    let connection = &unit.connection;
    match (reading, is_unformatted) {
        (true, _) if !connection.readable => Code::BadAction.fail("Read not permitted on a file opened for WRITE"),
        (false, _) if !connection.writable => Code::BadAction.fail("Cannot write to file opened for READ"),
        (_, true) if !connection.unformatted => Code::Conflict.fail("Missing format for FORMATTED data transfer"),
        (_, false) if connection.unformatted => Code::Conflict.fail("Format present for UNFORMATTED data transfer"),
        _ => Ok(()),
    }
}

fn check_specifiers(unit: &mut Unit, specifiers: &Specifiers, style: &Style, advancing: bool) -> Result {
    let access = unit.connection.access;
    match (access, specifiers.has(Specifier::Rec)) {
        (Access::Direct, false) => {
            return Code::MissingOption.fail("Direct access data transfer requires record number");
        }
        (Access::Sequential, true) => {
            return Code::Conflict.fail("Record number not allowed for sequential access data transfer");
        }
        (Access::Stream, true) => {
            return Code::Conflict.fail("Record number not allowed for stream access data transfer");
        }
        _ => {}
    }
    if unit.after_endfile {
        return Code::Conflict
            .fail("Sequential READ or WRITE not allowed after EOF marker, possibly use REWIND or BACKSPACE");
    }
    if specifiers.has(Specifier::Pos) && access != Access::Stream {
        return Code::BadOption.fail("POS=specifier not allowed, Try OPEN with ACCESS='stream'");
    }
    if specifiers.has(Specifier::Advance) && access == Access::Direct {
        return Code::Conflict.fail("ADVANCE specification conflicts with direct access");
    }
    if specifiers.flag(flags::EOR) && advancing && matches!(style, Style::Explicit(_)) {
        return Code::MissingOption.fail("EOR specification requires an ADVANCE specification of NO");
    }
    if specifiers.word(Specifier::Asynchronous)? == Some("YES") {
        if !unit.connection.asynchronous {
            return Code::Conflict.fail("ASYNCHRONOUS transfer without ASYNCHRONOUS='YES' in OPEN");
        }
        unit.identifiers += 1;
        specifiers.set_integer(Specifier::Id, unit.identifiers);
    }
    Ok(())
}

/// Carries out REC= and POS=.
fn seek(unit: &mut Unit, specifiers: &Specifiers) -> Result {
    unit.connection.position = None;
    if let Some(number) = specifiers.integer(Specifier::Rec) {
        if number <= 0 {
            return Code::BadOption.fail("Record number must be positive");
        }
        let length = unit.connection.record_length.unwrap_or(0).cast_signed();
        let Some(offset) = (number - 1).checked_mul(length) else {
            return Code::BadOption.fail("Record number too large");
        };
        (unit.current, unit.next_record) = (Current::None, number.unsigned_abs());
        unit.device.channel()?.seek(offset.unsigned_abs())?;
    }
    if let Some(position) = specifiers.integer(Specifier::Pos) {
        if position <= 0 {
            return Code::BadOption.fail("POS=specifier must be positive");
        }
        let offset = position.unsigned_abs() - 1;
        if offset != unit.offset()? {
            unit.leave_record()?;
            let channel = unit.device.channel()?;
            if !channel.regular {
                return Err(std::io::Error::from_raw_os_error(libc::ESPIPE).into());
            }
            channel.seek(offset)?;
        }
    }
    Ok(())
}

fn enter_record(unit: &mut Unit, style: &Style, reading: bool, advancing: bool) -> Result {
    match (style, reading) {
        (Style::Unformatted, true) => unformatted::begin_input(unit),
        (Style::Unformatted, false) => unformatted::begin_output(unit),
        (_, false) => unit.enter_output(),
        (_, true) => {
            if unit.current == Current::Writing {
                if unit.connection.access == Access::Sequential && unit.device.channel()?.regular {
                    return Code::BadOption.fail("Cannot READ after a nonadvancing WRITE");
                }
                unit.leave_record()?;
            }
            if advancing || unit.current != Current::None {
                unit.enter_input()
            } else {
                // A nonadvancing statement with no items does not meet the end of the file.
                unit.record.restart(0);
                Ok(())
            }
        }
    }
}
