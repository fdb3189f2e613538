//! The codes by which compiled code tells the library what a directive does with its data.

/// The queue of a directive with no `async` clause: `acc_async_sync`.
pub const ASYNC_SYNC: i32 = -2;

#[repr(i64)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Compute,
    Structured,
    Dynamic,
    Finalize,
    Lookup,
    LookupIfPresent,
}

#[repr(i64)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clause {
    /// The item does not exist.
    Nothing,
    Copy,
    CopyIn,
    CopyOut,
    CopyOutZero,
    /// Also `delete`.
    Create,
    CreateZero,
    NoCreate,
    Present,
    /// Also `detach`.
    Attach,
    UpdateSelf,
    UpdateDevice,
    UseDevice,
    Implicit,
    ImplicitIn,
    ImplicitPresent,
    Snapshot,
    Link,
}

impl Clause {
    pub fn creates(self) -> bool {
        use Clause::*;
        matches!(self, Copy | CopyIn | CopyOut | CopyOutZero | Create | CreateZero | Implicit | ImplicitIn)
    }

    /// Whether it holds a reference to the data.
    pub fn counts(self) -> bool {
        self.creates() || matches!(self, Clause::NoCreate | Clause::Present | Clause::ImplicitPresent)
    }

    /// Whether a mapping of any part of the data will do.
    pub fn takes_part(self) -> bool {
        self.is_implied() || matches!(self, Clause::NoCreate | Clause::Attach)
    }

    pub fn is_implied(self) -> bool {
        matches!(self, Clause::Implicit | Clause::ImplicitIn | Clause::ImplicitPresent)
    }
}

/// What an object says of the cores' memory. A later variant overrules an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(i32)]
pub enum Memory {
    Either,
    /// Its source counts on the device's data being a copy.
    CountsOnCopies,
    /// Its regions can only work on the host's data.
    Shared,
    /// The user asked for copies.
    Separate,
}
