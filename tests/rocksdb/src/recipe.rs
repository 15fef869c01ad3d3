//! Ranges and queries in RocksDB, with Bloom filters on the first field of `K`, which must not be `raw`.

use rocksdb::{BlockBasedOptions, DB, DBIterator, IteratorMode, Options, ReadOptions, SliceTransform, Snapshot};
use schottky::{
    KeyRange, OrderedKey,
    query::{Direction, ScanError, Store},
};
use std::marker::PhantomData;

/// RocksDB also asks about bounds, which may not hold a whole field.
fn first_field<K: OrderedKey>(key: &[u8]) -> Option<&[u8]> {
    K::prefix_len(key, 1).ok().map(|len| &key[..len])
}

/// Change `name` whenever the first field changes its bytes.
pub fn with_filters<K: OrderedKey>(name: &str) -> Options {
    let mut table = BlockBasedOptions::default();
    table.set_bloom_filter(10.0, false);
    let mut options = Options::default();
    options.set_block_based_table_factory(&table);
    options.set_prefix_extractor(SliceTransform::create(
        name,
        |key| first_field::<K>(key).unwrap_or(key),
        Some(|key| first_field::<K>(key).is_some()),
    ));
    options
}

/// A snapshot of a database that has no prefix extractor, or that of `with_filters::<K>`. Pass it to `Query::scan`.
pub struct View<'db, K>(Snapshot<'db>, PhantomData<K>);

impl<'db, K: OrderedKey> View<'db, K> {
    pub fn new(db: &'db DB) -> Self {
        Self(db.snapshot(), PhantomData)
    }

    pub fn rows(&self, range: &KeyRange, direction: Direction) -> DBIterator<'_> {
        let is_forward = direction == Direction::Forward;
        let mut options = ReadOptions::default();
        options.set_iterate_lower_bound(range.start());
        if let Some(end) = range.end() {
            options.set_iterate_upper_bound(end);
        }
        // The filters skip files that lack the prefix of the bound at which the scan starts. That loses rows, unless the
        // whole range lies under that prefix.
        let is_under_one = first_field::<K>(range.start()).zip(range.end()).is_some_and(|(prefix, end)| {
            end.starts_with(prefix) || is_forward && KeyRange::with_prefix(prefix).end() == Some(end)
        });
        options.set_total_order_seek(!is_under_one);
        self.0.iterator_opt(if is_forward { IteratorMode::Start } else { IteratorMode::End }, options)
    }
}

impl<'v, K: OrderedKey, Queried> Store<Queried> for &'v View<'_, K> {
    type Row = (Box<[u8]>, Box<[u8]>);
    type Cursor = DBIterator<'v>;
    type Error = ScanError<rocksdb::Error>;

    const STEPS_PER_SEEK: usize = 32;

    fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error> {
        Ok(self.rows(range, direction))
    }

    fn next(&self, cursor: &mut Self::Cursor, _: Direction) -> Option<Result<Self::Row, Self::Error>> {
        Some(cursor.next()?.map_err(ScanError::Store))
    }

    fn with_key<R>((key, _): &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
        read(key)
    }
}
