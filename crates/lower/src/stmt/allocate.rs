//! ALLOCATE and DEALLOCATE.

use oxfort_ir::{self as ir, Expr, VarId};
use oxfort_sema::tree::{self, Allocate, AllocateSource, Allocation, CharLen, Status, Type};

use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::Holder;
use crate::value::Value;
use crate::view::{Dim, View};
use crate::{assign, coarray, expr, memory, receiver, string};

/// The values of STAT= are gfortran's.
const ALLOCATION_FAILED: i32 = 5014;
const NOT_ALLOCATED: i32 = 1;

/// Where the errors of one statement go.
struct Outcome<'s> {
    status: &'s Status,
    /// Without STAT=, an error ends the program.
    code: Option<VarId>,
}

impl<'s> Outcome<'s> {
    fn new(cx: &mut Cx, status: &'s Status) -> Outcome<'s> {
        Outcome { status, code: status.stat.as_ref().map(|_| cx.ir.mutable(Expr::i32(0))) }
    }

    /// ERRMSG= gets gfortran's words, which programs compare with; `message` is for people.
    fn fail(&self, cx: &mut Cx, code: i32, errmsg: &str, message: &str, values: &[Expr]) {
        let Some(variable) = self.code else { return cx.fail(message, values) };
        cx.ir.store(variable, Expr::i32(code));
        if let Some(target) = &self.status.errmsg {
            let text = string::literal(cx, errmsg.as_bytes());
            receiver::assign(cx, target, &text);
        }
    }

    fn finish(self, cx: &mut Cx) {
        if let (Some(stat), Some(code)) = (&self.status.stat, self.code) {
            assign::number(cx, stat, cx.ir.get(code));
        }
    }
}

/// What SOURCE=, MOLD= or a type-spec gives to each object.
#[derive(Default)]
struct Model {
    element: Option<Element>,
    dims: Vec<Dim>,
    value: Option<Value>,
    mold: Option<Value>,
}

fn model(cx: &mut Cx, statement: &Allocate) -> Model {
    match &statement.source {
        AllocateSource::Declared | AllocateSource::Type { ty: Type::Character(_), len: None } => Model::default(),
        AllocateSource::Type { ty, len } => {
            let len = len.as_ref().map(|len| expr::index(cx, len).max(Expr::i64(0)));
            Model { element: Some(Element::of(cx.program, *ty, len).fixed(&mut cx.ir)), ..Model::default() }
        }
        AllocateSource::Mold(mold) if mold.ty.is_polymorphic() && mold.as_designator().is_some() => {
            let (table, view) = match designator::entity(cx, mold) {
                Entity::Holder(holder) => (Some(holder.dynamic_table(cx)), holder.view(cx)),
                entity => (None, entity.view(cx)),
            };
            let mold = Some(Value::load(view.clone()));
            let element = Element { table: table.or(view.element.table), ..view.element };
            Model { element: Some(element.fixed(&mut cx.ir)), dims: view.dims, value: None, mold }
        }
        AllocateSource::Source(source) | AllocateSource::Mold(source) => {
            let mut value = expr::value(cx, source).fixed(cx);
            let is_source = matches!(statement.source, AllocateSource::Source(_));
            if is_source && statement.items.len() > 1 && !source.is_scalar() {
                value = Value::load(memory::materialize(cx, &value));
            }
            let (element, dims) = (Some(value.element()), assign::dims_of(&value));
            let (value, mold) = if is_source { (Some(value), None) } else { (None, Some(value)) };
            Model { element, dims, value, mold }
        }
    }
}

pub fn allocate(cx: &mut Cx, statement: &Allocate) {
    let outcome = Outcome::new(cx, &statement.status);
    let model = model(cx, statement);
    for item in &statement.items {
        let no_error = outcome.code.map_or(Expr::bool(true), |code| cx.ir.get(code).equals(Expr::i32(0)));
        cx.when(no_error, |cx| allocate_one(cx, item, &model, &outcome));
    }
    outcome.finish(cx);
}

fn allocate_one(cx: &mut Cx, item: &Allocation, model: &Model, outcome: &Outcome) {
    let name = designator::name_of(cx, &item.object);
    let holder = designator::holder(cx, &item.object).pinned(cx);
    let element = match &model.element {
        Some(given) => assign::element_for(cx, &holder, given),
        None if holder.ty.is_polymorphic() => Element::of(cx.program, holder.ty, None),
        None => holder.element(cx),
    };
    let lengths: Vec<_> = item.lengths.iter().map(|length| expr::index(cx, length)).collect();
    let dim = |(lower, upper): &(_, _)| {
        let [lower, upper] = [lower, upper].map(|bound| expr::index(cx, bound));
        Dim::requested(&mut cx.ir, lower, upper)
    };
    let mut dims: Vec<_> = item.bounds.iter().map(dim).collect();
    if dims.is_empty() && holder.rank != Some(0) {
        dims = model.dims.clone();
    }
    let dims: Vec<_> = dims.iter().map(|dim| dim.fixed(&mut cx.ir)).collect();
    let cobounds = coarray::evaluate(cx, item.cobounds.iter().map(|(lower, upper)| [lower, upper]));
    if let Some(value) = &model.value {
        let extents: Vec<_> = dims.iter().map(|dim| dim.extent.clone()).collect();
        crate::checks::conformance(cx, &extents, value.extents());
    }
    let is_allocated = if holder.is_allocatable { holder.exists() } else { Expr::bool(false) };
    let refuse = |cx: &mut Cx| {
        let message = format!("'{name}' is already allocated");
        outcome.fail(cx, ALLOCATION_FAILED, "Attempt to allocate an allocated object", &message, &[]);
    };
    // Programs count on gfortran's padding of a string from SOURCE=.
    let is_strict = outcome.code.is_some() || cx.options.checks.bounds || !element.ty.is_character();
    let is_misfit = has_other_lengths(cx, item, model, &element, &lengths) & Expr::bool(is_strict);
    let misfit = |cx: &mut Cx| {
        let message = format!("'{name}' is declared with another length");
        outcome.fail(cx, ALLOCATION_FAILED, "A length parameter differs from the declared one", &message, &[]);
    };
    let refuse = |cx: &mut Cx| cx.if_else(is_misfit.clone(), misfit, refuse);
    cx.if_else(is_allocated | is_misfit.clone(), refuse, |cx| {
        let bytes = memory::requested_bytes(cx, &element, &dims);
        let bytes = cx.ir.fix(bytes);
        let address = cx.ir.call_value("oxf_allocate", vec![bytes.clone()], ir::Type::Ptr);
        let no_room = |cx: &mut Cx| {
            let message = format!("cannot allocate {{}} bytes for '{name}'");
            outcome.fail(cx, ALLOCATION_FAILED, "Allocation would exceed memory limit", &message, &[bytes]);
        };
        cx.if_else(address.clone().is_null(), no_room, |cx| {
            let storage = View::contiguous(element, memory::fresh(cx, address), dims);
            let storage = derived::lengths::own_model(cx, storage);
            match (&model.value, &model.mold) {
                (Some(value), _) => assign::construct(cx, &storage, value),
                (None, Some(mold)) => derived::initialize_like(cx, &storage, mold),
                (None, None) => {
                    derived::set_lengths(cx, &storage, lengths);
                    derived::initialize(cx, &storage);
                }
            }
            holder.associate(cx, &storage);
            coarray::store(cx, &holder, cobounds);
        });
    });
}

/// Whether a length parameter that is not deferred differs from the one that the statement gives (9.7.1.2).
fn has_other_lengths(cx: &mut Cx, item: &Allocation, model: &Model, element: &Element, given: &[Expr]) -> Expr {
    if let Some(wanted) = model.element.as_ref().filter(|it| it.ty.is_character() && element.ty.is_character()) {
        let (wanted, declared) = (wanted.length(), element.length());
        return if wanted == declared { Expr::bool(false) } else { cx.ir.fix(wanted.differs(declared)) };
    }
    let declared = cx.program.declaration(&item.object).map_or(&[][..], |object| &object.lengths);
    let mut differs = Expr::bool(false);
    for (position, _) in declared.iter().enumerate().filter(|(_, length)| **length != CharLen::Deferred) {
        let source = model.value.as_ref().or(model.mold.as_ref()).and_then(Value::view);
        let wanted = given.get(position).cloned().or_else(|| Some(derived::lengths::stored(cx, source?, position)));
        if let Some(wanted) = wanted {
            differs = differs | wanted.differs(derived::lengths::length_parameter(cx, &item.object, position));
        }
    }
    cx.ir.fix(differs)
}

pub fn deallocate(cx: &mut Cx, objects: &[tree::Expr], status: &Status) {
    let outcome = Outcome::new(cx, status);
    for object in objects {
        let name = designator::name_of(cx, object);
        let message = format!("'{name}' is not allocated");
        let holder = designator::holder(cx, object).pinned(cx);
        let refuse =
            |cx: &mut Cx| outcome.fail(cx, NOT_ALLOCATED, "Attempt to deallocate an unallocated object", &message, &[]);
        let release = |cx: &mut Cx| {
            let is_foreign = has_other_target(cx, &holder, status.stat.is_some() || cx.options.checks.pointer);
            let message = format!("the target of '{name}' is not a whole object that ALLOCATE made");
            let refuse = |cx: &mut Cx| outcome.fail(cx, NOT_ALLOCATED, "The target was not allocated", &message, &[]);
            cx.if_else(is_foreign, refuse, |cx| holder.release(cx, &Finalize::YES));
        };
        cx.if_else(holder.exists(), release, refuse);
    }
    outcome.finish(cx);
}

/// Whether a pointer's target is surely not one that may be deallocated (9.7.3.3). Blocks on the heap carry no mark.
fn has_other_target(cx: &mut Cx, holder: &Holder, is_thorough: bool) -> Expr {
    if holder.is_allocatable || cx.frame.region.is_some() {
        return Expr::bool(false);
    }
    let is_inside = if holder.rank == Some(0) { Expr::bool(false) } else { holder.descriptor().starts_inside() };
    if !is_thorough {
        return is_inside;
    }
    let is_declared = cx.ir.call_value("oxf_is_declared_storage", vec![holder.address()], ir::Type::I32);
    let view = holder.view(cx);
    let has_gaps = !view.is_contiguous() & view.bytes().gt(Expr::i64(0));
    is_inside | is_declared.differs(Expr::i32(0)) | has_gaps
}
