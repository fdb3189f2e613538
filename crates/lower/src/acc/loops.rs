//! The `loop` construct, and DO CONCURRENT where it runs in parallel.

use oxfort_ir::acc::{ComputeKind, LoopDirective, LoopMode};
use oxfort_ir::{self as ir, Expr, Order};
use oxfort_sema::tree::acc::{self, Item, Level, Schedule, Sharing};
use oxfort_sema::tree::{self, DoControl, Locality};

use super::sharing::{self, Copies};
use crate::context::{Cx, Target};
use crate::{expr, stmt};

fn directive(cx: &mut Cx, schedule: &Schedule, copies: Copies, depth: usize) -> LoopDirective {
    let mode = match schedule.mode {
        Some(acc::LoopMode::Seq) => LoopMode::Seq,
        Some(acc::LoopMode::Auto) => LoopMode::Auto,
        None if cx.frame.region == Some(ComputeKind::Kernels) => LoopMode::Auto,
        None | Some(acc::LoopMode::Independent) => LoopMode::Independent,
    };
    let mut directive = LoopDirective {
        chunk: schedule.chunk.as_ref().map(|chunk| expr::index(cx, chunk)),
        depth: depth as u32,
        tile: schedule.tile.clone(),
        privates: copies.privates,
        reductions: copies.reductions,
        ..LoopDirective::new(cx.location(cx.span), mode)
    };
    for clause in &schedule.levels {
        match clause.level {
            Level::Gang(dim) => directive.gang = Some(dim.into()),
            Level::Worker => directive.worker = true,
            Level::Vector => directive.vector = true,
            Level::Seq => {}
        }
    }
    directive
}

pub fn construct(cx: &mut Cx, construct: &acc::Loop) {
    let nest: Vec<_> = construct.nest().collect();
    if let DoControl::Concurrent { .. } = nest[0].control {
        directed_concurrent(cx, nest[0], Some(construct));
        return cx.land(Target::Exit(nest[0].id));
    }
    let body = std::slice::from_ref(&*construct.body);
    let mut copies = sharing::copies(cx, &construct.sharing, body);
    stmt::mark_position(cx, construct.body.span);
    let deep = std::mem::take(&mut copies.deep);
    let mut directive = directive(cx, &construct.schedule, copies, nest.len());
    if directive.gang.is_none() && super::calls_gang_routine(cx.program, body) {
        // Every gang must make each call, so that it can take its share of the routine's loops.
        directive.mode = LoopMode::Seq;
    }
    let control = |construct: &&tree::Do| match &construct.control {
        DoControl::Counted(control) if cx.program.object(control.variable).ty.is_integer() => Some((**control).clone()),
        _ => None,
    };
    let Some(controls) = nest.iter().map(control).collect::<Option<Vec<_>>>() else {
        // The IR has directives only on counted loops, so any other runs within a loop of one iteration.
        let index = cx.ir.scalar(ir::Type::I64);
        let body = cx.block(|cx| sharing::with_deep_copies(cx, &deep, |cx| stmt::list(cx, body)));
        let directive = Some(Box::new(LoopDirective { depth: 1, ..directive }));
        return cx.ir.emit(ir::Loop { directive, ..ir::Loop::counting(index, Expr::i64(1), Order::Sequential, body) });
    };
    let (around, within) = if directive.mode == LoopMode::Seq { (&deep[..], &[][..]) } else { (&[][..], &deep[..]) };
    sharing::with_deep_copies(cx, around, |cx| {
        let headers: Vec<_> = controls.iter().map(|control| stmt::loop_header(cx, control)).collect();
        let innermost = nest[nest.len() - 1];
        let mut body = cx.block(|cx| sharing::with_deep_copies(cx, within, |cx| stmt::iteration(cx, innermost)));
        let mut directive = Some(Box::new(directive));
        for (depth, (header, construct)) in headers.into_iter().zip(&nest).enumerate().rev() {
            body = cx.block(|cx| {
                cx.ir.emit(ir::Loop { body, directive: directive.take_if(|_| depth == 0), ..header });
                cx.land(Target::Exit(construct.id));
                if let Some(outer) = depth.checked_sub(1) {
                    cx.land(Target::Cycle(nest[outer].id));
                }
            });
        }
        cx.ir.extend(body);
    });
}

/// The directive that a counted loop has for being in a kernels construct.
pub fn implied_directive(cx: &Cx) -> Option<Box<LoopDirective>> {
    let is_kernels = cx.frame.region == Some(ComputeKind::Kernels);
    is_kernels.then(|| Box::new(LoopDirective::new(cx.location(cx.span), LoopMode::Auto)))
}

/// DO CONCURRENT with no directive. In a compute construct or a routine it is a loop construct (2.17.2), and under
/// `-stdpar` it is a combined one.
pub fn concurrent(cx: &mut Cx, construct: &tree::Do) {
    if cx.frame.region.is_some() {
        directed_concurrent(cx, construct, None);
    } else if cx.options.stdpar {
        let body = super::region_body(cx, ComputeKind::Kernels, |cx| directed_concurrent(cx, construct, None));
        emit_launch(cx, construct, body);
    } else {
        let nest = stmt::concurrent_nest(cx, construct, |cx| stmt::iteration(cx, construct));
        cx.ir.emit(nest);
    }
}

/// Puts the loop that ends `body` in a kernels construct. Its bounds are evaluated once, before that.
fn emit_launch(cx: &mut Cx, construct: &tree::Do, mut body: ir::Block) {
    let nest = body.split_off(body.len() - 1);
    cx.ir.extend(body);
    let data = super::implicit::items(cx, &[], cx.frame.default_present, |uses| uses.concurrent(construct));
    let region = ir::acc::Compute { data, ..ir::acc::Compute::new(ComputeKind::Kernels, cx.location(cx.span), nest) };
    cx.ir.emit(ir::Stmt::Compute(Box::new(region)));
}

fn directed_concurrent(cx: &mut Cx, construct: &tree::Do, given: Option<&acc::Loop>) {
    let DoControl::Concurrent { header, locality } = &construct.control else { unreachable!("it is concurrent") };
    let program = cx.program;
    let mut listed = given.map_or_else(Sharing::default, |given| given.sharing.clone());
    for &(symbol, locality) in locality {
        let is_listed = listed.items().any(|item| item.variable.as_symbol() == Some(symbol));
        if let (Locality::Reduce(op), false) = (locality, is_listed) {
            let variable = tree::Expr::whole(program, symbol, cx.span);
            listed.reductions.push((op, Item { variable, name: program[symbol].name }));
        }
    }
    let mut copies = sharing::copies(cx, &listed, &construct.body);
    let deep = std::mem::take(&mut copies.deep);
    let schedule = given.map_or_else(Schedule::default, |given| given.schedule.clone());
    let mut directive = directive(cx, &schedule, copies, header.indices.len());
    if schedule.mode.is_none() && (given.is_none() || directive.mode == LoopMode::Auto) {
        directive.mode =
            if stmt::is_interleavable(program, construct) { LoopMode::Independent } else { LoopMode::Auto };
    }
    let iteration = |cx: &mut Cx| sharing::with_deep_copies(cx, &deep, |cx| stmt::iteration(cx, construct));
    let nest = stmt::concurrent_nest(cx, construct, iteration);
    cx.ir.emit(ir::Loop { directive: Some(Box::new(directive)), ..nest });
}
