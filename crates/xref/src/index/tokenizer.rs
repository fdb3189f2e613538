//! Gives the search library the words of a list. Its own tokenizers decode each character.

use oxfort_source::lanes::run_length;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

pub const NAME: &str = "list";

/// For a list in which a blank follows each word.
#[derive(Clone, Default)]
pub struct OfList(Token);

pub struct Stream<'a> {
    rest: &'a str,
    token: &'a mut Token,
}

impl Tokenizer for OfList {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, list: &'a str) -> Stream<'a> {
        self.0.reset();
        Stream { rest: list, token: &mut self.0 }
    }
}

impl TokenStream for Stream<'_> {
    #[inline]
    fn advance(&mut self) -> bool {
        let length = run_length(self.rest.as_bytes(), |lanes| !lanes.any_of(b" "));
        let Some(rest) = self.rest.get(length + 1..) else { return false };
        self.token.text.clear();
        self.token.text.push_str(&self.rest[..length]);
        (self.token.position, self.rest) = (self.token.position.wrapping_add(1), rest);
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
