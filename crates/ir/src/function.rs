//! Functions and their parameters.

use crate::{Block, Linkage, Record, Returned, Symbol, VarId, acc};

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub symbol: Symbol,
    pub linkage: Linkage,
    pub side: Side,
    /// The host of an internal procedure, whose variables it may name. Its address may be taken only in the host
    /// and the host's internal procedures. Not in the outlined stage.
    pub host: Option<Symbol>,
    /// Set for code that runs in compute regions.
    pub routine: Option<acc::Level>,
    pub params: Vec<Param>,
    pub result: Returned,
    pub body: Block,
}

/// A parameter declares its variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Param {
    /// An automatic scalar that starts with the argument's value.
    Value(VarId),
    /// A reference variable, bound to the address that is passed, which may be null.
    Reference(VarId),
    /// An automatic variable that starts as a copy of a structure.
    Record(Record, VarId),
    /// An automatic `Ptr` that receives [`crate::Arg::Chain`].
    Chain(VarId),
}

/// What runs a function. Only `offload` makes any for a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
    /// A device function that the host launches, with at most this many threads in a block.
    Kernel(u32),
}

impl Function {
    pub fn new(symbol: Symbol, linkage: Linkage, params: Vec<Param>, result: Returned, body: Block) -> Function {
        Function { symbol, linkage, side: Side::Host, host: None, routine: None, params, result, body }
    }

    /// The variables that the function owns: its parameters and what its body declares.
    pub fn declared(&self) -> Vec<VarId> {
        let mut vars: Vec<VarId> = self.params.iter().map(Param::var).collect();
        vars.extend(crate::declared_in(&self.body));
        vars
    }
}

impl Param {
    pub fn var_mut(&mut self) -> &mut VarId {
        match self {
            Param::Value(var) | Param::Reference(var) | Param::Record(_, var) | Param::Chain(var) => var,
        }
    }

    pub fn var(&self) -> VarId {
        match self {
            Param::Value(var) | Param::Reference(var) | Param::Record(_, var) | Param::Chain(var) => *var,
        }
    }
}
