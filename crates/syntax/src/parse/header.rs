//! The statements that begin and divide executable constructs, after their keywords.

use super::cursor::{Cursor, Parsed};
use super::expr::{expr, intrinsic_operator, loop_range};
use super::type_spec::{leading_type_spec, type_spec};
use crate::ast::{
    BinaryOp, CaseValue, ConcurrentHeader, DoControl, Expr, GuardKind, Ident, Locality, RankValue, ReduceOp, Selector,
};

/// What follows DO and its label.
pub(super) fn do_control(c: &mut Cursor) -> Parsed<DoControl> {
    if !c.eat(",") && c.at_end() {
        return Ok(DoControl::Endless);
    }
    if c.keyword("while(") {
        return c.parenthesized(expr).map(DoControl::While);
    }
    if !c.keyword("concurrent(") {
        return loop_range(c, ",").map(DoControl::Counted);
    }
    let header = concurrent_header(c)?;
    let mut specifiers = Vec::new();
    while !c.at_end() {
        specifiers.push(locality(c)?);
    }
    Ok(DoControl::Concurrent { header, locality: specifiers })
}

pub(super) fn concurrent_header(c: &mut Cursor) -> Parsed<ConcurrentHeader> {
    c.parenthesized(|c| {
        let ty = leading_type_spec(c)?;
        let mut header = ConcurrentHeader { ty, ranges: vec![loop_range(c, ":")?], mask: None };
        while header.mask.is_none() && c.eat(",") {
            if c.ahead(|c| c.skip_name() && c.eat_equals()) {
                header.ranges.push(loop_range(c, ":")?);
            } else {
                header.mask = Some(expr(c)?);
            }
        }
        Ok(header)
    })
}

fn locality(c: &mut Cursor) -> Parsed<Locality> {
    type Listed = fn(Vec<Ident>) -> Locality;
    let listed: [(&str, Listed); 3] =
        [("local(", Locality::Local), ("local_init(", Locality::LocalInit), ("shared(", Locality::Shared)];
    let start = c.position();
    if let Some(listed) = c.one_of(&listed) {
        c.tuple(Cursor::name).map(listed)
    } else if c.keyword("reduce(") {
        c.parenthesized(|c| Ok(Locality::Reduce(reduce_op(c)?, c.list(Cursor::name)?)))
    } else if c.keyword("default(") {
        c.parenthesized(|c| c.expect_keyword("none"))?;
        Ok(Locality::DefaultNone(c.span_from(start)))
    } else {
        c.expected("`local`, `local_init`, `shared`, `reduce` or `default(none)`")
    }
}

/// A reduction's operator, and the colon after it.
pub(super) fn reduce_op(c: &mut Cursor) -> Parsed<ReduceOp> {
    let named = [ReduceOp::Max, ReduceOp::Min, ReduceOp::Iand, ReduceOp::Ior, ReduceOp::Ieor];
    let symbol = |c: &mut Cursor| match intrinsic_operator(c)? {
        BinaryOp::Add => Some(ReduceOp::Add),
        BinaryOp::Mul => Some(ReduceOp::Mul),
        BinaryOp::And => Some(ReduceOp::And),
        BinaryOp::Or => Some(ReduceOp::Or),
        BinaryOp::Eqv => Some(ReduceOp::Eqv),
        BinaryOp::Neqv => Some(ReduceOp::Neqv),
        _ => None,
    };
    match c.attempt(symbol).or_else(|| named.into_iter().find(|op| c.keyword(op.spelling()))) {
        Some(op) => c.expect(":").map(|()| op),
        None => c.expected("`+`, `*`, `max`, `min`, `iand`, `ior`, `ieor`, `.and.`, `.or.`, `.eqv.` or `.neqv.`"),
    }
}

pub(super) fn selector(c: &mut Cursor) -> Parsed<Selector> {
    c.parenthesized(|c| Ok(Selector { name: c.name_before("=>"), value: Box::new(expr(c)?) }))
}

pub(super) fn associations(c: &mut Cursor) -> Parsed<Vec<(Ident, Expr)>> {
    c.tuple(|c| {
        let name = c.name()?;
        c.expect("=>")?;
        Ok((name, expr(c)?))
    })
}

/// A CASE statement, from its keyword on.
pub(super) fn case(c: &mut Cursor) -> Parsed<Vec<CaseValue>> {
    if c.keyword("case default") {
        return Ok(Vec::new());
    }
    c.expect_keyword("case")?;
    c.tuple(|c| {
        if c.eat(":") {
            return Ok(CaseValue::Range(None, Some(expr(c)?)));
        }
        let low = expr(c)?;
        if !c.eat(":") {
            return Ok(CaseValue::Single(low));
        }
        Ok(CaseValue::Range(Some(low), c.parse_if(!c.at(",") && !c.at(")"), expr)?))
    })
}

/// A type guard, from its keyword on.
pub(super) fn type_guard(c: &mut Cursor) -> Parsed<GuardKind> {
    if c.keyword("type is(") {
        c.parenthesized(type_spec).map(GuardKind::TypeIs)
    } else if c.keyword("class is(") {
        c.parenthesized(type_spec).map(GuardKind::ClassIs)
    } else if c.keyword("class default") {
        Ok(GuardKind::Default)
    } else {
        c.expected("`type is`, `class is` or `class default`")
    }
}

/// A RANK statement, from its keyword on.
pub(super) fn rank_case(c: &mut Cursor) -> Parsed<RankValue> {
    if c.keyword("rank default") {
        return Ok(RankValue::Default);
    }
    c.expect_keyword("rank")?;
    c.parenthesized(|c| if c.eat("*") { Ok(RankValue::AssumedSize) } else { expr(c).map(RankValue::Rank) })
}
