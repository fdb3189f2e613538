//! Data edit descriptors on input.

use std::ops::Range;

use oxfort_io_common::format::{Data, RealEdit};

use crate::io::error::{Code, Result, end_of_record};
use crate::io::item::{self, Category, Type};
use crate::io::number::integer::{self, Fault};
use crate::io::number::{self, real_input};
use crate::io::transfer::State;
use crate::io::unit::{Current, Unit};

/// What a field is read as.
enum Form {
    Characters { kind: u8 },
    Logical,
    Integer { radix: u32 },
    Real { places: u32 },
}

#[inline]
pub fn read(data: &Data, unit: &mut Unit, state: &mut State, variable: &mut [u8], ty: Type) -> Result {
    let (form, width) = match (data, ty.category) {
        (&Data::Character { width: None }, Category::Character) => {
            (Form::Characters { kind: ty.kind }, variable.len() / usize::from(ty.kind))
        }
        (&Data::Character { width: Some(width) } | &Data::General { width: width @ 1.., .. }, Category::Character) => {
            (Form::Characters { kind: ty.kind }, width as usize)
        }
        (&Data::Character { width }, _) => (Form::Characters { kind: 1 }, width.map_or(variable.len(), |w| w as usize)),
        (&Data::Logical { width: width @ 1.. }, _) | (&Data::General { width: width @ 1.., .. }, Category::Logical) => {
            (Form::Logical, width as usize)
        }
        (&Data::Integer { radix, width: width @ 1.., .. }, _) => (Form::Integer { radix }, width as usize),
        (&Data::General { width: width @ 1.., .. }, Category::Integer) => (Form::Integer { radix: 10 }, width as usize),
        (&Data::Real(RealEdit { width: width @ 1.., digits, .. }), _)
        | (&Data::General { width: width @ 1.., digits: Some(digits), .. }, _) => {
            (Form::Real { places: digits }, width as usize)
        }
        _ => return Code::Format.fail("Positive width required in format"),
    };
    let (range, is_short) = field(unit, state, width, !matches!(form, Form::Characters { .. }))?;
    let (text, modes) = (&unit.record.text, &state.modes);
    let (mut field, padded) = (&text.bytes[range.clone()], &mut Vec::new());
    if is_short && modes.blank_zero && !matches!(form, Form::Characters { .. }) {
        // The blanks that pad a short record count as zeros too.
        padded.extend(field.iter().chain(std::iter::repeat(&b' ')).take(width));
        field = padded;
    }
    match form {
        Form::Characters { kind } => {
            let excess = range.len().saturating_sub(variable.len() / usize::from(kind));
            text.assign_to(range.start + excess..range.end, variable, kind);
        }
        Form::Logical => match number::logical(field.trim_ascii_start()) {
            Some(value) => item::store_integer(variable, value.into()),
            None if is_short && !state.advancing => {}
            None => return Code::BadValue.fail("Bad value on logical read"),
        },
        Form::Integer { radix } => match integer::read(field, radix, modes.blank_zero, variable.len()) {
            Ok(value) => item::store_integer(variable, value),
            Err(Fault::Syntax) => return Code::BadValue.fail("Bad value during integer read"),
            Err(Fault::Overflow) => return Code::Overflow.fail("Value overflowed during integer read"),
        },
        Form::Real { places } => {
            if !real_input::read(field, Some(places), modes, ty.kind, variable) {
                return Code::BadValue.fail("Bad value during floating point read");
            }
        }
    }
    if is_short && !state.advancing { end_of_record() } else { Ok(()) }
}

/// Moves past the next field, and gives its characters and whether the record ended within it.
///
/// As in other compilers, a value separator ends a numeric field early.
#[inline]
fn field(unit: &mut Unit, state: &mut State, width: usize, is_numeric: bool) -> Result<(Range<usize>, bool)> {
    unit.enter_input()?;
    let record = &mut unit.record;
    let start = record.position.min(record.text.len());
    let present = &record.rest()[..width.min(record.rest().len())];
    let separator = if is_numeric { present.iter().position(|&c| c == state.modes.separator()) } else { None };
    let count = separator.unwrap_or(present.len());
    let is_short = separator.is_none() && count < width;
    record.position += separator.map_or(width, |separator| separator + 1);
    unit.characters_read += count;
    if is_short && (state.modes.no_pad || !state.advancing) {
        if count == 0 && unit.current == (Current::Reading { terminated: false }) {
            return unit.hit_end();
        }
        if state.modes.no_pad {
            return end_of_record();
        }
    }
    Ok((start..start + count, is_short))
}
