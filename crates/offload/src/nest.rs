//! Tightly nested loops.

use oxfort_ir::acc::{LoopDirective, LoopMode, Reduction};
use oxfort_ir::visit::{Visit, any_stmt};
use oxfort_ir::{Block, Expr, Location, Loop, Module, Place, Stmt, Type, VarId};
use oxfort_passes::fix;

/// `outer` and the loops that are tightly nested in it, as far as their bounds depend on none of the indices.
pub fn rectangle(outer: &Loop) -> impl Iterator<Item = &Loop> {
    let mut indices = Vec::new();
    oxfort_passes::nest::levels(outer).take_while(move |level| {
        let is_fixed =
            [&level.first, &level.last, &level.step].iter().all(|it| !it.mentions(|var| indices.contains(&var)));
        indices.push(level.index);
        is_fixed
    })
}

/// The first loop directly in `counted`'s body, which is the next of those that a directive is associated with.
pub fn associated(counted: &mut Loop) -> Option<&mut Loop> {
    counted.body.iter_mut().find_map(|stmt| if let Stmt::Loop(inner) = stmt { Some(&mut **inner) } else { None })
}

pub fn is_parallel(counted: &Loop) -> bool {
    counted.directive.as_ref().is_some_and(|directive| directive.mode == LoopMode::Independent)
}

/// Whether any loop directive in `block` passes `test`.
pub fn any_directive(block: &[Stmt], test: impl Fn(&LoopDirective) -> bool) -> bool {
    any_stmt(block, &mut |stmt| matches!(stmt, Stmt::Loop(counted) if counted.directive.as_deref().is_some_and(&test)))
}

/// The gang loops that no other encloses.
pub fn outermost_gang_loops<'a>(block: &'a [Stmt]) -> Vec<&'a Loop> {
    let found = |stmt: &'a Stmt| match stmt {
        Stmt::Loop(counted) if counted.directive.as_ref().is_some_and(|it| it.gang.is_some()) => vec![&**counted],
        _ => stmt.blocks().flat_map(|inner| outermost_gang_loops(inner)).collect(),
    };
    block.iter().flat_map(found).collect()
}

/// The position of each subscript in `block` that depends on `index`.
pub fn subscript_positions(block: &Block, index: VarId) -> Vec<usize> {
    struct Positions(VarId, Vec<usize>);

    impl Visit for Positions {
        fn place(&mut self, place: &Place) {
            if let Place::Element(_, subscripts) = place {
                self.1.extend((0..subscripts.len()).filter(|&at| subscripts[at].index.mentions(|var| var == self.0)));
            }
            self.walk_place(place);
        }
    }
    let mut positions = Positions(index, Vec::new());
    positions.block(block);
    positions.1
}

/// One loop of a nest, with its bounds evaluated, as `I64`.
pub struct Axis {
    pub index: VarId,
    ty: Type,
    first: Expr,
    step: Expr,
    pub trips: Expr,
}

impl Axis {
    fn new(module: &mut Module, counted: &Loop, out: &mut Block) -> Axis {
        let [first, step] = [&counted.first, &counted.step].map(|it| fix(module, it.clone().convert(Type::I64), out));
        Axis { index: counted.index, ty: counted.first.ty(), first, step, trips: fix(module, counted.trips(), out) }
    }

    /// The index in an iteration, counted from 0.
    pub fn at(&self, iteration: Expr) -> Expr {
        (self.first.clone() + iteration * self.step.clone()).convert(self.ty)
    }

    /// The same for an iteration that is run. Where that is sure to be small and the sum not to wrap, saying so shows
    /// that neighbours such as `i - 1` and `i + 1` lie a constant apart.
    pub fn within(&self, iteration: Expr) -> Expr {
        match (self.first.as_int(), self.step.as_int()) {
            (Some(first @ 0..), Some(1)) if self.ty == Type::I32 => {
                (iteration & Expr::i64(i32::MAX.into())).convert(self.ty) + Expr::int(self.ty, first)
            }
            _ => self.at(iteration),
        }
    }

    /// Limits a loop over this axis to the iterations from `start` up to `end`.
    pub fn narrow(&self, counted: &mut Loop, start: Expr, end: Expr) {
        (counted.first, counted.last) = (self.at(start), self.at(end - Expr::i64(1)));
        counted.step = self.step.clone().convert(self.ty);
    }
}

/// Takes apart up to `depth` tightly nested loops. Gives their axes, outermost first, and the innermost loop.
pub fn peel(
    module: &mut Module,
    mut counted: Loop,
    depth: u32,
    is_worth: impl Fn(&Loop) -> bool,
    out: &mut Block,
) -> (Vec<Axis>, Loop) {
    let mut axes = vec![Axis::new(module, &counted, out)];
    for _ in 0..rectangle(&counted).take(depth as usize).skip(1).take_while(|inner| is_worth(inner)).count() {
        for stmt in std::mem::take(&mut counted.body) {
            match stmt {
                Stmt::Loop(inner) => counted = *inner,
                declaration => out.push(declaration),
            }
        }
        axes.push(Axis::new(module, &counted, out));
    }
    (axes, counted)
}

/// For a loop of the compiler's own that lanes share.
pub fn vector_directive(reductions: Vec<Reduction>) -> LoopDirective {
    LoopDirective { vector: true, reductions, ..LoopDirective::new(Location::default(), LoopMode::Independent) }
}
