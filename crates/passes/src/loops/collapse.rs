//! Lets the inner loop of a nest run on through all the columns, where they follow each other in memory. Short columns,
//! such as a particle's three coordinates or a cell's five unknowns, then fill whole vectors.
//!
//! Mostly there is no second version: a test at run time gives the inner loop all the iterations, and the outer loop one.

use oxfort_ir::visit::{Visit, any_stmt, rewrite};
use oxfort_ir::{
    Alias, Block, Expr, Loop, Module, Op, Order, Place, Side, Stmt, Subscript, Type, VarId, declared_in, exits,
};

use rustc_hash::FxHashMap;

use super::nest::{inner, inner_mut};
use super::{Changes, UNROLLED, cannot_fail, is_counting};
use crate::analysis::scalars::{self, VarSet};
use crate::analysis::{Context, Facts, Nest};
use crate::frame::Ties;
use crate::{duplicate, fix};

/// Array operations and vector loops are always looked at, and with `finds_more` the program's other loops too.
pub fn columns(module: &mut Module, facts: &Facts, finds_more: bool) {
    module.change_bodies(|module, position, mut body| {
        if module.functions[position].side == Side::Host {
            let joiner = Joiner { facts, finds_more, tied: Ties::of([&body]).all().collect() };
            rewrite(&mut body, &mut |stmt, out| match stmt {
                Stmt::Loop(outer) => joiner.join(module, *outer, out),
                other => out.push(other),
            });
        }
        body
    });
}

struct Joiner<'a> {
    facts: &'a Facts,
    finds_more: bool,
    /// The variables that have second names.
    tied: VarSet,
}

fn is_short(counted: &Loop) -> bool {
    counted.has_at_most(UNROLLED)
}

impl Joiner<'_> {
    fn join(&self, module: &mut Module, mut outer: Loop, out: &mut Block) {
        let Some(test) = self.test(self.facts.with(&module.vars), &outer) else { return out.push(outer.into()) };
        let column = inner(&outer).expect("it has been tested");
        let is_array_operation = is_counting(self.facts.with(&module.vars), column);
        let needs_version = test.as_int().is_none() && (is_short(column) || outer.order == Order::Vector);
        let as_it_was = needs_version.then(|| duplicate(module, &vec![outer.clone().into()]));
        let joins = fix(module, test, out);
        let chosen = if needs_version { Expr::bool(true) } else { joins.clone() };

        let own = declared_in(&outer.body);
        let kept = [&outer, column].into_iter().filter(|it| !is_array_operation && !own.contains(&it.index));
        let end = |it: &Loop| Stmt::Store(it.index.into(), it.last.clone() + Expr::int(it.last.ty(), 1));
        let ends = Block::from_iter(kept.map(end));
        let (ty, all) = (column.first.ty(), column.trips() * outer.trips());
        let far = (column.first.clone().convert(Type::I64) + all - Expr::i64(1)).convert(ty);
        let mut joined = Block::new();
        let last = fix(module, chosen.clone().select(far, column.last.clone()), &mut joined);
        outer.last = chosen.clone().select(outer.first.clone(), outer.last.clone());
        if outer.order == Order::Vector {
            give_lanes_to_column(&mut outer);
        }
        inner_mut(&mut outer).expect("it has been tested").last = last;
        joined.push(outer.into());
        joined.extend((!ends.is_empty()).then(|| Stmt::when(chosen, ends)));
        match as_it_was {
            Some(otherwise) => out.push(Stmt::If { condition: joins, then: joined, otherwise }),
            None => out.extend(joined),
        }
    }

    /// The condition under which each of the nest's arrays is one run of elements, if it may be.
    fn test(&self, cx: Context, outer: &Loop) -> Option<Expr> {
        let column = inner(outer)?;
        let is_array_operation = is_counting(cx, outer) && is_counting(cx, column);
        let has_lanes = outer.order == Order::Vector || column.order == Order::Vector;
        if !(is_array_operation || has_lanes || self.finds_more) {
            return None;
        }
        let mut runs = Runs::new(outer, column);
        runs.block(&column.body);
        let mut test = runs.test?;
        if !is_array_operation {
            // The inner index must not overflow, and the indices get their last values as if both loops had run.
            let (all, largest) = (column.trips() * outer.trips(), Expr::i64(i32::MAX.into()));
            let fits = (column.first.clone().convert(Type::I64) + all.clone()).lt(largest);
            test = test & all.gt(Expr::i64(0)) & fits;
        }
        let changes = Changes::of(cx, outer);
        let is_known = |expr: &Expr| cannot_fail(cx, expr) && changes.spare_all(cx, expr, |_| false);
        // A short loop that LLVM would unroll loses more than it gains, unless there are many of them.
        let is_sure = test.as_int() == Some(1);
        let pays = !is_short(column) || (!is_short(outer) && (is_sure || !is_array_operation));
        let is_possible = test.as_int() != Some(0)
            && [&test, &column.first, &column.last, &outer.first, &outer.last].into_iter().all(is_known)
            && (is_array_operation || (runs.has_run && self.is_free(cx, outer, column)));
        (pays && is_possible).then_some(test)
    }

    /// Whether the program's own loops may count differently, and all their iterations are independent.
    fn is_free(&self, cx: Context, outer: &Loop, column: &Loop) -> bool {
        let is_plain = |it: &Loop| {
            let index = &cx.vars[it.index];
            it.step.as_int() == Some(1)
                && it.first.ty() >= Type::I32
                && index.alias == Alias::Distinct
                && !self.tied.contains(&it.index)
        };
        let is_simple = is_plain(outer)
            && is_plain(column)
            && !any_stmt(&column.body, &mut |stmt| matches!(stmt, Stmt::Call(_) | Stmt::Repeat(_)) || is_long(stmt))
            && exits(&column.body).is_empty();
        if !is_simple {
            return false;
        }
        let changed = scalars::usage(cx, &column.body).into_iter().filter(|(_, usage)| usage.may_change());
        let mut private = VarSet::from_iter(changed.map(|(var, _)| var));
        let nest = Nest::of_loop(cx, outer, &[]);
        let is_own = |var| var == outer.index || var == column.index || private.contains(&var);
        let is_free = [outer, column].iter().enumerate().all(|(level, it)| {
            it.order.is_independent()
                || (!nest.is_ordered && nest.conflicts_at(cx.vars, level, is_own).next().is_none())
        });
        // What the outer loop declares must be able to move into the inner one.
        let between = Vec::from_iter(outer.body.iter().filter_map(Stmt::declared));
        private.retain(|var| between.contains(var));
        is_free
            && between.iter().all(|&var| cx.vars[var].scalar().is_some())
            && scalars::exposed(&column.body, &private).is_empty()
    }
}

