//! Source text. What passes one stage goes on to the next, as far as the outlined IR.

use std::io;
use std::path::Path;
use std::sync::Arc;

use oxfort_offload::Target;
use oxfort_source::{Diagnostic, Diagnostics, FileId, FileProvider, SourceMap, Span};
use oxfort_syntax::{Options, SourceForm};

/// The one file that can be included is the input itself.
struct Itself(Arc<[u8]>);

impl FileProvider for Itself {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        if path == Path::new("a") { Ok(self.0.clone()) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

fn load(text: &[u8]) -> Option<(SourceMap, FileId)> {
    let mut map = SourceMap::with_provider(Itself(text.into()));
    let file = map.load(Path::new("a"), Span::NONE).ok()?;
    Some((map, file))
}

/// Renders the first few, and says whether any is an error.
fn fails(map: &SourceMap, diagnostics: impl IntoIterator<Item = Diagnostic>) -> bool {
    let diagnostics = Vec::from_iter(diagnostics);
    diagnostics.iter().take(2).for_each(|diagnostic| drop(oxfort_source::render(map, diagnostic, false)));
    diagnostics.iter().any(Diagnostic::is_error)
}

pub fn preprocess(text: &[u8]) {
    let Some((mut map, file)) = load(text) else { return };
    let mut diagnostics = Diagnostics::new();
    let options = Options { preprocess: true, ..Options::default() };
    oxfort_syntax::preprocess(&mut map, file, &options, &mut diagnostics).to_source(&map, true);
    oxfort_syntax::parse(&mut map, file, &options, &mut diagnostics);
    fails(&map, diagnostics);
}

pub fn free_form(text: &[u8]) {
    compile(text, SourceForm::Free);
}

pub fn fixed_form(text: &[u8]) {
    compile(text, SourceForm::Fixed);
}

/// The first line is a directive before a loop nest, the second one within it, and the third one after it.
pub fn directives(text: &[u8]) {
    let mut lines = text.splitn(3, |&byte| byte == b'\n').map(|line| [b"!$acc ", line, b"\n"].concat());
    let around: [&[u8]; 3] = [
        b"subroutine s(a, b, n)\nreal a(n,n), b(:), c(9)\ncommon /g/ x\n",
        b"do j = 1, n\n",
        b"do i = 1, n\nx = x + a(i,j)\nb(i) = c(j)\nend do\nend do\n",
    ];
    let program = around.map(|code| [code, &lines.next().unwrap_or_default()].concat()).concat();
    free_form(&[&program[..], b"end\n"].concat());
}

fn compile(text: &[u8], form: SourceForm) {
    let Some((mut map, file)) = load(text) else { return };
    let mut diagnostics = Diagnostics::new();
    let options = Options { form, openacc: true, ..Options::default() };
    let tree = oxfort_syntax::parse(&mut map, file, &options, &mut diagnostics);
    if fails(&map, std::mem::take(&mut diagnostics)) {
        return;
    }
    let options = oxfort_sema::Options { openacc: true, ..Default::default() };
    let mut modules = oxfort_modfile::Directories::new(Vec::new());
    let program = oxfort_sema::analyze(&tree, &options, &mut modules, &mut diagnostics);
    if fails(&map, diagnostics) {
        return;
    }
    let Ok(mut module) = oxfort_lower::lower(&program, &map, &Default::default()) else { return };
    oxfort_ir::verify(&module).unwrap_or_else(|fault| panic!("after lowering: {fault}"));
    oxfort_passes::to_scalar(&mut module, 3);
    let options = oxfort_offload::Options {
        target: Target::Multicore,
        device: None,
        managed: false,
        level: 3,
        info: true,
        infer_reductions: false,
    };
    if !fails(&map, oxfort_offload::outline(&mut module, &options)) {
        oxfort_ir::verify(&module).unwrap_or_else(|fault| panic!("after outlining: {fault}"));
    }
}
