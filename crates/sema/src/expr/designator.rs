//! Names, and what follows them: components, subscripts and argument lists (9.4).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Ident};

use super::{analyze, parameters, subscript};
use crate::intrinsics::{self, Intrinsic};
use crate::tree::{
    Attrs, Base, ComponentRef, ComponentRole, DerivedId, Designator, Expr, ExprKind, Mention, Named, Part, Shape,
    SymbolId, SymbolKind, Type,
};
use crate::{Cx, Result, call, check, names};

/// As [`analyze`], but a named constant and its parts stay designators.
pub fn reference(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let span = source.span;
    match &source.kind {
        ast::ExprKind::Name(name) => {
            let symbol = names::object(cx, &Ident { name: *name, span })?;
            named(cx, symbol, span)
        }
        ast::ExprKind::Component { base, name } => {
            let object = reference(cx, base)?;
            if name.name == "kind" && object.ty.is_intrinsic() && matches!(base.kind, ast::ExprKind::Component { .. }) {
                return inquiry(cx, Intrinsic::Kind, object, span);
            }
            selected(cx, object, name, None, span)
        }
        ast::ExprKind::Apply { base, args } => applied(cx, base, args, span),
        ast::ExprKind::Coindex { base, args } => {
            let coarray = reference(cx, base)?;
            super::image_selector::select(cx, coarray, args, span)
        }
        _ => analyze(cx, source),
    }
}

/// What a name stands for by itself.
pub fn named(cx: &mut Cx, symbol: SymbolId, span: Span) -> Result<Expr> {
    let symbol = names::specific(cx, symbol, span)?;
    let what = match &cx.program[symbol].kind {
        SymbolKind::Variable(_) | SymbolKind::Constant(_) => return Ok(Expr::whole(&cx.program, symbol, span)),
        SymbolKind::Procedure(procedure) => {
            return Ok(Expr::scalar(ExprKind::Procedure(symbol), Type::Procedure(procedure.interface), span));
        }
        &SymbolKind::Intrinsic(intrinsic) => {
            let stand_in = call::stand_in(cx, intrinsic, span)?;
            return named(cx, stand_in, span);
        }
        other => other.describe(),
    };
    fail!(span, "`{}` is {what}, which cannot stand here", cx.program[symbol].name)
}

fn applied(cx: &mut Cx, base: &ast::Expr, args: &[ast::Arg], span: Span) -> Result<Expr> {
    match &base.kind {
        ast::ExprKind::Name(name) => {
            let name = Ident { name: *name, span: base.span };
            let is_substring = matches!(args, [ast::Arg { value: ast::ArgValue::Triplet(_), .. }]);
            let symbol = names::applied(cx, &name, is_substring)?;
            match cx.program[symbol].object() {
                Some(object) if !object.ty.is_procedure() => {
                    let whole = Expr::whole(&cx.program, symbol, base.span);
                    subscript::apply(cx, whole, args, span)
                }
                _ => call::function(cx, symbol, &name, args, span),
            }
        }
        ast::ExprKind::Component { base, name } => {
            let object = reference(cx, base)?;
            selected(cx, object, name, Some(args), span)
        }
        ast::ExprKind::Character { .. } => {
            let text = analyze(cx, base)?;
            let (ty, len) = (text.ty, text.len);
            let kind = ExprKind::Designator(Designator { base: Base::Value(Box::new(text)), parts: Vec::new() });
            subscript::substring(cx, Expr { len, ..Expr::scalar(kind, ty, base.span) }, args, span)
        }
        _ => {
            if let Some((template, given)) = parameters::constructor_type(cx, base)? {
                return call::constructor(cx, template, &given, args, span);
            }
            let parent = reference(cx, base)?;
            let last = parent.as_designator().and_then(|designator| designator.parts.last());
            ensure!(
                parent.ty.is_character() && matches!(last, Some(Part::Subscripts(_))),
                span,
                "only an element or a section of a character array can be followed by a second pair of parentheses"
            );
            subscript::substring(cx, parent, args, span)
        }
    }
}

/// What `object%name` names in an object of derived type.
pub enum Member {
    /// The parent components that lead to it, then the component itself.
    Component(Vec<ComponentRef>),
    /// The slots of a generic binding, or the one of a specific binding.
    Binding { slots: Vec<usize>, is_generic: bool },
}

