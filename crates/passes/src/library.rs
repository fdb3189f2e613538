//! Replaces calls of the libraries by faster ones.

use oxfort_ir::visit::each_stmt_mut;
use oxfort_ir::{Arg, Expr, Module, Returned, Side, Stmt};

pub fn choose(module: &mut Module) {
    if module.functions.iter().any(|function| ["free", "memcmp"].contains(&function.symbol.as_str())) {
        return;
    }
    for function in module.functions.iter_mut().filter(|function| function.side == Side::Host) {
        each_stmt_mut(&mut function.body, &mut |stmt| {
            let Stmt::Call(call) = stmt else { return };
            let Expr::Symbol(callee) = &mut call.callee else { return };
            match (callee.as_str(), &call.args[..]) {
                ("free", [Arg::Value(_)]) if call.result == Returned::Nothing => *callee = "oxf_free".into(),
                // Neither string is padded, and LLVM compares short ones in place.
                ("oxf_compare_string", [_, Arg::Value(Expr::Int(_, first)), _, Arg::Value(Expr::Int(_, second))])
                    if first == second =>
                {
                    *callee = "memcmp".into();
                    call.args.remove(1);
                }
                _ => {}
            }
        });
    }
}
