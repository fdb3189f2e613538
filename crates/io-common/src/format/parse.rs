//! The parser of format specifications. As in other compilers, the commas between items are optional.

use super::{Data, Edit, Error, Format, Item, LeadingZero, RealEdit, RealForm, Round, Sign, UNLIMITED};

type Result<T> = std::result::Result<T, Error>;

pub fn parse(text: &[u8]) -> Result<Format> {
    let mut parser = Parser { text, at: 0 };
    if !parser.eat(b'(') {
        return parser.fail("Missing initial left parenthesis in format");
    }
    let (mut items, mut reversion, mut depth) = (Vec::new(), 0, 0_usize);
    loop {
        while parser.eat(b',') {}
        let item = parser.item()?;
        match item.edit {
            Edit::Close if depth == 0 => return Ok(Format { items, reversion, end: parser.at }),
            Edit::Close => depth -= 1,
            Edit::Open => {
                if depth == 0 {
                    reversion = items.len();
                }
                depth += 1;
            }
            _ => {}
        }
        items.push(item);
    }
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
}

impl Parser<'_> {
    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error { message: message.into(), offset: self.at.min(self.text.len().saturating_sub(1)) })
    }

    /// The next character that is not blank, in upper case.
    fn peek(&mut self) -> Option<u8> {
        while self.text.get(self.at).is_some_and(u8::is_ascii_whitespace) {
            self.at += 1;
        }
        self.text.get(self.at).map(u8::to_ascii_uppercase)
    }

    fn eat(&mut self, letter: u8) -> bool {
        let found = self.peek() == Some(letter);
        self.at += usize::from(found);
        found
    }

    fn number(&mut self) -> Result<Option<u32>> {
        let mut value = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            match i32::try_from(u64::from(value.unwrap_or(0)) * 10 + u64::from(digit - b'0')) {
                Ok(longer) => value = Some(longer.unsigned_abs()),
                Err(_) => return self.fail("Value overflow in format"),
            }
            self.at += 1;
        }
        Ok(value)
    }

    fn signed(&mut self) -> Result<Option<i32>> {
        let negative = self.eat(b'-');
        if !negative {
            self.eat(b'+');
        }
        Ok(self.number()?.map(|value| if negative { -value.cast_signed() } else { value.cast_signed() }))
    }

    fn nonnegative(&mut self) -> Result<u32> {
        self.number()?.map_or_else(|| self.fail("Nonnegative width required in format"), Ok)
    }

    fn positive(&mut self) -> Result<u32> {
        self.number()?.filter(|&n| n > 0).map_or_else(|| self.fail("Positive width required in format"), Ok)
    }

    fn optional_positive(&mut self) -> Result<Option<u32>> {
        if self.peek().is_some_and(|c| c.is_ascii_digit()) { self.positive().map(Some) } else { Ok(None) }
    }

    fn item(&mut self) -> Result<Item> {
        let first = self.peek();
        let offset = self.at;
        let once = |edit| Ok(Item { edit, repeat: 1, offset });
        if self.eat(b'*') {
            if !self.eat(b'(') {
                return self.fail("Left parenthesis required after '*'");
            }
            return Ok(Item { edit: Edit::Open, repeat: UNLIMITED, offset });
        }
        let count = self.signed()?;
        if let Some(scale) = count
            && self.eat(b'P')
        {
            return once(Edit::Scale(scale));
        }
        if matches!(first, Some(b'+' | b'-')) || count == Some(0) {
            return self.fail("Expected P edit descriptor in format");
        }
        let count = count.map(i32::unsigned_abs);
        if self.eat(b'X') {
            return once(Edit::TabRight(count.unwrap_or(1)));
        }
        if let Some(length) = count
            && self.eat(b'H')
        {
            let Some(text) = self.text.get(self.at..self.at + length as usize) else {
                return self.fail("Hollerith constant extends past the end of the format");
            };
            self.at += text.len();
            return once(Edit::Literal(text.into()));
        }
        let edit = self.edit()?;
        if count.is_some() && !matches!(edit, Edit::Data(_) | Edit::Open | Edit::Slash) {
            return Err(Error { message: "Repeat count not permitted here in format".into(), offset });
        }
        Ok(Item { edit, repeat: count.unwrap_or(1), offset })
    }

    fn edit(&mut self) -> Result<Edit> {
        let Some(letter) = self.peek() else { return self.fail("Unexpected end of format string") };
        let start = self.at;
        self.at += 1;
        Ok(match letter {
            b'(' => Edit::Open,
            b')' => Edit::Close,
            b'/' => Edit::Slash,
            b':' => Edit::Colon,
            b'$' => Edit::Dollar,
            b'\'' | b'"' => Edit::Literal(self.literal(letter)?),
            b'T' if self.eat(b'L') => Edit::TabLeft(self.positive()?),
            b'T' if self.eat(b'R') => Edit::TabRight(self.positive()?),
            b'T' => Edit::Tab(self.positive()?),
            b'S' if self.eat(b'P') => Edit::Sign(Sign::Plus),
            b'S' if self.eat(b'S') => Edit::Sign(Sign::Suppress),
            b'S' => Edit::Sign(Sign::ProcessorDefined),
            b'B' if self.eat(b'N') => Edit::BlankZero(false),
            b'B' if self.eat(b'Z') => Edit::BlankZero(true),
            b'D' if self.eat(b'C') => Edit::DecimalComma(true),
            b'D' if self.eat(b'P') => Edit::DecimalComma(false),
            b'R' if self.eat(b'U') => Edit::Round(Round::Up),
            b'R' if self.eat(b'D') => Edit::Round(Round::Down),
            b'R' if self.eat(b'Z') => Edit::Round(Round::Zero),
            b'R' if self.eat(b'N') => Edit::Round(Round::Nearest),
            b'R' if self.eat(b'C') => Edit::Round(Round::Compatible),
            b'R' if self.eat(b'P') => Edit::Round(Round::ProcessorDefined),
            b'L' if self.eat(b'Z') => Edit::LeadingZero(self.leading_zero()),
            _ => match self.data(letter)? {
                Some(data) => Edit::Data(data),
                None => {
                    let message = format!("Unexpected element '{}' in format", letter.escape_ascii());
                    return Err(Error { message, offset: start });
                }
            },
        })
    }

    fn leading_zero(&mut self) -> LeadingZero {
        if self.eat(b'P') {
            LeadingZero::Print
        } else if self.eat(b'S') {
            LeadingZero::Suppress
        } else {
            LeadingZero::ProcessorDefined
        }
    }

    fn data(&mut self, letter: u8) -> Result<Option<Data>> {
        Ok(Some(match letter {
            b'I' => self.integer(10)?,
            b'B' => self.integer(2)?,
            b'O' => self.integer(8)?,
            b'Z' => self.integer(16)?,
            b'F' => self.real(RealForm::F)?,
            b'E' if self.eat(b'N') => self.real(RealForm::En)?,
            b'E' if self.eat(b'S') => self.real(RealForm::Es)?,
            b'E' if self.eat(b'X') => self.real(RealForm::Ex)?,
            b'E' => self.real(RealForm::E)?,
            b'D' if self.eat(b'T') => self.derived()?,
            b'D' => self.real(RealForm::D)?,
            b'G' => self.general()?,
            b'L' => Data::Logical { width: self.number()?.unwrap_or(1) },
            b'A' if self.eat(b'T') => Data::Trimmed,
            b'A' => Data::Character { width: self.optional_positive()? },
            _ => return Ok(None),
        }))
    }

    fn literal(&mut self, quote: u8) -> Result<Box<[u8]>> {
        let mut text = Vec::new();
        loop {
            let Some(&c) = self.text.get(self.at) else {
                return self.fail("Unterminated character constant in format");
            };
            self.at += 1;
            if c == quote {
                if self.text.get(self.at) != Some(&quote) {
                    return Ok(text.into());
                }
                self.at += 1;
            }
            text.push(c);
        }
    }

    fn integer(&mut self, radix: u32) -> Result<Data> {
        let width = self.nonnegative()?;
        let digits = if self.eat(b'.') { Some(self.nonnegative()?) } else { None };
        if width != 0 && digits.is_some_and(|digits| digits > width) {
            return self.fail("Minimum digits exceeds field width");
        }
        Ok(Data::Integer { radix, width, digits })
    }

    fn decimals(&mut self) -> Result<u32> {
        if self.eat(b'.') { self.nonnegative() } else { self.fail("Period required in format") }
    }

    fn exponent(&mut self) -> Result<Option<u32>> {
        if !self.eat(b'E') {
            return Ok(None);
        }
        self.number()?.map_or_else(|| self.fail("Positive exponent width required in format"), |e| Ok(Some(e)))
    }

    fn real(&mut self, form: RealForm) -> Result<Data> {
        let (width, digits) = (self.nonnegative()?, self.decimals()?);
        let exponent = if matches!(form, RealForm::F | RealForm::D) { None } else { self.exponent()? };
        Ok(Data::Real(RealEdit { form, width, digits, exponent }))
    }

    fn general(&mut self) -> Result<Data> {
        let width = self.nonnegative()?;
        if width == 0 && self.peek() != Some(b'.') {
            return Ok(Data::General { width, digits: None, exponent: None });
        }
        Ok(Data::General { width, digits: Some(self.decimals()?), exponent: self.exponent()? })
    }

    fn derived(&mut self) -> Result<Data> {
        let mut iotype = b"DT".to_vec();
        if let Some(quote @ (b'\'' | b'"')) = self.peek() {
            self.at += 1;
            iotype.extend(self.literal(quote)?);
        }
        let mut values = Vec::new();
        if self.eat(b'(') {
            loop {
                values.push(self.signed()?.map_or_else(|| self.fail("Expected an integer in DT format"), Ok)?);
                if self.eat(b')') {
                    break;
                }
                if !self.eat(b',') {
                    return self.fail("Right parenthesis expected in DT format");
                }
            }
        }
        Ok(Data::Derived { iotype: iotype.into(), values: values.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reversion_goes_to_the_last_outer_group() {
        let format = parse(b" (a, 2(i3, (l1)), 3 (f1 0.2)) rest").unwrap();
        assert_eq!(format.items[format.reversion], Item { edit: Edit::Open, repeat: 3, offset: 18 });
        assert_eq!(format.end, 29);
    }

    #[test]
    fn literals_keep_blanks_and_case() {
        let edits: Vec<_> = parse(b"('it''s ',3Ha )-1p)").unwrap().items.into_iter().map(|item| item.edit).collect();
        assert_eq!(edits, [Edit::Literal((*b"it's ").into()), Edit::Literal((*b"a )").into()), Edit::Scale(-1)]);
    }

    #[test]
    fn errors_have_a_place() {
        for (text, offset) in [("i3", 0), ("(i3,q)", 4), ("(f5)", 3), ("(i3", 2), ("(0i3)", 2), ("(99999999999x)", 10)]
        {
            assert_eq!(parse(text.as_bytes()).unwrap_err().offset, offset, "{text}");
        }
    }
}
