//! DO CONCURRENT (11.1.7): its nest of loops, their order, and whether its iterations can be interleaved.

use oxfort_ir::{self as ir, Expr, Loop, Order};
use oxfort_sema::tree::{
    self, ConcurrentHeader, DoControl, EachExpr, EachStmt, Locality, LoopControl, Part, Program, StmtKind, Subscript,
    SymbolId, Visitor,
};

use super::loops::{index_variable, parameters};
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::number_type;
use crate::holder::Holder;
use crate::value::Value;
use crate::{assign, derived, expr, memory, procedure};

fn concurrent_parts(construct: &tree::Do) -> (&ConcurrentHeader, &[(SymbolId, Locality)]) {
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
        let order = if writes_own_elements(cx.program, &construct.body, control.variable, &symbols) {
            Order::Independent
        } else {
            Order::Sequential
        };
        body = vec![Loop::new(index, first, last, step, order, body).into()];
    }
    let Some(ir::Stmt::Loop(nest)) = body.pop() else { unreachable!("a header has an index") };
    *nest
}

/// Whether the iterations of DO CONCURRENT can run at the same time, given copies of its scalars and reductions.
pub fn is_interleavable(program: &Program, construct: &tree::Do) -> bool {
    let (header, locality) = concurrent_parts(construct);
    let own: Vec<_> =
        locality.iter().filter(|(_, kind)| *kind != Locality::Shared).map(|(symbol, _)| *symbol).collect();
    header.indices.iter().all(|control| writes_own_elements(program, &construct.body, control.variable, &own))
}

fn mentions(expr: &tree::Expr, symbol: SymbolId) -> bool {
    expr.any(|part| part.base_symbol() == Some(symbol))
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

/// Iterations may share a work array if each defines it before use (11.1.7.5), and then they cannot be interleaved.
fn writes_own_elements(program: &Program, body: &[tree::Stmt], index: SymbolId, locals: &[SymbolId]) -> bool {
    let (mut locals, mut varying) = (locals.to_vec(), vec![index]);
    let mut own = true;
    EachStmt(|stmt: &tree::Stmt| {
        let varies = |expr: &tree::Expr| varying.iter().any(|&symbol| mentions(expr, symbol));
        let is_scalar = |target: &tree::Expr| {
            target.as_symbol().is_some() && target.is_scalar() && number_type(target.ty).is_some()
        };
        let is_own = |target: &tree::Expr| {
            is_scalar(target) || varies(target) || target.base_symbol().is_some_and(|base| locals.contains(&base))
        };
        match &stmt.kind {
            StmtKind::Assign { target, value } => {
                own &= is_own(target);
                if is_scalar(target) && varies(value) {
                    varying.extend(target.as_symbol());
                }
            }
            StmtKind::Call(call) => own &= written_arguments(program, call).all(is_own),
            StmtKind::Block { scope, .. } => locals.extend(&program[*scope].variables),
            StmtKind::PointerAssign(assignment) => {
                own &= is_own(&assignment.pointer) && !is_scalar(&assignment.pointer)
            }
            StmtKind::Allocate(allocate) => {
                own &= allocate.items.iter().all(|it| is_own(&it.object) && !is_scalar(&it.object))
            }
            StmtKind::Intrinsic(_) | StmtKind::Io(_) => own = false,
            _ => {}
        }
    })
    .stmts(body);
    own
}

/// The variables that a pure subroutine may define.
fn written_arguments<'a>(program: &'a Program, call: &'a tree::Call) -> impl Iterator<Item = &'a tree::Expr> {
    let is_read_only = |dummy: &Option<SymbolId>| dummy.is_some_and(|dummy| program.object(dummy).is_input());
    let pairs = call.args.iter().zip(&program[call.interface].dummies);
    pairs.filter(move |(_, dummy)| !is_read_only(dummy)).filter_map(|(arg, _)| arg.expr())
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
