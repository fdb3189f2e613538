//! Array constructors and their implied DOs (7.8).

use oxfort_source::{Diagnostic, Severity, Span};
use oxfort_syntax::ast;

use super::subscript::trip_count;
use super::{analyze, assigned, constant_integer, convert, evaluated, integer, resize, value};
use crate::constant::{Array, Constant, MAX_ELEMENTS};
use crate::intrinsics::{self, Actual, Intrinsic};
use crate::tree::{
    ArrayConstructor, ArrayItem, CharLen, Expr, ExprKind, LoopControl, NamedConstant, Object, Shape, Storage,
    SymbolKind, Type,
};
use crate::{Cx, Error, Result, decl, names};

/// A constructor with more elements is cheaper to compute at run time, where that is allowed.
const WORTH_FOLDING: usize = 1 << 12;
/// Folding analyses the items of an implied DO again, so constructors nested deeper in them wait for that.
const FOLDED_DEPTH: usize = 2;

/// The type and length of the elements, as far as the items so far tell.
#[derive(Clone, Default)]
struct Element {
    ty: Option<Type>,
    len: Option<i64>,
    /// Whether a type-spec gave them, so that the items are converted.
    is_specified: bool,
    /// Whether the length is that of an item that is not constant.
    has_variable_len: bool,
}

pub fn constructor(cx: &mut Cx, spec: Option<&ast::TypeSpec>, sources: &[ast::Expr], span: Span) -> Result<Expr> {
    let (mut element, mut len, mut lengths) = (Element::default(), None, Vec::new());
    if let Some(spec) = spec {
        let (ty, given) = decl::type_spec(cx, spec)?;
        ensure!(
            ty.is_intrinsic() || matches!(ty, Type::Derived(_) | Type::Enum(_)),
            spec.span,
            "this type cannot stand here"
        );
        lengths = super::length_values(
            decl::lengths(cx, ty, decl::spec_parameters(spec), spec.span, super::index)?,
            spec.span,
        )?;
        len = match given {
            None => None,
            Some(CharLen::Constant(len)) => Some(Expr::index(len, spec.span)),
            Some(CharLen::Expr(len)) => Some(*len),
            Some(_) => fail!(spec.span, "the length in an array constructor cannot be `*` or `:`"),
        };
        element = Element { ty: Some(ty), len: len.as_ref().and_then(Expr::as_i64), is_specified: true, ..element };
    }
    let items = items(cx, sources, &mut element)?;
    let Some(ty) = element.ty else { fail!(span, "an empty array constructor needs a type, as in `[integer ::]`") };
    let is_abstract = ty.derived().is_some_and(|id| cx.program[id].is_abstract);
    ensure!(!is_abstract, span, "an array constructor cannot be of an abstract type");
    if len.as_ref().is_none_or(|len| len.as_constant().is_some())
        && !cx.program.has_lengths(ty)
        && let Some(array) = fold(cx, sources, &items, &mut element)?
    {
        return Ok(Expr { len: element.len, ..Expr::constant(array.into(), ty, span) });
    }
    let shape = Shape::Ranked(vec![size(&items)]);
    Ok(Expr {
        kind: ExprKind::Array(Box::new(ArrayConstructor { len, lengths, items })),
        ty,
        shape,
        len: element.len,
        span,
    })
}

fn items(cx: &mut Cx, sources: &[ast::Expr], element: &mut Element) -> Result<Vec<ArrayItem>> {
    let mut analyze = |source: &ast::Expr| match &source.kind {
        ast::ExprKind::ImpliedDo(implied) => implied_do(cx, implied, element),
        _ => item(cx, source, element).map(ArrayItem::Value),
    };
    sources.iter().map(&mut analyze).collect()
}

fn item(cx: &mut Cx, source: &ast::Expr, element: &mut Element) -> Result<Expr> {
    let span = source.span;
    if let (Some(ty), true) = (element.ty, element.is_specified) {
        let item = analyze(cx, source)?;
        let mixes = item.ty.is_intrinsic() && item.ty.is_logical() != ty.is_logical();
        let names = || (cx.program.type_name(item.ty), cx.program.type_name(ty));
        ensure!(!mixes, span, "cannot convert {} to {}", names().0, names().1);
        let item = assigned(cx, item, ty)?;
        return Ok(if let Some(len) = element.len { resize(item, Expr::index(len, span)) } else { item });
    }
    let item = value(cx, source)?;
    ensure!(item.ty != Type::Unlimited, span, "an item of an array constructor cannot be unlimited polymorphic");
    let ty = *element.ty.get_or_insert(item.ty.declared());
    if !cx.program.same_type(ty, item.ty.declared()) {
        let (wanted, found) = (cx.program.type_name(ty), cx.program.type_name(item.ty));
        let error = error!(span, "this item is {found}, but the array constructor is {wanted}");
        return Err(error.with_help("to convert the items, give a type, as in `[real :: 1, 2.5]`").into());
    }
    if element.len.is_none() {
        (element.len, element.has_variable_len) = (item.len, item.as_constant().is_none());
    }
    if let Some((wanted, found)) = element.len.zip(item.len).filter(|(wanted, found)| wanted != found) {
        let error = error!(span, "this item has length {found}, but the array constructor has length {wanted}");
        let error = error.with_help("to pad the items, give a length, as in `[character(8) :: 'a', 'bc']`");
        if !element.has_variable_len {
            return Err(error.into());
        }
        // gfortran pads the items to the length of a variable, and programs have come to count on it.
        cx.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error });
        return Ok(resize(item, Expr::index(wanted, span)));
    }
    Ok(item)
}

