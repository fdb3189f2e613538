//! The values of expressions. An array value is a shape and an element function: it takes no memory until
//! [`crate::memory`] is asked for some.

use std::rc::Rc;

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::tree::Type;

use crate::context::Cx;
use crate::element::{Element, ir_type, number_type};
use crate::view::{View, product};

#[derive(Clone)]
pub enum Value {
    Scalar(Scalar),
    Array(Array),
}

#[derive(Clone, Debug)]
pub enum Scalar {
    /// A numeric value, a logical as the integer 0 or 1 of its kind, or the address of a procedure.
    Number(Type, Expr),
    /// A string or a structure, of rank 0. The memory may be a variable's, so it is only to be read.
    Stored(View),
}

#[derive(Clone)]
pub struct Array {
    pub element: Element,
    /// `I64`, not negative, and cheap to clone.
    pub extents: Vec<Expr>,
    elements: Elements,
}

type ElementFunction = dyn Fn(&mut Cx, &[Expr]) -> Scalar;

#[derive(Clone)]
enum Elements {
    Stored(Rc<View>),
    Computed(Rc<ElementFunction>),
}

impl Scalar {
    /// `value`, converted to the numeric or logical type `ty`. A `Bool` becomes a logical this way.
    pub fn number(ty: Type, value: Expr) -> Scalar {
        Scalar::Number(ty, value.convert(ir_type(ty)))
    }

    /// The value in a view of rank 0.
    pub fn load(view: View) -> Scalar {
        match number_type(view.ty()) {
            Some(_) => Scalar::Number(view.ty(), view.load()),
            None => Scalar::Stored(view),
        }
    }

    pub fn element(&self) -> Element {
        match self {
            Scalar::Number(ty, _) => Element::number(*ty),
            Scalar::Stored(view) => view.element.clone(),
        }
    }

    /// A numeric or logical value.
    pub fn expr(&self) -> Expr {
        match self {
            Scalar::Number(_, value) => value.clone(),
            Scalar::Stored(view) => view.load(),
        }
    }

    /// Does not copy the expression, which in a long chain of operations holds all those before.
    pub fn into_expr(self) -> Expr {
        if let Scalar::Number(_, value) = self { value } else { self.expr() }
    }

    /// A logical value, as a `Bool`.
    pub fn condition(&self) -> Expr {
        self.expr().convert(ir::Type::Bool)
    }

    /// An integer value, as an `I64`.
    pub fn index(&self) -> Expr {
        self.expr().convert(ir::Type::I64)
    }

    /// A string or a structure.
    pub fn view(&self) -> &View {
        match self {
            Scalar::Stored(view) => view,
            Scalar::Number(..) => unreachable!("a number is not in memory"),
        }
    }

    /// Evaluates a number now, or the address and length of what is stored.
    pub fn fixed(self, cx: &mut Cx) -> Scalar {
        match self {
            Scalar::Number(ty, value) => Scalar::Number(ty, cx.ir.fix(value)),
            Scalar::Stored(view) => Scalar::Stored(view.pinned(&mut cx.ir)),
        }
    }
}

impl Array {
    /// `at` emits the code for the element at indices that count from 0. It may be run any number of times, and the
    /// temporaries that it makes last only for that element.
    pub fn computed(
        cx: &mut Cx,
        element: Element,
        extents: Vec<Expr>,
        at: impl Fn(&mut Cx, &[Expr]) -> Scalar + 'static,
    ) -> Array {
        let extents = extents.into_iter().map(|extent| cx.ir.fix(extent)).collect();
        Array { element: element.fixed(&mut cx.ir), extents, elements: Elements::Computed(Rc::new(at)) }
    }

    pub fn stored(view: View) -> Array {
        Array { element: view.element.clone(), extents: view.extents(), elements: Elements::Stored(Rc::new(view)) }
    }

