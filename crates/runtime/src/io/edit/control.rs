//! Format control: the walk through a format that pairs each list item with a data edit descriptor.

use std::rc::Rc;

use oxfort_io_common::format::{Data, Edit, UNLIMITED};
use smallvec::SmallVec;

use super::cache::{Parsed, fail_at};
use crate::io::error::Result;
use crate::io::item::Type;
use crate::io::transfer::State;
use crate::io::unit::Unit;

pub struct Control {
    parsed: Rc<Parsed>,
    /// The index of the next item.
    next: usize,
    /// How often that item has been used, if it is a repeated data edit descriptor.
    used: u32,
    /// For each open group, the index of its first item and how many more times it runs.
    groups: SmallVec<(usize, u32), 4>,
    /// Whether a list item has been taken since control last went back without bound.
    progressed: bool,
}

impl Control {
    pub fn new(parsed: Rc<Parsed>) -> Self {
        Self { parsed, next: 0, used: 0, groups: SmallVec::new(), progressed: false }
    }

    pub fn starts_with_slash(&self) -> bool {
        self.parsed.format.items.first().is_some_and(|item| item.edit == Edit::Slash)
    }

    /// Carries out the edits up to the descriptor for the next list item, and gives that.
    #[inline]
    pub fn descriptor_for(&mut self, unit: &mut Unit, state: &mut State, ty: Type) -> Result<&Data> {
        if self.used == 0 {
            self.run(unit, state, true)?;
        }
        let item = &self.parsed.format.items[self.next];
        let Edit::Data(data) = &item.edit else { unreachable!("control stops at a data edit descriptor") };
        self.progressed = true;
        self.used += 1;
        if self.used == item.repeat {
            (self.next, self.used) = (self.next + 1, 0);
        }
        if let Some(expected) = super::expected_instead(data, ty.category) {
            let message =
                format!("Expected {expected} for item {} in formatted transfer, got {}", state.item, ty.name());
            return fail_at(&self.parsed.text, item.offset, &message);
        }
        Ok(data)
    }

    /// Carries out the edits that follow the last list item.
    pub fn finish(&mut self, unit: &mut Unit, state: &mut State) -> Result {
        self.run(unit, state, false)
    }

    fn run(&mut self, unit: &mut Unit, state: &mut State, has_item: bool) -> Result {
        let Parsed { text, format } = &*self.parsed;
        let exhausted = || fail_at(text, text.len() - 1, "Insufficient data descriptors in format after reversion");
        loop {
            let Some(item) = format.items.get(self.next) else {
                if !has_item {
                    return Ok(());
                }
                if !std::mem::take(&mut self.progressed) {
                    return exhausted();
                }
                self.next = format.reversion;
                if state.reading || !format.items.iter().any(|item| matches!(item.edit, Edit::Dollar)) {
                    next_record(unit, state)?;
                }
                continue;
            };
            match &item.edit {
                Edit::Data(_) => return Ok(()),
                Edit::Colon if !has_item => return Ok(()),
                Edit::Literal(_) if state.reading => {
                    return fail_at(text, item.offset, "Constant string in input format");
                }
                Edit::Open => self.groups.push((self.next + 1, item.repeat)),
                Edit::Close => match self.groups.last_mut() {
                    Some((_, UNLIMITED)) if !self.progressed => return if has_item { exhausted() } else { Ok(()) },
                    Some((start, left @ 2..)) => {
                        if *left == UNLIMITED {
                            self.progressed = false;
                        } else {
                            *left -= 1;
                        }
                        self.next = *start;
                        continue;
                    }
                    _ => _ = self.groups.pop(),
                },
                Edit::Slash => (0..item.repeat).try_for_each(|_| next_record(unit, state))?,
                edit => apply(edit, unit, state)?,
            }
            self.next += 1;
        }
    }
}

fn next_record(unit: &mut Unit, state: &State) -> Result {
    if state.reading { unit.skip_record() } else { unit.next_output() }
}

/// Carries out an edit that stays within the record and takes no list item.
#[inline]
fn apply(edit: &Edit, unit: &mut Unit, state: &mut State) -> Result {
    if state.reading && matches!(edit, Edit::Tab(_) | Edit::TabLeft(_) | Edit::TabRight(_)) {
        unit.enter_input()?;
    }
    let (record, modes) = (&mut unit.record, &mut state.modes);
    match *edit {
        Edit::Literal(ref text) => record.put(text)?,
        Edit::Tab(column) => record.position = record.left_limit + column as usize - 1,
        Edit::TabLeft(count) => record.position = record.position.saturating_sub(count as usize).max(record.left_limit),
        Edit::TabRight(count) => record.position += count as usize,
        Edit::Dollar => state.advancing &= state.reading,
        Edit::Scale(scale) => modes.scale = scale,
        Edit::Sign(sign) => modes.sign = sign,
        Edit::BlankZero(zero) => modes.blank_zero = zero,
        Edit::DecimalComma(comma) => modes.decimal_comma = comma,
        Edit::Round(round) => modes.round = round,
        Edit::LeadingZero(leading_zero) => modes.leading_zero = leading_zero,
        Edit::Data(_) | Edit::Open | Edit::Close | Edit::Slash | Edit::Colon => {}
    }
    Ok(())
}
