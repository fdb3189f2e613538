//! Names, types, constants and constraints: the typed tree.

pub mod constant;
pub mod intrinsics;
pub mod tree;
