//! The references and accesses of what analysis gave up on, as it does at a name from a missing module.
//!
//! Nothing is declared here, and nothing reported.

use oxfort_syntax::ast::{self, ExprKind, IoKind, StmtKind};
use rustc_hash::FxHashSet;

use crate::intrinsics::Intrinsic;
use crate::tree::{Action, Mention, Named, SymbolId, SymbolKind};
use crate::{Cx, access, names};

/// `earlier` is how many references there were before it.
#[cold]
pub fn statement(cx: &mut Cx, source: &ast::Stmt, earlier: usize) {
    if cx.options.references {
        ast::walk(&mut Salvage::new(cx, earlier), std::slice::from_ref(source));
    }
}

/// The same for an expression, to which `action` is done if it is a variable.
#[cold]
pub fn expr(cx: &mut Cx, source: &ast::Expr, earlier: usize, action: Option<Action>) {
    let mut salvage = Salvage::new(cx, earlier);
    action.into_iter().for_each(|action| salvage.note(source, action));
    ast::walk_expr(&mut salvage, source);
}

struct Salvage<'c, 'a> {
    cx: &'c mut Cx<'a>,
    /// Where the names start that have their references.
    reached: FxHashSet<u32>,
}

impl<'c, 'a> Salvage<'c, 'a> {
    fn new(cx: &'c mut Cx<'a>, earlier: usize) -> Self {
        Salvage { reached: cx.program.references[earlier..].iter().map(|it| it.span.start()).collect(), cx }
    }

    fn find(&mut self, name: Option<ast::Ident>) -> Option<SymbolId> {
        names::search::find(self.cx, &name?).ok()?.filter(|&symbol| !self.cx.drafts.has_failed(symbol))
    }

    fn note(&mut self, variable: &ast::Expr, action: Action) {
        if let ExprKind::ImpliedDo(implied) = &variable.kind {
            implied.items.iter().for_each(|item| self.note(item, action));
        } else if let Some(base) = self.find(variable.base_ident()) {
            access::note_base(self.cx, base, variable.span, action);
        }
    }

    fn call(&mut self, procedure: &ast::Expr, args: &[ast::Arg]) {
        let callee = self.find(procedure.as_ident());
        if let Some(name) = procedure.as_ident() {
            self.cx.mention(callee.map_or(Named::Unknown(name.name), Named::Symbol), Mention::Called, name.span);
        }
        self.pass(callee, args);
    }

    fn pass(&mut self, callee: Option<SymbolId>, args: &[ast::Arg]) {
        for (position, arg) in (0..).zip(args) {
            let callee = callee.filter(|&it| arg.keyword.is_none() && self.cx.program[it].procedure().is_some());
            arg.as_expr().into_iter().for_each(|value| self.note(value, Action::Passed { callee, position }));
        }
    }
}

impl ast::Visitor for Salvage<'_, '_> {
    const ENTERS_BLOCKS: bool = false;

    fn stmt(&mut self, stmt: &ast::Stmt) {
        let defined = match &stmt.kind {
            StmtKind::Call { procedure, args } => return self.call(procedure, args),
            StmtKind::Assignment { target, .. } | StmtKind::PointerAssignment { pointer: target, .. } => {
                std::slice::from_ref(target)
            }
            StmtKind::Allocate { objects, .. } | StmtKind::Deallocate { objects, .. } | StmtKind::Nullify(objects) => {
                objects
            }
            StmtKind::Io(io) if io.kind == IoKind::Read => &io.items,
            _ => return,
        };
        defined.iter().for_each(|variable| self.note(variable, Action::Defined));
    }

    fn expr(&mut self, expr: &ast::Expr) {
        match &expr.kind {
            ExprKind::Name(_) if self.reached.contains(&expr.span.start()) => {}
            ExprKind::Name(_) if let Some(symbol) = self.find(expr.as_ident()) => {
                self.cx.mention(Named::Symbol(symbol), Mention::Used, expr.span);
            }
            // What is not known may be a function.
            ExprKind::Apply { base, args } if let Some(name) = base.as_ident() => {
                match self.find(Some(name)).map(|symbol| &self.cx.program[symbol].kind) {
                    Some(SymbolKind::Procedure(_) | SymbolKind::Generic(_)) => self.call(base, args),
                    None if Intrinsic::lookup(&name.name).is_none() => self.pass(None, args),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
