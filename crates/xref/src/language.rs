//! The languages that are told apart.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use oxfort_source::lanes::packed;
use oxfort_syntax::SourceForm;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::words::folded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    FreeForm,
    FixedForm,
    C,
    Cxx,
    Cuda,
    #[default]
    Plain,
}

const FORTRAN_KEYWORDS: &str = "abstract allocatable allocate associate asynchronous backspace bind block call case \
    character class close common complex concurrent contains contiguous continue critical cycle data deallocate default \
    deferred dimension do double elemental else elseif elsewhere end enddo endfile endif entry enum enumerator \
    equivalence error exit extends external final flush forall format function generic go goto if implicit import \
    impure in include inout inquire integer intent interface intrinsic is logical module namelist non_intrinsic \
    non_overridable none nopass nullify only open operator optional out parameter pass pointer precision print private \
    procedure program protected public pure read real recursive result return rewind save select sequence stop submodule \
    subroutine target then to type use value volatile where while write";
const C_KEYWORDS: &str = "auto bool break case char const continue default do double else enum extern false float for \
    goto if inline int long register restrict return short signed sizeof static struct switch true typedef union \
    unsigned void volatile while";
const FURTHER_CXX_KEYWORDS: &str = "catch class constexpr delete namespace new nullptr operator private protected public \
    template this throw try typename using virtual";

impl From<SourceForm> for Language {
    fn from(form: SourceForm) -> Language {
        match form {
            SourceForm::Free => Language::FreeForm,
            SourceForm::Fixed => Language::FixedForm,
        }
    }
}

impl Language {
    /// By the file's extension.
    pub fn of(path: &Path) -> Language {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match extension.as_str() {
            "c" | "h" => Language::C,
            "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => Language::Cxx,
            "cu" | "cuh" => Language::Cuda,
            other => SourceForm::of_extension(other).map_or(Language::Plain, Language::from),
        }
    }

    /// What `type:` takes.
    pub const NAMES: [&str; 5] = ["fortran", "c", "cxx", "cuda", "plain"];

    pub fn name(self) -> &'static str {
        let [fortran, c, cxx, cuda, plain] = Language::NAMES;
        match self {
            Language::FreeForm | Language::FixedForm => fortran,
            Language::C => c,
            Language::Cxx => cxx,
            Language::Cuda => cuda,
            Language::Plain => plain,
        }
    }

    pub fn is_fortran(self) -> bool {
        matches!(self, Language::FreeForm | Language::FixedForm)
    }

    /// In lower case.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        let lists = match self {
            Language::FreeForm | Language::FixedForm => &[FORTRAN_KEYWORDS][..],
            Language::C | Language::Plain => &[C_KEYWORDS],
            Language::Cxx | Language::Cuda => &[C_KEYWORDS, FURTHER_CXX_KEYWORDS],
        };
        lists.iter().flat_map(|list| list.split(' '))
    }

    /// Whether the word at a place in a text is one.
    #[inline]
    pub fn is_keyword(self, text: &str, word: Range<usize>) -> bool {
        static SETS: [OnceLock<FxHashSet<u128>>; Language::Plain as usize + 1] = [const { OnceLock::new() }; _];
        let number = |text: &str, word: Range<usize>| {
            if self.is_fortran() { folded(text, word) } else { packed(&text.as_bytes()[word.start..], word.len()) }
        };
        let set =
            SETS[self as usize].get_or_init(|| self.keywords().filter_map(|it| number(it, 0..it.len())).collect());
        number(text, word).is_some_and(|number| set.contains(&number))
    }
}
