//! fjall's optimistic transactions note each key and range that they read, and so are serializable as they are.

use super::{Pairs, ReadStore, WriteStore, from_end};
use crate::{Error, error::Result};
use fjall::{
    OptimisticTxKeyspace, OptimisticWriteTx, Readable, SingleWriterTxKeyspace, SingleWriterWriteTx, Slice, Snapshot,
};
use schottky::{KeyRange, query::Direction};

macro_rules! readable {
    ($keyspace:ty, $view:ty $(, $more:item)?) => {
        impl ReadStore for (&$keyspace, $view) {
            type Bytes<'s> = Slice where Self: 's;

            fn max_key_len(&self) -> usize {
                u16::MAX.into()
            }

            #[inline]
            fn get(&self, key: &[u8]) -> Result<Option<Slice>> {
                self.1.get(self.0, key).map_err(Error::store)
            }

            fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Slice>> {
                let pairs = self.1.range::<&[u8], _>(self.0, range.bounds());
                Ok(from_end(pairs.map(|pair| pair.into_inner().map_err(Error::store)), direction))
            }

            $($more)?
        }
    };
}

macro_rules! writable {
    ($keyspace:ty, $transaction:ty $(, $more:item)?) => {
        readable!($keyspace, &Snapshot);
        readable!($keyspace, &$transaction);
        readable!($keyspace, &mut $transaction $(, $more)?);

        impl WriteStore for (&$keyspace, &mut $transaction) {
            #[inline]
            fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
                match value {
                    Some(value) => self.1.insert(self.0, key, value),
                    None => self.1.remove(self.0, key),
                }
                Ok(())
            }
        }
    };
}

writable!(SingleWriterTxKeyspace, SingleWriterWriteTx<'_>);
writable!(
    OptimisticTxKeyspace,
    OptimisticWriteTx,
    fn key_after(&self, range: &KeyRange, count: usize) -> Option<Vec<u8>> {
        // It is only a hint, and the read that follows will meet any error.
        Some(self.0.inner().range::<&[u8], _>(range.bounds()).nth(count)?.key().ok()?.to_vec())
    }
);
