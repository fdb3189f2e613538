//! Derived types.

use super::{
    ComponentRole, DerivedId, Expr, Instance, InterfaceId, Layout, Object, Program, ScopeId, SymbolId, Template, Type,
};
use oxfort_source::{Name, Span};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DerivedType {
    pub name: Name,
    #[serde(skip)]
    pub span: Span,
    pub scope: ScopeId,
    /// Unique in the whole program and the same in every file: the stem for the names of its table and helpers.
    pub link_name: String,
    pub parent: Option<DerivedId>,
    /// Its own components. In an extended type the first is the parent component, at offset 0, and a designator
    /// reaches what is inherited through it.
    pub components: Vec<Component>,
    /// Every specific binding, inherited ones included, by slot. An override keeps its slot.
    pub bindings: Vec<Binding>,
    /// Every generic binding, inherited ones included.
    pub generics: Vec<GenericBinding>,
    /// Its own final subroutines, not the parent's.
    pub finals: Vec<SymbolId>,
    /// The slot of the binding that intrinsic assignment calls for a scalar component of this type (10.2.1.3).
    pub assignment: Option<usize>,
    pub is_sequence: bool,
    pub is_bind_c: bool,
    pub is_abstract: bool,
    pub layout: Layout,
    pub traits: Traits,
    /// Set where this defines a [`Type::Enum`], which has no components.
    pub enumeration: Option<Enumeration>,
    pub template: Option<Box<Template>>,
    pub instance: Option<Box<Instance>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Enumeration {
    /// An enum type (7.6.1), which mixes with integers.
    Interoperable,
    /// An enumeration type (7.6.2), whose values are numbered from 1.
    Counted(i64),
}

bitflags::bitflags! {
    /// What a type holds, itself or in its components, without following pointers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Traits: u8 {
        const ALLOCATABLE = 1;
        const POINTER = 1 << 1;
        /// A component has default initialisation.
        const INITIALIZED = 1 << 2;
        /// It is finalisable (7.5.6.1). Allocatable components do not make it so.
        const FINAL = 1 << 3;
        const COARRAY = 1 << 4;
        /// LEN parameters.
        const LENGTHS = 1 << 5;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Component {
    pub name: Name,
    #[serde(skip)]
    pub span: Span,
    /// Its bounds and length are constant or deferred.
    pub object: Object,
    pub offset: u64,
    /// Where the 8-byte length of a deferred-length character component lies: after all components, as in gfortran.
    pub len_offset: Option<u64>,
    /// A constant of the component's type, length and shape (or a scalar, for an array); for a pointer,
    /// [`ExprKind::Null`](super::ExprKind::Null) or its initial target.
    pub init: Option<Expr>,
    pub is_private: bool,
    /// For a procedure pointer without NOPASS, the position of the passed-object dummy argument.
    pub pass: Option<usize>,
    pub role: ComponentRole,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub name: Name,
    /// `None` where it is deferred.
    pub procedure: Option<SymbolId>,
    pub interface: InterfaceId,
    /// The position of the passed-object dummy argument.
    pub pass: Option<usize>,
    pub non_overridable: bool,
    /// The scope of the type that declares it, if it is private.
    pub private_to: Option<ScopeId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GenericBinding {
    /// A name, or a form such as `operator(+)`, `assignment(=)` or `write(formatted)`.
    pub name: Name,
    pub slots: Vec<usize>,
    pub private_to: Option<ScopeId>,
}

impl Component {
    /// A public data component with no default, which is still to be placed.
    pub fn new(name: Name, span: Span, object: Object) -> Component {
        Component {
            name,
            span,
            object,
            offset: 0,
            len_offset: None,
            init: None,
            is_private: false,
            pass: None,
            role: ComponentRole::Declared,
        }
    }
}

impl DerivedType {
    /// A type that has nothing yet.
    pub fn new(name: Name, span: Span, scope: ScopeId, link_name: String) -> DerivedType {
        DerivedType {
            name,
            span,
            scope,
            link_name,
            parent: None,
            components: Vec::new(),
            bindings: Vec::new(),
            generics: Vec::new(),
            finals: Vec::new(),
            assignment: None,
            is_sequence: false,
            is_bind_c: false,
            is_abstract: false,
            layout: Layout::EMPTY,
            traits: Traits::empty(),
            enumeration: None,
            template: None,
            instance: None,
        }
    }

    /// Its name, with its KIND parameters.
    fn spelling(&self) -> String {
        let kinds = self.instance.iter().flat_map(|instance| &instance.kinds);
        let kinds: Vec<_> =
            kinds.filter_map(|(name, value)| Some(format!("{name}={}", value.as_constant()?))).collect();
        if kinds.is_empty() { self.name.to_string() } else { format!("{}({})", self.name, kinds.join(", ")) }
    }

    pub fn is_extensible(&self) -> bool {
        !self.is_sequence && !self.is_bind_c && self.enumeration.is_none()
    }
}

impl Program {
    /// The type and its ancestors, nearest first.
    pub fn lineage(&self, id: DerivedId) -> impl Iterator<Item = DerivedId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// Whether `id` is `ancestor` or an extension of it.
    pub fn extends(&self, id: DerivedId, ancestor: DerivedId) -> bool {
        self.lineage(id).any(|id| self.same_derived(id, ancestor))
    }

    /// Whether two definitions are one type (7.5.2.4).
    pub fn same_derived(&self, a: DerivedId, b: DerivedId) -> bool {
        self.same_derived_assuming(a, b, &mut Vec::new())
    }

    fn same_derived_assuming(&self, a: DerivedId, b: DerivedId, assumed: &mut Vec<(DerivedId, DerivedId)>) -> bool {
        if a == b || assumed.contains(&(a, b)) {
            return true;
        }
        let (x, y) = (&self[a], &self[b]);
        if x.instance.is_some() {
            // Each file makes the instances that it needs.
            return x.link_name == y.link_name;
        }
        let comparable = (x.is_sequence && y.is_sequence) || (x.is_bind_c && y.is_bind_c);
        if !comparable || x.name != y.name || x.components.len() != y.components.len() {
            return false;
        }
        assumed.push((a, b));
        x.components.iter().zip(&y.components).all(|(c, d)| {
            let (p, q) = (&c.object, &d.object);
            c.name == d.name
                && !c.is_private
                && !d.is_private
                && (p.attrs, p.constant_len(), p.rank()) == (q.attrs, q.constant_len(), q.rank())
                && p.array.constant_bounds() == q.array.constant_bounds()
                && match (p.ty, q.ty) {
                    (Type::Derived(s), Type::Derived(t)) => self.same_derived_assuming(s, t, assumed),
                    (Type::Procedure(_), Type::Procedure(_)) => true,
                    (s, t) => s == t,
                }
        })
    }

    /// Whether two types are the same, kinds and polymorphism included.
    pub fn same_type(&self, a: Type, b: Type) -> bool {
        match (a, b) {
            (Type::Derived(a), Type::Derived(b)) | (Type::Class(a), Type::Class(b)) => self.same_derived(a, b),
            _ => a == b,
        }
    }

    /// Whether an entity declared as `declared` is type compatible with one of type `other` (7.3.3).
    pub fn accepts(&self, declared: Type, other: Type) -> bool {
        match (declared, other.derived()) {
            (Type::Unlimited | Type::Assumed, _) => !other.is_procedure() && other != Type::Boz,
            (Type::Class(ancestor), Some(id)) => self.extends(id, ancestor),
            (Type::Derived(a), Some(b)) => self.same_derived(a, b),
            _ => declared == other,
        }
    }

    pub fn enumeration(&self, ty: Type) -> Option<Enumeration> {
        if let Type::Enum(id) = ty { self[id].enumeration } else { None }
    }

    /// Whether the declared type is the one of this name in ISO_C_BINDING or ISO_FORTRAN_ENV.
    pub fn is_intrinsic_derived(&self, ty: Type, name: &str) -> bool {
        ty.derived().is_some_and(|id| {
            self[id].name == name && matches!(self[self[id].scope].name.as_str(), "iso_c_binding" | "iso_fortran_env")
        })
    }

    /// The traits of the declared type. An intrinsic type has none.
    pub fn traits(&self, ty: Type) -> Traits {
        ty.derived().map_or(Traits::empty(), |id| self[id].traits)
    }

    /// Whether INTENT(OUT) has work to do on each element of this type.
    pub fn needs_reset(&self, ty: Type) -> bool {
        ty.is_polymorphic() || self.traits(ty).intersects(Traits::INITIALIZED | Traits::ALLOCATABLE | Traits::FINAL)
    }

    /// Whether a value of this type means something only on its own image, so that no coarray can have it.
    pub fn is_image_local(&self, ty: Type) -> bool {
        ["c_ptr", "c_funptr", "team_type"].iter().any(|name| self.is_intrinsic_derived(ty, name))
    }

    /// The type as a message spells it, such as `real(8)` or `type(point)`.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Integer(kind) => format!("integer({kind})"),
            Type::Real(kind) => format!("real({kind})"),
            Type::Complex(kind) => format!("complex({kind})"),
            Type::Logical(kind) => format!("logical({kind})"),
            Type::Character(1) => "character".into(),
            Type::Character(kind) => format!("character(kind={kind})"),
            Type::Derived(id) | Type::Enum(id) => format!("type({})", self[id].spelling()),
            Type::Class(id) => format!("class({})", self[id].spelling()),
            Type::Unlimited => "class(*)".into(),
            Type::Assumed => "type(*)".into(),
            Type::Procedure(_) => "a procedure".into(),
            Type::Boz => "a BOZ literal".into(),
            Type::Hollerith => "a Hollerith constant".into(),
            Type::Null => "null()".into(),
        }
    }
}
