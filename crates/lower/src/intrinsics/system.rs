//! Calls of the procedures that the run-time library implements, all by one convention.
//!
//! Each argument goes by an address, which is null if it is absent: numbers widened to `I64` or `F64`, a string as
//! its address and length, and a structure as it is. A result is an `I64` or an `F64`.

use oxfort_ir::{Block, Expr, Order, Place, Returned, Stmt};
use oxfort_sema::intrinsics::{Intrinsic as I, Yields};
use oxfort_sema::tree::{self, IntrinsicCall, Type};

use super::arguments::define;
use crate::context::Cx;
use crate::element::{Element, ir_type};
use crate::value::{Scalar, common_extents};
use crate::view::View;
use crate::{designator, memory, receiver};

/// No procedure uses more elements of an array than this, which are the values of STAT.
const MOST_ELEMENTS: u64 = 13;

/// An actual argument, and whether it is present.
#[derive(Clone)]
struct Actual {
    view: View,
    is_present: Expr,
}

pub fn function(cx: &mut Cx, intrinsic: I, args: &[Option<tree::Expr>], ty: Type) -> Expr {
    let wide = ir_type(widened(intrinsic, ty));
    let (actuals, result) = (actuals(cx, args), cx.ir.scalar(wide));
    call(cx, intrinsic, &actuals, Returned::Value(wide, result.into()));
    cx.ir.get(result)
}

/// A function whose result is a string of constant length, which it takes as its last argument.
pub fn string_function(cx: &mut Cx, call: &IntrinsicCall, result: &tree::Expr) -> View {
    let view = memory::temporary(cx, &Element::of(cx.program, result.ty, result.len.map(Expr::i64)), &[]);
    let mut actuals = actuals(cx, &call.args);
    actuals.push(Some(Actual { view: view.clone(), is_present: Expr::bool(true) }));
    self::call(cx, call.intrinsic, &actuals, Returned::Nothing);
    view
}

pub fn subroutine(cx: &mut Cx, IntrinsicCall { intrinsic, args }: &IntrinsicCall) {
    let is_numeric_function = |form: I| !form.is_subroutine() && form.signature().result != Yields::Character;
    if *intrinsic == I::Fseek || intrinsic.forms().any(is_numeric_function) {
        let (result, inputs) = args.split_last().expect("the last argument receives the function's result");
        let value = function(cx, *intrinsic, inputs, result.as_ref().map_or(Type::INDEX, |result| result.ty));
        return define(cx, result.as_ref(), value);
    }
    let mut actuals = actuals(cx, args);
    if !intrinsic.is_elemental() {
        prepare_receivers(cx, *intrinsic, args, &mut actuals);
        return call(cx, *intrinsic, &actuals, Returned::Nothing);
    }
    let shapes: Vec<_> = actuals.iter().flatten().map(|actual| actual.view.extents()).collect();
    cx.for_each(&common_extents(shapes.iter().map(Vec::as_slice)), Order::Sequential, |cx, indices| {
        let element = |actual: Actual| Actual { view: actual.view.at(indices), ..actual };
        let elements: Vec<_> = actuals.into_iter().map(|actual| actual.map(element)).collect();
        call(cx, *intrinsic, &elements, Returned::Nothing);
    });
}

