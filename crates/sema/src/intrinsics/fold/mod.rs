//! Evaluates references whose result is constant.

mod array;
mod bits;
mod character;
mod inquiry;
mod numeric;
mod reduction;

use super::reference::{Reference, Result};
use super::{Category, Intrinsic as I, rewrite};
use crate::constant::{ArithError, Array, Class, Constant, MAX_ELEMENTS, Real, Text};
use crate::tree::{Enumeration, Expr, Shape, Type};

/// Why a reference with constant arguments was not folded.
enum Unfolded {
    /// It is left to run time.
    Later,
    Arithmetic(ArithError),
    /// The argument at this position has a value that the procedure does not take.
    Argument(usize, &'static str),
}

impl From<ArithError> for Unfolded {
    fn from(error: ArithError) -> Unfolded {
        Unfolded::Arithmetic(error)
    }
}

type Folded<T = Constant> = std::result::Result<T, Unfolded>;

/// Makes the absence of a value a reason to leave the reference to run time.
fn known<T>(value: Option<T>) -> Folded<T> {
    value.ok_or(Unfolded::Later)
}

/// The value of a reference, if it is constant. `result` has its characteristics.
pub fn reference(r: &Reference, result: &Expr) -> Result<Option<Constant>> {
    match evaluate(r, result) {
        Ok(value) => Ok(Some(value)),
        Err(Unfolded::Later) => Ok(None),
        Err(Unfolded::Arithmetic(error)) => Err(r.error(format_args!("cannot be evaluated: {error}"))),
        Err(Unfolded::Argument(position, complaint)) => Err(r.argument_error(position, complaint)),
    }
}

/// The expression for a folded value, which may know more of its shape and length than `result` does.
pub fn constant_expr(value: Constant, result: Expr) -> Expr {
    let expr = Expr::constant(value, result.ty, result.span);
    Expr { len: expr.len.or(result.len), ..expr }
}

fn evaluate(r: &Reference, result: &Expr) -> Folded {
    let category = r.intrinsic.signature().category;
    if category == Category::Inquiry {
        return inquiry::fold(r, result.ty);
    }
    if r.intrinsic == I::Transfer {
        return array::transfer(r, result);
    }
    let is_known = |(position, arg): (usize, &Expr)| arg.as_constant().is_some() || r.intrinsic.inquires(position);
    let reads_too_many = |(position, arg): (usize, &Expr)| !r.intrinsic.inquires(position) && is_too_big(&arg.shape);
    if !r.present().all(is_known) || is_too_big(&result.shape) || r.present().any(reads_too_many) {
        return Err(Unfolded::Later);
    }
    match category {
        Category::Elemental => elemental(r, result),
        Category::Transformational => transformational(r, result),
        _ => Err(Unfolded::Later),
    }
}

fn is_too_big(shape: &Shape) -> bool {
    shape.constant().is_some() && shape.size().is_none_or(|size| size > MAX_ELEMENTS)
}

fn extents(result: &Expr) -> Folded<Vec<usize>> {
    Ok(known(result.shape.constant())?.into_iter().map(|extent| extent as usize).collect())
}

/// A scalar or an array of this shape, from a function of the position in array element order.
fn tabulate(shape: Vec<usize>, mut element: impl FnMut(usize) -> Folded) -> Folded {
    if shape.is_empty() {
        return element(0);
    }
    let elements = (0..shape.iter().product()).map(element).collect::<Folded<Vec<_>>>()?;
    Ok(Array::new(shape, elements).into())
}

fn elemental(r: &Reference, result: &Expr) -> Folded {
    if let Some(op) = rewrite::operator(r) {
        let value = known(r.constant(0))?.binary(op, known(r.constant(1))?)?;
        return Scalars { r, position: 0, ty: result.ty }.converted(&value);
    }
    tabulate(extents(result)?, |position| {
        let args = Scalars { r, position, ty: result.ty };
        if rewrite::is_conversion(r) {
            args.converted(args.get(0)?)
        } else if let I::Next | I::Previous = r.intrinsic {
            let Some(Enumeration::Counted(count)) = r.cx.program.enumeration(result.ty) else {
                return Err(Unfolded::Later);
            };
            let ordinal = args.integer(0)? + if r.intrinsic == I::Next { 1 } else { -1 };
            let is_valid = (1..=count.into()).contains(&ordinal);
            is_valid.then(|| Constant::integer(ordinal, 4)).ok_or(Unfolded::Argument(0, "has no such neighbour"))
        } else if r.intrinsic == I::Merge {
            args.get(if args.flag(2) { 0 } else { 1 }).cloned()
        } else if r.arg(0).ty.is_character() || result.ty.is_character() {
            character::elemental(&args)
        } else {
            numeric::elemental(&args)
        }
    })
}

fn transformational(r: &Reference, result: &Expr) -> Folded {
    let args = Scalars { r, position: 0, ty: result.ty };
    match r.intrinsic {
        I::Repeat | I::FCString | I::Trim | I::CompilerVersion | I::CompilerOptions => {
            character::transformational(&args)
        }
        I::SelectedCharKind | I::SelectedIntKind | I::SelectedLogicalKind | I::SelectedRealKind => {
            args.integer_result(inquiry::selected_kind(&args)?)
        }
        I::BesselJnRange | I::BesselYnRange => {
            let (first, x) = (args.integer(0)?, args.real(2)?);
            tabulate(extents(result)?, |i| numeric::bessel(r.intrinsic == I::BesselJnRange, first + i as i128, x))
        }
        I::FailedImages | I::StoppedImages => Ok(Array::vector(Vec::new()).into()),
        I::Cshift | I::Eoshift | I::Pack | I::Unpack | I::Reshape | I::Spread | I::Transpose => array::fold(r, result),
        I::DotProduct | I::Matmul => reduction::product(&args, extents(result)?),
        I::Maxloc | I::Minloc | I::Findloc => reduction::location(&args, extents(result)?),
        I::All | I::Any | I::Parity | I::Count | I::Sum | I::Product | I::Maxval | I::Minval => {
            reduction::reduce(&args, extents(result)?)
        }
        I::Iall | I::Iany | I::Iparity | I::Norm2 => reduction::reduce(&args, extents(result)?),
        _ => Err(Unfolded::Later),
    }
}

/// One element of each constant argument, and the type of the result.
struct Scalars<'a> {
    r: &'a Reference<'a>,
    position: usize,
    ty: Type,
}

