//! Renaming, which is refused where it could change what the program means.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use lsp_types::{TextEdit, WorkspaceEdit};
use oxfort_xref::document::Document;
use oxfort_xref::facts::{Entity, Kind, Occurrence, Region};
use oxfort_xref::words::is_word;

use crate::workspace::Cursor;
use crate::{navigate, protocol};

const LONGEST_NAME: usize = 63;

/// Changes each place that has the entity's own name, and so leaves the names that USE gives it.
pub fn rename(at: Option<Cursor>, name: &str) -> Result<WorkspaceEdit, String> {
    let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic()) && name.is_ascii() && name.chars().all(is_word);
    if !is_name || name.len() > LONGEST_NAME {
        return Err(format!("`{name}` is not a Fortran name"));
    }
    let at = at.ok_or("this file could not be analysed")?;
    if at.analysis.view.is_fragment() {
        return Err("a name in an included file may mean something else in each file that includes it".into());
    }
    let entity = at.spelled().ok_or("rename an entity where it has its own name")?;
    if entity.name.contains('(') {
        return Err(format!("`{}` is not a name", entity.name));
    }
    navigate::definition_of(&at, entity)
        .ok_or_else(|| format!("`{}` is not defined in this workspace", entity.name))?;
    check_global(&at, entity, name)?;
    // One word may name two entities, as `procedure :: area` does a binding and a procedure. Both must then change.
    let (mut pending, mut seen, mut edits) = (vec![entity.clone()], BTreeSet::new(), BTreeMap::new());
    while let Some(entity) = pending.pop() {
        for user in if seen.insert(entity.key.clone()) { at.users(&entity) } else { Vec::new() } {
            let facts = &user.facts;
            let is_own = |it: &&Occurrence| user.spelling(it).eq_ignore_ascii_case(&entity.name);
            let places = Vec::from_iter(facts.of(&entity.key).filter(is_own));
            check(&user, &entity, &places, name)?;
            for place in places {
                let (_, ranges) = edits.entry(user.path.clone()).or_insert_with(|| (user.clone(), BTreeMap::new()));
                ranges.insert(place.range().start, place.range());
                let others = facts.at(place.range().start).iter().map(|other| facts.entity(other));
                let is_reachable = |other: &&Entity| other.is_shared() || user.path == at.document.path;
                pending.extend(others.filter(|other| other.name == entity.name).filter(is_reachable).cloned());
            }
        }
    }
    let renamed =
        edits.iter().map(|(path, (user, ranges))| (path.clone(), replaced(&user.text, ranges.values(), name)));
    let names = [&*entity.name.to_lowercase(), &name.to_lowercase()];
    let objection = at.workspace.index.objection(&at.workspace.texts(), &renamed.collect(), names);
    objection.map_err(|error| error.to_string())?.map_or(Ok(()), Err)?;
    let changes = edits.into_iter().filter_map(|(path, (user, ranges))| {
        let edits = ranges.values().map(|range| TextEdit::new(protocol::range(&user, range), name.into()));
        Some((at.workspace.uri(&path)?, edits.collect()))
    });
    Ok(WorkspaceEdit::new(changes.collect()))
}

/// The ranges are in order.
fn replaced<'a>(text: &str, ranges: impl Iterator<Item = &'a Range<usize>>, with: &str) -> String {
    let (mut new, mut done) = (String::new(), 0);
    for range in ranges {
        new.extend([&text[done..range.start], with]);
        done = range.end;
    }
    new + &text[done..]
}

/// Whether no file defines what the entity would become, such as another external procedure of that name.
fn check_global(at: &Cursor, entity: &Entity, name: &str) -> Result<(), String> {
    let parts = entity.key.rsplit_once(entity.name.as_str()).filter(|_| entity.is_shared());
    let key = parts.map(|(head, tail)| [head, &name.to_lowercase(), tail].concat()).filter(|key| *key != entity.key);
    match key.and_then(|key| at.workspace.index.definer(&key, &at.document.path)) {
        Some(other) => Err(format!("`{name}` is already defined in {}", other.path)),
        None => Ok(()),
    }
}

/// Whether an entity can take `name` at these places of a file.
fn check(user: &Document, entity: &Entity, places: &[&Occurrence], name: &str) -> Result<(), String> {
    let facts = &user.facts;
    if facts.entities.iter().any(|it| it.key == entity.key && it.included.is_some()) {
        return Err(format!("`{}` is defined in an included file, which others may include too", entity.name));
    }
    let unit = |it: &Occurrence| facts.region_at(it.range().start).map(|region| region.range.start);
    let units = BTreeSet::from_iter(places.iter().map(|place| unit(place)));
    // Analysis gives no entity to a name that it did not reach, nor to a specifier such as `(unit=`.
    let is_unreached = |it: &&Occurrence| {
        let (before, after) = (user.text[..it.range().start].trim_end(), user.text[it.range().end..].trim_start());
        let is_specifier = before.ends_with(['(', ',', '&']) && after.starts_with('=') && !after.starts_with("==");
        let is_within = |region: &Region| units.contains(&Some(region.range.start));
        facts.entity(it).key.is_empty()
            && user.spelling(it).eq_ignore_ascii_case(&entity.name)
            && !is_specifier
            && (entity.is_shared() || units.contains(&unit(it)) || facts.regions_at(it.range().start).any(is_within))
    };
    if let Some(it) = facts.occurrences.iter().find(is_unreached) {
        let line = user.line_at(it.range().start);
        return Err(format!("`{}` at {}:{line} was not analysed, and may mean the same", entity.name, user.path));
    }
    // The members of a type have names of their own.
    let owner = |it: &Entity| {
        matches!(it.kind, Kind::Component | Kind::Binding).then(|| it.key.split('%').next().map(String::from))
    };
    let clashes = |it: &&Occurrence| {
        let other = facts.entity(it);
        let is_other = user.spelling(it).eq_ignore_ascii_case(name) && !other.key.is_empty() && other.key != entity.key;
        is_other && owner(other) == owner(entity) && units.contains(&unit(it))
    };
    match facts.occurrences.iter().find(clashes) {
        Some(it) => Err(format!("`{name}` already has a meaning at {}:{}", user.path, user.line_at(it.range().start))),
        None => Ok(()),
    }
}
