//! Turns a `kernels` region into a sequence of launches. The host evaluates only bounds and loop controls that it knows
//! as well as the device does. Whatever else lies between the parallel nests becomes a launch of one gang.

use oxfort_ir::acc::{Compute, ComputeKind, DataClause, DataItem};
use oxfort_ir::visit::{Exprs, Rename, Vars, Visit, VisitMut, any_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Block, Expr, Location, Module, Place, Stmt, VarId, declared_in, exits};
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::analysis::{Facts, Nest};

use super::data::whole;
use super::mapping::{Mapping, within};
use crate::regions::scalar_clause;

/// Declarations that the region's data clauses then need go to `out`. Gives the scalars that the launches set.
pub fn split(module: &mut Module, facts: &Facts, region: &mut Compute, out: &mut Block) -> VarSet {
    let usage = scalars::usage(facts.with(&module.vars), &region.body);
    let changed = usage.iter().filter(|(_, usage)| usage.may_change()).map(|(var, _)| *var);
    let changed: VarSet = changed.collect();
    let on_device = changed.iter().copied().chain(declared_in(&region.body)).collect();
    let mapping = Mapping::planned(&region.data);
    let may_split = !Association::is_in(facts, region);
    let mut splitter = Splitter { module, facts, mapping: &mapping, at: &region.at, on_device, passed: VarSet::new() };
    let (mut body, mut passed) = match may_split.then(|| splitter.block(region.body.clone())).flatten() {
        Some(body) => (body, splitter.passed),
        None => (vec![one_gang(&region.at, std::mem::take(&mut region.body))], changed.clone()),
    };

    // A scalar that passes from one launch to another, or to the host, needs storage on the device, and so an address on the host.
    let mut own = VarSet::new();
    each_stmt_mut(&mut body, &mut |stmt| {
        if let Stmt::Compute(launch) = stmt {
            own.extend(declared_in(&launch.body));
            passed
                .extend(launch.data.iter().filter(|it| it.clause == DataClause::Copy).filter_map(|it| it.place.root()));
        }
    });
    passed.retain(|var| !own.contains(var) && !mapping.storage.contains_key(var));
    rewrite(&mut body, &mut |stmt, rest| match stmt {
        Stmt::Declare(var) if passed.contains(&var) => out.push(stmt),
        other => rest.push(other),
    });
    let clause = |var| if changed.contains(&var) { DataClause::Copy } else { DataClause::Create };
    region.data.extend(passed.iter().map(|&var| scalar_clause(&module.vars, var, clause(var))));
    region.body = body;
    &passed | &changed
}

/// Finds where the code around the parallel nests may associate a pointer. Each launch has its own copy of that.
struct Association<'a> {
    facts: &'a Facts,
    pointers: VarSet,
    is_found: bool,
}

impl Association<'_> {
    fn is_in(facts: &Facts, region: &Compute) -> bool {
        let pointer = |item: &DataItem| match whole(&item.place) {
            Place::Pointee(address) if let Expr::Load(_, holder) = &**address => Some(within(holder)?.0),
            _ => None,
        };
        let mut search =
            Association { facts, pointers: region.data.iter().filter_map(pointer).collect(), is_found: false };
        // A structure that is mapped has its pointers on the device.
        search.pointers.retain(|&var| region.data.iter().all(|item| *whole(&item.place) != Place::Var(var)));
        search.block(&region.body);
        search.is_found
    }
}

impl Visit for Association<'_> {
    fn target(&mut self, place: &Place) {
        self.is_found |= within(place).is_some_and(|(var, _)| self.pointers.contains(&var));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        if !matches!(stmt, Stmt::Compute(_)) {
            self.facts.outputs(stmt).into_iter().for_each(|(_, var)| self.target(&var.into()));
            self.walk_stmt(stmt);
        }
    }
}

fn has_launch(stmt: &Stmt) -> bool {
    any_stmt(std::slice::from_ref(stmt), &mut |inner| matches!(inner, Stmt::Compute(_)))
}

fn one_gang(at: &Location, mut body: Block) -> Stmt {
    rewrite(&mut body, &mut |stmt, out| match stmt {
        Stmt::Compute(inner) => out.extend(inner.body),
        Stmt::Loop(mut counted) => {
            counted.directive.iter_mut().for_each(|directive| directive.gang = None);
            out.push(Stmt::Loop(counted));
        }
        other => out.push(other),
    });
    Stmt::Compute(Box::new(Compute::new(ComputeKind::Parallel, at.clone(), body)))
}

