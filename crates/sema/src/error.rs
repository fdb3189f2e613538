//! How analysis gives up on a statement or a declaration.

use oxfort_source::Diagnostic;

#[derive(Debug)]
pub enum Error {
    New(Box<Diagnostic>),
    /// It follows from an error that was reported before, so another message would be noise.
    Reported,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::New(Box::new(diagnostic))
    }
}

/// An error at a span, with a formatted message.
macro_rules! error {
    ($span:expr, $($message:tt)+) => {
        oxfort_source::Diagnostic::error($span, format!($($message)+))
    };
}

/// Returns an error.
macro_rules! fail {
    ($span:expr, $($message:tt)+) => {
        return std::result::Result::Err(error!($span, $($message)+).into())
    };
}

/// Returns an error unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $span:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            fail!($span, $($message)+);
        }
    }};
}
