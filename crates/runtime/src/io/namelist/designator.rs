//! The designators of namelist input, and the scalars that they stand for.

use super::{Dimension, Object, address, size};
use crate::io::error::{Code, Result};
use crate::io::item::Category;

/// Some elements of an object, or a substring of each.
pub struct Part<'a> {
    pub object: &'a Object,
    /// The offset of the first, from where the object's own offset counts.
    offset: usize,
    dimensions: Vec<Dimension>,
    /// How many elements at the start are left out.
    skipped: i64,
    bytes: usize,
}

/// A value's place.
pub struct Scalar<'a> {
    pub object: &'a Object,
    pub address: usize,
    pub bytes: usize,
}

impl<'a> Part<'a> {
    fn whole(object: &'a Object) -> Self {
        Self { object, offset: object.offset, dimensions: object.dimensions.clone(), skipped: 0, bytes: object.bytes }
    }
}

pub fn find<'a>(objects: &'a [Object], name: &[u8]) -> Option<&'a Object> {
    objects.iter().find(|object| object.name.as_bytes().eq_ignore_ascii_case(name))
}

pub fn name_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&c| c.is_ascii_alphanumeric() || c == b'_').count()
}

pub fn unmatched<T>(name: &[u8]) -> Result<T> {
    let name = String::from_utf8_lossy(name).to_lowercase();
    Code::BadValue.fail(format!("Cannot match namelist object name {name}"))
}

/// Resolves a designator, from which the blanks have been removed.
pub fn resolve<'a>(mut objects: &'a [Object], text: &[u8]) -> Result<Vec<Part<'a>>> {
    let mut parts = Vec::<Part>::new();
    let mut pieces = text.split(|&c| c == b'%').peekable();
    while let Some(piece) = pieces.next() {
        let (name, qualifiers) = piece.split_at(name_length(piece));
        let Some(object) = find(objects, name) else {
            return match parts.last() {
                Some(parent) if parent.object.ty.category != Category::Derived => {
                    Code::BadValue.fail(format!("Attempt to get derived component for {}", parent.object.name))
                }
                Some(_) => unmatched(&[b"%", name].concat()),
                None => unmatched(piece),
            };
        };
        // As in other compilers, values may run on from an array element into the elements after it.
        let runs_on = pieces.peek().is_none() && parts.iter().all(|part| part.dimensions.is_empty());
        let part = qualify(object, &String::from_utf8_lossy(qualifiers), runs_on);
        parts
            .push(part.or_else(|fault| Code::BadValue.fail(format!("{fault} for namelist variable {}", object.name)))?);
        objects = &object.components;
    }
    if let Some(second) = parts.iter().filter(|part| !part.dimensions.is_empty()).nth(1) {
        let name = &second.object.name;
        return Code::BadValue.fail(format!("Multiple sub-objects with non-zero rank in namelist object {name}"));
    }
    Ok(parts)
}

fn qualify<'a>(object: &'a Object, mut text: &str, runs_on: bool) -> std::result::Result<Part<'a>, String> {
    let mut part = Part::whole(object);
    let mut next_list = || {
        let (list, rest) = text.strip_prefix('(')?.split_once(')')?;
        text = rest;
        Some(list)
    };
    if !object.dimensions.is_empty()
        && let Some(list) = next_list()
    {
        subscript(&mut part, list, runs_on)?;
    }
    if object.ty.category == Category::Character
        && let Some(range) = next_list()
    {
        let kind = usize::from(object.ty.kind);
        let characters = Dimension { lower: 1, extent: (object.bytes / kind) as i64, stride: kind as isize };
        if range.matches(':').count() != 1 {
            return Err("Bad substring qualifier".into());
        }
        let (first, selected) = triplet(range, characters).map_err(|_| "Substring out of range")?;
        part.offset = part.offset.wrapping_add(first as usize * kind);
        part.bytes = selected.extent as usize * kind;
    }
    if text.is_empty() { Ok(part) } else { Err("Bad qualifier".into()) }
}

fn subscript(part: &mut Part, list: &str, runs_on: bool) -> std::result::Result<(), String> {
    let declared = &part.object.dimensions;
    if list.split([',', ';']).count() != declared.len() {
        return Err("Bad number of index fields".into());
    }
    let (mut selected, mut offset, mut element, mut step) = (Vec::new(), part.offset, 0, 1);
    for (index, (text, &dimension)) in list.split([',', ';']).zip(declared).enumerate() {
        let (first, range) = triplet(text, dimension).map_err(|fault| fault.replace('#', &(index + 1).to_string()))?;
        offset = offset.wrapping_add_signed(first as isize * dimension.stride);
        element += first * step;
        step *= dimension.extent;
        if text.contains(':') {
            selected.push(range);
        }
    }
    if runs_on && selected.is_empty() {
        part.skipped = element;
    } else {
        (part.offset, part.dimensions) = (offset, selected);
    }
    Ok(())
}

/// How far the first selected element is from the dimension's first, and the selection.
fn triplet(text: &str, dimension: Dimension) -> std::result::Result<(i64, Dimension), &'static str> {
    let upper = dimension.lower + dimension.extent - 1;
    let number = |text: &str, default| match text {
        "" => Ok(default),
        _ => text.parse::<i64>().map_err(|_| "Bad character in index"),
    };
    let (first, last, stride) = match text.split(':').collect::<Vec<_>>()[..] {
        [""] | [_, _, ""] => return Err("Null index field"),
        [index] => (number(index, 0)?, number(index, 0)?, 1),
        [first, last] => (number(first, dimension.lower)?, number(last, upper)?, 1),
        [first, last, stride] => (number(first, dimension.lower)?, number(last, upper)?, number(stride, 1)?),
        _ => return Err("Bad index triplet"),
    };
    if ![first, last].iter().all(|index| (dimension.lower..=upper).contains(index)) {
        return Err("Index # out of range");
    }
    if stride == 0 || (last - first).signum() * stride.signum() < 0 {
        return Err("Bad range in index #");
    }
    let extent = (last - first) / stride + 1;
    Ok((
        first - dimension.lower,
        Dimension { lower: 1, extent, stride: dimension.stride.wrapping_mul(stride as isize) },
    ))
}

/// Calls `visit` on each scalar of intrinsic type, or with defined input, in order, for as long as it says to go on.
pub fn for_each_scalar<'a>(
    parts: &[Part<'a>],
    parent: usize,
    visit: &mut impl FnMut(Scalar<'a>) -> Result<bool>,
) -> Result<bool> {
    let Some((part @ &Part { object, bytes, .. }, inner)) = parts.split_first() else { return Ok(true) };
    for element in part.skipped..size(&part.dimensions) {
        let address = address(parent.wrapping_add(part.offset), &part.dimensions, element);
        let mut goes_on = true;
        if !inner.is_empty() {
            goes_on = for_each_scalar(inner, address, visit)?;
        } else if object.ty.category != Category::Derived || object.defined.is_some() {
            goes_on = visit(Scalar { object, address, bytes })?;
        } else {
            for component in &object.components {
                goes_on = goes_on && for_each_scalar(&[Part::whole(component)], address, visit)?;
            }
        }
        if !goes_on {
            return Ok(false);
        }
    }
    Ok(true)
}
