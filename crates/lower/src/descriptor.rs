//! gfortran's array descriptor.

use oxfort_ir::debug::{Axis, Quantity};
use oxfort_ir::{self as ir, Builder, Expr, Op, Place};
use oxfort_sema::tree::{Layout, Type};

use crate::element::{Element, number_type};
use crate::view::{Dim, View};

const OFFSET: u64 = 8;
const ELEMENT_SIZE: u64 = 16;
/// A 4-byte version, then the rank, the type code and a 2-byte attribute.
const VERSION: u64 = 24;
const RANK: u64 = 28;
const TYPE_CODE: u64 = 29;
const ATTRIBUTE: u64 = 30;
const SPAN: u64 = 32;
const DIMENSIONS: u64 = 40;
/// Each dimension is a stride, in spans, then a lower and an upper bound.
const DIMENSION_SIZE: u64 = 24;
const LOWER: u64 = 8;
const UPPER: u64 = 16;

/// The descriptor at a place. Dimensions count from 0, and all that is read from it is `I64`.
#[derive(Clone, Debug)]
pub struct Descriptor(pub Place);

/// What is known of the strides in a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    Contiguous,
    /// They count spans, which need not be the size of an element.
    Spans,
}

/// gfortran's number for a type.
pub fn type_code(ty: Type) -> i64 {
    match ty {
        Type::Integer(_) | Type::Enum(_) => 1,
        Type::Logical(_) => 2,
        Type::Real(_) => 3,
        Type::Complex(_) => 4,
        Type::Derived(_) => Descriptor::DERIVED,
        Type::Character(_) => 6,
        Type::Class(_) | Type::Unlimited => 7,
        Type::Assumed | Type::Procedure(_) | Type::Boz | Type::Hollerith | Type::Null => 11,
    }
}

/// Where a debugger finds a dimension in a descriptor.
pub fn axis(dim: u64) -> Axis {
    let word = |offset: u64| Quantity::Stored(vec![offset as i64]);
    let entry = DIMENSIONS + DIMENSION_SIZE * dim;
    Axis { lower: word(entry + LOWER), upper: Some(word(entry + UPPER)), stride: vec![word(entry), word(SPAN)] }
}

impl Descriptor {
    pub const DERIVED: i64 = 5;
    /// The version of a pointer's descriptor whose first element is not the first of its allocation.
    const INSIDE: i32 = 0x5041_5254;

    /// A new descriptor of `view`, which lasts as long as the procedure.
    pub fn of(ir: &mut Builder, view: &View) -> Descriptor {
        let Layout { size, align } = Layout::descriptor(view.rank());
        let descriptor = Descriptor(ir.bytes(size, align).into());
        descriptor.describe(ir, view);
        descriptor
    }

    fn word(&self, offset: u64) -> Expr {
        self.0.clone().field(offset).load(ir::Type::I64)
    }

    /// The start of a dimension's entry; for the rank, the end of the descriptor.
    pub fn dimension(&self, dim: Expr) -> Place {
        match dim.as_int() {
            Some(dim) => self.0.clone().field(DIMENSIONS.wrapping_add(DIMENSION_SIZE * dim.max(0) as u64)),
            None => self.0.clone().field(DIMENSIONS).nth(dim, Expr::size(DIMENSION_SIZE)),
        }
    }

    /// Its own bytes, for the rank that it holds.
    pub fn size(&self) -> Expr {
        Expr::size(DIMENSIONS) + self.rank() * Expr::size(DIMENSION_SIZE)
    }

    pub fn address(&self) -> Expr {
        self.0.clone().field(0).load(ir::Type::Ptr)
    }

    pub fn rank(&self) -> Expr {
        self.0.clone().field(RANK).load(ir::Type::I8).convert(ir::Type::I64)
    }

    pub fn type_code(&self) -> Expr {
        self.0.clone().field(TYPE_CODE).load(ir::Type::I8).convert(ir::Type::I64)
    }

    pub fn attribute(&self) -> Expr {
        self.0.clone().field(ATTRIBUTE).load(ir::Type::I16).convert(ir::Type::I64)
    }

    /// Whether its data is known to start inside an allocation.
    pub fn starts_inside(&self) -> Expr {
        self.0.clone().field(VERSION).load(ir::Type::I32).equals(Expr::i32(Self::INSIDE))
    }

    pub fn element_size(&self) -> Expr {
        self.word(ELEMENT_SIZE)
    }

    pub fn span(&self) -> Expr {
        self.word(SPAN)
    }

    /// In spans.
    pub fn stride(&self, dim: Expr) -> Expr {
        self.dimension(dim).load(ir::Type::I64)
    }

    pub fn lower(&self, dim: Expr) -> Expr {
        self.dimension(dim).field(LOWER).load(ir::Type::I64)
    }

    pub fn upper(&self, dim: Expr) -> Expr {
        self.dimension(dim).field(UPPER).load(ir::Type::I64)
    }

    /// Negative in the last dimension of an assumed-size array, and possibly in an empty one that gfortran described.
    pub fn signed_extent(&self, dim: Expr) -> Expr {
        self.upper(dim.clone()) - self.lower(dim) + Expr::i64(1)
    }

    pub fn dim(&self, dim: Expr) -> Dim {
        Dim::between(self.lower(dim.clone()), self.upper(dim))
    }

