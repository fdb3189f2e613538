//! `OXFORT_ACC_ADVICE`: the transfers that a program could do without.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::output::setting;
use super::shadow::Block;
use super::site::Site;

/// A directive that maps a variable this often is in a loop.
const OFTEN: u64 = 3;

/// The site that mapped a variable, and its name there.
type Origin = (u16, String);

#[derive(Default)]
struct Traffic {
    transfers: u64,
    bytes: usize,
    unchanged: usize,
    origin: Origin,
}

pub struct Advice {
    is_wanted: bool,
    mappings: BTreeMap<Origin, u64>,
    /// By the place and the variable.
    traffic: BTreeMap<(String, String), Traffic>,
}

impl Default for Advice {
    fn default() -> Advice {
        let (mappings, traffic) = Default::default();
        Advice { is_wanted: setting("OXFORT_ACC_ADVICE").is_some(), mappings, traffic }
    }
}

impl Advice {
    pub fn count_mapping(&mut self, block: &Block) {
        if self.is_wanted {
            *self.mappings.entry((block.origin, block.name.clone())).or_default() += 1;
        }
    }

    pub fn count_transfer(&mut self, at: &Site, name: &str, block: &Block, bytes: usize, is_idle: impl Fn() -> bool) {
        if self.is_wanted {
            let traffic = self.traffic.entry((format!("{}:{}", at.place(), at.column), name.into())).or_default();
            traffic.transfers += 1;
            traffic.bytes += bytes;
            traffic.unchanged += if is_idle() { bytes } else { 0 };
            traffic.origin = (block.origin, block.name.clone());
        }
    }

    pub fn print(&self) {
        let is_in_loop = |it: &Traffic| self.mappings.get(&it.origin).is_some_and(|&count| count >= OFTEN);
        let wasted = |it: &Traffic| if is_in_loop(it) { it.bytes } else { it.unchanged };
        let mut rows: Vec<_> = self.traffic.iter().filter(|(_, traffic)| wasted(traffic) > 0).collect();
        rows.sort_by_key(|(_, traffic)| Reverse(wasted(traffic)));
        for ((place, name), traffic @ Traffic { transfers, bytes, unchanged, .. }) in rows {
            let times = if *transfers == 1 { "once".into() } else { format!("{transfers} times") };
            let help = match is_in_loop(traffic) {
                true => "it is mapped anew each time: keep it on the device with a data construct around the loop",
                false => "move only what has changed, or leave the transfer out",
            };
            eprintln!(
                "{place}: remark: `{name}` is moved {times}, {bytes} bytes in all, of which {unchanged} change nothing\n   = help: {help}"
            );
        }
    }
}
