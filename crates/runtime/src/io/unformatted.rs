//! Unformatted records.
//!
//! A sequential record is one or more subrecords, each between two 4-byte markers that hold its length. The first
//! marker is negated if another subrecord follows, and the second if one came before.

use super::error::{Code, Result};
use super::item::{Category, Type};
use super::unit::{Access, Unit};

const LONGEST_SUBRECORD: u64 = 2_147_483_639;
const MARKER: u64 = 4;

/// Where a transfer stands in its record.
#[derive(Default)]
pub struct Subrecord {
    /// The bytes that are left to read, or that there is still room to write.
    left: u64,
    /// On input, whether another subrecord follows; on output, whether one came before.
    continued: bool,
    /// The bytes written to the whole record.
    written: u64,
}

fn corrupt<T>() -> Result<T> {
    Code::Corrupt.fail("Unformatted file structure has been corrupted")
}

fn past_record<T>() -> Result<T> {
    Code::ShortRecord.fail("I/O past end of record on unformatted file")
}

/// Reverses each number or character in `bytes`.
fn swap(bytes: &mut [u8], ty: Type) {
    let is_real = matches!(ty.category, Category::Real | Category::Complex);
    let size = if is_real && ty.kind == 10 { 16 } else { ty.kind.into() };
    bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
}

/// None at the end of the file.
fn read_marker(unit: &mut Unit) -> Result<Option<i32>> {
    let mut bytes = [0; MARKER as usize];
    match unit.device.channel()?.read(&mut bytes)? as u64 {
        0 => Ok(None),
        MARKER if unit.connection.swap_bytes => Ok(Some(i32::from_be_bytes(bytes))),
        MARKER => Ok(Some(i32::from_le_bytes(bytes))),
        _ => Code::BadMarker.fail("Corrupt unformatted sequential file"),
    }
}

fn write_marker(unit: &mut Unit, length: u64, negated: bool) -> Result {
    let marker = if negated { -(length as i32) } else { length as i32 };
    let bytes = if unit.connection.swap_bytes { marker.to_be_bytes() } else { marker.to_le_bytes() };
    Ok(unit.device.channel()?.write(&bytes)?)
}

/// Says whether there was a subrecord.
fn enter_subrecord(unit: &mut Unit) -> Result<bool> {
    let Some(marker) = read_marker(unit)? else { return Ok(false) };
    unit.subrecord = Subrecord { left: marker.unsigned_abs().into(), continued: marker < 0, written: 0 };
    Ok(true)
}

/// Skips the rest of a subrecord, and says whether the record goes on.
fn next_subrecord(unit: &mut Unit) -> Result<bool> {
    let Subrecord { left, continued, .. } = std::mem::take(&mut unit.subrecord);
    unit.device.channel()?.skip(left + MARKER)?;
    if continued && !enter_subrecord(unit)? { corrupt() } else { Ok(continued) }
}

pub fn begin_input(unit: &mut Unit) -> Result {
    unit.record_start = unit.device.channel()?.position();
    if unit.connection.access != Access::Sequential {
        unit.subrecord = Subrecord { left: unit.connection.record_length.unwrap_or(u64::MAX), ..Subrecord::default() };
    } else if !enter_subrecord(unit)? {
        return unit.hit_end();
    }
    Ok(())
}

#[inline]
pub fn read(unit: &mut Unit, bytes: &mut [u8], ty: Type) -> Result {
    let mut done = 0;
    while done < bytes.len() {
        if unit.subrecord.left == 0 && !(unit.subrecord.continued && next_subrecord(unit)?) {
            return past_record();
        }
        let wanted = unit.subrecord.left.min((bytes.len() - done) as u64) as usize;
        let channel = unit.device.channel()?;
        let count = channel.read(&mut bytes[done..][..wanted])?;
        if count < wanted {
            return match unit.connection.access {
                Access::Sequential => corrupt(),
                Access::Direct if channel.position() == unit.record_start => {
                    Code::BadOption.fail("Non-existing record number")
                }
                Access::Direct => past_record(),
                Access::Stream => unit.hit_end(),
            };
        }
        unit.subrecord.left -= count as u64;
        done += count;
    }
    if unit.connection.swap_bytes {
        swap(bytes, ty);
    }
    Ok(())
}