/// Gives room to the arguments that take the length of their text.
fn prepare_receivers(cx: &mut Cx, intrinsic: I, args: &[Option<tree::Expr>], actuals: &mut [Option<Actual>]) {
    let dummies = &intrinsic.signature().dummies;
    for (position, (arg, dummy)) in args.iter().zip(dummies.iter()).enumerate() {
        let Some(arg) = arg else { continue };
        let is_text = matches!(intrinsic, I::GetCommand | I::GetCommandArgument | I::GetEnvironmentVariable)
            && matches!(dummy.name, "command" | "value");
        if matches!(dummy.name, "errmsg" | "cmdmsg")
            && let Some((view, is_present)) = receiver::message(cx, arg)
        {
            actuals[position] = Some(Actual { view, is_present });
        } else if is_text && let Some(adapts) = receiver::adapts(cx, arg) {
            // A first call asks only for LENGTH, which is the next argument.
            cx.when(adapts, |cx| {
                let length = memory::spill(cx, Scalar::Number(Type::INDEX, Expr::i64(0)));
                let input = |(at, actual): (usize, &Option<Actual>)| actual.clone().filter(|_| !intrinsic.defines(at));
                let mut inputs: Vec<_> = actuals.iter().enumerate().map(input).collect();
                inputs[position + 1] = Some(Actual { view: length.clone(), is_present: Expr::bool(true) });
                call(cx, intrinsic, &inputs, Returned::Nothing);
                receiver::resize(cx, arg, Scalar::load(length).index());
            });
            actuals[position] = self::actuals(cx, &args[position..=position]).remove(0);
        }
    }
}

fn actuals(cx: &mut Cx, args: &[Option<tree::Expr>]) -> Vec<Option<Actual>> {
    let mut actual = |arg: &tree::Expr| {
        let (view, is_present) = designator::optional(cx, arg);
        Actual { view: view.pinned(&mut cx.ir), is_present: is_present.unwrap_or(Expr::bool(true)) }
    };
    args.iter().map(|arg| arg.as_ref().map(&mut actual)).collect()
}

/// The library sees the rate of SYSTEM_CLOCK as an integer.
fn widened(intrinsic: I, ty: Type) -> Type {
    if ty.is_real() && intrinsic != I::SystemClock { Type::Real(8) } else { Type::INDEX }
}

fn call(cx: &mut Cx, intrinsic: I, actuals: &[Option<Actual>], result: Returned) {
    let (mut args, mut copy_back) = (Vec::new(), Block::new());
    for (position, actual) in actuals.iter().enumerate() {
        let Some(Actual { view, is_present }) = actual else {
            args.push(Expr::null());
            continue;
        };
        let address = match view.ty() {
            Type::Derived(_) => view.address(),
            Type::Character(_) => {
                let text = Place::Var(cx.ir.bytes(16, 8));
                cx.ir.store(text.clone().field(0), view.address());
                cx.ir.store(text.clone().field(8), view.length());
                text.address()
            }
            ty => {
                let storage = cx.ir.bytes(8 * if view.rank() == 0 { 1 } else { MOST_ELEMENTS }, 8);
                let extents: Vec<_> =
                    view.extents().into_iter().map(|extent| extent.min(Expr::size(MOST_ELEMENTS))).collect();
                let wide = View::of_extents(Element::number(widened(intrinsic, ty)), storage.into(), &extents);
                let is_defined = intrinsic.defines(position);
                // An integer may be left as it was.
                if !is_defined || ty.is_integer() {
                    cx.when(is_present.clone(), |cx| convert(cx, &extents, &wide, view));
                }
                if is_defined {
                    copy_back
                        .extend(cx.block(|cx| cx.when(is_present.clone(), |cx| convert(cx, &extents, view, &wide))));
                }
                wide.address()
            }
        };
        args.push(is_present.clone().select(address, Expr::null()));
    }
    if intrinsic == I::SystemClock {
        let least_kind = actuals.iter().flatten().filter_map(|actual| actual.view.ty().kind()).min();
        args.push(Expr::i64(least_kind.unwrap_or(8).into()));
    }
    let name = format!("oxf_{}", intrinsic.name().trim_end_matches('8'));
    cx.ir.emit(Stmt::call(&name, args, result));
    cx.ir.extend(copy_back);
}

fn convert(cx: &mut Cx, extents: &[Expr], to: &View, from: &View) {
    cx.for_each(extents, Order::Sequential, |cx, at| {
        cx.ir.store(to.at(at).place(), Scalar::number(to.ty(), from.at(at).load()).expr());
    });
}
