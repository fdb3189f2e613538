//! Gets loops ready to run as SIMD lanes, which the code generator does where that pays.
//!
//! It takes a vector loop that calls nothing, and that changes no scalar from outside but its accumulators. So calls
//! are inlined, and each scalar that is private to the iteration is declared in the body.

mod forward;
mod inline;
mod jam;
mod serial;
mod sink;
mod sweep;

use oxfort_ir::visit::{Rename, VisitMut, any_stmt, each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{Accumulator, Alias, Block, Expr, Function, Loop, Module, Order, Side, Stmt, Type, VarId, exits};
use rustc_hash::FxHashMap;

use self::inline::Inliner;
use super::{Changes, cannot_fail};
use crate::analysis::scalars::{self, VarSet};
use crate::analysis::{Context, Facts};
use crate::duplicate;
use crate::frame::Ties;

/// Each loop takes a walk through its whole function.
const MOST_LOOPS: usize = 200;
/// The room that each lane gets for a temporary whose size is not known.
const LANE_BYTES: u64 = 4 << 10;

/// With `finds_more`, other loops become vector loops if they can be proved independent and LLVM would not vectorise them.
pub fn prepare(module: &mut Module, finds_more: bool) {
    let is_candidate = |counted: &Loop| counted.order == Order::Vector || (finds_more && serial::is_promising(counted));
    let has_candidate = |function: &Function| {
        function.side == Side::Host
            && any_stmt(&function.body, &mut |it| matches!(it, Stmt::Loop(it) if is_candidate(it)))
    };
    let positions = Vec::from_iter((0..module.functions.len()).filter(|&it| has_candidate(&module.functions[it])));
    if positions.is_empty() {
        return;
    }
    let mut inliner = Inliner::new(module);
    for &position in &positions {
        inliner.within_loops(module, position, is_candidate);
    }
    let facts = Facts::of(module);
    for &position in &positions {
        let mut verdicts = judge(facts.with(&module.vars), &module.functions[position], is_candidate).into_iter();
        let mut body = std::mem::take(&mut module.functions[position].body);
        rewrite(&mut body, &mut |mut stmt, out| {
            if let Stmt::Loop(counted) = &mut stmt {
                match verdicts.next().expect("each loop has been judged") {
                    Some(scalars) => make_ready(module, &facts, counted, scalars),
                    None if counted.order == Order::Vector => counted.order = Order::Independent,
                    None => {}
                }
            }
            out.push(stmt);
        });
        module.functions[position].body = body;
    }
    if finds_more {
        let facts = Facts::of(module);
        for position in positions {
            let mut body = std::mem::take(&mut module.functions[position].body);
            jam::all(module, &facts, &Ties::of([&body]).all().collect(), &mut body);
            module.functions[position].body = body;
        }
    }
}

/// Whether the statement is of a kind that lanes can run.
fn is_plain(vars: &oxfort_ir::Variables, stmt: &Stmt) -> bool {
    match stmt {
        // Only a descriptor that is made for a call may get an address: any other would give storage a new name.
        Stmt::Store(place, value) => {
            value.ty() != Type::Ptr || place.root().is_some_and(|var| inline::is_made(&vars[var]))
        }
        Stmt::Scope { cleanup, .. } => cleanup.is_empty(),
        Stmt::Call(_) | Stmt::Copy { .. } | Stmt::Fill { .. } | Stmt::Atomic(_) | Stmt::Unreachable => false,
        _ => true,
    }
}

/// The scalars from outside that a loop's body changes.
struct Scalars {
    /// Each iteration sets these before it reads them, and nothing reads them afterwards.
    private: VarSet,
    accumulators: Vec<Accumulator>,
}

/// For each loop, inner ones first: its scalars, if it is a candidate that can run as lanes.
fn judge(cx: Context, function: &Function, is_candidate: impl Fn(&Loop) -> bool) -> Vec<Option<Scalars>> {
    fn inner_first<'a>(block: &'a [Stmt], loops: &mut Vec<(&'a Loop, &'a [Stmt])>) {
        for (position, stmt) in block.iter().enumerate() {
            stmt.blocks().for_each(|inner| inner_first(inner, loops));
            loops.extend(if let Stmt::Loop(counted) = stmt { Some((&**counted, &block[..position])) } else { None });
        }
    }
    let (mut loops, mut local, mut walks) = (Vec::new(), VarSet::new(), 0);
    inner_first(&function.body, &mut loops);
    each_stmt(&function.body, &mut |stmt| {
        local.extend(if let Stmt::Declare(var) = *stmt { Some(var) } else { None });
    });
    let tied = VarSet::from_iter(Ties::of([&function.body]).all());
    let has_one_name = |var: &VarId| cx.vars[*var].alias == Alias::Distinct && !tied.contains(var);
    let verdict = |(counted, before): (&Loop, &[Stmt])| {
        let is_simple = is_candidate(counted)
            && walks < MOST_LOOPS
            && counted.step.as_int().is_some()
            && !any_stmt(&counted.body, &mut |stmt| !is_plain(cx.vars, stmt))
            && exits(&counted.body).is_empty();
        let found = is_simple.then(|| scalars_of(cx, counted))?;
        let is_own = |var: VarId| found.private.contains(&var) || found.accumulators.iter().any(|it| it.var == var);
        let is_possible = found.private.is_subset(&local)
            && found
                .private
                .iter()
                .chain(found.accumulators.iter().map(|it| &it.var))
                .chain([&counted.index])
                .all(has_one_name)
            && scalars::exposed(&counted.body, &found.private).is_empty()
            && (counted.order.is_independent() || serial::is_independent(cx, counted, before, is_own));
        walks += usize::from(is_possible);
        let is_dead = || scalars::outliving(function, &found.private, &|other| std::ptr::eq(other, counted)).is_empty();
        (is_possible && is_dead()).then_some(found)
    };
    loops.into_iter().map(verdict).collect()
}

