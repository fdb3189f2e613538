//! Where a region's variables are on the device.

use oxfort_ir::acc::{DataClause, DataItem};
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Expr, Op, Place, Type, VarId};
use oxfort_passes::analysis::scalars::VarSet;
use rustc_hash::FxHashMap;

use super::data::whole;

#[derive(Default)]
pub struct Mapping {
    /// The `I32` queue that the region's work goes to.
    pub queue: Option<Expr>,
    /// How far each variable's storage on the device is from the host's.
    pub storage: FxHashMap<VarId, Expr>,
    /// The scalars among those that may not be on the device at all. Their distance is then 0.
    pub optional: VarSet,
    /// Only the device has their values. For other data, the host's values will do to choose a number of gangs.
    pub unknown: VarSet,
    /// For a descriptor or a pointer: the offset of each address in it, and how far its data is on the device.
    pub pointers: FxHashMap<VarId, Vec<(u64, Expr)>>,
}

/// The variable that a place lies directly in, and the offset there, if no subscript is on the way.
pub fn within(place: &Place) -> Option<(VarId, u64)> {
    match place {
        Place::Var(var) => Some((*var, 0)),
        Place::Field(whole, offset) => within(whole).map(|(var, start)| (var, start + offset)),
        _ => None,
    }
}

/// Moves an address, and leaves a null one null as long as `distance` is 0.
pub fn moved(address: Expr, distance: Expr) -> Expr {
    if distance.as_int() == Some(0) {
        return address;
    }
    address.convert(Type::I64).binary(Op::WrappingAdd, distance).convert(Type::Ptr)
}

impl Mapping {
    pub fn new(items: &[DataItem], distances: Vec<Expr>, queue: Expr) -> Mapping {
        Mapping { queue: Some(queue), ..Mapping::of(items, distances) }
    }

    /// Before the data is mapped: enough to tell what will be.
    pub fn planned(items: &[DataItem]) -> Mapping {
        Mapping::of(items, vec![Expr::i64(0); items.len()])
    }

    fn of(items: &[DataItem], distances: Vec<Expr>) -> Mapping {
        use DataClause::{Attach, Detach, NoCreate, UpdateDevice, UpdateSelf};
        let mut mapping = Mapping::default();
        // Of several items in one variable, some may be empty, and have no distance.
        let merge =
            |known: &mut Expr, new: Expr| *known = known.clone().equals(Expr::i64(0)).select(new, known.clone());
        let counted = items
            .iter()
            .zip(distances)
            .filter(|(it, _)| !matches!(it.clause, Attach | Detach | UpdateDevice | UpdateSelf));
        for (item, distance) in counted {
            let holder = match whole(&item.place) {
                Place::Var(var) => {
                    mapping.optional.extend((item.clause == NoCreate).then_some(*var));
                    merge(mapping.storage.entry(*var).or_insert(Expr::i64(0)), distance);
                    continue;
                }
                Place::Owned(holder) => within(holder),
                Place::Pointee(address) | Place::Deref(address) if let Expr::Load(_, holder) = &**address => {
                    within(holder)
                }
                _ => None,
            };
            let Some((var, offset)) = holder else { continue };
            let pointers = mapping.pointers.entry(var).or_default();
            match pointers.iter_mut().find(|(known, _)| *known == offset) {
                Some((_, known)) => merge(known, distance),
                None => pointers.push((offset, distance)),
            }
        }
        mapping
    }

    pub fn queue(&self) -> Expr {
        self.queue.clone().expect("the data has been mapped")
    }

    /// Whether the host gets the value that the device would. For the sake of loop bounds, it is taken to know an integer
    /// that no clause names. Its own addresses of mapped data serve only for comparisons.
    pub fn is_known_to_host(&self, expr: &Expr) -> bool {
        let is_moved = |it: &Expr| matches!(it, Expr::Load(Type::Ptr, place) if within(place).is_some_and(|(var, _)| self.pointers.contains_key(&var)));
        let (mut is_known, mut addresses, mut compared) = (true, 0, 0);
        let mut check = Exprs(|part: &Expr| match part {
            Expr::Load(ty, place) => {
                let is_here =
                    |var| !self.storage.contains_key(&var) || (self.optional.contains(&var) && ty.is_integer());
                is_known &= within(place).is_some_and(|(var, _)| is_here(var));
                addresses += usize::from(is_moved(part));
            }
            Expr::Op(Op::Eq | Op::Ne, _, operands) => compared += operands.iter().filter(|it| is_moved(it)).count(),
            Expr::Address(_) | Expr::Symbol(_) => is_known = false,
            _ => {}
        });
        check.expr(expr);
        is_known && addresses == compared
    }
}
