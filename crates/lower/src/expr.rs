//! Expressions and the intrinsic operations.

use oxfort_ir::{self as ir, Expr, Op};
use oxfort_sema::tree::{self, BinaryOp, ExprKind, SymbolId, Type, UnaryOp};

use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::{Element, number_type};
use crate::holder::Holder;
use crate::value::{Array, Scalar, Value, elementwise};
use crate::view::{Dim, View};
use crate::{assign, call, constant, constructor, intrinsics, memory, string};

/// The value of any expression. It reads variables where it is used, not now.
pub fn value(cx: &mut Cx, expr: &tree::Expr) -> Value {
    let ty = expr.ty;
    match &expr.kind {
        ExprKind::Constant(value) => constant::value(cx, value, ty, expr.len),
        ExprKind::Designator(_) => designator::existing(cx, expr).value(cx),
        ExprKind::Procedure(symbol) => Scalar::Number(ty, call::address(cx, *symbol)).into(),
        ExprKind::Null if ty.is_procedure() => Scalar::Number(ty, Expr::null()).into(),
        ExprKind::Null => placeholder(cx, expr),
        ExprKind::Paren(operand) => parenthesized(cx, operand),
        ExprKind::Unary(op, operand) => {
            let (op, operand) = (*op, value(cx, operand));
            elementwise(cx, Element::number(ty), vec![operand], move |cx, x| match op {
                UnaryOp::Negate if cx.options.wraps && ty.is_integer() => {
                    Scalar::Number(ty, Expr::zero(x[0].expr().ty()).binary(Op::WrappingSub, x[0].expr()))
                }
                UnaryOp::Negate => Scalar::Number(ty, -x[0].expr()),
                UnaryOp::Not => Scalar::number(ty, !x[0].condition()),
            })
        }
        ExprKind::Binary(BinaryOp::Concat, ..) => string::concatenation(cx, expr),
        ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) if expr.is_scalar() => {
            Scalar::number(ty, short_circuit(cx, *op, left, right)).into()
        }
        ExprKind::Binary(op, left, right) => {
            let (op, operands) = (*op, vec![value(cx, left), value(cx, right)]);
            elementwise(cx, Element::number(ty), operands, move |cx, mut x| {
                let (right, left) = (x.remove(1), x.remove(0));
                Scalar::number(ty, binary(cx, op, left, right))
            })
        }
        ExprKind::Convert(_) | ExprKind::Resize { .. } => {
            let operand = value(cx, unconverted(expr));
            reconverted(cx, expr, operand)
        }
        ExprKind::Call(reference) => call::value(cx, reference),
        ExprKind::Intrinsic(reference) => intrinsics::function(cx, expr, reference),
        ExprKind::Array(items) => {
            call::keeping_results(cx, |visitor| expr.walk(visitor), |cx| constructor::array(cx, expr, items)).into()
        }
        ExprKind::Structure(values) => Scalar::Stored(constructor::structure(cx, ty, values)).into(),
        ExprKind::Let { bindings, value } => statement_function(cx, bindings, value),
        ExprKind::Conditional { condition, then, otherwise } => conditional(cx, expr, condition, [then, otherwise]),
    }
}

pub fn scalar(cx: &mut Cx, expr: &tree::Expr) -> Scalar {
    value(cx, expr).into_scalar()
}

pub fn array(cx: &mut Cx, expr: &tree::Expr) -> Array {
    value(cx, expr).into_array()
}

/// The value of a numeric or logical scalar, which outlives the temporaries that it needs.
pub fn number(cx: &mut Cx, expr: &tree::Expr) -> Expr {
    cx.scoped(|cx| scalar(cx, expr).expr())
}

/// The value of an integer scalar, as an `I64`.
pub fn index(cx: &mut Cx, expr: &tree::Expr) -> Expr {
    number(cx, expr).convert(ir::Type::I64)
}

/// The value of a logical scalar, as a `Bool`.
pub fn condition(cx: &mut Cx, expr: &tree::Expr) -> Expr {
    number(cx, expr).convert(ir::Type::Bool)
}

/// The value of a character scalar.
pub fn string(cx: &mut Cx, expr: &tree::Expr) -> View {
    scalar(cx, expr).view().clone()
}

/// A value of the type and rank of `expr` that has no data: for `null()`, and after [`Cx::unsupported`].
pub fn placeholder(cx: &mut Cx, expr: &tree::Expr) -> Value {
    let mut element = crate::derived::table::stand_in(cx, expr.ty);
    if let (Type::Character(kind), Some(len)) = (expr.ty, expr.len) {
        element = Element::character(kind, Expr::i64(len));
    }
    Value::load(View::of_extents(element, Expr::null().deref(), &vec![Expr::i64(0); expr.rank()]))
}

/// What `expr` is without the changes of type and length that are applied to it last.
pub fn unconverted(expr: &tree::Expr) -> &tree::Expr {
    match &expr.kind {
        ExprKind::Convert(operand) | ExprKind::Resize { value: operand, .. } => unconverted(operand),
        _ => expr,
    }
}

/// The value of `expr`, given that of [`unconverted`].
pub fn reconverted(cx: &mut Cx, expr: &tree::Expr, innermost: Value) -> Value {
    match &expr.kind {
        ExprKind::Convert(operand) => {
            let operand = reconverted(cx, operand, innermost);
            convert(cx, operand, expr.ty)
        }
        ExprKind::Resize { value: operand, len } => {
            let (operand, len) = (reconverted(cx, operand, innermost), index(cx, len));
            let len = cx.ir.fix(len.max(Expr::i64(0)));
            let element = Element::of(cx.program, expr.ty, Some(len.clone()));
            elementwise(cx, element, vec![operand], move |cx, x| {
                Scalar::Stored(string::resized(cx, x[0].view(), len.clone()))
            })
        }
        _ => innermost,
    }
}

