//! Whether lanes would go through memory better than the inner loops do as they stand.

use oxfort_ir::visit::Visit;
use oxfort_ir::{Block, Expr, Op, Place, Stmt, Subscript, VarId, declared_in};

use super::is_long;
use crate::analysis::Context;
use crate::analysis::scalars::{self, VarSet};

/// Points for each access or operation in an inner loop, against leaving that loop innermost.
const ADJACENT_LANES: i32 = 2;
const SCATTERED_LANES: i32 = -1;
const SPOILT_ROW: i32 = -4;
const SLOW_OPERATION: i32 = 4;

pub fn is_likely(cx: Context, lane: VarId, body: &Block) -> bool {
    let own = VarSet::from_iter(declared_in(body));
    let changed = scalars::usage(cx, body).into_iter().filter(|(_, usage)| usage.may_change()).map(|(var, _)| var);
    let mut varying: VarSet = changed.chain(own.iter().copied()).chain([lane]).collect();
    oxfort_ir::visit::each_stmt(body, &mut |stmt| {
        if let Stmt::Loop(inner) = stmt {
            varying.remove(&inner.index);
        }
    });
    let mut tally = Tally { lane, own, varying, inner: Vec::new(), points: 0 };
    tally.block(body);
    tally.points >= 0
}

struct Tally {
    lane: VarId,
    own: VarSet,
    /// The variables that differ from lane to lane.
    varying: VarSet,
    /// The indices of the enclosing inner loops.
    inner: Vec<VarId>,
    points: i32,
}

/// Whether `index` is `var` plus something that does not depend on it.
fn moves_by_one(index: &Expr, var: VarId) -> bool {
    let is_free = |part: &Expr| !part.mentions(|other| other == var);
    match index {
        Expr::Op(Op::Convert, _, operands) => moves_by_one(&operands[0], var),
        Expr::Op(Op::Add, _, operands) if is_free(&operands[0]) => moves_by_one(&operands[1], var),
        Expr::Op(Op::Add | Op::Sub, _, operands) => is_free(&operands[1]) && moves_by_one(&operands[0], var),
        _ => index.as_var() == Some(var),
    }
}

impl Tally {
    fn judge(&self, place: &Place, subscripts: &[Subscript]) -> i32 {
        let along = |var: VarId| {
            let mut others = subscripts.iter().skip(1);
            subscripts.first().is_some_and(|it| moves_by_one(&it.index, var))
                && others.all(|it| !it.index.mentions(|other| other == var))
        };
        let address = place.clone().address();
        if place.root().is_some_and(|var| self.own.contains(&var))
            || !address.mentions(|var| self.inner.contains(&var))
            || !address.mentions(|var| self.varying.contains(&var))
        {
            0
        } else if along(self.lane) {
            ADJACENT_LANES
        } else if self.inner.last().is_some_and(|&index| along(index)) {
            SPOILT_ROW
        } else {
            SCATTERED_LANES
        }
    }
}

impl Visit for Tally {
    fn expr(&mut self, expr: &Expr) {
        if let Expr::Op(op, ty, _) = expr
            && (op.is_elementary() || matches!(op, Op::Div | Op::Sqrt))
            && ty.is_real()
            && !self.inner.is_empty()
        {
            self.points += SLOW_OPERATION;
        }
        self.walk_expr(expr);
    }

    fn place(&mut self, place: &Place) {
        if let Place::Element(_, subscripts) = place {
            self.points += self.judge(place, subscripts);
        }
        self.walk_place(place);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let depth = self.inner.len();
        if let Stmt::Loop(inner) = stmt
            && is_long(stmt)
        {
            self.inner.push(inner.index);
        }
        self.walk_stmt(stmt);
        self.inner.truncate(depth);
    }
}
