//! Functions that rearrange the elements of arrays, and TRANSFER.

use super::{Folded, Unfolded, extents, is_too_big, known, tabulate};
use crate::constant::{Array, Constant};
use crate::intrinsics::Intrinsic as I;
use crate::intrinsics::reference::Reference;
use crate::intrinsics::result::element_size;
use crate::intrinsics::storage::{from_storage, to_storage};
use crate::tree::{Expr, ExprKind, Program};

/// An array seen as lines along one dimension, which are numbered in the element order of the other dimensions.
#[derive(Clone, Copy)]
pub struct Lines {
    stride: usize,
    pub extent: usize,
}

impl Lines {
    pub fn along(shape: &[usize], dim: usize) -> Lines {
        Lines { stride: shape[..dim].iter().product(), extent: shape[dim] }
    }

    /// The position in array element order of a line's element.
    pub fn position(self, line: usize, step: usize) -> usize {
        line % self.stride + (step + line / self.stride * self.extent) * self.stride
    }

    /// The line that a position is on, and its place there.
    pub fn locate(self, position: usize) -> (usize, usize) {
        let (below, rest) = (position % self.stride, position / self.stride);
        (below + rest / self.extent * self.stride, rest % self.extent)
    }
}

pub fn fold(r: &Reference, result: &Expr) -> Folded {
    let source = known(r.constant(0))?;
    let element = |position| Ok(source.element(position).clone());
    let is_true = |position| r.constant(1).is_some_and(|mask| mask.element(position).as_logical() == Some(true));
    if r.intrinsic == I::Pack {
        let mut packed: Vec<_> =
            source.elements().enumerate().filter(|(i, _)| is_true(*i)).map(|(_, it)| it.clone()).collect();
        let padding = r.constant(2).into_iter().flat_map(Constant::elements).skip(packed.len());
        packed.extend(padding.cloned());
        return Ok(Array::vector(packed).into());
    }
    let shape = extents(result)?;
    let lines = Lines::along(&shape, r.constant_dim().unwrap_or(0));
    match r.intrinsic {
        I::Transpose => {
            let (rows, columns) = (shape[0], shape[1]);
            tabulate(shape, |position| element(position / rows + position % rows * columns))
        }
        I::Spread => tabulate(shape, |position| element(lines.locate(position).0)),
        I::Unpack => {
            let (field, mut next) = (known(r.constant(2))?, source.elements());
            tabulate(shape, |position| {
                known(if is_true(position) { next.next() } else { Some(field.element(position)) }).cloned()
            })
        }
        I::Reshape => reshape(r, source, shape),
        _ => tabulate(shape, |position| {
            let ((line, step), extent) = (lines.locate(position), lines.extent as i128);
            let from = known(known(r.constant(1))?.element(line).as_integer())?.saturating_add(step as i128);
            if r.intrinsic == I::Cshift || (0..extent).contains(&from) {
                return element(lines.position(line, from.rem_euclid(extent) as usize));
            }
            match r.constant(2) {
                Some(boundary) => Ok(boundary.element(line).clone()),
                None => Ok(Constant::zero(known(result.ty.class())?, known(result.ty.kind())?)
                    .with_length(result.len.unwrap_or(0) as usize)),
            }
        }),
    }
}

fn reshape(r: &Reference, source: &Constant, shape: Vec<usize>) -> Folded {
    let order: Vec<_> = match r.optional(3) {
        Some(_) => r.integers(3).map(|dim| dim as usize - 1).collect(),
        None => (0..shape.len()).collect(),
    };
    let lines: Vec<_> = order.iter().rev().map(|&dim| Lines::along(&shape, dim)).collect();
    let size = known(source.as_array())?.size();
    tabulate(shape, |position| {
        let from = lines.iter().fold(0, |from, lines| from * lines.extent + lines.locate(position).1);
        let Some(excess) = from.checked_sub(size) else { return Ok(source.element(from).clone()) };
        let pad = known(r.constant(2).and_then(Constant::as_array))?;
        Ok(pad.get(known(excess.checked_rem(pad.size()))?).clone())
    })
}

pub fn transfer(r: &Reference, result: &Expr) -> Folded {
    let program = r.cx.program;
    if is_too_big(&result.shape) || is_too_big(&r.arg(0).shape) {
        return Err(Unfolded::Later);
    }
    let bytes = transferred(program, r.arg(0), result)?;
    known(from_storage(program, &bytes, result.ty, &known(result.shape.constant())?))
}

/// The bytes of a TRANSFER's result. Its source may be another whose bits no constant of its type can hold.
fn transferred(program: &Program, source: &Expr, result: &Expr) -> Folded<Vec<u8>> {
    let mut bytes = match &source.kind {
        ExprKind::Intrinsic(inner) if inner.intrinsic == I::Transfer => {
            transferred(program, known(inner.args[0].as_ref().filter(|it| !is_too_big(&it.shape)))?, source)?
        }
        _ => known(to_storage(program, known(source.as_constant())?, source.ty))?,
    };
    bytes.resize((known(element_size(program, result))? * known(result.shape.size())?) as usize, 0);
    Ok(bytes)
}
