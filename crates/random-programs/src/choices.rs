//! The source of a program's random choices.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use fastrand::Rng;

/// The parts of one program, each named by its seed.
#[derive(Clone, Default)]
pub struct Parts {
    pub left_out: Vec<u64>,
    /// Those that were made, each before its own parts.
    pub made: RefCell<Vec<u64>>,
}

/// Each part has choices of its own, so leaving one out does not disturb the others.
pub struct Choices<'a> {
    rng: RefCell<Rng>,
    parts: &'a Parts,
    is_plain: bool,
}

impl<'a> Choices<'a> {
    pub fn new(seed: u64, parts: &'a Parts) -> Self {
        let mut rng = Rng::with_seed(seed);
        Choices { is_plain: rng.bool(), rng: rng.into(), parts }
    }

    pub fn int(&self, range: RangeInclusive<i64>) -> i64 {
        self.rng.borrow_mut().i64(range)
    }

    pub fn below(&self, end: usize) -> usize {
        self.rng.borrow_mut().usize(..end)
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Like `one_in`, for what would keep an optimiser away. Half of the programs have next to none of that.
    pub fn oddly(&self, count: usize) -> bool {
        self.one_in(if self.is_plain { 8 * count } else { count })
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn any<T>(&self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices = Vec::from_iter(choices);
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    pub fn shuffled<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        self.rng.borrow_mut().shuffle(&mut items);
        items
    }

    /// The choices for something that shrinking may leave out.
    pub fn part(&self) -> Option<Choices<'a>> {
        let seed = self.rng.borrow_mut().u64(..);
        if self.parts.left_out.contains(&seed) {
            return None;
        }
        self.parts.made.borrow_mut().push(seed);
        Some(Choices { rng: Rng::with_seed(seed).into(), ..*self })
    }

    /// Text that is there one time in `count`.
    pub fn maybe(&self, count: usize, make: impl FnOnce(&Choices) -> String) -> String {
        self.one_in(count).then(|| self.part()).flatten().map_or(String::new(), |part| make(&part))
    }

    /// Statements, each with its end of line.
    pub fn lines(&self, count: RangeInclusive<i64>, mut make: impl FnMut(&Choices) -> String) -> String {
        (0..self.int(count)).filter_map(|_| self.part()).map(|part| make(&part) + "\n").collect()
    }
}