pub fn end_input(unit: &mut Unit) -> Result {
    match unit.connection.access {
        Access::Sequential => while next_subrecord(unit)? {},
        Access::Direct => unit.next_record += 1,
        Access::Stream => {}
    }
    Ok(())
}

fn open_subrecord(unit: &mut Unit) -> Result {
    unit.record_start = unit.device.channel()?.position();
    unit.subrecord.left = LONGEST_SUBRECORD;
    write_marker(unit, 0, false)
}

fn close_subrecord(unit: &mut Unit, more: bool) -> Result {
    let length = LONGEST_SUBRECORD - unit.subrecord.left;
    unit.device.channel()?.seek(unit.record_start)?;
    write_marker(unit, length, more)?;
    unit.device.channel()?.seek(unit.record_start + MARKER + length)?;
    let continued = std::mem::replace(&mut unit.subrecord.continued, more);
    write_marker(unit, length, continued)
}

pub fn begin_output(unit: &mut Unit) -> Result {
    unit.subrecord = Subrecord { left: u64::MAX, ..Subrecord::default() };
    if unit.connection.access == Access::Sequential {
        unit.device.channel()?.truncate();
        open_subrecord(unit)?;
    }
    Ok(())
}

pub fn write(unit: &mut Unit, bytes: &[u8], ty: Type) -> Result {
    let room = unit.connection.record_length.map_or(u64::MAX, |length| length - unit.subrecord.written);
    if bytes.len() as u64 > room {
        if unit.connection.access == Access::Direct {
            return Code::DirectOverflow.fail("Write exceeds length of DIRECT access record");
        }
        write(unit, &bytes[..room as usize], ty)?;
        return past_record();
    }
    if !unit.connection.swap_bytes {
        return write_bytes(unit, bytes);
    }
    let mut block = [0; 512];
    for piece in bytes.chunks(block.len()) {
        let block = &mut block[..piece.len()];
        block.copy_from_slice(piece);
        swap(block, ty);
        write_bytes(unit, block)?;
    }
    Ok(())
}

#[inline]
fn write_bytes(unit: &mut Unit, mut bytes: &[u8]) -> Result {
    while !bytes.is_empty() {
        if unit.subrecord.left == 0 {
            close_subrecord(unit, true)?;
            open_subrecord(unit)?;
        }
        let (piece, rest) = bytes.split_at(unit.subrecord.left.min(bytes.len() as u64) as usize);
        unit.device.channel()?.write(piece)?;
        unit.subrecord.left -= piece.len() as u64;
        unit.subrecord.written += piece.len() as u64;
        bytes = rest;
    }
    Ok(())
}

pub fn end_output(unit: &mut Unit) -> Result {
    match (unit.connection.access, unit.connection.record_length) {
        (Access::Sequential, _) => close_subrecord(unit, false),
        (Access::Direct, Some(length)) => {
            static ZEROS: [u8; 4096] = [0; 4096];
            while let missing @ 1.. = length - unit.subrecord.written {
                write_bytes(unit, &ZEROS[..ZEROS.len().min(missing as usize)])?;
            }
            unit.next_record += 1;
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn backspace(unit: &mut Unit) -> Result {
    loop {
        let channel = unit.device.channel()?;
        let Some(tail) = channel.position().checked_sub(MARKER) else { return Ok(()) };
        if !channel.regular {
            return Err(std::io::Error::from_raw_os_error(libc::ESPIPE).into());
        }
        channel.seek(tail)?;
        let Some(marker) = read_marker(unit)? else { return corrupt() };
        let Some(head) = tail.checked_sub(u64::from(marker.unsigned_abs()) + MARKER) else { return corrupt() };
        unit.device.channel()?.seek(head)?;
        if marker >= 0 {
            return Ok(());
        }
    }
}
