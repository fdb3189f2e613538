//! Data directives, and the storage that the variables of a clause name.

use oxfort_ir::{self as ir, Block, Expr, Order};
use oxfort_sema::tree::acc::{Data, DataClause, DataItem, DataKind, Item, Modifiers};
use oxfort_sema::tree::{self, Designator, Part};

use super::queues;
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::holder::Holder;
use crate::stmt;
use crate::view::{Selector, View};

/// A variable in a clause. Nothing of it may be read unless `exists` holds.
pub struct Named {
    /// What it is a section or an element of, or else itself.
    pub whole: View,
    pub view: View,
    /// The pointer or allocatable that holds `whole`.
    pub holder: Option<Holder>,
    /// Whether `holder` can be read.
    pub is_reachable: Expr,
}

impl Named {
    pub fn new(cx: &mut Cx, designator: &Designator) -> Named {
        let (parts, subscripts) = match designator.parts.split_last() {
            Some((Part::Subscripts(subscripts), parts)) if !is_array(parts) => (parts, Some(subscripts)),
            _ => (&designator.parts[..], None),
        };
        let prefix = |cx: &mut Cx, count: usize| {
            designator::walk(cx, &Designator { base: designator.base.clone(), parts: parts[..count].to_vec() })
        };
        let mut is_reachable =
            designator.symbol().and_then(|symbol| designator::binding(cx, symbol).present).unwrap_or(Expr::bool(true));
        for count in (0..parts.len()).take_while(|&count| !is_array(&parts[..count])) {
            if let Entity::Holder(holder) = prefix(cx, count) {
                is_reachable = is_reachable.select(holder.exists(), Expr::bool(false));
            }
        }
        let entity = prefix(cx, parts.len());
        let holder = if let Entity::Holder(holder) = &entity { Some(holder.clone()) } else { None };
        let whole = entity.view(cx);
        let view = match subscripts {
            Some(subscripts) => {
                let selector = |(subscript, dim)| designator::unevaluated_selector(cx, subscript, dim);
                whole.select(subscripts.iter().zip(&whole.dims).map(selector).collect())
            }
            None => whole.clone(),
        };
        Named { whole, view, holder, is_reachable }
    }

    pub fn of(cx: &mut Cx, item: &Item) -> Named {
        Named::new(cx, item.designator())
    }

    pub fn exists(&self) -> Expr {
        let is_held = self.holder.as_ref().map_or(Expr::bool(true), Holder::exists);
        self.is_reachable.clone().select(is_held, Expr::bool(false))
    }
}

/// Whether the parts of a designator take a section.
fn is_array(parts: &[Part]) -> bool {
    let is_section = |list: &[tree::Subscript]| list.iter().any(|it| !matches!(it, tree::Subscript::Index(_)));
    parts.iter().any(|part| matches!(part, Part::Subscripts(list) if is_section(list)))
}

/// The bytes from the lowest address of a view to its highest: where they start, counted from its first element, and
/// how many they are.
pub fn hull(view: &View) -> (Expr, Expr) {
    if view.is_contiguous().as_int() == Some(1) {
        return (Expr::i64(0), view.bytes().max(Expr::i64(0)));
    }
    let (mut start, mut bytes) = (Expr::i64(0), view.element.size.clone());
    for (extent, stride) in view.extents().into_iter().zip(view.strides()) {
        let reach = (extent - Expr::i64(1)) * stride;
        start = start + reach.clone().min(Expr::i64(0));
        bytes = bytes + reach.unary(ir::Op::Abs);
    }
    let is_empty = view.count().le(Expr::i64(0));
    (is_empty.clone().select(Expr::i64(0), start), is_empty.select(Expr::i64(0), bytes))
}

/// An item for the storage of `view`.
pub fn covering(clause: ir::acc::DataClause, name: &str, exists: Expr, view: &View) -> ir::acc::DataItem {
    let (start, bytes) = hull(view);
    let place = if start.as_int() == Some(0) { view.place() } else { view.place().nth(start, Expr::i64(1)) };
    ir::acc::DataItem { clause, name: name.into(), exists, place, bytes, pointer: None }
}

fn clause(data: &DataItem) -> ir::acc::DataClause {
    use ir::acc::DataClause as Ir;
    let is_zeroed = data.modifiers.contains(Modifiers::ZERO);
    match data.clause {
        DataClause::Copy => Ir::Copy,
        DataClause::CopyIn => Ir::CopyIn,
        DataClause::CopyOut if is_zeroed => Ir::CopyOutZero,
        DataClause::CopyOut => Ir::CopyOut,
        DataClause::Create if is_zeroed => Ir::CreateZero,
        DataClause::Create | DataClause::DeviceResident => Ir::Create,
        DataClause::NoCreate => Ir::NoCreate,
        DataClause::Link => Ir::Link,
        DataClause::Present => Ir::Present,
        DataClause::DevicePtr => Ir::DevicePtr,
        DataClause::Attach => Ir::Attach,
        DataClause::Detach => Ir::Detach,
        DataClause::Delete => Ir::Delete,
        DataClause::UpdateSelf => Ir::UpdateSelf,
        DataClause::UpdateDevice => Ir::UpdateDevice,
        DataClause::UseDevice => Ir::UseDevice,
    }
}

pub fn pointer(holder: &Holder) -> ir::acc::Pointer {
    ir::acc::Pointer { place: holder.place.clone(), bytes: holder.size() }
}

