//! Gives each gang its share of a gang loop. The share depends only on the numbers of iterations and of gangs, so
//! equal loops in a row need no barrier, and their data stays in one core's cache.

use oxfort_ir::acc::LoopDirective;
use oxfort_ir::visit::{any_stmt, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Order, Stmt, Type};
use oxfort_passes::{JAMMED, UNROLLED, fix, mutable};

use super::gang::Gang;
use crate::nest::{self, Axis};

/// If `is_free`, no other loop must be dealt out in the same way.
pub fn gang_loops(module: &mut Module, block: &mut Block, gang: Gang, is_free: bool) {
    rewrite(block, &mut |stmt, out| match stmt {
        Stmt::Loop(counted) if let Some(dim) = counted.directive.as_ref().and_then(|directive| directive.gang) => {
            share(module, *counted, [gang.index(dim), gang.count(dim)], is_free, out);
        }
        other => out.push(other),
    });
}

fn share(module: &mut Module, counted: Loop, [gang, gangs]: [Expr; 2], is_free: bool, out: &mut Block) {
    let LoopDirective { depth, chunk, .. } = counted.directive.as_deref().expect("a gang loop has a directive").clone();
    // A short innermost loop is worth more unrolled than collapsed.
    let is_worth = |inner: &Loop| nest::is_parallel(inner) && !inner.has_at_most(UNROLLED);
    let (axes, innermost) = nest::peel(module, counted, depth, is_worth, out);
    let total = fix(module, axes.iter().fold(Expr::i64(1), |total, axis| total * axis.trips.clone()), out);
    let one = || Expr::i64(1);
    if let Some(chunk) = chunk {
        let (chunk, start) = (fix(module, chunk.max(one()), out), module.scalar(Type::I64));
        let mut body = Block::new();
        let end = fix(module, (module.get(start) + chunk.clone()).min(total.clone()), &mut body);
        run_range(module, &axes, innermost, [module.get(start), end], &mut body);
        let chunks = Loop::new(start, gang * chunk.clone(), total - one(), gangs * chunk, Order::Sequential, body);
        return out.extend([Stmt::Declare(start), chunks.into()]);
    }
    let rows = match &axes[..] {
        [_, .., row] => Some(row.trips.clone()),
        _ => any_stmt(&innermost.body, &mut |stmt| matches!(stmt, Stmt::Loop(_))).then(one),
    };
    let [start, end] = match rows.filter(|_| is_free) {
        Some(row) => whole_rows(module, [total.clone(), row], [gang, gangs], out),
        None => equal_part(module, total.clone(), [gang, gangs], out),
    };
    // Even a loop with no iterations sets its index.
    let sets_index = Expr::bool(axes.len() == 1) & total.equals(Expr::i64(0));
    let (has_work, mut then) = (start.clone().lt(end.clone()) | sets_index, Block::new());
    run_range(module, &axes, innermost, [start, end], &mut then);
    out.push(Stmt::when(has_work, then));
}

/// Where a gang's part of `total` things starts and ends.
fn equal_part(module: &mut Module, total: Expr, [gang, gangs]: [Expr; 2], out: &mut Block) -> [Expr; 2] {
    let each =
        fix(module, gangs.clone().equals(Expr::i64(1)).select(total.clone(), total.clone() / gangs.clone()), out);
    let extra = fix(module, total - each.clone() * gangs, out);
    let edge = |gang: Expr| gang.clone() * each.clone() + gang.min(extra.clone());
    [edge(gang.clone()), edge(gang + Expr::i64(1))].map(|edge| fix(module, edge, out))
}

