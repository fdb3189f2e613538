//! Variables.

use cranelift_entity::{PrimaryMap, entity_impl};
use smol_str::SmolStr;

use crate::{Symbol, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(u32);
entity_impl!(VarId, "%");

pub type Variables = PrimaryMap<VarId, Var>;

#[derive(Clone, Debug, PartialEq)]
pub struct Var {
    /// The Fortran name, for messages; empty for the compiler's own variables.
    pub name: SmolStr,
    pub ty: VarType,
    pub storage: Storage,
    pub alias: Alias,
    /// An optional dummy argument, whose address may be null.
    pub optional: bool,
    /// For debuggers, the position of its type among [`Module::descriptions`].
    pub description: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarType {
    /// One value of intrinsic type, loaded and stored whole as `Place::Var`. These are OpenACC's scalars.
    Scalar(Type),
    /// An array, a string, a structure or a descriptor.
    Bytes { size: u64, align: u64 },
    /// The same, of a size that is not known now. Never automatic.
    Unsized,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// In the frame of the function that declares it.
    Automatic,
    /// At an offset in a global, which is external unless the module defines it.
    Static(Symbol, u64),
    /// At an address that `Bind`, `Temporary` or `Param::Reference` gives it.
    Reference,
}

/// Which other names may reach a variable, and the allocatables in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alias {
    /// None: an ordinary variable or dummy argument.
    Distinct,
    /// Pointers, and dummy arguments that are targets.
    Target,
    /// Any: EQUIVALENCE, Cray pointees, ASYNCHRONOUS.
    Shared,
    /// Any, and every access must happen as written.
    Volatile,
}

impl Var {
    pub fn new(name: &str, ty: VarType, storage: Storage) -> Var {
        Var { name: name.into(), ty, storage, alias: Alias::Distinct, optional: false, description: None }
    }

    /// The type, if this is a scalar.
    pub fn scalar(&self) -> Option<Type> {
        match self.ty {
            VarType::Scalar(ty) => Some(ty),
            _ => None,
        }
    }

    /// The size and the alignment, if they are known.
    pub fn layout(&self) -> Option<(u64, u64)> {
        match self.ty {
            VarType::Scalar(ty) => Some((ty.size(), ty.align())),
            VarType::Bytes { size, align } => Some((size, align)),
            VarType::Unsized => None,
        }
    }
}