pub fn item(named: &Named, clause: ir::acc::DataClause, name: &str) -> ir::acc::DataItem {
    let mut item = covering(clause, name, named.exists(), &named.view);
    let Some(holder) = &named.holder else { return item };
    if holder.rank.is_none() {
        // An assumed-rank dummy argument: its descriptor is the caller's, and is not attached.
        return ir::acc::DataItem { bytes: item.bytes * assumed_rank_count(holder), ..item };
    }
    item.pointer = Some(pointer(holder));
    if matches!(clause, ir::acc::DataClause::Attach | ir::acc::DataClause::Detach) {
        item.exists = named.is_reachable.clone();
        item.bytes = holder.exists().select(item.bytes, Expr::i64(0));
    }
    item
}

fn assumed_rank_count(holder: &Holder) -> Expr {
    let descriptor = holder.descriptor();
    crate::view::product(
        (0..tree::MAX_RANK as i64)
            .map(Expr::i64)
            .map(|number| number.clone().lt(descriptor.rank()).select(descriptor.dim(number).extent, Expr::i64(1))),
    )
}

pub fn items<'a>(cx: &mut Cx, list: impl IntoIterator<Item = &'a DataItem>) -> Vec<ir::acc::DataItem> {
    let mut items = Vec::new();
    for data in list {
        let named = Named::of(cx, &data.item);
        let updates = [
            (Modifiers::ALWAYS_IN, ir::acc::DataClause::UpdateDevice),
            (Modifiers::ALWAYS_OUT, ir::acc::DataClause::UpdateSelf),
        ];
        let always = updates.into_iter().filter(|(modifier, _)| data.modifiers.contains(*modifier));
        let clauses = std::iter::once(clause(data)).chain(always.map(|(_, update)| update));
        items.extend(clauses.map(|clause| item(&named, clause, &data.item.name)));
    }
    items
}

/// A directive with no clauses but its data.
pub fn plain(cx: &Cx, kind: ir::acc::DataKind, items: Vec<ir::acc::DataItem>, body: Block) -> ir::acc::Data {
    let (at, queueing) = (cx.location(cx.span), ir::acc::Queueing::default());
    ir::acc::Data { kind, at, condition: None, queueing, lenient: false, items, body }
}

pub fn emit(cx: &mut Cx, directive: ir::acc::Data) {
    cx.ir.emit(ir::Stmt::Data(Box::new(directive)));
}

/// The statements that `fill` emits in the region of these clauses.
pub fn with_visible<'a>(
    cx: &mut Cx,
    list: impl IntoIterator<Item = &'a DataItem>,
    fill: impl FnOnce(&mut Cx),
) -> Block {
    let outer = cx.frame.visible.len();
    cx.frame.visible.extend(list.into_iter().cloned());
    let body = cx.block(fill);
    cx.frame.visible.truncate(outer);
    body
}

pub fn directive(cx: &mut Cx, data: &Data) {
    let kind = match data.kind {
        DataKind::Structured => ir::acc::DataKind::Structured,
        DataKind::HostData => ir::acc::DataKind::HostData,
        DataKind::Enter => ir::acc::DataKind::Enter,
        DataKind::Exit => ir::acc::DataKind::Exit,
        DataKind::Update => ir::acc::DataKind::Update,
        DataKind::Wait => ir::acc::DataKind::Wait,
    };
    let condition = super::condition(cx, data.condition.as_ref());
    let queueing = queues::clauses(cx, &data.queueing, condition.as_ref());
    let model =
        ir::acc::Data { condition, queueing, lenient: data.lenient, ..plain(cx, kind, Vec::new(), Block::new()) };
    if data.kind == DataKind::Update {
        return update(cx, &data.items, model);
    }
    let items = items(cx, &data.items);
    let outer = cx.frame.default_present;
    cx.frame.default_present = data.default.map_or(outer, |default| default.present);
    let body = with_visible(cx, &data.items, |cx| {
        stmt::list(cx, &data.body);
        if data.kind == DataKind::Structured {
            stmt::mark_position(cx, data.end);
        }
    });
    cx.frame.default_present = outer;
    emit(cx, ir::acc::Data { items, body, ..model });
}

/// Only `update` takes sections with gaps (2.14.4), which it must leave alone: each piece gets a directive of its own.
fn update(cx: &mut Cx, list: &[DataItem], model: ir::acc::Data) {
    let (mut items, mut scattered) = (Vec::new(), Vec::new());
    for data in list {
        let named = Named::of(cx, &data.item);
        let is_dense = named.view.is_contiguous();
        let whole = item(&named, clause(data), &data.item.name);
        items.push(ir::acc::DataItem { exists: named.exists().select(is_dense.clone(), Expr::bool(false)), ..whole });
        if is_dense.as_int() != Some(1) {
            scattered.push((named.exists().select(!is_dense, Expr::bool(false)), data, named.view));
        }
    }
    emit(cx, ir::acc::Data { items, ..model.clone() });
    for (is_scattered, data, view) in scattered {
        cx.when(is_scattered, |cx| {
            each_piece(cx, &view, |cx, piece| {
                let items = vec![covering(clause(data), &data.item.name, Expr::bool(true), &piece)];
                let queueing = ir::acc::Queueing { wait: None, ..model.queueing.clone() };
                emit(cx, ir::acc::Data { items, queueing, ..model.clone() });
            })
        });
    }
}

/// Loops over the columns of an array, or over its elements unless the columns are known to have no gaps.
fn each_piece(cx: &mut Cx, view: &View, fill: impl FnOnce(&mut Cx, View)) {
    let whole_dims = usize::from(view.strides()[0] == view.element.size);
    cx.for_each(&view.extents()[whole_dims..], Order::Sequential, |cx, indices| {
        let index = |(index, dim): (&Expr, &crate::view::Dim)| Selector::Index(index.clone() + dim.lower.clone());
        let picks = indices.iter().zip(&view.dims[whole_dims..]).map(index);
        fill(cx, view.select((0..whole_dims).map(|_| Selector::All).chain(picks).collect()));
    });
}
