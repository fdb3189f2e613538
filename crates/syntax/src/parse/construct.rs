//! Executable constructs. One whose first statement has an error is still read to its end, and then left out.

use oxfort_source::{Diagnostic, Span};

use super::action::image_arguments;
use super::block::{block, landing};
use super::classify::{Classified, Construct, Kind};
use super::controlled::{check_masked, is_single_statement, single_statement};
use super::cursor::{Cursor, Parsed};
use super::expr::expr;
use super::header;
use super::specification::{Scope, specification_part};
use super::stream::{Open, Stream};
use crate::ast::{
    Arg, Block, Case, Do, Expr, Ident, IfArm, ImageKind, Label, RankCase, Stmt, StmtKind, TypeGuard, WhereArm,
};

/// The first statement of the construct that is being parsed.
struct Opening<'a> {
    construct: Construct,
    name: Option<&'a Ident>,
    span: Span,
}

#[derive(Default)]
struct End {
    label: Option<Label>,
    args: Vec<Arg>,
}

pub(super) fn construct(s: &mut Stream, construct: Construct, first: &Classified, stmts: &mut Block) {
    let opening = Opening { construct, name: first.name.as_ref(), span: first.start.statement_span() };
    let label = s.bump();
    let mut c = first.rest;
    let mut end_label = None;
    let kind = match construct {
        _ if is_single_statement(first) => s.check(single_statement(first)),
        Construct::Do => do_construct(s, &opening, first.start),
        _ => s.within(Open::Construct(construct), opening.span, |s| match construct {
            Construct::If => if_construct(s, &opening, c, &mut end_label),
            Construct::Select => select(s, &opening, first, &mut end_label),
            Construct::Where => where_construct(s, &opening, c),
            Construct::Forall => {
                let header = s.check(c.whole(header::concurrent_header));
                let body = masked_block(s, construct);
                end(s, &opening);
                Some(StmtKind::Forall { header: Box::new(header?), body })
            }
            Construct::Associate => {
                let associations = s.check(c.whole(header::associations));
                let (body, _) = body_and_end(s, &opening);
                Some(StmtKind::Associate { associations: associations?, body })
            }
            Construct::Block => {
                s.check(c.expect_end());
                let outer_data = std::mem::take(&mut s.gathered.late_data);
                let (mut decls, mut body) = specification_part(s, Scope::Block);
                body.extend(block(s));
                let end = s.peek().map_or(opening.span, |next| next.start.statement_span());
                body.extend(body_and_end(s, &opening).0);
                decls.extend(std::mem::replace(&mut s.gathered.late_data, outer_data));
                Some(StmtKind::Block { decls, body, end })
            }
            _ => {
                let kind = if construct == Construct::Critical { ImageKind::Critical } else { ImageKind::ChangeTeam };
                let args = s.check(c.whole(image_arguments));
                let (body, end_args) = body_and_end(s, &opening);
                Some(StmtKind::Image { kind, args: args?, body, end_args })
            }
        }),
    };
    stmts.extend(kind.map(|kind| Stmt { label, name: first.name, kind, span: opening.span }));
    stmts.extend(landing(end_label));
}

/// Takes the construct's END statement. Those that divide it have no place any more, and are reported.
fn end(s: &mut Stream, opening: &Opening) -> End {
    let word = || opening.construct.word().to_uppercase();
    while let Some(next) = s.peek().filter(|next| next.kind == Kind::Divides(opening.construct)) {
        s.reject(&next, &format!("only END {} can follow the last block of this construct", word()));
        block(s);
    }
    let Some(mut next) = s.peek().filter(|next| next.kind == Kind::Ends(opening.construct)) else {
        s.missing_end(opening.span, &format!("END {}", word()));
        return End::default();
    };
    let label = s.bump();
    let has_args = opening.construct == Construct::ChangeTeam;
    let parsed = next.rest.whole(|c| Ok((c.parse_if(has_args, image_arguments)?, c.optional_name()?)));
    let Some((args, name)) = s.check(parsed) else { return End { label, args: Vec::new() } };
    s.check_name(name.as_ref(), opening.name);
    if let (None, Some(expected)) = (name, opening.name) {
        let error = Diagnostic::error(
            next.start.statement_span(),
            format!("END {} needs the name `{}`", word(), expected.name),
        );
        s.report(error.with_label(expected.span, "named here"));
    }
    End { label, args: args.unwrap_or_default() }
}

