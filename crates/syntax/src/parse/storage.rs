//! COMMON, EQUIVALENCE, DATA and NAMELIST statements, after their keywords.

use super::attribute::shaped_entity;
use super::cursor::{Cursor, Parsed, fail};
use super::expr::{designator, list_item, primary};
use crate::ast::{CommonGroup, DataSet, DataValue, DeclKind, Expr, ExprKind, Ident, NamelistGroup, UnaryOp};

/// `/name/`.
pub(super) fn slashed_name(c: &mut Cursor) -> Parsed<Ident> {
    c.expect("/")?;
    let name = c.name()?;
    c.expect("/").map(|()| name)
}

/// Items up to the next `/name/` or the end of the statement.
fn group_members<T>(c: &mut Cursor, item: fn(&mut Cursor) -> Parsed<T>) -> Parsed<Vec<T>> {
    let mut members = vec![item(c)?];
    while c.eat(",") && !c.at("/") {
        members.push(item(c)?);
    }
    Ok(members)
}

pub(super) fn common(c: &mut Cursor) -> Parsed<DeclKind> {
    let mut groups = Vec::new();
    while groups.is_empty() || c.at("/") {
        let blank = c.take_if(|c| c.eat("/") && c.eat("/"));
        let name = c.parse_if(!blank && c.at("/"), slashed_name)?;
        groups.push(CommonGroup { name, members: group_members(c, shaped_entity)? });
    }
    Ok(DeclKind::Common(groups))
}

pub(super) fn namelist(c: &mut Cursor) -> Parsed<DeclKind> {
    let mut groups = Vec::new();
    while groups.is_empty() || c.at("/") {
        groups.push(NamelistGroup { name: slashed_name(c)?, members: group_members(c, |c| c.name())? });
    }
    Ok(DeclKind::Namelist(groups))
}

pub(super) fn equivalence(c: &mut Cursor) -> Parsed<DeclKind> {
    let set = |c: &mut Cursor| match c.tuple(designator)? {
        set if set.len() == 1 => fail(set[0].span, "an EQUIVALENCE set needs at least two objects"),
        set => Ok(set),
    };
    c.list(set).map(DeclKind::Equivalence)
}

pub(super) fn data(c: &mut Cursor) -> Parsed<DeclKind> {
    let mut sets = Vec::new();
    loop {
        let start = c.position();
        let objects = c.list(data_object)?;
        sets.push(DataSet { objects, values: data_values(c)?, span: c.span_from(start) });
        if !c.eat(",") && c.at_end() {
            return Ok(DeclKind::Data(sets));
        }
    }
}

fn data_object(c: &mut Cursor) -> Parsed<Expr> {
    if !c.at("(") {
        return designator(c);
    }
    match list_item(c)? {
        object @ Expr { kind: ExprKind::ImpliedDo(_), .. } => Ok(object),
        object => fail(object.span, "expected a variable or an implied DO"),
    }
}

/// `/ 1, 2*3 /`.
pub(super) fn data_values(c: &mut Cursor) -> Parsed<Vec<DataValue>> {
    c.expect("/")?;
    let values = c.list(|c| {
        let first = signed_primary(c)?;
        Ok(match c.after("*", signed_primary)? {
            Some(value) => DataValue { repeat: Some(first), value },
            None => DataValue { repeat: None, value: first },
        })
    })?;
    c.expect("/").map(|()| values)
}

fn signed_primary(c: &mut Cursor) -> Parsed<Expr> {
    let start = c.position();
    let Some((_, op)) = [("-", UnaryOp::Minus), ("+", UnaryOp::Plus)].into_iter().find(|(sign, _)| c.eat(sign)) else {
        return primary(c);
    };
    Ok(Expr { kind: ExprKind::Unary { op, operand: Box::new(primary(c)?) }, span: c.span_from(start) })
}
