//! What storage a place lies in, and which such storage can overlap.

use oxfort_ir::visit::{self, Exprs, Visit};
use oxfort_ir::{Alias, Expr, Function, Module, Place, Stmt, Storage, Type, Var, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A variable, one of the allocatables in it, or something that only an address leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// For each allocatable on the way, the offset of its address in the first element of what holds it.
    Variable(VarId, Vec<u64>),
    Pointee,
    Unknown,
}

/// Accesses of one class overlap the same others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub origin: Origin,
    content: Content,
}

/// A pointer may lead to both an array and its descriptor, but never to the same bytes of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Content {
    /// An address, or a word that may be part of a descriptor.
    Word,
    /// A number that cannot be.
    Number,
    Any,
}

pub struct Origins<'a> {
    pub module: &'a Module,
    /// The reference variables that are other names for places.
    renamed: FxHashMap<VarId, &'a Place>,
    /// The variables whose address is taken.
    addressed: FxHashSet<VarId>,
}

impl<'a> Origins<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Origins<'a> {
        let (mut renamed, mut addressed) = (FxHashMap::default(), FxHashSet::default());
        visit::each_stmt(&function.body, &mut |stmt| {
            // A variable that is bound to a part of itself is malformed, and must not send the queries in circles.
            if let Stmt::Bind(var, Expr::Address(place)) = stmt
                && resolve(&renamed, place) != Some(*var)
            {
                renamed.insert(*var, &**place);
            }
        });
        Exprs(|expr: &Expr| {
            if let Expr::Address(place) = expr {
                addressed.extend(place.root());
            }
        })
        .function(function);
        Origins { module, renamed, addressed }
    }

    /// The variable that a place is part of or is owned by, under whatever name.
    pub fn root(&self, place: &Place) -> Option<VarId> {
        resolve(&self.renamed, place)
    }

    pub fn is_addressed(&self, var: VarId) -> bool {
        self.addressed.contains(&var)
    }

    /// Whether the place is a scalar that LLVM will take out of memory.
    pub fn is_register(&self, place: &Place) -> bool {
        let is_local = |var: &Var| var.storage == Storage::Automatic && var.scalar().is_some();
        matches!(*place, Place::Var(var) if is_local(&self.module.vars[var]) && !self.is_addressed(var))
    }

    pub fn of(&self, place: &Place) -> Origin {
        self.locate(place).0
    }

    /// The origin, and the offset in it if all subscripts were at their lower bounds.
    fn locate(&self, place: &Place) -> (Origin, u64) {
        match place {
            Place::Var(var) if let Some(place) = self.renamed.get(var) => self.locate(place),
            Place::Var(var) if self.module.vars[*var].alias >= Alias::Shared => (Origin::Unknown, 0),
            Place::Var(var) => (Origin::Variable(*var, Vec::new()), 0),
            Place::Field(base, offset) => {
                let (origin, start) = self.locate(base);
                (origin, start.wrapping_add(*offset))
            }
            Place::Element(base, _) => self.locate(base),
            Place::Owned(holder) => {
                let (mut origin, offset) = self.locate(holder);
                if let Origin::Variable(_, path) = &mut origin {
                    path.push(offset);
                }
                (origin, 0)
            }
            Place::Pointee(_) => (Origin::Pointee, 0),
            Place::Deref(_) => (Origin::Unknown, 0),
        }
    }

    pub fn class(&self, place: &Place, ty: Option<Type>) -> Class {
        let content = match (ty, place) {
            (Some(Type::Ptr), _) | (Some(Type::I64), Place::Field(..)) => Content::Word,
            (Some(ty), _) if ty.is_floating() || ty == Type::I32 => Content::Number,
            _ => Content::Any,
        };
        Class { origin: self.of(place), content }
    }

    pub fn classes_overlap(&self, a: &Class, b: &Class) -> bool {
        let differ =
            matches!((a.content, b.content), (Content::Word, Content::Number) | (Content::Number, Content::Word));
        // Within one variable, or by storage association, the same bytes may be read as another type.
        let may_pun = |a: &Origin, b: &Origin| *a == Origin::Unknown || (a == b && *a != Origin::Pointee);
        self.overlap(&a.origin, &b.origin)
            && (!differ || may_pun(&a.origin, &b.origin) || may_pun(&b.origin, &a.origin))
    }

    pub fn overlap(&self, a: &Origin, b: &Origin) -> bool {
        let is_target = |var: &VarId| self.module.vars[*var].alias != Alias::Distinct;
        match (a, b) {
            (Origin::Unknown, _) | (_, Origin::Unknown) | (Origin::Pointee, Origin::Pointee) => true,
            (Origin::Variable(var, _), Origin::Pointee) | (Origin::Pointee, Origin::Variable(var, _)) => is_target(var),
            (Origin::Variable(a, first), Origin::Variable(b, second)) if a == b => first == second,
            (Origin::Variable(a, _), Origin::Variable(b, _)) => {
                let vars = [a, b].map(|var| &self.module.vars[*var]);
                let is_dummy = vars.iter().any(|var| var.storage == Storage::Reference);
                (is_target(a) && is_target(b) && is_dummy) || share_storage(vars[0], vars[1])
            }
        }
    }
}

fn resolve(renamed: &FxHashMap<VarId, &Place>, place: &Place) -> Option<VarId> {
    let var = place.root()?;
    renamed.get(&var).map_or(Some(var), |place| resolve(renamed, place))
}

/// Two declarations of one COMMON block give the same bytes two names.
fn share_storage(a: &Var, b: &Var) -> bool {
    let (Storage::Static(first, a_start), Storage::Static(second, b_start)) = (&a.storage, &b.storage) else {
        return false;
    };
    let end = |var: &Var, start: &u64| var.layout().map_or(u64::MAX, |(size, _)| start.saturating_add(size));
    first == second && *a_start < end(b, b_start) && *b_start < end(a, a_start)
}
