//! Puts the loops of an independent nest in the order of its arrays' dimensions. Code that was written for a GPU, or
//! for C's layout, often has them the other way round.

use oxfort_ir::acc::{Compute, LoopMode};
use oxfort_ir::visit::each_stmt_mut;
use oxfort_ir::{Loop, Stmt, declared_in};
use oxfort_passes::analysis::Context;
use oxfort_passes::interchange::{better_order, has_steady_bounds, reorder};
use oxfort_passes::nest::{inner_mut, innermost, levels};

use crate::nest;

pub fn follow_memory(cx: Context, region: &mut Compute) {
    let may_deal_anew = crate::regions::has_one_gang_loop(region);
    let Compute { data, body, .. } = region;
    // The last value of a shared scalar would depend on the order.
    let mut shared = Vec::from_iter(data.iter().filter_map(|item| item.place.root()));
    each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Loop(outer) = stmt
            && let Some(directive) = &outer.directive
        {
            shared.retain(|&var| directive.reductions.iter().all(|it| it.storage.place.root() != Some(var)));
            if (may_deal_anew || directive.gang.is_none())
                && is_one_space(outer)
                && let Some(order) = better_order(outer)
                && has_steady_bounds(cx, outer)
                && !changes_any(cx, outer, &shared)
            {
                reorder(outer, &order);
                schedule(outer, order.len() as u32);
            }
        }
    });
}

/// Whether nothing ties an iteration to a level of the nest, or a gang to an iteration.
fn is_one_space(outer: &Loop) -> bool {
    let is_loose = |level: &Loop| level.directive.as_ref().is_some_and(|it| it.chunk.is_none() && it.tile.is_empty());
    levels(outer).all(|level| (nest::is_parallel(level) || level.order.is_independent()) && is_loose(level))
        && levels(outer).skip(1).all(|level| level.directive.as_ref().is_some_and(|it| it.gang.is_none()))
        && levels(outer).any(|level| level.directive.as_ref().is_some_and(|directive| directive.vector))
        && declared_in(&outer.body).len() == declared_in(&innermost(outer).body).len()
}

/// Joins `depth` loops, and gives the lanes to the last.
fn schedule(outer: &mut Loop, depth: u32) {
    let directive = outer.directive.as_mut().expect("each level has a directive");
    (directive.mode, directive.depth, directive.vector) = (LoopMode::Independent, depth, depth == 1);
    if let Some(inner) = inner_mut(outer) {
        schedule(inner, depth - 1);
    }
}

fn changes_any(cx: Context, outer: &Loop, vars: &[oxfort_ir::VarId]) -> bool {
    let usage = oxfort_passes::analysis::scalars::usage(cx, &outer.body);
    vars.iter().any(|var| *var == outer.index || usage.get(var).is_some_and(|usage| usage.may_change()))
}
