//! The scalars that a region has copies of: which writes the host never sees, and which iterations might pass values on.

use oxfort_ir::acc::{Compute, ComputeKind};
use oxfort_ir::visit::{Visit, each_stmt, rewrite};
use oxfort_ir::{Arg, Block, Expr, Location, Module, Place, Stmt, VarId, declared_in};
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::{fix, mutable};

use super::call;
use super::regions::Regions;
use super::sites::{Description, flag};
use crate::privatise::{redirect, scalar_copy, stand_in};
use crate::{nest, partials};

pub fn indices(block: &Block) -> VarSet {
    let mut indices = VarSet::new();
    each_stmt(block, &mut |stmt| {
        indices.extend(if let Stmt::Loop(counted) = stmt { Some(counted.index) } else { None })
    });
    indices
}

/// The position of the first statement that mentions `var`.
pub fn first_mention(block: &Block, var: VarId) -> Option<Location> {
    struct Search {
        wanted: VarId,
        at: Option<Location>,
        is_found: bool,
    }

    impl Visit for Search {
        fn var(&mut self, var: &VarId) {
            self.is_found |= *var == self.wanted;
        }

        fn stmt(&mut self, stmt: &Stmt) {
            match stmt {
                _ if self.is_found => {}
                Stmt::At(at) => self.at = Some(at.clone()),
                Stmt::Loop(counted) => {
                    self.walk_exprs([&counted.first, &counted.last, &counted.step]);
                    self.block(&counted.body);
                }
                _ => self.walk_stmt(stmt),
            }
        }
    }
    let mut search = Search { wanted: var, at: None, is_found: false };
    search.block(block);
    search.at.filter(|_| search.is_found)
}

