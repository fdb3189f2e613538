//! Scopes, modules and the bodies of procedures.

use std::collections::BTreeMap;

use super::{BlockId, Program, ScopeId, Stmt, SymbolId};
use indexmap::IndexMap;
use oxfort_source::{Name, Span};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    /// Empty for a construct, and for a unit that has no name. For a submodule, `ancestor@name`.
    pub name: Name,
    pub parent: Option<ScopeId>,
    /// Read from a module file. Such a scope lists no variables or blocks.
    #[serde(skip, default = "yes")]
    pub imported: bool,
    /// Its variables, dummies and results included. Each comes after those that its bounds and length depend on.
    #[serde(skip)]
    pub variables: Vec<SymbolId>,
    /// The COMMON blocks and equivalence sets that it declares.
    #[serde(skip)]
    pub blocks: Vec<BlockId>,
}

impl Scope {
    pub fn new(kind: ScopeKind, name: Name, parent: Option<ScopeId>) -> Scope {
        Scope { kind, name, parent, imported: false, variables: Vec::new(), blocks: Vec::new() }
    }
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    /// The parent of all program units. It owns the symbols of the external subprograms.
    Global,
    Program,
    Module,
    Submodule,
    BlockData,
    Subprogram,
    InterfaceBody,
    Block,
    /// Holds associate names, index names, or the dummies of a statement function. The construct binds them itself.
    Construct,
}

impl ScopeKind {
    /// The kind as a message names it.
    pub fn description(self) -> &'static str {
        match self {
            ScopeKind::Global => "a file",
            ScopeKind::Program => "a main program",
            ScopeKind::Module => "a module",
            ScopeKind::Submodule => "a submodule",
            ScopeKind::BlockData => "a block data program unit",
            ScopeKind::Subprogram => "a subprogram",
            ScopeKind::InterfaceBody => "an interface body",
            ScopeKind::Block => "a BLOCK construct",
            ScopeKind::Construct => "a construct",
        }
    }
}

impl Program {
    /// The first scope, which holds all others.
    pub fn global_scope(&self) -> ScopeId {
        ScopeId::from_u32(0)
    }

    /// A scope and those around it, nearest first.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The program unit, subprogram or interface body that a scope is, or is a construct of.
    pub fn unit_of(&self, scope: ScopeId) -> ScopeId {
        let is_unit = |&scope: &ScopeId| !matches!(self[scope].kind, ScopeKind::Block | ScopeKind::Construct);
        self.enclosing(scope).find(is_unit).unwrap_or(scope)
    }

    /// The module that a scope lies in; for a submodule, its ancestor.
    pub fn module_of(&self, scope: ScopeId) -> Option<ScopeId> {
        self.enclosing(scope).find(|&scope| self[scope].kind == ScopeKind::Module)
    }
}

/// The executable part of the main program or of a subprogram.
#[derive(Clone, Debug)]
pub struct Body {
    /// `None` for the main program.
    pub procedure: Option<SymbolId>,
    /// The procedures that ENTRY statements define. Where a function has entries, the results of all of them share
    /// their storage.
    pub entries: Vec<SymbolId>,
    pub scope: ScopeId,
    pub stmts: Vec<Stmt>,
    /// The first statement of the unit.
    pub span: Span,
    /// The END statement.
    pub end_span: Span,
}

/// What a module or a submodule offers to other program units.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Module {
    /// For a submodule, `ancestor@name`.
    pub name: Name,
    pub scope: ScopeId,
    /// What USE can reach, by local name. A module file stores these apart.
    #[serde(skip)]
    pub public: IndexMap<Name, SymbolId, FxBuildHasher>,
    /// What only submodules can reach. Empty unless the module can have submodules or has a parameterised type.
    pub private: IndexMap<Name, SymbolId, FxBuildHasher>,
    /// It is a submodule, or declares a separate module procedure.
    pub can_be_parent: bool,
    /// The modules of which `public` has every public name, with the same entity.
    pub contained: BTreeMap<Name, Edition>,
}

/// Tells apart the modules of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edition {
    ThisFile,
    /// With the checksum of its module file.
    Stored(u32),
}

impl Module {
    pub fn new(name: Name, scope: ScopeId) -> Module {
        let (public, private, contained) = Default::default();
        Module { name, scope, public, private, can_be_parent: false, contained }
    }
}
