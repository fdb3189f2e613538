//! Calls of external procedures, checked against the definitions and the other calls in the same file.

use oxfort_source::{Diagnostic, Severity, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pair::Pair;
use crate::tree::{
    Arg, Call, Callee, Expr, ExprKind, Interface, InterfaceId, Part, Program, Stmt, StmtKind, SymbolId, Type, Visitor,
};
use crate::{Cx, Error, Result, check};

pub fn check_externals(cx: &mut Cx) {
    if cx.externals.is_empty() && cx.program.interfaces.values().all(|interface| interface.is_explicit) {
        return;
    }
    let mut calls = Calls { cx, first: FxHashMap::default(), compared: FxHashSet::default(), found: Vec::new() };
    cx.program.bodies.iter().for_each(|body| calls.stmts(&body.stmts));
    let found = calls.found;
    cx.diagnostics.extend(found);
}

struct Calls<'a, 'b> {
    cx: &'a Cx<'b>,
    /// The arguments of the first call to each procedure that the file does not define.
    first: FxHashMap<&'a str, (Vec<Option<Passed>>, Span)>,
    /// The procedures whose interface bodies have been compared with their definitions.
    compared: FxHashSet<SymbolId>,
    found: Vec<Diagnostic>,
}

/// What an actual argument shows of its dummy.
#[derive(Clone, Copy)]
struct Passed {
    ty: Type,
    /// An array element or a string may be passed to a scalar or to an array.
    is_array: Option<bool>,
    span: Span,
}

impl Passed {
    fn of(arg: &Arg) -> Option<Passed> {
        let Arg::Expr(value) = arg else { return None };
        let last = value.as_designator().and_then(|designator| designator.parts.last());
        let is_either = value.is_scalar() && (value.ty.is_character() || matches!(last, Some(Part::Subscripts(_))));
        let is_array = (!is_either).then_some(!value.is_scalar());
        (!value.ty.is_procedure()).then_some(Passed { ty: value.ty.declared(), is_array, span: value.span })
    }
}

impl Visitor for Calls<'_, '_> {
    fn stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Call(call) = &stmt.kind {
            self.call(call, None, stmt.span);
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind {
            self.call(call, Some(expr), expr.span);
        }
        if let ExprKind::Procedure(symbol) = expr.kind {
            self.found.extend(self.passed_on(symbol, expr.span));
        }
        expr.walk(self);
    }
}

impl Calls<'_, '_> {
    /// An external procedure with an implicit interface, as an argument or a pointer's target.
    fn passed_on(&self, symbol: SymbolId, span: Span) -> Option<Diagnostic> {
        let program = &self.cx.program;
        let declared = program[symbol].procedure().filter(|it| !program[it.interface].is_explicit)?;
        let defined = &program[*self.cx.externals.get(&declared.link_name)?];
        let why = check::same_characteristics(program, declared.interface, defined.interface()?, None).err()?;
        let error = error!(span, "`{}` is not declared as it is defined: {why}", defined.name);
        Some(self.tolerable(error.with_label(defined.span, "defined here")))
    }

    fn tolerable(&self, error: Diagnostic) -> Diagnostic {
        match self.cx.options.allow_argument_mismatch {
            true => Diagnostic { severity: Severity::Warning, ..error },
            false => error.with_help("`-fallow-argument-mismatch` makes this a warning"),
        }
    }

    fn call(&mut self, call: &Call, result: Option<&Expr>, span: Span) {
        let program = &self.cx.program;
        let Callee::Direct(symbol) = call.callee else { return };
        let Some(procedure) = program[symbol].procedure() else { return };
        let name = &program[symbol].name;
        let defined = self.cx.externals.get(&procedure.link_name).map(|&defined| &program[defined]);
        let checked = match defined.and_then(|defined| Some((defined.interface()?, defined.span))) {
            Some((interface, place)) if program[call.interface].is_explicit => {
                if self.compared.insert(symbol) {
                    self.found.extend(
                        compare(program, symbol, interface, span).map(|it| it.with_label(place, "defined here")),
                    );
                }
                return;
            }
            None if program[call.interface].is_explicit => return,
            Some((interface, place)) => {
                let interface = &program[interface];
                if let Err(Error::New(error)) = check_use(program, interface, name, result, span) {
                    return self.found.push(error.with_label(place, "defined here"));
                }
                check_arguments(self.cx, interface, name, call, span)
            }
            None => {
                let passed = || (call.args.iter().map(Passed::of).collect(), span);
                let (first, place) = self.first.entry(&procedure.link_name).or_insert_with(passed);
                check_alike(program, (first, *place), name, call, span)
            }
        };
        if let Err(Error::New(error)) = checked {
            self.found.push(self.tolerable(*error));
        }
    }
}

/// An interface body that differs from the definition. That may be meant, as where it views an array as another
/// rank, unless the two return different things.
fn compare(program: &Program, declared: SymbolId, defined: InterfaceId, call: Span) -> Option<Diagnostic> {
    let (symbol, interface) = (&program[declared], program[declared].interface()?);
    let why = check::same_characteristics(program, interface, defined, None).err()?;
    let returns_alike = match (program.result(interface), program.result(defined)) {
        (Some(a), Some(b)) => program.same_type(a.ty, b.ty) && (a.rank(), a.is_pointer()) == (b.rank(), b.is_pointer()),
        (a, b) => a.is_none() && b.is_none(),
    };
    let message = format!("the interface of `{}` differs from its definition: {why}", symbol.name);
    Some(Diagnostic::new(
        if returns_alike { Severity::Warning } else { Severity::Error },
        symbol.span.or(call),
        message,
    ))
}

/// Two calls that disagree cannot both be right.
fn check_alike(program: &Program, first: (&[Option<Passed>], Span), name: &str, call: &Call, span: Span) -> Result {
    let (wanted, found) = (first.0.len(), call.args.len());
    if wanted != found {
        let error = error!(span, "`{name}` is called with {found} arguments, but elsewhere with {wanted}");
        return Err(error.with_label(first.1, "the other call").into());
    }
    for (a, b) in first.0.iter().zip(&call.args).filter_map(|(&a, b)| a.zip(Passed::of(b))) {
        let (other, this) = match a.is_array.zip(b.is_array) {
            _ if !program.same_type(a.ty, b.ty) => (program.type_name(a.ty), program.type_name(b.ty)),
            Some((true, false)) => ("an array".into(), "a scalar".into()),
            Some((false, true)) => ("a scalar".into(), "an array".into()),
            _ => continue,
        };
        let error = error!(b.span, "this argument of `{name}` is {this}, but in another call it is {other}");
        return Err(error.with_label(a.span, "the other call").into());
    }
    Ok(())
}

fn check_use(program: &Program, interface: &Interface, name: &str, result: Option<&Expr>, span: Span) -> Result {
    match (result, interface.result.and_then(|result| program[result].object())) {
        (Some(_), None) => ensure!(!interface.is_subroutine, span, "`{name}` is a subroutine, not a function"),
        (None, Some(_)) => fail!(span, "`{name}` is a function, not a subroutine"),
        (Some(used), Some(defined)) => {
            let (wanted, found) = (program.type_name(defined.ty), program.type_name(used.ty));
            ensure!(program.same_type(used.ty, defined.ty), span, "`{name}` returns {wanted}, but is {found} here");
            if let Some((wanted, found)) = defined.constant_len().zip(used.len) {
                ensure!(wanted == found, span, "`{name}` returns {wanted} characters, but has length {found} here");
            }
        }
        (None, None) => {}
    }
    match check::needs_explicit_interface(program, interface) {
        Some(why) => fail!(span, "`{name}` needs an explicit interface, since {why}"),
        None => Ok(()),
    }
}

fn check_arguments(cx: &Cx, interface: &Interface, name: &str, call: &Call, span: Span) -> Result {
    let (wanted, found) = (interface.dummies.len(), call.args.len());
    ensure!(wanted == found, span, "`{name}` takes {wanted} arguments, not {found}");
    for (dummy, arg) in interface.dummies.iter().zip(&call.args) {
        match (dummy, arg) {
            (Some(dummy), Arg::Expr(value)) => {
                Pair::new(cx, name, &cx.program[*dummy], value, false)?.type_and_rank()?
            }
            _ => {
                let agree = dummy.is_none() == matches!(arg, Arg::Label(_));
                ensure!(agree, span, "the alternate returns are not where `{name}` takes them");
            }
        }
    }
    Ok(())
}
