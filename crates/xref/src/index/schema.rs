//! What the search library holds for each file.

use std::path::Path;

use tantivy::TantivyDocument;
use tantivy::directory::MmapDirectory;
use tantivy::schema::{FAST, IndexRecordOption, STORED, STRING, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use crate::Result;
use crate::facts::{Facts, Occurrence, Role};
use crate::lex::{self, Language};

/// The name of the column that leads from a document to its path.
pub const DIGEST: &str = "digest";
const TOKENIZER: &str = "words";

/// In the order of the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Full,
    Path,
    Defs,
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
    Facts,
}

impl Field {
    const OF_NAMES: [Field; 5] = [Field::Defs, Field::Refs, Field::Writes, Field::Calls, Field::Device];

    pub fn handle(self) -> tantivy::schema::Field {
        tantivy::schema::Field::from_field_id(self as u32)
    }

    pub fn holds_names(self) -> bool {
        Field::OF_NAMES.contains(&self)
    }

    /// Whether an occurrence puts its name into this field.
    pub fn takes(self, occurrence: &Occurrence) -> bool {
        match self {
            Field::Defs => occurrence.role == Role::Defined,
            Field::Writes => occurrence.role == Role::Written,
            Field::Calls => occurrence.role == Role::Called,
            Field::Device => occurrence.on_device,
            other => other == Field::Refs,
        }
    }
}

pub(super) fn open(folder: &Path) -> Result<tantivy::Index> {
    let mut schema = Schema::builder();
    let words = TextFieldIndexing::default()
        .set_tokenizer(TOKENIZER)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    for name in ["full", "path"] {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(words.clone()));
    }
    for name in ["defs", "refs", "writes", "calls", "device", "type", "id", "folder", "key", "defined_key"] {
        schema.add_text_field(name, STRING);
    }
    schema.add_u64_field(DIGEST, FAST);
    schema.add_bytes_field("facts", STORED);
    let index = tantivy::Index::open_or_create(MmapDirectory::open(folder)?, schema.build())?;
    index.tokenizers().register(TOKENIZER, Words(Token::default()));
    Ok(index)
}

pub(super) fn document(path: &str, text: &str, facts: &Facts) -> Result<TantivyDocument> {
    let stored = postcard::to_stdvec(facts)?;
    let mut document = TantivyDocument::with_capacity(text.len() + 2 * stored.len());
    let mut add = |field: Field, text: &str| document.add_text(field.handle(), text);
    add(Field::Full, text);
    add(Field::Path, path);
    add(Field::Id, path);
    add(Field::Type, Language::of(Path::new(path)).name());
    path.match_indices('/').for_each(|(end, _)| add(Field::Folder, &path[..end]));
    // For each entity, the fields that have its name already.
    let mut listed = vec![[false; Field::OF_NAMES.len()]; facts.entities.len()];
    for occurrence in &facts.occurrences {
        let (entity, spelling) = (&facts.entities[occurrence.entity], &text[occurrence.range.clone()]);
        // A name that USE gave goes by its own spelling too.
        let is_renamed = !spelling.eq_ignore_ascii_case(&entity.name);
        let fields = Field::OF_NAMES.into_iter().zip(&mut listed[occurrence.entity]);
        for (field, is_listed) in fields.filter(|(field, _)| field.takes(occurrence)) {
            is_renamed.then(|| add(field, &spelling.to_lowercase()));
            if std::mem::replace(is_listed, true) {
                continue;
            }
            add(field, &entity.name.to_lowercase());
            match field {
                Field::Refs if entity.is_shared() => add(Field::Key, &entity.key),
                Field::Defs if entity.is_shared() => add(Field::DefinedKey, &entity.key),
                _ => {}
            }
        }
    }
    document.add_u64(Field::Digest.handle(), super::digest(path));
    document.add_bytes(Field::Facts.handle(), &stored);
    Ok(document)
}

/// Gives the [`lex::words`] of a text, in lower case.
#[derive(Clone)]
struct Words(Token);

struct Stream<'a> {
    text: &'a str,
    token: &'a mut Token,
}

impl Tokenizer for Words {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        self.0.reset();
        Stream { text, token: &mut self.0 }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        let (from, token) = (self.token.offset_to, &mut *self.token);
        let Some(range) = lex::words(&self.text[from..]).next() else { return false };
        (token.offset_from, token.offset_to) = (from + range.start, from + range.end);
        token.position = token.position.wrapping_add(1);
        let word = &self.text[token.offset_from..token.offset_to];
        word.clone_into(&mut token.text);
        if word.is_ascii() {
            token.text.make_ascii_lowercase()
        } else {
            token.text = word.to_lowercase()
        }
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
