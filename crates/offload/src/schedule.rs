//! Decides how each loop runs. Afterwards a directive's mode is `Seq` or `Independent`, its `gang` and `vector` say
//! which levels share its iterations, and its reductions are complete.

use std::collections::BTreeMap;

use oxfort_ir::acc::{LoopDirective, LoopMode, Reduction};
use oxfort_ir::visit::{Exprs, Vars, Visit, any_stmt};
use oxfort_ir::{Block, Expr, Location, Loop, Order, Place, ReduceOp, Stmt, VarId};
use oxfort_passes::analysis::scalars::{self, Usage, VarSet};
use oxfort_passes::analysis::{Context, Nest};
use oxfort_source::Diagnostic;

use crate::{Options, nest};

/// The code around the loops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// `parallel`.
    Gangs,
    GangRoutine,
    /// Any other routine.
    OneGang,
    Serial,
    Kernels,
}

pub struct Scheduler<'a> {
    pub cx: Context<'a>,
    pub options: &'a Options,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub setting: Setting,
    pub at: &'a Location,
    /// The variables of which each gang has one copy.
    pub own: VarSet,
    /// The scalars of which all gangs see one copy, and whose values matter afterwards.
    pub shared: &'a VarSet,
    /// A loop that gangs might have shared runs in order, so every gang would run the whole of it.
    pub repeats_work: bool,
}

#[derive(Clone)]
struct Enclosing {
    reductions: Vec<Reduction>,
    allows_gang: bool,
    /// A loop around this one has the lanes.
    in_vector: bool,
    /// The scalars that have had their warning.
    reported: VarSet,
}

