//! Simplifies a vector loop's body, so that its structure and its subscripts can be seen.

use oxfort_ir::visit::{Exprs, Visit, VisitMut, each_stmt, rewrite};
use oxfort_ir::{Block, Expr, Label, Loop, Place, Stmt, VarId};
use rustc_hash::FxHashMap;

use super::super::Changes;
use crate::analysis::Context;
use crate::analysis::scalars::{self, VarSet};

/// The most nodes in an expression that is repeated at each use.
const LARGEST_FORMULA: usize = 60;

/// `private` holds the scalars from outside that each iteration sets before it reads them.
pub fn body(cx: Context, changes: &Changes, counted: &Loop, private: &VarSet) -> Block {
    let mut body = counted.body.clone();
    rewrite(&mut body, &mut |stmt, out| match stmt {
        Stmt::Scope { body, cleanup } if cleanup.is_empty() => out.extend(body),
        Stmt::Label(label) => {
            skip_to_end(out, label);
            out.push(stmt);
        }
        other => out.push(other),
    });
    let mut targets = Vec::new();
    each_stmt(&body, &mut |stmt| targets.extend(if let Stmt::Goto(label) = stmt { Some(*label) } else { None }));
    rewrite(&mut body, &mut |stmt, out| match stmt {
        Stmt::Label(label) if !targets.contains(&label) => {}
        other => out.push(other),
    });

    let single = set_once(cx, changes, &body, private);
    Formulas { cx, changes, single, indices: vec![counted.index], known: FxHashMap::default() }.block(&mut body);
    body
}

/// Turns `if (c) goto end` into a conditional around the rest of `block`, where `end` follows it. That is CYCLE.
fn skip_to_end(block: &mut Block, end: Label) {
    for position in (0..block.len()).rev() {
        if matches!(&block[position], Stmt::If { then, .. } if then.last() == Some(&Stmt::Goto(end))) {
            let rest = block.split_off(position + 1);
            let Stmt::If { then, otherwise, .. } = &mut block[position] else { unreachable!("it was just matched") };
            then.pop();
            otherwise.extend(rest);
        }
    }
}

/// The scalars that one statement sets before any other reads them.
fn set_once(cx: Context, changes: &Changes, body: &Block, private: &VarSet) -> VarSet {
    let mut stores = FxHashMap::<VarId, usize>::default();
    let mut flat = body.clone();
    rewrite(&mut flat, &mut |stmt, out| {
        match &stmt {
            Stmt::Store(Place::Var(var), _) => *stores.entry(*var).or_default() += 1,
            Stmt::Loop(inner) => *stores.entry(inner.index).or_default() += 2,
            Stmt::Call(call) => stores.extend(call.result.place().and_then(Place::root).map(|var| (var, 2))),
            Stmt::Declare(_) => return,
            _ => {}
        }
        out.push(stmt);
    });
    let usage = scalars::usage(cx, &flat);
    let is_local = |var: &VarId| private.contains(var) || changes.own.contains(var);
    let once = usage.iter().filter(|(var, usage)| stores.get(var) == Some(&1) && !usage.addressed && is_local(var));
    let once: VarSet = once.map(|(var, _)| *var).collect();
    &once - &scalars::exposed(&flat, &once)
}

/// Replaces each integer that follows from the indices and from what the loop leaves alone by its formula.
struct Formulas<'a> {
    cx: Context<'a>,
    changes: &'a Changes,
    single: VarSet,
    /// Of the enclosing loops.
    indices: Vec<VarId>,
    known: FxHashMap<VarId, Expr>,
}

impl Formulas<'_> {
    fn is_formula(&self, value: &Expr) -> bool {
        let mut nodes = 0;
        Exprs(|_: &Expr| nodes += 1).expr(value);
        value.ty().is_integer()
            && nodes <= LARGEST_FORMULA
            && self.changes.spare_all(self.cx, value, |var| self.indices.contains(&var))
    }
}

impl VisitMut for Formulas<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        match expr.as_var().and_then(|var| self.known.get(&var)) {
            Some(formula) => *expr = formula.clone(),
            None => self.walk_expr(expr),
        }
    }

    fn block(&mut self, block: &mut Block) {
        block.retain_mut(|stmt| {
            let depth = self.indices.len();
            if let Stmt::Loop(inner) = stmt {
                self.indices.push(inner.index);
            }
            self.walk_stmt(stmt);
            self.indices.truncate(depth);
            let (var, value) = match stmt {
                Stmt::Let(var, value) => (*var, value),
                Stmt::Store(Place::Var(var), value) if self.single.contains(var) => (*var, value),
                _ => return true,
            };
            !self.is_formula(value) || self.known.insert(var, value.clone()).is_some()
        });
    }
}
