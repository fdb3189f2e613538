//! Runs a vector loop that holds inner loops as SIMD lanes.
//!
//! GPU code puts the parallel loop outside and the sequential ones inside, and LLVM vectorises only innermost loops. So
//! the loop is cut into strips, the inner loops are moved outside a strip's lanes, and each run of statements between
//! them becomes a loop over the lanes. What one such run leaves for another gets a copy for each lane.

mod distribute;
mod prepare;
mod profit;
mod widen;

use oxfort_ir::visit::{any_stmt, each_stmt, rewrite};
use oxfort_ir::{Block, Expr, Function, Loop, Module, Order, Stmt, Storage, Type};

use self::distribute::Distributor;
use super::Changes;
use crate::analysis::scalars::{self, VarSet};
use crate::analysis::{Context, Facts};

/// An inner loop with no more iterations than this, by constant bounds, is unrolled within a lane.
const UNROLLED: i128 = 8;

fn is_long(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Loop(inner) => inner.trips().as_int().is_none_or(|trips| trips > UNROLLED),
        _ => matches!(stmt, Stmt::Repeat(_)),
    }
}

fn is_outer_vector(counted: &Loop) -> bool {
    counted.order == Order::Vector && any_stmt(&counted.body, &mut is_long)
}

pub fn spread(module: &mut Module, facts: &Facts) {
    for position in 0..module.functions.len() {
        let function = &module.functions[position];
        if !any_stmt(&function.body, &mut |stmt| matches!(stmt, Stmt::Loop(counted) if is_outer_vector(counted))) {
            continue;
        }
        let scratch = Scratch::of(facts.with(&module.vars), function);
        let mut body = std::mem::take(&mut module.functions[position].body);
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Loop(counted) if is_outer_vector(&counted) => match strips(module, facts, &scratch, &counted) {
                Some(body) => out.push(Stmt::Scope { body, cleanup: Block::new() }),
                None => out.push(Loop { order: Order::Independent, ..*counted }.into()),
            },
            other => out.push(other),
        });
        module.functions[position].body = body;
    }
}

/// Local scalars whose values do not matter at certain points.
struct Scratch {
    after_vector_loops: VarSet,
    after_any_loop: VarSet,
}

impl Scratch {
    fn of(cx: Context, function: &Function) -> Scratch {
        let mut local = VarSet::new();
        each_stmt(&function.body, &mut |stmt| {
            if let Stmt::Declare(var) = stmt {
                local.extend(cx.vars[*var].scalar().map(|_| *var));
            }
        });
        let dead = |spoils: &dyn Fn(&Loop) -> bool| &local - &scalars::outliving(function, &local, spoils);
        Scratch { after_vector_loops: dead(&is_outer_vector), after_any_loop: dead(&|_| true) }
    }
}

/// The statements that replace `counted`, if that can be done and is likely to pay.
fn strips(module: &mut Module, facts: &Facts, scratch: &Scratch, counted: &Loop) -> Option<Block> {
    let cx = facts.with(&module.vars);
    let is_accumulator = |var| counted.accumulators.iter().any(|accumulator| accumulator.var == var);
    let changed = scalars::usage(cx, &counted.body).into_iter().filter(|(_, usage)| usage.may_change());
    // Lanes can share an accumulator only if nothing but its updates looks at it.
    let unshared = changed.filter(|(var, usage)| !is_accumulator(*var) || usage.accumulation.is_none());
    let private: VarSet = unshared.map(|(var, _)| var).collect();
    let is_possible = counted.step.as_int() == Some(1)
        && cx.vars[counted.index].storage == Storage::Automatic
        && scratch.after_vector_loops.contains(&counted.index)
        && private.is_subset(&scratch.after_vector_loops)
        && scalars::exposed(&counted.body, &private).is_empty();
    if !is_possible {
        return None;
    }
    let changes = Changes::of(cx, counted);
    let body = prepare::body(cx, &changes, counted, &private);
    if changes.nest.is_ordered || !profit::is_likely(cx, counted.index, &body) {
        return None;
    }

    let [start, end, last] = [(); 3].map(|()| module.scalar(Type::I64));
    let ty = counted.first.ty();
    let bounds = [start, end].map(|bound| module.get(bound).convert(ty));
    let lanes = Loop { first: bounds[0].clone(), last: bounds[1].clone(), body: Block::new(), ..counted.clone() };
    let lane = module.get(counted.index).convert(Type::I64) - module.get(start);
    let mut distributor =
        Distributor { module, facts, changes: &changes, scratch, lanes: &lanes, uniform: VarSet::new() };
    let mut strip = distributor.block(body, None)?;
    let (width, mut out) = widen::variables(module, facts, &changes, &private, counted.index, &lane, &mut strip)?;

    let width = Expr::size(width);
    strip.insert(0, Stmt::Let(end, (module.get(start) + width.clone() - Expr::i64(1)).min(module.get(last))));
    let first = counted.first.clone().convert(Type::I64);
    let strips = Loop::new(start, first, module.get(last), width, Order::Sequential, strip);
    out.extend([Stmt::Let(last, counted.last.clone().convert(Type::I64)), Stmt::Declare(start)]);
    out.push(Loop { accumulators: counted.accumulators.clone(), ..strips }.into());
    Some(out)
}
