//! Decides which of a block's threads share each loop.
//!
//! Afterwards a directive says what really happens: its `depth` loops run as one, on the gangs if it has `gang`, and
//! on the warps if it has `worker` or else on each thread of the team if it has `vector`. Other loops have no directive.

use std::collections::BTreeMap;

use oxfort_ir::acc::{Level, LoopDirective, Reduction};
use oxfort_ir::visit::{any_stmt, each_stmt};
use oxfort_ir::{Block, Loop, Order, Stmt, Symbol};
use oxfort_passes::analysis::Context;
use oxfort_passes::analysis::scalars::{self, VarSet};

use super::calls::callee;
use super::team::Team;
use crate::nest;
use crate::partials::scalar_type;

/// An array operation of no more elements than this is quicker on one thread.
const SHORT: i128 = 8;

pub type Routines = BTreeMap<Symbol, Level>;

pub fn level_of_call(routines: &Routines, stmt: &Stmt) -> Level {
    callee(stmt).and_then(|name| routines.get(name)).copied().unwrap_or(Level::Seq)
}

/// The highest level of the routines that `block` calls.
pub fn called(routines: &Routines, block: &[Stmt]) -> Level {
    let mut highest = Level::Seq;
    each_stmt(block, &mut |stmt| highest = highest.max(level_of_call(routines, stmt)));
    highest
}

pub struct Levels<'a> {
    pub cx: Context<'a>,
    pub routines: &'a Routines,
    /// A gang loop may take in the vector loops that are all of its body. Another loop could tell the difference.
    pub may_merge: bool,
    /// Array operations go to the lanes. That is not worth their barriers if the loops around them cannot.
    pub shares_arrays: bool,
}

impl Levels<'_> {
    pub fn assign(&self, block: &mut Block, team: Team) {
        for stmt in block {
            match stmt {
                Stmt::Loop(counted) => self.counted(counted, team),
                other => other.blocks_mut().for_each(|inner| self.assign(inner, team)),
            }
        }
    }

    fn counted(&self, counted: &mut Loop, team: Team) {
        if !nest::is_parallel(counted) {
            counted.directive = self.array_operation(counted).filter(|_| team != Team::Thread).map(Box::new);
        }
        let Some(mut directive) = counted.directive.take() else { return self.assign(&mut counted.body, team) };
        let possible = 1 + nest::rectangle(counted).skip(1).take_while(|inner| nest::is_parallel(inner)).count() as u32;
        let wanted = directive.depth.max(self.mergeable(&directive, counted)).min(possible);
        directive.depth = 1;
        let body = absorb(&mut directive, counted, wanted);

        let called = called(self.routines, body);
        let has_inner = called > Level::Seq || nest::any_directive(body, |inner| inner.vector || inner.worker);
        // Each thread would need a copy of the array.
        let may_share = team != Team::Thread && directive.reductions.iter().all(|it| scalar_type(it).is_some());
        directive.vector &= may_share && !has_inner;
        directive.worker &= may_share
            && has_inner
            && team == Team::Block
            && called < Level::Worker
            && !nest::any_directive(body, |inner| inner.worker);
        self.assign(body, team.within(&directive));
        counted.directive = Some(directive).filter(|it| it.gang.is_some() || it.worker || it.vector);
    }

    /// The innermost loop of an array assignment or reduction can go to the lanes.
    fn array_operation(&self, counted: &Loop) -> Option<LoopDirective> {
        let mut is_independent = |stmt: &Stmt| matches!(stmt, Stmt::Loop(inner) if inner.order == Order::Independent);
        let is_candidate = self.shares_arrays
            && counted.trips().as_int().is_none_or(|trips| trips > SHORT)
            && counted.order == Order::Independent
            && counted.directive.is_none()
            && !any_stmt(&counted.body, &mut is_independent)
            && oxfort_ir::exits(&counted.body).is_empty();
        let usage = is_candidate.then(|| scalars::usage(self.cx, &counted.body))?;
        let is_accumulator = |var| counted.accumulators.iter().any(|it| it.var == var);
        let changed = usage.into_iter().filter(|(var, usage)| usage.may_change() && !is_accumulator(*var));
        let changed: VarSet = changed.map(|(var, _)| var).collect();
        let reduction =
            |it: &oxfort_ir::Accumulator| Some(Reduction::scalar(it.op, it.var.into(), self.cx.vars[it.var].scalar()?));
        let reductions = counted.accumulators.iter().map(reduction).collect::<Option<_>>()?;
        scalars::exposed(&counted.body, &changed).is_empty().then(|| nest::vector_directive(reductions))
    }

    /// One iteration for each thread of the grid fills the device better than a row for each block.
    fn mergeable(&self, directive: &LoopDirective, counted: &Loop) -> u32 {
        let is_plain =
            |inner: &&Loop| nest::is_parallel(inner) && inner.directive.as_ref().is_some_and(|it| it.gang.is_none());
        let chain = std::iter::once(counted).chain(nest::rectangle(counted).skip(1).take_while(is_plain));
        let lanes = chain.map(|it| it.directive.as_ref().is_some_and(|it| it.vector)).position(|is_vector| is_vector);
        let may_merge = self.may_merge && directive.gang.is_some() && directive.chunk.is_none();
        lanes.filter(|_| may_merge).map_or(1, |position| position as u32 + 1)
    }
}

/// Takes the directives of the tightly nested parallel loops, `depth` in all, into `directive`. Gives their body.
fn absorb<'a>(directive: &mut LoopDirective, counted: &'a mut Loop, depth: u32) -> &'a mut Block {
    if directive.depth >= depth {
        return &mut counted.body;
    }
    let inner = nest::associated(counted).expect("the nest is tight");
    let own = inner.directive.take().expect("the loop is parallel");
    let is_new = |it: &Reduction| !directive.reductions.iter().any(|known| known.storage.place == it.storage.place);
    let new: Vec<_> = own.reductions.into_iter().filter(is_new).collect();
    directive.reductions.extend(new);
    (directive.depth, directive.vector) = (directive.depth + 1, own.vector);
    directive.worker |= own.worker;
    absorb(directive, inner, depth)
}
