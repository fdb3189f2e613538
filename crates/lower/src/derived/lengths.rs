//! LEN parameters. They are stored in an object before it is initialised, and initialising it reads them back.
//!
//! An empty array has no element to hold them, so its address is that of a *model*: storage for one element, in which
//! only the parameters have values. An array value names its model in [`Element::model`].

use oxfort_ir::{self as ir, Expr, Order, Stmt};
use oxfort_sema::tree::{self, CharLen, Component, ComponentRole, Designator, Object, Part, SymbolId, Type};

use super::table::Table;
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::{Holder, Length};
use crate::procedure::{declared_dims, declared_element};
use crate::value::Value;
use crate::view::{Dim, Step, View, product};
use crate::{expr, memory};

/// Fills a model whose parameters are not known.
const UNKNOWN: i8 = i8::MIN;

fn parameter(cx: &mut Cx, structure: &View, component: &Component) -> View {
    designator::component(cx, structure, component).view(cx)
}

fn is_empty(view: &View) -> Expr {
    view.count().equals(Expr::i64(0))
}

/// A scalar with the LEN parameters of `view`.
pub fn model_of(view: &View) -> View {
    match view.element.model().filter(|_| view.rank() > 0) {
        Some(address) => View::scalar(view.element.clone(), address.deref()),
        None => View::scalar(view.element.clone(), view.place()),
    }
}

/// A whole object, as its own model unless it has one.
pub fn with_model(cx: &Cx, mut view: View) -> View {
    if view.element.model.is_none() && cx.program.has_lengths(view.ty()) {
        view.element.model = Some(view.address().into());
    }
    view
}

/// How many elements new storage needs room for.
pub fn stored_count(cx: &Cx, ty: Type, extents: impl IntoIterator<Item = Expr>) -> Expr {
    let count = product(extents);
    if cx.program.has_lengths(ty) { count.max(Expr::i64(1)) } else { count }
}

/// Makes new storage its own model. If it is empty, it takes the parameters from the model that it had.
pub fn own_model(cx: &mut Cx, mut storage: View) -> View {
    if !cx.program.has_lengths(storage.ty()) {
        return storage;
    }
    let given = storage.element.model.replace(storage.address().into()).map_or(Expr::null(), |given| *given);
    let (to, bytes) = (storage.place(), storage.element.size.clone());
    cx.when(is_empty(&storage), |cx| {
        let unknown = |cx: &mut Cx| memory::fill(cx, to.clone(), UNKNOWN.into(), bytes.clone());
        cx.if_else(given.clone().is_null(), unknown, |cx| cx.ir.copy(to.clone(), given.deref(), bytes.clone()));
    });
    storage
}

/// A type with these LEN parameters.
pub fn modelled(cx: &mut Cx, element: Element, values: Vec<Expr>) -> Element {
    if !cx.program.has_lengths(element.ty) {
        return element;
    }
    let model = memory::temporary(cx, &element, &[]);
    fill_model(cx, &model, values);
    model.element
}

/// An array of a type that SELECT TYPE has just shown to have LEN parameters. No model was kept for it.
pub fn revealed(cx: &mut Cx, mut array: View) -> View {
    let unknown = memory::temporary(cx, &array.element, &[Expr::i64(0)]).address();
    array.element.model = Some(cx.ir.fix(is_empty(&array).select(unknown, array.address())).into());
    array
}

fn store(cx: &mut Cx, structure: &View, values: Vec<Expr>) {
    for (component, value) in cx.program.length_parameters(structure.ty()).into_iter().zip(values) {
        let target = parameter(cx, structure, component);
        cx.ir.store(target.place(), value.convert(target.load().ty()));
    }
}

/// Stores the parameters of a model, and of the structures in it.
fn fill_model(cx: &mut Cx, model: &View, values: Vec<Expr>) {
    store(cx, model, values);
    let components = model.ty().derived().map_or(&[][..], |id| &cx.program[id].components);
    for component in components.iter().filter(|component| cx.program.holds_lengths(&component.object)) {
        bind_lengths(cx, model);
        let (part, values) = (parameter(cx, model, component), declared_lengths(cx, &component.object));
        fill_model(cx, &model_of(&part), values);
    }
}

