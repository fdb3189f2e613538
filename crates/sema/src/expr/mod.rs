//! Expressions (F2023 clause 10). Each is typed and, where it is constant, folded.

mod array;
mod convert;
mod designator;
mod enumeration;
mod image_selector;
mod literal;
mod operator;
mod outline;
mod parameters;
mod structure;
mod subobject;
mod subscript;

use oxfort_source::{Name, Span};
use oxfort_syntax::ast;
use rustc_hash::FxHashMap;

pub use self::array::{elements, for_each_index};
pub use self::convert::{
    assigned, convert, converted, initial_value, is_assignable, parenthesized, resize, without_hollerith,
};
pub use self::designator::{Member, component, member, named, reference};
pub use self::enumeration::{are_comparable, ordinal};
pub use self::operator::{choice, common_shape, intrinsic_binary};
pub use self::outline::{are_plain, outline, outlined};
pub use self::parameters::{
    as_parameter, check_lengths, known_lengths, length_inquiry, length_values, parameters_among,
};
pub use self::structure::construct;
pub use self::subscript::{integers, trip_count};
use crate::constant::{MAX_ELEMENTS, MAX_JOINED, MAX_PRODUCTS};
use crate::intrinsics::Intrinsic;
use crate::tree::{Expr, ExprKind, ScopeId, Shape, StmtKind, SymbolId, Type};
use crate::{Cx, Result, access, check};

/// What the analysis of expressions remembers.
#[derive(Default)]
pub struct State {
    /// Whether the expression must be constant, so that no array constructor is too big to fold.
    needs_constant: bool,
    /// How many implied DOs enclose it whose variables have no value yet.
    implied_depth: usize,
    /// How many trips the implied DOs that are being unrolled have started on, the finished inner ones included.
    trips: Option<i64>,
    /// The scopes and variables of implied DOs that have been unrolled, by outer scope, name and kind.
    idle_indices: FxHashMap<(ScopeId, Name, Option<u8>), (ScopeId, SymbolId)>,
    /// The procedures that stand for specific intrinsics.
    pub stand_ins: FxHashMap<Intrinsic, SymbolId>,
    /// What STAT= and NOTIFY= in the current statement's image selectors do. Nothing can fail, so it is done first.
    pub image_effects: Vec<StmtKind>,
    /// Where the current statement has a designator with an image selector, which the typed tree does not keep.
    pub coindexed: Vec<Span>,
}

impl State {
    pub fn is_coindexed(&self, designator: &Expr) -> bool {
        self.coindexed.iter().any(|selected| selected.start() == designator.span.start())
    }
}

/// Anything that can be an actual argument: also a procedure, a BOZ or Hollerith constant, `null()`, and an object of
/// assumed size, rank or type.
pub fn analyze(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    use ast::ExprKind as E;
    let span = source.span;
    match &source.kind {
        E::Integer { digits, kind } => literal::integer(cx, digits, kind.as_deref(), span),
        E::Real { text, kind } => literal::real(cx, text, kind.as_deref(), span),
        E::Complex(re, im) => literal::complex(cx, re, im, span),
        E::Character { value, kind } => literal::character(cx, &value.bytes, &value.escapes, kind.as_deref(), span),
        E::Logical { value, kind } => literal::logical(cx, *value, kind.as_deref(), span),
        E::Boz { radix, digits } => literal::boz(digits, *radix, span),
        E::Hollerith(text) => Ok(literal::hollerith(text, span)),
        E::Name(_) | E::Apply { .. } | E::Component { .. } | E::Coindex { .. } => {
            let reference = reference(cx, source)?;
            let is_abstract = matches!(reference.ty, Type::Derived(id) if cx.program[id].is_abstract);
            ensure!(!is_abstract, span, "an object that is not polymorphic cannot be of an abstract type");
            subobject::fold(&cx.program, reference, cx.exprs.needs_constant)
        }
        E::Array { ty, items } => array::constructor(cx, ty.as_deref(), items, span),
        E::Paren(operand) => Ok(parenthesized(value(cx, operand)?, span)),
        E::Unary { op, operand } => operator::unary(cx, *op, operand, span),
        E::Binary { op, lhs, rhs } => operator::binary(cx, *op, lhs, rhs, span),
        E::DefinedUnary { op, operand } => operator::defined(cx, op, &[operand], span),
        E::DefinedBinary { op, lhs, rhs } => operator::defined(cx, op, &[lhs, rhs], span),
        E::Conditional { condition, then, otherwise } => operator::conditional(cx, condition, then, otherwise, span),
        E::ImpliedDo(_) => fail!(span, "an implied DO cannot stand here"),
        E::Nil => fail!(span, "`.nil.` can only be a consequent of a conditional argument"),
    }
}

/// A data value with a type and a shape.
pub fn value(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let value = without_hollerith(analyze(cx, source)?);
    check_value(cx, &value)?;
    Ok(value)
}

