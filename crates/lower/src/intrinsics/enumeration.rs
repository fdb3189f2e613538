//! NEXT and PREVIOUS.

use oxfort_ir::{Expr, Order};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree::{Enumeration, Type};

use super::arguments::{Args, define};
use crate::context::Cx;
use crate::element::Element;
use crate::value::Value;
use crate::{expr, memory};

/// A value that has no neighbour stays as it is, and is an error.
pub fn neighbor(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let (end, step, message) = match (args.intrinsic(), cx.program.enumeration(ty)) {
        (I::Next, Some(Enumeration::Counted(count))) => (count as i32, 1, "the last enumerator has no next one"),
        _ => (1, -1, "the first enumerator has no previous one"),
    };
    let value = expr::value(cx, args.get(0));
    let result = memory::temporary(cx, &Element::number(ty), value.extents());
    define(cx, args.named("stat"), Expr::i64(0));
    cx.for_each(&result.extents(), Order::Sequential, |cx, indices| {
        let ordinal = value.at(cx, indices).expr();
        let (ordinal, place) = (cx.ir.fix(ordinal), result.at(indices).place());
        let is_at_end = ordinal.clone().equals(Expr::i32(end));
        cx.when(is_at_end.clone(), |cx| match args.named("stat") {
            None => cx.fail(message, &[]),
            stat => define(cx, stat, Expr::i64(1)),
        });
        cx.ir.store(place, is_at_end.select(ordinal.clone(), ordinal + Expr::i32(step)));
    });
    Value::load(result)
}
