//! MATMUL, with loops that go along columns.

use oxfort_ir::{Expr, Order, ReduceOp};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::{self, ExprKind, Type};

use super::arguments::{Args, operand, stored};
use super::traversal::{Part, Traversal};
use crate::call::direct;
use crate::context::Cx;
use crate::element::{Element, ir_type};
use crate::value::Value;
use crate::view::View;
use crate::{checks, memory};

/// How many columns of the first operand are added to a column of the result in one pass over it.
const COLUMNS: i64 = 4;

/// From this extent on, the run-time library's blocked product is faster.
const BIG: i64 = 24;

/// An operand, seen as a matrix.
struct Matrix {
    value: Value,
    /// The value's dimensions are the other way round. A vector is then a row, and otherwise a column.
    is_transposed: bool,
}

impl Matrix {
    /// An operand whose elements are used several times is computed once. TRANSPOSE of one takes no copy.
    fn of(cx: &mut Cx, arg: &tree::Expr, is_row: bool, is_reused: bool) -> Matrix {
        let (arg, is_transposed) = match &arg.kind {
            ExprKind::Intrinsic(call) if call.intrinsic == Intrinsic::Transpose => (Args(call).get(0), true),
            _ => (arg, is_row),
        };
        let value = operand(cx, arg);
        Matrix { value: if is_reused { stored(cx, &value) } else { value }, is_transposed }
    }

    fn extents(&self) -> [Expr; 2] {
        let extent = |dim: bool| self.value.extents().get(usize::from(dim)).cloned().unwrap_or(Expr::i64(1));
        [extent(self.is_transposed), extent(!self.is_transposed)]
    }

    fn at(&self, cx: &mut Cx, row: &Expr, column: &Expr) -> Expr {
        let indices = if self.is_transposed { [column, row] } else { [row, column] }.map(Expr::clone);
        self.value.at(cx, &indices[..self.value.extents().len()]).expr()
    }
}

pub fn product(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let (left, right) = (args.get(0), args.get(1));
    let a = Matrix::of(cx, left, left.rank() == 1, right.rank() == 2);
    let b = Matrix::of(cx, right, false, left.rank() == 2);
    let ([rows, _], [_, columns]) = (a.extents(), b.extents());
    let result = memory::temporary(cx, &Element::number(ty), &[rows, columns]);
    let inline = if a.is_transposed { by_dot_products } else { by_columns };
    let [inner, columns] = b.extents();
    let [_, width] = a.extents();
    let message = "MATMUL's first argument has {} columns, but its second {} rows";
    checks::forbid(cx, width.clone().differs(inner.clone()), message, &[width, inner.clone()]);
    let is_big = match (ty, left.rank(), right.rank()) {
        // The library is neither checked nor on a device.
        _ if cx.options.watched || (cx.options.separate_memory && cx.frame.region.is_some()) => Expr::bool(false),
        (Type::Real(4 | 8), 2, 2) => a.extents()[0].clone().min(inner).min(columns).ge(Expr::i64(BIG)),
        _ => Expr::bool(false),
    };
    cx.if_else(is_big, |cx| by_library(cx, &a, &b, &result), |cx| inline(cx, &a, &b, &result));
    let extents: Vec<_> = result
        .extents()
        .into_iter()
        .zip([left, right])
        .filter(|(_, it)| it.rank() == 2)
        .map(|(extent, _)| extent)
        .collect();
    Value::load(View::of_extents(result.element.clone(), result.place(), &extents))
}

fn by_library(cx: &mut Cx, a: &Matrix, b: &Matrix, result: &View) {
    let mut args = [&a.extents()[..1], &b.extents()].concat();
    for matrix in [a, b] {
        let view = memory::materialize(cx, &matrix.value);
        let stride = |dim: bool| view.strides()[usize::from(dim)].clone() / view.element.size.clone();
        args.extend([view.address(), stride(matrix.is_transposed), stride(!matrix.is_transposed)]);
    }
    args.push(result.address());
    direct::pure(&mut cx.ir, if result.ty() == Type::Real(4) { "oxf_matmul4" } else { "oxf_matmul8" }, args);
}

/// How terms are added up, and how two elements make a term.
fn operators(ty: Type) -> (ReduceOp, ReduceOp) {
    if ty.is_logical() { (ReduceOp::Or, ReduceOp::And) } else { (ReduceOp::Add, ReduceOp::Mul) }
}

/// For a first operand whose rows lie along memory.
fn by_dot_products(cx: &mut Cx, a: &Matrix, b: &Matrix, result: &View) {
    let ((add, multiply), [inner, _]) = (operators(result.ty()), b.extents());
    let over = Traversal { extents: vec![inner], dim: None, mask: None };
    cx.for_each(&result.extents(), Order::Independent, |cx, at| {
        let mut totals = over.run(cx, &[Part::accumulator(add, result.ty())], |cx, step| {
            let term = multiply.combine(a.at(cx, &at[0], &step.indices[0]), b.at(cx, &step.indices[0], &at[1]));
            step.accumulate(cx, 0, term);
        });
        cx.ir.store(result.at(at).place(), totals.remove(0).into_scalar().expr());
    });
}

/// Each column of the result is a sum of multiples of the first operand's columns.
fn by_columns(cx: &mut Cx, a: &Matrix, b: &Matrix, result: &View) {
    let ((add, multiply), [rows, _], [inner, columns]) = (operators(result.ty()), a.extents(), b.extents());
    let blocks = cx.ir.fix(inner.clone() / Expr::i64(COLUMNS));
    cx.count(columns, Order::Independent, |cx, column| {
        let element = |row: &Expr| result.at(&[row.clone(), column.clone()]);
        let add_columns = |cx: &mut Cx, first: Expr, count: i64| {
            let factor = |offset| {
                let k = first.clone() + Expr::i64(offset);
                let factor = b.at(cx, &k, &column);
                (k, cx.ir.fix(factor))
            };
            let factors: Vec<_> = (0..count).map(factor).collect();
            cx.count(rows.clone(), Order::Independent, |cx, row| {
                let sum = factors.iter().fold(element(&row).load(), |sum, (k, factor)| {
                    add.combine(sum, multiply.combine(a.at(cx, &row, k), factor.clone()))
                });
                cx.ir.store(element(&row).place(), sum);
            });
        };
        let zero = add.identity(ir_type(result.ty()));
        cx.count(rows.clone(), Order::Independent, |cx, row| cx.ir.store(element(&row).place(), zero));
        cx.count(blocks.clone(), Order::Sequential, |cx, block| add_columns(cx, block * Expr::i64(COLUMNS), COLUMNS));
        let done = blocks * Expr::i64(COLUMNS);
        cx.count(inner - done.clone(), Order::Sequential, |cx, k| add_columns(cx, done + k, 1));
    });
}
