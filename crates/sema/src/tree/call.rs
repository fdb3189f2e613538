//! Interfaces and references to procedures.

use super::{DerivedId, Expr, InterfaceId, Label, Object, Program, SymbolId};
use crate::intrinsics::Intrinsic;
use serde::{Deserialize, Serialize};

/// The characteristics of a procedure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    /// An implicit interface has no dummies. It has a result where the procedure is known to be a function.
    pub is_explicit: bool,
    /// Each is a variable; `None` stands for the `*` of an alternate return.
    pub dummies: Vec<Option<SymbolId>>,
    /// The result variable of a function. Its bounds and length may refer to the dummies.
    pub result: Option<SymbolId>,
    /// Whether the procedure is known to be a subroutine.
    pub is_subroutine: bool,
    pub is_pure: bool,
    pub is_simple: bool,
    pub is_elemental: bool,
    pub is_recursive: bool,
    pub is_bind_c: bool,
    /// Its OpenACC `routine` directive.
    pub routine: Option<super::acc::Routine>,
}

/// A reference to a function or a subroutine that is not intrinsic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub callee: Callee,
    /// For an elemental procedure, the call applies to each element of the array arguments.
    pub interface: InterfaceId,
    /// One for each dummy, in their order, the passed object included. With an implicit interface, as written.
    pub args: Vec<Arg>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Callee {
    /// A [`Procedure`](super::Procedure). Bindings that cannot be overridden come here too.
    Direct(SymbolId),
    /// A designator of a dummy procedure or a procedure pointer.
    Indirect(Box<Expr>),
    /// A slot in the bindings of a polymorphic object's dynamic type, which extends `declared`.
    Binding { declared: DerivedId, slot: usize, object: Dispatch },
}

/// The object whose dynamic type selects a binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dispatch {
    /// The argument at this position.
    Passed(usize),
    NoPass(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arg {
    Absent,
    /// It has the dummy's type and kind, or an extension. The rank differs under sequence association.
    Expr(Expr),
    /// `%val(x)`.
    Value(Expr),
    /// `%ref(x)`, and Hollerith constants: an address with no hidden length.
    Reference(Expr),
    /// An alternate return.
    Label(Label),
}

impl Arg {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Arg::Expr(expr) | Arg::Value(expr) | Arg::Reference(expr) => Some(expr),
            Arg::Absent | Arg::Label(_) => None,
        }
    }
}

/// A reference to an intrinsic function or subroutine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IntrinsicCall {
    pub intrinsic: Intrinsic,
    /// In the order of the intrinsic's dummies; `None` where absent.
    pub args: Vec<Option<Expr>>,
}

impl Program {
    /// The declaration of a function's result.
    pub fn result(&self, interface: InterfaceId) -> Option<&Object> {
        self[self[interface].result?].object()
    }
}
