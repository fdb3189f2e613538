//! The constructs that enclose the statement being analysed.

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, Ident};
use rustc_hash::FxHashMap;

use super::labels::Labels;
use crate::tree::{ConstructId, Label, SymbolId};
use crate::{Cx, Result};

#[derive(Default)]
pub struct Flow {
    /// The text of the unit's FORMAT statements, by label.
    pub formats: FxHashMap<u32, Vec<u8>>,
    pub labels: Labels,
    open: Vec<Construct>,
    /// The variables of the enclosing loops, each with its place.
    pub(super) counters: Vec<(SymbolId, Span)>,
    next_id: u32,
}

struct Construct {
    id: ConstructId,
    name: Option<Name>,
    kind: Kind,
    is_exited: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Do,
    Concurrent,
    Forall,
    Critical,
    Team,
    /// Control leaves it only at its end. It has the words for a message.
    Sealed(&'static str),
    Other,
}

impl Kind {
    fn barrier(self) -> Option<&'static str> {
        match self {
            Kind::Concurrent => Some("DO CONCURRENT"),
            Kind::Critical => Some("a CRITICAL construct"),
            Kind::Team => Some("a CHANGE TEAM construct"),
            Kind::Sealed(what) => Some(what),
            Kind::Do | Kind::Forall | Kind::Other => None,
        }
    }
}

/// Runs `work` inside a construct, and gives also its id and whether an EXIT names it.
pub(super) fn within<T>(
    cx: &mut Cx,
    name: Option<&Ident>,
    kind: Kind,
    work: impl FnOnce(&mut Cx) -> T,
) -> (T, ConstructId, bool) {
    let (id, counters) = (cx.flow.new_id(), cx.flow.counters.len());
    cx.flow.open.push(Construct { id, name: name.map(|name| name.name), kind, is_exited: false });
    let result = work(cx);
    cx.flow.counters.truncate(counters);
    (result, id, cx.flow.open.pop().is_some_and(|construct| construct.is_exited))
}

/// Runs `work` inside something that no EXIT, CYCLE or RETURN may leave.
pub fn sealed<T>(cx: &mut Cx, what: &'static str, work: impl FnOnce(&mut Cx) -> T) -> T {
    within(cx, None, Kind::Sealed(what), work).0
}

/// Where a branch to `label` goes.
pub fn branch_target(cx: &mut Cx, label: ast::Label) -> Result<Label> {
    cx.flow.labels.target(label)
}

impl Flow {
    pub(super) fn enter_unit(&mut self, labels: Labels, formats: &[ast::Format]) {
        self.formats = formats.iter().map(|format| (format.label.value, format.text.clone())).collect();
        self.labels = labels;
    }

    pub(super) fn new_id(&mut self) -> ConstructId {
        self.next_id += 1;
        ConstructId(self.next_id)
    }

    /// The place of the enclosing loop that `variable` counts.
    pub fn counts(&self, variable: SymbolId) -> Option<Span> {
        self.counters.iter().find(|(counter, _)| *counter == variable).map(|&(_, span)| span)
    }

    /// The enclosing construct in which all procedures must be pure.
    pub fn pure_construct(&self) -> Option<&'static str> {
        self.open.iter().find_map(|construct| match construct.kind {
            Kind::Concurrent => Some("DO CONCURRENT"),
            Kind::Forall => Some("FORALL"),
            _ => None,
        })
    }

    pub(super) fn critical_construct(&self) -> Option<&'static str> {
        self.open.iter().find(|construct| construct.kind == Kind::Critical)?.kind.barrier()
    }

    /// Requires that `keyword` can leave all but the outermost `depth` constructs.
    pub(super) fn leave(&self, depth: usize, keyword: &str, span: Span) -> Result {
        match self.open[depth..].iter().rev().find_map(|construct| construct.kind.barrier()) {
            Some(what) => fail!(span, "{keyword} cannot leave {what}"),
            None => Ok(()),
        }
    }

    fn find(&self, name: Option<&Ident>, keyword: &str, span: Span) -> Result<usize> {
        let Some(name) = name else {
            let depth = self.open.iter().rposition(|construct| matches!(construct.kind, Kind::Do | Kind::Concurrent));
            return Ok(depth.ok_or_else(|| error!(span, "{keyword} is not inside a DO loop"))?);
        };
        let depth = self.open.iter().rposition(|construct| construct.name.as_ref() == Some(&name.name));
        Ok(depth.ok_or_else(|| error!(name.span, "{keyword} is not inside a construct named `{}`", name.name))?)
    }

    pub(super) fn exit(&mut self, name: Option<&Ident>, span: Span) -> Result<ConstructId> {
        let depth = self.find(name, "EXIT", span)?;
        let ends_itself = matches!(self.open[depth].kind, Kind::Critical | Kind::Team);
        self.leave(depth + usize::from(ends_itself), "EXIT", span)?;
        self.open[depth].is_exited = true;
        Ok(self.open[depth].id)
    }

    pub(super) fn cycle(&self, name: Option<&Ident>, span: Span) -> Result<ConstructId> {
        let depth = self.find(name, "CYCLE", span)?;
        ensure!(matches!(self.open[depth].kind, Kind::Do | Kind::Concurrent), span, "CYCLE must name a DO loop");
        self.leave(depth + 1, "CYCLE", span)?;
        Ok(self.open[depth].id)
    }
}
