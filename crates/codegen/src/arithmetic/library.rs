//! The C library's mathematical functions, and the vector versions of them in glibc's `libmvec`.

use std::cell::RefCell;

use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::types::BasicType;
use inkwell::values::{FunctionValue, PointerValue};
use oxfort_ir::{Op, Type};

use super::Arithmetic;
use crate::abi::{self, Shape, Signature};
use crate::llvm::{self, Emitter, Scalar, Value};
use crate::target::Simd;

/// The functions that LLVM can fold, widen or turn into instructions.
const INTRINSICS: &str =
    "sqrt exp log log10 pow sin cos tan asin acos atan atan2 sinh cosh tanh floor ceil trunc round fma";
/// The functions that `libmvec` has, as of glibc 2.35.
const VECTOR_FUNCTIONS: &str =
    "exp log log10 pow sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc hypot";

fn lists(names: &str, op: Op) -> bool {
    names.split(' ').any(|name| name == op.name())
}

fn c_name(op: Op, ty: Type) -> String {
    let suffix = match ty.part() {
        Type::F32 => "f",
        Type::F64 => "",
        Type::F80 => "l",
        _ => "f128",
    };
    let name = if op == Op::Rem { "fmod" } else { op.name() };
    format!("{}{name}{suffix}", if ty.is_complex() { "c" } else { "" })
}

/// Nothing reads `errno` after these functions, so they count as having no effect.
fn without_effects<'c>(context: &'c Context, op: Op, function: FunctionValue<'c>) -> FunctionValue<'c> {
    // LLVM would take the call of `fmod` out of the branch that nearly always avoids it.
    for name in ["memory", "nounwind", "willreturn"].into_iter().chain((op != Op::Rem).then_some("speculatable")) {
        function.add_attribute(AttributeLoc::Function, llvm::attribute(context, name, 0));
    }
    function
}

pub fn real<'c>(arithmetic: Arithmetic<'_, 'c>, op: Op, ty: Type, operands: &[Scalar<'c>]) -> Scalar<'c> {
    if let Some(library) = arithmetic.vector_library.filter(|_| ty == Type::F64 && arithmetic.is_accurate)
        && let Some(result) = super::branchless::apply(arithmetic.e, op, operands, library.has_fma)
    {
        return result;
    }
    if op == Op::Rem && ty <= Type::F64 && arithmetic.vector_library.is_some_and(|library| library.has_fma) {
        let exact = || real(Arithmetic { vector_library: None, ..arithmetic }, op, ty, operands);
        return super::remainder::quickly(arithmetic.e, ty, operands[0], operands[1], exact);
    }
    let (e, name, is_native) = (arithmetic.e, c_name(op, ty), ty <= Type::F64);
    if e.lanes > 1 {
        if let Some(library) = arithmetic.vector_library.filter(|_| lists(VECTOR_FUNCTIONS, op)) {
            return library.apply(e, op, ty, operands);
        }
        if !lists(INTRINSICS, op) {
            let arithmetic = Arithmetic { e: &e.with_lanes(1), ..arithmetic };
            return e.in_pieces(1, operands, |operands| real(arithmetic, op, ty, operands));
        }
    }
    let types: Vec<_> = operands.iter().map(|operand| operand.get_type().into()).collect();
    let signature = e.ty(ty).fn_type(&types, false);
    let function = if is_native && lists(INTRINSICS, op) {
        e.declare_intrinsic(&format!("llvm.{}", op.name()), &[e.ty(ty)])
    } else {
        let declare = || without_effects(e.context, op, e.module.add_function(&name, signature, None));
        e.module.get_function(&name).unwrap_or_else(declare)
    };
    let call = e.call(signature, function.as_global_value().as_pointer_value().into(), operands);
    if let Some(library) = arithmetic.vector_library.filter(|_| is_native && lists(VECTOR_FUNCTIONS, op)) {
        let variants = library.variants(e, function, op, ty);
        call.add_attribute(
            AttributeLoc::Function,
            e.context.create_string_attribute("vector-function-abi-variant", &variants),
        );
    }
    call.try_as_basic_value().unwrap_basic()
}

