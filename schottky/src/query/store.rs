//! What a scan needs of a store, and the standard library's ordered collections as stores.

use crate::{Error, KeyRange};
use alloc::collections::{BTreeMap, BTreeSet, btree_map, btree_set};
use core::{borrow::Borrow, fmt};

/// The way that a scan goes through the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From the least.
    Forward,
    /// From the greatest.
    Backward,
}

impl Direction {
    /// The next item from this end of an iterator.
    #[inline]
    pub fn next_of<I: DoubleEndedIterator>(self, rows: &mut I) -> Option<I::Item> {
        if self == Self::Forward { rows.next() } else { rows.next_back() }
    }
}

/// An ordered table that a [`Query<K>`](super::Query) can scan. Implement it on a reference to your own, for every `K` if
/// its keys are plain bytes.
///
/// ```
/// use schottky::{KeyRange, OrderedKey, Query, query::{Direction, Store}};
///
/// struct Sorted(Vec<Vec<u8>>);
///
/// impl<'s, K> Store<K> for &'s Sorted {
///     type Row = &'s Vec<u8>;
///     type Cursor = std::slice::Iter<'s, Vec<u8>>;
///     type Error = schottky::Error;
///
///     fn open(&self, range: &KeyRange, _: Direction) -> Result<Self::Cursor, Self::Error> {
///         let rest = &self.0[self.0.partition_point(|key| &key[..] < range.start())..];
///         Ok(rest[..rest.partition_point(|key| range.contains(key))].iter())
///     }
///
///     fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Self::Error>> {
///         direction.next_of(cursor).map(Ok)
///     }
///
///     fn with_key<R>(row: &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
///         read(row)
///     }
/// }
///
/// #[derive(OrderedKey)]
/// struct Seat(u8, u8);
///
/// let seats = Sorted((0..100).map(|n| Seat(n / 10, n % 10).to_vec()).collect());
/// assert_eq!(Query::<Seat>::columns()._1.is(3).scan(&seats).count(), 10);
/// ```
#[diagnostic::on_unimplemented(
    message = "a `Query<{K}>` cannot scan `{Self}`",
    note = "pass a reference to a `BTreeSet`, a `BTreeMap` or a table, whose keys are bytes or `Key<{K}>`",
    note = "redb, heed and fjall need schottky's feature `redb`, `heed-scan` or `fjall`; for another store, implement `schottky::query::Store`"
)]
pub trait Store<K> {
    /// A key, perhaps with its value.
    type Row;

    /// A read that is under way.
    type Cursor;

    /// What a scan can fail with: [`Error`] for a damaged key, or [`ScanError`] if the store itself can fail too.
    type Error: From<Error>;

    /// About how many calls of [`next`](Self::next) cost as much as one of [`open`](Self::open). A scan steps over that
    /// many misses before it seeks.
    const STEPS_PER_SEEK: usize = 8;

    /// Starts to read all the rows in `range` and no others. The range is never empty. A scan holds one cursor at a time,
    /// and opens many, so for a consistent scan the store should be a snapshot.
    ///
    /// # Errors
    /// If the store fails.
    fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error>;

    /// The next row, in the direction that the cursor was opened with.
    fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Self::Error>>;

    /// Lends a row's key to `read`.
    fn with_key<R>(row: &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R;

    /// The next row whose key `stops` the reading. A store with large rows overrides it, to drop the others unmoved.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __find(
        &self,
        cursor: &mut Self::Cursor,
        direction: Direction,
        mut stops: impl FnMut(&[u8]) -> bool,
    ) -> Option<Result<Self::Row, Self::Error>> {
        loop {
            match self.next(cursor, direction) {
                Some(Ok(row))
                    if !Self::with_key(
                        &row,
                        #[inline(always)]
                        |key| stops(key),
                    ) => {}
                read => return read,
            }
        }
    }
}

/// Why the scan of a store gave no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanError<E> {
    /// A key is damaged. The scan goes on.
    Key(Error),
    /// The store failed. The scan ends.
    Store(E),
}

impl<E> From<Error> for ScanError<E> {
    fn from(error: Error) -> Self {
        Self::Key(error)
    }
}

impl<E: fmt::Display> fmt::Display for ScanError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(error) => write!(f, "a stored key is damaged: {error}"),
            Self::Store(error) => error.fmt(f),
        }
    }
}

impl<E: core::error::Error> core::error::Error for ScanError<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        if let Self::Store(error) = self { error.source() } else { None }
    }
}

impl<'s, K, T: Borrow<[u8]> + Ord> Store<K> for &'s BTreeSet<T> {
    type Row = &'s T;
    type Cursor = btree_set::Range<'s, T>;
    type Error = Error;

    fn open(&self, range: &KeyRange, _: Direction) -> Result<Self::Cursor, Error> {
        Ok(self.range::<[u8], _>(range.bounds()))
    }

    #[inline]
    fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<&'s T, Error>> {
        direction.next_of(cursor).map(Ok)
    }

    #[inline]
    fn with_key<R>(row: &&'s T, read: impl FnOnce(&[u8]) -> R) -> R {
        read(T::borrow(row))
    }
}

impl<'s, K, T: Borrow<[u8]> + Ord, V> Store<K> for &'s BTreeMap<T, V> {
    type Row = (&'s T, &'s V);
    type Cursor = btree_map::Range<'s, T, V>;
    type Error = Error;

    fn open(&self, range: &KeyRange, _: Direction) -> Result<Self::Cursor, Error> {
        Ok(self.range::<[u8], _>(range.bounds()))
    }

    #[inline]
    fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Error>> {
        direction.next_of(cursor).map(Ok)
    }

    #[inline]
    fn with_key<R>(row: &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
        read(T::borrow(row.0))
    }
}
