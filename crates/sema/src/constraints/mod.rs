//! The standard's constraints on declarations, checked once a scope's names are resolved.

mod binding;
mod coarray;
mod counters;
mod defined;
mod derived;
mod distinguishable;
mod generic;
mod interoperable;
mod procedure;
mod variable;

pub use self::coarray::{HIDES_COARRAY, hides_coarray, holds_synchronizer};
pub use self::counters::counters;
pub use self::derived::derived;
pub use self::generic::{generics, merged_generics};
pub use self::interoperable::interoperable_variable;
pub use self::procedure::{procedure, simple_body};
pub use self::variable::{entity, initial_target, initializable, namelist};
use crate::tree::{InterfaceId, Object, Program, SymbolId};
use crate::{Cx, Result};

/// Fails at the first rule that is broken. Each has whether it is, and a message that goes on from `subject`.
fn first_broken(span: oxfort_source::Span, subject: &str, rules: &[(bool, &str)]) -> Result {
    match rules.iter().find(|(is_broken, _)| *is_broken) {
        Some((_, message)) => fail!(span, "`{subject}` {message}"),
        None => Ok(()),
    }
}

/// The declarations of the dummies, where none is an alternate return.
fn dummies(program: &Program, interface: InterfaceId) -> Option<Vec<&Object>> {
    program[interface].dummies.iter().map(|dummy| Some(program.object((*dummy)?))).collect()
}

fn arguments(program: &Program, interface: InterfaceId) -> impl Iterator<Item = SymbolId> {
    program[interface].dummies.iter().flatten().chain(&program[interface].result).copied()
}

/// Whether an interface is free of errors, so that checking it can tell something new.
fn is_sound(cx: &Cx, interface: InterfaceId) -> bool {
    !arguments(&cx.program, interface).any(|symbol| cx.drafts.has_failed(symbol))
}
