//! Pointers and allocatables: an address or a descriptor, with a dynamic type and a length where those can vary.

use oxfort_ir::{self as ir, Expr, Place};
use oxfort_sema::tree::{ArraySpec, Attrs, CharLen, Layout, Object, Type};

use crate::c_type;
use crate::context::Cx;
use crate::derived::{self, Finalize, table};
use crate::descriptor::{Descriptor, Spacing, type_code};
use crate::element::Element;
use crate::view::{View, pin_place};

/// A pointer or an allocatable. Assumed-rank and polymorphic dummy arguments are passed in this form too.
#[derive(Clone, Debug)]
pub struct Holder {
    pub ty: Type,
    /// `None` for assumed rank.
    pub rank: Option<usize>,
    pub is_allocatable: bool,
    /// Whether OpenACC's `declare` gives its data a device copy.
    pub is_mirrored: bool,
    pub spacing: Spacing,
    /// The address or the descriptor. The table of a polymorphic type follows, then the length for `class(*)`.
    pub place: Place,
    pub len: Length,
}

/// The length of a character type, or the LEN parameters of a derived type.
#[derive(Clone, Debug)]
pub enum Length {
    None,
    Fixed(Expr),
    /// An `I64` that allocation and pointer assignment set.
    Deferred(Place),
    /// The `I64` values that a derived type's LEN parameters have, where they are not deferred.
    Parameters(Vec<Expr>),
}

impl Holder {
    pub fn new(object: &Object, place: Place, len: Length) -> Holder {
        let is_allocatable = object.is_allocatable();
        let rank = (object.array != ArraySpec::AssumedRank).then(|| object.rank());
        let spacing =
            if is_allocatable || object.has(Attrs::CONTIGUOUS) { Spacing::Contiguous } else { Spacing::Spans };
        Holder { ty: object.ty, rank, is_allocatable, is_mirrored: object.has(Attrs::MIRRORED), spacing, place, len }
    }

    /// A new holder of the compiler's own, which holds nothing. `len` is used unless the length is deferred.
    pub fn temporary(cx: &mut Cx, object: &Object, rank: usize, len: Option<Expr>) -> Holder {
        let len = match (&object.len, len) {
            (Some(CharLen::Deferred), _) | (Some(_), None) => Length::Deferred(cx.ir.mutable(Expr::i64(0)).into()),
            (Some(_), Some(len)) => Length::Fixed(len),
            (None, _) => Length::None,
        };
        let size = storage_size(object.ty, (!object.array.is_scalar()).then_some(rank));
        Holder { is_mirrored: false, ..Holder::new(object, cx.ir.bytes(size, 8).into(), len) }
    }

    /// A new allocatable of the compiler's own, whose length is deferred if it has one.
    pub fn allocatable(cx: &mut Cx, ty: Type, rank: usize) -> Holder {
        let object = Object {
            len: ty.is_character().then_some(CharLen::Deferred),
            array: if rank == 0 { ArraySpec::Scalar } else { ArraySpec::Deferred(rank) },
            attrs: Attrs::ALLOCATABLE,
            ..Object::scalar(ty)
        };
        Holder::temporary(cx, &object, rank, None)
    }

    /// The bytes at `place`.
    pub fn size(&self) -> u64 {
        storage_size(self.ty, self.rank.filter(|&rank| rank > 0))
    }

    pub fn descriptor(&self) -> Descriptor {
        Descriptor(self.place.clone())
    }

    /// Where the address of the data is.
    pub fn address_place(&self) -> Place {
        if self.rank == Some(0) && !self.ty.is_polymorphic() { self.place.clone() } else { self.place.clone().field(0) }
    }

    /// The address of the data, or null.
    pub fn address(&self) -> Expr {
        self.address_place().load(ir::Type::Ptr)
    }

    /// Whether it is allocated or associated.
    pub fn exists(&self) -> Expr {
        self.address().differs(Expr::null())
    }

    fn table_place(&self) -> Place {
        match self.rank {
            Some(0) => self.place.clone().field(8),
            Some(rank) => self.descriptor().dimension(Expr::size(rank as u64)),
            None => self.descriptor().dimension(self.descriptor().rank()),
        }
    }

    /// The type of the data. A dynamic type means something only while the data exists.
    pub fn element(&self, cx: &Cx) -> Element {
        match (self.ty, &self.len) {
            (Type::Class(_) | Type::Unlimited, _) => {
                let len = (self.ty == Type::Unlimited).then(|| self.table_place().field(8).load(ir::Type::I64));
                Element::polymorphic(self.ty, self.table_place().load(ir::Type::Ptr), len)
            }
            (Type::Assumed, _) => {
                Element::assumed(self.descriptor().element_size(), c_type::described(&self.descriptor()))
            }
            (ty, Length::None | Length::Parameters(_)) => Element::of(cx.program, ty, None),
            (ty, Length::Fixed(len)) => Element::of(cx.program, ty, Some(len.clone())),
            (ty, Length::Deferred(len)) => Element::of(cx.program, ty, Some(len.clone().load(ir::Type::I64))),
        }
    }

