//! Attributes, array specifications and entities.

use std::mem::discriminant;

use oxfort_source::Diagnostic;

use super::cursor::{Cursor, Parsed, fail};
use super::expr::expr;
use super::storage::data_values;
use super::type_spec::star_length;
use crate::ast::{Access, ArraySpec, Attr, AttrKind, Bind, Dimension, Entity, Init, Intent, UpperBound};

const PLAIN: [(&str, AttrKind); 20] = [
    ("allocatable", AttrKind::Allocatable),
    ("parameter", AttrKind::Parameter),
    ("pointer", AttrKind::Pointer),
    ("target", AttrKind::Target),
    ("optional", AttrKind::Optional),
    ("public", AttrKind::Access(Access::Public)),
    ("private", AttrKind::Access(Access::Private)),
    ("save", AttrKind::Save),
    ("value", AttrKind::Value),
    ("contiguous", AttrKind::Contiguous),
    ("external", AttrKind::External),
    ("intrinsic", AttrKind::Intrinsic),
    ("protected", AttrKind::Protected),
    ("volatile", AttrKind::Volatile),
    ("asynchronous", AttrKind::Asynchronous),
    ("abstract", AttrKind::Abstract),
    ("kind", AttrKind::Kind),
    ("len", AttrKind::Len),
    ("deferred", AttrKind::Deferred),
    ("non_overridable", AttrKind::NonOverridable),
];

pub(super) fn attribute(c: &mut Cursor) -> Parsed<Attr> {
    let start = c.position();
    let kind = if c.keyword("intent") {
        let intents = [("in out", Intent::InOut), ("in", Intent::In), ("out", Intent::Out)];
        AttrKind::Intent(c.parenthesized(|c| c.expect_one_of(&intents, "`in`, `out` or `inout`"))?)
    } else if c.keyword("dimension") {
        AttrKind::Dimension(array_spec(c)?)
    } else if let Some(kind) = c.one_of(&PLAIN) {
        kind
    } else if let Some(bind) = bind(c)? {
        AttrKind::Bind(bind)
    } else if c.keyword("codimension") {
        AttrKind::Codimension(coarray_spec(c)?)
    } else if c.keyword("extends") {
        AttrKind::Extends(c.parenthesized(Cursor::name)?)
    } else if c.keyword("rank") {
        AttrKind::Rank(c.parenthesized(expr)?)
    } else if c.keyword("nopass") {
        AttrKind::NoPass
    } else if c.keyword("pass") {
        AttrKind::Pass(c.parse_if(c.at("("), |c| c.parenthesized(Cursor::name))?)
    } else if c.at_name() {
        let word = c.name()?;
        let known = PLAIN.iter().map(|(name, _)| *name).chain(["intent", "dimension", "extends", "nopass"]);
        let error = Diagnostic::error(word.span, format!("`{}` is not an attribute", word.name));
        return Err(error.with_nearest(&word.name, known).into());
    } else {
        return c.expected("an attribute");
    };
    Ok(Attr { kind, span: c.span_from(start) })
}

/// Takes `, attribute, attribute ::` or `::`, and says whether there was either.
pub(super) fn attributes(c: &mut Cursor) -> Parsed<(Vec<Attr>, bool)> {
    let mut attrs: Vec<Attr> = Vec::new();
    while c.eat(",") {
        let attr = attribute(c)?;
        if let Some(earlier) = attrs.iter().find(|other| discriminant(&other.kind) == discriminant(&attr.kind)) {
            let error = Diagnostic::error(attr.span, "this attribute is already specified");
            return Err(error.with_label(earlier.span, "here").into());
        }
        attrs.push(attr);
    }
    let colons = c.eat("::");
    if !attrs.is_empty() && !colons {
        return c.expected("`::`");
    }
    Ok((attrs, colons))
}

/// Takes `bind(c, name=...)`, if that comes next.
pub(super) fn bind(c: &mut Cursor) -> Parsed<Option<Bind>> {
    let start = c.position();
    if !c.keyword("bind(") {
        return Ok(None);
    }
    let name = c.parenthesized(|c| {
        c.expect_keyword("c")?;
        c.after(",", |c| {
            c.expect_keyword("name")?;
            c.expect("=")?;
            expr(c)
        })
    })?;
    Ok(Some(Bind { name, span: c.span_from(start) }))
}

pub(super) fn array_spec(c: &mut Cursor) -> Parsed<ArraySpec> {
    let start = c.position();
    let dims = c.parenthesized(|c| if c.eat("..") { Ok(Vec::new()) } else { c.list(dimension) })?;
    Ok(ArraySpec { dims, span: c.span_from(start) })
}

fn coarray_spec(c: &mut Cursor) -> Parsed<ArraySpec> {
    let start = c.position();
    c.expect("[")?;
    let dims = c.list(dimension)?;
    c.expect("]")?;
    Ok(ArraySpec { dims, span: c.span_from(start) })
}

fn dimension(c: &mut Cursor) -> Parsed<Dimension> {
    if c.eat(":") {
        return Ok(Dimension { lower: None, upper: UpperBound::Open });
    }
    let upper = |c: &mut Cursor| if c.eat("*") { Ok(UpperBound::Star) } else { expr(c).map(UpperBound::Expr) };
    Ok(match upper(c)? {
        UpperBound::Expr(lower) if c.eat(":") => {
            let open = matches!(c.peek(), b',' | b')' | b']');
            Dimension { lower: Some(lower), upper: if open { UpperBound::Open } else { upper(c)? } }
        }
        upper => Dimension { lower: None, upper },
    })
}

/// `name(shape)[coshape]`.
pub(super) fn shaped_entity(c: &mut Cursor) -> Parsed<Entity> {
    let name = c.name()?;
    let shape = c.parse_if(c.at("("), array_spec)?;
    Ok(Entity { shape, coshape: c.parse_if(c.at("["), coarray_spec)?.map(Box::new), ..Entity::named(name) })
}

/// An entity of a type declaration, which has `colons` if it has `::`.
pub(super) fn declared_entity(c: &mut Cursor, colons: bool) -> Parsed<Entity> {
    let mut entity = shaped_entity(c)?;
    entity.length = c.after("*", star_length)?.map(Box::new);
    if c.at("=") && !colons {
        return fail(c.next_span(), "a declaration with an initial value needs `::` after its type");
    }
    let init = if c.eat("=>") {
        Some(Init::Target(expr(c)?))
    } else if c.eat("=") {
        Some(Init::Value(expr(c)?))
    } else {
        c.parse_if(c.at("/") && !colons, data_values)?.map(Init::Data)
    };
    Ok(Entity { init: init.map(Box::new), ..entity })
}
