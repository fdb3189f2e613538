//! Runs several rows of a sweep together, each one element behind the last. In a relaxation or a table of dynamic
//! programming every element waits for the one before, and the processor can work on the other rows meanwhile.
//! Each element is computed from the same values as in order.

use oxfort_ir::visit::{Rename, VisitMut, any_stmt, each_stmt_mut};
use oxfort_ir::{Accumulator, Block, Expr, Function, Loop, Module, Op, Order, ReduceOp, Side, Stmt, Type, VarId};

use super::UNROLLED;
use super::interchange::{are_dead_after, has_steady_bounds};
use super::nest::inner;
use crate::analysis::scalars::{self, Update, VarSet};
use crate::analysis::{Context, Facts, Nest};
use crate::{duplicate, fix, mutable};

const ROWS: i64 = 4;
/// A bigger body keeps the processor busy by itself.
const MOST_STORES: usize = 8;
/// Each nest takes a walk through its whole function.
const MOST_NESTS: usize = 100;

pub fn all(module: &mut Module, facts: &Facts) {
    for position in 0..module.functions.len() {
        let (function, mut nests) = (&module.functions[position], Vec::new());
        if function.side == Side::Host {
            look(&function.body, &mut nests);
        }
        let judged = |nest| Some((std::ptr::from_ref(nest), extrema(facts.with(&module.vars), function, nest)?));
        let mut chosen = Vec::from_iter(nests.into_iter().take(MOST_NESTS).filter_map(judged));
        let mut body = std::mem::take(&mut module.functions[position].body);
        each_stmt_mut(&mut body, &mut |stmt| {
            if let Stmt::Loop(nest) = stmt
                && let Some(at) = chosen.iter().position(|(it, _)| std::ptr::eq(*it, &**nest))
            {
                let body = Sweep::new(nest).skewed(module, &chosen.swap_remove(at).1);
                *stmt = Stmt::Scope { body, cleanup: Block::new() };
            }
        });
        module.functions[position].body = body;
    }
}

fn look<'a>(block: &'a Block, found: &mut Vec<&'a Loop>) {
    for stmt in block {
        match stmt {
            Stmt::Loop(nest) if nest.order == Order::Vector => {}
            Stmt::Loop(nest) if has_the_form(nest) => found.push(nest),
            _ => stmt.blocks().for_each(|inner| look(inner, found)),
        }
    }
}

fn has_the_form(nest: &Loop) -> bool {
    let Some(row) = inner(nest).filter(|row| row.order == Order::Sequential) else { return false };
    let mut stores = 0;
    let mut spoils = |stmt: &Stmt| {
        stores += usize::from(matches!(stmt, Stmt::Store(..)));
        stores > MOST_STORES
            || !matches!(stmt, Stmt::Store(..) | Stmt::If { .. } | Stmt::Let(..) | Stmt::Declare(_) | Stmt::At(_))
    };
    let is_long = |it: &Loop| matches!(it.step.as_int(), Some(1 | -1)) && !it.has_at_most(UNROLLED);
    is_long(nest) && is_long(row) && !any_stmt(&row.body, &mut spoils)
}

/// The running minima and maxima of a nest that may be skewed, and would gain.
fn extrema(cx: Context, function: &Function, nest: &Loop) -> Option<Vec<Accumulator>> {
    let row = inner(nest)?;
    let (mut private, mut totals, mut extrema) = (VarSet::new(), VarSet::new(), Vec::new());
    for (var, usage) in scalars::usage(cx, &row.body).into_iter().filter(|(_, usage)| usage.may_change()) {
        let is_integer = cx.vars[var].scalar().is_some_and(Type::is_integer);
        match usage.accumulation {
            Some(op @ (ReduceOp::Min | ReduceOp::Max))
                if !cx.vars[var].optional && (is_integer || !tells_zeros_apart(&row.body, var)) =>
            {
                totals.insert(var);
                extrema.push(Accumulator { op, var });
            }
            Some(_) if is_integer => drop(totals.insert(var)),
            _ => drop(private.insert(var)),
        }
    }
    if !has_steady_bounds(cx, nest) || !scalars::exposed(&row.body, &private).is_empty() {
        return None;
    }
    private.extend([nest.index, row.index]);
    let accesses = Nest::of_loop(cx, nest, &[]);
    let is_own = |var| private.contains(&var) || totals.contains(&var);
    (!accesses.is_ordered && accesses.is_sweep(cx.vars, is_own) && are_dead_after(cx, function, nest, &private))
        .then_some(extrema)
}

/// Unlike MAX, `if (x > s) s = x` says which zero it keeps.
fn tells_zeros_apart(body: &Block, var: VarId) -> bool {
    any_stmt(body, &mut |stmt| {
        let update = Update::of(stmt).filter(|update| update.var == var && matches!(stmt, Stmt::If { .. }));
        update.is_some_and(|update| !matches!(update.terms[..], [Expr::Op(Op::Abs, ..)]))
    })
}

