//! Reorders the loops of a perfect nest whose innermost loop runs across its arrays, so that it runs along them.

use oxfort_ir::visit::{Exprs, Visit, any_stmt, each_stmt, each_stmt_mut};
use oxfort_ir::{Alias, Block, Expr, Function, Loop, Module, Op, Order, Place, Side, Stmt, VarId, declared_in, exits};

use super::nest::{inner, inner_mut, innermost, levels};
use super::{Changes, UNROLLED};
use crate::analysis::scalars::{self, VarSet};
use crate::analysis::{Context, Facts, Nest};
use crate::frame::Ties;

/// Each nest takes a walk through its whole function.
const MOST_NESTS: usize = 100;

pub(super) fn all(module: &mut Module, facts: &Facts) {
    let cx = facts.with(&module.vars);
    for function in module.functions.iter_mut().filter(|function| function.side == Side::Host) {
        let mut found = Vec::new();
        look(&function.body, &mut found);
        let is_allowed = |(nest, _): &(&Loop, _)| may_reorder(cx, function, nest);
        let found = found.into_iter().take(MOST_NESTS).filter(is_allowed);
        let orders = Vec::from_iter(found.map(|(nest, order)| (std::ptr::from_ref(nest), order)));
        each_stmt_mut(&mut function.body, &mut |stmt| {
            if let Stmt::Loop(nest) = stmt
                && let Some((_, order)) = orders.iter().find(|(chosen, _)| std::ptr::eq(*chosen, &**nest))
            {
                reorder(nest, order);
            }
        });
    }
}

/// Finds the nests that would gain, each with its levels in the better order.
fn look<'a>(block: &'a Block, found: &mut Vec<(&'a Loop, Vec<usize>)>) {
    for stmt in block {
        match stmt {
            Stmt::Loop(nest) if nest.order == Order::Vector => {}
            Stmt::Loop(nest) if let Some(order) = better_order(nest) => found.push((nest, order)),
            _ => stmt.blocks().for_each(|inner| look(inner, found)),
        }
    }
}

/// Every element that is stored must follow all the indices, and in one order. Other nests, such as a matrix product's,
/// reuse values, which lanes keep in registers.
pub fn better_order(nest: &Loop) -> Option<Vec<usize>> {
    inner(nest)?;
    let (loops, body) = (Vec::from_iter(levels(nest)), &innermost(nest).body);
    let order_of = |place: &Place| {
        let Place::Element(_, subscripts) = place else { return None };
        let position = |level: &Loop| subscripts.iter().position(|it| it.index.mentions(|var| var == level.index));
        let positions: Vec<_> = loops.iter().map(|level| position(level)).collect::<Option<_>>()?;
        let mut order = Vec::from_iter(0..loops.len());
        order.sort_by_key(|&level| std::cmp::Reverse(positions[level]));
        Some(order)
    };
    let mut stored = Vec::new();
    each_stmt(body, &mut |stmt| match stmt {
        Stmt::Store(place, _) if !matches!(place, Place::Var(_)) => stored.push(order_of(place)),
        _ => {}
    });
    stored.dedup();
    let [Some(order)] = &stored[..] else { return None };
    let (mut agreeing, last) = (0, *order.last()?);
    let mut count = Exprs(|part: &Expr| {
        if let Expr::Load(_, place) = part
            && let Some(own) = order_of(place)
        {
            agreeing += if own.last() == Some(&last) { 1 } else { -1 };
        }
    });
    count.block(body);
    let is_long = !loops[last].has_at_most(UNROLLED);
    let is_serial = loops.iter().all(|level| level.order != Order::Vector && level.accumulators.is_empty());
    (last != loops.len() - 1 && agreeing >= 0 && is_long && is_serial).then(|| order.clone())
}

/// If only the innermost loop carries dependences, any order of the loops keeps them.
fn may_reorder(cx: Context, function: &Function, nest: &Loop) -> bool {
    let body = &innermost(nest).body;
    let indices = VarSet::from_iter(levels(nest).map(|level| level.index));
    let changed = scalars::usage(cx, body).into_iter().filter(|(_, usage)| usage.may_change());
    let private = VarSet::from_iter(changed.map(|(var, _)| var));
    let is_plain = has_steady_bounds(cx, nest)
        && !any_stmt(body, &mut |stmt| matches!(stmt, Stmt::Call(_) | Stmt::Atomic(_)))
        && declared_in(&nest.body).len() == declared_in(body).len()
        && exits(body).is_empty()
        && scalars::exposed(body, &private).is_empty();
    if !is_plain {
        return false;
    }
    let (own, accesses) = (&indices | &private, Nest::of_loop(cx, nest, &[]));
    let is_free = |level| accesses.conflicts_at(cx.vars, level, |var| own.contains(&var)).next().is_none();
    !accesses.is_ordered && (0..indices.len() - 1).all(is_free) && are_dead_after(cx, function, nest, &own)
}

/// Whether nothing can tell what values a nest leaves in these scalars.
pub(super) fn are_dead_after(cx: Context, function: &Function, nest: &Loop, own: &VarSet) -> bool {
    let local = VarSet::from_iter(declared_in(&function.body));
    let tied = VarSet::from_iter(Ties::of([&function.body]).all());
    own.iter().all(|var: &VarId| cx.vars[*var].alias == Alias::Distinct && local.contains(var) && !tied.contains(var))
        && scalars::outliving(function, own, &|other| std::ptr::eq(other, nest)).is_empty()
}

/// Whether each loop's bounds could be evaluated at any level.
pub fn has_steady_bounds(cx: Context, nest: &Loop) -> bool {
    let changes = Changes::of(cx, nest);
    let is_steady = |bound: &Expr| is_harmless(cx, bound) && changes.spare_all(cx, bound, |_| false);
    levels(nest).all(|level| level.step.as_int().is_some() && is_steady(&level.first) && is_steady(&level.last))
}

/// Whether a bound can be evaluated although a loop that was around it has no iteration.
fn is_harmless(cx: Context, bound: &Expr) -> bool {
    let mut is_harmless = true;
    let mut check = Exprs(|part: &Expr| {
        is_harmless &= match part {
            Expr::Load(_, place) => match &**place {
                Place::Var(var) => !cx.vars[*var].optional,
                Place::Field(whole, _) => matches!(**whole, Place::Var(var) if !cx.vars[var].optional),
                _ => false,
            },
            Expr::Op(Op::Div | Op::Rem, _, operands) => operands[1].as_int().is_some_and(|divisor| divisor > 0),
            _ => true,
        };
    });
    check.expr(bound);
    is_harmless
}

/// Moves the loops' indices and bounds. Their directives stay at their levels.
pub fn reorder(nest: &mut Loop, order: &[usize]) {
    let headers = Vec::from_iter(levels(nest).map(|it| (it.index, it.first.clone(), it.last.clone(), it.step.clone())));
    let mut level = Some(nest);
    for &chosen in order {
        let it = level.expect("each loop has a place in the order");
        (it.index, it.first, it.last, it.step) = headers[chosen].clone();
        it.order = Order::Sequential;
        level = inner_mut(it);
    }
}
