//! Expands array assignments to loops. The right-hand side goes through a temporary only if no order of the loops
//! reads each element before it is written.

mod apart;

use oxfort_ir::visit::{Rename, VisitMut, any_stmt, rewrite};
use oxfort_ir::{Block, Dimension, Expr, Forall, Loop, Module, Order, Place, Source, Stmt, Subscript, Type, VarId};

use self::apart::Apart;
use crate::analysis::{Context, Dependence, Facts, Nest};
use crate::duplicate;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Any,
    Up,
    Down,
}

/// With `may_test`, serial code can have both forms of an assignment, and choose when it runs.
pub fn expand(module: &mut Module, may_test: bool) {
    let has_arrays = |block: &Block| any_stmt(block, &mut |stmt| matches!(stmt, Stmt::Forall(_)));
    if !module.functions.iter().any(|function| has_arrays(&function.body)) {
        return;
    }
    let facts = Facts::of(module);
    module.change_bodies(|module, position, mut body| {
        // A compute region's loops must stay in their nests.
        let may_test = may_test
            && module.functions[position].routine.is_none()
            && !any_stmt(&body, &mut |stmt| matches!(stmt, Stmt::Compute(_)));
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Forall(forall) => match directions(facts.with(&module.vars), &forall, out) {
                Some(directions) => in_place(module, *forall, &directions, out),
                None if may_test && let Some(apart) = Apart::of(facts.with(&module.vars), &forall, out) => {
                    either_way(module, &facts, *forall, &apart, out);
                }
                None => through_temporary(module, &facts, *forall, out),
            },
            other => out.push(other),
        });
        body
    });
}

/// How each dimension's loop may run, if the assignment needs no temporary.
fn directions(cx: Context, forall: &Forall, before: &[Stmt]) -> Option<Vec<Direction>> {
    let nest = Nest::of_forall(cx, forall, before);
    let (writes, reads): (Vec<_>, Vec<_>) = nest.accesses.iter().partition(|access| access.writes);
    let pairs = || writes.iter().flat_map(|write| reads.iter().map(move |read| (write, read)));
    let direction = |level| {
        pairs().try_fold(Direction::Any, |all, (write, read)| {
            let needed = match nest.dependence(cx.vars, write, read, level) {
                Dependence::None => return Some(all),
                Dependence::Distance(..0) => Direction::Up,
                Dependence::Distance(_) => Direction::Down,
                Dependence::Unknown => return None,
            };
            (all == Direction::Any || all == needed).then_some(needed)
        })
    };
    (0..forall.dimensions.len()).rev().map(direction).collect()
}

fn store(target: Place, source: Source) -> Stmt {
    match source {
        Source::Value(value) => Stmt::Store(target, value),
        Source::Bytes(from, bytes) => Stmt::Copy { to: target, from, bytes },
    }
}

fn masked(mask: Option<Expr>, then: Block) -> Block {
    match mask {
        Some(condition) => vec![Stmt::when(condition, then)],
        None => then,
    }
}

/// The assignment may change what the extents are computed from, so they are evaluated first.
fn fix_extents(module: &mut Module, dimensions: &mut [Dimension], out: &mut Block) {
    for dimension in dimensions.iter_mut().filter(|dimension| dimension.extent.as_int().is_none()) {
        let extent = module.scalar(Type::I64);
        out.push(Stmt::Let(extent, std::mem::replace(&mut dimension.extent, module.get(extent))));
    }
}

fn loops(dimensions: &[Dimension], directions: &[Direction], mut body: Block, out: &mut Block) {
    for (Dimension { index, extent }, &direction) in dimensions.iter().zip(directions) {
        out.push(Stmt::Declare(*index));
        let order = if direction == Direction::Any { Order::Independent } else { Order::Sequential };
        let mut counted = Loop::counting(*index, extent.clone(), order, body);
        if direction == Direction::Down {
            (counted.first, counted.last, counted.step) = (counted.last, counted.first, Expr::i64(-1));
        }
        body = vec![counted.into()];
    }
    out.extend(body);
}