fn body_and_end(s: &mut Stream, opening: &Opening) -> (Block, Vec<Arg>) {
    let mut body = block(s);
    let End { label, args } = end(s, opening);
    body.extend(landing(label));
    (body, args)
}

/// Takes a statement that divides the construct, if one comes next. `parse` reads it up to its name.
fn divider<T>(
    s: &mut Stream,
    opening: &Opening,
    parse: impl FnOnce(&mut Cursor) -> Parsed<T>,
) -> Option<(Option<T>, Span)> {
    let mut c = s.peek().filter(|next| next.kind == Kind::Divides(opening.construct))?.start;
    s.bump();
    let parsed = s.check(c.whole(|c| Ok((parse(c)?, c.optional_name()?))));
    let value = parsed.map(|(value, name)| {
        s.check_name(name.as_ref(), opening.name);
        value
    });
    Some((value, c.statement_span()))
}

fn do_construct(s: &mut Stream, opening: &Opening, mut c: Cursor) -> Option<StmtKind> {
    c.advance("do".len());
    let terminal = s.check(c.parse_if(c.digit_count() > 0, Cursor::label)).flatten();
    let control = s.check(c.whole(header::do_control));
    let body = match terminal {
        None => s.within(Open::Construct(Construct::Do), opening.span, |s| body_and_end(s, opening).0),
        Some(terminal) => {
            s.within(Open::LabelledDo(terminal.value), opening.span, |s| labelled_body(s, opening, terminal))
        }
    };
    Some(StmtKind::Do(Box::new(Do { control: control?, body })))
}

fn labelled_body(s: &mut Stream, opening: &Opening, terminal: Label) -> Block {
    let is_terminal = |label: Option<Label>| label.is_some_and(|label| label.value == terminal.value);
    s.last_label = None;
    let mut body = block(s);
    if is_terminal(s.last_label) || s.open.last() == Some(&Open::EndedDo) {
        if let Some(name) = opening.name {
            s.error(name.span, "a DO loop with a name must end in END DO");
        }
    } else if let Some(next) = s.peek().filter(|next| next.kind == Kind::Ends(Construct::Do)) {
        let label = end(s, opening).label;
        if !is_terminal(label) {
            let error =
                Diagnostic::error(next.start.statement_span(), format!("END DO needs the label {}", terminal.value));
            s.report(error.with_label(terminal.span, "the loop ends at this label"));
        }
        body.extend(landing(label));
    } else {
        s.missing_end(opening.span, &format!("statement with the label {}", terminal.value));
    }
    body
}

/// What a statement that begins a block of an IF or a WHERE construct says.
enum Guard {
    Condition(Expr),
    /// The block is the last: ELSE, or ELSEWHERE with no mask.
    Otherwise,
}

fn if_construct(s: &mut Stream, opening: &Opening, mut c: Cursor, end_label: &mut Option<Label>) -> Option<StmtKind> {
    let test = |c: &mut Cursor| {
        let condition = c.parenthesized(expr)?;
        c.expect_keyword("then").map(|()| Guard::Condition(condition))
    };
    let branch = |c: &mut Cursor| {
        if c.keyword("else if(") { test(c) } else { c.expect_keyword("else").map(|()| Guard::Otherwise) }
    };
    let first = s.check(c.whole(test));
    let (guarded, otherwise) = guarded_blocks(s, opening, first, branch, block);
    *end_label = end(s, opening).label;
    let arms: Vec<_> = guarded.into_iter().map(|(condition, body)| IfArm { condition, body }).collect();
    (!arms.is_empty()).then_some(StmtKind::If { arms, otherwise })
}

