//! Loops that gangs, warps or threads share. Neighbouring threads take neighbouring iterations, so that their accesses
//! coalesce, and each strides through the loop, so that any number of them is right.

use oxfort_ir::acc::LoopDirective;
use oxfort_ir::visit::{Rename, VisitMut, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Place, ReduceOp, Stmt, Storage, Type, VarId};
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::{fix, mutable};

use super::{Team, Teams};
use crate::nest::{self, Axis};
use crate::partials::{scalar_type, sets};
use crate::privatise::redirect;

/// A thread's or a warp's own version of a scalar, for the length of a loop.
enum Partial {
    Reduced {
        op: ReduceOp,
        copy: VarId,
        original: Place,
    },
    /// `when` is the last iteration that set it, or -1.
    Last {
        copy: VarId,
        when: VarId,
        original: VarId,
    },
}

/// Runs `body` with `counter` going from `start` up to `end`.
fn strided(module: &mut Module, counter: VarId, [start, end, stride]: [Expr; 3], body: Block, out: &mut Block) {
    let done = module.label();
    let test = Stmt::when(module.get(counter).ge(end), vec![Stmt::Goto(done)]);
    let step = Stmt::Store(counter.into(), module.get(counter) + stride);
    let body = vec![test, Stmt::Scope { body, cleanup: Block::new() }, step];
    out.extend([Stmt::Declare(counter), Stmt::Store(counter.into(), start), Stmt::Repeat(body), Stmt::Label(done)]);
}

/// Puts last the axis that runs along memory the most.
fn favour_adjacent(axes: &mut [Axis], body: &Block) {
    let score =
        |axis: &Axis| nest::subscript_positions(body, axis.index).iter().filter(|&&position| position == 0).count();
    let best = (0..axes.len()).max_by_key(|&position| score(&axes[position])).expect("a nest has a loop");
    axes[best..].rotate_left(1);
}