impl Scheduler<'_> {
    pub fn run(&mut self, body: &mut Block, reductions: &[Reduction]) {
        let allows_gang = matches!(self.setting, Setting::Gangs | Setting::GangRoutine | Setting::Kernels);
        self.block(
            body,
            &Enclosing { reductions: reductions.to_vec(), allows_gang, in_vector: false, reported: VarSet::new() },
        );
    }

    fn block(&mut self, block: &mut Block, enclosing: &Enclosing) {
        for position in 0..block.len() {
            let (before, rest) = block.split_at_mut(position);
            match &mut rest[0] {
                Stmt::Loop(counted) if counted.directive.is_some() => self.directed(counted, before, enclosing.clone()),
                Stmt::Compute(_) => {}
                other => other.blocks_mut().for_each(|inner| self.block(inner, enclosing)),
            }
        }
    }

    fn directed(&mut self, counted: &mut Loop, before: &[Stmt], mut enclosing: Enclosing) {
        let mut directive = counted.directive.take().expect("the loop has a directive");
        pass_on(&directive, counted);
        let usage = scalars::usage(self.cx, &counted.body);
        let changed = usage.iter().filter(|(_, usage)| usage.may_change()).map(|(var, _)| *var).collect();
        let mut carried = scalars::exposed(&counted.body, &changed);
        inherit(&mut directive, &counted.body, &enclosing.reductions);
        carried.retain(|&var| !directive.reductions.iter().any(|it| it.storage.place == Place::Var(var)));
        let accumulators: Vec<_> = carried.iter().filter_map(|var| Some((*var, usage[var].accumulation?))).collect();

        let mut obstacle = None;
        if self.setting == Setting::Serial {
            directive.mode = LoopMode::Seq;
        } else if directive.mode == LoopMode::Auto {
            carried.retain(|var| usage[var].accumulation.is_none());
            obstacle = self.obstacle(counted, before, &usage, &carried);
            self.repeats_work |= obstacle.is_some() && enclosing.allows_gang;
        }
        let mut inferred = Vec::new();
        if directive.mode == LoopMode::Seq || obstacle.is_some() {
            (directive.mode, directive.gang, directive.vector) = (LoopMode::Seq, None, false);
        } else {
            for (var, op) in accumulators {
                if self.is_reduction(var, &directive, &counted.body, &mut enclosing.reported) {
                    let ty = self.cx.vars[var].scalar().expect("an accumulator is a scalar");
                    directive.reductions.push(Reduction::scalar(op, var.into(), ty));
                    inferred.push((var, op));
                }
            }
            self.warn_of_lent(&directive, &counted.body, &usage, &mut enclosing.reported);
            directive.mode = LoopMode::Independent;
            self.assign_gang(&mut directive, counted, &enclosing);
            // What is carried now is a gang's own running value, or a bug: either way the iterations must keep their order.
            let keeps_order = carried.iter().any(|var| usage[var].assigned && !inferred.iter().any(|it| it.0 == *var));
            let is_vector = directive.vector;
            let keeps_order = keeps_order && !(self.options.is_checked() && (is_vector || directive.worker));
            directive.vector = !keeps_order && (is_vector || !self.reuses_own_storage(counted, before));
            directive.worker &= !keeps_order;
            if enclosing.in_vector {
                counted.order = if directive.vector { Order::Independent } else { Order::Sequential };
                (directive.mode, directive.vector) = (LoopMode::Seq, false);
            }
            let takes_lanes = || is_vector || (!self.options.is_checked() && suits_lanes_best(counted));
            enclosing.in_vector |= directive.vector && directive.depth == 1 && takes_lanes();
            enclosing.allows_gang &= directive.gang.is_none_or(|dim| dim > 1 && self.setting != Setting::Kernels);
        }
        enclosing.reductions.clone_from(&directive.reductions);
        self.block(&mut counted.body, &enclosing);

        if nest::any_directive(&counted.body, |inner| inner.vector) {
            directive.vector = false;
        }
        if self.setting == Setting::Kernels && directive.gang.is_some() {
            directive.depth = directive.depth.max(self.collapsible(counted));
        }
        self.describe(&directive, counted, obstacle, &inferred);
        counted.directive = Some(directive);
    }

    /// Why the iterations of a loop that is not said to be independent cannot be proved so.
    fn obstacle(
        &self,
        counted: &Loop,
        before: &[Stmt],
        usage: &BTreeMap<VarId, Usage>,
        carried: &VarSet,
    ) -> Option<String> {
        let name = |var: VarId| Some(&self.cx.vars[var].name).filter(|name| !name.is_empty());
        if !oxfort_ir::exits(&counted.body).is_empty() {
            return Some("a jump leaves it".into());
        }
        if let Some(&var) = carried.first() {
            let what = name(var).map_or("a value".into(), |name| format!("`{name}`"));
            return Some(format!("{what} passes from one iteration to the next"));
        }
        if counted.order != Order::Sequential {
            return None;
        }
        let nest = Nest::of_loop(self.cx, counted, before);
        if nest.is_ordered {
            return Some("it does input or output, or calls a procedure whose effects are not known".into());
        }
        // Each gang, and each thread of a GPU, evaluates the bounds for itself.
        let mut changes_bounds = false;
        let mut check = Exprs(|part: &Expr| {
            changes_bounds |= matches!(part, Expr::Load(ty, place) if nest.may_write(self.cx, place, *ty));
        });
        check.walk_exprs([&counted.first, &counted.last, &counted.step]);
        if changes_bounds {
            return Some("it may change what its bounds are computed from".into());
        }
        let write = nest.conflicts(self.cx.vars, |var| usage.contains_key(&var) || var == counted.index).next()?;
        let what = write.root().and_then(name).map_or("a pointer's target".into(), |name| format!("`{name}`"));
        Some(format!("one iteration may write a part of {what} that another uses"))
    }

    /// Whether an accumulator that no clause of this loop names is to be a reduction. If it is a bug, says so.
    fn is_reduction(&mut self, var: VarId, directive: &LoopDirective, body: &Block, reported: &mut VarSet) -> bool {
        let names_it = |inner: &LoopDirective| inner.reductions.iter().any(|it| it.storage.place == Place::Var(var));
        let name = &self.cx.vars[var].name;
        let is_implied = self.setting == Setting::Kernels || directive.mode == LoopMode::Auto || name.is_empty();
        let is_forgiven = !self.options.is_checked();
        if is_implied || self.options.infer_reductions || (is_forgiven && nest::any_directive(body, names_it)) {
            return true;
        }
        let is_shared = self.shared.contains(&var);
        // A gang's own total, in a loop that only gangs share, is a common way to write a reduction by hand.
        let is_by_hand = self.own.contains(&var) && !directive.vector && !directive.worker;
        if !is_by_hand && is_forgiven && reported.insert(var) {
            let outcome =
                if is_shared { "on a GPU its updates race" } else { "each gang, worker or lane may update a copy" };
            let warning = format!("`{name}` accumulates in a parallel loop, but is in no `reduction` clause");
            let warning = Diagnostic::warning(directive.at.span, warning).with_note(outcome);
            self.diagnostics.push(warning.with_help(format!("add a `reduction` clause for `{name}` to this loop")));
        }
        is_shared && is_forgiven
    }

    /// A callee may update a shared scalar atomically, so one that may keep an older value cannot be made private.
    fn warn_of_lent(
        &mut self,
        directive: &LoopDirective,
        body: &Block,
        usage: &BTreeMap<VarId, Usage>,
        reported: &mut VarSet,
    ) {
        let is_reduced = |var| directive.reductions.iter().any(|it| it.storage.place == Place::Var(var));
        let lent =
            usage.iter().filter(|(var, it)| it.assigned && it.lent && self.shared.contains(var) && !is_reduced(**var));
        for var in scalars::exposed_despite_loops(body, &lent.map(|(var, _)| *var).collect()) {
            let name = &self.cx.vars[var].name;
            if !name.is_empty() && reported.insert(var) {
                let warning = format!(
                    "the iterations of this parallel loop share `{name}`, which they assign and a call may change"
                );
                let warning = Diagnostic::warning(directive.at.span, warning)
                    .with_note("it is not sure to be set before it is used");
                self.diagnostics
                    .push(warning.with_help(format!("if each iteration needs its own, add `private({name})`")));
            }
        }
    }

    fn assign_gang(&self, directive: &mut LoopDirective, counted: &Loop, enclosing: &Enclosing) {
        // The gangs of a routine never meet, so each must reduce over the whole loop.
        if !enclosing.allows_gang || (self.setting == Setting::GangRoutine && !directive.reductions.is_empty()) {
            directive.gang = None;
        } else if self.setting == Setting::Kernels {
            directive.gang = Some(1);
        } else if !nest::any_directive(&counted.body, |inner| inner.gang == Some(1)) {
            // The outermost loop that could have a `gang` clause has one (2.9.2).
            directive.gang.get_or_insert(1);
        }
    }

    /// The iterations that one gang runs may take turns with its work arrays, which lanes could not.
    fn reuses_own_storage(&self, counted: &Loop, before: &[Stmt]) -> bool {
        let is_scalar = |var: VarId| self.cx.vars[var].scalar().is_some();
        let is_work_array = |var: Option<VarId>| var.is_some_and(|var| self.own.contains(&var) && !is_scalar(var));
        let rough = Nest::roughly(self.cx, &counted.body);
        rough.accesses.iter().any(|access| access.writes && is_work_array(access.root()))
            && Nest::of_loop(self.cx, counted, before)
                .conflicts(self.cx.vars, is_scalar)
                .any(|it| is_work_array(it.root()))
    }

    /// How many loops `kernels` shares among the gangs as one. The innermost of a nest stays whole, for the lanes.
    fn collapsible(&self, counted: &Loop) -> u32 {
        let has_loops = |inner: &Loop| any_stmt(&inner.body, &mut |stmt| matches!(stmt, Stmt::Loop(_)));
        let is_free = |inner: &Loop| [counted.index, inner.index].iter().all(|index| !self.shared.contains(index));
        let joins = |inner: &&Loop| nest::is_parallel(inner) && has_loops(inner) && is_free(inner);
        1 + nest::rectangle(counted).skip(1).take_while(joins).count() as u32
    }

    fn describe(
        &mut self,
        directive: &LoopDirective,
        counted: &Loop,
        obstacle: Option<String>,
        inferred: &[(VarId, ReduceOp)],
    ) {
        if !self.options.info {
            return;
        }
        let how = match (directive.mode, directive.gang.is_some(), directive.vector) {
            (LoopMode::Independent, true, true) => "runs in parallel, on gangs and their lanes".into(),
            (LoopMode::Independent, true, false) => "runs in parallel, on gangs".into(),
            (LoopMode::Independent, false, true) => "runs in parallel, on lanes".into(),
            (LoopMode::Independent, false, false) => "is independent, and each gang runs its part in order".into(),
            _ => obstacle.map_or("runs in order".into(), |why| format!("runs in order: {why}")),
        };
        let subject = match self.cx.vars[counted.index].name.as_str() {
            "" => "a loop of an array operation".into(),
            name => format!("the loop over `{name}`"),
        };
        let mut message = format!("{subject} {how}");
        for (var, op) in inferred.iter().filter(|(var, _)| !self.cx.vars[*var].name.is_empty()) {
            message += &format!("; implied reduction({}:{})", op.spelling(), self.cx.vars[*var].name);
        }
        let span = if directive.at.line == 0 { self.at.span } else { directive.at.span };
        self.diagnostics.push(Diagnostic::remark(span, message));
    }
}

