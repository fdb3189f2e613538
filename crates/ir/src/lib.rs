//! The intermediate representation, its text form and its verifier.
//!
//! One structured IR serves three [`Stage`]s, each forbidding some nodes. Expressions are pure and scalar;
//! everything with an effect is a [`Stmt`]. Memory is untyped and is named by [`Place`]s, which keep the
//! variable and the subscripts that dependence analysis and OpenACC's rules need. Variables are module-wide.

pub mod acc;
mod builder;
pub mod debug;
mod expr;
mod fold;
mod function;
mod global;
mod module;
mod op;
mod reduce;
mod stmt;
pub mod text;
mod types;
mod var;
mod verify;
pub mod visit;

pub use builder::Builder;
pub use expr::{Expr, Place, Subscript};
pub use function::{Function, Param, Side};
pub use global::{Content, Global, Piece, Space};
pub use module::{Linkage, Location, Module, Stage, Symbol};
pub use op::Op;
pub use reduce::ReduceOp;
pub use stmt::{
    Accumulator, Arg, Atomic, Block, Call, Case, Dimension, Forall, Label, Loop, Order, Returned, Source, Stmt,
    declared_in, exits,
};
pub use types::{Record, Type};
pub use var::{Alias, Storage, Var, VarId, VarType, Variables};
pub use verify::verify;
