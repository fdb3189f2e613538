//! INQUIRE by unit and by file (F2023 12.10).

use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use oxfort_io_common::Specifier::*;

use super::{open, position};
use crate::io::error::{Code, Result};
use crate::io::modes::Modes;
use crate::io::specifiers::Specifiers;
use crate::io::unit::{self, Unit};
use crate::io::{defined, table};
use crate::system;

/// What gfortran gives for a connection without RECL=.
const DEFAULT_RECORD_LENGTH: i64 = 0x7fff_ffff_7fff_ffff;

fn yes_or_no(condition: bool) -> &'static str {
    if condition { "YES" } else { "NO" }
}

pub fn inquire(specifiers: &Specifiers) -> Result {
    // The name is copied, since NAME= may have the same variable.
    let name = open::file_name(specifiers).map(Path::to_owned);
    let metadata = name.as_ref().and_then(|name| fs::metadata(name).ok());
    let number = match &name {
        Some(_) => metadata.clone().and_then(|metadata| table::number_of(metadata.into())),
        None => specifiers.unit().ok().flatten(),
    };
    if number.is_some_and(|number| number == table::INTERNAL_UNIT || number == defined::WIDE_INTERNAL_UNIT) {
        specifiers.set_logical(Exist, false);
        return Code::InquireInternal.fail("Inquire statement identifies an internal file");
    }
    if let Some(locked) = number.and_then(table::connected) {
        return connected(specifiers, &mut locked.borrow_mut());
    }
    specifiers.set_logical(Exist, metadata.is_some() || number.is_some_and(|number| number >= 0));
    unconnected(specifiers, name.as_deref(), metadata);
    Ok(())
}

fn unconnected(specifiers: &Specifiers, name: Option<&Path>, metadata: Option<Metadata>) {
    specifiers.set_logical(Opened, false);
    specifiers.set_logical(Named, name.is_some());
    specifiers.set_logical(Pending, false);
    if let Some(name) = name {
        specifiers.set_text(Name, name.as_os_str().as_bytes());
    }
    for specifier in [Access, Action, Asynchronous, Form, Position].into_iter().chain(Modes::SPECIFIERS) {
        specifiers.set_text(specifier, "UNDEFINED");
    }
    for specifier in [Sequential, Direct, Stream, Formatted, Unformatted, Encoding, Convert] {
        specifiers.set_text(specifier, "UNKNOWN");
    }
    for (specifier, mode) in [(Readable, libc::R_OK), (Writable, libc::W_OK), (Readwrite, libc::R_OK | libc::W_OK)] {
        if specifiers.has(specifier) {
            specifiers.set_text(
                specifier,
                name.map_or("UNKNOWN", |name| yes_or_no(system::access(name.as_ref(), mode).is_ok())),
            );
        }
    }
    specifiers.set_integer(Number, -1);
    specifiers.set_integer(Recl, -1);
    specifiers.set_integer(Nextrec, 0);
    specifiers.set_integer(Pos, -1);
    specifiers.set_integer(Size, metadata.map_or(-1, |metadata| metadata.len() as i64));
}

fn connected(specifiers: &Specifiers, unit: &mut Unit) -> Result {
    position::wait(unit, specifiers)?;
    if specifiers.has(Size) {
        let channel = unit.device.channel()?;
        specifiers.set_integer(Size, if channel.regular { channel.length()? as i64 } else { -1 });
    }
    if specifiers.has(Pos) {
        specifiers.set_integer(Pos, unit.offset()? as i64 + 1);
    }
    if specifiers.has(Position) {
        specifiers.set_text(Position, position(unit)?);
    }
    let connection = &unit.connection;
    specifiers.set_logical(Exist, true);
    specifiers.set_logical(Opened, true);
    specifiers.set_logical(Pending, false);
    specifiers.set_logical(Named, connection.name.is_some());
    if let Some(name) = &connection.name {
        specifiers.set_text(Name, name.as_os_str().as_bytes());
    }
    specifiers.set_integer(Number, unit.number.into());
    let (access, record_length) = match connection.access {
        unit::Access::Sequential => (Sequential, DEFAULT_RECORD_LENGTH),
        unit::Access::Direct => (Direct, DEFAULT_RECORD_LENGTH),
        unit::Access::Stream => (Stream, -2),
    };
    specifiers.set_integer(Recl, connection.record_length.map_or(record_length, |length| length as i64));
    specifiers.set_integer(Nextrec, if access == Direct { unit.next_record as i64 } else { 0 });
    let form = if connection.unformatted { Unformatted } else { Formatted };
    let action = match (connection.readable, connection.writable) {
        (true, true) => Readwrite,
        (true, false) => Readable,
        _ => Writable,
    };
    for (specifier, word) in [(Access, access), (Form, form), (Action, action)] {
        specifiers.set_text(specifier, word.name());
    }
    for specifier in [Sequential, Direct, Stream, Formatted, Unformatted, Readwrite] {
        specifiers.set_text(specifier, yes_or_no([access, form, action].contains(&specifier)));
    }
    specifiers.set_text(Readable, yes_or_no(connection.readable));
    specifiers.set_text(Writable, yes_or_no(connection.writable));
    specifiers.set_text(Asynchronous, yes_or_no(connection.asynchronous));
    specifiers.set_text(Convert, if connection.swap_bytes { "BIG_ENDIAN" } else { "LITTLE_ENDIAN" });
    let if_formatted = |word| if connection.unformatted { "UNDEFINED" } else { word };
    specifiers.set_text(Encoding, if_formatted(if connection.utf8 { "UTF-8" } else { "UNKNOWN" }));
    for specifier in Modes::SPECIFIERS {
        specifiers.set_text(specifier, if_formatted(unit.modes.word(specifier)));
    }
    Ok(())
}

fn position(unit: &mut Unit) -> Result<&'static str> {
    if unit.connection.access == unit::Access::Direct {
        return Ok("UNDEFINED");
    }
    let offset = unit.offset()?;
    Ok(match unit.connection.position {
        Some(word) => word,
        None if offset == 0 => "REWIND",
        None if offset == unit.device.channel()?.length()? => "APPEND",
        None => "UNSPECIFIED",
    })
}
