//! What the search library holds for each file.

use std::path::Path;

use rustc_hash::FxHashMap;
use tantivy::directory::MmapDirectory;
use tantivy::query::TermQuery;
use tantivy::schema::{FAST, IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions};
use tantivy::{IndexSettings, TantivyDocument, Term};

use super::tokenizer;
use super::wording::Wording;
use crate::facts::{Facts, Kind, Occurrence, Role};
use crate::words::{append, words};
use crate::{Result, digest};

/// The name of the column that leads from a document to its path.
pub const DIGEST: &str = "digest";

/// In the order of the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Full,
    Path,
    Defs,
    /// It holds only the names that no other field does, and so is searched together with those.
    Refs,
    Writes,
    Calls,
    Device,
    Type,
    Id,
    /// Each folder that the file is within.
    Folder,
    Key,
    DefinedKey,
    Digest,
}

impl Field {
    pub(crate) const OF_NAMES: [Field; 5] = [Field::Defs, Field::Refs, Field::Writes, Field::Calls, Field::Device];

    pub(crate) fn handle(self) -> tantivy::schema::Field {
        tantivy::schema::Field::from_field_id(self as u32)
    }

    pub(crate) fn term(self, text: &str) -> Term {
        Term::from_field_text(self.handle(), text)
    }

    pub(crate) fn exactly(self, text: &str) -> TermQuery {
        TermQuery::new(self.term(text), IndexRecordOption::WithFreqs)
    }

    pub(crate) fn holds_names(self) -> bool {
        Field::OF_NAMES.contains(&self)
    }

    /// Whether an occurrence puts its name into this field.
    pub(crate) fn takes(self, occurrence: &Occurrence) -> bool {
        match self {
            Field::Defs => occurrence.is_definition(),
            Field::Writes => occurrence.role == Role::Written,
            Field::Calls => occurrence.role == Role::Called,
            Field::Device => occurrence.on_device,
            other => other == Field::Refs,
        }
    }
}

pub(super) fn open(folder: &Path) -> Result<tantivy::Index> {
    let list = |record| {
        let indexing = TextFieldIndexing::default().set_tokenizer(tokenizer::NAME).set_index_option(record);
        TextOptions::default().set_indexing_options(indexing)
    };
    let mut schema = Schema::builder();
    schema.add_text_field("full", list(IndexRecordOption::WithFreqs));
    schema.add_text_field("path", list(IndexRecordOption::WithFreqsAndPositions));
    for name in ["defs", "refs", "writes", "calls", "device"] {
        schema.add_text_field(name, list(IndexRecordOption::Basic));
    }
    for name in ["type", "id", "folder", "key", "defined_key"] {
        schema.add_text_field(name, STRING);
    }
    schema.add_u64_field(DIGEST, FAST);
    // No field is stored.
    let settings = IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
    let builder = tantivy::Index::builder().schema(schema.build()).settings(settings);
    let index = builder.open_or_create(MmapDirectory::open(folder)?)?;
    index.tokenizers().register(tokenizer::NAME, tokenizer::OfList::default());
    Ok(index)
}

pub(super) fn document(path: &str, text: &str, wording: &Wording, facts: &Facts) -> TantivyDocument {
    let mut document = TantivyDocument::with_capacity(wording.list.len() * 3 / 2 + 4 * path.len());
    let mut add = |field: Field, text: &str| document.add_text(field.handle(), text);
    add(Field::Full, &wording.list);
    let mut list = String::new();
    words(path).for_each(|range| append(&mut list, &path[range]));
    add(Field::Path, &list.to_lowercase());
    add(Field::Id, path);
    add(Field::Type, facts.language.name());
    path.match_indices('/').for_each(|(end, _)| add(Field::Folder, &path[..end]));
    names(text, facts, add);
    document.add_u64(Field::Digest.handle(), digest(path));
    document
}

/// Gives the text of each field that holds names or keys.
fn names(text: &str, facts: &Facts, mut add: impl FnMut(Field, &str)) {
    // A bit for each field of names, by entity and by spelling.
    let (mut of_entities, mut of_names) = (vec![0_u8; facts.entities.len()], FxHashMap::<&str, u8>::default());
    for occurrence in &facts.occurrences {
        let fields = Field::OF_NAMES.iter().rev().fold(0, |bits, field| bits << 1 | u8::from(field.takes(occurrence)));
        of_entities[occurrence.entity()] |= fields;
        // A name that USE gave goes by its own spelling too.
        let entity = facts.entity(occurrence);
        if !matches!(entity.kind, Kind::Argument | Kind::Local)
            && let Some(spelling) = text.get(occurrence.range())
            && !spelling.eq_ignore_ascii_case(&entity.name)
        {
            *of_names.entry(spelling).or_default() |= fields;
        }
    }
    of_names.reserve(facts.entities.len());
    for (entity, fields) in facts.entities.iter().zip(of_entities) {
        *of_names.entry(&entity.name).or_default() |= fields;
        // The first two fields are those of definitions and of references.
        for (bit, field) in [Field::DefinedKey, Field::Key].into_iter().enumerate() {
            (fields >> bit & 1 == 1 && entity.is_shared()).then(|| add(field, &entity.key));
        }
    }
    let mut list = String::with_capacity(8 * of_names.len());
    for (bit, field) in Field::OF_NAMES.into_iter().enumerate() {
        let is_in = |fields: u8| if field == Field::Refs { fields == 1 << bit } else { fields >> bit & 1 == 1 };
        of_names.iter().filter(|(_, fields)| is_in(**fields)).for_each(|(name, _)| append(&mut list, name));
        add(field, &list.to_lowercase());
        list.clear();
    }
}
