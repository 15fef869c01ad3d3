//! Keys in an etcd cluster, under a prefix of yours.
//!
//! A [`Transaction`] reads at one revision, and commits only if what it read is unchanged. A query streams from one, and
//! `schottky-table` keeps tables in one.
//!
//! ```no_run
//! use futures_util::TryStreamExt;
//! use schottky::{OrderedKey, Query, query::Direction, stores::etcd::Etcd};
//!
//! #[derive(OrderedKey)]
//! struct Post { thread: u32, time: u64 }
//!
//! # async fn example(urls: &[String]) -> Result<(), Box<dyn std::error::Error>> {
//! let etcd = Etcd::new(&etcd_client::Client::connect(urls, None).await?, "forum/");
//! etcd.begin().commit([(Post { thread: 1, time: 5 }.to_vec(), Some(b"hello".to_vec()))].into()).await?;
//!
//! let query = Query::<Post>::columns().thread.is(1);
//! let posts: Vec<(Vec<u8>, Vec<u8>)> = query.stream(&etcd.begin(), Direction::Backward).try_collect().await?;
//! # Ok(()) }
//! ```

mod client;
mod commit;
mod narrow;
mod read;

use crate::{
    KeyRange,
    query::{AsyncStore, Chunk, Direction, ScanError},
};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use commit::Reads;
use core::fmt;
use etcd_client::{Client, KvClient};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The default of the server's `--max-txn-ops`: the most comparisons in a transaction, and the most operations.
const MAX_OPERATIONS: usize = 128;

/// The default of its `--max-request-bytes`, less room for what it wraps a request in.
const MAX_REQUEST_BYTES: usize = (3 << 19) - 4096;

/// More than an operation or a comparison takes besides its keys and its value.
const OPERATION_BYTES: usize = 32;

/// The keys under one prefix of a cluster. It is cheap to clone.
#[derive(Clone)]
pub struct Etcd {
    client: KvClient,
    prefix: Arc<[u8]>,
}

impl Etcd {
    /// The keys that start with `prefix`, which should not be the start of another program's: end it with `/`.
    #[must_use]
    pub fn new(client: &Client, prefix: impl AsRef<[u8]>) -> Self {
        // A reply's size is bounded by how many rows are asked for. The default of 4 MiB would refuse three large ones.
        Self { client: client.kv_client().max_decoding_message_size(usize::MAX), prefix: prefix.as_ref().into() }
    }

    /// A transaction. It sends nothing until its first read, which sets its revision.
    pub fn begin(&self) -> Transaction {
        Transaction { etcd: self.clone(), revision: tokio::sync::Mutex::default(), reads: Mutex::default() }
    }

    fn key(&self, key: &[u8]) -> Vec<u8> {
        [&self.prefix, key].concat()
    }

    /// A range without an end stops where the prefix does.
    fn range(&self, range: &KeyRange) -> KeyRange {
        range.__under(&self.prefix)
    }
}

/// Reads at one revision, and then perhaps one commit.
///
/// A read is tried again, on any member, for as long as an election may take. If the revision is compacted meanwhile, it goes
/// on at the latest one, provided that all it has read so far is the same there.
#[must_use = "it does nothing until it reads or commits"]
pub struct Transaction {
    etcd: Etcd,
    /// 0 until the first read. It is held during each request, so that no two can set or move it at once.
    revision: tokio::sync::Mutex<i64>,
    reads: Mutex<Reads>,
}

impl Transaction {
    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A row is a key, without the prefix, and its value.
impl<K> AsyncStore<K> for &Transaction {
    type Row = (Vec<u8>, Vec<u8>);
    type Error = ScanError<Error>;

    async fn read(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
    ) -> Result<Chunk<Self::Row>, Self::Error> {
        self.__read(range, direction, limit, true).await.map_err(ScanError::Store)
    }

    fn key((key, _): &Self::Row) -> &[u8] {
        key
    }

    fn max_ranges(&self) -> usize {
        16
    }

    async fn read_ranges(
        &self,
        ranges: &[KeyRange],
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Chunk<Self::Row>>, Self::Error> {
        match (direction, ranges.first()) {
            // Each backward range is narrowed by requests of its own.
            (Direction::Backward, Some(first)) => {
                self.__read(first, direction, limit, true).await.map(|chunk| alloc::vec![chunk])
            }
            _ => self.read_forward(ranges, limit, true).await,
        }
        .map_err(ScanError::Store)
    }
}

/// Why a [`Transaction`] failed. After any but `CommitUnknown`, it has written nothing.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Something that it read has changed. Run it again.
    Conflict,
    /// Its revision was compacted, and it cannot show that what it read is unchanged. Run it again.
    Compacted,
    /// It would pass a default limit of the server's, so nothing was sent.
    TooLarge,
    /// The commit was sent, and no answer says whether it took effect.
    CommitUnknown(Box<etcd_client::Error>),
    /// The cluster refused, or could not be reached.
    Client(Box<etcd_client::Error>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict => f.write_str("another transaction has changed what this one read"),
            Self::Compacted => {
                f.write_str("etcd has compacted the transaction's revision, and what it read may have changed")
            }
            Self::TooLarge => f.write_str(
                "a transaction that writes to etcd can read 128 keys, and write 128 and 1.5 MiB; do less in each",
            ),
            Self::CommitUnknown(error) => write!(f, "etcd may or may not have committed: {error}"),
            Self::Client(error) => write!(f, "etcd failed: {error}"),
        }
    }
}

impl core::error::Error for Error {}

impl fmt::Debug for Etcd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Etcd(b\"{}\")", self.prefix.escape_ascii())
    }
}

impl fmt::Debug for Transaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transaction").field(&self.etcd).finish()
    }
}
