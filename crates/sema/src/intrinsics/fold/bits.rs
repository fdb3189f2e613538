//! Elemental functions of bits (16.3).

use super::{Folded, Scalars, Unfolded};
use crate::constant::{Constant, wrap_integer};
use crate::intrinsics::Intrinsic as I;

/// `kind` is that of the first argument.
pub fn elemental(args: &Scalars, kind: u8) -> Folded {
    let size = 8 * i128::from(kind);
    let bits = |arg| match args.get(arg)? {
        Constant::Integer { value, kind } => Ok(*value as u128 & mask(8 * i128::from(*kind))),
        _ => Err(Unfolded::Later),
    };
    let (i, count) = (bits(0)?, |arg| args.integer(arg));
    let value = match args.r.intrinsic {
        I::Bge => return args.logical_result(i >= bits(1)?),
        I::Bgt => return args.logical_result(i > bits(1)?),
        I::Ble => return args.logical_result(i <= bits(1)?),
        I::Blt => return args.logical_result(i < bits(1)?),
        I::Btest => return args.logical_result(shift(i, -count(1)?) & 1 == 1),
        I::Iand | I::And => i & bits(1)?,
        I::Ior | I::Or => i | bits(1)?,
        I::Ieor | I::Xor => i ^ bits(1)?,
        I::Not => !i,
        I::Ibclr => i & !shift(1, count(1)?),
        I::Ibset => i | shift(1, count(1)?),
        I::Ibits => shift(i, -count(1)?) & mask(count(2)?),
        I::Ishft | I::Shiftl => shift(i, count(1)?),
        I::Shiftr => shift(i, -count(1)?),
        I::Shifta => (args.integer(0)? >> count(1)?.min(127)) as u128,
        I::Dshiftl => shift(i, count(2)?) | shift(bits(1)?, count(2)? - size),
        I::Dshiftr => shift(i, size - count(2)?) | shift(bits(1)?, -count(2)?),
        I::Ishftc => {
            let width = count(2).unwrap_or(size);
            let (field, left) = (i & mask(width), count(1)?.rem_euclid(width));
            (i & !mask(width)) | ((shift(field, left) | shift(field, left - width)) & mask(width))
        }
        I::MergeBits => (i & bits(2)?) | (bits(1)? & !bits(2)?),
        I::Leadz => u128::from(i.leading_zeros()) + size as u128 - 128,
        I::Trailz => u128::from(i.trailing_zeros()).min(size as u128),
        I::Popcnt => i.count_ones().into(),
        I::Poppar => (i.count_ones() % 2).into(),
        I::Maskl | I::Maskr if count(0)? > 8 * i128::from(args.kind()) => {
            return Err(Unfolded::Argument(0, "cannot exceed the number of bits in the result"));
        }
        I::Maskl => !mask(8 * i128::from(args.kind()) - count(0)?),
        I::Maskr => mask(count(0)?),
        _ => return Err(Unfolded::Later),
    };
    Ok(Constant::integer(wrap_integer(value, args.kind()), args.kind()))
}

/// Shifts left, or right by a negative count.
fn shift(bits: u128, count: i128) -> u128 {
    let distance = count.unsigned_abs().min(128) as u32;
    if count < 0 { bits.unbounded_shr(distance) } else { bits.unbounded_shl(distance) }
}

/// The lowest `count` bits.
fn mask(count: i128) -> u128 {
    !shift(u128::MAX, count)
}
