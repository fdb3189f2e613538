//! Expressions and designators.

use oxfort_source::{Name, Span};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Ident, Label, TypeSpec};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// What is rare is boxed, since the parser's time goes by the size of the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExprKind {
    /// Decimal digits, with no sign and of any length. In every literal, `kind` is an `Integer` or a `Name`.
    Integer {
        digits: SmolStr,
        kind: Option<Box<Expr>>,
    },
    /// Unsigned and in lower case, with its exponent letter (`e`, `d` or `q`) if it has one: `1.5d-3`, `.5`, `2.`.
    Real {
        text: SmolStr,
        kind: Option<Box<Expr>>,
    },
    /// `(re, im)`. The parts are any expressions; the standard wants signed literals or named constants.
    Complex(Box<Expr>, Box<Expr>),
    Character {
        value: Box<Quoted>,
        kind: Option<Box<Expr>>,
    },
    Logical {
        value: bool,
        kind: Option<Box<Expr>>,
    },
    /// `radix` is 2, 8 or 16, and the lower-case digits are valid for it.
    Boz {
        radix: u32,
        digits: SmolStr,
    },
    /// `4Habcd`.
    Hollerith(Vec<u8>),
    Name(Name),
    /// `base(args)`: an element, section, substring, function reference or structure constructor.
    Apply {
        base: Box<Expr>,
        args: Vec<Arg>,
    },
    /// `base%name`: a component, binding, type parameter or complex part.
    Component {
        base: Box<Expr>,
        name: Ident,
    },
    /// `base[args]`, an image selector.
    Coindex {
        base: Box<Expr>,
        args: Vec<Arg>,
    },
    /// `[type :: items]` or `(/ items /)`.
    Array {
        ty: Option<Box<TypeSpec>>,
        items: Vec<Expr>,
    },
    /// Only as an item of an array constructor, an I/O list, a DATA object list, or another implied DO.
    ImpliedDo(Box<ImpliedDo>),
    Paren(Box<Expr>),
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        lhs: Box<Expr>,
        rhs: Box<Expr>,
    },
    /// `.op. operand`. The operator's name has no dots.
    DefinedUnary {
        op: Box<Ident>,
        operand: Box<Expr>,
    },
    /// `lhs .op. rhs`. GNU's `.xor.` arrives here, since a program may define it.
    DefinedBinary {
        op: Box<Ident>,
        lhs: Box<Expr>,
        rhs: Box<Expr>,
    },
    /// `(condition ? then : otherwise)`. A chain nests in `otherwise`.
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `.nil.`, as an arm of a conditional argument.
    Nil,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quoted {
    /// The bytes between the quotes, with doubled quotes (and `-fbackslash` escapes) undone.
    pub bytes: Vec<u8>,
    /// The codes that hexadecimal escapes give, each with the position of the byte that stands for it.
    pub escapes: Vec<(usize, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Concat,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
    Eqv,
    Neqv,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Minus => "-",
            UnaryOp::Not => ".not.",
        }
    }
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge)
    }

    pub fn spelling(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Mul => "*",
            BinaryOp::Div => "/",
            BinaryOp::Pow => "**",
            BinaryOp::Concat => "//",
            BinaryOp::Eq => "==",
            BinaryOp::Ne => "/=",
            BinaryOp::Lt => "<",
            BinaryOp::Le => "<=",
            BinaryOp::Gt => ">",
            BinaryOp::Ge => ">=",
            BinaryOp::And => ".and.",
            BinaryOp::Or => ".or.",
            BinaryOp::Eqv => ".eqv.",
            BinaryOp::Neqv => ".neqv.",
        }
    }
}

/// One item between the parentheses of an [`ExprKind::Apply`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arg {
    pub keyword: Option<Box<Ident>>,
    pub value: ArgValue,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArgValue {
    Expr(Expr),
    /// A subscript triplet, substring range, or bounds in ALLOCATE or a pointer assignment.
    Triplet(Triplet),
    /// `*10`, an alternate return.
    Label(Label),
    /// `*` or `lower:*`: a type parameter value, or the last cobound in ALLOCATE.
    Star {
        lower: Option<Box<Expr>>,
    },
    /// `%val(x)`.
    ByValue(Expr),
    /// `%ref(x)`.
    ByReference(Expr),
    /// `%loc(x)`.
    Location(Expr),
    /// `@v` or `@l:u:s`, a multiple subscript: an `Expr` or a `Triplet`.
    Multiple(Box<ArgValue>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Triplet {
    pub lower: Option<Box<Expr>>,
    pub upper: Option<Box<Expr>>,
    pub stride: Option<Box<Expr>>,
}

/// `variable = start, end, step`, or `variable = start:end:step` in a concurrent header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoopRange {
    pub variable: Ident,
    pub start: Expr,
    pub end: Expr,
    pub step: Option<Expr>,
}

/// `(items, type :: variable = start, end, step)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImpliedDo {
    pub items: Vec<Expr>,
    pub ty: Option<TypeSpec>,
    pub range: LoopRange,
}

impl Expr {
    /// The expression as an identifier, if it is just a name.
    pub fn as_ident(&self) -> Option<Ident> {
        match &self.kind {
            ExprKind::Name(name) => Some(Ident { name: *name, span: self.span }),
            _ => None,
        }
    }

    /// The expression as a label, if it is just up to five digits that are not all zero.
    pub fn as_label(&self) -> Option<Label> {
        match &self.kind {
            ExprKind::Integer { digits, kind: None } => Label::from_digits(digits.as_bytes(), self.span),
            _ => None,
        }
    }

    /// Whether it is a designator with an image selector.
    pub fn is_coindexed(&self) -> bool {
        match &self.kind {
            ExprKind::Apply { base, .. } | ExprKind::Component { base, .. } => base.is_coindexed(),
            kind => matches!(kind, ExprKind::Coindex { .. }),
        }
    }

    /// The first name of a designator: `a` in `a(i)%b`.
    pub fn base_ident(&self) -> Option<Ident> {
        match &self.kind {
            ExprKind::Apply { base, .. } | ExprKind::Component { base, .. } | ExprKind::Coindex { base, .. } => {
                base.base_ident()
            }
            _ => self.as_ident(),
        }
    }
}

impl From<Ident> for Expr {
    fn from(ident: Ident) -> Expr {
        Expr { kind: ExprKind::Name(ident.name), span: ident.span }
    }
}

impl Arg {
    /// The value, if it is a plain expression. The keyword is not looked at.
    pub fn as_expr(&self) -> Option<&Expr> {
        match &self.value {
            ArgValue::Expr(expr) => Some(expr),
            _ => None,
        }
    }
}