/// Refuses what has no value of its own.
pub fn check_value(cx: &Cx, value: &Expr) -> Result {
    let (span, name) = (value.span, || check::name_of(&cx.program, value));
    ensure!(!matches!(value.kind, ExprKind::Null), span, "`null()` has no value, so it cannot stand here");
    match value.ty {
        Type::Procedure(_) => fail!(span, "{} is a procedure, not a value", name()),
        Type::Boz => fail!(span, "a BOZ literal cannot stand here; give it a type with `int` or `real`"),
        Type::Assumed => fail!(span, "{} has assumed type, so it can only be an actual argument", name()),
        _ if value.is_scalar() => return Ok(()),
        _ => {}
    }
    ensure!(
        value.shape != Shape::AssumedRank,
        span,
        "{} has assumed rank, so it can only be an actual argument",
        name()
    );
    ensure!(
        !check::is_assumed_size(&cx.program, value),
        span,
        "{} is an assumed-size array, so it needs an upper bound in its last dimension",
        name()
    );
    Ok(())
}

/// A variable, which need not be definable and may have assumed size, rank or type.
pub fn designator(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let variable = reference(cx, source)?;
    check::variable(cx, &variable)?;
    Ok(variable)
}

/// A variable that is about to be defined.
pub fn variable(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let variable = reference(cx, source)?;
    access::defined(cx, &variable);
    check::definable(cx, &variable)?;
    check_value(cx, &variable)?;
    Ok(variable)
}

/// As [`analyze`], for a place that needs a constant. The result may still not be one.
pub fn folded(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let outer = std::mem::replace(&mut cx.exprs.needs_constant, true);
    let value = analyze(cx, source);
    cx.exprs.needs_constant = outer;
    value
}

/// A constant of any type, BOZ and Hollerith included.
pub fn constant(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let value = folded(cx, source)?;
    require_constant(cx, &value)?;
    Ok(value)
}

fn require_constant(cx: &Cx, value: &Expr) -> Result {
    if value.as_constant().is_some() {
        return Ok(());
    }
    let mut variable = None;
    value.any(|part| {
        variable = part.base_symbol().filter(|&symbol| cx.program[symbol].variable().is_some());
        variable.is_some()
    });
    let error = error!(value.span, "this must be a constant expression");
    Err(match variable {
        Some(symbol) => error.with_note(format!("`{}` is a variable", cx.program[symbol].name)).into(),
        None if value.any(has_constant_operands) => {
            let limits = format!("{MAX_ELEMENTS} elements, {MAX_PRODUCTS} products or {MAX_JOINED} characters");
            error.with_note(format!("an operation on constants is evaluated only up to {limits}")).into()
        }
        None => error.into(),
    })
}

pub fn constant_integer(cx: &mut Cx, source: &ast::Expr) -> Result<i64> {
    let value = constant(cx, source)?;
    check_scalar(cx, &value, value.ty.is_integer(), "an integer")?;
    convert(value, Type::INDEX).map(|value| value.as_i64().unwrap_or_default())
}

/// A scalar integer of any kind.
pub fn integer(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let value = value(cx, source)?;
    check_scalar(cx, &value, value.ty.is_integer(), "an integer")?;
    Ok(value)
}

/// A scalar integer, as a [`Type::INDEX`].
pub fn index(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    convert(integer(cx, source)?, Type::INDEX)
}

/// A bound or a length in a declaration, as a [`Type::INDEX`].
pub fn specification(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let value = index(cx, source)?;
    check::specification(cx, &value)?;
    Ok(value)
}

/// A scalar logical.
pub fn condition(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let value = value(cx, source)?;
    check_scalar(cx, &value, value.ty.is_logical(), "a logical")?;
    Ok(value)
}

/// Requires a scalar whose type `fits`, and else says what was `wanted`.
pub fn check_scalar(cx: &Cx, value: &Expr, fits: bool, wanted: &str) -> Result {
    ensure!(fits, value.span, "expected {wanted} value, not {}", cx.program.type_name(value.ty));
    ensure!(value.is_scalar(), value.span, "expected a scalar, not an array of rank {}", value.rank());
    Ok(())
}

/// A disassociated pointer or an unallocated allocatable.
pub fn null(ty: Type, shape: Shape, span: Span) -> Expr {
    Expr { kind: ExprKind::Null, ty, shape, len: None, span }
}

/// Places the failure of an operation on constants.
fn evaluated<T>(result: crate::constant::Arith<T>, span: Span) -> Result<T> {
    result.map_err(|failure| error!(span, "{failure}").into())
}

/// Whether this is an operation that would be folded if it were smaller.
fn has_constant_operands(expr: &Expr) -> bool {
    let is_constant = |operand: &Expr| operand.as_constant().is_some();
    match &expr.kind {
        ExprKind::Binary(_, left, right) => is_constant(left) && is_constant(right),
        ExprKind::Intrinsic(call) => {
            call.args.iter().flatten().next().is_some() && call.args.iter().flatten().all(is_constant)
        }
        _ => false,
    }
}
