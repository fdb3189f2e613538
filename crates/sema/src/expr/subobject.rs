//! The value of a named constant, or of a part of one whose subscripts are constant.

use oxfort_source::Span;

use super::subscript::trip_count;
use crate::Result;
use crate::constant::{Array, Constant, MAX_ELEMENTS};
use crate::tree::{Base, Designator, Expr, ExprKind, Part, Program, Subscript, SymbolKind};

/// Folds a designator if it is constant. Anything else comes back as it is. So does an element outside the bounds,
/// unless a constant `is_required`, since the statement may never be executed.
pub fn fold(program: &Program, expr: Expr, is_required: bool) -> Result<Expr> {
    let Some(designator) = expr.as_designator() else { return Ok(expr) };
    let whole = match &designator.base {
        Base::Symbol(symbol) => match &program[*symbol].kind {
            SymbolKind::Constant(constant) => Some(&constant.value),
            _ => None,
        },
        Base::Value(text) => text.as_constant(),
    };
    let is_small = || designator.parts.is_empty() || expr.shape.size().is_some_and(|size| size <= MAX_ELEMENTS);
    let Some(whole) = whole.filter(|_| is_constant(program, designator) && is_small()) else { return Ok(expr) };
    let whole = match designator.symbol() {
        Some(symbol) => super::convert::with_bounds_of(whole, program.object(symbol)),
        None => whole.clone(),
    };
    match select(program, &whole, &designator.parts, expr.span) {
        Err(_) if !is_required && expr.is_scalar() => Ok(expr),
        value => Ok(Expr { kind: ExprKind::Constant(value?), ..expr }),
    }
}

fn is_constant(program: &Program, designator: &Designator) -> bool {
    let known = |bound: &Option<Box<Expr>>| bound.as_ref().is_none_or(|bound| bound.as_constant().is_some());
    designator.parts.iter().all(|part| match part {
        Part::Subscripts(subscripts) => subscripts.iter().all(|subscript| match subscript {
            Subscript::Index(index) | Subscript::Vector(index) => index.as_constant().is_some(),
            Subscript::Triplet { lower, upper, stride } => [lower, upper, stride].into_iter().all(known),
        }),
        Part::Substring { start, end } => known(start) && known(end),
        Part::Component(component) => !program[*component].object.is_indirect(),
        Part::Real | Part::Imaginary => true,
    })
}

fn select(program: &Program, value: &Constant, parts: &[Part], span: Span) -> Result<Constant> {
    let Some((part, rest)) = parts.split_first() else { return Ok(value.clone()) };
    let next = match (part, value) {
        (Part::Subscripts(subscripts), Constant::Array(array)) => section(array, subscripts, span)?,
        (_, Constant::Array(_)) => return value.try_map(|element| select(program, element, parts, span)),
        (Part::Component(component), Constant::Derived(values)) => {
            super::convert::with_bounds_of(&values[component.index], &program[*component].object)
        }
        (Part::Substring { start, end }, Constant::Character(text)) => {
            let (first, last) = (position(start, 1), position(end, text.len() as i64));
            Constant::Character(text.slice(if first <= last { first as usize - 1..last as usize } else { 0..0 }))
        }
        (Part::Real, Constant::Complex(part, _)) | (Part::Imaginary, Constant::Complex(_, part)) => {
            Constant::Real(*part)
        }
        _ => fail!(span, "this part of a constant has no value"),
    };
    select(program, &next, rest, span)
}

fn position(bound: &Option<Box<Expr>>, default: i64) -> i64 {
    bound.as_ref().and_then(|bound| bound.as_i64()).unwrap_or(default)
}

fn section(array: &Array, subscripts: &[Subscript], span: Span) -> Result<Constant> {
    let outside = || error!(span, "a subscript is outside the bounds of this constant");
    let (mut lists, mut shape) = (Vec::<Vec<i64>>::new(), Vec::new());
    for ((subscript, &lowest), &extent) in subscripts.iter().zip(array.lower()).zip(array.shape()) {
        lists.push(match subscript {
            Subscript::Index(index) | Subscript::Vector(index) => {
                index.as_constant().into_iter().flat_map(Constant::elements).filter_map(Constant::as_i64).collect()
            }
            Subscript::Triplet { lower, upper, stride } => {
                let (first, step) = (position(lower, lowest), position(stride, 1));
                let count = trip_count(Some(first), Some(position(upper, lowest + extent as i64 - 1)), Some(step));
                let count = count.filter(|&count| count as usize <= extent).ok_or_else(outside)?;
                (0..count).map(|trip| first + trip * step).collect()
            }
        });
        if !matches!(subscript, Subscript::Index(_)) {
            shape.extend(lists.last().map(Vec::len));
        }
    }
    let element = |mut position: usize| {
        let mut next = |list: &Vec<i64>| {
            let index = list[position % list.len()];
            position /= list.len();
            index
        };
        Ok(array.at(&lists.iter().map(&mut next).collect::<Vec<_>>()).cloned().ok_or_else(outside)?)
    };
    if shape.is_empty() {
        return element(0);
    }
    let elements = (0..shape.iter().product()).map(element).collect::<Result<Vec<_>>>()?;
    Ok(Array::new(shape, elements).into())
}
