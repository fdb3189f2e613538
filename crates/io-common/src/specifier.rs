//! The specifiers of the I/O statements, as one table.

/// A statement that takes specifiers. PRINT is a WRITE.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Statement {
    Read,
    Write,
    Open,
    Close,
    Inquire,
    /// INQUIRE by output list.
    Iolength,
    Backspace,
    Endfile,
    Rewind,
    Flush,
    Wait,
}

impl Statement {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Read => "READ",
            Self::Write => "WRITE",
            Self::Open => "OPEN",
            Self::Close => "CLOSE",
            Self::Inquire | Self::Iolength => "INQUIRE",
            Self::Backspace => "BACKSPACE",
            Self::Endfile => "ENDFILE",
            Self::Rewind => "REWIND",
            Self::Flush => "FLUSH",
            Self::Wait => "WAIT",
        }
    }
}

/// What follows a specifier's `=`. Values and variables are scalar, and characters are of default kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Integer,
    Text,
    /// One of these words, in any letter case and with any trailing blanks.
    Word(&'static [&'static str]),
    IntegerVariable,
    LogicalVariable,
    TextVariable,
    Label,
    Format,
    Group,
}

const YES_NO: Operand = Operand::Word(&["YES", "NO"]);

macro_rules! specifiers {
    ($($variant:ident $name:literal { $($statements:pat => $operand:expr),+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Specifier {
            $($variant),+
        }

        impl Specifier {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The keyword, in upper case.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }

            /// What the specifier takes in `statement`, if it may appear there.
            pub fn operand(self, statement: Statement) -> Option<Operand> {
                use Operand::*;
                use Statement::*;
                match (self, statement) {
                    $($((Self::$variant, $statements) => Some($operand),)+)+
                    _ => None,
                }
            }
        }
    };
}

specifiers! {
    Access "ACCESS" { Open => Word(&["SEQUENTIAL", "DIRECT", "STREAM", "APPEND"]), Inquire => TextVariable }
    Action "ACTION" { Open => Word(&["READ", "WRITE", "READWRITE"]), Inquire => TextVariable }
    Advance "ADVANCE" { Read | Write => YES_NO }
    Asynchronous "ASYNCHRONOUS" { Open | Read | Write => YES_NO, Inquire => TextVariable }
    Blank "BLANK" { Open | Read => Word(&["NULL", "ZERO"]), Inquire => TextVariable }
    Convert "CONVERT" { Open => Word(&["NATIVE", "SWAP", "BIG_ENDIAN", "LITTLE_ENDIAN"]), Inquire => TextVariable }
    Decimal "DECIMAL" { Open | Read | Write => Word(&["POINT", "COMMA"]), Inquire => TextVariable }
    Delim "DELIM" { Open | Write => Word(&["APOSTROPHE", "QUOTE", "NONE"]), Inquire => TextVariable }
    Direct "DIRECT" { Inquire => TextVariable }
    Encoding "ENCODING" { Open => Word(&["DEFAULT", "UTF-8"]), Inquire => TextVariable }
    End "END" { Read | Wait => Label }
    Eor "EOR" { Read | Wait => Label }
    Err "ERR" { Read | Write | Open | Close | Inquire | Backspace | Endfile | Rewind | Flush | Wait => Label }
    Exist "EXIST" { Inquire => LogicalVariable }
    File "FILE" { Open | Inquire => Text }
    Fmt "FMT" { Read | Write => Format }
    Form "FORM" { Open => Word(&["FORMATTED", "UNFORMATTED"]), Inquire => TextVariable }
    Formatted "FORMATTED" { Inquire => TextVariable }
    Id "ID" { Read | Write => IntegerVariable, Inquire | Wait => Integer }
    Iolength "IOLENGTH" { Statement::Iolength => IntegerVariable }
    Iomsg "IOMSG" {
        Read | Write | Open | Close | Inquire | Backspace | Endfile | Rewind | Flush | Wait => TextVariable
    }
    Iostat "IOSTAT" {
        Read | Write | Open | Close | Inquire | Backspace | Endfile | Rewind | Flush | Wait => IntegerVariable
    }
    LeadingZero "LEADING_ZERO" {
        Open | Write => Word(&["PRINT", "SUPPRESS", "PROCESSOR_DEFINED"]), Inquire => TextVariable
    }
    Name "NAME" { Inquire => TextVariable }
    Named "NAMED" { Inquire => LogicalVariable }
    Newunit "NEWUNIT" { Open => IntegerVariable }
    Nextrec "NEXTREC" { Inquire => IntegerVariable }
    Nml "NML" { Read | Write => Group }
    Number "NUMBER" { Inquire => IntegerVariable }
    Opened "OPENED" { Inquire => LogicalVariable }
    Pad "PAD" { Open | Read => YES_NO, Inquire => TextVariable }
    Pending "PENDING" { Inquire => LogicalVariable }
    Pos "POS" { Read | Write => Integer, Inquire => IntegerVariable }
    Position "POSITION" { Open => Word(&["ASIS", "REWIND", "APPEND"]), Inquire => TextVariable }
    Readable "READ" { Inquire => TextVariable }
    Readwrite "READWRITE" { Inquire => TextVariable }
    Rec "REC" { Read | Write => Integer }
    Recl "RECL" { Open => Integer, Inquire => IntegerVariable }
    Round "ROUND" {
        Open | Read | Write => Word(&["UP", "DOWN", "ZERO", "NEAREST", "COMPATIBLE", "PROCESSOR_DEFINED"]),
        Inquire => TextVariable
    }
    Sequential "SEQUENTIAL" { Inquire => TextVariable }
    Sign "SIGN" { Open | Write => Word(&["PLUS", "SUPPRESS", "PROCESSOR_DEFINED"]), Inquire => TextVariable }
    Size "SIZE" { Read | Inquire => IntegerVariable }
    Status "STATUS" {
        Open => Word(&["OLD", "NEW", "SCRATCH", "REPLACE", "UNKNOWN"]), Close => Word(&["KEEP", "DELETE"])
    }
    Stream "STREAM" { Inquire => TextVariable }
    Unformatted "UNFORMATTED" { Inquire => TextVariable }
    Unit "UNIT" { Read | Write | Open | Close | Inquire | Backspace | Endfile | Rewind | Flush | Wait => Integer }
    Writable "WRITE" { Inquire => TextVariable }
}

impl Specifier {
    /// The specifier with this keyword, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|specifier| specifier.name().eq_ignore_ascii_case(name))
    }

    /// The word of the table that `value` spells.
    pub fn word(self, statement: Statement, value: &[u8]) -> Option<&'static str> {
        let Some(Operand::Word(words)) = self.operand(statement) else { return None };
        words.iter().copied().find(|word| word.as_bytes().eq_ignore_ascii_case(value.trim_ascii_end()))
    }
}