struct Splitter<'a> {
    module: &'a mut Module,
    facts: &'a Facts,
    mapping: &'a Mapping,
    at: &'a Location,
    /// The variables whose values the host does not know.
    on_device: VarSet,
    /// The scalars that launches of one gang set.
    passed: VarSet,
}

impl Splitter<'_> {
    fn is_known(&self, expr: &Expr) -> bool {
        self.mapping.is_known_to_host(expr) && !expr.mentions(|var| self.on_device.contains(&var))
    }

    /// `None` if the launches cannot be told apart: a jump goes from one to another, or a name for a place does.
    fn block(&mut self, block: Block) -> Option<Block> {
        let (mut out, mut pending) = (Block::new(), Block::new());
        let mut rest = std::collections::VecDeque::from(block);
        while let Some(stmt) = rest.pop_front() {
            match stmt {
                Stmt::Let(var, ref value) if self.is_known(value) => {
                    self.on_device.remove(&var);
                    out.push(stmt);
                }
                Stmt::Temporary(_, ref bytes) => out.push(self.is_known(bytes).then_some(stmt)?),
                Stmt::Declare(_) => out.push(stmt),
                Stmt::Compute(mut launch) => {
                    if self.may_repeat(&pending, &launch.body, rest.make_contiguous()) {
                        launch.body.splice(..0, pending.drain(..));
                    }
                    self.flush(&mut pending, &mut out)?;
                    out.push(Stmt::Compute(launch));
                }
                _ if has_launch(&stmt) && self.is_for_host(&stmt) => {
                    self.flush(&mut pending, &mut out)?;
                    self.control(stmt, &mut out)?;
                }
                other => pending.push(other),
            }
        }
        self.flush(&mut pending, &mut out)?;
        Some(out)
    }

    /// Whether each gang of a launch may evaluate the definitions before it for itself.
    fn may_repeat(&self, definitions: &Block, launch: &Block, later: &[Stmt]) -> bool {
        let cx = self.facts.with(&self.module.vars);
        let (nest, defined) = (Nest::roughly(cx, launch), declared_in(definitions));
        let mut is_safe = definitions.iter().all(|it| matches!(it, Stmt::Let(..) | Stmt::Bind(..) | Stmt::At(_)));
        let mut check =
            Exprs(|part: &Expr| is_safe &= !matches!(part, Expr::Load(ty, place) if nest.may_write(cx, place, *ty)));
        check.block(definitions);
        later.iter().for_each(|stmt| Vars(|var| is_safe &= !defined.contains(&var)).stmt(stmt));
        is_safe
    }

    fn flush(&mut self, pending: &mut Block, out: &mut Block) -> Option<()> {
        let mut body = std::mem::take(pending);
        if body.iter().all(|stmt| matches!(stmt, Stmt::At(_))) {
            return Some(());
        }
        for stmt in &mut body {
            if let Stmt::Let(var, value) = stmt {
                out.push(Stmt::Declare(*var));
                *stmt = Stmt::Store((*var).into(), value.clone());
            }
        }
        let is_closed = exits(&body).is_empty() && !body.iter().any(|stmt| matches!(stmt, Stmt::Bind(..)));
        let usage = scalars::usage(self.facts.with(&self.module.vars), &body);
        self.passed.extend(usage.into_iter().filter(|(_, usage)| usage.may_change()).map(|(var, _)| var));
        out.push(one_gang(self.at, body));
        is_closed.then_some(())
    }

    fn is_for_host(&self, stmt: &Stmt) -> bool {
        let suits = match stmt {
            Stmt::Scope { cleanup, .. } => cleanup.is_empty(),
            Stmt::If { condition: value, .. } | Stmt::Switch { value, .. } => self.is_known(value),
            Stmt::Loop(counted) => {
                let bounds = [&counted.first, &counted.last, &counted.step];
                bounds.iter().all(|bound| self.is_known(bound)) && !self.mapping.storage.contains_key(&counted.index)
            }
            _ => false,
        };
        suits && stmt.blocks().all(|block| exits(block).is_empty())
    }

    fn control(&mut self, mut stmt: Stmt, out: &mut Block) -> Option<()> {
        if let Stmt::Loop(counted) = &mut stmt {
            // Nothing reads its index afterwards, but other loops on the device may use the same variable.
            let (old, index) = (counted.index, self.module.scalar(counted.first.ty()));
            Rename(|var: VarId| if var == old { index } else { var }).block(&mut counted.body);
            (counted.index, counted.directive) = (index, None);
            counted.accumulators.clear();
            out.push(Stmt::Declare(index));
        }
        for block in stmt.blocks_mut() {
            *block = self.block(std::mem::take(block))?;
        }
        out.push(stmt);
        Some(())
    }
}
