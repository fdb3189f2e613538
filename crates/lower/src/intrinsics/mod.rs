//! Intrinsic procedures.

use oxfort_sema::tree::{self, IntrinsicCall};

use crate::context::Cx;
use crate::value::Value;

/// The value of `expr`, which is the reference `call`.
pub fn function(cx: &mut Cx, expr: &tree::Expr, call: &IntrinsicCall) -> Value {
    cx.unsupported(expr.span, format_args!("the intrinsic '{}'", call.intrinsic.name()));
    crate::expr::placeholder(cx, expr)
}

pub fn subroutine(cx: &mut Cx, call: &IntrinsicCall) {
    cx.unsupported(cx.span, format_args!("the intrinsic '{}'", call.intrinsic.name()));
}
