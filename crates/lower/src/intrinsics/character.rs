//! Functions of strings.

use oxfort_ir::{self as ir, Expr, Op, Order};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree::{self, Type};

use super::arguments::{Args, define, either, index_or, integer, or_default};
use crate::call::direct;
use crate::context::Cx;
use crate::element::Element;
use crate::value::{Array, Scalar, Value, elementwise};
use crate::view::View;
use crate::{assign, expr, memory, string};

pub fn elemental(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let intrinsic = args.intrinsic();
    let mut operands = vec![expr::value(cx, args.get(0))];
    if matches!(intrinsic, I::Index | I::Scan | I::Verify) {
        operands.extend([expr::value(cx, args.get(1)), or_default(cx, args.optional(2), integer(0))]);
    }
    let len = operands[0].element().len.unwrap_or(Expr::i64(1));
    let element = Element::of(cx.program, ty, Some(len));
    elementwise(cx, element.clone(), operands, move |cx, x| match intrinsic {
        I::Char => {
            let text = memory::temporary(cx, &element, &[]);
            cx.ir.store(
                string::character(&text, Expr::i64(0)),
                x[0].expr().convert(ir::Type::integer(string::kind(&text))),
            );
            Scalar::Stored(text)
        }
        I::Adjustl | I::Adjustr => Scalar::Stored(adjusted(cx, x[0].view(), intrinsic == I::Adjustl)),
        I::Ichar => Scalar::number(ty, string::code(x[0].view(), Expr::i64(0))),
        I::LenTrim => Scalar::number(ty, len_trim(cx, x[0].view())),
        _ => Scalar::number(ty, search(cx, intrinsic, x[0].view(), x[1].view(), x[2].condition())),
    })
}

/// Calls the run-time library's function for the kind of `text`.
fn call(cx: &mut Cx, intrinsic: I, text: &View, more: Vec<Expr>) -> Expr {
    let name = format!("oxf_{}{}", intrinsic.name(), if string::kind(text) == 1 { "" } else { "4" });
    direct::pure_value(&mut cx.ir, &name, [vec![text.address(), text.length()], more].concat(), ir::Type::I64)
}

pub fn len_trim(cx: &mut Cx, text: &View) -> Expr {
    let len = call(cx, I::LenTrim, text, Vec::new());
    cx.ir.fix(len)
}

/// INDEX, SCAN or VERIFY.
fn search(cx: &mut Cx, intrinsic: I, text: &View, pattern: &View, back: Expr) -> Expr {
    call(cx, intrinsic, text, vec![pattern.address(), pattern.length(), back.convert(ir::Type::I32)])
}

/// A string of blanks.
pub fn blanks(cx: &mut Cx, element: &Element) -> View {
    let text = memory::temporary(cx, element, &[]);
    string::pad(cx, &text, Expr::i64(0));
    text
}

/// The characters from `start` on, which counts from 0.
fn tail(text: &View, start: Expr) -> View {
    text.clone().substring(start.clone() + Expr::i64(1), text.length() - start)
}

fn adjusted(cx: &mut Cx, text: &View, to_left: bool) -> View {
    let text = text.pinned(&mut cx.ir);
    if to_left {
        let blank = blanks(cx, &Element::character(string::kind(&text), Expr::i64(1)));
        let first = search(cx, I::Verify, &text, &blank, Expr::bool(false));
        let result = memory::temporary(cx, &text.element, &[]);
        string::assign(cx, &result, &tail(&text, (first - Expr::i64(1)).max(Expr::i64(0))));
        result
    } else {
        let (result, padding) = (blanks(cx, &text.element), text.length() - len_trim(cx, &text));
        string::assign(cx, &tail(&result, padding), &text);
        result
    }
}

/// MAX or MIN.
pub fn extreme(cx: &mut Cx, args: Args) -> Value {
    let relation = if args.intrinsic() == I::Max { Op::Gt } else { Op::Lt };
    let first = expr::value(cx, args.get(0)).fixed(cx);
    let mut operands = vec![first.clone()];
    operands.extend(args.0.args[1..].iter().flatten().map(|arg| or_default(cx, Some(arg), first.clone())));
    let len = operands.iter().fold(Expr::i64(0), |len, operand| len.max(operand.element().length()));
    let len = cx.ir.fix(len);
    elementwise(cx, Element::of(cx.program, first.element().ty, Some(len.clone())), operands, move |cx, x| {
        let best = x[1..].iter().fold(x[0].clone(), |best, next| {
            either(&string::compare(cx, relation, next.view(), best.view()), next, &best).fixed(cx)
        });
        Scalar::Stored(string::resized(cx, best.view(), len.clone()))
    })
}

/// The part of a string that TRIM keeps, where the string is.
pub fn trimmed(cx: &mut Cx, text: &tree::Expr) -> View {
    let text = expr::string(cx, text).pinned(&mut cx.ir);
    let len = len_trim(cx, &text);
    text.substring(Expr::i64(1), len)
}

