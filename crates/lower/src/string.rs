//! Character values: assignment, concatenation and comparison.

use oxfort_ir::{self as ir, Expr, Op, Order, Place};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::{self, BinaryOp, ExprKind};

use crate::call::direct;
use crate::context::Cx;
use crate::element::Element;
use crate::value::{Scalar, Value, elementwise};
use crate::view::View;
use crate::{constant, designator, expr, intrinsics, memory, overlap};

const BLANK: i128 = b' ' as i128;

pub fn kind(text: &View) -> u8 {
    text.ty().kind().expect("the type is character")
}

/// The character at `index`, which counts from 0.
pub fn character(text: &View, index: Expr) -> Place {
    text.place().nth(index, Expr::size(kind(text).into()))
}

/// The code of the character at `index`, which counts from 0, as an `I64`.
pub fn code(text: &View, index: Expr) -> Expr {
    character(text, index).load(ir::Type::integer(kind(text))).cast(Op::ZeroExtend, ir::Type::I64)
}

/// A default character constant.
pub fn literal(cx: &mut Cx, text: &[u8]) -> View {
    View::string(1, constant::bytes(cx, text, 1), Expr::size(text.len() as u64))
}

/// Copies `from` to `to`, cut or padded with blanks. They may overlap.
pub fn assign(cx: &mut Cx, to: &View, from: &View) {
    let (kind, room) = (kind(to), to.length());
    if room.as_int() == Some(1) && from.length().as_int().is_some_and(|len| len > 0) {
        return cx.ir.store(character(to, Expr::i64(0)), character(from, Expr::i64(0)).load(ir::Type::integer(kind)));
    }
    if room == from.length() {
        return cx.ir.copy(to.place(), from.place(), to.element.size.clone());
    }
    let to = to.pinned(&mut cx.ir);
    let copied = cx.ir.fix(to.length().min(from.length()));
    if copied.as_int() != Some(0) {
        cx.ir.copy(to.place(), from.place(), copied.clone() * Expr::size(kind.into()));
    }
    pad(cx, &to, copied);
}

/// Blanks the characters from `start`, which counts from 0 and is at most the length.
pub fn pad(cx: &mut Cx, text: &View, start: Expr) {
    let count = text.length() - start.clone();
    if count.as_int() == Some(0) {
        return;
    }
    match kind(text) {
        1 => memory::fill(cx, character(text, start), BLANK, count),
        kind => cx.count(count, Order::Independent, |cx, index| {
            cx.ir.store(character(text, start + index), Expr::int(ir::Type::integer(kind), BLANK));
        }),
    }
}

/// `text` with the length `len`.
pub fn resized(cx: &mut Cx, text: &View, len: Expr) -> View {
    let element = Element::character(kind(text), len.clone());
    if len == text.length() || len.le(text.length()).as_int() == Some(1) {
        return text.clone().retyped(element);
    }
    let copy = memory::temporary(cx, &element, &[]);
    assign(cx, &copy, text);
    copy
}

/// `text` in another kind. A character that the kind lacks becomes a question mark.
pub fn converted(cx: &mut Cx, text: &View, kind: u8) -> View {
    let copy = memory::temporary(cx, &Element::character(kind, text.length()), &[]);
    cx.count(copy.length(), Order::Independent, |cx, index| {
        let mut code = code(text, index.clone());
        if kind == 1 {
            code = code.clone().gt(Expr::i64(255)).select(Expr::i64(b'?'.into()), code);
        }
        cx.ir.store(character(&copy, index), code.convert(ir::Type::integer(kind)));
    });
    copy
}

/// Whether `left` stands in `relation` to `right`, the shorter being padded with blanks.
pub fn compare(cx: &mut Cx, relation: Op, left: &View, right: &View) -> Expr {
    if [left, right].iter().all(|text| text.length().as_int() == Some(1)) {
        return code(left, Expr::i64(0)).binary(relation, code(right, Expr::i64(0)));
    }
    let name = if kind(left) == 1 { "oxf_compare_string" } else { "oxf_compare_string4" };
    let args = vec![left.address(), left.length(), right.address(), right.length()];
    direct::pure_value(&mut cx.ir, name, args, ir::Type::I32).binary(relation, Expr::i32(0))
}

/// The operands of a chain of concatenations, from left to right.
fn operands(expr: &tree::Expr) -> Vec<&tree::Expr> {
    let (mut pending, mut operands) = (vec![expr], Vec::new());
    while let Some(next) = pending.pop() {
        match &next.kind {
            ExprKind::Binary(BinaryOp::Concat, left, right) => pending.extend([&**right, left]),
            _ => operands.push(next),
        }
    }
    operands
}

