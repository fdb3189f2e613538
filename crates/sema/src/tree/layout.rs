//! Sizes and alignments, as gfortran lays data out on a 64-bit target.
//!
//! | pointer or allocatable | what is stored |
//! |---|---|
//! | scalar, or procedure | the address |
//! | array | a descriptor of 40 + 24 * rank bytes |
//! | `class(t)` | the address or descriptor, then the address of the dynamic type's table |
//! | `class(*)` | the same, then the 8-byte length that a character value has |
//! | coarray | the same, then the 8-byte lower and upper cobound of each codimension, which gfortran keeps elsewhere |
//!
//! The deferred length of a character component is at its [`Component::len_offset`](super::Component::len_offset).

use super::{DerivedId, Object, Program, Traits, Type};
use serde::{Deserialize, Serialize};

/// The greatest rank of an array.
pub const MAX_RANK: usize = 15;

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

impl Layout {
    pub const EMPTY: Layout = Layout { size: 0, align: 1 };
    pub const ADDRESS: Layout = Layout { size: 8, align: 8 };

    pub fn descriptor(rank: usize) -> Layout {
        Layout { size: 40 + 24 * rank as u64, align: 8 }
    }

    /// Appends a field at its alignment, and gives its offset.
    pub fn push(&mut self, field: Layout) -> u64 {
        let offset = self.size.checked_next_multiple_of(field.align).unwrap_or(u64::MAX);
        self.size = offset.saturating_add(field.size);
        self.align = self.align.max(field.align);
        offset
    }
}

impl Program {
    /// Places the components as C would, and finds the type's traits. One that is too big gets the greatest size.
    pub fn lay_out(&mut self, id: DerivedId) {
        let mut components = std::mem::take(&mut self[id].components);
        let (mut layout, mut traits) = (Layout::EMPTY, Traits::empty());
        traits.set(Traits::FINAL, !self[id].finals.is_empty());
        for component in &mut components {
            let object = &component.object;
            component.offset = layout.push(self.object_layout(object).unwrap_or(Layout { size: u64::MAX, align: 1 }));
            let own = [
                (Traits::POINTER, object.is_pointer()),
                (Traits::ALLOCATABLE, object.is_allocatable()),
                (Traits::COARRAY, object.corank() > 0),
                (Traits::INITIALIZED, component.init.is_some()),
                (Traits::LENGTHS, component.is_parameter()),
            ];
            traits.extend(own.into_iter().filter(|(_, holds)| *holds).map(|(flag, _)| flag));
            if !component.declared().is_indirect() {
                traits |= self.traits(object.ty);
            }
        }
        for component in components.iter_mut().filter(|component| component.object.has_deferred_len()) {
            component.len_offset = Some(layout.push(Layout::ADDRESS));
        }
        layout.push(Layout { size: 0, align: layout.align });
        let derived = &mut self[id];
        (derived.components, derived.layout, derived.traits) = (components, layout, traits);
    }

    /// The layout of one value of the declared type; for a character type, of one character.
    pub fn type_layout(&self, ty: Type) -> Layout {
        let real = |kind: u8| if kind == 10 { 16 } else { u64::from(kind) };
        match ty {
            Type::Integer(k) | Type::Logical(k) | Type::Character(k) => Layout { size: k.into(), align: k.into() },
            Type::Real(kind) => Layout { size: real(kind), align: real(kind) },
            Type::Complex(kind) => Layout { size: 2 * real(kind), align: real(kind) },
            Type::Enum(_) => self.type_layout(Type::ORDINAL),
            Type::Derived(id) | Type::Class(id) => self[id].layout,
            Type::Procedure(_) | Type::Null => Layout::ADDRESS,
            Type::Unlimited | Type::Assumed | Type::Boz | Type::Hollerith => Layout::EMPTY,
        }
    }

    /// The layout of one element, unless its length is not constant.
    pub fn element_layout(&self, object: &Object) -> Option<Layout> {
        let Layout { size, align } = self.type_layout(object.ty);
        let len = object.len.as_ref().map_or(Some(1), |len| len.constant())?;
        Some(Layout { size: size.checked_mul(len as u64)?, align })
    }

    /// The layout of what is stored for an object, unless its size is not constant.
    pub fn object_layout(&self, object: &Object) -> Option<Layout> {
        if object.is_indirect() {
            let data = if object.array.is_scalar() { Layout::ADDRESS } else { Layout::descriptor(object.rank()) };
            let extra = match object.ty {
                Type::Class(_) => 8,
                Type::Unlimited => 16,
                _ => 0,
            };
            return Some(Layout { size: data.size + extra + 16 * object.corank() as u64, align: 8 });
        }
        let Layout { size, align } = self.element_layout(object)?;
        // Even an empty array has one element's room for its LEN parameters.
        let count = object.array.shape().size()?.max(self.has_lengths(object.ty).into());
        Some(Layout { size: size.checked_mul(count as u64)?, align })
    }
}
