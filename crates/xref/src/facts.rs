//! What is known of one file. All places are byte offsets in the text of its [`Document`](crate::document::Document).

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::effects::Dummy;
use crate::language::Language;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub language: Language,
    pub entities: Vec<Entity>,
    /// In the order of the text. Of several at one place, the last is the most specific.
    #[serde(with = "terse")]
    pub occurrences: Vec<Occurrence>,
    /// The procedures, modules and programs, each before those that it contains.
    pub regions: Vec<Region>,
    /// The occurrences, by position, that are passed to these dummies. Their roles depend on other files.
    #[serde(with = "differences")]
    pub(crate) passed: Vec<(usize, Dummy)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity {
    pub name: SmolStr,
    /// The same wherever the entity is named. One that starts with `#` means something only within its file, and a
    /// name that was not resolved has none.
    pub key: SmolStr,
    pub kind: Kind,
    /// Where it is defined, if that is in a file that this one includes.
    pub included: Option<Box<(PathBuf, Range<usize>)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Module,
    Program,
    Subroutine,
    Function,
    Procedure,
    Generic,
    Intrinsic,
    Type,
    Component,
    Binding,
    Argument,
    Local,
    Variable,
    Constant,
    Macro,
    Unknown,
}

/// In the order of how much they say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// Named in a way that neither reads nor writes it, such as a further declaration.
    Named,
    Read,
    /// An argument of a procedure that may write it, for all that the tree shows.
    Passed,
    Called,
    Written,
    Defined,
}

/// It is kept small, since a tree has millions.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    start: u32,
    end: u32,
    entity: u32,
    pub role: Role,
    pub on_device: bool,
    /// It is the first use of a variable that has no declaration.
    pub(crate) declares: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub range: Range<usize>,
    pub entity: usize,
}

impl Kind {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_procedure(self) -> bool {
        matches!(self, Kind::Subroutine | Kind::Function | Kind::Procedure)
    }

    pub fn is_data(self) -> bool {
        matches!(self, Kind::Component | Kind::Argument | Kind::Local | Kind::Variable | Kind::Constant)
    }
}

impl Role {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Occurrence {
    /// On the host.
    #[inline]
    pub(crate) fn new(range: Range<usize>, entity: usize, role: Role) -> Occurrence {
        let [start, end, entity] = [range.start, range.end, entity].map(|it| it as u32);
        Occurrence { start, end, entity, role, on_device: false, declares: false }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn is_definition(&self) -> bool {
        self.role == Role::Defined || self.declares
    }

    /// Its position among the entities.
    #[inline]
    pub fn entity(&self) -> usize {
        self.entity as usize
    }
}

impl Entity {
    /// Whether other files can name it.
    pub fn is_shared(&self) -> bool {
        !self.key.is_empty() && !self.key.starts_with('#')
    }
}

impl Facts {
    pub fn entity(&self, occurrence: &Occurrence) -> &Entity {
        &self.entities[occurrence.entity()]
    }

    /// The occurrences at a place, or just before it.
    pub fn at(&self, offset: usize) -> &[Occurrence] {
        let before = &self.occurrences[..self.occurrences.partition_point(|it| it.range().start <= offset)];
        let start =
            before.last().filter(|last| offset <= last.range().end).map_or(usize::MAX, |last| last.range().start);
        &before[before.partition_point(|it| it.range().start < start)..]
    }

    pub fn of(&self, key: &str) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.iter().filter(move |it| !key.is_empty() && self.entity(it).key == key)
    }

    /// The position of the first occurrence that starts at a place or after it.
    pub(crate) fn first_from(&self, offset: usize) -> usize {
        self.occurrences.partition_point(|it| it.range().start < offset)
    }

    /// The occurrences that start within a range, by position.
    pub fn within(&self, range: Range<usize>) -> Range<usize> {
        let first = self.first_from(range.start);
        first..first + self.occurrences[first..].iter().take_while(|it| it.range().start < range.end).count()
    }

    /// The procedure, module or program around a place.
    pub fn around(&self, offset: usize) -> Option<&Entity> {
        Some(&self.entities[self.region_at(offset)?.entity])
    }

    /// The innermost region around a place.
    pub fn region_at(&self, offset: usize) -> Option<&Region> {
        self.regions_at(offset).next()
    }

    /// From the inside out.
    pub fn regions_at(&self, offset: usize) -> impl Iterator<Item = &Region> {
        let before = &self.regions[..self.regions.partition_point(|region| region.range.start <= offset)];
        before.iter().rev().filter(move |region| region.range.contains(&offset))
    }

    /// Such as `argument, written on the device`.
    pub fn describe(&self, occurrence: &Occurrence) -> String {
        let kind = Some(self.entity(occurrence).kind).filter(|&kind| kind != Kind::Unknown).map(Kind::name);
        let role = (occurrence.role != Role::Named).then(|| occurrence.role.name());
        let words = kind.into_iter().chain(role).collect::<Vec<_>>().join(", ");
        if occurrence.on_device { format!("{words} on the device").trim_start().into() } else { words }
    }
}

/// Occurrences are most of an index, so each is stored as small numbers: its distance from the last, and its length.
mod terse {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Occurrence, Role};

    pub fn serialize<S: Serializer>(all: &[Occurrence], to: S) -> Result<S::Ok, S::Error> {
        let mut last = 0;
        to.collect_seq(all.iter().map(|it| {
            let distance = it.start - std::mem::replace(&mut last, it.start);
            (
                distance,
                2 * (it.end - it.start) + u32::from(it.declares),
                2 * it.entity + u32::from(it.on_device),
                it.role,
            )
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Occurrence>, D::Error> {
        let mut start = 0;
        let occurrence = |(distance, length, number, role): (u32, u32, u32, Role)| {
            start += distance;
            Occurrence {
                start,
                end: start + length / 2,
                declares: length % 2 == 1,
                entity: number / 2,
                role,
                on_device: number % 2 == 1,
            }
        };
        Ok(Vec::deserialize(from)?.into_iter().map(occurrence).collect())
    }
}

/// The arguments of one call follow one another, as do their dummies.
mod differences {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Dummy;

    pub fn serialize<S: Serializer>(all: &[(usize, Dummy)], to: S) -> Result<S::Ok, S::Error> {
        let mut last = (0, Dummy::default());
        to.collect_seq(all.iter().map(|&next| {
            let (at, dummy) = std::mem::replace(&mut last, next);
            (next.0.wrapping_sub(at).cast_signed(), next.1.distance_from(dummy))
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(usize, Dummy)>, D::Error> {
        let mut last = (0_usize, Dummy::default());
        let next = |(places, dummies)| {
            last = (last.0.wrapping_add_signed(places), last.1.further(dummies));
            last
        };
        Ok(Vec::deserialize(from)?.into_iter().map(next).collect())
    }
}
