//! The type of a scalar or of an array's elements, with what is known of it only at run time.

use oxfort_ir::{self as ir, Builder, Expr};
use oxfort_sema::tree::{Program, Type};

use crate::derived::table::Table;

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// The declared type.
    pub ty: Type,
    /// The `I64` length of a character type, never negative. `class(*)` has one too, which is 1 for other types.
    pub len: Option<Expr>,
    /// The address of the dynamic type's table, if the type is polymorphic.
    pub table: Option<Expr>,
    /// Bytes, as an `I64`.
    pub size: Expr,
    /// The address of a scalar with the same LEN parameters, if the declared type has any. It may be null.
    pub model: Option<Box<Expr>>,
    /// For `type(*)`, the code that a C descriptor has for the actual argument's type, as an `I64`.
    pub c_type: Option<Box<Expr>>,
}

/// The type that holds a numeric or logical value, or the address of a procedure.
pub fn number_type(ty: Type) -> Option<ir::Type> {
    match ty {
        Type::Integer(kind) | Type::Logical(kind) => Some(ir::Type::integer(kind)),
        Type::Real(kind) => Some(ir::Type::real(kind)),
        Type::Complex(kind) => Some(ir::Type::complex(kind)),
        Type::Enum(_) => number_type(Type::ORDINAL),
        Type::Boz => Some(ir::Type::I128),
        Type::Procedure(_) | Type::Null => Some(ir::Type::Ptr),
        _ => None,
    }
}

/// [`number_type`], where the type is known to have one.
pub fn ir_type(ty: Type) -> ir::Type {
    number_type(ty).expect("the type is numeric or logical")
}

impl Element {
    fn sized(ty: Type, size: Expr) -> Element {
        Element { ty, len: None, table: None, size, model: None, c_type: None }
    }

    pub fn assumed(size: Expr, c_type: Expr) -> Element {
        Element { c_type: Some(c_type.into()), ..Element::sized(Type::Assumed, size) }
    }

    /// A numeric or logical type.
    pub fn number(ty: Type) -> Element {
        Element::sized(ty, Expr::size(ir_type(ty).size()))
    }

    pub fn character(kind: u8, len: Expr) -> Element {
        let size = len.clone() * Expr::size(kind.into());
        Element { len: Some(len), ..Element::sized(Type::Character(kind), size) }
    }

    /// `class(t)`, or `class(*)` with its length.
    pub fn polymorphic(ty: Type, table: Expr, len: Option<Expr>) -> Element {
        let size = Table(table.clone()).size() * len.clone().unwrap_or(Expr::i64(1));
        Element { len, table: Some(table), ..Element::sized(ty, size) }
    }

    /// The declared type itself, without polymorphism. Only a character type uses `len`.
    pub fn of(program: &Program, ty: Type, len: Option<Expr>) -> Element {
        match ty {
            Type::Character(kind) => Element::character(kind, len.unwrap_or(Expr::i64(0))),
            _ => Element::sized(ty.declared(), Expr::size(program.type_layout(ty).size)),
        }
    }

    /// The length of a character type.
    pub fn length(&self) -> Expr {
        self.len.clone().expect("the type is character")
    }

    pub fn model(&self) -> Option<Expr> {
        self.model.as_deref().cloned()
    }

    /// Evaluates the length and the dynamic type now.
    pub fn fixed(&self, ir: &mut Builder) -> Element {
        let len = self.len.clone().map(|len| ir.fix(len));
        let model = self.model().map(|model| ir.fix(model).into());
        match (self.ty, len) {
            (Type::Character(kind), Some(len)) => Element::character(kind, len),
            (ty, len) => match self.table.clone() {
                Some(table) => Element { model, ..Element::polymorphic(ty, ir.fix(table), len) },
                None => Element { len, size: ir.fix(self.size.clone()), model, ..self.clone() },
            },
        }
    }
}
