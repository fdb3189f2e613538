//! The records that describe each access to the run-time library, whose `Site` has the same layout.

use oxfort_ir::{Expr, Location, Module, Stmt};
use rustc_hash::FxHashMap;

use crate::launch::{c_string, table};

pub mod flag {
    pub const WRITES: u64 = 1;
    pub const ATOMIC: u64 = 2;
    pub const SCALAR: u64 = 4;
    pub const BY_VALUE: u64 = 8;
    pub const UPDATES: u64 = 16;
    pub const OPAQUE: u64 = 32;
    pub const READ_ONLY: u64 = 64;
    pub const DUMMY: u64 = 128;
    pub const WHOLE: u64 = 256;
    pub const POINTER: u64 = 512;
    pub const CAPTURE: u64 = 1024;
}

/// The offset of the site's window: the first address, the number of them, and how far an access to one moves.
pub const WINDOW: u64 = 64;

#[derive(Clone, Copy, Default)]
pub struct Description<'a> {
    pub name: &'a str,
    pub flags: u64,
    pub bytes: u64,
    pub rank: usize,
}

#[derive(Default)]
pub struct Sites {
    strings: FxHashMap<String, Expr>,
}

impl Sites {
    pub fn add(&mut self, module: &mut Module, at: &Location, what: Description) -> Expr {
        let [name, file] = [what.name, &at.file]
            .map(|it| self.strings.entry(it.into()).or_insert_with(|| c_string(module, it)).clone());
        let numbers = [0, what.flags, what.bytes, what.rank as u64].map(Expr::size);
        let place = [at.line, at.column].map(|number| Expr::size(number.into()));
        table(module, numbers.into_iter().chain([name, file]).chain(place).chain([0; 3].map(Expr::size)).collect())
    }

    pub fn named(&mut self, module: &mut Module, at: &Location, name: &str) -> Expr {
        self.add(module, at, Description { name, ..Description::default() })
    }

    /// Says where the transfers that follow come from.
    pub fn announce(&mut self, module: &mut Module, at: &Location) -> Stmt {
        super::call("at", vec![self.named(module, at, "")])
    }
}
