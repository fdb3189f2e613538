//! The constraints on an actual argument and its dummy (15.5.2).

use oxfort_source::Span;

use crate::tree::{ArraySpec, Attrs, CharLen, Expr, ExprKind, Intent, Object, Part, Shape, Symbol, Traits, Type};
use crate::{Cx, Error, Result, check, expr};

/// An actual argument with its dummy.
pub(super) struct Pair<'a, 'b> {
    cx: &'a Cx<'b>,
    procedure: &'a str,
    symbol: &'a Symbol,
    dummy: &'a Object,
    actual: &'a Expr,
    is_elemental: bool,
}

impl<'a, 'b> Pair<'a, 'b> {
    pub fn new(
        cx: &'a Cx<'b>,
        procedure: &'a str,
        symbol: &'a Symbol,
        actual: &'a Expr,
        is_elemental: bool,
    ) -> Result<Self> {
        Ok(Pair { cx, procedure, symbol, dummy: symbol.object().ok_or(Error::Reported)?, actual, is_elemental })
    }

    fn complaint(&self, complaint: impl std::fmt::Display) -> oxfort_source::Diagnostic {
        error!(self.actual.span, "argument `{}` of `{}` {complaint}", self.symbol.name, self.procedure)
            .with_label(self.symbol.span, "declared here")
    }

    fn require(&self, holds: bool, complaint: impl std::fmt::Display) -> Result {
        if holds { Ok(()) } else { Err(self.complaint(complaint).into()) }
    }

