//! What the names in the source stand for, as the cross-reference and the language server need it.

use oxfort_source::{Name, Span};

use super::{DerivedId, SymbolId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Symbol(SymbolId),
    /// A component or a binding that the type has, perhaps by inheritance.
    Member(DerivedId, Name),
    Module(Name),
    /// A procedure that a missing module may have.
    Unknown(Name),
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

/// What is done to a variable, beyond reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Defined,
    /// To a dummy that lets it be defined. There is no callee where that is chosen at run time.
    Passed {
        callee: Option<SymbolId>,
        position: u32,
    },
    /// It is the selector of this associate name.
    Selected(SymbolId),
}

/// A designator has one for its base, and one for each component.
#[derive(Clone, Debug)]
pub struct Access {
    pub named: Named,
    pub action: Action,
    /// Of the whole designator.
    pub span: Span,
}
