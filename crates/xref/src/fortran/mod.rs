//! The facts of a Fortran file, from the compiler's own analysis.

mod entity;
mod usage;

use std::ops::Range;
use std::path::{Path, PathBuf};

use oxfort_sema::tree::{Mention, Named, Program, SymbolKind};
use oxfort_source::{Diagnostics, FileId, SourceMap, Span};
use oxfort_syntax::ast::{self, Unit};
use rustc_hash::FxHashMap;

pub use self::entity::{component, kind};
use crate::facts::{Builder, Facts, Kind, Region, Role};
use crate::lex::Language;
use crate::project::Compiler;

pub struct Parsed {
    pub map: SourceMap,
    pub file: FileId,
    tree: ast::File,
    language: Language,
    options: oxfort_sema::Options,
    pub diagnostics: Diagnostics,
}

pub struct Analysis {
    pub parsed: Parsed,
    pub program: Program,
    pub facts: Facts,
    /// What the entities of the facts are in the program, by position.
    pub meanings: FxHashMap<usize, Named>,
    modules: oxfort_modfile::Directories,
}

pub fn parse(compiler: &dyn Compiler, path: &Path, flags: &[String], text: &str) -> Option<Parsed> {
    let (syntax, options) = compiler.options(path, flags);
    let (mut map, mut diagnostics) = (SourceMap::with_provider(compiler.headers()), Diagnostics::new());
    let file = map.add(path, text.as_bytes().into(), Span::NONE).ok()?;
    let tree = oxfort_syntax::parse(&mut map, file, &syntax, &mut diagnostics);
    Some(Parsed { map, file, tree, language: Language::Fortran(syntax.form), options, diagnostics })
}

impl Parsed {
    /// The modules that it defines, with submodules as `ancestor@name`, and those that it needs from other files.
    pub fn modules(&self) -> (Vec<String>, Vec<String>) {
        let (mut provides, mut uses) =
            (Vec::new(), Vec::from_iter(self.tree.used_modules().into_iter().map(String::from)));
        for unit in &self.tree.units {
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

    pub fn included(&self) -> impl Iterator<Item = &Path> {
        self.map.files().iter().filter(|file| !file.included_at.is_none()).map(|file| file.path.as_path())
    }

    /// Where a span is in this file's own text, unless a macro or an included file made it.
    pub fn place(&self, span: Span) -> Option<Range<usize>> {
        let (file, range) = self.map.resolve(span).filter(|_| self.map.macro_at(span).is_none())?;
        (file == self.file).then_some(range)
    }

    /// Goes as far as errors allow. With `lists_names` the program also tells which names each scope can see.
    pub fn analyze(mut self, text: &str, module_path: Vec<PathBuf>, lists_names: bool) -> Analysis {
        let options = oxfort_sema::Options { references: true, visible: lists_names, ..self.options.clone() };
        let (mut modules, mut diagnostics) = (oxfort_modfile::Directories::new(module_path), self.diagnostics.clone());
        let program = oxfort_sema::analyze(&self.tree, &options, &mut modules, &mut diagnostics);
        // What the parser left out gives false errors in `sema`.
        if !self.diagnostics.has_errors() {
            self.diagnostics = diagnostics;
        }
        let mut reader =
            Reader { parsed: &self, program: &program, builder: Builder::default(), known: FxHashMap::default() };
        reader.references();
        reader.units();
        let Reader { builder, known, .. } = reader;
        let mut facts = builder
            .finish(text, self.language, |facts, before, name| guess(facts, before, &text[name.clone()], name.start));
        usage::mark(&self, &program, &known, &mut facts);
        let meanings = known.into_iter().map(|(named, entity)| (entity, named)).collect();
        Analysis { parsed: self, program, facts, meanings, modules }
    }
}

impl Analysis {
    pub fn write_modules(&self, folder: &Path) -> std::io::Result<Vec<PathBuf>> {
        std::fs::create_dir_all(folder)?;
        self.modules.write(&self.program, folder)
    }
}

/// The entity of a name in an END, PUBLIC or PRIVATE statement, which `sema` takes by its spelling alone.
fn guess(facts: &Facts, before: &str, name: &str, offset: usize) -> Option<usize> {
    let is_named = |&entity: &usize| facts.entities[entity].name.eq_ignore_ascii_case(name);
    let first = before.trim_start().get(..3)?.to_ascii_lowercase();
    let earlier = &facts.occurrences[..facts.occurrences.partition_point(|it| it.range.start < offset)];
    match first.as_str() {
        "end" => {
            facts.region_at(offset).map(|region| region.entity).filter(is_named).or_else(|| {
                earlier.iter().rev().filter(|it| it.role == Role::Defined).map(|it| it.entity).find(is_named)
            })
        }
        "pub" | "pri" => {
            let is_of_module = |entity: &usize| {
                !matches!(facts.entities[*entity].kind, Kind::Argument | Kind::Local | Kind::Component | Kind::Binding)
            };
            (0..facts.entities.len()).filter(is_named).find(is_of_module)
        }
        _ => None,
    }
}

struct Reader<'a> {
    parsed: &'a Parsed,
    program: &'a Program,
    builder: Builder,
    known: FxHashMap<Named, usize>,
}

impl Reader<'_> {
    fn entity(&mut self, named: &Named) -> usize {
        if let Some(&entity) = self.known.get(named) {
            return entity;
        }
        let (name, key) = entity::identity(self.program, named);
        let entity = self.builder.entity(&name, key, kind(self.program, named));
        self.known.insert(named.clone(), entity);
        entity
    }

