//! What a scan needs of a store.

use crate::{Error, ErrorKind, KeyRange};
use core::fmt;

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

    /// The part of `range` that a read this way has covered once it has come to `last`, which is one of its keys. A
    /// transaction must conflict with any write there.
    #[doc(hidden)]
    #[must_use]
    pub fn __through(self, range: &KeyRange, last: &[u8]) -> KeyRange {
        if self == Self::Forward { range.before(&[last, &[0]].concat()) } else { KeyRange::new(last, range.end()) }
    }

    /// Narrows `range` to what a scan this way comes to after `bound`, where `None` is past the last key.
    pub(super) fn pass(self, range: &mut KeyRange, bound: Option<&[u8]>) {
        if self == Self::Forward { range.raise_start(bound) } else { range.lower_end(bound) }
    }

    pub(super) fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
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
    note = "a redb table of a generic type goes in `schottky::stores::AnyRedbTable::new(table)`",
    note = "heed takes `(&database, &transaction)`, and fjall `(&keyspace, &snapshot)` or `(&keyspace, &transaction)`",
    note = "for another store, implement `schottky::query::Store`"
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

    /// Refuses a table that cannot be scanned. A scan calls it once, before it opens a range.
    #[doc(hidden)]
    #[inline]
    fn __check(&self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The one way in which a scan reads: shows `look` each key until it stops or takes one, and gives the row that it
    /// takes. It gives `None` if `look` stops, or the range ends. A store overrides it if making a row costs more than
    /// reading its key.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __find(
        &self,
        cursor: &mut Self::Cursor,
        direction: Direction,
        mut look: impl FnMut(&[u8]) -> Look,
    ) -> Option<Result<Self::Row, Self::Error>> {
        loop {
            let read = self.next(cursor, direction);
            let Some(Ok(row)) = &read else { return read };
            match Self::with_key(
                row,
                #[inline(always)]
                |key| look(key),
            ) {
                Look::Skip => {}
                Look::Stop => return None,
                Look::Take => return read,
            }
        }
    }
}

/// What a scan makes of a key, in [`Store::__find`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Go on to the next key.
    Skip,
    /// Give no row, and read no more for now.
    Stop,
    /// The key matches: give its row.
    Take,
}

/// Why the scan of a store gave no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanError<E> {
    /// A key is damaged, and the scan goes on. Or else the query, or a store's reply, cannot be right, and the scan ends.
    Key(Error),
    /// The store failed. The scan ends.
    Store(E),
}

impl<E> From<Error> for ScanError<E> {
    fn from(error: Error) -> Self {
        Self::Key(error)
    }
}

fn is_damage(kind: ErrorKind) -> bool {
    !matches!(kind, ErrorKind::OutOfOrder | ErrorKind::EmptyReply | ErrorKind::MixedSchemas | ErrorKind::OrderByVariant)
}

impl<E: fmt::Display> fmt::Display for ScanError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(error) if !is_damage(error.kind()) => error.fmt(f),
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