/// Gives the next collapsed loop a directive of its own, so that each is judged alone.
fn pass_on(directive: &LoopDirective, counted: &mut Loop) {
    if let (2.., Some(inner)) = (directive.depth, nest::associated(counted)) {
        let LoopDirective { worker, vector, depth, mode, .. } = *directive;
        let own = LoopDirective { worker, vector, depth: depth - 1, ..LoopDirective::new(directive.at.clone(), mode) };
        inner.directive = Some(Box::new(own));
    }
}

/// An inner loop takes part in the enclosing reductions whose variables it mentions.
fn inherit(directive: &mut LoopDirective, body: &Block, enclosing: &[Reduction]) {
    let mut mentioned = VarSet::new();
    if !enclosing.is_empty() {
        Vars(|var| mentioned.extend([var])).block(body);
    }
    for reduction in enclosing {
        let place = &reduction.storage.place;
        let is_named = directive.reductions.iter().any(|own| own.storage.place == *place);
        if !is_named && place.root().is_none_or(|var| mentioned.contains(&var)) {
            directive.reductions.push(reduction.clone());
        }
    }
}

/// Whether a loop runs along memory while each loop in it runs across, and none of those asks for the lanes.
fn suits_lanes_best(counted: &Loop) -> bool {
    let runs_across = |it: &Loop| nest::subscript_positions(&it.body, it.index).iter().any(|&position| position > 0);
    let mut is_rival = |stmt: &Stmt| match stmt {
        Stmt::Loop(inner) => {
            !runs_across(inner)
                || inner.directive.as_ref().is_some_and(|it| it.vector || it.worker || it.gang.is_some())
        }
        _ => false,
    };
    !runs_across(counted)
        && !nest::subscript_positions(&counted.body, counted.index).is_empty()
        && !any_stmt(&counted.body, &mut is_rival)
}
