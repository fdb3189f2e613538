//! Loads and stores of all the lanes at once.

use inkwell::IntPredicate::NE;
use inkwell::values::InstructionOpcode::{Add, Mul, Sub};
use oxfort_ir::{Expr, Place, Subscript, Type};

use super::shape::{Role, Shape, UNIFORM, distance, holder};
use super::values::vector;
use super::{Mask, Strip, scattered};
use crate::function::Body;
use crate::llvm::{Scalar, Value};
use crate::target::Simd;
use crate::{expr, place};

/// Up to this many elements apart, lanes are picked from whole vectors. That is faster than a gather.
pub const WIDEST_STEP: i64 = 4;

/// Where the lanes' values are. For a complex, where its real parts are.
#[derive(Clone)]
enum Spread<'c> {
    /// From an address on, so many elements apart.
    Even(Scalar<'c>, i64),
    /// Adjacent, in an array of the loop's own. Any lane may be read.
    Own(Scalar<'c>),
    /// At a vector of addresses.
    Anywhere(Scalar<'c>),
    /// At an address for each.
    Each(Vec<Scalar<'c>>),
}

/// The vector of the addresses of a place that is not the loop's own.
pub fn addresses<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, place: &Place, mask: Mask<'c>) -> Scalar<'c> {
    match place {
        _ if s.shapes.of_address(place) == UNIFORM => s.e.splat(place::address(b, place)),
        Place::Field(base, offset) => s.e.field(addresses(s, b, base, mask), *offset),
        Place::Element(base, subscripts) => {
            let is_uniform = |it: &Subscript| s.shapes.of(&distance(it)) == UNIFORM;
            let (same, different): (Vec<_>, Vec<_>) = subscripts.iter().cloned().partition(is_uniform);
            let (start, rest) = match s.shapes.of_address(base) {
                UNIFORM => (place::address(b, &Place::Element(base.clone(), same)), &different),
                _ => (addresses(s, b, base, mask), subscripts),
            };
            let bytes = rest.iter().fold(Expr::i64(0), |sum, subscript| sum + distance(subscript));
            s.e.advance(start, vector(s, b, &bytes, mask).scalar(), 1)
        }
        Place::Owned(holder) => vector(s, b, &Expr::Load(Type::Ptr, holder.clone()), mask).scalar(),
        Place::Pointee(address) | Place::Deref(address) => vector(s, b, address, mask).scalar(),
        Place::Var(_) => unreachable!("a variable's address is uniform"),
    }
}

/// The bytes from the start of its variable.
fn offset(place: &Place) -> Expr {
    match place {
        Place::Field(base, bytes) => offset(base) + Expr::size(*bytes),
        Place::Element(base, subscripts) => subscripts.iter().fold(offset(base), |sum, it| sum + distance(it)),
        _ => Expr::i64(0),
    }
}

/// Also gives the bytes from the real parts to the imaginary ones.
fn locate<'c>(
    s: &mut Strip<'_, '_, 'c>,
    b: &mut Body<'_, 'c>,
    ty: Type,
    place: &Place,
    mask: Mask<'c>,
) -> (Spread<'c>, u64) {
    let (e, size, shape) = (s.e, ty.part().size(), s.shapes.of_address(place));
    if let (Some(Role::Array), Some(var)) = (s.shapes.role(place), holder(place)) {
        let (slot, bytes) = (s.slot(var), offset(place) * Expr::size(e.lanes.into()));
        if shape == UNIFORM {
            return (Spread::Own(e.advance(slot, expr::scalar(b, &bytes), 1)), size * u64::from(e.lanes));
        }
        let lanes = e.binary(Mul, e.lane_numbers(Type::I64), e.int(Type::I64, size.into()));
        let bytes = e.binary(Add, vector(s, b, &bytes, mask).scalar(), lanes);
        return (Spread::Anywhere(e.advance(slot, bytes, 1)), size * u64::from(e.lanes));
    }
    match shape {
        Shape::Linear(step) if step % size as i64 == 0 && (step / size as i64).abs() <= WIDEST_STEP => {
            (Spread::Even(place::address(b, place), step / size as i64), size)
        }
        _ if !s.has_fast_gathers
            && mask.is_none()
            && let Some(each) = scattered::addresses(s, b, place) =>
        {
            (Spread::Each(each), size)
        }
        _ => (Spread::Anywhere(addresses(s, b, place, mask)), size),
    }
}

/// The vector of adjacent elements that holds those of all the lanes.
struct Window<'c> {
    start: Scalar<'c>,
    /// Each lane's place in it.
    positions: Vec<u32>,
    /// For each of its elements, the lane; or the number of lanes, where there is none.
    owners: Vec<u32>,
    mask: Mask<'c>,
}

impl<'c> Window<'c> {
    fn new(s: &Strip<'_, '_, 'c>, ty: Type, first: Scalar<'c>, step: i64, mask: Mask<'c>) -> Window<'c> {
        let (e, lanes) = (s.e, i64::from(s.e.lanes));
        let lowest = (step * (lanes - 1)).min(0);
        let positions: Vec<_> = (0..lanes).map(|lane| (lane * step - lowest) as u32).collect();
        let mut owners = vec![e.lanes; (lanes * step.abs()) as usize];
        positions.iter().zip(0..).for_each(|(&position, lane)| owners[position as usize] = lane);
        let [none, all] = [0, 1].map(|value| e.int(Type::Bool, value));
        let mask = (mask.is_some() || step.abs() > 1).then(|| e.shuffle([mask.unwrap_or(all), none], owners.clone()));
        let start = e.advance(first, e.with_lanes(1).int(Type::I64, lowest.into()), ty.size() as u32);
        Window { start, positions, owners, mask }
    }
}

impl<'c> Spread<'c> {
    fn further(&self, s: &Strip<'_, '_, 'c>, bytes: u64) -> Spread<'c> {
        match *self {
            Spread::Each(ref each) => Spread::Each(each.iter().map(|&at| s.e.field(at, bytes)).collect()),
            Spread::Even(first, step) => Spread::Even(s.e.field(first, bytes), step),
            Spread::Own(first) => Spread::Own(s.e.field(first, bytes)),
            Spread::Anywhere(all) => Spread::Anywhere(s.e.field(all, bytes)),
        }
    }

    fn load(&self, s: &Strip<'_, '_, 'c>, ty: Type, mask: Mask<'c>, marks: &crate::alias::Marks<'c>) -> Scalar<'c> {
        let marked = |(value, access)| {
            marks.describe(access);
            value
        };
        match *self {
            Spread::Each(ref each) => scattered::load(s, ty, each, marks),
            Spread::Anywhere(all) if !s.has_fast_gathers => {
                scattered::load(s, ty, &scattered::apart(s, ty, all, mask), marks)
            }
            Spread::Own(first) => s.e.load_lanes(ty, first, None).0,
            Spread::Even(from, 1) | Spread::Anywhere(from) => marked(s.e.load_lanes(ty, from, mask)),
            Spread::Even(first, step) => {
                let Window { start, positions, owners, mask } = Window::new(s, ty, first, step, mask);
                s.e.shuffle([marked(s.e.with_lanes(owners.len() as u32).load_lanes(ty, start, mask)); 2], positions)
            }
        }
    }

    fn store(
        &self,
        s: &Strip<'_, '_, 'c>,
        ty: Type,
        value: Scalar<'c>,
        mask: Mask<'c>,
        marks: &crate::alias::Marks<'c>,
    ) {
        match *self {
            Spread::Each(ref each) => scattered::store(s, ty, each, value, marks),
            Spread::Anywhere(all) if !s.has_fast_gathers => {
                scattered::store(s, ty, &scattered::apart(s, ty, all, mask), value, marks);
            }
            // With no masked access in the way, LLVM can keep a small array in registers.
            Spread::Own(first) => {
                let value = mask.map_or(value, |mask| s.e.select(mask, value, self.load(s, ty, None, marks)));
                s.e.store_lanes(ty, first, value, None);
            }
            Spread::Even(to, 1) | Spread::Anywhere(to) => marks.describe(s.e.store_lanes(ty, to, value, mask)),
            Spread::Even(first, step) => {
                let Window { start, owners, mask, .. } = Window::new(s, ty, first, step, mask);
                let wide = s.e.with_lanes(owners.len() as u32);
                marks.describe(wide.store_lanes(ty, start, s.e.shuffle([value; 2], owners), mask));
            }
        }
    }
}

pub fn load<'c>(s: &mut Strip<'_, '_, 'c>, b: &mut Body<'_, 'c>, ty: Type, place: &Place, mask: Mask<'c>) -> Value<'c> {
    let marks = b.aliasing.marks(place, Some(ty));
    if let Some(first) = s.shapes.wandering(place, ty.part().size()).filter(|_| s.shapes.role(place).is_none())
        && !ty.is_complex()
    {
        return load_neighbours(s, b, ty, place, first, mask).into();
    }
    let (spread, apart) = locate(s, b, ty, place, mask);
    let first = spread.load(s, ty.part(), mask, &marks);
    if ty.is_complex() {
        Value::Complex(first, spread.further(s, apart).load(s, ty.part(), mask, &marks))
    } else {
        first.into()
    }
}

/// Subscripts that are clamped, wrapped round or looked up are adjacent in most strips, and a test for that costs far
/// less than a gather.
fn load_neighbours<'c>(
    s: &mut Strip<'_, '_, 'c>,
    b: &mut Body<'_, 'c>,
    ty: Type,
    place: &Place,
    first: &Subscript,
    mask: Mask<'c>,
) -> Scalar<'c> {
    let Place::Element(base, subscripts) = place else { unreachable!("it has a subscript") };
    let index = scattered::narrow(&first.index);
    let (e, one, marks) = (s.e, b.e, b.aliasing.marks(place, Some(ty)));
    let row = place::address(b, &Place::Element(base.clone(), subscripts[1..].to_vec()));
    let (indices, lower) = (e.freeze(vector(s, b, index, mask).scalar()), expr::scalar(b, &first.lower));
    let counts = e.binary(Sub, e.resize(indices, e.ty(Type::I64), true), e.splat(lower));
    let expected = e.binary(Add, e.splat(e.lane(indices, 0)), e.lane_numbers(index.ty()));
    let [gather, adjacent, join] = [(); 3].map(|()| e.new_block());
    e.branch(e.any(s.within(mask, e.compare(NE, indices, expected))), gather, adjacent);
    e.enter(adjacent);
    let count = one.binary(Sub, one.resize(e.lane(indices, 0), one.ty(Type::I64), true), lower);
    let near = Spread::Even(e.advance(row, count, ty.size() as u32), 1).load(s, ty, mask, &marks);
    e.jump(join);
    e.enter(gather);
    let far = if mask.is_none() && !s.has_fast_gathers {
        let origin = one.wander(row, one.binary(Mul, lower, one.int(Type::I64, -i128::from(ty.size()))));
        let bytes = |lane| {
            one.binary(
                Mul,
                one.resize(e.lane(indices, lane), one.ty(Type::I64), true),
                one.int(Type::I64, ty.size().into()),
            )
        };
        Spread::Each((0..e.lanes).map(|lane| one.wander(origin, bytes(lane))).collect())
    } else {
        Spread::Anywhere(e.advance(row, counts, ty.size() as u32))
    };
    let far = far.load(s, ty, mask, &marks);
    e.enter(join);
    let value = e.phi(near, adjacent);
    value.add_incoming(&[(&far, gather)]);
    value.as_basic_value()
}

pub fn store<'c>(
    s: &mut Strip<'_, '_, 'c>,
    b: &mut Body<'_, 'c>,
    ty: Type,
    place: &Place,
    value: Value<'c>,
    mask: Mask<'c>,
) {
    let marks = b.aliasing.marks(place, Some(ty));
    match (locate(s, b, ty, place, mask), value) {
        ((Spread::Even(to, 1), _), Value::Scalar(value)) if s.streamed == Some(place) && mask.is_none() => {
            marks.describe(s.e.stream(b.simd.map_or(1, Simd::bytes) as u32, to, value));
        }
        ((spread, _), Value::Scalar(value)) => spread.store(s, ty, value, mask, &marks),
        ((Spread::Even(first, 2), _), Value::Complex(re, im)) => {
            let (lanes, wide) = (s.e.lanes, s.e.with_lanes(2 * s.e.lanes));
            let both = |pair| s.e.shuffle(pair, (0..lanes).flat_map(|lane| [lane, lanes + lane]));
            marks.describe(wide.store_lanes(ty.part(), first, both([re, im]), mask.map(|mask| both([mask; 2]))));
        }
        ((spread, apart), Value::Complex(re, im)) => {
            spread.store(s, ty.part(), re, mask, &marks);
            spread.further(s, apart).store(s, ty.part(), im, mask, &marks);
        }
    }
}
