//! Operations on complex numbers. As in gfortran, no effort is made to recover an infinity from a NaN.

use oxfort_ir::{Op, Type};

use super::{Arithmetic, elementary, integer, library, real};
use crate::llvm::Value;

pub fn apply<'c>(arithmetic: Arithmetic<'_, 'c>, op: Op, ty: Type, operands: &[Value<'c>]) -> Value<'c> {
    let (x, y) = (operands[0], operands[operands.len() - 1]);
    let ((a, b), (c, d)) = (x.parts(), y.parts());
    let part = |op, first, second| real::apply(arithmetic, op, ty.part(), &[first, second]);
    let both = |combine| integer::apply(arithmetic.e, combine, Type::Bool, &[part(op, a, c), part(op, b, d)]).into();
    match op {
        Op::Add | Op::Sub => x.zip(y, |first, second| part(op, first, second)),
        Op::Neg => x.zip(x, |only, _| real::apply(arithmetic, op, ty.part(), &[only])),
        Op::Mul => {
            Value::Complex(part(Op::Sub, part(op, a, c), part(op, b, d)), part(Op::Add, part(op, a, d), part(op, b, c)))
        }
        Op::Div => divide(arithmetic, ty.part(), x, y),
        Op::Eq => both(Op::And),
        Op::Ne => both(Op::Or),
        Op::RealPart => a.into(),
        Op::ImaginaryPart => b.into(),
        Op::Modulus => part(Op::Hypot, a, b).into(),
        _ if arithmetic.is_on_device => elementary::apply(arithmetic, op, ty, operands),
        _ => library::complex(arithmetic.e, op, ty, operands),
    }
}

/// Smith's method, which scales by the ratio of the divisor's parts so that no square overflows.
fn divide<'c>(arithmetic: Arithmetic<'_, 'c>, ty: Type, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let ((a, b), (c, d)) = (x.parts(), y.parts());
    let apply = |op, first, second| real::apply(arithmetic, op, ty, &[first, second]);
    let [size_c, size_d] = [c, d].map(|part| real::apply(arithmetic, Op::Abs, ty, &[part]));
    let is_steep = apply(Op::Lt, size_c, size_d);
    let pick = |steep, flat| arithmetic.e.select(is_steep, steep, flat);
    let (small, large) = (pick(c, d), pick(d, c));
    let ratio = apply(Op::Div, small, large);
    let divisor = apply(Op::Add, apply(Op::Mul, small, ratio), large);
    let re = apply(Op::Add, apply(Op::Mul, pick(a, b), ratio), pick(b, a));
    let scaled = apply(Op::Mul, pick(b, a), ratio);
    let im = apply(Op::Sub, pick(scaled, b), pick(a, scaled));
    Value::Complex(apply(Op::Div, re, divisor), apply(Op::Div, im, divisor))
}
