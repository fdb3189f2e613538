//! Evaluates the expression of an `#if`, once its macros are expanded.

use super::macros::{continues_identifier, identifier_length};
use crate::text::count_while;

const NESTING_LIMIT: usize = 256;

/// The binary operators with their precedence. A longer spelling stands before its own beginning.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("|", 3),
    ("^", 4),
    ("&", 5),
    ("==", 6),
    ("!=", 6),
    ("<<", 8),
    (">>", 8),
    ("<=", 7),
    (">=", 7),
    ("<", 7),
    (">", 7),
    ("+", 9),
    ("-", 9),
    ("*", 10),
    ("/", 10),
    ("%", 10),
];

/// `None` comes from a division by zero, which is an error only if the result depends on it.
type Value = Option<i64>;

pub(super) fn evaluate(text: &[u8]) -> Result<bool, String> {
    let mut parser = Parser { rest: text.trim_ascii(), depth: 0 };
    let value = parser.conditional()?;
    if !parser.rest.is_empty() {
        return Err(format!("unexpected `{}` in the condition", String::from_utf8_lossy(parser.rest.trim_ascii())));
    }
    Ok(value.ok_or("the condition divides by zero")? != 0)
}

struct Parser<'a> {
    rest: &'a [u8],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token.as_bytes()) && !self.take(token.len()).is_empty()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}` in the condition")) }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Value, String>) -> Result<Value, String> {
        if self.depth == NESTING_LIMIT {
            return Err(format!("the condition nests more than {NESTING_LIMIT} deep"));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Result<Value, String> {
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::conditional)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        Ok(condition.and_then(|condition| if condition != 0 { then } else { otherwise }))
    }

    fn binary(&mut self, lowest: u8) -> Result<Value, String> {
        let mut left = self.unary()?;
        while let Some(&(op, precedence)) = OPERATORS.iter().find(|(op, _)| self.rest.starts_with(op.as_bytes()))
            && precedence >= lowest
        {
            self.take(op.len());
            let right = self.binary(precedence + 1)?;
            left = left.and_then(|left| apply(op, left, right));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value, String> {
        type Apply = fn(i64) -> i64;
        let prefixes: [(&str, Apply); 4] =
            [("!", |x| i64::from(x == 0)), ("~", |x| !x), ("-", i64::wrapping_neg), ("+", |x| x)];
        if let Some((_, apply)) = prefixes.iter().find(|(op, _)| self.eat(op)) {
            return Ok(self.nested(Self::unary)?.map(apply));
        }
        if self.eat("(") {
            let value = self.nested(Self::conditional)?;
            return self.expect(")").map(|()| value);
        }
        if let [b'\'', byte, b'\'', ..] = *self.rest {
            self.take(3);
            return Ok(Some(byte.into()));
        }
        match self.take(identifier_length(self.rest)) {
            b"" => self.number().map(Some),
            b"defined" => self.nested(Self::unary),
            _ => Ok(Some(0)),
        }
    }

    fn number(&mut self) -> Result<i64, String> {
        let token = String::from_utf8_lossy(self.take(count_while(self.rest, continues_identifier))).to_lowercase();
        let digits = token.trim_end_matches(['u', 'l']);
        let value = match digits.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
        };
        value.map(u64::cast_signed).map_err(|_| "expected an integer in the condition".to_owned())
    }
}

fn apply(op: &str, left: i64, right: Value) -> Value {
    Some(match op {
        "||" => i64::from(left != 0 || right? != 0),
        "&&" => i64::from(left != 0 && right? != 0),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => i64::from(left == right?),
        "!=" => i64::from(left != right?),
        "<=" => i64::from(left <= right?),
        ">=" => i64::from(left >= right?),
        "<" => i64::from(left < right?),
        ">" => i64::from(left > right?),
        "<<" => left.unbounded_shl(right? as u32),
        ">>" => left.unbounded_shr(right? as u32),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}