impl Teams<'_> {
    pub(super) fn share(&mut self, counted: Loop, team: Team, out: &mut Block) {
        let directive = *counted.directive.clone().expect("the loop is shared");
        let inner_team = team.within(&directive);
        let is_divided = inner_team != team;
        let (mut axes, Loop { mut body, .. }) = nest::peel(self.module, counted, directive.depth, |_| true, out);
        let total = fix(self.module, axes.iter().fold(Expr::i64(1), |total, axis| total * axis.trips.clone()), out);
        let finals: Block =
            axes.iter().map(|axis| Stmt::Store(axis.index.into(), axis.at(axis.trips.clone()))).collect();
        let counter = self.module.scalar(Type::I64);

        let mut start = Block::new();
        for axis in &mut axes {
            let (old, own) = (axis.index, self.module.scalar(self.module.get(axis.index).ty()));
            Rename(|var| if var == old { own } else { var }).block(&mut body);
            axis.index = own;
        }
        let partials = if is_divided { self.divide(&directive, &mut body, counter, out) } else { Vec::new() };
        if directive.vector && !self.in_order && !partials.iter().any(|it| matches!(it, Partial::Last { .. })) {
            favour_adjacent(&mut axes, &body);
        }
        let mut rest = self.module.get(counter);
        for (position, axis) in axes.iter().enumerate().rev() {
            let iteration = if position == 0 { rest.clone() } else { rest.clone() % axis.trips.clone() };
            start.push(Stmt::Let(axis.index, axis.within(iteration)));
            rest = if position > 0 { fix(self.module, rest / axis.trips.clone(), &mut start) } else { rest };
        }

        if is_divided {
            self.settle(team, out);
        }
        let before = self.has_read;
        start.extend(self.block(body, inner_team));
        self.settle(inner_team, &mut start);
        self.has_read = before;
        self.iterate(&directive, team, (counter, total), start, out);
        if is_divided {
            self.combine(&partials, team, inner_team, out);
        }
        let updates = partials.iter().map(|partial| partial.update(self.module));
        let is_needed = |stmt: &Stmt| match stmt {
            Stmt::Store(Place::Var(var), _) => {
                self.module.vars[*var].storage != Storage::Automatic || self.outliving.contains(var)
            }
            _ => true,
        };
        let updates = updates.chain(finals.into_iter().filter(is_needed)).collect();
        let updates = self.block(updates, team);
        out.extend(updates);
    }

    fn iterate(
        &mut self,
        directive: &LoopDirective,
        team: Team,
        (counter, total): (VarId, Expr),
        body: Block,
        out: &mut Block,
    ) {
        let ids = self.collective.ids;
        let (rank, size) = match team.within(directive) {
            Team::Thread => (ids.rank(team), ids.size(team)),
            inner if inner != team => (ids.warp(), ids.warps()),
            _ => (Expr::i64(0), Expr::i64(1)),
        };
        let (gang, gangs) = directive.gang.map_or((Expr::i64(0), Expr::i64(1)), |dim| ids.gang(dim));
        // Whole rounds of the team, so that each warp's accesses start where a line of the cache does.
        let round = gangs.clone() * size.clone();
        let in_one_piece = self.in_order.then(|| (total.clone() + round.clone() - Expr::i64(1)) / round * size.clone());
        let Some(chunk) = directive.chunk.clone().or(in_one_piece).filter(|_| directive.gang.is_some()) else {
            return strided(self.module, counter, [gang * size.clone() + rank, total, gangs * size], body, out);
        };
        let (chunk, first) = (fix(self.module, chunk.max(Expr::i64(1)), out), self.module.scalar(Type::I64));
        let (start, mut one_chunk) = (self.module.get(first), Block::new());
        let end = (start.clone() + chunk.clone()).min(total.clone());
        strided(self.module, counter, [start + rank, end, size], body, &mut one_chunk);
        strided(self.module, first, [gang * chunk.clone(), total, gangs * chunk], one_chunk, out);
    }

    /// Gives the parts of a team their own versions of the scalars that the loop sets and that matter after it.
    fn divide(&mut self, directive: &LoopDirective, body: &mut Block, counter: VarId, out: &mut Block) -> Vec<Partial> {
        let (mut partials, mut copies) = (Vec::new(), VarSet::new());
        for reduction in &directive.reductions {
            let (op, ty) =
                (reduction.parts[0].op, scalar_type(reduction).expect("only scalars are reduced by threads"));
            let copy = mutable(self.module, op.identity(ty), out);
            redirect(body, &reduction.storage.place, copy);
            partials.push(Partial::Reduced { op, copy, original: reduction.storage.place.clone() });
            copies.insert(copy);
        }
        let usage = scalars::usage(self.facts.with(&self.module.vars), body);
        let is_single = |var: VarId| self.module.vars[var].storage != Storage::Automatic;
        let matters = |&(var, usage): &(VarId, scalars::Usage)| {
            usage.assigned
                && !usage.atomic
                && !copies.contains(&var)
                && (is_single(var) || self.outliving.contains(&var))
        };
        for (original, _) in usage.into_iter().filter(matters).collect::<Vec<_>>() {
            self.has_read |= self.module.vars[original].storage != Storage::Automatic;
            let (copy, when) =
                (mutable(self.module, self.module.get(original), out), mutable(self.module, Expr::i64(-1), out));
            let note = Stmt::Store(when.into(), self.module.get(counter));
            rewrite(body, &mut |stmt, out| {
                out.extend(sets(&stmt, original).then(|| note.clone()).into_iter().chain([stmt]))
            });
            redirect(body, &original.into(), copy);
            partials.push(Partial::Last { copy, when, original });
            copies.extend([copy, when]);
        }
        // An inner loop must keep what it does to them.
        self.outliving.extend(copies);
        partials
    }

    /// Leaves each thread of `team` with the whole loop's outcome, and everything that the loop wrote visible to it.
    fn combine(&mut self, partials: &[Partial], team: Team, parts: Team, out: &mut Block) {
        let state: Vec<_> = partials.iter().flat_map(Partial::state).collect();
        let combine = |own: Vec<Expr>, theirs: Vec<Expr>| {
            let mut pairs = own.into_iter().zip(theirs);
            partials.iter().flat_map(|partial| partial.combine(&mut pairs)).collect()
        };
        if parts == Team::Thread && !state.is_empty() {
            self.collective.across_lanes(self.module, &state, &combine, out);
        }
        self.has_read = team == Team::Block && !state.is_empty();
        if self.has_read {
            self.collective.across_warps(self.module, &state, &combine, out);
        } else {
            self.collective.barrier(self.module, team, out);
        }
    }
}

impl Partial {
    fn state(&self) -> Vec<VarId> {
        match *self {
            Partial::Reduced { copy, .. } => vec![copy],
            Partial::Last { copy, when, .. } => vec![when, copy],
        }
    }

    /// Takes the two values of each variable of its state from `pairs`.
    fn combine(&self, pairs: &mut impl Iterator<Item = (Expr, Expr)>) -> Vec<Expr> {
        let mut next = || pairs.next().expect("there is a pair for each variable");
        let (own, theirs) = next();
        match self {
            Partial::Reduced { op, .. } => vec![op.combine(own, theirs)],
            Partial::Last { .. } => {
                let (own_value, their_value) = next();
                vec![own.clone().max(theirs.clone()), theirs.gt(own).select(their_value, own_value)]
            }
        }
    }

    fn update(&self, module: &Module) -> Stmt {
        match self {
            Partial::Reduced { op, copy, original } => {
                let total = module.get(*copy);
                Stmt::Store(original.clone(), op.combine(original.clone().load(total.ty()), total))
            }
            Partial::Last { copy, when, original } => {
                Stmt::when(module.get(*when).ge(Expr::i64(0)), vec![Stmt::Store((*original).into(), module.get(*copy))])
            }
        }
    }
}
