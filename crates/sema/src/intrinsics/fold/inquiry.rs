//! Inquiries that declarations answer, and the choice of kinds.

use super::{Folded, Scalars, Unfolded, known, tabulate};
use crate::constant::{Class, Constant, Model, Real, Text, huge_integer};
use crate::intrinsics::Intrinsic as I;
use crate::intrinsics::reference::Reference;
use crate::intrinsics::result::element_size;
use crate::tree::{ArraySpec, Enumeration, Expr, Object, Program, Shape, Type};

/// The code of IEEE_AWAY and IEEE_OTHER, which the processor has no modes for.
const UNSUPPORTED_ROUNDING: [i128; 2] = [0, 5];

pub fn fold(r: &Reference, ty: Type) -> Folded {
    let args = Scalars { r, position: 0, ty };
    match r.intrinsic {
        I::IeeeSupportDatatype | I::IeeeSupportFlag | I::IeeeSupportHalting => return args.logical_result(true),
        I::IeeeSupportUnderflowControl => {
            return args.logical_result(r.optional(0).is_some_and(|x| matches!(x.ty, Type::Real(4 | 8))));
        }
        I::IeeeSupportRounding => {
            let Constant::Derived(mode) = args.get(0)? else { return Err(Unfolded::Later) };
            return args.logical_result(!UNSUPPORTED_ROUNDING.contains(&known(mode[0].as_integer())?));
        }
        _ => {}
    }
    let (program, x) = (r.cx.program, r.arg(0));
    let rank = || known((x.shape != Shape::AssumedRank).then(|| x.rank()));
    let extent = |dim: usize| known(*known(x.shape.extents().get(dim))?);
    let each_dimension = |value: &dyn Fn(usize) -> Folded<i64>| match r.named("dim") {
        Some(_) => args.integer_result(value(known(r.constant_dim())?)?),
        None => tabulate(vec![rank()?], |dim| args.integer_result(value(dim)?)),
    };
    let lower =
        |dim| if extent(dim).is_ok_and(|extent| extent == 0) { Ok(1) } else { known(lower_bound(program, x, dim)) };
    match r.intrinsic {
        I::Lcobound | I::Ucobound => {
            let Some((Object { coarray: ArraySpec::AssumedSize { leading, last_lower }, .. }, _)) = program.coarray(x)
            else {
                return Err(Unfolded::Later);
            };
            let cobound = |dim: usize| match (leading.get(dim), r.intrinsic) {
                (Some(bounds), I::Lcobound) => args.integer_result(known(bounds.lower.as_i64())?),
                (Some(bounds), _) => args.integer_result(known(bounds.upper.as_i64())?),
                (None, _) => args.integer_result(known(last_lower.as_i64())?),
            };
            if r.named("dim").is_some() {
                cobound(known(r.constant_dim())?)
            } else {
                tabulate(vec![leading.len() + 1], cobound)
            }
        }
        I::Huge if matches!(x.ty, Type::Enum(_)) => match program.enumeration(x.ty) {
            Some(Enumeration::Counted(count)) => Ok(Constant::integer(count, 4)),
            _ => Err(Unfolded::Argument(0, "cannot be of an enum type")),
        },
        I::Rank => args.integer_result(rank()?),
        I::Size if r.named("dim").is_none() => args.integer_result(known(x.shape.size())?),
        I::Size | I::Shape => each_dimension(&extent),
        I::Lbound => each_dimension(&lower),
        I::Ubound => each_dimension(&|dim| Ok(lower(dim)? + (extent(dim)? - 1))),
        I::Len => args.integer_result(known(x.len)?),
        I::StorageSize => args.integer_result(8 * i128::from(known(element_size(program, x))?)),
        I::Sizeof | I::CSizeof => {
            args.integer_result(i128::from(known(element_size(program, x))?) * i128::from(known(x.shape.size())?))
        }
        I::SameTypeAs | I::ExtendsTypeOf => match (x.ty, r.arg(1).ty) {
            (Type::Derived(a), Type::Derived(b)) if r.intrinsic == I::SameTypeAs => {
                args.logical_result(program.same_derived(a, b))
            }
            (Type::Derived(a), Type::Derived(b)) => args.logical_result(program.extends(a, b)),
            _ => Err(Unfolded::Later),
        },
        _ => of_kind(&args, known(x.ty.class())?, known(x.ty.kind())?),
    }
}

