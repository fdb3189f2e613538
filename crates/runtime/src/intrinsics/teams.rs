//! The teams that CHANGE TEAM constructs have made current. Each has the one image.

use parking_lot::Mutex;

/// The levels of ISO_FORTRAN_ENV. The first is also the number of the initial team.
const INITIAL_TEAM: i64 = -1;
const PARENT_TEAM: i64 = -2;

/// Their numbers, outermost first.
static TEAMS: Mutex<Vec<i64>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
extern "C" fn oxf_change_team(number: i64) {
    TEAMS.lock().push(number);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_end_team() {
    TEAMS.lock().pop();
}

#[unsafe(no_mangle)]
extern "C" fn oxf_team_number(level: i64) -> i64 {
    let team = TEAMS.lock().iter().rev().nth(usize::from(level == PARENT_TEAM)).copied();
    team.filter(|_| level != INITIAL_TEAM).unwrap_or(INITIAL_TEAM)
}
