//! What compiled code calls for the data clauses of a directive, on a device with memory of its own.
//!
//! The clauses of one directive act together, whatever their order: a variable that two of them list gets the transfers
//! of both, and a member is attached to a parent that comes after it.

use std::ffi::{CStr, c_char};
use std::ops::Range;

use oxfort_io_common::directive::{Clause, Kind};
use oxfort_runtime::foreign;

use crate::api::queues::resolve;
use crate::device::{self, Address, Context, Device, Direction, Queue};
use crate::present::{Counter, Fault, PresentTable};
use crate::profile;

/// The compiler knows this layout. The items follow it.
#[repr(C)]
pub struct Directive {
    /// The `async` argument, which entry turns into a queue.
    queue: i64,
    kind: Kind,
    count: usize,
    site: *const c_char,
    /// The device that a construct was entered on.
    context: Option<&'static Context>,
}

/// The compiler knows this layout. Entry changes an item to say what exit must undo.
#[repr(C)]
pub struct Item {
    /// The device address minus the host's.
    delta: isize,
    clause: Clause,
    host: Address,
    bytes: isize,
    /// The pointer or descriptor that leads to the data, or null.
    pointer: Address,
    pointer_bytes: usize,
    /// Unless it is 0, the items with this number are parts of one variable.
    family: usize,
    name: *const c_char,
}

impl Item {
    fn range(&self) -> Range<Address> {
        self.host..self.host + self.bytes.max(0) as usize
    }

    /// Finds the data on the device, and narrows the item to the part that is there if its clause allows that.
    fn locate(&mut self, table: &mut PresentTable) -> std::result::Result<(), Fault> {
        if self.clause.takes_part() {
            let part = table.present_part(self.range())?;
            (self.host, self.bytes) = (part.start, part.len() as isize);
        }
        self.delta = table.device_address(self.range())?.wrapping_sub(self.host) as isize;
        Ok(())
    }
}

/// A fault, and the name of the variable that it concerns.
type Result = std::result::Result<(), (Fault, *const c_char)>;

struct Actions<'a> {
    table: &'a mut PresentTable,
    device: &'static dyn Device,
    kind: Kind,
    queue: Queue,
}

