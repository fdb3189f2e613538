//! The conditions that end an I/O statement early.

use std::io;

use oxfort_io_common::{IOSTAT_END, IOSTAT_EOR};

pub type Result<T = ()> = std::result::Result<T, Box<Condition>>;

#[derive(Debug)]
pub struct Condition {
    pub iostat: i32,
    pub message: String,
}

/// The IOSTAT values, which are gfortran's. An error of the operating system has its `errno` instead.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Code {
    End = IOSTAT_END,
    Eor = IOSTAT_EOR,
    FlushUnconnected = -5005,
    System = 5000,
    Conflict = 5001,
    BadOption = 5002,
    MissingOption = 5003,
    BadUnit = 5005,
    Format = 5006,
    BadAction = 5007,
    BadMarker = 5009,
    BadValue = 5010,
    Overflow = 5011,
    DirectOverflow = 5015,
    ShortRecord = 5016,
    Corrupt = 5017,
    InquireInternal = 5018,
    BadWaitId = 5019,
}

impl Code {
    #[cold]
    pub fn fail<T>(self, message: impl Into<String>) -> Result<T> {
        Err(Box::new(Condition { iostat: self as i32, message: message.into() }))
    }
}

pub fn end_of_file<T>() -> Result<T> {
    Code::End.fail("End of file")
}

pub fn end_of_record<T>() -> Result<T> {
    Code::Eor.fail("End of record")
}

impl From<io::Error> for Box<Condition> {
    #[cold]
    fn from(error: io::Error) -> Self {
        let text = error.to_string();
        let message = text.split(" (os error").next().unwrap_or_default().to_owned();
        Box::new(Condition { iostat: error.raw_os_error().unwrap_or(Code::System as i32), message })
    }
}
