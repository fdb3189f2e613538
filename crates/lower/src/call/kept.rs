//! Function results that are finalised when their statement ends (7.5.6.3), although the list item, subscript or operand
//! that they belong to is done with sooner. An implied DO can make any number of them, so they wait on the heap.

use oxfort_ir::{Expr, Order};
use oxfort_sema::tree::{self, DoControl, EachExpr, ExprKind, Stmt, StmtKind, Type, Visitor};

use crate::context::Cx;
use crate::derived;
use crate::element::number_type;
use crate::holder::Holder;
use crate::memory::List;

/// The allocatables that hold the results of one type and rank.
#[derive(Clone, Copy)]
pub struct Kept {
    ty: Type,
    rank: usize,
    holders: List,
}

/// Runs `fill`. The results of the functions that `walk` comes to then last to the end of the current block.
pub fn keeping_results<T>(
    cx: &mut Cx,
    walk: impl FnOnce(&mut EachExpr<&mut dyn FnMut(&tree::Expr)>),
    fill: impl FnOnce(&mut Cx) -> T,
) -> T {
    let (program, outer) = (cx.program, cx.frame.kept.len());
    walk(&mut EachExpr(&mut |part: &tree::Expr| {
        if let ExprKind::Call(call) = &part.kind
            && let Some(result) = program.result(call.interface)
            && Kept::find(cx, result).is_none()
        {
            let kept = Kept::new(cx, result);
            cx.frame.kept.extend(kept);
        }
    }));
    let value = fill(cx);
    cx.frame.kept.truncate(outer);
    value
}

/// Goes into the expressions that give numbers, whose temporaries end as soon as the number is known.
struct Numbers<'a, V>(&'a mut V);

impl<V: Visitor> Visitor for Numbers<'_, V> {
    /// The statements within a construct look after their own results.
    fn stmt(&mut self, _: &Stmt) {}

    fn expr(&mut self, expr: &tree::Expr) {
        if number_type(expr.ty).is_some() { self.0.expr(expr) } else { expr.walk(self) }
    }
}

/// Runs `fill`, which lowers `stmt`.
pub fn keeping_inner_results(cx: &mut Cx, stmt: &Stmt, fill: impl FnOnce(&mut Cx)) {
    let outer = std::mem::take(&mut cx.frame.kept);
    match &stmt.kind {
        StmtKind::Io(_) => keeping_results(cx, |visitor| stmt.walk(visitor), fill),
        // The results of DO WHILE would pile up for as long as the loop runs.
        StmtKind::Do(construct) if !matches!(construct.control, DoControl::Counted(_)) => fill(cx),
        StmtKind::Forall { .. } | StmtKind::Acc(_) => fill(cx),
        _ if cx.has_finals => keeping_results(cx, |visitor| stmt.walk(&mut Numbers(visitor)), fill),
        _ => fill(cx),
    }
    cx.frame.kept = outer;
}

impl Kept {
    /// Room until the end of the current block, if such a result can be finalised.
    pub fn new(cx: &mut Cx, result: &tree::Object) -> Option<Kept> {
        let is_needed =
            !result.is_pointer() && derived::may_finalize(cx.program, result.ty) && cx.frame.region.is_none();
        let kept = is_needed.then(|| Kept { ty: result.ty, rank: result.rank(), holders: List::new(cx) })?;
        cx.defer(|cx| kept.release(cx));
        Some(kept)
    }

    /// Where such a result goes, if it must outlast the current block.
    pub fn find(cx: &Cx, result: &tree::Object) -> Option<Kept> {
        cx.frame.kept.iter().copied().find(|kept| kept.ty == result.ty && kept.rank == result.rank())
    }

    /// Takes over what an allocatable holds.
    pub fn adopt(self, cx: &mut Cx, holder: &Holder) {
        let entry = self.holders.append(cx, Expr::size(holder.size()));
        cx.ir.copy(entry, holder.place.clone(), Expr::size(holder.size()));
    }

    fn release(self, cx: &mut Cx) {
        let holder = Holder::allocatable(cx, self.ty, self.rank);
        let size = Expr::size(holder.size());
        cx.count(self.holders.used(cx) / size.clone(), Order::Sequential, |cx, number| {
            cx.ir.copy(holder.place.clone(), self.holders.start(cx).deref().nth(number, size.clone()), size);
            holder.deallocate(cx);
        });
    }
}
