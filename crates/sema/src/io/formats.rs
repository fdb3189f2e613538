//! FORMAT statements and the FMT= specifier.

use oxfort_io_common::format::{self, Data, Edit, RealEdit};
use oxfort_source::{Diagnostic, Span};
use oxfort_syntax::ast;

use crate::constant::Constant;
use crate::tree::io::{Format, Statement};
use crate::tree::{Expr, Part, Type};
use crate::{Cx, Result, expr};

/// Checks the FORMAT statements of a program unit, used or not.
pub fn check_formats(cx: &mut Cx, formats: &[ast::Format]) {
    for statement in formats {
        let checked = parse(&statement.text, statement.span).and_then(|parsed| {
            let rest = statement.text[parsed.end..].trim_ascii();
            ensure!(rest.is_empty(), statement.span, "`{}` follows the end of the format", rest.escape_ascii());
            Ok(())
        });
        cx.report(checked);
    }
}

fn parse(text: &[u8], span: Span) -> Result<format::Format> {
    format::parse(text).map_err(|format::Error { mut message, offset }| {
        const CONTEXT: usize = 30;
        message[..1].make_ascii_lowercase();
        let before = String::from_utf8_lossy(&text[offset.saturating_sub(CONTEXT)..text.len().min(offset + 1)]);
        Diagnostic::error(span, message).with_note(format!("it was read as far as `{before}`")).into()
    })
}

fn constant(text: &[u8], span: Span) -> Expr {
    Expr::constant(Constant::string(text), Type::Character(1), span)
}

pub fn specifier(cx: &mut Cx, source: &ast::Expr, statement: Statement) -> Result<Format> {
    let span = source.span;
    if let Some(label) = source.as_label() {
        return match cx.flow.formats.get(&label.value) {
            Some(format) => Ok(Format::Text(constant(format, span))),
            None => fail!(span, "no FORMAT statement has the label {}", label.value),
        };
    }
    let value = expr::value(cx, source)?;
    if value.ty == cx.default_integer() && value.is_scalar() && value.as_symbol().is_some() {
        let formats: Vec<_> = cx
            .flow
            .labels
            .assigned
            .iter()
            .filter_map(|label| Some(((*label).into(), constant(cx.flow.formats.get(label)?, span))))
            .collect();
        ensure!(!formats.is_empty(), span, "an integer format must be ASSIGNed the label of a FORMAT statement");
        return Ok(Format::Assigned { variable: value, formats });
    }
    // FORTRAN 66 kept formats in numeric arrays.
    let last = value.as_designator().and_then(|designator| designator.parts.last());
    let is_sequence = !value.is_scalar() || matches!(last, Some(Part::Subscripts(_)));
    let is_hollerith = (value.ty.is_numeric() || value.ty.is_logical()) && is_sequence;
    ensure!(
        value.ty == Type::Character(1) || is_hollerith,
        span,
        "a format must be a label, `*` or of type default character, not {}",
        cx.program.type_name(value.ty)
    );
    ensure!(value.shape.size() != Some(0), span, "a format cannot be an array of size zero");
    if let Some(text) = constant_text(&value) {
        let parsed = parse(text, span)?;
        if statement == Statement::Read {
            parsed.items.iter().try_for_each(|item| check_input_edit(&item.edit, span))?;
        }
    }
    Ok(Format::Text(value))
}

fn constant_text(value: &Expr) -> Option<&[u8]> {
    Some(value.as_constant()?.as_text()?.bytes())
}

fn check_input_edit(edit: &Edit, span: Span) -> Result<()> {
    match edit {
        Edit::Data(
            Data::Integer { width: 0, .. } | Data::Real(RealEdit { width: 0, .. }) | Data::General { width: 0, .. },
        ) => fail!(span, "positive width required in an input format"),
        Edit::Data(Data::Trimmed) => fail!(span, "the AT edit descriptor cannot be used for input"),
        _ => Ok(()),
    }
}

/// Whether the format may have a DT edit descriptor, as far as can be told now.
pub fn may_have_derived_edit(format: &Format) -> bool {
    let Format::Text(value) = format else { return true };
    let parsed = constant_text(value).and_then(|text| format::parse(text).ok());
    parsed.is_none_or(|parsed| parsed.items.iter().any(|item| matches!(item.edit, Edit::Data(Data::Derived { .. }))))
}
