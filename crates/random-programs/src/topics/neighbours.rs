//! Runs of array statements and loop nests over much the same elements, which an optimiser would like to fuse
//! or to interchange.

use super::loop_bodies::WIDE;
use crate::choices::Choices;
use crate::parts::frame::{Array, Bounds, Frame, Slot};
use crate::parts::number::Type;

pub fn serial(c: &Choices) -> String {
    program(c, false)
}

pub fn parallel(c: &Choices) -> String {
    program(c, true)
}

/// Each statement at most doubles the values, and at most ten run, so all stay exact.
fn program(c: &Choices, is_parallel: bool) -> String {
    let frame = Frame::new(c);
    let (long, short) = (frame.long, frame.short);
    let shapes: [&[i64]; 5] = [&[long], &[long, short], &[long, short, short], &[short, long], &[short, long, short]];
    let (shape, ty, is_tight) = (c.pick(&shapes).to_vec(), c.pick(&WIDE), c.one_in(2));
    let mut bounds = Vec::from_iter(shape.iter().map(|extent| (0, extent + 1)));
    bounds[0].1 -= if is_tight { 2 } else { 0 };
    let mut arrays = Vec::from_iter((0..c.int(2..=4)).map(|_| frame.array(c, ty, bounds.clone())));
    if let Some(target) = arrays.iter().find(|array| array.is_target && !is_parallel && c.oddly(2)) {
        arrays.push(frame.alias(c, target));
    }
    frame.add(Slot::Declarations, "integer :: i, j, k, pass\n");
    if !is_parallel && c.one_in(4) {
        frame.add(Slot::Start, "i = 0; j = 0; k = 0\n");
        frame.add(Slot::End, "call show([i, j, k])\n");
    }
    let scalars = [(); 2].map(|()| frame.scalar(c, ty).to_string());
    let run = Run { frame: &frame, ty, shape, arrays, scalars, is_tight, is_parallel, is_in_kernels: c.one_in(2) };
    let uses_loops = c.one_in(2);
    let mut body = c.lines(2..=5, |c| if uses_loops != c.oddly(4) { run.nest(c) } else { run.array_statement(c) });
    if is_parallel && run.is_in_kernels {
        body = format!("!$acc kernels\n{body}!$acc end kernels\n");
    }
    frame.finish(&format!("do pass = 1, 2\n{body}end do"))
}

struct Run<'a> {
    frame: &'a Frame,
    ty: Type,
    shape: Vec<i64>,
    arrays: Vec<Array>,
    scalars: [String; 2],
    /// The first dimension has no halo, so that the columns follow each other.
    is_tight: bool,
    is_parallel: bool,
    is_in_kernels: bool,
}

impl Run<'_> {
    /// The extents that one statement covers: now and then one less than its neighbours'.
    fn extents(&self, c: &Choices) -> Vec<i64> {
        self.shape.iter().map(|extent| extent - i64::from(c.oddly(8))).collect()
    }

    /// Each subscript is made of a shift and the dimension's number. One in `shifts` names a neighbour.
    fn part(
        &self,
        c: &Choices,
        array: &Array,
        shifts: Option<usize>,
        subscript: impl Fn(i64, usize) -> String,
    ) -> String {
        let subscript = |(dim, &(lower, _)): (usize, &Bounds)| match dim {
            0 if self.is_tight => subscript(lower - 1, dim),
            _ if shifts.is_some_and(|rarity| c.one_in(rarity)) => subscript(lower + c.pick(&[-1, 1]), dim),
            _ => subscript(lower, dim),
        };
        array.at(&Vec::from_iter(array.bounds.iter().enumerate().map(subscript)))
    }

    fn section(&self, c: &Choices, extents: &[i64]) -> String {
        let triplet = |shift, dim: usize| format!("{}:{}", 1 + shift, self.frame.known(c, extents[dim] + shift));
        self.part(c, &c.pick(&self.arrays), Some(12), triplet)
    }

    fn value(&self, c: &Choices, operand: impl Fn() -> String) -> String {
        match c.below(6) {
            0 => format!("{} + mod(int({}), 2)", operand(), c.pick(&self.scalars)),
            1 => format!("max({}, -{})", operand(), operand()),
            _ => format!("{} {} {}", operand(), c.pick(&["+", "-"]), operand()),
        }
    }

    fn array_statement(&self, c: &Choices) -> String {
        let extents = self.extents(c);
        let section = || self.section(c, &extents);
        let assign = || format!("{} = {}", section(), self.value(c, section));
        match c.below(8) {
            0 => format!("{} = {}({})", c.pick(&self.scalars), c.pick(&["sum", "sum", "maxval"]), section()),
            1 => format!("where ({} > 0)\n{}\nelsewhere\n{}\nend where", section(), assign(), assign()),
            2 => {
                let last = format!("elsewhere ({} < 2)\n{} = 1\n", section(), section());
                format!("where ({} > {})\n{} = 2\n{last}end where", section(), section(), section())
            }
            3 if !self.is_parallel => {
                let (name, deferred) = (format!("r{}", c.int(1..=2)), vec![":"; extents.len()].join(", "));
                self.frame.need(Slot::Declarations, &format!("{}, allocatable :: {name}({deferred})\n", self.ty));
                self.frame.need(Slot::End, &format!("call show({name})\n"));
                format!("{name} = {}\n{} = {name}", self.value(c, section), section())
            }
            _ => assign(),
        }
    }

    fn nest(&self, c: &Choices) -> String {
        const INDICES: [&str; 3] = ["i", "j", "k"];
        let (extents, target, scalar) = (self.extents(c), c.pick(&self.arrays), c.pick(&self.scalars));
        let subscript = |shift: i64, dim: usize| format!("{}{shift:+}", INDICES[dim]);
        let element = |array: &Array| {
            // An array that depends on its own other elements would grow without bound.
            let may_shift = array.name != target.name && !array.is_target;
            self.part(c, array, may_shift.then_some(12), subscript)
        };
        let others = Vec::from_iter(
            self.arrays.iter().filter(|it| it.name == target.name || !it.is_target || !target.is_target),
        );
        let operand = || element(c.pick(&others));
        let (mut start, mut clauses) = (String::new(), format!("collapse({})", c.int(1..=extents.len() as i64)));
        let body = match c.below(6) {
            0 => {
                start = format!("{scalar} = 0\n");
                clauses += &format!(" reduction(+:{scalar})");
                format!("{scalar} = {scalar} + {}", operand())
            }
            1 if !self.is_parallel => format!("{scalar} = {}\n{} = {scalar} - 1", operand(), element(&target)),
            3 if !self.is_parallel => {
                format!("{} = max({}, {})", element(&target), self.part(c, &target, Some(2), subscript), operand())
            }
            2 => format!("if ({} > 0) {} = {}", operand(), element(&target), self.value(c, operand)),
            _ => format!("{} = {}", element(&target), self.value(c, operand)),
        };
        let wrap = |body, (index, &extent)| format!("do {index} = 1, {}\n{body}\nend do", self.frame.known(c, extent));
        let directive = if self.is_parallel && !self.is_in_kernels {
            format!("!$acc parallel loop {clauses}\n")
        } else {
            String::new()
        };
        let mut loops = Vec::from_iter(INDICES.iter().zip(&extents));
        if c.one_in(5) {
            loops = c.shuffled(loops);
        }
        format!("{start}{directive}{}", loops.into_iter().fold(body, wrap))
    }
}
