//! Functions of strings.

use super::{Folded, Scalars, Unfolded, known, numeric};
use crate::constant::MAX_JOINED;
use crate::constant::{Constant, Text};
use crate::intrinsics::Intrinsic as I;

pub fn elemental(args: &Scalars) -> Folded {
    if matches!(args.r.intrinsic, I::Achar | I::Char) {
        let limit = if args.kind() == 1 { u8::MAX.into() } else { u32::MAX };
        let code = u32::try_from(args.integer(0)?).ok().filter(|code| *code <= limit);
        let code = code.ok_or(Unfolded::Argument(0, "is not the code of a character of this kind"))?;
        return Ok(Constant::Character(Text::new(args.kind(), [code])));
    }
    let string = args.text(0)?;
    let len = string.len();
    let text = match args.r.intrinsic {
        I::Iachar | I::Ichar => return args.integer_result(known(string.codes().next())?),
        I::LenTrim => return args.integer_result(string.len_trim()),
        I::Index | I::Scan | I::Verify => return args.integer_result(search(args, string, args.text(1)?)),
        I::Max | I::Min => {
            let longest = (0..args.r.args.len()).filter_map(|arg| args.text(arg).ok()).map(Text::len).max();
            return Ok(numeric::extreme(args)?.with_length(longest.unwrap_or(len)));
        }
        I::Adjustl => Text::new(string.kind(), string.codes().skip_while(|&code| code == Text::BLANK)).with_length(len),
        I::Adjustr => string.slice(string.len_trim()..len).concat(&string.slice(0..string.len_trim())),
        _ => return Err(Unfolded::Later),
    };
    Ok(Constant::Character(text))
}

/// INDEX, SCAN or VERIFY.
fn search(args: &Scalars, string: &Text, pattern: &Text) -> usize {
    let (string, pattern): (Vec<_>, Vec<_>) = (string.codes().collect(), pattern.codes().collect());
    let mut found = (0..=string.len()).filter(|&start| match args.r.intrinsic {
        I::Index => string[start..].starts_with(&pattern),
        other => string.get(start).is_some_and(|code| pattern.contains(code) == (other == I::Scan)),
    });
    (if args.flag(2) { found.next_back() } else { found.next() }).map_or(0, |start| start + 1)
}

pub fn transformational(args: &Scalars) -> Folded {
    Ok(match args.r.intrinsic {
        I::CompilerVersion => Constant::string(concat!("Oxfort ", env!("CARGO_PKG_VERSION")).as_bytes()),
        I::CompilerOptions => Constant::string(b""),
        I::FCString => {
            let string = args.text(0)?;
            let kept = if args.flag(1) { string.len() } else { string.len_trim() };
            Constant::Character(string.slice(0..kept).concat(&Text::from_bytes(&[0])))
        }
        I::Trim => Constant::Character(args.text(0)?.with_length(args.text(0)?.len_trim())),
        _ => {
            let (string, copies) = (args.text(0)?, usize::try_from(args.integer(1)?).unwrap_or(usize::MAX));
            known(string.len().checked_mul(copies).filter(|len| *len <= MAX_JOINED as usize))?;
            Constant::Character(Text::from_storage(string.kind(), &string.bytes().repeat(copies)))
        }
    })
}
