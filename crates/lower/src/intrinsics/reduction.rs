//! What each reduction keeps, and how an element changes it.

use oxfort_ir::{self as ir, Expr, Op, ReduceOp};
use oxfort_sema::constant::{Model, Real};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree::{self, BinaryOp, Callee, ExprKind, Type};

use super::arguments::{Args, conforming_or, integer, lasting, maybe, operand};
use super::list;
use super::scalar::{constant, is_nan};
use super::traversal::{Part, Step, Totals, Traversal};
use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::designator::Entity;
use crate::element::{Element, ir_type};
use crate::value::{Array, Scalar, Value, elementwise};
use crate::view::View;
use crate::{assign, checks, expr, memory, string};

/// The first argument, and the elements of it that DIM and MASK choose.
fn source(cx: &mut Cx, args: Args) -> (Array, Traversal) {
    let array = operand(cx, args.get(0));
    let array = lasting(cx, array).into_array();
    let mask = args.named("mask").filter(|_| args.intrinsic().dummy(0).name != "mask");
    let mask = mask.map(|mask| conforming_or(cx, Some(mask), &array.extents, integer(1)));
    let dim = args.dim_of(cx, Expr::size(array.extents.len() as u64));
    let traversal = Traversal { extents: array.extents.clone(), dim, mask };
    (array, traversal)
}

/// Makes each element of the result from its final state.
fn finish(cx: &mut Cx, ty: Type, totals: Totals, result: impl Fn(&[Expr]) -> Expr + 'static) -> Value {
    elementwise(cx, Element::number(ty), totals, move |_, parts| {
        Scalar::number(ty, result(&parts.iter().map(Scalar::expr).collect::<Vec<_>>()))
    })
}

/// Combines one term for each element.
fn combine(cx: &mut Cx, over: &Traversal, op: ReduceOp, ty: Type, term: impl Fn(&mut Cx, &[Expr]) -> Expr) -> Value {
    let mut totals = over.run(cx, &[Part::accumulator(op, ty)], |cx, step| {
        let term = term(cx, step.indices);
        step.accumulate(cx, 0, term);
    });
    totals.remove(0)
}

/// Whether any element passes a test, or with `negated` whether none does. It stops at the first that does.
fn search(cx: &mut Cx, over: &Traversal, ty: Type, negated: bool, test: impl Fn(&mut Cx, &[Expr]) -> Expr) -> Value {
    let mut totals =
        over.search(cx, &[Part::ordered(ty, Expr::bool(negated))], &|cx, step| test(cx, step.indices), |cx, step| {
            let passes = test(cx, step.indices);
            cx.when(passes, |cx| {
                step.set(cx, 0, Expr::bool(!negated));
                step.settle(cx);
            });
        });
    totals.remove(0)
}

pub fn of_mask(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let (mask, over) = source(cx, args);
    let is_true = |cx: &mut Cx, indices: &[Expr]| mask.at(cx, indices).condition();
    match args.intrinsic() {
        I::Any => search(cx, &over, ty, false, is_true),
        I::All => search(cx, &over, ty, true, |cx, indices| !is_true(cx, indices)),
        I::Parity => combine(cx, &over, ReduceOp::BitXor, ty, is_true),
        _ => combine(cx, &over, ReduceOp::Add, ty, is_true),
    }
}

pub fn dot_product(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let [a, b] = [0, 1].map(|position| operand(cx, args.get(position)));
    checks::conformance(cx, a.extents(), b.extents());
    let over = Traversal { extents: crate::value::common_extents([a.extents(), b.extents()]), dim: None, mask: None };
    if ty.is_logical() {
        return search(cx, &over, ty, false, |cx, at| a.at(cx, at).condition() & b.at(cx, at).condition());
    }
    combine(cx, &over, ReduceOp::Add, ty, |cx, at| {
        let mut left = a.at(cx, at).expr();
        if ty.is_complex() {
            left = super::scalar::evaluate(&mut cx.ir, I::Conjg, vec![left], ir_type(ty));
        }
        left * b.at(cx, at).expr()
    })
}

