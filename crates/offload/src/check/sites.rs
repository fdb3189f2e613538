//! The records that describe each access to the run-time library, whose `Site` has the same layout.

pub use oxfort_io_common::check::flag;
use oxfort_ir::{Expr, Location, Module, Stmt};
use rustc_hash::FxHashMap;

use crate::launch::{c_string, table};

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
