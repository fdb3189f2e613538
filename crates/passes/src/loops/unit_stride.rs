//! Gives an innermost loop over assumed-shape or pointer arrays a second version, for when their elements are adjacent.
//! They nearly always are, so the general version is kept small.

use oxfort_ir::visit::{Exprs, Visit, VisitMut, any_stmt, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Op, Order, Place, Side, Stmt, Storage, Type};

use super::Changes;
use crate::analysis::{Context, Facts};
use crate::duplicate;

pub fn version(module: &mut Module, facts: &Facts) {
    module.change_bodies(|module, position, mut body| {
        // A GPU's threads each take one element, so it gains nothing there.
        let is_on_host = module.functions[position].side == Side::Host;
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Loop(counted) if is_on_host && is_candidate(&counted) => split(module, facts, *counted, out),
            other => out.push(other),
        });
        body
    });
}

fn is_candidate(counted: &Loop) -> bool {
    let is_short = |counted: &Loop| counted.trips().as_int().is_some_and(|trips| trips <= 8);
    let mut spoils = |stmt: &Stmt| match stmt {
        Stmt::Loop(inner) => !is_short(inner),
        Stmt::Call(call) => !call.pure && counted.order == Order::Sequential,
        _ => matches!(stmt, Stmt::Repeat(_)),
    };
    !is_short(counted) && !any_stmt(&counted.body, &mut spoils)
}

/// Finds the strides of unknown size along which a loop moves, with the size of the element for each.
struct Strides<'a> {
    cx: Context<'a>,
    counted: &'a Loop,
    changes: Option<Changes>,
    /// Every iteration makes the accesses that are being looked at.
    is_certain: bool,
    found: Vec<(Expr, u64)>,
}

impl Strides<'_> {
    fn access(&mut self, place: &Place, ty: Type) {
        let Place::Element(_, subscripts) = place else { return };
        let Some(first) = subscripts.first().filter(|first| first.stride.as_int().is_none()) else { return };
        if self.found.iter().any(|(stride, _)| *stride == first.stride) {
            return;
        }
        let changes = self.changes.get_or_insert_with(|| Changes::of(self.cx, self.counted));
        let is_register =
            |part: &Expr| part.as_var().is_some_and(|var| self.cx.vars[var].storage == Storage::Automatic);
        let mut cannot_fail = true;
        Exprs(|part: &Expr| cannot_fail &= !matches!(part, Expr::Load(..)) || is_register(part)).expr(&first.stride);
        if (cannot_fail || self.is_certain)
            && changes.spare_all(self.cx, &first.stride, |_| false)
            && !changes.spare_all(self.cx, &first.index, |_| false)
        {
            self.found.push((first.stride.clone(), ty.size()));
        }
    }
}

impl Visit for Strides<'_> {
    fn expr(&mut self, expr: &Expr) {
        let outer = self.is_certain;
        match expr {
            Expr::Load(ty, place) => self.access(place, *ty),
            Expr::Op(Op::Select, ..) => self.is_certain = false,
            _ => {}
        }
        self.walk_expr(expr);
        self.is_certain = outer;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Store(place, value) => self.access(place, value.ty()),
            Stmt::If { condition, .. } => self.expr(condition),
            _ => {}
        }
        self.is_certain &= stmt.declared().is_some() || matches!(stmt, Stmt::Store(..) | Stmt::At(_));
        self.walk_stmt(stmt);
    }
}

struct Assume<'a>(&'a [(Expr, u64)]);

impl VisitMut for Assume<'_> {
    fn place(&mut self, place: &mut Place) {
        if let Place::Element(_, subscripts) = place
            && let Some(first) = subscripts.first_mut()
            && let Some((_, size)) = self.0.iter().find(|(stride, _)| *stride == first.stride)
        {
            first.stride = Expr::size(*size);
        }
        self.walk_place(place);
    }
}

fn split(module: &mut Module, facts: &Facts, mut counted: Loop, out: &mut Block) {
    let cx = facts.with(&module.vars);
    let mut strides = Strides { cx, counted: &counted, changes: None, is_certain: true, found: Vec::new() };
    strides.block(&counted.body);
    let found = strides.found;
    if found.is_empty() {
        return out.push(counted.into());
    }
    let adjacent =
        found.iter().fold(Expr::bool(true), |all, (stride, size)| all & stride.clone().equals(Expr::size(*size)));
    let condition = counted.trips().gt(Expr::i64(0)).select(adjacent, Expr::bool(true));
    let general = Loop { order: Order::Cold, body: duplicate(module, &counted.body), ..counted.clone() };
    Assume(&found).block(&mut counted.body);
    out.push(Stmt::If { condition, then: vec![counted.into()], otherwise: vec![general.into()] });
}
