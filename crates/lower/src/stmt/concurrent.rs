//! DO CONCURRENT (11.1.7): its nest of loops, and their order.

use oxfort_ir::{self as ir, Expr, Loop, Order};
use oxfort_sema::tree::{
    self, ConcurrentHeader, DoControl, EachExpr, Locality, LoopControl, Part, Subscript, SymbolId, Visitor,
};

use super::interleaving::{mentions, writes_own_elements};
use super::loops::{index_variable, parameters};
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::holder::Holder;
use crate::value::Value;
use crate::{assign, derived, expr, memory, procedure};

pub(super) fn concurrent_parts(construct: &tree::Do) -> (&ConcurrentHeader, &[(SymbolId, Locality)]) {
    let DoControl::Concurrent { header, locality } = &construct.control else { unreachable!("it is concurrent") };
    (header, locality)
}

/// The tightly nested loops of DO CONCURRENT around what `iteration` emits. Their bounds are evaluated now.
pub fn concurrent_nest(cx: &mut Cx, construct: &tree::Do, iteration: impl FnOnce(&mut Cx)) -> Loop {
    let (header, locality) = concurrent_parts(construct);
    let mut controls: Vec<_> = header.indices.iter().collect();
    sort_innermost_first(&mut controls, &construct.body);
    let ranges: Vec<_> = controls.iter().map(|control| parameters(cx, control).map(|value| cx.ir.fix(value))).collect();
    controls.iter().for_each(|control| procedure::declare_local(cx, control.variable));
    let indices: Vec<_> = controls.iter().map(|control| index_variable(cx, control.variable)).collect();
    let own: Vec<_> =
        locality.iter().filter(|(_, kind)| matches!(kind, Locality::Local | Locality::LocalInit)).collect();
    let symbols: Vec<_> = own.iter().map(|(symbol, _)| *symbol).collect();
    let mut body = cx.block(|cx| {
        let mask = header.mask.as_ref().map_or(Expr::bool(true), |mask| expr::condition(cx, mask));
        cx.when(mask, |cx| {
            cx.shadowing(&symbols, |cx| {
                own.iter().for_each(|(symbol, kind)| localize(cx, *symbol, *kind == Locality::LocalInit));
                iteration(cx);
            });
        });
    });
    for ((control, index), [first, last, step]) in controls.iter().zip(indices).zip(ranges) {
        let is_free = writes_own_elements(cx.program, construct, control.variable, &symbols);
        let order = if is_free { Order::Independent } else { Order::Sequential };
        body = vec![Loop::new(index, first, last, step, order, body).into()];
    }
    let Some(ir::Stmt::Loop(nest)) = body.pop() else { unreachable!("a header has an index") };
    *nest
}

/// The order of the iterations is ours to choose, so the index that runs along memory goes innermost.
fn sort_innermost_first(controls: &mut [&LoopControl], body: &[tree::Stmt]) {
    controls.reverse();
    controls.sort_by_cached_key(|control| {
        let (mut uses, mut positions) = (0, 0);
        EachExpr(|expr: &tree::Expr| {
            for part in expr.as_designator().iter().flat_map(|designator| &designator.parts) {
                let Part::Subscripts(subscripts) = part else { continue };
                for (position, subscript) in subscripts.iter().enumerate() {
                    if matches!(subscript, Subscript::Index(index) if mentions(index, control.variable)) {
                        uses += 1;
                        positions += position;
                    }
                }
            }
        })
        .stmts(body);
        (100 * positions).checked_div(uses).unwrap_or(usize::MAX)
    });
}

/// Gives the current iteration its own copy of a variable.
fn localize(cx: &mut Cx, symbol: SymbolId, with_value: bool) {
    let entity = match designator::binding(cx, symbol).entity {
        Entity::Holder(outer) => {
            let own = Holder::temporary(cx, cx.program.object(symbol), outer.rank.unwrap_or(0), outer.element(cx).len);
            if with_value {
                own.copy_from(cx, &outer)
            } else {
                own.clear(cx)
            }
            Entity::Holder(own)
        }
        outer => {
            let outer = outer.view(cx);
            let own = memory::temporary_like(cx, &outer);
            if with_value {
                assign::construct(cx, &own, &Value::load(outer))
            } else {
                derived::initialize_like(cx, &own, &Value::load(outer))
            }
            cx.defer(|cx| derived::destroy(cx, &own, &derived::Finalize::NO));
            Entity::View(own)
        }
    };
    cx.bind(symbol, entity);
}
