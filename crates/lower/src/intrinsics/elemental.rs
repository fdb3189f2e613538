//! Applies the functions of [`scalar`] to the elements of their arguments.

use oxfort_ir::{self as ir, Expr, Order};
use oxfort_sema::intrinsics::{Intrinsic as I, Rules};
use oxfort_sema::tree::Type;

use super::arguments::{Args, either, either_element, integer, operand, or_default};
use super::scalar;
use crate::context::Cx;
use crate::element::{Element, ir_type, number_type};
use crate::value::{Array, Scalar, Value, elementwise};
use crate::view::{View, span};
use crate::{designator, expr, memory};

pub fn numeric(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let intrinsic = args.intrinsic();
    let mut operands: Vec<Value> = Vec::new();
    for (position, arg) in args.0.args.iter().enumerate() {
        let rules = intrinsic.dummy(position).rules;
        let value = match arg {
            _ if rules.contains(Rules::RESULT_KIND) => continue,
            None if rules.contains(Rules::REPEATS) => continue,
            Some(arg) if rules.contains(Rules::INQUIRED) => Scalar::number(arg.ty, Expr::i64(0)).into(),
            Some(arg) if !rules.contains(Rules::OPTIONAL) => {
                let value = expr::value(cx, arg);
                code_or_number(cx, value)
            }
            _ if arg.as_ref().is_some_and(|arg| !arg.ty.is_intrinsic()) => {
                let (view, present) = designator::optional(cx, args.get(position));
                let code = code_or_number(cx, Value::load(view));
                let present = present.unwrap_or(Expr::bool(true));
                let zero = integer(0).into_scalar();
                elementwise(cx, code.element(), vec![code], move |_, code| either(&present, &code[0], &zero))
            }
            _ => {
                let default = match intrinsic {
                    I::Max | I::Min => operands[0].clone(),
                    I::Ishftc => integer(8 * ir_type(ty).size() as i64),
                    _ => integer(0),
                };
                or_default(cx, arg.as_ref(), default)
            }
        };
        operands.push(value);
    }
    let result = if ty.is_logical() { ir::Type::Bool } else { number_type(ty).unwrap_or(ir::Type::I32) };
    let element = Element::of(cx.program, ty, None);
    elementwise(cx, element.clone(), operands, move |cx, scalars| {
        let value = scalar::evaluate(&mut cx.ir, intrinsic, scalars.iter().map(Scalar::expr).collect(), result);
        if ty.is_intrinsic() {
            return Scalar::number(ty, value);
        }
        let place = memory::buffer(cx, element.size.clone());
        cx.ir.store(place.clone(), value);
        Scalar::Stored(View::scalar(element.clone(), place))
    })
}

/// A value of an IEEE type becomes the integer that it holds.
fn code_or_number(cx: &mut Cx, value: Value) -> Value {
    if value.element().ty.is_intrinsic() {
        return value;
    }
    let code = Type::Integer(4);
    elementwise(cx, Element::number(code), vec![value], move |_, x| {
        Scalar::Number(code, x[0].view().place().load(ir::Type::I32))
    })
}

pub fn merge(cx: &mut Cx, args: Args) -> Value {
    let operands: Vec<_> = (0..3).map(|position| expr::value(cx, args.get(position))).collect();
    crate::checks::lengths(cx, &operands[0].element(), &operands[1].element(), "the arguments of MERGE");
    let element = match &operands[2] {
        Value::Scalar(mask) => either_element(&mask.condition(), &operands[0].element(), &operands[1].element()),
        Value::Array(_) => operands[0].element(),
    };
    elementwise(cx, element, operands, |_, x| either(&x[2].condition(), &x[0], &x[1]))
}

pub fn bessel_range(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let [first, last, x] = [0, 1, 2].map(|position| operand(cx, args.get(position)).into_scalar());
    let function = if args.intrinsic() == I::BesselJnRange { I::BesselJn } else { I::BesselYn };
    let extents = vec![span(first.index(), last.index())];
    Value::Array(Array::computed(cx, Element::number(ty), extents, move |cx, indices| {
        let args = vec![first.index() + indices[0].clone(), x.expr()];
        Scalar::Number(ty, scalar::evaluate(&mut cx.ir, function, args, ir_type(ty)))
    }))
}

/// MVBITS. Its inputs are copied first, since they may overlap TO.
pub fn move_bits(cx: &mut Cx, args: Args) {
    let to = designator::view(cx, args.get(3)).pinned(&mut cx.ir);
    let input = |position| match operand(cx, args.get(position)) {
        array @ Value::Array(_) => Value::load(memory::copy(cx, &array)),
        scalar => scalar,
    };
    let mut inputs = [0, 1, 2, 4].map(input).to_vec();
    inputs.insert(3, Value::load(to.clone()));
    cx.for_each(&to.extents(), Order::Independent, |cx, indices| {
        let scalars = inputs.iter().map(|input| input.at(cx, indices).expr()).collect();
        let value = scalar::evaluate(&mut cx.ir, I::Mvbits, scalars, ir_type(to.ty()));
        cx.ir.store(to.at(indices).place(), value);
    });
}
