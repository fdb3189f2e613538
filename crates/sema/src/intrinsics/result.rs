//! The type, shape and length of a function's result.

use super::reference::{Reference, Result};
use super::{Intrinsic as I, Rules, Yields};
use crate::constant::Class;
use crate::tree::{Expr, ExprKind, Program, Shape, Type};

/// An expression with the result's characteristics, whose kind is yet to be filled in.
pub fn characteristics(r: &Reference) -> Result<Expr> {
    let ty = with_kind_argument(r, plain_type(r)?)?;
    let len = if ty.is_character() { length(r) } else { None };
    Ok(Expr { kind: ExprKind::Null, ty, shape: shape(r)?, len, span: r.span })
}

/// The type of an operation on two numbers, or on two logicals.
pub fn common_type(a: Type, b: Type) -> Type {
    match (a, b) {
        (Type::Integer(_), Type::Real(_) | Type::Complex(_)) => b,
        (Type::Real(_) | Type::Complex(_), Type::Integer(_)) => a,
        _ => (if b.is_complex() { b } else { a }).with_kind(a.kind().max(b.kind()).unwrap_or_default()),
    }
}

/// The bytes in one element, where that is constant.
pub fn element_size(program: &Program, expr: &Expr) -> Option<i64> {
    let len = if expr.ty.is_character() { expr.len? } else { 1 };
    let is_known = !expr.ty.is_polymorphic() && expr.ty != Type::Assumed;
    i64::try_from(program.type_layout(expr.ty).size).ok().filter(|_| is_known)?.checked_mul(len)
}

fn plain_type(r: &Reference) -> Result<Type> {
    let kinds = r.cx.kinds;
    let first = || r.arg(0).ty;
    Ok(match r.intrinsic.signature().result {
        Yields::Same => match r.intrinsic {
            I::Max | I::Min | I::Dim | I::Mod | I::Modulo | I::And | I::Or | I::Xor => widest(r),
            I::DotProduct | I::Matmul | I::IeeeRem => widest(r),
            _ => first(),
        },
        Yields::Part => match first() {
            Type::Complex(kind) => Type::Real(kind),
            other => other,
        },
        Yields::Integer => Type::Integer(kinds.integer),
        Yields::IntegerOf(kind) => Type::Integer(kind),
        Yields::Logical => Type::Logical(kinds.integer),
        Yields::Real => Type::Real(kinds.real),
        Yields::Double => Type::Real(kinds.double),
        Yields::Complex => Type::Complex(kinds.real),
        Yields::DoubleComplex => Type::Complex(kinds.double),
        Yields::Character => Type::Character(1),
        Yields::Named(name) => {
            let program = r.cx.program;
            let id = program.types.iter().find(|(_, derived)| derived.name == name).map(|(id, _)| id);
            Type::Derived(id.ok_or_else(|| r.error(format_args!("needs the type `{name}`: use its module here")))?)
        }
        Yields::Special | Yields::Nothing | Yields::Like(_) => match r.intrinsic {
            I::Real => Type::Real(if let Type::Complex(kind) = first() { kind } else { kinds.real }),
            I::Complex => {
                let reals = r.present().filter(|(_, arg)| arg.ty.is_real());
                Type::Complex(reals.filter_map(|(_, arg)| arg.ty.kind()).max().unwrap_or(kinds.real))
            }
            I::BesselJn | I::BesselYn | I::Transfer => r.arg(1).ty,
            I::BesselJnRange | I::BesselYnRange => r.arg(2).ty,
            I::Null => r.optional(0).map_or(Type::Null, |mold| mold.ty),
            I::CompilerOptions | I::CompilerVersion => Type::Character(1),
            _ => first(),
        },
    })
}

fn widest(r: &Reference) -> Type {
    r.present().map(|(_, arg)| arg.ty).fold(r.arg(0).ty, common_type)
}

fn with_kind_argument(r: &Reference, ty: Type) -> Result<Type> {
    let Some(arg) = r.with_rule(Rules::RESULT_KIND) else { return Ok(ty) };
    let (class, kind) = (ty.class().unwrap_or(Class::Integer), arg.as_i64().unwrap_or(-1));
    if class.is_valid_kind(kind) {
        return Ok(ty.with_kind(kind as u8));
    }
    Err(oxfort_source::Diagnostic::error(arg.span, format!("there is no {class} kind {kind}")))
}