fn index_type(cx: &mut Cx, implied: &ast::ImpliedDo) -> Result<Type> {
    let variable = &implied.range.variable;
    let ty = match &implied.ty {
        Some(spec) => decl::type_spec(cx, spec)?.0,
        None => names::index_type(cx, variable)?,
    };
    ensure!(ty.is_integer(), variable.span, "the variable of an implied DO must be an integer");
    Ok(ty)
}

fn implied_do(cx: &mut Cx, implied: &ast::ImpliedDo, element: &mut Element) -> Result<ArrayItem> {
    let (range, ty) = (&implied.range, index_type(cx, implied)?);
    let mut bound = |source| convert(integer(cx, source)?, ty);
    let (start, end, step) = (bound(&range.start)?, bound(&range.end)?, range.step.as_ref().map(bound).transpose()?);
    if let Some(step) = &step {
        ensure!(step.as_i64() != Some(0), step.span, "the step of an implied DO cannot be zero");
    }
    check_not_reused(&range.variable, &implied.items)?;
    names::in_construct(cx, |cx| {
        let variable = names::declare_local(cx, &range.variable, Object::scalar(ty), Storage::Local)?;
        cx.exprs.implied_depth += 1;
        let items = items(cx, &implied.items, element);
        cx.exprs.implied_depth -= 1;
        let items = items?;
        Ok(ArrayItem::ImpliedDo { control: Box::new(LoopControl { variable, start, end, step }), items })
    })
}

fn check_not_reused(variable: &ast::Ident, items: &[ast::Expr]) -> Result {
    for item in items {
        if let ast::ExprKind::ImpliedDo(inner) = &item.kind {
            let ast::Ident { name, span } = &inner.range.variable;
            ensure!(*name != variable.name, *span, "`{name}` is already the variable of an implied DO");
            check_not_reused(variable, &inner.items)?;
        }
    }
    Ok(())
}

fn trips(control: &LoopControl) -> Option<i64> {
    trip_count(control.start.as_i64(), control.end.as_i64(), control.step.as_ref().map_or(Some(1), Expr::as_i64))
}

fn size(items: &[ArrayItem]) -> Option<i64> {
    items.iter().try_fold(0_i64, |total, item| {
        total.checked_add(match item {
            ArrayItem::Value(value) => value.shape.size()?,
            ArrayItem::ImpliedDo { control, items } => trips(control)?.checked_mul(size(items)?)?,
        })
    })
}

/// The values of a constant constructor, as they are gathered.
struct Values {
    runs: Vec<(Constant, usize)>,
    /// How many more items the implied DOs may make.
    budget: usize,
    /// Set where the gathering stopped at something that is not constant.
    gave_up: bool,
}

impl Values {
    fn push(&mut self, item: &Expr) -> Result {
        match item.as_constant() {
            Some(Constant::Array(array)) => self.runs.extend(array.runs().map(|(value, count)| (value.clone(), count))),
            Some(scalar) => self.runs.push((scalar.clone(), 1)),
            None => return self.give_up(),
        }
        Ok(())
    }

    fn give_up(&mut self) -> Result {
        self.gave_up = true;
        Err(Error::Reported)
    }

    fn run_out(&mut self, cx: &Cx, implied: &ast::ImpliedDo) -> Result {
        let span = implied.range.variable.span;
        ensure!(!cx.exprs.needs_constant, span, "the implied DOs of a constant can make at most {MAX_ELEMENTS} values");
        self.give_up()
    }

    /// The items of an implied DO are analysed again for each value of its variable, which is then a named constant.
    fn unroll(&mut self, cx: &mut Cx, implied: &ast::ImpliedDo, element: &mut Element) -> Result {
        let range = &implied.range;
        for bound in [&range.start, &range.end].into_iter().chain(&range.step) {
            if integer(cx, bound)?.as_constant().is_none() {
                return self.give_up();
            }
        }
        let step = range.step.as_ref().map_or(Ok(1), |step| constant_integer(cx, step))?;
        let (first, last) = (constant_integer(cx, &range.start)?, constant_integer(cx, &range.end)?);
        if trip_count(Some(first), Some(last), Some(step)).is_some_and(|count| count as usize > self.budget) {
            return self.run_out(cx, implied);
        }
        for_each_index(cx, implied, |cx| {
            let Some(left) = self.budget.checked_sub(1) else {
                return self.run_out(cx, implied);
            };
            self.budget = left;
            implied.items.iter().try_for_each(|source| match &source.kind {
                ast::ExprKind::ImpliedDo(inner) => self.unroll(cx, inner, element),
                _ => self.push(&item(cx, source, element)?),
            })
        })
    }
}

