//! Ends a program that goes round and round on a stale value, as a loop does that waits for it to change.

use std::collections::BTreeMap;

use super::order::Time;
use super::site::Site;

const MOST_ROUNDS: u32 = 2000;

#[derive(Default)]
pub struct Patience {
    /// By the address of a site: after which operation it last read stale data, and after how many it has.
    rounds: BTreeMap<usize, (Time, u32)>,
    exhausted: Option<&'static Site>,
}

impl Patience {
    /// The host reads stale data, and the device's last operation began at `operation`.
    pub fn note(&mut self, site: &'static Site, operation: Time) {
        let (last, count) = self.rounds.entry(std::ptr::from_ref(site).addr()).or_default();
        *count += u32::from(std::mem::replace(last, operation) != operation);
        if *count >= MOST_ROUNDS {
            self.exhausted = Some(site);
        }
    }

    /// Why the program should stop, if it should.
    pub fn verdict(&self) -> Option<String> {
        let place = self.exhausted?.place();
        Some(format!("{place}: note: the check ends here, as this line has read stale data in {MOST_ROUNDS} rounds\n"))
    }
}
