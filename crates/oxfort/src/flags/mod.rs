//! Reads the command line by the table of flags.

mod checks;
mod gpu;
pub mod manual;
mod table;
mod values;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use crate::input::{Input, Language};
use crate::report::Outcome;
use crate::settings::{Operand, Settings};
use table::{Action, Flag, SECTIONS};

/// How a flag takes its value. The table shows it in the spelling: `-c`, `-O<n>`, `-o <file>`.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    None,
    Joined,
    /// Joined, or the next argument.
    Either,
}

fn split_spelling(spelling: &str) -> (&str, Value) {
    match spelling.split_once('<') {
        None => (spelling, Value::None),
        Some((name, _)) => name.strip_suffix(' ').map_or((name, Value::Joined), |name| (name, Value::Either)),
    }
}

fn spellings() -> impl Iterator<Item = (&'static str, Value, &'static Flag)> {
    let flags = SECTIONS.iter().flat_map(|(_, flags)| flags.iter());
    flags.flat_map(|flag| {
        flag.spellings.iter().map(|it| split_spelling(it)).map(move |(name, value)| (name, value, flag))
    })
}

/// Replaces each `@file` by the words in that file.
pub fn expand(arguments: &[OsString]) -> Outcome<Vec<OsString>> {
    expand_nested(arguments, 0)
}

fn expand_nested(arguments: &[OsString], depth: usize) -> Outcome<Vec<OsString>> {
    const DEEPEST: usize = 20;
    let mut expanded = Vec::new();
    for argument in arguments {
        // As in GCC, an argument that names no file stays as it is.
        let path = argument.as_bytes().strip_prefix(b"@").map(OsStr::from_bytes);
        let Some(text) = path.and_then(|path| std::fs::read(path).ok()) else {
            expanded.push(argument.clone());
            continue;
        };
        if depth == DEEPEST {
            return Err(format!("`{}`: response files are nested more than {DEEPEST} deep", argument.display()).into());
        }
        let text: Vec<u8> = text.into_iter().filter(|&byte| byte != b'\r').collect();
        let words = shlex::bytes::split(&text).ok_or_else(|| format!("`{}` has an open quote", argument.display()))?;
        expanded.extend(expand_nested(&words.into_iter().map(OsString::from_vec).collect::<Vec<_>>(), depth + 1)?);
    }
    Ok(expanded)
}

pub fn parse(arguments: &[OsString]) -> Outcome<Settings> {
    let mut settings = Settings::default();
    let arguments = expand(arguments)?;
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let bytes = argument.as_bytes();
        if !bytes.starts_with(b"-") || bytes == b"-" {
            let named = Language::of(argument.as_ref());
            let language = match (settings.language, named) {
                // `-x f95` leaves the source form to the name.
                (
                    Some(Language::Fortran { form: oxfort_syntax::SourceForm::Free, preprocess }),
                    Language::Fortran { form, .. },
                ) => Language::Fortran { form, preprocess },
                (given, _) => given.unwrap_or(named),
            };
            settings.operands.push(Operand::File(Input { path: argument.into(), language }));
            continue;
        }
        let shown = argument.to_string_lossy();
        let fits = |name: &str, value| {
            if value == Value::None { bytes == name.as_bytes() } else { bytes.starts_with(name.as_bytes()) }
        };
        let longest = spellings().filter(|&(name, value, _)| fits(name, value)).max_by_key(|(name, ..)| name.len());
        let (name, value, flag) = longest.ok_or_else(|| unknown(&shown))?;
        let mut words = vec![argument.clone()];
        let mut text = OsStr::from_bytes(&bytes[name.len()..]);
        if value == Value::Either && text.is_empty() {
            text = arguments.next().ok_or_else(|| format!("`{name}` needs a value after it"))?;
            words.push(text.to_owned());
        }
        match flag.action {
            Action::Switch(apply) => apply(&mut settings),
            Action::Path(apply) => apply(&mut settings, text.into()),
            Action::Text(apply) => {
                apply(&mut settings, &text.to_string_lossy()).map_err(|why| format!("`{shown}`: {why}"))?
            }
            Action::Link => settings.operands.extend(words.iter().cloned().map(Operand::LinkerFlag)),
            Action::Refuse => return Err(format!("`{shown}`: {}", flag.help).into()),
        }
        if flag.for_c {
            settings.c_flags.extend(words);
        }
    }
    Ok(settings)
}

fn unknown(argument: &str) -> String {
    let advice = match oxfort_source::nearest_name(argument, spellings().map(|(name, ..)| name)) {
        Some(name) if argument.len() > 4 => format!("did you mean `{name}`?"),
        _ => "`oxfort --help` lists the flags".to_owned(),
    };
    format!("the flag `{argument}` is not supported; {advice}")
}
