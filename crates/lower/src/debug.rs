//! Describes variables for debuggers.
//!
//! A description may depend on nothing but its object's address. A variable whose bounds or length live elsewhere gets
//! a *shadow*: a record of 8-byte words that only the debugger reads.

use oxfort_ir::debug::{Axis, Description, Encoding, Member, Quantity};
use oxfort_ir::{self as ir, Expr, Place};
use oxfort_sema::tree::{DerivedId, Designator, Object, Storage, SymbolId, Type};
use rustc_hash::FxHashMap;

use crate::context::Cx;
use crate::descriptor;
use crate::designator::{Entity, constant_dims};
use crate::holder::Length;
use crate::view::{Dim, View};

/// The position of each type that has been described.
#[derive(Default)]
pub struct Known {
    plain: FxHashMap<Description, u32>,
    derived: FxHashMap<DerivedId, u32>,
}

fn intern(cx: &mut Cx, description: Description) -> u32 {
    let types = &mut cx.ir.module.descriptions.types;
    *cx.described.plain.entry(description).or_insert_with_key(|description| {
        types.push(description.clone());
        types.len() as u32 - 1
    })
}

fn constant(value: &Expr) -> Option<Quantity> {
    value.as_int().map(|value| Quantity::Constant(value as i64))
}

/// One element of the declared type, unless a debugger cannot show it.
fn element(cx: &mut Cx, ty: Type, len: Option<i64>) -> Option<u32> {
    let size = cx.program.type_layout(ty).size;
    let basic = |class: &str, kind: u8, encoding| Description::Basic {
        name: format!("{class}({kind})").into(),
        encoding,
        size,
    };
    let description = match ty {
        Type::Integer(kind) => basic("integer", kind, Encoding::Signed),
        Type::Enum(_) => basic("integer", 4, Encoding::Signed),
        Type::Real(kind) => basic("real", kind, Encoding::Real),
        Type::Complex(kind) => basic("complex", kind, Encoding::Complex),
        Type::Logical(kind) => basic("logical", kind, Encoding::Logical),
        Type::Character(1) => Description::Text { data: None, length: Quantity::Constant(len?) },
        Type::Derived(id) | Type::Class(id) => return Some(structure(cx, id)),
        _ => return None,
    };
    Some(intern(cx, description))
}

fn structure(cx: &mut Cx, id: DerivedId) -> u32 {
    if let Some(&known) = cx.described.derived.get(&id) {
        return known;
    }
    // A component may point to this very type.
    let (derived, position) = (&cx.program[id], cx.ir.module.descriptions.types.len());
    cx.ir.module.descriptions.types.push(Description::Pointer(None));
    cx.described.derived.insert(id, position as u32);
    let members = derived.components.iter().filter_map(|component| {
        let length = component.len_offset.map(|at| Quantity::Stored(vec![at as i64 - component.offset as i64]));
        let ty = declared(cx, &component.object, length)?;
        Some(Member { name: component.name.as_str().into(), offset: component.offset, ty })
    });
    let (name, members) = (derived.name.as_str().into(), members.collect());
    cx.ir.module.descriptions.types[position] = Description::Structure { name, size: derived.layout.size, members };
    position as u32
}

/// An object that is a pointer, is allocatable or has a constant shape. `length` is where a deferred one is.
fn declared(cx: &mut Cx, object: &Object, length: Option<Quantity>) -> Option<u32> {
    let data = Some(Quantity::Stored(vec![0]));
    if let (Some(length), Type::Character(1), 0) = (length, object.ty, object.rank()) {
        return Some(intern(cx, Description::Text { data, length }));
    }
    let element = element(cx, object.ty, object.constant_len());
    let description = match (object.is_indirect(), object.rank()) {
        (false, _) => return constant_shape(cx, element?, &constant_dims(object)),
        _ if object.array == oxfort_sema::tree::ArraySpec::AssumedRank => return None,
        (true, 0) => Description::Pointer(element),
        (true, rank) => {
            Description::Array { element: element?, data, axes: (0..rank as u64).map(descriptor::axis).collect() }
        }
    };
    Some(intern(cx, description))
}

fn constant_shape(cx: &mut Cx, element: u32, dims: &[Dim]) -> Option<u32> {
    let axis = |dim: &Dim| {
        Some(Axis { lower: constant(&dim.lower)?, upper: Some(constant(&dim.upper())?), stride: Vec::new() })
    };
    let axes: Vec<_> = dims.iter().map(axis).collect::<Option<_>>()?;
    Some(if axes.is_empty() { element } else { intern(cx, Description::Array { element, data: None, axes }) })
}

/// The words of a shadow, as they are gathered.
#[derive(Default)]
struct Shadow(Vec<Expr>);