/// The lower bound of a dimension, unless it depends on whether an extent that is not constant is zero.
fn lower_bound(program: &Program, array: &Expr, dim: usize) -> Option<i64> {
    if let Some(constant) = array.as_constant() {
        return Some(constant.as_array()?.lower()[dim]);
    }
    let declaration =
        program.declaration(array).filter(|_| program.is_variable(array) || array.as_designator().is_some());
    let Some(object) = declaration.filter(|object| !object.array.is_scalar()) else { return Some(1) };
    let lower = match &object.array {
        ArraySpec::Explicit(bounds) => &bounds[dim].lower,
        ArraySpec::AssumedSize { leading, last_lower } => match leading.get(dim) {
            Some(bounds) => &bounds.lower,
            None => return last_lower.as_i64(),
        },
        ArraySpec::AssumedShape(lower) => &lower[dim],
        ArraySpec::Scalar | ArraySpec::Deferred(_) | ArraySpec::AssumedRank => return None,
    };
    lower.as_i64().filter(|&lower| lower == 1 || array.shape.extents()[dim].is_some())
}

/// The inquiries that depend on the type and kind alone.
fn of_kind(args: &Scalars, class: Class, kind: u8) -> Folded {
    let (model, is_integer) = (Model::of(kind), class == Class::Integer);
    let value = match args.r.intrinsic {
        I::Huge if is_integer => return args.integer_result(huge_integer(kind)),
        I::Huge => return Ok(Constant::Real(Real::huge(kind))),
        I::Tiny => return Ok(Constant::Real(Real::tiny(kind))),
        I::Epsilon => return Ok(Constant::Real(Real::epsilon(kind))),
        I::NewLine => return Ok(Constant::Character(Text::new(kind, ['\n'.into()]))),
        I::Kind => kind.into(),
        I::BitSize => return args.integer_result(8 * i32::from(kind)),
        I::Digits if is_integer => 8 * i32::from(kind) - 1,
        I::Digits => model.digits,
        I::Maxexponent => model.max_exponent,
        I::Minexponent => model.min_exponent,
        I::Precision => model.precision,
        I::Radix => 2,
        I::Range if is_integer => integer_range(kind),
        I::Range => model.range,
        _ => return Err(Unfolded::Later),
    };
    args.integer_result(value)
}

fn integer_range(kind: u8) -> i32 {
    huge_integer(kind).ilog10() as i32
}

pub fn selected_kind(args: &Scalars) -> Folded<i32> {
    let first = |class: Class, fits: &dyn Fn(u8) -> bool| class.kinds().iter().copied().find(|&kind| fits(kind));
    let wanted = |arg| args.integer(arg).unwrap_or(0);
    let kind = match args.r.intrinsic {
        I::SelectedCharKind => match args.text(0)?.bytes().trim_ascii_end().to_ascii_lowercase().as_slice() {
            b"ascii" | b"default" => Some(1),
            b"iso_10646" => Some(4),
            _ => None,
        },
        I::SelectedIntKind => first(Class::Integer, &|kind| i128::from(integer_range(kind)) >= wanted(0)),
        I::SelectedLogicalKind => first(Class::Logical, &|kind| 8 * i128::from(kind) >= wanted(0)),
        _ => {
            let is_precise = |kind| i128::from(Model::of(kind).precision) >= wanted(0);
            let is_wide = |kind| i128::from(Model::of(kind).range) >= wanted(1);
            match (args.integer(2).unwrap_or(2), is_precise(16), is_wide(16)) {
                (2, true, true) | (2, false, true) => first(Class::Real, &|kind| is_precise(kind) && is_wide(kind)),
                (2, true, false) => return Ok(-2),
                (2, false, false) => return Ok(-3),
                _ => return Ok(-5),
            }
        }
    };
    Ok(kind.map_or(-1, i32::from))
}
