//! Elemental procedures with array arguments (15.9).

use oxfort_ir::{Expr, Order, Returned};
use oxfort_sema::tree::{self, Arg, Attrs, ExprKind, InterfaceId};

use super::argument::{self, Actual, Arguments};
use super::{Kept, destination, emit, result};
use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::element::{Element, number_type};
use crate::value::{Array, Scalar, Value, common_extents};
use crate::view::View;
use crate::{assign, expr, memory, overlap};

/// An actual argument, evaluated as far as it can be before the elements are visited.
enum Operand {
    Absent,
    Stored(Actual),
    Computed(Array),
}

struct Operands {
    interface: InterfaceId,
    operands: Vec<Operand>,
}

impl Operands {
    /// `is_changed` tells whether the calls may change an argument's value while it is still needed.
    fn evaluate(cx: &mut Cx, call: &tree::Call, is_changed: impl Fn(&tree::Expr, &tree::Object) -> bool) -> Operands {
        let program = cx.program;
        let operand = |(arg, dummy): (&Arg, &Option<tree::SymbolId>)| {
            let (Some(actual), Some(dummy)) = (arg.expr(), dummy.map(|dummy| program.object(dummy))) else {
                return Operand::Absent;
            };
            if actual.kind == ExprKind::Null {
                return Operand::Absent;
            }
            if actual.rank() > 0 && !program.is_variable(actual) && !is_changed(actual, dummy) {
                return Operand::Computed(expr::array(cx, actual));
            }
            let mut stored = argument::evaluate(cx, actual, dummy.has(Attrs::OPTIONAL));
            if program.is_variable(actual) && stored.present.is_none() && is_changed(actual, dummy) {
                stored.view = memory::copy(cx, &Value::load(stored.view));
            } else if stored.view.rank() == 0 {
                stored.view = stored.view.pinned(&mut cx.ir);
            }
            Operand::Stored(stored)
        };
        let operands = call.args.iter().zip(&program[call.interface].dummies).map(operand).collect();
        Operands { interface: call.interface, operands }
    }

    /// An array that may be absent gives the shape only if no other does.
    fn extents(&self) -> Vec<Expr> {
        let shapes = |sure: bool| -> Vec<_> {
            let shape = |operand: &Operand| match operand {
                Operand::Stored(actual) if actual.present.is_none() == sure => actual.view.extents(),
                Operand::Computed(array) if sure => array.extents.clone(),
                _ => Vec::new(),
            };
            self.operands.iter().map(shape).filter(|shape| !shape.is_empty()).collect()
        };
        let sure = shapes(true);
        if !sure.is_empty() {
            return common_extents(sure.iter().map(Vec::as_slice));
        }
        let larger = |a: Vec<Expr>, b: Vec<Expr>| a.into_iter().zip(b).map(|(a, b)| a.max(b)).collect();
        shapes(false).into_iter().reduce(larger).unwrap_or_default()
    }

    /// The arguments for one element; without `indices`, stand-ins that have only the right lengths.
    fn arguments<'p>(&self, cx: &mut Cx<'p>, indices: Option<&[Expr]>) -> Arguments<'p> {
        let mut arguments = Arguments::new(&cx.program[self.interface]);
        for operand in &self.operands {
            let (view, present) = match (operand, indices) {
                (Operand::Absent, _) => {
                    arguments.push(cx, &Arg::Absent);
                    continue;
                }
                (Operand::Stored(actual), Some(indices)) => (actual.view.at(indices), actual.present.clone()),
                (Operand::Stored(actual), None) if actual.view.rank() == 0 => {
                    (actual.view.clone(), actual.present.clone())
                }
                (Operand::Stored(actual), None) => (stand_in(cx, &actual.view.element), actual.present.clone()),
                (Operand::Computed(array), Some(indices)) => {
                    let element = array.at(cx, indices);
                    (memory::spill(cx, element), None)
                }
                (Operand::Computed(array), None) => (stand_in(cx, &array.element), None),
            };
            arguments.push_actual(cx, Actual { view, present, is_definable: true });
        }
        arguments
    }
}

/// A scalar that has only the type parameters of an array.
fn stand_in(cx: &mut Cx, element: &Element) -> View {
    if cx.program.has_lengths(element.ty) {
        return derived::lengths::model_of(&memory::temporary(cx, element, &[Expr::i64(0)]));
    }
    memory::temporary(cx, element, &[])
}

pub(super) fn function(cx: &mut Cx, call: &tree::Call) -> Array {
    let destination = destination(cx, &call.callee);
    let operands = Operands::evaluate(cx, call, |actual, _| actual.is_scalar() && number_type(actual.ty).is_some());
    let object = cx.program.result(call.interface).expect("a function has a result");
    let element = if object.is_automatic() || cx.program.has_lengths(object.ty) {
        let stand_ins = operands.arguments(cx, None);
        result::characteristics(cx, &stand_ins).0
    } else {
        Element::of(cx.program, object.ty, object.constant_len().map(Expr::i64))
    };
    let kept = cx.has_finals.then(|| Kept::new(cx, object)).flatten();
    let array = Array::computed(cx, element, operands.extents(), move |cx, indices| {
        let arguments = operands.arguments(cx, Some(indices));
        result::call_function(cx, &destination, arguments, kept).value(cx).into_scalar()
    });
    if cx.program[call.interface].is_pure {
        return array;
    }
    let mask = cx.frame.masked.iter().find(|(masked, _)| std::ptr::eq(*masked, call)).map(|(_, mask)| mask.clone());
    Array::stored(in_order(cx, &array, mask))
}

/// An impure function is called once for each element that `mask` selects, in array element order.
fn in_order(cx: &mut Cx, array: &Array, mask: Option<Array>) -> View {
    let results = memory::temporary(cx, &array.element, &array.extents);
    let each = |cx: &mut Cx, work: &dyn Fn(&mut Cx, &[Expr])| {
        cx.for_each(&array.extents, Order::Sequential, |cx, indices| {
            let is_selected = mask.as_ref().map_or(Expr::bool(true), |mask| mask.at(cx, indices).condition());
            cx.when(is_selected, |cx| work(cx, indices));
        })
    };
    each(cx, &|cx, indices| {
        let result = array.at(cx, indices);
        assign::construct(cx, &results.at(indices), &result.into());
    });
    cx.defer(|cx| each(cx, &|cx, indices| derived::destroy(cx, &results.at(indices), &Finalize::NO)));
    results
}

pub(super) fn subroutine(cx: &mut Cx, call: &tree::Call, mask: Option<&Array>) {
    let program = cx.program;
    let pairs = call.args.iter().zip(&program[call.interface].dummies);
    let outputs: Vec<_> = pairs
        .filter_map(|(arg, &dummy)| arg.expr().filter(|_| dummy.is_some_and(|dummy| !program.object(dummy).is_input())))
        .collect();
    let destination = destination(cx, &call.callee);
    let operands = Operands::evaluate(cx, call, |actual, dummy| {
        dummy.is_input() && outputs.iter().any(|&output| output != actual && overlap::may_read(program, actual, output))
    });
    let mask = mask.map(|mask| memory::copy(cx, &mask.clone().into()));
    cx.for_each(&operands.extents(), Order::Sequential, |cx, indices| {
        cx.when(mask.map_or(Expr::bool(true), |mask| Scalar::load(mask.at(indices)).condition()), |cx| {
            let arguments = operands.arguments(cx, Some(indices));
            emit(cx, &destination, arguments, Vec::new(), Returned::Nothing);
        });
    });
}
