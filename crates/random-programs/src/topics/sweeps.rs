//! Nests in which each element needs its neighbours, and assignments between sections that may overlap.

use super::loop_bodies::WIDE;
use crate::choices::Choices;
use crate::parts::frame::{Array, Frame, Slot};

/// How far a subscript may be from its loop's index.
const HALO: i64 = 3;

pub fn write(c: &Choices) -> String {
    let (frame, ty, extents) = (Frame::new(c), c.pick(&WIDE), [(); 2].map(|()| c.int(5..=24)));
    let bounds = Vec::from_iter(extents.map(|extent| (1, extent + 2 * HALO)));
    let mut arrays = Vec::from_iter((0..c.int(1..=3)).map(|_| frame.array(c, ty, bounds.clone())));
    if let Some(target) = arrays.iter().find(|array| array.is_target && c.oddly(1)) {
        arrays.push(frame.alias(c, target));
    }
    frame.add(Slot::Declarations, "integer :: i, j, t\n");
    let total = frame.scalar(c, ty).to_string();
    let plane = Plane { frame: &frame, extents, arrays, total };
    let body = c.lines(2..=4, |c| if c.one_in(3) { plane.assignment(c) } else { plane.sweep(c) });
    frame.finish(&body)
}

struct Plane<'a> {
    frame: &'a Frame,
    extents: [i64; 2],
    arrays: Vec<Array>,
    total: String,
}

/// What is added to an index from 1 to reach the inside of an array.
fn offset(array: &Array, dim: usize) -> i64 {
    array.bounds[dim].0 + HALO - 1
}

impl Plane<'_> {
    fn sweep(&self, c: &Choices) -> String {
        let (target, total) = (c.pick(&self.arrays), &self.total);
        let at = |array: &Array, shifts: [i64; 2]| {
            array.at(&[0, 1].map(|dim| format!("{}{:+}", ["i", "j"][dim], offset(array, dim) + shifts[dim])))
        };
        let neighbour = || {
            let (array, reach) =
                (if c.one_in(3) { c.pick(&self.arrays) } else { target.clone() }, c.pick(&[1, 1, HALO]));
            at(&array, [(); 2].map(|()| c.int(-reach..=reach)))
        };
        let (order, steps) = (c.shuffled([0, 1]), [(); 2].map(|()| c.pick(&[1, 1, -1])));
        let before = at(&target, [0, 1].map(|dim| if dim == order[0] { -steps[dim] } else { 0 }));
        let mut body = format!("t = mod(int({before} + 2*{} - {}), 97)\n", neighbour(), neighbour());
        body += &format!("{}{} = t\n", c.pick(&["", "", "if (t > -20) "]), at(&target, [0, 0]));
        body += &c.maybe(2, |c| match c.below(4) {
            0 => format!("{} = t + 1\n", neighbour()),
            1 => format!("if (abs({before}) > {total}) {total} = abs({before})\n"),
            2 => format!("{total} = min({total}, {} - t)\n", neighbour()),
            _ => format!("{total} = {total} + t\n"),
        });
        order.into_iter().fold(body, |body, dim| {
            let last = self.frame.known(c, self.extents[dim]);
            let range = if steps[dim] > 0 { format!("1, {last}") } else { format!("{last}, 1, -1") };
            format!("do {} = {range}\n{body}end do\n", ["i", "j"][dim])
        })
    }

    fn assignment(&self, c: &Choices) -> String {
        let (counts, rank) = (self.extents.map(|extent| c.int(0..=extent / 2)), c.int(1..=2));
        let section = || {
            let array = c.pick(&self.arrays);
            array.at(&[0, 1].map(|dim| {
                let (step, reach) = (c.pick(&[1, 1, -1, 2]), (counts[dim] - 1).max(0));
                let room = self.extents[dim] - reach * i64::abs(step);
                let first = offset(&array, dim) + c.int(1..=room) + if step < 0 { reach } else { 0 };
                let [first, last] = [first, first + (counts[dim] - 1) * step].map(|bound| self.frame.known(c, bound));
                if (dim as i64) < rank { format!("{first}:{last}:{step}") } else { first }
            }))
        };
        format!("{} = {} - {}", section(), section(), section())
    }
}
