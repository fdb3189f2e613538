//! A summary of an entity, by which two files that hold it can be seen to disagree, as they do when one is stale.

use std::hash::{Hash, Hasher};

use oxfort_sema::tree::{EntityId, Object, Program, SymbolKind};
use rustc_hash::FxHasher;

/// It covers what compiled code depends on, and nothing that a user of the entity can change.
pub fn of(program: &Program, entity: EntityId) -> u32 {
    let hasher = &mut FxHasher::default();
    match entity {
        EntityId::Symbol(id) => match &program[id].kind {
            SymbolKind::Constant(constant) => constant.value.hash(hasher),
            SymbolKind::Variable(variable) => object(program, &variable.object, hasher),
            SymbolKind::Procedure(procedure) if program[procedure.interface].is_explicit => {
                let interface = &program[procedure.interface];
                for &argument in interface.dummies.iter().flatten().chain(&interface.result) {
                    object(program, program.object(argument), hasher);
                }
            }
            _ => {}
        },
        EntityId::Derived(id) => {
            for component in &program[id].components {
                (&component.name, component.offset).hash(hasher);
                object(program, &component.object, hasher);
            }
            program[id].bindings.iter().for_each(|binding| binding.name.hash(hasher));
        }
        _ => {}
    }
    hasher.finish() as u32
}

fn object(program: &Program, object: &Object, hasher: &mut FxHasher) {
    let name = object.ty.derived().map(|id| &program[id].name);
    (object.ty.class(), object.ty.kind(), name, object.ty.is_polymorphic()).hash(hasher);
    (object.array.shape().extents(), object.constant_len(), object.is_pointer(), object.is_allocatable()).hash(hasher);
}