    /// The array of `rank` dimensions that starts at `data`.
    pub fn view(&self, element: Element, data: Place, rank: usize, spacing: Spacing) -> View {
        let stride = |dim: Expr| match spacing {
            Spacing::Contiguous if dim.as_int() == Some(0) => element.size.clone(),
            Spacing::Contiguous => self.stride(dim) * element.size.clone(),
            Spacing::Spans => self.stride(dim) * self.span(),
        };
        let numbers = || (0..rank as i64).map(Expr::i64);
        let strides = numbers().map(stride).collect();
        let dims = numbers().map(|dim| self.dim(dim)).collect();
        View::strided(element, data, dims, strides, spacing == Spacing::Contiguous)
    }

    pub fn set_type(&self, ir: &mut Builder, element_size: Expr, rank: Expr, code: Expr) {
        ir.store(self.0.clone().field(ELEMENT_SIZE), element_size);
        let packed = rank * Expr::i64(1 << (8 * (RANK - VERSION))) + code * Expr::i64(1 << (8 * (TYPE_CODE - VERSION)));
        ir.store(self.0.clone().field(VERSION), packed);
    }

    /// Replaces what [`Descriptor::set_type`] has said of the type.
    pub fn set_assumed_type(&self, ir: &mut Builder, code: Expr, attribute: Expr) {
        ir.store(self.0.clone().field(TYPE_CODE), code.convert(ir::Type::I8));
        ir.store(self.0.clone().field(ATTRIBUTE), attribute.convert(ir::Type::I16));
    }

    /// The mark lasts until [`Descriptor::set_type`], or gfortran's like of it.
    pub fn set_starts_inside(&self, ir: &mut Builder, is_inside: Expr) {
        ir.store(self.0.clone().field(VERSION), is_inside.select(Expr::i32(Self::INSIDE), Expr::i32(0)));
    }

    pub fn set_address(&self, ir: &mut Builder, address: Expr) {
        ir.store(self.0.clone().field(0), address);
    }

    /// `offset` is what, added to each subscript times its stride, gives an element's distance in spans.
    pub fn set_spacing(&self, ir: &mut Builder, offset: Expr, span: Expr) {
        ir.store(self.0.clone().field(OFFSET), offset);
        ir.store(self.0.clone().field(SPAN), span);
    }

    pub fn set_dimension(&self, ir: &mut Builder, number: Expr, dim: &Dim, stride: Expr) {
        let entry = self.dimension(number);
        ir.store(entry.clone(), stride);
        ir.store(entry.clone().field(LOWER), dim.lower.clone());
        ir.store(entry.field(UPPER), dim.upper());
    }

    /// Fills the descriptor in. The view may depend on it only if it is pinned.
    pub fn describe(&self, ir: &mut Builder, view: &View) {
        let size = view.element.size.clone();
        let (span, strides) = match strides_in_elements(view) {
            Some(strides) => (size.clone(), strides),
            None => {
                let span = ir.fix(has_element_strides(view).select(size.clone().max(Expr::i64(1)), Expr::i64(1)));
                (span.clone(), view.strides().into_iter().map(|stride| stride / span.clone()).collect())
            }
        };
        let mut offset = Expr::i64(0);
        for (number, (dim, stride)) in (0..).zip(view.dims.iter().zip(strides)) {
            let stride = ir.fix(stride);
            self.set_dimension(ir, Expr::i64(number), dim, stride.clone());
            offset = offset - dim.lower.clone() * stride;
        }
        self.set_spacing(ir, offset, span);
        self.set_type(ir, size, Expr::size(view.rank() as u64), Expr::i64(type_code(view.ty())));
        self.set_address(ir, view.address());
    }
}

/// Whether each stride is a whole number of elements, as an assumed-shape dummy argument needs.
pub fn has_element_strides(view: &View) -> Expr {
    if strides_in_elements(view).is_some() {
        return Expr::bool(true);
    }
    let size = view.element.size.clone().max(Expr::i64(1));
    let divides = |stride: Expr| (stride % size.clone()).equals(Expr::i64(0));
    view.strides().into_iter().fold(Expr::bool(true), |all, stride| all & divides(stride))
}

fn strides_in_elements(view: &View) -> Option<Vec<Expr>> {
    let size = &view.element.size;
    if view.is_contiguous().as_int() == Some(1) {
        let before = |count| crate::view::product(view.extents().into_iter().take(count));
        return Some((0..view.rank()).map(before).collect());
    }
    // Alignment makes every distance between two such elements a multiple of their size.
    let aligned = number_type(view.ty()).is_some_and(|ty| ty.size() == ty.align());
    let convert = |stride: Expr| quotient(&stride, size).or_else(|| aligned.then(|| stride / size.clone()));
    view.strides().into_iter().map(convert).collect()
}

/// `multiple / factor`, if the form of the two shows that it is exact.
fn quotient(multiple: &Expr, factor: &Expr) -> Option<Expr> {
    match (multiple, factor) {
        _ if multiple == factor => Some(Expr::i64(1)),
        (Expr::Int(_, a), Expr::Int(_, b)) if *b != 0 && a % b == 0 => Some(multiple.clone() / factor.clone()),
        (Expr::Op(Op::Mul, _, factors), _) => quotient(&factors[1], factor).map(|rest| factors[0].clone() * rest),
        _ => None,
    }
}
