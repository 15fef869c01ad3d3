//! The calls on an async store.

#[cfg(feature = "tokio")]
mod retry;
mod staged;

#[cfg(feature = "tokio")]
pub use retry::retry;

use crate::{
    Migration, Page, Row, TableKey, UniqueKey, Verification,
    contents::Contents,
    error::Result,
    find::{self, FETCH_ROWS, Finder, check_query},
    migrate::{self, migrate},
    page::page,
    space::WriteSpace,
    stores::{AsyncReadStore, AsyncWriteStore},
    table::OpenTables,
    verify::verify,
    write::Writer,
};
use futures_util::{Stream, StreamExt, stream};
use schottky::query::{Direction, Selection};
use schottky_schema::Schema;
use staged::Staged;
use std::collections::VecDeque;

#[cfg(doc)]
use crate::Tables;

/// How many rows a stream fetches first. It then doubles that, so that taking a few rows reads a few.
const FIRST_FETCH_ROWS: usize = 24;

/// The tables in one transaction of an async store. It has the calls of [`Tables`], with their errors, and [`commit`](Self::commit).
///
/// It holds its writes until that commit, and its reads see them. Each future is `Send` if the rows are. A call that fails, or
/// whose future is dropped, leaves the transaction as it was.
///
/// ```no_run
/// # use {schottky::Query, schottky_table::{AsyncTables, Error, Row, stores::AsyncWriteStore}, futures_util::TryStreamExt};
/// # #[derive(Row, serde::Serialize, serde::Deserialize)]
/// # #[table(name = "users", key = UserKey(id))]
/// # #[index(ByTeam(team))]
/// # struct User { id: u64, team: u32 }
/// # async fn example(transaction: impl AsyncWriteStore) -> Result<(), Error> {
/// let mut tables = AsyncTables::new(transaction);
/// tables.migrate::<User>().await?;
/// tables.insert(&User { id: 1, team: 7 }).await?;
/// let team: Vec<User> = tables.find(&Query::<ByTeam>::columns().team.is(7)).await?.try_collect().await?;
/// tables.commit().await
/// # }
/// ```
#[must_use = "its writes are lost unless it commits"]
pub struct AsyncTables<S> {
    space: Staged<S>,
    open: OpenTables,
    writer: Writer,
}

/// One call's hold on the staged writes. Unless the call succeeds, its own are taken back when this is dropped.
struct Call<'t, S>(&'t mut Staged<S>);

impl<S: AsyncWriteStore> Call<'_, S> {
    fn end<T>(self, outcome: Result<T>) -> Result<T> {
        outcome.inspect(|_| self.0.keep())
    }
}

impl<S> Drop for Call<'_, S> {
    fn drop(&mut self) {
        self.0.undo();
    }
}

impl<S: AsyncReadStore> AsyncTables<S> {
    /// The tables in `store`, which is one of those in [`stores`](crate::stores).
    pub fn new(store: S) -> Self {
        Self { space: Staged::new(store), open: OpenTables::default(), writer: Writer::default() }
    }

    /// As [`Tables::get`].
    pub async fn get<K: UniqueKey>(&self, key: &K) -> Result<Option<K::Row>> {
        find::get(&self.space, &self.open, key).await
    }

    /// As [`Tables::find`], in the query's order. It fetches rows many at a time.
    pub async fn find<K: TableKey, Q: Selection<Key = K>>(
        &self,
        query: &Q,
    ) -> Result<impl Stream<Item = Result<K::Row>> + Unpin + use<'_, S, K, Q>> {
        self.find_from(query, Direction::Forward).await
    }

    /// As [`find`](Self::find), from the last row to the first.
    pub async fn find_rev<K: TableKey, Q: Selection<Key = K>>(
        &self,
        query: &Q,
    ) -> Result<impl Stream<Item = Result<K::Row>> + Unpin + use<'_, S, K, Q>> {
        self.find_from(query, Direction::Backward).await
    }

    async fn find_from<K: TableKey, Q: Selection<Key = K>>(
        &self,
        query: &Q,
        direction: Direction,
    ) -> Result<impl Stream<Item = Result<K::Row>> + Unpin + use<'_, S, K, Q>> {
        let (table, query) = (self.open.open(&self.space, K::Row::__declaration()).await?, query.__selected());
        check_query(table, &query)?;
        let entries = self.space.entries(table.prefix(K::__NUMBER), &query, direction, FIRST_FETCH_ROWS);
        let start = (Finder::new(&self.space, table, &query, entries), VecDeque::new(), FIRST_FETCH_ROWS);
        let rows = stream::unfold(start, |(mut finder, mut rows, mut most)| async move {
            while rows.is_empty() && !finder.is_done() {
                finder.fill(most, |_, row| rows.push_back(row)).await;
                most = FETCH_ROWS.min(2 * most);
            }
            Some((rows.pop_front()?, (finder, rows, most)))
        });
        Ok(Box::pin(rows.fuse()))
    }

    /// As [`Tables::count`].
    pub async fn count<K: TableKey>(&self, query: &impl Selection<Key = K>) -> Result<usize> {
        find::count(&self.space, &self.open, query.__selected()).await
    }

    /// As [`Tables::page`]. It fetches the page's rows together.
    pub async fn page<K: TableKey>(
        &self,
        query: &impl Selection<Key = K>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<K::Row>> {
        page(&self.space, &self.open, query.__selected(), cursor, limit).await
    }

    /// As [`Tables::verify`].
    pub async fn verify<R: Row>(&self) -> Result<Verification> {
        verify::<_, R>(&self.space, &self.open).await
    }

    /// As [`Tables::table_names`].
    pub async fn table_names(&self) -> Result<Vec<String>> {
        Ok(Contents::read(&self.space).await?.table_names())
    }

    /// As [`Tables::key_schemas`].
    pub async fn key_schemas(&self) -> Result<Vec<Schema>> {
        Contents::read(&self.space).await?.key_schemas()
    }
}

