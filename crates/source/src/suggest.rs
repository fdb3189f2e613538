//! Guesses at what a misspelt name meant.

/// The candidate that `wrong` is most likely a misspelling of, if any is close enough. Ties go to the first in
/// alphabetical order, so the answer does not depend on the order of a hash table.
pub fn nearest_name<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let limit = (wrong.len() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != wrong && candidate.len().abs_diff(wrong.len()) <= limit)
        .map(|candidate| (strsim::osa_distance(wrong, candidate), candidate))
        .filter(|(distance, _)| *distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest_name;

    #[test]
    fn finds_a_swap_and_leaves_a_stranger() {
        assert_eq!(nearest_name("paralell", ["kernels", "parallel"]), Some("parallel"));
        assert_eq!(nearest_name("x", ["y"]), None);
        assert_eq!(nearest_name("banana", ["kernels", "parallel"]), None);
    }
}
