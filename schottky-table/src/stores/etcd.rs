//! The transaction is the runtime's, since plain streams use it too.

use super::{AsyncReadStore, AsyncWriteStore, Room, Writes};
use crate::{Error, ErrorKind, error::Result, space::Pair};
use schottky::{
    KeyRange,
    query::{Chunk, Direction},
    stores::etcd::{self, Transaction},
};

fn error(error: etcd::Error) -> Error {
    let kind = match error {
        etcd::Error::Conflict | etcd::Error::Compacted => ErrorKind::Conflict,
        etcd::Error::CommitUnknown(_) => ErrorKind::CommitUnknown,
        etcd::Error::TooLarge => ErrorKind::TooLarge,
        _ => ErrorKind::Store,
    };
    Error::store_as(kind, error)
}

impl AsyncReadStore for Transaction {
    // etcd limits only a request. With this, the keys of as many comparisons as it takes leave most of one for the writes.
    fn max_key_len(&self) -> usize {
        4096
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>> {
        Transaction::get(self, keys).await.map_err(error)
    }

    async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Pair>> {
        self.__read(range, direction, limit, true).await.map_err(error)
    }

    async fn read_untracked(&self, range: &KeyRange, limit: usize) -> Result<Chunk<Pair>> {
        self.__read(range, Direction::Forward, limit, false).await.map_err(error)
    }
}

impl AsyncWriteStore for Transaction {
    fn room(&self) -> Room {
        let [reads, writes, bytes] = self.__room();
        Room { reads, writes, bytes }
    }

    async fn commit(self, writes: Writes) -> Result<()> {
        Transaction::commit(self, writes).await.map_err(error)
    }
}