pub fn member(cx: &mut Cx, object: &Expr, name: &Ident) -> Result<Member> {
    if let Some(id) = object.ty.derived() {
        cx.mention(Named::Member(id, name.name), Mention::Used, name.span);
    }
    let program = &cx.program;
    ensure!(object.as_designator().is_some(), name.span, "`%` can only follow a variable or a named constant");
    let Some(id) = object.ty.derived() else {
        let (object, ty) = (check::name_of(program, object), program.type_name(object.ty));
        fail!(name.span, "{object} is {ty}, so it has no component `{}`", name.name)
    };
    let private = || error!(name.span, "`{}` is private to the module of type `{}`", name.name, program[id].name);
    if let Some(path) = component_path(cx, id, &name.name) {
        let component = path[path.len() - 1];
        let is_hidden = program[component].is_private && !cx.is_within(program[component.owner].scope);
        return if is_hidden { Err(private().into()) } else { Ok(Member::Component(path)) };
    }
    let (generics, bindings) = (&program[id].generics, &program[id].bindings);
    let visible = generics.iter().filter(|generic| generic.name == name.name && cx.may_see(generic.private_to));
    let slots: Vec<_> = visible.flat_map(|generic| &generic.slots).copied().collect();
    if !slots.is_empty() {
        return Ok(Member::Binding { slots, is_generic: true });
    }
    if let Some(slot) = bindings.iter().rposition(|binding| binding.name == name.name && cx.may_see(binding.private_to))
    {
        return Ok(Member::Binding { slots: vec![slot], is_generic: false });
    }
    let binding_names = || generics.iter().map(|it| it.name.as_str()).chain(bindings.iter().map(|it| it.name.as_str()));
    if binding_names().any(|other| other == name.name) {
        return Err(private().into());
    }
    let components = program.lineage(id).flat_map(|id| &program[id].components).map(|it| it.name.as_str());
    let error = error!(name.span, "type `{}` has no component or binding `{}`", program[id].name, name.name);
    Err(error.with_nearest(&name.name, components.chain(binding_names())).into())
}

fn component_path(cx: &Cx, id: DerivedId, name: &str) -> Option<Vec<ComponentRef>> {
    let mut path = Vec::new();
    for owner in cx.program.lineage(id) {
        let found = cx.program[owner].components.iter().position(|component| component.name == name);
        path.push(ComponentRef { owner, index: found.unwrap_or(0) });
        if found.is_some() {
            return Some(path);
        }
    }
    None
}

/// `object%name`, or `object%name(args)`.
fn selected(cx: &mut Cx, mut object: Expr, name: &Ident, args: Option<&[ast::Arg]>, span: Span) -> Result<Expr> {
    if object.ty.is_intrinsic() && object.as_designator().is_some() && args.is_none() {
        match name.name.as_str() {
            "kind" => return inquiry(cx, Intrinsic::Kind, object, span),
            "len" if object.ty.is_character() => return inquiry(cx, Intrinsic::Len, object, span),
            "re" | "im" if object.ty.is_complex() => {
                super::check_value(cx, &object)?;
                let ty = Type::Real(object.ty.kind().unwrap_or_default());
                return Ok(Expr {
                    ty,
                    span,
                    ..extended(object, if name.name == "re" { Part::Real } else { Part::Imaginary })
                });
            }
            _ => {}
        }
    }
    if let Some(value) = parameters::inquiry(cx, &object, name, span)? {
        ensure!(args.is_none(), span, "the type parameter `{}` is a scalar", name.name);
        return Ok(value);
    }
    let member = member(cx, &object, name)?;
    super::check_value(cx, &object)?;
    let path = match (member, args) {
        (Member::Component(path), None) => path,
        (Member::Component(path), Some(_)) if !cx.program[path[path.len() - 1]].object.ty.is_procedure() => path,
        (member, Some(args)) => return call::bound_function(cx, object, member, name, args, span),
        (Member::Binding { .. }, None) => fail!(span, "the binding `{}` needs a list of arguments", name.name),
    };
    let outer = std::mem::replace(&mut object.shape, Shape::SCALAR);
    let mut part = component(cx, object, &path, span);
    let declared = cx.program[path[path.len() - 1]].declared();
    ensure!(
        outer.is_scalar() || !declared.has(Attrs::POINTER | Attrs::ALLOCATABLE),
        name.span,
        "`{}` is a pointer or allocatable, so it cannot be a component of an array of structures",
        name.name
    );
    if let Some(args) = args {
        part = subscript::apply(cx, part, args, span)?;
    }
    if !outer.is_scalar() {
        ensure!(part.is_scalar(), span, "only one part of a designator can be an array");
        part.shape = outer;
    }
    Ok(part)
}

/// The component at the end of `path`, of a scalar designator.
pub fn component(cx: &Cx, object: Expr, path: &[ComponentRef], span: Span) -> Expr {
    let last = path[path.len() - 1];
    let declared = &cx.program[last].object;
    let (shape, len) = match cx.program[last].role {
        ComponentRole::Automatic(_) => parameters::specialized(cx, &object, last),
        _ => (declared.array.shape(), declared.constant_len()),
    };
    let kind = path.iter().fold(object, |object, &step| extended(object, Part::Component(step))).kind;
    Expr { kind, ty: declared.ty, shape, len, span }
}

/// A designator with one more part. The caller corrects its characteristics.
pub(super) fn extended(mut object: Expr, part: Part) -> Expr {
    if let ExprKind::Designator(designator) = &mut object.kind {
        // Most designators have one part.
        designator.parts.reserve_exact(usize::from(designator.parts.is_empty()));
        designator.parts.push(part);
    }
    object
}

/// A type parameter inquiry (9.4.5).
fn inquiry(cx: &Cx, intrinsic: Intrinsic, value: Expr, span: Span) -> Result<Expr> {
    Ok(intrinsics::function(cx.intrinsics(), intrinsic, vec![value.into()], span)?)
}
