//! Functions of bits (16.3). They rely on the IR's shifts, which shift everything out for a count out of range.

use oxfort_ir::{Expr, Op, Type};
use oxfort_sema::intrinsics::Intrinsic as I;

pub fn evaluate(intrinsic: I, args: &[Expr], result: Type) -> Expr {
    let ty = if result == Type::Bool || intrinsic == I::Poppar { args[0].ty() } else { result };
    let arg = |position: usize| args[position].clone().convert(ty);
    let number = |value| Expr::int(ty, value);
    let size = || number(8 * i128::from(ty.size()));
    let mask = |count: Expr| !left(number(-1), count);
    let is_below = |a: usize, b: usize| {
        let wide = args[0].ty().max(args[1].ty());
        args[a].clone().cast(Op::ZeroExtend, wide).binary(Op::UnsignedLt, args[b].clone().cast(Op::ZeroExtend, wide))
    };
    match intrinsic {
        I::Blt => is_below(0, 1),
        I::Bgt => is_below(1, 0),
        I::Bge => !is_below(0, 1),
        I::Ble => !is_below(1, 0),
        I::Btest => (right(arg(0), arg(1)) & number(1)).differs(number(0)),
        I::Ibclr => arg(0) & !left(number(1), arg(1)),
        I::Ibset => arg(0) | left(number(1), arg(1)),
        I::Ibits => right(arg(0), arg(1)) & mask(arg(2)),
        I::Ishft => arg(1).lt(number(0)).select(right(arg(0), -arg(1)), left(arg(0), arg(1))),
        I::Shiftl => left(arg(0), arg(1)),
        I::Shiftr => right(arg(0), arg(1)),
        I::Shifta => arg(0).binary(Op::ShiftRightSigned, arg(1)),
        I::Dshiftl => left(arg(0), arg(2)) | right(arg(1), size() - arg(2)),
        I::Dshiftr => left(arg(0), size() - arg(2)) | right(arg(1), arg(2)),
        I::Ishftc => {
            let field = || arg(0) & mask(arg(2));
            let count = || arg(1).lt(number(0)).select(arg(1) + arg(2), arg(1));
            (arg(0) & !mask(arg(2))) | ((left(field(), count()) | right(field(), arg(2) - count())) & mask(arg(2)))
        }
        I::MergeBits => (arg(0) & arg(2)) | (arg(1) & !arg(2)),
        I::Poppar => (arg(0).unary(Op::PopCount) & number(1)).convert(result),
        I::Maskl => !right(number(-1), arg(0)),
        I::Maskr => mask(arg(0)),
        I::Mvbits => {
            let field = right(arg(0), arg(1)) & mask(arg(2));
            (arg(3) & !left(mask(arg(2)), arg(4))) | left(field, arg(4))
        }
        _ => unreachable!("`{}` is not a function of bits", intrinsic.name()),
    }
}

fn left(value: Expr, count: Expr) -> Expr {
    value.binary(Op::ShiftLeft, count)
}

fn right(value: Expr, count: Expr) -> Expr {
    value.binary(Op::ShiftRight, count)
}
