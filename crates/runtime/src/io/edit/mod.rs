//! Transfer under an explicit format (F2023 13.4 to 13.9).

mod cache;
mod control;
mod input;
mod output;

pub use cache::FormatCache;
pub use control::Control;

use oxfort_io_common::format::Data;

use super::error::Result;
use super::item::{Category, Type};
use super::transfer::State;
use super::unit::Unit;

/// Reads one value that is not complex.
#[inline]
pub fn read(control: &mut Control, unit: &mut Unit, state: &mut State, variable: &mut [u8], ty: Type) -> Result {
    input::read(control.descriptor_for(unit, state, ty)?, unit, state, variable, ty)
}

/// Writes one value that is not complex.
#[inline]
pub fn write(control: &mut Control, unit: &mut Unit, state: &mut State, value: &[u8], ty: Type) -> Result {
    output::write(control.descriptor_for(unit, state, ty)?, &mut unit.record, &state.modes, value, ty)
}

/// The types that `data` edits, unless `category` is among them. As in FORTRAN 66, A takes any intrinsic type.
#[inline]
fn expected_instead(data: &Data, category: Category) -> Option<&'static str> {
    use Category::*;
    match (data, category) {
        (Data::Derived { .. }, Derived) | (Data::Real(_), Real) | (Data::Integer { .. }, Integer) => None,
        (Data::Derived { .. }, _) => Some("CLASS or DERIVED"),
        (Data::Real(_), _) => Some("REAL"),
        (Data::Integer { radix: 10, .. }, _) | (Data::Integer { .. }, Derived) => Some("INTEGER"),
        (Data::Logical { .. }, Real | Character | Derived) => Some("LOGICAL"),
        (Data::Trimmed, Integer | Real | Logical | Derived) | (Data::Character { .. }, Derived) => Some("CHARACTER"),
        (Data::General { .. }, Derived) => Some("an intrinsic type"),
        _ => None,
    }
}