    /// Checks everything, and gives any warning.
    pub fn check(&self, span: Span) -> Result<Option<oxfort_source::Diagnostic>> {
        let (dummy, actual) = (self.dummy, self.actual);
        if actual.is_nil() {
            ensure!(
                dummy.has(Attrs::OPTIONAL),
                span,
                "`{}` is not OPTIONAL, so it cannot be `.nil.`",
                self.symbol.name
            );
            return Ok(None);
        }
        if matches!(actual.kind, ExprKind::Null) {
            self.require(dummy.has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::OPTIONAL), "cannot be `null()`")?;
            self.require(!dummy.is_output(), "is defined, so it cannot be `null()`")?;
            if actual.ty == Type::Null {
                return self.require(dummy.array != ArraySpec::AssumedRank, "needs a mold in `null()`").map(|()| None);
            }
        }
        self.type_and_rank()?;
        expr::check_lengths(self.cx, dummy.lengths.iter().map(CharLen::constant), actual)?;
        if dummy.ty.is_procedure() {
            let is_pointer = self.cx.program.is_pointer(actual) || matches!(actual.kind, ExprKind::Null);
            let needs_pointer = dummy.is_pointer() && dummy.intent != Some(Intent::In);
            return self.require(is_pointer || !needs_pointer, "must be a procedure pointer").map(|()| None);
        }
        match dummy.is_indirect() {
            true => self.indirect()?,
            false if dummy.is_output() => check::definable(self.cx, actual)?,
            false => {}
        }
        if self.cx.exprs.is_coindexed(actual) {
            self.coindexed()?;
        }
        if dummy.corank() > 0 {
            self.coarray()?;
        } else if dummy.is_allocatable() && dummy.intent == Some(Intent::Out) {
            self.require(self.cx.program.corank(actual) == 0, "would deallocate a coarray")?;
        }
        self.in_place()?;
        self.assumed_rank()?;
        let is_short = dummy.array.is_scalar() && dummy.constant_len().zip(actual.len).is_some_and(|(a, b)| a > b);
        let warning = match () {
            () if is_short => "is longer than the string that is passed",
            () if self.drops_polymorphism() => "is not polymorphic, so the standard lets it take no polymorphic object",
            () => return Ok(None),
        };
        Ok(Some(oxfort_source::Diagnostic { severity: oxfort_source::Severity::Warning, ..self.complaint(warning) }))
    }

    /// Whether a `class(t)` goes to a pointer or allocatable of `type(t)` that may change, as gfortran allows.
    fn drops_polymorphism(&self) -> bool {
        let may_change =
            self.dummy.is_allocatable() || (self.dummy.is_pointer() && self.dummy.intent != Some(Intent::In));
        may_change && matches!((self.dummy.ty, self.actual.ty), (Type::Derived(_), Type::Class(_)))
    }

    /// What is checked also where the caller has no interface.
    pub fn type_and_rank(&self) -> Result {
        let (program, dummy, actual) = (&self.cx.program, self.dummy, self.actual);
        match (dummy.ty, actual.ty) {
            _ if dummy.has(Attrs::NO_ARG_CHECK) => return Ok(()),
            (Type::Procedure(wanted), Type::Procedure(found)) => {
                return check::procedure_fits(program, wanted, actual, found)
                    .map_err(|why| self.complaint(format_args!("cannot be this procedure: {why}")).into());
            }
            (Type::Assumed, found) => {
                let has_behavior = |id: crate::tree::DerivedId| {
                    !program[id].bindings.is_empty() || program[id].traits.contains(Traits::FINAL)
                };
                let complaint = "has assumed type, so it cannot take a type with bindings or final procedures";
                self.require(!found.derived().is_some_and(has_behavior), complaint)?;
            }
            _ => {}
        }
        if !program.accepts(dummy.ty, actual.ty) || (actual.ty == Type::Assumed && dummy.ty != Type::Assumed) {
            let (wanted, found) = (program.type_name(dummy.ty), program.type_name(actual.ty));
            return self.require(false, format_args!("must be {wanted}, not {found}"));
        }
        let (wanted, found) = (dummy.rank(), actual.rank());
        match &dummy.array {
            ArraySpec::AssumedRank => Ok(()),
            _ if actual.shape == Shape::AssumedRank => self.require(false, "cannot have assumed rank"),
            ArraySpec::Explicit(_) | ArraySpec::AssumedSize { .. } => self.sequence(),
            ArraySpec::Scalar if !self.is_elemental => self.require(found == 0, "must be a scalar, not an array"),
            _ => {
                self.require(
                    self.is_elemental || wanted == found,
                    format_args!("must have rank {wanted}, not {found}"),
                )?;
                self.require(!check::is_assumed_size(program, actual), "cannot be an assumed-size array")
            }
        }
    }

    /// Sequence association (15.5.2.12).
    fn sequence(&self) -> Result {
        let (program, dummy, actual) = (&self.cx.program, self.dummy, self.actual);
        let mut available = actual.shape.size();
        if actual.is_scalar() && !matches!(actual.kind, ExprKind::Null) {
            let parts = actual.as_designator().map_or(&[][..], |designator| &designator.parts);
            let is_element =
                matches!(parts, [.., Part::Subscripts(_)] | [.., Part::Subscripts(_), Part::Substring { .. }]);
            let is_free = actual.ty == Type::Character(1) || dummy.ty == Type::Assumed;
            self.require(is_element || is_free, "must be an array, not a scalar")?;
            if is_element {
                let array = actual.as_designator().and_then(|it| program.objects_along(it).next_back());
                let has_gaps = array.is_some_and(|array| {
                    !array.has(Attrs::CONTIGUOUS)
                        && (array.is_pointer() || matches!(array.array, ArraySpec::AssumedShape(_)))
                });
                let complaint = "is an array, so it cannot take an element of a pointer or an assumed-shape array";
                self.require(is_free || !has_gaps, complaint)?;
                self.require(!actual.ty.is_polymorphic(), "is an array, so it cannot take a polymorphic element")?;
                available = None;
            }
        }
        let mut needed = dummy.array.shape().size();
        let mut unit = "elements";
        if dummy.ty.is_character() {
            let characters = |count: Option<i64>, len: Option<i64>| count?.checked_mul(len?);
            (needed, available) = (characters(needed, dummy.constant_len()), characters(available, actual.len));
            unit = "characters";
        }
        match needed.zip(available) {
            Some((needed, available)) if unit == "elements" || !actual.is_scalar() => {
                self.require(needed <= available, format_args!("has {needed} {unit}, but only {available} are passed"))
            }
            _ => Ok(()),
        }
    }

    /// A dummy that is a pointer or allocatable (15.5.2.6 to 15.5.2.8).
    fn indirect(&self) -> Result {
        let (program, dummy, actual) = (&self.cx.program, self.dummy, self.actual);
        let is_null = matches!(actual.kind, ExprKind::Null);
        if dummy.has(Attrs::CONTIGUOUS) && !is_null {
            self.require(check::is_simply_contiguous(program, actual), "must be simply contiguous")?;
        }
        if dummy.is_allocatable() {
            self.require(is_null || program.is_allocatable(actual), "must be allocatable")?;
        } else if !is_null && !program.is_pointer(actual) {
            self.require(dummy.intent == Some(Intent::In), "must be a pointer")?;
            self.require(
                !check::is_scattered(program, actual),
                "cannot point to a component that a LEN parameter sizes, across an array",
            )?;
            return self.require(check::is_target(program, actual), "must be a pointer or a target");
        }
        // A pointer that the procedure cannot change need only be compatible.
        if dummy.is_allocatable() || dummy.intent != Some(Intent::In) {
            let wanted = || format!("must be exactly {}", program.type_name(dummy.ty));
            if !program.same_type(dummy.ty, actual.ty) && !self.drops_polymorphism() {
                return self.require(false, wanted());
            }
        }
        if let Some((wanted, found)) = dummy.constant_len().zip(actual.len) {
            self.require(wanted == found, format_args!("must have length {wanted}, not {found}"))?;
        }
        if let Some(declared) = program.declaration(actual).filter(|_| dummy.ty.is_character()) {
            let is_deferred = |object: &Object| object.has_deferred_len();
            let complaint = "must have a deferred length exactly if the actual argument has";
            self.require(is_deferred(dummy) == is_deferred(declared), complaint)?;
        }
        let lengths = program.declaration(actual).into_iter().flat_map(|it| it.lengths.iter().zip(&dummy.lengths));
        let agree = lengths.into_iter().all(|(a, b)| (*a == CharLen::Deferred) == (*b == CharLen::Deferred));
        self.require(agree, "must defer the same LEN parameters as the actual argument")?;
        if dummy.is_output() { check::associable(self.cx, actual) } else { Ok(()) }
    }

    /// An actual argument on another image is passed as a copy (15.5.2.5).
    fn coindexed(&self) -> Result {
        let (dummy, actual) = (self.dummy, self.actual);
        let traits = self.cx.program.traits(actual.ty);
        let is_read_only = dummy.is_input();
        self.require(dummy.corank() == 0, "must be a coarray")?;
        self.require(
            !dummy.is_pointer() && !traits.contains(Traits::POINTER),
            "cannot take a pointer on another image",
        )?;
        self.require(
            !(dummy.ty.is_polymorphic() && actual.ty.is_polymorphic()),
            "is polymorphic, so it cannot take a coindexed object that is",
        )?;
        let is_allocatable = dummy.is_allocatable() || traits.contains(Traits::ALLOCATABLE);
        self.require(is_read_only || !is_allocatable, "must be INTENT(IN) to take an allocatable on another image")
    }

    /// A dummy that is a coarray (15.5.2.9).
    fn coarray(&self) -> Result {
        let (program, dummy, actual) = (&self.cx.program, self.dummy, self.actual);
        let (wanted, found) = (dummy.corank(), program.corank(actual));
        self.require(found > 0, "must be a coarray")?;
        self.require(!dummy.is_allocatable() || wanted == found, format_args!("must have corank {wanted}"))?;
        let is_volatile = check::has_attribute(program, actual, Attrs::VOLATILE);
        self.require(is_volatile == dummy.has(Attrs::VOLATILE), "must be VOLATILE exactly if the actual argument is")?;
        let takes_strides = matches!(dummy.array, ArraySpec::AssumedShape(_)) && !dummy.has(Attrs::CONTIGUOUS);
        self.require(takes_strides || check::is_simply_contiguous(program, actual), "must be simply contiguous")
    }

    /// What a dummy of assumed rank could not know the extents of (C715, C844).
    fn assumed_rank(&self) -> Result {
        let (program, dummy, actual) = (&self.cx.program, self.dummy, self.actual);
        let Some(declared) = program.declaration(actual).filter(|_| dummy.array == ArraySpec::AssumedRank) else {
            return Ok(());
        };
        let is_described = matches!(declared.array, ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank);
        let complaint = "has assumed rank, so an argument of assumed type needs an assumed shape or rank";
        self.require(actual.ty != Type::Assumed || is_described, complaint)?;
        let may_be_open = matches!(declared.array, ArraySpec::AssumedSize { .. } | ArraySpec::AssumedRank);
        let is_reset = dummy.intent == Some(Intent::Out) && program.needs_reset(dummy.ty);
        let complaint = "is INTENT(OUT), so with this type it cannot take an array of assumed size or rank";
        self.require(!is_reset || !may_be_open || declared.is_indirect(), complaint)
    }

    /// What rules out passing a copy.
    fn in_place(&self) -> Result {
        const SHARED: Attrs = Attrs::VOLATILE.union(Attrs::ASYNCHRONOUS);
        let (program, dummy, actual) = (&self.cx.program, self.dummy, self.actual);
        if actual.as_designator().is_some_and(|it| it.has_vector_subscript()) && !self.is_elemental {
            let is_definable = dummy.is_output() || dummy.has(SHARED);
            self.require(!is_definable, "may be defined, so it cannot have a vector subscript")?;
        }
        if dummy.has(SHARED) && !dummy.has(Attrs::VALUE) && check::has_attribute(program, actual, SHARED) {
            let takes_strides =
                matches!(dummy.array, ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank | ArraySpec::Deferred(_));
            let is_passed_as_is = (takes_strides && !dummy.has(Attrs::CONTIGUOUS)) || dummy.array.is_scalar();
            let complaint = "is VOLATILE or ASYNCHRONOUS, so it needs an array that is simply contiguous";
            self.require(is_passed_as_is || check::is_simply_contiguous(program, actual), complaint)?;
        }
        Ok(())
    }
}