impl Shadow {
    /// Adds a word, and gives the way to it and then through `loads` more addresses.
    fn keep(&mut self, word: Expr, loads: usize) -> Quantity {
        self.0.push(word);
        Quantity::Stored(std::iter::once(8 * (self.0.len() as i64 - 1)).chain(vec![0; loads]).collect())
    }

    fn of_view(&mut self, cx: &mut Cx, view: &View) -> Option<Description> {
        let data = Some(self.keep(view.address(), 0));
        if view.rank() == 0 && view.ty() == Type::Character(1) {
            return Some(Description::Text { data, length: self.keep(view.length(), 0) });
        }
        let element = element(cx, view.ty(), view.element.len.as_ref().and_then(Expr::as_int).map(|len| len as i64))?;
        let axis = |(dim, stride): (&Dim, Expr)| Axis {
            lower: self.keep(dim.lower.clone(), 0),
            upper: (dim.extent.as_int() != Some(-1)).then(|| self.keep(dim.upper(), 0)),
            stride: vec![self.keep(stride, 0)],
        };
        let axes: Vec<_> = view.dims.iter().zip(view.strides()).map(axis).collect();
        Some(if axes.is_empty() {
            Description::Pointer(Some(element))
        } else {
            Description::Array { element, data, axes }
        })
    }
}

/// Describes the IR's own variable for `entity`, if that is enough. No code is emitted.
pub fn in_place(cx: &mut Cx, symbol: SymbolId, entity: &Entity) -> Option<()> {
    let object = cx.program.object(symbol);
    let place = match entity {
        _ if !cx.options.positions => return Some(()),
        Entity::Holder(holder) if !matches!(holder.len, Length::Deferred(_)) => holder.place.clone(),
        Entity::View(view) if view.rank() == 0 || object.array.constant_bounds().is_some() => view.place(),
        _ => return None,
    };
    let Place::Var(var) = place else { return None };
    let is_own = cx.ir.module.vars[var].name == cx.program[symbol].name.as_str();
    cx.ir.module.vars[var].description = Some(declared(cx, object, None).filter(|_| is_own)?);
    Some(())
}

/// Notes how the source spells the place that a designator leads to, unless its variable's name says so.
pub fn designator(cx: &mut Cx, designator: &Designator, entity: &Entity) {
    let places = match entity {
        Entity::View(view) => vec![view.place()],
        Entity::Holder(holder) => vec![holder.place.clone(), holder.place.clone().owned()],
        Entity::Number(..) => return,
    };
    let name = cx.program.designator_name(designator);
    let mut parts: Vec<_> = name.split('%').map(String::from).collect();
    // The subscripts in the IR are those of an associate name's selector.
    let variable = designator.symbol().and_then(|symbol| cx.program[symbol].variable());
    let is_associate = variable.is_some_and(|it| matches!(it.storage, Storage::Associate));
    let objects = parts.iter_mut().zip(cx.program.objects_along(designator)).skip(is_associate.into());
    if let Some((part, _)) = objects.filter(|(_, object)| object.rank() > 0).last() {
        part.push_str("()");
    }
    let line = cx.location(cx.span).line;
    for place in places {
        let (root, key) = ir::debug::designator_key(&cx.ir.module.vars, line, &place);
        if root != name.as_str() {
            cx.ir.module.descriptions.designators.entry(key).or_insert_with(|| parts.join("%").into());
        }
    }
}

/// Describes a variable that has just been given its meaning.
pub fn variable(cx: &mut Cx, symbol: SymbolId) {
    let binding = cx.bindings.get(&symbol).filter(|_| cx.options.positions && cx.frame.region.is_none());
    let Some(entity) = binding.map(|binding| binding.entity.clone()) else { return };
    if in_place(cx, symbol, &entity).is_some() {
        return;
    }
    let mut shadow = Shadow::default();
    let description = match &entity {
        Entity::View(view) => shadow.of_view(cx, view),
        Entity::Holder(holder)
            if let (Length::Deferred(len), Some(0), Type::Character(1)) = (&holder.len, holder.rank, holder.ty) =>
        {
            let data = Some(shadow.keep(holder.place.clone().address(), 1));
            Some(Description::Text { data, length: shadow.keep(len.clone().address(), 1) })
        }
        _ => None,
    };
    let Some(description) = description.map(|description| intern(cx, description)) else { return };
    let ty = ir::VarType::Bytes { size: 8 * shadow.0.len() as u64, align: 8 };
    let var = ir::Var::new(&cx.program[symbol].name, ty, ir::Storage::Automatic);
    let var = cx.ir.declare(ir::Var { description: Some(description), ..var });
    (0..).zip(shadow.0).for_each(|(number, word)| cx.ir.store(Place::Var(var).field(8 * number), word));
}
