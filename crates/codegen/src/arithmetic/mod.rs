//! The IR's operations on values.

mod branchless;
mod complex;
mod convert;
mod elementary;
mod integer;
mod library;
mod power;
mod real;
mod remainder;

use inkwell::values::FastMathFlags;
pub use library::{VectorFunctions, VectorLibrary};
use oxfort_ir::{Op, Type};

use crate::llvm::{Emitter, Value};

/// The rules that operations are made under.
#[derive(Clone, Copy)]
pub struct Arithmetic<'a, 'c> {
    pub e: &'a Emitter<'a, 'c>,
    pub flags: FastMathFlags,
    /// Set where vector versions of the mathematical functions may be used.
    pub vector_library: Option<VectorLibrary<'a, 'c>>,
    /// Our own `exp`, `log` and powers stand in for those, as they are more accurate.
    pub is_accurate: bool,
    /// The code is for a GPU, real or simulated.
    pub is_on_device: bool,
}

impl<'c> Arithmetic<'_, 'c> {
    /// Applies any operation but `Select` and `Paren`. `from` is the type of the first operand.
    pub fn apply(self, op: Op, ty: Type, from: Type, operands: &[Value<'c>]) -> Value<'c> {
        let scalars = || operands.iter().map(|operand| operand.scalar()).collect::<Vec<_>>();
        match op {
            Op::Convert => convert::convert(self.e, operands[0], from, ty),
            Op::ZeroExtend => self.e.resize(operands[0].scalar(), self.e.ty(ty), false).into(),
            Op::Bitcast => convert::bitcast(self.e, operands[0].scalar(), from, ty).into(),
            Op::Complex => Value::Complex(operands[0].scalar(), operands[1].scalar()),
            Op::PowInt => power::power(self, ty, operands[0], operands[1].scalar()),
            _ if from.is_complex() => complex::apply(self, op, from, operands),
            _ if from.is_real() => real::apply(self, op, from, &scalars()).into(),
            _ => integer::apply(self.e, op, from, &scalars()).into(),
        }
    }
}
