//! The bytes of a module file: a line of text with the version, a checksum, and then [`Contents`] in postcard's form.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

const MAGIC: &[u8] = b"Oxfort module file, ";

/// The fingerprint is of the sources that define the typed tree, so any change to what is stored changes it.
const VERSION: &str = concat!("version ", env!("CARGO_PKG_VERSION"), " (", env!("OXFORT_TREE_FINGERPRINT"), ")\n");

/// A module and every entity that it leads to. Within them, an id is a position in `records`.
#[derive(Serialize, Deserialize)]
pub struct Contents<'a> {
    /// Without its public names, which stand apart so that a reader can pick among them.
    pub module: &'a [u8],
    #[serde(borrow)]
    pub public: Vec<(&'a str, u32)>,
    #[serde(borrow)]
    pub records: Vec<Record<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct Record<'a> {
    pub sort: Sort,
    /// What tells that another file holds the same entity; empty for one that is only a part of another.
    pub key: &'a str,
    pub digest: u32,
    #[serde(serialize_with = "at_once")]
    pub bytes: &'a [u8],
}

fn at_once<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Sort {
    Symbol,
    Derived,
    Interface,
    Block,
    Scope,
}

#[derive(Debug)]
pub enum Fault {
    Foreign,
    OtherVersion,
    OtherGfortran,
    Damaged,
    /// It disagrees with another file about the entity of this key.
    Stale(String),
}

impl<Pop, Finish> From<postcard::DeserializerError<Pop, Finish>> for Fault {
    fn from(_: postcard::DeserializerError<Pop, Finish>) -> Fault {
        Fault::Damaged
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self {
            Fault::Foreign => "was written by another compiler",
            Fault::OtherVersion => "was written by another version of Oxfort",
            Fault::OtherGfortran => "was written by a version of gfortran that Oxfort cannot read",
            Fault::Damaged => "is damaged",
            Fault::Stale(key) => {
                let (module, name) = crate::identity::describe(key);
                return write!(
                    f,
                    "and another module in use hold different versions of `{name}`; rebuild what uses module `{module}`"
                );
            }
        };
        write!(f, "{what}; rebuild it from its source")
    }
}

/// The checksum that a file states, unless another compiler or version wrote it.
pub fn checksum(path: &Path) -> io::Result<Option<u32>> {
    let mut start = [0; MAGIC.len() + VERSION.len() + size_of::<u32>()];
    let is_whole = std::fs::File::open(path)?.read_exact(&mut start).is_ok();
    Ok(header(&start).ok().filter(|_| is_whole).map(|(checksum, _)| checksum))
}

/// The checksum, and what it is of.
fn header<'b>(bytes: &'b [u8]) -> Result<(u32, &'b [u8]), Fault> {
    // A file that was cut short is not another's.
    let after = |bytes: &'b [u8], start: &[u8], fault| {
        bytes.strip_prefix(start).ok_or(if start.starts_with(bytes) { Fault::Damaged } else { fault })
    };
    let rest = after(after(bytes, MAGIC, Fault::Foreign)?, VERSION.as_bytes(), Fault::OtherVersion)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
    Ok((u32::from_le_bytes(*checksum), body))
}

impl<'a> Contents<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_vec(self).expect("bytes and strings can be serialised");
        [MAGIC, VERSION.as_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Fault> {
        let (checksum, body) = header(bytes)?;
        if checksum == crc32fast::hash(body) { Ok(postcard::from_bytes(body)?) } else { Err(Fault::Damaged) }
    }
}
