use super::typed::Holds;
use crate::{
    KeyRange,
    query::{Direction, ScanError, Store},
};
use heed::{AnyTls, BytesDecode, Database, RoRange, RoRevRange, RoTxn, RwTxn, WithTls, WithoutTls, types::Bytes};

impl<K> Holds<K> for Bytes {}

/// heed has an iterator for each direction.
pub enum Cursor<'t, T, V> {
    Forward(RoRange<'t, T, V>),
    Backward(RoRevRange<'t, T, V>),
}

// A tuple's members are not coerced, so each kind of transaction needs an impl.
macro_rules! stores {
    ($($transaction:ty),*) => {$(
        /// heed decodes the value of every row that is read, a miss too, unless the database is `lazily_decode_data()`.
        impl<'t, K, T, V> Store<K> for (&Database<'_, T, V>, &'t $transaction)
        where
            T: Holds<K> + BytesDecode<'t, DItem: AsRef<[u8]>>,
            V: BytesDecode<'t>,
        {
            type Row = (T::DItem, V::DItem);
            type Cursor = Cursor<'t, T, V>;
            type Error = ScanError<heed::Error>;

            fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error> {
                let (table, bounds) = (self.0.remap_key_type::<Bytes>(), range.bounds());
                let cursor = match direction {
                    Direction::Forward => table.range(self.1, &bounds).map(|rows| Cursor::Forward(rows.remap_key_type())),
                    Direction::Backward => {
                        table.rev_range(self.1, &bounds).map(|rows| Cursor::Backward(rows.remap_key_type()))
                    }
                };
                cursor.map_err(ScanError::Store)
            }

            #[inline]
            fn next(&self, cursor: &mut Self::Cursor, _: Direction) -> Option<Result<Self::Row, Self::Error>> {
                let row = match cursor {
                    Cursor::Forward(rows) => rows.next(),
                    Cursor::Backward(rows) => rows.next(),
                };
                Some(row?.map_err(ScanError::Store))
            }

            #[inline]
            fn with_key<R>((key, _): &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
                read(key.as_ref())
            }
        }
    )*};
}

stores!(RoTxn<'_, AnyTls>, RoTxn<'_, WithTls>, RoTxn<'_, WithoutTls>, RwTxn<'_>);
