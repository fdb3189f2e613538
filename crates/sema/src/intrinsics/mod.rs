//! Intrinsic procedures and modules: their table, the checks on a reference, and folding.

mod arguments;
mod bind;
mod constraints;
mod editions;
mod fold;
mod reference;
mod result;
mod rewrite;
mod signature;
mod specific;
mod storage;
mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::reference::{Actual, Context, Kinds, function, subroutine};
pub(crate) use self::result::common_type;
pub use self::signature::{Category, Dummy, Origin, Rules, Signature, Yields};
pub use self::storage::to_storage;
pub use self::table::Intrinsic;
use self::table::TABLE;

/// The forms of each name.
static FORMS: LazyLock<FxHashMap<&str, Vec<Intrinsic>>> = LazyLock::new(|| {
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    for (intrinsic, signature) in TABLE {
        forms.entry(signature.name).or_default().push(*intrinsic);
    }
    forms
});

impl Intrinsic {
    /// The first form of the procedure with this lower-case name. Those of intrinsic modules are not found.
    pub fn lookup(name: &str) -> Option<Intrinsic> {
        let first = FORMS.get(name)?[0];
        matches!(first.signature().origin, Origin::Standard | Origin::Gnu).then_some(first)
    }

    pub fn signature(self) -> &'static Signature {
        &TABLE[self as usize].1
    }

    pub fn name(self) -> &'static str {
        self.signature().name
    }

    /// Every form with this one's name. Some GNU extensions are both functions and subroutines.
    pub fn forms(self) -> impl Iterator<Item = Intrinsic> {
        FORMS[self.name()].iter().copied()
    }

    pub fn is_subroutine(self) -> bool {
        use Category::{ElementalSubroutine, PureSubroutine, Subroutine};
        matches!(self.signature().category, ElementalSubroutine | PureSubroutine | Subroutine)
    }

    pub fn is_elemental(self) -> bool {
        matches!(self.signature().category, Category::Elemental | Category::ElementalSubroutine)
    }

    pub fn is_inquiry(self) -> bool {
        self.signature().category == Category::Inquiry
    }

    pub fn is_pure(self) -> bool {
        !matches!(self.signature().category, Category::Impure | Category::Subroutine)
    }

    /// The dummy argument at a position. The last one of MAX and MIN repeats.
    pub fn dummy(self, position: usize) -> &'static Dummy {
        let dummies = self.signature().dummies;
        &dummies[position.min(dummies.len() - 1)]
    }

    /// Whether the procedure may define the argument at this position.
    pub fn defines(self, position: usize) -> bool {
        self.dummy(position).rules.contains(Rules::OUT)
    }

    /// Whether the procedure asks about the argument at this position without reading its value.
    pub fn inquires(self, position: usize) -> bool {
        self.dummy(position).rules.contains(Rules::INQUIRED)
    }
}

/// The procedures that an intrinsic module has beyond what its source declares.
pub fn module_procedures(module: &str) -> impl Iterator<Item = (&'static str, Intrinsic)> {
    let is_member = move |signature: &Signature| matches!(signature.origin, Origin::Module(owner) if owner == module);
    TABLE.iter().filter(move |(_, signature)| is_member(signature)).map(|(intrinsic, row)| (row.name, *intrinsic))
}

/// The Fortran source of an intrinsic module.
pub fn module_source(name: &str) -> Option<&'static str> {
    Some(match name {
        "ieee_arithmetic" => include_str!("modules/ieee_arithmetic.f90"),
        "ieee_exceptions" => include_str!("modules/ieee_exceptions.f90"),
        "ieee_features" => include_str!("modules/ieee_features.f90"),
        "iso_c_binding" => include_str!("modules/iso_c_binding.f90"),
        "iso_fortran_env" => include_str!("modules/iso_fortran_env.f90"),
        "omp_lib" => include_str!("modules/omp_lib.f90"),
        "openacc" => {
            concat!("module openacc\n", include_str!("../../../acc-runtime/include/openacc_lib.h"), "end module\n")
        }
        _ => return None,
    })
}
