//! Loop optimisations that rest on what Fortran and OpenACC promise, and that LLVM therefore cannot do.

mod collapse;
pub mod fuse;
mod hoist;
mod indirect;
pub mod interchange;
mod lanes;
pub mod nest;
mod skew;
mod unit_stride;

use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Alias, Expr, Loop, Module, Op, Order, Place, Storage, Type, VarId, declared_in};
use rustc_hash::FxHashSet;

use crate::analysis::{Context, Facts, Nest};

/// LLVM unrolls an inner loop of no more iterations than this, which it could not if their number depended on a test.
pub const UNROLLED: i128 = 16;
/// The iterations of the loop around a vector loop that are unrolled and jammed together.
pub const JAMMED: i64 = 4;

pub fn optimise(module: &mut Module, level: u8) {
    if level >= 3 {
        interchange::all(module, &Facts::of(module));
    }
    if level >= 2 {
        lanes::prepare(module, level >= 3);
    }
    let mut facts = Facts::of(module);
    if level >= 3 {
        fuse::loops(module, &facts);
        skew::all(module, &Facts::of(module));
        facts = Facts::of(module);
    }
    hoist::invariants(module, &facts);
    if level >= 2 {
        collapse::columns(module, &facts, level >= 3);
    }
    unit_stride::version(module, &facts);
    indirect::leave_plain(module);
}

/// The loops of array operations are like this. Their indices have no value afterwards.
fn is_counting(cx: Context, counted: &Loop) -> bool {
    (counted.order, counted.first.as_int(), counted.step.as_int()) == (Order::Independent, Some(0), Some(1))
        && cx.vars[counted.index].name.is_empty()
        && counted.first.ty() == Type::I64
}

/// What a loop may change.
struct Changes {
    nest: Nest,
    /// Its index, and the variables that its body declares.
    own: FxHashSet<VarId>,
}

impl Changes {
    fn of(cx: Context, counted: &Loop) -> Changes {
        let own = declared_in(&counted.body).into_iter().chain([counted.index]).collect();
        Changes { nest: Nest::roughly(cx, &counted.body), own }
    }

    /// Whether the loop leaves the value at `place` alone, wherever its subscripts lead.
    fn spares(&self, cx: Context, place: &Place, ty: Type) -> bool {
        let is_spared = |var: VarId| !self.own.contains(&var) && cx.vars[var].alias != Alias::Volatile;
        let holder_stays = |holder: &Place| self.spares(cx, holder, Type::Ptr);
        place.root().is_none_or(is_spared)
            && (matches!(*place, Place::Var(var) if cx.facts.is_fixed(var)) || !self.nest.may_write(cx, place, ty))
            && std::iter::successors(Some(place), |place| place.parent())
                .find_map(|place| if let Place::Owned(holder) = place { Some(&**holder) } else { None })
                .is_none_or(holder_stays)
    }

    /// Whether `expr` depends on nothing that the loop changes, but for the variables that `apart` accepts.
    fn spare_all(&self, cx: Context, expr: &Expr, apart: impl Fn(VarId) -> bool) -> bool {
        let mut stays = true;
        let mut check = Exprs(|part: &Expr| match part {
            Expr::Load(ty, place) => {
                stays = stays && (part.as_var().is_some_and(&apart) || self.spares(cx, place, *ty))
            }
            Expr::Address(_) => stays = false,
            _ => {}
        });
        check.expr(expr);
        stays
    }
}

/// Whether `expr` can be evaluated where the program would not have.
fn cannot_fail(cx: Context, expr: &Expr) -> bool {
    let mut is_safe = true;
    let mut check = Exprs(|part: &Expr| {
        is_safe &= match part {
            Expr::Load(..) => part.as_var().is_some_and(|var| cx.vars[var].storage == Storage::Automatic),
            Expr::Op(Op::Div | Op::Rem, _, operands) => operands[1].as_int().is_some_and(|divisor| divisor > 0),
            _ => true,
        };
    });
    check.expr(expr);
    is_safe
}