fn length(r: &Reference) -> Option<i64> {
    match r.intrinsic {
        I::Achar | I::Char | I::NewLine => Some(1),
        I::Max | I::Min => r.present().try_fold(0, |longest, (_, arg)| Some(arg.len?.max(longest))),
        I::Repeat => r.arg(0).len?.checked_mul(r.arg(1).as_i64()?),
        I::Ctime | I::Fdate => Some(24),
        I::Trim | I::FCString | I::CompilerOptions | I::CompilerVersion => None,
        I::Transfer => r.arg(1).len,
        _ => r.arg(0).len,
    }
}

fn shape(r: &Reference) -> Result<Shape> {
    let vector = |size: Option<i64>| Shape::Ranked(vec![size]);
    let one_per_dimension = || vector((r.arg(0).shape != Shape::AssumedRank).then(|| r.arg(0).rank() as i64));
    let has_dim = r.with_rule(Rules::DIMENSION).is_some();
    Ok(match r.intrinsic {
        intrinsic if intrinsic.is_elemental() => elemental_shape(r),
        I::Lbound | I::Ubound | I::Shape | I::Maxloc | I::Minloc | I::Findloc if !has_dim => one_per_dimension(),
        I::Lbound | I::Ubound | I::Size => Shape::SCALAR,
        I::Lcobound | I::Ucobound | I::Coshape | I::ThisImageOf if r.named("dim").is_none() => {
            vector(Some(r.cx.program.corank(r.arg(0)) as i64))
        }
        I::Cshift | I::Eoshift => r.arg(0).shape.clone(),
        _ if has_dim => {
            let mut extents = r.arg(0).shape.extents().to_vec();
            match r.constant_dim() {
                Some(dim) => drop(extents.remove(dim)),
                None => extents = vec![None; extents.len() - 1],
            }
            Shape::Ranked(extents)
        }
        I::Null => r.optional(0).map_or(Shape::SCALAR, |mold| mold.shape.clone()),
        I::Unpack => r.arg(1).shape.clone(),
        I::Pack => vector(r.optional(2).and_then(|padding| padding.shape.size())),
        I::Transpose => Shape::Ranked(r.arg(0).shape.extents().iter().rev().copied().collect()),
        I::Matmul => {
            let (a, b) = (r.arg(0).shape.extents(), r.arg(1).shape.extents());
            Shape::Ranked([&a[..a.len() - 1], &b[1..]].concat())
        }
        I::Reshape => match r.constant(1) {
            Some(extents) => Shape::Ranked(extents.elements().map(|extent| extent.as_i64()).collect()),
            None => Shape::of_rank(r.arg(1).shape.size().unwrap_or(1) as usize),
        },
        I::Spread => {
            let mut extents = r.arg(0).shape.extents().to_vec();
            match r.constant_dim() {
                Some(dim) => extents.insert(dim, r.arg(2).as_i64().map(|copies| copies.max(0))),
                None => extents = vec![None; extents.len() + 1],
            }
            Shape::Ranked(extents)
        }
        I::Transfer => match r.optional(2) {
            Some(size) => vector(size.as_i64()),
            None if r.arg(1).is_scalar() => Shape::SCALAR,
            None => vector(transfer_size(r)?),
        },
        I::BesselJnRange | I::BesselYnRange => vector(
            r.arg(0).as_i64().zip(r.arg(1).as_i64()).map(|(first, last)| (last - first).saturating_add(1).max(0)),
        ),
        I::FailedImages | I::StoppedImages => vector(Some(0)),
        _ => Shape::SCALAR,
    })
}

/// Takes each extent from any argument that has it constant.
fn elemental_shape(r: &Reference) -> Shape {
    let rank = r.present().map(|(_, arg)| arg.rank()).max().unwrap_or(0);
    let extent = |dim| r.present().find_map(|(_, arg)| *arg.shape.extents().get(dim)?);
    Shape::Ranked((0..rank).map(extent).collect())
}

/// The fewest elements of the mold that hold the source.
fn transfer_size(r: &Reference) -> Result<Option<i64>> {
    let (program, source) = (r.cx.program, r.arg(0));
    let bytes =
        element_size(program, source).zip(source.shape.size()).and_then(|(each, count)| each.checked_mul(count));
    match (bytes, element_size(program, r.arg(1))) {
        (Some(0), _) => Ok(Some(0)),
        (Some(_), Some(0)) => Err(r.argument_error(1, "cannot have elements of size zero")),
        (Some(bytes), Some(each)) => Ok(Some((bytes - 1) / each + 1)),
        _ => Ok(None),
    }
}
