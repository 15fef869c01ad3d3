//! The store, as the logic sees it. The logic is written once, as `async` code; on a blocking store it never waits.

use crate::{
    Error, ErrorKind,
    error::Result,
    keys::{Keys, Prefix},
    stores::Room,
};
use schottky::{
    __private::Selected,
    KeyRange,
    query::{Direction, ScanError},
};
use std::{
    future::poll_fn,
    pin::pin,
    task::{Context, Poll, Waker},
};

/// A stored key and its value.
pub type Pair = (Vec<u8>, Vec<u8>);

/// How many rows are held at a time by a call that goes through many.
pub(crate) const BATCH_ROWS: usize = 256;

pub(crate) trait Space {
    /// Whether reads are round trips, and so go many at a time, and writes wait in memory, and so can be taken back.
    const IS_REMOTE: bool;

    fn max_key_len(&self) -> usize;

    /// Gives `visit` each key's position and value, in order. A key that is too long has none.
    async fn get(&self, keys: &Keys, visit: impl FnMut(usize, Option<&[u8]>) -> Result<()>) -> Result<()>;

    /// Up to `limit` of the first pairs of a range, and whether there may be more. With none, there are no more.
    async fn read(&self, range: &KeyRange, limit: usize, is_tracked: bool) -> Result<(Vec<Pair>, bool)>;

    /// The selected keys under `prefix`, of which about `wanted` will be used.
    fn scan<'s, K: 'static>(
        &'s self,
        prefix: Prefix,
        selected: &Selected<K>,
        direction: Direction,
        wanted: usize,
    ) -> impl Source + use<'s, Self, K>;
}

pub(crate) trait WriteSpace: Space {
    /// Writes a key, or deletes it for `None`.
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()>;

    /// What the transaction can still take.
    fn room(&self) -> Room {
        Room::UNLIMITED
    }

    /// The most keys that a row may have, if a transaction has a limit. One with more could be neither deleted nor indexed.
    fn max_row_keys(&self) -> Option<usize> {
        None
    }

    /// Keeps this call's writes so far, even if it goes on to fail.
    fn keep(&mut self) {}
}

/// A scan that is under way. It is polled, since a future that came from a trait could not be shown to be `Send`.
pub(crate) trait Source {
    /// Lends the next key, without its prefix, and its value.
    fn poll<T>(&mut self, context: &mut Context<'_>, visit: impl FnMut(&[u8], &[u8]) -> T) -> Poll<Option<Result<T>>>;
}

#[inline]
pub(crate) fn next<T>(
    source: &mut impl Source,
    mut visit: impl FnMut(&[u8], &[u8]) -> T,
) -> impl Future<Output = Option<Result<T>>> {
    poll_fn(move |context| source.poll(context, &mut visit))
}

pub(crate) fn scan_error(error: ScanError<Error>) -> Error {
    match error {
        ScanError::Store(error) => error,
        damage => Error::new(ErrorKind::Damaged, damage),
    }
}

/// Runs a future of a blocking store.
#[inline]
pub(crate) fn now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("a blocking store never waits"),
    }
}

/// The values of a few keys.
pub(crate) async fn values<S: Space>(space: &S, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
    let (mut asked, mut values) = (Keys::default(), Vec::new());
    keys.iter().for_each(|key| asked.push(0, Prefix::NONE, key));
    let keep = |_, value: Option<&[u8]>| {
        values.push(value.map(Vec::from));
        Ok(())
    };
    space.get(&asked, keep).await?;
    Ok(values)
}

/// Goes through a range in batches, between which the store can be written.
pub(crate) struct Walk {
    rest: Option<KeyRange>,
    is_tracked: bool,
}

impl Walk {
    pub fn new(range: KeyRange) -> Self {
        Self { rest: Some(range), is_tracked: true }
    }

    /// One whose reads need not conflict with other transactions.
    pub fn untracked(range: KeyRange) -> Self {
        Self { rest: Some(range), is_tracked: false }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_none()
    }

    /// The next pairs. There are none at the end.
    pub async fn next<S: Space>(&mut self, space: &S, limit: usize) -> Result<Vec<Pair>> {
        let Some(rest) = self.rest.take() else { return Ok(Vec::new()) };
        let (pairs, more) = space.read(&rest, limit, self.is_tracked).await?;
        self.rest = pairs.last().filter(|_| more).map(|(last, _)| rest.after(last));
        Ok(pairs)
    }
}
