//! Array assignments whose sides overlap, WHERE and FORALL.

use std::cell::Cell;

use super::array_values::Values;
use crate::choices::Choices;
use crate::parts::frame::{Array, FILLED, Frame, Slot};
use crate::parts::number::{Number, Type, condition, number};
use crate::parts::section::{section, shape_within};
use crate::parts::subscript::{Index, subscripts};

/// Every type of array holds this much.
const LARGEST: i64 = 30_000;

pub fn serial(c: &Choices) -> String {
    program(c, false, |values| c.lines(1..=3, |c| statement(c, values)))
}

pub fn kernels(c: &Choices) -> String {
    program(c, true, |values| {
        let construct = c.pick(&["kernels", "kernels", "kernels", "serial", "parallel"]);
        let clauses = if construct == "kernels" { c.pick(&["", "num_gangs(3)"]) } else { "" };
        let clauses = if construct == "parallel" { "num_gangs(1)" } else { clauses };
        let body = c.lines(1..=2, |c| {
            let shape = &shape_within(c, &c.pick(&values.arrays));
            match c.below(8) {
                0 => where_construct(c, values, shape, false),
                1 => forall(c, values),
                _ => assignment(c, values, shape),
            }
        });
        format!("!$acc {construct} {clauses}\n{body}!$acc end {construct}")
    })
}

fn program(c: &Choices, is_offloaded: bool, body: impl FnOnce(&Values) -> String) -> String {
    let frame = Frame::new(c);
    let (long, short) = (frame.long, frame.short);
    let shapes: [&[i64]; 7] =
        [&[long], &[long], &[long, short], &[short, long], &[long, long], &[short, short], &[long, short, short]];
    let (usual_shape, usual_type) = (c.pick(&shapes), c.pick(&Type::ALL));
    let mut arrays = Vec::new();
    for _ in 0..c.int(1..=3) {
        let shape = if c.one_in(3) { c.pick(&shapes) } else { usual_shape };
        let bounds = shape.iter().map(|extent| (c.pick(&[1, 1, 1, 0, -2]), extent)).map(|(at, n)| (at, at + n - 1));
        let array = frame.array(c, if c.one_in(4) { c.pick(&Type::ALL) } else { usual_type }, bounds.collect());
        if !is_offloaded {
            arrays.extend(array.is_target.then(|| frame.alias(c, &array)));
        }
        arrays.push(array);
    }
    if !is_offloaded && c.one_in(12) {
        arrays.extend(frame.equivalenced(c, usual_type, usual_shape));
    }
    let bound = Cell::new(FILLED);
    let body = body(&Values { frame: &frame, arrays, bound: &bound });
    frame.finish(&body)
}

/// Notes that the value is put in an array.
fn stored(values: &Values, value: Number) -> Number {
    let value = value.within(LARGEST);
    values.bound.set(values.bound.get().max(value.bound));
    value
}

fn variable(c: &Choices, values: &Values, shape: &[i64], may_scatter: bool) -> (Array, String) {
    let mut arrays = c.shuffled(&values.arrays).into_iter().cycle();
    let found = arrays.find_map(|it| Some((it.clone(), section(c, values.frame, it, shape, may_scatter)?)));
    found.expect("the shape is that of a section")
}

fn assignment(c: &Choices, values: &Values, shape: &[i64]) -> String {
    let value = values.conforming(c, shape, c.pick(&[0, 1, 2, 2, 3]));
    format!("{} = {}", variable(c, values, shape, true).1, stored(values, value))
}

