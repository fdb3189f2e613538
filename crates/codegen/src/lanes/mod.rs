//! Runs the iterations of a vector loop in lockstep, as the lanes of vectors.
//!
//! GPU code puts the parallel loop outside and the sequential ones inside, and LLVM vectorises only innermost loops.
//! Here each value of the body becomes a vector, unless it is the same in all lanes. Where lanes part ways, all go
//! every way that any goes, and a mask tells which of them count. Whatever runs has at least one lane in its mask, so
//! code for what is the same in all lanes needs none.

mod control;
mod cost;
mod memory;
mod plan;
mod roots;
mod scattered;
mod shape;
mod strips;
mod survey;
mod values;

use inkwell::values::InstructionOpcode::Xor;
use oxfort_ir::{Label, Place, Type, VarId};
pub use plan::{Plan, Refusal};
use rustc_hash::FxHashMap;
pub use strips::run;

use self::shape::Shapes;
use crate::function::Body;
use crate::llvm::{Emitter, Scalar, Value};

/// The lanes that count; `None` for all.
type Mask<'c> = Option<Scalar<'c>>;

/// The state of one copy of the loop's body.
struct Strip<'s, 'a, 'c> {
    e: &'s Emitter<'a, 'c>,
    shapes: &'s Shapes<'a>,
    /// Where the lanes' copies of each variable are.
    slots: FxHashMap<VarId, Scalar<'c>>,
    /// Where the mask of the lanes that have jumped to each label is.
    waiting: FxHashMap<Label, Scalar<'c>>,
    multiplies_roots: bool,
    has_fast_gathers: bool,
    /// Stores to this place go past the caches.
    streamed: Option<&'s Place>,
}

impl<'c> Strip<'_, '_, 'c> {
    fn slot(&mut self, var: VarId) -> Scalar<'c> {
        let (e, declared) = (self.e, &self.shapes.vars[var]);
        *self.slots.entry(var).or_insert_with(|| match (declared.scalar(), declared.layout()) {
            (Some(ty), _) => e.slot_for(ty),
            (None, layout) => e.slot(layout.expect("the array is automatic").0 * u64::from(e.lanes), 64),
        })
    }

    fn get(&mut self, var: VarId, ty: Type) -> Value<'c> {
        self.e.load(ty, self.slot(var), drop)
    }

    fn set(&mut self, var: VarId, ty: Type, value: Value<'c>, mask: Mask<'c>) {
        let e = self.e;
        let value = mask.map_or(value, |mask| value.zip(self.get(var, ty), |new, old| e.select(mask, new, old)));
        e.store(ty, self.slot(var), value, drop);
    }

    /// The lanes of `mask` in which `condition` holds. In the others it may be poison.
    fn within(&self, mask: Mask<'c>, condition: Scalar<'c>) -> Scalar<'c> {
        mask.map_or(condition, |mask| self.e.select(mask, condition, self.e.int(Type::Bool, 0)))
    }

    fn not(&self, condition: Scalar<'c>) -> Scalar<'c> {
        self.e.binary(Xor, condition, self.e.int(Type::Bool, 1))
    }

    /// Runs what `emit` appends only if the scalar `condition` holds.
    fn only_if(
        &mut self,
        b: &mut Body<'_, 'c>,
        condition: Scalar<'c>,
        emit: impl FnOnce(&mut Self, &mut Body<'_, 'c>),
    ) {
        let (then, join) = (self.e.new_block(), self.e.new_block());
        self.e.branch(condition, then, join);
        self.e.enter(then);
        let mark = b.variables.enter_block();
        emit(self, b);
        b.variables.leave(mark);
        self.e.enter(join);
    }
}
