//! Files, spans, provenance through includes and macros, and diagnostics.
//!
//! Every file that is read and every macro expansion takes a range of one shared space of offsets, which a
//! [`SourceMap`] owns. A [`Span`] is two offsets in that space, so it is small, and still knows where it came from.

pub mod activity;
mod diagnostic;
pub mod lanes;
mod map;
mod name;
mod provider;
mod render;
mod span;
mod suggest;
mod temporary;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Severity};
pub use map::{FileId, Location, SourceFile, SourceMap};
pub use name::Name;
pub use provider::{Disk, FileProvider, Overlay};
pub use render::render;
pub use span::Span;
pub use suggest::nearest_name;
pub use temporary::file_beside;
