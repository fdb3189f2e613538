//! Warns of a private scalar that is read before it is set. It starts with the enclosing value here, but the
//! specification leaves it undefined.

use oxfort_source::{Diagnostic, Diagnostics};

use crate::tree::acc::{AccStmt, Item};
use crate::tree::{
    Body, Call, DoControl, EachStmt, Expr, ExprKind, Intent, Program, Stmt, StmtKind, SymbolId, Visitor,
};

/// Follows the statements in the order of the source.
struct Reads<'a> {
    program: &'a Program,
    diagnostics: &'a mut Diagnostics,
    /// The private scalars that nothing has mentioned yet.
    unset: Vec<&'a Item>,
}

pub fn check(program: &Program, body: &Body, diagnostics: &mut Diagnostics) {
    EachStmt(|stmt: &Stmt| {
        let StmtKind::Acc(statement) = &stmt.kind else { return };
        let (sharing, body) = match &**statement {
            AccStmt::Compute(region) => (&region.sharing, &region.body[..]),
            AccStmt::Loop(construct) => (&construct.sharing, std::slice::from_ref(&*construct.body)),
            _ => return,
        };
        let is_plain = |item: &&Item| {
            let object = item.variable.as_symbol().map(|symbol| program.object(symbol));
            object.is_some_and(|object| object.array.is_scalar() && object.ty.is_intrinsic() && !object.is_indirect())
        };
        let unset: Vec<_> = sharing.privates.iter().filter(is_plain).collect();
        if !unset.is_empty() {
            Reads { program, diagnostics, unset }.stmts(body);
        }
    })
    .stmts(&body.stmts);
}

impl<'a> Reads<'a> {
    fn take(&mut self, symbol: Option<SymbolId>) -> Option<&'a Item> {
        let position = self.unset.iter().position(|item| item.variable.as_symbol() == symbol)?;
        Some(self.unset.swap_remove(position))
    }

    /// Gives up on the variables that may be set through `exprs`.
    fn forget<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            self.take(expr.base_symbol());
        }
    }

    fn call(&mut self, call: &Call) {
        let program = self.program;
        let dummy = |position: usize| Some(program.object((*program[call.interface].dummies.get(position)?)?));
        let is_read = |position| dummy(position).is_some_and(|dummy| dummy.intent == Some(Intent::In));
        let written = call.args.iter().enumerate().filter(|(position, _)| !is_read(*position));
        self.forget(written.filter_map(|(_, arg)| arg.expr()));
    }
}

impl Visitor for Reads<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign { target, value } => {
                self.expr(value);
                self.forget([target]);
                return self.expr(target);
            }
            StmtKind::Do(construct) if let DoControl::Counted(control) = &construct.control => {
                control.walk(self);
                self.take(Some(control.variable));
            }
            StmtKind::Call(call) => self.call(call),
            StmtKind::Intrinsic(call) => self.forget(call.args.iter().flatten()),
            StmtKind::Associate { names, .. } => self.forget(names.iter().map(|(_, selector)| selector)),
            StmtKind::Acc(statement) => match &**statement {
                AccStmt::Loop(construct) => self.forget(construct.sharing.privates.iter().map(|item| &item.variable)),
                AccStmt::Atomic(atomic) => {
                    self.forget(atomic.capture.iter().map(|it| &it.variable).chain([&atomic.target]))
                }
                _ => {}
            },
            // These may set what they mention, or go back to a statement that was passed over.
            StmtKind::Io(_)
            | StmtKind::Allocate(_)
            | StmtKind::Deallocate { .. }
            | StmtKind::PointerAssign(_)
            | StmtKind::Goto(_) => self.unset.clear(),
            _ => {}
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind {
            self.call(call);
        }
        if let Some(item) = self.take(expr.base_symbol()) {
            let warning =
                Diagnostic::warning(expr.span, format!("the private `{}` is read before it is set", item.name))
                    .with_label(item.variable.span, "OpenACC gives this copy no value")
                    .with_note("here it starts with the enclosing value")
                    .with_help("`firstprivate` on the compute construct asks for that");
            self.diagnostics.push(warning);
        }
        expr.walk(self);
    }
}
