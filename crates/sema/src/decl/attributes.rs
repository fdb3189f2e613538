//! All that declarations can say of a name, and what cannot be said together (8.5).

use oxfort_source::Diagnostic;
use oxfort_syntax::ast::{AttrKind, Ident};

use crate::Result;
use crate::tree::Attrs;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Given: u32 {
        const ALLOCATABLE = 1;
        const ASYNCHRONOUS = 1 << 1;
        const BIND = 1 << 2;
        const CODIMENSION = 1 << 3;
        const CONTIGUOUS = 1 << 4;
        const DIMENSION = 1 << 5;
        const EXTERNAL = 1 << 6;
        const INTENT = 1 << 7;
        const INTRINSIC = 1 << 8;
        const OPTIONAL = 1 << 9;
        const PARAMETER = 1 << 10;
        const POINTER = 1 << 11;
        const PROTECTED = 1 << 12;
        const SAVE = 1 << 13;
        const TARGET = 1 << 14;
        const VALUE = 1 << 15;
        const VOLATILE = 1 << 16;
        const NO_ARG_CHECK = 1 << 17;
        const TYPE = 1 << 18;
        const INIT = 1 << 19;
        const DUMMY = 1 << 20;
        const RESULT = 1 << 21;
        const COMMON = 1 << 22;
        const EQUIVALENCE = 1 << 23;
        const DATA = 1 << 24;
        const CRAY_POINTER = 1 << 25;
        const POINTEE = 1 << 26;
        /// By a PROCEDURE statement.
        const PROCEDURE = 1 << 27;
        /// By an interface body.
        const INTERFACE = 1 << 28;
        const ABSTRACT = 1 << 29;
        /// A subprogram or an ENTRY statement defines it.
        const SUBPROGRAM = 1 << 30;
        /// With the prefix MODULE.
        const SEPARATE = 1 << 31;
    }
}

macro_rules! any {
    ($($flag:ident)|+) => { $crate::decl::Given::empty()$(.union($crate::decl::Given::$flag))+ };
}
pub(crate) use any;

/// The ways to declare a procedure that is defined elsewhere.
pub const DECLARED_PROCEDURE: Given = any!(EXTERNAL | PROCEDURE | INTERFACE);

/// Nothing on the left of a row goes with anything on its right.
#[rustfmt::skip]
const CONFLICTS: &[(Given, Given)] = &[
    (any!(SUBPROGRAM | ABSTRACT | SEPARATE), Given::all()),
    (any!(INTRINSIC), Given::TYPE.complement()),
    (any!(PARAMETER), any!(TYPE | DIMENSION | INIT).complement()),
    (any!(POINTER), any!(ALLOCATABLE | TARGET | VALUE | CODIMENSION | EQUIVALENCE | CRAY_POINTER | POINTEE)),
    (any!(ALLOCATABLE), any!(VALUE | BIND | INIT | DATA | COMMON | EQUIVALENCE | CRAY_POINTER | POINTEE)),
    (DECLARED_PROCEDURE, DECLARED_PROCEDURE),
    (DECLARED_PROCEDURE, any!(ALLOCATABLE | ASYNCHRONOUS | CODIMENSION | CONTIGUOUS | DIMENSION | TARGET | VALUE)),
    (DECLARED_PROCEDURE, any!(VOLATILE | EQUIVALENCE | CRAY_POINTER)),
    (any!(PROCEDURE | INTERFACE), any!(TYPE)),
    (any!(DUMMY | RESULT), any!(SAVE | INIT | DATA | COMMON | EQUIVALENCE | POINTEE)),
    (any!(DUMMY), any!(RESULT)),
    (any!(COMMON), any!(SAVE | BIND | PROTECTED | CODIMENSION | POINTEE)),
    (any!(EQUIVALENCE), any!(TARGET | BIND | CODIMENSION | POINTEE)),
    (any!(VALUE), any!(VOLATILE | CODIMENSION)),
    (any!(CODIMENSION), any!(RESULT | BIND | CRAY_POINTER | POINTEE)),
    (any!(POINTEE), any!(TARGET | SAVE | INIT | DATA | CRAY_POINTER)),
    (any!(CRAY_POINTER), any!(DIMENSION | TARGET)),
];

/// What may be said of a name more than once.
const REPEATABLE: Given = any!(DUMMY | SAVE | EQUIVALENCE | DATA | CRAY_POINTER | NO_ARG_CHECK);

