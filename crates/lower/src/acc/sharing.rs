//! The `private`, `firstprivate` and `reduction` clauses.

use oxfort_ir::acc::{Private, Reduction, ReductionPart};
use oxfort_ir::{self as ir, Dimension, Expr, Place};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::acc::{Item, Sharing};
use oxfort_sema::tree::{
    self, BinaryOp, DoControl, EachExpr, EachStmt, Part, Program, ReduceOp, Stmt, StmtKind, SymbolId, Traits, Visitor,
};

use super::data::{Named, hull};
use crate::context::{Binding, Cx};
use crate::designator::{self, Entity};
use crate::element::number_type;
use crate::holder::{Holder, Length};
use crate::value::Value;
use crate::view::{View, distance};
use crate::{assign, derived, memory, procedure};

#[derive(Default)]
pub struct Copies {
    pub privates: Vec<Private>,
    pub reductions: Vec<Reduction>,
    /// The variables that a copy of their bytes would not make private. See [`with_deep_copies`].
    pub deep: Vec<(SymbolId, bool)>,
}

/// Whether the file has anything that may run in parallel.
pub fn has_regions(program: &Program, stdpar: bool) -> bool {
    let mut found = false;
    let mut search = EachStmt(|stmt: &Stmt| {
        found |= match &stmt.kind {
            StmtKind::Do(construct) => stdpar && matches!(construct.control, DoControl::Concurrent { .. }),
            kind => matches!(kind, StmtKind::Acc(_)),
        }
    });
    program.bodies.iter().for_each(|body| search.stmts(&body.stmts));
    found
}

/// A region copies scalars and descriptors without asking whether they are present, so an absent one gets storage.
pub fn stand_in_for_absent(cx: &mut Cx, symbol: SymbolId) {
    let Some(Binding { entity, present: Some(present) }) = cx.bindings.get(&symbol).filter(|_| cx.has_regions).cloned()
    else {
        return;
    };
    let (place, size) = match &entity {
        Entity::Holder(holder) if holder.rank.is_some() => (holder.place.clone(), holder.size()),
        Entity::View(view) if let (0, Some(ty)) = (view.rank(), number_type(view.ty())) => (view.place(), ty.size()),
        _ => return,
    };
    let spare: Place = cx.ir.bytes(size, 16).into();
    cx.when(!present.clone(), |cx| memory::fill(cx, spare.clone(), 0, Expr::size(size)));
    let var = procedure::variable(cx, symbol, ir::Storage::Reference);
    let var = cx.ir.module.vars.push(var);
    cx.ir.emit(ir::Stmt::Bind(var, present.clone().select(place.address(), spare.address())));
    let entity = match entity {
        Entity::Holder(holder) => Entity::Holder(Holder { place: var.into(), ..holder }),
        entity => Entity::View(View::scalar(entity.view(cx).element, var.into())),
    };
    cx.bindings.insert(symbol, Binding { entity, present: Some(present) });
}

/// A copy serves the places that are spelt like the clause's. So while `fill` runs, the way to the parent of each listed
/// component is evaluated once, here.
pub fn with_parents<'a>(cx: &mut Cx, items: impl Iterator<Item = &'a Item>, fill: impl FnOnce(&mut Cx)) {
    let outer = cx.frame.parents.len();
    for item in items {
        let tree::Designator { base, parts } = item.designator();
        let Some(last) = parts.iter().rposition(|part| matches!(part, Part::Component(_))) else { continue };
        let parent = tree::Designator { base: base.clone(), parts: parts[..last].to_vec() };
        if cx.frame.parents.iter().all(|(other, _)| *other != parent) {
            let view = designator::walk(cx, &parent).view(cx).pinned(&mut cx.ir);
            cx.frame.parents.push((parent, view));
        }
    }
    fill(cx);
    cx.frame.parents.truncate(outer);
}

pub fn copies(cx: &mut Cx, sharing: &Sharing, body: &[Stmt]) -> Copies {
    let mut copies = Copies::default();
    let privates = sharing.privates.iter().map(|item| (item, false));
    for (item, with_value) in privates.chain(sharing.firstprivates.iter().map(|item| (item, true))) {
        let ty = item.variable.ty;
        let traits = cx.program.traits(ty);
        let is_pointer = cx.program.is_pointer(&item.variable);
        if let Some(symbol) = item.variable.as_symbol().filter(|&symbol| has_other_name(cx, symbol, body)) {
            copies.deep.push((symbol, with_value));
        } else if is_pointer || !(ty.is_polymorphic() || traits.contains(Traits::ALLOCATABLE)) {
            let initialised = with_value || traits.intersects(Traits::INITIALIZED | Traits::POINTER);
            for private in private(cx, item, initialised, sharing, body) {
                match copies.privates.iter_mut().find(|other| other.place == private.place) {
                    Some(other) => widen(other, private),
                    None => copies.privates.push(private),
                }
            }
        } else if let Some(symbol) = item.variable.base_symbol().filter(|_| !has_component(&item.variable)) {
            copies.deep.push((symbol, with_value));
        } else {
            cx.unsupported(item.variable.span, "a private component that is polymorphic or has allocatable components");
        }
    }
    for (op, item) in &sharing.reductions {
        let named = Named::of(cx, item);
        let storage = storage(&named, item, false, sharing, body);
        let parts = reduction_parts(cx, operator(*op), &named, &[]);
        match copies.reductions.iter_mut().find(|other| other.storage.place == storage.place) {
            Some(other) => {
                widen(&mut other.storage, storage);
                other.parts.extend(parts);
            }
            None => copies.reductions.push(Reduction { storage, parts }),
        }
    }
    copies
}

