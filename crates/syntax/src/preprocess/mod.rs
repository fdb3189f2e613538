//! The C preprocessor, in the traditional mode that Fortran compilers use: text is not split into C tokens, `//` is
//! no comment, arguments are substituted inside strings too, and an empty comment pastes its neighbours.

mod condition;
mod expand;
mod macros;
mod output;
mod reader;

use std::ffi::OsString;
use std::sync::Arc;

use oxfort_source::{Diagnostic, Diagnostics, FileId, SourceMap, Span};
use rustc_hash::FxHashSet;

use crate::include::{self, folder_of};
use crate::text::{Text, count_while, is_blank, line_marker};
use crate::{MacroOption, Options, SourceForm};
use expand::{Expander, Mode};
use macros::{Macros, identifier_length};
use reader::Reader;

const DIRECTIVES: [&str; 15] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif", "line",
    "error", "warning", "pragma",
];

/// A file after preprocessing.
pub struct Preprocessed {
    pub(crate) text: Text,
    macros: Macros,
}

/// Preprocesses a file and those that it `#include`s.
pub fn preprocess(map: &mut SourceMap, file: FileId, options: &Options, diagnostics: &mut Diagnostics) -> Preprocessed {
    let mut macros = Macros::default();
    for option in &options.macros {
        match option {
            MacroOption::Undefine(name) => macros.undefine(name.as_bytes()),
            MacroOption::Define(text) => {
                let (head, body) = text.split_once('=').unwrap_or((text, "1"));
                if let Err(why) = macros.define(format!("{head} {body}").as_bytes(), Span::NONE) {
                    diagnostics.error(Span::NONE, format!("in `-D{text}`: {why}"));
                }
            }
        }
    }
    let (out, once) = (Text::with_capacity(2 * map.file(file).text.len()), FxHashSet::default());
    let mut preprocessor = Preprocessor { map, options, diagnostics, macros, out, once, abandoned: false };
    preprocessor.file(file);
    if preprocessor.macros.is_past_limit.get() {
        preprocessor.out.truncate(0);
    }
    Preprocessed { text: preprocessor.out, macros: preprocessor.macros }
}

struct Preprocessor<'a> {
    map: &'a mut SourceMap,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    macros: Macros,
    out: Text,
    /// The files that said `#pragma once`.
    once: FxHashSet<Identity>,
    /// Set when an include fails or a limit is passed, since what follows would only give false errors.
    abandoned: bool,
}

/// A file's last name and its text, which are the same by whichever path it is reached.
type Identity = (Option<OsString>, Arc<[u8]>);

fn identity(map: &SourceMap, file: FileId) -> Identity {
    let file = map.file(file);
    (file.path.file_name().map(OsString::from), file.text.clone())
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    active: bool,
    /// Whether no later branch can be active.
    decided: bool,
    seen_else: bool,
}

struct Directive<'a> {
    name: &'a str,
    operands: &'a [u8],
    span: Span,
}