/// A variable is copied, since it may change while the result is in use.
pub fn trim(cx: &mut Cx, args: Args) -> Value {
    let kept = Value::load(trimmed(cx, args.get(0)));
    if cx.program.is_variable(args.get(0)) { Value::load(memory::copy(cx, &kept)) } else { kept }
}

pub fn repeat(cx: &mut Cx, args: Args) -> Value {
    let text = expr::string(cx, args.get(0)).pinned(&mut cx.ir);
    let copies = expr::index(cx, args.get(1));
    let copies = cx.ir.fix(copies);
    cx.when(copies.clone().lt(Expr::i64(0)), |cx| {
        cx.fail("argument `ncopies` of `repeat` is negative: {}", std::slice::from_ref(&copies));
    });
    let result = memory::temporary(cx, &Element::character(string::kind(&text), text.length() * copies.clone()), &[]);
    cx.count(copies.min(result.length()), Order::Independent, |cx, copy| {
        cx.ir.copy(string::character(&result, copy * text.length()), text.place(), text.element.size.clone());
    });
    Value::load(result)
}

/// SPLIT moves POS to the next separator, or past the end of the string.
pub fn split(cx: &mut Cx, args: Args) {
    let [text, set] = [0, 1].map(|position| expr::string(cx, args.get(position)).pinned(&mut cx.ir));
    let (position, back) = (expr::index(cx, args.get(2)), args.back(cx));
    let next = cx.choose(
        back,
        |cx| {
            let head = text.clone().substring(Expr::i64(1), position.clone() - Expr::i64(1));
            search(cx, I::Scan, &head, &set, Expr::bool(true))
        },
        |cx| {
            let found = search(cx, I::Scan, &tail(&text, position.clone()), &set, Expr::bool(false));
            found.clone().equals(Expr::i64(0)).select(text.length() + Expr::i64(1), position.clone() + found)
        },
    );
    define(cx, args.optional(2), next);
}

/// F_C_STRING.
pub fn for_c(cx: &mut Cx, args: Args) -> Value {
    let text = expr::string(cx, args.get(0)).pinned(&mut cx.ir);
    let as_is = index_or(cx, args.optional(1), 0).convert(ir::Type::Bool);
    let len = as_is.select(text.length(), len_trim(cx, &text));
    let result = memory::temporary(cx, &Element::character(1, len.clone() + Expr::i64(1)), &[]);
    string::assign(cx, &result, &text);
    cx.ir.store(string::character(&result, len), Expr::int(ir::Type::I8, 0));
    Value::load(result)
}

/// Both forms of TOKENIZE.
pub fn tokenize(cx: &mut Cx, args: Args) {
    let [text, set] = [0, 1].map(|position| expr::string(cx, args.get(position)).pinned(&mut cx.ir));
    let (one, index) = (|| Expr::i64(1), Element::number(Type::INDEX));
    // The positions of the separators, between two that stand for the ends of the string.
    let cuts = memory::temporary(cx, &index, &[text.length() + Expr::i64(2)]);
    let [count, longest] = [0; 2].map(|zero| cx.ir.mutable(Expr::i64(zero)));
    cx.ir.store(cuts.at(&[Expr::i64(0)]).place(), Expr::i64(0));
    let cut = move |number: Expr| cuts.at(&[number]);
    cx.count(text.length() + one(), Order::Sequential, |cx, before| {
        let position = before.clone() + one();
        let character = text.clone().substring(position.clone(), (text.length() - before.clone()).min(one()));
        let is_separator = search(cx, I::Scan, &character, &set, Expr::bool(false)).convert(ir::Type::Bool);
        cx.when(is_separator | before.clone().equals(text.length()), |cx| {
            cx.ir.store(longest, cx.ir.get(longest).max(before - cut(cx.ir.get(count)).load()));
            cx.ir.store(count, cx.ir.get(count) + one());
            cx.ir.store(cut(cx.ir.get(count)).place(), position);
        });
    });
    let (count, longest) = (cx.ir.get(count), cx.ir.get(longest));
    for (arg, is_second) in [(args.get(2), false)].into_iter().chain(args.optional(3).map(|arg| (arg, true))) {
        let (ty, text, cut) = (arg.ty, text.clone(), cut.clone());
        let (size, len) = match (ty, is_second) {
            (Type::Character(_), true) => (count.clone() - one(), one()),
            _ => (count.clone(), longest.clone()),
        };
        let element = Element::of(cx.program, ty, Some(len.clone()));
        let values = Array::computed(cx, element, vec![size], move |cx, at| {
            let (first, end) = (cut(at[0].clone()).load() + one(), cut(at[0].clone() + one()).load());
            match (ty, is_second) {
                (Type::Character(_), true) => Scalar::Stored(text.clone().substring(end, one())),
                (Type::Character(_), false) => {
                    let token = text.clone().substring(first.clone(), end - first);
                    Scalar::Stored(string::resized(cx, &token, len.clone()))
                }
                _ => Scalar::number(ty, if is_second { end - one() } else { first }),
            }
        });
        let variable = crate::designator::holder(cx, arg);
        variable.deallocate(cx);
        assign::variable(cx, arg, values.into());
    }
}
