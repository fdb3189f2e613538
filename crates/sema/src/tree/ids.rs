//! Typed indices into the arenas of a [`Program`](super::Program).
//!
//! An id means something only within one program, so it is serialised through the [`IdMap`] that is in force.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::cell::RefCell;
use std::rc::Rc;

/// Any id that a module file can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntityId {
    Symbol(SymbolId),
    Derived(DerivedId),
    Interface(InterfaceId),
    Block(BlockId),
    Scope(ScopeId),
}

/// Translates between a program's ids and the numbers in a module file.
pub trait IdMap {
    fn encode(&self, id: EntityId) -> Option<u32>;
    fn decode(&self, number: u32) -> Option<EntityId>;
}

thread_local! {
    static ID_MAP: RefCell<Option<Rc<dyn IdMap>>> = const { RefCell::new(None) };
}

/// Runs `work` with every id that it serialises or deserialises passed through `map`.
pub fn with_id_map<T>(map: Rc<dyn IdMap>, work: impl FnOnce() -> T) -> T {
    let outer = ID_MAP.replace(Some(map));
    let result = work();
    ID_MAP.set(outer);
    result
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident => $variant:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let number = ID_MAP.with_borrow(|map| map.as_ref()?.encode(EntityId::$variant(*self)));
                serializer.serialize_u32(number.ok_or_else(|| ser::Error::custom("an id has no number"))?)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = u32::deserialize(deserializer)?;
                match ID_MAP.with_borrow(|map| map.as_ref()?.decode(number)) {
                    Some(EntityId::$variant(id)) => Ok(id),
                    _ => Err(de::Error::custom("a number names no entity")),
                }
            }
        }
    )*};
}

ids!(
    /// A named entity.
    SymbolId => Symbol,
    /// A derived type. Compare with [`Program::same_derived`](super::Program::same_derived).
    DerivedId => Derived,
    /// The characteristics of a procedure.
    InterfaceId => Interface,
    /// A COMMON block or a set of equivalenced variables.
    BlockId => Block,
    /// A scoping unit or a construct that has entities of its own.
    ScopeId => Scope
);

/// A construct that EXIT or CYCLE can name. Unique within a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstructId(pub u32);

/// A statement label. Unique within a [`Body`](super::Body).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Label(pub u32);
