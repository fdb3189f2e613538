//! The typed tree: a translation unit with its meaning made explicit.
//!
//! Conversions, specific procedures, argument association, storage association and layout are all settled here. The
//! tree holds no temporaries, and a tree that came without errors is valid.

pub mod acc;
mod call;
mod derived;
mod expr;
mod ids;
pub mod io;
mod layout;
mod object;
mod parameters;
mod reference;
mod scope;
mod stmt;
mod storage;
mod symbol;
mod types;
mod walk;

pub use call::*;
pub use derived::*;
pub use expr::*;
pub use ids::*;
pub use layout::*;
pub use object::*;
pub use parameters::*;
pub use reference::*;
pub use scope::*;
pub use stmt::*;
pub use storage::*;
pub use symbol::*;
pub use types::*;
pub use walk::*;

use cranelift_entity::PrimaryMap;
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

/// One source file, with the entities that it takes from module files. Index it with any of the ids.
#[derive(Debug, Default)]
pub struct Program {
    pub symbols: PrimaryMap<SymbolId, Symbol>,
    pub types: PrimaryMap<DerivedId, DerivedType>,
    pub interfaces: PrimaryMap<InterfaceId, Interface>,
    pub blocks: PrimaryMap<BlockId, StorageBlock>,
    pub scopes: PrimaryMap<ScopeId, Scope>,
    /// The main program and every subprogram defined in this file. A host comes before its internal procedures.
    pub bodies: Vec<Body>,
    /// The modules and submodules defined in this file, in order.
    pub modules: Vec<Module>,
    /// The locals, dummies and results that an internal procedure refers to.
    pub captured: rustc_hash::FxHashSet<SymbolId>,
    /// The initial values of the static variables that [hold LEN parameters](Program::holds_lengths).
    pub late_values: rustc_hash::FxHashMap<SymbolId, Expr>,
    /// Each place that names something. Filled only on request.
    pub references: Vec<Reference>,
    /// Filled together with those.
    pub accesses: Vec<Access>,
    /// The names that each scope has itself or by USE. Filled only on request.
    pub visible: Vec<(ScopeId, oxfort_source::Name, SymbolId)>,
    /// What the OpenACC `declare` directives of each scope in this file list.
    pub declares: BTreeMap<ScopeId, Vec<acc::DataItem>>,
    /// What this file's `routine` directives say of external procedures, which need no declaration.
    pub external_routines: BTreeMap<oxfort_source::Name, acc::Routine>,
    /// A region clears data whose values the host may still need, which is harmless only in separate memory.
    pub counts_on_copies: bool,
}

macro_rules! index_by {
    ($($id:ty => $field:ident: $entity:ty),*) => {$(
        impl Index<$id> for Program {
            type Output = $entity;

            fn index(&self, id: $id) -> &$entity {
                &self.$field[id]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $entity {
                &mut self.$field[id]
            }
        }
    )*};
}

index_by!(
    SymbolId => symbols: Symbol,
    DerivedId => types: DerivedType,
    InterfaceId => interfaces: Interface,
    BlockId => blocks: StorageBlock,
    ScopeId => scopes: Scope
);
