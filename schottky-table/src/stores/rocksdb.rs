//! RocksDB's transactions, made serializable.
//!
//! By themselves they note only the keys that they write or get for update, and never a range. So the build of an index would
//! miss a row that is inserted meanwhile. A [`Transaction`] here gets every key for update, and at its commit reads its ranges
//! again, while no other commits.

use super::{Pairs, ReadStore, WriteStore};
use crate::{Error, ErrorKind, error::Result};
use rocksdb::{
    DBAccess, OptimisticTransactionDB, OptimisticTransactionOptions, ReadOptions, SnapshotWithThreadMode, ThreadMode,
    TransactionDB, TransactionOptions, WriteOptions,
};
use schottky::{
    KeyRange,
    query::Direction::{self, Forward},
    stores::rocksdb_range,
};
use std::{
    cell::{Cell, RefCell},
    sync::{PoisonError, RwLock},
};

/// What RocksDB's makers advise, since it has no limit of its own below 4 GiB.
const MAX_KEY_LEN: usize = 8 << 20;

/// Only one process can write to a database, so a lock in the process can hold all other commits back.
static COMMITS: RwLock<()> = RwLock::new(());

type Bytes = Box<[u8]>;

fn error(error: rocksdb::Error) -> Error {
    use rocksdb::ErrorKind::{Busy, Expired, TimedOut, TryAgain};
    let is_conflict = matches!(error.kind(), Busy | Expired | TimedOut | TryAgain);
    Error::store_as(if is_conflict { ErrorKind::Conflict } else { ErrorKind::Store }, error)
}

/// A database that has transactions: a `TransactionDB` or an `OptimisticTransactionDB`.
pub trait Database: Sized {
    /// A transaction that has a snapshot.
    #[doc(hidden)]
    fn __begin(&self, options: &WriteOptions) -> rocksdb::Transaction<'_, Self>;
}

impl<T: ThreadMode> Database for TransactionDB<T> {
    fn __begin(&self, write_options: &WriteOptions) -> rocksdb::Transaction<'_, Self> {
        let mut options = TransactionOptions::new();
        options.set_snapshot(true);
        options.set_deadlock_detect(true);
        self.transaction_opt(write_options, &options)
    }
}

impl<T: ThreadMode> Database for OptimisticTransactionDB<T> {
    fn __begin(&self, write_options: &WriteOptions) -> rocksdb::Transaction<'_, Self> {
        let mut options = OptimisticTransactionOptions::new();
        options.set_snapshot(true);
        self.transaction_opt(write_options, &options)
    }
}

/// A serializable transaction on a database's default column family. Dropping it rolls it back.
///
/// ```no_run
/// use schottky_table::{Tables, stores::rocksdb::Transaction};
/// # #[derive(schottky_table::Row, serde::Serialize, serde::Deserialize)]
/// # #[table(name = "users", key = UserKey(id))]
/// # struct User { id: u64 }
///
/// let database: rocksdb::OptimisticTransactionDB = rocksdb::OptimisticTransactionDB::open_default("data")?;
/// let mut transaction = Transaction::begin(&database);
/// Tables::new(&mut transaction).migrate::<User>()?;
/// transaction.commit()?;
/// assert!(Tables::new(&database.snapshot()).get(&UserKey { id: 7 })?.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Transaction<'db, D: Database> {
    inner: rocksdb::Transaction<'db, D>,
    /// The parts of ranges that have been read.
    ranges: RefCell<Vec<KeyRange>>,
    /// A write that fails, as when it waits too long for a lock, leaves RocksDB's own transaction able to commit the others.
    failure: Option<ErrorKind>,
    may_have_written: Cell<bool>,
}

impl<'db, D: Database> Transaction<'db, D> {
    /// Begins one whose commit is on disk when it returns.
    pub fn begin(database: &'db D) -> Self {
        let mut options = WriteOptions::new();
        options.set_sync(true);
        Self::begin_with(database, &options)
    }

    /// Begins one that commits with these options.
    pub fn begin_with(database: &'db D, options: &WriteOptions) -> Self {
        Self {
            inner: database.__begin(options),
            ranges: RefCell::default(),
            failure: None,
            may_have_written: Cell::new(false),
        }
    }

