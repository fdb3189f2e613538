//! The arguments of a reference, some of which may turn out at run time to be absent.

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::{self, Attrs, ExprKind, IntrinsicCall};

use crate::context::Cx;
use crate::element::{Element, number_type};
use crate::value::{Array, Scalar, Value};
use crate::view::View;
use crate::{checks, designator, expr, memory};

#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a IntrinsicCall);

impl<'a> Args<'a> {
    pub fn intrinsic(self) -> Intrinsic {
        self.0.intrinsic
    }

    /// A required argument.
    pub fn get(self, position: usize) -> &'a tree::Expr {
        self.optional(position).expect("the argument is required")
    }

    pub fn optional(self, position: usize) -> Option<&'a tree::Expr> {
        self.0.args.get(position)?.as_ref()
    }

    pub fn named(self, name: &str) -> Option<&'a tree::Expr> {
        self.optional(self.intrinsic().signature().dummies.iter().position(|dummy| dummy.name == name)?)
    }

    /// DIM counted from 0, as an `I64`.
    pub fn dim(self, cx: &mut Cx) -> Option<Expr> {
        let dim = index_or(cx, Some(self.named("dim")?), 1);
        Some(cx.ir.fix(dim - Expr::i64(1)))
    }

    /// DIM, of an array that has `rank` dimensions.
    pub fn dim_of(self, cx: &mut Cx, rank: Expr) -> Option<Expr> {
        self.dim(cx).inspect(|dim| checks::dimension(cx, dim, rank))
    }

    /// BACK, as a `Bool`.
    pub fn back(self, cx: &mut Cx) -> Expr {
        index_or(cx, self.named("back"), 0).convert(ir::Type::Bool)
    }
}

/// The value of an argument whose elements may be asked for in any order, or never.
pub fn operand(cx: &mut Cx, arg: &tree::Expr) -> Value {
    let value = expr::value(cx, arg).fixed(cx);
    let program = cx.program;
    let is_impure = |part: &tree::Expr| match &part.kind {
        ExprKind::Call(call) => program[call.interface].is_elemental && !program[call.interface].is_pure,
        _ => false,
    };
    if arg.any(is_impure) { stored(cx, &value) } else { value }
}

pub fn stored(cx: &mut Cx, value: &Value) -> Value {
    Value::load(memory::materialize(cx, value))
}

/// `value`, such that a string or a structure among its elements outlives the code that asks for it.
pub fn lasting(cx: &mut Cx, value: Value) -> Value {
    if number_type(value.element().ty).is_some() { value } else { stored(cx, &value) }
}

/// An optional argument, and whether it is present as a `Bool`. It may be read only if it is.
pub fn maybe(cx: &mut Cx, arg: &tree::Expr) -> (Value, Expr) {
    let may_be_absent = |object: &tree::Object| object.has(Attrs::OPTIONAL) || object.is_indirect();
    if !cx.program.declaration(arg).is_some_and(may_be_absent) {
        return (operand(cx, arg), Expr::bool(true));
    }
    let (view, present) = designator::optional(cx, arg);
    (Value::load(view), present.unwrap_or(Expr::bool(true)))
}

/// An optional argument, with `default` for each element if it is absent.
pub fn or_default(cx: &mut Cx, arg: Option<&tree::Expr>, default: Value) -> Value {
    conforming_or(cx, arg, &[], default)
}

/// Like [`or_default`], for an argument that must conform with `extents`.
pub fn conforming_or(cx: &mut Cx, arg: Option<&tree::Expr>, extents: &[Expr], default: Value) -> Value {
    let Some(arg) = arg else { return default };
    let (value, present) = maybe(cx, arg);
    if cx.options.checks.bounds {
        cx.when(present.clone(), |cx| checks::conformance(cx, extents, value.extents()));
    }
    if present.as_int() == Some(1) {
        return value;
    }
    let extents = if default.extents().is_empty() { value.extents() } else { default.extents() }.to_vec();
    let element = either_element(&present, &value.element(), &default.element());
    let at = move |cx: &mut Cx, indices: &[Expr]| either(&present, &value.at(cx, indices), &default.at(cx, indices));
    if extents.is_empty() { at(cx, &[]).into() } else { Array::computed(cx, element, extents, at).into() }
}

/// An optional integer or logical scalar, as an `I64`.
pub fn index_or(cx: &mut Cx, arg: Option<&tree::Expr>, default: i64) -> Expr {
    let value = or_default(cx, arg, integer(default)).into_scalar().index();
    cx.ir.fix(value)
}

pub fn integer(value: i64) -> Value {
    Scalar::Number(tree::Type::INDEX, Expr::i64(value)).into()
}

/// Stores a number into an optional scalar argument.
pub fn define(cx: &mut Cx, arg: Option<&tree::Expr>, value: Expr) {
    let Some(arg) = arg else { return };
    let (view, present) = designator::optional(cx, arg);
    let value = Scalar::number(view.ty(), value).expr();
    cx.when(present.unwrap_or(Expr::bool(true)), |cx| cx.ir.store(view.place(), value));
}

/// `a` if the condition holds, else `b`. A number has the type of `a`.
pub fn either(condition: &Expr, a: &Scalar, b: &Scalar) -> Scalar {
    match (a, b) {
        (Scalar::Stored(a), Scalar::Stored(b)) => {
            let place = condition.clone().select(a.address(), b.address()).deref();
            Scalar::Stored(View::scalar(either_element(condition, &a.element, &b.element), place))
        }
        _ => Scalar::Number(a.element().ty, condition.clone().select(a.expr(), b.expr().convert(a.expr().ty()))),
    }
}

pub fn either_element(condition: &Expr, a: &Element, b: &Element) -> Element {
    let pick = |a: &Expr, b: &Expr| if a == b { a.clone() } else { condition.clone().select(a.clone(), b.clone()) };
    let optional = |a: &Option<Expr>, b: &Option<Expr>| Some(pick(a.as_ref()?, b.as_ref().or(a.as_ref())?));
    let size = if number_type(a.ty).is_some() { a.size.clone() } else { pick(&a.size, &b.size) };
    Element {
        len: optional(&a.len, &b.len),
        table: optional(&a.table, &b.table),
        size,
        model: optional(&a.model(), &b.model()).map(Box::new),
        ..a.clone()
    }
}

/// The scalar that `then` or `otherwise` gives, of which only one runs. What is stored must be [`lasting`].
pub fn choose(
    cx: &mut Cx,
    element: &Element,
    condition: Expr,
    then: impl FnOnce(&mut Cx) -> Scalar,
    otherwise: impl FnOnce(&mut Cx) -> Scalar,
) -> Scalar {
    let handle = |scalar: Scalar| match scalar {
        Scalar::Number(_, value) => value,
        Scalar::Stored(view) => view.address(),
    };
    let chosen = cx.choose(condition, |cx| handle(then(cx)), |cx| handle(otherwise(cx)));
    match number_type(element.ty) {
        Some(_) => Scalar::Number(element.ty, chosen),
        None => Scalar::Stored(View::scalar(element.clone(), chosen.deref())),
    }
}

/// Copies a scalar's bits to `to`, which then shares its allocatable components.
pub fn put(cx: &mut Cx, to: &View, value: &Scalar) {
    match value {
        Scalar::Number(_, value) => cx.ir.store(to.place(), value.clone()),
        Scalar::Stored(view) => cx.ir.copy(to.place(), view.place(), to.element.size.clone()),
    }
}
