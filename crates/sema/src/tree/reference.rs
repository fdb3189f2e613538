//! What the names in the source stand for, as the cross-reference and the language server need it.

use oxfort_source::{Name, Span};

use super::{DerivedId, SymbolId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Symbol(SymbolId),
    /// A component or a binding that the type has, perhaps by inheritance.
    Member(DerivedId, Name),
    Module(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    Declared,
    Used,
    Called,
}

/// One place may have several: a generic name is used, and the specific procedure is called.
#[derive(Clone, Debug)]
pub struct Reference {
    pub named: Named,
    pub mention: Mention,
    pub span: Span,
}
