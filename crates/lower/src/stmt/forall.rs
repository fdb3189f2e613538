//! FORALL (10.2.4): each statement is evaluated for all index values before any of its variables is defined.
//!
//! A simple assignment is an [`ir::Forall`]. A statement that reads nothing it writes is a plain loop. Any other
//! writes its new values to a journal, which a second loop plays back.

use oxfort_ir::{self as ir, Expr, Order, Place};
use oxfort_sema::tree::{
    self, Callee, ConcurrentHeader, EachExpr, EachStmt, ExprKind, Program, Stmt, StmtKind, SymbolId, Visitor, Where,
};

use super::{bounds, point};
use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::designator::{self, Entity, trips};
use crate::element::{Element, ir_type};
use crate::holder::{Holder, Length};
use crate::memory::List;
use crate::value::Value;
use crate::view::View;
use crate::{assign, call, expr, overlap};

/// The active combinations of index values: each in `saved`, extended by the headers that follow.
#[derive(Clone, Default)]
struct Space<'t> {
    saved: Option<Saved>,
    headers: Vec<&'t ConcurrentHeader>,
}

/// Combinations that were written down, as `I64` values: those of `symbols`, then an element's position in a WHERE.
#[derive(Clone)]
struct Saved {
    list: List,
    symbols: Vec<SymbolId>,
    rank: usize,
}

/// Emits the code for one combination, given the position in a WHERE.
type Visit<'a> = &'a mut dyn FnMut(&mut Cx, &[Expr]);

fn bind_index(cx: &mut Cx, symbol: SymbolId, value: Expr) {
    let ty = cx.program.object(symbol).ty;
    cx.bind(symbol, Entity::Number(ty, value.convert(ir_type(ty))));
}

/// The extents of a header, and what binds its indices at a position that counts from 0.
fn ranges<'h>(cx: &mut Cx, header: &'h ConcurrentHeader) -> (Vec<Expr>, impl Fn(&mut Cx, &[Expr]) + use<'h>) {
    let all: Vec<_> = header.indices.iter().map(|control| bounds(cx, control)).collect();
    let extents = all.iter().cloned().map(|[first, last, step]| cx.ir.fix(trips(first, last, step))).collect();
    let bind = move |cx: &mut Cx, position: &[Expr]| {
        for ((control, [first, _, step]), index) in header.indices.iter().zip(&all).zip(position) {
            bind_index(cx, control.variable, first.clone() + index.clone() * step.clone());
        }
    };
    (extents, bind)
}

impl Space<'_> {
    fn symbols(&self) -> Vec<SymbolId> {
        let own = self.headers.iter().flat_map(|header| &header.indices).map(|control| control.variable);
        self.saved.iter().flat_map(|saved| saved.symbols.iter().copied()).chain(own).collect()
    }

    fn in_where(&self) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.rank > 0)
    }

    fn visit(&self, cx: &mut Cx, visit: Visit) {
        let Some(Saved { list, symbols, rank }) = &self.saved else { return visit_headers(cx, &self.headers, visit) };
        let width = Expr::size(8 * (symbols.len() + rank) as u64);
        cx.count(list.used(cx) / width.clone(), Order::Sequential, |cx, number| {
            let entry = list.start(cx).deref().nth(number, width);
            let read = |position: usize| cx.ir.fix(entry.clone().field(8 * position as u64).load(ir::Type::I64));
            let values: Vec<_> = (0..symbols.len() + rank).map(read).collect();
            symbols.iter().zip(&values).for_each(|(&symbol, value)| bind_index(cx, symbol, value.clone()));
            visit_headers(cx, &self.headers, &mut |cx, _| visit(cx, &values[symbols.len()..]));
        });
    }

    fn empty_copy(&self, cx: &mut Cx, rank: usize) -> Saved {
        Saved { list: List::new(cx), symbols: self.symbols(), rank }
    }
}

fn visit_headers(cx: &mut Cx, headers: &[&ConcurrentHeader], visit: Visit) {
    let Some((header, inner)) = headers.split_first() else { return visit(cx, &[]) };
    let (extents, bind) = ranges(cx, header);
    cx.for_each(&extents, Order::Sequential, |cx, position| {
        bind(cx, position);
        let mask = header.mask.as_ref().map_or(Expr::bool(true), |mask| expr::condition(cx, mask));
        cx.when(mask, |cx| visit_headers(cx, inner, visit));
    });
}

impl Saved {
    /// Writes down the current combination.
    fn append(&self, cx: &mut Cx, position: &[Expr]) {
        let entry = self.list.append(cx, Expr::size(8 * (self.symbols.len() + self.rank) as u64));
        let index = |&symbol: &SymbolId| designator::binding(cx, symbol).entity.value(cx).into_scalar().index();
        let values: Vec<_> = self.symbols.iter().map(index).chain(position.iter().cloned()).collect();
        (0..).zip(values).for_each(|(number, value)| cx.ir.store(entry.clone().field(8 * number), value));
    }

    fn into_space<'t>(self) -> Space<'t> {
        Space { saved: Some(self), headers: Vec::new() }
    }
}

