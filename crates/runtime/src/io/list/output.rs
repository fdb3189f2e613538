//! List-directed output.

use crate::io::error::Result;
use crate::io::item::{self, Category, Type};
use crate::io::modes::{Delimiter, Modes};
use crate::io::number::real_output::{self, Editor};
use crate::io::number::{Digits, integer};
use crate::io::unit::{Device, Unit};

/// A record that has grown this long goes to the file in pieces.
const LONG_RECORD: usize = 64 << 10;

/// Appends a value that is not a string, and gives the width of its field.
#[inline]
pub fn edit(text: &mut Digits, value: &[u8], ty: Type, modes: &Modes) -> usize {
    let real_width = real_output::defaults(ty.kind).0 as usize;
    match ty.category {
        Category::Real => {
            Editor { text, modes }.list_directed(value, ty.kind, false);
            real_width
        }
        Category::Complex => {
            for (part, before) in value.chunks(value.len() / 2).zip([b'(', modes.separator()]) {
                text.push(before);
                let mut digits = Digits::new();
                Editor { text: &mut digits, modes }.list_directed(part, ty.kind, true);
                text.extend(&digits);
            }
            text.push(b')');
            2 * real_width + 3
        }
        Category::Integer => {
            integer::write_signed(text, item::load_integer(value), 1, modes);
            match ty.kind {
                1 => 4,
                2 => 6,
                4 => 11,
                8 => 20,
                _ => 40,
            }
        }
        _ => {
            text.push(if item::load_bits(value) != 0 { b'T' } else { b'F' });
            1
        }
    }
}

/// The characters that the record still has room for, if another record could take what it has no room for.
fn room_before_wrap(unit: &Unit) -> Option<usize> {
    let has_next = !matches!(&unit.device, Device::Internal(file) if file.is_last());
    has_next.then(|| unit.record.room.saturating_sub(unit.record.position))
}

/// Starts a new record if the current one has something in it and no room for `width` more characters.
#[inline]
pub fn make_room(unit: &mut Unit, width: usize) -> Result {
    if room_before_wrap(unit).is_some_and(|room| room < width) && unit.record.released + unit.record.position > 1 {
        unit.next_output()?;
    } else if unit.record.position > LONG_RECORD && unit.transfers == 1 {
        unit.release_output()?;
    }
    Ok(())
}

/// Writes a string, over several records if need be. Only an undelimited one has a blank at the start of each.
pub fn string(unit: &mut Unit, value: &[u8], kind: u8, quote: Option<u8>) -> Result {
    let size = usize::from(kind);
    let mut delimited = Vec::new();
    if let Some(quote) = quote {
        let quote = &[quote, 0, 0, 0][..size];
        delimited.extend(quote);
        for character in value.chunks(size) {
            delimited.extend(character.repeat(if character == quote { 2 } else { 1 }));
        }
        delimited.extend(quote);
    }
    let mut rest = if quote.is_some() { &delimited } else { value };
    while let Some(room) = room_before_wrap(unit).filter(|&room| room < rest.len() / size && unit.record.room > 1) {
        unit.record.put_string(&rest[..room * size], kind)?;
        rest = &rest[room * size..];
        unit.next_output()?;
        unit.record.put_blanks(quote.is_none().into())?;
    }
    unit.record.put_string(rest, kind)
}

#[derive(Default)]
pub struct Writer {
    /// Whether the last item was an undelimited string, which another follows without a blank.
    after_string: bool,
}

impl Writer {
    #[inline]
    pub fn write(&mut self, unit: &mut Unit, modes: &Modes, value: &[u8], ty: Type) -> Result {
        if ty.category != Category::Character {
            let text = &mut Digits::new();
            let width = edit(text, value, ty, modes) + 1;
            self.after_string = false;
            make_room(unit, width)?;
            return unit.record.put_right(text, width);
        }
        let quote = if let Delimiter::Quote(quote) = modes.delimiter { Some(quote) } else { None };
        if !std::mem::replace(&mut self.after_string, quote.is_none()) {
            make_room(unit, value.len() / usize::from(ty.kind) + 1)?;
            unit.record.put_blanks(1)?;
        }
        string(unit, value, ty.kind, quote)
    }

    /// Writes the blank before an item that a defined output procedure writes.
    pub fn separate(&mut self, unit: &mut Unit) -> Result {
        self.after_string = false;
        unit.record.put_blanks(1)
    }
}