    /// Emits the code for one element. The indices are `I64` and count from 0.
    pub fn at(&self, cx: &mut Cx, indices: &[Expr]) -> Scalar {
        match &self.elements {
            Elements::Stored(view) => Scalar::load(view.at(indices)),
            Elements::Computed(at) => at(cx, indices),
        }
    }

    /// Where the elements are, if they are in memory with strides. It has the bounds that LBOUND is based on.
    pub fn view(&self) -> Option<&View> {
        match &self.elements {
            Elements::Stored(view) if !view.is_scattered() => Some(view),
            _ => None,
        }
    }

    pub fn rank(&self) -> usize {
        self.extents.len()
    }

    /// The number of elements.
    pub fn count(&self) -> Expr {
        product(self.extents.iter().cloned())
    }
}

impl Value {
    /// The value in a view of any rank.
    pub fn load(view: View) -> Value {
        if view.rank() == 0 { Scalar::load(view).into() } else { Array::stored(view).into() }
    }

    pub fn element(&self) -> Element {
        match self {
            Value::Scalar(scalar) => scalar.element(),
            Value::Array(array) => array.element.clone(),
        }
    }

    /// Empty for a scalar.
    pub fn extents(&self) -> &[Expr] {
        match self {
            Value::Scalar(_) => &[],
            Value::Array(array) => &array.extents,
        }
    }

    /// An array's element, or the scalar itself.
    pub fn at(&self, cx: &mut Cx, indices: &[Expr]) -> Scalar {
        match self {
            Value::Scalar(scalar) => scalar.clone(),
            Value::Array(array) => array.at(cx, indices),
        }
    }

    /// Where the value is, if it is in memory with strides.
    pub fn view(&self) -> Option<&View> {
        match self {
            Value::Scalar(Scalar::Stored(view)) => Some(view),
            Value::Scalar(Scalar::Number(..)) => None,
            Value::Array(array) => array.view(),
        }
    }

    pub fn into_scalar(self) -> Scalar {
        match self {
            Value::Scalar(scalar) => scalar,
            Value::Array(_) => unreachable!("the expression is a scalar"),
        }
    }

    pub fn into_array(self) -> Array {
        match self {
            Value::Array(array) => array,
            Value::Scalar(_) => unreachable!("the expression is an array"),
        }
    }

    /// Evaluates a scalar now, so that it can be used for each element of an array.
    pub fn fixed(self, cx: &mut Cx) -> Value {
        match self {
            Value::Scalar(scalar) => scalar.fixed(cx).into(),
            array => array,
        }
    }
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Value {
        Value::Scalar(scalar)
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Value {
        Value::Array(array)
    }
}

/// The extents of shapes that conform, constant where any of them is. Empty if all are scalars.
pub fn common_extents<'a>(shapes: impl IntoIterator<Item = &'a [Expr]>) -> Vec<Expr> {
    let mut common: Vec<Expr> = Vec::new();
    for shape in shapes {
        if common.is_empty() {
            common = shape.to_vec();
        }
        for (known, extent) in common.iter_mut().zip(shape) {
            if known.as_int().is_none() && extent.as_int().is_some() {
                *known = extent.clone();
            }
        }
    }
    common
}

/// Applies `operation` to scalars at once, or to arrays element by element. `element` describes its result.
pub fn elementwise(
    cx: &mut Cx,
    element: Element,
    operands: Vec<Value>,
    operation: impl Fn(&mut Cx, Vec<Scalar>) -> Scalar + 'static,
) -> Value {
    let extents = common_extents(operands.iter().map(Value::extents));
    if extents.is_empty() {
        return operation(cx, operands.into_iter().map(Value::into_scalar).collect()).into();
    }
    operands.iter().for_each(|operand| crate::checks::conformance(cx, &extents, operand.extents()));
    let operands: Vec<_> = operands.into_iter().map(|operand| operand.fixed(cx)).collect();
    let at = move |cx: &mut Cx, indices: &[Expr]| {
        let scalars = operands.iter().map(|operand| operand.at(cx, indices)).collect();
        operation(cx, scalars)
    };
    Array::computed(cx, element, extents, at).into()
}
