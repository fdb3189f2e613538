//! Whether lanes would be faster than what LLVM makes of a loop. The unit is the time of a scalar addition.

use oxfort_ir::visit::{Exprs, Visit, any_stmt, each_stmt};
use oxfort_ir::{Block, Expr, Loop, Op, Place, Stmt, Type, VarId, Variables};

use super::memory::WIDEST_STEP;
use super::plan::{Plan, Refusal};
use super::shape::{Role, Shape, Shapes, UNIFORM};
use crate::function::Body;

const UNKNOWN_TRIPS: f64 = 20.0;
/// LLVM unrolls a loop of so many iterations, and does not vectorise it.
pub const UNROLLED: f64 = 9.0;
const DIVISION: f64 = 8.0;
const ELEMENTARY_FUNCTION: f64 = 40.0;
/// For each element.
const GATHER: f64 = 3.5;
const SCATTER: f64 = 7.0;
/// Lanes that have left a loop wait for the last.
const WAITING: f64 = 1.5;
/// An operation takes longer when the next one needs its result.
const LATENCY: f64 = 2.0;
/// Lanes must be clearly better, since they take more code.
const MARGIN: f64 = 1.2;

#[derive(Clone, Copy, Default)]
struct Cost {
    lanes: f64,
    plain: f64,
}

/// The time of an iteration as one of `lanes`, if that is less than the time without.
pub fn if_less(b: &Body, shapes: &Shapes, counted: &Loop, lanes: u32) -> Result<f64, Refusal> {
    let mut tally = Tally {
        b,
        shapes,
        lanes: lanes.into(),
        inner: Vec::new(),
        is_chained: false,
        gathers: false,
        sum: Cost::default(),
    };
    tally.block(&counted.body);
    let is_long = counted.trips().as_int().is_none_or(|trips| trips >= i128::from(lanes) / 2);
    match tally.sum.lanes * MARGIN < tally.sum.plain {
        true if is_long => Ok(tally.sum.lanes),
        false if tally.gathers && !b.has_fast_gathers => Err(Refusal::GathersInVain),
        _ => Err(Refusal::Unfit),
    }
}

struct Tally<'t, 'a, 'c> {
    b: &'t Body<'a, 'c>,
    shapes: &'t Shapes<'t>,
    lanes: f64,
    /// The index and the iterations of each enclosing inner loop.
    inner: Vec<(VarId, f64)>,
    /// The iterations of the innermost of them wait for each other.
    is_chained: bool,
    /// Some lanes' addresses are not evenly apart, by a constant.
    gathers: bool,
    sum: Cost,
}

impl Tally<'_, '_, '_> {
    fn add(&mut self, lanes: f64, plain: f64) {
        self.sum = Cost { lanes: self.sum.lanes + lanes, plain: self.sum.plain + plain };
    }

    fn apart(&mut self, block: &Block) -> Cost {
        let outer = std::mem::take(&mut self.sum);
        self.block(block);
        std::mem::replace(&mut self.sum, outer)
    }

    fn access(&mut self, place: &Place, ty: Type, indirect: f64) {
        self.place(place);
        if self.shapes.is_register(place) {
            return;
        }
        let size = ty.part().size() as i64;
        self.gathers |= self.shapes.of_address(place) == Shape::Varying;
        let is_own = self.shapes.role(place).is_some();
        let lanes = match self.shapes.of_address(place) {
            UNIFORM => 1.0 / self.lanes,
            Shape::Linear(step) if !is_own && step % size == 0 && (step / size).abs() <= WIDEST_STEP => {
                (2 * (step / size).abs() - 1) as f64 / self.lanes
            }
            _ if self.shapes.wandering(place, ty.size()).is_some_and(|it| self.shapes.is_formula(&it.index)) => {
                indirect / 6.0
            }
            _ => indirect,
        };
        // What inner loops leave alone is read ahead of them, once the short ones are unrolled.
        let address = place.clone().address();
        let moves = |index| address.mentions(|var| var == index || self.may_change(var));
        let is_kept = |&&(index, trips): &&(VarId, f64)| trips > UNROLLED || !moves(index);
        let repeats: f64 =
            self.inner.iter().rev().filter(is_kept).take_while(|it| !moves(it.0)).map(|it| it.1).product();
        let crosses = self.inner.last().is_some_and(|&(index, trips)| trips > UNROLLED && runs_across(place, index));
        self.add(lanes / repeats, if crosses { 2.0 } else { 1.0 } / repeats);
    }

    fn may_change(&self, var: VarId) -> bool {
        matches!(self.shapes.roles.get(&var), Some(Role::Mutable | Role::Fixed(Shape::Varying)))
    }

    fn repeat(&mut self, body: &Block, index: Option<VarId>, trips: f64, is_chained: bool) -> Cost {
        self.inner.extend(index.map(|index| (index, trips)));
        let outer = std::mem::replace(&mut self.is_chained, is_chained);
        let Cost { lanes, plain } = self.apart(body);
        self.is_chained = outer;
        self.inner.pop_if(|_| index.is_some());
        Cost { lanes: lanes + 1.0 / self.lanes, plain: plain + if trips > UNROLLED { 1.0 } else { 0.0 } }
    }

    fn inner(&mut self, inner: &Loop) {
        let trips = inner.trips().as_int().map_or(UNKNOWN_TRIPS, |trips| (trips as f64).clamp(1.0, 1e3));
        let is_chained = is_chained(inner);
        let Cost { mut lanes, mut plain } = self.repeat(&inner.body, Some(inner.index), trips, is_chained);
        if let Ok(plan) = Plan::of(self.b, inner) {
            plain = plan.cost;
        } else if !is_chained && trips > UNROLLED && runs_along(self.shapes.vars, inner) {
            plain /= 0.7 * self.lanes;
        }
        if self.shapes.of(&inner.trips()) != UNIFORM {
            lanes *= WAITING;
        }
        self.add(trips * lanes, trips * plain);
    }
}

