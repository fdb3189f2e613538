//! Says what kind of statement a text is, before it is parsed.

use super::cursor::Cursor;
use crate::ast::{Ident, ImageKind, IoKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// To a variable or a pointer.
    Assignment,
    Action(Action),
    Opens(Construct),
    /// ELSE, CASE and the like.
    Divides(Construct),
    Ends(Construct),
    Specification(Specification),
    Format,
    Entry,
    Program,
    Module,
    Submodule,
    BlockData,
    /// FUNCTION, SUBROUTINE, or a word that comes only before those.
    Subprogram,
    Contains,
    /// The END of a program unit or subprogram.
    EndUnit,
    /// A statement that belongs in a type definition or an enumeration.
    Member,
    Acc,
    Gcc,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Allocate,
    Assign,
    Call,
    Continue,
    Cycle,
    Deallocate,
    ErrorStop,
    Exit,
    Goto,
    Image(ImageKind),
    Io(IoKind),
    Nullify,
    Pause,
    Return,
    Stop,
}

/// What has an END statement of its own. IF, WHERE and FORALL statements count as opening one, until they are parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Construct {
    Associate,
    Block,
    ChangeTeam,
    Critical,
    Do,
    Forall,
    If,
    Select,
    Where,
    Enum,
    Interface,
    Type,
}

