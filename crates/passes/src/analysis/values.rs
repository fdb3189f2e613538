//! Integer expressions as polynomials in the counters of loops and in values that those loops do not change.

use oxfort_ir::{Expr, Op, Place, Stmt, Symbol, Type, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Context;
use super::path::{Base, Path, Reach, Step, Turn};
use super::poly::{Atom, Poly};

/// What an atom stands for.
#[derive(PartialEq, Eq, Hash)]
enum Meaning {
    Counter(usize),
    Fixed(VarId),
    Symbol(Symbol),
    Load(Path),
    Op(Op, Type, Vec<Poly>),
}

/// Counts a loop's iterations from 0.
pub struct Counter {
    pub atom: Atom,
    pub last: Option<Poly>,
}

pub struct Values<'a> {
    pub cx: Context<'a>,
    /// What the code writes. While that is `None`, no value is followed.
    writes: Option<Vec<Path>>,
    /// The variables that the code declares.
    pub own: FxHashSet<VarId>,
    /// The values that variables have at this point.
    pub known: FxHashMap<VarId, Option<Poly>>,
    /// The `Let` statements just before the code, since which nothing has been written.
    fresh: FxHashMap<VarId, &'a Expr>,
    atoms: FxHashMap<Meaning, Atom>,
    /// Outer loops come first.
    pub counters: Vec<Counter>,
    counting: FxHashSet<Atom>,
}

