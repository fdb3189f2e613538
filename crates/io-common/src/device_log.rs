//! The log through which device code has the host do its output and end the program.
//!
//! It starts with the number of bytes that threads have claimed after that word, which may exceed its size. A record is
//! [`HEADER_WORDS`] words, and then some bytes that are padded to a whole word. The header holds the length of those
//! bytes, the thread, the [`Request`], which is written last, and four numbers.

/// The device's pointer to the log.
pub const SYMBOL: &str = "oxf_gpu_log.device";
pub const BYTES: usize = 8 << 20;
pub const HEADER_WORDS: usize = 7;

/// Each has the arguments of a run-time function: its numbers, and then the bytes that its address leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// The flags and the line; the file's name.
    BeginWrite = 1,
    Unit,
    Format,
    Advance,
    /// The category, the kind, the size and the count; the items.
    Items,
    EndWrite,
    /// Whether it is ERROR STOP, whether it is quiet, and whether it has a text; the text.
    StopText,
    /// Whether it is ERROR STOP, whether it is quiet, and the code.
    StopCode,
    /// The line of the error that follows; the file's name.
    Place,
    /// Three values; the message.
    Error,
}

impl Request {
    pub fn from_code(code: u64) -> Option<Request> {
        use Request::*;
        let all = [BeginWrite, Unit, Format, Advance, Items, EndWrite, StopText, StopCode, Place, Error];
        all.into_iter().find(|&request| request as u64 == code)
    }
}
