//! Namelist input.

use std::cell::RefCell;

use super::designator::{self, Scalar, name_length};
use super::{Group, pointer};
use crate::foreign;
use crate::io::defined;
use crate::io::error::{Code, Result};
use crate::io::item::Category;
use crate::io::list::input::{Scanner, is_blank};
use crate::io::modes::Modes;
use crate::io::number::integer::Fault;
use crate::io::unit::Unit;

pub fn read(unit: &RefCell<Unit>, modes: &Modes, scanner: &mut Scanner, name: &[u8], group: &Group) -> Result {
    scanner.in_namelist = true;
    let mut reader = Reader { unit, modes, scanner, group };
    reader.find_group(name)?;
    while let Some(text) = reader.designator()? {
        let parts = designator::resolve(&group.objects, &text)?;
        reader.scanner.after_value = false;
        designator::for_each_scalar(&parts, 0, &mut |scalar| reader.value(scalar))?;
        if std::mem::take(&mut reader.scanner.repeats) > 0 && !reader.scanner.is_null() {
            let name = &parts[0].object.name;
            return Code::BadValue.fail(format!("Repeat count too large for namelist object {name}"));
        }
    }
    Ok(())
}

struct Reader<'a> {
    unit: &'a RefCell<Unit>,
    modes: &'a Modes,
    scanner: &'a mut Scanner,
    group: &'a Group,
}

impl Reader<'_> {
    /// Passes everything up to and including the group's name.
    fn find_group(&self, name: &[u8]) -> Result {
        let unit = &mut *self.unit.borrow_mut();
        let mut in_other_group = false;
        loop {
            let first = self.scanner.peek(unit)?;
            let record = &mut unit.record;
            record.position += 1;
            let (word, after) = record.rest().split_at(name_length(record.rest()));
            match first {
                b'&' | b'$' if word.eq_ignore_ascii_case(name) && after.first().is_none_or(|&c| ends_name(c)) => {
                    record.position += name.len();
                    return Ok(());
                }
                b'&' | b'$' => in_other_group = !word.is_empty() && !word.eq_ignore_ascii_case(b"end"),
                b'/' => in_other_group = false,
                b'\'' | b'"' if in_other_group => {
                    record.position += record.rest().iter().position(|&c| c == first).map_or(0, |end| end + 1);
                }
                _ => {}
            }
        }
    }

    /// Passes the next designator and its `=`, and gives it without blanks. None at the end of the group.
    fn designator(&self) -> Result<Option<Vec<u8>>> {
        let unit = &mut *self.unit.borrow_mut();
        while matches!(self.scanner.peek(unit)?, b',' | b';') {
            unit.record.position += 1;
        }
        match unit.record.rest() {
            [b'/', ..] => return Ok(None),
            [b'&' | b'$', rest @ ..] => {
                let word = &rest[..name_length(rest)];
                if word.is_empty() || word.eq_ignore_ascii_case(b"end") {
                    return Ok(None);
                }
                return Code::BadValue.fail("namelist not terminated with / or &end");
            }
            [b'=', ..] => return Code::BadValue.fail("namelist read: misplaced = sign"),
            _ => {}
        }
        let (mut text, mut in_parentheses) = (Vec::new(), false);
        loop {
            let position = unit.record.position;
            let character = self.scanner.peek(unit)?;
            let after_blank = position != unit.record.position && !text.is_empty();
            let joins = matches!(character, b'(' | b'%' | b'=') || text.last() == Some(&b'%');
            if !in_parentheses && (ends_name(character) || (after_blank && !joins)) {
                let name = designator::resolve(&self.group.objects, &text)?[0].object.name.clone();
                return Code::BadValue.fail(format!("Equal sign must follow namelist object name {name}"));
            }
            unit.record.position += 1;
            match character {
                b'=' => return Ok(Some(text)),
                b'(' | b')' => in_parentheses = character == b'(',
                _ => {}
            }
            text.push(character);
        }
    }

    /// Whether `text` starts with a designator rather than with a value for a variable of this category.
    fn is_designator(&self, text: &[u8], category: Category) -> bool {
        let (word, after) = text.split_at(name_length(text));
        if !word.first().is_some_and(u8::is_ascii_alphabetic) {
            return false;
        }
        let is_member = || designator::find(&self.group.objects, word).is_some();
        let could_be_value = || match category {
            Category::Logical => matches!(word[0], b't' | b'T' | b'f' | b'F'),
            Category::Real => {
                ["inf", "infinity", "nan"].iter().any(|value| word.eq_ignore_ascii_case(value.as_bytes()))
            }
            _ => category == Category::Derived,
        };
        match after.iter().find(|&&c| !is_blank(c)) {
            Some(b'=' | b'%') => true,
            Some(b'(') => is_member() || !could_be_value(),
            None | Some(b'!') if could_be_value() => is_member() && word.len() > 1,
            _ => !could_be_value(),
        }
    }

    /// Reads the next value, and says whether there was one.
    fn value(&mut self, Scalar { object, address, bytes }: Scalar) -> Result<bool> {
        let mut unit = self.unit.borrow_mut();
        let complain = |what| Code::BadValue.fail(format!("{what} for namelist object {}", object.name));
        if self.scanner.repeats == 0 {
            let first = self.scanner.peek_value(&mut unit, self.modes)?;
            if matches!(first, b'/' | b'&' | b'$') || self.is_designator(unit.record.rest(), object.ty.category) {
                return Ok(false);
            }
            if let Some(procedure) = object.defined {
                drop(unit);
                self.scanner.after_value = true;
                // SAFETY: the address is that of an element of the object, whose type the procedure takes.
                unsafe { defined::formatted(self.unit, self.modes, procedure, pointer(address), b"NAMELIST", &[]) }?;
                return Ok(true);
            }
            if !self.scanner.scan(&mut unit, self.modes, object.ty.category)? {
                return complain("Bad data");
            }
        }
        // SAFETY: the designator lies within the object's bounds, which were checked.
        match self.scanner.assign(unsafe { foreign::slice_mut(pointer(address), bytes) }, object.ty, self.modes) {
            Ok(()) => Ok(true),
            Err(Fault::Syntax) => complain("Bad data"),
            Err(Fault::Overflow) => complain("Integer overflow"),
        }
    }
}

fn ends_name(character: u8) -> bool {
    is_blank(character) || matches!(character, b',' | b';' | b'/' | b'!')
}
