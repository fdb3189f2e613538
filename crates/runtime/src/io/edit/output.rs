//! Data edit descriptors on output.

use oxfort_io_common::format::{Data, RealEdit, RealForm};

use crate::io::error::Result;
use crate::io::item::{self, Category, Type};
use crate::io::modes::Modes;
use crate::io::number::real_output::{self, Editor};
use crate::io::number::{Digits, integer};
use crate::io::record::Record;

#[inline]
pub fn write(data: &Data, record: &mut Record, modes: &Modes, value: &[u8], ty: Type) -> Result {
    let text = &mut Digits::new();
    let width = match (data, ty.category) {
        (&Data::General { width, .. }, Category::Character) => {
            return characters(record, value, ty, Some(width).filter(|&width| width > 0));
        }
        (&Data::Character { width }, _) => return characters(record, value, ty, width),
        (Data::Trimmed, _) => {
            let kind = usize::from(ty.kind);
            let last = value.chunks(kind).rposition(|character| item::load_bits(character) != b' '.into());
            return record.put_string(&value[..last.map_or(0, |last| (last + 1) * kind)], ty.kind);
        }
        (&Data::Logical { width }, _) | (&Data::General { width, .. }, Category::Logical) => {
            text.push(if item::load_bits(value) != 0 { b'T' } else { b'F' });
            width
        }
        (&Data::Integer { radix: 10, width, digits }, _) => {
            integer::write_signed(text, item::load_integer(value), digits.unwrap_or(1), modes);
            width
        }
        (&Data::General { width, .. }, Category::Integer) => {
            integer::write_signed(text, item::load_integer(value), 1, modes);
            width
        }
        (&Data::Integer { radix, width, digits }, _) => {
            let size = if ty.kind == 10 { 10 } else { value.len().min(16) };
            integer::write(text, item::load_bits(&value[..size]), radix, digits.unwrap_or(1));
            width
        }
        (&Data::Real(edit), _) => {
            Editor { text, modes }.edit(value, ty.kind, edit)?;
            edit.width
        }
        (&Data::General { width, digits, exponent }, _) => {
            let digits = digits.unwrap_or(real_output::defaults(ty.kind).1);
            Editor { text, modes }.general(value, ty.kind, RealEdit { form: RealForm::E, width, digits, exponent })?;
            width
        }
        (Data::Derived { .. }, _) => unreachable!("format control pairs DT with a derived type"),
    };
    record.put_right(text, if text.is_empty() { width.max(1) } else { width } as usize)
}

fn characters(record: &mut Record, value: &[u8], ty: Type, width: Option<u32>) -> Result {
    let kind = if ty.category == Category::Character { ty.kind } else { 1 };
    let length = value.len() / usize::from(kind);
    let width = width.map_or(length, |width| width as usize);
    record.put_blanks(width.saturating_sub(length))?;
    record.put_string(&value[..length.min(width) * usize::from(kind)], kind)
}
