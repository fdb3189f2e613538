//! Lines of free source form.

use oxfort_source::Diagnostic;

use super::builder::Builder;
use super::{Line, SENTINEL_LENGTH, Sentinel};
use crate::text::is_blank;

pub(super) fn line(line: Line, builder: &mut Builder) {
    let indent = line.skip_blanks(0);
    let Some(&first) = line.bytes.get(indent) else { return };
    let (mut column, mut sentinel) = (indent, Sentinel::None);
    if first == b'!' {
        sentinel = line.sentinel(indent, builder.options);
        column += SENTINEL_LENGTH;
        let continues = builder.continued && builder.sentinel == sentinel;
        if sentinel == Sentinel::None || (sentinel == Sentinel::Gcc && builder.continued && !continues) {
            return;
        }
        if !continues && line.bytes.get(column).is_some_and(|&byte| !is_blank(byte) && byte != b'&') {
            if sentinel == Sentinel::Acc {
                let message = "this line is a comment, for no blank follows `!$acc`";
                builder.diagnostics.warning(line.span(indent..column), message);
            }
            return;
        }
        column = line.skip_blanks(column);
    }

    if builder.continued && builder.sentinel != sentinel {
        let message = match sentinel {
            Sentinel::None => "the directive above is continued, so this line must begin with its sentinel",
            _ => "a directive cannot stand inside a continued statement",
        };
        builder.error(Diagnostic::error(line.span(indent..indent + 1), message));
        builder.finish();
    }
    if builder.continued {
        if line.bytes.get(column) == Some(&b'&') {
            column += 1;
            // A line with nothing but `&` leaves the statement continued.
            if !builder.in_literal() && matches!(line.bytes.get(line.skip_blanks(column)), None | Some(b'!')) {
                return;
            }
        } else if !builder.in_literal() {
            builder.blank(line.offset(column));
        }
    }
    builder.sentinel = sentinel;
    let end = builder.feed(line, column);

    if let Some(limit) = builder.options.free_line_length
        && line.bytes[..end].trim_ascii_end().len() > limit
    {
        let error = Diagnostic::error(line.span(limit..end), format!("the line is longer than {limit} columns"));
        builder.diagnostics.push(error.with_help("continue it with `&`, or pass `-ffree-line-length-none`"));
    }
    if !builder.continued {
        builder.finish();
    }
}
