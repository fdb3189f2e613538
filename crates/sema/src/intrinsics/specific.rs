//! The specific names that may be passed as actual arguments (16.8).

use super::{Intrinsic as I, Kinds, Origin, Rules, Yields};
use crate::tree::Type;

impl I {
    /// The types of the dummies and of the result, if this name may stand for a procedure of its own.
    pub fn specific(self, kinds: Kinds) -> Option<(Vec<Type>, Type)> {
        let signature = self.signature();
        let generic = match signature.result {
            Yields::Like(I::Max | I::Min | I::Int | I::Real | I::Dble | I::Int2) => return None,
            Yields::Like(generic) if self.is_elemental() && !matches!(signature.origin, Origin::Module(_)) => generic,
            _ if GENERIC_NAMES.contains(&self) => self,
            _ => return None,
        };
        let required = signature.dummies.iter().filter(|dummy| !dummy.rules.contains(Rules::OPTIONAL));
        let dummies: Vec<_> = required.map(|dummy| dummy_type(self, dummy.rules, kinds)).collect();
        let result = match (generic.signature().result, *dummies.last()?) {
            (Yields::Part, Type::Complex(kind)) => Type::Real(kind),
            (Yields::Integer, _) => Type::Integer(kinds.integer),
            (Yields::Double, _) => Type::Real(kinds.double),
            (_, last) => last,
        };
        Some((dummies, result))
    }
}

/// The generic names that are specific names too.
#[rustfmt::skip]
const GENERIC_NAMES: &[I] = &[
    I::Abs, I::Acos, I::Acosh, I::Aimag, I::Aint, I::Anint, I::Asin, I::Asinh, I::Atan, I::Atan2, I::Atanh, I::Conjg,
    I::Cos, I::Cosh, I::Dim, I::Dprod, I::Erf, I::Erfc, I::Exp, I::Gamma, I::Index, I::Len, I::Mod, I::Nint, I::Sign,
    I::Sin, I::Sinh, I::Sqrt, I::Tan, I::Tanh,
];

fn dummy_type(name: I, rules: Rules, kinds: Kinds) -> Type {
    let kind = if rules.contains(Rules::DOUBLE) { kinds.double } else { kinds.real };
    if rules.contains(Rules::REAL) && name != I::Mod {
        Type::Real(kind)
    } else if rules.contains(Rules::INT) {
        Type::Integer(kinds.integer)
    } else if rules.contains(Rules::COMPLEX) {
        Type::Complex(kind)
    } else {
        Type::Character(1)
    }
}
