//! Parameterised derived types in expressions: inquiries (9.4.5) and structure constructors.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ArgValue, Ident, ParamValue};

use super::convert;
use crate::constant::Constant;
use crate::intrinsics::Intrinsic;
use crate::tree::{
    ArraySpec, Bounds, CharLen, ComponentRef, DerivedId, Expr, ExprKind, IntrinsicCall, Part, Shape, SymbolId, Type,
};
use crate::{Cx, Result, decl, names};

/// `object%name`, if the name is that of a type parameter.
pub(super) fn inquiry(cx: &mut Cx, object: &Expr, name: &Ident, span: Span) -> Result<Option<Expr>> {
    let Some(instance) = object.ty.derived().and_then(|id| cx.program[id].instance.as_ref()) else { return Ok(None) };
    if let Some((_, value)) = instance.kinds.iter().find(|(kind, _)| *kind == name.name) {
        return Ok(Some(Expr { span, ..value.clone() }));
    }
    let Some(position) = instance.lengths.iter().position(|&length| cx.program[length].name == name.name) else {
        return Ok(None);
    };
    length_inquiry(cx, object, position, span).map(Some)
}

/// The LEN parameter at a position.
pub fn length_inquiry(cx: &Cx, object: &Expr, position: usize, span: Span) -> Result<Expr> {
    let ty = cx.program.length_parameters(object.ty)[position].object.ty;
    if let Some(&Some(value)) = known_lengths(cx, object).get(position) {
        return convert(Expr::index(value, span), ty);
    }
    let args = vec![Some(object.clone()), Some(Expr::index(position as i64, span))];
    Ok(Expr::scalar(ExprKind::Intrinsic(IntrinsicCall { intrinsic: Intrinsic::LengthParameter, args }), ty, span))
}

/// The LEN parameters of a designator, where the declarations along it make them constant.
pub fn known_lengths(cx: &Cx, object: &Expr) -> Vec<Option<i64>> {
    let Some(designator) = object.as_designator() else { return Vec::new() };
    let base = designator.symbol().and_then(|symbol| cx.program[symbol].object());
    let base = base.map_or(Vec::new(), |base| base.lengths.iter().map(CharLen::constant).collect());
    designator.parts.iter().fold(base, |outer, part| match part {
        Part::Component(component) if component.index > 0 || cx.program[component.owner].parent.is_none() => {
            let values = Values::of(cx, component.owner, outer);
            cx.program[*component].object.lengths.iter().map(|length| values.length(length)).collect()
        }
        _ => outer,
    })
}

/// Requires that two objects of one type do not differ in a LEN parameter that is constant in both.
pub fn check_lengths(cx: &Cx, wanted: impl IntoIterator<Item = Option<i64>>, value: &Expr) -> Result {
    for (position, lengths) in wanted.into_iter().zip(known_lengths(cx, value)).enumerate() {
        if let (Some(wanted), Some(found)) = lengths
            && let Some(parameter) = cx.program.length_parameters(value.ty).get(position)
        {
            ensure!(wanted == found, value.span, "the parameter `{}` must be {wanted}, but is {found}", parameter.name);
        }
    }
    Ok(())
}

/// The shape and length of a component that LEN parameters size, as far as those of `structure` are constant.
pub(super) fn specialized(cx: &Cx, structure: &Expr, component: ComponentRef) -> (Shape, Option<i64>) {
    let (values, declared) =
        (Values::of(cx, component.owner, known_lengths(cx, structure)), cx.program[component].declared());
    let extent =
        |bounds: &Bounds| super::trip_count(values.integer(&bounds.lower), values.integer(&bounds.upper), Some(1));
    let shape = match &declared.array {
        ArraySpec::Explicit(bounds) => Shape::Ranked(bounds.iter().map(extent).collect()),
        other => other.shape(),
    };
    (shape, declared.len.as_ref().and_then(|len| Some(values.length(len)?.max(0))))
}

/// The LEN parameters of one structure, by the variables that stand for them in the declarations of its components.
struct Values(Vec<(SymbolId, Option<i64>)>);

impl Values {
    fn of(cx: &Cx, owner: DerivedId, lengths: Vec<Option<i64>>) -> Values {
        Values(cx.program[owner].instance.iter().flat_map(|it| &it.lengths).copied().zip(lengths).collect())
    }

    fn length(&self, length: &CharLen) -> Option<i64> {
        if let CharLen::Expr(value) = length { self.integer(value) } else { length.constant() }
    }

