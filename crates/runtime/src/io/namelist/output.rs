//! Namelist output, in gfortran's layout.

use std::cell::RefCell;

use super::{Group, Object, address, pointer, size, steps};
use crate::foreign;
use crate::io::defined;
use crate::io::error::Result;
use crate::io::item::Category;
use crate::io::list::output;
use crate::io::modes::{Delimiter, Modes};
use crate::io::number::Digits;
use crate::io::unit::{Device, Unit};

const VALUES_IN_A_LINE: usize = 6;

pub fn write(unit: &RefCell<Unit>, modes: &Modes, name: &[u8], group: &Group) -> Result {
    unit.borrow_mut().record.put(&[b"&", &name.to_ascii_uppercase()[..]].concat())?;
    let writer = Writer { unit, modes };
    group.objects.iter().try_for_each(|object| writer.object(object, "", 0))?;
    writer.start_line("/")
}

struct Writer<'a> {
    unit: &'a RefCell<Unit>,
    modes: &'a Modes,
}

impl Writer<'_> {
    /// A scalar internal file has one record, which takes all the lines.
    fn start_line(&self, text: &str) -> Result {
        let unit = &mut *self.unit.borrow_mut();
        match &unit.device {
            Device::Internal(file) if !file.is_array => unit.record.put(b" ")?,
            _ => unit.next_output()?,
        }
        unit.record.put(b" ")?;
        unit.record.put(text.as_bytes())
    }

    fn object(&self, object: &Object, prefix: &str, parent: usize) -> Result {
        let name = format!("{prefix}{}", object.name.to_ascii_uppercase());
        let addresses =
            (0..size(&object.dimensions)).map(|at| address(parent.wrapping_add(object.offset), &object.dimensions, at));
        if object.ty.category == Category::Derived && object.defined.is_none() {
            for (address, element) in addresses.zip(0..) {
                let subscripts: Vec<_> = steps(&object.dimensions, element)
                    .map(|(dimension, step)| (dimension.lower + step).to_string())
                    .collect();
                let prefix = if subscripts.is_empty() {
                    format!("{name}%")
                } else {
                    format!("{name}({})%", subscripts.join(","))
                };
                object.components.iter().try_for_each(|component| self.object(component, &prefix, address))?;
            }
            return Ok(());
        }
        self.start_line(&format!("{name}="))?;
        if let Some(procedure) = object.defined {
            for (index, address) in addresses.enumerate() {
                self.unit.borrow_mut().record.put(&[self.modes.separator()][..index.min(1)])?;
                // SAFETY: the address is that of an element of the object, whose type the procedure takes.
                unsafe { defined::formatted(self.unit, self.modes, procedure, pointer(address), b"NAMELIST", &[]) }?;
            }
            return Ok(());
        }
        // SAFETY: each address is that of an element of the object.
        let mut values = addresses.map(|address| unsafe { foreign::slice(pointer(address), object.bytes) }).peekable();
        // The name counts as one of the first line's values.
        let mut on_line = 1;
        while let Some(value) = values.next() {
            on_line += 1;
            let ends_line = on_line == VALUES_IN_A_LINE && !self.unit.borrow().is_internal();
            let repeats = 1 + std::iter::from_fn(|| values.next_if_eq(&value)).count();
            self.value(object, value, repeats, ends_line)?;
            if ends_line {
                self.start_line("")?;
                on_line = 0;
            }
        }
        Ok(())
    }

    fn value(&self, object: &Object, value: &[u8], repeats: usize, ends_line: bool) -> Result {
        let unit = &mut *self.unit.borrow_mut();
        let mut text = Digits::new();
        if repeats > 1 {
            text.extend(format!(" {repeats}*").bytes());
        }
        let separator = [self.modes.separator()];
        if object.ty.category == Category::Character {
            let quote = match self.modes.delimiter {
                Delimiter::Quote(quote) => Some(quote),
                Delimiter::Unspecified => Some(b'"'),
                Delimiter::None => None,
            };
            output::make_room(unit, text.len() + value.len() / usize::from(object.ty.kind) + 3)?;
            unit.record.put(&text)?;
            output::string(unit, value, object.ty.kind, quote)?;
            return unit.record.put(&separator[..usize::from(quote.is_some() || ends_line)]);
        }
        let mut digits = Digits::new();
        let width = output::edit(&mut digits, value, object.ty, self.modes);
        let blanks = std::iter::repeat_n(b' ', width.saturating_sub(digits.len()));
        match object.ty.category {
            Category::Complex => text.extend(digits),
            Category::Real if repeats == 1 => text.extend(blanks.chain(digits)),
            _ => text.extend(digits.into_iter().chain(blanks)),
        }
        text.extend(separator);
        output::make_room(unit, text.len())?;
        unit.record.put(&text)
    }
}
