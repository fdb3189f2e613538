//! Whether two procedures have the same characteristics (15.3).

use std::mem::discriminant;

use crate::tree::{
    ArraySpec, Attrs, CharLen, Expr, ExprKind, Interface, InterfaceId, Object, ProcedureKind, Program, SymbolId, Type,
};

/// Fails with what differs.
type Same = Result<(), String>;

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Same {
    if holds { Ok(()) } else { Err(complaint()) }
}

/// Compares the dummies and the results. The type of the dummy at `passed` may differ.
pub fn same_characteristics(program: &Program, a: InterfaceId, b: InterfaceId, passed: Option<usize>) -> Same {
    Comparison { program, assumed: Vec::new() }.interfaces(a, b, passed)
}

/// Whether `procedure`, whose interface is `found`, can be associated with a dummy procedure or a procedure pointer
/// whose interface is `wanted` (10.2.2.4, 15.5.2.10).
pub fn procedure_fits(program: &Program, wanted: InterfaceId, procedure: &Expr, found: InterfaceId) -> Same {
    let (a, b) = (&program[wanted], &program[found]);
    let is_intrinsic = matches!(procedure.kind, ExprKind::Procedure(symbol)
        if program[symbol].procedure().is_some_and(|it| it.kind == ProcedureKind::Generated));
    require(!b.is_elemental || is_intrinsic, || "it is elemental".into())?;
    require(!a.is_pure || b.is_pure, || "it is not pure".into())?;
    same_characteristics(program, wanted, found, None)
}

/// Why a procedure cannot be called without an explicit interface, if it cannot (15.4.2.2).
pub fn needs_explicit_interface(program: &Program, interface: &Interface) -> Option<String> {
    const SPECIAL: Attrs = Attrs::INCIDENTAL.union(Attrs::CONTIGUOUS).union(Attrs::NO_ARG_CHECK).complement();
    let of_dummy = |dummy: &Object| match (&dummy.array, dummy.ty) {
        _ if dummy.corank() > 0 => Some("is a coarray".into()),
        (ArraySpec::AssumedShape(_), _) => Some("has assumed shape".into()),
        (ArraySpec::AssumedRank, _) => Some("has assumed rank".into()),
        (_, Type::Class(_) | Type::Unlimited) => Some("is polymorphic".into()),
        (_, Type::Assumed) => Some("has assumed type".into()),
        _ => (dummy.attrs & SPECIAL).iter_names().next().map(|(attribute, _)| format!("is {attribute}")),
    };
    let mut dummies = interface.dummies.iter().flatten().map(|&dummy| &program[dummy]);
    let dummy = dummies.find_map(|it| Some(format!("its argument `{}` {}", it.name, of_dummy(it.object()?)?)));
    let result = interface.result.and_then(|result| program[result].object()).and_then(|result| match &result.len {
        _ if result.rank() > 0 => Some("it returns an array"),
        _ if result.is_indirect() => Some("its result is a pointer or allocatable"),
        Some(CharLen::Expr(_)) => Some("the length of its result is not constant"),
        _ => None,
    });
    dummy.or(result.or(interface.is_elemental.then_some("it is elemental")).map(String::from))
}

struct Comparison<'a> {
    program: &'a Program,
    /// The pairs that are being compared, since an interface can lead back to itself.
    assumed: Vec<(InterfaceId, InterfaceId)>,
}

impl Comparison<'_> {
    fn interfaces(&mut self, first: InterfaceId, second: InterfaceId, passed: Option<usize>) -> Same {
        if first == second || self.assumed.contains(&(first, second)) {
            return Ok(());
        }
        self.assumed.push((first, second));
        let (a, b) = (&self.program[first], &self.program[second]);
        let clash = (a.is_subroutine && b.result.is_some()) || (b.is_subroutine && a.result.is_some());
        require(!clash, || "one is a function and the other a subroutine".into())?;
        let are_explicit = a.is_explicit && b.is_explicit;
        if let (Some(x), Some(y)) = (self.program.result(first), self.program.result(second)) {
            let outcome = if are_explicit { self.objects(x, y, false) } else { self.types(x, y) };
            outcome.map_err(|what| format!("the results differ in {what}"))?;
        }
        if !are_explicit {
            return Ok(());
        }
        let counts = (a.dummies.len(), b.dummies.len());
        require(counts.0 == counts.1, || format!("one has {} arguments and the other {}", counts.0, counts.1))?;
        for (position, (&x, &y)) in a.dummies.iter().zip(&b.dummies).enumerate() {
            self.dummies(x, y, passed == Some(position)).map_err(|what| {
                let name = x.or(y).map_or("*", |dummy| &self.program[dummy].name);
                format!("the argument `{name}` differs in {what}")
            })?;
        }
        Ok(())
    }

    fn dummies(&mut self, a: Option<SymbolId>, b: Option<SymbolId>, is_passed: bool) -> Same {
        let (Some(a), Some(b)) = (a, b) else { return require(a == b, || "being an alternate return".into()) };
        match (self.program[a].object(), self.program[b].object()) {
            (Some(a), Some(b)) => self.objects(a, b, is_passed),
            _ => Ok(()),
        }
    }

    fn types(&mut self, a: &Object, b: &Object) -> Same {
        match (a.ty, b.ty) {
            (Type::Procedure(a), Type::Procedure(b)) => self.interfaces(a, b, None).map_err(|_| "its interface".into()),
            (a, b) => require(self.program.same_type(a, b), || {
                format!("type: {} and {}", self.program.type_name(a), self.program.type_name(b))
            }),
        }
    }

    fn objects(&mut self, a: &Object, b: &Object, is_passed: bool) -> Same {
        const COMPARED: Attrs = Attrs::INCIDENTAL.complement();
        if !(is_passed || a.has(Attrs::NO_ARG_CHECK) || b.has(Attrs::NO_ARG_CHECK)) {
            self.types(a, b)?;
        }
        require(a.rank() == b.rank(), || "rank".into())?;
        require(a.corank() == b.corank(), || "corank".into())?;
        require(a.intent == b.intent, || "INTENT".into())?;
        if let Some((name, _)) = ((a.attrs ^ b.attrs) & COMPARED).iter_names().next() {
            return Err(format!("the {name} attribute"));
        }
        let same_len = match (&a.len, &b.len) {
            (Some(CharLen::Constant(a)), Some(CharLen::Constant(b))) => a == b,
            (a, b) => (*a == Some(CharLen::Deferred)) == (*b == Some(CharLen::Deferred)),
        };
        require(same_len, || "length".into())?;
        let is_explicit = |array: &ArraySpec| matches!(array, ArraySpec::Explicit(_) | ArraySpec::AssumedSize { .. });
        let same_form =
            discriminant(&a.array) == discriminant(&b.array) || (is_explicit(&a.array) && is_explicit(&b.array));
        let (x, y) = (a.array.shape(), b.array.shape());
        let same_extents = x.extents().iter().zip(y.extents()).all(|(x, y)| x.zip(*y).is_none_or(|(x, y)| x == y));
        require(same_form && same_extents, || "shape".into())
    }
}