fn scalars_of(cx: Context, counted: &Loop) -> Scalars {
    let mut found = Scalars { private: VarSet::new(), accumulators: Vec::new() };
    for (var, usage) in scalars::usage(cx, &counted.body).into_iter().filter(|(_, usage)| usage.may_change()) {
        let is_exact = cx.vars[var].scalar().is_some_and(Type::is_integer);
        match usage.accumulation.map(|op| Accumulator { op, var }) {
            Some(it) if is_exact || counted.accumulators.contains(&it) => found.accumulators.push(it),
            _ => drop(found.private.insert(var)),
        }
    }
    found
}

fn make_ready(module: &mut Module, facts: &Facts, counted: &mut Loop, scalars: Scalars) {
    let copy = |&var: &VarId| (var, module.vars.push(module.vars[var].clone()));
    let copies: Vec<_> = scalars.private.iter().map(copy).collect();
    let names: FxHashMap<_, _> = copies.iter().copied().collect();
    Rename(|var| names.get(&var).copied().unwrap_or(var)).block(&mut counted.body);
    counted.body.splice(..0, copies.iter().map(|&(_, copy)| Stmt::Declare(copy)));
    (counted.order, counted.accumulators) = (Order::Vector, scalars.accumulators);
    forward::integers(module, facts, counted);
    sweep::unread(&mut counted.body);
    sink::stores(module, facts, &mut counted.body);
}

/// Lanes need their temporaries' sizes to be constant. So a vector loop with others gets a version for when they are small.
pub fn bound_temporaries(module: &mut Module, facts: &Facts, body: &mut Block) {
    rewrite(body, &mut |stmt, out| match stmt {
        Stmt::Loop(mut counted)
            if counted.order == Order::Vector
                && let Some(fit) = all_fit(facts.with(&module.vars), &counted) =>
        {
            let general =
                Loop { order: Order::Independent, body: duplicate(module, &counted.body), ..(*counted).clone() };
            each_stmt_mut(&mut counted.body, &mut |stmt| match stmt {
                Stmt::Temporary(_, bytes) if bytes.as_int().is_none() => *bytes = Expr::size(LANE_BYTES),
                _ => {}
            });
            out.push(Stmt::If { condition: fit, then: vec![Stmt::Loop(counted)], otherwise: vec![general.into()] });
        }
        other => out.push(other),
    });
}

/// The test that a loop's temporaries of unknown size are small, if there are any and it can be made beforehand.
fn all_fit(cx: Context, counted: &Loop) -> Option<Expr> {
    let mut sizes = Vec::new();
    each_stmt(&counted.body, &mut |stmt| match stmt {
        Stmt::Temporary(_, bytes) if bytes.as_int().is_none() && !sizes.contains(&bytes) => sizes.push(bytes),
        _ => {}
    });
    let changes = (!sizes.is_empty() && !any_stmt(&counted.body, &mut |it| !is_plain(cx.vars, it)))
        .then(|| Changes::of(cx, counted))?;
    sizes.into_iter().try_fold(Expr::bool(true), |all, bytes| {
        let is_known = cannot_fail(cx, bytes) && changes.spare_all(cx, bytes, |_| false);
        is_known.then(|| all & bytes.clone().le(Expr::size(LANE_BYTES)))
    })
}
