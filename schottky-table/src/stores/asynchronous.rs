//! The traits of the stores of `AsyncTables`.

use super::Room;
use crate::{Error, space::Pair};
use schottky::{
    KeyRange,
    query::{Chunk, Direction},
};
use std::collections::BTreeMap;

/// A transaction's writes: each key's new value, or `None` to delete it.
pub type Writes = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

/// A transaction or a snapshot of an async store. [The module](super) says what it must guarantee.
///
/// [`AsyncTables`](crate::AsyncTables) keeps a transaction's writes until it commits, so reads here see only what was
/// stored when the transaction began. Each future must be safe to drop. No key or range is empty, and no key or bound is too
/// long. Wrap errors in [`Error::store`], or in [`Error::store_as`] if a new transaction could succeed.
pub trait AsyncReadStore: Send + Sync {
    /// The length of the longest key.
    fn max_key_len(&self) -> usize;

    /// The value of each key, in as few round trips as can be.
    fn get(&self, keys: &[&[u8]]) -> impl Future<Output = Result<Vec<Option<Vec<u8>>>, Error>> + Send;

    /// At most `limit` pairs from the near end of `range`. It may give fewer and say `more`, but not none.
    fn read(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
    ) -> impl Future<Output = Result<Chunk<Pair>, Error>> + Send;

    /// Reads forward as [`read`](Self::read) does, where a change to the range need not stop the commit. A store with a limit
    /// on reads overrides it.
    fn read_untracked(
        &self,
        range: &KeyRange,
        limit: usize,
    ) -> impl Future<Output = Result<Chunk<Pair>, Error>> + Send {
        self.read(range, Direction::Forward, limit)
    }
}

/// A transaction of an async store that can commit.
pub trait AsyncWriteStore: AsyncReadStore {
    /// The reads that the transaction has left, and all that it can write after the reads so far. If it has read too much to
    /// commit, it can write nothing.
    fn room(&self) -> Room {
        Room::UNLIMITED
    }

    /// Makes all of `writes` durable, or none. There is at least one.
    ///
    /// It fails with [`Conflict`](crate::ErrorKind::Conflict) if something that was read has changed, and with
    /// [`CommitUnknown`](crate::ErrorKind::CommitUnknown) whenever the writes may have taken effect.
    fn commit(self, writes: Writes) -> impl Future<Output = Result<(), Error>> + Send;
}
