//! The `tile` clause. On a CPU, tiles pay only where the innermost loop runs across an array, as in a transposition.
//! Elsewhere they would cut the lanes' rows short, so the loops are merely collapsed.

use oxfort_ir::acc::LoopDirective;
use oxfort_ir::visit::{Visit, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Order, Place, Stmt, Type, VarId};

use super::{fix, share};
use crate::nest;

/// A tile's edge should span a few cache lines, whatever suits a GPU.
const SMALLEST_EDGE: u32 = 32;

pub fn all(module: &mut Module, block: &mut Block) {
    rewrite(block, &mut |stmt, out| match stmt {
        Stmt::Loop(counted) if gains_from_tiles(&counted) => tile(module, *counted, out),
        other => out.push(other),
    });
}

/// Finds an index in a subscript other than the first.
struct Across {
    index: VarId,
    found: bool,
}

impl Visit for Across {
    fn place(&mut self, place: &Place) {
        if let Place::Element(_, subscripts) = place {
            self.found |= subscripts.iter().skip(1).any(|it| it.index.mentions(|var| var == self.index));
        }
        self.walk_place(place);
    }
}

fn gains_from_tiles(counted: &Loop) -> bool {
    let sizes = counted.directive.as_ref().filter(|_| nest::is_parallel(counted)).map_or(0, |it| it.tile.len());
    let innermost = (1..sizes).try_fold(counted, |outer, _| nest::tight_inner(outer));
    innermost.filter(|_| sizes > 1).is_some_and(|innermost| {
        let mut across = Across { index: innermost.index, found: false };
        across.block(&innermost.body);
        across.found
    })
}

fn tile(module: &mut Module, counted: Loop, out: &mut Block) {
    let directive = counted.directive.as_deref().expect("the loop is tiled").clone();
    let (axes, mut elements) = share::peel(module, counted, directive.tile.len() as u32, out);
    let plain = LoopDirective { gang: None, vector: false, depth: 1, tile: Vec::new(), ..directive.clone() };
    elements.directive.iter_mut().for_each(|inner| inner.gang = None);
    let (mut ranges, mut tiles) = (Block::new(), Vec::new());
    for (position, (axis, &size)) in axes.iter().rev().zip(&directive.tile).enumerate() {
        let (size, number) = (Expr::size(size.max(SMALLEST_EDGE).into()), module.scalar(Type::I64));
        let start = fix(module, module.get(number) * size.clone(), &mut ranges);
        let end = fix(module, (start.clone() + size.clone()).min(axis.trips.clone()), &mut ranges);
        if position > 0 {
            elements = Loop::counting(axis.index, Expr::i64(0), Order::Sequential, vec![elements.into()]);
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
