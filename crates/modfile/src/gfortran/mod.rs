//! Reads the module files of gfortran 8 and later, so that installed libraries work without being rebuilt.
//!
//! A file is translated into a [`Program`] of its own. What the two compilers do not represent alike, such as a
//! polymorphic argument, becomes a [`SymbolKind::Unusable`], so that it is an error where it is used and nowhere else.

mod declaration;
mod entities;
mod expr;
mod file;
mod form;

use std::io::Read as _;

use indexmap::IndexMap;
use oxfort_sema::tree::{Generic, Module, Program, SymbolId, SymbolKind};
use oxfort_source::Name;

use self::entities::Translator;
use self::file::File;
use self::form::{Form, Read};
use crate::format::Fault;

const VERSIONS: [&str; 2] = ["15", "16"];

/// The most text that a file may unpack to.
const MAX_TEXT: u64 = 1 << 30;

/// The intrinsic operators in the order of their section. The comparisons are there in both spellings.
#[rustfmt::skip]
const OPERATORS: [&str; 26] = [
    "+", "-", "+", "-", "*", "/", "**", "//", ".and.", ".or.", ".eqv.", ".neqv.",
    "==", "/=", ">", ">=", "<", "<=", "==", "/=", ">", ">=", "<", "<=", ".not.", "=",
];

/// gfortran compresses its files with gzip.
pub fn recognizes(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// A program whose only module is the file's.
pub fn translate(name: &str, bytes: &[u8]) -> Result<Program, Fault> {
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(bytes).take(MAX_TEXT).read_to_end(&mut unpacked).map_err(|_| Fault::Damaged)?;
    let text = String::from_utf8_lossy(&unpacked);
    let (header, body) = text.split_once('\n').ok_or(Fault::Damaged)?;
    let version = header.strip_prefix("GFORTRAN module version '").and_then(|rest| rest.split('\'').next());
    if !VERSIONS.contains(&version.ok_or(Fault::Foreign)?) {
        return Err(Fault::OtherGfortran);
    }
    let forms = form::parse(body).map_err(|_| Fault::Damaged)?;
    File::new(&forms).and_then(|file| module(name, &file)).map_err(|_| Fault::Damaged)
}

fn module(name: &str, file: &File) -> Read<Program> {
    let mut translator = Translator::new(file)?;
    let scope = translator.module_scope(name);
    // A COMMON block is made with its first member, which must not be undone with another entity that fails.
    for common in file.commons {
        _ = translator.symbol(common.at(1)?.number()?);
    }
    let mut public = IndexMap::<Name, SymbolId, rustc_hash::FxBuildHasher>::default();
    for &(local, is_ambiguous, number) in &file.names {
        let entry = file.entry(number)?;
        // The names that gfortran makes up begin with other characters, and a type has a generic beside it.
        if !local.starts_with(|c: char| c.is_ascii_lowercase()) || entry.flavour()? == "MODULE" {
            continue;
        }
        let symbol = if is_ambiguous { Err("is ambiguous in its module") } else { translator.symbol(number) };
        public.insert(local.into(), symbol.unwrap_or_else(|obstacle| translator.unusable(local, scope, obstacle)));
    }
    for (name, specifics) in generics(file)? {
        if name.starts_with(|c: char| c.is_ascii_lowercase()) {
            let symbol = match generic(&mut translator, &specifics) {
                Ok(Generic { derived: Some(_), specifics: own, .. }) if own.is_empty() => {
                    translator.symbol(specifics[0].number()?)?
                }
                Ok(generic) => translator.add_symbol(&name, scope, SymbolKind::Generic(generic)),
                Err(obstacle) => translator.unusable(&name, scope, obstacle),
            };
            public.insert(name, symbol);
        }
    }
    let mut program = translator.finish();
    program.modules.push(Module { public, ..Module::new(name.into(), scope) });
    Ok(program)
}

/// Every generic under the name that `sema` knows it by, with its specifics.
fn generics<'a>(file: &File<'a>) -> Read<IndexMap<Name, Vec<&'a Form<'a>>>> {
    let mut all = IndexMap::<Name, Vec<_>>::new();
    for (operator, specifics) in OPERATORS.iter().zip(file.operators).filter(|(_, specifics)| !specifics.is_empty()) {
        let class = if *operator == "=" { "assignment" } else { "operator" };
        all.entry(format!("{class}({operator})").into()).or_default().extend(specifics.list()?);
    }
    for (section, is_operator) in [(file.defined_operators, true), (file.generics, false)] {
        for generic in section {
            let name = generic.at(0)?.atom()?;
            let name = match name.strip_prefix("_dtio_").and_then(|rest| rest.split_once('_')) {
                Some((form, direction)) => format!("{direction}({form})"),
                None if is_operator => format!("operator(.{name}.)"),
                None => name.into(),
            };
            all.entry(name.into()).or_default().extend(generic.list()?.iter().skip(2));
        }
    }
    Ok(all)
}

/// With a specific left out, a reference could resolve to another in silence; so one obstacle spoils the generic.
fn generic(translator: &mut Translator, specifics: &[&Form]) -> Read<Generic> {
    let mut generic = Generic::default();
    for specific in specifics {
        let symbol = translator.symbol(specific.number()?)?;
        match translator.program[symbol].kind {
            SymbolKind::Type(id) => generic.derived = Some(id),
            SymbolKind::Intrinsic(intrinsic) => generic.intrinsic = Some(intrinsic),
            SymbolKind::Generic(ref own) => generic.extend(own),
            _ if generic.specifics.contains(&symbol) => {}
            _ => generic.specifics.push(symbol),
        }
    }
    Ok(generic)
}
