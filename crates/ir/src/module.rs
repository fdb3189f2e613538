//! Modules, and the variables, globals and functions in them.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::{PrimaryMap, entity_impl};
use oxfort_source::Span;
use smol_str::SmolStr;

use crate::{Block, Expr, Label, Place, Record, Returned, Type, acc};

/// A name that the linker sees.
pub type Symbol = SmolStr;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(u32);
entity_impl!(VarId, "%");

pub type Variables = PrimaryMap<VarId, Var>;

/// One source file's worth of code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub stage: Stage,
    pub vars: Variables,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// The level of each `routine` that the module calls.
    pub routines: BTreeMap<Symbol, acc::Level>,
    /// What device code calls in place of each routine that has a `bind` clause.
    pub bound: BTreeMap<Symbol, Symbol>,
    /// The globals, here or elsewhere, that a `declare` directive gives a copy on the device.
    pub resident: BTreeSet<Symbol>,
    pub descriptions: crate::debug::Descriptions,
    /// Labels below this number are taken.
    pub labels: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// What lowering makes: array assignments, temporaries, scopes and OpenACC constructs are nodes.
    #[default]
    High,
    /// Array assignments are loops. OpenACC constructs, temporaries and scopes remain.
    Scalar,
    /// Kernels are functions, and only what the code generator knows remains.
    Outlined,
}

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

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub symbol: Symbol,
    pub linkage: Linkage,
    pub space: Space,
    pub constant: bool,
    pub size: u64,
    pub align: u64,
    /// In rising order of offset, without overlap. The rest is zero.
    pub pieces: Vec<Piece>,
}

/// The memory that a global is in. Only `offload` puts any outside the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Host,
    Device,
    /// Each block of a GPU's threads has a copy, with no initial value.
    Block,
}

/// What runs a function. Only `offload` makes any for a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
    /// A device function that the host launches, with at most this many threads in a block.
    Kernel(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub offset: u64,
    /// How many times the content stands there in a row.
    pub repeat: u64,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Bytes(Box<[u8]>),
    /// The address of a global or a function, plus an offset.
    Address(Symbol, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Public,
    Private,
    /// Several objects may hold the same definition, and the linker keeps one.
    Merged,
    /// A COMMON block without initial values: the largest wins.
    Common,
    /// A private function that runs when its object is loaded.
    Startup,
    /// A private function that was cut out of a long one, and is never inlined.
    Stretch,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub symbol: Symbol,
    pub linkage: Linkage,
    pub side: Side,
    /// The host of an internal procedure, whose variables it may name. Its address may be taken only in the host
    /// and the host's internal procedures. Not in the outlined stage.
    pub host: Option<Symbol>,
    /// Set for code that runs in compute regions.
    pub routine: Option<acc::Level>,
    pub params: Vec<Param>,
    pub result: Returned,
    pub body: Block,
}

/// A parameter declares its variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Param {
    /// An automatic scalar that starts with the argument's value.
    Value(VarId),
    /// A reference variable, bound to the address that is passed, which may be null.
    Reference(VarId),
    /// An automatic variable that starts as a copy of a structure.
    Record(Record, VarId),
    /// An automatic `Ptr` that receives [`crate::Arg::Chain`].
    Chain(VarId),
}

/// A position in the source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    pub file: SmolStr,
    pub line: u32,
    pub column: u32,
    /// For diagnostics that quote the source. The text form does not keep it.
    pub span: Span,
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

impl Linkage {
    /// Whether no other object can name the symbol.
    pub fn is_private(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Startup | Linkage::Stretch)
    }
}

impl Content {
    pub fn size(&self) -> u64 {
        match self {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Address(..) => Type::Ptr.size(),
        }
    }
}

impl Function {
    pub fn new(symbol: Symbol, linkage: Linkage, params: Vec<Param>, result: Returned, body: Block) -> Function {
        Function { symbol, linkage, side: Side::Host, host: None, routine: None, params, result, body }
    }
}

impl Param {
    pub fn var_mut(&mut self) -> &mut VarId {
        match self {
            Param::Value(var) | Param::Reference(var) | Param::Record(_, var) | Param::Chain(var) => var,
        }
    }

    pub fn var(&self) -> VarId {
        match self {
            Param::Value(var) | Param::Reference(var) | Param::Record(_, var) | Param::Chain(var) => *var,
        }
    }
}

impl Module {
    /// A new automatic scalar of the compiler's own, still to be declared.
    pub fn scalar(&mut self, ty: Type) -> VarId {
        self.vars.push(Var::new("", VarType::Scalar(ty), Storage::Automatic))
    }

    /// A new reference variable of the compiler's own, still to be declared.
    pub fn reference(&mut self) -> VarId {
        self.vars.push(Var::new("", VarType::Unsized, Storage::Reference))
    }

    /// New automatic storage of the compiler's own, still to be declared.
    pub fn bytes(&mut self, size: u64, align: u64) -> VarId {
        self.vars.push(Var::new("", VarType::Bytes { size, align }, Storage::Automatic))
    }

    /// Lets `change` work on each function's body with the rest of the module at hand. Functions that it adds are
    /// left out.
    pub fn change_bodies(&mut self, mut change: impl FnMut(&mut Module, usize, Block) -> Block) {
        for position in 0..self.functions.len() {
            oxfort_source::activity::in_procedure(&self.functions[position].symbol);
            let body = std::mem::take(&mut self.functions[position].body);
            self.functions[position].body = change(self, position, body);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// The value of a scalar variable.
    pub fn get(&self, var: VarId) -> Expr {
        Place::Var(var).load(self.vars[var].scalar().expect("only a scalar has a value"))
    }

    /// The address of a new constant that holds `bytes`.
    pub fn constant(&mut self, bytes: &[u8], align: u64) -> Expr {
        let symbol: Symbol = format!(".constant.{}", self.globals.len()).into();
        self.globals.push(Global {
            symbol: symbol.clone(),
            linkage: Linkage::Private,
            space: Space::Host,
            constant: true,
            size: bytes.len() as u64,
            align,
            pieces: vec![Piece { offset: 0, repeat: 1, content: Content::Bytes(bytes.into()) }],
        });
        Expr::Symbol(symbol)
    }
}

impl Function {
    /// The variables that the function owns: its parameters and what its body declares.
    pub fn declared(&self) -> Vec<VarId> {
        let mut vars: Vec<VarId> = self.params.iter().map(Param::var).collect();
        vars.extend(crate::declared_in(&self.body));
        vars
    }
}
