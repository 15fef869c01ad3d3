//! The standard library's ordered collections as stores.

use super::{Direction, Store};
use crate::{Error, Key, KeyRange, TypedRange};
use alloc::collections::{BTreeMap, BTreeSet, btree_map, btree_set};
use core::borrow::Borrow;

/// Makes a set and a map of `$key` stores, given how to read a range of either and the bytes of a key.
macro_rules! stores {
    ([$($generics:tt)*] $key:ty, |$rows:ident, $range:ident| $open:expr, $bytes:path) => {
        stores!(@ [$($generics)*] BTreeSet<$key>, btree_set::Range<'s, $key>, |$rows, $range| $open, |row| $bytes(*row));
        stores!(@ [V, $($generics)*] BTreeMap<$key, V>, btree_map::Range<'s, $key, V>, |$rows, $range| $open, |row| $bytes(row.0));
    };
    (@ [$($generics:tt)*] $store:ty, $cursor:ty, |$rows:ident, $range:ident| $open:expr, |$row:ident| $bytes:expr) => {
        impl<'s, K, $($generics)*> Store<K> for &'s $store {
            type Row = <$cursor as Iterator>::Item;
            type Cursor = $cursor;
            type Error = Error;

            #[inline]
            fn open(&self, $range: &KeyRange, _: Direction) -> Result<Self::Cursor, Error> {
                let $rows = *self;
                Ok($open)
            }

            #[inline]
            fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Error>> {
                direction.next_of(cursor).map(Ok)
            }

            #[inline]
            fn with_key<R>($row: &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
                read($bytes)
            }
        }
    };
}

stores!([T: Borrow<[u8]> + Ord] T, |rows, range| rows.range::<[u8], _>(range.bounds()), T::borrow);
// `Key` does not implement `Borrow<[u8]>`, so that only a query of its own type can scan a collection of it.
stores!([] Key<K>, |rows, range| rows.range(TypedRange::from_untyped(range)), Key::as_bytes);
