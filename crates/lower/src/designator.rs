//! Variables and their parts.

use oxfort_ir::{Expr, Subscript};
use oxfort_sema::tree::{self, Base, CharLen, Component, Designator, ExprKind, Object, Part, SymbolId, Type};

use crate::context::{Binding, Cx};
use crate::derived::{lengths, table};
use crate::element::Element;
use crate::holder::{Holder, Length};
use crate::value::{Scalar, Value};
use crate::view::{Dim, Selector, Step, View, span};
use crate::{call, checks, expr, memory, statics};

/// What a name, a designator or a function reference stands for.
#[derive(Clone, Debug)]
pub enum Entity {
    /// A value with no storage, such as a FORALL index or a dummy procedure.
    Number(Type, Expr),
    View(View),
    Holder(Holder),
}

impl Entity {
    /// The data, in memory.
    pub fn view(self, cx: &mut Cx) -> View {
        match self {
            Entity::Number(ty, value) => memory::spill(cx, Scalar::Number(ty, value)),
            Entity::View(view) => lengths::with_model(cx, view),
            Entity::Holder(holder) => holder.view(cx),
        }
    }

    pub fn value(self, cx: &mut Cx) -> Value {
        match self {
            Entity::Number(ty, value) => Scalar::Number(ty, value).into(),
            Entity::Holder(holder) if holder.ty.is_procedure() => Scalar::Number(holder.ty, holder.address()).into(),
            stored => Value::load(stored.view(cx)),
        }
    }
}

/// What a variable or a named constant stands for here.
pub fn binding(cx: &mut Cx, symbol: SymbolId) -> Binding {
    if statics::is_late(cx, symbol) {
        cx.frame.late.insert(symbol);
    }
    if !cx.bindings.contains_key(&symbol) {
        let entity = statics::entity(cx, symbol);
        crate::debug::in_place(cx, symbol, &entity);
        cx.bind(symbol, entity);
    }
    cx.bindings[&symbol].clone()
}

/// What any expression stands for. One that is neither a designator nor a pointer is put into memory if need be.
pub fn entity(cx: &mut Cx, expr: &tree::Expr) -> Entity {
    match &expr.kind {
        ExprKind::Designator(designator) => walk(cx, designator),
        ExprKind::Call(reference) if cx.program.declaration(expr).is_some_and(Object::is_indirect) => {
            call::function(cx, reference)
        }
        _ => match expr::value(cx, expr) {
            Value::Scalar(Scalar::Number(ty, value)) => Entity::Number(ty, value),
            value => Entity::View(memory::materialize(cx, &value)),
        },
    }
}

/// The storage of a variable, which may have a vector subscript; or of the value of any other expression.
pub fn view(cx: &mut Cx, expr: &tree::Expr) -> View {
    existing(cx, expr).view(cx)
}

/// Like [`entity`], where the data is about to be used.
pub fn existing(cx: &mut Cx, expr: &tree::Expr) -> Entity {
    let entity = entity(cx, expr);
    checks::existence(cx, &entity, name_of(cx, expr));
    entity
}

/// The name that a message calls an object by.
pub fn name_of<'p>(cx: &Cx<'p>, object: &tree::Expr) -> &'p str {
    match object.as_designator().and_then(|designator| designator.parts.last()) {
        Some(Part::Component(component)) => &cx.program[*component].name,
        _ => object.base_symbol().map_or("the function's result", |symbol| &cx.program[symbol].name),
    }
}

/// The pointer, allocatable or assumed-rank dummy argument that `expr` is known to be.
pub fn holder(cx: &mut Cx, expr: &tree::Expr) -> Holder {
    match entity(cx, expr) {
        Entity::Holder(holder) => holder,
        _ => unreachable!("the expression is a pointer or allocatable"),
    }
}

/// Whether an optional dummy argument is present, if `expr` is one or is a section of one.
pub fn presence(cx: &mut Cx, expr: &tree::Expr) -> Option<Expr> {
    binding(cx, expr.base_symbol()?).present
}

