//! Encodes a module. Entities are numbered as they are met, so the bytes depend on nothing but the module.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use oxfort_sema::tree::{EntityId, IdMap, Module, Program, with_id_map};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::format::{Contents, Record, Sort};
use crate::{digest, identity};

#[derive(Default)]
struct Numbers(RefCell<IndexSet<EntityId, FxBuildHasher>>);

impl IdMap for Numbers {
    fn encode(&self, id: EntityId) -> Option<u32> {
        self.0.borrow_mut().insert_full(id).0.try_into().ok()
    }

    fn decode(&self, number: u32) -> Option<EntityId> {
        self.0.borrow().get_index(number as usize).copied()
    }
}

fn bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("the typed tree can be serialised")
}

pub fn encode(program: &Program, module: &Module) -> Vec<u8> {
    let numbers = Rc::new(Numbers::default());
    with_id_map(numbers.clone(), || {
        let number = |&symbol| numbers.encode(EntityId::Symbol(symbol)).expect("there are fewer entities than ids");
        let public = module.public.iter().map(|(name, symbol)| (name.as_str(), number(symbol))).collect();
        let module = bytes(module);
        let mut encoded = Vec::new();
        while let Some(entity) = numbers.decode(encoded.len() as u32) {
            let (sort, bytes) = match entity {
                EntityId::Symbol(id) => (Sort::Symbol, bytes(&program[id])),
                EntityId::Derived(id) => (Sort::Derived, bytes(&program[id])),
                EntityId::Interface(id) => (Sort::Interface, bytes(&program[id])),
                EntityId::Block(id) => (Sort::Block, bytes(&program[id])),
                EntityId::Scope(id) => (Sort::Scope, bytes(&program[id])),
            };
            let key = identity::key(program, entity).unwrap_or_default();
            let digest = if key.is_empty() { 0 } else { digest::of(program, entity) };
            encoded.push((sort, key, digest, bytes));
        }
        let records = encoded
            .iter()
            .map(|(sort, key, digest, bytes)| Record { sort: *sort, key, digest: *digest, bytes })
            .collect();
        Contents { module: &module, public, records }.to_bytes()
    })
}
