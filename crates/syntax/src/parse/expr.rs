//! Expressions, by precedence climbing.

use super::cursor::{Cursor, Parsed, fail};
use super::literal::{dotted_length, is_quote, literal};
use super::type_spec::leading_type_spec;
use crate::ast::{Arg, ArgValue, BinaryOp, Expr, ExprKind, Ident, ImpliedDo, LoopRange, Triplet, UnaryOp};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Defined,
    Equivalence,
    Or,
    And,
    Not,
    Relation,
    Concatenation,
    Sum,
    Product,
    Power,
}

enum Operator {
    Intrinsic(BinaryOp),
    Defined(Ident),
}

pub(super) fn expr(c: &mut Cursor) -> Parsed<Expr> {
    binary(c, Precedence::Defined)
}

/// Takes an intrinsic binary operator.
pub(super) fn intrinsic_operator(c: &mut Cursor) -> Option<BinaryOp> {
    use BinaryOp::*;
    let (length, op) = match c.rest() {
        [b'+', ..] => (1, Add),
        [b'-', ..] => (1, Sub),
        [b'*', b'*', ..] => (2, Pow),
        [b'*', ..] => (1, Mul),
        [b'/', b'/', ..] => (2, Concat),
        [b'/', b'=', ..] => (2, Ne),
        [b'/', ..] => (1, Div),
        [b'=', b'=', ..] => (2, Eq),
        [b'<', b'=', ..] => (2, Le),
        [b'<', ..] => (1, Lt),
        [b'>', b'=', ..] => (2, Ge),
        [b'>', ..] => (1, Gt),
        rest => {
            let word = &rest[..dotted_length(rest)?];
            let op = match word {
                b".and." => And,
                b".or." => Or,
                b".eq." => Eq,
                b".ne." => Ne,
                b".lt." => Lt,
                b".le." => Le,
                b".gt." => Gt,
                b".ge." => Ge,
                b".eqv." => Eqv,
                b".neqv." => Neqv,
                _ => return None,
            };
            (word.len(), op)
        }
    };
    c.advance(length);
    Some(op)
}

/// Takes `.name.`, unless that is an intrinsic operator or a constant.
pub(super) fn defined_operator(c: &mut Cursor) -> Option<Ident> {
    let (start, length) = (c.position(), dotted_length(c.rest())?);
    if [".not.", ".true.", ".false.", ".nil."].iter().any(|word| c.at(word))
        || c.ahead(|c| intrinsic_operator(c).is_some())
    {
        return None;
    }
    let name = c.take(length).trim_matches('.').into();
    Some(Ident { name, span: c.span_from(start) })
}

/// Takes a binary operator, and gives its precedence and the lowest that its right operand may have.
fn operator(c: &mut Cursor) -> Option<(Operator, Precedence, Precedence)> {
    use {BinaryOp as B, Precedence as P};
    let Some(op) = intrinsic_operator(c) else {
        let name = defined_operator(c)?;
        let (own, right) = if name.name == "xor" { (P::Equivalence, P::Or) } else { (P::Defined, P::Equivalence) };
        return Some((Operator::Defined(name), own, right));
    };
    let (own, right) = match op {
        // The end of an array constructor.
        B::Div if c.at(")") => return None,
        B::Pow => (P::Power, P::Power),
        B::Mul | B::Div => (P::Product, P::Power),
        B::Add | B::Sub => (P::Sum, P::Product),
        B::Concat => (P::Concatenation, P::Sum),
        B::Eq | B::Ne | B::Lt | B::Le | B::Gt | B::Ge => (P::Relation, P::Concatenation),
        B::And => (P::And, P::Not),
        B::Or => (P::Or, P::And),
        B::Eqv | B::Neqv => (P::Equivalence, P::Or),
    };
    Some((Operator::Intrinsic(op), own, right))
}

fn binary(c: &mut Cursor, lowest: Precedence) -> Parsed<Expr> {
    let start = c.position();
    let mut left = unary(c, lowest)?;
    if matches!(left.kind, ExprKind::ImpliedDo(_)) {
        return Ok(left);
    }
    let (mut links, mut previous) = (0, None);
    while !matches!(c.peek(), b',' | b')' | 0)
        && let Some((op, own, right)) = c.attempt(|c| operator(c).filter(|(_, own, _)| *own >= lowest))
    {
        if own == Precedence::Relation && previous == Some(own) {
            return fail(c.span_from(start), "comparisons cannot be chained; join them with `.and.`");
        }
        c.link(&mut links)?;
        let rhs = if own == right { c.nested(|c| binary(c, right)) } else { binary(c, right) };
        let (lhs, rhs) = (Box::new(left), Box::new(rhs?));
        let kind = match op {
            Operator::Intrinsic(op) => ExprKind::Binary { op, lhs, rhs },
            Operator::Defined(op) => ExprKind::DefinedBinary { op: op.into(), lhs, rhs },
        };
        (left, previous) = (Expr { kind, span: c.span_from(start) }, Some(own));
    }
    Ok(left)
}

