//! What debuggers and the checking device are told of variables and functions. None of it changes what a program does.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::{Expr, Place, Symbol, Variables};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Descriptions {
    /// Types name each other by their positions here.
    pub types: Vec<Description>,
    /// The name that each function has in the source.
    pub functions: BTreeMap<Symbol, SmolStr>,
    /// By [`designator_key`], spellings such as `mesh%cells()%mass`, where `()` stands for the last subscripts.
    pub designators: BTreeMap<SmolStr, SmolStr>,
}

/// The name of the variable that a place is reached from, and what tells the place from the others on a line of the
/// source. Both stay the same in copies of the variable.
pub fn designator_key<'a>(vars: &'a Variables, line: u32, mut place: &Place) -> (&'a str, SmolStr) {
    let mut offsets = vec![0];
    let root = loop {
        place = match place {
            Place::Var(var) => break vars[*var].name.as_str(),
            Place::Element(array, _) => array,
            Place::Field(whole, offset) => {
                offsets[0] += offset;
                whole
            }
            Place::Owned(holder) => {
                offsets.insert(0, 0);
                holder
            }
            Place::Pointee(address) | Place::Deref(address) => match &**address {
                Expr::Address(inner) => inner,
                Expr::Load(_, holder) => {
                    offsets.insert(0, 0);
                    holder
                }
                _ => break "",
            },
        };
    };
    (root, format!("{line} {root} {offsets:?}").into())
}

/// How to show an object, given its address. That is all that it depends on, so it stays true in a copy of the variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Description {
    Basic {
        name: SmolStr,
        encoding: Encoding,
        size: u64,
    },
    /// With no target, a bare address.
    Pointer(Option<u32>),
    /// The characters are at the object's address, unless `data` gives another.
    Text {
        data: Option<Quantity>,
        length: Quantity,
    },
    /// Likewise for the elements. Where `data` is null there are none.
    Array {
        element: u32,
        data: Option<Quantity>,
        axes: Vec<Axis>,
    },
    Structure {
        name: SmolStr,
        size: u64,
        members: Vec<Member>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Signed,
    Real,
    Complex,
    Logical,
}

/// An 8-byte number or address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Constant(i64),
    /// From the object's address, add each offset in turn and load what is there.
    Stored(Vec<i64>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub lower: Quantity,
    /// `None` in the last dimension of an assumed-size array.
    pub upper: Option<Quantity>,
    /// The factors of the bytes between elements; none if the array is contiguous.
    pub stride: Vec<Quantity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: SmolStr,
    pub offset: u64,
    pub ty: u32,
}

impl Description {
    /// The types that this one names.
    pub fn parts(&self) -> Vec<u32> {
        match self {
            Description::Basic { .. } | Description::Text { .. } => Vec::new(),
            Description::Pointer(target) => target.iter().copied().collect(),
            Description::Array { element, .. } => vec![*element],
            Description::Structure { members, .. } => members.iter().map(|member| member.ty).collect(),
        }
    }
}
