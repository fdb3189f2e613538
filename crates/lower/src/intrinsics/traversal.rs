//! The loop nests that carry a reduction's state over a whole array or along one of its dimensions.

use oxfort_ir::visit::{Exprs, Visit, any_stmt};
use oxfort_ir::{self as ir, Accumulator, Expr, Loop, Op, Order, Place, ReduceOp, Stmt};
use oxfort_sema::tree::Type;

use super::list;
use crate::context::Cx;
use crate::element::{Element, ir_type};
use crate::memory;
use crate::value::{Array, Scalar, Value};

/// The elements that a search tests at once.
const BLOCK: i64 = 128;

/// One number of a reduction's state.
pub struct Part {
    pub ty: Type,
    pub initial: Expr,
    /// The operator that updates it, if the order of the updates is free.
    pub op: Option<ReduceOp>,
}

impl Part {
    pub fn accumulator(op: ReduceOp, ty: Type) -> Part {
        Part { ty, initial: op.identity(ir_type(ty)), op: Some(op) }
    }

    pub fn ordered(ty: Type, initial: Expr) -> Part {
        Part { ty, initial: initial.convert(ir_type(ty)), op: None }
    }
}

/// The state for one element of the result, at one element of the array.
pub struct Step<'a> {
    pub indices: &'a [Expr],
    parts: &'a [Part],
    places: Vec<Place>,
    /// Where to go once the result is settled, if the loops may be left.
    exit: Option<ir::Label>,
}

impl Step<'_> {
    pub fn get(&self, part: usize) -> Expr {
        self.places[part].clone().load(ir_type(self.parts[part].ty))
    }

    pub fn set(&self, cx: &mut Cx, part: usize, value: Expr) {
        cx.ir.store(self.places[part].clone(), value.convert(ir_type(self.parts[part].ty)));
    }

    pub fn accumulate(&self, cx: &mut Cx, part: usize, value: Expr) {
        let (op, old) = (self.parts[part].op.expect("the part is an accumulator"), self.get(part));
        self.set(cx, part, op.combine(old.clone(), value.convert(old.ty())));
    }

    /// Skips the remaining elements where that is possible. They must not change the state any more.
    pub fn settle(&self, cx: &mut Cx) {
        self.exit.into_iter().for_each(|exit| cx.ir.emit(Stmt::Goto(exit)));
    }
}

pub struct Traversal {
    pub extents: Vec<Expr>,
    /// The dimension to go along, counted from 0; or the whole array.
    pub dim: Option<Expr>,
    pub mask: Option<Value>,
}

pub type Test<'a> = &'a dyn Fn(&mut Cx, &Step) -> Expr;

/// The final state: scalars, or arrays of the result's shape.
pub type Totals = Vec<Value>;

impl Traversal {
    /// Runs `visit` for each element that the mask selects.
    pub fn run(&self, cx: &mut Cx, parts: &[Part], visit: impl Fn(&mut Cx, &Step)) -> Totals {
        self.traverse(cx, parts, None, visit)
    }

    /// The same, where the state changes only at the few elements for which `matters` holds.
    pub fn search(&self, cx: &mut Cx, parts: &[Part], matters: Test, visit: impl Fn(&mut Cx, &Step)) -> Totals {
        let matters = |cx: &mut Cx, step: &Step| {
            let is_selected = self.selects(cx, step);
            if self.mask.is_none() {
                matters(cx, step)
            } else {
                cx.choose(is_selected, |cx| matters(cx, step), |_| Expr::bool(false))
            }
        };
        self.traverse(cx, parts, Some(&matters), visit)
    }

    fn selects(&self, cx: &mut Cx, step: &Step) -> Expr {
        self.mask.as_ref().map_or(Expr::bool(true), |mask| mask.at(cx, step.indices).condition())
    }

    fn traverse(&self, cx: &mut Cx, parts: &[Part], matters: Option<Test>, visit: impl Fn(&mut Cx, &Step)) -> Totals {
        let visit = |cx: &mut Cx, step: Step| {
            let is_selected = self.selects(cx, &step);
            cx.when(is_selected, |cx| visit(cx, &step));
        };
        let Some(dim) = self.dim.as_ref().filter(|_| self.extents.len() > 1) else {
            let totals = in_scalars(cx, &self.extents, parts, matters, visit);
            return parts.iter().zip(totals).map(|(part, total)| Scalar::Number(part.ty, total).into()).collect();
        };
        let lines = list::without(&self.extents, dim);
        let arrays: Vec<_> =
            parts.iter().map(|part| memory::temporary(cx, &Element::number(part.ty), &lines)).collect();
        let store = |cx: &mut Cx, line: &[Expr], values: Vec<Expr>| {
            arrays.iter().zip(values).for_each(|(array, value)| cx.ir.store(array.at(line).place(), value));
        };
        match dim.as_int() {
            // The lines run across memory, so all of them advance together.
            Some(across @ 1..) => {
                let initial = || parts.iter().map(|part| part.initial.clone()).collect();
                cx.for_each(&lines, Order::Independent, |cx, line| store(cx, line, initial()));
                let order = |level| if level as i128 == across { Order::Sequential } else { Order::Independent };
                nest(cx, &self.extents, order, &[], |cx, indices| {
                    let places = arrays.iter().map(|array| array.at(&list::without(indices, dim)).place()).collect();
                    visit(cx, Step { indices, parts, places, exit: None });
                });
            }
            _ => cx.for_each(&lines, Order::Independent, |cx, line| {
                let totals = in_scalars(cx, &[list::get(&self.extents, dim)], parts, None, |cx, step| {
                    visit(cx, Step { indices: &list::with(line, dim, &step.indices[0]), ..step });
                });
                store(cx, line, totals);
            }),
        }
        arrays.into_iter().map(|array| Array::stored(array).into()).collect()
    }
}