/// An actual argument for an optional dummy argument that is neither a pointer nor allocatable, and whether it is
/// present, unless it always is (15.5.2.13). The view is safe to use either way.
pub fn optional(cx: &mut Cx, expr: &tree::Expr) -> (View, Option<Expr>) {
    let present = expr.as_symbol().and_then(|symbol| binding(cx, symbol).present);
    let entity = entity(cx, expr);
    let exists = match (&entity, present) {
        (Entity::Holder(holder), Some(present)) => present.select(holder.exists(), Expr::bool(false)),
        (Entity::Holder(holder), None) => holder.exists(),
        (_, Some(present)) => present,
        (_, None) => return (entity.view(cx), None),
    };
    let exists = cx.ir.fix(exists);
    let view = entity.view(cx);
    let absent = table::stand_in(cx, view.ty());
    (view.guarded(&exists, &absent).pinned(&mut cx.ir), Some(exists))
}

/// The table of an expression's dynamic type. It is null for a `class(*)` pointer or allocatable with no data.
pub fn dynamic_table(cx: &mut Cx, expr: &tree::Expr) -> Expr {
    if !expr.ty.is_polymorphic() {
        return table::of_type(cx, expr.ty);
    }
    match entity(cx, expr) {
        Entity::Holder(holder) => holder.dynamic_table(cx),
        entity => {
            let element = entity.view(cx).element;
            table::of_element(cx, &element)
        }
    }
}

/// The constant bounds of a component or a static object.
pub fn constant_dims(object: &Object) -> Vec<Dim> {
    let bounds = object.array.constant_bounds().unwrap_or_default();
    bounds.into_iter().map(|(lower, upper)| Dim::between(Expr::i64(lower), Expr::i64(upper))).collect()
}

/// The type of an object whose length is constant.
pub fn constant_element(cx: &Cx, object: &Object) -> Element {
    Element::of(cx.program, object.ty, object.constant_len().map(Expr::i64))
}

/// A component of a structure. Of an array, the component must be a scalar and not a pointer or allocatable.
pub fn component(cx: &Cx, structure: &View, component: &Component) -> Entity {
    let object = &component.object;
    if structure.rank() > 0 {
        let model = structure.element.model().filter(|_| cx.program.has_lengths(object.ty));
        let model =
            model.map(|model| model.clone().is_null().select(Expr::null(), model.offset(Expr::size(component.offset))));
        let element = Element { model: model.map(Box::new), ..constant_element(cx, object) };
        return Entity::View(structure.clone().part(Step::Field(component.offset), element));
    }
    let place = structure.place().field(component.offset);
    if !object.is_indirect() {
        return Entity::View(View::contiguous(constant_element(cx, object), place, constant_dims(object)));
    }
    let len = match (component.len_offset, object.constant_len()) {
        (Some(offset), _)
            if matches!(component.declared().len, Some(CharLen::Expr(_))) && component.declared().is_indirect() =>
        {
            Length::Fixed(structure.place().field(offset).load(oxfort_ir::Type::I64))
        }
        (Some(offset), _) => Length::Deferred(structure.place().field(offset)),
        (None, Some(len)) => Length::Fixed(Expr::i64(len)),
        (None, None) => Length::None,
    };
    Entity::Holder(Holder::new(object, place, len))
}

pub fn walk(cx: &mut Cx, designator: &Designator) -> Entity {
    let entity = follow_parts(cx, designator);
    if cx.options.watched {
        crate::debug::designator(cx, designator, &entity);
    }
    entity
}

