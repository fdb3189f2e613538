//! Definitions, references and lists of symbols, all from the cross-reference's facts.

use lsp_types::{DocumentSymbol, Location, OneOf, WorkspaceSymbol};
use oxfort_xref::document::Document;
use oxfort_xref::facts::{Entity, Kind, Occurrence, Role};
use oxfort_xref::query::Query;
use oxfort_xref::words::is_word;
use serde_json::json;

use crate::protocol;
use crate::workspace::{Cursor, Workspace};

const MOST_FILES_SEARCHED: usize = 100;

pub fn definition_of(at: &Cursor, entity: &Entity) -> Option<Location> {
    let Cursor { workspace, document, .. } = *at;
    let within = |document: &Document| workspace.location(document, &document.definition(&entity.key)?.range());
    // A variable in COMMON is defined in each procedure that has it.
    let before = document.facts.of(&entity.key).filter(|it| it.is_definition() && it.range().start <= at.offset);
    let nearest = before.last().and_then(|definition| workspace.location(document, &definition.range()));
    let included =
        || workspace.index.included_definition(entity).and_then(|(it, range)| workspace.location(&it, &range));
    nearest.or_else(included).or_else(|| within(document)).or_else(|| {
        let home = workspace.index.definer(&entity.key, &document.path).filter(|_| entity.is_shared())?;
        within(&*workspace.document(&home.path)?)
    })
}

pub fn definition(at: &Cursor) -> Option<Location> {
    at.entities().find_map(|entity| definition_of(at, entity))
}

pub fn references(at: &Cursor, with_definition: bool) -> Option<Vec<Location>> {
    let (entity, mut locations) = (at.spelled().or(at.entities().next())?, Vec::new());
    for user in at.users(entity) {
        let found = user.facts.of(&entity.key).filter(|it| with_definition || it.role != Role::Defined);
        locations.extend(found.filter_map(|occurrence| at.workspace.location(&user, &occurrence.range())));
    }
    locations.dedup();
    Some(locations)
}

/// What a file defines, but for its procedures' own variables, each with the entity that contains it.
fn definitions(document: &Document) -> impl Iterator<Item = (&Occurrence, &Entity, Option<&Entity>)> {
    let facts = &document.facts;
    let is_listed =
        |it: &&Occurrence| it.is_definition() && !matches!(facts.entity(it).kind, Kind::Argument | Kind::Local);
    facts.occurrences.iter().filter(is_listed).map(|it| {
        let around = facts.regions_at(it.range().start).find(|region| region.entity != it.entity());
        (it, facts.entity(it), around.map(|region| &facts.entities[region.entity]))
    })
}

/// As a tree: a module holds its procedures.
pub fn document_symbols(document: &Document) -> Vec<DocumentSymbol> {
    let mut all: Vec<DocumentSymbol> = Vec::new();
    for (definition, entity, _) in definitions(document) {
        let region = document.facts.region_at(definition.range().start).filter(|it| it.entity == definition.entity());
        let [whole, name] = [region.map_or(&definition.range(), |it| &it.range), &definition.range()]
            .map(|it| protocol::range(document, it));
        // The library's type cannot be written out without naming a deprecated field.
        let symbol = json!({"name": entity.name, "kind": protocol::kinds(entity.kind).0, "range": whole, "selectionRange": name});
        let mut siblings = &mut all;
        while let Some(last) = siblings.len().checked_sub(1).filter(|&last| whole.start < siblings[last].range.end) {
            siblings = siblings[last].children.get_or_insert_default();
        }
        siblings.extend(serde_json::from_value(symbol).ok());
    }
    all
}

/// The symbols whose names hold `part`.
pub fn workspace_symbols(workspace: &Workspace, part: &str) -> Option<Vec<WorkspaceSymbol>> {
    let (part, mut symbols) = (part.replace(|it| !is_word(it), "").to_lowercase(), Vec::new());
    let paths = workspace.index.find(&Query::parse(&format!("defs:/.*{part}.*/")).ok()?).ok()?;
    for document in paths.iter().take(MOST_FILES_SEARCHED).filter_map(|path| workspace.document(path)) {
        for (definition, entity, container) in
            definitions(&document).filter(|it| it.1.name.to_lowercase().contains(&part))
        {
            symbols.push(WorkspaceSymbol {
                name: entity.name.to_string(),
                kind: protocol::kinds(entity.kind).0,
                container_name: container.map(|it| it.name.to_string()),
                location: OneOf::Left(workspace.location(&document, &definition.range())?),
                tags: None,
                data: None,
            });
        }
    }
    Some(symbols)
}
