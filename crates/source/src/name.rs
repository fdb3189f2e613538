//! Identifiers. Each spelling is kept once, for as long as the process runs, so a name is only a pointer.

use std::borrow::Borrow;
use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use crate::lanes::{Lanes, packed};

/// An identifier, in lower case. It dereferences to `str`.
#[derive(Clone, Copy)]
pub struct Name(&'static Spelling);

struct Spelling {
    text: SmolStr,
    /// Of the text. That of the address would give hash tables another order in each run.
    hash: u64,
}

static EMPTY: Spelling = Spelling { text: SmolStr::new_static(""), hash: 0 };
static ALL: Mutex<HashSet<ByText, FxBuildHasher>> = Mutex::new(HashSet::with_hasher(FxBuildHasher));

const RECENT_SLOTS: usize = 2048;

thread_local! {
    /// Names that were made lately, which need no lock. The key of a short one is its bytes and its length.
    static RECENT: [Cell<([u64; 2], Option<Name>)>; RECENT_SLOTS] = const { [const { Cell::new(([0; 2], None)) }; _] };
}

#[cold]
fn intern(bytes: &[u8]) -> Name {
    let (text, mut all) = (&*String::from_utf8_lossy(bytes), ALL.lock().unwrap_or_else(PoisonError::into_inner));
    all.get(text).map(|known| known.0).or(text.is_empty().then(Name::default)).unwrap_or_else(|| {
        let name = Name(Box::leak(Box::new(Spelling { text: text.into(), hash: FxBuildHasher.hash_one(text) })));
        all.insert(ByText(name));
        name
    })
}

/// The name that was last made with this key, or else that of `bytes`.
#[inline]
fn recent(key: [u64; 2], bytes: &[u8]) -> Name {
    let slot = FxBuildHasher.hash_one((key[0], key[1])) as usize % RECENT_SLOTS;
    RECENT.with(|recent| match recent[slot].get() {
        (known, Some(name)) if known == key => name,
        _ => {
            let name = intern(bytes);
            recent[slot].set((key, Some(name)));
            name
        }
    })
}

#[inline(never)]
fn long(bytes: &[u8]) -> Name {
    let likely = recent([FxBuildHasher.hash_one(bytes), u64::MAX], bytes);
    if likely.as_bytes() == bytes { likely } else { intern(bytes) }
}

impl Name {
    pub fn new(text: impl AsRef<str>) -> Name {
        Name::starting(text.as_ref().as_bytes(), text.as_ref().len())
    }

    /// The first `length` bytes of a text. It is fastest where the text goes on after them.
    pub fn starting(text: &[u8], length: usize) -> Name {
        let bytes = &text[..length];
        match packed(text, length).filter(|_| length < Lanes::COUNT) {
            Some(all) => recent([all as u64, (all >> u64::BITS) as u64 | (length as u64).swap_bytes()], bytes),
            None => long(bytes),
        }
    }

    #[inline]
    pub fn as_str(&self) -> &'static str {
        &self.0.text
    }
}

/// A name in the table of all.
struct ByText(Name);

impl Borrow<str> for ByText {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Hash for ByText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_str().hash(state);
    }
}

impl PartialEq for ByText {
    fn eq(&self, other: &ByText) -> bool {
        self.0 == other.0
    }
}

impl Eq for ByText {}

impl Default for Name {
    fn default() -> Name {
        Name(&EMPTY)
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialEq<Name> for &str {
    #[inline]
    fn eq(&self, other: &Name) -> bool {
        other == self
    }
}

/// In alphabetical order.
impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Name {
        Name::new(text)
    }
}

impl From<Name> for SmolStr {
    #[inline]
    fn from(name: Name) -> SmolStr {
        name.0.text.clone()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(to)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(to)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Name, D::Error> {
        SmolStr::deserialize(from).map(Name::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_equal_if_their_spellings_are_however_they_were_made() {
        let spellings = Vec::from_iter((0..4000).map(|number| format!("{}{number}", "x".repeat(number % 20))));
        let cut = |spelling: &String| Name::starting(format!("{spelling}+1").as_bytes(), spelling.len());
        let elsewhere = std::thread::scope(|it| it.spawn(|| Vec::from_iter(spellings.iter().map(cut))).join().unwrap());
        for (spelling, other) in spellings.iter().zip(&elsewhere).rev() {
            assert_eq!([cut(spelling), cut(spelling), *other], [Name::new(spelling); 3]);
            assert_eq!(other.as_str(), spelling);
        }
        assert_eq!(HashSet::<Name>::from_iter(elsewhere).len(), spellings.len());
        assert_eq!([Name::new(""), Name::starting(b"x", 0)], [Name::default(); 2]);
    }
}
