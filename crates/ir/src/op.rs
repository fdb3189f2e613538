//! The operations on scalar values, as one table.

use crate::Type;

/// The operand types that an operation takes, and the type that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// Operands and result have one type, which is an integer, a real or a complex.
    Numeric,
    /// Likewise an integer or a real.
    Ordered,
    /// Likewise an integer.
    Integer,
    /// Likewise an integer or `Bool`.
    Bits,
    /// Likewise a real.
    Real,
    /// Likewise a real or a complex.
    Floating,
    /// Two operands of one type give `Bool`.
    Comparison,
    /// A complex gives its part's type.
    Part,
    /// Checked case by case.
    Special,
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident $text:literal $arity:literal $rule:ident,)*) => {
        /// A pure operation. Unless its entry says otherwise, operands and result have one type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            /// The name in the text form; for a mathematical function also its name in C.
            pub fn name(self) -> &'static str {
                match self { $(Op::$name => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Op> {
                match name { $($text => Some(Op::$name),)* _ => None }
            }

            pub fn arity(self) -> usize {
                match self { $(Op::$name => $arity,)* }
            }

            pub(crate) fn rule(self) -> Rule {
                match self { $(Op::$name => Rule::$rule,)* }
            }
        }
    };
}

operations! {
    /// Integer overflow in `Add`, `Sub`, `Mul` and `Neg` is undefined, as in Fortran.
    Add "add" 2 Numeric,
    Sub "sub" 2 Numeric,
    Mul "mul" 2 Numeric,
    Div "div" 2 Numeric,
    Neg "neg" 1 Numeric,
    /// Source parentheses: nothing is reassociated across them.
    Paren "paren" 1 Numeric,
    /// The remainder with the sign of the dividend: MOD.
    Rem "rem" 2 Ordered,
    /// For reals, a NaN operand may or may not be ignored.
    Min "min" 2 Ordered,
    Max "max" 2 Ordered,
    Abs "abs" 1 Ordered,
    WrappingAdd "wrapping-add" 2 Integer,
    WrappingSub "wrapping-sub" 2 Integer,
    WrappingMul "wrapping-mul" 2 Integer,
    /// Both operands may be evaluated; guard with `Select`.
    And "and" 2 Bits,
    Or "or" 2 Bits,
    Xor "xor" 2 Bits,
    Not "not" 1 Bits,
    /// A shift by the bit size or more, or by a negative count, shifts every bit out.
    ShiftLeft "shift-left" 2 Integer,
    ShiftRight "shift-right" 2 Integer,
    ShiftRightSigned "shift-right-signed" 2 Integer,
    PopCount "pop-count" 1 Integer,
    LeadingZeros "leading-zeros" 1 Integer,
    TrailingZeros "trailing-zeros" 1 Integer,

    Eq "eq" 2 Comparison,
    Ne "ne" 2 Comparison,
    Lt "lt" 2 Comparison,
    Le "le" 2 Comparison,
    Gt "gt" 2 Comparison,
    Ge "ge" 2 Comparison,
    UnsignedLt "unsigned-lt" 2 Comparison,

    /// Condition, then two values, of which only the chosen one is evaluated.
    Select "select" 3 Special,
    /// Between any two of `Bool`, integer, real and complex, as Fortran converts; or between an integer and `Ptr`.
    Convert "convert" 1 Special,
    /// An integer or `Bool` to an integer, without its sign.
    ZeroExtend "zero-extend" 1 Special,
    /// The same bits as another type of that size, integer or real.
    Bitcast "bitcast" 1 Special,
    /// A `Ptr` plus an `I64` number of bytes.
    Offset "offset" 2 Special,
    /// A number to the power of an integer of any type.
    PowInt "pow-int" 2 Special,
    /// A real times two to the power of an `I32`.
    Scale "ldexp" 2 Special,
    /// Two reals give a complex.
    Complex "complex" 2 Special,
    RealPart "real-part" 1 Part,
    ImaginaryPart "imaginary-part" 1 Part,
    /// The absolute value of a complex.
    Modulus "modulus" 1 Part,

    Pow "pow" 2 Floating,
    Sqrt "sqrt" 1 Floating,
    Exp "exp" 1 Floating,
    Log "log" 1 Floating,
    Sin "sin" 1 Floating,
    Cos "cos" 1 Floating,
    Tan "tan" 1 Floating,
    Asin "asin" 1 Floating,
    Acos "acos" 1 Floating,
    Atan "atan" 1 Floating,
    Sinh "sinh" 1 Floating,
    Cosh "cosh" 1 Floating,
    Tanh "tanh" 1 Floating,
    Asinh "asinh" 1 Floating,
    Acosh "acosh" 1 Floating,
    Atanh "atanh" 1 Floating,
    Log10 "log10" 1 Real,
    Atan2 "atan2" 2 Real,
    Hypot "hypot" 2 Real,
    Erf "erf" 1 Real,
    Erfc "erfc" 1 Real,
    Gamma "tgamma" 1 Real,
    LogGamma "lgamma" 1 Real,
    BesselJ0 "j0" 1 Real,
    BesselJ1 "j1" 1 Real,
    BesselY0 "y0" 1 Real,
    BesselY1 "y1" 1 Real,
    CopySign "copysign" 2 Real,
    NextAfter "nextafter" 2 Real,
    Floor "floor" 1 Real,
    Ceil "ceil" 1 Real,
    Trunc "trunc" 1 Real,
    /// To the nearest whole number, halves away from zero.
    Round "round" 1 Real,
    Fma "fma" 3 Real,
}

impl Op {
    /// Whether it is one of the mathematical functions that no instruction computes.
    pub fn is_elementary(self) -> bool {
        self == Op::Pow || (Op::Exp as u8..=Op::BesselY1 as u8).contains(&(self as u8))
    }

    /// Whether operands of these types, in the right number, may give `result`.
    pub(crate) fn accepts(self, result: Type, operands: &[Type]) -> bool {
        let uniform = operands.iter().all(|&ty| ty == result);
        let number = |ty: Type| ty.is_integer() || ty.is_floating();
        let first = operands[0];
        match self.rule() {
            Rule::Numeric => uniform && number(result),
            Rule::Ordered => uniform && (result.is_integer() || result.is_real()),
            Rule::Integer => uniform && result.is_integer(),
            Rule::Bits => uniform && (result.is_integer() || result == Type::Bool),
            Rule::Real => uniform && result.is_real(),
            Rule::Floating => uniform && result.is_floating(),
            Rule::Part => first.is_complex() && result == first.part(),
            Rule::Comparison => {
                let comparable = match self {
                    Op::Eq | Op::Ne => true,
                    Op::UnsignedLt => !first.is_floating(),
                    _ => !first.is_complex(),
                };
                result == Type::Bool && first == operands[1] && comparable
            }
            Rule::Special => match self {
                Op::Select => operands == [Type::Bool, result, result],
                Op::Convert if first == Type::Ptr => result.is_integer() || result == Type::Ptr,
                Op::Convert => result != Type::Ptr || first.is_integer(),
                Op::ZeroExtend => (first.is_integer() || first == Type::Bool) && result.is_integer(),
                Op::Bitcast => {
                    first.size() == result.size() && [first, result].iter().all(|ty| ty.is_integer() || ty.is_real())
                }
                Op::Offset => result == Type::Ptr && operands == [Type::Ptr, Type::I64],
                Op::PowInt => first == result && number(result) && operands[1].is_integer(),
                Op::Scale => result.is_real() && operands == [result, Type::I32],
                _ => result.is_complex() && operands == [result.part(); 2],
            },
        }
    }
}