    /// The table of the dynamic type, which is the declared type while there is no data; then null for `class(*)`.
    pub fn dynamic_table(&self, cx: &mut Cx) -> Expr {
        let declared = if self.ty == Type::Unlimited { Expr::null() } else { table::of_type(cx, self.ty.declared()) };
        match self.element(cx).table {
            Some(table) => self.exists().select(table, declared),
            None => declared,
        }
    }

    /// The data. For assumed rank, its first element.
    pub fn view(&self, cx: &Cx) -> View {
        let data = if self.is_allocatable { self.address_place().owned() } else { self.address().pointee() };
        derived::lengths::with_model(
            cx,
            self.descriptor().view(self.element(cx), data, self.rank.unwrap_or(0), self.spacing),
        )
    }

    /// Evaluates the subscripts and pointers that lead to the holder now.
    pub fn pinned(mut self, cx: &mut Cx) -> Holder {
        self.place = pin_place(&mut cx.ir, self.place);
        if let Length::Deferred(len) = self.len {
            self.len = Length::Deferred(pin_place(&mut cx.ir, len));
        }
        self
    }

    /// Makes it hold `view`, which may depend on the holder only if it is pinned.
    pub fn associate(&self, cx: &mut Cx, view: &View) {
        let view = &view.clone().anchored();
        if self.rank == Some(0) {
            cx.ir.store(self.address_place(), view.address());
        } else if self.ty.is_polymorphic() || !view.ty().is_polymorphic() || self.ty == Type::Assumed {
            self.descriptor().describe(&mut cx.ir, view);
        } else {
            self.descriptor().describe(&mut cx.ir, &view.clone().retyped(Element::of(cx.program, self.ty, None)));
        }
        self.set_element(cx, &view.element);
        crate::acc::mirror(cx, self, true);
    }

    /// Records the dynamic type and the deferred length. A descriptor of assumed rank must have its rank already.
    pub fn set_element(&self, cx: &mut Cx, element: &Element) {
        if self.ty.is_polymorphic() {
            let table = table::of_element(cx, element);
            cx.ir.store(self.table_place(), table);
        }
        let len = element.len.clone().unwrap_or(Expr::i64(1));
        if self.ty == Type::Unlimited {
            cx.ir.store(self.table_place().field(8), len);
        } else if let Length::Deferred(place) = &self.len {
            cx.ir.store(place.clone(), len);
        }
    }

    /// Makes it disassociated or unallocated, without releasing anything.
    pub fn nullify(&self, cx: &mut Cx) {
        cx.ir.store(self.address_place(), Expr::null());
        if let Length::Deferred(len) = &self.len {
            cx.ir.store(len.clone(), Expr::i64(0));
        }
    }

    /// Gives new storage its first state: like [`Holder::nullify`], but everything in it can then be read.
    pub fn clear(&self, cx: &mut Cx) {
        if self.size() > 8 {
            crate::memory::fill(cx, self.place.clone(), 0, Expr::size(self.size()));
        }
        self.nullify(cx);
    }

    /// Writes the rank and the declared type into a descriptor that may never have been filled in.
    pub fn set_rank(&self, cx: &mut Cx, rank: usize) {
        let size = match self.ty {
            Type::Class(_) | Type::Unlimited => self.descriptor().element_size(),
            _ => self.element(cx).size,
        };
        self.descriptor().set_type(&mut cx.ir, size, Expr::size(rank as u64), Expr::i64(type_code(self.ty)));
    }

    /// Makes it hold what `other`, of the same rank, holds: possibly nothing.
    pub fn copy_from(&self, cx: &mut Cx, other: &Holder) {
        if self.ty.is_polymorphic() == other.ty.is_polymorphic() && self.size() == other.size() {
            if self.size() == 8 {
                cx.ir.store(self.address_place(), other.address());
            } else {
                cx.ir.copy(self.place.clone(), other.place.clone(), Expr::size(self.size()));
            }
            if let Length::Deferred(len) = &self.len {
                let value = other.element(cx).length();
                cx.ir.store(len.clone(), value);
            }
        } else {
            let associate = |cx: &mut Cx| {
                let view = other.view(cx).pinned(&mut cx.ir);
                self.associate(cx, &view);
            };
            cx.if_else(other.exists(), associate, |cx| self.nullify(cx));
        }
    }

    /// Makes it hold the scalar that `other` holds, where one of the two has assumed rank.
    pub fn take_scalar(&self, cx: &mut Cx, other: &Holder) {
        cx.ir.store(self.address_place(), other.address());
        self.set_element(cx, &other.element(cx));
    }

    /// Finalises and frees the data, which must exist.
    pub fn release(&self, cx: &mut Cx, finalize: &Finalize) {
        derived::destroy(cx, &self.view(cx), finalize);
        crate::acc::mirror(cx, self, false);
        cx.ir.call("free", vec![self.address()]);
        self.nullify(cx);
    }

    /// Deallocates it, if it is allocated.
    pub fn deallocate(&self, cx: &mut Cx) {
        cx.when(self.exists(), |cx| self.release(cx, &Finalize::YES));
    }
}

/// The size of a holder; `rank` is `None` if it has no descriptor.
fn storage_size(ty: Type, rank: Option<usize>) -> u64 {
    let extra = match ty {
        Type::Class(_) => 8,
        Type::Unlimited => 16,
        _ => 0,
    };
    rank.map_or(Layout::ADDRESS, Layout::descriptor).size + extra
}