fn is_long(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Loop(counted) if !is_short(counted))
}

fn give_lanes_to_column(outer: &mut Loop) {
    let index = inner(outer).expect("it has been tested").index;
    let is_private = |stmt: &mut Stmt| matches!(stmt, Stmt::Declare(var) if *var != index);
    let privates = Vec::from_iter(outer.body.extract_if(.., is_private));
    let accumulators = outer.accumulators.clone();
    outer.order = Order::Sequential;
    let column = inner_mut(outer).expect("it has been tested");
    (column.order, column.accumulators) = (Order::Vector, accumulators);
    column.body.splice(..0, privates);
}

struct Runs {
    /// The inner loop's index and the values that move along with it; then the same for the outer loop.
    movers: [Vec<VarId>; 2],
    /// The body's other values, of which strides may be made.
    values: FxHashMap<VarId, Expr>,
    rows: Expr,
    test: Option<Expr>,
    has_run: bool,
}

impl Runs {
    fn new(outer: &Loop, column: &Loop) -> Runs {
        let movers = [vec![column.index], vec![outer.index]];
        Runs {
            movers,
            values: FxHashMap::default(),
            rows: column.trips(),
            test: Some(Expr::bool(true)),
            has_run: false,
        }
    }

    fn moves(&self, var: VarId) -> bool {
        self.movers.iter().any(|movers| movers.contains(&var))
    }

    fn is_free(&self, expr: &Expr) -> bool {
        !expr.mentions(|var| self.moves(var))
    }

    /// Whether `value` is the index at `level`, plus something that depends on neither index.
    fn follows(&self, value: &Expr, level: usize) -> bool {
        match value {
            Expr::Op(Op::Add, _, terms) if self.is_free(&terms[0]) => self.follows(&terms[1], level),
            Expr::Op(Op::Add | Op::Sub, _, terms) => self.follows(&terms[0], level) && self.is_free(&terms[1]),
            Expr::Op(Op::Convert, Type::I64, narrow) => self.follows(&narrow[0], level),
            _ => value.as_var().is_some_and(|var| self.movers[level].contains(&var)),
        }
    }
}

impl Visit for Runs {
    /// Any other use of an index would see that it has gone past its bound.
    fn var(&mut self, var: &VarId) {
        if self.moves(*var) {
            self.test = None;
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(var, value) if let Some(level) = (0..2).find(|&level| self.follows(value, level)) => {
                self.movers[level].push(*var)
            }
            Stmt::Let(var, value) => {
                self.expr(value);
                self.values.insert(*var, value.clone());
            }
            _ => self.walk_stmt(stmt),
        }
    }

    fn place(&mut self, place: &Place) {
        let follows = |it: &Subscript, level| {
            self.follows(&it.index, level) && self.is_free(&it.lower) && self.is_free(&it.stride)
        };
        if let Place::Element(array, subscripts) = place
            && let [Some(down), Some(across)] = [0, 1].map(|level| subscripts.iter().position(|it| follows(it, level)))
        {
            let [down_stride, across_stride] = [down, across].map(|position| {
                let stride = &subscripts[position].stride;
                stride.as_var().and_then(|var| self.values.get(&var)).unwrap_or(stride).clone()
            });
            let adjoins = across_stride.equals(down_stride * self.rows.clone());
            (self.test, self.has_run) = (self.test.take().map(|test| test & adjoins), true);
            self.place(array);
            let others = subscripts.iter().enumerate().filter(|(position, _)| ![down, across].contains(position));
            others.for_each(|(_, it)| self.walk_exprs([&it.index, &it.lower, &it.stride]));
        } else {
            self.walk_place(place);
        }
    }
}
