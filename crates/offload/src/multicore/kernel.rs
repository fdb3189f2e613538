//! Moves a region's body into a function of its own, which takes the variables that it needs from a frame.

use oxfort_ir::acc::{Compute, Level};
use oxfort_ir::visit::{Exprs, Rename, Vars, Visit, VisitMut, any_stmt};
use oxfort_ir::{Alias, Block, Expr, Function, Linkage, Module, Param, Place, Returned, Stmt, Storage, declared_in};
use oxfort_passes::analysis::scalars::{self, Usage, VarSet};
use oxfort_passes::analysis::{Context, Facts};
use oxfort_passes::frame::{self, Frame, Ties};
use rustc_hash::FxHashMap;

use super::gang::Gang;
use crate::privatise::scalar_copy;

/// How gangs reach the scalars in a region's data clauses. Where they can, they work on copies, which stay in
/// registers and cannot race.
pub struct Sharing {
    pub by_reference: VarSet,
    /// Copied, and given the value of the last gang that set them.
    pub handed_back: VarSet,
}

impl Sharing {
    pub fn of(cx: Context, region: &Compute, is_alone: bool) -> Sharing {
        let usage = scalars::usage(cx, &region.body);
        let has_calls = any_stmt(&region.body, &mut |stmt| matches!(stmt, Stmt::Call(_)));
        let listed = region.data.iter().filter_map(|item| item.place.root());
        let shared: VarSet = listed.filter(|var| usage.contains_key(var)).collect();
        let read = scalars::exposed_despite_loops(&region.body, &shared);
        let (by_reference, handed_back) = shared.iter().partition(|&var| {
            let Usage { assigned, lent, atomic, .. } = usage[var];
            let has_other_names = cx.vars[*var].alias != Alias::Distinct || has_calls;
            is_alone || atomic || (lent && read.contains(var)) || (!assigned && has_other_names)
        });
        Sharing { by_reference, handed_back }
    }
}

pub struct Outliner<'a> {
    pub facts: &'a Facts,
    pub ties: &'a Ties,
    /// The position of the function that holds the region.
    pub host: usize,
    pub by_reference: &'a VarSet,
}

impl Outliner<'_> {
    /// Adds the kernel to the module, and fills in its frame at the end of `out`. Gives the addresses of the two.
    pub fn run(&self, module: &mut Module, mut body: Block, gang: Gang, line: u32, out: &mut Block) -> [Expr; 2] {
        let own = VarSet::from_iter(declared_in(&body));
        let mut free = VarSet::new();
        Vars(|var| free.extend(Some(var).filter(|var| !own.contains(var) && *var != gang.0))).block(&body);
        let tied = self.ties.among(free.iter().copied());
        let usage = scalars::usage(self.facts.with(&module.vars), &body);
        let read = scalars::exposed(&body, &usage.keys().copied().collect());

        let (mut frame, received) = (Frame::default(), module.reference());
        let (mut stores, mut start, mut names) = (Vec::new(), Block::new(), FxHashMap::default());
        let mut hand_over = |value: Expr| {
            let slot = frame.add(value.ty());
            stores.push((slot, value));
            slot.load(received)
        };
        for var in free {
            let is_static = matches!(module.vars[var].storage, Storage::Static(..));
            let name = match usage.get(&var).filter(|_| !self.by_reference.contains(&var)) {
                Some(usage) if usage.may_change() || usage.addressed => {
                    let copy = scalar_copy(module, var, usage.addressed);
                    start.push(Stmt::Declare(copy));
                    start.extend(read.contains(&var).then(|| Stmt::Store(copy.into(), hand_over(module.get(var)))));
                    copy
                }
                Some(_) => frame::receive_value(module, var, hand_over(module.get(var)), &mut start),
                None if is_static && !tied.contains(&var) => continue,
                None => {
                    let address = hand_over(Place::Var(var).address());
                    frame::receive_address(module, var, address, tied.contains(&var), &mut start)
                }
            };
            names.insert(var, name);
        }
        Rename(|var| names.get(&var).copied().unwrap_or(var)).block(&mut body);
        start.extend(body);

        let storage = frame.storage(module);
        out.push(Stmt::Declare(storage));
        out.extend(stores.into_iter().map(|(slot, value)| slot.store(storage, value)));
        let params = vec![Param::Reference(received), Param::Reference(gang.0)];
        [self.define(module, params, start, line), Place::Var(storage).address()]
    }

    fn define(&self, module: &mut Module, params: Vec<Param>, body: Block, line: u32) -> Expr {
        let outer = &module.functions[self.host];
        let symbol = format!("{}.line{line}.{}", outer.symbol, module.functions.len());
        let mut calls_internal = false;
        Exprs(|expr: &Expr| calls_internal |= matches!(expr, Expr::Symbol(it) if self.facts.is_internal(it)))
            .block(&body);
        let host = calls_internal.then(|| outer.host.clone().unwrap_or(outer.symbol.clone()));
        let kernel = Function::new(symbol.as_str().into(), Linkage::Private, params, Returned::Nothing, body);
        module.functions.push(Function { host, routine: Some(Level::Gang), ..kernel });
        Expr::symbol(&symbol)
    }
}
