//! Estimates a region's work before its launch, in simple operations, so that a small one can stay on one thread.
//! Guesses err on the high side: a needless wake-up costs a microsecond, and a missed one has no bound.

use oxfort_ir::acc::Compute;
use oxfort_ir::visit::{Exprs, Visit, any_stmt};
use oxfort_ir::{Expr, Loop, Module, Op, Place, Stmt, Symbol, Type, declared_in};
use oxfort_passes::analysis::Context;
use oxfort_passes::analysis::scalars::{self, VarSet};
use rustc_hash::FxHashMap;

use crate::launch;

const UNKNOWN_TRIPS: f64 = 1000.0;
const UNKNOWN_CALL: f64 = 5000.0;
const DIVISION: f64 = 8.0;
const ELEMENTARY_FUNCTION: f64 = 30.0;

/// The cost of each function of the module that has neither loops nor calls.
pub struct Costs(FxHashMap<Symbol, f64>);

impl Costs {
    pub fn of(module: &Module) -> Costs {
        let mut is_open = |stmt: &Stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Repeat(_) | Stmt::Call(_));
        let leaves = module.functions.iter().filter(|it| it.routine.is_some() && !any_stmt(&it.body, &mut is_open));
        let cost = |body| {
            let mut total = 0.0;
            Exprs(|expr: &Expr| total += operation(expr)).block(body);
            total
        };
        Costs(leaves.map(|function| (function.symbol.clone(), cost(&function.body))).collect())
    }

    /// An `F64`, which can be evaluated before the region.
    pub fn of_region(&self, cx: Context, region: &Compute) -> Expr {
        if region.calls_gang_routine {
            return number(f64::INFINITY);
        }
        let changed = scalars::usage(cx, &region.body).into_iter().filter(|(_, usage)| usage.may_change());
        let varying = changed.map(|(var, _)| var).chain(declared_in(&region.body)).collect();
        Estimate { costs: self, varying }.block(&region.body, false)
    }
}

fn number(value: f64) -> Expr {
    Expr::number(Type::F64, value)
}

/// The cost of the outermost operation. Integer arithmetic is mostly subscripts, which cost nothing in the end.
fn operation(expr: &Expr) -> f64 {
    match expr {
        Expr::Load(_, place) if matches!(**place, Place::Element(..)) => 1.0,
        Expr::Op(Op::Div | Op::Rem | Op::Sqrt, ..) => DIVISION,
        Expr::Op(op, ..) if op.is_elementary() => ELEMENTARY_FUNCTION,
        Expr::Op(_, ty, _) if ty.is_floating() => 1.0,
        _ => 0.0,
    }
}

struct Estimate<'a> {
    costs: &'a Costs,
    varying: VarSet,
}

impl Estimate<'_> {
    fn block(&self, block: &[Stmt], mut is_guarded: bool) -> Expr {
        let (mut fixed, mut terms) = (0.0, Vec::new());
        for stmt in block {
            match stmt {
                Stmt::Loop(counted) => terms.push(self.trips(counted, is_guarded) * self.block(&counted.body, true)),
                Stmt::Repeat(body) => terms.push(number(UNKNOWN_TRIPS) * self.block(body, true)),
                Stmt::Call(call) => {
                    let known = if let Expr::Symbol(symbol) = &call.callee { self.costs.0.get(symbol) } else { None };
                    fixed += known.unwrap_or(&UNKNOWN_CALL);
                }
                Stmt::Store(_, value) | Stmt::Let(_, value) => {
                    fixed += f64::from(matches!(stmt, Stmt::Store(Place::Element(..), _)));
                    Exprs(|expr: &Expr| fixed += operation(expr)).expr(value);
                }
                Stmt::Declare(_) | Stmt::At(_) => {}
                _ => {
                    fixed += 1.0;
                    is_guarded = true;
                    terms.extend(stmt.blocks().filter(|inner| !inner.is_empty()).map(|inner| self.block(inner, true)));
                }
            }
        }
        terms.into_iter().fold(number(fixed.max(1.0)), |total, term| total + term)
    }

    fn trips(&self, counted: &Loop, is_guarded: bool) -> Expr {
        let trips = launch::trips_before(counted, &self.varying, is_guarded);
        trips.map_or(number(UNKNOWN_TRIPS), |trips| trips.convert(Type::F64))
    }
}
