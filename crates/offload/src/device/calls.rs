//! Calls of the run-time library, as the back ends for devices recognise and make them.

use oxfort_ir::{Arg, Block, Call, Expr, Function, Linkage, Module, Returned, Stmt};

/// The name of the function that a statement calls directly.
pub fn callee(stmt: &Stmt) -> Option<&str> {
    match stmt {
        Stmt::Call(call) if let Expr::Symbol(name) = &call.callee => Some(name),
        _ => None,
    }
}

/// With a null address for each argument that is not a plain value.
pub fn values(call: &Call) -> Vec<Expr> {
    call.args.iter().map(|arg| if let Arg::Value(value) = arg { value.clone() } else { Expr::null() }).collect()
}

/// Has `body` run when the object is loaded.
pub fn at_startup(module: &mut Module, name: &str, body: Block) {
    module.functions.push(Function::new(name.into(), Linkage::Startup, Vec::new(), Returned::Nothing, body));
}