pub fn of_values(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let (array, over) = source(cx, args);
    let op = match args.intrinsic() {
        I::Norm2 => return norm(cx, &array, &over),
        I::Sum => ReduceOp::Add,
        I::Product => ReduceOp::Mul,
        I::Maxval => ReduceOp::Max,
        I::Minval => ReduceOp::Min,
        I::Iall => ReduceOp::BitAnd,
        I::Iany => ReduceOp::BitOr,
        _ => ReduceOp::BitXor,
    };
    match (ty, op) {
        (Type::Character(_), _) => extreme_string(cx, &array, &over, op),
        (Type::Real(kind), ReduceOp::Max | ReduceOp::Min) => extreme_real(cx, &array, &over, op, kind),
        _ => combine(cx, &over, op, ty, |cx, indices| array.at(cx, indices).expr()),
    }
}

/// NaNs count only if there is nothing else. A second accumulator tells what there was: 1 for a NaN, 2 for a number.
fn extreme_real(cx: &mut Cx, array: &Array, over: &Traversal, op: ReduceOp, kind: u8) -> Value {
    let (ty, real) = (Type::Real(kind), ir::Type::real(kind));
    let number = move |value| Expr::number(real, value);
    let totals = over.run(cx, &[Part::accumulator(op, ty), Part::accumulator(ReduceOp::Max, ty)], |cx, step| {
        let x = array.at(cx, step.indices).fixed(cx).expr();
        step.accumulate(cx, 0, is_nan(x.clone()).select(op.identity(real), x.clone()));
        step.accumulate(cx, 1, is_nan(x).select(number(1.0), number(2.0)));
    });
    let empty = if op == ReduceOp::Max { -Real::huge(kind) } else { Real::huge(kind) };
    finish(cx, ty, totals, move |total| {
        let saw = |what| total[1].clone().equals(number(what));
        saw(2.0).select(total[0].clone(), saw(1.0).select(constant(Real::nan(kind)), constant(empty)))
    })
}

/// Keeps the address of the best string, starting from the one that loses to all others.
fn extreme_string(cx: &mut Cx, array: &Array, over: &Traversal, op: ReduceOp) -> Value {
    let (relation, byte) = if op == ReduceOp::Max { (Op::Gt, 0) } else { (Op::Lt, -1) };
    let worst = memory::temporary(cx, &array.element, &[]);
    memory::fill(cx, worst.place(), byte, worst.bytes());
    let totals = over.run(cx, &[Part::ordered(Type::INDEX, worst.address())], |cx, step| {
        let next = array.at(cx, step.indices);
        let wins = string::compare(cx, relation, next.view(), &at_address(&array.element, step.get(0)));
        cx.when(wins, |cx| step.set(cx, 0, next.view().address()));
    });
    let element = worst.element;
    let best = elementwise(cx, element.clone(), totals, move |_, x| Scalar::Stored(at_address(&element, x[0].expr())));
    Value::load(memory::copy(cx, &best))
}

fn at_address(element: &Element, address: Expr) -> View {
    View::scalar(element.clone(), address.convert(ir::Type::Ptr).deref())
}

fn norm(cx: &mut Cx, array: &Array, over: &Traversal) -> Value {
    let ty = array.element.ty;
    let Type::Real(kind @ 8..) = ty else {
        let squares = combine(cx, over, ReduceOp::Add, Type::Real(8), |cx, indices| {
            let x = array.at(cx, indices).fixed(cx).expr().convert(ir::Type::F64);
            x.clone() * x
        });
        return finish(cx, ty, vec![squares], |total| total[0].clone().unary(Op::Sqrt));
    };
    if over.dim.is_some() {
        return scaled_norm(cx, array, over, kind);
    }
    // Plain squares do if the largest element is of middling size.
    let limit = Model::of(kind).max_exponent / 2 - 64;
    let [least, most] = [-limit, limit].map(|exponent| constant(Real::one(kind).scale(exponent)));
    let totals = over.run(cx, &[ReduceOp::Add, ReduceOp::Max].map(|op| Part::accumulator(op, ty)), |cx, step| {
        let x = array.at(cx, step.indices).expr().unary(Op::Abs);
        let x = cx.ir.fix(x);
        let bounded = cx.ir.fix(x.clone().gt(most.clone()).select(most.clone(), x));
        step.accumulate(cx, 0, bounded.clone() * bounded.clone());
        step.accumulate(cx, 1, bounded);
    });
    let [squares, largest] = [0, 1].map(|part| totals[part].clone().into_scalar().expr());
    let is_middling = largest.clone().gt(least) & largest.lt(most);
    let scaled = |cx: &mut Cx| scaled_norm(cx, array, over, kind).into_scalar().expr();
    Scalar::number(ty, cx.choose(is_middling, |_| squares.unary(Op::Sqrt), scaled)).into()
}