fn fold(cx: &mut Cx, sources: &[ast::Expr], items: &[ArrayItem], element: &mut Element) -> Result<Option<Array>> {
    let is_required = cx.exprs.needs_constant;
    let mut values = Values {
        runs: Vec::new(),
        budget: if is_required { MAX_ELEMENTS as usize } else { WORTH_FOLDING },
        gave_up: false,
    };
    let (mut folded, reported) = (element.clone(), cx.diagnostics.len());
    let outcome = sources.iter().zip(items).try_for_each(|(source, item)| match (&source.kind, item) {
        (_, ArrayItem::Value(value)) => values.push(value),
        (ast::ExprKind::ImpliedDo(implied), _) if cx.exprs.implied_depth < FOLDED_DEPTH => {
            match size(std::slice::from_ref(item)) {
                Some(size) if size as usize > values.budget => values.run_out(cx, implied),
                _ => values.unroll(cx, implied, &mut folded),
            }
        }
        _ => values.give_up(),
    });
    // The first analysis of the items has given their warnings.
    cx.diagnostics.truncate(reported);
    match outcome {
        Err(_) if values.gave_up => Ok(None),
        Err(error) => Err(error),
        Ok(()) => {
            *element = folded;
            let size = values.runs.iter().map(|(_, count)| count).sum();
            Ok(Some(Array::from_runs(vec![size], values.runs)))
        }
    }
}

/// Runs `body` for each value of an implied DO with constant bounds, whose variable is then a named constant.
pub fn for_each_index(cx: &mut Cx, implied: &ast::ImpliedDo, mut body: impl FnMut(&mut Cx) -> Result) -> Result {
    let (range, ty) = (&implied.range, index_type(cx, implied)?);
    let (first, last) = (constant_integer(cx, &range.start)?, constant_integer(cx, &range.end)?);
    let step = range.step.as_ref().map_or(Ok(1), |step| constant_integer(cx, step))?;
    let span = range.variable.span;
    let Some(count) = trip_count(Some(first), Some(last), Some(step)) else {
        fail!(span, "the step of an implied DO cannot be zero")
    };
    // The trips of the loops around those that make the values count too, for an inner one may make none.
    let outer = cx.exprs.trips;
    let trips = outer.unwrap_or(0).saturating_add(count);
    let is_within = count <= MAX_ELEMENTS && trips <= 2 * MAX_ELEMENTS;
    ensure!(is_within, span, "the implied DOs of a constant can make at most {MAX_ELEMENTS} values");
    // An inner loop runs again and again, and must not make a scope each time.
    let key = (cx.scope, range.variable.name, ty.kind());
    let (scope, variable) = match cx.exprs.idle_indices.remove(&key).filter(|_| outer.is_some()) {
        Some(idle) => idle,
        None => names::in_construct(cx, |cx| {
            names::declare_local(cx, &range.variable, Object::scalar(ty), Storage::Local).map(|it| (cx.scope, it))
        })?,
    };
    cx.exprs.trips = Some(trips);
    let outcome = cx.in_scope(scope, |cx| {
        (0..count).try_for_each(|trip| {
            let index = i128::from(first) + i128::from(trip) * i128::from(step);
            let value = evaluated(Constant::checked_integer(index, ty.kind().unwrap_or_default()), span)?;
            cx.program[variable].kind = SymbolKind::Constant(NamedConstant { object: Object::scalar(ty), value });
            body(cx)
        })
    });
    cx.exprs.trips.take_if(|_| outer.is_none());
    cx.exprs.idle_indices.insert(key, (scope, variable));
    outcome
}

/// The elements of a [`Type::INDEX`] array of rank 1 and constant size. With `count`, a scalar is repeated.
pub fn elements(cx: &Cx, vector: &Expr, count: Option<i64>) -> Result<Vec<Expr>> {
    let span = vector.span;
    if let (Some(count), true) = (count, vector.is_scalar()) {
        return Ok(vec![vector.clone(); count as usize]);
    }
    let size = vector.shape.size().filter(|&size| vector.rank() == 1 && size <= crate::tree::MAX_RANK as i64);
    let Some(size) = size else { fail!(span, "expected an array of rank 1, with one element for each dimension") };
    // The tree cannot subscript a value, but a product with a unit vector picks an element.
    let pick = |position| {
        let unit = Array::vector((0..size).map(|other| Constant::integer(other == position, 8)).collect());
        let actuals = [vector.clone(), Expr::constant(unit.into(), Type::INDEX, span)];
        let actuals = actuals.map(Actual::from).into();
        Ok(intrinsics::function(cx.intrinsics(), Intrinsic::DotProduct, actuals, span)?)
    };
    (0..size).map(pick).collect()
}
