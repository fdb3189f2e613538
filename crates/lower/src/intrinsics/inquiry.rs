//! Inquiries whose answers are known only at run time.

use oxfort_ir::{Expr, Order};
use oxfort_sema::constant::{Class, Model, huge_integer};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree::{self, Shape, Type};

use super::arguments::{Args, index_or, maybe};
use super::list;
use crate::call::any_rank;
use crate::context::Cx;
use crate::derived::table::{self, Table};
use crate::descriptor::Descriptor;
use crate::element::Element;
use crate::value::{Scalar, Value};
use crate::view::{Dim, product};
use crate::{checks, designator, expr, memory};

/// The dimensions of an array, which are not evaluated for its elements' sake.
enum Dims {
    Ranked(Vec<Dim>),
    /// Only a pointer or an allocatable keeps the lower bounds of its actual argument.
    AssumedRank {
        descriptor: Descriptor,
        is_indirect: bool,
    },
}

impl Dims {
    fn of(cx: &mut Cx, array: &tree::Expr) -> Dims {
        if array.shape == Shape::AssumedRank {
            let is_indirect = cx.program.declaration(array).is_some_and(tree::Object::is_indirect);
            return Dims::AssumedRank { descriptor: designator::holder(cx, array).descriptor(), is_indirect };
        }
        if let Some(constant) = array.as_constant().and_then(|constant| constant.as_array()) {
            let dim = |(&lower, &extent)| Dim { lower: Expr::i64(lower), extent: Expr::size(extent as u64) };
            return Dims::Ranked(constant.lower().iter().zip(constant.shape()).map(dim).collect());
        }
        let value = expr::value(cx, array);
        Dims::Ranked(match value.view() {
            Some(view) if array.as_designator().is_some() || cx.program.is_variable(array) => view.dims.clone(),
            _ => value.extents().iter().cloned().map(Dim::of_extent).collect(),
        })
    }

    fn rank(&self) -> Expr {
        match self {
            Dims::Ranked(dims) => Expr::size(dims.len() as u64),
            Dims::AssumedRank { descriptor, .. } => descriptor.rank(),
        }
    }

    /// The last extent of an assumed-size array is -1.
    fn get(&self, dim: &Expr) -> Dim {
        match self {
            Dims::Ranked(dims) => {
                let (lower, extents): (Vec<_>, Vec<_>) =
                    dims.iter().map(|it| (it.lower.clone(), it.extent.clone())).unzip();
                Dim { lower: list::get(&lower, dim), extent: list::get(&extents, dim) }
            }
            Dims::AssumedRank { descriptor, is_indirect: true } => descriptor.dim(dim.clone()),
            Dims::AssumedRank { descriptor, .. } => {
                let extent = descriptor.signed_extent(dim.clone());
                let is_open = extent.clone().equals(Expr::i64(-1)) & (dim.clone() + Expr::i64(1)).equals(self.rank());
                Dim::of_extent(is_open.select(Expr::i64(-1), extent.max(Expr::i64(0))))
            }
        }
    }

    fn size(&self, cx: &mut Cx) -> Expr {
        if let Dims::Ranked(dims) = self {
            return product(dims.iter().map(|dim| dim.extent.clone()));
        }
        let size = cx.ir.mutable(Expr::i64(1));
        cx.count(self.rank(), Order::Sequential, |cx, dim| cx.ir.store(size, cx.ir.get(size) * self.get(&dim).extent));
        cx.ir.get(size)
    }
}

pub fn size(cx: &mut Cx, args: Args) -> Expr {
    let dims = Dims::of(cx, args.get(0));
    let Some(dim) = args.optional(1) else { return dims.size(cx) };
    let (dim, is_present) = maybe(cx, dim);
    let extent = |cx: &mut Cx| {
        let dim = dim.into_scalar().index() - Expr::i64(1);
        checks::dimension(cx, &dim, dims.rank());
        dims.get(&dim).extent
    };
    cx.choose(is_present, extent, |cx| dims.size(cx))
}