/// Blue's method: small, middling and big elements are summed apart, each scaled so that its square is safe.
fn scaled_norm(cx: &mut Cx, array: &Array, over: &Traversal, kind: u8) -> Value {
    let ty = array.element.ty;
    let (half, zero) = (Model::of(kind).max_exponent / 2, constant(Real::zero(kind)));
    let power = move |exponent| constant(Real::one(kind).scale(exponent));
    let (limit, scale) = (half - 32, half + 64);
    let totals = over.run(cx, &[(); 3].map(|()| Part::accumulator(ReduceOp::Add, ty)), |cx, step| {
        let x = array.at(cx, step.indices).expr().unary(Op::Abs);
        let x = cx.ir.fix(x);
        let (is_small, is_big) = (x.clone().lt(power(-limit)), x.clone().gt(power(limit)));
        let classes = [(is_small.clone(), scale), (!(is_small | is_big.clone()), 0), (is_big, -scale)];
        for (part, (is_member, scale)) in classes.into_iter().enumerate() {
            let scaled = cx.ir.fix(is_member.select(x.clone(), zero.clone()) * power(scale));
            step.accumulate(cx, part, scaled.clone() * scaled);
        }
    });
    finish(cx, ty, totals, move |total| {
        let root = |part: usize, scale| total[part].clone().unary(Op::Sqrt) * power(scale);
        let general = root(0, -scale).binary(Op::Hypot, root(1, 0)).binary(Op::Hypot, root(2, scale));
        (total[0].clone().equals(zero.clone()) & total[2].clone().equals(zero.clone())).select(root(1, 0), general)
    })
}

/// MAXLOC, MINLOC or FINDLOC. The state is the subscripts so far, which are 0 at first, and then the best value.
pub fn location(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let (array, over) = source(cx, args);
    let (back, count) = (args.back(cx), if over.dim.is_some() { 1 } else { array.rank() });
    let mut parts: Vec<_> = (0..count).map(|_| Part::ordered(ty, Expr::i64(0))).collect();
    let is_first = |step: &Step| step.get(0).equals(Expr::zero(ir_type(ty)));
    let record = |cx: &mut Cx, step: &Step| {
        let indices = over.dim.as_ref().map_or(step.indices.to_vec(), |dim| vec![list::get(step.indices, dim)]);
        indices.into_iter().enumerate().for_each(|(part, index)| step.set(cx, part, index + Expr::i64(1)));
    };
    let mut totals = if args.intrinsic() == I::Findloc {
        let wanted = operand(cx, args.get(1)).into_scalar();
        let op = if array.element.ty.is_logical() { BinaryOp::Eqv } else { BinaryOp::Eq };
        let is_match = |cx: &mut Cx, step: &Step| {
            let value = array.at(cx, step.indices);
            expr::binary(cx, op, value.clone(), wanted.clone())
        };
        over.search(cx, &parts, &is_match, |cx, step| {
            let is_match = is_match(cx, step);
            cx.when(is_match & (back.clone() | is_first(step)), |cx| {
                record(cx, step);
                cx.when(!back.clone(), |cx| step.settle(cx));
            });
        })
    } else {
        let [wins, ties] =
            if args.intrinsic() == I::Maxloc { [BinaryOp::Gt, BinaryOp::Ge] } else { [BinaryOp::Lt, BinaryOp::Le] };
        let kept = if array.element.ty.is_character() { Type::INDEX } else { array.element.ty };
        parts.push(Part::ordered(kept, Expr::i64(0)));
        let may_win = |cx: &mut Cx, step: &Step| {
            let (value, best) = (array.at(cx, step.indices), step.get(count));
            let Scalar::Number(_, value) = value else { return Expr::bool(true) };
            let [loses, ties] = if wins == BinaryOp::Gt { [Op::Lt, Op::Le] } else { [Op::Gt, Op::Ge] };
            is_first(step) | !back.clone().select(value.clone().binary(loses, best.clone()), value.binary(ties, best))
        };
        over.search(cx, &parts, &may_win, |cx, step| {
            let value = array.at(cx, step.indices).fixed(cx);
            let (new, best) = match &value {
                Scalar::Stored(text) => (text.address(), Scalar::Stored(at_address(&text.element, step.get(count)))),
                Scalar::Number(_, number) => (number.clone(), Scalar::Number(kept, step.get(count))),
            };
            let compare = |cx: &mut Cx| {
                let compare = |cx: &mut Cx, op| expr::binary(cx, op, value.clone(), best.clone());
                let is_better = cx.choose(back.clone(), |cx| compare(cx, ties), |cx| compare(cx, wins));
                if kept.is_real() { is_better | (is_nan(step.get(count)) & !is_nan(new.clone())) } else { is_better }
            };
            let is_best = cx.choose(is_first(step), |_| Expr::bool(true), compare);
            cx.when(is_best, |cx| {
                record(cx, step);
                step.set(cx, count, new);
            });
        })
    };
    if over.dim.is_some() {
        return totals.remove(0);
    }
    let result = memory::temporary(cx, &Element::number(ty), &[Expr::size(count as u64)]);
    for (dim, subscript) in (0..count as i64).zip(totals) {
        cx.ir.store(result.at(&[Expr::i64(dim)]).place(), subscript.into_scalar().expr());
    }
    Value::load(result)
}