fn in_place(module: &mut Module, forall: Forall, directions: &[Direction], out: &mut Block) {
    let Forall { mut dimensions, mask, mut compute, target, source } = forall;
    fix_extents(module, &mut dimensions, out);
    compute.push(store(target, source));
    loops(&dimensions, directions, masked(mask, compute), out);
}

fn either_way(module: &mut Module, facts: &Facts, mut forall: Forall, apart: &Apart, out: &mut Block) {
    fix_extents(module, &mut forall.dimensions, out);
    let (condition, mut then, mut otherwise) = (apart.test(module, &forall, out), Block::new(), Block::new());
    in_place(module, forall.clone(), &apart.directions, &mut then);
    through_temporary(module, facts, forall, &mut otherwise);
    out.push(Stmt::If { condition, then: duplicate(module, &then), otherwise });
}

/// An array of the iteration space's shape, and its current element.
fn buffer(module: &mut Module, dimensions: &[Dimension], size: Expr, out: &mut Block) -> Place {
    let mut stride = size;
    let subscripts = dimensions.iter().map(|dimension| {
        let next = stride.clone() * dimension.extent.clone().max(Expr::i64(0));
        Subscript {
            index: module.get(dimension.index),
            lower: Expr::i64(0),
            stride: std::mem::replace(&mut stride, next),
        }
    });
    let subscripts = subscripts.collect();
    let var = module.reference();
    out.push(Stmt::Temporary(var, stride));
    Place::Var(var).element(subscripts)
}

fn through_temporary(module: &mut Module, facts: &Facts, forall: Forall, out: &mut Block) {
    let is_steady = is_steady(facts.with(&module.vars), &forall);
    let Forall { mut dimensions, mask, compute: mut first, mut target, source } = forall;
    let mut body = Block::new();
    fix_extents(module, &mut dimensions, &mut body);
    // Keeps a value from the first pass for the second.
    let keep = |module: &mut Module, value: Expr, pass: &mut Block, body: &mut Block| {
        let ty = value.ty();
        let element = buffer(module, &dimensions, Expr::size(ty.size()), body);
        pass.push(Stmt::Store(element.clone(), value));
        element.load(ty)
    };

    if !is_steady {
        target = keep(module, target.address(), &mut first, &mut body).deref();
    }
    let source = match source {
        Source::Value(value) => Source::Value(keep(module, value, &mut first, &mut body)),
        Source::Bytes(from, bytes) => {
            let size = module.scalar(Type::I64);
            body.push(Stmt::Let(size, bytes.clone()));
            let size = if bytes.as_int().is_some() { bytes } else { module.get(size) };
            let element = buffer(module, &dimensions, size.clone(), &mut body);
            first.push(Stmt::Copy { to: element.clone(), from, bytes: size.clone() });
            Source::Bytes(element, size)
        }
    };
    let mut decide = Block::new();
    let mask = mask.map(|mask| keep(module, mask, &mut decide, &mut body));
    decide.extend(masked(mask.clone(), first));
    let mut second = masked(mask, vec![store(target, source)]);

    let anyhow = vec![Direction::Any; dimensions.len()];
    loops(&dimensions, &anyhow, decide, &mut body);
    for dimension in &mut dimensions {
        let (old, new) = (dimension.index, module.scalar(Type::I64));
        Rename(|var: VarId| if var == old { new } else { var }).block(&mut second);
        dimension.index = new;
    }
    loops(&dimensions, &anyhow, second, &mut body);
    out.push(Stmt::Scope { body, cleanup: Block::new() });
}

/// Whether the target's subscripts can be evaluated again, without `compute`, after other elements have been stored.
fn is_steady(cx: Context, forall: &Forall) -> bool {
    let own = oxfort_ir::declared_in(&forall.compute);
    let source = match &forall.source {
        Source::Value(value) => Source::Value(Expr::zero(value.ty())),
        Source::Bytes(_, bytes) => Source::Bytes(Expr::symbol("").deref(), bytes.clone()),
    };
    let (dimensions, target) = (forall.dimensions.clone(), forall.target.clone());
    let stores = Forall { dimensions, mask: None, compute: Block::new(), target, source };
    !forall.target.clone().address().mentions(|var| own.contains(&var))
        && directions(cx, &stores, &[]).is_some_and(|all| all.iter().all(|&one| one == Direction::Any))
}