    fn integer(&self, value: &Expr) -> Option<i64> {
        let constant = |operand| Some(Constant::integer(self.integer(operand)?, 8));
        match &value.kind {
            _ if !value.ty.is_integer() => None,
            ExprKind::Designator(_) => self.0.iter().find(|(symbol, _)| value.as_symbol() == Some(*symbol))?.1,
            ExprKind::Paren(operand) | ExprKind::Convert(operand) => self.integer(operand),
            ExprKind::Unary(op, operand) => constant(operand)?.unary(*op).ok()?.as_i64(),
            ExprKind::Binary(op, left, right) => constant(left)?.binary(*op, &constant(right)?).ok()?.as_i64(),
            _ => value.as_i64(),
        }
    }
}

/// gfortran writes the parameters of a constructor among its values. Gives those, if `args` has no other reading.
pub fn parameters_among(cx: &Cx, id: DerivedId, args: &[ast::Arg]) -> Vec<usize> {
    let Some(template) = &cx.program[id].template else { return Vec::new() };
    let templates = cx.program.lineage(id).map(|id| match &cx.program[id].template {
        Some(template) => template
            .source
            .components
            .iter()
            .map(|decl| match decl {
                ast::ComponentDecl::Data(ast::TypeDecl { entities, .. })
                | ast::ComponentDecl::Procedure(ast::ProcedureDecl { entities, .. }) => entities.len(),
            })
            .sum(),
        None => cx.program[id].components.len() - usize::from(cx.program[id].parent.is_some()),
    });
    let (count, all) = (template.parameters.len(), templates.sum::<usize>());
    let are_leading = args.len() + count > all || template.parameters.iter().any(|it| it.default.is_none());
    let is_parameter = |&position: &usize| match &args[position].keyword {
        Some(keyword) => template.parameters.iter().any(|it| it.name == keyword.name),
        None => are_leading && position < count,
    };
    (0..args.len()).filter(is_parameter).collect()
}

/// An argument of a structure constructor, as a type parameter.
pub fn as_parameter(arg: &ast::Arg) -> Result<ast::TypeParam> {
    let ArgValue::Expr(value) = &arg.value else {
        fail!(arg.span, "a type parameter in a structure constructor must be an expression")
    };
    Ok(ast::TypeParam {
        keyword: arg.keyword.as_deref().cloned(),
        value: ParamValue::Expr(Box::new(value.clone())),
        span: arg.span,
    })
}

/// The template and the parameters, if `base` is `name(parameters)` before the values of a structure constructor.
pub(super) fn constructor_type(cx: &mut Cx, base: &ast::Expr) -> Result<Option<(DerivedId, Vec<ast::TypeParam>)>> {
    let ast::ExprKind::Apply { base: name, args } = &base.kind else { return Ok(None) };
    let found =
        name.as_ident().and_then(|ident| names::search::find(cx, &ident).ok().flatten().map(|symbol| (symbol, ident)));
    let Some((_, ident)) = found.filter(|(symbol, _)| cx.program[*symbol].object().is_none()) else { return Ok(None) };
    let Some(id) = names::derived(cx, &ident).ok().filter(|&id| cx.program[id].template.is_some()) else {
        return Ok(None);
    };
    Ok(Some((id, args.iter().map(as_parameter).collect::<Result<_>>()?)))
}

/// The type that a structure constructor makes, and the values of the components that hold its LEN parameters.
pub(super) fn constructed(
    cx: &mut Cx,
    id: DerivedId,
    given: &[ast::TypeParam],
    span: Span,
) -> Result<(DerivedId, Vec<(Ident, Expr)>)> {
    let id = decl::instance(cx, id, given, span)?;
    let values = length_values(decl::lengths(cx, Type::Derived(id), given, span, super::index)?, span)?;
    let names = cx.program.length_parameters(Type::Derived(id)).into_iter().map(|it| Ident { name: it.name, span });
    Ok((id, names.zip(values).collect()))
}

/// LEN parameters that must all have a value.
pub fn length_values(lengths: Vec<CharLen>, span: Span) -> Result<Vec<Expr>> {
    let value = |length| match length {
        CharLen::Constant(value) => Ok(Expr::index(value, span)),
        CharLen::Expr(value) => Ok(*value),
        CharLen::Deferred | CharLen::Assumed => fail!(span, "each LEN parameter needs a value here"),
    };
    lengths.into_iter().map(value).collect()
}