    /// RocksDB's own transaction, for other column families.
    pub fn inner(&self) -> &rocksdb::Transaction<'db, D> {
        self.may_have_written.set(true);
        &self.inner
    }

    /// Commits.
    ///
    /// # Errors
    /// [`ErrorKind::Conflict`] if it has written, and something that it read or wrote has changed since it began. It also
    /// fails if a write has.
    pub fn commit(self) -> Result<()> {
        if let Some(kind) = self.failure {
            return Err(Error::new(kind, "a write in this transaction has failed"));
        }
        if !self.may_have_written.get() {
            // It has read one snapshot, which no later write can make wrong.
            return Ok(());
        }
        let ranges = self.ranges.take();
        if ranges.is_empty() {
            let _beside_others = COMMITS.read().unwrap_or_else(PoisonError::into_inner);
            return self.inner.commit().map_err(error);
        }
        let _alone = COMMITS.write().unwrap_or_else(PoisonError::into_inner);
        for range in &ranges {
            // Both have this transaction's own writes on top, and RocksDB checks those keys itself.
            let ((then_mode, then), (now_mode, now)) = (rocksdb_range(range, Forward), rocksdb_range(range, Forward));
            let (mut then, mut now) =
                (self.inner.snapshot().iterator_opt(then_mode, then), self.inner.iterator_opt(now_mode, now));
            loop {
                match (then.next().transpose().map_err(error)?, now.next().transpose().map_err(error)?) {
                    (None, None) => break,
                    (then, now) if then == now => {}
                    _ => {
                        return Err(Error::new(
                            ErrorKind::Conflict,
                            "another transaction has written to a range that this one read",
                        ));
                    }
                }
            }
        }
        self.inner.commit().map_err(error)
    }
}

/// An iterator that notes how far it came, so that a commit reads no more than that again.
struct Noting<'t, I> {
    pairs: I,
    range: KeyRange,
    direction: Direction,
    /// `None` once the whole range has been read.
    last: Option<Vec<u8>>,
    ranges: &'t RefCell<Vec<KeyRange>>,
}

impl<I: Iterator<Item = Result<(Bytes, Bytes), rocksdb::Error>>> Iterator for Noting<'_, I> {
    type Item = Result<(Bytes, Bytes)>;

    fn next(&mut self) -> Option<Self::Item> {
        let pair = self.pairs.next();
        self.last = if let Some(Ok((key, _))) = &pair { Some(key.to_vec()) } else { None };
        Some(pair?.map_err(error))
    }
}

impl<I> Drop for Noting<'_, I> {
    fn drop(&mut self) {
        self.ranges.borrow_mut().push(match &self.last {
            None => self.range.clone(),
            Some(last) => self.direction.__through(&self.range, last),
        });
    }
}

impl<D: Database> ReadStore for Transaction<'_, D> {
    type Bytes<'s>
        = Bytes
    where
        Self: 's;

    fn max_key_len(&self) -> usize {
        MAX_KEY_LEN
    }

    fn get(&self, key: &[u8]) -> Result<Option<Bytes>> {
        let mut options = ReadOptions::default();
        options.set_snapshot(&self.inner.snapshot());
        Ok(self.inner.get_for_update_opt(key, false, &options).map_err(error)?.map(Bytes::from))
    }

    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Bytes>> {
        let (mode, options) = rocksdb_range(range, direction);
        let pairs = self.inner.snapshot().iterator_opt(mode, options);
        Ok(Box::new(Noting { pairs, range: range.clone(), direction, last: None, ranges: &self.ranges }))
    }
}

impl<D: Database> WriteStore for Transaction<'_, D> {
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        self.may_have_written.set(true);
        let written = value.map_or_else(|| self.inner.delete(key), |value| self.inner.put(key, value));
        written.map_err(error).inspect_err(|error| self.failure = Some(error.kind()))
    }
}

impl<D: DBAccess> ReadStore for SnapshotWithThreadMode<'_, D> {
    type Bytes<'s>
        = Bytes
    where
        Self: 's;

    fn max_key_len(&self) -> usize {
        MAX_KEY_LEN
    }

    fn get(&self, key: &[u8]) -> Result<Option<Bytes>> {
        Ok(SnapshotWithThreadMode::get(self, key).map_err(error)?.map(Bytes::from))
    }

    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Bytes>> {
        let (mode, options) = rocksdb_range(range, direction);
        Ok(Box::new(self.iterator_opt(mode, options).map(|pair| pair.map_err(error))))
    }
}