/// A sign may also follow an operator, as in `a * -b`; it then takes no more than that operator would.
fn unary(c: &mut Cursor, lowest: Precedence) -> Parsed<Expr> {
    let start = c.position();
    let (op, operand) = match c.peek() {
        b'+' if c.eat("+") => (UnaryOp::Plus, Precedence::Product),
        b'-' if c.eat("-") => (UnaryOp::Minus, Precedence::Product),
        b'.' if c.eat(".not.") => (UnaryOp::Not, Precedence::Not),
        b'.' if let Some(op) = defined_operator(c) => {
            let operand = Box::new(c.nested(primary)?);
            return Ok(Expr { kind: ExprKind::DefinedUnary { op: op.into(), operand }, span: c.span_from(start) });
        }
        _ => return primary(c),
    };
    let operand = Box::new(c.nested(|c| binary(c, operand.max(lowest)))?);
    Ok(Expr { kind: ExprKind::Unary { op, operand }, span: c.span_from(start) })
}

#[inline]
pub(super) fn primary(c: &mut Cursor) -> Parsed<Expr> {
    // Most are names, which begin a literal only as its prefix.
    match c.next_name() {
        Some((length, next)) if !is_quote(next) => subobject(c.position(), c.name_of(length)?, c),
        _ => other_primary(c),
    }
}

#[inline(never)]
fn other_primary(c: &mut Cursor) -> Parsed<Expr> {
    let start = c.position();
    let kind = match literal(c)? {
        Some(kind) => kind,
        None if c.at_name() => return designator(c),
        // The legacy `%loc(x)` is the function `loc`.
        None if c.at("%loc(") && c.eat("%") => return designator(c),
        None if c.eat("(/") => c.nested(|c| array_constructor(c, "/)"))?,
        None if c.eat("[") => c.nested(|c| array_constructor(c, "]"))?,
        None if c.at("(") => {
            let implied_do_allowed = c.implied_do_at == start;
            c.parenthesized(|c| parenthesized(c, implied_do_allowed))?
        }
        None => return c.expected("an expression"),
    };
    let mut value = Expr { kind, span: c.span_from(start) };
    if matches!(value.kind, ExprKind::Character { .. }) && c.at("(") {
        let args = arguments(c)?;
        value = Expr { kind: ExprKind::Apply { base: Box::new(value), args }, span: c.span_from(start) };
    }
    Ok(value)
}

/// A name, with any subscripts, arguments, image selectors and components after it.
pub(super) fn designator(c: &mut Cursor) -> Parsed<Expr> {
    subobject(c.position(), c.name()?, c)
}

/// The designator whose first name has been taken from `start`.
#[inline]
fn subobject(start: usize, name: Ident, c: &mut Cursor) -> Parsed<Expr> {
    if matches!(c.peek(), b'(' | b'[' | b'%') { selected(start, name, c) } else { Ok(name.into()) }
}

fn selected(start: usize, name: Ident, c: &mut Cursor) -> Parsed<Expr> {
    let (mut value, mut links) = (Expr::from(name), 0);
    while matches!(c.peek(), b'(' | b'[' | b'%') {
        c.link(&mut links)?;
        let base = Box::new(value);
        let kind = if c.eat("%") {
            ExprKind::Component { base, name: c.name()? }
        } else if c.eat("[") {
            let args = c.nested(|c| c.list(argument))?;
            c.expect("]")?;
            ExprKind::Coindex { base, args }
        } else {
            ExprKind::Apply { base, args: arguments(c)? }
        };
        value = Expr { kind, span: c.span_from(start) };
    }
    Ok(value)
}

/// An expression or an implied DO.
pub(super) fn list_item(c: &mut Cursor) -> Parsed<Expr> {
    c.implied_do_at = c.position();
    expr(c)
}

