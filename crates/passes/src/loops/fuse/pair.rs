//! Whether two loop nests can become one, and whether that pays.

use oxfort_ir::visit::{Exprs, Rename, Visit, VisitMut, any_stmt};
use oxfort_ir::{Expr, Loop, Order, Place, Stmt, VarId};

use crate::analysis::scalars::{self, VarSet};
use crate::analysis::{Context, Nest};
use crate::loops::nest::{inner, inner_mut, innermost, is_idle, levels};
use crate::loops::{Changes, UNROLLED, cannot_fail, is_counting};

/// More arrays than this at once would overwhelm the prefetchers, and the ways of the first cache.
const MOST_ARRAYS: usize = 10;
/// The widest element. A longer constant stride leads across an array.
const WIDEST: i128 = 16;

/// Whether it is a perfect nest around plain arithmetic.
pub fn suits(nest: &Loop) -> bool {
    let is_plain = |stmt: &Stmt| is_idle(stmt) || matches!(stmt, Stmt::Let(..) | Stmt::Store(..) | Stmt::If { .. });
    let last = innermost(nest);
    levels(nest).all(|level| level.step.as_int() == Some(1))
        && !last.has_at_most(UNROLLED)
        && !any_stmt(&last.body, &mut |stmt| !is_plain(stmt))
}

/// The arrays that the innermost loop goes through, if it goes through each along memory.
fn streams(nest: &Loop) -> Option<Vec<Place>> {
    struct Streams(VarId, Option<Vec<Place>>);
    impl Visit for Streams {
        fn place(&mut self, place: &Place) {
            if let Place::Element(array, subscripts) = place {
                let moves = |index: &Expr| index.mentions(|var| var == self.0);
                let mut is_indirect = false;
                let mut look = Exprs(|part: &Expr| {
                    is_indirect |= matches!(part, Expr::Load(_, it) if matches!(**it, Place::Element(..)))
                });
                subscripts.iter().for_each(|it| look.expr(&it.index));
                let goes_across = subscripts.iter().enumerate().any(|(position, it)| {
                    moves(&it.index) && (position > 0 || it.stride.as_int().is_some_and(|stride| stride > WIDEST))
                });
                self.1.take_if(|_| is_indirect || goes_across);
                if let Some(arrays) = &mut self.1
                    && subscripts.iter().any(|it| moves(&it.index))
                    && !arrays.contains(array)
                {
                    arrays.push((**array).clone());
                }
            }
            self.walk_place(place);
        }
    }
    let last = innermost(nest);
    let mut found = Streams(last.index, Some(Vec::new()));
    found.block(&last.body);
    found.1
}

/// Two nests that look alike.
pub struct Pair<'a> {
    first: &'a Loop,
    /// With the indices of the first.
    second: Loop,
}

