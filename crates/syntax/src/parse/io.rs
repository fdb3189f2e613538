//! Input/output statements, after their keywords.

use oxfort_source::{Name, Span};

use super::cursor::{Cursor, Parsed, fail};
use super::expr::{expr, list_item};
use crate::ast::{Expr, Ident, Io, IoKind, IoSpecifier};

pub(super) fn statement(c: &mut Cursor, kind: IoKind) -> Parsed<Io> {
    let specifiers = match kind {
        IoKind::Print | IoKind::Read if kind == IoKind::Print || !has_control_list(c) => {
            let format = specifier(c, Some("fmt"))?;
            let items = c.after(",", |c| c.list(list_item))?.unwrap_or_default();
            return Ok(Io { kind, specifiers: vec![positional("unit", None, format.span), format], items });
        }
        IoKind::Backspace | IoKind::Endfile | IoKind::Rewind | IoKind::Flush if !has_control_list(c) => {
            let unit = expr(c)?;
            let span = unit.span;
            vec![positional("unit", Some(unit), span)]
        }
        _ => control_list(c, matches!(kind, IoKind::Read | IoKind::Write))?,
    };
    let has_items = matches!(kind, IoKind::Read | IoKind::Write | IoKind::Inquire) && !c.at_end();
    // A comma before the items is a common extension.
    let items = c.parse_if(has_items, |c| {
        c.eat(",");
        c.list(list_item)
    })?;
    Ok(Io { kind, specifiers, items: items.unwrap_or_default() })
}

/// Whether parentheses come next that are not just the start of an expression, as in `read (a) // b, x`.
fn has_control_list(c: &Cursor) -> bool {
    c.at("(") && !c.ahead(|c| c.skip_item() && matches!(c.peek(), b'/' | b'*' | b'+' | b'-'))
}

fn control_list(c: &mut Cursor, has_format: bool) -> Parsed<Vec<IoSpecifier>> {
    let mut implied = ["unit", "fmt"].into_iter().take(1 + usize::from(has_format));
    let mut after_keyword = false;
    c.tuple(|c| {
        let specifier = specifier(c, implied.next().filter(|_| !after_keyword))?;
        after_keyword |= !specifier.positional;
        Ok(specifier)
    })
}

/// `implied` is the keyword that the specifier has if it gives none.
fn specifier(c: &mut Cursor, implied: Option<&'static str>) -> Parsed<IoSpecifier> {
    let start = c.position();
    let keyword = c.name_before("=");
    let value = if c.eat("*") { None } else { Some(expr(c)?) };
    let span = c.span_from(start);
    match (keyword, implied) {
        (Some(keyword), _) => Ok(IoSpecifier { keyword, positional: false, value, span }),
        (None, Some(implied)) => Ok(positional(implied, value, span)),
        (None, None) => fail(span, "this specifier needs a keyword"),
    }
}

fn positional(keyword: &'static str, value: Option<Expr>, span: Span) -> IoSpecifier {
    IoSpecifier { keyword: Ident { name: Name::new(keyword), span }, positional: true, value, span }
}
