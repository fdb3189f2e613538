//! The macros that are defined before a file's first line.

use oxfort_syntax::MacroOption;

use crate::settings::Settings;

/// The version of GNU Fortran whose dialect and ABI Oxfort has. Build tools and programs test for it.
pub const GNU_VERSION: &str = "12.2.0";

const FIXED: [&str; 24] = [
    "__OXFORT__",
    "__GFORTRAN__",
    "_LANGUAGE_FORTRAN",
    "__GNUC__=12",
    "__GNUC_MINOR__=2",
    "__GNUC_PATCHLEVEL__=0",
    "__GFC_INT_16__",
    "__GFC_REAL_10__",
    "__GFC_REAL_16__",
    "__linux__",
    "__unix__",
    "__x86_64__",
    "__LP64__",
    "_LP64",
    "__CHAR_BIT__=8",
    "__SIZEOF_INT__=4",
    "__SIZEOF_LONG__=8",
    "__SIZEOF_POINTER__=8",
    "__SIZEOF_SIZE_T__=8",
    "__SIZEOF_LONG_DOUBLE__=16",
    "__ORDER_LITTLE_ENDIAN__=1234",
    "__ORDER_BIG_ENDIAN__=4321",
    "__BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__",
    "__FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__",
];

/// The date of OpenACC 3.4.
pub const OPENACC: &str = "_OPENACC=202506";

pub fn macros(settings: &Settings) -> Vec<MacroOption> {
    let conditional = [
        (OPENACC, settings.acc_target().is_some()),
        ("__OPTIMIZE__", settings.level > 0),
        ("__FAST_MATH__", settings.fast_math()),
    ];
    let plain = FIXED.into_iter().chain(conditional.into_iter().filter_map(|(text, holds)| holds.then_some(text)));
    let version = format!("__VERSION__=\"{GNU_VERSION} (Oxfort {})\"", env!("CARGO_PKG_VERSION"));
    plain.map(str::to_owned).chain([version]).chain(date_and_time()).map(MacroOption::Define).collect()
}

/// Reproducible builds set the time in `SOURCE_DATE_EPOCH`.
fn date_and_time() -> [String; 2] {
    let fixed: Option<libc::time_t> = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|seconds| seconds.parse().ok());
    let convert = if fixed.is_some() { libc::gmtime_r } else { libc::localtime_r };
    [c"__DATE__=\"%b %e %Y\"", c"__TIME__=\"%T\""].map(|format| {
        let mut text = [0_u8; 64];
        // SAFETY: zeros are a valid `tm`, every pointer is to a live local, and `strftime` is told the buffer's size.
        let length = unsafe {
            let mut time: libc::tm = std::mem::zeroed();
            convert(&fixed.unwrap_or_else(|| libc::time(std::ptr::null_mut())), &mut time);
            libc::strftime(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), &time)
        };
        String::from_utf8_lossy(&text[..length]).into_owned()
    })
}