/// LBOUND, UBOUND or SHAPE.
pub fn bounds(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let dims = Dims::of(cx, args.get(0));
    let answer = |dim: &Expr| {
        let dim = dims.get(dim);
        let is_empty = dim.extent.clone().equals(Expr::i64(0));
        let value = match args.intrinsic() {
            I::Lbound => is_empty.select(Expr::i64(1), dim.lower),
            I::Ubound => is_empty.select(Expr::i64(0), dim.upper()),
            _ => dim.extent,
        };
        Scalar::number(ty, value)
    };
    if let Some(dim) = args.dim_of(cx, dims.rank()) {
        return answer(&dim).into();
    }
    let result = memory::temporary(cx, &Element::number(ty), &[dims.rank()]);
    let fill = |cx: &mut Cx, dim: Expr| cx.ir.store(result.at(std::slice::from_ref(&dim)).place(), answer(&dim).expr());
    match &dims {
        Dims::Ranked(known) => (0..known.len() as i64).for_each(|dim| fill(cx, Expr::i64(dim))),
        Dims::AssumedRank { .. } => cx.count(dims.rank(), Order::Sequential, fill),
    }
    Value::load(result)
}

/// The inquiries of one argument that give a scalar.
pub fn property(cx: &mut Cx, intrinsic: I, arg: &tree::Expr) -> Expr {
    match intrinsic {
        I::Allocated => designator::holder(cx, arg).exists(),
        I::Present => designator::presence(cx, arg).unwrap_or(Expr::bool(true)),
        I::Rank => Dims::of(cx, arg).rank(),
        I::Len => element_of(cx, arg).length(),
        I::StorageSize => element_size(cx, arg) * Expr::i64(8),
        I::Sizeof => element_size(cx, arg) * Dims::of(cx, arg).size(cx),
        _ => is_contiguous(cx, arg),
    }
}

/// A polymorphic pointer or allocatable with no data has the size of its declared type.
fn element_size(cx: &mut Cx, arg: &tree::Expr) -> Expr {
    match arg.ty {
        Type::Class(_) => Table(designator::dynamic_table(cx, arg)).size(),
        _ => element_of(cx, arg).size,
    }
}

/// A pointer or allocatable need not have data to tell its type.
fn element_of(cx: &mut Cx, arg: &tree::Expr) -> Element {
    match arg.as_designator() {
        Some(_) => designator::entity(cx, arg).value(cx).element(),
        None => expr::value(cx, arg).element(),
    }
}

fn is_contiguous(cx: &mut Cx, array: &tree::Expr) -> Expr {
    if array.shape != Shape::AssumedRank {
        return if array.as_designator().is_some() || cx.program.is_variable(array) {
            designator::view(cx, array).has_dense_strides()
        } else {
            Expr::bool(true)
        };
    }
    let descriptor = designator::holder(cx, array).descriptor();
    any_rank::density(cx, &descriptor).0
}

/// SAME_TYPE_AS or EXTENDS_TYPE_OF. An unlimited polymorphic object with no data has a null table.
pub fn dynamic_types(cx: &mut Cx, args: Args) -> Expr {
    let [a, b] = [0, 1].map(|position| {
        let table = designator::dynamic_table(cx, args.get(position));
        cx.ir.fix(table)
    });
    if args.intrinsic() == I::SameTypeAs {
        return a.clone().equals(b) & !a.is_null();
    }
    let is_untyped = b.clone().is_null();
    cx.choose(a.clone().is_null() | is_untyped.clone(), |_| is_untyped, |cx| table::extends(cx, a, b))
}

pub fn selected_kind(cx: &mut Cx, args: Args) -> Expr {
    let [first, second] = [0, 1].map(|position| index_or(cx, args.optional(position), 0));
    let smallest = |class: Class, failure: Expr, fits: &dyn Fn(u8) -> Expr| {
        class.kinds().iter().rfold(failure, |larger, &kind| fits(kind).select(Expr::i64(kind.into()), larger))
    };
    let at_most = |wanted: &Expr, offered: i64| wanted.clone().le(Expr::i64(offered));
    match args.intrinsic() {
        I::SelectedIntKind => {
            smallest(Class::Integer, Expr::i64(-1), &|kind| at_most(&first, huge_integer(kind).ilog10().into()))
        }
        I::SelectedLogicalKind => smallest(Class::Logical, Expr::i64(-1), &|kind| at_most(&first, 8 * i64::from(kind))),
        _ => {
            let is_precise = |kind| at_most(&first, Model::of(kind).precision.into());
            let is_wide = |kind| at_most(&second, Model::of(kind).range.into());
            let failure = is_precise(16).select(Expr::i64(-2), is_wide(16).select(Expr::i64(-1), Expr::i64(-3)));
            let kind = smallest(Class::Real, failure, &|kind| is_precise(kind) & is_wide(kind));
            index_or(cx, args.optional(2), 2).equals(Expr::i64(2)).select(kind, Expr::i64(-5))
        }
    }
}
