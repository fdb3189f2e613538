//! Polynomials over the integers, in which subscripts and bounds are compared.

use std::collections::BTreeMap;
use std::ops::{Add, Neg, Sub};

/// An integer of which nothing is known but that it equals itself.
pub type Atom = u32;

/// Products beyond these limits are not formed, so sums cannot overflow and no input makes the analysis slow.
const MOST_TERMS: usize = 64;
const LARGEST_COEFFICIENT: i128 = 1 << 63;

/// The coefficient of each sorted product of atoms. None is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(BTreeMap<Vec<Atom>, i128>);

impl Poly {
    pub fn constant(value: i64) -> Poly {
        let mut poly = Poly::default();
        poly.add_term(Vec::new(), value.into());
        poly
    }

    pub fn atom(atom: Atom) -> Poly {
        Poly(BTreeMap::from([(vec![atom], 1)]))
    }

    fn add_term(&mut self, atoms: Vec<Atom>, coefficient: i128) {
        let sum = self.0.remove(&atoms).unwrap_or(0) + coefficient;
        if sum != 0 {
            self.0.insert(atoms, sum);
        }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.0.iter().try_fold(0, |_, (atoms, coefficient)| atoms.is_empty().then_some(*coefficient))
    }

    /// Whether it is sure to be above zero.
    pub fn is_positive(&self) -> bool {
        self.as_constant().is_some_and(|value| value > 0)
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.keys().flatten().copied()
    }

    pub fn times(&self, other: &Poly) -> Option<Poly> {
        let mut product = Poly::default();
        for ((a, x), (b, y)) in self.0.iter().flat_map(|term| other.0.iter().map(move |other| (term, other))) {
            let mut atoms = [&a[..], b].concat();
            atoms.sort_unstable();
            let coefficient = x.checked_mul(*y).filter(|value| value.abs() <= LARGEST_COEFFICIENT)?;
            product.add_term(atoms, coefficient);
            if product.0.len() > MOST_TERMS {
                return None;
            }
        }
        Some(product)
    }

    /// The `slope` and `rest` for which this is `slope * atom + rest`, if it is linear in `atom`.
    pub fn split(&self, atom: Atom) -> Option<(Poly, Poly)> {
        let (mut slope, mut rest) = (Poly::default(), Poly::default());
        for (atoms, &coefficient) in &self.0 {
            let others: Vec<Atom> = atoms.iter().copied().filter(|&other| other != atom).collect();
            match atoms.len() - others.len() {
                0 => rest.add_term(others, coefficient),
                1 => slope.add_term(others, coefficient),
                _ => return None,
            }
        }
        Some((slope, rest))
    }
}

impl Add for Poly {
    type Output = Poly;

    fn add(mut self, other: Poly) -> Poly {
        other.0.into_iter().for_each(|(atoms, coefficient)| self.add_term(atoms, coefficient));
        self
    }
}

impl Neg for Poly {
    type Output = Poly;

    fn neg(mut self) -> Poly {
        self.0.values_mut().for_each(|coefficient| *coefficient = -*coefficient);
        self
    }
}

impl Sub for Poly {
    type Output = Poly;

    fn sub(self, other: Poly) -> Poly {
        self.add(other.neg())
    }
}
