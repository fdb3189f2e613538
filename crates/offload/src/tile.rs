//! The `tile` clause: loops over the tiles, which gangs share, around loops over a tile's elements.

use oxfort_ir::acc::LoopDirective;
use oxfort_ir::visit::rewrite;
use oxfort_ir::{Block, Expr, Loop, Module, Order, Stmt, Type};
use oxfort_passes::fix;

use crate::nest;

/// What suits a target. Loops that it does not want tiled are merely collapsed.
pub struct Policy {
    /// Judges by the innermost loop.
    pub pays: fn(&Loop) -> bool,
    /// From the position in the clause and the size there, which is 0 for `*`.
    pub edge: fn(usize, u32) -> u32,
}

pub fn all(module: &mut Module, block: &mut Block, policy: &Policy) {
    rewrite(block, &mut |stmt, out| match stmt {
        Stmt::Loop(counted) if innermost(&counted).is_some_and(policy.pays) => tile(module, *counted, policy, out),
        other => out.push(other),
    });
}

/// Of a tight nest of several parallel loops that has a `tile` clause.
fn innermost(counted: &Loop) -> Option<&Loop> {
    let sizes = counted.directive.as_ref().filter(|_| nest::is_parallel(counted))?.tile.len();
    nest::rectangle(counted).take_while(|it| nest::is_parallel(it)).nth(sizes.checked_sub(1)?).filter(|_| sizes > 1)
}

fn tile(module: &mut Module, counted: Loop, policy: &Policy, out: &mut Block) {
    let directive = counted.directive.as_deref().expect("the loop is tiled").clone();
    let (axes, mut elements) = nest::peel(module, counted, directive.tile.len() as u32, nest::is_parallel, out);
    let plain =
        LoopDirective { gang: None, worker: false, vector: false, depth: 1, tile: Vec::new(), ..directive.clone() };
    elements.directive.iter_mut().for_each(|inner| (inner.gang, inner.tile) = (None, Vec::new()));
    let (mut ranges, mut tiles) = (Block::new(), Vec::new());
    for (position, (axis, &size)) in axes.iter().rev().zip(&directive.tile).enumerate() {
        let (size, number) = (Expr::size((policy.edge)(position, size).into()), module.scalar(Type::I64));
        let start = fix(module, module.get(number) * size.clone(), &mut ranges);
        let end = fix(module, (start.clone() + size.clone()).min(axis.trips.clone()), &mut ranges);
        if position > 0 {
            elements = Loop::counting(axis.index, Expr::i64(0), Order::Sequential, vec![elements.into()]);
            elements.directive = Some(Box::new(LoopDirective { depth: position as u32 + 1, ..plain.clone() }));
        }
        axis.narrow(&mut elements, start, end);
        out.push(Stmt::Declare(number));
        tiles.push((number, (axis.trips.clone() + size.clone() - Expr::i64(1)) / size));
    }
    ranges.push(elements.into());
    let outermost = LoopDirective { gang: directive.gang, depth: axes.len() as u32, ..plain.clone() };
    out.extend(tiles.into_iter().zip((0..axes.len()).rev()).fold(ranges, |body, ((number, count), depth)| {
        let directive = Some(Box::new(if depth == 0 { outermost.clone() } else { plain.clone() }));
        vec![Loop { directive, ..Loop::counting(number, count, Order::Sequential, body) }.into()]
    }));
}
