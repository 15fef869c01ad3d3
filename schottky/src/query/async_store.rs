//! What a stream needs of a store.

use super::Direction;
use crate::{Error, KeyRange};
use alloc::vec::Vec;

/// The reply to one read of an [`AsyncStore`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk<R> {
    /// The first rows of the range, in the direction that was asked for.
    pub rows: Vec<R>,
    /// Whether the range may have further rows. It is `false` only if it has none.
    pub more: bool,
}

/// An ordered table that is read with `.await`, on any runtime, and that a [`Query<K>`](super::Query) can
/// [`stream`](super::Query::stream). Implement it on a reference to your own or on a handle, for every `K` if its keys are
/// plain bytes. A stream makes many reads, so for a consistent result they should all see one snapshot.
///
/// ```
/// use schottky::{KeyRange, query::{AsyncStore, Chunk, Direction, ScanError}};
/// use std::{collections::BTreeMap, io};
///
/// struct Remote(BTreeMap<Vec<u8>, Vec<u8>>);
///
/// impl<K> AsyncStore<K> for &Remote {
///     type Row = (Vec<u8>, Vec<u8>);
///     type Error = ScanError<io::Error>;
///
///     async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Self::Row>, Self::Error> {
///         let mut rest = self.0.range::<[u8], _>(range.bounds()).map(|(key, value)| (key.clone(), value.clone()));
///         let rows = std::iter::from_fn(|| direction.next_of(&mut rest)).take(limit).collect();
///         Ok(Chunk { rows, more: rest.next().is_some() })
///     }
///
///     fn key(row: &Self::Row) -> &[u8] {
///         &row.0
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a `Query<{K}>` cannot stream from `{Self}`",
    note = "implement `schottky::query::AsyncStore` for it, or use `scan` for a store that blocks"
)]
pub trait AsyncStore<K> {
    /// A key, perhaps with its value.
    type Row;

    /// What a stream can fail with: [`Error`] for a damaged key, or [`ScanError`](super::ScanError) if the store itself
    /// can fail too.
    type Error: From<Error>;

    /// At most `limit` rows from the near end of `range`, which is never empty. It may give fewer and say `more`, but
    /// not none. A reply that breaks those rules, or whose keys are out of order, ends the stream with an error.
    ///
    /// # Errors
    /// If the store fails.
    fn read(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
    ) -> impl Future<Output = Result<Chunk<Self::Row>, Self::Error>>;

    /// A row's key.
    fn key(row: &Self::Row) -> &[u8];

    /// The `limit` of a stream's first read. It then grows while the rows are of use, and shrinks while the stream seeks.
    fn first_limit(&self) -> usize {
        64
    }

    /// The greatest `limit` of any read.
    fn max_limit(&self) -> usize {
        1024
    }

    /// The most ranges to give [`read_ranges`](Self::read_ranges) at once. Override both, if one request can hold several.
    fn max_ranges(&self) -> usize {
        1
    }

    /// What [`read`](Self::read) gives for each of the ranges, which are apart, in their order. It may answer only the
    /// first few, but not none.
    ///
    /// # Errors
    /// If the store fails.
    fn read_ranges(
        &self,
        ranges: &[KeyRange],
        direction: Direction,
        limit: usize,
    ) -> impl Future<Output = Result<Vec<Chunk<Self::Row>>, Self::Error>> {
        async move {
            let Some(first) = ranges.first() else { return Ok(Vec::new()) };
            Ok(alloc::vec![self.read(first, direction, limit).await?])
        }
    }
}
