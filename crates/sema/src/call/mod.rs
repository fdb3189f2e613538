//! References to procedures (F2023 15.5).

mod actual;
mod argument;
mod bound;
mod conditional;
mod defined;
mod external;
mod generic;
mod intrinsic;
mod pair;

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, Ident};

pub use self::actual::Actual;
pub use self::bound::bound_function;
pub use self::defined::{assignment, defined_io, operation};
pub use self::external::check_externals;
pub use self::intrinsic::stand_in;
use crate::decl::Given;
use crate::intrinsics::Intrinsic;
use crate::tree::{
    Arg, Call, Callee, DerivedId, EachExpr, Expr, ExprKind, InterfaceId, Mention, Named, StatementFunction, StmtKind,
    SymbolId, SymbolKind, Visitor,
};
use crate::{Cx, Error, Result, check, expr, lint, names};

/// Statement functions that refer to one another multiply in size as they are expanded.
const MOST_OPERATIONS: usize = 100_000;

/// The specific procedure that a reference is to.
struct Specific {
    name: Name,
    callee: Callee,
    interface: InterfaceId,
    /// The passed object, with the position of its dummy.
    passed: Option<(usize, Box<Expr>)>,
}

/// What a name stands for, given its arguments.
enum Resolved {
    Specific(Specific),
    Intrinsic(Intrinsic),
    Constructor(DerivedId),
}

impl Specific {
    fn of(cx: &mut Cx, symbol: SymbolId, span: Span) -> Result<Specific> {
        let entity = &cx.program[symbol];
        let name = entity.name;
        let (callee, interface) = match (&entity.kind, entity.interface()) {
            (SymbolKind::Procedure(_), Some(interface)) => (Callee::Direct(symbol), interface),
            (SymbolKind::Variable(_), Some(interface)) => {
                names::capture(cx, symbol);
                (Callee::Indirect(Box::new(Expr::whole(&cx.program, symbol, span))), interface)
            }
            (other, _) => fail!(span, "`{name}` is {}, so it cannot be called", other.describe()),
        };
        let is_active = cx.program.enclosing(cx.scope).map(|scope| &cx.tables[scope]).any(|table| {
            table.is_non_recursive && (table.procedure == Some(symbol) || table.entries.contains(&symbol))
        });
        ensure!(!is_active, span, "`{name}` is NON_RECURSIVE, so it cannot be called while it is active");
        cx.drafts.facts[symbol].is_used = true;
        cx.mention(Named::Symbol(symbol), Mention::Called, span);
        if !cx.program[interface].is_explicit {
            let is_declared = cx.drafts.facts[symbol].given.intersects(Given::EXTERNAL | Given::PROCEDURE);
            lint::implicit_call(cx, &name, is_declared || cx.program.is_imported(symbol), span);
        }
        Ok(Specific { name, callee, interface, passed: None })
    }

    fn function(self, cx: &mut Cx, actuals: Vec<Actual>, span: Span) -> Result<Expr> {
        let (interface, name) = (&cx.program[self.interface], &self.name);
        ensure!(!interface.is_subroutine, span, "`{name}` is a subroutine, so it needs a CALL statement");
        let Some(result) = cx.program.result(self.interface) else {
            ensure!(cx.diagnostics.has_errors(), span, "the function `{name}` has no type here");
            return Err(Error::Reported);
        };
        let (ty, mut shape, len) = (result.ty, result.array.shape(), result.constant_len());
        if let Some(label) = actuals.iter().find(|actual| matches!(actual.value, Arg::Label(_))) {
            fail!(label.span, "a function cannot have an alternate return");
        }
        let call = argument::associate(cx, self, actuals, span)?;
        if cx.program[call.interface].is_elemental {
            shape = expr::common_shape(call.args.iter().filter_map(Arg::expr), "this argument")?;
        }
        Ok(conditional::function(call, &Expr { len, ..expr::null(ty, shape, span) }))
    }

    fn subroutine(self, cx: &mut Cx, actuals: Vec<Actual>, span: Span) -> Result<Call> {
        let is_function = cx.program[self.interface].result.is_some();
        ensure!(!is_function, span, "`{}` is a function, so it cannot be in a CALL statement", self.name);
        argument::associate(cx, self, actuals, span)
    }
}

fn resolve(cx: &mut Cx, symbol: SymbolId, name: &Ident, actuals: &[Actual], is_call: bool) -> Result<Resolved> {
    match &cx.program[symbol].kind {
        SymbolKind::Generic(_) => generic::resolve(cx, symbol, name, actuals, is_call),
        SymbolKind::Intrinsic(intrinsic) => Ok(Resolved::Intrinsic(*intrinsic)),
        SymbolKind::Type(id) => Ok(Resolved::Constructor(*id)),
        _ => Specific::of(cx, symbol, name.span).map(Resolved::Specific),
    }
}