// Each method is unsafe, as the items must describe live data.
impl Actions<'_> {
    fn counter(&self) -> Counter {
        if matches!(self.kind, Kind::Compute | Kind::Structured) { Counter::Structured } else { Counter::Dynamic }
    }

    unsafe fn enter(&mut self, items: &mut [Item]) -> Result {
        let mut missing = Vec::new();
        for (position, item) in items.iter_mut().enumerate().filter(|(_, item)| item.clause.counts()) {
            match item.locate(self.table) {
                Ok(()) => self.table.retain(item.range(), self.counter()),
                Err(Fault::NotPresent) if item.bytes <= 0 => item.clause = Clause::Nothing,
                Err(Fault::NotPresent) => missing.push(position),
                Err(fault) => return Err((fault, item.name)),
            }
        }
        // SAFETY: the caller's promise.
        unsafe {
            self.create(items, &missing)?;
            for position in 0..items.len() {
                let may_attach = self.may_attach(items, &items[position]);
                self.complete(&mut items[position], may_attach).map_err(|fault| (fault, items[position].name))?;
            }
        }
        if self.kind == Kind::Compute { check_families(items) } else { Ok(()) }
    }

    /// Makes copies of the items at `missing`. Those that overlap, or are parts of one variable, share an allocation.
    unsafe fn create(&mut self, items: &mut [Item], missing: &[usize]) -> Result {
        let created = || missing.iter().map(|&position| &items[position]).filter(|item| item.clause.creates());
        let hull = |item: &Item| {
            let kin = created().filter(|other| item.family != 0 && other.family == item.family).map(Item::range);
            let hull = kin.fold(item.range(), |a, b| a.start.min(b.start)..a.end.max(b.end));
            let is_free = self.table.present_part(hull.clone()) == Err(Fault::NotPresent);
            (if is_free { hull } else { item.range() }, item.name)
        };
        let mut ranges: Vec<_> = created().map(hull).collect();
        ranges.sort_by_key(|(range, _)| range.start);
        ranges.dedup_by(|(next, _), (kept, _)| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        ranges
            .into_iter()
            .try_for_each(|(range, name)| self.table.create(range, self.queue).map_err(|fault| (fault, name)))?;

        for &position in missing {
            let item = &mut items[position];
            match item.locate(self.table) {
                Ok(()) => self.table.retain(item.range(), self.counter()),
                Err(Fault::NotPresent) if item.clause == Clause::NoCreate => item.clause = Clause::Nothing,
                Err(fault) => return Err((fault, item.name)),
            }
            let there = item.host.wrapping_add_signed(item.delta);
            // SAFETY: the caller's promise, and the data has just been given its copy.
            unsafe {
                match item.clause {
                    Clause::Copy | Clause::CopyIn | Clause::Implicit | Clause::ImplicitIn => {
                        self.update(item, Direction::ToDevice).map_err(|fault| (fault, item.name))?
                    }
                    Clause::CopyOutZero | Clause::CreateZero => {
                        self.device.write(there, &vec![0; item.range().len()], self.queue)
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The specification attaches no component that a clause does not list. Others do, but only to a parent that is new
    /// and in no clause either, and the checker allows no more.
    fn may_attach(&self, items: &[Item], item: &Item) -> bool {
        let Some(watcher) = self.device.watcher().filter(|_| item.clause.is_implied()) else { return true };
        let is_listed = |parent: &Item| !parent.clause.is_implied() && parent.range().contains(&item.pointer);
        watcher.is_new(item.pointer) && !items.iter().any(is_listed)
    }

    /// What is left to do for an item once all are present.
    unsafe fn complete(&mut self, item: &mut Item, may_attach: bool) -> std::result::Result<(), Fault> {
        let pointer = std::mem::take(&mut item.pointer);
        // SAFETY: the caller's promise.
        unsafe {
            let clause = item.clause;
            match clause {
                Clause::UpdateDevice => return self.update(item, Direction::ToDevice),
                Clause::Link => self.table.link(item.range()),
                Clause::Snapshot if item.bytes > 0 => {
                    let bytes = foreign::slice(std::ptr::with_exposed_provenance(item.host), item.range().len());
                    let copy = self.device.allocate_for(bytes.len(), self.queue).ok_or(Fault::OutOfMemory)?;
                    self.device.write(copy, bytes, self.queue);
                    item.delta = copy.wrapping_sub(item.host) as isize;
                    return Ok(());
                }
                Clause::Attach if item.locate(self.table).is_ok() => {}
                clause if clause.counts() => {}
                _ => return Ok(()),
            }
            if pointer != 0
                && may_attach
                && self.table.attach(pointer..pointer + item.pointer_bytes, item.delta, self.queue)
            {
                item.pointer = pointer;
            }
        }
        Ok(())
    }

    unsafe fn update(&mut self, item: &Item, direction: Direction) -> std::result::Result<(), Fault> {
        // SAFETY: the caller's promise.
        unsafe { self.table.update(item.range(), direction, self.queue) }
    }

    unsafe fn exit(&mut self, items: &mut [Item]) -> Result {
        let finalize = self.kind == Kind::Finalize;
        // SAFETY: the caller's promise, and a snapshot is the item's own.
        unsafe {
            for item in items.iter() {
                let done = match item.clause {
                    Clause::UpdateSelf => self.update(item, Direction::ToHost),
                    clause if clause.counts() => self.table.release(item.range(), self.counter(), finalize),
                    _ => Ok(()),
                };
                done.or_else(|fault| if fault == Fault::NotPresent { Ok(()) } else { Err((fault, item.name)) })?;
                if item.pointer != 0 && item.clause != Clause::UpdateSelf {
                    self.table.detach(item.pointer, finalize, self.queue);
                }
                if item.clause == Clause::Snapshot && item.bytes > 0 {
                    self.device.free(item.host.wrapping_add_signed(item.delta), self.queue);
                }
            }
            for item in items.iter() {
                let copies =
                    matches!(item.clause, Clause::Copy | Clause::CopyOut | Clause::CopyOutZero | Clause::Implicit);
                if copies && self.table.is_unused(item.range()) {
                    self.update(item, Direction::ToHost).map_err(|fault| (fault, item.name))?;
                }
            }
            items
                .iter()
                .filter(|item| item.clause.counts())
                .for_each(|item| self.table.sweep(item.range(), self.queue));
        }
        Ok(())
    }

    /// `update` and `host_data`.
    unsafe fn look_up(&mut self, items: &mut [Item]) -> Result {
        for item in items {
            // SAFETY: the caller's promise.
            let done = unsafe {
                match item.clause {
                    Clause::UpdateSelf => self.update(item, Direction::ToHost),
                    Clause::UpdateDevice => self.update(item, Direction::ToDevice),
                    Clause::UseDevice => self.table.present_part(item.range()).and_then(|part| {
                        (item.host, item.bytes) = (part.start, part.len() as isize);
                        item.locate(self.table)
                    }),
                    _ => Ok(()),
                }
            };
            match done {
                Err(Fault::NotPresent) if self.kind == Kind::LookupIfPresent || item.bytes <= 0 => {}
                done => done.map_err(|fault| (fault, item.name))?,
            }
        }
        Ok(())
    }
}

/// A kernel has one address for each variable.
fn check_families(items: &[Item]) -> Result {
    let members = || items.iter().filter(|item| item.family != 0 && item.clause.counts() && item.bytes > 0);
    let is_apart = |item: &&Item| members().any(|other| other.family == item.family && other.delta != item.delta);
    members().find(is_apart).map_or(Ok(()), |item| Err((Fault::PartlyPresent, item.name)))
}

/// Runs `act` on the items, and waits for it if `waits` and the directive is synchronous. A fault ends the program.
unsafe fn perform(directive: *mut Directive, waits: bool, act: impl FnOnce(&mut Actions, &mut [Item]) -> Result) {
    // SAFETY: the caller's promise.
    let (items, directive) =
        unsafe { (foreign::slice_mut(directive.add(1).cast::<Item>(), (*directive).count), &mut *directive) };
    let context = *directive.context.get_or_insert_with(device::current);
    let queue = resolve(directive.queue as Queue);
    directive.queue = queue.into();
    if context.device.shares_memory() {
        return;
    }
    // SAFETY: the caller's promise.
    unsafe { profile::oxf_acc_begin(directive.site) };
    let mut table = context.table().expect("the device has a memory of its own");
    let watcher = context.device.watcher();
    // SAFETY: the caller's promise.
    let name_of = |name| unsafe { CStr::from_ptr(name) };
    if let Some(watcher) = watcher {
        watcher.directive(&mut items.iter().filter(|it| !it.name.is_null()).map(|it| (it.range(), name_of(it.name))));
    }
    let done = act(&mut Actions { table: &mut table, device: context.device, kind: directive.kind, queue }, items);
    drop(table);
    if let Err((fault, name)) = done {
        if let Some(watcher) = watcher {
            watcher.fault(name_of(name), &fault);
        }
        profile::fail(format_args!("'{}': {fault}", name_of(name).to_string_lossy()));
    }
    if waits {
        context.device.conclude(queue);
    }
    profile::oxf_acc_end();
}

/// `enter data`, and the start of a construct.
///
/// # Safety
/// The directive's items follow it, and describe live data. Its strings are constants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_acc_enter(directive: *mut Directive) {
    // SAFETY: the caller's promise.
    unsafe { perform(directive, (*directive).kind != Kind::Compute, |actions, items| actions.enter(items)) }
}

/// `exit data`, and the end of a construct.
///
/// # Safety
/// As for [`oxf_acc_enter`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_acc_exit(directive: *mut Directive) {
    // SAFETY: the caller's promise.
    unsafe { perform(directive, true, |actions, items| actions.exit(items)) }
}

/// `update` and `host_data`.
///
/// # Safety
/// As for [`oxf_acc_enter`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_acc_look_up(directive: *mut Directive) {
    // SAFETY: the caller's promise.
    unsafe { perform(directive, true, |actions, items| actions.look_up(items)) }
}

/// Whether the current device has memory of its own.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_acc_is_offloading() -> i32 {
    (!device::current().device.shares_memory()).into()
}
