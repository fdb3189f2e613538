//! A record through which one function hands variables to another: a host's frame, or a kernel's arguments.

use oxfort_ir::visit::each_stmt;
use oxfort_ir::{Alias, Block, Expr, Module, Place, Stmt, Storage, Type, Var, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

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
        let offset = self.size.next_multiple_of(ty.align());
        self.size = offset + ty.size();
        Slot { offset, ty }
    }

    /// A variable to hold the frame, still to be declared.
    pub fn storage(&self, module: &mut Module) -> VarId {
        module.bytes(self.size, 16)
    }
}

impl Slot {
    pub fn store(self, frame: VarId, value: Expr) -> Stmt {
        Stmt::Store(Place::Var(frame).field(self.offset), value)
    }

    pub fn load(self, frame: VarId) -> Expr {
        Place::Var(frame).field(self.offset).load(self.ty)
    }
}

/// The variables of `body` that share storage with another because it is bound to a part of them, and those others.
/// Once they have gone through a frame that tie is lost, so only their alias class can tell of it.
pub fn tied(body: &[Stmt], handed: &FxHashSet<VarId>) -> FxHashSet<VarId> {
    let mut storage = FxHashMap::<VarId, Option<VarId>>::default();
    each_stmt(body, &mut |stmt| {
        if let Stmt::Bind(var, Expr::Address(place)) = stmt {
            let root = place.root().and_then(|root| storage.get(&root).copied().unwrap_or(Some(root)));
            storage.insert(*var, root);
        }
    });
    storage.retain(|var, _| handed.contains(var));
    storage.into_iter().flat_map(|(var, root)| [Some(var), root]).flatten().collect()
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
    let var = module.vars.push(Var::new(&module.vars[original].name, module.vars[original].ty, Storage::Automatic));
    out.push(Stmt::Let(var, value));
    var
}