impl Regions<'_> {
    /// Those of `vars` whose first values the program is sure to ask for. A private copy only falls back on the
    /// original's, and a callee may only set its argument.
    fn asked_for(&self, module: &Module, body: &Block, vars: &VarSet) -> VarSet {
        let is_fallback = |copy: VarId, from: &Expr| {
            let is_original = |var| module.vars[var].name == module.vars[copy].name;
            self.checks.unset.contains(&copy) && from.as_var().is_some_and(is_original)
        };
        let mut asked = body.clone();
        rewrite(&mut asked, &mut |mut stmt, out| {
            let outputs = self.facts.outputs(&stmt);
            match &mut stmt {
                Stmt::Store(Place::Var(copy), from) if is_fallback(*copy, from) => return,
                Stmt::Call(made) => {
                    outputs.iter().for_each(|(position, _)| made.args[*position] = Arg::Value(Expr::null()))
                }
                _ => {}
            }
            out.push(stmt);
            out.extend(outputs.into_iter().map(|(_, var)| Stmt::Store(var.into(), Expr::null())));
        });
        scalars::exposed(&asked, vars)
    }

    /// Reads the scalars that are `firstprivate` on the host, and notes where the region sets its copies of them.
    pub fn firstprivates(&mut self, module: &mut Module, region: &mut Compute, indices: &VarSet, out: &mut Block) {
        if region.kind == ComputeKind::Kernels {
            return;
        }
        let mut usage = scalars::usage(self.facts.with(&module.vars), &region.body);
        let is_named = |var: &VarId| !module.vars[*var].name.is_empty();
        usage.retain(|var, _| {
            is_named(var) && !indices.contains(var) && !region.data.iter().any(|it| it.place == Place::Var(*var))
        });
        let read = self.asked_for(module, &region.body, &usage.keys().copied().collect());
        let temporaries = self.temporaries(module, &region.body);
        let (mut start, mut end) = (Block::new(), Block::new());
        for (var, usage) in usage {
            if !read.contains(&var) && !usage.may_change() {
                continue;
            }
            let copy = scalar_copy(module, var, usage.addressed);
            start.push(Stmt::Declare(copy));
            self.checks.implied.insert(copy);
            if read.contains(&var) {
                out.push(Stmt::At(first_mention(&region.body, var).unwrap_or(region.at.clone())));
                let first = fix(module, module.get(var), out);
                self.checks.captures.extend(first.as_var());
                start.push(Stmt::Store(copy.into(), first));
            } else if usage.lent {
                let (first, bytes) = (stand_in(module, &var.into()), Expr::size(module.get(var).ty().size()));
                out.push(Stmt::Bind(first, Place::Var(var).address()));
                let exists = !Place::Var(first).address().is_null();
                start.push(Stmt::when(exists, vec![Stmt::Copy { to: copy.into(), from: first.into(), bytes }]));
            }
            redirect(&mut region.body, &var.into(), copy);
            if usage.may_change() {
                let original = fix(module, Place::Var(var).address(), out);
                let last = mutable(module, Expr::null(), &mut start);
                self.note_writes(module, &mut region.body, copy, last, &region.at);
                let value = module.scalar(module.get(copy).ty());
                let is_temporary = Expr::i32(temporaries.contains(&var).into());
                let report =
                    call("bypassed", vec![module.get(last), original, Place::Var(value).address(), is_temporary]);
                end.push(Stmt::when(
                    !module.get(last).is_null(),
                    vec![Stmt::Declare(value), Stmt::Store(value.into(), module.get(copy)), report],
                ));
            }
        }
        region.body.splice(..0, start);
        region.body.extend(end);
    }

    /// The scalars that a parallel loop sets and then reads, which are private by the rules.
    fn temporaries(&self, module: &Module, body: &Block) -> VarSet {
        let mut found = VarSet::new();
        each_stmt(body, &mut |stmt| match stmt {
            Stmt::Loop(counted) if nest::is_parallel(counted) => {
                let mut reads = VarSet::new();
                oxfort_ir::visit::Exprs(|expr: &Expr| reads.extend(expr.as_var())).block(&counted.body);
                let usage = scalars::usage(self.facts.with(&module.vars), &counted.body);
                found.extend(
                    usage
                        .into_iter()
                        .filter(|(var, it)| it.may_change() && (it.addressed || reads.contains(var)))
                        .map(|it| it.0),
                );
            }
            _ => {}
        });
        found
    }

    /// Keeps in `last` the site of the last assignment to `var`.
    fn note_writes(&mut self, module: &mut Module, block: &mut Block, var: VarId, last: VarId, start: &Location) {
        let mut at = start.clone();
        for mut stmt in std::mem::take(block) {
            if let Stmt::At(here) = &stmt {
                at = here.clone();
            }
            stmt.blocks_mut().for_each(|inner| self.note_writes(module, inner, var, last, &at));
            if partials::sets(&stmt, var) || self.facts.outputs(&stmt).iter().any(|it| it.1 == var) {
                let what =
                    Description { bytes: module.get(var).ty().size(), flags: flag::CAPTURE, ..Description::default() };
                block.push(Stmt::Store(last.into(), self.checks.sites.add(module, &at, what)));
            }
            block.push(stmt);
        }
    }

    /// Finds the scalars of a gang's own that iterations of a vector loop may read before they set them.
    pub fn watch_carried(&mut self, module: &Module, body: &Block) {
        let own = VarSet::from_iter(declared_in(body));
        each_stmt(body, &mut |stmt| match stmt {
            Stmt::Loop(counted) if nest::is_parallel(counted) => {
                let usage = scalars::usage(self.facts.with(&module.vars), &counted.body);
                let reductions = counted.directive.iter().flat_map(|directive| &directive.reductions);
                let reduced: VarSet = reductions.filter_map(|it| it.storage.place.root()).collect();
                let is_suspect =
                    |var: &VarId| own.contains(var) && !reduced.contains(var) && !module.vars[*var].name.is_empty();
                let set =
                    usage.into_iter().filter(|(var, it)| it.may_change() && is_suspect(var)).map(|it| it.0).collect();
                self.checks.watched.extend(&scalars::exposed(&counted.body, &set) - &indices(body));
            }
            _ => {}
        });
    }
}
