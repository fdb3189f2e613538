//! DO constructs.

use oxfort_ir::{self as ir, Expr, Loop, Order, Place, VarId};
use oxfort_sema::tree::{
    self, Attrs, ConcurrentHeader, DoControl, EachExpr, EachStmt, Intent, Locality, LoopControl, Part, Program,
    StmtKind, Subscript, SymbolId, Visitor,
};

use super::list;
use crate::context::{Cx, Target};
use crate::designator::{self, Entity};
use crate::element::{ir_type, number_type};
use crate::holder::Holder;
use crate::value::Value;
use crate::view::View;
use crate::{acc, assign, checks, derived, expr, memory, procedure};

pub fn construct(cx: &mut Cx, construct: &tree::Do) {
    match &construct.control {
        DoControl::Counted(control) => counted(cx, control, |cx| iteration(cx, construct)),
        DoControl::Concurrent { .. } => acc::concurrent(cx, construct),
        DoControl::Forever | DoControl::While(_) => {
            let body = cx.block(|cx| {
                if let DoControl::While(condition) = &construct.control {
                    let condition = expr::condition(cx, condition);
                    cx.when(!condition, |cx| cx.jump(Target::Exit(construct.id)));
                }
                iteration(cx, construct);
            });
            cx.ir.emit(ir::Stmt::Repeat(body));
        }
    }
    cx.land(Target::Exit(construct.id));
}

/// The body of a DO construct, once.
pub fn iteration(cx: &mut Cx, construct: &tree::Do) {
    list(cx, &construct.body);
    cx.land(Target::Cycle(construct.id));
}

/// The start, the end and the step, in the variable's type. They read variables where they are used.
fn parameters(cx: &mut Cx, control: &LoopControl) -> [Expr; 3] {
    let ty = ir_type(cx.program.object(control.variable).ty);
    let one = if ty.is_integer() { Expr::int(ty, 1) } else { Expr::number(ty, 1.0) };
    let (first, last) = (expr::number(cx, &control.start), expr::number(cx, &control.end));
    [first, last, control.step.as_ref().map_or(one, |step| expr::number(cx, step))].map(|value| value.convert(ty))
}

/// The start, the end and the step of an integer loop, evaluated now, as `I64`.
pub fn bounds(cx: &mut Cx, control: &LoopControl) -> [Expr; 3] {
    parameters(cx, control).map(|value| cx.ir.fix(value.convert(ir::Type::I64)))
}

/// A variable of the IR for a DO variable, which may be a pointer's target or an associate name.
fn index_variable(cx: &mut Cx, symbol: SymbolId) -> VarId {
    let view = designator::binding(cx, symbol).entity.view(cx);
    let ty = ir_type(view.ty());
    match view.place() {
        Place::Var(var) if cx.ir.module.vars[var].scalar() == Some(ty) => var,
        place => {
            let var = ir::Var::new(&cx.program[symbol].name, ir::VarType::Scalar(ty), ir::Storage::Reference);
            let var = cx.ir.module.vars.push(ir::Var { alias: ir::Alias::Shared, ..var });
            cx.ir.emit(ir::Stmt::Bind(var, place.address()));
            var
        }
    }
}

/// A counted loop with no body yet.
pub fn loop_header(cx: &mut Cx, control: &LoopControl) -> Loop {
    let [first, last, step] = parameters(cx, control);
    Loop::new(index_variable(cx, control.variable), first, last, step, Order::Sequential, Vec::new())
}

/// A counted loop around what `body` emits.
pub fn counted(cx: &mut Cx, control: &LoopControl, body: impl FnOnce(&mut Cx)) {
    let header = loop_header(cx, control);
    if header.first.ty().is_integer() {
        let body = checks::loop_body(cx, &header, body);
        return cx.ir.emit(Loop { body, directive: acc::implied_directive(cx), ..header });
    }
    let Loop { index, first, last, step, .. } = header;
    let step = cx.ir.fix(step);
    let trips = cx.ir.fix(((last - first.clone() + step.clone()) / step.clone()).convert(ir::Type::I64));
    cx.ir.store(index, first);
    cx.count(trips, Order::Sequential, |cx, _| {
        cx.nested(body);
        cx.ir.store(index, cx.ir.get(index) + step);
    });
}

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
    let is_read_only = |dummy: &Option<SymbolId>| {
        let object = dummy.map(|dummy| program.object(dummy));
        object.is_some_and(|object| object.intent == Some(Intent::In) || object.has(Attrs::VALUE))
    };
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
            let place = memory::temporary(cx, &outer.element, &outer.extents()).place();
            let own = View::contiguous(outer.element.clone(), place, outer.dims.clone());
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
