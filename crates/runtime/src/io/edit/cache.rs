//! Parsed formats, kept from one statement to the next.

use std::rc::Rc;

use oxfort_io_common::format::{self, Format};

use crate::io::error::{Code, Result};

const SLOTS: usize = 64;

pub struct Parsed {
    pub text: Box<[u8]>,
    pub format: Format,
}

/// The address of a format picks its slot, and its text decides whether the slot holds it.
pub struct FormatCache([Option<Rc<Parsed>>; SLOTS]);

impl FormatCache {
    pub fn new() -> Self {
        Self([const { None }; SLOTS])
    }

    pub fn get(&mut self, text: &[u8]) -> Result<Rc<Parsed>> {
        let hash = text.as_ptr().addr().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.0[hash >> (usize::BITS - SLOTS.ilog2())];
        if let Some(parsed) = slot.as_ref().filter(|parsed| text.starts_with(&parsed.text)) {
            return Ok(parsed.clone());
        }
        match format::parse(text) {
            Ok(format) => Ok(slot.insert(Rc::new(Parsed { text: text[..format.end].into(), format })).clone()),
            Err(error) => fail_at(text, error.offset, &error.message),
        }
    }
}

/// An error that shows the format, with a caret under `offset`.
pub fn fail_at<T>(text: &[u8], offset: usize, message: &str) -> Result<T> {
    const SHOWN: usize = 80;
    let start = offset.saturating_sub(SHOWN * 3 / 4);
    let shown = String::from_utf8_lossy(&text[start..text.len().min(start + SHOWN)]);
    Code::Format.fail(format!("{message}\n{shown}\n{:>1$}", '^', offset - start + 1))
}