/// Reduces over all of `extents`, with the state in scalar variables.
fn in_scalars(
    cx: &mut Cx,
    extents: &[Expr],
    parts: &[Part],
    matters: Option<Test>,
    visit: impl Fn(&mut Cx, Step),
) -> Vec<Expr> {
    let vars: Vec<_> = parts.iter().map(|part| cx.ir.mutable(part.initial.clone())).collect();
    let accumulators: Option<Vec<_>> =
        parts.iter().zip(&vars).map(|(part, &var)| Some(Accumulator { op: part.op?, var })).collect();
    let (order, exit) = match accumulators {
        Some(_) => (Order::Independent, None),
        None => (Order::Sequential, Some(cx.ir.module.label())),
    };
    let places: Vec<_> = vars.iter().copied().map(Place::Var).collect();
    let visit = |cx: &mut Cx, indices: &[Expr]| visit(cx, Step { indices, parts, places: places.clone(), exit });
    let matters = matters
        .map(|test| |cx: &mut Cx, indices: &[Expr]| test(cx, &Step { indices, parts, places: places.clone(), exit }));
    match matters
        .filter(|test| extents[0].as_int().is_none_or(|extent| extent > BLOCK.into()) && is_quick(cx, extents, test))
    {
        Some(matters) => {
            let sift = |cx: &mut Cx, indices: &[Expr]| {
                let matters = matters(cx, indices);
                cx.when(matters, |cx| visit(cx, indices));
            };
            let is_long = extents[0].clone().gt(Expr::i64(BLOCK));
            let long = |cx: &mut Cx| {
                nest(cx, &extents[1..], |_| order, &[], |cx, line| by_blocks(cx, &extents[0], line, matters, sift))
            };
            cx.if_else(is_long, long, |cx| nest(cx, extents, |_| order, &[], sift));
        }
        None => nest(cx, extents, |_| order, &accumulators.unwrap_or_default(), visit),
    }
    exit.into_iter().for_each(|exit| cx.ir.emit(Stmt::Label(exit)));
    vars.into_iter().map(|var| cx.ir.get(var)).collect()
}

/// Whether a test costs little more than reading the elements, and cannot fail.
fn is_quick(cx: &mut Cx, indices: &[Expr], test: impl Fn(&mut Cx, &[Expr]) -> Expr) -> bool {
    let (mut statements, value) = cx.capture(|cx| test(cx, indices));
    statements.push(Stmt::when(value, Vec::new()));
    let is_simple = |stmt: &Stmt| matches!(stmt, Stmt::Declare(_) | Stmt::Let(..) | Stmt::Store(..) | Stmt::If { .. });
    let mut is_quick = !any_stmt(&statements, &mut |stmt| !is_simple(stmt));
    let is_slow = |op: &Op| op.is_elementary() || matches!(op, Op::Div | Op::Rem);
    Exprs(|expr: &Expr| is_quick &= !matches!(expr, Expr::Op(op, ..) if is_slow(op))).block(&statements);
    is_quick
}

/// Goes along one line. Each block is first tested as a whole, which takes vectors, and mostly shows that it can be skipped.
fn by_blocks(
    cx: &mut Cx,
    extent: &Expr,
    line: &[Expr],
    matters: impl Fn(&mut Cx, &[Expr]) -> Expr,
    visit: impl Fn(&mut Cx, &[Expr]),
) {
    let (extent, size) = (cx.ir.fix(extent.clone()), Expr::i64(BLOCK));
    cx.count((extent.clone() + Expr::i64(BLOCK - 1)) / size.clone(), Order::Sequential, |cx, block| {
        let start = cx.ir.fix(block * size.clone());
        let count = cx.ir.fix((extent - start.clone()).min(size.clone()));
        let at = |offset: Expr| [&[start.clone() + offset], line].concat();
        let is_wanted = cx.ir.mutable(count.clone().lt(size.clone()).convert(ir::Type::I32));
        cx.when(count.clone().equals(size.clone()), |cx| {
            let accumulators = [Accumulator { op: ReduceOp::BitOr, var: is_wanted }];
            nest(
                cx,
                &[size],
                |_| Order::Independent,
                &accumulators,
                |cx, offset| {
                    let matters = matters(cx, &at(offset[0].clone())).convert(ir::Type::I32);
                    cx.ir.store(is_wanted, cx.ir.get(is_wanted) | matters);
                },
            );
        });
        cx.when(cx.ir.get(is_wanted).convert(ir::Type::Bool), |cx| {
            cx.count(count, Order::Sequential, |cx, offset| visit(cx, &at(offset)));
        });
    });
}

/// Loops in array element order. `order` is asked for each dimension.
fn nest(
    cx: &mut Cx,
    extents: &[Expr],
    order: impl Fn(usize) -> Order,
    accumulators: &[Accumulator],
    fill: impl FnOnce(&mut Cx, &[Expr]),
) {
    let vars: Vec<_> = extents.iter().map(|_| cx.ir.scalar(ir::Type::I64)).collect();
    let indices: Vec<_> = vars.iter().map(|&var| cx.ir.get(var)).collect();
    let mut body = cx.block(|cx| fill(cx, &indices));
    for (level, (&var, extent)) in vars.iter().zip(extents).enumerate() {
        let counted = Loop::counting(var, extent.clone(), order(level), body);
        body = vec![Loop { accumulators: accumulators.to_vec(), ..counted }.into()];
    }
    cx.ir.nest(body);
}
