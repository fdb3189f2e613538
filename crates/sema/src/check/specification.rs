//! Specification expressions (10.1.11).

use oxfort_source::Diagnostic;

use crate::intrinsics::Intrinsic;
use crate::tree::{
    Attrs, BlockKind, Callee, Expr, ExprKind, Intent, ProcedureKind, ScopeKind, Storage, SymbolId, Visitor,
};
use crate::{Cx, Result};

/// Requires that a bound or a length can be evaluated on entry to the current scope.
pub fn specification(cx: &Cx, value: &Expr) -> Result {
    let mut restricted = Restricted { cx, error: None };
    restricted.expr(value);
    restricted.error.map_or(Ok(()), |error| Err(error.into()))
}

struct Restricted<'a, 'b> {
    cx: &'a Cx<'b>,
    error: Option<Diagnostic>,
}

impl Restricted<'_, '_> {
    /// Why a variable has no value on entry. With `is_inquired`, only its bounds and length matter.
    fn obstacle(&self, id: SymbolId, is_inquired: bool) -> Option<&'static str> {
        let (program, symbol) = (&self.cx.program, &self.cx.program[id]);
        let variable = symbol.variable().filter(|_| symbol.scope == self.cx.scope)?;
        let object = &variable.object;
        match variable.storage {
            _ if program[symbol.scope].kind == ScopeKind::Construct => None,
            Storage::Dummy if object.has(Attrs::OPTIONAL) => Some("OPTIONAL"),
            Storage::Dummy if object.intent == Some(Intent::Out) && (!is_inquired || object.is_indirect()) => {
                Some("INTENT(OUT)")
            }
            Storage::Dummy => None,
            Storage::Block { block, .. } if matches!(program[block].kind, BlockKind::Common { .. }) => None,
            _ if is_inquired && !object.is_indirect() => None,
            _ => Some("a local variable"),
        }
    }

    fn refuse(&mut self, expr: &Expr, name: &str, why: Option<&str>) {
        if let (Some(why), None) = (why, &self.error) {
            self.error = Some(error!(expr.span, "`{name}` is {why}, so it cannot be in a specification expression"));
        }
    }

    fn operand(&mut self, expr: &Expr, is_inquired: bool) {
        if let Some(symbol) = expr.base_symbol() {
            self.refuse(expr, &self.cx.program[symbol].name, self.obstacle(symbol, is_inquired));
        }
        expr.walk(self);
    }
}

impl Visitor for Restricted<'_, '_> {
    fn expr(&mut self, expr: &Expr) {
        let program = &self.cx.program;
        match &expr.kind {
            ExprKind::Intrinsic(call) if call.intrinsic == Intrinsic::Present => {}
            ExprKind::Intrinsic(call) => {
                self.refuse(expr, call.intrinsic.name(), (!call.intrinsic.is_pure()).then_some("not pure"));
                for (position, arg) in call.args.iter().enumerate() {
                    match arg {
                        Some(arg) if call.intrinsic.inquires(position) && arg.as_designator().is_some() => {
                            self.operand(arg, true);
                        }
                        _ => self.exprs(arg),
                    }
                }
            }
            ExprKind::Call(call) => {
                let symbol = if let Callee::Direct(symbol) = call.callee { Some(&program[symbol]) } else { None };
                let is_internal = symbol.is_some_and(|symbol| {
                    symbol.scope == self.cx.scope
                        && symbol.procedure().is_some_and(|it| it.kind == ProcedureKind::Internal)
                });
                let why = if is_internal { Some("an internal function") } else { None };
                let why = why.or((!program[call.interface].is_pure).then_some("not pure"));
                self.refuse(expr, symbol.map_or("this function", |symbol| &symbol.name), why);
                expr.walk(self);
            }
            ExprKind::Let { .. } => self.refuse(expr, "this function", Some("a statement function")),
            _ => self.operand(expr, false),
        }
    }
}
