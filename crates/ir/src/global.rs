//! Static storage and its initial contents.

use crate::{Linkage, Symbol, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub symbol: Symbol,
    pub linkage: Linkage,
    pub space: Space,
    pub constant: bool,
    pub size: u64,
    pub align: u64,
    /// In rising order of offset, without overlap. The rest is zero.
    pub pieces: Vec<Piece>,
}

/// The memory that a global is in. Only `offload` puts any outside the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Host,
    Device,
    /// Each block of a GPU's threads has a copy, with no initial value.
    Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub offset: u64,
    /// How many times the content stands there in a row.
    pub repeat: u64,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Bytes(Box<[u8]>),
    /// The address of a global or a function, plus an offset.
    Address(Symbol, i64),
}

impl Content {
    pub fn size(&self) -> u64 {
        match self {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Address(..) => Type::Ptr.size(),
        }
    }
}
