//! The open files, over the index of the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use lsp_types::{DiagnosticSeverity, Location, PublishDiagnosticsParams, TextDocumentPositionParams, Uri};
use oxfort_sema::tree::Named;
use oxfort_source::{Diagnostic, Severity};
use oxfort_xref::document::Document;
use oxfort_xref::facts::{Entity, Facts};
use oxfort_xref::fortran::Analysis;
use oxfort_xref::index::{Index, Texts};

use crate::protocol;

pub struct Workspace {
    pub index: Index,
    /// By their paths, which are absolute outside the tree.
    open: BTreeMap<String, Buffer>,
    /// What the last edit replaced. No answer waits for it to be freed.
    outdated: Option<Buffer>,
}

struct Buffer {
    /// As the editor spells it.
    uri: Uri,
    document: Rc<Document>,
    analysis: Option<Analysis>,
    /// Of the document's entities. Until they are there, it has no facts.
    meanings: Option<Vec<Option<Named>>>,
}

/// A place in an open file.
pub struct Cursor<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Rc<Document>,
    pub analysis: &'a Analysis,
    meanings: &'a [Option<Named>],
    pub offset: usize,
}

/// A fault of the compiler's on a file must not end the session.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

impl Workspace {
    pub fn new(index: Index) -> Workspace {
        Workspace { index, open: BTreeMap::new(), outdated: None }
    }

    fn path(&self, uri: &Uri) -> String {
        let file = protocol::path(uri.as_str()).unwrap_or_else(|| format!("/{}.f90", uri.as_str()).into());
        self.index.project.path_of(&file).unwrap_or_else(|| file.to_string_lossy().into_owned())
    }

    /// Analyses an open file, and gives its diagnostics.
    pub fn update(&mut self, uri: Uri, text: String) -> PublishDiagnosticsParams {
        let path = self.path(&uri);
        let analysis = guarded(|| self.index.analyze(&path, &text));
        let document = Rc::new(Document::new(path.clone(), text, Facts::default()));
        let found =
            analysis.iter().flat_map(|it| it.diagnostics.iter().filter_map(|found| diagnostic(it, &document, found)));
        let published = PublishDiagnosticsParams::new(uri.clone(), found.collect(), None);
        self.outdated = self.open.insert(path, Buffer { uri, document, analysis, meanings: None });
        published
    }

    /// Gives the open files their facts, for which their diagnostics need not wait.
    pub fn find_names(&mut self) {
        for buffer in self.open.values_mut().filter(|buffer| buffer.meanings.is_none()) {
            let (analysis, document) = (buffer.analysis.as_ref(), Rc::make_mut(&mut buffer.document));
            let findings = guarded(|| Some(self.index.findings(analysis?, &document.text)));
            let (facts, meanings) = findings.map(|it| (it.facts, it.meanings)).unwrap_or_default();
            (document.facts, buffer.meanings) = (facts, Some(meanings));
        }
    }

    /// Does what no message had to wait for.
    pub fn catch_up(&mut self) {
        self.find_names();
        self.outdated = None;
    }

    /// A file has been saved, so the modules that the open ones use may have changed.
    pub fn refresh(&mut self) -> oxfort_xref::Result<Vec<PublishDiagnosticsParams>> {
        self.index.refresh()?;
        let open = Vec::from_iter(self.open.values().map(|buffer| (buffer.uri.clone(), buffer.document.text.clone())));
        Ok(open.into_iter().map(|(uri, text)| self.update(uri, text)).collect())
    }

    pub fn close(&mut self, uri: Uri) -> PublishDiagnosticsParams {
        self.open.remove(&self.path(&uri));
        PublishDiagnosticsParams::new(uri, Vec::new(), None)
    }

    pub fn texts(&self) -> Texts {
        self.open.iter().map(|(path, buffer)| (path.clone(), buffer.document.text.clone())).collect()
    }

    pub fn opened(&self, uri: &Uri) -> Option<&Document> {
        Some(&self.open.get(&self.path(uri))?.document)
    }

    pub fn cursor(&self, place: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let Buffer { document, analysis, meanings, .. } = self.open.get(&self.path(&place.text_document.uri))?;
        let offset = protocol::offset(document, place.position);
        Some(Cursor { workspace: self, document, analysis: analysis.as_ref()?, meanings: meanings.as_ref()?, offset })
    }

    /// A file as the editor has it, or else as the index has.
    pub fn document(&self, path: &str) -> Option<Rc<Document>> {
        self.open.get(path).map(|buffer| buffer.document.clone()).or_else(|| self.index.document(path).map(Rc::new))
    }

    pub fn uri(&self, path: &str) -> Option<Uri> {
        let open = self.open.get(path).map(|buffer| buffer.uri.clone());
        open.or_else(|| protocol::uri(&self.index.project.root.join(path)))
    }

    pub fn location(&self, document: &Document, range: &Range<usize>) -> Option<Location> {
        Some(Location::new(self.uri(&document.path)?, protocol::range(document, range)))
    }
}

impl Cursor<'_> {
    /// What an entity of this file is in its program.
    pub fn meaning(&self, entity: usize) -> Option<&Named> {
        self.meanings.get(entity)?.as_ref()
    }

    /// The entities that the name at the cursor stands for, the most specific first.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        let facts = &self.document.facts;
        facts.at(self.offset).iter().rev().map(|it| facts.entity(it)).filter(|entity| !entity.key.is_empty())
    }

    /// Of those, the one whose own name is written there.
    pub fn spelled(&self) -> Option<&Entity> {
        let word = self.document.spelling(self.document.facts.at(self.offset).last()?);
        self.entities().find(|entity| entity.name.eq_ignore_ascii_case(word))
    }

    /// The files that may name an entity of this one.
    pub fn users(&self, entity: &Entity) -> Vec<Rc<Document>> {
        if !entity.is_shared() {
            return vec![self.document.clone()];
        }
        let indexed = self.workspace.index.users(&entity.key).into_iter().flatten();
        let paths = BTreeSet::from_iter(indexed.chain(self.workspace.open.keys().cloned()));
        paths.iter().filter_map(|path| self.workspace.document(path)).collect()
    }
}

/// A fragment does not show what is wrong in the rest of its host.
fn diagnostic(analysis: &Analysis, document: &Document, found: &Diagnostic) -> Option<lsp_types::Diagnostic> {
    let place = analysis.view.nearest_place(found.span).or((!analysis.view.is_fragment()).then_some(0..0))?;
    let severity = match found.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Remark => DiagnosticSeverity::INFORMATION,
    };
    let lines = Vec::from_iter([&found.message].into_iter().chain(&found.notes).chain(&found.helps).cloned());
    let plain = lsp_types::Diagnostic::new_simple(protocol::range(document, &place), lines.join("\n"));
    Some(lsp_types::Diagnostic { severity: Some(severity), source: Some("oxfort".into()), ..plain })
}