impl<S: AsyncWriteStore> AsyncTables<S> {
    /// As [`Tables::insert`].
    pub async fn insert<R: Row>(&mut self, row: &R) -> Result<()> {
        let call = Call(&mut self.space);
        let outcome = self.writer.put((call.0, &self.open), row, false).await;
        call.end(outcome).map(drop)
    }

    /// As [`Tables::put`].
    pub async fn put<R: Row>(&mut self, row: &R) -> Result<Option<R>> {
        let call = Call(&mut self.space);
        let outcome = self.writer.put((call.0, &self.open), row, true).await;
        call.end(outcome)
    }

    /// As [`Tables::delete`].
    pub async fn delete<K: UniqueKey>(&mut self, key: &K) -> Result<Option<K::Row>> {
        let call = Call(&mut self.space);
        let outcome = self.writer.delete((call.0, &self.open), key).await;
        call.end(outcome)
    }

    /// As [`Tables::delete_where`]. If the rows do not fit the store's limit on a transaction, none is deleted.
    pub async fn delete_where<K: TableKey>(&mut self, query: &impl Selection<Key = K>) -> Result<usize> {
        let call = Call(&mut self.space);
        let outcome = self.writer.delete_where((call.0, &self.open), query.__selected()).await;
        call.end(outcome)
    }

    /// As [`Tables::migrate`]. If the work does not fit the store's limit on a transaction, none is done.
    pub async fn migrate<R: Row>(&mut self) -> Result<Migration> {
        self.run_migration::<R>(None, false).await
    }

    /// As [`Tables::migrate_some`]. When it meets duplicates, the transaction keeps the work before them.
    pub async fn migrate_some<R: Row>(&mut self, rows: usize) -> Result<Migration> {
        self.run_migration::<R>(Some(rows), false).await
    }

    /// As [`Tables::rebuild`].
    pub async fn rebuild<R: Row>(&mut self) -> Result<Migration> {
        self.run_migration::<R>(None, true).await
    }

    /// As [`Tables::start_rebuild`].
    pub async fn start_rebuild<R: Row>(&mut self) -> Result<Migration> {
        self.run_migration::<R>(Some(0), true).await
    }

    async fn run_migration<R: Row>(&mut self, limit: Option<usize>, rebuilds: bool) -> Result<Migration> {
        self.open = OpenTables::default();
        let call = Call(&mut self.space);
        let outcome = migrate::<_, R>(call.0, limit, rebuilds).await;
        call.end(outcome)
    }

    /// As [`Tables::drop_table`]. The table is gone at once, and this says whether all its keys are too. If not, they did not
    /// fit the store's limit: commit, and call it again.
    pub async fn drop_table(&mut self, name: &str) -> Result<bool> {
        self.open = OpenTables::default();
        let call = Call(&mut self.space);
        let outcome = migrate::drop_table(call.0, name).await;
        call.end(outcome)
    }

    /// Makes the transaction's writes durable, all or none. With no writes, it sends nothing.
    ///
    /// # Errors
    /// [`Conflict`](crate::ErrorKind::Conflict) if something that it read has changed, and
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if it has read too much to find that out. After
    /// [`CommitUnknown`](crate::ErrorKind::CommitUnknown), or if this future is dropped, it may have committed.
    pub async fn commit(self) -> Result<()> {
        let Staged { store, writes, .. } = self.space;
        if writes.is_empty() { Ok(()) } else { store.commit(writes).await }
    }
}

impl<S> std::fmt::Debug for AsyncTables<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AsyncTables").finish_non_exhaustive()
    }
}
