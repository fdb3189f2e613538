//! The life of derived-type objects: initialisation, deep copy, finalisation and release.
//!
//! Each type gets routines for these, generated as IR in every file that needs them.

mod assignment;
mod destruction;
pub mod lengths;
pub mod table;

use oxfort_ir::{self as ir, Expr, Function, Linkage, Order, Param, Place, Returned};
use oxfort_sema::tree::{Component, DerivedId, Program, Traits, Type};

pub use self::assignment::{assign_components, has_defined_assignment};
pub use self::destruction::{Finalize, destroy, may_finalize, needs_destruction};
pub use self::lengths::{initialize_like, set_declared_lengths, set_lengths};
use self::table::{Routine, Table};
use crate::call::direct;
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::view::View;
use crate::{assign, constructor, expr, memory};

pub fn needs_initialization(program: &Program, ty: Type) -> bool {
    ty.is_polymorphic() || program.traits(ty).intersects(Traits::INITIALIZED | Traits::ALLOCATABLE | Traits::LENGTHS)
}

/// Gives new storage its default initialisation, with allocatable components unallocated.
pub fn initialize(cx: &mut Cx, view: &View) {
    if needs_initialization(cx.program, view.ty()) {
        call_for_each(cx, view, Routine::Initialize, None);
    }
}

/// Turns a copy of an object's bytes into a copy of its value, by copying what its allocatable components hold.
pub fn duplicate(cx: &mut Cx, view: &View) {
    if view.ty().is_polymorphic() || cx.program.traits(view.ty()).contains(Traits::ALLOCATABLE) {
        call_for_each(cx, view, Routine::Duplicate, None);
    }
}

/// Calls the dynamic type's routine, if it has one, with the address of each element.
fn call_for_each(cx: &mut Cx, view: &View, routine: Routine, extra: Option<Expr>) {
    let (callee, exists) = match (&view.element.table, view.ty().derived()) {
        (Some(table), _) => {
            let callee = cx.ir.fix(Table(table.clone()).routine(routine));
            (callee.clone(), !callee.is_null())
        }
        (None, Some(id)) => match routine_of(cx, id, routine) {
            Some(symbol) => (Expr::Symbol(symbol), Expr::bool(true)),
            None => return,
        },
        (None, None) => return,
    };
    cx.when(exists, |cx| {
        cx.for_each(&view.extents(), Order::Sequential, |cx, indices| {
            let args = std::iter::once(view.at(indices).address()).chain(extra).collect();
            direct::at(&mut cx.ir, callee, args);
        });
    });
}

/// A type's routine, unless it would do nothing.
fn routine_of(cx: &mut Cx, id: DerivedId, routine: Routine) -> Option<ir::Symbol> {
    let (program, ty) = (cx.program, Type::Derived(id));
    match routine {
        Routine::Initialize => needs_initialization(program, ty).then(|| {
            generate(cx, id, "initialize", |cx, object| {
                initialize_components(cx, id, object);
                Vec::new()
            })
        }),
        Routine::Duplicate => program.traits(ty).contains(Traits::ALLOCATABLE).then(|| {
            generate(cx, id, "duplicate", |cx, object| {
                duplicate_components(cx, id, object);
                Vec::new()
            })
        }),
        Routine::Destroy => needs_destruction(program, ty).then(|| destruction::scalar_routine(cx, id)),
        Routine::DestroyArray => destruction::array_routine(cx, id),
    }
}

/// Defines one of a type's routines, once. Its first parameter is an address; `body` gives any others.
fn generate(cx: &mut Cx, id: DerivedId, name: &str, body: impl FnOnce(&mut Cx, &View) -> Vec<Param>) -> ir::Symbol {
    let symbol: ir::Symbol = format!("{}.{name}", cx.program[id].link_name).into();
    if cx.generated.insert(symbol.clone()) {
        let object = reference(cx);
        let view = View::scalar(Element::of(cx.program, Type::Derived(id), None), Place::Var(object));
        let (body, others) = cx.capture(|cx| body(cx, &view));
        let params = std::iter::once(Param::Reference(object)).chain(others).collect();
        cx.ir.module.functions.push(Function::new(symbol.clone(), Linkage::Merged, params, Returned::Nothing, body));
    }
    symbol
}

/// A parameter for an object that a final subroutine or a defined assignment may also reach by a pointer.
fn reference(cx: &mut Cx) -> ir::VarId {
    let var = cx.ir.module.reference();
    cx.ir.module.vars[var].alias = ir::Alias::Target;
    var
}

fn initialize_components(cx: &mut Cx, id: DerivedId, object: &View) {
    for component in &cx.program[id].components {
        cx.nested(|cx| match (new_component(cx, object, component), &component.init) {
            (Entity::Holder(holder), Some(target)) => constructor::set_holder(cx, &holder, target),
            (Entity::Holder(holder), None) => holder.clear(cx),
            (entity, Some(value)) => {
                let (target, value) = (entity.view(cx), expr::value(cx, value));
                assign::construct(cx, &target, &value);
            }
            (entity, None) => {
                let view = entity.view(cx);
                initialize(cx, &view);
            }
        });
    }
}

/// A component of a structure that is being made, with its storage if LEN parameters size it.
pub fn new_component(cx: &mut Cx, structure: &View, component: &Component) -> Entity {
    let mut entity = designator::component(cx, structure, component);
    if let Entity::Holder(holder) = &entity {
        entity = lengths::size_component(cx, structure, component, holder).map_or(entity, Entity::View);
    }
    if let Entity::View(view) = &entity
        && cx.program.has_lengths(view.ty())
    {
        lengths::bind_lengths(cx, structure);
        set_declared_lengths(cx, view, &component.object);
    }
    entity
}

fn duplicate_components(cx: &mut Cx, id: DerivedId, object: &View) {
    for component in &cx.program[id].components {
        match designator::component(cx, object, component) {
            Entity::Holder(holder) if holder.is_allocatable => cx.when(holder.exists(), |cx| {
                let shared = holder.view(cx);
                let own = memory::allocate(cx, shared.element.clone(), shared.dims.clone());
                cx.ir.copy(own.place(), shared.place(), shared.bytes());
                cx.ir.store(holder.address_place(), own.address());
                duplicate(cx, &shared);
            }),
            Entity::View(view) => duplicate(cx, &view),
            _ => {}
        }
    }
}