impl<'a> Pair<'a> {
    /// Makes only the cheap tests.
    pub fn of(cx: Context, [first, second]: [&'a Loop; 2]) -> Option<Pair<'a>> {
        let pairs = || levels(first).zip(levels(second));
        let are_alike = |(a, b): (&Loop, &Loop)| {
            (a.index == b.index || (is_counting(cx, a) && is_counting(cx, b)))
                && (a.order == Order::Vector) == (b.order == Order::Vector)
        };
        if !suits(second) || levels(first).count() != levels(second).count() || !pairs().all(are_alike) {
            return None;
        }
        let (ours, theirs) = (streams(first)?, streams(second)?);
        let new = theirs.iter().filter(|array| !ours.contains(array)).count();
        if new == theirs.len() || ours.len() + new > MOST_ARRAYS {
            return None;
        }
        let mut renamed = vec![Stmt::from(second.clone())];
        let kept = |var| pairs().find(|(_, b)| b.index == var).map_or(var, |(a, _)| a.index);
        if let Stmt::Loop(nest) = &mut renamed[0] {
            forget_declarations(nest, &|var| levels(second).any(|level| level.index == var));
        }
        Rename(kept).block(&mut renamed);
        let Some(Stmt::Loop(second)) = renamed.pop() else { unreachable!("it was made a loop") };
        Some(Pair { first, second: *second })
    }

    /// The one nest, and the condition under which the two have the same bounds. `before` precedes the first.
    pub fn fuse(self, cx: Context, before: &[Stmt]) -> Option<(Loop, Expr)> {
        let (first, second) = (self.first, &self.second);
        let indices = VarSet::from_iter(levels(first).map(|level| level.index));
        let own = [first, second].map(|nest| own_scalars(cx, nest, &indices));
        let [ours, theirs] = [own[0].as_ref()?, own[1].as_ref()?];
        let touches = |nest: &Loop, vars: &VarSet| {
            let accesses = Nest::roughly(cx, &innermost(nest).body).accesses;
            accesses.iter().any(|access| access.root().is_some_and(|var| vars.contains(&var)))
        };
        if touches(first, theirs) || touches(second, ours) {
            return None;
        }

        let fused = merge(first, second);
        let (changes, mut agree, mut outer) = (Changes::of(cx, &fused), Expr::bool(true), VarSet::new());
        for (a, b) in levels(first).zip(levels(second)) {
            for (own, other) in [(&a.first, &b.first), (&a.last, &b.last)] {
                if own == other {
                    changes.spare_all(cx, own, |var| outer.contains(&var)).then_some(())?;
                    continue;
                }
                let is_known = |bound| cannot_fail(cx, bound) && changes.spare_all(cx, bound, |_| false);
                (is_counting(cx, a) && is_known(own) && is_known(other)).then_some(())?;
                agree = agree & own.clone().equals(other.clone());
            }
            outer.insert(a.index);
        }

        let nest = Nest::of_loop(cx, &fused, before);
        let is_own = |var| indices.contains(&var) || ours.contains(&var) || theirs.contains(&var);
        let is_free = (0..indices.len()).all(|level| nest.conflicts_at(cx.vars, level, is_own).next().is_none());
        (is_free && !nest.is_ordered && agree.as_int() != Some(0)).then_some((fused, agree))
    }
}

/// The first nest declares the indices that the two will share.
fn forget_declarations(nest: &mut Loop, is_index: &impl Fn(VarId) -> bool) {
    nest.body.retain(|stmt| !matches!(stmt, Stmt::Declare(var) if is_index(*var)));
    if let Some(inner) = inner_mut(nest) {
        forget_declarations(inner, is_index);
    }
}

/// The scalars that a nest changes, unless one carries a value from an iteration to the next, which keeps it from SIMD.
fn own_scalars(cx: Context, nest: &Loop, indices: &VarSet) -> Option<VarSet> {
    let last = innermost(nest);
    let changed = scalars::usage(cx, &last.body).into_iter().filter(|(_, usage)| usage.may_change());
    let (mut all, mut plain) = (VarSet::new(), VarSet::new());
    for (var, usage) in changed {
        let is_reduced = last.accumulators.iter().any(|it| it.var == var)
            || (usage.accumulation.is_some() && nest.directive.is_some());
        all.insert(var);
        plain.extend((!is_reduced).then_some(var));
    }
    (all.is_disjoint(indices) && scalars::exposed(&last.body, &plain).is_empty()).then_some(all)
}

fn merge(first: &Loop, second: &Loop) -> Loop {
    let body = match (inner(first), inner(second)) {
        (Some(a), Some(b)) => {
            let idle = first.body.iter().chain(&second.body).filter(|stmt| is_idle(stmt)).cloned();
            idle.chain([merge(a, b).into()]).collect()
        }
        _ => [&first.body[..], &second.body[..]].concat(),
    };
    let order = if first.order == second.order { first.order } else { Order::Sequential };
    let accumulators = [&first.accumulators[..], &second.accumulators[..]].concat();
    let bounds = Loop::new(first.index, first.first.clone(), first.last.clone(), first.step.clone(), order, body);
    Loop { accumulators, directive: first.directive.clone(), ..bounds }
}
