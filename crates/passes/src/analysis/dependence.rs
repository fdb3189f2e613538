//! Whether two accesses can touch the same storage in different iterations of a loop.
//!
//! Each pair of subscripts is tested alone. The counters of inner loops are replaced by their extremes, which leaves
//! each subscript a window that slides with the loop; windows that cannot meet prove independence.

use oxfort_ir::{VarId, Variables};

use super::access::{Access, Nest};
use super::poly::Poly;
use super::values::Counter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    None,
    /// Only where the second access is made this many iterations after the first. Not zero.
    Distance(i128),
    Unknown,
}

impl Nest {
    /// The dependence that the loop at `level` carries, within one iteration of the loops around it.
    pub fn dependence(&self, vars: &Variables, first: &Access, second: &Access, level: usize) -> Dependence {
        let Some(conditions) = first.path.meets(&second.path, vars) else { return Dependence::None };
        let each = conditions.into_iter().map(|(a, b)| subscripts(a, b, &self.counters[level..]));
        each.fold(Dependence::Unknown, |all, one| match (all, one) {
            (Dependence::Unknown, known) | (known, Dependence::Unknown) => known,
            _ if all == one => all,
            _ => Dependence::None,
        })
    }

    /// The writes on which another iteration of the outermost loop may depend. The loop's own accesses to a variable
    /// that `private` accepts do not count against each other.
    pub fn conflicts(&self, vars: &Variables, private: impl Fn(VarId) -> bool) -> impl Iterator<Item = &Access> {
        self.conflicts_at(vars, 0, private)
    }

    /// The same for the loop at `level`.
    pub fn conflicts_at(
        &self,
        vars: &Variables,
        level: usize,
        private: impl Fn(VarId) -> bool,
    ) -> impl Iterator<Item = &Access> {
        let owner = move |access: &Access| access.root().filter(|&var| !access.indirect && private(var));
        self.accesses.iter().filter(|access| access.writes).filter(move |write| {
            let own = owner(write);
            let mut others = self.accesses.iter().filter(|other| own.is_none() || owner(other) != own);
            others.any(|other| self.dependence(vars, write, other, level) != Dependence::None)
        })
    }

    /// Of two loops: whether each element needs one just before it in its row, and none that is more columns ahead of it
    /// than rows behind.
    pub fn is_sweep(&self, vars: &Variables, private: impl Fn(VarId) -> bool) -> bool {
        let owner = |access: &Access| access.root().filter(|&var| !access.indirect && private(var));
        let pairs = self.accesses.iter().filter(|access| access.writes).flat_map(|write| {
            let others =
                self.accesses.iter().filter(move |other| owner(write).is_none() || owner(other) != owner(write));
            others.map(move |other| (write, other))
        });
        let waits = |(write, other): (&Access, &Access)| {
            !other.writes && matches!(self.dependence(vars, write, other, 1), Dependence::Distance(1 | 2))
        };
        let is_behind = |(write, other): (&Access, &Access)| match self.dependence(vars, write, other, 0) {
            Dependence::None => true,
            Dependence::Unknown => false,
            Dependence::Distance(rows) => {
                let is_column = |value: &Poly| value.atoms().all(|atom| atom != self.counters[0].atom);
                let conditions = write.path.meets(&other.path, vars).into_iter().flatten();
                conditions.filter(|(a, b)| is_column(a) && is_column(b)).any(|(a, b)| {
                    match subscripts(a, b, &self.counters[1..]) {
                        Dependence::None => true,
                        Dependence::Distance(columns) => rows.signum() * (rows + columns) >= 0,
                        Dependence::Unknown => false,
                    }
                })
            }
        };
        pairs.clone().any(waits) && pairs.clone().all(is_behind)
    }
}

/// The largest value, or with `sign` -1 the smallest, as `counters` run through their ranges.
fn extreme(value: &Poly, counters: &[Counter], sign: i128) -> Option<Poly> {
    counters.iter().rev().try_fold(value.clone(), |value, counter| {
        let (slope, rest) = value.split(counter.atom)?;
        if slope.as_constant()? * sign > 0 { Some(rest + slope.times(counter.last.as_ref()?)?) } else { Some(rest) }
    })
}

/// `counters` starts with the loop in question.
fn subscripts(a: &Poly, b: &Poly, counters: &[Counter]) -> Dependence {
    let is_above =
        |a, b| extreme(a, counters, -1).zip(extreme(b, counters, 1)).is_some_and(|(a, b)| (a - b).is_positive());
    if is_above(a, b) || is_above(b, a) || differ_in_residue(a, b, counters) {
        return Dependence::None;
    }
    sliding(a, b, counters).unwrap_or(Dependence::Unknown)
}

/// The GCD test.
fn differ_in_residue(a: &Poly, b: &Poly, counters: &[Counter]) -> bool {
    let mut divisor = 0;
    let [a, b] = [a, b].map(|value| {
        counters.iter().try_fold(value.clone(), |value, counter| {
            let (slope, rest) = value.split(counter.atom)?;
            divisor = gcd(divisor, slope.as_constant()?.abs());
            Some(rest)
        })
    });
    a.zip(b).and_then(|(a, b)| (a - b).as_constant()?.checked_rem(divisor)).is_some_and(|residue| residue != 0)
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn sliding(a: &Poly, b: &Poly, counters: &[Counter]) -> Option<Dependence> {
    let (own, inner) = counters.split_first()?;
    let edge = |value, sign| extreme(value, inner, sign)?.split(own.atom);
    let [(speed, a_low), a_high, b_low, b_high] = [edge(a, -1)?, edge(a, 1)?, edge(b, -1)?, edge(b, 1)?];
    if [&a_high, &b_low, &b_high].iter().any(|edge| edge.0 != speed) {
        return None;
    }
    // They meet only if `speed * distance` lies from `low` to `high`.
    let (low, high) = (a_low - b_high.1, a_high.1 - b_low.1);
    let outruns = |speed: Poly| (speed.clone() - high.clone()).is_positive() && (speed + low.clone()).is_positive();
    if outruns(speed.clone()) || outruns(-speed.clone()) {
        return Some(Dependence::None);
    }
    let gap = low.as_constant().filter(|_| low == high)?;
    let distance = gap.checked_div(speed.as_constant()?)?;
    Some(if distance == 0 { Dependence::None } else { Dependence::Distance(distance) })
}
