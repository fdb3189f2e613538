//! Input/output statements (F2023 clause 12).

mod combinations;
mod formats;
mod items;

pub use formats::check_formats;

use oxfort_source::{Diagnostic, Span};
use oxfort_syntax::ast::{self, IoKind};

use crate::tree::io::{Format, IoStmt, Operand, Specifier, Statement};
use crate::tree::{Expr, Type};
use crate::{Cx, Result, access, check, expr, stmt};

pub fn statement(cx: &mut Cx, source: &ast::Io, span: Span) -> Result<IoStmt> {
    let statement = classify(source);
    let mut io = IoStmt {
        statement,
        specifiers: Vec::new(),
        internal_file: None,
        format: Format::None,
        items: Vec::new(),
        branches: Vec::new(),
    };
    let mut written = Vec::<(Specifier, Span)>::new();
    for given in &source.specifiers {
        let (specifier, operand) = identify(cx, statement, given)?;
        let is_repeated = written.iter().any(|(earlier, _)| *earlier == specifier);
        ensure!(!is_repeated, given.span, "{}= appears more than once", specifier.name());
        written.push((specifier, given.span));
        add_specifier(cx, &mut io, specifier, operand, given)?;
    }
    if let Some(first) = source.items.first() {
        let keyword = statement.keyword();
        let takes_items = matches!(statement, Statement::Read | Statement::Write | Statement::Iolength);
        ensure!(takes_items, first.span, "{keyword} cannot have an input/output list");
        ensure!(!matches!(io.format, Format::Namelist { .. }), first.span, "a namelist {keyword} cannot have a list");
    }
    ensure!(statement != Statement::Iolength || !source.items.is_empty(), span, "IOLENGTH= needs an output list");
    combinations::check(cx, &io, &written, span)?;
    io.items = items::list(cx, &io, &source.items)?;
    Ok(io)
}

fn classify(source: &ast::Io) -> Statement {
    match source.kind {
        IoKind::Read => Statement::Read,
        IoKind::Write | IoKind::Print => Statement::Write,
        IoKind::Open => Statement::Open,
        IoKind::Close => Statement::Close,
        IoKind::Inquire if source.specifiers.iter().any(|given| given.keyword.name == "iolength") => {
            Statement::Iolength
        }
        IoKind::Inquire => Statement::Inquire,
        IoKind::Backspace => Statement::Backspace,
        IoKind::Endfile => Statement::Endfile,
        IoKind::Rewind => Statement::Rewind,
        IoKind::Flush => Statement::Flush,
        IoKind::Wait => Statement::Wait,
    }
}

fn identify(cx: &mut Cx, statement: Statement, given: &ast::IoSpecifier) -> Result<(Specifier, Operand)> {
    let mut specifier = Specifier::named(&given.keyword.name);
    if specifier == Some(Specifier::Fmt) && given.positional && items::group(cx, given.value.as_ref())?.is_some() {
        specifier = Some(Specifier::Nml);
    }
    if let Some(known) = specifier.and_then(|specifier| Some((specifier, specifier.operand(statement)?))) {
        return Ok(known);
    }
    let name = given.keyword.name.to_uppercase();
    let place = if statement == Statement::Iolength { "INQUIRE with IOLENGTH=" } else { statement.keyword() };
    let allowed = Specifier::ALL.iter().filter(|specifier| specifier.operand(statement).is_some());
    let error = Diagnostic::error(given.span, format!("{name}= is not a specifier of {place}"));
    Err(error.with_nearest(&name, allowed.map(|specifier| specifier.name())).into())
}

fn add_specifier(
    cx: &mut Cx,
    io: &mut IoStmt,
    specifier: Specifier,
    operand: Operand,
    given: &ast::IoSpecifier,
) -> Result<()> {
    let name = specifier.name();
    let is_transfer = matches!(io.statement, Statement::Read | Statement::Write);
    let Some(source) = &given.value else {
        ensure!(
            is_transfer && matches!(specifier, Specifier::Unit | Specifier::Fmt),
            given.span,
            "{name}= cannot be `*`"
        );
        if specifier == Specifier::Fmt {
            io.format = Format::ListDirected;
        }
        return Ok(());
    };
    match operand {
        Operand::Label => {
            let Some(label) = source.as_label() else { fail!(source.span, "{name}= must be a statement label") };
            io.branches.push((specifier, stmt::branch_target(cx, label)?));
        }
        Operand::Format => io.format = formats::specifier(cx, source, io.statement)?,
        Operand::Group => io.format = items::namelist(cx, source, io.statement)?,
        Operand::IntegerVariable | Operand::LogicalVariable | Operand::TextVariable => {
            let variable = expr::variable(cx, source)?;
            check_type(cx, &variable, name, operand)?;
            io.specifiers.push((specifier, variable));
        }
        Operand::Integer | Operand::Text | Operand::Word(_) => {
            let mut value = expr::value(cx, source)?;
            if is_transfer && specifier == Specifier::Unit && value.ty.is_character() {
                check_internal_file(cx, &value, io.statement)?;
                io.internal_file = Some(value);
                return Ok(());
            }
            check_type(cx, &value, name, operand)?;
            if operand == Operand::Integer {
                value = expr::convert(value, Type::INDEX)?;
            }
            io.specifiers.push((specifier, value));
        }
    }
    Ok(())
}

fn check_type(cx: &Cx, value: &Expr, name: &str, operand: Operand) -> Result<()> {
    let (fits, wanted) = match operand {
        Operand::Integer | Operand::IntegerVariable => (value.ty.is_integer(), "integer"),
        Operand::LogicalVariable => (value.ty.is_logical(), "logical"),
        _ => (value.ty == Type::Character(1), "default character"),
    };
    ensure!(fits, value.span, "{name}= must be of type {wanted}, not {}", cx.program.type_name(value.ty));
    ensure!(value.is_scalar(), value.span, "{name}= must be a scalar");
    Ok(())
}

fn check_internal_file(cx: &mut Cx, file: &Expr, statement: Statement) -> Result<()> {
    ensure!(cx.program.is_variable(file), file.span, "an internal file must be a character variable");
    let has_vector = file.as_designator().is_some_and(|designator| designator.has_vector_subscript());
    ensure!(!has_vector, file.span, "an internal file cannot have a vector subscript");
    if statement == Statement::Write {
        access::defined(cx, file);
        check::definable(cx, file)?;
    }
    Ok(())
}