struct Sweep<'a> {
    rows: &'a Loop,
    row: &'a Loop,
}

/// The value of a loop's index a few iterations after it was `from`.
fn after(counted: &Loop, from: &Expr, iterations: Expr) -> Expr {
    from.clone() + iterations.convert(from.ty()) * counted.step.clone()
}

/// A loop with an index of its own.
fn repeat(
    module: &mut Module,
    first: Expr,
    last: Expr,
    step: Expr,
    body: impl FnOnce(&mut Module, Expr) -> Block,
) -> Block {
    let index = module.scalar(first.ty());
    let body = body(module, module.get(index));
    let counted = Loop { first, last, step, ..Loop::counting(index, Expr::i64(0), Order::Sequential, body) };
    vec![Stmt::Declare(index), counted.into()]
}

impl<'a> Sweep<'a> {
    fn new(rows: &'a Loop) -> Sweep<'a> {
        Sweep { rows, row: inner(rows).expect("the nest has the form") }
    }

    /// The body, for one element.
    fn element(&self, module: &mut Module, row: Expr, column: Expr) -> Block {
        let mut block = Block::from_iter(self.rows.body.iter().filter(|it| matches!(it, Stmt::Declare(_))).cloned());
        block.extend([Stmt::Store(self.rows.index.into(), row), Stmt::Store(self.row.index.into(), column)]);
        block.extend(self.row.body.iter().cloned());
        duplicate(module, &block)
    }

    /// No index gets a value that it would not have had, which its type might not hold. So a last row is always left.
    fn skewed(&self, module: &mut Module, extrema: &[Accumulator]) -> Block {
        let (rows, number, mut out) = (self.rows, Expr::i64, Block::new());
        let bands = self.row.trips().ge(number(2 * ROWS)).select((rows.trips() - number(1)) / number(ROWS), number(0));
        let bands = fix(module, bands, &mut out);
        let [first, step] = [&rows.first, &rows.step].map(|bound| bound.clone().convert(Type::I64));
        let top = |band: Expr| (first.clone() + band * number(ROWS) * step.clone()).convert(rows.first.ty());
        out.extend(repeat(module, number(0), bands.clone() - number(1), number(1), |module, band| {
            self.band(module, &top(band), extrema)
        }));
        out.push(Loop { first: top(bands), ..rows.clone() }.into());
        out
    }

    /// The rows from `top` on: the triangle before all have begun, all together, and the triangle after the first has ended.
    fn band(&self, module: &mut Module, top: &Expr, extrema: &[Accumulator]) -> Block {
        let (row, number) = (self.row, Expr::i64);
        let mut out =
            self.triangle(module, top, 0, |lag| [row.first.clone(), after(row, &row.first, number(ROWS - 2) - lag)]);
        // With one extremum for all, the rows would wait for each other.
        let mut part = |whole: &Accumulator| (*whole, mutable(module, module.get(whole.var), &mut out));
        let parts = Vec::from_iter((0..ROWS).map(|_| Vec::from_iter(extrema.iter().map(&mut part))));
        let start = after(row, &row.first, number(ROWS - 1));
        out.extend(repeat(module, start, row.last.clone(), row.step.clone(), |module, front| {
            let element = |(lag, parts): (i64, &Vec<(Accumulator, _)>)| {
                let mut block =
                    self.element(module, after(self.rows, top, number(lag)), after(row, &front, number(-lag)));
                Rename(|var| parts.iter().find(|it| it.0.var == var).map_or(var, |it| it.1)).block(&mut block);
                block
            };
            (0..).zip(&parts).flat_map(element).collect()
        }));
        for &(Accumulator { op, var }, part) in parts.iter().flatten() {
            out.push(Stmt::Store(var.into(), op.combine(module.get(var), module.get(part))));
        }
        out.extend(self.triangle(module, top, 1, |lag| [after(row, &row.last, number(1) - lag), row.last.clone()]));
        out
    }

    /// All rows of a band but one, starting with number `from`. `bounds` gives the first and the last column of each.
    fn triangle(&self, module: &mut Module, top: &Expr, from: i64, bounds: impl FnOnce(Expr) -> [Expr; 2]) -> Block {
        let mut block = repeat(module, Expr::i64(from), Expr::i64(from + ROWS - 2), Expr::i64(1), |module, lag| {
            let [first, last] = bounds(lag.clone());
            repeat(module, first, last, self.row.step.clone(), |module, column| {
                self.element(module, after(self.rows, top, lag), column)
            })
        });
        each_stmt_mut(&mut block, &mut |stmt| {
            if let Stmt::Loop(counted) = stmt {
                counted.order = Order::Cold;
            }
        });
        block
    }
}
