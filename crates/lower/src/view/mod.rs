//! Scalars, arrays and sections in memory.

mod pin;

use std::rc::Rc;

use oxfort_ir::{self as ir, Builder, Expr, Place, Subscript};
use oxfort_sema::tree::Type;

pub use self::pin::pin_place;
use crate::element::{Element, ir_type};

/// An object in memory. Its expressions are read where they are used; [`View::pinned`] evaluates them now.
///
/// A section keeps the subscripts of the array that it was taken from, which dependence analysis needs.
#[derive(Clone, Debug)]
pub struct View {
    pub element: Element,
    /// Empty for a scalar.
    pub dims: Vec<Dim>,
    /// The scalar, or the start of the whole array.
    base: Place,
    /// One for each dimension of the whole array.
    axes: Vec<Axis>,
    /// From an element of the whole array to the part of it that is meant.
    tail: Vec<Step>,
    contiguous: bool,
}

/// Both are `I64`. The extent is not negative, except that it is -1 in the last dimension of an assumed-size array.
#[derive(Clone, Debug, PartialEq)]
pub struct Dim {
    pub lower: Expr,
    pub extent: Expr,
}

#[derive(Clone, Debug)]
struct Axis {
    lower: Expr,
    /// In bytes.
    stride: Expr,
    first: Expr,
    pick: Pick,
}

#[derive(Clone, Debug)]
enum Pick {
    /// Only `first`: the view has no dimension for this axis.
    One,
    Step(Expr),
    /// The subscripts in `values`, of which `origin` means `first`.
    Vector {
        values: Rc<View>,
        origin: Expr,
        step: Expr,
    },
}

#[derive(Clone, Debug)]
pub enum Step {
    Field(u64),
    /// What the allocatable at this offset holds.
    Owned(u64),
    Element(Vec<Subscript>),
}

/// A subscript, in terms of the view's own bounds.
pub enum Selector {
    Index(Expr),
    /// The whole dimension.
    All,
    Range {
        first: Expr,
        extent: Expr,
        step: Expr,
    },
    Vector(View),
}

impl Dim {
    /// With the lower bound 1.
    pub fn of_extent(extent: Expr) -> Dim {
        Dim { lower: Expr::i64(1), extent }
    }

    pub fn between(lower: Expr, upper: Expr) -> Dim {
        Dim { extent: span(lower.clone(), upper), lower }
    }

    /// Like `between`, but an extent that would overflow becomes the largest, for which there is no room.
    pub fn requested(ir: &mut Builder, lower: Expr, upper: Expr) -> Dim {
        let is_narrow = |bound: &Expr| match bound {
            Expr::Op(ir::Op::Convert, _, given) => given[0].ty() < ir::Type::I64,
            _ => bound.as_int().is_some_and(|value| i32::try_from(value).is_ok()),
        };
        if lower.as_int() == Some(1) || (is_narrow(&lower) && is_narrow(&upper)) {
            return Dim::between(lower, upper);
        }
        let (lower, upper, wide) = (ir.fix(lower), ir.fix(upper), |bound: Expr| bound.convert(ir::Type::I128));
        let count = wide(upper) - wide(lower.clone()) + wide(Expr::i64(1));
        Dim { lower, extent: count.max(wide(Expr::i64(0))).min(wide(Expr::i64(i64::MAX))).convert(ir::Type::I64) }
    }

    pub fn upper(&self) -> Expr {
        self.extent.clone() + (self.lower.clone() - Expr::i64(1))
    }

    pub fn fixed(&self, ir: &mut Builder) -> Dim {
        Dim { lower: ir.fix(self.lower.clone()), extent: ir.fix(self.extent.clone()) }
    }
}

/// How many integers lie from `first` to `last`.
pub fn span(first: Expr, last: Expr) -> Expr {
    if first == last { Expr::i64(1) } else { (last - (first - Expr::i64(1))).max(Expr::i64(0)) }
}

