use crate::{
    Key, KeyRange,
    query::{Direction, ScanError, Store},
};
use fjall::{Iter, Keyspace, KvPair, Readable, Slice};

/// fjall panics on a longer bound.
const MAX_KEY_LEN: usize = u16::MAX as usize;

impl<K> From<Key<K>> for Slice {
    fn from(key: Key<K>) -> Self {
        key.as_bytes().into()
    }
}

/// Each seek sees the writes made until then. For one view, scan `(&keyspace, &snapshot)`.
impl<K> Store<K> for &Keyspace {
    type Row = KvPair;
    type Cursor = Iter;
    type Error = ScanError<fjall::Error>;

    // A seek opens every level of the tree anew.
    const STEPS_PER_SEEK: usize = 32;

    fn open(&self, range: &KeyRange, _: Direction) -> Result<Iter, Self::Error> {
        Ok(self.range::<&[u8], _>(range.shortened(MAX_KEY_LEN).bounds()))
    }

    #[inline]
    fn next(&self, cursor: &mut Iter, direction: Direction) -> Option<Result<KvPair, Self::Error>> {
        Some(direction.next_of(cursor)?.into_inner().map_err(ScanError::Store))
    }

    #[inline]
    fn with_key<R>((key, _): &KvPair, read: impl FnOnce(&[u8]) -> R) -> R {
        read(key)
    }
}

/// A keyspace as a snapshot or a transaction sees it.
impl<K, View: Readable> Store<K> for (&Keyspace, &View) {
    type Row = KvPair;
    type Cursor = Iter;
    type Error = ScanError<fjall::Error>;

    const STEPS_PER_SEEK: usize = <&Keyspace as Store<K>>::STEPS_PER_SEEK;

    fn open(&self, range: &KeyRange, _: Direction) -> Result<Iter, Self::Error> {
        Ok(self.1.range::<&[u8], _>(self.0, range.shortened(MAX_KEY_LEN).bounds()))
    }

    #[inline]
    fn next(&self, cursor: &mut Iter, direction: Direction) -> Option<Result<KvPair, Self::Error>> {
        Store::<K>::next(&self.0, cursor, direction)
    }

    #[inline]
    fn with_key<R>((key, _): &KvPair, read: impl FnOnce(&[u8]) -> R) -> R {
        read(key)
    }
}