fn trim_argument(expr: &tree::Expr) -> Option<&tree::Expr> {
    let ExprKind::Intrinsic(call) = &expr.kind else { return None };
    call.args.first()?.as_ref().filter(|_| call.intrinsic == Intrinsic::Trim)
}

/// Their values. TRIM takes no copy unless a function could change its argument.
fn pieces(cx: &mut Cx, expr: &tree::Expr) -> Vec<Value> {
    let has_call = expr.any(|part| matches!(part.kind, ExprKind::Call(_)));
    let piece = |operand: &tree::Expr| match trim_argument(operand) {
        Some(text) if !has_call => Value::load(intrinsics::trimmed(cx, text)),
        _ => expr::value(cx, operand).fixed(cx),
    };
    operands(expr).into_iter().map(piece).collect()
}

/// Assigns a concatenation to a scalar with no temporary, if that can be done.
pub fn assign_joined(cx: &mut Cx, target: &tree::Expr, source: &tree::Expr) -> bool {
    let (program, operands) = (cx.program, operands(source));
    if operands.len() < 2 || !target.is_scalar() || source.ty != target.ty {
        return false;
    }
    let is_apart = |operand: &&tree::Expr| !overlap::may_read(program, operand, target);
    if program.is_allocatable(target) {
        let is_deferred = program.declaration(target).is_some_and(|object| object.has_deferred_len());
        if !is_deferred || operands.iter().all(|it| it.len.is_some()) {
            return false;
        }
        let pieces = pieces(cx, source);
        let (holder, element) = (designator::holder(cx, target).pinned(cx), joined_element(cx, &pieces));
        let whole = memory::allocate(cx, element, Vec::new());
        join(cx, &whole, &Vec::from_iter(pieces.into_iter().map(Value::into_scalar)));
        let current = holder.view(cx);
        let keep = |cx: &mut Cx| {
            cx.ir.copy(current.place(), whole.place(), whole.bytes());
            cx.ir.call("free", vec![whole.address()]);
        };
        let replace = |cx: &mut Cx| {
            holder.deallocate(cx);
            holder.associate(cx, &whole);
        };
        cx.if_else(holder.exists().select(current.length().equals(whole.length()), Expr::bool(false)), keep, replace);
        return true;
    }
    // `line = trim(line)//more` leaves the start of the line, and the blanks at its end, as they are.
    let appends =
        trim_argument(operands[0]) == Some(target) && !source.any(|part| matches!(part.kind, ExprKind::Call(_)));
    if !operands[usize::from(appends)..].iter().all(is_apart) {
        return false;
    }
    let pieces = pieces(cx, source);
    let whole = designator::view(cx, target).pinned(&mut cx.ir);
    let mut start = Expr::i64(0);
    for (number, piece) in pieces.into_iter().map(Value::into_scalar).enumerate() {
        let count = cx.ir.fix(piece.view().length().min(whole.length() - start.clone()));
        if number > 0 || !appends {
            cx.ir.copy(
                character(&whole, start.clone()),
                piece.view().place(),
                count.clone() * Expr::size(kind(&whole).into()),
            );
        }
        start = cx.ir.fix(start + count);
    }
    if !appends {
        pad(cx, &whole, start);
    }
    true
}

/// The type of `pieces` put together.
fn joined_element(cx: &mut Cx, pieces: &[Value]) -> Element {
    let len = pieces.iter().fold(Expr::i64(0), |len, piece| len + piece.element().length());
    Element::of(cx.program, pieces[0].element().ty, Some(cx.ir.fix(len)))
}

/// Writes `pieces` one after the other into `whole`, which has their total length and overlaps none of them.
fn join(cx: &mut Cx, whole: &View, pieces: &[Scalar]) {
    let mut start = Expr::i64(0);
    for piece in pieces.iter().map(Scalar::view) {
        cx.ir.copy(character(whole, start.clone()), piece.place(), piece.element.size.clone());
        start = cx.ir.fix(start + piece.length());
    }
}

/// A chain of concatenations takes one temporary.
pub fn concatenation(cx: &mut Cx, expr: &tree::Expr) -> Value {
    let pieces = pieces(cx, expr);
    let element = joined_element(cx, &pieces);
    elementwise(cx, element.clone(), pieces, move |cx, pieces| {
        let whole = memory::temporary(cx, &element, &[]);
        join(cx, &whole, &pieces);
        Scalar::Stored(whole)
    })
}
