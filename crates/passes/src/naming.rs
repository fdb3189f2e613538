//! Gives values variables of their own.

use oxfort_ir::{Block, Expr, Module, Stmt, VarId};

/// Evaluates `value` now.
pub fn fix(module: &mut Module, value: Expr, out: &mut Block) -> Expr {
    if value.as_int().is_some() {
        return value;
    }
    let var = module.scalar(value.ty());
    out.push(Stmt::Let(var, value));
    module.get(var)
}

/// Declares a scalar that starts with `value`.
pub fn mutable(module: &mut Module, value: Expr, out: &mut Block) -> VarId {
    let var = module.scalar(value.ty());
    out.extend([Stmt::Declare(var), Stmt::Store(var.into(), value)]);
    var
}
