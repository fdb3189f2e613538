//! What one scope knows of names.

use indexmap::IndexMap;
use oxfort_source::{Name, Span};
use oxfort_syntax::ast;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::implicit::Implicit;
use crate::modules::Uses;
use crate::storage::Common;
use crate::tree::{ScopeId, SymbolId};

/// A map that keeps the order of declaration.
pub type Ordered<T> = IndexMap<Name, T, FxBuildHasher>;

/// A specific procedure, with the place where the scope lists it.
pub type Listed = (SymbolId, Option<Span>);

#[derive(Clone, Default)]
pub struct Table<'a> {
    pub names: Ordered<SymbolId>,
    /// Apart from the other names, since a generic may share its name with a procedure or a type.
    pub generics: Ordered<SymbolId>,
    /// The generics that are still to check, each with the specifics that are not its host's.
    pub specifics: Vec<(SymbolId, Vec<Listed>)>,
    pub uses: Uses,
    /// The names that USE association has given, with their generics merged, and the intrinsics that were called.
    pub used: FxHashMap<Name, SymbolId>,
    /// The names of the unit itself and of its entries, where no host has them.
    pub own: Vec<SymbolId>,
    pub imports: Imports,
    pub implicit: Implicit<'a>,
    pub access: Ordered<(ast::Access, Span)>,
    pub default_access: Option<ast::Access>,
    /// Blank common has the empty name.
    pub commons: Ordered<Common<'a>>,
    /// Where each variable is first in an EQUIVALENCE statement.
    pub equivalences: FxHashMap<SymbolId, Span>,
    /// A SAVE statement has no list.
    pub saves_all: bool,
    /// The interface bodies, with their scopes.
    pub interface_bodies: Vec<(ScopeId, &'a ast::Subprogram)>,
    /// The subprograms after CONTAINS, with their scopes.
    pub subprograms: Vec<(ScopeId, &'a ast::Subprogram)>,
    /// In a subprogram or an interface body, its procedure.
    pub procedure: Option<SymbolId>,
    pub entries: Vec<SymbolId>,
    /// The dummies of the ENTRY statements that the execution part has not yet come to.
    pub awaited: Vec<SymbolId>,
    pub is_pure: bool,
    pub is_non_recursive: bool,
    /// Its own specification part has been resolved.
    pub is_specified: bool,
    /// A module could not be read, so a name that is not found may well be declared.
    pub is_incomplete: bool,
}

/// Which of its host's names a scope can reach.
#[derive(Clone, Default)]
pub enum Imports {
    #[default]
    All,
    Only(Vec<Name>),
}

impl Imports {
    pub fn admits(&self, name: &Name) -> bool {
        match self {
            Imports::All => true,
            Imports::Only(names) => names.contains(name),
        }
    }
}
