//! Statement functions (15.6.4).

use oxfort_syntax::ast::{self, StatementFunction};

use super::{Given, State};
use crate::names::{self, implicit, search};
use crate::tree::{self, CharLen, Expr, Object, Storage, SymbolKind};
use crate::{Cx, Result, expr};

/// The statement function that a statement at the start of an execution part is, if it is one.
pub fn recognize(cx: &mut Cx, stmt: &ast::Stmt) -> Option<StatementFunction> {
    let ast::StmtKind::Assignment { target, value } = &stmt.kind else { return None };
    let ast::ExprKind::Apply { base, .. } = &target.kind else { return None };
    let is_free = match search::find(cx, &base.as_ident()?).ok()? {
        None => !search::is_incomplete(cx),
        Some(symbol) if cx.drafts.facts[symbol].state == State::Failed => false,
        Some(symbol) => match &cx.program[symbol].kind {
            SymbolKind::Variable(variable) => variable.object.array.is_scalar() && !variable.object.ty.is_procedure(),
            SymbolKind::Generic(_) => false,
            _ => {
                let result = cx.program[symbol].interface().and_then(|interface| cx.program.result(interface));
                cx.program[symbol].scope != cx.scope && !result.is_some_and(Object::is_pointer)
            }
        },
    };
    is_free.then(|| StatementFunction::from_assignment(target, value)).flatten()
}

pub fn define(cx: &mut Cx, source: &StatementFunction) -> Result {
    let ident = &source.name;
    let (name, span) = (&ident.name, ident.span);
    let typed = cx.table().names.get(name).copied();
    let (symbol, (ty, len)) = match typed {
        Some(symbol) => {
            super::resolve(cx, symbol)?;
            let facts = cx.drafts.facts[symbol];
            if let Some(flag) = (facts.given - Given::TYPE).iter().next() {
                fail!(span, "`{name}` {}, so it cannot be a statement function", flag.predicate());
            }
            ensure!(facts.is_undecided, span, "`{name}` is already in use, so it cannot be a statement function");
            (symbol, names::inherited_type(cx, ident)?)
        }
        None => {
            let typed = implicit::require(cx, ident)?;
            (names::declare(cx, ident, SymbolKind::Unresolved)?, typed)
        }
    };
    cx.drafts.facts[symbol].is_undecided = false;
    cx.drafts.facts[symbol].state = State::Resolving;
    let function: Result<_> = names::in_construct(cx, |cx| {
        let mut dummies = Vec::new();
        for dummy in &source.dummies {
            let (ty, len) = names::inherited_type(cx, dummy)?;
            check_length(&len, dummy)?;
            ensure!(
                !ty.is_procedure() && !ty.is_polymorphic(),
                dummy.span,
                "`{}` cannot be a dummy of a statement function",
                dummy.name
            );
            dummies.push(names::declare_local(cx, dummy, Object { len, ..Object::scalar(ty) }, Storage::Local)?);
        }
        check_length(&len, ident)?;
        let value = expr::value(cx, &source.value)?;
        ensure!(value.is_scalar(), value.span, "the value of a statement function must be a scalar");
        let mut value = expr::assigned(cx, value, ty)?;
        if let Some(len) = len.as_ref().and_then(CharLen::constant) {
            value = expr::resize(value, Expr::index(len, span));
        }
        Ok(tree::StatementFunction { dummies, value })
    });
    cx.drafts.facts[symbol].state = if function.is_ok() { State::Complete } else { State::Failed };
    cx.program[symbol].kind = SymbolKind::StatementFunction(function?);
    Ok(())
}

fn check_length(len: &Option<CharLen>, ident: &ast::Ident) -> Result {
    let is_constant = len.as_ref().is_none_or(|len| len.constant().is_some());
    ensure!(is_constant, ident.span, "in a statement function, the length of `{}` must be constant", ident.name);
    Ok(())
}
