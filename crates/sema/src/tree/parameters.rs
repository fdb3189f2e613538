//! Parameterised derived types (7.5.3).
//!
//! A definition with parameters is a template, which no object has as its type. Each set of KIND values makes an
//! ordinary type of it, an instance. An instance holds its LEN parameters as components, and a component whose size
//! depends on them is stored as an allocatable would be.

use std::sync::Arc;

use oxfort_source::Name;
use oxfort_syntax::ast;
use serde::{Deserialize, Serialize};

use super::{Component, DerivedId, Expr, Object, Program, SymbolId, Type};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Template {
    pub source: Arc<ast::DerivedType>,
    /// In type parameter order, inherited ones first.
    pub parameters: Vec<TypeParameter>,
    /// The names of its module, by which other files make instances.
    pub environment: Vec<(Name, SymbolId)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypeParameter {
    pub name: Name,
    /// The template that declares it, in whose scope its type and its default are to be read.
    pub owner: DerivedId,
    pub ty: ast::TypeSpec,
    pub is_kind: bool,
    pub default: Option<ast::Expr>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instance {
    pub template: DerivedId,
    /// The constant values of the KIND parameters.
    pub kinds: Vec<(Name, Expr)>,
    /// The variables that stand for the LEN parameters in the declarations of components.
    pub lengths: Vec<SymbolId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum ComponentRole {
    #[default]
    Declared,
    /// It holds the value of a LEN parameter.
    Parameter,
    /// Its bounds or length depend on LEN parameters, as this declaration gives them. Unless it is declared as a pointer
    /// or allocatable, it is allocated whenever its structure is initialised.
    Automatic(Box<Object>),
}

impl Component {
    /// The component as the program declares it, which is not always as it is stored.
    pub fn declared(&self) -> &Object {
        if let ComponentRole::Automatic(object) = &self.role { object } else { &self.object }
    }

    pub fn is_parameter(&self) -> bool {
        matches!(self.role, ComponentRole::Parameter)
    }
}

impl Program {
    /// Whether the declared type has LEN parameters, itself or in a component that is not a pointer or allocatable.
    pub fn has_lengths(&self, ty: Type) -> bool {
        self.traits(ty).contains(super::Traits::LENGTHS)
    }

    /// Whether an object's storage holds LEN parameters. It is then initialised at run time, even if it is static.
    pub fn holds_lengths(&self, object: &Object) -> bool {
        !object.is_indirect() && self.has_lengths(object.ty)
    }

    /// The components that hold the LEN parameters of a type, in order. An inherited one has the same offset in both.
    pub fn length_parameters(&self, ty: Type) -> Vec<&Component> {
        let lineage: Vec<_> = ty.derived().into_iter().flat_map(|id| self.lineage(id)).collect();
        let instances = lineage.into_iter().rev().filter(|&id| self[id].instance.is_some());
        instances.flat_map(|id| &self[id].components).filter(|component| component.is_parameter()).collect()
    }
}
