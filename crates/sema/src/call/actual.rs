//! Actual arguments as they are written, and the dummy that each goes with (15.5.2.1).

use oxfort_source::{Diagnostic, Span};
use oxfort_syntax::ast::{self, ArgValue, Ident};

use super::{conditional, intrinsic};
use crate::intrinsics::Intrinsic;
use crate::tree::{Action, Arg, Attrs, Expr, Interface, Program, SymbolId};
use crate::{Cx, Result, expr, stmt};

#[derive(Clone)]
pub struct Actual {
    pub keyword: Option<Box<Ident>>,
    pub value: Arg,
    pub span: Span,
}

impl From<Expr> for Actual {
    fn from(value: Expr) -> Actual {
        Actual { keyword: None, span: value.span, value: Arg::Expr(value) }
    }
}

/// The arguments of a procedure that is named. With an implicit interface, their types select nothing.
pub fn of(cx: &mut Cx, procedure: SymbolId, args: &[ast::Arg]) -> Result<Vec<Actual>> {
    let is_implicit = || cx.program[procedure].interface().is_some_and(|it| !cx.program[it].is_explicit);
    if !(cx.options.names_only && is_implicit() && expr::are_plain(args)) {
        return analyze(cx, args);
    }
    let callee = cx.program[procedure].procedure().map(|_| procedure);
    for (position, arg) in (0..).zip(args.iter().filter_map(ast::Arg::as_expr)) {
        expr::outline(cx, arg, Some(Action::Passed { callee, position }));
    }
    Ok(Vec::new())
}

pub fn analyze(cx: &mut Cx, args: &[ast::Arg]) -> Result<Vec<Actual>> {
    let mut actuals = Vec::<Actual>::with_capacity(args.len());
    for arg in args {
        let follows_keyword = actuals.last().is_some_and(|last| last.keyword.is_some());
        let is_in_order = arg.keyword.is_some() || !follows_keyword;
        ensure!(is_in_order, arg.span, "an argument without a keyword cannot follow one with a keyword");
        let value = match &arg.value {
            ArgValue::Expr(source) => Arg::Expr(conditional::argument(cx, source)?),
            ArgValue::ByValue(source) => {
                let value = expr::value(cx, source)?;
                let is_plain = value.is_scalar() && (!value.ty.is_character() || value.len == Some(1));
                ensure!(is_plain, arg.span, "`%val` needs a scalar that is not a string");
                Arg::Value(value)
            }
            ArgValue::ByReference(source) => Arg::Reference(expr::without_hollerith(expr::analyze(cx, source)?)),
            ArgValue::Location(source) => {
                let variable = expr::analyze(cx, source)?;
                Arg::Expr(intrinsic::function(cx, Intrinsic::Loc, vec![variable.into()], arg.span)?)
            }
            ArgValue::Label(label) => Arg::Label(stmt::branch_target(cx, *label)?),
            ArgValue::Triplet(_) => fail!(arg.span, "only an array or a string can have a range with `:`"),
            ArgValue::Star { .. } | ArgValue::Multiple(_) => fail!(arg.span, "this is not an argument"),
        };
        actuals.push(Actual { keyword: arg.keyword.clone(), value, span: arg.span });
    }
    Ok(actuals)
}

/// Why a list of arguments does not go with a list of dummies.
pub enum Mismatch<'a> {
    Extra(&'a Actual),
    Unknown(&'a Ident),
    Repeated(&'a Ident),
    Missing(Option<SymbolId>),
}

/// The position of each actual argument's dummy. None goes with the passed-object dummy at `passed`.
pub fn positions<'a>(
    program: &Program,
    interface: &Interface,
    actuals: &'a [Actual],
    passed: Option<usize>,
) -> std::result::Result<Vec<usize>, Mismatch<'a>> {
    let dummies = &interface.dummies;
    let mut is_taken: Vec<_> = (0..dummies.len()).map(|position| passed == Some(position)).collect();
    let mut positions = Vec::with_capacity(actuals.len());
    for (number, actual) in actuals.iter().enumerate() {
        let position = match &actual.keyword {
            None => Some(number + usize::from(passed.is_some_and(|passed| passed <= number)))
                .filter(|&position| position < dummies.len())
                .ok_or(Mismatch::Extra(actual))?,
            Some(keyword) => {
                let is_named = |dummy: &Option<SymbolId>| dummy.is_some_and(|it| program[it].name == keyword.name);
                let position = dummies.iter().position(is_named).ok_or(Mismatch::Unknown(keyword))?;
                Some(position).filter(|&position| !is_taken[position]).ok_or(Mismatch::Repeated(keyword))?
            }
        };
        is_taken[position] = true;
        positions.push(position);
    }
    let is_optional = |dummy: SymbolId| program[dummy].object().is_none_or(|object| object.has(Attrs::OPTIONAL));
    match dummies.iter().zip(is_taken).find(|(dummy, is_taken)| !is_taken && !dummy.is_some_and(is_optional)) {
        Some((&dummy, _)) => Err(Mismatch::Missing(dummy)),
        None => Ok(positions),
    }
}

impl Mismatch<'_> {
    pub fn diagnostic(&self, program: &Program, interface: &Interface, name: &str, span: Span) -> Diagnostic {
        match self {
            Mismatch::Extra(actual) => error!(actual.span, "too many arguments for `{name}`"),
            Mismatch::Unknown(keyword) => {
                let names = interface.dummies.iter().flatten().map(|&dummy| program[dummy].name.as_str());
                error!(keyword.span, "`{name}` has no argument named `{}`", keyword.name)
                    .with_nearest(&keyword.name, names)
            }
            Mismatch::Repeated(keyword) => {
                error!(keyword.span, "argument `{}` of `{name}` is given twice", keyword.name)
            }
            Mismatch::Missing(None) => error!(span, "an alternate return of `{name}` is missing"),
            &Mismatch::Missing(Some(dummy)) => {
                error!(span, "argument `{}` of `{name}` is missing", program[dummy].name)
                    .with_label(program[dummy].span, "declared here")
            }
        }
    }
}
