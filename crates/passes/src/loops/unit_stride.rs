//! Gives an innermost loop over assumed-shape or pointer arrays a second version, for when their elements are adjacent.
//! They nearly always are, so the general version is kept small.

use oxfort_ir::visit::{Exprs, Rename, Visit, VisitMut, any_stmt, each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Op, Order, Place, Stmt, Storage, Type, declared_in};
use rustc_hash::FxHashMap;

use super::Changes;
use crate::analysis::{Context, Facts};

pub fn version(module: &mut Module, facts: &Facts) {
    module.change_bodies(|module, _, mut body| {
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Loop(counted) if is_candidate(&counted) => split(module, facts, *counted, out),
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

/// A copy with variables and labels of its own.
fn duplicate(module: &mut Module, block: &Block) -> Block {
    let mut copy = block.clone();
    let twin = |var| (var, module.vars.push(module.vars[var].clone()));
    let vars: FxHashMap<_, _> = declared_in(block).into_iter().map(twin).collect();
    Rename(|var| vars.get(&var).copied().unwrap_or(var)).block(&mut copy);
    let mut labels = FxHashMap::default();
    each_stmt(block, &mut |stmt| {
        if let Stmt::Label(label) = stmt {
            labels.insert(*label, module.label());
        }
    });
    each_stmt_mut(&mut copy, &mut |stmt| {
        if let Stmt::Label(label) | Stmt::Goto(label) = stmt {
            *label = labels.get(label).copied().unwrap_or(*label);
        }
    });
    copy
}