/// The number of elements in a shape.
pub fn product(extents: impl IntoIterator<Item = Expr>) -> Expr {
    extents.into_iter().fold(Expr::i64(1), |count, extent| count * extent)
}

/// The subscript along an axis for `index`, where `origin` means `first`.
fn position(first: &Expr, step: &Expr, origin: &Expr, index: Expr) -> Expr {
    if first == origin && step.as_int() == Some(1) {
        return index;
    }
    first.clone() + (index - origin.clone()) * step.clone()
}

impl View {
    pub fn scalar(element: Element, place: Place) -> View {
        View { element, dims: Vec::new(), base: place, axes: Vec::new(), tail: Vec::new(), contiguous: true }
    }

    /// A string of `len` characters.
    pub fn string(kind: u8, place: Place, len: Expr) -> View {
        View::scalar(Element::character(kind, len), place)
    }

    /// An array whose elements follow each other from `place` on; with no dimensions, a scalar.
    pub fn contiguous(element: Element, place: Place, dims: Vec<Dim>) -> View {
        let before = |count: usize| product(dims[..count].iter().map(|dim| dim.extent.clone()));
        let strides = (0..dims.len()).map(|d| before(d) * element.size.clone()).collect();
        View::strided(element, place, dims, strides, true)
    }

    /// A contiguous array whose lower bounds are 1.
    pub fn of_extents(element: Element, place: Place, extents: &[Expr]) -> View {
        View::contiguous(element, place, extents.iter().cloned().map(Dim::of_extent).collect())
    }

    /// An array whose first element is at `place`, with strides in bytes.
    pub fn strided(element: Element, place: Place, dims: Vec<Dim>, strides: Vec<Expr>, contiguous: bool) -> View {
        let axis = |(dim, stride): (&Dim, Expr)| Axis {
            lower: dim.lower.clone(),
            stride,
            first: dim.lower.clone(),
            pick: Pick::Step(Expr::i64(1)),
        };
        let axes = dims.iter().zip(strides).map(axis).collect();
        View { contiguous: contiguous || dims.is_empty(), element, dims, base: place, axes, tail: Vec::new() }
    }

    pub fn ty(&self) -> Type {
        self.element.ty
    }

    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    pub fn extents(&self) -> Vec<Expr> {
        self.dims.iter().map(|dim| dim.extent.clone()).collect()
    }

    /// The number of elements.
    pub fn count(&self) -> Expr {
        product(self.extents())
    }

    /// The size of all elements together.
    pub fn bytes(&self) -> Expr {
        self.count() * self.element.size.clone()
    }

    /// The length of a character object.
    pub fn length(&self) -> Expr {
        self.element.length()
    }

    /// The scalar, or the first element.
    pub fn place(&self) -> Place {
        let at_start = self.axes.iter().all(|axis| axis.first == axis.lower) && !self.is_scattered();
        if at_start && self.tail.is_empty() {
            return self.base.clone();
        }
        self.place_at(&vec![Expr::i64(0); self.rank()])
    }

    pub fn address(&self) -> Expr {
        self.place().address()
    }

    /// The value of a numeric or logical scalar.
    pub fn load(&self) -> Expr {
        self.place().load(ir_type(self.ty()))
    }

    fn place_at(&self, indices: &[Expr]) -> Place {
        if self.axes.is_empty() {
            return self.base.clone();
        }
        let mut indices = indices.iter().cloned();
        let mut next = || indices.next().expect("there is an index for each dimension");
        let subscripts = self.axes.iter().map(|axis| {
            let index = match &axis.pick {
                Pick::One => axis.first.clone(),
                Pick::Step(step) => axis.first.clone() + next() * step.clone(),
                Pick::Vector { values, origin, step } => {
                    position(&axis.first, step, origin, values.at(&[next()]).load().convert(ir::Type::I64))
                }
            };
            Subscript { index, lower: axis.lower.clone(), stride: axis.stride.clone() }
        });
        self.tail.iter().cloned().fold(self.base.clone().element(subscripts.collect()), Step::apply)
    }

