//! Named entities.

use super::{BlockId, DerivedId, Expr, Initializer, InterfaceId, Object, Program, ScopeId, SymbolId};
use crate::constant::Constant;
use crate::intrinsics::Intrinsic;
use oxfort_source::{Name, Span};
use serde::{Deserialize, Serialize};

/// An entity, under the name that it was declared with. USE and host association lead to the same symbol.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    pub name: Name,
    #[serde(skip)]
    pub span: Span,
    pub scope: ScopeId,
    pub kind: SymbolKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SymbolKind {
    /// A variable. Dummy procedures and procedure pointers are variables of type
    /// [`Type::Procedure`](super::Type::Procedure).
    Variable(Variable),
    Constant(NamedConstant),
    /// A procedure whose address is known to the linker: external, module or internal.
    Procedure(Procedure),
    /// An abstract interface.
    Interface(InterfaceId),
    Intrinsic(Intrinsic),
    Generic(Generic),
    Type(DerivedId),
    Namelist(Vec<NamelistItem>),
    /// Each reference is expanded to an [`ExprKind::Let`](super::ExprKind::Let).
    StatementFunction(StatementFunction),
    /// The name of a program unit or a construct.
    Other,
    /// A name that a module offers, but that nothing may refer to. The reason goes on from the name.
    Unusable(String),
    /// Its declarations have not been read yet, or are in error.
    Unresolved,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub object: Object,
    pub storage: Storage,
}

impl Variable {
    pub fn new(object: Object, storage: Storage) -> Variable {
        Variable { object, storage }
    }
}

/// Where a variable lives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Storage {
    /// Made on entry to its scope and released on exit. Default initialisation is left to run time.
    Local,
    Dummy,
    /// A function's result.
    Result,
    /// Lives as long as the program: a saved variable, or one of a module. The variables of a main program are static
    /// where they are initialised, have the SAVE attribute, or are arrays or of derived type.
    Static {
        /// The linker's name, for a module variable. Otherwise the variable is private to this file.
        link_name: Option<String>,
        /// Explicit initialisation, DATA and default initialisation. Empty where the scope is imported.
        #[serde(skip)]
        init: Initializer,
    },
    /// At a byte offset in a COMMON block or a set of equivalenced variables.
    Block {
        block: BlockId,
        offset: u64,
    },
    /// Bound to a selector by ASSOCIATE, SELECT TYPE or SELECT RANK.
    Associate,
    /// A Cray pointee: it lies at the address that the integer variable `pointer` holds.
    Pointee {
        pointer: SymbolId,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedConstant {
    /// Its bounds and length are constant.
    pub object: Object,
    pub value: Constant,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Procedure {
    pub kind: ProcedureKind,
    pub interface: InterfaceId,
    /// `name_`, `__module_MOD_name`, or the binding label. Several symbols may declare one external procedure, with
    /// different interfaces. An internal procedure has a name that is unique within the file.
    pub link_name: String,
}

impl Procedure {
    pub fn new(kind: ProcedureKind, interface: InterfaceId, link_name: String) -> Procedure {
        Procedure { kind, interface, link_name }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProcedureKind {
    External,
    Module,
    /// It may refer to its host's variables.
    Internal,
    /// Made by the compiler and private to this file, such as the stand-in for an intrinsic passed as an argument.
    Generated,
}

/// A generic name, operator or assignment. Operators go by names such as `operator(+)` and `assignment(=)`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Generic {
    pub specifics: Vec<SymbolId>,
    /// The derived type of the same name.
    pub derived: Option<DerivedId>,
    /// The intrinsic procedure that it extends explicitly.
    pub intrinsic: Option<Intrinsic>,
}

impl Generic {
    /// Adds what another generic of the same name has.
    pub fn extend(&mut self, other: &Generic) {
        let known: rustc_hash::FxHashSet<_> = self.specifics.iter().copied().collect();
        self.specifics.extend(other.specifics.iter().filter(|specific| !known.contains(specific)));
        self.derived = self.derived.or(other.derived);
        self.intrinsic = self.intrinsic.or(other.intrinsic);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamelistItem {
    /// The name by which the NAMELIST statement knows the variable.
    pub name: Name,
    pub variable: SymbolId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StatementFunction {
    pub dummies: Vec<SymbolId>,
    /// Already converted to the function's type and length.
    pub value: Expr,
}

impl Symbol {
    /// The declaration of a variable or a named constant.
    pub fn object(&self) -> Option<&Object> {
        match &self.kind {
            SymbolKind::Variable(variable) => Some(&variable.object),
            SymbolKind::Constant(constant) => Some(&constant.object),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        match &mut self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn procedure(&self) -> Option<&Procedure> {
        match &self.kind {
            SymbolKind::Procedure(procedure) => Some(procedure),
            _ => None,
        }
    }

    /// The interface of a procedure, a dummy procedure, a procedure pointer or an abstract interface.
    pub fn interface(&self) -> Option<InterfaceId> {
        match &self.kind {
            SymbolKind::Procedure(Procedure { interface, .. }) | SymbolKind::Interface(interface) => Some(*interface),
            SymbolKind::Variable(Variable { object: Object { ty: super::Type::Procedure(id), .. }, .. }) => Some(*id),
            _ => None,
        }
    }

    pub fn is_dummy(&self) -> bool {
        matches!(self.kind, SymbolKind::Variable(Variable { storage: Storage::Dummy, .. }))
    }
}

impl Program {
    /// The declaration of a symbol that is known to be a variable or a named constant, such as a dummy argument, a
    /// result or the base of a designator.
    pub fn object(&self, symbol: SymbolId) -> &Object {
        self[symbol].object().expect("the symbol is a variable or a named constant")
    }

    /// Whether the symbol was read from a module file, so that another object file defines it.
    pub fn is_imported(&self, symbol: SymbolId) -> bool {
        self[self[symbol].scope].imported
    }
}

impl SymbolKind {
    /// What a message calls an entity of this kind.
    pub fn describe(&self) -> &'static str {
        match self {
            SymbolKind::Variable(variable) if !variable.object.ty.is_procedure() => "a variable",
            SymbolKind::Variable(_) | SymbolKind::Procedure(_) => "a procedure",
            SymbolKind::Constant(_) => "a named constant",
            SymbolKind::Interface(_) => "an abstract interface",
            SymbolKind::Intrinsic(_) => "an intrinsic procedure",
            SymbolKind::Generic(_) => "a generic name",
            SymbolKind::Type(_) => "a derived type",
            SymbolKind::Namelist(_) => "a namelist group",
            SymbolKind::StatementFunction(_) => "a statement function",
            SymbolKind::Other | SymbolKind::Unusable(_) | SymbolKind::Unresolved => {
                "the name of a program unit or a construct"
            }
        }
    }
}