impl<'a> Scalars<'a> {
    fn optional(&self, arg: usize) -> Option<&'a Constant> {
        Some(self.r.constant(arg)?.element(self.position))
    }

    fn get(&self, arg: usize) -> Folded<&'a Constant> {
        known(self.optional(arg))
    }

    fn integer(&self, arg: usize) -> Folded<i128> {
        known(self.get(arg)?.as_integer())
    }

    fn real(&self, arg: usize) -> Folded<Real> {
        known(self.get(arg)?.as_real())
    }

    fn text(&self, arg: usize) -> Folded<&'a Text> {
        known(self.get(arg)?.as_text())
    }

    /// A logical argument, which is false if absent.
    fn flag(&self, arg: usize) -> bool {
        self.optional(arg).and_then(Constant::as_logical).unwrap_or(false)
    }

    /// The kind of the result.
    fn kind(&self) -> u8 {
        self.ty.kind().unwrap_or_default()
    }

    fn converted(&self, value: &Constant) -> Folded {
        Ok(value.convert(known(self.ty.class())?, self.kind())?)
    }

    fn integer_result(&self, value: impl TryInto<i128>) -> Folded {
        Ok(Constant::checked_integer(value.try_into().ok(), self.kind())?)
    }

    fn logical_result(&self, value: bool) -> Folded {
        Ok(Constant::logical(value, self.kind()))
    }

    fn zero(&self) -> Constant {
        Constant::zero(self.ty.class().unwrap_or(Class::Integer), self.kind())
    }
}
