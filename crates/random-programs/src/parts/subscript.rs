//! Subscripts that depend on loop indices and stay within their bounds.

use super::frame::Bounds;
use crate::choices::Choices;

/// An integer expression and the range of its values.
#[derive(Clone)]
pub struct Index {
    pub text: String,
    pub least: i64,
    pub most: i64,
}

impl Index {
    /// The index with a small offset that keeps it within the bounds. Different values stay different.
    pub fn fitted(&self, c: &Choices, (lower, upper): Bounds) -> Option<String> {
        let (least, most) = (lower - self.least, upper - self.most);
        (least <= most).then(|| match c.pick(&[0, 0, 0, 0, 1, -1, 1, -1, 2, -2]).clamp(least, most) {
            0 => self.text.clone(),
            offset => format!("{}{offset:+}", self.text),
        })
    }

    /// Like `fitted`, but now and then backward or with a stride.
    pub fn one_to_one(&self, c: &Choices, bounds: Bounds) -> Option<String> {
        let Index { text, least, most } = self;
        let changed = match c.oddly(6).then(|| c.one_in(2)) {
            Some(true) => Index { text: format!("{}-{text}", least + most), ..*self },
            Some(false) => Index { text: format!("2*{text}"), least: 2 * least, most: 2 * most },
            None => self.clone(),
        };
        changed.fitted(c, bounds).or_else(|| self.fitted(c, bounds))
    }
}

/// One subscript for each dimension. Most use an index each, as real programs do.
pub fn subscripts(c: &Choices, bounds: &[Bounds], indices: &[Index]) -> Vec<String> {
    let mut unused = if c.one_in(3) { c.shuffled(indices) } else { indices.iter().rev().collect() };
    let mut subscript = |bounds @ (lower, upper): Bounds| {
        let odd = c.any(indices).zip(c.any(indices)).filter(|_| c.oddly(10)).and_then(|(a, b)| match c.below(4) {
            0 => Index { text: format!("{}+{}", a.text, b.text), least: a.least + b.least, most: a.most + b.most }
                .fitted(c, bounds),
            1 => Some(format!("{lower} + modulo({}*{}, {})", a.text, b.text, upper - lower + 1)),
            2 => Some(format!("max({lower}, min({}{:+}, {upper}))", a.text, c.int(-3..=3))),
            _ => Some(c.int(lower..=upper).to_string()),
        });
        odd.or_else(|| {
            let found = unused.iter().position(|index| index.most - index.least <= upper - lower)?;
            unused.remove(found).one_to_one(c, bounds)
        })
        .unwrap_or_else(|| c.int(lower..=upper).to_string())
    };
    bounds.iter().map(|&bounds| subscript(bounds)).collect()
}
