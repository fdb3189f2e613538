//! Modules, and the symbols that they give the linker.

use std::collections::{BTreeMap, BTreeSet};

use oxfort_source::Span;
use smol_str::SmolStr;

use crate::{
    Block, Content, Expr, Function, Global, Label, Piece, Place, Space, Storage, Type, Var, VarId, VarType, Variables,
    acc,
};

/// A name that the linker sees.
pub type Symbol = SmolStr;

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

/// A position in the source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    pub file: SmolStr,
    pub line: u32,
    pub column: u32,
    /// For diagnostics that quote the source. The text form does not keep it.
    pub span: Span,
}

impl Linkage {
    /// Whether no other object can name the symbol.
    pub fn is_private(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Startup | Linkage::Stretch)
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
        oxfort_source::activity::in_file();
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
