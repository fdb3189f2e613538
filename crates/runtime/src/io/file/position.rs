//! BACKSPACE, ENDFILE, REWIND, FLUSH and WAIT (F2023 12.7 to 12.9).

use oxfort_io_common::{Specifier, Statement};

use super::open;
use crate::io::error::{Code, Result};
use crate::io::specifiers::Specifiers;
use crate::io::unit::{Access, Current, Unit};
use crate::io::{table, unformatted};

/// Refuses to move or close a file under a data transfer statement that has not ended.
pub fn check_idle(unit: &Unit) -> Result {
    if unit.transfers > 0 { Code::Conflict.fail("Recursive I/O not allowed") } else { Ok(()) }
}

pub fn execute(specifiers: &Specifiers) -> Result {
    let statement = specifiers.statement;
    let Some(number) = specifiers.unit()? else { return Code::MissingOption.fail("Missing UNIT") };
    let locked = table::claim(number);
    let unit = &mut *locked.borrow_mut();
    if !unit.is_connected() {
        match statement {
            Statement::Endfile => {
                open::open_implicitly(unit, false)?;
                unit.connection.is_form_open = true;
            }
            Statement::Backspace => return Code::BadUnit.fail("Unattached unit"),
            Statement::Flush => return Code::FlushUnconnected.fail("Specified UNIT in FLUSH is not connected"),
            _ => return wait(unit, specifiers),
        }
    }
    match statement {
        Statement::Flush => return Ok(unit.device.channel()?.refresh()?),
        Statement::Wait => return wait(unit, specifiers),
        _ => check_idle(unit)?,
    }
    if unit.connection.access == Access::Direct {
        let code = if statement == Statement::Rewind { Code::BadOption } else { Code::Conflict };
        let verb = if statement == Statement::Endfile { "perform ENDFILE on" } else { statement.keyword() };
        return code.fail(format!("Cannot {verb} a file opened for DIRECT access"));
    }
    unit.connection.position = None;
    match statement {
        Statement::Rewind => rewind(unit),
        Statement::Endfile => endfile(unit),
        _ => backspace(unit),
    }
}

/// Asynchronous transfers are complete when their statement ends, so only the identifier is left to check.
pub fn wait(unit: &Unit, specifiers: &Specifiers) -> Result {
    match specifiers.integer(Specifier::Id) {
        Some(id) if !(0..=unit.identifiers).contains(&id) => Code::BadWaitId.fail("Bad ID in WAIT statement"),
        _ => Ok(()),
    }
}

fn move_to(unit: &mut Unit, offset: u64) -> Result {
    (unit.current, unit.after_endfile) = (Current::None, false);
    let channel = unit.device.channel()?;
    if channel.regular {
        channel.seek(offset)?;
    }
    Ok(channel.refresh()?)
}

pub fn rewind(unit: &mut Unit) -> Result {
    unit.complete_output()?;
    let channel = unit.device.channel()?;
    if !channel.regular && channel.position() > 0 {
        // A device such as /dev/null accepts this, and a pipe reports why it cannot.
        std::io::Seek::rewind(&mut channel.file())?;
    }
    unit.connection.position = Some("REWIND");
    move_to(unit, 0)
}

pub fn append(unit: &mut Unit) -> Result {
    unit.complete_output()?;
    let length = unit.device.channel()?.length()?;
    unit.connection.position = Some("APPEND");
    move_to(unit, length)
}

fn endfile(unit: &mut Unit) -> Result {
    if unit.after_endfile {
        return Code::Conflict.fail("Cannot perform ENDFILE on a file already positioned after the EOF marker");
    }
    if !unit.connection.writable {
        return Code::BadAction.fail("Cannot perform ENDFILE on a file opened for READ");
    }
    unit.complete_output()?;
    if unit.connection.access == Access::Stream {
        unit.leave_record()?;
    }
    unit.current = Current::None;
    unit.after_endfile = unit.connection.access == Access::Sequential;
    let channel = unit.device.channel()?;
    channel.length()?;
    channel.truncate();
    Ok(channel.flush()?)
}

fn backspace(unit: &mut Unit) -> Result {
    if unit.connection.access == Access::Stream && unit.connection.unformatted {
        return Code::Conflict.fail("Cannot BACKSPACE an unformatted stream file");
    }
    if std::mem::take(&mut unit.after_endfile) {
        return Ok(());
    }
    if unit.connection.unformatted {
        return unformatted::backspace(unit);
    }
    unit.complete_output()?;
    unit.current = Current::None;
    let channel = unit.device.channel()?;
    if channel.regular {
        return Ok(channel.previous_line()?);
    }
    // The line that was last read from a pipe is still at hand.
    if unit.record_start < channel.position() && unit.connection.readable {
        (unit.current, unit.record.position) = (Current::Reading { terminated: true }, 0);
    }
    Ok(())
}