/// The variables that statements define.
fn targets(stmts: &[Stmt]) -> Vec<tree::Expr> {
    let mut targets = Vec::new();
    EachStmt(|stmt: &Stmt| match &stmt.kind {
        StmtKind::Assign { target, .. } => targets.push(target.clone()),
        StmtKind::PointerAssign(assignment) => targets.push(assignment.pointer.clone()),
        StmtKind::Call(call) => targets.extend(call.args.first().and_then(tree::Arg::expr).cloned()),
        _ => {}
    })
    .stmts(stmts);
    targets
}

/// Whether what `walk` visits, apart from `except` itself, may read any of `targets`.
fn reads_any(
    program: &Program,
    targets: &[tree::Expr],
    except: usize,
    walk: impl FnOnce(&mut EachExpr<&mut dyn FnMut(&tree::Expr)>),
) -> bool {
    let mut reads = 0;
    walk(&mut EachExpr(&mut |part: &tree::Expr| {
        let is_leaf = matches!(part.kind, ExprKind::Designator(_) | ExprKind::Call(_));
        reads += usize::from(is_leaf && targets.iter().any(|target| overlap::may_read(program, part, target)));
    }));
    reads > except
}

pub fn construct(cx: &mut Cx, header: &ConcurrentHeader, body: &[Stmt]) {
    nested(cx, Space::default(), header, body);
}

fn nested<'t>(cx: &mut Cx, mut space: Space<'t>, header: &'t ConcurrentHeader, body: &'t [Stmt]) {
    space.headers.push(header);
    if let [stmt] = body
        && as_node(cx, &space, stmt)
    {
        return;
    }
    if reads_any(cx.program, &targets(body), 0, |visitor| header.walk(visitor)) {
        let saved = space.empty_copy(cx, 0);
        space.visit(cx, &mut |cx, _| saved.append(cx, &[]));
        space = saved.into_space();
    }
    statements(cx, &space, body);
}

fn statements<'t>(cx: &mut Cx, space: &Space<'t>, body: &'t [Stmt]) {
    for stmt in body {
        let one = std::slice::from_ref(stmt);
        cx.nested(|cx| match &stmt.kind {
            StmtKind::Forall { header, body } => nested(cx, space.clone(), header, body),
            StmtKind::Where(construct) => masked(cx, space, construct),
            _ if as_node(cx, space, stmt) => {}
            _ if space.in_where() || reads_any(cx.program, &targets(one), 1, |visitor| stmt.walk(visitor)) => {
                journaled(cx, space, stmt);
            }
            _ => space.visit(cx, &mut |cx, _| super::list(cx, one)),
        });
    }
}

/// Emits an assignment as an [`ir::Forall`], if it can be one.
fn as_node(cx: &mut Cx, space: &Space, stmt: &Stmt) -> bool {
    let (None, [header], StmtKind::Assign { target, value }) = (&space.saved, &space.headers[..], &stmt.kind) else {
        return false;
    };
    let has_constant_size = !target.ty.is_character() || target.len.is_some();
    if !target.is_scalar()
        || !has_constant_size
        || cx.program.is_allocatable(target)
        || !assign::is_plain(cx, target.ty)
    {
        return false;
    }
    let (block, is_node) = cx.capture(|cx| {
        let (extents, bind) = ranges(cx, header);
        let (dimensions, position) = assign::iteration_space(cx, &extents);
        bind(cx, &position);
        let (statements, mask) = cx.capture(|cx| header.mask.as_ref().map(|mask| expr::condition(cx, mask)));
        let element = Element::of(cx.program, target.ty, target.len.map(Expr::i64));
        let (addressing, target) = cx.capture(|cx| designator::view(cx, target));
        let is_node = statements.is_empty() && addressing.is_empty();
        if is_node {
            assign::forall(cx, dimensions, mask, &element, |cx| (target, expr::scalar(cx, value)));
        }
        is_node
    });
    if is_node {
        cx.ir.nest(block);
    }
    is_node
}

/// Each mask of a WHERE splits the combinations, extended by the positions of elements, in two.
fn masked<'t>(cx: &mut Cx, space: &Space<'t>, construct: &'t Where) {
    let mut pending = space.clone();
    for (condition, body) in &construct.arms {
        let [control, rest] = [(); 2].map(|()| pending.empty_copy(cx, condition.rank()));
        pending.visit(cx, &mut |cx, position| {
            let mask = expr::array(cx, condition);
            at_positions(cx, position, &mask.extents, |cx, position| {
                let holds = mask.at(cx, position).condition();
                cx.if_else(holds, |cx| control.append(cx, position), |cx| rest.append(cx, position));
            });
        });
        statements(cx, &control.into_space(), body);
        pending = rest.into_space();
    }
    statements(cx, &pending, &construct.otherwise);
}

/// Visits the one position that a WHERE selected, or outside WHERE all of them.
fn at_positions(cx: &mut Cx, position: &[Expr], extents: &[Expr], each: impl FnOnce(&mut Cx, &[Expr])) {
    if position.is_empty() { cx.for_each(extents, Order::Sequential, each) } else { each(cx, position) }
}

