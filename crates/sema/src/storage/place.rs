//! Where the elements of a designator with constant subscripts lie in its variable.

use crate::tree::{ArraySpec, CharLen, Expr, Object, Part, Program, Subscript, SymbolId, Type};
use crate::{Result, check};

pub struct Place {
    pub variable: SymbolId,
    pub offset: i64,
    /// Each dimension's extent, and the bytes between its elements.
    pub dims: Vec<(i64, i64)>,
    /// One element, or the whole of a pointer.
    pub element: Object,
}

pub fn locate(program: &Program, expr: &Expr) -> Result<Place> {
    let span = expr.span;
    let (Some(designator), Some(variable)) = (expr.as_designator(), expr.base_symbol()) else {
        fail!(span, "this must be a variable, or a part of one")
    };
    let mut place = Place { variable, offset: 0, dims: Vec::new(), element: program.object(variable).clone() };
    for part in &designator.parts {
        let name = || check::name_of(program, expr);
        ensure!(!place.element.is_indirect(), span, "{} is reached through a pointer or an allocatable", name());
        match part {
            Part::Subscripts(subscripts) => place.subscript(program, Some(subscripts), expr)?,
            Part::Component(component) => {
                place.subscript(program, None, expr)?;
                place.offset += program[*component].offset as i64;
                place.element = program[*component].object.clone();
            }
            Part::Substring { start, end } => {
                place.subscript(program, None, expr)?;
                let len = place.element.constant_len().unwrap_or(0);
                let (start, end) = (constant_or(start.as_deref(), 1)?, constant_or(end.as_deref(), len)?);
                ensure!(start > end || (start >= 1 && end <= len), span, "the substring is out of bounds");
                if start <= end {
                    place.offset += (start - 1) * program.type_layout(place.element.ty).size as i64;
                }
                place.element.len = Some(CharLen::Constant((end - start + 1).max(0)));
            }
            Part::Real | Part::Imaginary => {
                place.subscript(program, None, expr)?;
                place.element.ty = Type::Real(place.element.ty.kind().unwrap_or_default());
                if *part == Part::Imaginary {
                    place.offset += program.type_layout(place.element.ty).size as i64;
                }
            }
        }
    }
    if !place.element.is_indirect() {
        place.subscript(program, None, expr)?;
    }
    Ok(place)
}

fn constant(value: &Expr) -> Result<i64> {
    value.as_i64().ok_or_else(|| error!(value.span, "this subscript must be a scalar constant").into())
}

fn constant_or(value: Option<&Expr>, default: i64) -> Result<i64> {
    value.map_or(Ok(default), constant)
}

impl Place {
    /// Goes from an array to the elements that `subscripts` select, or to all of them.
    fn subscript(&mut self, program: &Program, subscripts: Option<&[Subscript]>, expr: &Expr) -> Result {
        let sized = program.object_layout(&self.element).filter(|layout| i64::try_from(layout.size).is_ok());
        let known = sized.and(self.element.array.constant_bounds().zip(program.element_layout(&self.element)));
        let Some((bounds, layout)) = known else {
            fail!(expr.span, "the size of {} must be constant", check::name_of(program, expr))
        };
        self.element.array = ArraySpec::Scalar;
        let mut stride = layout.size as i64;
        for (dim, (lower, upper)) in bounds.into_iter().enumerate() {
            let (first, last, step) = match subscripts.map(|subscripts| &subscripts[dim]) {
                None => (lower, upper, Some(1)),
                Some(Subscript::Index(index) | Subscript::Vector(index)) => (constant(index)?, constant(index)?, None),
                Some(Subscript::Triplet { lower: first, upper: last, stride }) => (
                    constant_or(first.as_deref(), lower)?,
                    constant_or(last.as_deref(), upper)?,
                    Some(constant_or(stride.as_deref(), 1)?),
                ),
            };
            let by = i128::from(step.unwrap_or(1));
            let count = (i128::from(last) - i128::from(first) + by).checked_div(by).unwrap_or(0).max(0);
            if count > 0 {
                for subscript in [i128::from(first), i128::from(first) + (count - 1) * by] {
                    let is_inside = (lower.into()..=upper.into()).contains(&subscript);
                    ensure!(is_inside, expr.span, "the subscript {subscript} is outside the bounds {lower}:{upper}");
                }
                self.offset += (first - lower) * stride;
            }
            self.dims.extend(step.map(|step| (count as i64, step.saturating_mul(stride))));
            stride = stride.saturating_mul((upper - lower + 1).max(0));
        }
        Ok(())
    }
}
