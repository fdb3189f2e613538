//! What a call does to its arguments.
//!
//! Each file tells what its procedures do with their dummies. Following those through the tree's calls gives each dummy
//! a role: written if some path writes it, passed if it reaches a procedure that the tree lacks, and else read.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::facts::{Facts, Role};

/// A dummy argument of a procedure anywhere in the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Dummy(#[serde(with = "postcard::fixint::le")] u64);

impl Dummy {
    /// From a digest of the procedure, and the position in its list.
    pub fn new(procedure: u64, position: usize) -> Dummy {
        Dummy(procedure.wrapping_add(position as u64))
    }

    pub fn distance_from(self, other: Dummy) -> i64 {
        self.0.wrapping_sub(other.0).cast_signed()
    }

    pub fn further(self, distance: i64) -> Dummy {
        Dummy(self.0.wrapping_add_signed(distance))
    }
}

/// Of several, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Read,
    Unknown,
    Written,
    WrittenOnDevice,
}

impl Effect {
    pub fn role(self) -> Role {
        match self {
            Effect::Read => Role::Read,
            Effect::Unknown => Role::Passed,
            Effect::Written | Effect::WrittenOnDevice => Role::Written,
        }
    }
}

/// What one file adds.
#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    /// Its procedures' dummies, with the effects of their own declarations and statements.
    pub dummies: Vec<(Dummy, Effect)>,
    /// Each of those that is passed on, after the dummy that it is passed to.
    pub forwarded: Vec<(Dummy, Dummy)>,
    /// The name of each entity that is passed, with how many of `receivers` are its own.
    pub arguments: Vec<(SmolStr, usize)>,
    pub receivers: Vec<Dummy>,
}

/// The effects on all dummies.
#[derive(Default, Serialize, Deserialize)]
pub struct Effects(FxHashMap<Dummy, Effect>);

impl Effects {
    /// Of a procedure that the tree defines twice, both definitions count.
    pub fn of_tree<'a>(summaries: impl Iterator<Item = &'a Summary> + Clone) -> Effects {
        let mut effects = FxHashMap::default();
        for &(dummy, effect) in summaries.clone().flat_map(|it| &it.dummies) {
            effects.entry(dummy).and_modify(|known: &mut Effect| *known = effect.max(*known)).or_insert(effect);
        }
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        summaries.flat_map(|it| &it.forwarded).for_each(|&(to, from)| sources.entry(to).or_default().push(from));
        let mut pending: Vec<_> = sources.keys().copied().collect();
        while let Some(dummy) = pending.pop() {
            let effect = effects.get(&dummy).copied().unwrap_or(Effect::Unknown);
            for source in sources.get(&dummy).into_iter().flatten() {
                if let Some(known) = effects.get_mut(source).filter(|known| **known < effect) {
                    *known = effect;
                    pending.push(*source);
                }
            }
        }
        Effects(effects)
    }

    fn on(&self, dummy: Dummy) -> Effect {
        self.0.get(&dummy).copied().unwrap_or(Effect::Unknown)
    }

    /// Gives a file's arguments their roles.
    pub fn apply(&self, facts: &mut Facts) {
        for &(position, dummy) in &facts.passed {
            let (occurrence, effect) = (&mut facts.occurrences[position], self.on(dummy));
            occurrence.role = effect.role().max(occurrence.role);
            occurrence.on_device |= effect == Effect::WrittenOnDevice;
        }
    }

    /// The names that a file writes by passing them.
    pub fn written(&self, summary: &Summary) -> Vec<(SmolStr, Effect)> {
        let mut receivers = summary.receivers.iter();
        let written = |(name, count): &(SmolStr, usize)| {
            let effect = receivers.by_ref().take(*count).map(|&dummy| self.on(dummy)).max()?;
            (effect >= Effect::Written).then(|| (name.clone(), effect))
        };
        summary.arguments.iter().filter_map(written).collect()
    }
}
