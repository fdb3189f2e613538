//! The byte order of an unformatted file.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::io::error::{Code, Result};

const VARIABLE: &str = "GFORTRAN_CONVERT_UNIT";

static SWAPS_BY_DEFAULT: AtomicBool = AtomicBool::new(false);

/// Called by `main` under `-fconvert=big-endian` or `-fconvert=swap`.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_io_swap_by_default() {
    SWAPS_BY_DEFAULT.store(true, Ordering::Relaxed);
}

fn is_swapping(mode: &str) -> Option<bool> {
    match mode.trim().to_ascii_uppercase().as_str() {
        "SWAP" | "BIG_ENDIAN" => Some(true),
        "NATIVE" | "LITTLE_ENDIAN" => Some(false),
        _ => None,
    }
}

/// What a text such as `big_endian;native:10-20,25` says of a unit. The outer `None` is for a malformed text.
fn setting_for(text: &str, unit: i32) -> Option<Option<bool>> {
    let mut setting = None;
    for entry in text.split(';').filter(|entry| !entry.trim().is_empty()) {
        let (swaps, units) = match (entry.split_once(':'), is_swapping(entry)) {
            (Some((mode, units)), _) => (is_swapping(mode)?, units),
            (None, Some(swaps)) => {
                setting.get_or_insert(swaps);
                continue;
            }
            (None, None) => (true, entry),
        };
        for range in units.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            if (first.trim().parse().ok()?..=last.trim().parse().ok()?).contains(&unit) {
                setting = Some(swaps);
            }
        }
    }
    Some(setting)
}

/// Whether a unit's bytes are swapped. As in gfortran, the environment overrides CONVERT=, and that the flag.
pub fn swaps(unit: i32, convert: Option<&str>) -> Result<bool> {
    let Some(setting) = setting_for(&std::env::var(VARIABLE).unwrap_or_default(), unit) else {
        return Code::BadOption.fail(format!("Bad value of {VARIABLE}"));
    };
    Ok(setting.or(convert.and_then(is_swapping)).unwrap_or(SWAPS_BY_DEFAULT.load(Ordering::Relaxed)))
}

#[cfg(test)]
mod tests {
    use super::setting_for;

    #[test]
    fn exceptions_override_the_mode() {
        let text = "big_endian;native:10-20,25";
        assert_eq!([9, 15, 25].map(|unit| setting_for(text, unit)), [true, false, false].map(|it| Some(Some(it))));
        assert_eq!([7, 8].map(|unit| setting_for("7", unit)), [Some(Some(true)), Some(None)]);
        assert_eq!(setting_for("middle_endian", 1), None);
    }
}
