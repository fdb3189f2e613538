//! Array sections of a given shape.

use super::frame::{Array, Bounds, Frame};
use crate::choices::Choices;

/// The shape of some section of the array, which is often all or nearly all of it.
pub fn shape_within(c: &Choices, array: &Array) -> Vec<i64> {
    if c.one_in(3) {
        return array.shape();
    }
    let kept = c.below(array.bounds.len());
    let extents = array.shape().into_iter().enumerate().filter(|&(dimension, _)| dimension == kept || !c.one_in(4));
    let smaller = |all: i64| match c.below(30) {
        0 => 0,
        1 => 1,
        2..=7 => all / 2,
        _ => all - c.int(0..=2),
    };
    extents.map(|(_, extent)| smaller(extent)).collect()
}

/// A section of the array, if it has one of that shape. With `may_scatter` a subscript can be a vector.
pub fn section(c: &Choices, frame: &Frame, array: &Array, shape: &[i64], may_scatter: bool) -> Option<String> {
    let extents = array.shape();
    if extents == shape && !c.one_in(3) {
        return Some(array.whole());
    }
    let (mut wanted, mut subscripts) = (shape, Vec::new());
    for (dimension, &(lower, upper)) in array.bounds.iter().enumerate() {
        let later = &extents[dimension + 1..];
        let can_wait = later.len() >= wanted.len() && wanted.iter().zip(later).all(|(wanted, has)| wanted <= has);
        subscripts.push(match wanted {
            [count, rest @ ..] if *count <= extents[dimension] && !(can_wait && c.one_in(2)) => {
                wanted = rest;
                match may_scatter && (1..=8).contains(count) && c.oddly(5) {
                    true => format!("{:?}", &c.shuffled(lower..=upper)[..*count as usize]),
                    false => triplet(c, frame, (lower, upper), *count),
                }
            }
            _ => frame.known(c, c.int(lower..=upper.min(lower + 2))),
        });
    }
    wanted.is_empty().then(|| array.at(&subscripts))
}

fn triplet(c: &Choices, frame: &Frame, (lower, upper): Bounds, count: i64) -> String {
    if count == 0 {
        return format!("{}:{}", frame.known(c, upper), frame.known(c, upper - c.int(1..=3)));
    }
    let step = Some(c.int(2..=3)).filter(|step| (count - 1) * step <= upper - lower && c.oddly(2)).unwrap_or(1);
    let span = (count - 1) * step;
    let first = c.int(lower..=(upper - span).min(lower + 3));
    let [low, high] = [first, first + span].map(|value| frame.known(c, value));
    match step {
        _ if c.oddly(4) => format!("{high}:{low}:{}", frame.known(c, -step)),
        1 if span == upper - lower => ":".to_owned(),
        1 if first == lower && c.one_in(2) => format!(":{high}"),
        1 if first + span == upper && c.one_in(2) => format!("{low}:"),
        1 => format!("{low}:{high}"),
        _ => format!("{low}:{high}:{}", frame.known(c, step)),
    }
}
