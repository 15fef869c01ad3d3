use super::typed::Holds;
use crate::{
    KeyRange,
    query::{Direction, ScanError, Store, private::Look},
};
use heed::{
    AnyTls, BytesDecode, Database, MdbError, RoRange, RoRevRange, RoTxn, RwTxn, WithTls, WithoutTls, types::Bytes,
};
use std::io;

impl<K> Holds<K> for Bytes {}

/// heed has an iterator for each direction. They give plain bytes, so that only a match is decoded.
pub enum Cursor<'t> {
    Forward(RoRange<'t, Bytes, Bytes>),
    Backward(RoRevRange<'t, Bytes, Bytes>),
}

impl<'t> Cursor<'t> {
    #[inline]
    fn find<T: BytesDecode<'t>, V: BytesDecode<'t>>(
        &mut self,
        mut look: impl FnMut(&[u8]) -> Look,
    ) -> heed::Result<Option<(T::DItem, V::DItem)>> {
        loop {
            let row = match self {
                Self::Forward(rows) => rows.next(),
                Self::Backward(rows) => rows.next(),
            };
            let Some((key, value)) = row.transpose()? else { return Ok(None) };
            match look(key) {
                Look::Skip => {}
                Look::Stop => return Ok(None),
                Look::Take => {
                    let row = T::bytes_decode(key).and_then(|key| Ok((key, V::bytes_decode(value)?)));
                    return row.map(Some).map_err(heed::Error::Decoding);
                }
            }
        }
    }
}

/// A scan needs keys that sort as bytes, and mark one row each. heed does not tell a database's flags, so this tries it.
fn check(database: Database<'_, Bytes, Bytes>, transaction: &RoTxn<'_>) -> heed::Result<()> {
    let refuse = |cause: &str| Err(io::Error::new(io::ErrorKind::Unsupported, cause).into());
    let Some((last, _)) = database.last(transaction)? else { return Ok(()) };
    match database.get_duplicates(transaction, last)?.and_then(|mut values| values.next()) {
        Some(Err(heed::Error::Mdb(MdbError::Incompatible))) => {}
        Some(Err(error)) => return Err(error),
        _ => return refuse("a query cannot scan a `DUP_SORT` database, where a key does not mark one row"),
    }
    // In byte order, the last key with a zero after it follows every key. Under `REVERSE_KEY` it is among the first.
    match database.get_greater_than_or_equal_to(transaction, &[last, &[0]].concat())? {
        None => Ok(()),
        Some(_) => refuse("a query cannot scan a database whose keys do not sort as bytes"),
    }
}

// A tuple's members are not coerced, so each kind of transaction needs an impl.
macro_rules! stores {
    ($($transaction:ty),*) => {$(
        /// A scan refuses a `DUP_SORT` database, and one whose keys do not sort as bytes.
        impl<'t, K, T, V> Store<K> for (&Database<'_, T, V>, &'t $transaction)
        where
            T: Holds<K> + BytesDecode<'t, DItem: AsRef<[u8]>>,
            V: BytesDecode<'t>,
        {
            type Row = (T::DItem, V::DItem);
            type Cursor = Cursor<'t>;
            type Error = ScanError<heed::Error>;

            fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error> {
                let (table, bounds) = (self.0.remap_types::<Bytes, Bytes>(), range.bounds());
                let cursor = match direction {
                    Direction::Forward => table.range(self.1, &bounds).map(Cursor::Forward),
                    Direction::Backward => table.rev_range(self.1, &bounds).map(Cursor::Backward),
                };
                cursor.map_err(ScanError::Store)
            }

            #[inline]
            fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Self::Error>> {
                Store::<K>::__find(self, cursor, direction, |_| Look::Take)
            }

            #[inline]
            fn with_key<R>((key, _): &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
                read(key.as_ref())
            }

            fn __check(&self) -> Result<(), Self::Error> {
                check(self.0.remap_types(), self.1).map_err(ScanError::Store)
            }

            #[inline]
            fn __find(
                &self,
                cursor: &mut Self::Cursor,
                _: Direction,
                look: impl FnMut(&[u8]) -> Look,
            ) -> Option<Result<Self::Row, Self::Error>> {
                cursor.find::<T, V>(look).map_err(ScanError::Store).transpose()
            }
        }
    )*};
}

stores!(RoTxn<'_, AnyTls>, RoTxn<'_, WithTls>, RoTxn<'_, WithoutTls>, RwTxn<'_>);
