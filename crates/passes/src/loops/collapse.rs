//! Lets the inner loop of an array operation run on through all the columns, where they follow each other in memory.
//! Short columns, such as a particle's three coordinates, then fill whole vectors.
//!
//! There is no second version: a test at run time gives the inner loop all the iterations, and the outer loop one.

use oxfort_ir::visit::{Visit, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Op, Order, Place, Side, Stmt, Subscript, VarId};

use super::{Changes, cannot_fail};
use crate::analysis::{Context, Facts};

/// LLVM unrolls an inner loop of no more iterations than this, which it could not if their number depended on a test.
const UNROLLED: i128 = 16;

pub fn columns(module: &mut Module, facts: &Facts) {
    module.change_bodies(|module, position, mut body| {
        if module.functions[position].side == Side::Host {
            rewrite(&mut body, &mut |stmt, out| match stmt {
                Stmt::Loop(outer) => join(module, facts, *outer, out),
                other => out.push(other),
            });
        }
        body
    });
}

/// The loops of array operations are like this. Their indices have no value afterwards.
fn is_counting(cx: Context, counted: &Loop) -> bool {
    (counted.order, counted.first.as_int(), counted.step.as_int()) == (Order::Independent, Some(0), Some(1))
        && cx.vars[counted.index].name.is_empty()
        && counted.first.ty() == oxfort_ir::Type::I64
}

fn join(module: &mut Module, facts: &Facts, mut outer: Loop, out: &mut Block) {
    if let Some(test) = test(facts.with(&module.vars), &outer)
        && let Some(Stmt::Loop(inner)) = outer.body.last_mut()
    {
        let (rows, columns) = (inner.trips(), (outer.last.clone() + Expr::i64(1)).max(Expr::i64(0)));
        let mut fix = |value: Expr| {
            if value.as_int().is_some() {
                return value;
            }
            let var = module.scalar(value.ty());
            out.push(Stmt::Let(var, value));
            module.get(var)
        };
        let joins = fix(test);
        inner.last = fix(joins.clone().select(rows * columns - Expr::i64(1), inner.last.clone()));
        outer.last = joins.select(Expr::i64(0), outer.last.clone());
    }
    out.push(outer.into());
}

/// The condition under which each of the nest's arrays is one run of elements, if it may be.
fn test(cx: Context, outer: &Loop) -> Option<Expr> {
    let (Stmt::Loop(inner), rest) = outer.body.split_last()? else { return None };
    if !is_counting(cx, outer) || !is_counting(cx, inner) || !rest.iter().all(|stmt| matches!(stmt, Stmt::Declare(_))) {
        return None;
    }
    let mut runs = Runs { indices: [inner.index, outer.index], rows: inner.trips(), test: Some(Expr::bool(true)) };
    runs.block(&inner.body);
    let (test, changes) = (runs.test?, Changes::of(cx, outer));
    let is_known = |expr: &Expr| cannot_fail(cx, expr) && changes.spare_all(cx, expr, |_| false);
    let is_short = inner.trips().as_int().is_some_and(|trips| trips <= UNROLLED);
    let pays = !is_short || (test.as_int() == Some(1) && outer.last.as_int().is_none());
    (pays && test.as_int() != Some(0) && [&test, &inner.last, &outer.last].into_iter().all(is_known)).then_some(test)
}

struct Runs {
    /// The inner loop's, and the outer one's.
    indices: [VarId; 2],
    rows: Expr,
    test: Option<Expr>,
}

impl Runs {
    /// Whether a subscript is `index` plus something that depends on neither index.
    fn follows(&self, Subscript { index: value, lower, stride }: &Subscript, index: VarId) -> bool {
        let is_free = |expr: &Expr| !expr.mentions(|var| self.indices.contains(&var));
        let moves = match value {
            Expr::Op(Op::Add, _, terms) => is_free(&terms[0]) && terms[1].as_var() == Some(index),
            _ => value.as_var() == Some(index),
        };
        moves && is_free(lower) && is_free(stride)
    }
}

impl Visit for Runs {
    /// Any other use of an index would see that it has gone past its bound.
    fn var(&mut self, var: &VarId) {
        self.test.take_if(|_| self.indices.contains(var));
    }

    fn place(&mut self, place: &Place) {
        if let Place::Element(array, subscripts) = place
            && let [Some(down), Some(across)] =
                self.indices.map(|index| subscripts.iter().position(|it| self.follows(it, index)))
        {
            let adjoins = subscripts[across].stride.clone().equals(subscripts[down].stride.clone() * self.rows.clone());
            self.test = self.test.take().map(|test| test & adjoins);
            self.place(array);
            let others = subscripts.iter().enumerate().filter(|(position, _)| ![down, across].contains(position));
            others.for_each(|(_, it)| self.walk_exprs([&it.index, &it.lower, &it.stride]));
        } else {
            self.walk_place(place);
        }
    }
}
