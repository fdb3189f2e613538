//! Which variables are checked, and where their storage begins and ends.

use std::collections::{BTreeMap, BTreeSet};

use oxfort_io_common::check::Watch;
use oxfort_ir::acc::Level;
use oxfort_ir::visit::{Exprs, Vars, Visit, any_stmt, rewrite};
use oxfort_ir::{Block, Expr, Global, Label, Linkage, Location, Module, Place, Stmt, Storage, VarId};
use oxfort_passes::analysis::scalars::VarSet;

use super::{Checks, call};
use crate::device::shared_statics;

/// The variables that a directive or a callee could map, or that internal procedures reach.
pub fn addressed(module: &Module) -> VarSet {
    let mut vars = VarSet::new();
    let mut search =
        Exprs(|expr: &Expr| vars.extend(if let Expr::Address(place) = expr { place.root() } else { None }));
    module.functions.iter().for_each(|function| search.function(function));
    vars
}

/// Gives the variables of a function's own whose accesses are not to be checked.
pub fn mark(module: &mut Module, checks: &mut Checks, position: usize, addressed: &VarSet, body: &mut Block) -> VarSet {
    let function = &module.functions[position];
    let (level, ends) = (function.routine, function.symbol != "MAIN__");
    let mut unchecked: VarSet =
        function.params.iter().map(|it| it.var()).filter(|&it| module.vars[it].storage == Storage::Automatic).collect();
    unchecked.extend(super::scalars::indices(body));
    let last = last_position(body).unwrap_or_default();
    if level.is_none() && ends {
        mark_returns(module, checks, body, &last);
    }
    let last_end = (!ends).then(|| last.clone());
    Marker { module, checks, addressed, level, last_end, unchecked: &mut unchecked }.block(body, &last);
    unchecked
}

/// The blocks that run before any clean-up.
fn main_blocks(stmt: &Stmt) -> impl Iterator<Item = &Block> {
    stmt.blocks().take(if matches!(stmt, Stmt::Scope { .. }) { 1 } else { usize::MAX })
}

fn last_in<T>(block: &[Stmt], pick: &impl Fn(&Stmt) -> Option<T>) -> Option<T> {
    block
        .iter()
        .rev()
        .find_map(|stmt| pick(stmt).or_else(|| main_blocks(stmt).filter_map(|it| last_in(it, pick)).last()))
}

fn last_position(block: &[Stmt]) -> Option<Location> {
    last_in(block, &|stmt| if let Stmt::At(at) = stmt { Some(at.clone()) } else { None })
}

/// Tells the library which statement leaves the procedure, as that is where its variables go. RETURN is a jump to the
/// last label.
fn mark_returns(module: &mut Module, checks: &mut Checks, body: &mut Block, end: &Location) {
    let exit: Option<Label> = last_in(body, &|stmt| if let Stmt::Label(label) = stmt { Some(*label) } else { None });
    if !any_stmt(body, &mut |stmt| matches!(stmt, Stmt::Goto(label) if Some(*label) == exit)) {
        return;
    }
    let end_site = checks.sites.named(module, end, "");
    let mut leave = |at: &Location| call("return", vec![checks.sites.named(module, at, ""), end_site.clone()]);
    rewrite(body, &mut |stmt, out| {
        match (&stmt, out.last()) {
            (Stmt::Goto(label), Some(Stmt::At(at))) if Some(*label) == exit => out.push(leave(&at.clone())),
            (Stmt::Goto(label) | Stmt::Label(label), _) if Some(*label) == exit => out.push(leave(end)),
            _ => {}
        }
        out.push(stmt);
    });
}

/// By the position of each routine, its own saved variables. A device has a copy of those that no directive maps.
pub fn saved_in_routines(module: &Module, first_kernel: usize) -> BTreeMap<usize, VarSet> {
    let shared = shared_statics(module, first_kernel);
    let is_own = |it: &&Global| it.linkage == Linkage::Private && !it.constant && !shared.contains(&it.symbol);
    let own: BTreeSet<_> = module.globals.iter().filter(is_own).map(|global| &global.symbol).collect();
    let is_saved = |var: &VarId| {
        let entry = &module.vars[*var];
        matches!(&entry.storage, Storage::Static(symbol, _) if own.contains(symbol)) && entry.layout().is_some()
    };
    let routines = module.functions[..first_kernel].iter().enumerate().filter(|(_, it)| it.routine.is_some());
    let saved = routines.map(|(position, routine)| {
        let mut saved = VarSet::new();
        Vars(|var| saved.extend(Some(var).filter(is_saved))).function(routine);
        (position, saved)
    });
    saved.collect()
}

