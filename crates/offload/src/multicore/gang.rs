//! The record that tells a kernel which gang it runs as. The run-time library's `Gang` has the same layout.

use oxfort_ir::{Arg, Block, Call, Expr, Module, Place, Returned, Stmt, Type, VarId};

#[derive(Clone, Copy)]
pub struct Gang(pub VarId);

impl Gang {
    /// For a kernel, which receives it.
    pub fn parameter(module: &mut Module) -> Gang {
        Gang(module.reference())
    }

    /// For a gang routine, whose `body` then starts by asking for it.
    pub fn current(module: &mut Module, body: &mut Block) -> Gang {
        let (address, gang) = (module.scalar(Type::Ptr), module.reference());
        let ask = Stmt::call("oxf_acc_gang", Vec::new(), Returned::Value(Type::Ptr, address.into()));
        body.splice(..0, [Stmt::Declare(address), ask, Stmt::Bind(gang, module.get(address))]);
        Gang(gang)
    }

    fn word(self, position: u32) -> Expr {
        Place::Var(self.0).field(8 * u64::from(position)).load(Type::I64)
    }

    /// Among all gangs, from 0.
    pub fn number(self) -> Expr {
        self.word(0)
    }

    /// In a dimension from 1 to 3.
    pub fn index(self, dim: u32) -> Expr {
        self.word(dim)
    }

    pub fn count(self, dim: u32) -> Expr {
        self.word(3 + dim)
    }
}

/// Calls a kernel as its region's only gang, which takes less time than a launch.
pub fn run_alone(module: &mut Module, kernel: Expr, frame: Expr) -> Stmt {
    let record = module.constant([0, 0, 0, 0, 1, 1, 1].map(i64::to_le_bytes).as_flattened(), 8);
    let args = vec![Arg::Value(frame), Arg::Value(record)];
    Stmt::Call(Box::new(Call { callee: kernel, args, result: Returned::Nothing, pure: false }))
}
