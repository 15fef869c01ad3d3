//! An async store as a [`Space`], with the transaction's writes held in memory on top of it.

use crate::{
    Error, ErrorKind,
    error::Result,
    keys::{Keys, Prefix},
    space::{Pair, Source, Space, WriteSpace, scan_error},
    stores::{AsyncReadStore, AsyncWriteStore, Room, Writes},
};
use futures_util::stream::BoxStream;
use schottky::{
    __private::Selected,
    KeyRange,
    query::{AsyncStore, Chunk, Direction, ScanError},
};
use std::{
    cmp::Ordering,
    task::{Context, Poll, ready},
};

pub(super) struct Staged<S> {
    pub store: S,
    pub writes: Writes,
    /// Of the keys and values in `writes`.
    bytes: usize,
    /// What each write of the present call replaced in `writes`.
    undo: Vec<(Vec<u8>, Option<NewValue>)>,
}

/// `None` deletes the key.
type NewValue = Option<Vec<u8>>;

fn size(key: &[u8], value: &NewValue) -> usize {
    key.len() + value.as_ref().map_or(0, Vec::len)
}

impl<S> Staged<S> {
    pub fn new(store: S) -> Self {
        Self { store, writes: Writes::new(), bytes: 0, undo: Vec::new() }
    }

    /// Sets or clears what is staged for a key, and gives what was.
    fn replace(&mut self, key: &[u8], staged: Option<NewValue>) -> Option<NewValue> {
        self.bytes += staged.as_ref().map_or(0, |value| size(key, value));
        let old = match staged {
            Some(value) => self.writes.insert(key.into(), value),
            None => self.writes.remove(key),
        };
        self.bytes -= old.as_ref().map_or(0, |value| size(key, value));
        old
    }

    /// Takes back the writes that have not been kept.
    pub fn undo(&mut self) {
        while let Some((key, old)) = self.undo.pop() {
            self.replace(&key, old);
        }
    }
}

impl<S: AsyncReadStore> Staged<S> {
    async fn chunk(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
        is_tracked: bool,
    ) -> Result<Chunk<Pair>> {
        let mut rest = range.shortened(self.store.max_key_len());
        while !rest.is_empty() {
            let Chunk { rows, more } = match is_tracked {
                true => self.store.read(&rest, direction, limit).await?,
                false => self.store.read_untracked(&rest, limit).await?,
            };
            let (covered, beyond) = match (rows.last().filter(|_| more), direction) {
                (None, _) if more => {
                    return Err(Error::new(ErrorKind::Store, "the store gave no rows, yet said that it has more"));
                }
                (None, _) => (rest, None),
                (Some((last, _)), _) => {
                    let beyond = if direction == Direction::Forward { rest.after(last) } else { rest.before(last) };
                    (direction.__through(&rest, last), Some(beyond))
                }
            };
            let mut chunk = self.merged(rows, &covered, direction, limit);
            chunk.more |= more;
            match beyond {
                Some(beyond) if chunk.rows.is_empty() => rest = beyond.shortened(self.store.max_key_len()),
                _ => return Ok(chunk),
            }
        }
        Ok(Chunk { rows: Vec::new(), more: false })
    }

    /// Lays the staged writes in `range` over all of its `stored` pairs.
    fn merged(&self, stored: Vec<Pair>, range: &KeyRange, direction: Direction, limit: usize) -> Chunk<Pair> {
        let mut staged = self.writes.range::<[u8], _>(range.bounds());
        let mut staged = std::iter::from_fn(|| direction.next_of(&mut staged)).peekable();
        let (mut stored, mut rows) = (stored.into_iter().peekable(), Vec::new());
        while rows.len() < limit {
            let order = match (stored.peek(), staged.peek()) {
                (None, None) => break,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some((stored, _)), Some((staged, _))) if direction == Direction::Forward => stored.cmp(staged),
                (Some((stored, _)), Some((staged, _))) => (*staged).cmp(stored),
            };
            let pair = stored.next_if(|_| order.is_le());
            rows.extend(match staged.next_if(|_| order.is_ge()) {
                Some((key, value)) => value.clone().map(|value| (key.clone(), value)),
                None => pair,
            });
        }
        Chunk { rows, more: stored.peek().is_some() || staged.peek().is_some() }
    }

    pub fn entries<K: 'static>(
        &self,
        prefix: Prefix,
        selected: &Selected<K>,
        direction: Direction,
        wanted: usize,
    ) -> Entries<'_> {
        Entries(Box::pin(selected.stream(Under { space: self, prefix, wanted }, direction)))
    }
}