/// Whether `body` reaches the storage of an associate name by another name too. That one stays shared, whereas a copy
/// of the bytes would serve both.
fn has_other_name(cx: &Cx, symbol: SymbolId, body: &[Stmt]) -> bool {
    if !matches!(cx.program[symbol].variable(), Some(tree::Variable { storage: tree::Storage::Associate, .. })) {
        return false;
    }
    let root = |symbol| match &cx.bindings.get(&symbol)?.entity {
        Entity::View(view) => view.at(&vec![Expr::i64(0); view.rank()]).place().root(),
        Entity::Holder(holder) => holder.place.root(),
        Entity::Number(..) => None,
    };
    let (own, mut found) = (root(symbol), false);
    let is_alias = |other: SymbolId| other != symbol && own.is_some() && root(other) == own;
    EachExpr(|expr: &tree::Expr| found = found || expr.base_symbol().is_some_and(is_alias)).stmts(body);
    found
}

fn has_component(variable: &tree::Expr) -> bool {
    variable.as_designator().is_some_and(|it| it.parts.iter().any(|part| matches!(part, Part::Component(_))))
}

/// Makes one copy serve two parts of an array.
fn widen(private: &mut Private, other: Private) {
    let end = (private.offset.clone() + private.bytes.clone()).max(other.offset.clone() + other.bytes);
    private.offset = private.offset.clone().min(other.offset);
    private.bytes = end - private.offset.clone();
    private.initialised |= other.initialised;
}

fn private(cx: &mut Cx, item: &Item, initialised: bool, sharing: &Sharing, body: &[Stmt]) -> Vec<Private> {
    let named = Named::of(cx, item);
    let is_whole = cx.program.declaration(&item.variable).is_some();
    let Some(holder) = named.holder.as_ref().filter(|_| is_whole) else {
        return vec![storage(&named, item, initialised, sharing, body)];
    };
    let mut privates = vec![Private {
        place: holder.place.clone(),
        offset: Expr::i64(0),
        bytes: Expr::size(holder.size()),
        owns: holder.is_allocatable.then(|| named.view.bytes()),
        initialised: initialised || !holder.is_allocatable,
    }];
    if let Length::Deferred(len) = &holder.len {
        privates.push(Private::scalar(len.clone(), ir::Type::I64));
    }
    privates
}

/// The data that an item names. Every reference to an array goes to the copy, so that of one element holds the whole
/// array, with its values, if the body names an element that no clause does.
fn storage(named: &Named, item: &Item, initialised: bool, sharing: &Sharing, body: &[Stmt]) -> Private {
    let is_element = named.whole.rank() > 0 && named.view.rank() == 0;
    let is_sized = named.whole.dims.last().is_none_or(|dim| dim.extent.as_int() != Some(-1));
    let takes_all = is_element && is_sized && names_other_elements(item, sharing, body);
    let view = if takes_all { &named.whole } else { &named.view };
    let place = named.whole.place();
    let (start, bytes) = hull(view);
    let guarded = |value: Expr| named.exists().select(value, Expr::i64(0));
    let offset = guarded(distance(&place, &view.place()) + start);
    let is_number = named.whole.rank() == 0 && number_type(view.ty()).is_some();
    let bytes = if is_number && named.holder.is_none() { bytes } else { guarded(bytes) };
    let offset = if named.whole.rank() == 0 { Expr::i64(0) } else { offset };
    Private { place, offset, bytes, owns: None, initialised: initialised || takes_all }
}

fn names_other_elements(item: &Item, sharing: &Sharing, body: &[Stmt]) -> bool {
    let Some(listed) = item.variable.as_designator() else { return false };
    let array = &listed.parts[..listed.parts.len() - 1];
    let mut found = false;
    EachExpr(|expr: &tree::Expr| {
        let overlaps =
            |it: &tree::Designator| it.base == listed.base && it.parts.iter().zip(array).all(|(a, b)| a == b);
        found |= expr.as_designator().is_some_and(overlaps) && !sharing.items().any(|item| item.variable == *expr);
    })
    .stmts(body);
    found
}

