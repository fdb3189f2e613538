//! Which variables are checked, and where their storage begins and ends.

use std::collections::BTreeSet;

use oxfort_ir::acc::Level;
use oxfort_ir::visit::{Exprs, Visit, each_stmt};
use oxfort_ir::{Block, Expr, Linkage, Location, Module, Place, Stmt, Storage, VarId};
use oxfort_passes::analysis::scalars::VarSet;

use super::{Checks, call};

/// The library's `Watch`.
#[derive(Clone, Copy)]
pub enum Watch {
    Not,
    Set,
    UnsetScalar,
    Unset,
}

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
    let mut last = Location::default();
    each_stmt(body, &mut |stmt| match stmt {
        Stmt::Loop(counted) => unchecked.extend([counted.index]),
        Stmt::At(at) => last = at.clone(),
        _ => {}
    });
    Marker { module, checks, addressed, level, ends, last, unchecked: &mut unchecked }.block(body);
    unchecked
}

struct Marker<'a> {
    module: &'a mut Module,
    checks: &'a mut Checks,
    addressed: &'a VarSet,
    /// Of a kernel or a routine.
    level: Option<Level>,
    /// The function's variables go out of scope while the program still runs.
    ends: bool,
    /// The end of the function.
    last: Location,
    unchecked: &'a mut VarSet,
}

impl Marker<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut rest = std::mem::take(block).into_iter();
        while let Some(mut stmt) = rest.next() {
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            let storage = self.storage(&stmt);
            block.push(stmt);
            let Some((var, bytes, watch)) = storage else { continue };
            // A private scalar's first value is only what it falls back on.
            let is_fallback = |next: &Stmt| matches!(next, Stmt::Store(Place::Var(it), _) if *it == var && self.checks.unset.contains(it));
            block.extend(rest.as_slice().first().is_some_and(is_fallback).then(|| rest.next()).flatten());
            let (address, bytes) = (Place::Var(var).address(), crate::launch::fix(self.module, bytes, block));
            block.extend(watch.map(|watch| call("own", vec![address.clone(), bytes.clone(), Expr::i32(watch as i32)])));
            let name = self.module.vars[var].name.clone();
            let cleanup =
                vec![call("release", vec![self.checks.sites.named(self.module, &self.last, &name), address, bytes])];
            let mut body = rest.collect();
            self.block(&mut body);
            return block.push(Stmt::Scope { body, cleanup });
        }
    }

    /// For a declaration that the library must know of: the variable, its size, and how a region is to own it.
    fn storage(&mut self, stmt: &Stmt) -> Option<(VarId, Expr, Option<Watch>)> {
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
                (false, _) => Watch::Set,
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
            true => (may_be_mapped && self.ends).then_some((var, bytes, None)),
            false => (self.ends || !is_named).then_some((var, bytes, Some(Watch::Not))),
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
