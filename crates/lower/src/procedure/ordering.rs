//! Keeps arithmetic on its side of the calls of IEEE subroutines.
//!
//! LLVM moves and folds arithmetic as if there were no flags or modes, but it cannot move a load or a store across a
//! call that may reach the storage. So a procedure that has such calls hands the addresses of its variables to a
//! function that does nothing, and calls that *fence* again after each statement. A loop with no IEEE call in it counts
//! as one statement, and is optimised as any other.

use std::collections::BTreeSet;

use oxfort_ir::Expr;
use oxfort_sema::tree::{
    self, Body, EachExpr, EachStmt, ScopeId, ScopeKind, Stmt, StmtKind, Storage, SymbolId, Type, Visitor,
};

use super::floating_point::Uses;
use crate::context::Cx;
use crate::designator::{self, Entity};

const FENCE: &str = "oxf_fence";

#[derive(Default)]
pub struct Ordering {
    /// Whether a fence follows each statement at this point.
    is_fenced: bool,
    /// The variables that hold operands or results of real arithmetic.
    variables: BTreeSet<SymbolId>,
    /// Real and complex scalars are volatile too, so that nothing is folded within a loop either.
    pub has_volatile_scalars: bool,
}

fn may_be_floating(ty: Type) -> bool {
    ty.is_real() || ty.is_complex() || ty.is_polymorphic() || ty.derived().is_some()
}

impl Ordering {
    pub(super) fn new(cx: &Cx, body: &Body, uses: &Uses) -> Ordering {
        let (program, mut variables) = (cx.program, BTreeSet::new());
        if !uses.any() {
            return Ordering::default();
        }
        EachExpr(|it: &tree::Expr| variables.extend(it.base_symbol().filter(|_| may_be_floating(it.ty))))
            .stmts(&body.stmts);
        EachStmt(|stmt: &Stmt| {
            if let StmtKind::Assign { target, value } = &stmt.kind {
                variables.extend(target.base_symbol().filter(|_| value.any(|part| may_be_floating(part.ty))));
            }
        })
        .stmts(&body.stmts);
        // An internal procedure may be inlined.
        let captured = program[body.scope].variables.iter().filter(|symbol| program.captured.contains(symbol));
        variables.extend(captured.filter(|&&symbol| may_be_floating(program.object(symbol).ty)));
        // The checker has the address of whatever is accessed already.
        variables.retain(|&symbol| program[symbol].variable().is_some() && !cx.options.watched);
        Ordering { is_fenced: true, variables, has_volatile_scalars: uses.needs_volatile_scalars() }
    }
}

/// Lets the fences reach the variables of a BLOCK that has just been entered or, with none, those outside any.
pub(super) fn expose(cx: &mut Cx, block: Option<ScopeId>) {
    let program = cx.program;
    let is_due = |symbol: &SymbolId| {
        let scope = program[*symbol].scope;
        let is_static = program[*symbol]
            .variable()
            .is_some_and(|it| matches!(it.storage, Storage::Static { .. } | Storage::Block { .. }));
        let is_inner = matches!(program[scope].kind, ScopeKind::Block | ScopeKind::Construct);
        block == is_inner.then_some(scope) && (is_static || cx.bindings.contains_key(symbol))
    };
    let ordering = &cx.frame.ordering;
    for symbol in Vec::from_iter(ordering.variables.iter().copied().filter(|it| ordering.is_fenced && is_due(it))) {
        match designator::binding(cx, symbol).entity {
            Entity::View(view) => cx.ir.call(FENCE, vec![view.address()]),
            Entity::Holder(holder) => cx.ir.call(FENCE, vec![holder.place.address()]),
            Entity::Number(..) => {}
        }
    }
}

/// Runs `fill`, which lowers `stmt`.
pub fn in_order(cx: &mut Cx, stmt: &Stmt, fill: impl FnOnce(&mut Cx)) {
    if !cx.frame.ordering.is_fenced {
        return fill(cx);
    }
    let is_loop = matches!(stmt.kind, StmtKind::Do(_) | StmtKind::Forall { .. } | StmtKind::Acc(_));
    cx.frame.ordering.is_fenced = !is_loop || Uses::of(std::slice::from_ref(stmt)).any();
    fill(cx);
    cx.frame.ordering.is_fenced = true;
    cx.ir.call(FENCE, vec![Expr::null()]);
}
