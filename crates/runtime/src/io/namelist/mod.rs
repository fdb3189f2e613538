//! Namelist transfer (F2023 13.11).

mod designator;
pub mod input;
pub mod output;

use super::defined::Procedure;
use super::item::Type;

#[derive(Default)]
pub struct Group {
    pub objects: Vec<Object>,
}

/// A member of the group, or a component of one.
pub struct Object {
    /// In lower case.
    pub name: String,
    /// Where the first element is: an address for a member, and an offset in its parent for a component.
    pub offset: usize,
    pub ty: Type,
    /// The size of an element.
    pub bytes: usize,
    pub dimensions: Vec<Dimension>,
    pub components: Vec<Object>,
    /// What transfers each element, in place of its components.
    pub defined: Option<Procedure>,
}

#[derive(Clone, Copy)]
pub struct Dimension {
    pub lower: i64,
    pub extent: i64,
    /// In bytes.
    pub stride: isize,
}

impl Group {
    /// The list that an object at this depth of nesting belongs to, which is the latest one there.
    pub fn list_at(&mut self, depth: u32) -> Option<&mut Vec<Object>> {
        (0..depth).try_fold(&mut self.objects, |list, _| Some(&mut list.last_mut()?.components))
    }
}

fn size(dimensions: &[Dimension]) -> i64 {
    dimensions.iter().map(|dimension| dimension.extent.max(0)).product()
}

/// How far the element with this number in array element order is from the first one along each dimension.
fn steps(dimensions: &[Dimension], mut element: i64) -> impl Iterator<Item = (&Dimension, i64)> {
    dimensions.iter().map(move |dimension| {
        let step = element % dimension.extent;
        element /= dimension.extent;
        (dimension, step)
    })
}

/// The address of an element of an array whose first is at `first`.
fn address(first: usize, dimensions: &[Dimension], element: i64) -> usize {
    steps(dimensions, element)
        .fold(first, |at, (dimension, step)| at.wrapping_add_signed(step as isize * dimension.stride))
}

fn pointer(address: usize) -> *mut u8 {
    std::ptr::with_exposed_provenance_mut(address)
}
