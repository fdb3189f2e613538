//! Finds loops in serial code that can run as lanes. Each lane keeps the order of its own operations, so no result changes.

use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Expr, Loop, Op, Order, Place, Stmt, Type, VarId};

use crate::analysis::{Context, Nest};

/// LLVM unrolls an inner loop with no more iterations than this, and can then vectorise the one around it.
const UNROLLED: i128 = 9;
const DEEPEST: usize = 3;

pub fn is_long(counted: &Loop) -> bool {
    !counted.has_at_most(UNROLLED)
}

/// Whether it looks like a loop that LLVM cannot vectorise well, and that lanes would go through along memory.
pub fn is_promising(counted: &Loop) -> bool {
    let mut survey = Survey::new(counted.index);
    survey.block(&counted.body);
    let reduces_across = !counted.accumulators.is_empty() && survey.across > 0;
    let is_beyond_llvm = if survey.deepest > 0 {
        survey.has_ordered_loop
    } else {
        survey.has_edges || survey.has_call || reduces_across
    };
    counted.order != Order::Cold
        && is_long(counted)
        && is_beyond_llvm
        && survey.deepest <= DEEPEST
        && (survey.across <= survey.along || survey.deepest == 0)
}

/// `is_own` tells the scalars that need no order.
pub fn is_independent(cx: Context, counted: &Loop, before: &[Stmt], is_own: impl Fn(VarId) -> bool) -> bool {
    let nest = Nest::of_loop(cx, counted, before);
    !nest.is_ordered && nest.conflicts(cx.vars, |var| var == counted.index || is_own(var)).next().is_none()
}

struct Survey {
    index: VarId,
    /// Of long inner loops, here and at most.
    depth: usize,
    deepest: usize,
    has_ordered_loop: bool,
    /// Of a pure procedure, or for an operation on reals that takes a loop.
    has_call: bool,
    /// An integer that follows the index is clamped or wrapped round.
    has_edges: bool,
    /// The accesses at the greatest depth in whose first subscript the index is, and in whose others.
    along: usize,
    across: usize,
}

impl Survey {
    fn new(index: VarId) -> Survey {
        let (depth, deepest, has_ordered_loop, has_call, has_edges, along, across) = Default::default();
        Survey { index, depth, deepest, has_ordered_loop, has_call, has_edges, along, across }
    }

    fn follows(&self, expr: &Expr) -> bool {
        expr.mentions(|var| var == self.index)
    }

    fn look_for_edges(&mut self, value: &Expr) {
        let mut found = false;
        let mut check = Exprs(|part: &Expr| {
            found |= matches!(part, Expr::Op(Op::Min | Op::Max | Op::Rem | Op::Select, ty, _) if ty.is_integer())
                && self.follows(part);
        });
        check.expr(value);
        self.has_edges |= found;
    }
}

impl Visit for Survey {
    fn expr(&mut self, expr: &Expr) {
        self.has_call |= match expr {
            Expr::Op(op, Type::F32 | Type::F64, operands) => {
                *op == Op::Rem || (*op == Op::PowInt && operands[1].as_int().is_none())
            }
            _ => false,
        };
        self.walk_expr(expr);
    }

    fn place(&mut self, place: &Place) {
        if let Place::Element(_, subscripts) = place
            && let Some((first, others)) = subscripts.split_first()
        {
            self.look_for_edges(&first.index);
            if self.depth == self.deepest {
                self.along += usize::from(self.follows(&first.index));
                self.across += usize::from(others.iter().any(|other| self.follows(&other.index)));
            }
        }
        self.walk_place(place);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let is_long = match stmt {
            Stmt::Loop(inner) => is_long(inner),
            _ => matches!(stmt, Stmt::Repeat(_)),
        };
        match stmt {
            Stmt::Loop(inner) if is_long => self.has_ordered_loop |= inner.order == Order::Sequential,
            Stmt::Repeat(_) => self.has_ordered_loop = true,
            Stmt::Call(call) => self.has_call |= call.pure,
            Stmt::Let(_, value) | Stmt::Store(Place::Var(_), value) => self.look_for_edges(value),
            Stmt::If { then, .. } => {
                let mut work = then.iter().filter(|stmt| !matches!(stmt, Stmt::At(_)));
                let sets_integer =
                    |stmt: &Stmt| matches!(stmt, Stmt::Store(Place::Var(_), value) if value.ty().is_integer());
                self.has_edges |= work.next().is_some_and(sets_integer) && work.next().is_none();
            }
            _ => {}
        }
        self.depth += usize::from(is_long);
        if self.depth > self.deepest {
            (self.deepest, self.along, self.across) = (self.depth, 0, 0);
        }
        if self.deepest <= DEEPEST {
            self.walk_stmt(stmt);
        }
        self.depth -= usize::from(is_long);
    }
}
