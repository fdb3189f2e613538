//! Names, types, constants and constraints: the typed tree.
//!
//! A program unit is analysed in three steps. Its declarations, and those of all that it contains, are first collected
//! as drafts, with no expression looked at. Each draft is then resolved, in order or as soon as another needs it. Last
//! come the execution parts, which therefore find every procedure and type complete.

#[macro_use]
mod error;

mod acc;
mod access;
mod call;
mod check;
pub mod constant;
mod constraints;
mod context;
mod decl;
mod expr;
pub mod intrinsics;
mod io;
mod lint;
mod modules;
mod names;
mod options;
mod salvage;
mod stmt;
mod storage;
pub mod tree;
mod unit;

use oxfort_source::{Diagnostic, Diagnostics};
use oxfort_syntax::ast;
use typed_arena::Arena;

use context::Cx;
use error::{Error, Result};
pub use modules::{LoadError, ModuleKind, ModuleSource, intrinsic_module};
pub use options::{Options, Underscores};
use tree::Program;

/// Gives a file its meaning. The tree is valid unless there are errors.
pub fn analyze(
    file: &ast::File,
    options: &Options,
    modules: &mut dyn ModuleSource,
    diagnostics: &mut Diagnostics,
) -> Program {
    let arena = Arena::new();
    let mut cx = Cx::new(options, modules, &arena);
    // Room that is never written costs nothing, but growing copies.
    cx.program.symbols.reserve(file.statements / 2 + 64);
    if options.references {
        cx.program.references.reserve(2 * file.names.len());
        cx.program.accesses.reserve(file.names.len());
    }
    constant::with_range_check(!options.ignores_ranges, || file.units.iter().for_each(|it| unit::analyze(&mut cx, it)));
    if options.names_only {
        return cx.program;
    }
    call::check_externals(&mut cx);
    let Cx { mut program, diagnostics: mut found, .. } = cx;
    acc::check(&mut program, options, &mut found);

    // Drafts are resolved out of order, and a statement's type is read again for each of its entities.
    let mut found: Vec<Diagnostic> = found.into_iter().collect();
    found.sort_by_key(|diagnostic| diagnostic.span);
    found.dedup();
    diagnostics.extend(found);
    program
}
