//! LEN parameters. They are stored in an object before it is initialised, and initialising it reads them back.

use oxfort_ir::{Expr, Order, Stmt};
use oxfort_sema::tree::{self, CharLen, Component, ComponentRole, Object, Part};

use super::table::Table;
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::holder::Holder;
use crate::procedure::{declared_dims, declared_element};
use crate::value::Value;
use crate::view::View;
use crate::{expr, memory};

fn parameter(cx: &mut Cx, structure: &View, component: &Component) -> View {
    designator::component(cx, structure, component).view(cx)
}

/// Gives each element of new storage these values of its LEN parameters.
pub fn set_lengths(cx: &mut Cx, view: &View, values: Vec<Expr>) {
    if values.is_empty() {
        return;
    }
    let values: Vec<_> = values.into_iter().map(|value| cx.ir.fix(value)).collect();
    let components = cx.program.length_parameters(view.ty());
    cx.for_each(&view.extents(), Order::Sequential, |cx, indices| {
        for (component, value) in components.into_iter().zip(values) {
            let target = parameter(cx, &view.at(indices), component);
            let value = value.convert(target.load().ty());
            cx.ir.store(target.place(), value);
        }
    });
}

/// Gives new storage the LEN parameters of its declaration.
pub fn set_declared_lengths(cx: &mut Cx, view: &View, object: &Object) {
    let value = |length: &CharLen| match length {
        CharLen::Expr(value) => expr::index(cx, value),
        other => Expr::i64(other.constant().unwrap_or_default()),
    };
    let values = object.lengths.iter().map(value).collect();
    set_lengths(cx, view, values);
}

/// Initialises new storage that has the LEN parameters of `model`.
pub fn initialize_like(cx: &mut Cx, view: &View, model: &Value) {
    let components = cx.program.length_parameters(view.ty());
    let has_elements = || Expr::i64(0).lt(crate::view::product(model.extents().to_vec()));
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

/// Ends the program if `array` is the LEN parameter of an array of structures that has no element to hold it.
pub fn require_stored_length(cx: &mut Cx, array: &tree::Expr, extents: &[Expr]) {
    let last = array.as_designator().and_then(|designator| designator.parts.last());
    if matches!(last, Some(Part::Component(component)) if cx.program[*component].is_parameter()) {
        cx.when(crate::view::product(extents.to_vec()).lt(Expr::i64(1)), |cx| {
            cx.fail("asking for a LEN parameter of an array of size zero is not supported yet", &[]);
        });
    }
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

/// Allocates a component if its size depends on the LEN parameters of its structure.
pub fn allocate_automatic(cx: &mut Cx, structure: &View, component: &Component, holder: &Holder) -> Option<View> {
    let ComponentRole::Automatic(object) = &component.role else { return None };
    bind_lengths(cx, structure);
    let (element, dims) = (declared_element(cx, object, None), declared_dims(cx, object));
    let storage = memory::allocate(cx, element, dims);
    holder.associate(cx, &storage);
    Some(storage)
}
