//! Format specifications (F2023 13.3).

mod parse;

pub use parse::parse;

/// A format's items in order, with groups marked by [`Edit::Open`] and [`Edit::Close`]. The outermost parentheses
/// are left out.
#[derive(Debug, PartialEq)]
pub struct Format {
    pub items: Vec<Item>,
    /// The item that control reverts to at the end.
    pub reversion: usize,
    /// The offset just after the final parenthesis. What follows it has no effect.
    pub end: usize,
}

/// The repeat count of a group that follows `*`.
pub const UNLIMITED: u32 = u32::MAX;

#[derive(Debug, PartialEq)]
pub struct Item {
    pub edit: Edit,
    pub repeat: u32,
    /// Where the item starts in the format's text.
    pub offset: usize,
}

#[derive(Debug, PartialEq)]
pub enum Edit {
    Data(Data),
    Literal(Box<[u8]>),
    Open,
    Close,
    Slash,
    Colon,
    /// `$`, which suppresses the end of the record.
    Dollar,
    Tab(u32),
    TabLeft(u32),
    /// TR and X.
    TabRight(u32),
    Scale(i32),
    Sign(Sign),
    BlankZero(bool),
    DecimalComma(bool),
    Round(Round),
    LeadingZero(LeadingZero),
}

/// A data edit descriptor. A width of 0 asks for the least that fits.
#[derive(Debug, PartialEq)]
pub enum Data {
    /// I, B, O and Z.
    Integer {
        radix: u32,
        width: u32,
        digits: Option<u32>,
    },
    Real(RealEdit),
    General {
        width: u32,
        digits: Option<u32>,
        exponent: Option<u32>,
    },
    Logical {
        width: u32,
    },
    Character {
        width: Option<u32>,
    },
    /// AT.
    Trimmed,
    Derived {
        iotype: Box<[u8]>,
        values: Box<[i32]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RealEdit {
    pub form: RealForm,
    pub width: u32,
    pub digits: u32,
    pub exponent: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealForm {
    F,
    E,
    D,
    En,
    Es,
    Ex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Suppress,
    #[default]
    ProcessorDefined,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Round {
    Up,
    Down,
    Zero,
    Nearest,
    Compatible,
    #[default]
    ProcessorDefined,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LeadingZero {
    Print,
    Suppress,
    #[default]
    ProcessorDefined,
}

/// Why a text is not a format, and where.
#[derive(Debug, PartialEq)]
pub struct Error {
    pub message: String,
    pub offset: usize,
}
