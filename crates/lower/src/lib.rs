//! Typed tree to high IR.