const OBJECT_ATTRS: &[(Given, Attrs)] = &[
    (Given::ALLOCATABLE, Attrs::ALLOCATABLE),
    (Given::ASYNCHRONOUS, Attrs::ASYNCHRONOUS),
    (Given::BIND, Attrs::BIND_C),
    (Given::CONTIGUOUS, Attrs::CONTIGUOUS),
    (Given::NO_ARG_CHECK, Attrs::NO_ARG_CHECK),
    (Given::OPTIONAL, Attrs::OPTIONAL),
    (Given::POINTER, Attrs::POINTER),
    (Given::PROTECTED, Attrs::PROTECTED),
    (any!(SAVE | INIT | DATA), Attrs::SAVE),
    (Given::TARGET, Attrs::TARGET),
    (Given::VALUE, Attrs::VALUE),
    (Given::VOLATILE, Attrs::VOLATILE),
];

impl Given {
    /// The flag of an attribute that an entity can have.
    pub fn of(kind: &AttrKind) -> Option<Given> {
        Some(match kind {
            AttrKind::Allocatable => Given::ALLOCATABLE,
            AttrKind::Asynchronous => Given::ASYNCHRONOUS,
            AttrKind::Bind(_) => Given::BIND,
            AttrKind::Codimension(_) => Given::CODIMENSION,
            AttrKind::Contiguous => Given::CONTIGUOUS,
            AttrKind::Dimension(_) | AttrKind::Rank(_) => Given::DIMENSION,
            AttrKind::External => Given::EXTERNAL,
            AttrKind::Intent(_) => Given::INTENT,
            AttrKind::Intrinsic => Given::INTRINSIC,
            AttrKind::Optional => Given::OPTIONAL,
            AttrKind::Parameter => Given::PARAMETER,
            AttrKind::Pointer => Given::POINTER,
            AttrKind::Protected => Given::PROTECTED,
            AttrKind::Save => Given::SAVE,
            AttrKind::Target => Given::TARGET,
            AttrKind::Value => Given::VALUE,
            AttrKind::Volatile => Given::VOLATILE,
            _ => return None,
        })
    }

    /// Adds one flag, which `ident` gives.
    pub fn add(&mut self, flag: Given, ident: &Ident) -> Result {
        let name = &ident.name;
        if self.contains(flag) {
            let repeats = if flag.intersects(any!(SUBPROGRAM | INTERFACE | ABSTRACT | SEPARATE | PROCEDURE)) {
                "is already declared".into()
            } else {
                format!("already {}", flag.predicate())
            };
            ensure!(REPEATABLE.contains(flag), ident.span, "`{name}` {repeats}");
            return Ok(());
        }
        let rivals = CONFLICTS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|(side, _)| side.contains(flag));
        let rivals = rivals.fold(Given::empty(), |all, (_, other)| all | other) & *self;
        if !rivals.is_empty()
            && let Some(rival) = rivals.iter().next()
        {
            return Err(conflict(ident, rival, flag).into());
        }
        *self |= flag;
        Ok(())
    }

    pub fn object_attrs(self) -> Attrs {
        OBJECT_ATTRS.iter().filter(|(given, _)| self.intersects(*given)).map(|(_, attr)| *attr).collect()
    }

    /// What a flag says of its name, as a verb's two forms and the rest.
    fn phrase(self) -> (&'static str, &'static str, String) {
        let (is, rest) = match self {
            Given::TYPE => (false, "a type"),
            Given::INIT => (false, "an initial value"),
            Given::DIMENSION => (false, "dimensions"),
            Given::PARAMETER => (true, "a named constant"),
            Given::DUMMY => (true, "a dummy argument"),
            Given::RESULT => (true, "a function result"),
            Given::COMMON => (true, "in COMMON"),
            Given::EQUIVALENCE => (true, "in an EQUIVALENCE"),
            Given::DATA => (true, "initialised by DATA"),
            Given::CRAY_POINTER => (true, "a Cray pointer"),
            Given::POINTEE => (true, "a Cray pointee"),
            Given::PROCEDURE => (true, "declared by a PROCEDURE statement"),
            Given::INTERFACE | Given::SEPARATE => (true, "declared by an interface body"),
            Given::ABSTRACT => (true, "an abstract interface"),
            Given::SUBPROGRAM => (true, "the name of a subprogram"),
            _ => {
                let keyword = self.iter_names().next().map_or("", |(keyword, _)| keyword);
                return ("has", "have", format!("the {keyword} attribute"));
            }
        };
        if is { ("is", "be", rest.into()) } else { ("has", "have", rest.into()) }
    }

    /// Such as "is a dummy argument".
    pub fn predicate(self) -> String {
        let (verb, _, rest) = self.phrase();
        format!("{verb} {rest}")
    }

    /// Such as "be a dummy argument".
    pub fn infinitive(self) -> String {
        let (_, verb, rest) = self.phrase();
        format!("{verb} {rest}")
    }
}

fn conflict(ident: &Ident, old: Given, new: Given) -> Diagnostic {
    error!(ident.span, "`{}` {}, so it cannot {}", ident.name, old.predicate(), new.infinitive())
}