/// Gives each element of new storage these values of its LEN parameters.
pub fn set_lengths(cx: &mut Cx, view: &View, values: Vec<Expr>) {
    if cx.program.has_lengths(view.ty()) {
        let values: Vec<_> = values.into_iter().map(|value| cx.ir.fix(value)).collect();
        cx.for_each(&view.extents(), Order::Sequential, |cx, indices| store(cx, &view.at(indices), values.clone()));
        cx.when(is_empty(view), |cx| fill_model(cx, &View::scalar(view.element.clone(), view.place()), values));
    }
}

/// The values that a declaration gives. One that is assumed or deferred is 0.
pub fn declared_lengths(cx: &mut Cx, object: &Object) -> Vec<Expr> {
    let value = |length: &CharLen| match length {
        CharLen::Expr(value) => expr::index(cx, value),
        other => Expr::i64(other.constant().unwrap_or_default()),
    };
    object.lengths.iter().map(value).collect()
}

/// Gives new storage the LEN parameters of its declaration.
pub fn set_declared_lengths(cx: &mut Cx, view: &View, object: &Object) {
    let values = declared_lengths(cx, object);
    set_lengths(cx, view, values);
}

/// Initialises new storage that has the LEN parameters of `model`.
pub fn initialize_like(cx: &mut Cx, view: &View, model: &Value) {
    let components = cx.program.length_parameters(view.ty());
    let has_elements = || Expr::i64(0).lt(product(model.extents().to_vec()));
    let first = |cx: &mut Cx| model.at(cx, &vec![Expr::i64(0); model.extents().len()]);
    let model_type = model.element().ty;
    let is_structure = model_type.is_polymorphic() || model_type.derived().is_some();
    if let Some(table) = view.element.table.clone().filter(|_| is_structure) {
        // Only the dynamic type knows where they are, so all the bytes are copied. Initialising replaces the rest.
        cx.when(Table(table).has_lengths() & has_elements(), |cx| {
            let from = first(cx).view().place();
            cx.for_each(&view.extents(), Order::Sequential, |cx, indices| {
                let target = view.at(indices);
                cx.ir.emit(Stmt::Copy { to: target.place(), from, bytes: target.bytes() });
            });
        });
    } else if !components.is_empty() {
        cx.when(has_elements(), |cx| {
            let first = first(cx);
            let values = components.iter().map(|component| parameter(cx, first.view(), component).load()).collect();
            set_lengths(cx, view, values);
        });
    }
    super::initialize(cx, view);
}

/// Evaluates the LEN parameters of a pointer or allocatable on entry to its scope, since it has them even with no data.
/// `assumed` is the address that [`pass_lengths`] gave.
pub fn enter(cx: &mut Cx, symbol: SymbolId, assumed: Option<Expr>) {
    let object = cx.program.object(symbol);
    if object.lengths.is_empty() || !object.is_indirect() {
        return;
    }
    let mut values = declared_lengths(cx, object);
    for (position, (value, length)) in (0..).zip(values.iter_mut().zip(&object.lengths)) {
        if let (CharLen::Assumed, Some(list)) = (length, assumed.clone().map(|it| it.convert(ir::Type::Ptr))) {
            *value = list.clone().is_null().select(Expr::i64(0), list.deref().field(8 * position).load(ir::Type::I64));
        }
        *value = cx.ir.fix(value.clone());
    }
    if let Some(Entity::Holder(holder)) = cx.bindings.get_mut(&symbol).map(|binding| &mut binding.entity) {
        holder.len = Length::Parameters(values);
    }
}

