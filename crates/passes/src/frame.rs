//! A record through which one function hands variables to another: a host's frame, or a kernel's arguments.

use oxfort_ir::visit::each_stmt;
use oxfort_ir::{Alias, Block, Expr, Module, Place, Stmt, Storage, Type, Var, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

const ALIGN: u64 = 16;

#[derive(Default)]
pub struct Frame {
    size: u64,
}

/// Where a frame holds one value.
#[derive(Clone, Copy)]
pub struct Slot {
    offset: u64,
    ty: Type,
}

impl Frame {
    pub fn add(&mut self, ty: Type) -> Slot {
        Slot { offset: self.add_bytes(ty.size(), ty.align()), ty }
    }

    /// Gives the offset.
    pub fn add_bytes(&mut self, size: u64, align: u64) -> u64 {
        let offset = self.size.next_multiple_of(align.min(ALIGN));
        self.size = offset + size;
        offset
    }

    /// The bytes from one frame to the next in an array of them.
    pub fn size(&self) -> u64 {
        self.size.next_multiple_of(ALIGN)
    }

    /// A variable to hold the frame, still to be declared.
    pub fn storage(&self, module: &mut Module) -> VarId {
        module.bytes(self.size(), ALIGN)
    }
}

impl Slot {
    pub fn store(self, frame: impl Into<Place>, value: Expr) -> Stmt {
        Stmt::Store(frame.into().field(self.offset), value)
    }

    pub fn load(self, frame: impl Into<Place>) -> Expr {
        frame.into().field(self.offset).load(self.ty)
    }
}

/// For each variable that is bound to a place: the variable that holds that place, or `None` for a pointer's target.
pub struct Ties(FxHashMap<VarId, Option<VarId>>);

impl Ties {
    pub fn of<'a>(bodies: impl IntoIterator<Item = &'a Block>) -> Ties {
        let mut ties = Ties(FxHashMap::default());
        for body in bodies {
            each_stmt(body, &mut |stmt| {
                if let Stmt::Bind(var, Expr::Address(place)) = stmt {
                    ties.0.insert(*var, place.root().and_then(|root| ties.holder(root)));
                }
            });
        }
        ties
    }

    fn holder(&self, var: VarId) -> Option<VarId> {
        self.0.get(&var).copied().unwrap_or(Some(var))
    }

    /// Both ends of each tie.
    pub fn all(&self) -> impl Iterator<Item = VarId> {
        self.0.iter().flat_map(|(var, holder)| [Some(*var), *holder]).flatten()
    }

    /// Those of `handed` that may share storage. A frame loses their ties, so their alias class must tell of it.
    pub fn among(&self, handed: impl Iterator<Item = VarId> + Clone) -> FxHashSet<VarId> {
        let mut names = FxHashMap::<Option<VarId>, usize>::default();
        handed.clone().for_each(|var| *names.entry(self.holder(var)).or_default() += 1);
        handed.filter(|&var| self.holder(var).is_none() || names[&self.holder(var)] > 1).collect()
    }
}

/// Declares the receiving function's name for `original`, whose address it has.
pub fn receive_address(module: &mut Module, original: VarId, address: Expr, is_tied: bool, out: &mut Block) -> VarId {
    let mut var = Var { storage: Storage::Reference, ..module.vars[original].clone() };
    if is_tied {
        var.alias = var.alias.max(Alias::Shared);
    }
    let var = module.vars.push(var);
    out.push(Stmt::Bind(var, address));
    var
}

/// Declares the receiving function's name for the scalar `original`, whose value it has and does not change.
pub fn receive_value(module: &mut Module, original: VarId, value: Expr, out: &mut Block) -> VarId {
    let Var { ref name, ty, description, .. } = module.vars[original];
    let var = module.vars.push(Var { description, ..Var::new(name, ty, Storage::Automatic) });
    out.push(Stmt::Let(var, value));
    var
}
