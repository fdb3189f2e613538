//! Gives each lane its own copy of the variables that outlive one loop over the lanes.

use std::collections::BTreeMap;

use oxfort_ir::visit::{Vars, Visit, VisitMut, each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Block, Expr, Module, Place, Stmt, Storage, Subscript, Type, Var, VarId, VarType, declared_in};
use rustc_hash::FxHashMap;

use super::super::Changes;
use crate::analysis::Facts;
use crate::analysis::scalars::{self, VarSet};

/// A strip is long enough to hide the start of its loops, and short enough for its copies to stay in the first cache.
const WIDEST: u64 = 256;
const NARROWEST: u64 = 32;
const CACHE_BYTES: u64 = 24 << 10;
/// Larger copies are not worth having a strip's worth of.
const LARGEST_COPY: u64 = 64 << 10;

/// Gives the number of lanes in a strip, and the declarations that go before the strips.
pub fn variables(
    module: &mut Module,
    facts: &Facts,
    changes: &Changes,
    private: &VarSet,
    index: VarId,
    lane: &Expr,
    strip: &mut Block,
) -> Option<(u64, Block)> {
    let cx = facts.with(&module.vars);
    let mut runs = Vec::new();
    each_stmt(strip, &mut |stmt| {
        runs.extend(if let Stmt::Loop(it) = stmt { Some(it).filter(|it| it.index == index) } else { None })
    });
    let mut candidates: VarSet = private.clone();
    runs.iter().for_each(|run| candidates.extend(declared_in(&run.body)));
    let (mut wide, mut strayed) = (VarSet::new(), VarSet::new());
    for run in &runs {
        let mut foreign = VarSet::new();
        Vars(|var| foreign.extend(candidates.get(&var))).block(&run.body);
        declared_in(&run.body).iter().for_each(|var| foreign.retain(|other| other != var));
        let (scalars, others): (VarSet, VarSet) = foreign.iter().partition(|&&var| cx.vars[var].scalar().is_some());
        wide.extend(scalars::exposed(&run.body, &scalars).into_iter().chain(others));
        strayed.extend(foreign);
    }

    let (mut out, mut sizes, mut is_possible) = (Block::new(), BTreeMap::new(), true);
    sizes.extend((&wide & private).into_iter().map(|var| (var, size_of(&cx.vars[var]))));
    rewrite(strip, &mut |stmt, rest| match (stmt.declared().filter(|var| strayed.contains(var)), stmt) {
        (None, stmt) => rest.push(stmt),
        (Some(var), Stmt::Temporary(_, bytes)) => {
            is_possible &= changes.spare_all(cx, &bytes, |_| false);
            sizes.insert(var, bytes);
        }
        (Some(_), Stmt::Bind(..)) => is_possible = false,
        (Some(var), stmt) => {
            if wide.contains(&var) {
                sizes.insert(var, size_of(&cx.vars[var]));
            } else {
                out.push(Stmt::Declare(var));
            }
            rest.extend(if let Stmt::Let(_, value) = stmt { Some(Stmt::Store(var.into(), value)) } else { None });
        }
    });
    // A loop's index must be a variable.
    each_stmt(strip, &mut |stmt| is_possible &= !matches!(stmt, Stmt::Loop(inner) if sizes.contains_key(&inner.index)));
    let bytes: u64 = sizes.values().map(|bytes| bytes.as_int().map_or(CACHE_BYTES, |bytes| bytes as u64)).sum();
    if !is_possible || sizes.values().any(|bytes| bytes.as_int().is_some_and(|bytes| bytes as u64 > LARGEST_COPY)) {
        return None;
    }
    let width = 1 << (CACHE_BYTES / bytes.max(1)).clamp(NARROWEST, WIDEST).ilog2();

    let mut elements = Elements(sizes.keys().map(|&var| (var, Spacing::Unseen)).collect());
    elements.block(strip);
    let mut copies = FxHashMap::default();
    for (var, bytes) in sizes {
        let all = module
            .vars
            .push(Var { alias: module.vars[var].alias, ..Var::new("", VarType::Unsized, Storage::Reference) });
        out.push(Stmt::Temporary(all, bytes.clone() * Expr::size(width)));
        copies.insert(var, Copies { all, bytes, spacing: elements.0[&var] });
    }
    each_stmt_mut(strip, &mut |stmt| {
        if let Stmt::Loop(inner) = stmt {
            inner.accumulators.retain(|accumulator| !copies.contains_key(&accumulator.var));
        }
    });
    Widener { copies, lane, width }.block(strip);
    Some((width, out))
}

fn size_of(var: &Var) -> Expr {
    Expr::size(var.layout().expect("an automatic variable has a size").0)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    Unseen,
    /// It is used only by elements of this size, so the lanes' copies of one element can be adjacent.
    Interleaved(u64),
    Whole,
}

struct Elements(FxHashMap<VarId, Spacing>);

impl Elements {
    fn access(&mut self, place: &Place, ty: Type) {
        if let Place::Element(array, subscripts) = place
            && let Place::Var(var) = **array
            && let Some(spacing) = self.0.get_mut(&var)
        {
            let fits = [Spacing::Unseen, Spacing::Interleaved(ty.size())].contains(spacing);
            *spacing = if fits { Spacing::Interleaved(ty.size()) } else { Spacing::Whole };
            subscripts.iter().for_each(|it| self.walk_exprs([&it.index, &it.lower, &it.stride]));
        } else {
            self.place(place);
        }
    }
}

impl Visit for Elements {
    fn var(&mut self, var: &VarId) {
        self.0.entry(*var).and_modify(|spacing| *spacing = Spacing::Whole);
    }

    fn expr(&mut self, expr: &Expr) {
        if let Expr::Load(ty, place) = expr { self.access(place, *ty) } else { self.walk_expr(expr) }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let Stmt::Store(place, value) = stmt else { return self.walk_stmt(stmt) };
        self.access(place, value.ty());
        self.expr(value);
    }
}

struct Copies {
    all: VarId,
    bytes: Expr,
    spacing: Spacing,
}

struct Widener<'a> {
    copies: FxHashMap<VarId, Copies>,
    lane: &'a Expr,
    width: u64,
}

impl VisitMut for Widener<'_> {
    fn place(&mut self, place: &mut Place) {
        match place {
            Place::Element(array, subscripts)
                if let Place::Var(var) = **array
                    && let Some(&Copies { all, spacing: Spacing::Interleaved(size), .. }) = self.copies.get(&var) =>
            {
                **array = all.into();
                subscripts.iter_mut().for_each(|it| it.stride = it.stride.clone() * Expr::size(self.width));
                subscripts
                    .insert(0, Subscript { index: self.lane.clone(), lower: Expr::i64(0), stride: Expr::size(size) });
                self.walk_place(place);
            }
            Place::Var(var) if let Some(copies) = self.copies.get(var) => {
                *place = Place::Var(copies.all).nth(self.lane.clone(), copies.bytes.clone());
            }
            _ => self.walk_place(place),
        }
    }
}
