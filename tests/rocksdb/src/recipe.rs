//! Keys and ranges in RocksDB, with Bloom filters on the first field of `K`, which must not be `raw`.

use rocksdb::{BlockBasedOptions, DB, DBIterator, IteratorMode, Options, ReadOptions, SliceTransform};
use schottky::{KeyRange, OrderedKey};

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

pub fn scan<'db, K: OrderedKey>(db: &'db DB, range: &KeyRange, reverse: bool) -> DBIterator<'db> {
    let mut options = ReadOptions::default();
    options.set_iterate_lower_bound(range.start());
    if let Some(end) = range.end() {
        options.set_iterate_upper_bound(end);
    }
    // The filters skip files that lack the prefix of the bound at which the scan starts. That loses rows, unless the
    // whole range lies under that prefix.
    let is_under_one = first_field::<K>(range.start()).zip(range.end()).is_some_and(|(prefix, end)| {
        end.starts_with(prefix) || !reverse && KeyRange::with_prefix(prefix).end() == Some(end)
    });
    options.set_total_order_seek(!is_under_one);
    db.iterator_opt(if reverse { IteratorMode::End } else { IteratorMode::Start }, options)
}
