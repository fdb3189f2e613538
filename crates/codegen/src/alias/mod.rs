//! Tells LLVM which accesses cannot overlap.
//!
//! What the IR says of aliasing holds between the names of one function at one time: inlining and MOVE_ALLOC both
//! give old storage a new name. So it is stated with alias scopes that last for one run of a loop nest.

mod origin;
mod parallel;
mod read_only;
mod scopes;

use inkwell::context::Context;
use inkwell::values::{InstructionValue, MetadataValue};
use oxfort_ir::{Alias, Function, Place, Stmt, Type};

use self::origin::Origins;
use self::parallel::Parallel;
use self::read_only::ReadOnly;
use self::scopes::Scopes;
use crate::llvm::{self, Emitter};
use crate::unit::Unit;

pub struct Aliasing<'a, 'c> {
    unit: &'a Unit<'a, 'c>,
    origins: Origins<'a>,
    read_only: ReadOnly,
    scopes: Option<Scopes<'c>>,
    /// The enclosing loops whose iterations are independent.
    parallel: Vec<Parallel<'c>>,
}

/// What entering a loop started.
pub struct Nest<'c> {
    has_scopes: bool,
    /// Holds the accesses that cannot conflict between the loop's iterations.
    pub access_group: Option<MetadataValue<'c>>,
}

/// What LLVM is told of one access.
pub struct Marks<'c> {
    context: &'c Context,
    is_volatile: bool,
    is_invariant: bool,
    scope: Option<MetadataValue<'c>>,
    disjoint: Option<MetadataValue<'c>>,
    groups: Option<MetadataValue<'c>>,
}

impl<'a, 'c> Aliasing<'a, 'c> {
    pub fn new(unit: &'a Unit<'a, 'c>, function: &'a Function) -> Aliasing<'a, 'c> {
        let origins = Origins::new(unit.module, function);
        Aliasing { unit, read_only: ReadOnly::new(&origins, function), origins, scopes: None, parallel: Vec::new() }
    }

    /// Starts a `Loop` or a `Repeat`, ahead of its first iteration.
    pub fn enter(&mut self, e: &Emitter<'_, 'c>, statement: &Stmt) -> Nest<'c> {
        let mut nest = Nest { has_scopes: false, access_group: None };
        if self.unit.options.level == 0 {
            return nest;
        }
        if self.scopes.is_none() {
            self.scopes = Scopes::declare(e, &self.origins, statement);
            nest.has_scopes = self.scopes.is_some();
        }
        if let Stmt::Loop(counted) = statement
            && counted.order.is_independent()
        {
            let group = self.unit.access_groups.fresh(e.context);
            self.parallel.push(Parallel::new(group, &self.origins, counted));
            nest.access_group = Some(group);
        }
        nest
    }

    pub fn leave(&mut self, nest: Nest) {
        self.scopes.take_if(|_| nest.has_scopes);
        self.parallel.pop_if(|_| nest.access_group.is_some());
    }

    pub fn is_volatile(&self, place: &Place) -> bool {
        self.origins.root(place).is_some_and(|root| self.unit.module.vars[root].alias == Alias::Volatile)
    }

    /// `ty` is `None` for an access to bytes.
    pub fn marks(&mut self, place: &Place, ty: Option<Type>) -> Marks<'c> {
        let context = self.unit.context;
        let (is_volatile, is_invariant) = (self.is_volatile(place), self.read_only.holds(&self.origins, place));
        let mut marks = Marks { context, is_volatile, is_invariant, scope: None, disjoint: None, groups: None };
        if (self.scopes.is_none() && self.parallel.is_empty()) || self.origins.is_register(place) {
            return marks;
        }
        if let Some(scopes) = &mut self.scopes {
            (marks.scope, marks.disjoint) = scopes.lists(context, &self.origins, self.origins.class(place, ty));
        }
        let root = self.origins.root(place);
        let groups: Vec<_> = self.parallel.iter().filter_map(|parallel| parallel.group_for(root)).collect();
        marks.groups = if groups.len() > 1 { Some(llvm::node(context, groups)) } else { groups.first().copied() };
        marks
    }
}

impl<'c> Marks<'c> {
    /// Marks a load or a store.
    pub fn apply(&self, access: InstructionValue<'c>) {
        if self.is_volatile {
            access.set_volatile(true).expect("the instruction is a load or a store");
        }
        if self.is_invariant {
            llvm::attach(self.context, access, "invariant.load", llvm::node(self.context, []));
        }
        self.describe(access);
    }

    /// Attaches the metadata alone.
    pub fn describe(&self, access: InstructionValue<'c>) {
        for (kind, node) in
            [("alias.scope", self.scope), ("noalias", self.disjoint), ("llvm.access.group", self.groups)]
        {
            node.into_iter().for_each(|node| llvm::attach(self.context, access, kind, node));
        }
    }
}