/// The blocks that have conditions, and the last one if it has none. One whose guard has an error is left out.
fn guarded_blocks(
    s: &mut Stream,
    opening: &Opening,
    mut guard: Option<Guard>,
    next_guard: impl Fn(&mut Cursor) -> Parsed<Guard>,
    block: impl Fn(&mut Stream) -> Block,
) -> (Vec<(Expr, Block)>, Option<Block>) {
    let mut guarded = Vec::new();
    loop {
        let body = block(s);
        match guard {
            Some(Guard::Condition(condition)) => guarded.push((condition, body)),
            Some(Guard::Otherwise) => return (guarded, Some(body)),
            None => {}
        }
        let Some((next, _)) = divider(s, opening, &next_guard) else { return (guarded, None) };
        guard = next;
    }
}

fn select(s: &mut Stream, opening: &Opening, first: &Classified, end_label: &mut Option<Label>) -> Option<StmtKind> {
    let mut c = first.rest;
    let kind = if first.start.ahead(|c| c.keyword("select case")) {
        let selector = s.check(c.whole(|c| c.parenthesized(expr)));
        let cases = branches(s, opening, header::case, |values, body, span| Case { values, body, span });
        selector.map(|selector| StmtKind::SelectCase { selector, cases })
    } else if first.start.ahead(|c| c.keyword("select type")) {
        let selector = s.check(c.whole(header::selector));
        let guards = branches(s, opening, header::type_guard, |kind, body, span| TypeGuard { kind, body, span });
        selector.map(|selector| StmtKind::SelectType { selector, guards })
    } else {
        let selector = s.check(c.whole(header::selector));
        let cases = branches(s, opening, header::rank_case, |rank, body, span| RankCase { rank, body, span });
        selector.map(|selector| StmtKind::SelectRank { selector, cases })
    };
    *end_label = end(s, opening).label;
    kind
}

fn branches<Test, Branch>(
    s: &mut Stream,
    opening: &Opening,
    guard: fn(&mut Cursor) -> Parsed<Test>,
    branch: fn(Test, Block, Span) -> Branch,
) -> Vec<Branch> {
    if let Some(stray) = block(s).first() {
        s.error(stray.span, "nothing can stand between a SELECT statement and its first case");
    }
    let mut branches = Vec::new();
    while let Some((guard, span)) = divider(s, opening, guard) {
        let body = block(s);
        branches.extend(guard.map(|guard| branch(guard, body, span)));
    }
    branches
}

fn where_construct(s: &mut Stream, opening: &Opening, mut c: Cursor) -> Option<StmtKind> {
    let mask = |c: &mut Cursor| c.parenthesized(expr).map(Guard::Condition);
    let elsewhere = |c: &mut Cursor| {
        c.expect_keyword("else where")?;
        if c.at("(") { mask(c) } else { Ok(Guard::Otherwise) }
    };
    let first = s.check(c.whole(mask));
    let (masked, otherwise) = guarded_blocks(s, opening, first, elsewhere, |s| masked_block(s, Construct::Where));
    end(s, opening);
    let has_mask = !masked.is_empty();
    let masked = masked.into_iter().map(|(mask, body)| WhereArm { mask: Some(mask), body });
    has_mask.then(|| StmtKind::Where(masked.chain(otherwise.map(|body| WhereArm { mask: None, body })).collect()))
}

/// A block of a WHERE or FORALL construct.
fn masked_block(s: &mut Stream, construct: Construct) -> Block {
    let mut body = block(s);
    body.retain(|stmt| s.check(check_masked(stmt, construct)).is_some());
    body
}
