//! The operators of reductions.

use crate::{Expr, Op, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReduceOp {
    Add,
    Mul,
    Max,
    Min,
    BitAnd,
    BitOr,
    /// Also `.neqv.`.
    BitXor,
    /// The logical operators work on integers that are 0 or 1.
    And,
    Or,
    Eqv,
}

impl ReduceOp {
    /// As a `reduction` clause has it.
    pub fn spelling(self) -> &'static str {
        match self {
            ReduceOp::Add => "+",
            ReduceOp::Mul => "*",
            ReduceOp::Max => "max",
            ReduceOp::Min => "min",
            ReduceOp::BitAnd => "iand",
            ReduceOp::BitOr => "ior",
            ReduceOp::BitXor => "ieor",
            ReduceOp::And => ".and.",
            ReduceOp::Or => ".or.",
            ReduceOp::Eqv => ".eqv.",
        }
    }

    /// The value that leaves any other unchanged.
    pub fn identity(self, ty: Type) -> Expr {
        let largest = || i128::MAX >> (128 - 8 * ty.size());
        match self {
            ReduceOp::Mul if ty.is_floating() => Expr::number(ty, 1.0),
            ReduceOp::Max if ty.is_floating() => Expr::number(ty, f64::NEG_INFINITY),
            ReduceOp::Min if ty.is_floating() => Expr::number(ty, f64::INFINITY),
            ReduceOp::Max => Expr::int(ty, -largest() - 1),
            ReduceOp::Min => Expr::int(ty, largest()),
            ReduceOp::Mul | ReduceOp::And | ReduceOp::Eqv => Expr::int(ty, 1),
            ReduceOp::BitAnd => Expr::int(ty, -1),
            ReduceOp::Add | ReduceOp::BitOr | ReduceOp::BitXor | ReduceOp::Or => Expr::zero(ty),
        }
    }

    pub fn combine(self, a: Expr, b: Expr) -> Expr {
        let ty = a.ty();
        match self {
            ReduceOp::Add => a + b,
            ReduceOp::Mul => a * b,
            ReduceOp::Max => a.max(b),
            ReduceOp::Min => a.min(b),
            ReduceOp::BitAnd | ReduceOp::And => a & b,
            ReduceOp::BitOr | ReduceOp::Or => a | b,
            ReduceOp::BitXor => a.binary(Op::Xor, b),
            ReduceOp::Eqv => a.equals(b).convert(ty),
        }
    }
}
