//! The rules that concern more than one directive, checked on the typed tree.

mod created;
mod listing;
mod nesting;
mod unset;

use oxfort_source::Diagnostics;

use super::report_unless_lenient;
use crate::Options;
use crate::intrinsics::Intrinsic;
use crate::tree::Program;

pub fn check(program: &mut Program, options: &Options, diagnostics: &mut Diagnostics) {
    if !options.openacc {
        return;
    }
    for body in &program.bodies {
        nesting::check(program, options, body, diagnostics);
        listing::check(program, options, body, diagnostics);
        unset::check(program, body, diagnostics);
    }
    if options.acc_lenient && !options.acc_memory_is_chosen {
        let warnings: Vec<_> = program.bodies.iter().flat_map(|body| created::overwrites(program, body)).collect();
        program.counts_on_copies = !warnings.is_empty();
        diagnostics.extend(warnings);
    }
    let procedures = program.symbols.values().filter(|symbol| symbol.interface().is_some());
    let known: rustc_hash::FxHashSet<_> = procedures.map(|symbol| symbol.name.as_str()).collect();
    let is_known = |name: &str| known.contains(name) || Intrinsic::lookup(name).is_some();
    for (name, routine) in program.external_routines.iter().filter(|(name, _)| !is_known(name)) {
        let error = error!(routine.span, "this file neither declares nor calls a procedure named `{name}`");
        report_unless_lenient(options, diagnostics, error.with_nearest(name, known.iter().copied()));
    }
}
