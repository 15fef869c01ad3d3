//! SlateDB's serializable transactions, with a commit that waits until it is durable.

use super::{AsyncReadStore, AsyncWriteStore, Writes};
use crate::{Error, ErrorKind, error::Result, space::Pair};
use futures_util::future::try_join_all;
use schottky::{
    __private::read_slatedb,
    KeyRange,
    query::{Chunk, Direction},
};
use slatedb::{Db, DbReadOps, DbSnapshot, DbTransaction, IsolationLevel};
use std::sync::Arc;

/// The longest that SlateDB's older format of blocks can hold.
const MAX_KEY_LEN: usize = u16::MAX as usize;

/// A transaction that can write. To read alone, give [`AsyncTables`](crate::AsyncTables) a snapshot, which does less work.
///
/// ```no_run
/// use schottky_table::{AsyncTables, stores::slatedb::Transaction};
/// # #[derive(schottky_table::Row, serde::Serialize, serde::Deserialize)]
/// # #[table(name = "users", key = UserKey(id))]
/// # struct User { id: u64 }
///
/// # async fn example(db: slatedb::Db) -> Result<(), Box<dyn std::error::Error>> {
/// let mut tables = AsyncTables::new(Transaction::begin(&db)?);
/// tables.migrate::<User>().await?;
/// tables.commit().await?;
/// assert!(AsyncTables::new(db.snapshot()?).get(&UserKey { id: 7 }).await?.is_none());
/// # Ok(()) }
/// ```
pub struct Transaction {
    db: Db,
    inner: DbTransaction,
    waits_until_durable: bool,
}

impl Transaction {
    /// Begins one.
    ///
    /// # Errors
    /// If the database is closed.
    pub fn begin(db: &Db) -> Result<Self> {
        let inner = db.begin(IsolationLevel::SerializableSnapshot).map_err(Error::store)?;
        Ok(Self { db: db.clone(), inner, waits_until_durable: true })
    }

    /// Makes the commit return as SlateDB's own does, before the writes reach the object store. A crash can then lose the
    /// whole transaction, until `Db::flush` has returned.
    #[must_use]
    pub fn without_waiting(self) -> Self {
        Self { waits_until_durable: false, ..self }
    }
}

async fn get(view: &(impl DbReadOps + Sync), keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>> {
    let gets: Vec<_> = keys.iter().map(|&key| view.get(key)).collect();
    Ok(try_join_all(gets).await.map_err(Error::store)?.into_iter().map(|value| value.map(Vec::from)).collect())
}

async fn read(
    view: &(impl DbReadOps + Sync),
    range: &KeyRange,
    direction: Direction,
    limit: usize,
) -> Result<Chunk<Pair>> {
    let Chunk { rows, more } = read_slatedb(view, range, direction, limit).await.map_err(Error::store)?;
    Ok(Chunk { rows: rows.into_iter().map(|row| (row.key.into(), row.value.into())).collect(), more })
}

impl AsyncReadStore for Arc<DbSnapshot> {
    fn max_key_len(&self) -> usize {
        MAX_KEY_LEN
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>> {
        get(&**self, keys).await
    }

    async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Pair>> {
        read(&**self, range, direction, limit).await
    }
}

impl AsyncReadStore for Transaction {
    fn max_key_len(&self) -> usize {
        MAX_KEY_LEN
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>> {
        get(&self.inner, keys).await
    }

    async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Pair>> {
        // A scan conflicts on all the range that it asks for. So a look from outside the transaction first finds where
        // `limit` rows end, or a build would conflict with every write ahead of it.
        let ahead = read_slatedb(&self.db, range, direction, limit).await.map_err(Error::store)?;
        let near = ahead.rows.last().filter(|_| ahead.more).map(|last| direction.__through(range, &last.key));
        if let Some(near) = near {
            let rows = read(&self.inner, &near, direction, limit).await?.rows;
            if !rows.is_empty() {
                return Ok(Chunk { rows, more: true });
            }
        }
        read(&self.inner, range, direction, limit).await
    }
}

impl AsyncWriteStore for Transaction {
    async fn commit(self, writes: Writes) -> Result<()> {
        for (key, value) in writes {
            value.map_or_else(|| self.inner.delete(&key), |value| self.inner.put(&key, value)).map_err(Error::store)?;
        }
        let unknown = |error| Error::store_as(ErrorKind::CommitUnknown, error);
        match self.inner.commit().await {
            Ok(Some(written)) if self.waits_until_durable => written.await_durable().await.map_err(unknown),
            Ok(_) => Ok(()),
            Err(error) if error.kind() == slatedb::ErrorKind::Transaction => {
                Err(Error::store_as(ErrorKind::Conflict, error))
            }
            Err(error) => Err(unknown(error)),
        }
    }
}