/// New values, each after the address that it is for and its size.
struct Journal(List);

impl Journal {
    const HEADER: u64 = 16;

    fn entry_size(bytes: Expr) -> Expr {
        (bytes + Expr::size(2 * Journal::HEADER - 1)) & Expr::i64(-(Journal::HEADER as i64))
    }

    /// Room for `bytes` bytes that are meant for `target`.
    fn record(&self, cx: &mut Cx, target: Place, bytes: Expr) -> Place {
        let entry = self.0.append(cx, Journal::entry_size(bytes.clone()));
        cx.ir.store(entry.clone(), target.address());
        cx.ir.store(entry.clone().field(8), bytes);
        entry.field(Journal::HEADER)
    }

    /// Gives `each` the target, the value and the size of every entry.
    fn play(&self, cx: &mut Cx, each: impl FnOnce(&mut Cx, Place, Place, Expr)) {
        let (offset, done) = (cx.ir.mutable(Expr::i64(0)), cx.ir.module.label());
        let body = cx.block(|cx| {
            cx.when(cx.ir.get(offset).ge(self.0.used(cx)), |cx| cx.ir.emit(ir::Stmt::Goto(done)));
            let entry = cx.ir.fix(self.0.start(cx).offset(cx.ir.get(offset))).deref();
            let bytes = cx.ir.fix(entry.clone().field(8).load(ir::Type::I64));
            cx.ir.store(offset, cx.ir.get(offset) + Journal::entry_size(bytes.clone()));
            each(cx, entry.clone().load(ir::Type::Ptr).deref(), entry.field(Journal::HEADER), bytes);
        });
        cx.ir.emit(ir::Stmt::Repeat(body));
        cx.ir.emit(ir::Stmt::Label(done));
    }

    /// Records each element of `value`, with the type `element` or else the target's.
    fn record_values(
        &self,
        cx: &mut Cx,
        space: &Space,
        target: &tree::Expr,
        value: &tree::Expr,
        element: Option<&Element>,
    ) {
        space.visit(cx, &mut |cx, position| {
            let (value, target) = (expr::value(cx, value), designator::view(cx, target));
            let element = element.unwrap_or(&target.element);
            at_positions(cx, position, &target.extents(), |cx, position| {
                let scalar = Value::Scalar(value.at(cx, position));
                let room = self.record(cx, target.at(position).place(), element.size.clone());
                assign::construct(cx, &View::scalar(element.clone(), room), &scalar);
            });
        });
    }
}

fn journaled(cx: &mut Cx, space: &Space, stmt: &Stmt) {
    let program = cx.program;
    let journal = Journal(List::new(cx));
    let constant_element = |expr: &tree::Expr| {
        let is_constant = !expr.ty.is_polymorphic() && (!expr.ty.is_character() || expr.len.is_some());
        is_constant.then(|| Element::of(program, expr.ty, expr.len.map(Expr::i64)))
    };
    match &stmt.kind {
        StmtKind::Assign { target, value } if !target.ty.is_polymorphic() => {
            journal.record_values(cx, space, target, value, None);
            journal.play(cx, |cx, to, from, bytes| {
                derived::destroy(cx, &View::scalar(Element::of(program, target.ty, None), to.clone()), &Finalize::YES);
                cx.ir.copy(to, from, bytes);
            });
        }
        StmtKind::PointerAssign(assignment) => {
            space.visit(cx, &mut |cx, _| {
                let pointer = designator::holder(cx, &assignment.pointer);
                let new = Holder::temporary(
                    cx,
                    program.declaration(&assignment.pointer).expect("it is a pointer"),
                    pointer.rank.unwrap_or(0),
                    pointer.element(cx).len,
                );
                new.clear(cx);
                point(cx, &new, &assignment.target, &assignment.bounds);
                let mut parts = vec![(pointer.place, new.place.clone(), new.size())];
                if let (Length::Deferred(to), Length::Deferred(from)) = (pointer.len, new.len) {
                    parts.push((to, from, 8));
                }
                for (to, from, size) in parts {
                    let room = journal.record(cx, to, Expr::size(size));
                    cx.ir.copy(room, from, Expr::size(size));
                }
            });
            journal.play(cx, |cx, to, from, bytes| cx.ir.copy(to, from, bytes));
        }
        StmtKind::Call(tree::Call { callee: Callee::Direct(procedure), interface, args })
            if let [Some(target), Some(value)] = args.iter().map(tree::Arg::expr).collect::<Vec<_>>()[..]
                && let (Some(target_type), Some(value_type)) = (constant_element(target), constant_element(value))
                && (program[*interface].is_elemental || target.is_scalar() && value.is_scalar()) =>
        {
            journal.record_values(cx, space, target, value, Some(&value_type));
            journal.play(cx, |cx, to, from, _| {
                let views = [View::scalar(target_type, to), View::scalar(value_type, from)];
                call::with_views(cx, *procedure, &views);
                derived::destroy(cx, &views[1], &Finalize::NO);
            });
        }
        _ => cx.unsupported(stmt.span, "a FORALL in which this kind of assignment may read what it defines"),
    }
}
