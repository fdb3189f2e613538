//! The steps from a reference as written to its place in the typed tree.

use oxfort_source::{Diagnostic, Name, Span};

use super::{Intrinsic, Rules, Yields, arguments, bind, constraints, fold, result, rewrite};
use crate::constant::Constant;
use crate::tree::{Expr, ExprKind, IntrinsicCall, Program, Type};

pub(super) type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// The default kinds. That of logical is that of integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds {
    pub integer: u8,
    pub real: u8,
    pub double: u8,
}

impl Default for Kinds {
    fn default() -> Kinds {
        Kinds { integer: 4, real: 4, double: 8 }
    }
}

/// What checking a reference may look at.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    pub kinds: Kinds,
}

/// An actual argument as written.
#[derive(Clone, Debug)]
pub struct Actual {
    pub keyword: Option<Name>,
    pub value: Expr,
}

impl From<Expr> for Actual {
    fn from(value: Expr) -> Actual {
        Actual { keyword: None, value }
    }
}

/// Checks a reference to an intrinsic function, and gives its value where that is constant.
///
/// A specific name becomes its generic one, and a function that an operator or a conversion can express becomes that.
pub fn function(cx: Context, intrinsic: Intrinsic, actuals: Vec<Actual>, span: Span) -> Result<Expr> {
    let mut reference = Reference::checked(cx, intrinsic, actuals, span, false)?;
    let mut expr = result::characteristics(&reference)?;
    rewrite::unify_operands(&mut reference, expr.ty)?;
    expr.kind = match fold::reference(&reference, &expr)? {
        Some(value) => return rewrite::specific_result(&reference, fold::constant_expr(value, expr)),
        None => rewrite::simplest_form(&mut reference, &expr),
    };
    rewrite::specific_result(&reference, expr)
}

/// Checks a reference to an intrinsic subroutine. The caller sees to it that each argument which the subroutine
/// [defines](Intrinsic::defines) is definable.
pub fn subroutine(cx: Context, intrinsic: Intrinsic, actuals: Vec<Actual>, span: Span) -> Result<IntrinsicCall> {
    let Reference { intrinsic, args, .. } = Reference::checked(cx, intrinsic, actuals, span, true)?;
    Ok(IntrinsicCall { intrinsic, args })
}

/// A reference whose arguments are in the order of the dummies.
pub(super) struct Reference<'a> {
    pub cx: Context<'a>,
    /// The form that the program names.
    pub written: Intrinsic,
    /// The generic procedure that it stands for.
    pub intrinsic: Intrinsic,
    pub args: Vec<Option<Expr>>,
    pub span: Span,
}

impl<'a> Reference<'a> {
    fn checked(cx: Context<'a>, name: Intrinsic, actuals: Vec<Actual>, span: Span, is_call: bool) -> Result<Self> {
        let (written, args) = bind::choose_form(cx.program, name, actuals, span, is_call)?;
        let mut reference = Reference { cx, written, intrinsic: written, args, span };
        arguments::check(&mut reference)?;
        if let Yields::Like(generic) = written.signature().result {
            reference.intrinsic = generic;
            let count = generic.signature().dummies.len().max(reference.args.len());
            reference.args.resize(count, None);
        }
        constraints::check(&reference)?;
        Ok(reference)
    }

    pub fn optional(&self, position: usize) -> Option<&Expr> {
        self.args.get(position)?.as_ref()
    }

    /// An argument that the table requires.
    pub fn arg(&self, position: usize) -> &Expr {
        self.optional(position).expect("binding supplies every required argument")
    }

    /// The arguments that are present, with their positions.
    pub fn present(&self) -> impl Iterator<Item = (usize, &Expr)> {
        self.args.iter().enumerate().filter_map(|(position, arg)| Some((position, arg.as_ref()?)))
    }

    /// The argument for the dummy that has this rule, such as DIM or KIND.
    pub fn with_rule(&self, rule: Rules) -> Option<&Expr> {
        self.optional(self.intrinsic.signature().dummies.iter().position(|dummy| dummy.rules.contains(rule))?)
    }

    pub fn named(&self, name: &str) -> Option<&Expr> {
        self.optional(self.intrinsic.signature().dummies.iter().position(|dummy| dummy.name == name)?)
    }

    pub fn constant(&self, position: usize) -> Option<&Constant> {
        self.optional(position)?.as_constant()
    }

    /// The constant values of an integer argument's elements; none if it is absent or not constant.
    pub fn integers(&self, position: usize) -> impl Iterator<Item = i128> {
        self.constant(position).into_iter().flat_map(Constant::elements).filter_map(Constant::as_integer)
    }

    /// The dimension that a constant DIM chooses, counted from zero.
    pub fn constant_dim(&self) -> Option<usize> {
        usize::try_from(self.named("dim")?.as_i64()? - 1).ok()
    }

    pub fn type_name(&self, ty: Type) -> String {
        self.cx.program.type_name(ty)
    }

    /// An error that goes on from "argument `x` of `f`".
    pub fn argument_error(&self, position: usize, complaint: impl std::fmt::Display) -> Diagnostic {
        let dummy = bind::dummy_name(self.written, position);
        let span = self.optional(position).map_or(self.span, |arg| arg.span);
        Diagnostic::error(span, format!("argument `{dummy}` of `{}` {complaint}", self.written.name()))
    }

    pub fn require(&self, holds: bool, position: usize, complaint: impl std::fmt::Display) -> Result {
        if holds { Ok(()) } else { Err(self.argument_error(position, complaint)) }
    }

    /// An error that goes on from the procedure's name.
    pub fn error(&self, complaint: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.span, format!("`{}` {complaint}", self.written.name()))
    }

    /// Takes the arguments, to make a node of the tree.
    pub fn take_call(&mut self) -> ExprKind {
        ExprKind::Intrinsic(IntrinsicCall { intrinsic: self.intrinsic, args: std::mem::take(&mut self.args) })
    }
}
