//! Storage association and static initial values.

use super::{Expr, Object, ScopeId, SymbolId};
use oxfort_source::Name;
use serde::{Deserialize, Serialize};

/// Bytes that several variables share. Each member has [`Storage::Block`](super::Storage::Block).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StorageBlock {
    pub kind: BlockKind,
    pub scope: ScopeId,
    pub size: u64,
    pub align: u64,
    /// In the order of the COMMON statements, then what EQUIVALENCE adds.
    pub members: Vec<SymbolId>,
    /// Empty where the scope is imported.
    #[serde(skip)]
    pub init: Initializer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlockKind {
    /// One scope's view of a COMMON block. Blocks with one link name are the same storage, as large as the largest,
    /// with the initial values of all. Blank common has an empty name.
    Common { name: Name, link_name: String },
    /// Equivalenced variables that are saved. There is a link name where they belong to a module.
    Static { link_name: Option<String> },
    /// Equivalenced variables that live while their scope is active.
    Local,
}

/// The initial bytes of static storage. What no run covers is zero, which is also a disassociated pointer and an
/// unallocated allocatable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Initializer {
    /// Sorted by offset, and never overlapping.
    pub runs: Vec<Run>,
}

/// A pattern, repeated with no gaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub offset: u64,
    pub repeat: u64,
    pub data: RunData,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RunData {
    /// In the target's byte order.
    Bytes(Vec<u8>),
    /// A pointer, laid out as `pointer` says, that is associated with `target`: a procedure, or a designator of
    /// static storage with constant subscripts. It is never repeated.
    Pointer { pointer: Box<Object>, target: Box<Expr> },
}
