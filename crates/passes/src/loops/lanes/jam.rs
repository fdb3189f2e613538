//! Unrolls the loop around a vector loop, and jams the copies into one vector loop. What their inner loops all read, as
//! a column of one factor in a matrix product, is then loaded once.

use oxfort_ir::visit::{Exprs, Rename, Visit, VisitMut, any_stmt, each_stmt};
use oxfort_ir::{Alias, Block, Expr, Loop, Module, Order, Place, Stmt, Storage, Type, VarId, declared_in};

use super::serial;
use crate::analysis::scalars::VarSet;
use crate::analysis::{Context, Facts};
use crate::duplicate;
use crate::loops::JAMMED;
use crate::loops::nest::{inner, is_idle};

/// The copies of a bigger body would not fit the registers.
const MOST_STATEMENTS: usize = 16;

/// `tied` holds the variables that have second names.
pub fn all(module: &mut Module, facts: &Facts, tied: &VarSet, block: &mut Block) {
    for position in 0..block.len() {
        let (before, rest) = block.split_at_mut(position);
        match &rest[0] {
            Stmt::Loop(outer) if suits(facts.with(&module.vars), tied, outer, before) => {
                rest[0] = unroll(module, outer)
            }
            _ => rest[0].blocks_mut().for_each(|inner| all(module, facts, tied, inner)),
        }
    }
}

/// The vector loop that is all of the body.
fn lanes_of(outer: &Loop) -> Option<&Loop> {
    inner(outer).filter(|lanes| lanes.order == Order::Vector)
}

fn suits(cx: Context, tied: &VarSet, outer: &Loop, before: &[Stmt]) -> bool {
    let Some(lanes) = lanes_of(outer) else { return false };
    let (mut statements, mut shares) = (0, false);
    let own = declared_in(&lanes.body);
    each_stmt(&lanes.body, &mut |stmt| {
        statements += usize::from(!is_idle(stmt));
        if let Stmt::Loop(inner) = stmt
            && serial::is_long(inner)
        {
            let is_shared = |read: &Expr| {
                let is_other = |var| var == outer.index || (var != inner.index && own.contains(&var));
                read.mentions(|var| var == lanes.index)
                    && read.mentions(|var| var == inner.index)
                    && !read.mentions(is_other)
            };
            Exprs(|expr: &Expr| shares |= matches!(expr, Expr::Load(..)) && is_shared(expr)).block(&inner.body);
        }
    });
    let mut is_in_the_way = |stmt: &Stmt| matches!(stmt, Stmt::Goto(_) | Stmt::Temporary(..));
    let mut is_lent = false;
    Exprs(|expr: &Expr| is_lent |= matches!(expr, Expr::Address(it) if it.root() == Some(outer.index)))
        .block(&lanes.body);
    let is_own = |var| var == lanes.index || lanes.accumulators.iter().any(|it| it.var == var);
    shares
        && !is_lent
        && statements <= MOST_STATEMENTS
        && outer.step.as_int() == Some(1)
        && outer.order != Order::Vector
        && cx.vars[outer.index].storage == Storage::Automatic
        && cx.vars[outer.index].alias == Alias::Distinct
        && !tied.contains(&outer.index)
        && !any_stmt(&lanes.body, &mut is_in_the_way)
        && ![&lanes.first, &lanes.last].iter().any(|bound| bound.mentions(is_own))
        && serial::is_independent(cx, outer, before, is_own)
}

/// Takes several iterations at a time while so many are left and their vector loops have the same bounds.
fn unroll(module: &mut Module, outer: &Loop) -> Stmt {
    let lanes = lanes_of(outer).expect("the loop suits");
    let (ty, index) = (outer.first.ty(), module.get(outer.index));
    let (last, end) = (module.scalar(ty), module.label());
    let (mut bodies, mut agree) = (Vec::new(), Expr::bool(true));
    for offset in 0..JAMMED {
        let mut copy = duplicate(module, &lanes.body);
        let mut shift = Shift { index: outer.index, by: Expr::int(ty, offset.into()) };
        shift.block(&mut copy);
        for bound in [&lanes.first, &lanes.last] {
            let mut shifted = bound.clone();
            shift.expr(&mut shifted);
            agree = if shifted == *bound { agree } else { agree & shifted.equals(bound.clone()) };
        }
        bodies.push(copy);
    }
    let advance = |by| Stmt::Store(outer.index.into(), index.clone() + Expr::int(ty, by));
    let has_room = (module.get(last).convert(Type::I64) - index.clone().convert(Type::I64)).ge(Expr::i64(JAMMED - 1));
    let declarations = Block::from_iter(outer.body.iter().filter(|stmt| is_idle(stmt)).cloned());
    let step = Stmt::If {
        condition: has_room.select(agree, Expr::bool(false)),
        then: vec![Loop { body: jam(bodies), ..lanes.clone() }.into(), advance(JAMMED.into())],
        otherwise: vec![lanes.clone().into(), advance(1)],
    };
    let stop = Stmt::when(index.clone().gt(module.get(last)), vec![Stmt::Goto(end)]);
    let body = vec![
        Stmt::Let(last, outer.last.clone()),
        Stmt::Store(outer.index.into(), outer.first.clone()),
        Stmt::Repeat([declarations, vec![stop, step]].concat()),
        Stmt::Label(end),
    ];
    Stmt::Scope { body, cleanup: Block::new() }
}

struct Shift {
    index: VarId,
    by: Expr,
}

impl VisitMut for Shift {
    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Load(_, place) if **place == Place::Var(self.index) => *expr = expr.clone() + self.by.clone(),
            _ => self.walk_expr(expr),
        }
    }
}

/// Runs copies of a block in step. Their loops become one where the bounds are the same.
fn jam(copies: Vec<Block>) -> Block {
    let mut copies: Vec<_> = copies.into_iter().map(Vec::into_iter).collect();
    let mut out = Block::new();
    while let Some(mut twins) = copies.iter_mut().map(Iterator::next).collect::<Option<Block>>() {
        let is_joint = match (&twins[0], &twins[1]) {
            (Stmt::Loop(a), Stmt::Loop(b)) => (&a.first, &a.last, &a.step) == (&b.first, &b.last, &b.step),
            (first, _) => matches!(first, Stmt::Scope { .. }),
        };
        if !is_joint {
            out.extend(twins);
            continue;
        }
        let index = |stmt: &Stmt| if let Stmt::Loop(inner) = stmt { Some(inner.index) } else { None };
        let (joint, mut accumulators) = (index(&twins[0]), Vec::new());
        let body = |twin: &mut Stmt| {
            let own = index(twin);
            accumulators.extend(if let Stmt::Loop(inner) = twin { inner.accumulators.clone() } else { Vec::new() });
            let mut body = std::mem::take(twin.blocks_mut().next().expect("it has a body"));
            Rename(|var| joint.filter(|_| own == Some(var)).unwrap_or(var)).block(&mut body);
            body
        };
        let mut body = jam(twins.iter_mut().map(body).collect());
        let mut first = twins.swap_remove(0);
        std::mem::swap(first.blocks_mut().next().expect("it has a body"), &mut body);
        if let Stmt::Loop(inner) = &mut first {
            (inner.order, inner.accumulators) = (Order::Sequential, accumulators);
        }
        out.push(first);
    }
    out
}
