//! The facts of a Fortran file, from the compiler's own analysis.

mod device;
mod entity;
mod names;
mod view;
mod writes;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxfort_sema::tree::{Named, Program};
use oxfort_source::{Diagnostics, FileProvider, Overlay, SourceMap, Span};
use oxfort_syntax::ast::{self, Unit};

pub use self::entity::{component, kind};
pub use self::view::View;
use crate::document::decode;
use crate::effects::Summary;
use crate::facts::Facts;
use crate::language::Language;
use crate::project::Compiler;

pub(crate) struct Parsed {
    pub view: View,
    tree: ast::File,
    /// The parser has taken all of the text, since no preprocessor or error kept any from it.
    is_whole: bool,
    language: Language,
    options: oxfort_sema::Options,
    diagnostics: Diagnostics,
    /// The modules that it defines, with submodules as `ancestor@name`, and those that it needs from other files.
    pub provides: Vec<String>,
    pub uses: Vec<String>,
}

/// What an analysis is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Index,
    /// It also wants all diagnostics, and the names that each scope can see.
    Editor,
}

pub struct Analysis {
    pub view: View,
    pub program: Program,
    pub diagnostics: Diagnostics,
    tree: ast::File,
    is_whole: bool,
    language: Language,
    modules: oxfort_modfile::Directories,
}

/// What an analysis shows of the file in its view.
pub struct Findings {
    pub facts: Facts,
    /// What the entities of the facts are in the program, by position.
    pub meanings: Vec<Option<Named>>,
    pub(crate) summary: Summary,
}

/// Gives included files the same text as their documents have, so that places in the two agree.
struct Decoded(Overlay);

impl FileProvider for Decoded {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let text = decode(self.0.read(path)?.to_vec()).ok_or_else(|| io::Error::other("it is not text"))?;
        Ok(text.into_bytes().into())
    }
}

/// Parses the file at `path`, with `text` for the file at `viewed`: that one itself, or one that it includes.
/// `replaced` has the text of any other files that are not to be read from the disk.
pub(crate) fn parse(
    compiler: &dyn Compiler,
    path: &Path,
    flags: &[String],
    (viewed, text): (&Path, &str),
    replaced: &[(&Path, &str)],
) -> Option<Parsed> {
    let ((syntax, options), mut overlay) = (compiler.options(path, flags), compiler.headers());
    replaced.iter().for_each(|&(path, text)| overlay.insert(path, text));
    (viewed != path).then(|| overlay.insert(viewed, text));
    let (mut map, mut diagnostics) = (SourceMap::with_provider(Decoded(overlay)), Diagnostics::new());
    let file =
        if viewed == path { map.add(path, text.as_bytes().into(), Span::NONE) } else { map.load(path, Span::NONE) };
    let tree = oxfort_syntax::parse(&mut map, file.ok()?, &syntax, &mut diagnostics);
    let (provides, uses) = modules(&tree);
    Some(Parsed {
        view: View::new(map, viewed)?,
        tree,
        is_whole: !syntax.preprocess && diagnostics.is_empty(),
        language: syntax.form.into(),
        options,
        diagnostics,
        provides,
        uses,
    })
}

fn modules(tree: &ast::File) -> (Vec<String>, Vec<String>) {
    let mut uses = Vec::from_iter(tree.used_modules().into_iter().map(String::from));
    let mut provides = Vec::new();
    for unit in &tree.units {
        match unit {
            Unit::Module { name, .. } => provides.push(name.name.to_string()),
            Unit::Submodule { ancestor, parent, name, .. } => {
                let within = |name: &ast::Ident| format!("{}@{}", ancestor.name, name.name);
                provides.push(within(name));
                uses.push(parent.as_ref().map_or(ancestor.name.to_string(), within));
            }
            _ => {}
        }
    }
    uses.retain(|name| !provides.contains(name));
    (provides, uses)
}

impl Parsed {
    /// Goes as far as errors allow.
    pub fn analyze(self, module_path: Vec<PathBuf>, purpose: Purpose) -> Analysis {
        let Parsed { view, tree, is_whole, language, options, mut diagnostics, .. } = self;
        let visible = purpose == Purpose::Editor;
        // What the parser left out gives false errors in `sema`.
        let is_checked = visible && !diagnostics.has_errors();
        let options = oxfort_sema::Options { references: true, visible, names_only: !is_checked, ..options };
        let mut modules = oxfort_modfile::Directories::new(module_path);
        let program = oxfort_sema::analyze(&tree, &options, &mut modules, &mut diagnostics);
        Analysis { view, program, diagnostics, tree, is_whole, language, modules }
    }
}

impl Analysis {
    /// `text` is that of the file in view.
    pub fn findings(&self, text: &str) -> Findings {
        let (mut facts, entities) = names::read(self, text);
        device::mark(self, &mut facts);
        let summary = writes::mark(self, &entities, &mut facts);
        Findings { meanings: entities.meanings, facts, summary }
    }

    pub(crate) fn into_code(self) -> Vec<u8> {
        self.tree.code
    }

    pub(crate) fn write_modules(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        std::fs::create_dir_all(folder)?;
        self.modules.write(&self.program, folder)
    }
}
