//! Moves the loop over the lanes inward, past inner loops and the conditionals around them.

use oxfort_ir::visit::{Rename, VisitMut, any_stmt};
use oxfort_ir::{Accumulator, Block, Expr, Loop, Module, Order, ReduceOp, Stmt, Type};

use super::super::Changes;
use super::{Scratch, is_long};
use crate::analysis::Facts;
use crate::analysis::scalars::VarSet;
use crate::exits;

pub struct Distributor<'a> {
    pub module: &'a mut Module,
    pub facts: &'a Facts,
    pub changes: &'a Changes,
    pub scratch: &'a Scratch,
    /// The loop over a strip's lanes, with no body.
    pub lanes: &'a Loop,
    /// The indices of the inner loops that all lanes go through together.
    pub uniform: VarSet,
}

impl Distributor<'_> {
    fn is_uniform(&self, expr: &Expr) -> bool {
        self.changes.spare_all(self.facts.with(&self.module.vars), expr, |var| self.uniform.contains(&var))
    }

    /// Whether the lanes can go through a loop together. They may start or end it at different points, but not both:
    /// such loops, as over the rows of a sparse matrix, have few iterations in common.
    fn is_joint(&self, stmt: &Stmt) -> bool {
        let Stmt::Loop(inner) = stmt else { return false };
        let uniform = [&inner.first, &inner.last].into_iter().filter(|bound| self.is_uniform(bound)).count();
        let bounds_suit = match uniform {
            2 => self.is_uniform(&inner.step),
            _ => uniform == 1 && matches!(inner.step.as_int(), Some(1 | -1)),
        };
        bounds_suit
            && (is_long(stmt) || any_stmt(&inner.body, &mut is_long))
            && self.scratch.after_any_loop.contains(&inner.index)
            && exits(&inner.body).is_empty()
    }

    fn holds_joint(&self, stmt: &Stmt) -> bool {
        self.is_joint(stmt)
            || (matches!(stmt, Stmt::If { .. }) && stmt.blocks().flatten().any(|it| self.holds_joint(it)))
    }

    /// Runs `block` in the lanes for which `mask` holds. `None` if a jump is in the way, or if nothing is gained.
    pub fn block(&mut self, block: Block, mask: Option<&Expr>) -> Option<Block> {
        block.iter().any(|stmt| self.holds_joint(stmt)).then(|| self.sequence(block, mask))?
    }

    fn sequence(&mut self, block: Block, mask: Option<&Expr>) -> Option<Block> {
        let (mut out, mut run) = (Block::new(), Block::new());
        for stmt in block {
            if !self.holds_joint(&stmt) {
                run.push(stmt);
                continue;
            }
            self.each_lane(std::mem::take(&mut run), mask, None, &mut out)?;
            match stmt {
                Stmt::Loop(inner) => self.joint_loop(*inner, mask, &mut out)?,
                Stmt::If { condition, then, otherwise } if self.is_uniform(&condition) => {
                    out.push(Stmt::If {
                        condition,
                        then: self.sequence(then, mask)?,
                        otherwise: self.sequence(otherwise, mask)?,
                    });
                }
                Stmt::If { condition, then, otherwise } => {
                    let chosen = self.for_each_lane(condition.convert(Type::I32), mask, &mut out)?.convert(Type::Bool);
                    self.branch(then, within(mask, chosen.clone()), &mut out)?;
                    self.branch(otherwise, within(mask, !chosen), &mut out)?;
                }
                _ => unreachable!("nothing else holds a joint loop"),
            }
        }
        self.each_lane(run, mask, None, &mut out)?;
        Some(out)
    }

    fn each_lane(&self, run: Block, mask: Option<&Expr>, extra: Option<Accumulator>, out: &mut Block) -> Option<()> {
        if !run.is_empty() {
            exits(&run).is_empty().then_some(())?;
            let body = if let Some(mask) = mask { vec![Stmt::when(mask.clone(), run)] } else { run };
            let accumulators = self.lanes.accumulators.iter().copied().chain(extra).collect();
            out.push(Loop { body, accumulators, ..self.lanes.clone() }.into());
        }
        Some(())
    }

    /// Evaluates `value` in each lane now.
    fn for_each_lane(&mut self, value: Expr, mask: Option<&Expr>, out: &mut Block) -> Option<Expr> {
        let var = self.module.scalar(value.ty());
        self.each_lane(vec![Stmt::Declare(var), Stmt::Store(var.into(), value)], mask, None, out)?;
        Some(self.module.get(var))
    }

    /// Combines `value` over the lanes.
    fn over_lanes(&mut self, op: ReduceOp, value: Expr, mask: Option<&Expr>, out: &mut Block) -> Option<Expr> {
        let var = self.module.scalar(value.ty());
        out.extend([Stmt::Declare(var), Stmt::Store(var.into(), op.identity(value.ty()))]);
        let update = Stmt::Store(var.into(), op.combine(self.module.get(var), value));
        self.each_lane(vec![update], mask, Some(Accumulator { op, var }), out)?;
        Some(self.module.get(var))
    }

    /// A branch that no lane takes is skipped: its uniform expressions may not be safe to evaluate.
    fn branch(&mut self, block: Block, mask: Expr, out: &mut Block) -> Option<()> {
        if !block.iter().any(|stmt| self.holds_joint(stmt)) {
            return self.each_lane(block, Some(&mask), None, out);
        }
        let is_taken = self.over_lanes(ReduceOp::BitOr, mask.clone().convert(Type::I32), None, out)?;
        out.push(Stmt::when(is_taken.convert(Type::Bool), self.sequence(block, Some(&mask))?));
        Some(())
    }

    fn joint_loop(&mut self, mut inner: Loop, mask: Option<&Expr>, out: &mut Block) -> Option<()> {
        let (old, index) = (inner.index, self.module.scalar(inner.first.ty()));
        Rename(|var| if var == old { index } else { var }).block(&mut inner.body);
        let (rises, mut inner_mask) = (inner.step.as_int() == Some(1), mask.cloned());
        for (bound, is_lower) in [(&mut inner.first, rises), (&mut inner.last, !rises)] {
            if !self.is_uniform(bound) {
                let own = self.for_each_lane(bound.clone(), mask, out)?;
                let (at, op) = (self.module.get(index), if is_lower { ReduceOp::Min } else { ReduceOp::Max });
                *bound = self.over_lanes(op, own.clone(), mask, out)?;
                inner_mask = Some(within(mask, if is_lower { at.ge(own) } else { at.le(own) }));
            }
        }
        self.uniform.insert(index);
        // The loop's own accumulators are in order within each lane.
        let body = self.sequence(inner.body, inner_mask.as_ref())?;
        out.extend([
            Stmt::Declare(index),
            Loop::new(index, inner.first, inner.last, inner.step, Order::Sequential, body).into(),
        ]);
        Some(())
    }
}

/// `condition` has a value only in the lanes of `mask`.
fn within(mask: Option<&Expr>, condition: Expr) -> Expr {
    mask.map_or(condition.clone(), |mask| mask.clone().select(condition, Expr::bool(false)))
}
