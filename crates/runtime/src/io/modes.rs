//! The changeable modes of a connection (F2023 12.5.2).

use oxfort_io_common::Specifier;
pub use oxfort_io_common::format::{LeadingZero, Round, Sign};

use super::error::Result;
use super::specifiers::Specifiers;

#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub blank_zero: bool,
    pub decimal_comma: bool,
    pub no_pad: bool,
    pub delimiter: Delimiter,
    pub leading_zero: LeadingZero,
    pub round: Round,
    pub sign: Sign,
    pub scale: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Delimiter {
    /// None in list-directed output, but quotes in namelist output, so that it can be read back.
    #[default]
    Unspecified,
    None,
    Quote(u8),
}

impl Modes {
    /// The specifiers that set a mode.
    pub const SPECIFIERS: [Specifier; 7] = {
        use Specifier::*;
        [Blank, Decimal, Pad, Delim, LeadingZero, Round, Sign]
    };

    /// Takes over the modes that a statement specifies.
    #[inline]
    pub fn update(&mut self, specifiers: &Specifiers) -> Result {
        if specifiers.has_any(&Self::SPECIFIERS) {
            for specifier in Self::SPECIFIERS {
                if let Some(word) = specifiers.word(specifier)? {
                    self.set(specifier, word);
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, specifier: Specifier, word: &str) {
        match (specifier, word) {
            (Specifier::Blank, _) => self.blank_zero = word == "ZERO",
            (Specifier::Decimal, _) => self.decimal_comma = word == "COMMA",
            (Specifier::Pad, _) => self.no_pad = word == "NO",
            (Specifier::Delim, "APOSTROPHE") => self.delimiter = Delimiter::Quote(b'\''),
            (Specifier::Delim, "QUOTE") => self.delimiter = Delimiter::Quote(b'"'),
            (Specifier::Delim, _) => self.delimiter = Delimiter::None,
            (Specifier::LeadingZero, "PRINT") => self.leading_zero = LeadingZero::Print,
            (Specifier::LeadingZero, "SUPPRESS") => self.leading_zero = LeadingZero::Suppress,
            (Specifier::LeadingZero, _) => self.leading_zero = LeadingZero::ProcessorDefined,
            (Specifier::Sign, "PLUS") => self.sign = Sign::Plus,
            (Specifier::Sign, "SUPPRESS") => self.sign = Sign::Suppress,
            (Specifier::Sign, _) => self.sign = Sign::ProcessorDefined,
            (_, "UP") => self.round = Round::Up,
            (_, "DOWN") => self.round = Round::Down,
            (_, "ZERO") => self.round = Round::Zero,
            (_, "NEAREST") => self.round = Round::Nearest,
            (_, "COMPATIBLE") => self.round = Round::Compatible,
            _ => self.round = Round::ProcessorDefined,
        }
    }

    /// What INQUIRE says about one of [`Self::SPECIFIERS`].
    pub fn word(&self, specifier: Specifier) -> &'static str {
        match specifier {
            Specifier::Blank if self.blank_zero => "ZERO",
            Specifier::Blank => "NULL",
            Specifier::Decimal if self.decimal_comma => "COMMA",
            Specifier::Decimal => "POINT",
            Specifier::Pad if self.no_pad => "NO",
            Specifier::Pad => "YES",
            Specifier::Delim => match self.delimiter {
                Delimiter::Quote(b'"') => "QUOTE",
                Delimiter::Quote(_) => "APOSTROPHE",
                Delimiter::None | Delimiter::Unspecified => "NONE",
            },
            Specifier::LeadingZero if self.leading_zero == LeadingZero::Print => "PRINT",
            Specifier::LeadingZero if self.leading_zero == LeadingZero::Suppress => "SUPPRESS",
            Specifier::Sign if self.sign == Sign::Plus => "PLUS",
            Specifier::Sign if self.sign == Sign::Suppress => "SUPPRESS",
            Specifier::Round => match self.round {
                Round::Up => "UP",
                Round::Down => "DOWN",
                Round::Zero => "ZERO",
                Round::Nearest => "NEAREST",
                Round::Compatible => "COMPATIBLE",
                Round::ProcessorDefined => "PROCESSOR_DEFINED",
            },
            _ => "PROCESSOR_DEFINED",
        }
    }

    pub fn decimal_symbol(&self) -> u8 {
        if self.decimal_comma { b',' } else { b'.' }
    }

    /// What separates values.
    pub fn separator(&self) -> u8 {
        if self.decimal_comma { b';' } else { b',' }
    }
}
