//! The state of one file's analysis.

use cranelift_entity::SecondaryMap;
use oxfort_source::{Diagnostics, Name, Span};
use oxfort_syntax::ast;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use crate::intrinsics::{self, Intrinsic};
use crate::modules::Modules;
use crate::tree::{Mention, Named, Program, Reference, Scope, ScopeId, ScopeKind, Symbol, SymbolId, SymbolKind, Type};
use crate::{Error, ModuleSource, Options, Result, decl, expr, names, stmt, storage, unit};

pub struct Cx<'a> {
    pub program: Program,
    pub options: &'a Options,
    pub diagnostics: Diagnostics,
    /// Where names are looked up.
    pub scope: ScopeId,
    pub flow: stmt::Flow,
    pub exprs: expr::State,
    /// The external subprograms and entries that the file defines, by link name.
    pub externals: FxHashMap<String, SymbolId>,
    pub tables: SecondaryMap<ScopeId, names::Table<'a>>,
    pub drafts: decl::Drafts<'a>,
    /// What initialisation and DATA have given each variable, until its scope ends.
    pub images: FxHashMap<SymbolId, storage::Image>,
    pub modules: Modules<'a>,
    pub globals: unit::Globals,
    /// The symbols of the intrinsics that are used without a declaration.
    pub intrinsic_symbols: FxHashMap<Intrinsic, SymbolId>,
    /// Keeps the specification parts of BLOCK constructs for as long as drafts may refer to them.
    pub block_decls: &'a Arena<Vec<ast::Decl>>,
}

impl<'a> Cx<'a> {
    pub fn new(options: &'a Options, source: &'a mut dyn ModuleSource, block_decls: &'a Arena<Vec<ast::Decl>>) -> Self {
        let mut program = Program::default();
        let scope = program.scopes.push(Scope::new(ScopeKind::Global, Name::default(), None));
        Cx {
            program,
            options,
            diagnostics: Diagnostics::new(),
            scope,
            flow: Default::default(),
            exprs: Default::default(),
            externals: Default::default(),
            tables: Default::default(),
            drafts: Default::default(),
            images: Default::default(),
            modules: Modules::new(source),
            globals: Default::default(),
            intrinsic_symbols: Default::default(),
            block_decls,
        }
    }

    /// Records an error, so that analysis can go on.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(Error::New(diagnostic)) => self.diagnostics.push(*diagnostic),
            Err(Error::Reported) => debug_assert!(self.diagnostics.has_errors()),
        }
        None
    }

    /// Runs `work`, and records its error.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = work(self);
        self.report(result)
    }

    /// Notes what the name at a place stands for, if that was asked for.
    #[inline]
    pub fn mention(&mut self, named: Named, mention: Mention, span: Span) {
        if self.options.references {
            self.program.references.push(Reference { named, mention, span });
        }
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.warning(span, message);
    }

    pub fn default_integer(&self) -> Type {
        Type::Integer(self.options.kinds.integer)
    }

    pub fn default_real(&self) -> Type {
        Type::Real(self.options.kinds.real)
    }

    pub fn default_logical(&self) -> Type {
        Type::Logical(self.options.kinds.integer)
    }

    pub fn intrinsics(&self) -> intrinsics::Context<'_> {
        intrinsics::Context { program: &self.program, kinds: self.options.kinds }
    }

    pub fn add_symbol(&mut self, name: Name, span: Span, scope: ScopeId, kind: SymbolKind) -> SymbolId {
        self.program.symbols.push(Symbol { name, span, scope, kind })
    }

    pub fn add_scope(&mut self, kind: ScopeKind, name: Name, parent: Option<ScopeId>) -> ScopeId {
        self.program.scopes.push(Scope::new(kind, name, parent))
    }

    /// Runs `work` with names looked up from `scope`.
    pub fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// The current scope's names.
    pub fn table(&mut self) -> &mut names::Table<'a> {
        &mut self.tables[self.scope]
    }

    pub fn scope_kind(&self) -> ScopeKind {
        self.program[self.scope].kind
    }

    /// Whether the current scope is `scope` or lies within it, as a submodule does in its ancestors.
    pub fn is_within(&self, scope: ScopeId) -> bool {
        self.program.enclosing(self.scope).any(|outer| outer == scope)
    }

    /// Whether something that may be private to a module is accessible here.
    pub fn may_see(&self, private_to: Option<ScopeId>) -> bool {
        private_to.is_none_or(|scope| self.is_within(scope))
    }

    /// The program unit, subprogram or interface body that is being analysed.
    pub fn unit(&self) -> ScopeId {
        self.program.unit_of(self.scope)
    }

    /// The procedure that the current subprogram or interface body is of.
    pub fn procedure(&self) -> Option<SymbolId> {
        self.tables[self.unit()].procedure
    }

    pub fn entries(&self) -> &[SymbolId] {
        &self.tables[self.unit()].entries
    }

    pub fn is_simple(&self) -> bool {
        self.procedure()
            .and_then(|symbol| self.program[symbol].interface())
            .is_some_and(|id| self.program[id].is_simple)
    }

    pub fn is_pure(&self) -> bool {
        self.tables[self.unit()].is_pure
    }
}
