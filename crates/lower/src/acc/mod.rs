//! OpenACC directives.

use oxfort_ir as ir;
use oxfort_sema::tree::acc::AccStmt;
use oxfort_sema::tree::{self, Body};

use crate::context::Cx;

pub fn statement(cx: &mut Cx, _statement: &AccStmt) {
    cx.unsupported(cx.span, "this OpenACC directive");
}

/// The level of parallelism of a procedure that compute regions may call.
pub fn routine_level(_cx: &Cx, _body: &Body) -> Option<ir::acc::Level> {
    None
}

/// Emits DO CONCURRENT under `-stdpar`. `nest` holds its tightly nested loops, with the bounds already evaluated.
pub fn concurrent(cx: &mut Cx, _construct: &tree::Do, nest: ir::Loop) {
    cx.ir.emit(nest);
}
