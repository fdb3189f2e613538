//! LEN parameters. They are stored in an object before it is initialised, and initialising it reads them back.

use oxfort_ir::{Expr, Order};
use oxfort_sema::tree::{CharLen, Component, ComponentRole, Object};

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
    if !components.is_empty() {
        cx.when(Expr::i64(0).lt(crate::view::product(model.extents().to_vec())), |cx| {
            let first = model.at(cx, &vec![Expr::i64(0); model.extents().len()]);
            let values = components.iter().map(|component| parameter(cx, first.view(), component).load()).collect();
            set_lengths(cx, view, values);
        });
    }
    super::initialize(cx, view);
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