impl Construct {
    /// The word after END.
    pub fn word(self) -> &'static str {
        match self {
            Construct::Associate => "associate",
            Construct::Block => "block",
            Construct::ChangeTeam => "team",
            Construct::Critical => "critical",
            Construct::Do => "do",
            Construct::Forall => "forall",
            Construct::If => "if",
            Construct::Select => "select",
            Construct::Where => "where",
            Construct::Enum => "enum",
            Construct::Interface => "interface",
            Construct::Type => "type",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Specification {
    Access,
    Attribute,
    Common,
    Data,
    Declaration,
    Enum,
    Equivalence,
    Generic,
    Implicit,
    Import,
    Interface,
    Namelist,
    Parameter,
    Procedure,
    TypeDefinition,
    Use,
}

/// The keywords that begin with `letter`, as patterns for [`Cursor::keyword`]. The first that matches decides.
#[rustfmt::skip]
fn keywords(letter: u8) -> &'static [(&'static str, Kind)] {
    use self::{Action as A, Construct as C, ImageKind as Im, Specification as S};
    use Kind::{Action as Act, Divides, EndUnit, Ends, Member, Opens, Specification as Spec, Subprogram};
    const ATTRIBUTE: Kind = Spec(S::Attribute);
    const TYPE: Kind = Spec(S::Declaration);
    match letter {
        b'a' => &[
            ("allocate(", Act(A::Allocate)), ("allocatable", ATTRIBUTE), ("associate(", Opens(C::Associate)),
            ("assign#", Act(A::Assign)), ("asynchronous", ATTRIBUTE), ("abstract interface", Spec(S::Interface)),
        ],
        b'b' => &[
            ("backspace#", Act(A::Io(IoKind::Backspace))), ("bind(", ATTRIBUTE), ("block data", Kind::BlockData),
            ("block", Opens(C::Block)), ("byte", TYPE),
        ],
        b'c' => &[
            ("call", Act(A::Call)), ("case", Divides(C::Select)), ("case default", Divides(C::Select)),
            ("character", TYPE), ("continue", Act(A::Continue)), ("contains", Kind::Contains),
            ("class(", TYPE), ("classof(", TYPE), ("class is(", Divides(C::Select)),
            ("class default", Divides(C::Select)), ("close", Act(A::Io(IoKind::Close))), ("common", Spec(S::Common)),
            ("complex", TYPE), ("contiguous", ATTRIBUTE), ("codimension", ATTRIBUTE), ("cycle", Act(A::Cycle)),
            ("critical", Opens(C::Critical)), ("change team(", Opens(C::ChangeTeam)),
        ],
        b'd' => &[
            ("double precision", TYPE), ("double complex", TYPE), ("do#", Opens(C::Do)), ("do while(", Opens(C::Do)),
            ("do concurrent(", Opens(C::Do)), ("data", Spec(S::Data)), ("deallocate", Act(A::Deallocate)),
            ("dimension", ATTRIBUTE),
        ],
        b'e' => &[
            ("end do", Ends(C::Do)), ("end if", Ends(C::If)), ("else if(", Divides(C::If)),
            ("else where", Divides(C::Where)), ("else", Divides(C::If)), ("end subroutine", EndUnit),
            ("end function", EndUnit), ("end select", Ends(C::Select)), ("end type", Ends(C::Type)),
            ("end interface", Ends(C::Interface)), ("end associate", Ends(C::Associate)), ("end block data", EndUnit),
            ("end block", Ends(C::Block)), ("end where", Ends(C::Where)), ("end forall", Ends(C::Forall)),
            ("end enumeration type", Ends(C::Enum)), ("end enum", Ends(C::Enum)), ("end critical", Ends(C::Critical)),
            ("end team", Ends(C::ChangeTeam)), ("end file#", Act(A::Io(IoKind::Endfile))), ("end module", EndUnit),
            ("end program", EndUnit), ("end submodule", EndUnit), ("end procedure", EndUnit), ("end", EndUnit),
            ("exit", Act(A::Exit)), ("error stop#", Act(A::ErrorStop)), ("external", ATTRIBUTE),
            ("elemental", Subprogram), ("entry", Kind::Entry), ("equivalence", Spec(S::Equivalence)),
            ("enumerator", Member), ("enumeration type", Spec(S::Enum)), ("enum", Spec(S::Enum)),
            ("event post(", Act(A::Image(Im::EventPost))), ("event wait(", Act(A::Image(Im::EventWait))),
        ],
        b'f' => &[
            ("format(", Kind::Format), ("function", Subprogram), ("forall(", Opens(C::Forall)), ("final", Member),
            ("flush#", Act(A::Io(IoKind::Flush))), ("form team(", Act(A::Image(Im::FormTeam))),
            ("fail image", Act(A::Image(Im::FailImage))),
        ],
        b'g' => &[("go to#", Act(A::Goto)), ("generic", Spec(S::Generic))],
        b'i' => &[
            ("if(", Opens(C::If)), ("integer", TYPE), ("implicit", Spec(S::Implicit)), ("interface", Spec(S::Interface)),
            ("intent", ATTRIBUTE), ("intrinsic", ATTRIBUTE), ("import", Spec(S::Import)), ("impure", Subprogram),
            ("inquire", Act(A::Io(IoKind::Inquire))),
        ],
        b'l' => &[("logical", TYPE), ("lock(", Act(A::Image(Im::Lock)))],
        b'm' => &[("module", Kind::Module)],
        b'n' => &[
            ("nullify", Act(A::Nullify)), ("namelist", Spec(S::Namelist)), ("non_recursive", Subprogram),
            ("notify wait(", Act(A::Image(Im::NotifyWait))),
        ],
        b'o' => &[("open", Act(A::Io(IoKind::Open))), ("optional", ATTRIBUTE)],
        b'p' => &[
            ("print#", Act(A::Io(IoKind::Print))), ("parameter", Spec(S::Parameter)), ("procedure", Spec(S::Procedure)),
            ("private", Spec(S::Access)), ("public", Spec(S::Access)), ("pointer", ATTRIBUTE), ("protected", ATTRIBUTE),
            ("program", Kind::Program), ("pure", Subprogram), ("pause#", Act(A::Pause)),
        ],
        b'r' => &[
            ("real", TYPE), ("read#", Act(A::Io(IoKind::Read))), ("return#", Act(A::Return)),
            ("rewind#", Act(A::Io(IoKind::Rewind))), ("recursive", Subprogram), ("rank(", Divides(C::Select)),
            ("rank default", Divides(C::Select)),
        ],
        b's' => &[
            ("subroutine", Subprogram), ("stop#", Act(A::Stop)), ("select case", Opens(C::Select)),
            ("select type", Opens(C::Select)), ("select rank", Opens(C::Select)), ("save", ATTRIBUTE),
            ("sequence", Member), ("submodule(", Kind::Submodule), ("simple", Subprogram),
            ("sync all", Act(A::Image(Im::SyncAll))), ("sync images(", Act(A::Image(Im::SyncImages))),
            ("sync memory", Act(A::Image(Im::SyncMemory))), ("sync team(", Act(A::Image(Im::SyncTeam))),
        ],
        b't' => &[
            ("type(", TYPE), ("typeof(", TYPE), ("type is(", Divides(C::Select)), ("type", Spec(S::TypeDefinition)),
            ("target", ATTRIBUTE),
        ],
        b'u' => &[("use", Spec(S::Use)), ("unlock(", Act(A::Image(Im::Unlock)))],
        b'v' => &[("value", ATTRIBUTE), ("volatile", ATTRIBUTE)],
        b'w' => &[
            ("write", Act(A::Io(IoKind::Write))), ("where(", Opens(C::Where)), ("wait(", Act(A::Io(IoKind::Wait))),
        ],
        _ => &[],
    }
}

