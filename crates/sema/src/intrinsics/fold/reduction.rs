//! Reductions, locations and products of arrays.

use super::array::Lines;
use super::numeric::{holds, is_nan};
use super::{Folded, Scalars, known, tabulate};
use crate::constant::MAX_PRODUCTS;
use crate::constant::{BinaryOp, Class, Constant, Real, Text, elementary, huge_integer};
use crate::intrinsics::Intrinsic as I;
use crate::tree::Type;

/// The lines along DIM, or the whole array as one line.
fn lines(args: &Scalars) -> Folded<Lines> {
    let shape = known(args.r.constant(0))?.shape();
    Ok(args.r.constant_dim().map_or_else(|| Lines::along(&[shape.iter().product()], 0), |dim| Lines::along(shape, dim)))
}

/// The elements of one line that MASK selects, each with its place in the line.
fn selected<'a>(args: &Scalars<'a>, lines: Lines, line: usize) -> Folded<Vec<(usize, &'a Constant)>> {
    let array = known(args.r.constant(0))?;
    let has_own_mask = !matches!(args.r.intrinsic, I::All | I::Any | I::Parity | I::Count);
    let mask = args.r.named("mask").filter(|_| has_own_mask).and_then(|mask| mask.as_constant());
    let is_selected = |position| mask.is_none_or(|mask| mask.element(position).as_logical() == Some(true));
    let positions = (0..lines.extent).map(|step| (step, lines.position(line, step)));
    Ok(positions.filter(|(_, position)| is_selected(*position)).map(|(step, at)| (step, array.element(at))).collect())
}

pub fn reduce(args: &Scalars, shape: Vec<usize>) -> Folded {
    let lines = lines(args)?;
    tabulate(shape, |line| {
        let elements = selected(args, lines, line)?;
        let values = || elements.iter().map(|(_, value)| *value);
        let trues = || values().filter(|value| value.as_logical() == Some(true)).count();
        let integers = || values().filter_map(Constant::as_integer);
        let combine = |first: Constant, op| Ok(values().try_fold(first, |total, value| total.binary(op, value))?);
        match args.r.intrinsic {
            I::All => args.logical_result(trues() == elements.len()),
            I::Any => args.logical_result(trues() > 0),
            I::Parity => args.logical_result(trues() % 2 == 1),
            I::Count => args.integer_result(trues()),
            I::Sum => combine(args.zero(), BinaryOp::Add),
            I::Product => combine(args.converted(&Constant::integer(1, 4))?, BinaryOp::Mul),
            I::Iall => args.integer_result(integers().fold(-1, |a, b| a & b)),
            I::Iany => args.integer_result(integers().fold(0, |a, b| a | b)),
            I::Iparity => args.integer_result(integers().fold(0, |a, b| a ^ b)),
            I::Norm2 => {
                let norm = values().filter_map(Constant::as_real).fold(Real::zero(16), elementary::hypot);
                args.converted(&Constant::Real(norm))
            }
            other => match best(&elements, other == I::Maxval, false)? {
                Some((_, value)) => Ok(value.clone()),
                None => empty_extreme(args, other == I::Maxval),
            },
        }
    })
}

/// The first, or the last, of the greatest or least elements. A NaN is chosen only if there is nothing else.
fn best<'a>(elements: &[(usize, &'a Constant)], is_max: bool, back: bool) -> Folded<Option<(usize, &'a Constant)>> {
    let op = match (is_max, back) {
        (true, false) => BinaryOp::Gt,
        (true, true) => BinaryOp::Ge,
        (false, false) => BinaryOp::Lt,
        (false, true) => BinaryOp::Le,
    };
    let Some(mut best) = elements.first().copied() else { return Ok(None) };
    for &(step, value) in elements {
        if holds(value, op, best.1)? || (is_nan(best.1) && !is_nan(value)) {
            best = (step, value);
        }
    }
    Ok(Some(best))
}

/// MAXVAL or MINVAL of no elements.
fn empty_extreme(args: &Scalars, is_max: bool) -> Folded {
    let kind = args.kind();
    Ok(match args.ty {
        Type::Integer(_) => Constant::integer(if is_max { -huge_integer(kind) - 1 } else { huge_integer(kind) }, kind),
        Type::Real(_) => Constant::Real(if is_max { -Real::huge(kind) } else { Real::huge(kind) }),
        _ => {
            let bytes = known(args.r.arg(0).len)? as usize * usize::from(kind);
            Constant::Character(Text::from_storage(kind, &vec![if is_max { 0 } else { u8::MAX }; bytes]))
        }
    })
}

pub fn location(args: &Scalars, shape: Vec<usize>) -> Folded {
    let (lines, intrinsic) = (lines(args)?, args.r.intrinsic);
    let back = args.flag(args.r.args.len() - 1);
    let find = |line| -> Folded<Option<usize>> {
        let elements = selected(args, lines, line)?;
        if intrinsic != I::Findloc {
            return Ok(best(&elements, intrinsic == I::Maxloc, back)?.map(|(step, _)| step));
        }
        let wanted = args.get(1)?;
        let op = if wanted.as_logical().is_some() { BinaryOp::Eqv } else { BinaryOp::Eq };
        let mut found = elements.iter().filter(|(_, value)| holds(value, op, wanted).unwrap_or(false));
        Ok((if back { found.next_back() } else { found.next() }).map(|(step, _)| *step))
    };
    if args.r.constant_dim().is_some() {
        return tabulate(shape, |line| args.integer_result(find(line)?.map_or(0, |step| step + 1)));
    }
    let (position, extents) = (find(0)?, known(args.r.constant(0))?.shape());
    tabulate(shape, |dim| args.integer_result(position.map_or(0, |at| Lines::along(extents, dim).locate(at).1 + 1)))
}

/// DOT_PRODUCT or MATMUL.
pub fn product(args: &Scalars, shape: Vec<usize>) -> Folded {
    let (a, b) = (known(args.r.constant(0))?, known(args.r.constant(1))?);
    let (inner, rows) = (b.shape()[0], if let [rows, _] = a.shape() { *rows } else { 1 });
    if shape.iter().product::<usize>() * inner > MAX_PRODUCTS {
        return Err(super::Unfolded::Later);
    }
    let (add, multiply) =
        if args.ty.is_logical() { (BinaryOp::Or, BinaryOp::And) } else { (BinaryOp::Add, BinaryOp::Mul) };
    let conjugates = args.r.intrinsic == I::DotProduct && args.ty.class() == Some(Class::Complex);
    tabulate(shape, |position| {
        let (row, column) = (position % rows, position / rows);
        (0..inner).try_fold(args.zero(), |total, k| {
            let left = match a.element(row + k * rows) {
                Constant::Complex(re, im) if conjugates => Constant::Complex(*re, -*im),
                other => other.clone(),
            };
            Ok(total.binary(add, &left.binary(multiply, b.element(k + column * inner))?)?)
        })
    })
}
