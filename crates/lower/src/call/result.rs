//! The caller's side of function results.

use oxfort_ir::{Expr, Place, Returned};
use oxfort_sema::tree::{self, CharLen, EachExpr, Interface, Object, Program, Storage, SymbolId, Visitor};

use super::abi::{self, Returning};
use super::argument::{Arguments, as_received};
use super::{Destination, Kept, emit};
use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::descriptor::Descriptor;
use crate::designator::Entity;
use crate::element::{Element, number_type};
use crate::holder::{Holder, Length};
use crate::view::{Dim, View};
use crate::{memory, procedure};

/// Makes the call. The result is finalised and released at the end of the block, unless it is `kept`.
pub(super) fn call_function(
    cx: &mut Cx,
    destination: &Destination,
    arguments: Arguments,
    kept: Option<Kept>,
) -> Entity {
    let object = cx.program.object(arguments.interface.result.expect("a function has a result"));
    let (element, dims) = characteristics(cx, &arguments);
    let returning = abi::returning(cx.program, arguments.interface);
    let returned = |place: Place| match &returning {
        Returning::Value(ty) => Returned::Value(*ty, place),
        Returning::Record(record) => Returned::Record(record.clone(), place),
        _ => Returned::Nothing,
    };
    let is_hidden = returning == Returning::Hidden;
    if object.is_indirect() {
        let holder = Holder::temporary(cx, object, object.rank(), element.len);
        let mut hidden = Vec::new();
        if is_hidden {
            holder.clear(cx);
            hidden.push(holder.place.clone().address());
            hidden.extend(match &holder.len {
                Length::None | Length::Parameters(_) => None,
                Length::Fixed(len) => Some(len.clone()),
                Length::Deferred(len) => Some(len.clone().address()),
            });
        }
        emit(cx, destination, arguments, hidden, returned(holder.place.clone()));
        match kept {
            _ if !holder.is_allocatable => {}
            Some(kept) => kept.adopt(cx, &holder),
            None => cx.defer(|cx| holder.deallocate(cx)),
        }
        return Entity::Holder(holder);
    }
    let view = storage(cx, element, dims, kept.is_some());
    let mut hidden = Vec::new();
    if is_hidden {
        hidden.push(if view.rank() == 0 { view.address() } else { Descriptor::of(&mut cx.ir, &view).0.address() });
        hidden.extend(view.element.len.clone());
    }
    emit(cx, destination, arguments, hidden, returned(view.place()));
    if let Some(kept) = kept {
        let holder = Holder::allocatable(cx, object.ty, view.rank());
        holder.associate(cx, &view);
        kept.adopt(cx, &holder);
    } else {
        cx.defer(|cx| derived::destroy(cx, &view, &Finalize::YES));
    }
    match number_type(object.ty) {
        Some(_) if view.rank() == 0 => Entity::Number(object.ty, view.load()),
        _ => Entity::View(view),
    }
}

/// Room for a result that is neither a pointer nor allocatable.
fn storage(cx: &mut Cx, element: Element, dims: Vec<Dim>, is_on_heap: bool) -> View {
    let dims: Vec<_> = dims.into_iter().map(|dim| Dim::of_extent(dim.extent)).collect();
    if is_on_heap {
        return memory::allocate(cx, element, dims);
    }
    if dims.is_empty() {
        return memory::temporary(cx, &element, &[]);
    }
    let place = memory::buffer(cx, memory::requested_bytes(cx, &element, &dims));
    derived::lengths::own_model(cx, View::contiguous(element, place, dims))
}

/// Has a function of explicit shape put its numbers straight into `target`.
pub(super) fn call_into(cx: &mut Cx, destination: &Destination, arguments: Arguments, target: &View) {
    let hidden = vec![Descriptor::of(&mut cx.ir, &target.clone().rebased()).0.address()];
    emit(cx, destination, arguments, hidden, Returned::Nothing);
}

/// The result's length and explicit bounds, which are evaluated with the dummies bound to the actual arguments.
pub(super) fn characteristics(cx: &mut Cx, arguments: &Arguments) -> (Element, Vec<Dim>) {
    let (program, interface) = (cx.program, arguments.interface);
    let result = interface.result.expect("a function has a result");
    let object = program.object(result);
    let mut needed = Vec::new();
    list_dummies(program, interface, object, &mut needed);
    // A dummy function of assumed length has the length that was passed with it.
    let assumed = match (&object.len, cx.bindings.get(&result)) {
        (Some(CharLen::Assumed), Some(binding)) => {
            Some(binding.entity.clone().view(cx)).map(|text: View| text.length())
        }
        _ => None,
    };
    cx.shadowing(&needed, |cx| {
        for &dummy in &needed {
            let position = interface.dummies.iter().position(|&other| other == Some(dummy));
            if let Some(passed) = position.and_then(|position| arguments.passed.get(position)?.as_ref()) {
                let received = as_received(cx, program.object(dummy), passed);
                procedure::bind_dummy(cx, dummy, received);
            } else if position.is_none() {
                // Only the bounds and length of a local variable can be asked for.
                let local = program.object(dummy);
                let (element, dims) = declared(cx, local, None);
                let address = element.model().unwrap_or(Expr::null());
                cx.bind(dummy, Entity::View(View::contiguous(element, address.deref(), dims)));
            }
        }
        declared(cx, object, assumed)
    })
}

fn declared(cx: &mut Cx, object: &Object, assumed: Option<Expr>) -> (Element, Vec<Dim>) {
    let (element, lengths) =
        (procedure::declared_element(cx, object, assumed), derived::lengths::declared_lengths(cx, object));
    (derived::lengths::modelled(cx, element, lengths), procedure::declared_dims(cx, object))
}

/// Appends the dummies and locals that the declaration of `object` depends on, each after those that it depends on itself.
fn list_dummies(program: &Program, interface: &Interface, object: &Object, needed: &mut Vec<SymbolId>) {
    let mut named = Vec::new();
    EachExpr(|part: &tree::Expr| named.extend(part.base_symbol())).exprs(object.specification_exprs());
    for symbol in named {
        let is_local = program[symbol].variable().is_some_and(|it| matches!(it.storage, Storage::Local))
            && interface.result.is_some_and(|result| program[result].scope == program[symbol].scope);
        if (is_local || interface.dummies.contains(&Some(symbol))) && !needed.contains(&symbol) {
            list_dummies(program, interface, program.object(symbol), needed);
            needed.push(symbol);
        }
    }
}
