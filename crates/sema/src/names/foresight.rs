//! Finds the dummies that only an execution part shows to be procedures. Callers that are analysed before it need to
//! know.

use oxfort_source::Name;
use oxfort_syntax::ast::{self, ArgValue, DeclKind, ExprKind, Ident, StmtKind};
use rustc_hash::FxHashMap;

use crate::Cx;

/// The undecided dummies, each with its first use as a procedure and whether that is a CALL.
struct Uses(FxHashMap<Name, Option<(Ident, bool)>>);

impl Uses {
    fn note(&mut self, callee: &ast::Expr, is_call: bool) {
        if let ExprKind::Name(name) = &callee.kind
            && let Some(first @ None) = self.0.get_mut(name)
        {
            *first = callee.as_ident().map(|ident| (ident, is_call));
        }
    }

    /// A construct may give a name another meaning, so nothing is concluded about it.
    fn forget<'a>(&mut self, idents: impl IntoIterator<Item = &'a Ident>) {
        idents.into_iter().for_each(|ident| _ = self.0.remove(&ident.name));
    }
}

impl ast::Visitor for Uses {
    fn stmt(&mut self, stmt: &ast::Stmt) {
        match &stmt.kind {
            StmtKind::Call { procedure, .. } => self.note(procedure, true),
            StmtKind::Associate { associations, .. } => self.forget(associations.iter().map(|(name, _)| name)),
            StmtKind::SelectType { selector, .. } | StmtKind::SelectRank { selector, .. } => {
                self.forget(&selector.name)
            }
            StmtKind::Block { decls, .. } => decls.iter().for_each(|decl| match &decl.kind {
                DeclKind::Type(declaration) => self.forget(declaration.entities.iter().map(|entity| &entity.name)),
                _ => self.0.clear(),
            }),
            _ => {}
        }
    }

    fn expr(&mut self, expr: &ast::Expr) {
        if let ExprKind::Apply { base, args } = &expr.kind
            && !args.iter().any(|arg| matches!(arg.value, ArgValue::Triplet(_)))
        {
            self.note(base, false);
        }
    }
}

/// Looks ahead through the execution part of the current scope.
pub fn foresee_procedures(cx: &mut Cx, stmts: &[ast::Stmt]) {
    let names = cx.tables[cx.scope].names.iter();
    let undecided = names.filter(|&(_, &symbol)| cx.drafts.facts[symbol].is_undecided && cx.program[symbol].is_dummy());
    let mut uses = Uses(undecided.map(|(name, _)| (*name, None)).collect());
    if !uses.0.is_empty() {
        ast::walk(&mut uses, stmts);
    }
    for (ident, is_call) in uses.0.into_values().flatten() {
        cx.attempt(|cx| if is_call { super::subroutine(cx, &ident) } else { super::applied(cx, &ident, false) });
    }
}