    fn add(&mut self, named: &Named, span: Span, role: Role) {
        if let Some(range) = self.parsed.place(span) {
            let entity = self.entity(named);
            self.builder.add(range, entity, role);
        } else if role == Role::Defined
            && let Some((file, range)) = self.parsed.map.resolve(span).filter(|(file, _)| *file != self.parsed.file)
        {
            let (entity, path) = (self.entity(named), &self.parsed.map.file(file).path);
            self.builder.facts.entities[entity].included.get_or_insert_with(|| (path.clone(), range));
        }
    }

    fn references(&mut self) {
        let program = self.program;
        let bodies: rustc_hash::FxHashSet<_> =
            program.bodies.iter().flat_map(|it| it.procedure.iter().chain(&it.entries)).collect();
        for (id, symbol) in program.symbols.iter().filter(|(_, symbol)| !program[symbol.scope].imported) {
            let is_elsewhere = match &symbol.kind {
                SymbolKind::Procedure(_) => !bodies.contains(&id),
                SymbolKind::Intrinsic(_) => true,
                SymbolKind::Other | SymbolKind::Unusable(_) => continue,
                _ => entity::is_own_result(program, id),
            };
            self.add(&Named::Symbol(id), symbol.span, if is_elsewhere { Role::Named } else { Role::Defined });
        }
        for (id, definition) in program.types.iter().filter(|(_, definition)| !program[definition.scope].imported) {
            for component in
                &definition.components[usize::from(definition.parent.is_some()).min(definition.components.len())..]
            {
                self.add(&Named::Member(id, component.name.clone()), component.span, Role::Defined);
            }
        }
        for reference in &program.references {
            let role = match (reference.mention, kind(program, &reference.named)) {
                (Mention::Declared, Kind::Binding) => Role::Defined,
                (Mention::Declared, _) => Role::Named,
                (Mention::Called, _) | (_, Kind::Intrinsic) => Role::Called,
                (Mention::Used, kind) => {
                    if kind.is_data() {
                        Role::Read
                    } else {
                        Role::Named
                    }
                }
            };
            // A defined operation has no name to point at.
            let is_name = || self.parsed.map.text(reference.span).iter().all(|&byte| crate::lex::is_word(byte.into()));
            if role != Role::Called || is_name() {
                self.add(&reference.named, reference.span, role);
            }
        }
        // Analysis comes to some places several times. What it learnt last counts, but a definition stays one.
        let occurrences = &mut self.builder.facts.occurrences;
        occurrences.sort_by_key(|it| (it.range.start, it.role == Role::Called));
        occurrences.dedup_by(|later, first| {
            let is_same = (&later.range, later.entity) == (&first.range, first.entity);
            if is_same && later.role != Role::Named && first.role != Role::Defined {
                first.role = later.role;
            }
            is_same
        });
    }

    fn region(&mut self, entity: usize, first: Span, last: Span) {
        let range = self.parsed.place(first).zip(self.parsed.place(last)).map(|(first, last)| first.start..last.end);
        self.builder.facts.regions.extend(range.map(|range| Region { range, entity }));
    }

    fn units(&mut self) {
        for body in &self.program.bodies {
            if let Some(procedure) = body.procedure.filter(|_| body.span != body.end_span) {
                let entity = self.entity(&Named::Symbol(procedure));
                self.region(entity, body.span, body.end_span);
            }
        }
        for unit in &self.parsed.tree.units {
            let (name, body, span) = match unit {
                Unit::Module { name, body, span } | Unit::Submodule { name, body, span, .. } => (name, body, span),
                Unit::Program { name: Some(name), body, span } => (name, body, span),
                _ => continue,
            };
            let entity = match unit {
                Unit::Program { .. } => self.builder.entity(&name.name, "#program".into(), Kind::Program),
                _ => self.entity(&Named::Module(name.name.clone())),
            };
            self.parsed.place(name.span).into_iter().for_each(|range| self.builder.add(range, entity, Role::Defined));
            self.region(entity, *span, body.end);
        }
    }
}
