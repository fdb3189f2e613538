//! Executable statements that stand alone.

use oxfort_source::Diagnostic;

use super::classify::{Action, Classified, Kind, keywords_like};
use super::cursor::{Cursor, Parsed, fail};
use super::expr::{argument, arguments, designator, expr};
use super::io;
use super::type_spec::leading_type_spec;
use crate::ast::{Arg, Expr, ExprKind, Ident, ImageKind, StmtKind};

/// Parses an assignment or an action statement, and reports any other as out of place.
pub(super) fn statement(statement: &Classified) -> Parsed<StmtKind> {
    let mut c = statement.rest;
    match statement.kind {
        Kind::Assignment => c.whole(assignment),
        Kind::Action(kind) => c.whole(|c| action(c, kind)),
        _ => Err(misplaced(statement).into()),
    }
}

/// The error for a statement that cannot stand where it does, or is none at all.
pub(super) fn misplaced(statement: &Classified) -> Diagnostic {
    let span = statement.start.statement_span();
    if statement.kind != Kind::Unknown {
        return Diagnostic::error(span, "this statement cannot stand here");
    }
    let mut c = statement.start;
    while !c.at_end() {
        if !c.skip_item() {
            return Diagnostic::error(c.next_span(), "this parenthesis is never closed");
        }
    }
    let error = Diagnostic::error(span, "this is not a Fortran statement");
    match { statement.start }.name() {
        Ok(word) => error.with_nearest(&word.name, keywords_like(&word.name)),
        Err(_) => error,
    }
}

fn assignment(c: &mut Cursor) -> Parsed<StmtKind> {
    let target = designator(c)?;
    if c.eat("=>") {
        return Ok(StmtKind::PointerAssignment { pointer: target, target: expr(c)? });
    }
    c.expect("=")?;
    Ok(StmtKind::Assignment { target, value: expr(c)? })
}

fn action(c: &mut Cursor, kind: Action) -> Parsed<StmtKind> {
    let optional_expr = |c: &mut Cursor| c.parse_if(!c.at_end() && !c.at(","), expr);
    Ok(match kind {
        Action::Allocate => c.parenthesized(|c| {
            let ty = leading_type_spec(c)?.map(Box::new);
            let (objects, options) = allocation_list(c, &["stat", "errmsg", "source", "mold"])?;
            Ok(StmtKind::Allocate { ty, objects, options })
        })?,
        Action::Deallocate => {
            let (objects, options) = c.parenthesized(|c| allocation_list(c, &["stat", "errmsg"]))?;
            StmtKind::Deallocate { objects, options }
        }
        Action::Nullify => StmtKind::Nullify(c.tuple(designator)?),
        Action::Assign => {
            let label = c.label()?;
            c.expect_keyword("to")?;
            StmtKind::Assign { label, variable: c.name()? }
        }
        Action::Call => call(c)?,
        Action::Continue => StmtKind::Continue,
        Action::Cycle => StmtKind::Cycle(c.optional_name()?),
        Action::Exit => StmtKind::Exit(c.optional_name()?),
        Action::Goto => goto(c)?,
        Action::Return => StmtKind::Return(optional_expr(c)?),
        Action::Pause => StmtKind::Pause(optional_expr(c)?),
        Action::Stop | Action::ErrorStop => {
            let code = optional_expr(c)?;
            let quiet = c.after(",", |c| {
                c.expect_keyword("quiet")?;
                c.expect("=")?;
                expr(c)
            })?;
            StmtKind::Stop { error: kind == Action::ErrorStop, code, quiet }
        }
        Action::Io(kind) => StmtKind::Io(io::statement(c, kind)?),
        Action::Image(kind) => {
            let args = if kind == ImageKind::FailImage { Vec::new() } else { image_arguments(c)? };
            StmtKind::Image { kind, args, body: Vec::new(), end_args: Vec::new() }
        }
    })
}

/// The optional arguments of an image control statement. CHANGE TEAM's `a[*] => b` gives two.
pub(super) fn image_arguments(c: &mut Cursor) -> Parsed<Vec<Arg>> {
    let mut args = Vec::new();
    if c.at("(") {
        c.tuple_or_empty(|c| {
            args.push(argument(c)?);
            args.extend(c.after("=>", argument)?);
            Ok(())
        })?;
    }
    Ok(args)
}

fn call(c: &mut Cursor) -> Parsed<StmtKind> {
    let (procedure, args) = match designator(c)? {
        Expr { kind: ExprKind::Apply { base, args }, .. } => (*base, args),
        procedure => (procedure, c.parse_if(c.at("("), arguments)?.unwrap_or_default()),
    };
    match procedure.kind {
        ExprKind::Name(_) | ExprKind::Component { .. } => Ok(StmtKind::Call { procedure, args }),
        _ => fail(procedure.span, "expected the name of a subroutine or a binding"),
    }
}

fn goto(c: &mut Cursor) -> Parsed<StmtKind> {
    if c.at("(") {
        let labels = c.tuple(Cursor::label)?;
        c.eat(",");
        return Ok(StmtKind::ComputedGoto { labels, index: expr(c)? });
    }
    let Some(variable) = c.optional_name()? else { return c.label().map(StmtKind::Goto) };
    let labels = if c.eat(",") || c.at("(") { c.tuple(Cursor::label)? } else { Vec::new() };
    Ok(StmtKind::AssignedGoto { variable, labels })
}

type Options = Vec<(Ident, Expr)>;

/// Objects, then options with these keywords.
fn allocation_list(c: &mut Cursor, keywords: &[&str]) -> Parsed<(Vec<Expr>, Options)> {
    let (mut objects, mut options) = (Vec::new(), Options::new());
    c.list(|c| {
        match c.name_before("=") {
            None if options.is_empty() => objects.push(designator(c)?),
            None => return c.expected("an option, for the objects come first"),
            Some(Ident { name, span }) if !keywords.contains(&name.as_str()) => {
                let error = Diagnostic::error(span, format!("this statement has no option `{name}`"));
                return Err(error.with_nearest(&name, keywords.iter().copied()).into());
            }
            Some(Ident { name, span }) if options.iter().any(|(other, _)| other.name == name) => {
                return fail(span, format!("`{name}` is given twice"));
            }
            Some(keyword) if objects.is_empty() => return fail(keyword.span, "expected an object before the options"),
            Some(keyword) => options.push((keyword, expr(c)?)),
        }
        Ok(())
    })?;
    Ok((objects, options))
}
