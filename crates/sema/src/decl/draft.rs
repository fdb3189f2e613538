//! Declarations that have been collected, and wait to be resolved.

use cranelift_entity::SecondaryMap;
use oxfort_syntax::ast::{self, AttrKind, Ident};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Given;
use crate::Result;
use crate::tree::{BlockId, DerivedId, Intent, InterfaceId, ScopeId, SymbolId};

#[derive(Default)]
pub struct Drafts<'a> {
    pub facts: SecondaryMap<SymbolId, Facts>,
    /// The symbol of each type that the file defines.
    pub type_symbols: FxHashMap<DerivedId, SymbolId>,
    /// The instances of parameterised types by link name; `None` for one that is in error.
    pub(super) instances: FxHashMap<String, Option<DerivedId>>,
    /// Those that have no layout yet.
    pub(super) open_instances: Vec<DerivedId>,
    /// Those whose procedures are still to be looked at.
    pub(super) unsettled_instances: Vec<DerivedId>,
    pub(super) pending: FxHashMap<SymbolId, Draft<'a>>,
    /// The interfaces whose dummies and result may be still to resolve.
    pub(super) incomplete: FxHashSet<InterfaceId>,
    completed_types: FxHashSet<DerivedId>,
    /// Counts declarations as they are collected.
    pub(super) count: u32,
    /// The scope and the position of the declaration that is being resolved.
    pub(super) current: Option<(ScopeId, u32)>,
}

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub state: State,
    /// Set once it is resolved.
    pub given: Given,
    /// The count of the last declaration that gave it a type, a shape or a value.
    pub position: u32,
    /// A scalar with no attributes that is not used as a variable yet, so that it may turn out to be a procedure.
    pub is_undecided: bool,
    /// Something other than its declaration has named it.
    pub is_used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    Pending,
    Resolving,
    /// Its type and rank are known, so that its own declaration may inquire about them.
    Staged,
    /// The dummies of the interfaces that it names may be still to resolve.
    Resolved,
    #[default]
    Complete,
    /// It has no type, which is an error unless it turns out to be a subroutine.
    Untyped,
    Failed,
}

