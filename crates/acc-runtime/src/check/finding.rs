//! What the checker can find. `report` puts it into words.

use super::order::Rivals;
use super::site::{Site, Subscripts};
use crate::device::Queue;

pub struct Access {
    pub site: &'static Site,
    pub subscripts: Subscripts,
    /// The name that the data was mapped under.
    pub block: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    ReadAfterWrite,
    WriteAfterRead,
    WriteAfterWrite,
}

impl Hazard {
    pub fn of(was_write: bool, writes: bool) -> Hazard {
        match (was_write, writes) {
            (true, true) => Hazard::WriteAfterWrite,
            (true, false) => Hazard::ReadAfterWrite,
            (false, _) => Hazard::WriteAfterRead,
        }
    }
}

/// What meets the work of a queue.
#[derive(Clone, Copy)]
pub enum Party {
    Host,
    Queue(Queue),
    /// Of the device's copy.
    Deletion,
    /// Of the host's memory.
    Release,
}

pub enum Detachment {
    Never,
    /// It leads to other data than the host's does, or to a copy that is gone.
    Outdated,
}

/// `writer` and `level` are the numbers of sites, or 0.
pub enum Conflict {
    InRegion {
        hazard: Hazard,
        writer: u16,
        rivals: Rivals,
        level: u16,
        is_saved: bool,
    },
    /// `queue` is the earlier access's.
    Queues {
        hazard: Hazard,
        writer: u16,
        queue: Queue,
        later: Party,
    },
}

pub enum Staleness {
    NewerOnDevice,
    NewerOnHost,
    Lost {
        on_device: bool,
    },
    /// A `firstprivate` copy was taken from a stale original.
    OldOriginal,
    Unset,
    UnsetPrivate,
    CopiedUnset,
}

/// Says that the subscripts are not known.
const NO_SUBSCRIPTS: Subscripts = [i64::MIN; oxfort_io_common::check::SUBSCRIPTS];

impl Access {
    pub fn to_all(site: &'static Site, block: String) -> Access {
        Access { site, subscripts: NO_SUBSCRIPTS, block }
    }

    /// The name in the source, or else the one that it was mapped under.
    pub fn variable(&self) -> String {
        let (name, mapped) = (self.site.name(), self.block.split('(').next().unwrap_or_default());
        let is_fuller = name.is_empty() || mapped.strip_prefix(&*name).is_some_and(|rest| rest.starts_with('%'));
        Some(if is_fuller { mapped } else { &name }).filter(|it| !it.is_empty()).unwrap_or("data").to_owned()
    }

    pub fn element(&self) -> String {
        let rank = if self.subscripts == NO_SUBSCRIPTS { 0 } else { self.site.rank };
        let mut subscripts: Vec<String> = self.subscripts.iter().take(rank).map(i64::to_string).collect();
        subscripts.extend((rank > subscripts.len()).then(|| "...".to_owned()));
        let (list, spelling) = (format!("({})", subscripts.join(",")), self.site.spelling());
        match rank {
            0 => self.variable(),
            _ if spelling.contains("()") => spelling.replace("()", &list),
            _ => self.variable() + &list,
        }
    }
}
