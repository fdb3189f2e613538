//! The statements of a file, one at a time, and the constructs that are open around the current one.

use oxfort_source::{Diagnostic, Diagnostics, Span};
use rustc_hash::FxHashMap;

use super::action::misplaced;
use super::classify::{Classified, Construct, Kind, classify};
use super::cursor::{Code, Cursor, Parsed};
use crate::ast::{AccKind, Block, Decl, Format, Ident, Label};
use crate::prescan::{HOLLERITH, Sentinel, Statement};

/// How deep constructs and scopes may nest.
const NESTING_LIMIT: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Open {
    Scope,
    Construct(Construct),
    /// A DO that ends at this label.
    LabelledDo(u32),
    /// Such a DO, after its last statement turned up inside another construct.
    EndedDo,
    Acc(AccKind),
}

/// What is gathered from anywhere in a unit or subprogram.
#[derive(Default)]
pub(super) struct Gathered {
    labels: FxHashMap<u32, Span>,
    pub formats: Vec<Format>,
    /// The DATA statements among the executable ones of the innermost scope.
    pub late_data: Vec<Decl>,
}

pub(super) struct Stream<'a> {
    code: &'a Code<'a>,
    diagnostics: &'a mut Diagnostics,
    pending: std::slice::Iter<'a, Statement>,
    current: Option<(Classified<'a>, Option<Label>)>,
    /// The label of the statement that was taken last.
    pub last_label: Option<Label>,
    pub open: Vec<Open>,
    pub gathered: Gathered,
    /// Empty ones with room. A block is gathered in one, and then takes only the memory that it needs.
    pub spare_blocks: Vec<Block>,
    pub repeated_names: Vec<(Span, Span)>,
    /// Set when a limit is passed. The rest of the file is then dropped without a word.
    abandoned: bool,
}

impl<'a> Stream<'a> {
    pub fn new(code: &'a Code, statements: &'a [Statement], diagnostics: &'a mut Diagnostics) -> Stream<'a> {
        let mut stream = Stream {
            code,
            diagnostics,
            pending: statements.iter(),
            current: None,
            last_label: None,
            open: Vec::new(),
            gathered: Gathered::default(),
            spare_blocks: Vec::new(),
            repeated_names: Vec::new(),
            abandoned: false,
        };
        stream.load();
        stream
    }

    fn load(&mut self) {
        self.current = self.pending.next().map(|Statement { range, label, sentinel }| {
            let cursor = Cursor::new(self.code, range);
            oxfort_source::activity::at(cursor.statement_span());
            let directive = |kind| Classified { kind, name: None, start: cursor, rest: cursor };
            let statement = match sentinel {
                Sentinel::None => classify(cursor),
                Sentinel::Acc => directive(Kind::Acc),
                Sentinel::Gcc => directive(Kind::Gcc),
            };
            (statement, *label)
        });
    }

    #[inline]
    pub fn peek(&self) -> Option<Classified<'a>> {
        let (statement, _) = self.current.as_ref()?;
        match self.open.last() {
            Some(&Open::Construct(innermost)) if let Some(settled) = statement.within(innermost) => Some(settled),
            _ => Some(*statement),
        }
    }

    /// Moves past the current statement, and gives its label.
    pub fn bump(&mut self) -> Option<Label> {
        let (statement, label) = self.current.take()?;
        if let Some(name) = statement.name.filter(|_| !matches!(statement.kind, Kind::Opens(_) | Kind::Unknown)) {
            self.error(name.span, "only a construct can have a name");
        }
        if let Some(label) = label
            && let Some(earlier) = self.gathered.labels.insert(label.value, label.span)
        {
            let error = Diagnostic::error(label.span, format!("the label {} is already defined", label.value));
            self.report(error.with_label(earlier, "here"));
        }
        self.last_label = label;
        self.load();
        label
    }

    /// Reports the current statement as out of place, and moves past it.
    pub fn reject(&mut self, statement: &Classified, why: &str) {
        match statement.kind {
            Kind::Unknown => self.report(misplaced(statement)),
            _ => self.error(statement.start.statement_span(), why),
        }
        self.bump();
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.abandoned {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// The value, or nothing once the error is reported.
    pub fn check<T>(&mut self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|error| self.report(*error)).ok()
    }

    /// Runs `parse` inside one more construct, which begins at `span`.
    pub fn within<T>(&mut self, open: Open, span: Span, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.open.len() == NESTING_LIMIT {
            self.error(span, format!("constructs nest more than {NESTING_LIMIT} deep"));
            (self.abandoned, self.current, self.pending) = (true, None, [].iter());
        }
        self.open.push(open);
        let value = parse(self);
        self.open.pop();
        value
    }

    /// The constructs that are open in the innermost scope, from the inside out.
    pub fn open_constructs(&self) -> impl Iterator<Item = Open> {
        self.open.iter().rev().copied().take_while(|open| *open != Open::Scope)
    }

    /// Reports that what begins at `opening` lacks `end`, at the statement that shows it.
    pub fn missing_end(&mut self, opening: Span, end: &str) {
        let error = match self.peek() {
            Some(next) => Diagnostic::error(next.start.statement_span(), format!("expected {end} before this"))
                .with_label(opening, "to close this"),
            None => Diagnostic::error(opening, format!("the file ends before the {end} that closes this")),
        };
        self.report(error);
    }

    /// Checks the name on a statement that ends or divides what is called `expected`.
    pub fn check_name(&mut self, given: Option<&Ident>, expected: Option<&Ident>) {
        match (given, expected) {
            (Some(given), Some(expected)) if given.name != expected.name => {
                let message = format!("expected the name `{}`, but found `{}`", expected.name, given.name);
                self.report(Diagnostic::error(given.span, message).with_label(expected.span, "named here"));
            }
            (Some(given), Some(expected)) => self.repeated_names.push((given.span, expected.span)),
            (Some(given), None) => self.error(given.span, format!("what this closes is not named `{}`", given.name)),
            _ => {}
        }
    }

    /// Takes the current statement, which is a FORMAT.
    pub fn format(&mut self, statement: &Classified) {
        let span = statement.start.statement_span();
        let text = statement.rest.rest().iter().copied().filter(|&byte| byte != HOLLERITH).collect();
        match self.bump() {
            Some(label) => self.gathered.formats.push(Format { label, text, span }),
            None => self.error(span, "a FORMAT statement needs a label"),
        }
    }
}
