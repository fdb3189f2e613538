//! Places in a form that can be compared, and the rules of aliasing.

use oxfort_ir::{Alias, Storage, Symbol, Type, VarId, Variables};

use super::poly::Poly;

/// Some storage, and the way to it. A `None` stands for a value that the analysis cannot follow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub base: Base,
    pub steps: Vec<Step>,
    pub reach: Reach,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Var(VarId),
    Global(Symbol),
    /// A pointer's target, by its address.
    Pointee(Option<Poly>),
    Anywhere(Option<Poly>),
    /// Whatever a procedure can reach without its arguments.
    Outside,
}

/// A step further into an object, after so many bytes of components.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub offset: u64,
    pub turn: Turn,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Each subscript's distance from its lower bound, with its stride.
    Element(Vec<(Option<Poly>, Option<Poly>)>),
    Owned,
    /// The start of what a reference variable names; `None` if it may be bound anew.
    Named(Option<VarId>),
    /// The last step.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    Value(Type),
    Bytes(u64),
    /// Any of what follows the start, and the allocatables in that.
    Onward,
}

/// The subscripts that must be equal in pairs if two paths are to meet.
pub type Conditions<'a> = Vec<(&'a Poly, &'a Poly)>;

impl Path {
    pub fn whole(base: Base) -> Path {
        Path { base, steps: vec![Step { offset: 0, turn: Turn::End }], reach: Reach::Onward }
    }

    /// Forgets which element of the last array is meant, for an access that may run on into the others.
    pub fn blur(steps: &mut [Step]) {
        for step in steps.iter_mut().rev().take_while(|step| step.turn != Turn::Owned) {
            if let Turn::Element(subscripts) = &mut step.turn {
                subscripts.iter_mut().for_each(|subscript| subscript.0 = None);
            }
        }
    }

    pub fn root(&self) -> Option<VarId> {
        if let Base::Var(var) = self.base { Some(var) } else { None }
    }

    /// Every value that decides where it is.
    pub fn values(&self) -> impl Iterator<Item = Option<&Poly>> {
        let base = match &self.base {
            Base::Pointee(address) | Base::Anywhere(address) => Some(address.as_ref()),
            _ => None,
        };
        let steps = self.steps.iter().flat_map(|step| match &step.turn {
            Turn::Element(subscripts) => subscripts.iter().flat_map(|(a, b)| [a.as_ref(), b.as_ref()]).collect(),
            Turn::Named(None) => vec![None],
            _ => Vec::new(),
        });
        base.into_iter().chain(steps)
    }

    /// `None` if the two never overlap.
    pub fn meets<'a>(&'a self, other: &'a Path, vars: &Variables) -> Option<Conditions<'a>> {
        let is_known = !matches!(self.base, Base::Pointee(None) | Base::Anywhere(None) | Base::Outside);
        if self.base == other.base && is_known {
            let is_typed = self.root().is_none_or(|var| vars[var].alias < Alias::Shared);
            return self.meets_within(other, is_typed);
        }
        (self.may_alias(other, vars) || other.may_alias(self, vars)).then(Vec::new)
    }

    /// Whether this path, which has another base, may be a second name for `other`.
    fn may_alias(&self, other: &Path, vars: &Variables) -> bool {
        let same_type = match (self.reach, other.reach) {
            (Reach::Value(a), Reach::Value(b)) => a.part() == b.part(),
            _ => true,
        };
        let var = other.root().map(|var| &vars[var]);
        let alias = var.map_or(Alias::Target, |var| var.alias);
        let is_static = var.is_some_and(|var| matches!(var.storage, Storage::Static(..)));
        match &self.base {
            Base::Anywhere(_) => true,
            Base::Outside => alias > Alias::Distinct || is_static,
            Base::Global(symbol) => var.is_some_and(|var| matches!(&var.storage, Storage::Static(s, _) if s == symbol)),
            _ if matches!(other.base, Base::Global(_)) => false,
            Base::Pointee(_) => alias > Alias::Target || (alias == Alias::Target && same_type),
            Base::Var(own) => match (&vars[*own], var) {
                (own, Some(var))
                    if let (Storage::Static(a, x), Storage::Static(b, y)) = (&own.storage, &var.storage) =>
                {
                    a == b && x <= y && own.layout().is_none_or(|(size, _)| x + size > *y)
                }
                (own, _) if own.alias > Alias::Target => alias > Alias::Distinct,
                (own, _) => {
                    own.alias == Alias::Target
                        && own.storage == Storage::Reference
                        && alias == Alias::Target
                        && same_type
                }
            },
        }
    }

    /// Compares two paths with one base. In a `typed` object, arrays at different offsets are different components.
    fn meets_within<'a>(&'a self, other: &'a Path, typed: bool) -> Option<Conditions<'a>> {
        let mut conditions = Vec::new();
        for (position, (a, b)) in self.steps.iter().zip(&other.steps).enumerate() {
            match (&a.turn, &b.turn) {
                (Turn::Owned, Turn::Owned) | (Turn::Element(_), Turn::Element(_)) if a.offset != b.offset && typed => {
                    return None;
                }
                (Turn::Owned, Turn::Owned) if a.offset == b.offset => {}
                (Turn::Named(Some(x)), Turn::Named(Some(y))) if x == y => {}
                (Turn::Element(x), Turn::Element(y)) if a.offset == b.offset && same_strides(x, y) => {
                    conditions.extend(x.iter().zip(y).filter_map(|(x, y)| x.0.as_ref().zip(y.0.as_ref())));
                }
                _ => {
                    let apart = self.is_clear_of(other, position) || other.is_clear_of(self, position);
                    return (!apart).then_some(conditions);
                }
            }
        }
        Some(conditions)
    }

    /// Whether this path, from the step at which it parts from `other`, stays short of it.
    fn is_clear_of(&self, other: &Path, position: usize) -> bool {
        let size = match self.reach {
            Reach::Value(ty) => ty.size(),
            Reach::Bytes(bytes) => bytes,
            Reach::Onward => return false,
        };
        let depth = |path: &Path| path.steps[position..].iter().filter(|step| step.turn == Turn::Owned).count();
        let (own, next) = (&self.steps[position], &other.steps[position]);
        depth(self) < depth(other) || (own.turn == Turn::End && own.offset.saturating_add(size) <= next.offset)
    }
}

fn same_strides(a: &[(Option<Poly>, Option<Poly>)], b: &[(Option<Poly>, Option<Poly>)]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.1.is_some() && a.1 == b.1)
}
