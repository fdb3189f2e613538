//! Loads and stores one lane at a time, for the processors whose instructions that gather and scatter are slower.

use inkwell::values::InstructionOpcode::{Add, Mul};
use oxfort_ir::{Expr, Op, Place, Subscript, Type};

use super::shape::{Shape, UNIFORM, distance};
use super::values::vector;
use super::{Mask, Strip};
use crate::alias::Marks;
use crate::function::Body;
use crate::llvm::Scalar;
use crate::{expr, place};

/// Each lane's address, by scalar arithmetic, if only the indices of its subscripts differ between lanes. Taking
/// addresses out of a vector costs more.
pub fn addresses<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, place: &Place) -> Option<Vec<Scalar<'c>>> {
    let (e, shapes) = (b.e, s.shapes);
    match place {
        _ if shapes.of_address(place) == UNIFORM => Some(vec![place::address(b, place); s.e.lanes as usize]),
        Place::Field(base, offset) => Some(addresses(s, b, base)?.into_iter().map(|it| e.field(it, *offset)).collect()),
        Place::Element(base, subscripts)
            if subscripts.iter().all(|it| shapes.of(&it.lower) == UNIFORM && shapes.of(&it.stride) == UNIFORM) =>
        {
            let (mut all, mut shift) = (addresses(s, b, base)?, Expr::i64(0));
            let mut moves = Vec::new();
            for subscript @ Subscript { index, lower, stride } in subscripts {
                if shapes.of(index) == UNIFORM {
                    shift = shift + distance(subscript);
                } else {
                    shift = shift - lower.clone() * stride.clone();
                    moves.push((indices(s, b, index), expr::scalar(b, stride)));
                }
            }
            let shift = expr::scalar(b, &shift);
            for (lane, address) in all.iter_mut().enumerate() {
                let further = |at, (indices, stride): &(Vec<_>, _)| e.wander(at, e.binary(Mul, indices[lane], *stride));
                *address = moves.iter().fold(e.wander(*address, shift), further);
            }
            Some(all)
        }
        _ => None,
    }
}

fn indices<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, index: &Expr) -> Vec<Scalar<'c>> {
    let (e, lanes) = (b.e, 0..s.e.lanes);
    if let Shape::Linear(step) = s.shapes.of(index) {
        let first = expr::scalar(b, index);
        return lanes.map(|lane| e.binary(Add, first, e.int(Type::I64, i128::from(step) * i128::from(lane)))).collect();
    }
    let all = vector(s, b, narrow(index), None).scalar();
    lanes.map(|lane| e.resize(e.lane(all, lane), e.ty(Type::I64), true)).collect()
}

/// An index as it was before it was widened.
pub fn narrow(index: &Expr) -> &Expr {
    match index {
        Expr::Op(Op::Convert, _, operands) if operands[0].ty() == Type::I32 => &operands[0],
        index => index,
    }
}

/// The lanes of a vector of addresses. Those outside `mask` get a spare slot, which costs less than a branch for each.
pub fn apart<'c>(s: &Strip<'_, '_, 'c>, ty: Type, addresses: Scalar<'c>, mask: Mask<'c>) -> Vec<Scalar<'c>> {
    let e = s.e;
    let all = mask.map_or(addresses, |mask| {
        let (one, spare) = (e.with_lanes(1), e.slot(ty.size(), ty.align()));
        one.store(ty, spare, one.ty(ty).const_zero().into(), drop);
        e.select(mask, addresses, e.splat(spare))
    });
    (0..e.lanes).map(|lane| e.lane(all, lane)).collect()
}

pub fn load<'c>(s: &Strip<'_, '_, 'c>, ty: Type, from: &[Scalar<'c>], marks: &Marks<'c>) -> Scalar<'c> {
    let one = s.e.with_lanes(1);
    s.e.collect(&Vec::from_iter(from.iter().map(|&at| one.load(ty, at, |access| marks.describe(access)).scalar())))
}

pub fn store<'c>(s: &Strip<'_, '_, 'c>, ty: Type, to: &[Scalar<'c>], value: Scalar<'c>, marks: &Marks<'c>) {
    let one = s.e.with_lanes(1);
    for (&at, lane) in to.iter().zip(0..) {
        one.store(ty, at, one.lane(value, lane).into(), |access| marks.describe(access));
    }
}