    /// The element at `indices`, which count from 0. A scalar ignores them.
    pub fn at(&self, indices: &[Expr]) -> View {
        View::scalar(self.element.clone(), self.place_at(indices))
    }

    /// Whether no strides lead from one element to the next, as under a vector subscript.
    pub fn is_scattered(&self) -> bool {
        self.axes.iter().any(|axis| matches!(axis.pick, Pick::Vector { .. }))
            || self.tail.iter().any(|step| matches!(step, Step::Owned(_)))
    }

    /// The bytes from one element to the next in each dimension. They mean nothing under a vector subscript.
    pub fn strides(&self) -> Vec<Expr> {
        let stride = |axis: &Axis| match &axis.pick {
            Pick::One => None,
            Pick::Step(step) | Pick::Vector { step, .. } => Some(step.clone() * axis.stride.clone()),
        };
        self.axes.iter().filter_map(stride).collect()
    }

    /// Whether the elements follow each other, as a `Bool` that is constant where that is known now.
    pub fn is_contiguous(&self) -> Expr {
        let dense = self.has_dense_strides();
        if self.is_scattered() { dense } else { dense | self.count().equals(Expr::i64(0)) }
    }

    /// Whether the strides are those of a contiguous array. For an empty one, gfortran's IS_CONTIGUOUS says this.
    pub fn has_dense_strides(&self) -> Expr {
        if self.contiguous || self.is_scattered() {
            return Expr::bool(self.contiguous);
        }
        let mut expected = self.element.size.clone();
        let mut dense = Expr::bool(true);
        for (dim, stride) in self.dims.iter().zip(self.strides()) {
            dense = dense & (stride.equals(expected.clone()) | dim.extent.clone().equals(Expr::i64(1)));
            expected = expected * dim.extent.clone();
        }
        dense
    }

    /// An element or a section. A section's lower bounds are 1.
    pub fn select(&self, selectors: Vec<Selector>) -> View {
        let mut view = View { dims: Vec::new(), ..self.clone() };
        let axes = view.axes.iter_mut().filter(|axis| !matches!(axis.pick, Pick::One));
        let mut whole_so_far = true;
        for ((axis, dim), selector) in axes.zip(&self.dims).zip(selectors) {
            let Pick::Step(old) = axis.pick.clone() else { unreachable!("a vector subscript is not subscripted") };
            let (is_whole, is_dense) = match &selector {
                Selector::Index(_) => (false, true),
                Selector::All => (true, whole_so_far),
                Selector::Range { step, .. } => (false, whole_so_far && step.as_int() == Some(1)),
                Selector::Vector(_) => (false, false),
            };
            whole_so_far &= is_whole;
            view.contiguous &= is_dense;
            match selector {
                Selector::Index(index) => {
                    axis.first = position(&axis.first, &old, &dim.lower, index);
                    axis.pick = Pick::One;
                }
                Selector::All => view.dims.push(Dim::of_extent(dim.extent.clone())),
                Selector::Range { first, extent, step } => {
                    axis.first = position(&axis.first, &old, &dim.lower, first);
                    axis.pick = Pick::Step(step * old);
                    view.dims.push(Dim::of_extent(extent));
                }
                Selector::Vector(values) => {
                    view.dims.push(Dim::of_extent(values.dims[0].extent.clone()));
                    axis.pick = Pick::Vector { values: Rc::new(values), origin: dim.lower.clone(), step: old };
                }
            }
        }
        if view.dims.is_empty() { view.at(&[]) } else { view }
    }

    /// The same part of each element: a component, a substring or a complex part.
    pub fn part(mut self, step: Step, element: Element) -> View {
        if self.dims.is_empty() {
            return View::scalar(element, Step::apply(self.base, step));
        }
        self.tail.push(step);
        self.element.model = None;
        self.retyped(element).rebased()
    }

