//! The constructs that give a selector a name: ASSOCIATE, SELECT TYPE and SELECT RANK.

use oxfort_ir::{Block, Expr};
use oxfort_sema::tree::{self, ExprKind, RankCase, RankTest, Stmt, SymbolId, Type, TypeGuard, TypeTest};

use super::branch::first_of;
use super::list;
use crate::context::Cx;
use crate::derived::table;
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::Holder;
use crate::view::{Dim, View};
use crate::{coarray, expr, memory};

/// The selector itself if it is a variable, and else its value, which later statements cannot change.
fn selected(cx: &mut Cx, selector: &tree::Expr) -> View {
    let has_vector = selector.as_designator().is_some_and(tree::Designator::has_vector_subscript);
    let value = match &selector.kind {
        _ if cx.program.is_variable(selector) && !has_vector => {
            let view = designator::view(cx, selector).pinned(&mut cx.ir);
            return if selector.as_designator().is_some() { view } else { view.rebased() };
        }
        _ => expr::value(cx, selector),
    };
    let is_own = match selector.kind {
        // Constants are read-only, and a binding without INTENT is free to change its object.
        ExprKind::Constant(_) => selector.ty.is_intrinsic(),
        ExprKind::Call(_) | ExprKind::Structure(_) | ExprKind::Array(_) => true,
        _ => false,
    };
    if is_own { memory::materialize(cx, &value).pinned(&mut cx.ir) } else { memory::copy(cx, &value) }
}

pub fn construct(cx: &mut Cx, names: &[(SymbolId, tree::Expr)], body: &[Stmt]) {
    for (symbol, selector) in names {
        let view = selected(cx, selector);
        cx.bind(*symbol, Entity::View(view));
        coarray::inherit(cx, *symbol, selector);
    }
    list(cx, body);
}

pub fn select_type(cx: &mut Cx, selector: &tree::Expr, guards: &[TypeGuard]) {
    let (view, dynamic) = if cx.program.declaration(selector).is_some_and(tree::Object::is_indirect) {
        let holder = designator::holder(cx, selector);
        let dynamic = holder.dynamic_table(cx);
        let view = holder.view(cx);
        (if selector.as_designator().is_some() { view } else { view.rebased() }.pinned(&mut cx.ir), dynamic)
    } else {
        let view = selected(cx, selector);
        let dynamic = table::of_element(cx, &view.element);
        (view, dynamic)
    };
    let dynamic = cx.ir.fix(dynamic);
    let arm = |guard: &TypeGuard| {
        let test = cx.capture(|cx| match guard.test {
            TypeTest::Is(ty) => dynamic.clone().equals(table::of_type(cx, ty)),
            TypeTest::Extends(id) => {
                let ancestor = table::of_type(cx, Type::Derived(id));
                table::extends(cx, dynamic.clone(), ancestor)
            }
            TypeTest::Default => Expr::bool(true),
        });
        let view = match guard.test {
            TypeTest::Is(ty) => view.clone().narrowed(Element::of(cx.program, ty, view.element.len.clone())),
            TypeTest::Extends(id) => {
                view.clone().narrowed(Element::polymorphic(Type::Class(id), dynamic.clone(), None))
            }
            TypeTest::Default => view.clone(),
        };
        let body = cx.block(|cx| {
            let is_revealed =
                view.rank() > 0 && cx.program.has_lengths(view.ty()) && !cx.program.has_lengths(selector.ty);
            let view = if is_revealed { crate::derived::lengths::revealed(cx, view) } else { view };
            cx.bind(guard.symbol, Entity::View(view));
            coarray::inherit(cx, guard.symbol, selector);
            list(cx, &guard.body);
        });
        (test, body)
    };
    let arms = guards.iter().map(arm).collect();
    first_of(cx, arms, Block::new());
}

pub fn select_rank(cx: &mut Cx, selector: &tree::Expr, cases: &[RankCase]) {
    let holder = designator::holder(cx, selector);
    let descriptor = holder.descriptor();
    let rank = cx.ir.fix(descriptor.rank());
    let is_indirect = cx.program.declaration(selector).is_some_and(tree::Object::is_indirect);
    let has_last = rank.clone().gt(Expr::i64(0)) & Expr::bool(!is_indirect);
    let is_open = descriptor.signed_extent(rank.clone() - Expr::i64(1)).lt(Expr::i64(0));
    let is_assumed_size = cx.ir.fix(has_last.select(is_open, Expr::bool(false)));
    let arm = |case: &RankCase| {
        let test = match case.test {
            RankTest::Rank(wanted) => rank.clone().equals(Expr::size(wanted as u64)) & !is_assumed_size.clone(),
            RankTest::AssumedSize => is_assumed_size.clone(),
            RankTest::Default => Expr::bool(true),
        };
        let body = cx.block(|cx| {
            let entity = match case.test {
                RankTest::Rank(rank) if is_indirect => Entity::Holder(with_rank(cx, &holder, case.symbol, rank)),
                RankTest::Rank(rank) => {
                    let view = descriptor.view(holder.element(cx), holder.address().pointee(), rank, holder.spacing);
                    Entity::View(view.rebased().pinned(&mut cx.ir))
                }
                RankTest::AssumedSize => {
                    let dims = vec![Dim::of_extent(Expr::i64(-1))];
                    Entity::View(View::contiguous(holder.element(cx), holder.address().pointee(), dims))
                }
                RankTest::Default => Entity::Holder(holder.clone()),
            };
            cx.bind(case.symbol, entity);
            list(cx, &case.body);
        });
        ((Block::new(), test), body)
    };
    let arms = cases.iter().map(arm).collect();
    first_of(cx, arms, Block::new());
}

/// An assumed-rank pointer or allocatable whose rank is now known. A polymorphic scalar is laid out differently.
fn with_rank(cx: &mut Cx, holder: &Holder, symbol: SymbolId, rank: usize) -> Holder {
    if rank > 0 || !holder.ty.is_polymorphic() {
        return Holder { rank: Some(rank), ..holder.clone() };
    }
    let scalar = Holder::temporary(cx, cx.program.object(symbol), 0, None);
    scalar.take_scalar(cx, holder);
    cx.defer(|cx| holder.take_scalar(cx, &scalar));
    scalar
}
