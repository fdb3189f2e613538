//! Constants, as immediate values or in read-only memory.

use oxfort_ir::{self as ir, Content, Expr, Global, Linkage, Module, Op, Piece, Place};
use oxfort_sema::constant::{self, Constant, Real};
use oxfort_sema::tree::{Program, Type};
use rustc_hash::FxHashMap;

use crate::context::Cx;
use crate::element::{Element, number_type};
use crate::value::{Array, Scalar, Value};
use crate::view::{Dim, View};

/// The constants that are in memory, so that each is there once.
#[derive(Default)]
pub struct Pool {
    scalars: FxHashMap<(Vec<u8>, u64), Expr>,
    arrays: FxHashMap<(Constant, Type), Expr>,
}

impl Pool {
    /// The address of `bytes`.
    pub fn bytes(&mut self, module: &mut Module, bytes: &[u8], align: u64) -> Expr {
        self.scalars.entry((bytes.to_vec(), align)).or_insert_with(|| module.constant(bytes, align)).clone()
    }
}

/// Read-only storage that holds `bytes`.
pub fn bytes(cx: &mut Cx, bytes: &[u8], align: u64) -> Place {
    let address = cx.constants.bytes(&mut cx.ir.module, bytes, align);
    place_at(cx, address)
}

/// Nothing overlaps a constant, which a variable can say and a bare address cannot.
fn place_at(cx: &mut Cx, address: Expr) -> Place {
    let Expr::Symbol(symbol) = address else { unreachable!("a constant has a symbol") };
    cx.ir.module.vars.push(ir::Var::new("", ir::VarType::Unsized, ir::Storage::Static(symbol, 0))).into()
}

fn real(value: &Real) -> Expr {
    Expr::Real(ir::Type::real(value.kind()), value.bits())
}

/// A constant of type `ty`. `len` is the length of a character type, which an empty array cannot tell.
pub fn value(cx: &mut Cx, constant: &Constant, ty: Type, len: Option<i64>) -> Value {
    let number = match constant {
        Constant::Integer { value, kind } => Expr::int(ir::Type::integer(*kind), *value),
        Constant::Logical { value, kind } => Expr::int(ir::Type::integer(*kind), (*value).into()),
        Constant::Real(value) => real(value),
        Constant::Complex(re, im) => real(re).binary(Op::Complex, real(im)),
        Constant::Boz(bits) => {
            Expr::int(number_type(ty).filter(|ty| ty.is_integer()).unwrap_or(ir::Type::I128), *bits as i128)
        }
        Constant::Null => Expr::null(),
        Constant::Array(array) if array.runs().count() == 1 && array.lower().iter().all(|&lower| lower == 1) => {
            let each = value(cx, array.get(0), ty, len).into_scalar();
            let extents = array.shape().iter().map(|&extent| Expr::size(extent as u64)).collect();
            return Array::computed(cx, each.element(), extents, move |_, _| each.clone()).into();
        }
        Constant::Character(_) | Constant::Derived(_) | Constant::Array(_) => {
            return Value::load(view(cx, constant, ty, len));
        }
    };
    Scalar::Number(ty, number).into()
}

/// A constant in read-only memory.
pub fn view(cx: &mut Cx, constant: &Constant, ty: Type, len: Option<i64>) -> View {
    let own_len = constant.elements().next().and_then(Constant::as_text).map(|text| text.len() as i64);
    let element = Element::of(cx.program, ty, own_len.or(len).map(Expr::i64));
    let size = element.size.as_int().expect("a constant's size is constant") as usize;
    let align = cx.program.type_layout(ty).align;
    let Constant::Array(array) = constant else {
        let mut image = vec![0; size];
        write(cx.program, constant, ty, &mut image);
        return View::scalar(element, bytes(cx, &image, align));
    };
    let (program, module) = (cx.program, &mut cx.ir.module);
    let address = cx.constants.arrays.entry((constant.clone(), ty)).or_insert_with(|| {
        let symbol: ir::Symbol = format!(".constant.{}", module.globals.len()).into();
        let (pieces, size) = (pieces(program, array, ty, size), (size * array.size()) as u64);
        let linkage = Linkage::Private;
        module.globals.push(Global {
            symbol: symbol.clone(),
            linkage,
            space: oxfort_ir::Space::Host,
            constant: true,
            size,
            align,
            pieces,
        });
        Expr::Symbol(symbol)
    });
    let address = address.clone();
    let dim = |(&lower, &extent): (&i64, &usize)| Dim { lower: Expr::i64(lower), extent: Expr::size(extent as u64) };
    View::contiguous(element, place_at(cx, address), array.lower().iter().zip(array.shape()).map(dim).collect())
}

/// Long runs stay runs, and what lies between them becomes one piece.
fn pieces(program: &Program, array: &constant::Array, ty: Type, size: usize) -> Vec<Piece> {
    const LONG_RUN: usize = 16;
    let mut runs: Vec<(Vec<u8>, usize)> = Vec::new();
    for (value, count) in array.runs().filter(|_| size > 0) {
        let mut image = vec![0; size];
        write(program, value, ty, &mut image);
        match runs.last_mut() {
            _ if count >= LONG_RUN => runs.push((image, count)),
            Some((bytes, 1)) => bytes.extend(image.repeat(count)),
            _ => runs.push((image.repeat(count), 1)),
        }
    }
    let mut end = 0;
    let piece = |(bytes, repeat): (Vec<u8>, usize)| {
        let offset = end;
        end += (bytes.len() * repeat) as u64;
        Piece { offset, repeat: repeat as u64, content: Content::Bytes(bytes.into()) }
    };
    runs.into_iter().map(piece).collect()
}

/// Writes a scalar into `image`, which is zero and has its size.
fn write(program: &Program, scalar: &Constant, ty: Type, image: &mut [u8]) {
    let (Constant::Derived(values), Some(id)) = (scalar, ty.derived()) else {
        let bytes = scalar.to_bytes().unwrap_or_default();
        return image.iter_mut().zip(bytes).for_each(|(to, from)| *to = from);
    };
    for (component, value) in program[id].components.iter().zip(values.iter()) {
        let object = &component.object;
        let (Some(one), Some(all)) = (program.element_layout(object), program.object_layout(object)) else { continue };
        if object.is_indirect() || one.size == 0 {
            continue;
        }
        let storage = &mut image[component.offset as usize..][..all.size as usize];
        for (position, element) in storage.chunks_mut(one.size as usize).enumerate() {
            write(program, value.element(position), object.ty, element);
        }
    }
}
