//! The open files, over the index of the rest.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use oxfort_source::{Diagnostic, Severity, Span};
use oxfort_xref::facts::Facts;
use oxfort_xref::fortran::{self, Analysis};
use oxfort_xref::index::{Document, Index};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::protocol;

pub struct Workspace {
    pub index: Index,
    /// By their URIs, as the editor spells them.
    open: FxHashMap<String, Buffer>,
}

/// The path of a file outside the tree is absolute.
struct Buffer {
    document: Rc<Document>,
    analysis: Option<Analysis>,
}

/// A place in an open file.
pub struct Cursor<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Rc<Document>,
    pub analysis: &'a Analysis,
    pub offset: usize,
}

impl Workspace {
    pub fn new(index: Index) -> Workspace {
        Workspace { index, open: FxHashMap::default() }
    }

    /// Analyses an open file, and gives its diagnostics.
    pub fn update(&mut self, uri: &str, text: String) -> Value {
        // The new analysis then fits in the old one's memory.
        self.open.remove(uri);
        let (index, state) = (&self.index, self.index.state());
        let file = protocol::path(&uri.into()).unwrap_or_else(|| "untitled.f90".into());
        let file = file.canonicalize().unwrap_or(file);
        let path = file.strip_prefix(&index.project.root).unwrap_or(&file).to_string_lossy().into_owned();
        let analyze = || {
            let parsed = fortran::parse(&*index.project.compiler, &file, state.flags.of(&file), &text)?;
            let module_path = index.module_path(&state, &path, &parsed.modules().1);
            Some(parsed.analyze(&text, module_path, true))
        };
        let mut analysis = catch_unwind(AssertUnwindSafe(analyze)).ok().flatten();
        let facts = analysis.as_mut().map_or_else(Facts::default, |analysis| std::mem::take(&mut analysis.facts));
        let document = Rc::new(Document::new(path, text, facts));
        let found =
            analysis.iter().flat_map(|it| it.parsed.diagnostics.iter().map(|found| diagnostic(it, &document, found)));
        let published = json!({"uri": uri, "diagnostics": found.collect::<Vec<_>>()});
        self.open.insert(uri.into(), Buffer { document, analysis });
        published
    }

    /// A file has been saved, so the modules that the open ones use may have changed.
    pub fn refresh(&mut self) -> oxfort_xref::Result<Vec<Value>> {
        self.index.refresh()?;
        let open = std::mem::take(&mut self.open);
        Ok(open.into_iter().map(|(uri, buffer)| self.update(&uri, buffer.document.text.clone())).collect())
    }

    pub fn close(&mut self, uri: &str) -> Value {
        self.open.remove(uri);
        json!({"uri": uri, "diagnostics": []})
    }

    pub fn cursor(&self, params: &Value) -> Option<Cursor<'_>> {
        let Buffer { document, analysis } = self.open.get(params["textDocument"]["uri"].as_str()?)?;
        let offset = protocol::offset(document, &params["position"]);
        Some(Cursor { workspace: self, document, analysis: analysis.as_ref()?, offset })
    }

    fn buffer(&self, path: &str) -> Option<(&String, &Buffer)> {
        self.open.iter().find(|(_, buffer)| buffer.document.path == path)
    }

    /// A file as the editor has it, or else as the index has.
    pub fn document(&self, path: &str) -> Option<Rc<Document>> {
        self.buffer(path).map(|(_, buffer)| buffer.document.clone()).or_else(|| self.index.document(path).map(Rc::new))
    }

    /// The files that may name the shared entity with this key.
    pub fn users(&self, key: &str) -> Vec<Rc<Document>> {
        let open = self.open.values().map(|buffer| buffer.document.path.clone());
        let paths: std::collections::BTreeSet<_> = self.index.users(key).into_iter().flatten().chain(open).collect();
        paths.iter().filter_map(|path| self.document(path)).collect()
    }

    pub fn uri(&self, path: &str) -> String {
        self.buffer(path).map_or_else(|| protocol::uri(&self.index.project.root.join(path)), |(uri, _)| uri.clone())
    }
}

fn diagnostic(analysis: &Analysis, document: &Document, found: &Diagnostic) -> Value {
    let parsed = &analysis.parsed;
    // What is wrong in an included file shows at the line that includes it.
    let includers = std::iter::successors(Some(found.span), |&span: &Span| {
        Some(parsed.map.file(parsed.map.resolve(span)?.0).included_at)
    });
    let place = includers.filter_map(|span| parsed.map.resolve(span)).find(|(file, _)| *file == parsed.file);
    let severity = match found.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Remark => 3,
    };
    let lines: Vec<_> = [&found.message].into_iter().chain(&found.notes).chain(&found.helps).cloned().collect();
    let range = protocol::range(document, &place.map_or(0..0, |(_, range)| range));
    json!({"range": range, "severity": severity, "source": "oxfort", "message": lines.join("\n")})
}
