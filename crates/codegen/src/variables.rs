//! Where each variable of a function is.
//!
//! The values that `Let` and `Bind` give never change, so they stay in registers. Only one that is used where its
//! definition may not have run gets a slot in the frame, after the fact.

use inkwell::basic_block::BasicBlock;
use inkwell::values::InstructionValue;
use oxfort_ir::{Storage, Type, VarId, VarType};
use rustc_hash::FxHashMap;

use crate::llvm::{Emitter, Scalar, Value};
use crate::unit::Unit;

pub struct Variables<'a, 'c> {
    unit: &'a Unit<'a, 'c>,
    e: &'a Emitter<'a, 'c>,
    /// The address of each static variable, and the slot of each other one that has needed one.
    addresses: FxHashMap<VarId, Scalar<'c>>,
    /// The values that are sure to have been computed at the current position. A reference's value is its address.
    known: FxHashMap<VarId, Value<'c>>,
    /// Those of them that hold only in an open block, with the numbers of their definitions, in order.
    recent: Vec<(usize, VarId)>,
    /// How many definitions there have been.
    definitions: usize,
    /// How many there had been at the start of the innermost counted loop, which no jump enters.
    outside_loop: usize,
    /// The definitions that no slot holds yet.
    unsaved: FxHashMap<VarId, Definition<'c>>,
}

struct Definition<'c> {
    value: Value<'c>,
    block: BasicBlock<'c>,
    after: Option<InstructionValue<'c>>,
}

/// What is known at the start of a block or a loop.
pub struct Mark {
    definitions: usize,
    outside_loop: usize,
}

impl<'a, 'c> Variables<'a, 'c> {
    pub fn new(unit: &'a Unit<'a, 'c>, e: &'a Emitter<'a, 'c>) -> Variables<'a, 'c> {
        let (addresses, known, unsaved) = Default::default();
        Variables { unit, e, addresses, known, recent: Vec::new(), definitions: 0, outside_loop: 0, unsaved }
    }

    /// The type of what [`Variables::define`] takes.
    fn value_type(&self, var: VarId) -> Type {
        let var = &self.unit.module.vars[var];
        var.scalar().filter(|_| var.storage != Storage::Reference).unwrap_or(Type::Ptr)
    }

    /// Binds a reference parameter.
    pub fn define_for_good(&mut self, var: VarId, address: Scalar<'c>) {
        address.set_name(&self.unit.module.vars[var].name);
        self.known.insert(var, address.into());
    }

    /// Puts an automatic variable in storage that the function was given.
    pub fn place_at(&mut self, var: VarId, address: Scalar<'c>) {
        self.addresses.insert(var, address);
    }

    /// Records what an automatic scalar holds for the rest of the block.
    pub fn assume(&mut self, var: VarId, value: Value<'c>) {
        self.known.insert(var, value);
        self.recent.push((self.definitions, var));
        self.definitions += 1;
    }

    /// Gives a variable of `Let` its value, or one of `Bind` its address.
    pub fn define(&mut self, var: VarId, value: Value<'c>) {
        self.assume(var, value);
        if let Some(&slot) = self.addresses.get(&var) {
            self.e.store(self.value_type(var), slot, value, drop);
        } else {
            let block = self.e.current_block();
            self.unsaved.insert(var, Definition { value, block, after: block.get_last_instruction() });
        }
    }

    /// The value of an automatic scalar, if it is at hand.
    pub fn value(&self, var: VarId, ty: Type) -> Option<Value<'c>> {
        let declared = &self.unit.module.vars[var];
        self.known
            .get(&var)
            .copied()
            .filter(|_| declared.storage == Storage::Automatic && declared.scalar() == Some(ty))
    }

    pub fn address(&mut self, var: VarId) -> Scalar<'c> {
        if self.unit.module.vars[var].storage != Storage::Reference {
            return self.storage(var);
        }
        let known = self.known.get(&var).copied();
        known.unwrap_or_else(|| self.e.load(Type::Ptr, self.storage(var), drop)).scalar()
    }

    /// A slot where a debugger finds the variable from now on, and whether that holds only its address.
    pub fn home(&mut self, var: VarId) -> (Scalar<'c>, bool) {
        let storage = &self.unit.module.vars[var].storage;
        if *storage == Storage::Automatic || (*storage == Storage::Reference && !self.known.contains_key(&var)) {
            return (self.storage(var), *storage == Storage::Reference);
        }
        let slot = self.e.slot_for(Type::Ptr);
        self.e.store(Type::Ptr, slot, self.address(var).into(), drop);
        (slot, true)
    }

    fn storage(&mut self, id: VarId) -> Scalar<'c> {
        if let Some(&address) = self.addresses.get(&id) {
            return address;
        }
        let var = &self.unit.module.vars[id];
        let named = |slot: Scalar<'c>| {
            slot.set_name(&var.name);
            slot
        };
        let address = match (&var.storage, var.ty) {
            (Storage::Static(name, offset), _) => self.unit.variable(var, name, *offset),
            (Storage::Automatic, VarType::Bytes { size, align }) => named(self.e.slot(size, align)),
            _ => named(self.e.slot_for(self.value_type(id))),
        };
        self.addresses.insert(id, address);
        if let Some(definition) = self.unsaved.remove(&id) {
            self.save(id, address, &definition);
        }
        address
    }

    fn save(&self, var: VarId, slot: Scalar<'c>, definition: &Definition<'c>) {
        let builder = &self.e.builder;
        let (current, position) = (self.e.current_block(), builder.get_current_debug_location());
        match definition.after.map_or(definition.block.get_first_instruction(), |after| after.get_next_instruction()) {
            Some(next) => builder.position_before(&next),
            None => builder.position_at_end(definition.block),
        }
        self.e.store(self.value_type(var), slot, definition.value, drop);
        builder.position_at_end(current);
        position.into_iter().for_each(|position| builder.set_current_debug_location(position));
    }

    pub fn enter_block(&self) -> Mark {
        Mark { definitions: self.definitions, outside_loop: self.outside_loop }
    }

    pub fn enter_loop(&mut self) -> Mark {
        let mark = self.enter_block();
        self.outside_loop = self.definitions;
        mark
    }

    /// Forgets what was defined since `mark`.
    pub fn leave(&mut self, mark: Mark) {
        self.forget_from(mark.definitions);
        self.outside_loop = mark.outside_loop;
    }

    /// Forgets what a jump to the current position may have passed over.
    pub fn allow_jumps(&mut self) {
        self.forget_from(self.outside_loop);
    }

    fn forget_from(&mut self, first: usize) {
        while let Some((_, var)) = self.recent.pop_if(|(number, _)| *number >= first) {
            self.known.remove(&var);
        }
    }
}
