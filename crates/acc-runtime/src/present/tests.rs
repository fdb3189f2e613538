//! The table never asks whether its device shares memory, so the host's heap serves as a separate one here.

use super::*;
use crate::device;

const COPY_OUT: Exit = Exit { counter: Counter::Dynamic, copy_out: true, finalize: false };

fn table() -> PresentTable {
    PresentTable::new(device::current().device)
}

fn range(words: &mut [usize]) -> Range<Address> {
    let start = words.as_mut_ptr().expose_provenance();
    start..start + size_of_val(words)
}

fn word(address: Address) -> *mut usize {
    std::ptr::with_exposed_provenance_mut(address)
}

#[test]
fn data_moves_only_at_the_first_entry_and_the_last_exit() {
    let (mut table, mut data) = (table(), [1, 2, 3]);
    let all = range(&mut data);
    // SAFETY: `data` outlives its mapping, and so does each device address that is used.
    unsafe {
        let copy = table.enter(all.clone(), Counter::Structured, true, ASYNC_SYNC).unwrap();
        word(copy).write(7);
        assert_eq!(table.enter(all.start + 8..all.end, Counter::Dynamic, true, ASYNC_SYNC), Ok(copy + 8));
        table.enter(all.clone(), Counter::Dynamic, true, ASYNC_SYNC).unwrap();
        assert_eq!(table.host_address(copy + 16), Some(all.start + 16));
        table.exit(all.clone(), Exit { finalize: true, ..COPY_OUT }, ASYNC_SYNC).unwrap();
        assert_eq!(word(all.start).read(), 1);
        table.exit(all.clone(), Exit { counter: Counter::Structured, ..COPY_OUT }, ASYNC_SYNC).unwrap();
        assert_eq!(word(all.start).read(), 7);
        assert_eq!(table.device_address(all.clone()), Err(Fault::NotPresent));
        assert_eq!(table.exit(all, COPY_OUT, ASYNC_SYNC), Ok(()));
    }
}

#[test]
fn overlap_is_an_error() {
    let mut table = table();
    table.map(100..200, 5000).unwrap();
    for range in [50..101, 199..250, 50..250] {
        assert_eq!(table.device_address(range), Err(Fault::PartlyPresent));
    }
    assert_eq!(table.device_address(200..300), Err(Fault::NotPresent));
    assert_eq!(table.map(150..160, 6000), Err(Fault::AlreadyPresent));
    assert_eq!(table.unmap(150), Err(Fault::InvalidArgument));
    assert_eq!(table.unmap(100), Ok(()));
}

#[test]
fn an_attached_pointer_survives_updates_until_its_last_detachment() {
    let (mut table, mut data) = (table(), [5]);
    let target = range(&mut data);
    let mut structure = [1, target.start, 2];
    let holder = range(&mut structure);
    // SAFETY: both arrays outlive their mappings.
    unsafe {
        let copy = table.enter(holder.clone(), Counter::Dynamic, true, ASYNC_SYNC).unwrap();
        let target_copy = table.enter(target.clone(), Counter::Dynamic, true, ASYNC_SYNC).unwrap();
        table.attach_address(holder.start + 8, ASYNC_SYNC);
        table.attach_address(holder.start + 8, ASYNC_SYNC);
        word(copy + 16).write(9);
        table.update(holder.clone(), Direction::ToHost, ASYNC_SYNC).unwrap();
        assert_eq!(word(holder.start).cast::<[usize; 3]>().read(), [1, target.start, 9]);
        table.detach(holder.start + 8, false, ASYNC_SYNC);
        assert_eq!(word(copy + 8).read(), target_copy);
        table.detach(holder.start + 8, false, ASYNC_SYNC);
        assert_eq!(word(copy + 8).read(), target.start);
    }
    table.clear();
}