fn operator(op: ReduceOp) -> ir::ReduceOp {
    match op {
        ReduceOp::Operator(BinaryOp::Mul) => ir::ReduceOp::Mul,
        ReduceOp::Operator(BinaryOp::And) => ir::ReduceOp::And,
        ReduceOp::Operator(BinaryOp::Or) => ir::ReduceOp::Or,
        ReduceOp::Operator(BinaryOp::Eqv) => ir::ReduceOp::Eqv,
        ReduceOp::Operator(BinaryOp::Neqv) => ir::ReduceOp::BitXor,
        ReduceOp::Operator(_) => ir::ReduceOp::Add,
        ReduceOp::Intrinsic(Intrinsic::Max) => ir::ReduceOp::Max,
        ReduceOp::Intrinsic(Intrinsic::Min) => ir::ReduceOp::Min,
        ReduceOp::Intrinsic(Intrinsic::Iand) => ir::ReduceOp::BitAnd,
        ReduceOp::Intrinsic(Intrinsic::Ior) => ir::ReduceOp::BitOr,
        ReduceOp::Intrinsic(_) => ir::ReduceOp::BitXor,
    }
}

/// A part for each numeric or logical member that `path` leads to from the elements of a variable.
fn reduction_parts(cx: &mut Cx, op: ir::ReduceOp, named: &Named, path: &[&tree::Component]) -> Vec<ReductionPart> {
    let program = cx.program;
    let ty = path.last().map_or(named.view.ty(), |component| component.object.ty);
    let Some(ty) = number_type(ty) else {
        let members = ty.derived().into_iter().flat_map(|id| &program[id].components);
        return members.flat_map(|member| reduction_parts(cx, op, named, &[path, &[member]].concat())).collect();
    };
    let mut dimensions = Vec::new();
    let mut element = each_element(cx, &named.view, &mut dimensions);
    for component in path {
        let member = designator::component(cx, &element, component).view(cx);
        element = each_element(cx, &member, &mut dimensions);
    }
    if let Some(first) = dimensions.first_mut() {
        first.extent = named.exists().select(first.extent.clone(), Expr::i64(0));
    }
    vec![ReductionPart { op, ty, dimensions, element: element.place() }]
}

/// An element of `view`, in terms of new dimensions.
fn each_element(cx: &mut Cx, view: &View, dimensions: &mut Vec<Dimension>) -> View {
    let (own, indices) = assign::iteration_space(cx, &view.extents());
    dimensions.extend(own);
    view.at(&indices)
}

/// Runs `fill` with a copy of each variable, and of what its allocatable components hold, declared in the current block.
pub fn with_deep_copies(cx: &mut Cx, deep: &[(SymbolId, bool)], fill: impl FnOnce(&mut Cx)) {
    cx.shadowing(&Vec::from_iter(deep.iter().map(|it| it.0)), |cx| {
        for &(symbol, with_value) in deep {
            let Binding { entity, present } = designator::binding(cx, symbol);
            // Values come along with the shapes of the components, though the program has not asked for them.
            let mute = |cx: &mut Cx, is_on: bool| {
                if cx.options.watched && !with_value {
                    cx.ir.call("oxf_check_mute", vec![Expr::i32(is_on.into())]);
                }
            };
            mute(cx, true);
            let entity = deep_copy(cx, symbol, entity, present.clone().unwrap_or(Expr::bool(true)), with_value);
            mute(cx, false);
            cx.bindings.insert(symbol, Binding { entity, present });
        }
        fill(cx);
    });
}

fn deep_copy(cx: &mut Cx, symbol: SymbolId, original: Entity, present: Expr, with_value: bool) -> Entity {
    let Entity::Holder(outer) = original else {
        let outer = original.view(cx);
        let own = memory::temporary_like(cx, &outer);
        if with_value || own.rank() == 0 || !own.ty().is_intrinsic() {
            cx.when(present.clone(), |cx| assign::construct(cx, &own, &Value::load(outer)));
        }
        cx.defer(|cx| cx.when(present, |cx| derived::destroy(cx, &own, &derived::Finalize::NO)));
        return Entity::View(own);
    };
    let own = Holder::temporary(cx, cx.program.object(symbol), outer.rank.unwrap_or(0), outer.element(cx).len);
    own.clear(cx);
    cx.when(outer.exists(), |cx| {
        let view = outer.view(cx);
        let copy = assign::allocate_copy(cx, &own, &Value::load(view.clone()), view.dims);
        own.associate(cx, &copy);
    });
    cx.defer(|cx| cx.when(own.exists(), |cx| own.release(cx, &derived::Finalize::NO)));
    Entity::Holder(own)
}
