//! redb has one writer at a time, and refuses every commit once a write to its file has failed.

use super::{Pairs, ReadStore, WriteStore, from_end};
use crate::{Error, error::Result};
use redb::{AccessGuard, ReadOnlyTable, ReadableTable, Table};
use schottky::{KeyRange, query::Direction};

type Slice = &'static [u8];

/// Bytes in a page of redb's.
pub struct Guard<'s>(AccessGuard<'s, Slice>);

impl AsRef<[u8]> for Guard<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.0.value()
    }
}

macro_rules! readable {
    ($($table:ty),*) => {$(
        impl ReadStore for $table {
            type Bytes<'s> = Guard<'s> where Self: 's;

            // With the longest row, this stays under redb's limit of 3.75 GiB on a pair.
            fn max_key_len(&self) -> usize {
                1 << 30
            }

            #[inline]
            fn get(&self, key: &[u8]) -> Result<Option<Guard<'_>>> {
                Ok(ReadableTable::get(self, key).map_err(Error::store)?.map(Guard))
            }

            #[inline]
            fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Guard<'_>>> {
                let pairs = ReadableTable::range(self, range.bounds()).map_err(Error::store)?;
                let pairs = pairs.map(|pair| pair.map(|(key, value)| (Guard(key), Guard(value))).map_err(Error::store));
                Ok(from_end(pairs, direction))
            }
        }
    )*};
}
readable!(ReadOnlyTable<Slice, Slice>, Table<'_, Slice, Slice>);

impl WriteStore for Table<'_, Slice, Slice> {
    #[inline]
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        match value {
            Some(value) => self.insert(key, value).map(drop),
            None => self.remove(key).map(drop),
        }
        .map_err(Error::store)
    }
}
