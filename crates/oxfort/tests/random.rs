//! A sample of the random programs. `docs/testing.md` says how to run more.

use oxfort_random_programs::{Comparison, Program};

fn compare(programs: impl Iterator<Item = Program>) {
    let comparison = Comparison::new(env!("CARGO_BIN_EXE_oxfort"), &[]).unwrap();
    let differences = comparison.differences(&Vec::from_iter(programs));
    assert!(differences.is_empty(), "{}", String::from_iter(differences.iter().map(ToString::to_string)));
}

#[test]
fn no_program_depends_on_how_it_is_built() {
    compare((0..100).map(Program::new));
}

#[test]
fn every_schedule_gives_the_sequential_result() {
    compare((0..24).map(|seed| Program::on_topic("schedules", seed).unwrap()));
}
