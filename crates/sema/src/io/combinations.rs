//! The rules on which specifiers go together, and on the values that constants give them.

use oxfort_source::{Diagnostic, Span};

use crate::tree::Expr;
use crate::tree::io::Specifier::*;
use crate::tree::io::{Format, IoStmt, Operand, Specifier, Statement};
use crate::{Cx, Result};

/// A statement with all the specifiers that it was written with.
struct Written<'a> {
    io: &'a IoStmt,
    specifiers: &'a [(Specifier, Span)],
    span: Span,
}

pub fn check(cx: &mut Cx, io: &IoStmt, specifiers: &[(Specifier, Span)], span: Span) -> Result<()> {
    let written = Written { io, specifiers, span };
    let keyword = io.statement.keyword();
    ensure!(
        !cx.is_pure() || io.internal_file.is_some(),
        span,
        "a pure procedure cannot have a {keyword} statement, except for input/output on an internal file"
    );
    match io.statement {
        Statement::Open => written.one_of(Unit, Newunit)?,
        Statement::Inquire => {
            written.one_of(Unit, File)?;
            written.requires(Id, written.has(Pending), "PENDING=")?;
        }
        Statement::Iolength => {}
        _ => ensure!(written.has(Unit), span, "{keyword} needs a unit"),
    }
    if let Some(unit) = written.value(Unit).filter(|_| io.statement != Statement::Open)
        && let Some(number) = unit.as_i64()
    {
        let is_allowed = number >= 0 || (io.statement == Statement::Inquire && number < -2);
        ensure!(is_allowed, unit.span, "a constant unit number cannot be negative");
    }
    if matches!(io.statement, Statement::Read | Statement::Write) {
        written.data_transfer()?;
    }
    // A statement that handles errors may be meant to cause one.
    let is_handled = written.has(Err) || written.has(Iostat);
    for (span, message) in written.certain_failures() {
        cx.diagnostics.push(if is_handled {
            Diagnostic::warning(span, message)
        } else {
            Diagnostic::error(span, message)
        });
    }
    Ok(())
}

impl Written<'_> {
    fn span(&self, specifier: Specifier) -> Option<Span> {
        self.specifiers.iter().find(|(given, _)| *given == specifier).map(|&(_, span)| span)
    }

    fn has(&self, specifier: Specifier) -> bool {
        self.span(specifier).is_some()
    }

    fn value(&self, specifier: Specifier) -> Option<&Expr> {
        self.io.specifiers.iter().find(|(given, _)| *given == specifier).map(|(_, value)| value)
    }

    fn text(&self, specifier: Specifier) -> Option<&[u8]> {
        Some(self.value(specifier)?.as_constant()?.as_text()?.bytes())
    }

    /// The word that a constant gives the specifier.
    fn word(&self, specifier: Specifier) -> Option<&'static str> {
        specifier.word(self.io.statement, self.text(specifier)?)
    }

    /// Whether the specifier is present and has this word, or a value that is not known yet.
    fn may_be(&self, specifier: Specifier, word: &str) -> bool {
        self.has(specifier) && self.word(specifier).is_none_or(|given| given == word)
    }

    fn requires(&self, specifier: Specifier, condition: bool, what: &str) -> Result<()> {
        match self.span(specifier) {
            Some(span) if !condition => fail!(span, "{}= needs {what}", specifier.name()),
            _ => Ok(()),
        }
    }

    fn excludes(&self, specifier: Specifier, other: Specifier) -> Result<()> {
        match self.span(specifier) {
            Some(span) if self.has(other) => fail!(span, "{}= cannot appear with {}=", specifier.name(), other.name()),
            _ => Ok(()),
        }
    }

    fn one_of(&self, first: Specifier, second: Specifier) -> Result<()> {
        let keyword = self.io.statement.keyword();
        ensure!(
            self.has(first) || self.has(second),
            self.span,
            "{keyword} needs {}= or {}=",
            first.name(),
            second.name()
        );
        self.excludes(second, first)
    }

    /// The constraints of 12.6.2.1.
    fn data_transfer(&self) -> Result<()> {
        let format = &self.io.format;
        let is_formatted = !matches!(format, Format::None);
        let is_explicit = matches!(format, Format::Text(_) | Format::Assigned { .. });
        let (is_internal, is_numbered) = (self.io.internal_file.is_some(), self.value(Unit).is_some());
        ensure!(is_formatted || is_numbered, self.span, "unformatted transfer needs a unit number");
        self.excludes(Nml, Fmt)?;
        self.excludes(End, Rec)?;
        self.excludes(Pos, Rec)?;
        self.requires(Rec, is_explicit || !is_formatted, "an explicit format or none")?;
        self.requires(Rec, is_numbered, "a unit number")?;
        self.requires(Pos, is_numbered, "a unit number")?;
        self.requires(Advance, is_explicit, "an explicit format")?;
        self.requires(Advance, !is_internal, "an external unit")?;
        self.requires(Eor, self.may_be(Advance, "NO"), "ADVANCE='NO'")?;
        self.requires(Asynchronous, self.text(Asynchronous).is_some(), "a constant value")?;
        self.requires(Id, self.may_be(Asynchronous, "YES"), "ASYNCHRONOUS='YES'")?;
        self.requires(Delim, is_formatted && !is_explicit, "list-directed or namelist output")?;
        [Blank, Decimal, LeadingZero, Pad, Round, Sign, Size]
            .into_iter()
            .try_for_each(|specifier| self.requires(specifier, is_formatted, "a format or a namelist group"))
    }

    /// What is sure to be an error when the statement is executed.
    fn certain_failures(&self) -> Vec<(Span, String)> {
        let mut failures = Vec::new();
        let mut fails = |specifier: Specifier, condition: bool, why: &str| {
            failures.extend(
                self.span(specifier).filter(|_| condition).map(|at| (at, format!("{}= {why}", specifier.name()))),
            );
        };
        for &(specifier, _) in self.specifiers {
            if let Some(Operand::Word(words)) = specifier.operand(self.io.statement)
                && self.text(specifier).is_some()
                && self.word(specifier).is_none()
            {
                fails(specifier, true, &format!("must be one of '{}'", words.join("', '")));
            }
        }
        if self.io.statement == Statement::Open {
            let is = |specifier, word| self.word(specifier) == Some(word);
            fails(Newunit, !self.has(File) && !self.may_be(Status, "SCRATCH"), "needs FILE= or STATUS='SCRATCH'");
            fails(Unit, self.value(Unit).and_then(Expr::as_i64).is_some_and(|unit| unit < 0), "cannot be negative");
            fails(File, is(Status, "SCRATCH"), "cannot appear with STATUS='SCRATCH'");
            fails(
                Status,
                !self.has(File) && (is(Status, "NEW") || is(Status, "REPLACE")),
                "needs FILE= with this value",
            );
            fails(Recl, self.value(Recl).and_then(Expr::as_i64).is_some_and(|length| length <= 0), "must be positive");
            fails(Recl, is(Access, "STREAM"), "cannot appear with ACCESS='STREAM'");
            fails(Position, is(Access, "DIRECT"), "cannot appear with ACCESS='DIRECT'");
            for specifier in [Blank, Decimal, Delim, Encoding, LeadingZero, Pad, Round, Sign] {
                fails(specifier, is(Form, "UNFORMATTED"), "cannot appear with FORM='UNFORMATTED'");
            }
        }
        failures
    }
}
