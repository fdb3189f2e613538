//! Takes one file through the stages.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use oxfort_codegen::Output;
use oxfort_ir::{Module, Stage};
use oxfort_sema::tree::Program;
use oxfort_source::{Diagnostic, Diagnostics, FileId, SourceMap, Span};
use oxfort_syntax::ast;

use crate::dependencies::Files;
use crate::input::{Input, Language};
use crate::report::{self, Failure, Outcome};
use crate::settings::{Goal, Settings};
use crate::{installation, leftovers, link, options, process, workers};

/// Compiles a Fortran or IR file as far as the settings' goal. A mere check has no product.
/// `analyzed` is called as soon as the module files are there for other files to use.
pub fn compile(settings: &Settings, input: &Input, analyzed: impl FnOnce()) -> Outcome<(Option<Vec<u8>>, Files)> {
    let mut map = SourceMap::with_provider(installation::fortran_headers());
    let file = load(&mut map, input).map_err(|error| format!("cannot read `{}`: {error}", input.path.display()))?;
    let mut job = Job { settings, map, file, files: Files::default() };
    let product = job.run(input.language, analyzed)?;
    let sources = job.map.files().iter().map(|file| file.path.clone());
    let mut seen = HashSet::new();
    let read = sources.chain(job.files.read).filter(|path| path.exists() && seen.insert(path.clone())).collect();
    Ok((product, Files { read, ..job.files }))
}

/// The syntax tree of a Fortran file, whatever its errors, and the files that it includes.
pub fn parse_quietly(settings: &Settings, input: &Input) -> Option<(ast::File, Vec<PathBuf>)> {
    let Language::Fortran { form, preprocess } = input.language else { return None };
    let mut map = SourceMap::with_provider(installation::fortran_headers());
    let file = map.load(&input.path, Span::NONE).ok()?;
    let tree =
        oxfort_syntax::parse(&mut map, file, &options::syntax(settings, form, preprocess), &mut Diagnostics::new());
    Some((tree, map.files().iter().skip(1).map(|file| file.path.clone()).collect()))
}

fn load(map: &mut SourceMap, input: &Input) -> std::io::Result<FileId> {
    if !input.is_standard_input() {
        return map.load(&input.path, Span::NONE);
    }
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text)?;
    map.add(Path::new("<stdin>"), text.into(), Span::NONE)
}

struct Job<'a> {
    settings: &'a Settings,
    map: SourceMap,
    file: FileId,
    /// The module files that were read and written.
    files: Files,
}

impl Job<'_> {
    fn run(&mut self, language: Language, analyzed: impl FnOnce()) -> Outcome<Option<Vec<u8>>> {
        let Language::Fortran { form, preprocess } = language else { return self.translate(self.read_ir()?) };
        let options = options::syntax(self.settings, form, preprocess);
        if self.settings.goal == Goal::Preprocessed {
            return self.preprocess(&options).map(Some);
        }
        let program = self.analyze(&options)?;
        analyzed();
        let module = (self.settings.goal != Goal::Check).then(|| self.lower(&program)).transpose()?;
        process::discard(program);
        module.map_or(Ok(None), |module| self.translate(module))
    }

    fn report(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Outcome {
        report::diagnostics(&self.map, diagnostics, &self.settings.reporting)
    }

    fn refuse<T>(&self, errors: impl IntoIterator<Item = Diagnostic>) -> Outcome<T> {
        self.report(errors).and(Err(Failure::Reported))
    }

    fn preprocess(&mut self, options: &oxfort_syntax::Options) -> Outcome<Vec<u8>> {
        let mut diagnostics = Diagnostics::new();
        let result = oxfort_syntax::preprocess(&mut self.map, self.file, options, &mut diagnostics);
        self.report(diagnostics)?;
        Ok(if self.settings.list_macros {
            result.definitions()
        } else {
            result.to_source(&self.map, !self.settings.no_line_markers)
        })
    }

    /// Parses and checks the file, and writes its module files.
    fn analyze(&mut self, options: &oxfort_syntax::Options) -> Outcome<Program> {
        let mut diagnostics = Diagnostics::new();
        let tree = oxfort_syntax::parse(&mut self.map, self.file, options, &mut diagnostics);
        // What the parser left out would give false errors in `sema`.
        self.report(std::mem::take(&mut diagnostics))?;

        // What this run writes must hide any older module file of the same name.
        let module_dir = self.settings.module_dir.as_deref().unwrap_or(Path::new("."));
        let source_dir = self.map.file(self.file).path.parent().filter(|dir| !dir.as_os_str().is_empty());
        let first = [Some(module_dir), Some(Path::new(".")), source_dir].into_iter().flatten().map(PathBuf::from);
        let first = self.settings.module_path.iter().cloned().chain(first);
        let mut modules =
            oxfort_modfile::Directories::new(first.chain(self.settings.syntax.include_dirs.clone()).collect())
                .for_file(&tree);
        let program = oxfort_sema::analyze(&tree, &options::sema(self.settings), &mut modules, &mut diagnostics);
        process::discard(tree);
        self.report(diagnostics)?;
        let written = leftovers::uninterrupted(|| modules.write(&program, module_dir));
        let written =
            written.map_err(|error| format!("cannot write a module file in `{}`: {error}", module_dir.display()))?;
        self.files = Files { read: modules.loaded().to_vec(), modules: written };
        Ok(program)
    }

    fn lower(&self, program: &Program) -> Outcome<Module> {
        oxfort_lower::lower(program, &self.map, &options::lower(self.settings)).or_else(|errors| self.refuse(errors))
    }

    fn read_ir(&self) -> Outcome<Module> {
        let file = self.map.file(self.file);
        let error = |offset: usize, message| {
            let start = file.base + offset as u32;
            self.refuse([Diagnostic::error(Span::new(start, start + 1), message)])
        };
        match std::str::from_utf8(&file.text) {
            Ok(text) => oxfort_ir::text::read(text).or_else(|failure| error(failure.offset, failure.message)),
            Err(failure) => error(failure.valid_up_to(), "IR text must be UTF-8".to_owned()),
        }
    }

    fn translate(&self, mut module: Module) -> Outcome<Option<Vec<u8>>> {
        let settings = self.settings;
        let wanted = match settings.goal {
            Goal::Preprocessed | Goal::Check => return Ok(None),
            Goal::Ir(stage) => stage,
            _ => Stage::Outlined,
        };
        verify(&module, "lowering");
        if wanted >= Stage::Scalar {
            oxfort_passes::to_scalar(&mut module, settings.level);
            verify(&module, "the scalar passes");
        }
        if wanted >= Stage::Outlined {
            self.report(oxfort_offload::outline(&mut module, &options::offload(settings)))?;
            verify(&module, "outlining");
        }
        let output = match settings.goal {
            Goal::Ir(_) => return Ok(Some(oxfort_ir::text::print(&module).into_bytes())),
            Goal::Llvm => Output::Llvm,
            Goal::Ptx => Output::Ptx,
            Goal::Assembly => Output::Assembly,
            _ => Output::Object,
        };
        let options = options::codegen(settings, &self.map.file(self.file).name);
        process::start_llvm();
        Ok(Some(oxfort_codegen::compile(&module, &options, output, |parts, compile| {
            link::join(settings, workers::map(parts, compile).into_iter().collect::<Result<_, _>>()?)
        })?))
    }
}

/// Debug builds of the compiler check each stage's work.
fn verify(module: &Module, stage: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = oxfort_ir::verify(module)
    {
        panic!("the IR is not valid after {stage}: {fault}");
    }
}