pub(super) enum Draft<'a> {
    Entity(Entity<'a>),
    Type(&'a ast::DerivedType),
    /// The specifics, each with whether it must be a module procedure.
    Generic(Vec<(&'a Ident, bool)>),
    Namelist(Vec<&'a Ident>),
    Enumerator {
        previous: Option<SymbolId>,
        value: Option<&'a ast::Expr>,
    },
}

/// A variable, named constant, procedure or component, as all its declarations together describe it.
#[derive(Clone, Default)]
pub(super) struct Entity<'a> {
    pub given: Given,
    pub ty: Option<&'a ast::TypeSpec>,
    pub length: Option<&'a ast::ParamValue>,
    pub shape: Option<&'a ast::ArraySpec>,
    pub rank: Option<&'a ast::Expr>,
    pub coshape: Option<&'a ast::ArraySpec>,
    pub init: Option<Initial<'a>>,
    pub intent: Option<Intent>,
    pub bind: Option<&'a ast::Bind>,
    pub interface: Option<InterfaceSource<'a>>,
    pub common: Option<BlockId>,
    pub cray_pointer: Option<SymbolId>,
}

#[derive(Clone, Copy)]
pub(super) enum Initial<'a> {
    Value(&'a ast::Expr),
    Target(&'a ast::Expr),
}

#[derive(Clone, Copy)]
pub(super) enum InterfaceSource<'a> {
    Named(&'a Ident),
    /// A subprogram, an ENTRY statement or an interface body, with its scope.
    Own(InterfaceId, ScopeId),
}

impl<'a> Entity<'a> {
    pub fn has(&self, any: Given) -> bool {
        self.given.intersects(any)
    }

    /// Adds an attribute that [`Given::of`] knows.
    pub fn add_attr(&mut self, attr: &'a ast::Attr, ident: &Ident) -> Result {
        let Some(flag) = Given::of(&attr.kind) else { fail!(attr.span, "this attribute is not allowed here") };
        self.given.add(flag, ident)?;
        match &attr.kind {
            AttrKind::Bind(bind) => self.bind = Some(bind),
            AttrKind::Codimension(coshape) => self.coshape = Some(coshape),
            AttrKind::Dimension(shape) => self.shape = Some(shape),
            AttrKind::Rank(rank) => self.rank = Some(rank),
            AttrKind::Intent(ast::Intent::In) => self.intent = Some(Intent::In),
            AttrKind::Intent(ast::Intent::Out) => self.intent = Some(Intent::Out),
            AttrKind::Intent(ast::Intent::InOut) => self.intent = Some(Intent::InOut),
            _ => {}
        }
        Ok(())
    }

    /// Adds what one statement says of one name: the attributes that pass `wanted`, then what follows the name.
    pub fn add_declaration(
        &mut self,
        attrs: &'a [ast::Attr],
        wanted: impl Fn(&AttrKind) -> bool,
        source: &'a ast::Entity,
    ) -> Result {
        let ident = &source.name;
        for attr in attrs.iter().filter(|attr| wanted(&attr.kind)) {
            match attr.kind {
                AttrKind::Dimension(_) | AttrKind::Rank(_) if source.shape.is_some() => {}
                AttrKind::Codimension(_) if source.coshape.is_some() => {}
                _ => self.add_attr(attr, ident)?,
            }
        }
        if let Some(shape) = &source.shape {
            self.given.add(Given::DIMENSION, ident)?;
            self.shape = Some(shape);
        }
        if let Some(coshape) = &source.coshape {
            self.given.add(Given::CODIMENSION, ident)?;
            self.coshape = Some(coshape);
        }
        self.length = source.length.as_deref().or(self.length);
        match source.init.as_deref() {
            None => Ok(()),
            Some(ast::Init::Data(_)) => self.given.add(Given::DATA, ident),
            Some(ast::Init::Value(value)) => self.add_init(Initial::Value(value), ident),
            Some(ast::Init::Target(target)) => self.add_init(Initial::Target(target), ident),
        }
    }

    pub fn add_init(&mut self, init: Initial<'a>, ident: &Ident) -> Result {
        self.init = Some(init);
        self.given.add(Given::INIT, ident)
    }

    pub fn add_type(&mut self, ty: &'a ast::TypeSpec, ident: &Ident) -> Result {
        self.ty = Some(ty);
        self.given.add(Given::TYPE, ident)
    }

    /// Adds what is between the parentheses of a PROCEDURE statement.
    pub fn add_interface(&mut self, interface: &'a ast::ProcedureInterface, ident: &Ident) -> Result {
        self.given.add(Given::PROCEDURE, ident)?;
        match interface {
            ast::ProcedureInterface::None => {}
            ast::ProcedureInterface::Name(name) => self.interface = Some(InterfaceSource::Named(name)),
            ast::ProcedureInterface::Type(ty) => self.ty = Some(ty),
        }
        Ok(())
    }
}

impl<'a> Drafts<'a> {
    /// Whether the caller must complete the interfaces of a type's procedures. Once is enough outside declarations.
    pub fn may_lack_interfaces(&mut self, id: DerivedId) -> bool {
        !self.incomplete.is_empty() && (self.current.is_some() || self.completed_types.insert(id))
    }

    pub(super) fn add(&mut self, symbol: SymbolId, draft: Draft<'a>) {
        self.facts[symbol].state = State::Pending;
        self.place(symbol);
        self.pending.insert(symbol, draft);
    }

    /// Notes that the declaration being collected is the latest that the symbol depends on.
    pub(super) fn place(&mut self, symbol: SymbolId) {
        self.count += 1;
        let position = &mut self.facts[symbol].position;
        *position = self.count.max(*position);
    }

    pub(super) fn entity(&mut self, symbol: SymbolId) -> Option<&mut Entity<'a>> {
        match self.pending.get_mut(&symbol)? {
            Draft::Entity(entity) => Some(entity),
            _ => None,
        }
    }

    /// Whether a type that is still to be resolved lists parameters.
    pub(super) fn has_parameters(&self, symbol: SymbolId) -> bool {
        matches!(self.pending.get(&symbol), Some(Draft::Type(source)) if !source.params.is_empty())
    }

    pub fn has_failed(&self, symbol: SymbolId) -> bool {
        matches!(self.facts[symbol].state, State::Failed | State::Untyped)
    }
}
