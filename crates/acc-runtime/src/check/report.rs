//! What the checker says.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;

use super::finding::{Access, Conflict, Detachment, Hazard, Party, Staleness};
use super::order::Rivals;
use super::output::Output;
use super::site::{Site, flag};
use crate::device::{ASYNC_SYNC, Queue};
use crate::present::Fault;

pub const STATUS: i32 = 1;

#[derive(Default)]
pub struct Reports {
    /// Stands for the sites of generated code.
    pub caller: Option<&'static Site>,
    sites: Vec<&'static Site>,
    /// The numbers of the sites that have had their reports.
    settled: BTreeSet<usize>,
    pub output: Output,
}

impl Reports {
    #[cold]
    pub fn enrol(&mut self, site: &'static Site) -> usize {
        self.sites.push(site);
        site.number.store(self.sites.len(), Relaxed);
        self.sites.len()
    }

    /// Cells keep only the low bits of a number, so in a program with more sites than that they name none.
    fn site(&self, number: u16) -> Option<&'static Site> {
        self.sites.get(usize::from(number).checked_sub(1)?).copied().filter(|_| self.sites.len() <= u16::MAX.into())
    }

    fn note(&self, number: u16, text: &str) -> Option<String> {
        self.site(number).filter(|site| site.line != 0).map(|site| text.replace("{}", &site.place()))
    }

    pub fn knows(&self, site: &Site) -> bool {
        self.settled.contains(&site.number.load(Relaxed))
    }

    fn error(
        &mut self,
        site: Option<&Site>,
        about: (&str, String),
        message: String,
        notes: &[Option<String>],
        help: String,
    ) {
        self.output.error(site.filter(|site| site.line != 0).or(self.caller), about, message, notes, help);
    }

    /// Whether a site has yet to be reported. From now on it has.
    fn is_new(&mut self, site: &Site) -> bool {
        self.settled.insert(site.number.load(Relaxed))
    }

    pub fn stale(&mut self, access: &Access, staleness: Staleness, writer: u16, origin: u16) {
        if !self.is_new(access.site) {
            return;
        }
        let (element, name) = (access.element(), access.variable());
        let side = |on_device| if on_device { "device" } else { "host" };
        let (rule, message, notes, help) = match staleness {
            Staleness::NewerOnDevice => (
                "stale-data",
                format!("the host reads `{element}`, but its newer value is on the device"),
                [self.note(writer, "written on the device at {}"), None],
                format!("add `!$acc update self({name})` before this line"),
            ),
            Staleness::NewerOnHost => (
                "stale-data",
                format!("the device reads `{element}`, but its newer value is on the host"),
                [self.note(writer, "written on the host at {}"), self.note(origin, "on the device since {}")],
                format!("add `!$acc update device({name})` before the region, for all that the host has changed"),
            ),
            Staleness::Lost { on_device } if self.site(writer).is_some_and(|site| site.has(flag::CAPTURE)) => (
                "lost-write",
                format!("the {} reads `{element}`, but a region set only its own copy", side(on_device)),
                [self.note(writer, "set at {}; a scalar that no clause names is `firstprivate`"), None],
                format!("add `copy({name})` or a `reduction` clause to that region"),
            ),
            Staleness::Lost { on_device } => (
                "stale-data",
                format!("the {} reads `{element}`, but its newer value has been discarded", side(on_device)),
                [self.note(writer, "that value was written at {}"), self.note(origin, "see the data directive at {}")],
                format!(
                    "copy `{name}` from the side that wrote it, with `copy`, `copyout` or `update`, before it is deleted or overwritten"
                ),
            ),
            Staleness::OldOriginal => (
                "stale-data",
                format!("the private copy of `{element}` has the host's value, but a newer one was set on the device"),
                [self.note(writer, "written on the device at {}"), None],
                format!("add `!$acc update self({name})` before the region, or leave out `firstprivate({name})`"),
            ),
            Staleness::Unset => (
                "undefined-data",
                format!("the device reads `{element}`, which has no value there"),
                [self.note(origin, "it was mapped without being copied at {}"), None],
                format!("map `{name}` with `copy` or `copyin`, or set it on the device first"),
            ),
            Staleness::UnsetPrivate => (
                "undefined-data",
                format!("the private copy of `{element}` is read before it is set"),
                [None, None],
                format!("set `{name}` first, or make it `firstprivate`"),
            ),
            Staleness::CopiedUnset => (
                "undefined-data",
                format!("the host reads `{element}`, which was copied from the device with no value"),
                [self.note(origin, "see the data directive at {}"), None],
                format!("use `copy({name})`, as the device does not set all of it"),
            ),
        };
        self.error(Some(access.site), (rule, name), message, &notes, help);
    }

    pub fn race(&mut self, access: &Access, conflict: &Conflict) {
        // A directive can race with several of its variables.
        if access.site.bytes != 0 && !self.is_new(access.site) {
            return;
        }
        match *conflict {
            Conflict::InRegion { hazard, writer, rivals, level, is_saved } => {
                self.race_in_region(access, hazard, writer, (rivals, level), is_saved)
            }
            Conflict::Queues { hazard, writer, queue, later } => {
                self.race_with_queue(access, hazard, writer, queue, later)
            }
        }
    }

    fn race_with_queue(&mut self, access: &Access, hazard: Hazard, writer: u16, queue: Queue, later: Party) {
        let now = match (later, hazard) {
            (Party::Deletion, _) => "deleted from the device",
            (Party::Release, _) => "freed",
            (_, Hazard::ReadAfterWrite) => "read",
            _ => "written",
        };
        let then = if hazard == Hazard::WriteAfterRead { "reading" } else { "writing" };
        let message = format!("`{}` is {now} here while queue {queue} may still be {then} it", access.element());
        let wait = format!("add `!$acc wait({queue})` before this");
        let (note, help) = match later {
            Party::Host | Party::Deletion | Party::Release => (None, wait),
            Party::Queue(ASYNC_SYNC) => (None, format!("{wait}, or queue it with `async({queue})`")),
            Party::Queue(own) => (
                Some(format!("this one is on queue {own}")),
                format!("give it a `wait({queue})` clause, or put it on the same queue with `async({queue})`"),
            ),
        };
        let notes = [self.note(writer, "the other access is at {}"), note];
        self.error(Some(access.site), ("queue-race", access.variable()), message, &notes, help);
    }

    /// The report stands at the write.
    fn race_in_region(
        &mut self,
        access: &Access,
        hazard: Hazard,
        writer: u16,
        (rivals, level): (Rivals, u16),
        is_saved: bool,
    ) {
        let is_innocent = !access.site.has(flag::WRITES) || access.site.has(flag::ATOMIC);
        let earlier = self.site(writer).filter(|it| is_innocent && !it.name().is_empty());
        let write =
            Access { site: earlier.unwrap_or(access.site), subscripts: access.subscripts, block: access.block.clone() };
        let (element, name) = (access.element(), write.variable());
        let is_update = write.site.has(flag::UPDATES)
            && (write.site.has(flag::SCALAR)
                || (hazard == Hazard::ReadAfterWrite
                    && access.site.line == write.site.line
                    && access.site.has(flag::UPDATES)));
        let what = match hazard {
            _ if is_update => "update",
            Hazard::WriteAfterWrite => "write",
            _ => "write and read",
        };
        let help = match rivals {
            _ if is_saved => format!(
                "`{name}` is saved, as an initial value also makes it, so all calls share it: set it by assignment"
            ),
            Rivals::RedundantGangs => {
                format!(
                    "every gang runs what is outside a gang loop: move it to a `serial` region, or make `{name}` `private`"
                )
            }
            _ if access.site.has(flag::ATOMIC) != self.site(writer).unwrap_or(access.site).has(flag::ATOMIC) => {
                format!("only one of the two accesses to `{name}` is `atomic`: make the other one so too")
            }
            Rivals::GangsApart => "gangs do not wait for each other between loops: split the region in two".into(),
            _ if is_update && write.site.has(flag::SCALAR) => {
                format!("add a `reduction` clause for `{name}`, or make the update `atomic`")
            }
            _ if write.site.has(flag::SCALAR) && hazard != Hazard::ReadAfterWrite => {
                format!(
                    "a data clause makes the iterations share `{name}`: add `private({name})` to the loop, or a `reduction` clause"
                )
            }
            _ if write.site.has(flag::SCALAR) => {
                format!(
                    "if `{name}` gathers a result, such as a maximum, add a `reduction` clause; else make the loop `seq`"
                )
            }
            _ if is_update => format!("put `!$acc atomic` before the update, or add a `reduction` clause for `{name}`"),
            _ if hazard == Hazard::WriteAfterWrite => {
                format!("if `{name}` is a work array, add `private({name})` to the loop")
            }
            _ => "they depend on each other: make the loop `seq`, or write to another array".into(),
        };
        let who = if rivals == Rivals::Iterations { "iterations" } else { "gangs" };
        let subject = if earlier.is_some_and(|it| it.name() != access.site.name()) { name.clone() } else { element };
        let message = format!("two {who} that may run at the same time {what} `{subject}`");
        let other = match earlier {
            Some(_) => (!is_update).then(|| format!("the other access is at {}", access.site.place())),
            None => self.note(writer, "the other write is at {}"),
        };
        let notes = [other, self.note(level, "they belong to the construct at {}")];
        self.error(Some(write.site), ("race", name), message, &notes, help);
    }

    pub fn host_address(&mut self, site: &'static Site) {
        let name = site.name();
        let message = format!("the device uses `{name}`, which is in a `deviceptr` clause but has a host address");
        let help = "pass it from within `host_data use_device`, or use `present` instead of `deviceptr`";
        self.error(Some(site), ("mapping", name), message, &[], help.into());
    }

    #[cold]
    pub fn device_address(&mut self, access: &Access) {
        if self.is_new(access.site) {
            let message = format!("the host uses `{}`, which has a device address", access.element());
            let help = "an address from `host_data` or `acc_malloc` is only for `deviceptr`, and for libraries that expect one";
            self.error(Some(access.site), ("mapping", access.variable()), message, &[], help.into());
        }
    }

    /// `mapped` is the site that mapped a part of the same variable.
    pub fn unmapped(&mut self, access: &Access, mapped: Option<u16>) {
        if !self.is_new(access.site) {
            return;
        }
        let (element, name) = (access.element(), access.variable());
        let note = mapped.and_then(|origin| self.note(origin, &format!("only a part of `{name}` was mapped, at {{}}")));
        let message = format!("the device uses `{element}`, which is not in its memory");
        self.error(
            Some(access.site),
            ("mapping", name.clone()),
            message,
            &[note],
            format!("map all of `{name}` that the region uses"),
        );
    }

    pub fn detached(&mut self, access: &Access, how: Detachment) {
        if !self.is_new(access.site) {
            return;
        }
        let name = access.variable();
        let (state, note) = match how {
            Detachment::Never => (
                "is not attached",
                "a component is attached when it is mapped while its parent is present, and `update device` of the parent undoes that",
            ),
            Detachment::Outdated => (
                "does not lead to the copy of its target",
                "the host has changed it since the device got it, or the copy of its target has been deleted",
            ),
        };
        let message = format!("the device follows the pointer or allocatable `{name}`, which {state}");
        let help = format!("map `{name}` after its parent, or `attach` it");
        self.error(Some(access.site), ("mapping", name), message, &[Some(note.into())], help);
    }

    pub fn released(&mut self, access: Access, site: &'static Site, origin: u16) {
        let name = access.variable();
        let message = format!("the host's memory of `{name}` goes away while it is still mapped");
        let (note, help) =
            (self.note(origin, "it was mapped at {}"), format!("add `!$acc exit data delete({name})` before this"));
        self.error(Some(site), ("mapping", name), message, &[note], help);
    }

    pub fn mapping_fault(&mut self, site: Option<&Site>, name: &CStr, fault: &Fault) {
        let name = site.filter(|_| name.is_empty()).map_or(name.to_string_lossy().into_owned(), Site::name);
        let help = match fault {
            Fault::PartlyPresent => "map all of it in the first place, or delete the part first",
            Fault::AlreadyPresent | Fault::InvalidArgument => {
                "pair each `acc_map_data` of absent data with one `acc_unmap_data`"
            }
            _ => "map it first, with `data` or `enter data`",
        };
        self.error(site, ("mapping", name.clone()), format!("`{name}`: {fault}"), &[], help.into());
    }
}