impl<'a> Values<'a> {
    pub fn new(cx: Context<'a>, own: FxHashSet<VarId>, writes: Option<Vec<Path>>, before: &'a [Stmt]) -> Values<'a> {
        /// Enough for the bounds and strides of any one statement.
        const LOOK_BACK: usize = 256;
        let quiet = before.iter().rev().take(LOOK_BACK).take_while(|stmt| stmt.is_quiet());
        let fresh = quiet.filter_map(|stmt| if let Stmt::Let(var, value) = stmt { Some((*var, value)) } else { None });
        let (known, atoms, counting) = Default::default();
        Values { cx, writes, own, known, fresh: fresh.collect(), atoms, counters: Vec::new(), counting }
    }

    fn atom(&mut self, meaning: Meaning) -> Atom {
        let next = self.atoms.len() as Atom;
        *self.atoms.entry(meaning).or_insert(next)
    }

    /// Starts the counter of a loop that makes `last + 1` iterations, if it makes any.
    pub fn count(&mut self, last: Option<Poly>) -> Poly {
        let atom = self.atom(Meaning::Counter(self.counters.len()));
        self.counters.push(Counter { atom, last });
        self.counting.insert(atom);
        Poly::atom(atom)
    }

    fn is_invariant(&self, value: Option<&Poly>) -> bool {
        value.is_some_and(|value| !value.atoms().any(|atom| self.counting.contains(&atom)))
    }

    fn definition(&self, var: VarId) -> Option<&'a Expr> {
        self.fresh.get(&var).copied().or(self.cx.facts.formulas.get(&var))
    }

    /// The value of a loop's bound while that loop runs, when its `max(extent, 0)` is the extent.
    pub fn of_bound(&mut self, bound: &Expr) -> Option<Poly> {
        match bound {
            Expr::Op(Op::Max, _, operands) if operands[1].as_int() == Some(0) => self.of(&operands[0]),
            _ => match bound.as_var().filter(|var| !self.own.contains(var)).and_then(|var| self.definition(var)) {
                Some(value) => self.of_bound(value).or_else(|| self.of(bound)),
                None => self.of(bound),
            },
        }
    }

    pub fn of(&mut self, expr: &Expr) -> Option<Poly> {
        self.writes.as_ref()?;
        let meaning = match expr {
            Expr::Int(_, value) => return i64::try_from(*value).ok().map(Poly::constant),
            Expr::Real(..) | Expr::Address(_) => return None,
            Expr::Symbol(symbol) => Meaning::Symbol(symbol.clone()),
            Expr::Load(ty, place) => return self.load(*ty, place),
            Expr::Op(op, ty, operands) => {
                let values = operands.iter().map(|operand| self.of(operand)).collect::<Option<Vec<_>>>()?;
                // Default integers are the indices of loops that count in 64 bits; no value is lost that way.
                let keeps_value = operands[0].ty().is_integer() && *ty >= operands[0].ty().min(Type::I32);
                match (op, &values[..]) {
                    _ if !ty.is_integer() => {}
                    (Op::Add, [a, b]) => return Some(a.clone() + b.clone()),
                    (Op::Sub, [a, b]) => return Some(a.clone() - b.clone()),
                    (Op::Mul, [a, b]) => return a.times(b),
                    (Op::Neg, [a]) => return Some(-a.clone()),
                    (Op::Convert, [a]) if keeps_value => return Some(a.clone()),
                    _ => {}
                }
                values.iter().all(|value| self.is_invariant(Some(value))).then_some(Meaning::Op(*op, *ty, values))?
            }
        };
        Some(Poly::atom(self.atom(meaning)))
    }

    fn load(&mut self, ty: Type, place: &Place) -> Option<Poly> {
        if let Place::Var(var) = *place {
            if let Some(known) = self.known.get(&var) {
                return known.clone();
            }
            if self.cx.facts.is_fixed(var) && !self.own.contains(&var) {
                let value = self.definition(var).and_then(|value| self.of(value));
                let value = value.unwrap_or_else(|| Poly::atom(self.atom(Meaning::Fixed(var))));
                self.known.insert(var, Some(value.clone()));
                return Some(value);
            }
        }
        let path = self.path(place, Reach::Value(ty));
        let stays = path.values().all(|value| self.is_invariant(value))
            && path.root().is_none_or(|var| !self.own.contains(&var))
            && self.writes.iter().flatten().all(|written| written.meets(&path, self.cx.vars).is_none());
        stays.then(|| Poly::atom(self.atom(Meaning::Load(path))))
    }

    pub fn path(&mut self, place: &Place, reach: Reach) -> Path {
        let mut steps = Vec::new();
        let (base, offset) = self.follow(place, &mut steps);
        if reach == Reach::Onward {
            Path::blur(&mut steps);
        }
        steps.push(Step { offset, turn: Turn::End });
        Path { base, steps, reach }
    }

    /// Appends the steps to `place`, and gives their base and the offset that is left over.
    fn follow(&mut self, place: &Place, steps: &mut Vec<Step>) -> (Base, u64) {
        let (parent, turn) = match place {
            Place::Var(var) => match self.cx.facts.bound.get(var) {
                Some(named) => {
                    // The subscripts were evaluated when it was bound, and mean nothing now.
                    let writes = self.writes.take();
                    let (base, offset) = self.follow(named, steps);
                    self.writes = writes;
                    steps.push(Step { offset, turn: Turn::Named(Some(*var).filter(|var| !self.own.contains(var))) });
                    return (base, 0);
                }
                None => return (Base::Var(*var), 0),
            },
            Place::Deref(address) if let Expr::Symbol(symbol) = &**address => return (Base::Global(symbol.clone()), 0),
            Place::Pointee(address) | Place::Deref(address) => {
                let address = self.of(address).filter(|address| self.is_invariant(Some(address)));
                let base = if matches!(place, Place::Pointee(_)) { Base::Pointee } else { Base::Anywhere };
                return (base(address), 0);
            }
            Place::Field(parent, offset) => {
                let (base, before) = self.follow(parent, steps);
                return (base, before.wrapping_add(*offset));
            }
            Place::Owned(parent) => (parent, Turn::Owned),
            Place::Element(parent, subscripts) => {
                let subscripts = subscripts.iter().map(|subscript| {
                    let distance = self.of(&subscript.index).zip(self.of(&subscript.lower)).map(|(a, b)| a - b);
                    (distance, self.of(&subscript.stride).filter(|stride| self.is_invariant(Some(stride))))
                });
                (parent, Turn::Element(subscripts.collect()))
            }
        };
        let (base, offset) = self.follow(parent, steps);
        // An array that starts at an element of another may run on past it.
        if matches!((&**parent, &turn), (Place::Element(..), Turn::Element(_))) {
            Path::blur(steps);
        }
        steps.push(Step { offset, turn });
        (base, 0)
    }
}
