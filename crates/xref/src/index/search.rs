//! Finds the files that match a query.

use rayon::prelude::*;
use tantivy::collector::{DocSetCollector, TopDocs};
use tantivy::query::{BooleanQuery, BoostQuery, Occur, Query as Search, TermSetQuery};
use tantivy::{DocAddress, Searcher};

use super::Index;
use super::schema::{DIGEST, Field};
use super::state::State;
use super::wording;
use crate::query::{Condition, Query};
use crate::{Result, git};

impl Index {
    /// The paths of the files that match, the best first.
    pub fn find(&self, query: &Query) -> Result<Vec<String>> {
        self.ranked(&*self.search_for(&query.condition)?)
    }

    pub(super) fn ranked(&self, search: &dyn Search) -> Result<Vec<String>> {
        let (searcher, state) = (self.reader.searcher(), self.state());
        let everything = TopDocs::with_limit(searcher.num_docs() as usize + 1).order_by_score();
        let (found, path) = (searcher.search(search, &everything)?, paths(&searcher, &state)?);
        let mut found: Vec<_> = found.into_iter().filter_map(|(score, at)| Some((score, path(at)?))).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        Ok(found.into_iter().map(|(_, path)| path.into()).collect())
    }

    fn search_for(&self, condition: &Condition) -> Result<Box<dyn Search>> {
        Ok(match condition {
            Condition::Indexed(search) => search.box_clone(),
            Condition::Boost(inner, by) => Box::new(BoostQuery::new(self.search_for(inner)?, *by)),
            Condition::Clauses(clauses) => {
                let clause = |(occur, inner): &(Occur, Condition)| Ok((*occur, self.search_for(inner)?));
                Box::new(BooleanQuery::new(clauses.iter().map(clause).collect::<Result<_>>()?))
            }
            Condition::Phrase(words, slop) => self.phrase(words, *slop)?,
            Condition::WritesByCall(pattern, least) => {
                let state = self.state();
                let writers = state
                    .files
                    .iter()
                    .filter(|(_, it)| it.written.iter().any(|(name, effect)| effect >= least && pattern.matches(name)));
                one_of(writers.map(|(path, _)| path))
            }
            Condition::History(regex) => one_of(git::files_with_message(&self.project.root, regex)),
        })
    }

    /// Of the files that have all the words, those that have them in a row.
    fn phrase(&self, words: &[String], slop: u32) -> Result<Box<dyn Search>> {
        let each = words.iter().map(|word| Box::new(Field::Full.exactly(word)) as Box<dyn Search>);
        let (all, searcher, state) = (BooleanQuery::intersection(each.collect()), self.reader.searcher(), self.state());
        let candidates = searcher.search(&all, &DocSetCollector)?.into_iter().filter_map(paths(&searcher, &state)?);
        let has_phrase = |path: &&str| {
            state.stored(path, |it| &it.wording).is_some_and(|stored| wording::has_phrase(&stored, words, slop))
        };
        let found: Vec<_> = Vec::from_iter(candidates).into_par_iter().filter(has_phrase).collect();
        Ok(Box::new(BooleanQuery::intersection(vec![Box::new(all), one_of(found)])))
    }
}

fn one_of(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Box<dyn Search> {
    Box::new(TermSetQuery::new(paths.into_iter().map(|path| Field::Id.term(path.as_ref()))))
}

/// What leads from the library's documents to their paths.
fn paths<'a>(searcher: &Searcher, state: &'a State) -> Result<impl Fn(DocAddress) -> Option<&'a str> + use<'a>> {
    let columns = searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64(DIGEST));
    let columns = columns.collect::<tantivy::Result<Vec<_>>>()?;
    Ok(move |at: DocAddress| state.path_with_digest(columns[at.segment_ord as usize].first(at.doc_id)?))
}
