//! Leaves plain the loops that do little but follow an index array, as along a row of a sparse matrix. They are mostly
//! short and wait for their loads, so unrolling or vectorising them only adds to their start.

use oxfort_ir::visit::{Exprs, Visit, any_stmt, each_stmt_mut};
use oxfort_ir::{Expr, Loop, Module, Order, Place, Side, Stmt};

/// With more operations on reals than this, vectors pay for gathering their operands.
const MOST_OPERATIONS: usize = 3;

pub fn leave_plain(module: &mut Module) {
    for function in module.functions.iter_mut().filter(|function| function.side == Side::Host) {
        each_stmt_mut(&mut function.body, &mut |stmt| match stmt {
            Stmt::Loop(counted) if counted.order != Order::Vector && only_follows(counted) => {
                counted.order = Order::Cold
            }
            _ => {}
        });
    }
}

fn only_follows(counted: &Loop) -> bool {
    let is_straight = |stmt: &Stmt| stmt.is_quiet() || matches!(stmt, Stmt::Store(..));
    if counted.trips().as_int().is_some() || any_stmt(&counted.body, &mut |stmt| !is_straight(stmt)) {
        return false;
    }
    let mut survey = Survey { counted, is_indirect: false, operations: 0 };
    survey.block(&counted.body);
    survey.is_indirect && survey.operations <= MOST_OPERATIONS
}

struct Survey<'a> {
    counted: &'a Loop,
    is_indirect: bool,
    operations: usize,
}

impl Visit for Survey<'_> {
    fn expr(&mut self, expr: &Expr) {
        self.operations += match expr {
            Expr::Op(op, ..) if op.is_elementary() => MOST_OPERATIONS + 1,
            _ => usize::from(matches!(expr, Expr::Op(_, ty, _) if ty.is_floating())),
        };
        self.walk_expr(expr);
    }

    fn place(&mut self, place: &Place) {
        if let Place::Element(_, subscripts) = place {
            let moves = |read: &Expr| read.as_var().is_none() && read.mentions(|var| var == self.counted.index);
            let mut check = Exprs(|part: &Expr| self.is_indirect |= matches!(part, Expr::Load(..)) && moves(part));
            check.walk_exprs(subscripts.iter().map(|subscript| &subscript.index));
        }
        self.walk_place(place);
    }
}