pub fn keep(module: &Module, saved: VarId) -> Stmt {
    let bytes = Expr::size(module.vars[saved].layout().map_or(0, |(size, _)| size));
    call("own", vec![Place::Var(saved).address(), bytes, Expr::i32(Watch::Saved as i32)])
}

struct Marker<'a> {
    module: &'a mut Module,
    checks: &'a mut Checks,
    addressed: &'a VarSet,
    /// Of a kernel or a routine.
    level: Option<Level>,
    /// The end of the main program, where variables go out of scope only with the program.
    last_end: Option<Location>,
    unchecked: &'a mut VarSet,
}

impl Marker<'_> {
    /// `end` is the position of the end of the block around this one.
    fn block(&mut self, block: &mut Block, end: &Location) {
        let end = &last_position(block).unwrap_or(end.clone());
        let mut rest = std::mem::take(block).into_iter();
        while let Some(mut stmt) = rest.next() {
            stmt.blocks_mut().for_each(|inner| self.block(inner, end));
            let storage = self.storage(&stmt, self.last_end.as_ref() != Some(end));
            block.push(stmt);
            let Some((var, bytes, watch)) = storage else { continue };
            // A private scalar's first value is only what it falls back on.
            let is_fallback = |next: &Stmt| matches!(next, Stmt::Store(Place::Var(it), _) if *it == var && self.checks.unset.contains(it));
            if rest.as_slice().first().is_some_and(is_fallback) {
                block.extend(rest.next());
            }
            let (address, bytes) = (Place::Var(var).address(), oxfort_passes::fix(self.module, bytes, block));
            block.extend(watch.map(|watch| call("own", vec![address.clone(), bytes.clone(), Expr::i32(watch as i32)])));
            let name = self.module.vars[var].name.clone();
            let cleanup = vec![call("release", vec![self.checks.sites.named(self.module, end, &name), address, bytes])];
            let mut body = rest.collect();
            self.block(&mut body, end);
            return block.push(Stmt::Scope { body, cleanup });
        }
    }

    /// For a declaration that the library must know of: the variable, its size, and how a region is to own it.
    fn storage(&mut self, stmt: &Stmt, ends: bool) -> Option<(VarId, Expr, Option<Watch>)> {
        let (var, bytes, is_on_stack) = match stmt {
            Stmt::Declare(var) => (*var, Expr::size(self.module.vars[*var].layout()?.0), true),
            Stmt::Temporary(var, bytes) => (*var, bytes.clone(), false),
            Stmt::Let(var, _) => {
                self.unchecked.insert(*var);
                return None;
            }
            _ => return None,
        };
        let entry = &self.module.vars[var];
        let (is_named, is_scalar) = (!entry.name.is_empty(), entry.scalar().is_some());
        let is_watched = self.checks.is_watched(var) || (self.level > Some(Level::Seq) && is_named && !is_scalar);
        if is_watched && !self.unchecked.contains(&var) {
            let watch = match (self.checks.unset.contains(&var), is_scalar) {
                (false, true) if self.checks.implied.contains(&var) => Watch::Implied,
                (false, true) => Watch::SetScalar,
                (false, false) => Watch::Set,
                (true, true) => Watch::UnsetScalar,
                (true, false) => Watch::Unset,
            };
            return Some((var, bytes, Some(watch)));
        }
        let may_be_mapped = is_named && self.level.is_none() && self.addressed.contains(&var);
        if !may_be_mapped {
            self.unchecked.insert(var);
        }
        match is_on_stack {
            true => (may_be_mapped && ends).then_some((var, bytes, None)),
            false => (ends || !is_named).then_some((var, bytes, Some(Watch::Not))),
        }
    }
}

/// The static variables that only this module names, and that it never takes the address of.
pub fn unmappable_statics(module: &Module, addressed: &VarSet) -> VarSet {
    let symbol =
        |var: VarId| if let Storage::Static(symbol, _) = &module.vars[var].storage { Some(symbol) } else { None };
    let private =
        module.globals.iter().filter(|global| global.linkage == Linkage::Private).map(|global| &global.symbol);
    let unseen = &BTreeSet::from_iter(private) - &addressed.iter().copied().filter_map(symbol).collect();
    module.vars.keys().filter(|&var| symbol(var).is_some_and(|symbol| unseen.contains(symbol))).collect()
}