/// A statement whose kind is known.
#[derive(Clone, Copy)]
pub(super) struct Classified<'a> {
    pub kind: Kind,
    /// The construct name before it.
    pub name: Option<Ident>,
    /// At the keyword.
    pub start: Cursor<'a>,
    /// After the keyword.
    pub rest: Cursor<'a>,
}

pub(super) fn classify(mut cursor: Cursor) -> Classified {
    if is_assignment(cursor) {
        return Classified { kind: Kind::Assignment, name: None, start: cursor, rest: cursor };
    }
    let name = cursor.name_before(":");
    let start = cursor;
    let kind = cursor.one_of(keywords(start.peek())).unwrap_or(Kind::Unknown);
    Classified { kind, name, start, rest: cursor }
}

impl<'a> Classified<'a> {
    /// Settles what only the innermost open construct can: a construct's name may begin like a keyword's last word,
    /// as in `end block data` and, in fixed form, `else wherever`. Gives the statement if that changes it.
    #[inline]
    pub fn within(&self, innermost: Construct) -> Option<Classified<'a>> {
        let (keyword, kind) = match (self.kind, innermost) {
            (Kind::EndUnit, Construct::Block) => ("end block", Kind::Ends(innermost)),
            (Kind::Divides(Construct::Where), Construct::If) => ("else", Kind::Divides(innermost)),
            _ => return None,
        };
        let mut rest = self.start;
        let has_name = rest.keyword(keyword) && rest.ahead(|c| c.skip_name() && c.at_end());
        has_name.then_some(Classified { kind, rest, ..*self })
    }
}

/// The keywords that a misspelt word may have been meant as.
pub(super) fn keywords_like(word: &str) -> impl Iterator<Item = &'static str> {
    let table = keywords(word.bytes().next().unwrap_or(0));
    table.iter().map(|(pattern, _)| pattern.trim_end_matches(['(', '#']))
}

/// Whether the statement is a designator, `=` or `=>`, and (unlike `do10i=1,5`) one thing more. Only one that
/// begins like a keyword can be anything else.
fn is_assignment(start: Cursor) -> bool {
    let mut c = start;
    if !c.skip_name() {
        return false;
    }
    loop {
        let moved = match c.peek() {
            b'(' | b'[' => c.skip_item(),
            b'%' => c.eat("%") && c.skip_name(),
            b'=' => break,
            _ => false,
        };
        if !moved {
            return false;
        }
    }
    let may_be_other = c.is_fixed_form() && start.ahead(|c| c.one_of(keywords(c.peek())).is_some());
    while may_be_other && !c.at(",") && c.skip_item() {}
    !c.at(",")
}