/// The hidden argument for a pointer or allocatable dummy with assumed LEN parameters: the address of their values.
pub fn pass_lengths(cx: &mut Cx, dummy: &Object, actual: &tree::Expr, holder: &Holder) -> Expr {
    let list: ir::Place = cx.ir.bytes(8 * dummy.lengths.len() as u64, 8).into();
    for (position, _) in dummy.lengths.iter().enumerate().filter(|(_, length)| **length == CharLen::Assumed) {
        let value = match actual.as_designator() {
            Some(_) => length_parameter(cx, actual, position),
            None => cx.choose(holder.exists(), |cx| stored(cx, &holder.view(cx), position), |_| Expr::i64(0)),
        };
        cx.ir.store(list.clone().field(8 * position as u64), value);
    }
    list.address().convert(ir::Type::I64)
}

/// The LEN parameter of a designator at a position, as an `I64`.
pub fn length_parameter(cx: &mut Cx, object: &tree::Expr, position: usize) -> Expr {
    let declared = cx.program.declaration(object).filter(|it| it.is_indirect());
    let is_given = |declared: &&Object| declared.lengths.get(position).is_some_and(|it| *it != CharLen::Deferred);
    let (Some(declared), Some(whole)) = (declared.filter(is_given), object.as_designator()) else {
        let view = designator::view(cx, object);
        return stored(cx, &view, position);
    };
    if let Some((Part::Component(_), parts)) = whole.parts.split_last() {
        let structure = designator::walk(cx, &Designator { base: whole.base.clone(), parts: parts.to_vec() }).view(cx);
        bind_lengths(cx, &structure);
    } else if let Length::Parameters(mut values) = designator::holder(cx, object).len {
        return values.swap_remove(position);
    }
    declared_lengths(cx, declared).swap_remove(position)
}

/// The LEN parameter at a position, as `view` holds it.
pub fn stored(cx: &mut Cx, view: &View, position: usize) -> Expr {
    let model = model_of(view);
    let value = parameter(cx, &model, cx.program.length_parameters(view.ty())[position]).load();
    cx.when(is_empty(view), |cx| {
        let unknown = Expr::int(value.ty(), i128::from_le_bytes([UNKNOWN.cast_unsigned(); 16]));
        let is_lost = model.address().is_null().select(Expr::bool(true), value.clone().equals(unknown));
        cx.when(is_lost, |cx| cx.fail("this array of size zero has not kept its LEN parameters", &[]));
    });
    value.convert(ir::Type::I64)
}

/// Lets the declarations of a structure's components see its LEN parameters.
pub fn bind_lengths(cx: &mut Cx, structure: &View) {
    let program = cx.program;
    let symbols =
        structure.ty().derived().and_then(|id| program[id].instance.as_ref()).map_or(&[][..], |it| &it.lengths);
    for (&symbol, component) in symbols.iter().zip(program.length_parameters(structure.ty())) {
        let entity = Entity::View(parameter(cx, structure, component));
        cx.bind(symbol, entity);
    }
}

/// Gives a new component what depends on the LEN parameters of its structure: its length, and storage unless it is a
/// pointer or allocatable.
pub fn size_component(cx: &mut Cx, structure: &View, component: &Component, holder: &Holder) -> Option<View> {
    let ComponentRole::Automatic(object) = &component.role else { return None };
    bind_lengths(cx, structure);
    let (element, dims) = (declared_element(cx, object, None), declared_dims(cx, object));
    if let Some(offset) = component.len_offset.filter(|_| object.is_indirect()) {
        cx.ir.store(structure.place().field(offset), element.length());
        return None;
    }
    let storage = memory::allocate(cx, element, dims);
    holder.associate(cx, &storage);
    Some(storage)
}

/// Where a component that LEN parameters size starts in each of an array of structures, and the bounds that it has.
pub fn across(cx: &mut Cx, structures: View, component: &Component) -> (View, Vec<Dim>) {
    bind_lengths(cx, &model_of(&structures));
    let (element, dims) = (declared_element(cx, component.declared(), None), declared_dims(cx, component.declared()));
    let mut starts = structures.part(Step::Owned(component.offset), element);
    let first = is_empty(&starts).select(Expr::null(), starts.address());
    starts.element.model = cx.program.has_lengths(starts.ty()).then(|| first.into());
    (starts, dims)
}