impl Preprocessor<'_> {
    fn file(&mut self, file: FileId) {
        let text = self.map.file(file).text.clone();
        let mut reader = Reader::new(&text, self.map.file(file).base);
        let mut conditionals: Vec<Conditional> = Vec::new();
        while !reader.at_end() && !self.abandoned {
            let active = conditionals.last().is_none_or(|conditional| conditional.active);
            if self.is_directive(reader.rest()) {
                let (line, span) = reader.directive_line();
                let line = line.trim_ascii_start()[1..].trim_ascii_start();
                let (name, operands) = line.split_at(identifier_length(line));
                let directive =
                    Directive { name: &String::from_utf8_lossy(name), operands: operands.trim_ascii(), span };
                let outcome = match directive.name {
                    "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                        self.conditional(&directive, active, &mut conditionals)
                    }
                    _ if active => self.directive(&directive, file, reader.position()),
                    _ => Ok(()),
                };
                if let Err(message) = outcome {
                    self.diagnostics.error(span, message);
                }
            } else if active {
                let mode = Mode::Source(self.options.form);
                Expander::new(&self.macros, self.map, self.diagnostics, &mut reader, mode).line(&mut self.out);
            } else {
                reader.skip_line();
            }
            self.abandoned |= self.macros.is_past_limit.get();
        }
        for conditional in conditionals.iter().filter(|_| !self.abandoned) {
            self.diagnostics.error(conditional.span, "this conditional has no `#endif`");
        }
    }

    /// An indented `#` begins a directive only if a directive's name follows, and never in the continuation column.
    fn is_directive(&self, line: &[u8]) -> bool {
        let indent = count_while(line, is_blank);
        let Some(rest) = line[indent..].strip_prefix(b"#") else { return false };
        let rest = &rest[count_while(rest, is_blank)..];
        let known = || DIRECTIVES.iter().any(|name| name.as_bytes() == &rest[..identifier_length(rest)]);
        indent == 0 || (known() && (indent != 5 || self.options.form == SourceForm::Free))
    }

    fn conditional(&mut self, directive: &Directive, active: bool, open: &mut Vec<Conditional>) -> Result<(), String> {
        let name = directive.name;
        if name.starts_with("if") {
            open.push(Conditional { span: directive.span, active: false, decided: !active, seen_else: false });
        }
        let conditional = open.last_mut().ok_or_else(|| format!("`#{name}` has no `#if` before it"))?;
        if name == "endif" {
            open.pop();
            return Ok(());
        }
        conditional.active = false;
        if std::mem::replace(&mut conditional.seen_else, name == "else") {
            return Err(format!("`#{name}` cannot follow `#else`"));
        }
        if !conditional.decided {
            conditional.active = match name {
                "else" => true,
                "ifdef" | "elifdef" => self.macros.is_defined(macro_name(directive)?),
                "ifndef" | "elifndef" => !self.macros.is_defined(macro_name(directive)?),
                _ => condition::evaluate(&self.expand_operands(directive, Mode::Condition))?,
            };
            conditional.decided = conditional.active;
        }
        Ok(())
    }

    /// `next_line` is where in `file` the line after the directive begins.
    fn directive(&mut self, directive: &Directive, file: FileId, next_line: usize) -> Result<(), String> {
        let Directive { name, operands, span } = *directive;
        match name {
            "define" => self.macros.define(operands, span)?,
            "undef" => self.macros.undefine(macro_name(directive)?),
            "include" => self.include(directive)?,
            "" if operands.is_empty() => {}
            "" | "line" => {
                let operands = self.expand_operands(directive, Mode::Operands);
                let (line, name) = line_marker(&operands).ok_or("expected a directive's name or a line number")?;
                self.map.add_line_marker(file, next_line, name, line);
            }
            "error" => return Err(format!("#error {}", String::from_utf8_lossy(operands))),
            "warning" => self.diagnostics.warning(span, format!("#warning {}", String::from_utf8_lossy(operands))),
            "pragma" if operands == b"once" => drop(self.once.insert(identity(self.map, file))),
            "pragma" if self.macros.pragma(operands) => {}
            "pragma" => self.diagnostics.warning(span, "`#pragma` has no effect in Fortran"),
            "ident" | "sccs" => {}
            _ => {
                let error = Diagnostic::error(span, format!("`#{name}` is not a preprocessor directive"));
                self.diagnostics.push(error.with_nearest(name, DIRECTIVES));
            }
        }
        Ok(())
    }

    fn include(&mut self, directive: &Directive) -> Result<(), String> {
        let operands = match directive.operands.first() {
            Some(b'"' | b'<') => directive.operands.to_vec(),
            _ => self.expand_operands(directive, Mode::Operands),
        };
        let usage = "expected `\"file\"` or `<file>` after `#include`";
        let (close, rest, first_dirs) = match operands.trim_ascii().split_first() {
            Some((b'"', rest)) => (b'"', rest, vec![folder_of(self.map, directive.span)]),
            Some((b'<', rest)) => (b'>', rest, Vec::new()),
            _ => return Err(usage.to_owned()),
        };
        let name = &rest[..memchr::memchr(close, rest).ok_or(usage)?];
        match include::load(self.options, self.map, name, &first_dirs, directive.span) {
            Ok(file) if !self.once.is_empty() && self.once.contains(&identity(self.map, file)) => {}
            Ok(file) => self.file(file),
            Err(error) => {
                self.diagnostics.push(*error);
                self.abandoned = true;
            }
        }
        Ok(())
    }

    fn expand_operands(&mut self, directive: &Directive, mode: Mode) -> Vec<u8> {
        let mut reader = Reader::detached(directive.operands, directive.span.start());
        let mut out = Text::default();
        Expander::new(&self.macros, self.map, self.diagnostics, &mut reader, mode).line(&mut out);
        out.bytes
    }
}

fn macro_name<'a>(directive: &Directive<'a>) -> Result<&'a [u8], String> {
    match identifier_length(directive.operands) {
        0 => Err(format!("expected a macro's name after `#{}`", directive.name)),
        length => Ok(&directive.operands[..length]),
    }
}
