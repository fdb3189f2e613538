//! The flags that change what a program means.

use oxfort_source::{Diagnostic, Span};
use oxfort_syntax::edition::Edition;

use crate::constant::Class;
use crate::intrinsics::{Intrinsic, Kinds};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub kinds: Kinds,
    /// Kinds that stand for others where a declaration or a literal names them: the class, the kind, and the other.
    pub promotions: Vec<(Class, u8, u8)>,
    /// The variables of a procedure that is neither RECURSIVE nor pure are saved.
    pub saves_locals: bool,
    pub underscores: Underscores,
    /// A name has no type unless a declaration or an IMPLICIT statement gives it one.
    pub implicit_none: bool,
    pub cray_pointers: bool,
    /// A constant that does not fit its kind wraps, or becomes infinite.
    pub ignores_ranges: bool,
    /// A call that disagrees with an external procedure of the same file gets a warning, not an error.
    pub allow_argument_mismatch: bool,
    /// What `-std=` has named.
    pub edition: Option<Edition>,
    /// The intrinsic procedures that the edition lacks are there all the same.
    pub all_intrinsics: bool,
    pub lints: crate::lint::Request,
    pub openacc: bool,
    /// OpenACC that other compilers tolerate is accepted.
    pub acc_lenient: bool,
    /// Compute constructs are for an NVIDIA GPU, so the `device_type` groups for that apply.
    pub acc_nvidia: bool,
    /// The flags say whether the device has a memory of its own.
    pub acc_memory_is_chosen: bool,
    /// Fills [`Program::references`](crate::tree::Program::references) and the accesses.
    pub references: bool,
    /// Fills [`Program::visible`](crate::tree::Program::visible).
    pub visible: bool,
    /// Gives no diagnostics, and so leaves out many checks. The references and accesses are complete, but the
    /// statements of the tree mean nothing.
    pub names_only: bool,
}

/// What ends the linker's name of an external procedure or a COMMON block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Underscores {
    None,
    #[default]
    One,
    /// Two, for a name that has one already.
    Second,
}

impl Options {
    /// The error for naming an intrinsic procedure that the chosen edition lacks.
    pub(crate) fn refusal(&self, intrinsic: Intrinsic, span: Span) -> Option<Diagnostic> {
        let edition = self.edition.filter(|_| !self.all_intrinsics)?;
        edition.refusal(&format!("the intrinsic `{}`", intrinsic.name()), intrinsic.status(), span)
    }

    pub fn promoted(&self, class: Class, kind: u8) -> u8 {
        let class = if class == Class::Complex { Class::Real } else { class };
        self.promotions.iter().rfind(|entry| (entry.0, entry.1) == (class, kind)).map_or(kind, |entry| entry.2)
    }

    pub(crate) fn external_name(&self, name: &str) -> String {
        match self.underscores {
            Underscores::None => name.to_owned(),
            Underscores::Second if name.contains('_') => format!("{name}__"),
            _ => format!("{name}_"),
        }
    }
}