/// The same in rows or groups of rows, where there are so many gangs and groups that the threads still get equal work.
fn whole_rows(module: &mut Module, [total, row]: [Expr; 2], [gang, gangs]: [Expr; 2], out: &mut Block) -> [Expr; 2] {
    let has_two_each = |size: Expr| total.clone().ge(size * gangs.clone() * Expr::i64(2));
    let (row, jammed) = (row.clone().max(Expr::i64(1)), (row * Expr::i64(JAMMED)).max(Expr::i64(1)));
    let group = fix(module, has_two_each(jammed.clone()).select(jammed, row), out);
    let is_plenty = gangs.clone().ge(Expr::i64(16)) & has_two_each(group.clone());
    let (is_plenty, groups) =
        (fix(module, is_plenty, out), (total.clone() + group.clone() - Expr::i64(1)) / group.clone());
    let edge = |gang: Expr| (gang * groups.clone() / gangs.clone() * group.clone()).min(total.clone());
    let [start, end] = equal_part(module, total.clone(), [gang.clone(), gangs.clone()], out);
    [(gang.clone(), start), (gang + Expr::i64(1), end)]
        .map(|(gang, otherwise)| fix(module, is_plenty.clone().select(edge(gang), otherwise), out))
}

/// Runs the nest's iterations from `start` up to `end`, plane by plane. No row takes a division.
fn run_range(module: &mut Module, axes: &[Axis], mut innermost: Loop, [start, end]: [Expr; 2], out: &mut Block) {
    let [outer @ .., plane, row] = axes else {
        axes[0].narrow(&mut innermost, start, end);
        return out.push(innermost.into());
    };
    let left = mutable(module, end - start.clone(), out);
    let (mut counters, mut rest) = (Vec::new(), start);
    for axis in axes.iter().rev() {
        counters.insert(0, mutable(module, rest.clone() % axis.trips.clone(), out));
        rest = fix(module, rest / axis.trips.clone(), out);
    }
    let [first_row, column] = [0, 1].map(|position| counters[outer.len() + position]);
    let mut body: Block = outer
        .iter()
        .zip(&counters)
        .map(|(axis, &it)| Stmt::Store(axis.index.into(), axis.at(module.get(it))))
        .collect();

    // Only the first and the last row may be parts.
    let one = || Expr::i64(1);
    let room = (plane.trips.clone() - module.get(first_row)) * row.trips.clone();
    let reach = fix(module, (module.get(column) + module.get(left)).min(room), &mut body);
    let further = fix(module, (reach.clone() - one()) / row.trips.clone(), &mut body);
    let last_end = reach.clone() - further.clone() * row.trips.clone();
    let mut rows = Loop::counting(plane.index, one(), Order::Sequential, Block::new());
    plane.narrow(&mut rows, module.get(first_row), module.get(first_row) + further + one());
    row.narrow(&mut innermost, Expr::i64(0), row.trips.clone());
    let parts = [
        (&mut innermost.first, &mut rows.first, module.get(column)),
        (&mut innermost.last, &mut rows.last, last_end - one()),
    ];
    for (bound, edge, iteration) in parts {
        let [whole, part, row_index] =
            [bound.clone(), row.at(iteration), edge.clone()].map(|it| fix(module, it, &mut body));
        (*bound, *edge) = (module.get(plane.index).equals(row_index.clone()).select(part, whole), row_index);
    }
    rows.body.push(innermost.into());
    body.push(rows.into());
    if outer.is_empty() {
        return out.extend(body);
    }

    let done = module.label();
    body.extend([
        Stmt::Store(left.into(), module.get(left) - (reach - module.get(column))),
        Stmt::when(module.get(left).equals(Expr::i64(0)), vec![Stmt::Goto(done)]),
        Stmt::Store(column.into(), Expr::i64(0)),
        Stmt::Store(first_row.into(), Expr::i64(0)),
    ]);
    let advance = outer.iter().zip(&counters).fold(Block::new(), |mut carry, (axis, &counter)| {
        carry.push(Stmt::Store(counter.into(), Expr::i64(0)));
        let step = Stmt::Store(counter.into(), module.get(counter) + Expr::i64(1));
        vec![step, Stmt::when(module.get(counter).equals(axis.trips.clone()), carry)]
    });
    body.extend(advance);
    out.extend([Stmt::Repeat(body), Stmt::Label(done)]);
}
