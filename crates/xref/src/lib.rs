//! The cross-reference: an index of a source tree, queries on it, and pages that show it.
//!
//! Each file becomes [`facts::Facts`]: Fortran through `sema`, C and its kin through tree-sitter. The index stores
//! them, and finds the files that match a query. The lines are then picked from each file's facts.

mod builder;
mod c;
pub mod document;
mod effects;
pub mod facts;
pub mod fortran;
mod git;
pub mod hits;
pub mod index;
pub mod language;
mod lex;
pub mod project;
pub mod query;
pub mod web;
pub mod words;

use std::hash::{DefaultHasher, Hash, Hasher};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// It is the same in every run of one build of Oxfort, which is as long as an index lasts.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