impl Visit for Tally<'_, '_, '_> {
    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Load(ty, place) => return self.access(place, *ty, GATHER),
            Expr::Op(op, ty, operands) if self.shapes.of(expr) == Shape::Varying => {
                let latency = if self.is_chained && ty.is_floating() { LATENCY } else { 1.0 };
                let is_by_constant = operands.last().is_some_and(|last| last.as_int().is_some());
                match op {
                    Op::Paren => {}
                    Op::Div | Op::Rem if is_by_constant => self.add(8.0 / self.lanes, 3.0),
                    Op::Rem if ty.is_integer() => self.add(DIVISION / 2.0, DIVISION),
                    Op::Div if ty.is_integer() => self.add(1.5 * DIVISION, DIVISION),
                    Op::Div | Op::Rem | Op::Sqrt => self.add(2.5 * DIVISION / self.lanes, latency * DIVISION),
                    _ if op.is_elementary() => {
                        let share = if self.b.arithmetic.vector_library.is_some() { 2.0 / self.lanes } else { 1.2 };
                        self.add(share * ELEMENTARY_FUNCTION, ELEMENTARY_FUNCTION);
                    }
                    _ => self.add(1.0 / self.lanes, latency),
                }
            }
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Store(place, value) => {
                self.expr(value);
                self.access(place, value.ty(), SCATTER);
            }
            Stmt::If { condition, then, otherwise } => {
                self.expr(condition);
                let (a, b) = (self.apart(then), self.apart(otherwise));
                let taken = if self.shapes.of(condition) == UNIFORM { 0.5 } else { 0.9 };
                self.add(taken * (a.lanes + b.lanes) + 2.0 / self.lanes, 0.5 * (a.plain + b.plain) + 1.0);
            }
            Stmt::Repeat(body) => {
                let Cost { lanes, plain } = self.repeat(body, None, UNKNOWN_TRIPS, true);
                self.add(UNKNOWN_TRIPS * WAITING * lanes, UNKNOWN_TRIPS * plain);
            }
            Stmt::Loop(inner) => self.inner(inner),
            _ => self.walk_stmt(stmt),
        }
    }
}

fn runs_across(place: &Place, index: VarId) -> bool {
    let moves = |subscripts: &[oxfort_ir::Subscript]| subscripts.iter().any(|it| it.index.mentions(|var| var == index));
    matches!(place, Place::Element(_, subscripts) if subscripts.len() > 1 && moves(&subscripts[1..]))
}

/// Whether an innermost loop goes through every array by adjacent elements.
fn runs_along(vars: &Variables, counted: &Loop) -> bool {
    struct Rows<'a>(Shapes<'a>, bool);

    impl Visit for Rows<'_> {
        fn place(&mut self, place: &Place) {
            self.1 &= matches!(self.0.of_address(place), Shape::Linear(-16..=16));
        }
    }
    let mut rows = Rows(Shapes::new(vars, counted.index, 1), true);
    rows.block(&counted.body);
    rows.1 && !any_stmt(&counted.body, &mut |stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Repeat(_) | Stmt::Goto(_)))
}

/// Whether a real value seems to pass from one iteration to the next, in an order that must be kept.
fn is_chained(counted: &Loop) -> bool {
    let (mut written, mut is_chained) = (Vec::new(), false);
    each_stmt(&counted.body, &mut |stmt| match stmt {
        Stmt::Store(Place::Var(var), value) if value.ty().is_floating() => {
            let is_free = counted.accumulators.iter().any(|it| it.var == *var);
            is_chained |= !is_free && value.mentions(|other| other == *var);
        }
        Stmt::Store(place, _) if !counted.order.is_independent() => written.push(place),
        _ => {}
    });
    let is_neighbour = |read: &Place| !written.contains(&read) && written.iter().any(|it| it.parent() == read.parent());
    Exprs(|expr: &Expr| {
        is_chained |= matches!(expr, Expr::Load(_, read) if read.parent().is_some() && is_neighbour(read))
    })
    .block(&counted.body);
    is_chained
}