fn statement(c: &Choices, values: &Values) -> String {
    let frame = values.frame;
    let shape = &shape_within(c, &c.pick(&values.arrays));
    match c.below(20) {
        0 => format!("where ({}) {}", values.mask(c, shape, 1), assignment(c, values, shape)),
        1 | 2 => where_construct(c, values, shape, true),
        3 | 4 => forall(c, values),
        5 => format!("call show(int({}, 8))", values.reduced(c, &[], 2)),
        6 => {
            let (name, value) = (frame.fresh("z"), values.shaped(c, shape, 2));
            let colons = vec![":"; shape.len()].join(",");
            frame.add(Slot::Declarations, &format!("{}, allocatable :: {name}({colons})\n", value.ty));
            let again = match c.below(3) {
                0 => format!("{name} = {name}(::2{})\n", ", :".repeat(shape.len() - 1)),
                1 if shape.len() == 1 => format!("{name} = [{name}, pack({name}, {name} > 0)]\n"),
                1 if shape.len() == 2 => format!("{name} = transpose({name})\n"),
                _ => String::new(),
            };
            format!("{name} = {value}\n{again}call show({name})\ncall show(lbound({name}))")
        }
        7 if !shape.iter().any(|&extent| extent < 3) => {
            let (array, selector) = variable(c, values, shape, false);
            // A whole array would keep its bounds.
            let selector = if selector == array.whole() { array.at(&vec![":".into(); shape.len()]) } else { selector };
            let bounds = shape.iter().map(|&extent| (1, extent)).collect();
            let (name, mut inner) = (frame.fresh("b"), values.clone());
            inner.arrays.push(Array { name: name.clone(), component: "", bounds, ..array });
            format!("associate ({name} => {selector})\n{}\nend associate", assignment(c, &inner, shape))
        }
        8 => {
            // The function reads what its result is assigned to.
            let (name, value) = (frame.fresh("f"), stored(values, values.shaped(c, shape, 1)));
            let extents = Vec::from_iter(shape.iter().map(|&extent| frame.known(c, extent))).join(", ");
            let result = format!("{} :: r({extents})\nr = 0\nr = r + ({value})", value.ty);
            frame.add(Slot::Internal, &format!("function {name}() result(r)\n{result}\nend function\n"));
            format!("{} = {name}()", variable(c, values, shape, true).1)
        }
        9 => {
            // Both arguments may need a copy.
            let (name, (array, actual)) = (frame.fresh("f"), variable(c, values, shape, false));
            let (ty, value) = (array.ty, stored(values, values.shaped(c, shape, 1)).to(array.ty));
            let body = format!("integer :: n\n{ty} :: x(n), y(n)\nx(2:) = max(x(:n-1), y(n:2:-1))");
            frame.add(Slot::Procedures, &format!("subroutine {name}(x, y, n)\n{body}\nend subroutine\n"));
            format!("call {name}({actual}, ({value}), {})", shape.iter().product::<i64>())
        }
        // Neighbours of one shape invite fusion.
        10..=12 => c.lines(2..=3, |c| assignment(c, values, shape)),
        _ => assignment(c, values, shape),
    }
}

fn where_construct(c: &Choices, values: &Values, shape: &[i64], may_nest: bool) -> String {
    let block = |c: &Choices| {
        c.lines(1..=2, |c| match may_nest && c.one_in(6) {
            true => where_construct(c, values, shape, false),
            false => assignment(c, values, shape),
        })
    };
    let first = format!("where ({})\n{}", values.mask(c, shape, 1), block(c));
    let second = c.maybe(3, |c| format!("elsewhere ({})\n{}", values.mask(c, shape, 1), block(c)));
    format!("{first}{second}{}end where", c.maybe(2, |c| format!("elsewhere\n{}", block(c))))
}

fn forall(c: &Choices, values: &Values) -> String {
    let (frame, target) = (values.frame, c.pick(&values.arrays));
    frame.need(Slot::Declarations, "integer :: i, j, k\n");
    // The dimensions before these take whole sections.
    let (whole, indexed) = target.bounds.split_at(if c.one_in(4) { target.bounds.len() - 1 } else { 0 });
    let indices: Vec<_> = (["i", "j", "k"].iter().zip(indexed))
        .map(|(&name, (lower, upper))| Index { text: name.into(), least: lower + c.int(0..=1), most: upper - 1 })
        .collect();
    let triplets = indices.iter().map(|Index { text, least, most }| match c.below(5) {
        0 => format!("{text} = {}:{least}:-1", frame.known(c, *most)),
        1 => format!("{text} = {least}:{}:2", frame.known(c, *most)),
        _ => format!("{text} = {least}:{}", frame.known(c, *most)),
    });
    let triplets = Vec::from_iter(triplets).join(", ");
    let element = |c: &Choices, _| {
        let array = c.pick(&values.arrays);
        Number::scalar(array.at(&subscripts(c, &array.bounds, &indices)), array.ty, values.bound.get())
    };
    let own = |c: &Choices| {
        let own = indices.iter().zip(indexed).filter_map(|(index, &bounds)| index.one_to_one(c, bounds));
        target.at(&Vec::from_iter(whole.iter().map(|_| ":".to_owned()).chain(own)))
    };
    let operand = |c: &Choices, depth| match whole.is_empty() || c.one_in(3) {
        true => element(c, depth),
        false => Number::array(own(c), target.ty, values.bound.get()),
    };
    let mask = c.maybe(3, |c| format!(", {}", condition(c, 1, &element).text));
    let body = c.lines(1..=2, |c| {
        let mask = c.maybe(3, |c| if whole.is_empty() { String::new() } else { format!("where ({} > 0) ", own(c)) });
        format!("{mask}{} = {}", own(c), stored(values, number(c, 2, &operand)))
    });
    format!("forall ({triplets}{mask})\n{body}end forall")
}
