//! Calls of routines that have no Fortran interface, and take each argument by value.

use oxfort_ir::{Arg, Builder, Call, Expr, Returned, Stmt, Type};

fn emit(b: &mut Builder, callee: Expr, args: Vec<Expr>, result: Returned, pure: bool) {
    let args = args.into_iter().map(Arg::Value).collect();
    b.emit(Stmt::Call(Box::new(Call { callee, args, result, pure })));
}

/// Calls the routine at `address`.
pub fn at(b: &mut Builder, address: Expr, args: Vec<Expr>) {
    emit(b, address, args, Returned::Nothing, false);
}

/// Calls a routine that writes nothing but what its arguments point to.
pub fn pure(b: &mut Builder, callee: &str, args: Vec<Expr>) {
    emit(b, Expr::symbol(callee), args, Returned::Nothing, true);
}

/// Like [`pure`], for a function.
pub fn pure_value(b: &mut Builder, callee: &str, args: Vec<Expr>, ty: Type) -> Expr {
    let result = b.scalar(ty);
    emit(b, Expr::symbol(callee), args, Returned::Value(ty, result.into()), true);
    b.get(result)
}
