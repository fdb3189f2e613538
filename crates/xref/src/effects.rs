//! Which arguments a call writes, where no INTENT says so.
//!
//! Each file tells what its procedures do with their dummies. Following those through the tree's calls gives each dummy
//! a role: written if some path writes it, passed if it reaches a procedure that the tree lacks, and else read.

use oxfort_source::Name;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::facts::{Facts, Role};

/// A dummy argument of a procedure anywhere in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Dummy(#[serde(with = "postcard::fixint::le")] u64);

impl Dummy {
    /// From a digest of the procedure, and the position in its list.
    pub fn new(procedure: u64, position: usize) -> Dummy {
        Dummy(procedure.wrapping_add(position as u64))
    }
}

/// What one file adds.
#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    /// Its procedures' dummies, with the roles that their own statements give them.
    pub dummies: Vec<(Dummy, Role)>,
    /// Each of those that is passed on, after the dummy that it is passed to.
    pub forwarded: Vec<(Dummy, Dummy)>,
    /// The names that are passed to dummies, by entity.
    pub arguments: Vec<(Name, Vec<Dummy>)>,
}

/// The roles of all dummies, in the dummies' order.
#[derive(Default, Serialize, Deserialize)]
pub struct Effects(Vec<(Dummy, Role)>);

impl Effects {
    /// Of a procedure that the tree defines twice, both definitions count.
    pub fn of_tree<'a>(summaries: impl Iterator<Item = &'a Summary> + Clone) -> Effects {
        let mut roles = FxHashMap::default();
        for &(dummy, role) in summaries.clone().flat_map(|it| &it.dummies) {
            roles.entry(dummy).and_modify(|known: &mut Role| *known = role.max(*known)).or_insert(role);
        }
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        summaries.flat_map(|it| &it.forwarded).for_each(|&(to, from)| sources.entry(to).or_default().push(from));
        let mut pending: Vec<_> = sources.keys().copied().collect();
        while let Some(dummy) = pending.pop() {
            let role = roles.get(&dummy).copied().unwrap_or(Role::Passed);
            for source in sources.get(&dummy).into_iter().flatten() {
                if let Some(known) = roles.get_mut(source).filter(|known| **known < role) {
                    *known = role;
                    pending.push(*source);
                }
            }
        }
        let mut roles = Vec::from_iter(roles);
        roles.sort_unstable();
        Effects(roles)
    }

    fn role(&self, dummy: Dummy) -> Role {
        self.0.binary_search_by_key(&dummy, |it| it.0).map_or(Role::Passed, |position| self.0[position].1)
    }

    /// Gives a file's arguments their roles.
    pub fn apply(&self, facts: &mut Facts) {
        for &(position, dummy) in &facts.passed {
            let role = &mut facts.occurrences[position].role;
            *role = self.role(dummy).max(*role);
        }
    }

    /// The names that a file writes by passing them.
    pub fn written(&self, summary: &Summary) -> Vec<Name> {
        let is_written = |dummies: &[Dummy]| dummies.iter().any(|&dummy| self.role(dummy) == Role::Written);
        summary.arguments.iter().filter(|(_, dummies)| is_written(dummies)).map(|(name, _)| name.clone()).collect()
    }
}