    /// `len` characters of each element, from position `start`, which counts from 1.
    pub fn substring(self, start: Expr, len: Expr) -> View {
        let kind = self.ty().kind().expect("the type is character");
        let first = Subscript { index: start, lower: Expr::i64(1), stride: Expr::size(kind.into()) };
        self.part(Step::Element(vec![first]), Element::character(kind, len))
    }

    /// The same elements, or the start of each, seen as another type.
    pub fn retyped(mut self, element: Element) -> View {
        self.contiguous &= self.dims.is_empty() || element.size == self.element.size;
        self.element = Element { model: element.model.or(self.element.model), ..element };
        self
    }

    /// The same elements, whose dynamic type is now known to be `element`.
    pub fn narrowed(self, element: Element) -> View {
        let element = Element { model: self.element.model.clone(), ..element };
        if self.contiguous { View::contiguous(element, self.place(), self.dims) } else { self.retyped(element) }
    }

    /// The same array, to be handed on by its address. If it is empty, that is the address of its model.
    pub fn anchored(self) -> View {
        let Some(model) = self.element.model().filter(|_| self.rank() > 0) else { return self };
        let address = self.count().equals(Expr::i64(0)).select(model, self.address());
        let strides = self.strides();
        View::strided(self.element, address.deref(), self.dims, strides, self.contiguous)
    }

    /// The same elements, with lower bounds of 1.
    pub fn rebased(mut self) -> View {
        self.dims.iter_mut().for_each(|dim| dim.lower = Expr::i64(1));
        self
    }

    /// A view that is safe to use even if `exists` is false, when it has no elements and a null address.
    pub fn guarded(&self, exists: &Expr, absent: &Element) -> View {
        let guard = |value: Expr, otherwise: Expr| match value {
            Expr::Int(..) if otherwise.ty() != ir::Type::Ptr => value,
            _ => exists.clone().select(value, otherwise),
        };
        let zero = || Expr::i64(0);
        let len = self.element.len.clone().map(|len| guard(len, zero()));
        let element = match (self.ty(), len) {
            (Type::Character(kind), Some(len)) => Element::character(kind, len),
            (_, len) => {
                let table = self.element.table.clone().zip(absent.table.clone()).map(|(a, b)| guard(a, b));
                let model = self.element.model().map(|model| guard(model, Expr::null()).into());
                Element { len, table, size: guard(self.element.size.clone(), zero()), model, ..self.element.clone() }
            }
        };
        let dim = |dim: &Dim| Dim {
            lower: guard(dim.lower.clone(), zero()),
            extent: exists.clone().select(dim.extent.clone(), zero()),
        };
        let strides = self.strides().into_iter().map(|stride| guard(stride, zero())).collect();
        let place = Place::Deref(Box::new(guard(self.address(), Expr::null())));
        View::strided(element, place, self.dims.iter().map(dim).collect(), strides, self.contiguous)
    }
}

impl Step {
    fn apply(place: Place, step: Step) -> Place {
        match step {
            Step::Field(offset) => place.field(offset),
            Step::Owned(offset) => place.field(offset).owned(),
            Step::Element(subscripts) => place.element(subscripts),
        }
    }
}

/// The number of bytes from `start` to `place`.
pub fn distance(start: &Place, place: &Place) -> Expr {
    match place {
        _ if place == start => Expr::i64(0),
        Place::Field(base, offset) if !matches!(start, Place::Field(other, _) if other == base) => {
            distance(start, base) + Expr::size(*offset)
        }
        Place::Element(base, subscripts) => subscripts.iter().fold(distance(start, base), |bytes, subscript| {
            bytes + (subscript.index.clone() - subscript.lower.clone()) * subscript.stride.clone()
        }),
        _ => place.clone().address().convert(ir::Type::I64) - start.clone().address().convert(ir::Type::I64),
    }
}
