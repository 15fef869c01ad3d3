//! One face for blocking and async stores, so that each test is written, and compiled, once. It can also fail a chosen call.

use super::Suite;
use crate::{
    AsyncTables, Error, Tables,
    error::Result,
    space::{Pair, now},
    stores::{AsyncReadStore, AsyncWriteStore, Pairs, ReadStore, Room, WriteStore, Writes},
};
use futures_util::future::{BoxFuture, LocalBoxFuture};
use schottky::{
    KeyRange,
    query::{Chunk, Direction},
};
use std::sync::{
    Arc,
    atomic::{AtomicIsize, Ordering::Relaxed},
};

pub(super) enum Begin<'s> {
    Blocking(Box<dyn Fn(Work<'_>) -> Result<()> + Sync + 's>),
    Async(Box<dyn Fn() -> Beginning<'s> + Sync + 's>),
}

type Beginning<'s> = LocalBoxFuture<'s, Result<Box<dyn AnyTransaction>>>;

/// What a test wants done in one transaction of a blocking store.
pub struct Work<'w>(&'w mut dyn FnMut(&mut dyn AnyStore) -> Result<()>);

impl Work<'_> {
    /// Does it.
    ///
    /// # Errors
    /// If the transaction must not commit.
    pub fn run(self, mut transaction: impl WriteStore) -> Result<(), Error> {
        (self.0)(&mut transaction)
    }
}

impl std::fmt::Debug for Work<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Work").finish_non_exhaustive()
    }
}

/// Counts a store's calls down to the one that fails or, if it `hangs`, never ends.
pub(super) struct Fault {
    calls_before: AtomicIsize,
    pub hangs: bool,
}

impl Fault {
    pub fn after(calls: isize, hangs: bool) -> Arc<Self> {
        Arc::new(Self { calls_before: calls.into(), hangs })
    }

    pub fn has_struck(&self) -> bool {
        self.calls_before.load(Relaxed) < 0
    }

    fn call(&self) -> Result<()> {
        if self.calls_before.fetch_sub(1, Relaxed) == 0 {
            Err(Error::store("the suite failed this call"))
        } else {
            Ok(())
        }
    }

    async fn async_call(&self) -> Result<()> {
        match self.call() {
            Err(_) if self.hangs => std::future::pending().await,
            outcome => outcome,
        }
    }
}

pub(super) struct Faulty<S>(S, Arc<Fault>);

pub(super) trait AnyStore {
    fn longest_key(&self) -> usize;
    fn value(&self, key: &[u8]) -> Result<Option<Vec<u8>>>;
    fn pairs(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Vec<u8>>>;
    fn hint(&self, range: &KeyRange, count: usize) -> Option<Vec<u8>>;
    fn set(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()>;
}

impl<S: WriteStore> AnyStore for S {
    fn longest_key(&self) -> usize {
        self.max_key_len()
    }

    fn value(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.get(key)?.map(|value| value.as_ref().into()))
    }

    fn pairs(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Vec<u8>>> {
        let pairs = self.range(range, direction)?;
        Ok(Box::new(pairs.map(|pair| pair.map(|(key, value)| (key.as_ref().into(), value.as_ref().into())))))
    }

    fn hint(&self, range: &KeyRange, count: usize) -> Option<Vec<u8>> {
        self.key_after(range, count)
    }

    fn set(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        self.write(key, value)
    }
}

impl ReadStore for Faulty<&mut dyn AnyStore> {
    type Bytes<'s>
        = Vec<u8>
    where
        Self: 's;

    fn max_key_len(&self) -> usize {
        (*self.0).longest_key()
    }

    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.1.call().and_then(|()| (*self.0).value(key))
    }

    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Vec<u8>>> {
        self.1.call()?;
        Ok(Box::new((*self.0).pairs(range, direction)?.map(|pair| self.1.call().and(pair))))
    }

    fn key_after(&self, range: &KeyRange, count: usize) -> Option<Vec<u8>> {
        (*self.0).hint(range, count)
    }
}

impl WriteStore for Faulty<&mut dyn AnyStore> {
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        self.1.call().and_then(|()| (*self.0).set(key, value))
    }
}

pub(super) trait AnyTransaction: Send + Sync {
    fn limits(&self) -> (usize, Room);
    fn values<'t>(&'t self, keys: &'t [&'t [u8]]) -> BoxFuture<'t, Result<Vec<Option<Vec<u8>>>>>;
    /// With no direction, it is not tracked.
    fn chunk<'t>(
        &'t self,
        range: &'t KeyRange,
        direction: Option<Direction>,
        limit: usize,
    ) -> BoxFuture<'t, Result<Chunk<Pair>>>;
    fn end(self: Box<Self>, writes: Writes) -> BoxFuture<'static, Result<()>>;
}

