//! Constant arrays, stored by runs so that a big initialiser costs no more than its source text.

use serde::{Deserialize, Serialize};

use super::Constant;

/// The bounds of an array and its scalar elements in array element order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Array {
    shape: Vec<usize>,
    lower: Vec<i64>,
    /// Each value with the position just past its run. No run is empty, and neighbours differ.
    runs: Vec<(Constant, usize)>,
}

impl Array {
    /// An array with lower bounds of one. There must be as many elements as the shape holds.
    pub fn new(shape: Vec<usize>, elements: impl IntoIterator<Item = Constant>) -> Array {
        Array::from_runs(shape, elements.into_iter().map(|element| (element, 1)))
    }

    /// An array of rank one.
    pub fn vector(elements: Vec<Constant>) -> Array {
        Array::new(vec![elements.len()], elements)
    }

    pub fn filled(shape: Vec<usize>, value: Constant) -> Array {
        let size = shape.iter().product();
        Array::from_runs(shape, [(value, size)])
    }

    /// An array from values with their repeat counts.
    pub fn from_runs(shape: Vec<usize>, repeated: impl IntoIterator<Item = (Constant, usize)>) -> Array {
        let mut runs: Vec<(Constant, usize)> = Vec::new();
        let mut size = 0;
        for (value, count) in repeated.into_iter().filter(|(_, count)| *count > 0) {
            size += count;
            match runs.last_mut() {
                Some((last, end)) if *last == value => *end = size,
                _ => runs.push((value, size)),
            }
        }
        debug_assert_eq!(size, shape.iter().product::<usize>());
        Array { lower: vec![1; shape.len()], shape, runs }
    }

    pub fn with_lower(self, lower: Vec<i64>) -> Array {
        debug_assert_eq!(lower.len(), self.shape.len());
        Array { lower, ..self }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn lower(&self) -> &[i64] {
        &self.lower
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn size(&self) -> usize {
        self.runs.last().map_or(0, |(_, end)| *end)
    }

    /// The element at a position, counted from zero in array element order.
    pub fn get(&self, position: usize) -> &Constant {
        let run = if self.runs.len() == self.size() {
            position
        } else {
            self.runs.partition_point(|(_, end)| *end <= position)
        };
        &self.runs[run].0
    }

    /// The element with these subscripts, unless one is out of bounds.
    pub fn at(&self, subscripts: &[i64]) -> Option<&Constant> {
        let mut position = 0;
        for ((subscript, lower), extent) in subscripts.iter().zip(&self.lower).zip(&self.shape).rev() {
            let offset = usize::try_from(subscript.checked_sub(*lower)?).ok().filter(|offset| offset < extent)?;
            position = position * extent + offset;
        }
        Some(self.get(position))
    }

    /// Each value with its repeat count.
    pub fn runs(&self) -> impl Iterator<Item = (&Constant, usize)> {
        self.runs.iter().scan(0, |start, (value, end)| Some((value, end - std::mem::replace(start, *end))))
    }

    /// The stretches over which neither this array nor another of its size changes, each with its length.
    pub fn paired_runs<'a>(&'a self, other: &'a Array) -> impl Iterator<Item = (&'a Constant, &'a Constant, usize)> {
        let (mut i, mut j, mut start) = (0, 0, 0);
        std::iter::from_fn(move || {
            let ((a, a_end), (b, b_end)) = (self.runs.get(i)?, other.runs.get(j)?);
            let end = *a_end.min(b_end);
            (i, j) = (i + usize::from(*a_end == end), j + usize::from(*b_end == end));
            Some((a, b, end - std::mem::replace(&mut start, end)))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Constant> {
        self.runs().flat_map(|(value, count)| std::iter::repeat_n(value, count))
    }
}
