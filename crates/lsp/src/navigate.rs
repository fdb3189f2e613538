//! Definitions, references, renaming and lists of symbols, all from the cross-reference's facts.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use oxfort_xref::facts::{Entity, Kind, Occurrence, Role};
use oxfort_xref::index::Document;
use oxfort_xref::lex::is_word;
use oxfort_xref::query::Query;
use serde_json::{Value, json};

use crate::protocol;
use crate::workspace::{Cursor, Workspace};

const MOST_FILES_SEARCHED: usize = 100;
const LONGEST_NAME: usize = 63;

impl Cursor<'_> {
    /// The entities that the name at the cursor stands for, the most specific first.
    fn entities(&self) -> impl Iterator<Item = &Entity> {
        let facts = &self.document.facts;
        facts.at(self.offset).iter().rev().map(|it| &facts.entities[it.entity]).filter(|entity| !entity.key.is_empty())
    }

    /// Of those, the one whose own name is written there.
    fn spelled(&self) -> Option<&Entity> {
        let word = &self.document.text[self.document.facts.at(self.offset).last()?.range.clone()];
        self.entities().find(|entity| entity.name.eq_ignore_ascii_case(word))
    }

    fn users(&self, entity: &Entity) -> Vec<Rc<Document>> {
        if entity.is_shared() { self.workspace.users(&entity.key) } else { vec![self.document.clone()] }
    }
}

fn location(workspace: &Workspace, document: &Document, occurrence: &Occurrence) -> Value {
    json!({"uri": workspace.uri(&document.path), "range": protocol::range(document, &occurrence.range)})
}

fn definition_of(at: &Cursor, entity: &Entity) -> Option<Value> {
    let within = |document: &Document| Some(location(at.workspace, document, document.definition(&entity.key)?));
    // A variable in COMMON is defined in each procedure that has it.
    let before = at.document.facts.of(&entity.key).filter(|it| it.role == Role::Defined && it.range.start <= at.offset);
    let nearest = before.last().map(|definition| location(at.workspace, at.document, definition));
    let included = || {
        let (document, range) = at.workspace.index.included_definition(entity)?;
        Some(json!({"uri": at.workspace.uri(&document.path), "range": protocol::range(&document, &range)}))
    };
    nearest.or_else(included).or_else(|| within(at.document)).or_else(|| {
        let home = at.workspace.index.definer(&entity.key, &at.document.path).filter(|_| entity.is_shared())?;
        within(&*at.workspace.document(&home.path)?)
    })
}

pub fn definition(at: &Cursor) -> Option<Value> {
    at.entities().find_map(|entity| definition_of(at, entity))
}

pub fn references(at: &Cursor, with_definition: bool) -> Option<Vec<Value>> {
    let (entity, mut locations) = (at.spelled().or(at.entities().next())?, Vec::new());
    for user in at.users(entity) {
        let found = user.facts.of(&entity.key).filter(|it| with_definition || it.role != Role::Defined);
        locations.extend(found.map(|occurrence| location(at.workspace, &user, occurrence)));
    }
    locations.dedup();
    Some(locations)
}

/// Changes each place that has the entity's own name, and so leaves the names that USE gives it.
pub fn rename(at: Option<Cursor>, name: &str) -> Result<Value, String> {
    let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic()) && name.is_ascii() && name.chars().all(is_word);
    if !is_name || name.len() > LONGEST_NAME {
        return Err(format!("`{name}` is not a Fortran name"));
    }
    let at = at.ok_or("this file could not be analysed")?;
    let entity = at.spelled().ok_or("rename an entity where it has its own name")?;
    definition_of(&at, entity).ok_or_else(|| format!("`{}` is not defined in this workspace", entity.name))?;
    // One word may name two entities, as `procedure :: area` does a binding and a procedure. Both must then change.
    let (mut pending, mut seen, mut edits) =
        (vec![entity.clone()], BTreeSet::new(), BTreeMap::<_, BTreeMap<_, _>>::new());
    while let Some(entity) = pending.pop() {
        for user in if seen.insert(entity.key.clone()) { at.users(&entity) } else { Vec::new() } {
            let facts = &user.facts;
            if facts.entities.iter().any(|it| it.key == entity.key && it.included.is_some()) {
                return Err(format!("`{}` is defined in a file that `{}` includes", entity.name, user.path));
            }
            for place in
                facts.of(&entity.key).filter(|it| user.text[it.range.clone()].eq_ignore_ascii_case(&entity.name))
            {
                let edit = json!({"range": protocol::range(&user, &place.range), "newText": name});
                edits.entry(at.workspace.uri(&user.path)).or_default().insert(place.range.start, edit);
                let others = facts.at(place.range.start).iter().map(|other| &facts.entities[other.entity]);
                let is_reachable = |other: &&Entity| other.is_shared() || user.path == at.document.path;
                pending.extend(others.filter(|other| other.name == entity.name).filter(is_reachable).cloned());
            }
        }
    }
    let changes: BTreeMap<_, Vec<_>> =
        edits.into_iter().map(|(uri, edits)| (uri, edits.into_values().collect())).collect();
    Ok(json!({"changes": changes}))
}

/// The protocol's numbers for a kind, as a symbol and as a completion.
pub fn codes(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::Module | Kind::Program => (2, 9),
        Kind::Subroutine | Kind::Function | Kind::Procedure | Kind::Intrinsic | Kind::Macro => (12, 3),
        Kind::Generic => (11, 8),
        Kind::Type => (23, 22),
        Kind::Component => (8, 5),
        Kind::Binding => (6, 2),
        Kind::Constant => (14, 21),
        Kind::Argument | Kind::Local | Kind::Variable | Kind::Unknown => (13, 6),
    }
}

fn symbols(workspace: &Workspace, document: &Document, is_wanted: impl Fn(&Entity) -> bool) -> Vec<Value> {
    let facts = &document.facts;
    let symbol = |definition: &Occurrence| {
        let entity =
            Some(&facts.entities[definition.entity]).filter(|it| !matches!(it.kind, Kind::Argument | Kind::Local))?;
        let around = facts
            .regions
            .iter()
            .rfind(|it| it.entity != definition.entity && it.range.contains(&definition.range.start));
        let (container, place) =
            (around.map(|it| &facts.entities[it.entity].name), location(workspace, document, definition));
        is_wanted(entity).then(|| json!({"name": entity.name, "kind": codes(entity.kind).0, "location": place, "containerName": container}))
    };
    facts.occurrences.iter().filter(|it| it.role == Role::Defined).filter_map(symbol).collect()
}

pub fn document_symbols(at: &Cursor) -> Vec<Value> {
    symbols(at.workspace, at.document, |_| true)
}

pub fn workspace_symbols(workspace: &Workspace, part: Option<&str>) -> Option<Vec<Value>> {
    let (index, part) = (&workspace.index, part?.chars().filter(|&it| is_word(it)).collect::<String>().to_lowercase());
    let query = Query::parse(&format!("defs:/.*{part}.*/"), &index.project.root).ok()?;
    let documents =
        index.find(&*query.search).ok()?.into_iter().take(MOST_FILES_SEARCHED).filter_map(|it| workspace.document(&it));
    Some(
        documents.flat_map(|it| symbols(workspace, &it, |entity| entity.name.to_lowercase().contains(&part))).collect(),
    )
}