fn follow_parts(cx: &mut Cx, designator: &Designator) -> Entity {
    let program = cx.program;
    let (mut entity, mut name) = match &designator.base {
        Base::Symbol(symbol) => (binding(cx, *symbol).entity, program[*symbol].name.as_str()),
        Base::Value(value) => (entity(cx, value), "a constant"),
    };
    let mut parts = designator.parts.iter();
    let leads_here = |(parent, _): &&(Designator, View)| {
        parent.base == designator.base
            && designator.parts.len() > parent.parts.len()
            && designator.parts.starts_with(&parent.parts)
    };
    if let Some((parent, view)) =
        cx.frame.parents.iter().filter(leads_here).max_by_key(|(parent, _)| parent.parts.len())
    {
        (entity, parts) = (Entity::View(view.clone()), designator.parts[parent.parts.len()..].iter());
    }
    while let Some(part) = parts.next() {
        checks::existence(cx, &entity, name);
        let view = entity.view(cx);
        entity = Entity::View(match part {
            Part::Component(reference) => {
                let declared = &program[*reference];
                name = &declared.name;
                if view.rank() == 0 {
                    entity = component(cx, &view, declared);
                    if cx.options.watched && matches!(entity, Entity::Holder(_)) {
                        let parts = designator.parts[..designator.parts.len() - parts.len()].to_vec();
                        crate::debug::designator(cx, &Designator { base: designator.base.clone(), parts }, &entity);
                    }
                    continue;
                }
                let (starts, dims) = match declared.object.is_indirect() {
                    true => lengths::across(cx, view, declared),
                    false => (component(cx, &view, declared).view(cx), constant_dims(&declared.object)),
                };
                if dims.is_empty() {
                    starts
                } else {
                    let Some(Part::Subscripts(subscripts)) = parts.next() else { unreachable!("one part has a rank") };
                    component_element(cx, starts, dims, subscripts)
                }
            }
            Part::Subscripts(subscripts) => {
                let selectors: Vec<_> =
                    subscripts.iter().zip(&view.dims).map(|(s, dim)| selector(cx, s, dim)).collect();
                checks::subscripts(cx, &selectors, &view.dims, name);
                view.select(selectors)
            }
            Part::Substring { start, end } => {
                let start = start.as_ref().map_or(Expr::i64(1), |start| expr::index(cx, start));
                let end = end.as_ref().map_or(view.length(), |end| expr::index(cx, end));
                let len = cx.ir.fix(span(start.clone(), end.clone()));
                checks::substring(cx, &view, &start, &end, name);
                view.substring(start, len)
            }
            Part::Real | Part::Imaginary => {
                let ty = Type::Real(view.ty().kind().expect("the type is complex"));
                let offset = if *part == Part::Real { 0 } else { program.type_layout(ty).size };
                view.part(Step::Field(offset), Element::number(ty))
            }
        });
    }
    entity
}

/// `array(:)%component(subscripts)`, given the start of the component in each element.
fn component_element(cx: &mut Cx, starts: View, dims: Vec<Dim>, subscripts: &[tree::Subscript]) -> View {
    let mut stride = starts.element.size.clone();
    let mut steps = Vec::new();
    for (subscript, dim) in subscripts.iter().zip(dims) {
        let tree::Subscript::Index(index) = subscript else { unreachable!("one part has a rank") };
        steps.push(Subscript { index: expr::index(cx, index), lower: dim.lower, stride: stride.clone() });
        stride = stride * dim.extent;
    }
    let element = starts.element.clone();
    starts.part(Step::Element(steps), element)
}

fn selector(cx: &mut Cx, subscript: &tree::Subscript, dim: &Dim) -> Selector {
    match unevaluated_selector(cx, subscript, dim) {
        Selector::Range { first, extent, step } => Selector::Range { first, extent: cx.ir.fix(extent), step },
        selector => selector,
    }
}

/// A subscript that reads the array's bounds only where it is used.
pub fn unevaluated_selector(cx: &mut Cx, subscript: &tree::Subscript, dim: &Dim) -> Selector {
    match subscript {
        tree::Subscript::Index(index) => Selector::Index(expr::index(cx, index)),
        tree::Subscript::Triplet { lower: None, upper: None, stride: None } => Selector::All,
        tree::Subscript::Triplet { lower, upper, stride } => {
            let first = lower.as_ref().map_or(dim.lower.clone(), |lower| expr::index(cx, lower));
            let last = upper.as_ref().map_or(dim.upper(), |upper| expr::index(cx, upper));
            let step = stride.as_ref().map_or(Expr::i64(1), |stride| expr::index(cx, stride));
            Selector::Range { extent: trips(first.clone(), last, step.clone()), first, step }
        }
        tree::Subscript::Vector(values) => {
            // A conversion to the index type is made as each subscript is read.
            let values = match &values.kind {
                ExprKind::Convert(narrow) if narrow.ty.is_integer() => expr::value(cx, narrow),
                _ => expr::value(cx, values),
            };
            Selector::Vector(memory::materialize(cx, &values))
        }
    }
}

/// How many values `first, last, step` takes. All are `I64`.
pub fn trips(first: Expr, last: Expr, step: Expr) -> Expr {
    match step.as_int() {
        Some(1) => span(first, last),
        _ => ((last - first + step.clone()) / step).max(Expr::i64(0)),
    }
}
