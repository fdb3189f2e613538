//! Lines of fixed source form.

use oxfort_source::Diagnostic;

use super::builder::Builder;
use super::{Line, Sentinel};
use crate::DebugLines;
use crate::text::{count_while, is_blank};

/// The columns before the statement field: five for a label, and one for a continuation mark.
const MARGIN: usize = 6;

/// Whether a line is a comment that cannot be a directive. Old libraries have more of those than of all other lines.
#[inline]
pub(super) fn is_plain_comment(line: &[u8]) -> bool {
    matches!(line, [b'c' | b'C' | b'*' | b'!', rest @ ..] if !matches!(rest.first(), Some(b'$' | b'g' | b'G')))
}

pub(super) fn line(mut line: Line, builder: &mut Builder) {
    let options = builder.options;
    let (sentinel, label_start) = match (line.bytes.first(), options.debug_lines) {
        (None, _) | (Some(b'd' | b'D'), DebugLines::Comments) => return,
        (Some(b'd' | b'D'), DebugLines::Code) => (Sentinel::None, 1),
        (Some(b'c' | b'C' | b'*' | b'!'), _) => match line.sentinel(0, options) {
            Sentinel::None => return,
            sentinel => (sentinel, MARGIN - 1),
        },
        _ => (Sentinel::None, 0),
    };

    // A tab in the margin moves to the statement field, and a digit after it marks a continuation.
    let tab = line.bytes.iter().take(MARGIN).position(|&byte| byte == b'\t');
    let (label_end, continues, field) = match tab {
        Some(tab) if matches!(line.bytes.get(tab + 1), Some(b'1'..=b'9')) => (tab, true, tab + 2),
        Some(tab) => (tab, false, tab + 1),
        None => {
            let continues = line.bytes.get(MARGIN - 1).is_some_and(|&mark| !is_blank(mark) && mark != b'0');
            (line.bytes.len().min(MARGIN - 1), continues, MARGIN)
        }
    };
    let field_end = options.fixed_line_length.map(|length| (field + length).saturating_sub(MARGIN));
    line.bytes = &line.bytes[..line.bytes.len().min(field_end.unwrap_or(usize::MAX))];

    let first = line.skip_blanks(label_start);
    if line.bytes.get(first).is_none_or(|&byte| byte == b'!' && !(continues && first + 1 == field)) {
        return;
    }
    let label_start = first.min(label_end);
    let label = &line.bytes[label_start..label_end];
    let label_end = label_start + count_while(label, |byte| byte.is_ascii_digit() || is_blank(byte));
    if let Some(&stray) = label.get(label_end - label_start).filter(|&&byte| byte != b'!') {
        builder.finish();
        let help = match stray {
            b'd' | b'D' if label_end == 0 => "for debugging lines, pass `-fd-lines-as-code` or `-fd-lines-as-comments`",
            _ => "if the file is in free form, name it `.f90` or pass `-ffree-form`",
        };
        let message = "in fixed form, the first five columns hold only a label";
        return builder.error(Diagnostic::error(line.span(label_end..label_end + 1), message).with_help(help));
    }

    if continues {
        let mark = line.span(field - 1..field);
        if first < label_end {
            builder.error(Diagnostic::error(line.span(first..label_end), "a continuation line cannot have a label"));
        } else if builder.sentinel != sentinel {
            builder.error(Diagnostic::error(mark, "a directive and a statement cannot continue one another"));
        }
        builder.pad();
    } else {
        builder.finish();
        builder.sentinel = sentinel;
        if label_start < label_end {
            builder.feed(Line { bytes: &line.bytes[..label_end], ..line }, label_start);
        }
        if builder.is_empty() && line.bytes.get(first).is_some_and(u8::is_ascii_digit) && first >= field {
            builder.error(Diagnostic::error(line.span(first..first + 1), "a label belongs in the first five columns"));
        }
    }
    builder.feed(line, if builder.in_literal() { field } else { field.max(first) });
    builder.padding = field_end.map_or(0, |end| end.saturating_sub(line.bytes.len().max(field)));
}