/// Converts between numeric types, between kinds, or between integer and logical.
pub fn convert(cx: &mut Cx, operand: Value, ty: Type) -> Value {
    let from = operand.element();
    match ty {
        _ if from.ty == ty => operand,
        Type::Character(kind) => {
            elementwise(cx, Element::character(kind, from.length()), vec![operand], move |cx, x| {
                Scalar::Stored(string::converted(cx, x[0].view(), kind))
            })
        }
        Type::Logical(_) => {
            elementwise(cx, Element::number(ty), vec![operand], move |_, x| Scalar::number(ty, x[0].condition()))
        }
        _ if number_type(ty).is_none() => operand,
        _ => elementwise(cx, Element::number(ty), vec![operand], move |_, x| Scalar::number(ty, x[0].expr())),
    }
}

/// Any binary operation on scalars but concatenation. Comparisons and logical operations give a `Bool`.
pub fn binary(cx: &mut Cx, op: BinaryOp, left: Scalar, right: Scalar) -> Expr {
    let wraps = cx.options.wraps && matches!(left, Scalar::Number(Type::Integer(_), _));
    let operation = match op {
        BinaryOp::Add if wraps => Op::WrappingAdd,
        BinaryOp::Sub if wraps => Op::WrappingSub,
        BinaryOp::Mul if wraps => Op::WrappingMul,
        BinaryOp::Add => Op::Add,
        BinaryOp::Sub => Op::Sub,
        BinaryOp::Mul => Op::Mul,
        BinaryOp::Div => Op::Div,
        BinaryOp::Pow if matches!(right, Scalar::Number(Type::Integer(_), _)) => Op::PowInt,
        BinaryOp::Pow => Op::Pow,
        BinaryOp::And => return truth(left) & truth(right),
        BinaryOp::Or => return truth(left) | truth(right),
        BinaryOp::Eqv => return truth(left).equals(truth(right)),
        BinaryOp::Neqv => return truth(left).differs(truth(right)),
        BinaryOp::Concat => unreachable!("concatenation gives a string"),
        BinaryOp::Eq => Op::Eq,
        BinaryOp::Ne => Op::Ne,
        BinaryOp::Lt => Op::Lt,
        BinaryOp::Le => Op::Le,
        BinaryOp::Gt => Op::Gt,
        BinaryOp::Ge => Op::Ge,
    };
    match (left, right) {
        (Scalar::Stored(left), Scalar::Stored(right)) => string::compare(cx, operation, &left, &right),
        (left, right) => left.into_expr().binary(operation, right.into_expr()),
    }
}

fn truth(value: Scalar) -> Expr {
    value.into_expr().convert(oxfort_ir::Type::Bool)
}

/// The standard lets either operand go unevaluated, and programs count on the left guarding the right.
fn short_circuit(cx: &mut Cx, op: BinaryOp, left: &tree::Expr, right: &tree::Expr) -> Expr {
    let left = condition(cx, left);
    let right = |cx: &mut Cx| condition(cx, right);
    match op {
        BinaryOp::And => cx.choose(left, right, |_| Expr::bool(false)),
        _ => cx.choose(left, |_| Expr::bool(true), right),
    }
}

fn parenthesized(cx: &mut Cx, operand: &tree::Expr) -> Value {
    let inner = value(cx, operand);
    let ty = operand.ty;
    match inner {
        _ if ty.is_real() || ty.is_complex() => elementwise(cx, Element::number(ty), vec![inner], move |_, x| {
            Scalar::Number(ty, x[0].expr().unary(Op::Paren))
        }),
        _ if !cx.program.is_variable(operand) => inner,
        Value::Scalar(Scalar::Stored(_)) => Value::load(memory::copy(cx, &inner)),
        _ => elementwise(cx, inner.element(), vec![inner], |_, mut x| x.swap_remove(0)),
    }
}

fn statement_function(cx: &mut Cx, bindings: &[(SymbolId, tree::Expr)], body: &tree::Expr) -> Value {
    let mut entities = Vec::new();
    for (symbol, actual) in bindings {
        entities.push(match (scalar(cx, actual).fixed(cx), cx.program.object(*symbol).constant_len()) {
            (Scalar::Number(ty, value), _) => Entity::Number(ty, value),
            (Scalar::Stored(text), Some(len)) => Entity::View(string::resized(cx, &text, Expr::i64(len))),
            (Scalar::Stored(view), None) => Entity::View(view),
        });
    }
    let symbols: Vec<_> = bindings.iter().map(|(symbol, _)| *symbol).collect();
    cx.shadowing(&symbols, |cx| {
        symbols.iter().zip(entities).for_each(|(&symbol, entity)| cx.bind(symbol, entity));
        value(cx, body)
    })
}

fn conditional(cx: &mut Cx, expr: &tree::Expr, test: &tree::Expr, [then, otherwise]: [&tree::Expr; 2]) -> Value {
    let test = condition(cx, test);
    if expr.is_scalar() && number_type(expr.ty).is_some() {
        return Scalar::Number(expr.ty, cx.choose(test, |cx| number(cx, then), |cx| number(cx, otherwise))).into();
    }
    let result = Holder::allocatable(cx, expr.ty, expr.rank());
    let fill = |cx: &mut Cx, operand| {
        let operand = value(cx, operand);
        let dims = operand.extents().iter().cloned().map(Dim::of_extent).collect();
        let copy = assign::allocate_copy(cx, &result, &operand, dims);
        result.associate(cx, &copy);
    };
    cx.if_else(test, |cx| fill(cx, then), |cx| fill(cx, otherwise));
    cx.defer(|cx| result.release(cx, &crate::derived::Finalize::NO));
    Value::load(result.view(cx))
}
