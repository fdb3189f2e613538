//! Whether a loop is to run as lanes, and as how many.

use oxfort_ir::{Loop, Order};

use super::cost;
use super::shape::Shapes;
use super::strips::Output;
use super::survey::{self, Work};
use crate::function::Body;
use crate::target::Simd;

/// A bigger body would take too long to compile.
const MOST_OPERATIONS: usize = 20_000;
/// The stack space for all the lanes' arrays.
const MOST_BYTES: u64 = 2 << 20;
/// A body with fewer operations than these gets two registers' worth of lanes, or four, so that the processor has
/// other work while each waits for the last.
const FOR_TWO_REGISTERS: usize = 400;
const FOR_FOUR_REGISTERS: usize = 60;

pub struct Plan<'a> {
    pub shapes: Shapes<'a>,
    /// The lanes of a register.
    pub narrow: u32,
    /// The lanes of a strip that runs with no mask. `None` if all strips are narrow, to save code.
    pub wide: Option<u32>,
    /// The body has few operations, and none of them is slow.
    pub is_short: bool,
    /// What the wide strips of a short body store on cache lines.
    pub output: Option<Output>,
    /// The divider has more to do than the other units.
    pub multiplies_roots: bool,
    /// The time of an iteration, in the units of [`cost`].
    pub cost: f64,
}

#[derive(PartialEq)]
pub enum Refusal {
    /// LLVM may do what it can with the loop.
    Unfit,
    /// No vector code would pay, though LLVM thinks so.
    GathersInVain,
}

impl<'a> Plan<'a> {
    pub fn of(b: &Body<'a, '_>, counted: &Loop) -> Result<Plan<'a>, Refusal> {
        let simd = b.simd.filter(|&simd| simd >= Simd::Avx2 && counted.order == Order::Vector).ok_or(Refusal::Unfit)?;
        let (shapes, work) = survey::of(&b.unit.module.vars, counted).ok_or(Refusal::Unfit)?;
        let (narrow, registers) = ((simd.bytes() / work.widest) as u32, registers(&work, simd));
        if work.operations > MOST_OPERATIONS || work.bytes > MOST_BYTES / u64::from(narrow * registers) {
            return Err(Refusal::Unfit);
        }
        let cost = cost::if_less(b, &shapes, counted, narrow)?;
        // Only AVX-512 masks an access at no cost.
        let wide = (registers > 1 || simd < Simd::Avx512).then_some(narrow * registers);
        let is_short = work.operations < FOR_FOUR_REGISTERS && !work.has_function && !work.has_loop;
        let output = is_short.then(|| Output::of(&shapes, counted, work.widest)).flatten();
        // Serial code may have changed the rounding mode.
        let multiplies_roots =
            simd == Simd::Avx512 && b.is_routine && work.dividing > work.operations && !work.has_function;
        Ok(Plan { shapes, narrow, wide, is_short, output, multiplies_roots, cost })
    }
}

/// How many each value of a wide strip takes.
fn registers(work: &Work, simd: Simd) -> u32 {
    let wanted = match if work.has_function { work.operations / 3 } else { work.operations } {
        0..FOR_FOUR_REGISTERS => 4,
        FOR_FOUR_REGISTERS..FOR_TWO_REGISTERS => 2,
        _ => 1,
    };
    // What loops carry should stay in registers.
    let room = if simd == Simd::Avx512 { 24 } else { 10 } / work.carried.len().max(1);
    wanted.min(1 << room.max(1).ilog2())
}