/// `name(args)`, where the name is not that of a data object.
pub fn function(cx: &mut Cx, symbol: SymbolId, name: &Ident, args: &[ast::Arg], span: Span) -> Result<Expr> {
    let actuals = actual::of(cx, symbol, args)?;
    if let SymbolKind::StatementFunction(function) = &cx.program[symbol].kind {
        return statement_function(cx, function, name, actuals, span);
    }
    match resolve(cx, symbol, name, &actuals, false)? {
        Resolved::Specific(specific) => specific.function(cx, actuals, span),
        Resolved::Intrinsic(intrinsic) => intrinsic::function(cx, intrinsic, actuals, span),
        Resolved::Constructor(id) if let among @ [_, ..] = &expr::parameters_among(cx, id, args)[..] => {
            cx.warn(
                span,
                format!("the standard gives type parameters a list of their own, as in `{}(2)(...)`", name.name),
            );
            let parameters =
                among.iter().map(|&position| expr::as_parameter(&args[position])).collect::<Result<Vec<_>>>()?;
            let values = actuals.into_iter().enumerate().filter(|(position, _)| !among.contains(position));
            expr::construct(cx, id, &parameters, values.map(|(_, value)| value).collect(), span)
        }
        Resolved::Constructor(id) => {
            let has_nil = actuals.iter().filter_map(|actual| actual.value.expr()).any(conditional::may_be_nil);
            ensure!(!has_nil, span, "`.nil.` cannot be the value of a component");
            expr::construct(cx, id, &[], actuals, span)
        }
    }
}

/// `name(parameters)(args)`, the structure constructor of a parameterised type.
pub fn constructor(
    cx: &mut Cx,
    id: crate::tree::DerivedId,
    parameters: &[ast::TypeParam],
    args: &[ast::Arg],
    span: Span,
) -> Result<Expr> {
    let actuals = actual::analyze(cx, args)?;
    expr::construct(cx, id, parameters, actuals, span)
}

/// A CALL statement.
pub fn subroutine(cx: &mut Cx, procedure: &ast::Expr, args: &[ast::Arg], span: Span) -> Result<StmtKind> {
    let Some(name) = procedure.as_ident() else {
        return bound::subroutine(cx, procedure, args).map(|call| conditional::subroutine(call, span));
    };
    let symbol = names::subroutine(cx, &name)?;
    let actuals = actual::of(cx, symbol, args)?;
    match resolve(cx, symbol, &name, &actuals, true)? {
        Resolved::Specific(specific) => Ok(conditional::subroutine(specific.subroutine(cx, actuals, name.span)?, span)),
        Resolved::Intrinsic(intrinsic) => intrinsic::subroutine(cx, intrinsic, actuals, span),
        Resolved::Constructor(_) => fail!(name.span, "`{}` is a derived type, so it cannot be called", name.name),
    }
}

/// A call of an intrinsic subroutine that the program does not name.
pub fn intrinsic_subroutine(cx: &mut Cx, intrinsic: Intrinsic, args: &[ast::Arg], span: Span) -> Result<StmtKind> {
    let actuals = actual::analyze(cx, args)?;
    intrinsic::subroutine(cx, intrinsic, actuals, span)
}

fn statement_function(
    cx: &Cx,
    function: &StatementFunction,
    name: &Ident,
    actuals: Vec<Actual>,
    span: Span,
) -> Result<Expr> {
    let (program, name, wanted) = (&cx.program, &name.name, function.dummies.len());
    ensure!(actuals.len() == wanted, span, "`{name}` takes {wanted} arguments, not {}", actuals.len());
    let (mut operations, mut is_impure) = (0, false);
    EachExpr(|part: &Expr| {
        operations += 1;
        is_impure |= matches!(&part.kind, ExprKind::Call(call) if !program[call.interface].is_pure);
    })
    .expr(&function.value);
    ensure!(operations <= MOST_OPERATIONS, span, "`{name}` expands to more than {MOST_OPERATIONS} operations");
    check::pure_call(cx, !is_impure, name, span)?;
    let bind = |(&dummy, actual): (&SymbolId, Actual)| {
        let (None, Arg::Expr(value)) = (actual.keyword, actual.value) else {
            fail!(actual.span, "an argument of a statement function must be a plain expression")
        };
        conditional::consequents(&value).into_iter().try_for_each(|value| expr::check_value(cx, value))?;
        let (value, ty) = (expr::without_hollerith(value), program.object(dummy).ty);
        ensure!(
            program.accepts(ty, value.ty) && value.is_scalar(),
            value.span,
            "argument `{}` of `{name}` must be a scalar {}, not {}",
            program[dummy].name,
            program.type_name(ty),
            check::describe(program, &value)
        );
        Ok((dummy, value))
    };
    let bindings = function.dummies.iter().zip(actuals).map(bind).collect::<Result<_>>()?;
    let value = Box::new(function.value.clone());
    Ok(Expr { len: value.len, ..Expr::scalar(ExprKind::Let { bindings, value }, function.value.ty, span) })
}