impl<S: AsyncReadStore> Space for Staged<S> {
    const IS_REMOTE: bool = true;

    fn max_key_len(&self) -> usize {
        self.store.max_key_len()
    }

    async fn get(&self, keys: &Keys, mut visit: impl FnMut(usize, Option<&[u8]>) -> Result<()>) -> Result<()> {
        let is_asked = |key: &[u8]| key.len() <= self.max_key_len() && !self.writes.contains_key(key);
        let asked: Vec<_> = keys.iter().map(|(_, key)| key).filter(|key| is_asked(key)).collect();
        let values = if asked.is_empty() { Vec::new() } else { self.store.get(&asked).await? };
        if values.len() != asked.len() {
            return Err(Error::new(ErrorKind::Store, "the store did not give one answer for each key"));
        }
        let mut values = values.iter();
        keys.iter().enumerate().try_for_each(|(at, (_, key))| {
            visit(at, if is_asked(key) { values.next() } else { self.writes.get(key) }.and_then(Option::as_deref))
        })
    }

    async fn read(&self, range: &KeyRange, limit: usize, is_tracked: bool) -> Result<(Vec<Pair>, bool)> {
        let Chunk { rows, more } = self.chunk(range, Direction::Forward, limit, is_tracked).await?;
        Ok((rows, more))
    }

    fn scan<'s, K: 'static>(
        &'s self,
        prefix: Prefix,
        selected: &Selected<K>,
        direction: Direction,
        wanted: usize,
    ) -> impl Source + use<'s, S, K> {
        self.entries(prefix, selected, direction, wanted)
    }
}

impl<S: AsyncWriteStore> WriteSpace for Staged<S> {
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        let old = self.replace(key, Some(value.map(Vec::from)));
        self.undo.push((key.into(), old));
        let Room { writes, bytes, .. } = self.store.room();
        if self.writes.len() > writes || self.bytes > bytes {
            let message = format!(
                "the store's limit on a transaction is reached: after its reads, this one can write {writes} keys and {bytes} \
                 bytes; do less in each"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }

    fn room(&self) -> Room {
        let Room { reads, writes, bytes } = self.store.room();
        Room { reads, writes: writes.saturating_sub(self.writes.len()), bytes: bytes.saturating_sub(self.bytes) }
    }

    fn max_row_keys(&self) -> Option<usize> {
        // What a step of a migration reads or writes besides the row's keys.
        const CATALOG_KEYS: usize = 8;
        // With no room at all, the write itself says why.
        Some(self.store.room().writes).filter(|&writes| writes != usize::MAX)?.checked_sub(CATALOG_KEYS)
    }

    fn keep(&mut self) {
        self.undo.clear();
    }
}

/// The keys that have one prefix, as a store of keys without it.
struct Under<'s, S> {
    space: &'s Staged<S>,
    prefix: Prefix,
    wanted: usize,
}

impl<K, S: AsyncReadStore> AsyncStore<K> for Under<'_, S> {
    type Row = Pair;
    type Error = ScanError<Error>;

    async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Pair>, Self::Error> {
        let mut chunk = self
            .space
            .chunk(&range.__under(self.prefix.bytes()), direction, limit, true)
            .await
            .map_err(ScanError::Store)?;
        for (key, _) in &mut chunk.rows {
            key.drain(..key.len() - self.prefix.strip(key).len());
        }
        Ok(chunk)
    }

    fn key((key, _): &Pair) -> &[u8] {
        key
    }

    fn first_limit(&self) -> usize {
        self.wanted.min(1024)
    }
}

pub(super) struct Entries<'s>(BoxStream<'s, Result<Pair, ScanError<Error>>>);

impl Source for Entries<'_> {
    fn poll<T>(
        &mut self,
        context: &mut Context<'_>,
        mut visit: impl FnMut(&[u8], &[u8]) -> T,
    ) -> Poll<Option<Result<T>>> {
        let pair = ready!(self.0.as_mut().poll_next(context));
        Poll::Ready(pair.map(|pair| pair.map(|(key, value)| visit(&key, &value)).map_err(scan_error)))
    }
}
