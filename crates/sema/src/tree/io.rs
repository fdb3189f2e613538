//! Input/output statements.

use super::{Callee, ComponentRef, Expr, InterfaceId, Label, LoopControl, Visitor};
pub use oxfort_io_common::{Operand, Specifier, Statement};
use oxfort_source::Name;

#[derive(Clone, Debug)]
pub struct IoStmt {
    pub statement: Statement,
    /// The specifiers that take a scalar value or variable. Integer values are of type
    /// [`Type::INDEX`](super::Type::INDEX). A data transfer has no UNIT for `*` or for an internal file.
    pub specifiers: Vec<(Specifier, Expr)>,
    /// A character variable, of any rank.
    pub internal_file: Option<Expr>,
    pub format: Format,
    pub items: Vec<IoItem>,
    /// ERR, END and EOR.
    pub branches: Vec<(Specifier, Label)>,
}

#[derive(Clone, Debug)]
pub enum Format {
    /// Unformatted transfer, and the statements that transfer no data.
    None,
    ListDirected,
    /// A value of any rank, whose bytes are the format. A FORMAT statement becomes a constant. An element of a
    /// numeric array stands for the rest of that array.
    Text(Expr),
    /// An integer variable that ASSIGN has given one of these labels.
    Assigned {
        variable: Expr,
        formats: Vec<(i64, Expr)>,
    },
    Namelist {
        name: Name,
        members: Vec<Member>,
    },
}

#[derive(Clone, Debug)]
pub enum IoItem {
    /// A scalar or an array; on input, a variable.
    Value(Expr, Method),
    /// The variable is one of the enclosing scope.
    ImpliedDo { control: Box<LoopControl>, items: Vec<IoItem> },
}

/// A variable of a namelist group.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub variable: Expr,
    pub method: Method,
}

/// How each element of an item is transferred.
#[derive(Clone, Debug)]
pub enum Method {
    Intrinsic,
    /// The components in order, inherited ones included. None is declared a pointer or allocatable.
    Components(Vec<(ComponentRef, Method)>),
    /// A defined I/O procedure, which a [`Callee::Binding`] finds through the element's dynamic type.
    Defined(Callee, InterfaceId),
}

impl IoStmt {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        visitor.exprs(self.specifiers.iter().map(|(_, value)| value).chain(&self.internal_file));
        match &self.format {
            Format::None | Format::ListDirected => {}
            Format::Text(value) | Format::Assigned { variable: value, .. } => visitor.expr(value),
            Format::Namelist { members, .. } => visitor.exprs(members.iter().map(|member| &member.variable)),
        }
        self.items.iter().for_each(|item| item.walk(visitor));
    }
}

impl IoItem {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        match self {
            IoItem::Value(value, _) => visitor.expr(value),
            IoItem::ImpliedDo { control, items } => {
                control.walk(visitor);
                items.iter().for_each(|item| item.walk(visitor));
            }
        }
    }
}
