use crate::{
    KeyRange,
    query::{Direction, ScanError, Store},
};
use alloc::{boxed::Box, sync::Arc};
use rocksdb::{
    BoundColumnFamily, ColumnFamily, DBAccess, DBIteratorWithThreadMode, IteratorMode, ReadOptions,
    SnapshotWithThreadMode as Snapshot,
};

/// What RocksDB's `iterator_opt` takes to read a range from one end.
///
/// ```no_run
/// use schottky::{KeyRange, query::Direction, stores::rocksdb_range};
///
/// let database = rocksdb::DB::open_default("data")?;
/// let (mode, options) = rocksdb_range(&KeyRange::with_prefix(b"a"), Direction::Backward);
/// let last = database.iterator_opt(mode, options).next();
/// # Ok::<(), rocksdb::Error>(())
/// ```
#[must_use]
pub fn rocksdb_range(range: &KeyRange, direction: Direction) -> (IteratorMode<'static>, ReadOptions) {
    let mut options = ReadOptions::default();
    options.set_iterate_lower_bound(range.start());
    if let Some(end) = range.end() {
        options.set_iterate_upper_bound(end);
    }
    // With a prefix extractor, RocksDB otherwise skips the files that lack the first key's prefix, and so loses rows.
    options.set_total_order_seek(true);
    (if direction == Direction::Forward { IteratorMode::Start } else { IteratorMode::End }, options)
}

macro_rules! stores {
    ($($store:ty: |$this:ident, $mode:ident, $options:ident| $iterator:expr;)*) => {$(
        impl<'s, K, D: DBAccess> Store<K> for $store {
            type Row = (Box<[u8]>, Box<[u8]>);
            type Cursor = DBIteratorWithThreadMode<'s, D>;
            type Error = ScanError<rocksdb::Error>;

            // A seek makes a new iterator.
            const STEPS_PER_SEEK: usize = 32;

            fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error> {
                let ($this, ($mode, $options)) = (*self, rocksdb_range(range, direction));
                Ok($iterator)
            }

            fn next(&self, cursor: &mut Self::Cursor, _: Direction) -> Option<Result<Self::Row, Self::Error>> {
                Some(cursor.next()?.map_err(ScanError::Store))
            }

            fn with_key<R>((key, _): &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
                read(key)
            }
        }
    )*};
}

stores! {
    &'s Snapshot<'_, D>: |snapshot, mode, options| snapshot.iterator_opt(mode, options);
    (&ColumnFamily, &'s Snapshot<'_, D>): |pair, mode, options| pair.1.iterator_cf_opt(pair.0, options, mode);
    (&Arc<BoundColumnFamily<'_>>, &'s Snapshot<'_, D>): |pair, mode, options| pair.1.iterator_cf_opt(pair.0, options, mode);
}
