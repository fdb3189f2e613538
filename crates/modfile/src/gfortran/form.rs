//! The nested lists that gfortran's module files are written in.

/// Deeper lists are refused, since they are taken apart by recursion.
const MAX_DEPTH: usize = 500;

pub enum Form<'a> {
    List(Vec<Form<'a>>),
    /// A keyword or a number.
    Word(&'a str),
    /// What is between quotes, with its escapes.
    Text(&'a str),
}

/// Why an entity cannot be used. It goes on from "it".
pub type Obstacle = &'static str;

pub type Read<T> = Result<T, Obstacle>;

pub const MALFORMED: Obstacle = "is described in a way that Oxfort does not understand";

pub fn parse(text: &str) -> Read<Vec<Form<'_>>> {
    let (mut items, mut open) = (Vec::new(), Vec::new());
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b' ' | b'\n' => {}
            b'(' if open.len() == MAX_DEPTH => return Err(MALFORMED),
            b'(' => open.push(items.len()),
            b')' => {
                let list = items.split_off(open.pop().ok_or(MALFORMED)?);
                items.push(Form::List(list));
            }
            b'\'' => {
                at = start;
                while bytes.get(at) == Some(&b'\'') {
                    at += 2 + text[at + 1..].find('\'').ok_or(MALFORMED)?;
                }
                items.push(Form::Text(&text[start + 1..at - 1]));
            }
            _ => {
                at += bytes[at..].iter().take_while(|byte| !matches!(byte, b' ' | b'\n' | b'(' | b')')).count();
                items.push(Form::Word(&text[start..at]));
            }
        }
    }
    if open.is_empty() { Ok(items) } else { Err(MALFORMED) }
}

impl<'a> Form<'a> {
    pub fn list(&self) -> Read<&[Form<'a>]> {
        if let Form::List(items) = self { Ok(items) } else { Err(MALFORMED) }
    }

    pub fn is_empty(&self) -> bool {
        self.list().is_ok_and(<[_]>::is_empty)
    }

    /// An item of a list.
    pub fn at(&self, index: usize) -> Read<&Form<'a>> {
        self.list()?.get(index).ok_or(MALFORMED)
    }

    /// The spelling of a word or a text.
    pub fn atom(&self) -> Read<&'a str> {
        if let Form::Word(atom) | Form::Text(atom) = self { Ok(atom) } else { Err(MALFORMED) }
    }

    pub fn number<T: std::str::FromStr>(&self) -> Read<T> {
        self.atom()?.parse().map_err(|_| MALFORMED)
    }

    /// Whether a list holds this word.
    pub fn has(&self, wanted: &str) -> bool {
        self.list().is_ok_and(|items| items.iter().any(|item| matches!(item, Form::Word(word) if *word == wanted)))
    }

    /// The characters of a text.
    pub fn codes(&self) -> Read<Vec<u32>> {
        let (mut codes, mut rest) = (Vec::new(), self.atom()?.as_bytes());
        while let Some(&first) = rest.first() {
            let (code, width) = match rest {
                [b'\\', b'U', digits @ ..] => {
                    let digits = digits.get(..8).and_then(|digits| str::from_utf8(digits).ok());
                    (digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or(MALFORMED)?, 10)
                }
                [b'\\' | b'\'', _, ..] => (first.into(), 2),
                _ => (first.into(), 1),
            };
            codes.push(code);
            rest = &rest[width..];
        }
        Ok(codes)
    }
}
