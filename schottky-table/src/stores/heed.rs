//! LMDB has one writer at a time, and a transaction in which a write has failed cannot commit.

use super::{Pairs, ReadStore, WriteStore};
use crate::{Error, error::Result};
use heed::{AnyTls, Database, RoTxn, RwTxn, WithTls, WithoutTls, types::Bytes};
use schottky::{KeyRange, query::Direction};

// A tuple's members are not coerced, so each kind of transaction needs an impl.
macro_rules! readable {
    ($($transaction:ty),*) => {$(
        impl ReadStore for (&Database<'_, Bytes, Bytes>, $transaction) {
            type Bytes<'s> = &'s [u8] where Self: 's;

            // That of LMDB's default build, so that a file opens in any.
            fn max_key_len(&self) -> usize {
                511
            }

            #[inline]
            fn get(&self, key: &[u8]) -> Result<Option<&[u8]>> {
                self.0.get(self.1, key).map_err(Error::store)
            }

            fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, &[u8]>> {
                let (bounds, wrap) = (range.bounds(), |pair: heed::Result<_>| pair.map_err(Error::store));
                Ok(match direction {
                    Direction::Forward => Box::new(self.0.range(self.1, &bounds).map_err(Error::store)?.map(wrap)),
                    Direction::Backward => Box::new(self.0.rev_range(self.1, &bounds).map_err(Error::store)?.map(wrap)),
                })
            }
        }
    )*};
}
readable!(&RoTxn<'_, AnyTls>, &RoTxn<'_, WithTls>, &RoTxn<'_, WithoutTls>, &RwTxn<'_>, &mut RwTxn<'_>);

impl WriteStore for (&Database<'_, Bytes, Bytes>, &mut RwTxn<'_>) {
    #[inline]
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        match value {
            Some(value) => self.0.put(self.1, key, value),
            None => self.0.delete(self.1, key).map(drop),
        }
        .map_err(Error::store)
    }
}
