//! Calls without an explicit interface, checked against the definitions that the same file holds.

use oxfort_source::{Diagnostic, Severity, Span};

use super::argument::Pair;
use crate::tree::{
    Arg, ArraySpec, Attrs, Call, Callee, CharLen, Expr, ExprKind, Interface, Object, Program, Stmt, StmtKind, Type,
    Visitor,
};
use crate::{Cx, Error, Result};

pub fn check_externals(cx: &mut Cx) {
    if cx.externals.is_empty() {
        return;
    }
    let mut calls = Calls { cx, found: Vec::new() };
    cx.program.bodies.iter().for_each(|body| calls.stmts(&body.stmts));
    let found = calls.found;
    cx.diagnostics.extend(found);
}

struct Calls<'a, 'b> {
    cx: &'a Cx<'b>,
    found: Vec<Diagnostic>,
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
        expr.walk(self);
    }
}

impl Calls<'_, '_> {
    fn call(&mut self, call: &Call, result: Option<&Expr>, span: Span) {
        let program = &self.cx.program;
        let Callee::Direct(symbol) = call.callee else { return };
        let procedure = program[symbol].procedure().filter(|_| !program[call.interface].is_explicit);
        let Some(&defined) = procedure.and_then(|procedure| self.cx.externals.get(&procedure.link_name)) else {
            return;
        };
        let (Some(interface), name) = (program[defined].interface(), &program[defined].name) else { return };
        let interface = &program[interface];
        if let Err(Error::New(error)) = check_use(program, interface, name, result, span) {
            self.found.push(error.with_label(program[defined].span, "defined here"));
        } else if let Err(Error::New(error)) = check_arguments(self.cx, interface, name, call, span) {
            self.found.push(match self.cx.options.allow_argument_mismatch {
                true => Diagnostic { severity: Severity::Warning, ..*error },
                false => error.with_help("`-fallow-argument-mismatch` makes this a warning"),
            });
        }
    }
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
    match needs_explicit_interface(program, interface) {
        Some(why) => fail!(span, "`{name}` needs an explicit interface, since {why}"),
        None => Ok(()),
    }
}

/// The rule of 15.4.2.2.
fn needs_explicit_interface(program: &Program, interface: &Interface) -> Option<String> {
    const SPECIAL: Attrs = Attrs::INCIDENTAL.union(Attrs::CONTIGUOUS).union(Attrs::NO_ARG_CHECK).complement();
    let of_dummy = |dummy: &Object| match (&dummy.array, dummy.ty) {
        (ArraySpec::AssumedShape(_), _) => Some("has assumed shape".into()),
        (ArraySpec::AssumedRank, _) => Some("has assumed rank".into()),
        (_, Type::Class(_) | Type::Unlimited) => Some("is polymorphic".into()),
        (_, Type::Assumed) => Some("has assumed type".into()),
        _ => (dummy.attrs & SPECIAL).iter_names().next().map(|(attribute, _)| format!("is {attribute}")),
    };
    let mut dummies = interface.dummies.iter().flatten().map(|&dummy| &program[dummy]);
    let dummy = dummies.find_map(|it| Some(format!("its argument `{}` {}", it.name, of_dummy(it.object()?)?)));
    let result = interface.result.and_then(|result| program[result].object()).and_then(|result| match &result.len {
        _ if result.rank() > 0 => Some("it returns an array"),
        _ if result.is_indirect() => Some("its result is a pointer or allocatable"),
        Some(CharLen::Expr(_)) => Some("the length of its result is not constant"),
        _ => None,
    });
    dummy.or(result.or(interface.is_elemental.then_some("it is elemental")).map(String::from))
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