pub fn complex<'c>(e: &Emitter<'_, 'c>, op: Op, ty: Type, operands: &[Value<'c>]) -> Value<'c> {
    let (name, shape) = (c_name(op, ty), Shape::Value(ty));
    let signature = Signature::new(e.context, operands.iter().map(|_| shape), Some(shape));
    let function = e.module.get_function(&name).unwrap_or_else(|| {
        let function = signature.declare(e.module, &name);
        // The wider types go through memory.
        if ty <= Type::C64 { without_effects(e.context, op, function) } else { function }
    });
    let args: Vec<_> = operands.iter().map(|&operand| abi::operand(e, ty, operand)).collect();
    let result = signature.call(e, function.as_global_value().as_pointer_value().into(), &args);
    abi::value(e, ty, result.expect("the function has a result"))
}

#[derive(Clone, Copy)]
pub struct VectorLibrary<'a, 'c> {
    /// The vector ABI's letter and the bytes in a register, for each width that the processor has.
    widths: &'static [(char, u64)],
    has_fma: bool,
    declared: &'a VectorFunctions<'c>,
}

impl<'a, 'c> VectorLibrary<'a, 'c> {
    pub fn new(simd: Simd, declared: &'a VectorFunctions<'c>) -> VectorLibrary<'a, 'c> {
        let widths: &[_] = match simd {
            Simd::Sse => &[('b', 16)],
            Simd::Avx => &[('b', 16), ('c', 32)],
            Simd::Avx2 => &[('b', 16), ('d', 32)],
            Simd::Avx512 => &[('b', 16), ('d', 32), ('e', 64)],
        };
        VectorLibrary { widths, has_fma: simd >= Simd::Avx2, declared }
    }

    /// The version for `e`'s lanes.
    fn declare(&self, e: &Emitter<'_, 'c>, isa: char, op: Op, ty: Type) -> FunctionValue<'c> {
        let name = format!("_ZGV{isa}N{}{}_{}", e.lanes, "v".repeat(op.arity()), c_name(op, ty));
        e.module.get_function(&name).unwrap_or_else(|| {
            let function =
                e.module.add_function(&name, e.ty(ty).fn_type(&vec![e.ty(ty).into(); op.arity()], false), None);
            self.declared.0.borrow_mut().push(function.as_global_value().as_pointer_value());
            without_effects(e.context, op, function)
        })
    }

    /// Applies a function to vectors, a register at a time.
    fn apply(&self, e: &Emitter<'_, 'c>, op: Op, ty: Type, operands: &[Scalar<'c>]) -> Scalar<'c> {
        let fits = |(_, bytes): &&(char, u64)| *bytes <= u64::from(e.lanes) * ty.size();
        let &(isa, bytes) = self.widths.iter().rfind(fits).expect("four lanes fill the narrowest register");
        let piece = e.with_lanes((bytes / ty.size()) as u32);
        let function = self.declare(&piece, isa, op, ty);
        e.in_pieces(piece.lanes, operands, |piece| e.call_function(function, piece).try_as_basic_value().unwrap_basic())
    }

    /// Declares the vector versions of `scalar`, and lists them as the vectoriser wants.
    fn variants(&self, e: &Emitter<'_, 'c>, scalar: FunctionValue<'c>, op: Op, ty: Type) -> String {
        let variant = |&(isa, bytes): &(char, u64)| {
            let (lanes, params) = (bytes / ty.size(), "v".repeat(op.arity()));
            let vector = self.declare(&e.with_lanes(lanes as u32), isa, op, ty);
            let [scalar, vector] = [scalar, vector].map(|it| it.get_name().to_string_lossy().into_owned());
            format!("_ZGV_LLVM_N{lanes}{params}_{scalar}({vector})")
        };
        self.widths.iter().map(variant).collect::<Vec<_>>().join(",")
    }
}

/// Those that a module has declared.
#[derive(Default)]
pub struct VectorFunctions<'c>(RefCell<Vec<PointerValue<'c>>>);

impl<'c> VectorFunctions<'c> {
    /// Keeps the declarations, which nothing uses before the vectoriser runs.
    pub fn finish(self, context: &'c Context, module: &Module<'c>) {
        let declared = self.0.into_inner();
        if !declared.is_empty() {
            let list = context.ptr_type(AddressSpace::default()).const_array(&declared);
            let kept = module.add_global(list.get_type(), None, "llvm.compiler.used");
            kept.set_initializer(&list);
            kept.set_linkage(Linkage::Appending);
            kept.set_section(Some("llvm.metadata"));
        }
    }
}