impl<S: AsyncWriteStore + 'static> AnyTransaction for S {
    fn limits(&self) -> (usize, Room) {
        (self.max_key_len(), self.room())
    }

    fn values<'t>(&'t self, keys: &'t [&'t [u8]]) -> BoxFuture<'t, Result<Vec<Option<Vec<u8>>>>> {
        Box::pin(self.get(keys))
    }

    fn chunk<'t>(
        &'t self,
        range: &'t KeyRange,
        direction: Option<Direction>,
        limit: usize,
    ) -> BoxFuture<'t, Result<Chunk<Pair>>> {
        match direction {
            Some(direction) => Box::pin(self.read(range, direction, limit)),
            None => Box::pin(self.read_untracked(range, limit)),
        }
    }

    fn end(self: Box<Self>, writes: Writes) -> BoxFuture<'static, Result<()>> {
        Box::pin((*self).commit(writes))
    }
}

impl AsyncReadStore for Faulty<Box<dyn AnyTransaction>> {
    fn max_key_len(&self) -> usize {
        self.0.limits().0
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>> {
        self.1.async_call().await?;
        self.0.values(keys).await
    }

    async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Pair>> {
        self.1.async_call().await?;
        self.0.chunk(range, Some(direction), limit).await
    }

    async fn read_untracked(&self, range: &KeyRange, limit: usize) -> Result<Chunk<Pair>> {
        self.1.async_call().await?;
        self.0.chunk(range, None, limit).await
    }
}

impl AsyncWriteStore for Faulty<Box<dyn AnyTransaction>> {
    fn room(&self) -> Room {
        self.0.limits().1
    }

    fn commit(self, writes: Writes) -> impl Future<Output = Result<()>> + Send {
        self.0.end(writes)
    }
}

pub(super) enum Session<'t> {
    Blocking(Tables<Faulty<&'t mut (dyn AnyStore + 't)>>),
    Async(AsyncTables<Faulty<Box<dyn AnyTransaction>>>),
}

/// Makes a call that `Tables` and `AsyncTables` both have.
macro_rules! call {
    ($session:ident.$($call:tt)*) => {
        match $session {
            $crate::suite::session::Session::Blocking(tables) => tables.$($call)*,
            $crate::suite::session::Session::Async(tables) => tables.$($call)*.await,
        }
    };
}
pub(super) use call;

impl Suite<'_> {
    pub(super) fn is_async(&self) -> bool {
        matches!(self.0, Begin::Async(_))
    }

    /// Runs `work` in a transaction, which commits if that succeeds.
    pub(super) async fn transact<T>(&self, work: impl AsyncFnOnce(&mut Session<'_>) -> Result<T>) -> Result<T> {
        self.transact_with(&Fault::after(isize::MAX, false), work).await
    }

    pub(super) async fn transact_with<T>(
        &self,
        fault: &Arc<Fault>,
        work: impl AsyncFnOnce(&mut Session<'_>) -> Result<T>,
    ) -> Result<T> {
        match &self.0 {
            Begin::Blocking(transact) => {
                let (mut work, mut output) = (Some(work), None);
                transact(Work(&mut |store| {
                    let mut session = Session::Blocking(Tables::new(Faulty(store, Arc::clone(fault))));
                    output = Some(now(work.take().expect("work is run once")(&mut session))?);
                    Ok(())
                }))?;
                Ok(output.expect("the store's function runs the work"))
            }
            Begin::Async(begin) => {
                let mut session = Session::Async(AsyncTables::new(Faulty(begin().await?, Arc::clone(fault))));
                let output = Box::pin(work(&mut session)).await?;
                let Session::Async(tables) = session else { unreachable!("a session keeps its kind") };
                tables.commit().await.map(|()| output)
            }
        }
    }

    /// All that is stored, and the length of the longest key that could be.
    pub(super) async fn dump(&self) -> (Vec<Pair>, usize) {
        let (mut pairs, mut rest, mut longest) = (Vec::new(), KeyRange::new(&[], None), 0);
        match &self.0 {
            Begin::Blocking(transact) => transact(Work(&mut |store| {
                (pairs, longest) =
                    (store.pairs(&rest, Direction::Forward)?.collect::<Result<_>>()?, store.longest_key());
                Ok(())
            }))
            .unwrap(),
            Begin::Async(begin) => {
                let store = begin().await.unwrap();
                longest = store.limits().0;
                while let chunk = store.chunk(&rest.shortened(longest), None, 1000).await.unwrap()
                    && let Some((last, _)) = chunk.rows.last()
                {
                    rest = rest.after(last);
                    pairs.extend(chunk.rows);
                }
            }
        }
        (pairs, longest)
    }

    /// Drops the suite's table, which must leave nothing but the catalog's header.
    pub(super) async fn clean(&self) {
        let drop_table = async |session: &mut Session<'_>| match session {
            Session::Blocking(tables) => tables.drop_table("items").map(|()| true),
            Session::Async(tables) => tables.drop_table("items").await,
        };
        while !self.transact(drop_table).await.unwrap() {}
        assert_eq!(self.dump().await.0.len(), 1, "a dropped table has left keys behind");
    }
}
