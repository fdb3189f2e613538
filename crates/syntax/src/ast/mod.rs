//! The syntax tree.
//!
//! The parser knows no symbols, so what only they can decide is left open: `f(i)` is an [`ExprKind::Apply`], and a
//! statement function may appear as an assignment (see [`Body::stmts`]).
//!
//! The parser itself checks the order of statements in a specification part, that constructs nest, that the names
//! on END, ELSE and CASE statements match, and that no label is defined twice in a unit. A statement with a syntax
//! error is reported and left out.

mod acc;
mod decl;
mod expr;
mod stmt;
mod unit;
mod uses;
mod walk;

pub use acc::*;
pub use decl::*;
pub use expr::*;
pub use stmt::*;
pub use unit::*;
pub use walk::{Visitor, expr as walk_expr, walk};

use oxfort_source::{Name, Span};
use serde::{Deserialize, Serialize};

/// A name, in lower case, with its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// A statement label, from 1 to 99999, where it is defined or used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub value: u32,
    pub span: Span,
}

impl Label {
    pub(crate) const RULE: &str = "a label has one to five digits, which are not all zero";

    /// `None` if the digits break [`Label::RULE`].
    pub(crate) fn from_digits(digits: &[u8], span: Span) -> Option<Label> {
        let value = str::from_utf8(digits).ok().filter(|digits| digits.len() <= 5)?.parse().ok()?;
        (value != 0).then_some(Label { value, span })
    }
}