/// What stands between parentheses: an expression, a conditional, a complex literal or an implied DO.
fn parenthesized(c: &mut Cursor, implied_do_allowed: bool) -> Parsed<ExprKind> {
    let item = if implied_do_allowed { list_item } else { expr };
    let first = item(c)?;
    if !c.at(",") && !matches!(first.kind, ExprKind::ImpliedDo(_)) {
        return if c.at("?") { conditional(c, first.into()) } else { Ok(ExprKind::Paren(first.into())) };
    }
    let mut items = vec![first];
    while c.eat(",") {
        if implied_do_allowed {
            let ty = leading_type_spec(c)?;
            if ty.is_some() || c.ahead(|c| c.skip_name() && c.eat_equals()) {
                return Ok(ExprKind::ImpliedDo(Box::new(ImpliedDo { items, ty, range: loop_range(c, ",")? })));
            }
        } else if items.len() == 2 {
            return fail(items[0].span.to(c.next_span()), "a list in parentheses is not an expression");
        }
        items.push(item(c)?);
    }
    let has_loop = items.iter().any(|item| matches!(item.kind, ExprKind::ImpliedDo(_)));
    match <[Expr; 2]>::try_from(items) {
        Ok([re, im]) if !has_loop => Ok(ExprKind::Complex(re.into(), im.into())),
        _ => c.expected("the control of an implied DO, such as `, i = 1, n`"),
    }
}

fn conditional(c: &mut Cursor, condition: Box<Expr>) -> Parsed<ExprKind> {
    let arm = |c: &mut Cursor| {
        let start = c.position();
        if c.eat(".nil.") { Ok(Expr { kind: ExprKind::Nil, span: c.span_from(start) }) } else { expr(c) }.map(Box::new)
    };
    c.expect("?")?;
    let then = arm(c)?;
    c.expect(":")?;
    let start = c.position();
    let mut otherwise = arm(c)?;
    if c.at("?") {
        let kind = c.nested(|c| conditional(c, otherwise))?;
        otherwise = Box::new(Expr { kind, span: c.span_from(start) });
    }
    Ok(ExprKind::Conditional { condition, then, otherwise })
}

/// `variable = start, end, step`, with `separator` for the commas.
pub(super) fn loop_range(c: &mut Cursor, separator: &str) -> Parsed<LoopRange> {
    let variable = c.name()?;
    c.expect("=")?;
    let start = expr(c)?;
    c.expect(separator)?;
    Ok(LoopRange { variable, start, end: expr(c)?, step: c.after(separator, expr)? })
}

fn array_constructor(c: &mut Cursor, close: &str) -> Parsed<ExprKind> {
    let ty = leading_type_spec(c)?.map(Box::new);
    let items = match (c.at(close), &ty) {
        (false, _) => c.list(list_item)?,
        (true, Some(_)) => Vec::new(),
        (true, None) => return fail(c.next_span(), "an empty array constructor needs a type, as in `[integer ::]`"),
    };
    c.expect(close)?;
    Ok(ExprKind::Array { ty, items })
}

pub(super) fn arguments(c: &mut Cursor) -> Parsed<Vec<Arg>> {
    c.tuple_or_empty(argument)
}

#[inline]
pub(super) fn argument(c: &mut Cursor) -> Parsed<Arg> {
    // Most are only a name.
    match c.next_name() {
        Some((length, b',' | b')')) => {
            c.name_of(length).map(|name| Arg { keyword: None, span: name.span, value: ArgValue::Expr(name.into()) })
        }
        name => other_argument(c, matches!(name, Some((_, b'=' | b' ')))),
    }
}

#[inline(never)]
fn other_argument(c: &mut Cursor, may_have_keyword: bool) -> Parsed<Arg> {
    let start = c.position();
    let keyword = if may_have_keyword { c.name_before("=").map(Box::new) } else { None };
    let value = match c.peek() {
        b'*' if c.eat("*") => match c.digit_count() {
            0 => ArgValue::Star { lower: None },
            _ => ArgValue::Label(c.label()?),
        },
        b'@' if c.eat("@") => ArgValue::Multiple(Box::new(subscript(c)?)),
        b'%' if c.eat("%") => {
            type Wrap = fn(Expr) -> ArgValue;
            let table: [(&str, Wrap); 3] =
                [("val(", ArgValue::ByValue), ("ref(", ArgValue::ByReference), ("loc(", ArgValue::Location)];
            let Some(wrap) = c.one_of(&table) else { return c.expected("`val`, `ref` or `loc`") };
            wrap(c.parenthesized(expr)?)
        }
        _ => subscript(c)?,
    };
    Ok(Arg { keyword, value, span: c.span_from(start) })
}

fn subscript(c: &mut Cursor) -> Parsed<ArgValue> {
    let boxed = |c: &mut Cursor| expr(c).map(Box::new);
    let lower = if c.eat(":") {
        None
    } else {
        let value = expr(c)?;
        if !c.eat(":") {
            return Ok(ArgValue::Expr(value));
        }
        Some(Box::new(value))
    };
    if lower.is_some() && c.eat("*") {
        return Ok(ArgValue::Star { lower });
    }
    let upper = c.parse_if(!matches!(c.peek(), b':' | b',' | b')' | b']'), boxed)?;
    Ok(ArgValue::Triplet(Triplet { lower, upper, stride: c.after(":", boxed)? }))
}
