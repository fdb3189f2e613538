//! The warnings about valid programs, which are given only on request.

use oxfort_source::{Diagnostic, Severity, Span};

use crate::Cx;
use crate::tree::{BinaryOp, Expr, ProcedureKind, ScopeKind, Storage, SymbolKind, Type};

bitflags::bitflags! {
    /// Each is named as in gfortran: `UNUSED_VARIABLE` is `-Wunused-variable`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Lints: u16 {
        const UNUSED_VARIABLE = 1;
        const UNUSED_DUMMY_ARGUMENT = 1 << 1;
        const UNUSED_FUNCTION = 1 << 2;
        const UNUSED_PARAMETER = 1 << 3;
        const CONVERSION = 1 << 4;
        const CHARACTER_TRUNCATION = 1 << 5;
        const INTEGER_DIVISION = 1 << 6;
        const COMPARE_REALS = 1 << 7;
        const IMPLICIT_PROCEDURE = 1 << 8;
        const IMPLICIT_INTERFACE = 1 << 9;
    }
}

impl Lints {
    /// What `-Wname` stands for. It is empty for the warnings that only gfortran has.
    pub fn named(name: &str) -> Lints {
        let unused = Lints::UNUSED_VARIABLE | Lints::UNUSED_DUMMY_ARGUMENT | Lints::UNUSED_FUNCTION;
        match name {
            "unused" => unused,
            "all" => unused | Lints::CONVERSION | Lints::CHARACTER_TRUNCATION | Lints::INTEGER_DIVISION,
            "extra" => Lints::UNUSED_PARAMETER | Lints::COMPARE_REALS | Lints::IMPLICIT_PROCEDURE,
            _ => Lints::from_name(&name.to_uppercase().replace('-', "_")).unwrap_or_default(),
        }
    }
}

/// What the flags have asked for. As in GCC, a flag for one warning wins over a flag for several, in any order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    enabled: Lints,
    named: Lints,
    errors: Lints,
}

impl Request {
    /// Takes what follows `-W`.
    pub fn add(&mut self, flag: &str) {
        let (is_on, flag) = flag.strip_prefix("no-").map_or((true, flag), |rest| (false, rest));
        let (is_error, name) = flag.strip_prefix("error=").map_or((false, flag), |rest| (true, rest));
        let lints = Lints::named(name);
        if is_error {
            self.errors.set(lints, is_on);
        }
        if is_on || !is_error {
            let is_group = matches!(name, "all" | "extra");
            self.enabled.set(if is_group { lints - self.named } else { lints }, is_on);
            self.named |= if is_group { Lints::empty() } else { lints };
        }
    }
}

fn wants(cx: &Cx, lint: Lints) -> bool {
    cx.options.lints.enabled.intersects(lint)
}

fn report(cx: &mut Cx, lint: Lints, span: Span, message: String) {
    let severity = if cx.options.lints.errors.contains(lint) { Severity::Error } else { Severity::Warning };
    let flag: String = lint.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-")).collect();
    cx.diagnostics.push(Diagnostic::new(severity, span, format!("{message} [-W{flag}]")));
}

/// The entities of the current scope that nothing has referred to.
pub fn unused(cx: &mut Cx) {
    if !matches!(cx.scope_kind(), ScopeKind::Program | ScopeKind::Subprogram | ScopeKind::Block) {
        return;
    }
    // A statement that has an error may well have used them.
    let is_wanted = wants(cx, Lints::named("unused") | Lints::UNUSED_PARAMETER) && !cx.diagnostics.has_errors();
    let symbols: Vec<_> = if is_wanted { cx.table().names.values().copied().collect() } else { Vec::new() };
    for id in symbols {
        let symbol = &cx.program[id];
        let (lint, what) = match &symbol.kind {
            _ if cx.drafts.facts[id].is_used => continue,
            SymbolKind::Variable(variable) => match variable.storage {
                Storage::Dummy => (Lints::UNUSED_DUMMY_ARGUMENT, "dummy argument"),
                Storage::Local | Storage::Static { .. } => (Lints::UNUSED_VARIABLE, "variable"),
                _ => continue,
            },
            SymbolKind::Constant(_) => (Lints::UNUSED_PARAMETER, "named constant"),
            SymbolKind::Procedure(it) if it.kind == ProcedureKind::Internal => (Lints::UNUSED_FUNCTION, "procedure"),
            _ => continue,
        };
        if wants(cx, lint) {
            report(cx, lint, symbol.span, format!("the {what} `{}` is never used", symbol.name));
        }
    }
}

/// The assignment of `value` to something of type `ty` and length `len`.
pub fn assignment(cx: &mut Cx, value: &Expr, ty: Type, len: Option<i64>) {
    if let Some((kept, given)) = len.zip(value.len).filter(|(kept, given)| kept < given)
        && wants(cx, Lints::CHARACTER_TRUNCATION)
    {
        report(
            cx,
            Lints::CHARACTER_TRUNCATION,
            value.span,
            format!("only {kept} of these {given} characters are kept"),
        );
    }
    if wants(cx, Lints::CONVERSION) && loses_value(value, ty) {
        let (from, to) = (cx.program.type_name(value.ty), cx.program.type_name(ty));
        report(cx, Lints::CONVERSION, value.span, format!("converting {from} to {to} may change the value"));
    }
}

fn loses_value(value: &Expr, to: Type) -> bool {
    let from = value.ty;
    let parts = |ty: Type| ty.class().zip(ty.kind()).filter(|_| ty.is_numeric());
    let (Some(source), Some(target)) = (parts(from), parts(to)) else { return false };
    match value.as_constant() {
        Some(constant) => {
            let back = constant.convert(target.0, target.1).and_then(|stored| stored.convert(source.0, source.1));
            from != to && back.is_ok_and(|back| !back.elements().eq(constant.elements()))
        }
        None if from.is_integer() => to.is_integer() && target.1 < source.1,
        None => to.is_integer() || target.1 < source.1 || (from.is_complex() && to.is_real()),
    }
}

/// An intrinsic operation, before it is folded.
pub fn operation(cx: &mut Cx, op: BinaryOp, left: &Expr, right: &Expr, span: Span) {
    let is_inexact = |operand: &Expr| operand.ty.is_real() || operand.ty.is_complex();
    match (op, left.as_i64().zip(right.as_i64())) {
        (BinaryOp::Div, Some((a, b)))
            if a.checked_rem(b).is_some_and(|rest| rest != 0) && wants(cx, Lints::INTEGER_DIVISION) =>
        {
            report(cx, Lints::INTEGER_DIVISION, span, format!("this division of integers gives {}", a / b));
        }
        (BinaryOp::Eq | BinaryOp::Ne, _)
            if wants(cx, Lints::COMPARE_REALS) && (is_inexact(left) || is_inexact(right)) =>
        {
            report(cx, Lints::COMPARE_REALS, span, "rounding can decide whether real values are equal".into());
        }
        _ => {}
    }
}

/// A reference to a procedure that has an implicit interface.
pub fn implicit_call(cx: &mut Cx, name: &str, is_declared: bool, span: Span) {
    if wants(cx, Lints::IMPLICIT_INTERFACE) {
        report(cx, Lints::IMPLICIT_INTERFACE, span, format!("`{name}` is called with an implicit interface"));
    } else if !is_declared && wants(cx, Lints::IMPLICIT_PROCEDURE) {
        let message = format!("`{name}` is called with an implicit interface, and is not declared EXTERNAL");
        report(cx, Lints::IMPLICIT_PROCEDURE, span, message);
    }
}
