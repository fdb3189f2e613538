//! Gives an innermost or vector loop over assumed-shape or pointer arrays a second version, for when their elements are adjacent.
//! They nearly always are, so the general version is kept small.

use oxfort_ir::visit::{Visit, VisitMut, any_stmt, each_stmt_mut};
use oxfort_ir::{Block, Expr, Loop, Module, Op, Order, Place, Side, Stmt, Type, VarId};
use rustc_hash::FxHashMap;

use super::{Changes, cannot_fail};
use crate::analysis::{Context, Facts};
use crate::duplicate;

pub fn version(module: &mut Module, facts: &Facts) {
    module.change_bodies(|module, position, mut body| {
        // A GPU's threads each take one element, so it gains nothing there.
        if module.functions[position].side == Side::Host {
            in_block(module, facts, &mut body);
        }
        body
    });
}

fn in_block(module: &mut Module, facts: &Facts, block: &mut Block) {
    for stmt in block {
        match stmt {
            Stmt::Loop(counted)
                if is_candidate(counted)
                    && let Some(mut both) = split(module, facts, counted) =>
            {
                both.blocks_mut().take(1).for_each(|adjacent| in_block(module, facts, adjacent));
                *stmt = both;
            }
            _ => stmt.blocks_mut().for_each(|inner| in_block(module, facts, inner)),
        }
    }
}

fn is_candidate(counted: &Loop) -> bool {
    let is_short = |counted: &Loop| counted.has_at_most(8);
    let mut spoils = |stmt: &Stmt| match stmt {
        Stmt::Loop(inner) => !is_short(inner),
        Stmt::Call(call) => !call.pure && counted.order == Order::Sequential,
        _ => matches!(stmt, Stmt::Repeat(_)),
    };
    !is_short(counted) && (counted.order == Order::Vector || !any_stmt(&counted.body, &mut spoils))
}

/// Finds the strides of unknown size along which a loop moves.
struct Strides<'a> {
    cx: Context<'a>,
    counted: &'a Loop,
    changes: Option<Changes>,
    /// Every iteration makes the accesses that are being looked at.
    is_certain: bool,
    /// The value of each `Let` so far. Inlining gives strides such names.
    values: FxHashMap<VarId, Expr>,
    found: Vec<Stride>,
}

struct Stride {
    written: Expr,
    /// The same, in terms that are known before the loop.
    value: Expr,
    /// Of an element.
    size: u64,
}

impl Strides<'_> {
    fn access(&mut self, place: &Place, ty: Type) {
        let Place::Element(_, subscripts) = place else { return };
        let Some(first) = subscripts.first().filter(|first| first.stride.as_int().is_none()) else { return };
        if self.found.iter().any(|it| it.written == first.stride) {
            return;
        }
        let value = first.stride.as_var().and_then(|var| self.values.get(&var)).unwrap_or(&first.stride);
        let changes = self.changes.get_or_insert_with(|| Changes::of(self.cx, self.counted));
        if (cannot_fail(self.cx, value) || self.is_certain)
            && changes.spare_all(self.cx, value, |_| false)
            && !changes.spare_all(self.cx, &first.index, |_| false)
        {
            self.found.push(Stride { written: first.stride.clone(), value: value.clone(), size: ty.size() });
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
            Stmt::Let(var, value) => drop(self.values.insert(*var, value.clone())),
            Stmt::If { condition, .. } => self.expr(condition),
            _ => {}
        }
        let was_certain = self.is_certain;
        self.is_certain &= match stmt {
            Stmt::Loop(inner) => inner.trips().as_int().is_some_and(|trips| trips > 0),
            _ => stmt.is_quiet() || matches!(stmt, Stmt::Store(..) | Stmt::Scope { .. }),
        };
        self.walk_stmt(stmt);
        let mut may_leave =
            |it: &Stmt| matches!(it, Stmt::Goto(_) | Stmt::Call(_) | Stmt::Repeat(_) | Stmt::Unreachable);
        self.is_certain = was_certain && !any_stmt(std::slice::from_ref(stmt), &mut may_leave);
    }
}

struct Assume<'a>(&'a [Stride]);

impl VisitMut for Assume<'_> {
    fn place(&mut self, place: &mut Place) {
        if let Place::Element(_, subscripts) = place
            && let Some(first) = subscripts.first_mut()
            && let Some(stride) = self.0.iter().find(|it| it.written == first.stride)
        {
            first.stride = Expr::size(stride.size);
        }
        self.walk_place(place);
    }
}

/// The choice between the two versions, if there are any strides to test.
fn split(module: &mut Module, facts: &Facts, counted: &Loop) -> Option<Stmt> {
    let cx = facts.with(&module.vars);
    let mut strides =
        Strides { cx, counted, changes: None, is_certain: true, values: FxHashMap::default(), found: Vec::new() };
    strides.block(&counted.body);
    let found = Some(strides.found).filter(|found| !found.is_empty())?;
    let adjacent = found.iter().fold(Expr::bool(true), |all, it| all & it.value.clone().equals(Expr::size(it.size)));
    let condition = counted.trips().gt(Expr::i64(0)).select(adjacent, Expr::bool(true));
    let mut general = vec![Loop { body: duplicate(module, &counted.body), ..counted.clone() }.into()];
    each_stmt_mut(&mut general, &mut |stmt| {
        if let Stmt::Loop(it) = stmt {
            it.order = Order::Cold;
        }
    });
    let mut special = counted.clone();
    Assume(&found).block(&mut special.body);
    Some(Stmt::If { condition, then: vec![special.into()], otherwise: general })
}