/// REDUCE. Each line's value lives in the result, and the state tells whether it has one yet.
pub fn with_operation(cx: &mut Cx, args: Args, expr: &tree::Expr) -> Value {
    let (array, over) = source(cx, args);
    let line = |indices: &[Expr]| over.dim.as_ref().map_or(Vec::new(), |dim| list::without(indices, dim));
    let result = memory::temporary(cx, &array.element, &line(&array.extents));
    let (operation, dummies) = operation_call(cx, args.get(1), expr);
    let started = over.run(cx, &[Part::ordered(Type::Logical(1), Expr::bool(false))], |cx, step| {
        let (total, next) = (result.at(&line(step.indices)), array.at(cx, step.indices));
        let apply = |cx: &mut Cx| {
            let next = memory::spill(cx, next.clone());
            let value = cx.shadowing(&dummies, |cx| {
                dummies
                    .iter()
                    .zip([&total, &next])
                    .for_each(|(&dummy, view)| cx.bind(dummy, Entity::View(view.clone())));
                expr::value(cx, &operation)
            });
            assign::to_view(cx, &total, &value);
        };
        let start = |cx: &mut Cx| assign::construct(cx, &total, &next.clone().into());
        cx.if_else(step.get(0).convert(ir::Type::Bool), apply, start);
        step.set(cx, 0, Expr::bool(true));
    });
    let identity = args.named("identity").map(|identity| maybe(cx, identity));
    cx.for_each(&result.extents(), ir::Order::Sequential, |cx, line| {
        let is_empty = !started[0].at(cx, line).condition();
        cx.when(is_empty, |cx| {
            let is_given = identity.as_ref().map_or(Expr::bool(false), |(_, is_present)| is_present.clone());
            cx.when(!is_given, |cx| cx.fail("`reduce` has no elements to combine, and no identity", &[]));
            identity.iter().for_each(|(identity, _)| assign::construct(cx, &result.at(line), identity));
        });
    });
    cx.defer(|cx| derived::destroy(cx, &result, &Finalize::NO));
    Value::load(result)
}

/// A reference to the operation whose actual arguments are its own dummies, which the caller gives a meaning.
fn operation_call(cx: &Cx, operation: &tree::Expr, result: &tree::Expr) -> (tree::Expr, Vec<tree::SymbolId>) {
    let Type::Procedure(interface) = operation.ty else { unreachable!("the operation is a procedure") };
    let callee = match operation.kind {
        ExprKind::Procedure(symbol) => Callee::Direct(symbol),
        _ => Callee::Indirect(Box::new(operation.clone())),
    };
    let dummies: Vec<_> = cx.program[interface].dummies.iter().flatten().copied().collect();
    let args =
        dummies.iter().map(|&dummy| tree::Arg::Expr(tree::Expr::whole(cx.program, dummy, result.span))).collect();
    let call = ExprKind::Call(Box::new(tree::Call { callee, interface, args }));
    (tree::Expr::scalar(call, result.ty, result.span), dummies)
}
