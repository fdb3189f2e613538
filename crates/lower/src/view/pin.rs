//! Evaluates the expressions in a view or a place, so that it keeps naming the same storage.

use std::rc::Rc;

use oxfort_ir::{self as ir, Builder, Expr, Place, Subscript};

use super::{Pick, Step, View};

impl View {
    /// Evaluates subscripts, bounds and pointers now, so that the result always names the same storage.
    pub fn pinned(&self, ir: &mut Builder) -> View {
        let mut view = self.clone();
        view.element = self.element.fixed(ir);
        let mut known: Vec<(Expr, Expr)> = Vec::new();
        known.push((self.element.size.clone(), view.element.size.clone()));
        view.rewrite(&mut |expr| fix_once(ir, &mut known, expr));
        view
    }

    fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        rewrite_place(&mut self.base, change);
        for dim in &mut self.dims {
            change(&mut dim.lower);
            change(&mut dim.extent);
        }
        for axis in &mut self.axes {
            [&mut axis.lower, &mut axis.stride, &mut axis.first].into_iter().for_each(&mut *change);
            match &mut axis.pick {
                Pick::One => {}
                Pick::Step(step) => change(step),
                Pick::Vector { values, origin, step } => {
                    change(origin);
                    change(step);
                    Rc::make_mut(values).rewrite(change);
                }
            }
        }
        for step in &mut self.tail {
            if let Step::Element(subscripts) = step {
                rewrite_subscripts(subscripts, change);
            }
        }
    }
}

/// Replaces `expr` by its value now. Equal expressions stay equal, and a constant factor stays in sight.
fn fix_once(ir: &mut Builder, known: &mut Vec<(Expr, Expr)>, expr: &mut Expr) {
    if let Some((_, fixed)) = known.iter().find(|(seen, _)| seen == expr) {
        *expr = fixed.clone();
    } else if let Expr::Op(ir::Op::Mul, _, factors) = expr {
        factors.iter_mut().for_each(|factor| fix_once(ir, known, factor));
    } else if expr.as_int().is_none() {
        let fixed = ir.fix(expr.clone());
        known.push((std::mem::replace(expr, fixed.clone()), fixed));
    }
}

fn rewrite_place(place: &mut Place, change: &mut impl FnMut(&mut Expr)) {
    match place {
        Place::Var(_) => {}
        Place::Field(base, _) | Place::Owned(base) => rewrite_place(base, change),
        Place::Element(base, subscripts) => {
            rewrite_place(base, change);
            rewrite_subscripts(subscripts, change);
        }
        Place::Pointee(address) | Place::Deref(address) => change(address),
    }
}

fn rewrite_subscripts(subscripts: &mut [Subscript], change: &mut impl FnMut(&mut Expr)) {
    for Subscript { index, lower, stride } in subscripts {
        [index, lower, stride].into_iter().for_each(&mut *change);
    }
}

/// Evaluates the subscripts and pointers in `place` now.
pub fn pin_place(ir: &mut Builder, mut place: Place) -> Place {
    let mut known = Vec::new();
    rewrite_place(&mut place, &mut |expr| fix_once(ir, &mut known, expr));
    place
}
