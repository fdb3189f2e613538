//! A sample of the random programs. `docs/testing.md` says how to run more.

use oxfort_random_programs::{Comparison, Program};

#[test]
fn no_program_depends_on_how_it_is_built() {
    let comparison = Comparison::new(env!("CARGO_BIN_EXE_oxfort"), &[]).unwrap();
    let differences = comparison.differences(&Vec::from_iter((0..100).map(Program::new)));
    assert!(differences.is_empty(), "{}", String::from_iter(differences.iter().map(ToString::to_string)));
}
